// Rewrites what nvcc and GCC accept and clang has no option for. The user's files stay as they are: clang is
// told to read repaired copies in their place.
#pragma once

#include "base/error.h"
#include "base/string_list.h"

// Set the stem, which begins the path of each copy, and leave the rest zero. Release the arena.
typedef struct {
    const char *stem;
    Arena arena;
    LIST(struct RepairedFile *) files;
    StringList remaps; // "FILE;COPY" for each file that has been changed, as clang's -remap-file takes it
} Repairs;

// Repairs what it can of the errors in a log of clang's. False if that is nothing.
bool repairs_apply(Repairs *repairs, const char *log);
