#include "sim/check/race/flights.h"

#include <string.h>

// A warp that starts more copies than this without a wait has its oldest taken for landed, to bound memory.
enum { MAX_FLIGHTS = 4096 };

typedef struct {
    uint64_t number, lanes;
    uint32_t pc, region;
    uint32_t offsets[ISA_MAX_LANES];
    uint32_t commits[ISA_MAX_LANES]; // of each lane, before the copy
} Flight;

typedef struct {
    LIST(Flight) list; // oldest first
    uint64_t started;
} WarpFlights;

struct Flights {
    const ExecMachine *machine;
    Arena *arena;
    WarpFlights *warps;
    uint32_t *commits; // by work-item
};

bool flights_are_possible(const IsaProgram *program) {
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        if (program->instrs[pc].flags & ISA_DEFERRED || isa_groups_copies(program->instrs[pc].op))
            return true;
    }
    return false;
}

Flights *flights_create(const ExecMachine *machine, Arena *arena) {
    if (!flights_are_possible(machine->launch.program))
        return NULL;
    Flights *flights = ARENA_NEW(arena, Flights, 1);
    *flights = (Flights){.machine = machine, .arena = arena};
    flights->warps = ARENA_NEW(arena, WarpFlights, machine->warps_per_group);
    flights->commits = ARENA_NEW(arena, uint32_t, exec_group_size(&machine->launch.grid));
    return flights;
}

// Only differences between counts matter, so those go on from group to group.
void flights_clear(Flights *flights) {
    for (uint32_t i = 0; flights && i < flights->machine->warps_per_group; i++)
        flights->warps[i].list.count = 0;
}

static void land(Flight *flight, ExecWarp *warp, uint64_t lanes, Landing landing) {
    if (!lanes)
        return;
    ExecAccess store = {.pc = flight->pc, .region = flight->region, .space = ISA_LOCAL, .mask = lanes};
    memcpy(store.offsets, flight->offsets, sizeof store.offsets);
    landing.call(landing.self, landing.state, warp, &store);
    flight->lanes &= ~lanes;
}

static void drop_landed(WarpFlights *own) {
    uint32_t kept = 0;
    LIST_EACH (flight, own->list) {
        if (flight->lanes)
            own->list.items[kept++] = *flight;
    }
    own->list.count = kept;
}

void flights_land(Flights *flights, ExecWarp *warp, uint64_t lanes, uint64_t end, Landing landing) {
    WarpFlights *own = &flights->warps[warp->index];
    LIST_EACH (flight, own->list)
        land(flight, warp, flight->number < end ? flight->lanes & lanes : 0, landing);
    drop_landed(own);
}

void flights_start(Flights *flights, ExecWarp *warp, const ExecAccess *store, Landing landing) {
    WarpFlights *own = &flights->warps[warp->index];
    if (store->space != ISA_LOCAL)
        return;
    if (own->list.count == MAX_FLIGHTS)
        flights_land(flights, warp, UINT64_MAX, own->list.items[MAX_FLIGHTS / 2].number, landing);
    Flight flight = {
        .number = own->started++, .lanes = store->mask, .pc = store->pc, .region = store->region};
    EACH_LANE (lane, store->mask) {
        flight.offsets[lane] = store->offsets[lane];
        flight.commits[lane] = flights->commits[watch_item(warp, lane)];
    }
    LIST_PUSH(flights->arena, own->list, flight);
}

void flights_execute(Flights *flights, ExecWarp *warp, uint32_t pc, uint64_t mask, Landing landing) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    uint32_t *commits = &flights->commits[watch_item(warp, 0)];
    if (instr->op == OP_COPY_COMMIT) {
        EACH_LANE (lane, mask)
            commits[lane]++;
        return;
    }
    WarpFlights *own = &flights->warps[warp->index];
    uint64_t spared_groups = exec_read(warp, instr->src[0], lowest_bit(mask));
    LIST_EACH (flight, own->list) {
        uint64_t lanes = 0;
        EACH_LANE (lane, flight->lanes & mask)
            lanes |= (uint64_t)(commits[lane] - flight->commits[lane] > spared_groups) << lane;
        land(flight, warp, lanes, landing);
    }
    drop_landed(own);
}

void flights_follow(Flights *flights, ExecWarp *warp, const ExecAccess *access, Landing landing) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    if (isa_is_deferred(instr, OP_STORE))
        flights_start(flights, warp, access, landing);
    else if (isa_is_deferred(instr, OP_ATOMIC) && instr->atomic == ISA_ATOMIC_ARRIVE)
        flights_land(flights, warp, access->mask, UINT64_MAX, landing);
}

uint64_t flights_started(const Flights *flights, const ExecWarp *warp) {
    return flights->warps[warp->index].started;
}

uint32_t flights_commits(const Flights *flights, uint32_t item) {
    return flights->commits[item];
}
