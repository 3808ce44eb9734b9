// Which --arg goes with which parameter. A CUDA struct that holds pointers is one parameter of the source and
// several of the signature, one for each member; it can be given as a whole, or member by member.
#pragma once

#include "host/launch/plan/draft.h"

typedef struct {
    uint32_t index;   // of the parameter
    const char *path; // to some members of its value, such as ".scale"; NULL for all of it
    const char *text;
    const OptionValue *origin;
    bool is_zero; // in place of a text: zeros, or a null pointer
} Binding;

typedef LIST(Binding) Bindings;

// Gives one binding for each parameter that takes an --arg, in order, and after them those with a path.
bool plan_match_arguments(StepDraft *draft, Bindings *bindings);

// arguments.c. The buffer that the text names, or a new one that it spells; NULL on an error.
PlanBuffer *plan_make_buffer(StepDraft *draft, Binding binding, const IsaParam *param);

// textures.c
bool plan_spells_texture(StepDraft *draft, Binding binding, const IsaParam *param);
bool plan_bind_texture(StepDraft *draft, Binding binding, const IsaParam *param);
