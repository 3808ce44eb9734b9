// Each cell holds a summary of the accesses to it in the group's current epoch, which is the time between two
// barriers: which kinds were made, and by which work-item, or else "by many". A cell is suspect once many
// have come and the kinds conflict. A global cell holds a second summary, of the groups that came during the
// whole launch. Joining summaries is commutative, so the verdict does not depend on the order of the
// accesses.
//
//      31      19 18         3 2     0
//     |  epoch   | work-item  | kinds |     a summary of work-items
//     |        group          | kinds |     a summary of groups
//
// In a kernel with grid.sync(), all groups are resident, so few bits number them. The summary of groups then
// has an epoch too, the time between two such barriers, and starts afresh with each.
//
// In a kernel with barriers for a warp, a local cell has two summaries. One counts each warp as a single
// work-item. The other tells lanes apart, but its epoch ends at each barrier of the whole warp. That another
// warp's access wipes it out loses nothing, for the first summary then has many.
#include "sim/check/race/screen.h"

#include <string.h>

#include "sim/check/race/flights.h"

typedef uint32_t Summary;

// An atomic that only reads has no bit: it can race only with a plain write, which makes a cell suspect
// anyway.
enum { READS = 1, WRITES = 2, UPDATES = 4, KIND_BITS = 3, KINDS = 7 };
enum { ITEM_BITS = 16, EPOCH_SHIFT = KIND_BITS + ITEM_BITS, EPOCH_LIMIT = 1 << (32 - EPOCH_SHIFT) };
enum { COPIER_COUNT = 1024 }; // asynchronous copies count as work-items of their own, below MANY_ITEMS
#define MANY_ITEMS (((UINT32_C(1) << ITEM_BITS) - 1) << KIND_BITS)
#define MANY_GROUPS (UINT32_MAX << KIND_BITS)

typedef struct {
    uint32_t epochs[RACE_MEMORY_COUNT]; // never 0, which marks an unused cell
    uint32_t grid_epoch;
    bool has_arrived, has_polled; // at the grid's barrier, which has yet to open for this group
    bool is_copying;
    Flights *flights;
    Summary *local_cells; // the epoch goes on from group to group, which spares clearing them
    // NULL without barriers for a warp. An epoch that comes round again can only make a cell suspect without
    // cause.
    Summary *lane_cells;
    uint32_t *warp_epochs, last_warp_epoch;
} ScreenGroup;

static inline Summary joined(Summary old, Summary own, Summary many) {
    return old | (own & KINDS) | ((old ^ own) & many ? many : 0);
}

static inline Summary after_item(Summary old, Summary own) {
    Summary in_same_epoch = joined(old, own, MANY_ITEMS);
    return (old ^ own) >> EPOCH_SHIFT ? own : in_same_epoch;
}

static inline bool is_suspect(Summary summary, Summary many) {
    return ((summary & many) == many) & ((summary & KINDS) > READS) & ((summary & KINDS) != UPDATES);
}

// One warp's access to the cells of a region.
typedef struct {
    RaceMap *map;
    const ExecAccess *access;
    RaceBlock *block;
    uint64_t first_cell;
    uint32_t shift, skew_bytes, last_byte;
    Summary first_item, lane_step, group; // `first_item` is the summary of lane 0
    Summary many_groups;                  // MANY_GROUPS, or the bits that an epoch leaves
} CellAccess;

// Goes through each lane's cells. Nearly always a lane has one.
#define EACH_CELL(cell, lane, request)                                                                       \
    EACH_LANE (lane, (request).access->mask)                                                                 \
        for (size_t cell = ((request).access->offsets[lane] + (request).skew_bytes) >> (request).shift,      \
                    last = ((request).access->offsets[lane] + (request).skew_bytes + (request).last_byte) >> \
                           (request).shift;                                                                  \
             (cell) <= last; (cell)++)

// Whether the lanes have a cell each, side by side, and there is no gap among them.
static bool fills_cells(CellAccess request) {
    uint64_t mask = request.access->mask;
    return request.access->is_contiguous && !request.skew_bytes &&
           request.last_byte + 1 == 1U << request.shift &&
           !(request.access->offsets[lowest_bit(mask)] & request.last_byte) && watch_is_unbroken(mask);
}

static void record_local_row(CellAccess request, Summary *cells) {
    uint64_t mask = request.access->mask;
    uint32_t first = request.access->offsets[lowest_bit(mask)] >> request.shift, count = count_bits(mask);
    Summary first_item = request.first_item + lowest_bit(mask) * request.lane_step, *row = cells + first;
    unsigned any_suspect = 0;
#pragma omp simd reduction(| : any_suspect)
    for (uint32_t i = 0; i < count; i++) {
        row[i] = after_item(row[i], first_item + i * request.lane_step);
        any_suspect |= is_suspect(row[i], MANY_ITEMS);
    }
    for (uint32_t i = 0; any_suspect && i < count; i++) {
        if (is_suspect(row[i], MANY_ITEMS))
            race_flag_cell(request.map, request.block, request.first_cell + first + i, CELL_SUSPECT);
    }
}

static void record_local(CellAccess request, Summary *cells) {
    EACH_CELL (cell, lane, request) {
        Summary next = after_item(cells[cell], request.first_item + (Summary)lane * request.lane_step);
        if (next == cells[cell])
            continue;
        cells[cell] = next;
        if (is_suspect(next, MANY_ITEMS))
            race_flag_cell(request.map, request.block, request.first_cell + cell, CELL_SUSPECT);
    }
}

// Once several groups have come, their summary alone decides, so the cell stops changing.
static inline uint64_t after_global(uint64_t old, Summary group, Summary many_groups, Summary item) {
    if (!old || ((Summary)(old >> 32) ^ group) & MANY_GROUPS & ~many_groups)
        return (uint64_t)group << 32 | item;
    Summary groups = joined((Summary)(old >> 32), group, many_groups);
    return (uint64_t)groups << 32 |
           ((groups & many_groups) == many_groups ? 0 : after_item((Summary)old, item));
}

// Returns whether this access has changed the cell and left it suspect.
static inline bool update_global(_Atomic uint64_t *cell, Summary group, Summary many_groups, Summary item) {
    uint64_t old = atomic_load_explicit(cell, memory_order_relaxed), next;
    do {
        next = after_global(old, group, many_groups, item);
        if (next == old)
            return false;
    } while (
        !atomic_compare_exchange_weak_explicit(cell, &old, next, memory_order_relaxed, memory_order_relaxed));
    return old && (is_suspect((Summary)(next >> 32), many_groups) || is_suspect((Summary)next, MANY_ITEMS));
}

static void record_global_row(CellAccess request, _Atomic uint64_t *cells) {
    uint64_t mask = request.access->mask, first = request.access->offsets[lowest_bit(mask)] >> request.shift;
    Summary item = request.first_item + lowest_bit(mask) * request.lane_step;
    for (uint64_t cell = first, end = first + count_bits(mask); cell < end;
         cell++, item += request.lane_step) {
        if (update_global(&cells[cell], request.group, request.many_groups, item))
            race_flag_cell(request.map, request.block, request.first_cell + cell, CELL_SUSPECT);
    }
}

static void record_global(CellAccess request, _Atomic uint64_t *cells) {
    EACH_CELL (cell, lane, request) {
        if (update_global(&cells[cell], request.group, request.many_groups,
                          request.first_item + (Summary)lane * request.lane_step))
            race_flag_cell(request.map, request.block, request.first_cell + cell, CELL_SUSPECT);
    }
}

// An atomic is as good as a plain access to those whom its scope leaves out.
static Summary kind_seen_at(const RaceMap *map, uint32_t pc, Summary kind, IsaScope reach) {
    return map->kernel->scopes[pc] >= reach ? kind : kind ? WRITES : READS;
}

static bool has_grid_epochs(const RaceMap *map) {
    return map->kernel->has_grid_barrier && map->machine->group_count < MANY_ITEMS >> KIND_BITS;
}

static Summary summary_of_group(const RaceMap *map, const ScreenGroup *group, const ExecWarp *warp) {
    return has_grid_epochs(map) ? group->grid_epoch << EPOCH_SHIFT | (Summary)warp->group->index << KIND_BITS
                                : (Summary)(warp->group->index % (MANY_GROUPS >> KIND_BITS)) << KIND_BITS;
}

static CellAccess cell_access_of(RaceMap *map, const RaceRegion *region, const ScreenGroup *group,
                                 const ExecWarp *warp, const ExecAccess *access, Summary kind) {
    const IsaInstr *instr = &map->program->instrs[access->pc];
    bool is_copy = instr->flags & ISA_ASYNC_COPY;
    Summary first_id = is_copy ? MANY_ITEMS - ((1 + access->pc % COPIER_COUNT) << KIND_BITS)
                               : watch_item(warp, 0) << KIND_BITS;
    return (CellAccess){.map = map,
                        .access = access,
                        .block = region->block,
                        .first_cell = region->first_cell,
                        .shift = region->shift,
                        .skew_bytes = region->skew_bytes,
                        .last_byte = exec_access_bytes(instr, access) - 1,
                        .first_item = group->epochs[race_memory(access->space)] << EPOCH_SHIFT | first_id |
                                      kind_seen_at(map, access->pc, kind, ISA_SCOPE_GROUP),
                        .lane_step = is_copy ? 0 : 1 << KIND_BITS,
                        .group = summary_of_group(map, group, warp) |
                                 kind_seen_at(map, access->pc, kind, ISA_SCOPE_DEVICE),
                        .many_groups = has_grid_epochs(map) ? MANY_ITEMS : MANY_GROUPS};
}

static void record_in_local_cells(CellAccess request, Summary *cells) {
    (fills_cells(request) ? record_local_row : record_local)(request, cells + request.first_cell);
}

static void record_by_warp_and_lane(CellAccess request, ScreenGroup *group, const ExecWarp *warp) {
    CellAccess by_lane = request;
    by_lane.first_item =
        group->warp_epochs[warp->index] << EPOCH_SHIFT | (request.first_item & (MANY_ITEMS | KINDS));
    record_in_local_cells(by_lane, group->lane_cells);
    request.lane_step = 0;
    record_in_local_cells(request, group->local_cells);
}

static inline void record(RaceMap *map, const RaceRegion *region, ScreenGroup *group, const ExecWarp *warp,
                          const ExecAccess *access, Summary kind) {
    CellAccess request = cell_access_of(map, region, group, warp, access, kind);
    if (access->space != ISA_LOCAL)
        (fills_cells(request) ? record_global_row
                              : record_global)(request, region->block->summaries + request.first_cell);
    else if (group->lane_cells)
        record_by_warp_and_lane(request, group, warp);
    else
        record_in_local_cells(request, group->local_cells);
    unsigned roles = map->kernel->roles[access->pc];
    if (roles & (ROLE_WAITS | ROLE_TESTS)) {
        EACH_CELL (cell, lane, request)
            race_flag_cell(map, request.block, request.first_cell + cell,
                           roles & ROLE_WAITS ? CELL_SIGNAL : CELL_TESTED);
    }
    // Between a group's arrival and its wait, an access belongs to two epochs of the grid.
    if (roles & ROLE_MEETS_GRID) {
        group->has_polled |= (roles & ROLE_WAITS) != 0;
    } else if (group->has_arrived && access->space != ISA_LOCAL) {
        EACH_CELL (cell, lane, request)
            race_flag_cell(map, request.block, request.first_cell + cell, CELL_SUSPECT);
    }
}

static void on_landing(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    record(self, race_region(self, access->region), state, warp, access,
           access->space == ISA_LOCAL ? WRITES : READS);
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    flights_execute(((ScreenGroup *)state)->flights, warp, pc, mask, (Landing){on_landing, self, state});
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    RaceMap *map = self;
    ScreenGroup *group = state;
    const RaceRegion *region = race_region(map, access->region);
    const IsaInstr *instr = &map->program->instrs[access->pc];
    if (!region->block) {
        if (access->space != ISA_PRIVATE && isa_writes_memory(instr))
            map->is_incomplete = true;
        return;
    }
    if (instr->flags & ISA_DEFERRED)
        flights_follow(group->flights, warp, access, (Landing){on_landing, self, state});
    group->is_copying |= (instr->flags & ISA_ASYNC_COPY) != 0;
    if (instr->op != OP_ATOMIC) {
        record(map, region, group, warp, access, instr->op == OP_STORE ? WRITES : READS);
        return;
    }
    uint64_t writing = exec_writing_lanes(warp, access);
    ExecAccess part = *access;
    if ((part.mask = writing))
        record(map, region, group, warp, &part,
               map->kernel->roles[access->pc] & ROLE_SECOND_STEP ? WRITES : UPDATES);
    if ((part.mask = access->mask & ~writing))
        record(map, region, group, warp, &part, 0);
}

static void next_warp_epoch(ScreenGroup *group, uint32_t warp) {
    group->warp_epochs[warp] = group->last_warp_epoch = group->last_warp_epoch % (EPOCH_LIMIT - 1) + 1;
}

static bool meets_whole(const ExecWarp *warp) {
    const ExecPath *path = warp->frame->paths;
    const IsaInstr *barrier = exec_instr_of(warp, path);
    if (path->mask != warp->lanes || (warp->frame->meeting & warp->lanes) != warp->lanes ||
        !race_is_local_warp_barrier(barrier))
        return false;
    uint64_t named = warp->lanes;
    EACH_LANE (lane, warp->lanes)
        named &= exec_members(warp, barrier, lane);
    return named == warp->lanes;
}

// A global epoch that comes round again can only make a cell suspect without cause.
static void next_epoch(const RaceMap *map, ScreenGroup *group, RaceMemory memory) {
    for (uint32_t warp = 0; memory == RACE_LOCAL && group->lane_cells && warp < map->machine->warps_per_group;
         warp++)
        next_warp_epoch(group, warp);
    if (++group->epochs[memory] < EPOCH_LIMIT)
        return;
    group->epochs[memory] = 1;
    if (memory == RACE_LOCAL)
        memset(group->local_cells, 0, map->local_block.cell_count * sizeof(Summary));
}

// A copy runs on through other barriers until its wait.
static void on_barrier(void *self, void *state, ExecGroup *opening, ExecWarp *warp) {
    ScreenGroup *group = state;
    if (warp && group->lane_cells && meets_whole(warp))
        next_warp_epoch(group, warp->index);
    if (warp)
        return;
    uint32_t pc = watch_opening_barrier(opening);
    const IsaInstr *barrier = watch_instr(opening->machine, pc);
    group->grid_epoch += group->has_polled;
    group->has_arrived = (group->has_arrived && !group->has_polled) ||
                         ((const RaceMap *)self)->kernel->roles[pc] & ROLE_MEETS_GRID;
    group->has_polled = false;
    group->is_copying &= !(barrier->flags & ISA_ASYNC_COPY);
    for (RaceMemory memory = 0; memory < RACE_MEMORY_COUNT; memory++) {
        if (!group->is_copying && race_barrier_orders(barrier, memory))
            next_epoch(self, group, memory);
    }
}

static void begin_group(void *self, void *state, ExecGroup *begun) {
    (void)begun;
    ScreenGroup *group = state;
    group->is_copying = group->has_arrived = group->has_polled = false;
    group->grid_epoch = 0;
    flights_clear(group->flights);
    group->epochs[RACE_GLOBAL] = 1;
    next_epoch(self, group, RACE_LOCAL);
}

static void *create_state(void *self, Arena *arena) {
    const RaceMap *map = self;
    ScreenGroup *group = ARENA_NEW(arena, ScreenGroup, 1);
    group->local_cells = ARENA_NEW(arena, Summary, map->local_block.cell_count);
    group->flights = flights_create(map->machine, arena);
    if (map->kernel->has_warp_barrier && map->local_block.cell_count) {
        group->lane_cells = ARENA_NEW(arena, Summary, map->local_block.cell_count);
        group->warp_epochs = ARENA_NEW(arena, uint32_t, map->machine->warps_per_group);
    }
    return group;
}

static unsigned interest(void *self, uint32_t pc) {
    const RaceMap *map = self;
    return map->may_race[pc]                                ? WATCH_ACCESS
           : isa_groups_copies(map->program->instrs[pc].op) ? WATCH_BEFORE
                                                            : 0;
}

Check screen_check(RaceMap *map) {
    return (Check){.self = map,
                   .interest = interest,
                   .create_state = create_state,
                   .begin_group = begin_group,
                   .before = before,
                   .access = on_access,
                   .barrier = on_barrier};
}
