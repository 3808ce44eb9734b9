// For programs that print what they see, and whose argument names the part to run.
#pragma once

#include <stdio.h>
#include <string.h>

// Prints a call and its status, and leaves no last error.
#define SHOW(...) (printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), (void)cudaGetLastError())
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
// For a call that should succeed, and says so only if it does not.
#define MUST(...)                                                        \
    do {                                                                 \
        cudaError_t status_ = __VA_ARGS__;                               \
        if (status_)                                                     \
            printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(status_)); \
    } while (0)
#define PART(name)                   \
    if (strcmp(argv[1], #name) == 0) \
    return name(), 0
