// Unset bits move through local and private memory like any others. Storing them in global memory is
// reported, unless they land in padding or are part of a copy, which copies.c follows.
#include <string.h>

#include "sim/check/unset/copies.h"
#include "sim/memory/layer.h"
#include "sim/memory/marks.h"

// One access's view of a shadow.
typedef struct {
    UnsetGroup *group;
    ExecWarp *warp;
    const ExecAccess *access;
    const IsaInstr *instr;
    UnsetMemory *memory;
    size_t region_start, lane_stride;
} View;

static size_t position(const View *view, uint64_t lane, uint32_t element) {
    return view->region_start + lane * view->lane_stride + view->access->offsets[lane] +
           (size_t)element * view->instr->access.element_bytes;
}

// The bits of one element that are unset, less its padding, as read from memory that nothing wrote.
static Unset never_written(const View *view, uint64_t lane, uint32_t offset_bytes, uint64_t bits) {
    const ExecAccess *access = view->access;
    if (bits)
        bits &= unset_value_bits(view->warp->machine, access->region, offset_bytes,
                                 view->instr->access.element_bytes);
    if (!bits)
        return (Unset){0};
    return (Unset){bits,
                   {.pc = access->pc,
                    .item = (uint16_t)watch_item(view->warp, lane),
                    .region = access->region,
                    .detail = offset_bytes + lowest_bit(bits) / 8}};
}

static Unset load_element(const View *view, uint64_t lane, uint32_t element) {
    uint32_t size_bytes = view->instr->access.element_bytes;
    size_t at = position(view, lane, element);
    uint64_t set_bits = UINT64_MAX;
    memcpy(&set_bits, view->memory->set_bits + at, size_bytes);
    Unset loaded = never_written(view, lane, view->access->offsets[lane] + element * size_bytes, ~set_bits);
    if (!loaded.bits || !view->memory->has_origins)
        return loaded;
    const UnsetStored *stored = &view->memory->origins[(at + lowest_bit(loaded.bits) / 8) / 4];
    return stored->is_known ? (Unset){loaded.bits, stored->origin} : loaded;
}

// A declaration stores an undefined value in its own variable. A later read tells more: which element.
static bool is_declaration(const View *view, UnsetOrigin origin) {
    const ExecMachine *machine = view->warp->machine;
    const IsaInstr *source = watch_instr(machine, origin.pc);
    return source->op == OP_UNDEFINED && source->names[0] &&
           strcmp(source->names[0], machine->regions[view->access->region].name) == 0;
}

static void store_element(const View *view, uint64_t lane, uint32_t element, Unset value) {
    UnsetMemory *memory = view->memory;
    uint32_t size_bytes = view->instr->access.element_bytes;
    size_t at = position(view, lane, element);
    memcpy(memory->set_bits + at, &(uint64_t){~value.bits}, size_bytes);
    if (!value.bits)
        return;
    if (!memory->origins)
        memory->origins = ARENA_NEW(view->group->arena, UnsetStored, divide_up(memory->size_bytes, 4));
    memory->has_origins = true;
    memory->regions[view->access->region].is_whole = false;
    UnsetStored stored = {value.origin, !is_declaration(view, value.origin)};
    for (size_t word = at / 4; word <= (at + size_bytes - 1) / 4; word++)
        memory->origins[word] = stored;
}

static bool are_set(const uint8_t *set_bits, size_t size_bytes) {
    return !size_bytes || (set_bits[0] == 0xff && memcmp(set_bits, set_bits + 1, size_bytes - 1) == 0);
}

static bool is_whole(const View *view) {
    enum { TESTED_BYTES_PER_LOOKED_AT = 4 };
    UnsetRegion *region = &view->memory->regions[view->access->region];
    if (region->is_whole)
        return true;
    uint64_t size_bytes = view->warp->machine->regions[view->access->region].size_bytes;
    uint64_t copies = view->lane_stride ? view->warp->lanes : 1;
    region->bytes_looked_at += isa_access_bytes(view->instr) * count_bits(view->access->mask);
    if (region->bytes_looked_at < size_bytes * count_bits(copies) / TESTED_BYTES_PER_LOOKED_AT)
        return false;
    region->bytes_looked_at = 0;
    EACH_LANE (lane, copies) {
        if (!are_set(view->memory->set_bits + view->region_start + lane * view->lane_stride, size_bytes))
            return false;
    }
    return region->is_whole = true;
}

// The size of an access to local memory that leaves no gaps, or else 0.
static size_t unbroken_bytes(const View *view) {
    const ExecAccess *access = view->access;
    bool is_unbroken = access->is_contiguous && !view->lane_stride && watch_is_unbroken(access->mask);
    return is_unbroken ? (size_t)isa_access_bytes(view->instr) * count_bits(access->mask) : 0;
}

static bool is_all_set(const View *view) {
    if (is_whole(view))
        return true;
    if (unbroken_bytes(view))
        return are_set(view->memory->set_bits + position(view, lowest_bit(view->access->mask), 0),
                       unbroken_bytes(view));
    const uint8_t *set_bits = view->memory->set_bits + view->region_start;
    const uint32_t *offsets = view->access->offsets;
    uint32_t size_bytes = isa_access_bytes(view->instr), common = UINT32_MAX, at = 0;
    for (; at + sizeof common <= size_bytes; at += sizeof common) {
        EACH_LANE (lane, view->access->mask) {
            uint32_t word;
            memcpy(&word, set_bits + lane * view->lane_stride + offsets[lane] + at, sizeof word);
            common &= word;
        }
    }
    for (; at < size_bytes; at++) {
        EACH_LANE (lane, view->access->mask)
            common &= set_bits[lane * view->lane_stride + offsets[lane] + at] | ~0xffU;
    }
    return common == UINT32_MAX;
}

static void mark_all_set(const View *view) {
    if (view->memory->regions[view->access->region].is_whole)
        return;
    if (unbroken_bytes(view)) {
        memset(view->memory->set_bits + position(view, lowest_bit(view->access->mask), 0), 0xff,
               unbroken_bytes(view));
        return;
    }
    uint8_t *set_bits = view->memory->set_bits + view->region_start;
    const uint32_t *offsets = view->access->offsets;
    uint32_t size_bytes = isa_access_bytes(view->instr), at = 0;
    size_t lane_stride = view->lane_stride;
    for (; at + 4 <= size_bytes; at += 4) {
        EACH_LANE (lane, view->access->mask)
            memset(set_bits + lane * lane_stride + offsets[lane] + at, 0xff, 4);
    }
    for (; at < size_bytes; at++) {
        EACH_LANE (lane, view->access->mask)
            set_bits[lane * lane_stride + offsets[lane] + at] = 0xff;
    }
}

static void load(const View *view) {
    if (is_all_set(view))
        return;
    for (uint32_t i = 0; i < view->instr->dst_count; i++) {
        Unset loaded[ISA_MAX_LANES];
        EACH_LANE (lane, view->access->mask)
            loaded[lane] = load_element(view, lane, i);
        unset_write_lanes(view->group, view->warp, view->instr->dst[i], view->access->mask, loaded);
    }
}

static void store(const View *view) {
    mark_all_set(view);
    EACH_LANE (lane, unset_data_lanes(view->warp, view->instr) & view->access->mask) {
        for (uint32_t i = 0; i < view->instr->access.element_count; i++)
            store_element(view, lane, i, unset_read(view->warp, view->instr->src[ISA_SRC_DATA + i], lane));
    }
}

static void update(const View *view) {
    const IsaInstr *instr = view->instr;
    bool replaces = instr->atomic == ISA_ATOMIC_STORE || instr->atomic == ISA_ATOMIC_EXCHANGE;
    bool is_clean = !(unset_data_lanes(view->warp, instr) & view->access->mask) && is_all_set(view);
    EACH_LANE (lane, is_clean ? 0 : view->access->mask) {
        Unset old = load_element(view, lane, 0), next = replaces ? (Unset){0} : old;
        for (uint32_t i = ISA_SRC_DATA; i < instr->src_count && !next.bits; i++)
            next = unset_read(view->warp, instr->src[i], lane);
        if (isa_writes_memory(instr))
            store_element(view, lane, 0, (Unset){next.bits ? UINT64_MAX : 0, next.origin});
        if (instr->dst_count)
            unset_write(view->group, view->warp, instr->dst[0], lane, old);
    }
    if (is_clean)
        unset_clear_results(view->warp, instr, view->access->mask);
}

static void write_to_buffer(const View *view) {
    const ExecWarp *warp = view->warp;
    const ExecAccess *access = view->access;
    const IsaInstr *instr = view->instr;
    UnsetCopies *copies = view->group->copies;
    uint32_t size_bytes = instr->access.element_bytes;
    uint64_t unreported = access->mask;
    if (copies && isa_writes_memory(instr))
        unset_copies_overwrite(copies, warp, access);
    for (uint32_t i = 0; ISA_SRC_DATA + i < instr->src_count; i++) {
        IsaOperand data = instr->src[ISA_SRC_DATA + i];
        uint64_t lanes = 0;
        EACH_LANE (lane, unset_lanes(warp, data) & unreported) {
            uint32_t offset_bytes = access->offsets[lane] + (instr->op == OP_STORE ? i * size_bytes : 0);
            Unset value = unset_read(warp, data, lane);
            value.bits &= unset_value_bits(warp->machine, access->region, offset_bytes, size_bytes);
            if (value.bits && copies && unset_is_copy(warp->machine, access, offset_bytes, value.bits))
                unset_copies_store(copies, warp, access, lane, i, value);
            else if (value.bits)
                lanes |= UINT64_C(1) << lane;
        }
        unset_report(warp, access->pc, data, lanes, UNSET_STORED, access);
        unreported &= ~lanes;
    }
}

// The bits of up to eight bytes that neither the host nor any launch, this one included, has written.
static uint64_t unwritten_bits(const ExecRegion *region, uint32_t offset_bytes, uint32_t size_bytes) {
    uint64_t bytes = memory_unset_bytes(region->allocation, region->start_bytes + offset_bytes, size_bytes),
             bits = 0;
    if (bytes)
        bytes &= ~bitmap_read(region->layer->written, region->layer_offset_bytes + offset_bytes, size_bytes);
    EACH_LANE (byte, bytes)
        bits |= UINT64_C(0xff) << 8 * byte;
    return bits;
}

static Unset load_from_buffer(const View *view, const ExecRegion *region, uint64_t lane, uint32_t element) {
    uint32_t size_bytes = view->instr->access.element_bytes;
    uint32_t offset_bytes = view->access->offsets[lane] + element * size_bytes;
    uint64_t bits = region->has_unset_bytes ? unwritten_bits(region, offset_bytes, size_bytes) : 0;
    Unset loaded = never_written(view, lane, offset_bytes, bits);
    if (loaded.bits || !view->group->copies)
        return loaded;
    return unset_copies_load(view->group->copies, view->access->region, offset_bytes, size_bytes);
}

// An atomic reads before it writes, but its result may share a register with its data.
static void access_buffer(const View *view) {
    const ExecRegion *region = exec_region(view->warp->machine, view->access->region);
    bool may_be_unset =
        region->has_unset_bytes || (view->group->copies && unset_copies_any(view->group->copies));
    uint32_t count = may_be_unset ? view->instr->dst_count : 0;
    Unset loaded[ISA_MAX_RESULTS][ISA_MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        EACH_LANE (lane, view->access->mask)
            loaded[i][lane] = load_from_buffer(view, region, lane, i);
    }
    write_to_buffer(view);
    unset_clear_results(view->warp, view->instr, view->access->mask);
    for (uint32_t i = 0; i < count; i++) {
        EACH_LANE (lane, view->access->mask) {
            if (loaded[i][lane].bits)
                unset_write(view->group, view->warp, view->instr->dst[i], lane, loaded[i][lane]);
        }
    }
}

void unset_access(UnsetGroup *group, ExecWarp *warp, const ExecAccess *access) {
    const ExecMachine *machine = warp->machine;
    const IsaInstr *instr = watch_instr(machine, access->pc);
    bool is_private = access->space == ISA_PRIVATE;
    if (!is_private && access->space != ISA_LOCAL) {
        access_buffer(&(View){.group = group, .warp = warp, .access = access, .instr = instr});
        return;
    }
    View view = {.group = group,
                 .warp = warp,
                 .access = access,
                 .instr = instr,
                 .memory = is_private ? &unset_warp(group, warp)->private_memory : &group->local_memory,
                 .region_start = machine->regions[access->region].offset_bytes,
                 .lane_stride = is_private ? machine->private_bytes : 0};
    (instr->op == OP_LOAD ? load : instr->op == OP_STORE ? store : update)(&view);
}

// printf's arguments wait in a private variable, which the kernel has just written.
void unset_check_print(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    const UnsetMemory *memory = &unset_warp(group, warp)->private_memory;
    EACH_LANE (lane, memory->has_origins ? mask : 0) {
        uint64_t pointer = exec_read(warp, watch_instr(machine, pc)->src[1], lane);
        const ExecRegion *slots = &machine->regions[isa_pointer_region(pointer)];
        size_t start = lane * machine->private_bytes + slots->offset_bytes, at = start;
        while (at < start + slots->size_bytes && memory->set_bits[at] == 0xff)
            at++;
        if (at < start + slots->size_bytes && memory->origins[at / 4].is_known)
            unset_report_origin(warp, pc, UINT64_C(1) << lane, memory->origins[at / 4].origin, UNSET_PRINTED,
                                NULL);
    }
}
