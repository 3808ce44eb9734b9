// Decides whether one access happens before another.
//
// Each work-group has a time, a counter that advances whenever any of its work-items synchronises. An access
// is stamped with its group, warp, lanes and that time. A later access is ordered after it if the later
// work-item has learnt, through barriers, fences and atomics, that the earlier one got past that time.
//
// Barriers are the common case, and need no table. One that orders a whole group or warp only raises a floor:
// every access of that group or warp from before the floor is ordered before all that it does afterwards.
//
// Vector clocks carry the rest. A clock maps a key, which stands for a work-item, a whole warp or a whole
// group, to a time, and covers the accesses that the key's owner made before it. A hand-off takes four steps:
//
//     writer:  data = 1;  release fence;  flag = 1;
//                         (1) `fenced`    (2) the flag's Release gets that clock
//     reader:                             while (!flag);   acquire fence;   read data;
//                                         (3) `heard`      (4) `known`
//
// An atomic with release or acquire semantics takes two steps at once. Only `known` orders an ordinary
// access; a volatile one bypasses the caches, so `heard` is enough for it. Each scope has its own clocks, so
// that a hand-off reaches no further than the narrowest scope on its way. Local and global memory are ordered
// separately, because a fence names one or both.
#include "sim/check/race/order.h"

#include <assert.h>
#include <string.h>

enum { SCOPE_COUNT = ISA_SCOPE_DEVICE + 1 };

// What a work-item or a whole group has learnt of others' accesses.
typedef struct {
    Clock *known;
    Clock *heard;        // also by relaxed reads, for which an acquire fence is still due
    Clock *heard_nearby; // the part of that which a fence of less than device scope acquires
} Knowledge;

// What a work-item's latest release fence covers: `learnt`, and its own accesses before `time`.
typedef struct {
    Clock *learnt;
    uint32_t time;
} Fenced;

typedef struct {
    Knowledge knowledge;
    Fenced fenced[SCOPE_COUNT];
} ItemOrder;

// The order of the accesses to local or to global memory.
typedef struct {
    uint32_t floor, *warp_floors;
    Knowledge knowledge;
    Clock *fenced[SCOPE_COUNT]; // by any work-item so far
    Clock *passed_on;           // fenced at device scope before a barrier, so any work-item may release it
    ItemOrder *items;
    bool items_have_knowledge, items_have_fenced;
} MemoryOrder;

struct Order {
    OrderRules *rules;
    uint32_t time, copy_floor;
    uint32_t barrier_time, barrier_pc;
    uint32_t group_size, keys_per_group;
    MemoryOrder memories[RACE_MEMORY_COUNT];
    Releases releases; // at the scopes of the group and its warps
};

#define EACH_MEMORY(memory, order)                                                                  \
    for (MemoryOrder *memory = (order)->memories; (memory) < (order)->memories + RACE_MEMORY_COUNT; \
         (memory)++)

Order *order_create(OrderRules *rules, Arena *arena) {
    const ExecMachine *machine = rules->machine;
    Order *order = ARENA_NEW(arena, Order, 1);
    order->rules = rules;
    order->group_size = exec_group_size(&machine->launch.grid);
    order->keys_per_group = order->group_size + machine->warps_per_group + 1;
    EACH_MEMORY (memory, order) {
        memory->warp_floors = ARENA_NEW(arena, uint32_t, machine->warps_per_group);
        memory->items = ARENA_NEW(arena, ItemOrder, order->group_size);
    }
    return order;
}

static void forget(Knowledge *knowledge) {
    clock_clear(&knowledge->known);
    clock_clear(&knowledge->heard);
    clock_clear(&knowledge->heard_nearby);
}

static void forget_item(ItemOrder *item) {
    forget(&item->knowledge);
    for (unsigned scope = 0; scope < SCOPE_COUNT; scope++) {
        clock_clear(&item->fenced[scope].learnt);
        item->fenced[scope].time = 0;
    }
}

void order_end_group(Order *order) {
    EACH_MEMORY (memory, order) {
        for (uint32_t i = 0;
             (memory->items_have_knowledge || memory->items_have_fenced) && i < order->group_size; i++)
            forget_item(&memory->items[i]);
        for (unsigned scope = 0; scope < SCOPE_COUNT; scope++)
            clock_clear(&memory->fenced[scope]);
        forget(&memory->knowledge);
        clock_clear(&memory->passed_on);
        memset(memory->warp_floors, 0, order->rules->machine->warps_per_group * sizeof *memory->warp_floors);
        *memory = (MemoryOrder){.warp_floors = memory->warp_floors, .items = memory->items};
    }
    releases_clear(&order->releases);
    order->time = order->copy_floor = order->barrier_time = 0;
}

static uint64_t item_key(const Order *order, uint64_t group, uint32_t item) {
    return (uint32_t)group * (uint64_t)order->keys_per_group + item;
}

static uint64_t warp_key(const Order *order, uint64_t group, uint32_t warp) {
    return item_key(order, group, order->group_size + warp);
}

static uint64_t group_key(const Order *order, uint64_t group) {
    return item_key(order, group, order->keys_per_group - 1);
}

static void cover(const Order *order, Clock **clock, uint64_t key, uint32_t time) {
    clock_raise(clock, key, time, group_key(order, MIN(order->rules->machine->group_count - 1, UINT32_MAX)));
}

Moment order_now(const Order *order, const ExecWarp *warp, uint64_t lane, uint32_t pc) {
    return (Moment){.lanes = UINT64_C(1) << lane,
                    .group = (uint32_t)warp->group->index,
                    .time = order->time,
                    .step = (uint32_t)(warp->steps + pc - warp->segment_pc),
                    .warp = (uint16_t)warp->index,
                    .is_copy = watch_instr(warp->machine, pc)->flags & ISA_ASYNC_COPY};
}

static uint64_t uncovered_lanes(const Order *order, const Clock *clock, Moment moment) {
    if (!clock || !moment.lanes)
        return moment.lanes;
    if (moment.time < clock_time(clock, group_key(order, moment.group)) ||
        moment.time < clock_time(clock, warp_key(order, moment.group, moment.warp)))
        return 0;
    uint64_t first_key = item_key(order, moment.group, moment.warp * order->rules->machine->launch.warp_size);
    uint64_t lanes = 0;
    EACH_LANE (lane, moment.lanes)
        lanes |= (uint64_t)(moment.time >= clock_time(clock, first_key + lane)) << lane;
    return lanes;
}

static uint64_t unknown_lanes(const Order *order, const Knowledge *knowledge, Moment moment,
                              bool is_volatile) {
    moment.lanes = uncovered_lanes(order, knowledge->known, moment);
    return is_volatile ? uncovered_lanes(order, knowledge->heard, moment) : moment.lanes;
}

bool order_is_past(const Order *order, RaceMemory memory, Moment moment) {
    return moment.time < (moment.is_copy ? order->copy_floor : order->memories[memory].floor);
}

uint64_t order_concurrent_lanes(const Order *order, RaceMemory which, Moment earlier, Moment now,
                                bool is_volatile) {
    assert(is_power_of_two(now.lanes));
    const MemoryOrder *memory = &order->memories[which];
    if (earlier.group == now.group) {
        if (order_is_past(order, which, earlier))
            return 0;
        if (earlier.is_copy)
            return earlier.lanes;
        if (earlier.warp == now.warp && !now.is_copy)
            earlier.lanes &= earlier.time < memory->warp_floors[now.warp] ? 0 : ~now.lanes;
    }
    uint32_t item = now.warp * order->rules->machine->launch.warp_size + lowest_bit(now.lanes);
    earlier.lanes = unknown_lanes(order, &memory->knowledge, earlier, is_volatile);
    return unknown_lanes(order, &memory->items[item].knowledge, earlier, is_volatile);
}

uint32_t order_barrier_since(const Order *order, Moment moment, Moment now) {
    return moment.group == now.group && moment.time < order->barrier_time ? order->barrier_pc : ISA_NOWHERE;
}

void order_advance(Order *order) {
    order->time++;
}

static bool names_memory(const Order *order, const MemoryOrder *memory, unsigned semantics) {
    return semantics & (memory - order->memories == RACE_LOCAL ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL);
}

static unsigned scope_of(const Order *order, IsaSync sync) {
    return order->rules->has_implied_scope && sync.memory_scope == ISA_SCOPE_GROUP ? ISA_SCOPE_DEVICE
                                                                                   : sync.memory_scope;
}

static void learn(Knowledge *knowledge, const Knowledge *from) {
    clock_join(&knowledge->known, from->known);
    clock_join(&knowledge->heard, from->heard);
    clock_join(&knowledge->heard_nearby, from->heard_nearby);
}

// All that comes before any lane of the warp, by the floors and by what the group knows.
static Clock *common_past(const Order *order, const MemoryOrder *memory, const ExecWarp *warp) {
    Clock *past = NULL;
    clock_join(&past, memory->knowledge.known);
    cover(order, &past, group_key(order, warp->group->index), memory->floor);
    cover(order, &past, warp_key(order, warp->group->index, warp->index), memory->warp_floors[warp->index]);
    return past;
}

static void cover_lanes(const Order *order, Clock **clock, const ExecWarp *warp, uint64_t lanes) {
    if (lanes == warp->lanes)
        cover(order, clock, warp_key(order, warp->group->index, warp->index), order->time);
    EACH_LANE (lane, lanes == warp->lanes ? 0 : lanes)
        cover(order, clock, item_key(order, warp->group->index, watch_item(warp, lane)), order->time);
}

static void meet_in_warp(const Order *order, MemoryOrder *memory, const ExecWarp *warp, uint64_t lanes) {
    Knowledge pooled = {0};
    if (lanes == warp->lanes)
        memory->warp_floors[warp->index] = order->time;
    else
        cover_lanes(order, &pooled.known, warp, lanes);
    EACH_LANE (lane, memory->items_have_knowledge ? lanes : 0)
        learn(&pooled, &memory->items[watch_item(warp, lane)].knowledge);
    memory->items_have_knowledge |= pooled.known != NULL;
    EACH_LANE (lane, memory->items_have_knowledge ? lanes : 0)
        learn(&memory->items[watch_item(warp, lane)].knowledge, &pooled);
    forget(&pooled);
}

// Any barrier spreads what work-items have heard, and what they fenced before it.
static void meet_in_group(const Order *order, MemoryOrder *memory, const ExecGroup *group,
                          const IsaInstr *barrier) {
    bool orders = race_barrier_orders(barrier, (RaceMemory)(memory - order->memories));
    for (uint32_t i = 0; memory->items_have_knowledge && i < order->group_size; i++) {
        Knowledge *own = &memory->items[i].knowledge;
        clock_join(&memory->knowledge.heard, own->heard);
        clock_join(&memory->knowledge.heard_nearby, own->heard_nearby);
        if (orders) {
            clock_join(&memory->knowledge.known, own->known);
            forget(own);
        }
    }
    clock_join(&memory->knowledge.known, memory->fenced[ISA_SCOPE_GROUP]);
    clock_join(&memory->passed_on, memory->fenced[ISA_SCOPE_DEVICE]);
    if (!orders)
        return;
    memory->items_have_knowledge = false;
    memory->floor = order->time;
    clock_join(&memory->knowledge.known, memory->knowledge.heard);
    if (order->rules->hands_off && order->rules->spans_groups &&
        scope_of(order, barrier->sync) == ISA_SCOPE_DEVICE) {
        clock_join(&memory->passed_on, memory->knowledge.known);
        cover(order, &memory->passed_on, group_key(order, group->index), order->time);
    }
}

// Lanes that name different members meet apart.
static void meet_at_warp_barrier(const Order *order, MemoryOrder *memory, const ExecWarp *warp) {
    uint64_t waiting = 0;
    for (uint32_t i = 0; i < warp->frame->path_count; i++) {
        const ExecPath *path = &warp->frame->paths[i];
        bool orders = names_memory(order, memory, watch_instr(warp->machine, path->pc)->sync.semantics);
        waiting |= orders ? path->mask & warp->frame->meeting : 0;
    }
    while (waiting) {
        unsigned lane = lowest_bit(waiting);
        const IsaInstr *barrier = watch_instr(warp->machine, watch_lane_pc(warp, lane));
        uint64_t members = waiting & (exec_members(warp, barrier, lane) | UINT64_C(1) << lane);
        meet_in_warp(order, memory, warp, members);
        waiting &= ~members;
    }
}

void order_barrier(Order *order, const ExecGroup *group, const ExecWarp *warp) {
    order_advance(order);
    if (warp) {
        EACH_MEMORY (memory, order)
            meet_at_warp_barrier(order, memory, warp);
        return;
    }
    uint32_t pc = watch_opening_barrier(group);
    const IsaInstr *barrier = watch_instr(group->machine, pc);
    EACH_MEMORY (memory, order) {
        meet_in_group(order, memory, group, barrier);
        bool orders_warps = barrier->sync.memory_scope == ISA_SCOPE_WARP &&
                            names_memory(order, memory, barrier->sync.semantics);
        for (uint32_t i = 0; orders_warps && i < group->machine->warps_per_group; i++)
            meet_in_warp(order, memory, &group->warps[i], group->warps[i].lanes);
    }
    if (barrier->flags & ISA_ASYNC_COPY)
        order->copy_floor = order->time;
    if (!(barrier->flags & ISA_COLLECTIVE)) {
        order->barrier_time = order->time;
        order->barrier_pc = pc;
    }
}

static void fence_acquire(MemoryOrder *memory, const ExecWarp *warp, uint64_t mask, unsigned scope) {
    bool is_wide = scope == ISA_SCOPE_DEVICE;
    memory->items_have_knowledge |= memory->knowledge.heard != NULL;
    EACH_LANE (lane, memory->items_have_knowledge ? mask : 0) {
        Knowledge *own = &memory->items[watch_item(warp, lane)].knowledge;
        clock_join(&own->known, is_wide ? own->heard : own->heard_nearby);
        clock_join(&own->known, is_wide ? memory->knowledge.heard : memory->knowledge.heard_nearby);
    }
}

static void fence_release(const Order *order, MemoryOrder *memory, const ExecWarp *warp, uint64_t mask,
                          unsigned widest_scope) {
    Clock *common = common_past(order, memory, warp), *all = NULL;
    EACH_LANE (lane, mask) {
        ItemOrder *item = &memory->items[watch_item(warp, lane)];
        Clock *learnt = NULL;
        clock_join(&learnt, common);
        clock_join(&learnt, item->knowledge.known);
        clock_join(&all, learnt);
        for (unsigned scope = ISA_SCOPE_WARP; scope <= widest_scope; scope++) {
            clock_clear(&item->fenced[scope].learnt);
            clock_join(&item->fenced[scope].learnt, learnt);
            item->fenced[scope].time = order->time;
        }
        clock_clear(&learnt);
    }
    cover_lanes(order, &all, warp, mask);
    for (unsigned scope = ISA_SCOPE_GROUP; scope <= widest_scope; scope++)
        clock_join(&memory->fenced[scope], all);
    memory->items_have_fenced = true;
    clock_clear(&all);
    clock_clear(&common);
}

void order_fence(Order *order, const ExecWarp *warp, IsaSync sync, uint64_t mask) {
    order_advance(order);
    EACH_MEMORY (memory, order) {
        if (!names_memory(order, memory, sync.semantics))
            continue;
        if (sync.semantics & ISA_ACQUIRE)
            fence_acquire(memory, warp, mask, scope_of(order, sync));
        if (sync.semantics & ISA_RELEASE)
            fence_release(order, memory, warp, mask, scope_of(order, sync));
    }
}

// An atomic access as a means of synchronisation. A volatile one is relaxed, and reaches the whole device.
typedef struct {
    unsigned widest_scope, semantics;
    // The host's address for global memory, so that aliases agree. The lowest bit is set for local memory.
    uint64_t address;
} Signal;

static Signal signal_of(const Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    enum { ORDERS_BOTH = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL };
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    unsigned scope = instr->op == OP_ATOMIC ? scope_of(order, instr->sync) : ISA_SCOPE_DEVICE;
    unsigned semantics = instr->sync.semantics;
    const ExecRegion *region = exec_region(warp->machine, access->region);
    uint64_t start = region->bytes ? (uintptr_t)region->bytes : (uint64_t)region->index << 32;
    bool stays_in_group = access->space == ISA_LOCAL || !order->rules->spans_groups;
    return (Signal){.widest_scope = stays_in_group ? MIN(scope, ISA_SCOPE_GROUP) : scope,
                    .semantics = semantics & ORDERS_BOTH ? semantics : semantics | ORDERS_BOTH,
                    .address = (start + access->offsets[lane]) << 1 | !region->bytes};
}

static Releases *releases_at(Order *order, unsigned scope) {
    return scope == ISA_SCOPE_DEVICE ? &order->rules->releases : &order->releases;
}

static uint64_t release_key(Signal signal, const ExecWarp *warp, unsigned scope) {
    return signal.address |
           (scope == ISA_SCOPE_WARP ? (uint64_t)(warp->index + 1) << (ISA_OFFSET_BITS + 1) : 0);
}

// A read whose value is unused cannot know what it came after.
void order_acquire(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    if (!watch_instr(warp->machine, access->pc)->dst_count)
        return;
    Signal signal = signal_of(order, warp, access, lane);
    for (unsigned scope = ISA_SCOPE_WARP; scope <= signal.widest_scope; scope++) {
        const Release *release = releases_find(releases_at(order, scope), release_key(signal, warp, scope));
        EACH_MEMORY (memory, order) {
            Clock *released = release ? release->clocks[memory - order->memories] : NULL;
            Knowledge *own = &memory->items[watch_item(warp, lane)].knowledge;
            memory->items_have_knowledge |= released != NULL;
            clock_join(&own->heard, released);
            clock_join(&own->heard_nearby, scope < ISA_SCOPE_DEVICE ? released : NULL);
            if (signal.semantics & ISA_ACQUIRE && names_memory(order, memory, signal.semantics))
                clock_join(&own->known, released);
        }
    }
}

static Clock *released_by(const Order *order, const MemoryOrder *memory, const ExecWarp *warp, uint64_t lane,
                          unsigned semantics, unsigned scope) {
    const ItemOrder *item = &memory->items[watch_item(warp, lane)];
    bool releases_all = semantics & ISA_RELEASE && names_memory(order, memory, semantics);
    Clock *released = releases_all ? common_past(order, memory, warp) : NULL;
    clock_join(&released, releases_all ? item->knowledge.known : item->fenced[scope].learnt);
    clock_join(&released, scope == ISA_SCOPE_DEVICE ? memory->passed_on : NULL);
    cover(order, &released, item_key(order, warp->group->index, watch_item(warp, lane)),
          releases_all ? order->time + 1 : item->fenced[scope].time);
    return released;
}

// An update continues the release sequence of its variable; a store begins a new one.
void order_release(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    Signal signal = signal_of(order, warp, access, lane);
    bool is_store = instr->op == OP_STORE || instr->atomic == ISA_ATOMIC_STORE;
    for (unsigned scope = ISA_SCOPE_WARP; scope <= signal.widest_scope; scope++) {
        uint64_t key = release_key(signal, warp, scope);
        EACH_MEMORY (memory, order) {
            Clock *released = released_by(order, memory, warp, lane, signal.semantics, scope);
            Release *release = released ? releases_add(releases_at(order, scope), key)
                                        : releases_find(releases_at(order, scope), key);
            if (release && is_store)
                clock_clear(&release->clocks[memory - order->memories]);
            if (release)
                clock_join(&release->clocks[memory - order->memories], released);
            clock_clear(&released);
        }
    }
}
