// Finds all the memory that a launch can reach. A kernel may keep an address in an integer, so types cannot
// say where the pointers are. As a conservative garbage collector does, this takes every aligned 64-bit word
// that is an allocation's address for a pointer. At worst that finds too much.
#pragma once

#include "base/list.h"
#include "host/device/launch.h"
#include "sim/memory/table.h"

typedef struct {
    MemoryAllocation *allocation; // held until the set is released
    bool is_pointed_at;           // by a word in memory or in a value
} Reached;

// Set the space, and leave the rest zero.
typedef struct {
    MemorySpace *space;
    Arena arena;
    LIST(Reached *) list; // in the order in which they were found
    KeyMap by_address;
    uint64_t least_address;
} Reach;

// NULL where the address is no allocation's.
Reached *reach_add(Reach *reach, uint64_t address);
// Adds all that the launch's arguments and its program's variables lead to. `variables` is as in
// memory_variables_bind.
bool reach_launch(Reach *reach, const Launch *launch, const IsaProgram *program, MemoryAllocation **variables,
                  Error *error);
void reach_release(Reach *reach);
