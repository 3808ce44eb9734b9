// Rewrites the HLSL that glslang would compile wrongly, and in a way that leaves no trace in the SPIR-V.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

// The variable by which some operands are multiplied, for hlsl_remove_marks.
#define HLSL_MARK "simt_one"

typedef struct {
    const char *text;    // NULL if nothing had to change
    bool marks_products; // each `mul(a, b)` has become `mul(a, b) * 1 * 1`, for hlsl_correct_products
} HlslRewrite;

// The text must have no macros left. Every line stays where it was.
HlslRewrite hlsl_rewrite(Arena *arena, const char *text);
