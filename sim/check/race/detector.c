#include "sim/check/race/detector.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/unwind.h"
#include "sim/check/race/flights.h"
#include "sim/check/race/history.h"

enum { ADMITTING_STAMPS = 3 << 19 }; // with this many in use, no further global cell is taken up
// An instruction that has raced this often in a group has nothing more to show there. Following it on would
// make a product with a missing barrier many times slower to check than a correct one.
// The first groups go on for longer, so that a small launch has its exact count.
enum { ENOUGH_RACES = 32, FIRST_GROUPS = 16, ENOUGH_RACES_AT_FIRST = 4096 };

struct Detector {
    RaceMap *map;
    const RaceKernel *kernel;
    ConflictSet *conflict_sets; // by worker
    unsigned worker_count;
    OrderRules rules;
    History global_history;
    ShadowArena shadows; // for the heads of global cells
    bool follows_local, is_partial;
    atomic_bool rests_on_hand_off;
};

typedef struct {
    Arena *arena;
    Order *order;
    History local_history;
    uint32_t *local_heads;
    Flights *flights;
    const uint8_t **read_words; // by work-item: that of its latest ROLE_FIRST_STEP; NULL until there is one
    uint16_t *race_counts;      // by instruction; NULL until there is a race
    uint16_t enough_races;
    bool has_raced;
    bool is_landing; // the store in hand ran earlier, and its data are no longer in its registers
} DetectorGroup;

Detector *detector_create(const ExecMachine *machine, RaceMap *map) {
    race_map_move_to(map, machine);
    map->detector_count++;
    ConflictSet *conflict_sets = alloc_aligned(machine->worker_count, sizeof *conflict_sets);
    Cleanup unowned;
    cleanup_push(&unowned, free, conflict_sets);
    Detector *detector = alloc_zeroed(1, sizeof *detector);
    cleanup_pop(&unowned);
    bool follows_local = atomic_exchange(&map->has_suspects[RACE_LOCAL], false);
    *detector =
        (Detector){.map = map,
                   .kernel = map->kernel,
                   .conflict_sets = conflict_sets,
                   .worker_count = machine->worker_count,
                   .rules = order_rules(machine, map->kernel, follows_local, map->has_suspects[RACE_GLOBAL]),
                   .follows_local = follows_local};
    return detector;
}

void detector_destroy(Detector *detector) {
    if (!detector)
        return;
    for (unsigned i = 0; i < detector->worker_count; i++)
        conflicts_release(&detector->conflict_sets[i]);
    free(detector->conflict_sets);
    shadow_release(&detector->shadows);
    history_clear(&detector->global_history);
    free(detector->global_history.entries.items);
    free(detector->global_history.stamps.items);
    releases_clear(&detector->rules.releases);
    free(detector);
}

const ConflictSet *detector_conflicts(const Detector *detector, unsigned worker) {
    return &detector->conflict_sets[worker];
}

bool detector_is_partial(const Detector *detector) {
    return detector->is_partial;
}

// A wait for a store ends only after that store, in any order, and the barriers that simt itself builds of
// atomics hold everyone back. But a lock, a ticket, a count or a single look at a flag goes by who comes
// first.
static bool leaves_order_to_chance(const RaceKernel *kernel) {
    FlowMarks observed = 0, updated = 0;
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        unsigned roles = kernel->roles[pc];
        bool is_atomic = instr->op == OP_ATOMIC;
        if (roles & ROLE_MEETS_GRID || instr->flags & (ISA_DEFERRED | ISA_COLLECTIVE) ||
            (is_atomic && instr->atomic == ISA_ATOMIC_ARRIVE))
            continue;
        if (roles & ROLE_WAITS && race_only_reads(kernel->program, instr))
            observed |= kernel->targets[pc];
        else if (roles & ROLE_TESTS || (is_atomic && instr->dst_count))
            return true;
        else if (is_atomic && !race_only_stores(instr))
            updated |= kernel->targets[pc];
    }
    return observed & updated;
}

bool detector_depends_on_order(const Detector *detector) {
    return detector->rests_on_hand_off && leaves_order_to_chance(detector->kernel);
}

// Only one thread gets here, since there are global suspects.
static uint32_t *global_head(Detector *detector, RaceBlock *block, uint64_t cell) {
    if (block->detector_number != detector->map->detector_count) {
        assert(detector->rules.machine->worker_count == 1);
        block->heads = shadow_alloc(&detector->shadows, block->cell_count, sizeof *block->heads);
        block->detector_number = detector->map->detector_count;
    }
    return &block->heads[cell];
}

// Where a cell's history starts, or NULL if this detector does not follow it.
static uint32_t *head_of(Detector *detector, const DetectorGroup *group, RaceBlock *block, uint64_t cell) {
    unsigned flags = race_cell_flags(block, cell);
    if (!(flags & CELL_SUSPECT))
        return NULL;
    if (block == &detector->map->local_block)
        return detector->follows_local ? &group->local_heads[cell] : NULL;
    uint32_t *head = global_head(detector, block, cell);
    if (flags & CELL_FOLLOWED)
        return *head ? head : NULL;
    if (detector->global_history.stamps.count >= ADMITTING_STAMPS) {
        detector->is_partial = true;
        return NULL;
    }
    race_flag_cell(detector->map, block, cell, CELL_FOLLOWED);
    return head;
}

// Exact for up to four bytes.
static uint32_t digest_of_store(const DetectorGroup *group, const ExecWarp *warp, const ExecAccess *access,
                                uint64_t lane, uint32_t first_byte, uint32_t end_byte) {
    const IsaInstr *store = watch_instr(warp->machine, access->pc);
    uint32_t element_bytes = store->access.element_bytes;
    uint8_t bytes[ISA_MAX_ACCESS_BYTES + sizeof(uint64_t)];
    if (group->is_landing)
        memcpy(bytes,
               exec_memory(warp, exec_region(warp->machine, access->region), lane) + access->offsets[lane],
               end_byte);
    for (uint32_t i = 0; !group->is_landing && i < store->access.element_count; i++)
        memcpy(bytes + (size_t)i * element_bytes,
               &(uint64_t){exec_read(warp, store->src[ISA_SRC_DATA + i], lane)}, sizeof(uint64_t));
    uint32_t digest = 0;
    for (uint32_t at = first_byte; at < end_byte; at++)
        digest =
            ((at - first_byte) % 4 ? digest << 8 | digest >> 24 : (uint32_t)hash_mix(0, digest)) ^ bytes[at];
    return digest;
}

// Writes are followed on while they race only with reads, so that each read gets its count.
static void count_race(const Detector *detector, DetectorGroup *group, uint32_t pc, uint32_t rival_pc) {
    const IsaProgram *program = detector->kernel->program;
    if (!group->race_counts)
        group->race_counts = ARENA_NEW(group->arena, uint16_t, program->instr_count);
    uint16_t *count = &group->race_counts[program->instrs[rival_pc].op == OP_LOAD ? rival_pc : pc];
    *count += *count < group->enough_races;
    group->has_raced = true;
}

static bool is_followed(const Detector *detector, const DetectorGroup *group, const ExecAccess *access) {
    return race_region(detector->map, access->region)->block->has_suspects &&
           (access->space != ISA_LOCAL || detector->follows_local) &&
           !(group->has_raced && group->race_counts[access->pc] == group->enough_races);
}

// All that the lanes of an access have in common.
static LaneAccess begin_access(Detector *detector, DetectorGroup *group, const ExecWarp *warp,
                               const ExecAccess *access) {
    (access->space == ISA_LOCAL ? &group->local_history : &detector->global_history)->serial++;
    return (LaneAccess){.kernel = detector->kernel,
                        .order = group->order,
                        .conflicts = &detector->conflict_sets[warp->group->worker->index],
                        .region = exec_region(warp->machine, access->region),
                        .kind.pc = access->pc,
                        .stamp.moment = order_now(group->order, warp, access->pc)};
}

static void record_cells(Detector *detector, DetectorGroup *group, const ExecWarp *warp,
                         const ExecAccess *access, uint64_t lane, LaneAccess *own) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const RaceRegion *region = race_region(detector->map, access->region);
    History *history = access->space == ISA_LOCAL ? &group->local_history : &detector->global_history;
    uint32_t start = access->offsets[lane] + region->skew_bytes,
             end = start + exec_access_bytes(instr, access), cell_bytes = 1U << region->shift;
    own->conflicts->access_number++;
    own->stamp.moment.lanes = UINT64_C(1) << lane;
    for (uint32_t cell_start = start & -cell_bytes; cell_start < end; cell_start += cell_bytes) {
        uint64_t cell = region->first_cell + (cell_start >> region->shift);
        uint32_t *head = head_of(detector, group, region->block, cell);
        if (!head)
            continue;
        uint32_t first = MAX(start, cell_start), stop = MIN(end, cell_start + cell_bytes);
        own->cell_offset_bytes = cell_start - region->skew_bytes;
        own->kind.bytes = (uint16_t)(low_bits(stop - first) << (first - cell_start));
        own->stamp.has_value = instr->op == OP_STORE && !own->kind.is_strong;
        own->stamp.value = own->stamp.has_value
                               ? digest_of_store(group, warp, access, lane, first - start, stop - start)
                               : 0;
        own->rival_pc = ISA_NOWHERE;
        history_add(history, head, own);
        if (own->rival_pc != ISA_NOWHERE)
            count_race(detector, group, access->pc, own->rival_pc);
    }
}

static void on_landing(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    DetectorGroup *group = state;
    if (!race_region(((Detector *)self)->map, access->region)->block || !is_followed(self, group, access))
        return;
    LaneAccess own = begin_access(self, group, warp, access);
    own.kind.is_write = access->space == ISA_LOCAL;
    group->is_landing = true;
    EACH_LANE (lane, access->mask)
        record_cells(self, group, warp, access, lane, &own);
    group->is_landing = false;
}

// Returns whether the lane makes a second step on the word of its first.
static bool follow_steps(const Detector *detector, DetectorGroup *group, const ExecWarp *warp,
                         const ExecAccess *access, uint64_t lane) {
    if (!group->read_words)
        group->read_words =
            ARENA_NEW(group->arena, const uint8_t *, exec_group_size(&warp->machine->launch.grid));
    const uint8_t **tested = &group->read_words[watch_item(warp, lane)];
    const uint8_t *word =
        exec_memory(warp, exec_region(warp->machine, access->region), lane) + access->offsets[lane];
    if (detector->kernel->roles[access->pc] & ROLE_SECOND_STEP)
        return *tested == word;
    *tested = word;
    return false;
}

// A word that is tested but never waited on may as well be data, so there only the volatile accesses that
// look like a flag's are strong.
static bool is_strong(const IsaInstr *instr, unsigned roles, unsigned cell_flags) {
    unsigned wanted = CELL_SIGNAL | (roles & (ROLE_TESTS | ROLE_SIGNALS) ? CELL_TESTED : 0);
    return instr->op == OP_ATOMIC || roles & ROLE_FLAGS_ONLY ||
           (instr->flags & ISA_VOLATILE && cell_flags & wanted);
}

// An access is compared before it acquires: it might as well have come before the release that it reads. A
// plain access to a flag synchronises as if it were mended, so that the data do not seem to race as well.
static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    Detector *detector = self;
    DetectorGroup *group = state;
    const RaceRegion *region = race_region(detector->map, access->region);
    if (!region->block)
        return;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (instr->flags & ISA_DEFERRED)
        flights_follow(group->flights, warp, access, (Landing){on_landing, self, state});
    unsigned roles = detector->kernel->roles[access->pc];
    bool is_recorded = is_followed(detector, group, access), has_synchronised = false;
    bool may_synchronise = detector->rules.hands_off &&
                           (instr->op == OP_ATOMIC || instr->flags & ISA_VOLATILE || roles & ROLE_WAITS ||
                            (instr->op == OP_STORE && region->block->has_suspects));
    if (!is_recorded && !may_synchronise)
        return;
    LaneAccess own = {0};
    if (is_recorded)
        own = begin_access(detector, group, warp, access);
    uint64_t writing = exec_writing_lanes(warp, access);
    EACH_LANE (lane, access->mask) {
        unsigned flags = race_cell_flags(region->block,
                                         region->first_cell +
                                             ((access->offsets[lane] + region->skew_bytes) >> region->shift));
        own.is_on_flag = flags & CELL_SIGNAL;
        own.kind.is_write = writing >> lane & 1;
        own.kind.is_strong = is_strong(instr, roles, flags);
        own.kind.is_second_step =
            roles & (ROLE_FIRST_STEP | ROLE_SECOND_STEP) && follow_steps(detector, group, warp, access, lane);
        if (is_recorded)
            record_cells(detector, group, warp, access, lane, &own);
        if (!may_synchronise || !(own.kind.is_strong || own.is_on_flag))
            continue;
        // A read whose value is unused cannot know what it came after.
        if (instr->dst_count)
            order_acquire(group->order, warp, access, lane, own.is_on_flag);
        if (own.kind.is_write)
            order_release(group->order, warp, access, lane, own.is_on_flag);
        has_synchronised = true;
    }
    if (has_synchronised)
        order_advance(group->order);
    if (own.rests_on_hand_off && !atomic_load_explicit(&detector->rests_on_hand_off, memory_order_relaxed))
        detector->rests_on_hand_off = true;
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const DetectorGroup *group = state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_FENCE)
        order_fence(group->order, warp, pc, mask);
    else
        flights_execute(group->flights, warp, pc, mask, (Landing){on_landing, self, state});
}

static void on_barrier(void *self, void *state, ExecGroup *group, ExecWarp *warp) {
    (void)self;
    order_barrier(((DetectorGroup *)state)->order, group, warp);
}

static void *create_state(void *self, Arena *arena) {
    Detector *detector = self;
    DetectorGroup *group = ARENA_NEW(arena, DetectorGroup, 1);
    group->arena = arena;
    group->order = order_create(&detector->rules, arena);
    group->flights = flights_create(detector->rules.machine, arena);
    group->local_history = (History){.arena = arena};
    group->local_heads = ARENA_NEW(arena, uint32_t, detector->map->local_block.cell_count);
    return group;
}

static void begin_group(void *self, void *state, ExecGroup *begun) {
    (void)self;
    ((DetectorGroup *)state)->enough_races =
        begun->index < FIRST_GROUPS ? ENOUGH_RACES_AT_FIRST : ENOUGH_RACES;
}

static void end_group(void *self, void *state, ExecGroup *ended) {
    (void)ended;
    DetectorGroup *group = state;
    const Detector *detector = self;
    if (group->local_history.entries.count)
        memset(group->local_heads, 0, detector->map->local_block.cell_count * sizeof *group->local_heads);
    history_clear(&group->local_history);
    if (group->has_raced)
        memset(group->race_counts, 0, detector->kernel->program->instr_count * sizeof *group->race_counts);
    group->has_raced = false;
    order_end_group(group->order);
    flights_clear(group->flights);
}

static unsigned interest(void *self, uint32_t pc) {
    const RaceMap *map = ((const Detector *)self)->map;
    IsaOp op = map->program->instrs[pc].op;
    return map->may_race[pc] ? WATCH_ACCESS : op == OP_FENCE || isa_groups_copies(op) ? WATCH_BEFORE : 0;
}

Check detector_check(Detector *detector) {
    return (Check){.self = detector,
                   .interest = interest,
                   .create_state = create_state,
                   .begin_group = begin_group,
                   .end_group = end_group,
                   .before = before,
                   .access = on_access,
                   .barrier = on_barrier};
}
