// A reader turns one input format into kernels. It lists their signatures when a module is loaded, and later
// builds one at a time with builder/builder.h. All that follows is the same for every format.
//
// The functions run on the compiler's own thread, and report an error with FAIL(module->failure, ...), which
// does not return. So a reader keeps its memory in arenas.
#pragma once

#include "base/text.h"
#include "frontend/ir/build.h"

typedef struct FrontendModule FrontendModule;

typedef struct {
    Arena arena; // lasts as long as the module, and counts toward its limit
    Failure *failure;
    const char *path;
    // The reader sets these:
    const IsaSignature *kernels;
    uint32_t kernel_count;
    void *state;
} ReaderModule;

typedef struct {
    // `input` is what frontend_read was given, and lasts only for the call.
    void (*read)(ReaderModule *module, const void *input);
    // The builder is at the start of an empty function. Every block that the reader adds must be ended.
    void (*build)(ReaderModule *module, uint32_t kernel_index, IrBuilder *builder);
    // The rest may be NULL. This sets a constant that the signatures list, and makes them anew.
    void (*specialize)(ReaderModule *module, uint32_t id, uint64_t bits);
    void (*list_warnings)(const ReaderModule *module, Text *log);
    // Frees what is not in the module's arena, also after `read` has failed.
    void (*release)(ReaderModule *module);
} FrontendReader;

// The path is that of the file which the user named, for messages. NULL on an error.
FrontendModule *frontend_read(const FrontendReader *reader, const char *path, const void *input,
                              Error *error);
