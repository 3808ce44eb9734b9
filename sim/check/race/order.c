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
// An atomic with release or acquire semantics takes two steps at once. Only `known` is the model's
// happens-before; `heard` tells that no more than the acquire is missing. Each scope has its own clocks, so
// that a hand-off reaches no further than the narrowest scope on its way. A release passes on all that its
// work-item has learnt, which makes the order cumulative.
//
// Local and global memory are ordered separately, because a fence names one or both. A third order, that of
// control, is kept in the same way, but every barrier and every access to a flag counts in it, as if all
// fences were there. It tells a hand-off that lacks a fence from accesses that nothing keeps apart.
#include "sim/check/race/order.h"

#include <assert.h>
#include <string.h>

#include "isa/arrival.h"

enum { SCOPE_COUNT = ISA_SCOPE_DEVICE + 1 };

// What a work-item or a whole group has learnt of others' accesses.
typedef struct {
    Clock *known;
    Clock *heard;        // also by relaxed reads, for which an acquire fence is still due
    Clock *heard_nearby; // the part of that which a fence of less than device scope acquires
    unsigned heard_by;
} Knowledge;

// What a work-item's latest release fence covers: `learnt`, and its own accesses before `time`.
typedef struct {
    Clock *learnt;
    uint32_t time;
} Fenced;

typedef struct {
    Knowledge knowledge;
    Fenced fenced[SCOPE_COUNT];
    bool has_new_fence; // since its last barrier within the warp
} ItemOrder;

// One of the three orders.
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
    bool has_heard; // of any release
    MemoryOrder memories[ORDER_RELATIONS];
    Releases releases; // at the scopes of the group and its warps
};

// Those that the run keeps.
#define EACH_MEMORY(memory, order)                                                                \
    for (MemoryOrder *memory = (order)->memories; (memory) < (order)->memories + ORDER_RELATIONS; \
         (memory)++)                                                                              \
        if ((order)->rules->relations >> ((memory) - (order)->memories) & 1)

static bool is_weak_barrier(const IsaInstr *instr) {
    enum { ORDERS_BOTH = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL };
    return instr->op == OP_BARRIER && !(instr->flags & (ISA_COLLECTIVE | ISA_ASYNC_COPY)) &&
           ((instr->sync.semantics & ORDERS_BOTH) != ORDERS_BOTH ||
            instr->sync.memory_scope < instr->sync.execution_scope);
}

OrderRules order_rules(const ExecMachine *machine, const RaceKernel *kernel, bool follows_local,
                       bool follows_global) {
    OrderRules rules = {.machine = machine,
                        .kernel = kernel,
                        .relations = (unsigned)follows_local << RACE_LOCAL | (unsigned)follows_global
                                                                                 << RACE_GLOBAL,
                        .narrowest_scope = ISA_SCOPE_DEVICE,
                        .spans_groups = follows_global};
    for (uint32_t pc = 0; pc < kernel->program->instr_count; pc++) {
        const IsaInstr *instr = &kernel->program->instrs[pc];
        bool waits = kernel->roles[pc] & ROLE_WAITS;
        rules.hands_off |=
            (instr->op == OP_ATOMIC && instr->dst_count) || waits || kernel->roles[pc] & ROLE_TESTS;
        rules.links_groups |=
            waits || (instr->sync.semantics & ISA_RELEASE && kernel->scopes[pc] == ISA_SCOPE_DEVICE);
        if (waits || is_weak_barrier(instr))
            rules.relations |= 1 << ORDER_CONTROL;
        if (instr->op == OP_ATOMIC || instr->op == OP_FENCE)
            rules.narrowest_scope = MIN(rules.narrowest_scope, MAX(kernel->scopes[pc], ISA_SCOPE_WARP));
    }
    rules.links_groups &= rules.hands_off;
    return rules;
}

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
    knowledge->heard_by = 0;
}

static void forget_item(ItemOrder *item) {
    forget(&item->knowledge);
    item->has_new_fence = false;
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
    order->has_heard = false;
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

Moment order_now(const Order *order, const ExecWarp *warp, uint32_t pc) {
    return (Moment){.group = (uint32_t)warp->group->index,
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

bool order_covers(const Order *order, const Clock *clock, Moment moment) {
    return !uncovered_lanes(order, clock, moment);
}

bool order_links_groups(const Order *order) {
    return order->rules->links_groups;
}

static bool is_past(const Order *order, const MemoryOrder *memory, Moment moment) {
    return moment.time < (moment.is_copy ? order->copy_floor : memory->floor);
}

bool order_is_past(const Order *order, RaceMemory memory, Moment moment) {
    return is_past(order, &order->memories[memory], moment);
}

static const Knowledge *own_knowledge(const Order *order, const MemoryOrder *memory, Moment now) {
    assert(is_power_of_two(now.lanes));
    return &memory->items[now.warp * order->rules->machine->launch.warp_size + lowest_bit(now.lanes)]
                .knowledge;
}

static OpenLanes open_lanes(const Order *order, const MemoryOrder *memory, Moment earlier, Moment now) {
    if (earlier.group == now.group) {
        if (is_past(order, memory, earlier))
            return (OpenLanes){0};
        if (earlier.is_copy)
            return (OpenLanes){earlier.lanes, earlier.lanes, false};
        if (earlier.warp == now.warp && !now.is_copy)
            earlier.lanes &= earlier.time < memory->warp_floors[now.warp] ? 0 : ~now.lanes;
    }
    uint64_t past_barriers = earlier.lanes;
    if (!past_barriers)
        return (OpenLanes){0};
    const Knowledge *own = own_knowledge(order, memory, now);
    earlier.lanes = uncovered_lanes(order, memory->knowledge.known, earlier);
    uint64_t unknown = earlier.lanes = uncovered_lanes(order, own->known, earlier);
    earlier.lanes = uncovered_lanes(order, memory->knowledge.heard, earlier);
    uint64_t unheard = uncovered_lanes(order, own->heard, earlier);
    return (OpenLanes){unknown, unheard, order->has_heard && unheard != past_barriers};
}

OpenLanes order_open_lanes(const Order *order, RaceMemory which, Moment earlier, Moment now) {
    return open_lanes(order, &order->memories[which], earlier, now);
}

uint64_t order_unsequenced_lanes(const Order *order, Moment earlier, Moment now) {
    return order->rules->relations >> ORDER_CONTROL
               ? open_lanes(order, &order->memories[ORDER_CONTROL], earlier, now).unknown
               : earlier.lanes;
}

unsigned order_heard_by(const Order *order, RaceMemory memory, Moment now) {
    const MemoryOrder *own = &order->memories[memory];
    return order->has_heard ? own->knowledge.heard_by | own_knowledge(order, own, now)->heard_by : 0;
}

OrderClocks order_clocks(const Order *order, RaceMemory memory, Moment now) {
    const Knowledge *group = &order->memories[memory].knowledge,
                    *own = own_knowledge(order, &order->memories[memory], now);
    return (OrderClocks){{group->known, own->known, group->heard, own->heard}};
}

uint32_t order_barrier_since(const Order *order, Moment moment, Moment now) {
    return moment.group == now.group && moment.time < order->barrier_time ? order->barrier_pc : ISA_NOWHERE;
}

void order_advance(Order *order) {
    order->time++;
}

static bool is_control(const Order *order, const MemoryOrder *memory) {
    return memory == &order->memories[ORDER_CONTROL];
}

static bool names_memory(const Order *order, const MemoryOrder *memory, unsigned semantics) {
    return is_control(order, memory) ||
           semantics & (memory - order->memories == RACE_LOCAL ? ISA_ORDERS_LOCAL : ISA_ORDERS_GLOBAL);
}

static void learn(Knowledge *knowledge, const Knowledge *from) {
    clock_join(&knowledge->known, from->known);
    clock_join(&knowledge->heard, from->heard);
    clock_join(&knowledge->heard_nearby, from->heard_nearby);
    knowledge->heard_by |= from->heard_by & HEARD_BY_LOCK;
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

// What one lane has fenced, any that meets it may release.
static void share_fences(const Order *order, MemoryOrder *memory, const ExecWarp *warp, uint64_t lanes) {
    bool has_news = false;
    EACH_LANE (lane, memory->items_have_fenced ? lanes : 0) {
        ItemOrder *item = &memory->items[watch_item(warp, lane)];
        has_news |= item->has_new_fence;
        item->has_new_fence = false;
    }
    for (unsigned scope = ISA_SCOPE_GROUP; has_news && scope < SCOPE_COUNT; scope++) {
        Clock *pooled = NULL;
        EACH_LANE (lane, lanes) {
            const Fenced *fenced = &memory->items[watch_item(warp, lane)].fenced[scope];
            clock_join(&pooled, fenced->learnt);
            cover(order, &pooled, item_key(order, warp->group->index, watch_item(warp, lane)), fenced->time);
        }
        EACH_LANE (lane, lanes)
            clock_join(&memory->items[watch_item(warp, lane)].fenced[scope].learnt, pooled);
        clock_clear(&pooled);
    }
}

static void meet_in_warp(const Order *order, MemoryOrder *memory, const ExecWarp *warp, uint64_t lanes) {
    Knowledge pooled = {0};
    share_fences(order, memory, warp, lanes);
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
static void meet_in_group(const Order *order, MemoryOrder *memory, const ExecGroup *group, uint32_t pc) {
    bool orders = is_control(order, memory) || race_barrier_orders(watch_instr(group->machine, pc),
                                                                   (RaceMemory)(memory - order->memories));
    for (uint32_t i = 0; memory->items_have_knowledge && i < order->group_size; i++) {
        Knowledge *own = &memory->items[i].knowledge;
        clock_join(&memory->knowledge.heard, own->heard);
        clock_join(&memory->knowledge.heard_nearby, own->heard_nearby);
        memory->knowledge.heard_by |= own->heard_by & HEARD_BY_LOCK;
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
    bool is_wide = order->rules->kernel->scopes[pc] == ISA_SCOPE_DEVICE;
    clock_join(&memory->knowledge.known, is_wide ? memory->knowledge.heard : memory->knowledge.heard_nearby);
    if (order->rules->hands_off && order->rules->spans_groups && is_wide && !is_control(order, memory)) {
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
        meet_in_group(order, memory, group, pc);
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
        own->heard_by = is_wide ? 0 : own->heard_by;
    }
}

// A release for the whole device waits for all earlier reads, so it also passes on what was only heard.
static void add_learnt(Clock **clock, const MemoryOrder *memory, const Knowledge *own, unsigned scope) {
    clock_join(clock, own->known);
    if (scope == ISA_SCOPE_DEVICE) {
        clock_join(clock, memory->knowledge.heard);
        clock_join(clock, own->heard);
    }
}

static void fence_release(const Order *order, MemoryOrder *memory, const ExecWarp *warp, uint64_t mask,
                          unsigned widest_scope) {
    Clock *common = common_past(order, memory, warp), *all = NULL;
    EACH_LANE (lane, mask) {
        ItemOrder *item = &memory->items[watch_item(warp, lane)];
        Clock *learnt = NULL;
        clock_join(&learnt, common);
        add_learnt(&learnt, memory, &item->knowledge, widest_scope);
        clock_join(&all, learnt);
        item->has_new_fence = true;
        for (unsigned scope = MIN(order->rules->narrowest_scope, ISA_SCOPE_GROUP); scope <= widest_scope;
             scope++) {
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

void order_fence(Order *order, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    unsigned semantics = watch_instr(warp->machine, pc)->sync.semantics,
             scope = order->rules->kernel->scopes[pc];
    order_advance(order);
    EACH_MEMORY (memory, order) {
        if (is_control(order, memory) || !names_memory(order, memory, semantics))
            continue;
        if (semantics & ISA_ACQUIRE)
            fence_acquire(memory, warp, mask, scope);
        if (semantics & ISA_RELEASE)
            fence_release(order, memory, warp, mask, scope);
    }
}

// An access as a means of synchronisation in one order. One that is no atomic is relaxed. It uses the
// releases of a range of scopes, which may be empty.
typedef struct {
    unsigned narrowest_scope, widest_scope, semantics;
    // The host's address for global memory, so that aliases agree. The lowest bit is set for local memory.
    uint64_t address;
} Signal;

static Signal signal_of(const Order *order, const MemoryOrder *memory, const ExecWarp *warp,
                        const ExecAccess *access, uint64_t lane, bool is_on_flag) {
    const ExecRegion *region = exec_region(warp->machine, access->region);
    uint64_t start = region->bytes ? (uintptr_t)region->bytes : (uint64_t)region->index << 32;
    uint64_t address = (start + access->offsets[lane]) << 1 | !region->bytes;
    unsigned reach =
        access->space == ISA_LOCAL || !order->rules->spans_groups ? ISA_SCOPE_GROUP : ISA_SCOPE_DEVICE;
    if (is_control(order, memory))
        return (Signal){reach, is_on_flag ? reach : 0, ISA_ACQUIRE | ISA_RELEASE, address};
    unsigned semantics = watch_instr(warp->machine, access->pc)->sync.semantics;
    bool applies =
        !(semantics & (ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL)) || names_memory(order, memory, semantics);
    return (Signal){MIN(order->rules->narrowest_scope, reach),
                    MIN(order->rules->kernel->scopes[access->pc], reach), applies ? semantics : 0, address};
}

static Releases *releases_at(Order *order, unsigned scope) {
    return scope == ISA_SCOPE_DEVICE ? &order->rules->releases : &order->releases;
}

static uint64_t release_key(Signal signal, const ExecWarp *warp, unsigned scope) {
    return signal.address |
           (scope == ISA_SCOPE_WARP ? (uint64_t)(warp->index + 1) << (ISA_OFFSET_BITS + 1) : 0);
}

// Taking a lock turns a zero into something else.
static unsigned way_of_hearing(const Order *order, const ExecWarp *warp, uint32_t pc, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    bool sets = instr->op == OP_ATOMIC &&
                (isa_is_compare_exchange(instr)
                     ? !exec_read(warp, instr->src[ISA_SRC_DATA + 1], lane)
                     : instr->atomic == ISA_ATOMIC_EXCHANGE || instr->atomic == ISA_ATOMIC_OR);
    if (sets && exec_read(warp, instr->src[ISA_SRC_DATA], lane))
        return HEARD_BY_LOCK;
    return order->rules->kernel->roles[pc] & ROLE_WAITS ? HEARD_BY_WAIT : 0;
}

// Not 0 for an atomic of an mbarrier, a counted barrier or grid.sync(): where the barrier's word has its
// phase.
static uint8_t phase_shift_of(const RaceKernel *kernel, uint32_t pc) {
    enum { GRID_PHASE_SHIFT = 32 };
    const IsaInstr *instr = &kernel->program->instrs[pc];
    return kernel->roles[pc] & ROLE_MEETS_GRID                            ? GRID_PHASE_SHIFT
           : instr->op == OP_ATOMIC && instr->atomic == ISA_ATOMIC_ARRIVE ? ISA_PHASE_SHIFT
                                                                          : 0;
}

// A wait learns only of the phases that have ended. A slow waiter does read the arrivals of the next one too,
// but it might as well have looked before they came, and they would hide that a barrier is missing.
static void end_phase(Release *release, const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    uint64_t word;
    if (!release->phase_shift || isa_access_bytes(watch_instr(warp->machine, access->pc)) != sizeof word)
        return;
    memcpy(&word, exec_memory(warp, exec_region(warp->machine, access->region), lane) + access->offsets[lane],
           sizeof word);
    uint32_t phase = (uint32_t)(word >> release->phase_shift);
    for (unsigned relation = 0; phase != release->phase && relation < ORDER_RELATIONS; relation++)
        clock_join(&release->clocks[relation], release->arrivals[relation]);
    release->phase = phase;
}

void order_acquire(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                   bool is_on_flag) {
    EACH_MEMORY (memory, order) {
        Signal signal = signal_of(order, memory, warp, access, lane, is_on_flag);
        Knowledge *own = &memory->items[watch_item(warp, lane)].knowledge;
        for (unsigned scope = signal.narrowest_scope; scope <= signal.widest_scope; scope++) {
            Release *release = releases_find(releases_at(order, scope), release_key(signal, warp, scope));
            if (release)
                end_phase(release, warp, access, lane);
            Clock *released = release ? release->clocks[memory - order->memories] : NULL;
            if (!released)
                continue;
            memory->items_have_knowledge = true;
            order->has_heard |= !is_control(order, memory);
            if (signal.semantics & ISA_ACQUIRE) {
                clock_join(&own->known, released);
                continue;
            }
            clock_join(&own->heard, released);
            clock_join(&own->heard_nearby, scope < ISA_SCOPE_DEVICE ? released : NULL);
            own->heard_by |= way_of_hearing(order, warp, access->pc, lane);
        }
    }
}

static Clock *released_by(const Order *order, const MemoryOrder *memory, const ExecWarp *warp, uint64_t lane,
                          bool releases_all, unsigned scope) {
    const ItemOrder *item = &memory->items[watch_item(warp, lane)];
    Clock *released = releases_all ? common_past(order, memory, warp) : NULL;
    if (releases_all)
        add_learnt(&released, memory, &item->knowledge, scope);
    else
        clock_join(&released, item->fenced[scope].learnt);
    clock_join(&released, scope == ISA_SCOPE_DEVICE ? memory->passed_on : NULL);
    cover(order, &released, item_key(order, warp->group->index, watch_item(warp, lane)),
          releases_all ? order->time + 1 : item->fenced[scope].time);
    return released;
}

// An update continues the release sequence of its variable; a store begins a new one. An update that changes
// nothing is a poll, which tells nobody anything in the order of control.
void order_release(Order *order, const ExecWarp *warp, const ExecAccess *access, uint64_t lane,
                   bool is_on_flag) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    bool is_store = instr->op == OP_STORE || instr->atomic == ISA_ATOMIC_STORE;
    is_on_flag = is_on_flag && !race_only_reads(warp->machine->launch.program, instr);
    EACH_MEMORY (memory, order) {
        Signal signal = signal_of(order, memory, warp, access, lane, is_on_flag);
        for (unsigned scope = signal.narrowest_scope; scope <= signal.widest_scope; scope++) {
            uint64_t key = release_key(signal, warp, scope);
            Clock *released = released_by(order, memory, warp, lane, signal.semantics & ISA_RELEASE, scope);
            Release *release = released ? releases_add(releases_at(order, scope), key)
                                        : releases_find(releases_at(order, scope), key);
            if (!release)
                continue;
            size_t relation = (size_t)(memory - order->memories);
            uint8_t phase_shift = phase_shift_of(order->rules->kernel, access->pc);
            release->phase_shift = MAX(release->phase_shift, phase_shift);
            end_phase(release, warp, access, lane);
            if (is_store) {
                clock_clear(&release->clocks[relation]);
                clock_clear(&release->arrivals[relation]);
            }
            clock_join(phase_shift ? &release->arrivals[relation] : &release->clocks[relation], released);
            clock_clear(&released);
        }
    }
}
