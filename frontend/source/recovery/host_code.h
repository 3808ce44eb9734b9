// Repairs a host function that does not compile. It is never run, so all that is worth keeping of it is the
// instances of kernel templates that it launches, itself or through other templates.
#pragma once

#include "base/string_list.h"
#include "frontend/source/recovery/outline.h"

// What repaired code needs to have been declared: a value that converts to any type.
#define HOST_CODE_PRELUDE                                                                               \
    "struct __simt_any { template <class... T> __simt_any(T &&...) {} template <class T> operator T() " \
    "const { __builtin_trap(); } };\n"

// Edits the function so that none of its tokens marked is_faulty remains. `templates` names the templates
// that may lead to a kernel, and `unknown` the names that the compiler does not know. False when nothing of
// the function can be kept.
bool host_code_repair(Arena *arena, TokenList *tokens, const Declaration *function,
                      const StringList *templates, const StringList *unknown);
