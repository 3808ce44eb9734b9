// What the fuzzers of kernel formats do with an input once it is read.
#pragma once

#include "frontend/frontend.h"

// Compiles each kernel in both builds, runs it, and destroys the module. For NULL, it checks that the error
// is a proper refusal, and returns false.
bool fuzz_try_module(FrontendModule *module, const Error *error);
