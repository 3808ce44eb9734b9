// What must be known of a GLSL or HLSL file before glslang compiles it, found from its words alone.
#pragma once

#include "frontend/source/recipe.h"

// The length of the text up to the end of its #version line, or 0 if it has none.
size_t glsl_version_length(const char *text);
// The functions with [numthreads(...)].
StringList hlsl_entries(Arena *arena, const char *text);
bool hlsl_calls_undeclared(const char *text, const char *function);
// Vulkan's uniforms have no initial values, so glslang drops those of OpenGL's. This gives the text with each
// such uniform as a constant, which is a specialisation constant if it is a scalar. NULL if there is none.
const char *glsl_keep_uniform_initializers(Arena *arena, const char *text);
// Past blanks and comments.
const char *glsl_skip_blanks(const char *at);
