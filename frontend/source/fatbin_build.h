// Makes fat binaries (fatbin.h) from CUDA or HIP. Any thread may call.
#pragma once

#include "frontend/source/fatbin.h"

typedef struct {
    SourceRequest source; // its `optimize` is ignored, and so is its path's ending
    bool is_hip;
    // For relocatable code, a name of letters and digits that no other unit of the program has. Else NULL.
    const char *unit;
    uint32_t max_registers;
    StringList remaps; // "FILE;COPY" for each file in whose place the compiler is to read another
} FatbinRequest;

// Compiles both builds side by side. `output->code` gets the image. A kernel that does not compile is an
// error, though the rest of its file does. Release the output whether or not this succeeds.
bool fatbin_compile(const FatbinRequest *request, SourceOutput *output, Error *error);
// Joins relocatable ones into an executable one, in the same way.
bool fatbin_link(const Fatbin *units, uint32_t unit_count, SourceOutput *output, Error *error);

// One build of each, for fatbin_build.c alone.
bool source_compile_for_fatbin(const FatbinRequest *request, SourceOutput *output, Error *error);
bool source_link_for_fatbin(const Text *objects, uint32_t object_count, bool optimize, SourceOutput *output,
                            Error *error);
