// Places in SARIF, in the form that GitHub's code scanning needs.
#pragma once

#include <jansson.h>

#include "base/arena.h"

typedef struct {
    const char *path;
    json_int_t line, column; // from 1, the column in bytes; 0 where unknown
    const char *source;      // the line's text, or NULL
} SarifPlace;

// Relative to the current folder for a file within it, and absolute for another. A name that is no file's
// stays.
const char *sarif_path(Arena *arena, const char *path);
// A physicalLocation, which the caller owns. Without a line, it is the file's first.
json_t *sarif_physical_location(Arena *arena, SarifPlace place);
