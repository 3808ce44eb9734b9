// The allocations of a module's global and constant variables, which keep their values from one launch to the
// next. All kernels and both builds of a module share one set. Any thread may call.
#pragma once

#include "isa/program.h"
#include "sim/memory/space.h"

typedef struct MemoryVariables MemoryVariables;

MemoryVariables *memory_variables_create(MemorySpace *space);
// Frees the allocations. It must go before its space does.
void memory_variables_destroy(MemoryVariables *variables);

// Allocates those of the program's variables that the set lacks, with their initial values, in which pointers
// become addresses. A launch does this itself; do it beforehand where another thread may be allocating, so
// that addresses repeat. `allocations` is optional, and gets one for each variable: NULL for local and
// private ones.
bool memory_variables_bind(MemoryVariables *variables, const IsaProgram *program,
                           MemoryAllocation **allocations, Error *error);
// For the host to read or write one of the program's variables. NULL on an error.
MemoryAllocation *memory_variable(MemoryVariables *variables, const IsaProgram *program,
                                  const IsaVariable *variable, Error *error);
// Gives a variable that the set still lacks its allocation, as a capture does with the address that it
// recorded. The request's name and size say which variable; the caller fills in the bytes. NULL on an error.
MemoryAllocation *memory_variable_define(MemoryVariables *variables, const MemoryRequest *request,
                                         Error *error);
// From now on the variable is this allocation, which stays the caller's and must outlast the set's last use.
void memory_variable_replace(MemoryVariables *variables, const IsaVariable *variable,
                             MemoryAllocation *allocation);
// Whether the allocation is one of the set's.
bool memory_is_variable(const MemoryVariables *variables, const MemoryAllocation *allocation);
