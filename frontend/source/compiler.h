// What each compiled language provides.
#pragma once

#include "frontend/source/options.h"

typedef struct {
    const SourceRequest *request;
    SourceLanguageId language;
    Text text;          // without a byte order mark or carriage returns
    StringList options; // in the compiler's spelling
    bool is_for_fatbin; // so its variables must be exposed, and it need have no kernel
    const char *unit;   // as in FatbinRequest
    StringList remaps;  // likewise
} Compilation;

typedef struct {
    const OptionRule *options;
    bool (*find_tools)(Arena *arena, const char *paths[TOOL_COUNT], Error *error);
    // Adds the steps from source to SPIR-V.
    bool (*plan)(const Compilation *compilation, Recipe *recipe, Error *error);
    // Adds what it can to the message of a failed compilation. May be NULL.
    void (*advise)(const Compilation *compilation, Error *error);
} Compiler;

extern const Compiler opencl_compiler, cuda_compiler, glslang_compiler;

// The functions of an HLSL file that are kernels; none if it cannot be preprocessed.
StringList glslang_list_entries(const Compilation *compilation, Arena *arena);
// Adds the step from source to LLVM_OBJECT.
bool opencl_plan_object(const Compilation *compilation, Recipe *recipe, Error *error);
// Adds the steps whose result is the text that source_list_templates gives.
bool cuda_plan_template_list(const Compilation *compilation, Recipe *recipe, Error *error);
