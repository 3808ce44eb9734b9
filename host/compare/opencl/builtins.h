// Bodies, in LLVM text, for the built-in functions that PoCL's library or libclc lacks.
#pragma once

#include "base/list.h"
#include "frontend/source/llvm_ir/line.h"
#include "sim/exec/exec.h"

typedef struct {
    Arena *arena;
    bool is_ptx;   // otherwise the module is for PoCL, or is_spirv
    bool is_spirv; // the driver has all of OpenCL's functions, and lacks only ours
    const ExecGrid *grid;
    Text *output;
    LIST(const char *) symbols; // that have been declared or defined
    LIST(const char *) needed;  // declarations of what the bodies call
} Builtins;

// Writes out a module's `declare` line, or a definition in its place.
void builtins_declare(Builtins *builtins, const char *line);
void builtins_finish(Builtins *builtins);

// The token that names the function of a `declare` or `define` line.
uint32_t builtin_name_index(const LlvmLine *line);
// The "sin" in "_Z3sinf".
const char *builtin_plain_name(const char *symbol, size_t symbol_length, size_t *length);
