#include "host/device/variables.h"

#include <string.h>

static uint8_t *find(const LaunchVariables *variables, const IsaVariable *variable) {
    LIST_EACH (known, variables->list) {
        if (known->size_bytes == variable->size_bytes && strcmp(known->name, variable->name) == 0)
            return known->bytes;
    }
    return NULL;
}

static uint8_t *add(LaunchVariables *variables, const char *name, const uint8_t *initial,
                    uint32_t size_bytes) {
    LaunchVariable added = {arena_string(&variables->arena, name),
                            arena_alloc(&variables->arena, size_bytes, 1), size_bytes};
    if (initial)
        memcpy(added.bytes, initial, size_bytes);
    LIST_PUSH(&variables->arena, variables->list, added);
    return added.bytes;
}

uint8_t *launch_variable_bytes(LaunchVariables *variables, const IsaVariable *variable) {
    uint8_t *bytes = find(variables, variable);
    return bytes ? bytes : add(variables, variable->name, variable->initial, variable->size_bytes);
}

// The compiler's own constants, such as string literals, may share a name. A constant that nobody set needs
// no storage here.
uint8_t *const *launch_variable_table(LaunchVariables *variables, const IsaProgram *program, Arena *arena) {
    uint8_t **table = ARENA_NEW(arena, uint8_t *, program->variable_count);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const IsaVariable *variable = &program->variables[i];
        if (variable->space == ISA_GLOBAL)
            table[i] = launch_variable_bytes(variables, variable);
        else if (variable->space == ISA_CONSTANT)
            table[i] = find(variables, variable);
    }
    return table;
}

LaunchVariables launch_variables_copy(const LaunchVariables *variables) {
    LaunchVariables copy = {0};
    LIST_EACH (variable, variables->list)
        add(&copy, variable->name, variable->bytes, variable->size_bytes);
    return copy;
}

void launch_variables_release(LaunchVariables *variables) {
    arena_release(&variables->arena);
    *variables = (LaunchVariables){0};
}
