// Program-scope variables, which keep their values from one launch to the next. They are known by name, so
// that all kernels and both builds of a module share them. Use a set from one thread at a time.
#pragma once

#include "base/list.h"
#include "isa/program.h"

typedef struct {
    const char *name;
    uint8_t *bytes;
    uint32_t size_bytes;
} LaunchVariable;

// A zeroed set is empty: every variable still has its initial value.
typedef struct {
    Arena arena;
    LIST(LaunchVariable) list;
} LaunchVariables;

// The storage of a global or constant variable, made with its initial value at the first call.
uint8_t *launch_variable_bytes(LaunchVariables *variables, const IsaVariable *variable);
// For ExecLaunch.variable_memory; the table comes from the arena.
uint8_t *const *launch_variable_table(LaunchVariables *variables, const IsaProgram *program, Arena *arena);
LaunchVariables launch_variables_copy(const LaunchVariables *variables);
void launch_variables_release(LaunchVariables *variables);
