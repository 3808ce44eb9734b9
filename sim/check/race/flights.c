#include "sim/check/race/flights.h"

#include <string.h>

// A warp that starts more loads and stores than this without a wait has its oldest taken for landed, to bound
// memory.
enum { MAX_FLIGHTS = 8192 };

typedef struct {
    uint64_t number, lanes;
    uint32_t pc, region;
    IsaSpace space; // local for the store; otherwise it is the load
    uint32_t least_offset, greatest_offset;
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
    ExecAccess access = {.pc = flight->pc, .region = flight->region, .space = flight->space, .mask = lanes};
    memcpy(access.offsets, flight->offsets, sizeof access.offsets);
    landing.call(landing.self, landing.state, warp, &access);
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

void flights_start(Flights *flights, ExecWarp *warp, const ExecAccess *access, Landing landing) {
    WarpFlights *own = &flights->warps[warp->index];
    if ((access->space == ISA_LOCAL) != (watch_instr(warp->machine, access->pc)->op == OP_STORE))
        return;
    if (own->list.count == MAX_FLIGHTS)
        flights_land(flights, warp, UINT64_MAX, own->list.items[MAX_FLIGHTS / 2].number, landing);
    Flight flight = {.number = own->started++,
                     .lanes = access->mask,
                     .pc = access->pc,
                     .region = access->region,
                     .space = access->space,
                     .least_offset = UINT32_MAX};
    EACH_LANE (lane, access->mask) {
        flight.offsets[lane] = access->offsets[lane];
        flight.commits[lane] = flights->commits[watch_item(warp, lane)];
        flight.least_offset = MIN(flight.least_offset, access->offsets[lane]);
        flight.greatest_offset = MAX(flight.greatest_offset, access->offsets[lane]);
    }
    LIST_PUSH(flights->arena, own->list, flight);
}

static void find_overlaps(const Flights *flights, uint32_t warp, const Flight *load, const ExecAccess *write,
                          FlightSource *found) {
    uint64_t load_bytes = isa_access_bytes(watch_instr(flights->machine, load->pc)),
             write_bytes = isa_access_bytes(watch_instr(flights->machine, write->pc));
    EACH_LANE (lane, write->mask) {
        uint64_t start = write->offsets[lane], end = start + write_bytes;
        bool is_near = start < load->greatest_offset + load_bytes && load->least_offset < end;
        EACH_LANE (reader, is_near ? load->lanes : 0) {
            if (start >= load->offsets[reader] + load_bytes || load->offsets[reader] >= end)
                continue;
            if (!found->lanes)
                *found = (FlightSource){.pc = load->pc,
                                        .commits = load->commits[reader],
                                        .item = warp * flights->machine->launch.warp_size + (uint32_t)reader};
            found->lanes |= UINT64_C(1) << lane;
        }
    }
}

FlightSource flights_find_source(const Flights *flights, const ExecAccess *write) {
    FlightSource found = {0};
    for (uint32_t warp = 0; warp < flights->machine->warps_per_group; warp++) {
        LIST_EACH (flight, flights->warps[warp].list) {
            if (flight->region == write->region)
                find_overlaps(flights, warp, flight, write, &found);
        }
    }
    return found;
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
    if (isa_is_deferred(instr, OP_STORE) || isa_is_deferred(instr, OP_LOAD))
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
