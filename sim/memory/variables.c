// A variable is known by its name and size. The compiler's own constants, such as string literals, may share
// both, so a constant is known by its initial value as well, until the host asks for it by name.
#include "sim/memory/variables.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/alloc.h"
#include "base/list.h"
#include "base/thread.h"
#include "sim/memory/table.h"

enum { HASHED_POINTER_DEPTH = 2 };

struct MemoryVariables {
    MemorySpace *space;
    pthread_mutex_t lock;
    Arena arena;
    KeyMap by_key; // to allocations
    LIST(MemoryAllocation *) allocations;
};

MemoryVariables *memory_variables_create(MemorySpace *space) {
    MemoryVariables *variables = alloc_zeroed(1, sizeof *variables);
    variables->space = space;
    pthread_mutex_init(&variables->lock, NULL);
    return variables;
}

void memory_variables_destroy(MemoryVariables *variables) {
    if (!variables)
        return;
    LIST_EACH (allocation, variables->allocations)
        memory_free(variables->space, *allocation, NULL);
    arena_release(&variables->arena);
    pthread_mutex_destroy(&variables->lock);
    free(variables);
}

static uint64_t name_key(const char *name, uint64_t size_bytes) {
    return XXH64(name, strlen(name), size_bytes);
}

// Each program numbers its variables in its own way, so a pointer counts by what it points at.
static uint64_t value_key(const IsaProgram *program, const IsaVariable *variable, unsigned depth) {
    uint64_t key = hash_mix(name_key(variable->name, variable->size_bytes), 0);
    if (!variable->initial || !depth)
        return key;
    uint32_t at = 0;
    for (uint32_t i = 0; i < variable->pointer_count; i++) {
        const IsaInitialPointer *inner = &variable->pointers[i];
        const IsaVariable *target = &program->variables[isa_pointer_region(inner->pointer) - 1];
        key = XXH64(variable->initial + at, MAX(inner->offset_bytes, at) - at, key);
        key = hash_mix(key + (uint64_t)isa_pointer_offset(inner->pointer),
                       value_key(program, target, depth - 1));
        at = inner->offset_bytes + sizeof inner->pointer;
    }
    return XXH64(variable->initial + at, variable->size_bytes - at, key);
}

static MemoryAllocation *add(MemoryVariables *variables, MemoryRequest request, uint64_t key, Error *error) {
    request.traits.variables = variables;
    LIST_PUSH(&variables->arena, variables->allocations, NULL);
    variables->allocations.count--; // there is now room, so the allocation cannot get lost
    MemoryAllocation *allocation = memory_allocate(variables->space, &request, error);
    if (allocation) {
        LIST_PUSH(&variables->arena, variables->allocations, allocation);
        key_map_set(&variables->by_key, &variables->arena, key, allocation);
    }
    return allocation;
}

typedef struct {
    MemoryAllocation *allocation;
    bool is_new;
} Binding;

static Binding bind_one(MemoryVariables *variables, const IsaProgram *program, const IsaVariable *variable,
                        Error *error) {
    uint64_t key = name_key(variable->name, variable->size_bytes);
    if (variable->space == ISA_CONSTANT && !key_map_find(&variables->by_key, key))
        key = value_key(program, variable, HASHED_POINTER_DEPTH);
    MemoryAllocation *known = key_map_find(&variables->by_key, key);
    if (known)
        return (Binding){known, false};
    MemoryRequest request = {.size_bytes = variable->size_bytes,
                             .traits = {.name = variable->name,
                                        .element_bytes = variable->element.size_bytes,
                                        .is_constant = variable->space == ISA_CONSTANT}};
    return (Binding){add(variables, request, key, error), true};
}

static void initialise(const IsaVariable *variable, uint8_t *bytes, const Binding *bindings) {
    if (variable->initial)
        memcpy(bytes, variable->initial, variable->size_bytes);
    for (uint32_t i = 0; i < variable->pointer_count; i++) {
        uint64_t pointer = variable->pointers[i].pointer;
        const MemoryAllocation *target = bindings[isa_pointer_region(pointer) - 1].allocation;
        if (target)
            pointer = target->address + (uint64_t)isa_pointer_offset(pointer);
        memcpy(bytes + variable->pointers[i].offset_bytes, &pointer, sizeof pointer);
    }
}

typedef struct {
    MemoryVariables *variables;
    Binding *bindings;
    uint32_t old_count; // of the set's allocations
} Attempt;

// Takes back the variables of a binding that failed, which have no initial values yet.
static void abandon(void *context) {
    const Attempt *attempt = context;
    MemoryVariables *variables = attempt->variables;
    while (variables->allocations.count > attempt->old_count) {
        MemoryAllocation *allocation = LIST_POP(variables->allocations);
        key_map_remove_value(&variables->by_key, allocation);
        memory_free(variables->space, allocation, NULL);
    }
    free(attempt->bindings);
}

// Returns a binding for each variable, which the caller frees; NULL on an error.
static Binding *bind_all(MemoryVariables *variables, const IsaProgram *program, Error *error) {
    Binding *bindings = alloc_zeroed(program->variable_count, sizeof *bindings);
    Attempt attempt = {variables, bindings, variables->allocations.count};
    Cleanup unfinished;
    cleanup_push(&unfinished, abandon, &attempt);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const IsaVariable *variable = &program->variables[i];
        if (variable->space != ISA_GLOBAL && variable->space != ISA_CONSTANT)
            continue;
        bindings[i] = bind_one(variables, program, variable, error);
        if (!bindings[i].allocation) {
            cleanup_run(&unfinished);
            return NULL;
        }
    }
    cleanup_pop(&unfinished);
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (bindings[i].is_new)
            initialise(&program->variables[i], bindings[i].allocation->bytes, bindings);
    }
    return bindings;
}

bool memory_variables_bind(MemoryVariables *variables, const IsaProgram *program,
                           MemoryAllocation **allocations, Error *error) {
    Cleanup locked;
    thread_lock(&variables->lock, &locked);
    Binding *bindings = bind_all(variables, program, error);
    cleanup_run(&locked);
    bool is_bound = bindings;
    for (uint32_t i = 0; is_bound && allocations && i < program->variable_count; i++)
        allocations[i] = bindings[i].allocation;
    free(bindings);
    return is_bound;
}

MemoryAllocation *memory_variable(MemoryVariables *variables, const IsaProgram *program,
                                  const IsaVariable *variable, Error *error) {
    Cleanup locked;
    thread_lock(&variables->lock, &locked);
    Binding *bindings = bind_all(variables, program, error);
    MemoryAllocation *allocation = bindings ? bindings[variable - program->variables].allocation : NULL;
    free(bindings);
    if (allocation)
        key_map_set(&variables->by_key, &variables->arena, name_key(variable->name, variable->size_bytes),
                    allocation);
    cleanup_run(&locked);
    return allocation;
}

MemoryAllocation *memory_variable_define(MemoryVariables *variables, const MemoryRequest *request,
                                         Error *error) {
    Cleanup locked;
    thread_lock(&variables->lock, &locked);
    uint64_t key = name_key(request->traits.name, request->size_bytes);
    MemoryAllocation *allocation = NULL;
    if (key_map_find(&variables->by_key, key))
        error_format(error, ERROR_INVALID, "the variable '%s' has its memory already", request->traits.name);
    else
        allocation = add(variables, *request, key, error);
    cleanup_run(&locked);
    return allocation;
}

void memory_variable_replace(MemoryVariables *variables, const IsaVariable *variable,
                             MemoryAllocation *allocation) {
    Cleanup locked;
    thread_lock(&variables->lock, &locked);
    key_map_set(&variables->by_key, &variables->arena, name_key(variable->name, variable->size_bytes),
                allocation);
    cleanup_run(&locked);
}

bool memory_is_variable(const MemoryVariables *variables, const MemoryAllocation *allocation) {
    return allocation->traits.variables == variables;
}
