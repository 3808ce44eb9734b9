// Copying a struct is no use of its unset bytes, so they keep their shadow in global memory too. Few copies
// have any, and a work-group keeps those words in a hash table, from which its own loads get them back.
//
// What the table still holds when the group ends is garbage in a buffer. That is harmless in padding, in a
// filler, and in the rest of a union that is partly set. Any other member is reported, and its severity
// weighs whether it was forgotten or is meant to be optional, as the distance of a ray that hit nothing is:
// - An element with no value at all is an error.
// - It is a warning where the program shows that it may do without: another path sets the member, it is an
//   array that need not be full, the kernel reads the element back, or a host program owns the buffer.
// - Otherwise it is an error if the launch sets that member in no element of the buffer, and else a warning.
//   Only the end of the launch can tell, so those findings wait until then.
#include "sim/check/unset/copies.h"

#include <stdlib.h>
#include <string.h>

#include "isa/padding.h"

// A fuller table is reported early. The members of a larger element are not compared between elements.
enum { MAX_WORDS = 1 << 16, FIRST_SLOT_COUNT = 256, MAX_COMPARED_BYTES = 4096 };

typedef struct {
    uint32_t region, index;
    uint64_t region_order; // unlike the region's number, the same in every run
    uint32_t bits;         // that are unset
    uint8_t exempt_bytes;  // a bit for each that the copied type lets stay unset
    bool is_read_back;     // in the first word of an element
    uint8_t lane;
    uint32_t warp, pc; // of the store
    uint64_t step;
    UnsetOrigin origin;
} Word;

// Two masks over one element of a buffer, which gather all of its elements.
typedef struct {
    uint8_t *ever_set, *left_unset;
    Findings waiting; // as warnings
} Members;

struct UnsetLaunchCopies {
    CheckSetting setting;
    Members *members; // by fixed region
    atomic_uint state_count;
};

struct UnsetCopies {
    UnsetLaunchCopies *launch;
    Arena *arena;
    LIST(Word) words;
    uint32_t *slots; // an index into the words, plus one
    uint32_t slot_count;
    Members *members; // by fixed region
};

UnsetLaunchCopies *unset_copies_begin(const CheckSetting *setting) {
    UnsetLaunchCopies *launch = ARENA_NEW(setting->arena, UnsetLaunchCopies, 1);
    launch->setting = *setting;
    launch->members = ARENA_NEW(setting->arena, Members, setting->machine->region_count);
    return launch;
}

UnsetCopies *unset_copies_create(UnsetLaunchCopies *launch, Arena *arena) {
    UnsetCopies *copies = ARENA_NEW(arena, UnsetCopies, 1);
    *copies = (UnsetCopies){.launch = launch,
                            .arena = arena,
                            .members = ARENA_NEW(arena, Members, launch->setting.machine->region_count)};
    launch->state_count++;
    return copies;
}

bool unset_copies_any(const UnsetCopies *copies) {
    return copies->words.count;
}

static uint32_t *slot_for(const UnsetCopies *copies, uint32_t region, uint32_t index) {
    for (uint64_t at = hash_mix(0, (uint64_t)region << 32 | index);; at++) {
        uint32_t *slot = &copies->slots[at & (copies->slot_count - 1)];
        if (!*slot || (copies->words.items[*slot - 1].region == region &&
                       copies->words.items[*slot - 1].index == index))
            return slot;
    }
}

static Word *find_word(const UnsetCopies *copies, uint32_t region, uint32_t offset_bytes) {
    uint32_t number = copies->words.count ? *slot_for(copies, region, offset_bytes / 4) : 0;
    return number ? &copies->words.items[number - 1] : NULL;
}

static void index_words(UnsetCopies *copies) {
    memset(copies->slots, 0, copies->slot_count * sizeof *copies->slots);
    for (uint32_t i = 0; i < copies->words.count; i++)
        *slot_for(copies, copies->words.items[i].region, copies->words.items[i].index) = i + 1;
}

static Word *add_word(UnsetCopies *copies, uint32_t region, uint32_t offset_bytes) {
    if (2 * copies->words.count >= copies->slot_count) {
        copies->slot_count = MAX(4 * copies->slot_count, FIRST_SLOT_COUNT);
        copies->slots = ARENA_NEW(copies->arena, uint32_t, copies->slot_count);
        index_words(copies);
    }
    uint32_t *slot = slot_for(copies, region, offset_bytes / 4);
    if (!*slot) {
        const ExecMachine *machine = copies->launch->setting.machine;
        const ExecRegion *own = exec_region(machine, region);
        uint64_t order = region < machine->region_count
                             ? region
                             : own->address + MIN(own->first_part, machine->region_count);
        LIST_PUSH(copies->arena, copies->words,
                  (Word){.region = region, .index = offset_bytes / 4, .region_order = order});
        *slot = copies->words.count;
    }
    return &copies->words.items[*slot - 1];
}

static uint8_t byte_of(const Word *word, uint32_t offset_bytes) {
    return word ? (uint8_t)(word->bits >> 8 * (offset_bytes % 4)) : 0;
}

static IsaSourcePlace place_in(UnsetElement element, uint32_t offset_bytes, uint64_t bits) {
    uint64_t offset_bits = UINT64_C(8) * (offset_bytes - element.start_bytes) + lowest_bit(bits);
    return element.layout->type ? isa_source_place(element.layout->type, offset_bits, NULL)
                                : (IsaSourcePlace){0};
}

// Setting a bit-field writes its neighbours back, and a cast can move several members as one number.
bool unset_is_copy(const ExecMachine *machine, const ExecAccess *access, uint32_t offset_bytes,
                   uint64_t bits) {
    const IsaInstr *instr = watch_instr(machine, access->pc);
    if (instr->op != OP_STORE || instr->flags & ISA_COPY)
        return instr->op == OP_STORE;
    uint32_t skipped_bytes = lowest_bit(bits) / 8;
    UnsetElement element = unset_element_at(machine, access->region, offset_bytes + skipped_bytes);
    IsaSourcePlace place = place_in(element, offset_bytes + skipped_bytes, bits >> 8 * skipped_bytes);
    return unset_has_parts(element.layout) && place.leaf &&
           (place.is_bit_field || place.union_size_bytes ||
            place.leaf->size_bytes < instr->access.element_bytes);
}

// NULL where the buffer's elements are not compared.
static Members *members_of(Members *by_region, Arena *arena, const ExecMachine *machine, uint32_t region) {
    const IsaLayout *layout = exec_region(machine, region)->element;
    if (!unset_has_parts(layout) || layout->size_bytes > MAX_COMPARED_BYTES)
        return NULL;
    Members *members = &by_region[exec_region(machine, region)->first_part];
    if (!members->ever_set) {
        members->ever_set = arena_alloc(arena, layout->size_bytes, 1);
        members->left_unset = arena_alloc(arena, layout->size_bytes, 1);
    }
    return members;
}

// Lanes whose data are all set write the same members of different elements, so one stands for them all.
static void note_set_members(UnsetCopies *copies, const ExecWarp *warp, const ExecAccess *access) {
    const ExecMachine *machine = warp->machine;
    const IsaInstr *instr = watch_instr(machine, access->pc);
    Members *members = members_of(copies->members, copies->arena, machine, access->region);
    uint64_t unset = unset_data_lanes(warp, instr) & access->mask, set = access->mask & ~unset;
    EACH_LANE (lane, members && instr->op == OP_STORE ? unset | (set & -set) : 0) {
        UnsetElement element = unset_element_at(machine, access->region, access->offsets[lane]);
        uint32_t at = access->offsets[lane] - element.start_bytes;
        for (uint32_t i = 0;
             !element.is_header && element.layout->size_bytes && i < instr->access.element_count; i++) {
            uint64_t bits = ~unset_read(warp, instr->src[ISA_SRC_DATA + i], lane).bits;
            for (uint32_t byte = 0; byte < instr->access.element_bytes; byte++, at++, bits >>= 8) {
                at = at == element.layout->size_bytes ? 0 : at;
                members->ever_set[at] |= (uint8_t)bits;
            }
        }
    }
}

void unset_copies_overwrite(UnsetCopies *copies, const ExecWarp *warp, const ExecAccess *access) {
    note_set_members(copies, warp, access);
    if (copies->words.count >= MAX_WORDS)
        unset_copies_end_group(copies, warp->group);
    uint32_t size_bytes = isa_access_bytes(watch_instr(warp->machine, access->pc));
    EACH_LANE (lane, copies->words.count ? access->mask : 0) {
        for (uint32_t at = access->offsets[lane], end = at + size_bytes, step; at < end; at += step) {
            step = MIN(4 - at % 4, end - at);
            Word *word = find_word(copies, access->region, at);
            if (word)
                word->bits &= ~(uint32_t)(low_bits(8 * step) << 8 * (at % 4));
        }
    }
}

// Memory that only a stored pointer leads to has no declared type, and so may hold structs.
static bool is_typed(const ExecMachine *machine, uint32_t region, const IsaLayout *layout) {
    return layout->size_bytes ||
           (region < machine->region_count && layout == machine->regions[region].element);
}

static bool belongs_to_program(const ExecMachine *machine, uint32_t region) {
    const MemoryAllocation *allocation = exec_region(machine, region)->allocation;
    return allocation && allocation->traits.belongs_to_program;
}

static bool is_from_plain_memory(const ExecMachine *machine, UnsetOrigin origin) {
    const IsaLayout *layout = unset_element_at(machine, origin.region, origin.detail).layout;
    return origin.region && is_typed(machine, origin.region, layout) && !unset_has_parts(layout);
}

// Spare bits count as set when they come from a variable of their type, but not from memory that was cast.
static uint32_t exempt_in_store(const ExecMachine *machine, const IsaInstr *store, UnsetOrigin origin) {
    uint32_t spare = store->flags & ISA_COPY ? store->spare_bytes : 0;
    return spare | (is_from_plain_memory(machine, origin) ? spare >> ISA_PARTLY_SPARE_SHIFT : 0);
}

void unset_copies_store(UnsetCopies *copies, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                        uint32_t element, Unset value) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    uint32_t size_bytes = instr->access.element_bytes, start = access->offsets[lane] + element * size_bytes;
    uint32_t exempt_bytes = exempt_in_store(warp->machine, instr, value.origin) >> element * size_bytes;
    uint64_t step = exec_site(warp, access->pc, (uint32_t)lane).step;
    add_word(copies, access->region, unset_element_at(warp->machine, access->region, start).start_bytes);
    for (uint32_t done = 0, part; done < size_bytes; done += part) {
        uint32_t skipped = (start + done) % 4;
        part = MIN(4 - skipped, size_bytes - done);
        uint64_t bits = value.bits >> 8 * done & low_bits(8 * part), bytes = low_bits(part) << skipped;
        if (!bits)
            continue;
        Word *word = add_word(copies, access->region, start + done);
        word->bits |= (uint32_t)(bits << 8 * skipped);
        word->exempt_bytes =
            (uint8_t)((word->exempt_bytes & ~bytes) | (exempt_bytes >> done << skipped & bytes));
        word->lane = (uint8_t)lane;
        word->warp = warp->index;
        word->pc = access->pc;
        word->step = step;
        word->origin = value.origin;
    }
}

Unset unset_copies_load(UnsetCopies *copies, uint32_t region, uint32_t offset_bytes, uint32_t size_bytes) {
    const ExecMachine *machine = copies->launch->setting.machine;
    Word *first = find_word(copies, region, unset_element_at(machine, region, offset_bytes).start_bytes);
    if (first)
        first->is_read_back = true;
    Unset loaded = {0};
    for (uint32_t done = 0, part; done < size_bytes; done += part) {
        uint32_t skipped = (offset_bytes + done) % 4;
        part = MIN(4 - skipped, size_bytes - done);
        const Word *word = find_word(copies, region, offset_bytes + done);
        uint64_t bits = word ? word->bits >> 8 * skipped & low_bits(8 * part) : 0;
        if (bits && !loaded.bits)
            loaded.origin = word->origin;
        loaded.bits |= bits << 8 * done;
    }
    return loaded;
}

static bool is_all_unset(const UnsetCopies *copies, uint32_t region, uint32_t start, uint32_t size_bytes) {
    const ExecMachine *machine = copies->launch->setting.machine;
    for (uint32_t at = start; at - start < size_bytes; at++) {
        if ((uint8_t)(unset_value_bits(machine, region, at, 1) & ~byte_of(find_word(copies, region, at), at)))
            return false;
    }
    return true;
}

// One byte of a member that is left unset.
typedef struct {
    const Word *word;
    UnsetElement element;
    uint32_t offset_bytes;
    IsaSourcePlace place;
} Leftover;

// A union counts only if all of it is unset, so its first byte speaks for it.
static bool needs_value(const UnsetCopies *copies, const Leftover *left) {
    const Word *word = left->word;
    if (left->place.is_filler)
        return false;
    if (left->place.union_size_bytes)
        return left->offset_bytes == left->element.start_bytes + left->place.union_offset_bytes &&
               is_all_unset(copies, word->region, left->offset_bytes, left->place.union_size_bytes);
    if (left->place.is_bit_field) // a write that only puts back what was never written leaves no new garbage
        return word->origin.region != word->region;
    return !(word->exempt_bytes >> left->offset_bytes % 4 & 1);
}

static bool may_be_optional(const UnsetCopies *copies, const Leftover *left) {
    const CheckSetting *setting = &copies->launch->setting;
    const Word *word = left->word, *first = find_word(copies, word->region, left->element.start_bytes);
    return watch_instr(setting->machine, word->origin.pc)->flags & ISA_SET_ELSEWHERE ||
           left->place.is_in_array || (first && first->is_read_back) ||
           !is_typed(setting->machine, word->region, left->element.layout) ||
           belongs_to_program(setting->machine, word->region) ||
           belongs_to_program(setting->machine, word->origin.region);
}

// A number of a plain buffer may be a member of a struct that was copied through a cast.
static bool is_whole_element(const UnsetCopies *copies, const Leftover *left) {
    const ExecMachine *machine = copies->launch->setting.machine;
    UnsetOrigin origin = left->word->origin;
    if (!is_typed(machine, left->word->region, left->element.layout))
        return false;
    if (unset_has_parts(left->element.layout))
        return is_all_unset(copies, left->word->region, left->element.start_bytes,
                            left->element.layout->size_bytes);
    return origin.region ? is_from_plain_memory(machine, origin)
                         : !(watch_instr(machine, origin.pc)->flags & ISA_SET_ELSEWHERE) &&
                               !belongs_to_program(machine, left->word->region);
}

static void report_leftover(UnsetCopies *copies, const ExecGroup *group, const Leftover *left) {
    const ExecMachine *machine = group->machine;
    const Word *word = left->word;
    uint8_t bits = byte_of(word, left->offset_bytes);
    UnsetReport report = {.group = group,
                          .findings = &group->worker->findings,
                          .site = exec_site_of(machine, group->index, word->warp, word->lane, word->pc),
                          .count = 1,
                          .origin = word->origin,
                          .use = UNSET_STORED,
                          .region = word->region,
                          .offset_bits = UINT64_C(8) * left->offset_bytes + lowest_bit(bits)};
    report.site.step = word->step;
    if (watch_instr(machine, word->origin.pc)->op != OP_SHUFFLE && !is_whole_element(copies, left)) {
        Members *members = members_of(copies->members, copies->arena, machine, word->region);
        report.is_partial_copy = true;
        report.is_warning = may_be_optional(copies, left);
        if (!report.is_warning && members && !left->element.is_header) {
            members->left_unset[left->offset_bytes - left->element.start_bytes] |= bits;
            report.findings = &members->waiting;
            report.is_warning = true;
        }
    }
    unset_note(&report);
}

// Reports the first member of each element that starts at or after `from`, and returns where to go on.
static uint32_t report_word(UnsetCopies *copies, const ExecGroup *group, const Word *word, uint32_t from) {
    for (uint32_t at = 4 * word->index; at - 4 * word->index < 4; at++) {
        if (at < from || !byte_of(word, at))
            continue;
        Leftover left = {word, unset_element_at(group->machine, word->region, at), at, {0}};
        left.place = place_in(left.element, at, byte_of(word, at));
        if (!needs_value(copies, &left))
            continue;
        report_leftover(copies, group, &left);
        from = left.element.start_bytes + (is_typed(group->machine, word->region, left.element.layout)
                                               ? MAX(left.element.layout->size_bytes, 1)
                                               : 4 - at % 4);
    }
    return from;
}

static int by_address(const void *left, const void *right) {
    const Word *a = left, *b = right;
    return a->region_order != b->region_order
               ? (a->region_order > b->region_order) - (a->region_order < b->region_order)
               : (a->index > b->index) - (a->index < b->index);
}

void unset_copies_end_group(UnsetCopies *copies, const ExecGroup *group) {
    if (!copies->words.count)
        return;
    qsort(copies->words.items, copies->words.count, sizeof(Word), by_address);
    index_words(copies);
    uint32_t from = 0;
    LIST_EACH (word, copies->words)
        from = report_word(copies, group, word,
                           word > copies->words.items && word[-1].region == word->region ? from : 0);
    copies->words.count = 0;
    index_words(copies);
}

static uint32_t element_bytes_of(const ExecMachine *machine, uint32_t region) {
    return machine->regions[region].element->size_bytes;
}

static void settle(const ExecMachine *machine, uint32_t region, Members *members) {
    bool is_forgotten = false;
    for (uint32_t i = 0; i < element_bytes_of(machine, region); i++)
        is_forgotten |= (members->left_unset[i] & ~members->ever_set[i]) != 0;
    LIST_EACH (finding, members->waiting.list)
        finding->is_warning = !is_forgotten;
    findings_merge(&machine->workers->findings, &members->waiting);
    findings_release(&members->waiting);
}

void unset_copies_retire(UnsetCopies *copies) {
    UnsetLaunchCopies *launch = copies->launch;
    const ExecMachine *machine = launch->setting.machine;
    bool is_last = --launch->state_count == 0;
    for (uint32_t region = 1; region < machine->region_count; region++) {
        Members *own = &copies->members[region], *all = &launch->members[region];
        if (own->ever_set) {
            members_of(launch->members, launch->setting.arena, machine, region);
            for (uint32_t i = 0; i < element_bytes_of(machine, region); i++) {
                all->ever_set[i] |= own->ever_set[i];
                all->left_unset[i] |= own->left_unset[i];
            }
            findings_merge(&all->waiting, &own->waiting);
            findings_release(&own->waiting);
        }
        if (is_last && all->ever_set)
            settle(machine, region, all);
    }
}
