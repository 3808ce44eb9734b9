#include "host/compare/opencl/variables.h"

#include <string.h>

#include "base/bits.h"

static bool are_namesakes(const IsaVariable *a, const IsaVariable *b) {
    return a->size_bytes == b->size_bytes && strcmp(a->name, b->name) == 0;
}

static bool is_assigned(const Plan *plan, const PlanSource *source, const IsaVariable *variable) {
    LIST_EACH (step, plan->steps) {
        LIST_EACH (assignment, (*step)->assignments) {
            if ((*step)->source->first == source && are_namesakes(assignment->variable, variable))
                return true;
        }
    }
    return false;
}

static bool can_change(const Plan *plan, const PlanStep *step, const IsaVariable *variable) {
    return variable->space == ISA_GLOBAL ||
           (variable->space == ISA_CONSTANT && is_assigned(plan, step->source->first, variable));
}

// The build whose SPIR-V goes to the device. NULL where the plan's kernels are only described.
static const IsaProgram *program_of(const Plan *plan, const PlanStep *step) {
    Error ignored;
    return plan->is_described ? NULL : launch_program(&step->launch, LAUNCH_OPTIMIZED, &ignored);
}

static DeviceVariable *find(const DeviceVariables *variables, const PlanStep *step,
                            const IsaVariable *variable) {
    LIST_EACH (placed, variables->list) {
        if (placed->source == step->source->first && are_namesakes(placed->variable, variable))
            return placed;
    }
    return NULL;
}

bool variables_has(const DeviceVariables *variables, const PlanStep *step, const IsaVariable *variable) {
    return find(variables, step, variable) != NULL;
}

const IsaVariable *variables_left_in_program(const DeviceVariables *variables, const Plan *plan,
                                             const PlanStep *step) {
    const IsaProgram *program = program_of(plan, step);
    for (uint32_t i = 0; program && i < program->variable_count; i++) {
        if (can_change(plan, step, &program->variables[i]) && !find(variables, step, &program->variables[i]))
            return &program->variables[i];
    }
    return NULL;
}

bool variables_are_used(const Plan *plan, const PlanStep *step) {
    return variables_left_in_program(&(DeviceVariables){0}, plan, step) != NULL;
}

// What LLVM will call it: its linkage name, or else its OpName. NULL if it has neither.
static const char *symbol_of(Spirv spirv, uint32_t id) {
    for (const uint32_t *at = NULL; (at = spirv_find(spirv, SpvOpDecorate, at));) {
        if (at[1] == id && at[2] == SpvDecorationLinkageAttributes)
            return (const char *)(at + 3);
    }
    for (const uint32_t *at = NULL; (at = spirv_find(spirv, SpvOpName, at));) {
        if (at[1] == id)
            return (const char *)(at + 2);
    }
    return NULL;
}

// A pointer within a variable's initial value.
typedef struct {
    uint32_t offset_bytes;
    const IsaVariable *target; // NULL if it is no variable in global memory, as for a function's address
    int64_t target_offset_bytes;
} InitialPointer;

typedef LIST(InitialPointer) InitialPointers;

static InitialPointers initial_pointers(const IsaProgram *program, const IsaVariable *variable,
                                        Arena *arena) {
    InitialPointers pointers = {0};
    IsaLayout element = variable->element;
    uint32_t count = variable->initial && element.size_bytes ? variable->size_bytes / element.size_bytes : 0;
    for (uint64_t i = 0; i < (uint64_t)count * element.field_count; i++) {
        IsaField field = element.fields[i % element.field_count];
        uint32_t offset_bytes = (uint32_t)(i / element.field_count) * element.size_bytes + field.offset_bytes;
        uint64_t bits = 0;
        if (field.kind == ISA_POINTER)
            memcpy(&bits, variable->initial + offset_bytes, field.size_bytes);
        uint32_t index = isa_pointer_region(bits) - 1;
        bool is_variable = index < program->variable_count && program->variables[index].space <= ISA_CONSTANT;
        if (bits)
            LIST_PUSH(arena, pointers,
                      (InitialPointer){offset_bytes, is_variable ? &program->variables[index] : NULL,
                                       isa_pointer_offset(bits)});
    }
    return pointers;
}

typedef struct {
    DeviceVariables *variables;
    const PlanStep *step;
    const IsaProgram *program;
    Spirv spirv;
    Error *error;
} Placer;

// A variable that only its own program can initialise stays there.
static bool allocate(const Placer *placer, const IsaVariable *variable) {
    DeviceVariables *variables = placer->variables;
    const OpenclDevice *device = variables->device;
    const char *symbol = symbol_of(placer->spirv, variable->spirv_id);
    if (!symbol || find(variables, placer->step, variable))
        return true;
    InitialPointers pointers = initial_pointers(placer->program, variable, &variables->arena);
    LIST_EACH (pointer, pointers) {
        if (!pointer->target)
            return true;
    }
    DeviceVariable placed = {
        .source = placer->step->source->first,
        .symbol = symbol,
        .variable = variable,
        .initial = arena_alloc(&variables->arena, variable->size_bytes, 1),
        .address = device->api.SVMAlloc(device->context, CL_MEM_READ_WRITE, MAX(variable->size_bytes, 1), 0)};
    if (variable->initial)
        memcpy(placed.initial, variable->initial, variable->size_bytes);
    LIST_PUSH(&variables->arena, variables->list, placed);
    return placed.address || error_set_as(placer->error, ERROR_OUT_OF_MEMORY,
                                          "the driver has no memory for the variable %s", variable->name);
}

// What a moved variable points at must move too, since only then is its address known.
static bool relocate(const Placer *placer, DeviceVariable placed) {
    InitialPointers pointers = initial_pointers(placer->program, placed.variable, &placer->variables->arena);
    LIST_EACH (pointer, pointers) {
        if (!allocate(placer, pointer->target))
            return false;
        const DeviceVariable *target = find(placer->variables, placer->step, pointer->target);
        if (!target)
            return error_set(placer->error,
                             "the variable %s points at %s, whose address on the device is not known",
                             placed.variable->name, pointer->target->name);
        uint64_t address = (uintptr_t)target->address + (uint64_t)pointer->target_offset_bytes;
        memcpy(placed.initial + pointer->offset_bytes, &address, sizeof address);
    }
    return true;
}

bool variables_place(DeviceVariables *variables, const Plan *plan, const PlanStep *step, Spirv spirv,
                     Error *error) {
    Placer placer = {variables, step, program_of(plan, step), spirv, error};
    if (!placer.program || !opencl_has_svm(variables->device))
        return true;
    uint32_t first_new = variables->list.count;
    for (uint32_t i = 0; i < placer.program->variable_count; i++) {
        const IsaVariable *variable = &placer.program->variables[i];
        if (can_change(plan, step, variable) && !allocate(&placer, variable))
            return false;
    }
    for (uint32_t i = first_new; i < variables->list.count; i++) {
        if (!relocate(&placer, variables->list.items[i]))
            return false;
    }
    return true;
}

bool variables_declare(const DeviceVariables *variables, cl_kernel kernel, void *const *others,
                       uint32_t other_count, Error *error) {
    Arena arena = {0};
    LIST(void *) addresses = {0};
    LIST_EACH (placed, variables->list)
        LIST_PUSH(&arena, addresses, placed->address);
    for (uint32_t i = 0; i < other_count; i++) {
        if (others[i])
            LIST_PUSH(&arena, addresses, others[i]);
    }
    cl_int status =
        !addresses.count
            ? CL_SUCCESS
            : variables->device->api.SetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                       addresses.count * sizeof(void *), addresses.items);
    arena_release(&arena);
    return opencl_check(status, "give the kernel its variables", error);
}

static bool write_variable(const OpenclDevice *device, const DeviceVariable *placed, const uint8_t *bytes,
                           MemorySpan span, Error *error) {
    return memory_span_is_empty(span) ||
           opencl_check(
               device->api.EnqueueSVMMemcpy(device->queue, CL_TRUE, (uint8_t *)placed->address + span.begin,
                                            bytes + span.begin, span.end - span.begin, 0, NULL, NULL),
               "set a variable", error);
}

bool variables_reset(const DeviceVariables *variables, Error *error) {
    LIST_EACH (placed, variables->list) {
        if (!write_variable(variables->device, placed, placed->initial,
                            (MemorySpan){0, placed->variable->size_bytes}, error))
            return false;
    }
    return true;
}

// A variable that is not here is one that the optimiser has removed from every kernel.
bool variables_assign(const DeviceVariables *variables, const PlanStep *step, Error *error) {
    LIST_EACH (assignment, step->assignments) {
        const DeviceVariable *placed = find(variables, step, assignment->variable);
        for (uint64_t i = 0; placed && i < plan_assignment_span_count(assignment); i++) {
            if (!write_variable(variables->device, placed, assignment->value.bytes,
                                plan_assignment_span(assignment, i), error))
                return false;
        }
    }
    return true;
}
