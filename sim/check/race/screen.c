// A cell holds a visit: the kinds of access made in the group's current epoch, which is the time between two
// barriers, and who made them. A global cell holds a second visit, of groups, for the whole launch.
#include "sim/check/race/screen.h"

#include <string.h>

#include "sim/check/race/roles.h"

// From the lowest bit: kinds, visitor, epoch. In a visit of groups the visitor takes the epoch's bits too.
typedef uint32_t Visit;

// An atomic that only reads has no bit: it can race only with a plain write, which makes a cell suspect
// anyway.
enum { READS = 1, WRITES = 2, UPDATES = 4, KIND_BITS = 3, KINDS = 7 };
enum { ITEM_BITS = 16, EPOCH_SHIFT = KIND_BITS + ITEM_BITS, EPOCH_LIMIT = 1 << (32 - EPOCH_SHIFT) };
enum { COPIER_COUNT = 1024 }; // asynchronous copies count as visitors of their own, below MANY_ITEMS
#define MANY_ITEMS (((UINT32_C(1) << ITEM_BITS) - 1) << KIND_BITS)
#define MANY_GROUPS (UINT32_MAX << KIND_BITS)

typedef struct {
    uint32_t epochs[RACE_MEMORY_COUNT]; // never 0, which marks an unused cell
    bool is_copying;
    Visit *local_cells; // the epoch goes on from group to group, which spares clearing them
} ScreenGroup;

static inline Visit joined(Visit old, Visit own, Visit many) {
    return old | (own & KINDS) | ((old ^ own) & many ? many : 0);
}

static inline Visit after_item(Visit old, Visit own) {
    Visit in_same_epoch = joined(old, own, MANY_ITEMS);
    return (old ^ own) >> EPOCH_SHIFT ? own : in_same_epoch;
}

static inline bool is_suspect(Visit visit, Visit many) {
    return ((visit & many) == many) & ((visit & KINDS) > READS) & ((visit & KINDS) != UPDATES);
}

// One warp's access to the cells of a region.
typedef struct {
    RaceMap *map;
    const ExecAccess *access;
    const RaceBlock *block;
    uint64_t first_cell;
    uint32_t shift, skew_bytes, last_byte;
    Visit first_item, lane_step, group; // `first_item` is the visit of lane 0
} Visitors;

// Visits each lane's cells. Nearly always a lane has one.
#define EACH_CELL(cell, lane, visitors)                                                                      \
    EACH_LANE (lane, (visitors).access->mask)                                                                \
        for (size_t                                                                                          \
                 cell = ((visitors).access->offsets[lane] + (visitors).skew_bytes) >> (visitors).shift,      \
                 last = ((visitors).access->offsets[lane] + (visitors).skew_bytes + (visitors).last_byte) >> \
                        (visitors).shift;                                                                    \
             (cell) <= last; (cell)++)

// Whether the lanes have a cell each, side by side, and there is no gap among them.
static bool fills_cells(Visitors visitors) {
    uint64_t mask = visitors.access->mask;
    return visitors.access->is_contiguous && visitors.last_byte + 1 == 1U << visitors.shift &&
           !(visitors.access->offsets[lowest_bit(mask)] & visitors.last_byte) && watch_is_unbroken(mask);
}

static void visit_local_row(Visitors visitors, Visit *cells) {
    uint64_t mask = visitors.access->mask;
    uint32_t first = visitors.access->offsets[lowest_bit(mask)] >> visitors.shift, count = count_bits(mask);
    Visit first_item = visitors.first_item + lowest_bit(mask) * visitors.lane_step, *row = cells + first;
    unsigned any_suspect = 0;
#pragma omp simd reduction(| : any_suspect)
    for (uint32_t i = 0; i < count; i++) {
        row[i] = after_item(row[i], first_item + i * visitors.lane_step);
        any_suspect |= is_suspect(row[i], MANY_ITEMS);
    }
    for (uint32_t i = 0; any_suspect && i < count; i++) {
        if (is_suspect(row[i], MANY_ITEMS))
            race_flag_cell(visitors.map, visitors.block, visitors.first_cell + first + i, CELL_SUSPECT);
    }
}

static void visit_local(Visitors visitors, Visit *cells) {
    EACH_CELL (cell, lane, visitors) {
        Visit next = after_item(cells[cell], visitors.first_item + (Visit)lane * visitors.lane_step);
        if (next == cells[cell])
            continue;
        cells[cell] = next;
        if (is_suspect(next, MANY_ITEMS))
            race_flag_cell(visitors.map, visitors.block, visitors.first_cell + cell, CELL_SUSPECT);
    }
}

// Once several groups have come, their visit alone decides, so the cell stops changing.
static inline uint64_t after_global(uint64_t old, Visit group, Visit item) {
    Visit groups = old ? joined((Visit)(old >> 32), group, MANY_GROUPS) : group;
    return (uint64_t)groups << 32 | (groups >= MANY_GROUPS ? 0 : after_item((Visit)old, item));
}

static void visit_global(Visitors visitors, _Atomic uint64_t *cells) {
    EACH_CELL (cell, lane, visitors) {
        Visit item = visitors.first_item + (Visit)lane * visitors.lane_step;
        uint64_t old = atomic_load_explicit(&cells[cell], memory_order_relaxed), next;
        do
            next = after_global(old, visitors.group, item);
        while (next != old && !atomic_compare_exchange_weak_explicit(
                                  &cells[cell], &old, next, memory_order_relaxed, memory_order_relaxed));
        if (is_suspect((Visit)(next >> 32), MANY_GROUPS) || is_suspect((Visit)next, MANY_ITEMS))
            race_flag_cell(visitors.map, visitors.block, visitors.first_cell + cell, CELL_SUSPECT);
    }
}

static Visitors visitors_of(RaceMap *map, const RaceRegion *region, const ScreenGroup *group,
                            const ExecWarp *warp, const ExecAccess *access, Visit kind) {
    const IsaInstr *instr = &map->program->instrs[access->pc];
    bool is_copy = instr->flags & ISA_ASYNC_COPY;
    Visit first_visitor = is_copy ? MANY_ITEMS - ((1 + access->pc % COPIER_COUNT) << KIND_BITS)
                                  : watch_item(warp, 0) << KIND_BITS;
    return (Visitors){.map = map,
                      .access = access,
                      .block = region->block,
                      .first_cell = region->first_cell,
                      .shift = region->shift,
                      .skew_bytes = region->skew_bytes,
                      .last_byte = isa_access_bytes(instr) - 1,
                      .first_item =
                          group->epochs[race_memory(access->space)] << EPOCH_SHIFT | first_visitor | kind,
                      .lane_step = is_copy ? 0 : 1 << KIND_BITS,
                      .group = (Visit)(warp->group->index % (MANY_GROUPS >> KIND_BITS)) << KIND_BITS | kind};
}

static inline void visit(RaceMap *map, const RaceRegion *region, ScreenGroup *group, const ExecWarp *warp,
                         const ExecAccess *access, Visit kind) {
    Visitors visitors = visitors_of(map, region, group, warp, access, kind);
    if (access->space != ISA_LOCAL)
        visit_global(visitors, region->block->summaries + visitors.first_cell);
    else if (fills_cells(visitors))
        visit_local_row(visitors, group->local_cells + visitors.first_cell);
    else
        visit_local(visitors, group->local_cells + visitors.first_cell);
    if (map->roles[access->pc] & (ROLE_WAITS | ROLE_TESTS)) {
        unsigned flag = map->roles[access->pc] & ROLE_WAITS ? CELL_SIGNAL : CELL_TESTED;
        EACH_CELL (cell, lane, visitors)
            race_flag_cell(map, visitors.block, visitors.first_cell + cell, flag);
    }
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
    group->is_copying |= (instr->flags & ISA_ASYNC_COPY) != 0;
    if (instr->op != OP_ATOMIC) {
        visit(map, region, group, warp, access, instr->op == OP_STORE ? WRITES : READS);
        return;
    }
    uint64_t writing = exec_writing_lanes(warp, access);
    ExecAccess part = *access;
    if ((part.mask = writing))
        visit(map, region, group, warp, &part, UPDATES);
    if ((part.mask = access->mask & ~writing))
        visit(map, region, group, warp, &part, 0);
}

// A global epoch that comes round again can only make a cell suspect without cause.
static void next_epoch(const RaceMap *map, ScreenGroup *group, RaceMemory memory) {
    if (++group->epochs[memory] < EPOCH_LIMIT)
        return;
    group->epochs[memory] = 1;
    if (memory == RACE_LOCAL)
        memset(group->local_cells, 0, map->local_block.cell_count * sizeof(Visit));
}

// A copy runs on through other barriers until its wait.
static void on_barrier(void *self, void *state, ExecGroup *opening, ExecWarp *warp) {
    ScreenGroup *group = state;
    if (warp)
        return;
    const IsaInstr *barrier = watch_instr(opening->machine, watch_opening_barrier(opening));
    group->is_copying &= !(barrier->flags & ISA_ASYNC_COPY);
    for (RaceMemory memory = 0; memory < RACE_MEMORY_COUNT; memory++) {
        if (!group->is_copying && race_barrier_orders(barrier, memory))
            next_epoch(self, group, memory);
    }
}

static void begin_group(void *self, void *state, ExecGroup *begun) {
    (void)begun;
    ScreenGroup *group = state;
    group->is_copying = false;
    group->epochs[RACE_GLOBAL] = 1;
    next_epoch(self, group, RACE_LOCAL);
}

static void *create_state(void *self, Arena *arena) {
    ScreenGroup *group = ARENA_NEW(arena, ScreenGroup, 1);
    group->local_cells = ARENA_NEW(arena, Visit, ((const RaceMap *)self)->local_block.cell_count);
    return group;
}

static unsigned interest(void *self, uint32_t pc) {
    return ((const RaceMap *)self)->may_race[pc] ? WATCH_ACCESS : 0;
}

Check screen_check(RaceMap *map) {
    return (Check){.self = map,
                   .interest = interest,
                   .create_state = create_state,
                   .begin_group = begin_group,
                   .access = on_access,
                   .barrier = on_barrier};
}
