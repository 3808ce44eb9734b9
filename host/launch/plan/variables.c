// Values for program-scope variables. Each --variable is applied once for a source, before the first launch
// that uses the variable.
#include <inttypes.h>
#include <string.h>

#include "host/launch/data/members.h"
#include "host/launch/options/fill.h"
#include "host/launch/plan/draft.h"

bool plan_has_assigned(const PlanSource *source, const OptionValue *option) {
    LIST_EACH (assigned, source->assigned) {
        if (assigned->text == option->text)
            return true;
    }
    return false;
}

static bool outlives_launch(const IsaVariable *variable) {
    return variable->space == ISA_GLOBAL || variable->space == ISA_CONSTANT;
}

const IsaVariable *plan_find_variable(const IsaProgram *program, const char *name) {
    for (uint32_t i = 0; program && i < program->variable_count; i++) {
        if (outlives_launch(&program->variables[i]) && strcmp(program->variables[i].name, name) == 0)
            return &program->variables[i];
    }
    return NULL;
}

// "scene.pixels" or "table[3]". NULL where the program has no such variable.
static const IsaVariable *find_subject(const IsaProgram *program, const char *subject, const char **path,
                                       Arena *arena) {
    for (size_t length = strlen(subject); length; length--) {
        const IsaVariable *variable = strchr(".[", subject[length])
                                          ? plan_find_variable(program, option_trim(subject, length, arena))
                                          : NULL;
        *path = subject + length;
        if (variable)
            return variable;
    }
    return NULL;
}

// Lets the plan print a pointer to it by its name.
static PlanTarget note_target(Plan *plan, const IsaVariable *variable, const MemoryAllocation *allocation) {
    PlanTarget target = {variable->name, allocation->address, variable->size_bytes,
                         variable->element.size_bytes};
    LIST_EACH (known, plan->variables) {
        if (known->address == target.address)
            return target;
    }
    LIST_PUSH(&plan->arena, plan->variables, target);
    return target;
}

bool plan_place_variable(StepDraft *draft, const char *name, uint64_t address) {
    if (draft->plan->is_described)
        return true;
    const IsaProgram *program = plan_step_program(draft);
    const IsaVariable *variable = plan_find_variable(program, name);
    if (!variable)
        return program &&
               error_set(draft->error, "'%s' is no declared buffer, and no variable of this kernel", name);
    MemoryRequest request = {.size_bytes = variable->size_bytes,
                             .address = address,
                             .traits = {.name = variable->name,
                                        .element_bytes = variable->element.size_bytes,
                                        .is_constant = variable->space == ISA_CONSTANT}};
    MemoryAllocation *allocation =
        memory_variable_define(draft->step->launch.variables, &request, draft->error);
    if (!allocation)
        return false;
    if (variable->initial)
        memcpy(allocation->bytes, variable->initial, variable->size_bytes);
    note_target(draft->plan, variable, allocation);
    LIST_PUSH(&draft->plan->arena, draft->plan->placed_variables, variable->name);
    return true;
}

bool plan_variable_target(StepDraft *draft, const char *name, PlanTarget *target) {
    const IsaProgram *program = plan_step_program(draft);
    const IsaVariable *variable = plan_find_variable(program, name);
    if (!variable)
        return error_set(draft->error, "there is no buffer named '%s'", name);
    MemoryAllocation *allocation =
        memory_variable(draft->step->launch.variables, program, variable, draft->error);
    if (allocation)
        *target = note_target(draft->plan, variable, allocation);
    return allocation != NULL;
}

static bool allocate_value(StepDraft *draft, PlanAssignment *assignment) {
    const IsaVariable *variable = assignment->variable;
    Array *value = &assignment->value;
    *value = array_view(NULL, variable->size_bytes, variable->element, &draft->plan->arena);
    array_adopt_record(value, record_of_layout(variable->element, &draft->plan->arena));
    return array_allocate(value, &draft->plan->store, draft->error);
}

// An array may be shorter than the variable. A fill covers all of it.
static bool read_whole(StepDraft *draft, const ValueSpelling *spelling, PlanAssignment *assignment) {
    const IsaVariable *variable = assignment->variable;
    ArrayStore *store = &draft->plan->store;
    Array *value = &assignment->value;
    if (!value_spells_array(spelling->text))
        return allocate_value(draft, assignment) &&
               fill_array(value, spelling->text, variable->name, store, draft->error);
    if (!value_read_array(spelling, store, value, draft->error) ||
        !value_check_type(value, (IsaLayout){0}, variable->element, "another type", draft->error))
        return false;
    return value->size_bytes <= variable->size_bytes ||
           error_set(draft->error, "'%s' has %u bytes, not %" PRIu64, variable->name, variable->size_bytes,
                     value->size_bytes);
}

static bool read_members(StepDraft *draft, const ValueSpelling *spelling, const char *path,
                         PlanAssignment *assignment) {
    return allocate_value(draft, assignment) &&
           array_select(&assignment->value, path, &draft->plan->arena, &assignment->members, draft->error) &&
           value_fill_view(spelling, &draft->plan->store, &assignment->members, draft->error);
}

// A capture gives a constant the value that it had, since that may hold addresses.
static bool may_be_set(const StepDraft *draft, const IsaVariable *variable) {
    return variable->space != ISA_CONSTANT || draft->step->source->language->has_cuda_terms ||
           strings_contain(&draft->plan->placed_variables, variable->name);
}

static bool assign(StepDraft *draft, const OptionValue *option, const IsaProgram *program) {
    Arena *arena = &draft->plan->arena;
    PlanStep *step = draft->step;
    ValueSpelling spelling = plan_spelling(draft, NULL, option, NULL, NULL);
    const char *path = "";
    if (!option_split_assignment(option->text, &spelling.name, &spelling.text, arena))
        return error_set(draft->error, "expected NAME=VALUE");
    const IsaVariable *variable = find_subject(program, spelling.name, &path, arena);
    if (!variable || plan_has_assigned(step->source->first, option))
        return true;
    if (!may_be_set(draft, variable))
        return error_set(draft->error, "'%s' is a constant, whose value the compiler may have built in",
                         variable->name);
    LIST_PUSH(arena, step->source->first->assigned, *option);
    LIST_PUSH(arena, step->assignments, (PlanAssignment){.subject = spelling.name, .variable = variable});
    PlanAssignment *assignment = &LIST_LAST(step->assignments);
    return *path ? read_members(draft, &spelling, path, assignment)
                 : read_whole(draft, &spelling, assignment);
}

bool plan_assign_variables(StepDraft *draft, const IsaProgram *program) {
    draft->step->program = program;
    LIST_EACH (option, draft->options->variables) {
        if (!assign(draft, option, program))
            return option_blame(option, draft->error);
    }
    return true;
}

uint64_t plan_assignment_span_count(const PlanAssignment *assignment) {
    return assignment->members.is_view ? array_scalar_count(&assignment->members) : 1;
}

MemorySpan plan_assignment_span(const PlanAssignment *assignment, uint64_t index) {
    if (!assignment->members.is_view)
        return (MemorySpan){0, assignment->value.size_bytes};
    IsaField type;
    uint64_t begin = (uint64_t)(array_scalar(&assignment->members, index, &type) - assignment->value.bytes);
    return (MemorySpan){begin, begin + type.size_bytes};
}

bool plan_write_variables(Plan *plan, PlanStep *step, Error *error) {
    const IsaProgram *program = step->program;
    MemoryAllocation **allocations = ARENA_NEW(&plan->arena, MemoryAllocation *, program->variable_count);
    if (!memory_variables_bind(step->launch.variables, program, allocations, error))
        return false;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        if (allocations[i])
            note_target(plan, &program->variables[i], allocations[i]);
    }
    LIST_EACH (assignment, step->assignments) {
        uint8_t *bytes = allocations[assignment->variable - program->variables]->bytes;
        for (uint64_t i = 0; i < plan_assignment_span_count(assignment); i++) {
            MemorySpan span = plan_assignment_span(assignment, i);
            memcpy(bytes + span.begin, assignment->value.bytes + span.begin, span.end - span.begin);
        }
    }
    return true;
}
