// Thousands of warps may read one cell, and thousands of lines may race on it. Four things keep the work for
// each access near to constant:
//
// - Stamps are thinned out when their number has doubled. One that a newer stamp of the same entry follows
//   can go, since whatever races with it races with the newer one too.
// - A search of an entry's stamps ends once it has a conflict that none could be graver than.
// - A search that finds a crowd of stamps all ordered leaves the clock that showed it in the entry. Whoever
//   has learnt as much need not search again.
// - In a cell with many entries, the oldest whose lines are already reported are dropped.
#include "sim/check/race/history.h"

#include <assert.h>
#include <stdlib.h>

enum {
    FEW_STAMPS = 4,
    GROUP_STAMPS = 40, // a little more than a group has warps
    MANY_ENTRIES = 24,
    MOST_STAMPS = 12 << 20, // in all; beyond that, an entry keeps those of three groups
};

static HistoryEntry *entry_at(const History *history, uint32_t number) {
    return number ? &history->entries.items[number - 1] : NULL;
}

static Stamp *stamp_at(const History *history, uint32_t number) {
    return number ? &history->stamps.items[number - 1] : NULL;
}

#define EACH_ENTRY(entry, history, first) \
    for (HistoryEntry *entry = entry_at(history, first); (entry); (entry) = entry_at(history, (entry)->next))
#define EACH_STAMP(stamp, history, entry)                            \
    for (Stamp *stamp = stamp_at(history, (entry)->newest); (stamp); \
         (stamp) = stamp_at(history, (stamp)->next))

static void drop_stamp(History *history, HistoryEntry *entry, uint32_t *link) {
    uint32_t number = *link;
    *link = stamp_at(history, number)->next;
    stamp_at(history, number)->next = history->free_stamp;
    history->free_stamp = number;
    entry->stamp_count--;
}

static void drop_entry(History *history, uint32_t *link) {
    uint32_t number = *link;
    HistoryEntry *entry = entry_at(history, number);
    while (entry->newest)
        drop_stamp(history, entry, &entry->newest);
    clock_clear(&entry->cover);
    *link = entry->next;
    entry->next = history->free_entry;
    history->free_entry = number;
}

void history_clear(History *history) {
    LIST_EACH (entry, history->entries)
        clock_clear(&entry->cover);
    history->entries.count = history->stamps.count = history->free_entry = history->free_stamp = 0;
}

static RaceMemory memory_of(const LaneAccess *access) {
    return race_memory(access->region->space);
}

static IsaScope reach_between(Moment a, Moment b) {
    return a.group != b.group ? ISA_SCOPE_DEVICE : a.warp != b.warp ? ISA_SCOPE_GROUP : ISA_SCOPE_WARP;
}

static bool have_same_value(const Stamp *a, const Stamp *b) {
    return a->has_value && b->has_value && a->value == b->value;
}

// A read of what the reader itself wrote is as harmless as that write.
static void recall_own_write(const History *history, uint32_t first, LaneAccess *read) {
    EACH_ENTRY(entry, history, first) {
        unsigned left = entry->kind.is_write ? GROUP_STAMPS : 0;
        EACH_STAMP(old, history, entry) {
            if (!left--)
                break;
            if (!old->moment.is_copy && reach_between(old->moment, read->stamp.moment) == ISA_SCOPE_WARP &&
                old->moment.lanes & read->stamp.moment.lanes) {
                read->stamp.has_value = old->has_value && entry->kind.bytes == read->kind.bytes;
                read->stamp.value = old->value;
                return;
            }
        }
    }
}

static bool follows_any_lane(const LaneAccess *access, Moment moment) {
    return order_open_lanes(access->order, memory_of(access), moment, access->stamp.moment).unheard !=
           moment.lanes;
}

static bool follows_last_lane(const LaneAccess *access, Moment moment) {
    moment.lanes = UINT64_C(1) << watch_last_lane(moment.lanes);
    return follows_any_lane(access, moment);
}

static bool tries_update(const LaneAccess *access, AccessKind kind) {
    const IsaInstr *instr = &access->kernel->program->instrs[kind.pc];
    return instr->op == OP_ATOMIC && isa_writes_memory(instr);
}

// The atomics on one variable have one order, so whoever saw the result of the last comes after them all:
// PTX calls that observation order. It lets the last group to finish reset the counter. A compare-exchange
// that failed has seen that result too, and a plain read need not come after those of others.
static bool follows_last_atomic(const History *history, uint32_t first, const LaneAccess *access) {
    uint32_t last_update = 0;
    EACH_ENTRY(entry, history, first) {
        if (entry->kind.is_strong && entry->kind.is_write)
            last_update = MAX(last_update, stamp_at(history, entry->newest)->serial);
    }
    EACH_ENTRY(entry, history, first) {
        if (!tries_update(access, entry->kind))
            continue;
        if (entry->kind.bytes != access->kind.bytes ||
            !access->kernel->program->instrs[entry->kind.pc].dst_count)
            return false;
        if (entry->kind.is_write || access->kind.is_write)
            return follows_last_lane(access, stamp_at(history, entry->newest)->moment);
        EACH_STAMP(failed, history, entry) {
            if (failed->serial < last_update)
                break;
            if (follows_any_lane(access, failed->moment))
                return true;
        }
    }
    return false;
}

// The parts of one copy do not race with each other.
static bool are_one_copy(const LaneAccess *access, const HistoryEntry *entry, const Stamp *old) {
    return old->moment.is_copy && entry->kind.pc == access->kind.pc &&
           old->moment.group == access->stamp.moment.group;
}

static ConflictSide side_of(uint32_t pc, Moment moment) {
    return (ConflictSide){pc, moment.group, moment.step, moment.warp, (uint16_t)lowest_bit(moment.lanes)};
}

typedef struct {
    ConflictKind kind;
    IsaScope reach;
    OrderGap gap;
    Moment moment; // with the lanes that conflict
    bool is_one_instruction;
} Verdict;

static void note_conflict(LaneAccess *access, HistoryEntry *entry, const Verdict *verdict) {
    Moment now = access->stamp.moment;
    bool is_own_first = conflicts_comes_later(access->kernel, access->kind.pc, entry->kind.pc);
    Conflict conflict = {
        .kind = verdict->kind,
        .earlier_side = is_own_first,
        .reach = verdict->reach,
        .gap = verdict->gap,
        .region = access->region,
        .offset_bytes = access->cell_offset_bytes + lowest_bit(entry->kind.bytes & access->kind.bytes),
        .barrier_pc = order_barrier_since(access->order, verdict->moment, now),
        .is_on_flag = access->is_on_flag,
        .is_in_one_pass = verdict->is_one_instruction ||
                          (verdict->reach > ISA_SCOPE_WARP && verdict->moment.step == now.step)};
    conflict.sides[!is_own_first] = side_of(access->kind.pc, now);
    conflict.sides[is_own_first] = side_of(entry->kind.pc, verdict->moment);
    conflicts_note(access->conflicts, access->kernel, &conflict);
    if (conflict_is_error(verdict->kind)) {
        access->rival_pc = entry->kind.pc;
        entry->has_raced |= access->kernel->lines[entry->kind.pc] >= access->kernel->lines[access->kind.pc];
    }
}

// `pair` has all that does not depend on the stamp. A gap of GAP_NONE is judged only in shaders.
static Verdict judge_stamp(LaneAccess *access, AccessPair pair, const Stamp *old) {
    const Stamp *own = &access->stamp;
    OpenLanes open = order_open_lanes(access->order, memory_of(access), old->moment, own->moment);
    Verdict verdict = {.reach = reach_between(old->moment, own->moment),
                       .moment = old->moment,
                       .is_one_instruction = old->serial == own->serial};
    access->rests_on_hand_off |= open.is_handed_over;
    if (!open.unknown && !(verdict.reach == ISA_SCOPE_DEVICE && access->kernel->program->signature.is_shader))
        return verdict;
    if (open.unheard) {
        verdict.moment.lanes = open.unheard;
        uint64_t loose = order_unsequenced_lanes(access->order, verdict.moment, own->moment);
        verdict.moment.lanes = loose ? loose : open.unheard;
        verdict.gap = loose ? GAP_WHOLE : GAP_FENCE;
    } else if (open.unknown) {
        verdict.moment.lanes = open.unknown;
        verdict.gap = GAP_ACQUIRE;
    }
    pair.reach = verdict.reach;
    pair.gap = verdict.gap;
    pair.has_same_value = have_same_value(old, own) && pair.earlier.bytes == pair.later.bytes;
    pair.is_one_instruction = verdict.is_one_instruction;
    verdict.kind = model_judge(access->kernel, &pair);
    return verdict;
}

static unsigned severity_of(ConflictKind kind) {
    return (kind != CONFLICT_NONE) + conflict_is_error(kind);
}

// What was heard comes first: it has nothing of this group's own, so other groups have heard it too.
static void find_cover(const History *history, HistoryEntry *entry, const LaneAccess *access) {
    OrderClocks clocks = order_clocks(access->order, memory_of(access), access->stamp.moment);
    for (size_t i = COUNT_OF(clocks.all); i--;) {
        const Stamp *stamp = stamp_at(history, entry->newest);
        while (stamp && order_covers(access->order, clocks.all[i], stamp->moment))
            stamp = stamp_at(history, stamp->next);
        if (!stamp) {
            clock_clear(&entry->cover);
            clock_join(&entry->cover, clocks.all[i]);
            return;
        }
    }
}

static OrderGap greatest_gap(const HistoryEntry *entry, const LaneAccess *access) {
    if (!entry->cover)
        return GAP_WHOLE;
    OrderClocks clocks = order_clocks(access->order, memory_of(access), access->stamp.moment);
    for (size_t i = 0; i < COUNT_OF(clocks.all); i++) {
        if (clock_covers(clocks.all[i], entry->cover))
            return i < ORDER_KNOWN_CLOCKS ? GAP_NONE : GAP_ACQUIRE;
    }
    return GAP_WHOLE;
}

// The gravest case that the entry's stamps could give.
static AccessPair worst_pair(const History *history, const HistoryEntry *entry, const LaneAccess *access) {
    return (AccessPair){.earlier = entry->kind,
                        .later = access->kind,
                        .region = access->region,
                        .reach = memory_of(access) == RACE_LOCAL ? ISA_SCOPE_GROUP : ISA_SCOPE_DEVICE,
                        .gap = greatest_gap(entry, access),
                        .heard_by = order_heard_by(access->order, memory_of(access), access->stamp.moment),
                        .is_on_flag = access->is_on_flag,
                        .has_same_value = entry->has_one_value && entry->kind.bytes == access->kind.bytes &&
                                          have_same_value(stamp_at(history, entry->newest), &access->stamp),
                        .is_one_instruction = true};
}

static void compare(const History *history, HistoryEntry *entry, LaneAccess *access) {
    AccessPair pair = worst_pair(history, entry, access);
    unsigned worst = severity_of(model_judge(access->kernel, &pair)), searched = 0;
    if (!worst)
        return;
    Verdict best = {0};
    bool is_all_heard = true;
    EACH_STAMP(old, history, entry) {
        Verdict verdict = are_one_copy(access, entry, old) ? (Verdict){0} : judge_stamp(access, pair, old);
        is_all_heard &= verdict.gap <= GAP_ACQUIRE;
        if (verdict.kind > best.kind ||
            (verdict.kind && verdict.kind == best.kind && verdict.reach > best.reach))
            best = verdict;
        searched++;
        bool is_worth_covering = is_all_heard && pair.gap == GAP_WHOLE;
        if (severity_of(best.kind) >= worst && !is_worth_covering &&
            (best.reach == pair.reach || searched >= GROUP_STAMPS))
            break;
    }
    if (best.kind)
        note_conflict(access, entry, &best);
    if (is_all_heard && searched > GROUP_STAMPS && pair.gap == GAP_WHOLE)
        find_cover(history, entry, access);
}

// The lanes of each warp that newer stamps have, while an entry is thinned out.
typedef struct {
    uint64_t key, lanes;
} SeenWarp;

static uint64_t *seen_lanes(SeenWarp *table, size_t capacity, Moment moment) {
    uint64_t key =
        (uint64_t)moment.group << 32 | (uint32_t)moment.warp << 2 | (uint32_t)moment.is_copy << 1 | 1;
    assert(capacity > 0);
    size_t slot = hash_mix(0, key) % capacity;
    while (table[slot].key && table[slot].key != key)
        slot = (slot + 1) % capacity;
    table[slot].key = key;
    return &table[slot].lanes;
}

// The access is about to join the entry. Where groups cannot hand anything over, stamps of two other groups
// do for all, since any access races with one of those.
static void thin_out(History *history, HistoryEntry *entry, const LaneAccess *access) {
    Moment now = access->stamp.moment;
    SeenWarp few[4 * GROUP_STAMPS];
    size_t capacity = 2 * (size_t)entry->stamp_count + 1;
    SeenWarp *seen = capacity > COUNT_OF(few) ? alloc_resize(NULL, capacity, sizeof *seen) : few;
    for (size_t i = 0; i < capacity; i++)
        seen[i] = (SeenWarp){0};
    bool keeps_all_groups = order_links_groups(access->order) && history->stamps.count < MOST_STAMPS;
    uint32_t other_groups = 0, last_other = now.group;
    for (uint32_t *link = &entry->newest; *link;) {
        Moment *moment = &stamp_at(history, *link)->moment;
        uint64_t *newer = seen_lanes(seen, capacity, *moment);
        moment->lanes = order_open_lanes(access->order, memory_of(access), *moment, now).unheard & ~*newer;
        *newer |= moment->lanes;
        if (moment->lanes && moment->group != now.group && !keeps_all_groups) {
            moment->lanes = moment->group != last_other && other_groups++ < 2 ? moment->lanes : 0;
            last_other = moment->group;
        }
        if (moment->lanes)
            link = &stamp_at(history, *link)->next;
        else
            drop_stamp(history, entry, link);
    }
    entry->crowded_count = 2 * entry->stamp_count + FEW_STAMPS;
    if (seen != few)
        free(seen);
}

static void add_stamp(History *history, HistoryEntry *entry, const LaneAccess *access) {
    Stamp own = access->stamp, *newest = stamp_at(history, entry->newest);
    clock_clear(&entry->cover);
    entry->has_one_value = newest ? entry->has_one_value && have_same_value(newest, &own) : own.has_value;
    if (newest && reach_between(newest->moment, own.moment) == ISA_SCOPE_WARP) {
        if (newest->moment.time == own.moment.time) {
            newest->moment.lanes |= own.moment.lanes;
            newest->has_value = have_same_value(newest, &own);
            newest->serial = own.serial;
            return;
        }
        if (!order_open_lanes(access->order, memory_of(access), newest->moment, own.moment).unheard)
            drop_stamp(history, entry, &entry->newest);
    }
    if (entry->stamp_count >= entry->crowded_count)
        thin_out(history, entry, access);
    uint32_t number = history->free_stamp;
    if (number) {
        history->free_stamp = stamp_at(history, number)->next;
    } else {
        LIST_PUSH(history->arena, history->stamps, own);
        number = history->stamps.count;
    }
    own.next = entry->newest;
    *stamp_at(history, number) = own;
    entry->newest = number;
    entry->stamp_count++;
}

static uint32_t add_entry(History *history, const LaneAccess *access) {
    uint32_t number = history->free_entry;
    HistoryEntry entry = {.kind = access->kind,
                          .crowded_count = memory_of(access) == RACE_LOCAL ? GROUP_STAMPS : FEW_STAMPS};
    if (!number) {
        LIST_PUSH(history->arena, history->entries, entry);
        return history->entries.count;
    }
    history->free_entry = entry_at(history, number)->next;
    *entry_at(history, number) = entry;
    return number;
}

static bool are_alike(AccessKind a, AccessKind b) {
    return a.pc == b.pc && a.bytes == b.bytes && a.is_write == b.is_write && a.is_strong == b.is_strong &&
           a.is_second_step == b.is_second_step;
}

// Local memory ends with its group, so nothing can race with what the whole group has left behind.
static bool is_spent(const History *history, const HistoryEntry *entry, const LaneAccess *access) {
    return memory_of(access) == RACE_LOCAL &&
           order_is_past(access->order, RACE_LOCAL, stamp_at(history, entry->newest)->moment);
}

void history_add(History *history, uint32_t *head, LaneAccess *access) {
    AccessKind kind = access->kind;
    access->stamp.serial = history->serial;
    if (!kind.is_write && !kind.is_strong && !access->stamp.moment.is_copy)
        recall_own_write(history, *head, access);
    bool is_after_atomics = access->kernel->program->instrs[kind.pc].op != OP_ATOMIC &&
                            follows_last_atomic(history, *head, access);
    access->rests_on_hand_off |= is_after_atomics && !kind.is_strong;
    uint32_t own = 0, position = 0;
    for (uint32_t *link = head; *link;) {
        HistoryEntry *entry = entry_at(history, *link);
        if (is_spent(history, entry, access)) {
            drop_entry(history, link);
            continue;
        }
        if (entry->kind.bytes & kind.bytes && (entry->kind.is_write || kind.is_write) &&
            !(is_after_atomics && tries_update(access, entry->kind)))
            compare(history, entry, access);
        if (are_alike(entry->kind, kind)) {
            own = *link;
            *link = entry->next;
        } else if (++position > MANY_ENTRIES && entry->has_raced) {
            drop_entry(history, link);
        } else {
            link = &entry->next;
        }
    }
    own = own ? own : add_entry(history, access);
    HistoryEntry *entry = entry_at(history, own);
    entry->next = *head;
    *head = own;
    entry->has_raced |= access->rival_pc != ISA_NOWHERE &&
                        access->kernel->lines[kind.pc] >= access->kernel->lines[access->rival_pc];
    add_stamp(history, entry, access);
}
