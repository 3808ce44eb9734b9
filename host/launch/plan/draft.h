// What the files that build a plan share.
#pragma once

#include "host/launch/options/value.h"
#include "host/launch/plan/plan.h"

// A step while it is being built.
typedef struct StepDraft {
    Plan *plan;
    PlanStep *step;
    const LaunchOptions *options;
    ExecArgument *arguments;
    PlanDescriber *describe; // or NULL
    void *describer_context;
    Error *error;
} StepDraft;

__attribute__((format(printf, 2, 3))) void plan_warn(Plan *plan, const char *format, ...);

// source.c
bool plan_choose_source(StepDraft *draft);

// kernel.c
bool plan_choose_kernel(StepDraft *draft);
bool plan_choose_grid(StepDraft *draft);

// buffers.c
bool plan_declare_buffers(StepDraft *draft);
// The plan takes over the array. A name that is taken gets a number.
PlanBuffer *plan_add_buffer(StepDraft *draft, const char *name, const char *numbered_name, Array array);
// By a declared name, or else by one of the step's parameters. NULL where there is none.
PlanBuffer *plan_find_buffer(const StepDraft *draft, const char *name);
// The buffer that a text such as "nodes[2].next" starts with; `path` gets the rest. NULL on an error.
PlanBuffer *plan_find_subject(const StepDraft *draft, const char *subject, const char **path);
// Once every step has its arguments, so that what each buffer's members are called is known.
bool plan_apply_member_setting(StepDraft *draft, const OptionValue *option);
bool plan_param_is_called(const IsaParam *param, const char *name);
bool plan_is_identifier(const char *text);

// allocations.c
bool plan_place_declared(StepDraft *draft);
bool plan_place_buffer(StepDraft *draft, PlanBuffer *buffer, MemoryTraits traits);

// pointers.c
AddressBook plan_address_book(Plan *plan);
PlanTarget plan_buffer_target(const PlanBuffer *buffer);
// These read the two parts of "nodes+2".
const char *plan_pointer_name(const char *text, Arena *arena);
bool plan_pointer_offset(const char *text, PlanTarget target, uint64_t *offset_bytes, Arena *arena,
                         Error *error);

// types.c
// A value that may name any of the source's structs. `param` is optional.
ValueSpelling plan_spelling(StepDraft *draft, const char *text, const OptionValue *origin, const char *name,
                            const IsaParam *param);
// The build that has all of the step's variables. NULL on an error, and in a plan that is only described.
const IsaProgram *plan_step_program(const StepDraft *draft);

// arguments.c
bool plan_bind_arguments(StepDraft *draft);
void plan_bind_buffer(StepDraft *draft, uint32_t param_index, PlanBuffer *buffer, uint64_t offset_bytes);
bool plan_mark_read_only(StepDraft *draft);
// Adds the kernel's signature to the error's message. Returns false.
bool plan_show_signature(StepDraft *draft);

// limits.c
// For a launch that has been prepared.
bool plan_check_limits(StepDraft *draft, const LaunchPass passes[LAUNCH_BUILD_COUNT]);

// variables.c
// Takes the --variable options that no earlier step took, for the variables that the program has.
bool plan_assign_variables(StepDraft *draft, const IsaProgram *program);
bool plan_has_assigned(const PlanSource *source, const OptionValue *option);
bool plan_write_variables(Plan *plan, PlanStep *step, Error *error);
bool plan_place_variable(StepDraft *draft, const char *name, uint64_t address);
bool plan_variable_target(StepDraft *draft, const char *name, PlanTarget *target);

// expectations.c reads them, and run.c judges them.
bool plan_read_expectations(StepDraft *draft);
