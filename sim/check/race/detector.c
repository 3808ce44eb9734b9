#include "sim/check/race/detector.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/check/race/flights.h"
#include "sim/check/race/history.h"
#include "sim/check/race/roles.h"

enum { ADMITTING_RECORDS = 3 << 19 }; // with this many in use, no further global cell is taken up

struct Detector {
    RaceMap *map;
    ConflictSet *conflict_sets;
    OrderRules rules;
    History global_history;
    ShadowArena shadows; // for the heads of global cells
    bool follows_local, is_partial;
};

typedef struct {
    Order *order;
    History local_history;
    uint32_t *local_heads;
    Flights *flights;
    bool is_landing; // the store in hand ran earlier, and its data are no longer in its registers
} DetectorGroup;

static OrderRules rules_of(const ExecMachine *machine, const RaceMap *map) {
    OrderRules rules = {
        .machine = machine, .has_implied_scope = true, .spans_groups = map->has_suspects[RACE_GLOBAL]};
    for (uint32_t pc = 0; pc < map->program->instr_count; pc++) {
        const IsaInstr *instr = &map->program->instrs[pc];
        bool is_atomic = instr->op == OP_ATOMIC;
        rules.hands_off |= (is_atomic && instr->dst_count) || map->roles[pc] & (ROLE_WAITS | ROLE_TESTS);
        if (instr->sync.memory_scope == ISA_SCOPE_DEVICE ||
            (is_atomic && instr->sync.semantics & (ISA_ACQUIRE | ISA_RELEASE)))
            rules.has_implied_scope = false;
    }
    return rules;
}

Detector *detector_create(const ExecMachine *machine, RaceMap *map, ConflictSet *conflict_sets) {
    race_map_move_to(map, machine);
    map->detector_count++;
    Detector *detector = alloc_zeroed(1, sizeof *detector);
    *detector = (Detector){.map = map,
                           .conflict_sets = conflict_sets,
                           .rules = rules_of(machine, map),
                           .follows_local = atomic_exchange(&map->has_suspects[RACE_LOCAL], false)};
    return detector;
}

void detector_destroy(Detector *detector) {
    if (!detector)
        return;
    shadow_release(&detector->shadows);
    free(detector->global_history.records.items);
    releases_clear(&detector->rules.releases);
    free(detector);
}

bool detector_is_partial(const Detector *detector) {
    return detector->is_partial;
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
    if (detector->global_history.records.count >= ADMITTING_RECORDS) {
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

static void record_cells(Detector *detector, DetectorGroup *group, const ExecWarp *warp,
                         const ExecAccess *access, uint64_t lane, bool is_atomic, bool is_write) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const RaceRegion *region = race_region(detector->map, access->region);
    RaceMemory memory = race_memory(access->space);
    ConflictSet *conflicts = &detector->conflict_sets[warp->group->worker->index];
    uint32_t start = access->offsets[lane] + region->skew_bytes, end = start + isa_access_bytes(instr),
             cell_bytes = 1U << region->shift;
    conflicts->access_number++;
    for (uint32_t cell_start = start & -cell_bytes; cell_start < end; cell_start += cell_bytes) {
        uint64_t cell = region->first_cell + (cell_start >> region->shift);
        uint32_t *head = head_of(detector, group, region->block, cell);
        if (!head)
            continue;
        uint32_t first = MAX(start, cell_start), stop = MIN(end, cell_start + cell_bytes);
        bool has_value = instr->op == OP_STORE && !is_atomic;
        Record record = {
            .moment = order_now(group->order, warp, lane, access->pc),
            .pc = access->pc,
            .value = has_value ? digest_of_store(group, warp, access, lane, first - start, stop - start) : 0,
            .bytes = (uint16_t)(low_bits(stop - first) << (first - cell_start)),
            .is_write = is_write,
            .is_atomic = is_atomic,
            .has_value = has_value};
        history_add(memory == RACE_LOCAL ? &group->local_history : &detector->global_history, head,
                    &(LaneAccess){detector->map, group->order, conflicts, memory, region->described,
                                  cell_start - region->skew_bytes, record});
    }
}

// Before OpenCL 2.0, a volatile access was the only way to read or write a flag atomically. A word that is
// tested but never waited on may as well be data, so there only the accesses that look like a flag's count.
static bool acts_atomically(RaceMap *map, const IsaInstr *instr, const ExecAccess *access, uint64_t lane) {
    const RaceRegion *region = race_region(map, access->region);
    uint64_t cell = region->first_cell + ((access->offsets[lane] + region->skew_bytes) >> region->shift);
    unsigned wanted = CELL_SIGNAL | (map->roles[access->pc] & (ROLE_TESTS | ROLE_SIGNALS) ? CELL_TESTED : 0);
    return instr->op == OP_ATOMIC ||
           (instr->flags & ISA_VOLATILE && race_cell_flags(region->block, cell) & wanted);
}

static void on_landing(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    DetectorGroup *group = state;
    group->is_landing = true;
    EACH_LANE (lane, access->mask)
        record_cells(self, group, warp, access, lane, false, access->space == ISA_LOCAL);
    group->is_landing = false;
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    Detector *detector = self;
    DetectorGroup *group = state;
    if (!race_region(detector->map, access->region)->block)
        return;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (instr->flags & ISA_DEFERRED)
        flights_follow(group->flights, warp, access, (Landing){on_landing, self, state});
    bool has_synchronised = false;
    uint64_t writing = exec_writing_lanes(warp, access);
    EACH_LANE (lane, access->mask) {
        bool is_atomic = acts_atomically(detector->map, instr, access, lane);
        bool synchronises = is_atomic && detector->rules.hands_off;
        if (synchronises)
            order_acquire(group->order, warp, access, lane);
        record_cells(detector, group, warp, access, lane, is_atomic, writing >> lane & 1);
        if (synchronises && writing >> lane & 1)
            order_release(group->order, warp, access, lane);
        has_synchronised |= synchronises;
    }
    if (has_synchronised)
        order_advance(group->order);
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const DetectorGroup *group = state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_FENCE)
        order_fence(group->order, warp, instr->sync, mask);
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
    group->order = order_create(&detector->rules, arena);
    group->flights = flights_create(detector->rules.machine, arena);
    group->local_history = (History){.arena = arena};
    group->local_heads = ARENA_NEW(arena, uint32_t, detector->map->local_block.cell_count);
    return group;
}

static void end_group(void *self, void *state, ExecGroup *ended) {
    (void)ended;
    DetectorGroup *group = state;
    History *history = &group->local_history;
    if (history->records.count)
        memset(group->local_heads, 0,
               ((const Detector *)self)->map->local_block.cell_count * sizeof(uint32_t));
    history->records.count = history->first_free = 0;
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
                   .end_group = end_group,
                   .before = before,
                   .access = on_access,
                   .barrier = on_barrier};
}
