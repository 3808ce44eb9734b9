// Finds accesses to local memory that a deferred copy is still writing, and writes to what it is still
// reading (flights.h). Each word that is in flight has a mark, which says whose copy that is.
#include <string.h>

#include "isa/arrival.h"
#include "sim/check/checks.h"
#include "sim/check/race/flights.h"
#include "sim/check/wording.h"

enum { WORD_BYTES = 4, MAX_TIES = 1 << 14 };

typedef struct {
    uint32_t pc, commits; // of the copy, and of its work-item before it
    uint16_t item;
    bool is_in_flight;
} Mark;

// The copies that some lanes had started when they arrived at a barrier. They land once any work-item has
// seen that phase end.
typedef struct {
    uint64_t lanes, end, phase;
    uint32_t warp, barrier; // its offset in local memory
} Tie;

typedef struct {
    Arena *arena;
    Flights *flights;
    Mark *marks; // by word
    uint32_t marked_count;
    LIST(Tie) ties;
} EarlyGroup;

static uint32_t place_of(const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    return (uint32_t)exec_region(warp->machine, access->region)->offset_bytes + access->offsets[lane];
}

#define EACH_MARK(mark, group, warp, access, lane)                                               \
    for (Mark *mark = (group)->marks + place_of(warp, access, lane) / WORD_BYTES,                \
              *end = (group)->marks +                                                            \
                     divide_up(place_of(warp, access, lane) +                                    \
                                   isa_access_bytes(watch_instr((warp)->machine, (access)->pc)), \
                               WORD_BYTES);                                                      \
         (mark) < end; (mark)++)

static void unmark(void *self, void *state, ExecWarp *warp, const ExecAccess *store) {
    (void)self;
    EarlyGroup *group = state;
    EACH_LANE (lane, store->space == ISA_LOCAL ? store->mask : 0) {
        EACH_MARK(mark, group, warp, store, lane) {
            group->marked_count -= mark->is_in_flight;
            mark->is_in_flight = false;
        }
    }
}

static void start_copy(EarlyGroup *group, ExecWarp *warp, const ExecAccess *store) {
    flights_start(group->flights, warp, store, (Landing){unmark, NULL, group});
    EACH_LANE (lane, store->mask) {
        uint32_t item = watch_item(warp, lane);
        EACH_MARK(mark, group, warp, store, lane) {
            group->marked_count += !mark->is_in_flight;
            *mark = (Mark){store->pc, flights_commits(group->flights, item), (uint16_t)item, true};
        }
    }
}

static bool is_tied(const EarlyGroup *group, uint32_t warp, uint32_t lane) {
    LIST_EACH (tie, group->ties) {
        if (tie->warp == warp && tie->lanes >> lane & 1)
            return true;
    }
    return false;
}

static const char *missing_wait(const EarlyGroup *group, const Mark *mark, uint32_t warp_size,
                                Arena *strings) {
    uint32_t age = flights_commits(group->flights, mark->item) - mark->commits;
    if (is_tied(group, mark->item / warp_size, mark->item % warp_size))
        return "no wait at its mbarrier has seen the phase end";
    if (!age)
        return "it needs cp.async.commit_group and then cp.async.wait_group, or cp.async.wait_all";
    return arena_format(strings, "no cp.async.wait_group %u%s has come since it was committed", age - 1,
                        age > 1 ? " or less" : "");
}

static void report(const EarlyGroup *group, const ExecWarp *warp, const ExecAccess *access, uint64_t lanes,
                   const Mark *mark) {
    const ExecMachine *machine = warp->machine;
    const ExecRegion *region = exec_region(machine, access->region);
    Finding *finding =
        watch_note(warp, access->pc, lanes, (Finding){.kind = FINDING_RACE, .variant = region->variant});
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    const IsaInstr *instr = watch_instr(machine, access->pc);
    uint32_t warp_size = machine->launch.warp_size;
    const char *element =
        wording_element(strings, region, access->offsets[lowest_bit(lanes)], isa_access_bytes(instr));
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(
        strings, "%s %s %s, in %s, races with the asynchronous copy %s, which is still in flight: %s",
        wording_access(instr), instr->op == OP_LOAD ? "of" : "to", element, wording_region(strings, region),
        wording_place(strings, machine->launch.program, mark->pc),
        missing_wait(group, mark, warp_size, strings));
    finding->other =
        exec_site_of(machine, warp->group->index, mark->item / warp_size, mark->item % warp_size, mark->pc);
    finding->other_note = arena_format(strings, "the other side: asynchronous %s %s",
                                       access->space == ISA_LOCAL ? "write to" : "read of", element);
    finding->advice =
        "Wait for the copy first, with the instruction or with __pipeline_wait_prior, consumer_wait "
        "or cg::wait, and for another work-item's then pass a barrier; if the copy is meant to come later, "
        "put a barrier before it.";
}

// Copies that overlap and write the same are left to the race detector, which only warns of them.
static bool copies_the_same(const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const uint8_t *bytes = warp->group->local_memory + place_of(warp, access, lane);
    bool is_same = isa_is_deferred(instr, OP_STORE);
    for (size_t i = 0; is_same && i < instr->access.element_count; i++)
        is_same = !memcmp(bytes + i * WORD_BYTES, exec_row(warp, instr->src[ISA_SRC_DATA + i].low) + lane,
                          WORD_BYTES);
    return is_same;
}

static void find_early_lanes(const EarlyGroup *group, const ExecWarp *warp, const ExecAccess *access) {
    uint64_t lanes = 0;
    const Mark *first = NULL;
    EACH_LANE (lane, group->marked_count ? access->mask : 0) {
        EACH_MARK(mark, group, warp, access, lane) {
            if (mark->is_in_flight && !copies_the_same(warp, access, lane)) {
                lanes |= UINT64_C(1) << lane;
                first = first ? first : mark;
            }
        }
    }
    if (first)
        report(group, warp, access, lanes, first);
}

static uint64_t phase_at(const ExecGroup *group, uint32_t barrier) {
    uint64_t state;
    memcpy(&state, group->local_memory + barrier, sizeof state);
    return state >> ISA_PHASE_SHIFT;
}

// With `is_forced` all ties to the barrier end, even those of its current phase.
static void end_ties(EarlyGroup *group, ExecGroup *executing, uint32_t barrier, bool is_forced) {
    uint32_t kept = 0;
    LIST_EACH (tie, group->ties) {
        if (tie->barrier == barrier && (is_forced || tie->phase != phase_at(executing, barrier)))
            flights_land(group->flights, &executing->warps[tie->warp], tie->lanes, tie->end,
                         (Landing){unmark, NULL, group});
        else
            group->ties.items[kept++] = *tie;
    }
    group->ties.count = kept;
}

static void use_barriers(EarlyGroup *group, ExecWarp *warp, const ExecAccess *access, bool arrives) {
    for (uint64_t left = access->mask, lanes = 0; left; left &= ~lanes, lanes = 0) {
        uint32_t barrier = place_of(warp, access, lowest_bit(left));
        EACH_LANE (lane, left)
            lanes |= (uint64_t)(place_of(warp, access, lane) == barrier) << lane;
        if (arrives)
            LIST_PUSH(group->arena, group->ties,
                      (Tie){lanes, flights_started(group->flights, warp), phase_at(warp->group, barrier),
                            warp->index, barrier});
        if (!arrives || group->ties.count > MAX_TIES)
            end_ties(group, warp->group, barrier, arrives);
    }
}

static void use_global_memory(EarlyGroup *group, ExecWarp *warp, const ExecAccess *access) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (isa_is_deferred(instr, OP_LOAD))
        flights_start(group->flights, warp, access, (Landing){unmark, NULL, group});
    if (!group->marked_count || !isa_writes_memory(instr))
        return;
    FlightSource source = flights_find_source(group->flights, access);
    if (source.lanes)
        report(group, warp, access, source.lanes,
               &(Mark){source.pc, source.commits, (uint16_t)source.item, true});
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (access->space == ISA_GLOBAL)
        use_global_memory(state, warp, access);
    if (access->space != ISA_LOCAL)
        return;
    find_early_lanes(state, warp, access);
    if (isa_is_deferred(instr, OP_STORE))
        start_copy(state, warp, access);
    else if (isa_is_deferred(instr, OP_ATOMIC))
        use_barriers(state, warp, access, instr->atomic == ISA_ATOMIC_ARRIVE);
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    flights_execute(((EarlyGroup *)state)->flights, warp, pc, mask, (Landing){unmark, self, state});
}

static void *create_state(void *self, Arena *arena) {
    const ExecMachine *machine = ((const CheckSetting *)self)->machine;
    EarlyGroup *group = ARENA_NEW(arena, EarlyGroup, 1);
    group->arena = arena;
    group->flights = flights_create(machine, arena);
    group->marks = ARENA_NEW(arena, Mark, divide_up(machine->local_bytes, WORD_BYTES));
    return group;
}

static void end_group(void *self, void *state, ExecGroup *ended) {
    (void)self;
    EarlyGroup *group = state;
    if (group->marked_count)
        memset(group->marks, 0, divide_up(ended->machine->local_bytes, WORD_BYTES) * sizeof(Mark));
    group->marked_count = group->ties.count = 0;
    flights_clear(group->flights);
}

static unsigned interest(void *self, uint32_t pc) {
    const IsaInstr *instr = watch_instr(((const CheckSetting *)self)->machine, pc);
    return isa_has_address(instr) ? WATCH_ACCESS : isa_groups_copies(instr->op) ? WATCH_BEFORE : 0;
}

Check check_early_accesses(const CheckSetting *setting) {
    if (!flights_are_possible(setting->machine->launch.program))
        return (Check){0};
    return (Check){.self = arena_copy(setting->arena, setting, 1, sizeof *setting),
                   .interest = interest,
                   .create_state = create_state,
                   .end_group = end_group,
                   .before = before,
                   .access = on_access};
}
