// What the files that build a plan share.
#pragma once

#include "host/launch/plan/plan.h"

// A step while it is being built.
typedef struct {
    Plan *plan;
    PlanStep *step;
    const LaunchOptions *options;
    ExecArgument *arguments;
    PlanDescriber *describe; // or NULL
    void *describer_context;
    Error *error;
} StepDraft;

// The plan takes over the array. A name that is taken gets a number.
PlanBuffer *plan_add_buffer(Plan *plan, const char *name, Array array);
__attribute__((format(printf, 2, 3))) void plan_warn(Plan *plan, const char *format, ...);

// source.c
bool plan_choose_source(StepDraft *draft);

// kernel.c
bool plan_choose_kernel(StepDraft *draft);
bool plan_choose_grid(StepDraft *draft);

// arguments.c
bool plan_declare_buffers(StepDraft *draft);
bool plan_bind_arguments(StepDraft *draft);
void plan_bind_buffer(StepDraft *draft, uint32_t param_index, PlanBuffer *buffer);
bool plan_mark_read_only(StepDraft *draft);
// By a declared name, or else by one of the step's parameters. NULL where there is none.
const PlanBuffer *plan_find_buffer(const StepDraft *draft, const char *name);
// Adds the kernel's signature to the error's message. Returns false.
bool plan_show_signature(StepDraft *draft);

// limits.c
// For a launch that has been prepared.
bool plan_check_limits(StepDraft *draft, const LaunchPass passes[LAUNCH_BUILD_COUNT]);

// variables.c
// Takes the --variable options that no earlier step took, for the variables that the program has.
bool plan_assign_variables(StepDraft *draft, const IsaProgram *program);
bool plan_has_assigned(const PlanSource *source, const OptionValue *option);

// expectations.c reads them, and run.c judges them.
bool plan_read_expectations(StepDraft *draft);
