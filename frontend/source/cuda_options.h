// The options of nvcc and hipcc that CUDA and HIP take as build options.
#pragma once

#include "frontend/source/options.h"

extern const OptionRule cuda_option_rules[];

// Replaces the options that name architectures, as the rules leave them, by the macros of the one that
// counts. Without any, a source that uses libcu++'s asynchronous copies gets the first that has them.
bool cuda_resolve_architecture(Arena *arena, const char *source, StringList *options, Error *error);
// Replaces -ftz, which --use_fast_math implies, by the macro that the headers take.
void cuda_resolve_flushing(Arena *arena, StringList *options);
// The compute capability, times ten, that valid build options compile for.
unsigned cuda_architecture_of(Arena *arena, const char *source, const char *options);
