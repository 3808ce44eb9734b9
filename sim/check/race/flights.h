// The deferred copies of one work-group that are in flight (ISA_DEFERRED). Such a copy may read and write at
// any time from its start until it lands, which is when its work-item has waited for it.
//
// So the race check sees each of its accesses twice, once at either end: an access that is ordered
// before the first or after the second is safe. One that runs between the two is for check_early_accesses.
#pragma once

#include "sim/check/watch.h"

typedef struct Flights Flights;

// Is given a copy's load or store again, for the lanes in which it has landed.
typedef struct {
    void (*call)(void *self, void *state, ExecWarp *warp, const ExecAccess *access);
    void *self, *state;
} Landing;

// Whether it has any instruction that concerns such copies.
bool flights_are_possible(const IsaProgram *program);
// NULL where they are not possible. Only flights_clear takes that.
Flights *flights_create(const ExecMachine *machine, Arena *arena);
void flights_clear(Flights *flights);

void flights_start(Flights *flights, ExecWarp *warp, const ExecAccess *access, Landing landing);

// The lanes of a write to global memory that change what some copy is still reading, and the first such copy.
typedef struct {
    uint64_t lanes;
    uint32_t pc, item, commits;
} FlightSource;

FlightSource flights_find_source(const Flights *flights, const ExecAccess *write);
// For OP_COPY_COMMIT and OP_COPY_WAIT.
void flights_execute(Flights *flights, ExecWarp *warp, uint32_t pc, uint64_t mask, Landing landing);
// How many loads and stores the warp has started. Each has the count before it as its number.
uint64_t flights_started(const Flights *flights, const ExecWarp *warp);
// Lands those with numbers below `end`.
void flights_land(Flights *flights, ExecWarp *warp, uint64_t lanes, uint64_t end, Landing landing);
// For the two looks for races. An arrival passes copies on to whoever waits at its barrier, so they land
// there.
void flights_follow(Flights *flights, ExecWarp *warp, const ExecAccess *access, Landing landing);
// How many groups a work-item has committed.
uint32_t flights_commits(const Flights *flights, uint32_t item);
