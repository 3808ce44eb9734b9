// Finds the compilers on PATH.
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    TOOL_CLANG,
    TOOL_OPT,
    TOOL_LLVM_LINK,
    TOOL_LLC,
    TOOL_LLVM_SPIRV,
    TOOL_GLSLANG,
    TOOL_SPIRV_OPT,
    TOOL_COUNT
} Tool;

// Each fills in the paths of its own tools. The error names the package to install.
// LLVM's tools all come from one version, since they read each other's bitcode.
bool tools_find_llvm(Arena *arena, const char *paths[TOOL_COUNT], Error *error);
// All of them but clang.
bool tools_find_llvm_backend(Arena *arena, const char *paths[TOOL_COUNT], Error *error);
// The same, of that version and no other.
bool tools_find_llvm_backend_of(Arena *arena, unsigned version, const char *paths[TOOL_COUNT], Error *error);
// One that is not LLVM's.
bool tools_find(Arena *arena, Tool tool, const char *paths[TOOL_COUNT], Error *error);
// The major version of a clang that was found; 0 if it will not say.
unsigned tools_clang_version(const char *path);
