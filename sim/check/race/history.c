#include "sim/check/race/history.h"

#include "sim/check/race/roles.h"

enum { KEPT_PER_LINE = 4 };

static Record *record_at(const History *history, uint32_t number) {
    return &history->records.items[number - 1];
}

static bool in_same_warp(Moment a, Moment b) {
    return a.group == b.group && a.warp == b.warp;
}

static bool have_same_value(const Record *a, const Record *b) {
    return a->has_value && b->has_value && a->value == b->value && a->bytes == b->bytes;
}

// A read of what the reader itself wrote is as harmless as that write.
static void recall_own_write(const History *history, const uint32_t *head, Record *read) {
    for (uint32_t number = *head; number; number = record_at(history, number)->next) {
        const Record *old = record_at(history, number);
        if (old->is_write && !old->moment.is_copy && in_same_warp(old->moment, read->moment) &&
            old->moment.lanes & read->moment.lanes) {
            read->has_value = old->has_value && old->bytes == read->bytes;
            read->value = old->value;
            return;
        }
    }
}

// The atomics on one variable have one order, so whoever saw the result of the last comes after them all.
// That lets the last group to finish reset the counter. Any later atomic still races with it. A
// compare-exchange that failed has seen that result too, and a plain read need not come after those of
// others.
static bool follows_last_atomic(const History *history, const uint32_t *head, const LaneAccess *access) {
    for (uint32_t number = *head; number; number = record_at(history, number)->next) {
        const Record *old = record_at(history, number);
        const IsaInstr *instr = &access->map->program->instrs[old->pc];
        if (!old->is_atomic)
            continue;
        bool has_failed = !old->is_write && isa_is_compare_exchange(instr);
        bool may_pass = has_failed && !access->record.is_write;
        Moment last = old->moment;
        last.lanes = may_pass ? last.lanes : UINT64_C(1) << watch_last_lane(last.lanes);
        bool follows =
            (old->is_write || has_failed) && old->bytes == access->record.bytes && instr->dst_count &&
            order_concurrent_lanes(access->order, access->memory, last, access->record.moment, false) !=
                last.lanes;
        if (follows || !may_pass)
            return follows;
    }
    return false;
}

static ConflictKind kind_of(const RaceMap *map, const Record *a, const Record *b) {
    if (have_same_value(a, b))
        return CONFLICT_SAME_VALUE;
    bool opens = (map->roles[a->pc] & ROLE_OPENS_EXCHANGE && b->is_atomic) ||
                 (map->roles[b->pc] & ROLE_OPENS_EXCHANGE && a->is_atomic);
    return opens ? CONFLICT_OPENS_EXCHANGE : CONFLICT_RACE;
}

static ConflictSide side_of(const Record *record, uint64_t lanes) {
    return (ConflictSide){record->pc, record->moment.group, record->moment.step, record->moment.warp,
                          (uint16_t)lowest_bit(lanes)};
}

static void note_conflict(const LaneAccess *access, const Record *old, uint64_t lanes) {
    const Record *own = &access->record;
    Conflict conflict = {.kind = kind_of(access->map, old, own),
                         .region = access->region,
                         .offset_bytes = access->cell_offset_bytes + lowest_bit(old->bytes & own->bytes),
                         .barrier_pc = order_barrier_since(access->order, old->moment, own->moment)};
    bool is_own_first = conflicts_comes_later(access->map->program, own->pc, old->pc);
    conflict.sides[!is_own_first] = side_of(own, own->moment.lanes);
    conflict.sides[is_own_first] = side_of(old, lanes);
    conflicts_note(access->conflicts, access->map->program, &conflict);
}

// The parts of one copy do not race with each other.
static bool may_conflict(const Record *a, const Record *b) {
    return a->bytes & b->bytes && (a->is_write || b->is_write) && !(a->is_atomic && b->is_atomic) &&
           !(a->moment.is_copy && a->pc == b->pc && a->moment.group == b->moment.group);
}

static bool are_alike(const IsaProgram *program, const Record *a, const Record *b) {
    IsaLocation here = program->instrs[a->pc].location, there = program->instrs[b->pc].location;
    return a->bytes == b->bytes && a->is_write == b->is_write && a->is_atomic == b->is_atomic &&
           isa_line_key(&program->source, here) == isa_line_key(&program->source, there);
}

static void unlink_record(History *history, uint32_t *link) {
    uint32_t number = *link;
    *link = record_at(history, number)->next;
    record_at(history, number)->next = history->first_free;
    history->first_free = number;
}

static void add_record(History *history, uint32_t *head, Record record) {
    uint32_t number = history->first_free;
    record.next = *head;
    if (number) {
        history->first_free = record_at(history, number)->next;
        *record_at(history, number) = record;
    } else {
        LIST_PUSH(history->arena, history->records, record);
        number = history->records.count;
    }
    *head = number;
}

// The records of the access's own line.
typedef struct {
    unsigned count;
    Record *same_moment;
    uint32_t *nearest; // the link to the one that the access stands in for best
    int nearness;
} SameLine;

static void add_same_line(SameLine *line, uint32_t *link, Record *old, const Record *own) {
    int nearness = 1 + (old->moment.group == own->moment.group) + in_same_warp(old->moment, own->moment);
    line->count++;
    if (nearness > line->nearness) {
        line->nearness = nearness;
        line->nearest = link;
    }
    if (in_same_warp(old->moment, own->moment) && old->moment.time == own->moment.time)
        line->same_moment = old;
}

// Returns whether the old record is still needed.
static bool compare(const LaneAccess *access, Record *old, bool is_alike) {
    const Record *own = &access->record;
    bool conflicts = may_conflict(old, own);
    if (access->memory == RACE_LOCAL && order_is_past(access->order, RACE_LOCAL, old->moment))
        return false;
    if (!conflicts && !is_alike)
        return true;
    bool is_volatile = own->is_atomic || access->map->program->instrs[own->pc].flags & ISA_VOLATILE;
    uint64_t lanes =
        order_concurrent_lanes(access->order, access->memory, old->moment, own->moment, is_volatile);
    if (conflicts && lanes)
        note_conflict(access, old, lanes);
    if (is_alike && !(in_same_warp(old->moment, own->moment) && old->moment.time == own->moment.time))
        old->moment.lanes = lanes;
    return old->moment.lanes;
}

void history_add(History *history, uint32_t *head, LaneAccess *access) {
    Record *own = &access->record;
    if (!own->is_write && !own->is_atomic && !own->moment.is_copy)
        recall_own_write(history, head, own);
    bool follows_atomics = !own->is_atomic && follows_last_atomic(history, head, access);
    SameLine line = {0};
    for (uint32_t *link = head; *link;) {
        Record *old = record_at(history, *link);
        bool is_alike = are_alike(access->map->program, old, own);
        if (!(follows_atomics && old->is_atomic) && !compare(access, old, is_alike)) {
            unlink_record(history, link);
            continue;
        }
        if (is_alike)
            add_same_line(&line, link, old, own);
        link = &old->next;
    }
    if (line.same_moment) {
        line.same_moment->moment.lanes |= own->moment.lanes;
        line.same_moment->has_value = have_same_value(line.same_moment, own);
        return;
    }
    if (line.count >= KEPT_PER_LINE)
        unlink_record(history, line.nearest);
    add_record(history, head, *own);
}
