// Why something could not be done: a code for the calling program, and words for its user. Library code fills
// one in and returns; it never exits.
#pragma once

#include <stdbool.h>

typedef enum {
    ERROR_INVALID = 1,   // an argument, an option or a file's contents are wrong
    ERROR_SYSTEM,        // the operating system refused, or a program that we run is missing or broke
    ERROR_COMPILE,       // a source or a module does not compile, or uses something that we lack
    ERROR_LIMIT,         // it is past a limit of the simulated GPU or of ours
    ERROR_OUT_OF_MEMORY, // the host's or the simulated GPU's
} ErrorCode;

typedef struct {
    ErrorCode code;
    char message[8192];
} Error;

__attribute__((format(printf, 3, 4))) void error_format(Error *error, ErrorCode code, const char *format,
                                                        ...);

// These are false, so that `return error_set(...)` ends a function that reports success as a bool.
#define error_set_as(...)          \
    __extension__({                \
        error_format(__VA_ARGS__); \
        false;                     \
    })
#define error_set(error, ...) error_set_as(error, ERROR_INVALID, __VA_ARGS__)
// Keeps a callee's code. The arguments may include error->message, to put context around it.
#define error_reword(error, ...) error_set_as(error, (error)->code, __VA_ARGS__)
