#include "host/launch/plan/reach.h"

#include <string.h>

// The device chooses no address below this, which most pairs of 32-bit numbers are.
#define USUAL_LEAST_ADDRESS (UINT64_C(1) << 44)

static void lower_least_address(void *context, MemoryAllocation *allocation) {
    Reach *reach = context;
    reach->least_address = MIN(reach->least_address, allocation->address);
}

Reached *reach_add(Reach *reach, uint64_t address) {
    MemoryAllocation *allocation = memory_find(reach->space, address);
    if (!allocation)
        return NULL;
    Reached *reached = key_map_find(&reach->by_address, allocation->address);
    if (reached) {
        memory_drop(allocation);
        return reached;
    }
    reached = arena_copy(&reach->arena, &(Reached){.allocation = allocation}, 1, sizeof *reached);
    LIST_PUSH(&reach->arena, reach->list, reached);
    key_map_set(&reach->by_address, &reach->arena, allocation->address, reached);
    return reached;
}

static void scan(Reach *reach, const void *bytes, uint64_t size_bytes) {
    for (uint64_t offset_bytes = 0, word; offset_bytes + sizeof word <= size_bytes;
         offset_bytes += sizeof word) {
        memcpy(&word, (const uint8_t *)bytes + offset_bytes, sizeof word);
        Reached *reached =
            word >= reach->least_address && !(word >> ISA_OFFSET_BITS) ? reach_add(reach, word) : NULL;
        if (reached)
            reached->is_pointed_at = true;
    }
}

bool reach_launch(Reach *reach, const Launch *launch, const IsaProgram *program, MemoryAllocation **variables,
                  Error *error) {
    variables = variables ? variables : ARENA_NEW(&reach->arena, MemoryAllocation *, program->variable_count);
    if (launch->variables && !memory_variables_bind(launch->variables, program, variables, error))
        return false;
    reach->least_address = USUAL_LEAST_ADDRESS;
    memory_each(reach->space, lower_least_address, reach);
    for (uint32_t i = 0; i < program->signature.param_count; i++) {
        const ExecArgument *argument = &launch->arguments[i];
        if (program->signature.params[i].kind == ISA_PARAM_BUFFER && argument->address)
            reach_add(reach, argument->address);
        else if (program->signature.params[i].kind == ISA_PARAM_VALUE)
            scan(reach, argument->bytes, argument->size_bytes);
    }
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (variables[i])
            reach_add(reach, variables[i]->address);
    }
    // The list grows as it is gone through.
    for (uint32_t i = 0; i < reach->list.count; i++) {
        const MemoryAllocation *allocation = reach->list.items[i]->allocation;
        if (!allocation->is_freed)
            scan(reach, allocation->bytes, allocation->size_bytes);
    }
    return true;
}

void reach_release(Reach *reach) {
    LIST_EACH (reached, reach->list)
        memory_drop((*reached)->allocation);
    arena_release(&reach->arena);
    *reach = (Reach){.space = reach->space};
}
