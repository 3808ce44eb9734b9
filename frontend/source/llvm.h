// The steps that the languages compiled by clang share.
#pragma once

#include "frontend/source/compiler.h"

// The scratch file that holds a module as clang made it.
#define LLVM_OBJECT "object.ll"

// Begins a step that makes LLVM_OBJECT for one of the two builds. The language adds its flags, then the
// source.
void llvm_plan_clang(const Compilation *compilation, Recipe *recipe);
// Adds the user's options, headers and source to that step. The epilogue, unless NULL, follows the source.
bool llvm_plan_source(const Compilation *compilation, const char *epilogue, Recipe *recipe, Error *error);

// From the objects to LLVM_OBJECT.
void llvm_plan_link(Recipe *recipe, const Text *objects, uint32_t object_count);
// From LLVM_OBJECT to SPIR-V.
void llvm_plan_translation(Recipe *recipe, bool optimize);
