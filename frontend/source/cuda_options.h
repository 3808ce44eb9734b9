// The options of nvcc and hipcc that CUDA and HIP take as build options.
#pragma once

#include "frontend/source/options.h"

extern const OptionRule cuda_option_rules[];

// Replaces the options that name architectures, as the rules leave them, by the macros of the one that
// counts.
bool cuda_resolve_architecture(Arena *arena, StringList *options, Error *error);
// Replaces -ftz, which --use_fast_math implies, by the macro that the headers take.
void cuda_resolve_flushing(Arena *arena, StringList *options);
// The compute capability, times ten, that valid build options compile for.
unsigned cuda_architecture_of(Arena *arena, const char *options);
// Adds -arch with this name, unless the options choose an architecture themselves.
void cuda_prefer_architecture(Arena *arena, StringList *options, const char *name);
