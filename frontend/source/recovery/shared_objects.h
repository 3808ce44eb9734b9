// A `__shared__` object is never constructed or destroyed. nvcc only warns where its type has code for that,
// as cuda::barrier has, and clang refuses it. Such a declaration gets an attribute that says the same.
// nvcc also takes `alignas` after `__shared__`, where clang allows none.
#pragma once

#include "frontend/source/recovery/unit.h"

// Edits the declarations that clang refused in the unit's text, numbered or not. False when there are none.
bool shared_objects_rewrite(Unit *unit, const char *log);
