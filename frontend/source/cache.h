// Keeps the results of recipes on disk. A cache that is missing, damaged or cannot be written only costs
// time.
//
// It lies in SIMT_CACHE_DIR, or else in simt/ under XDG_CACHE_HOME or ~/.cache. SIMT_CACHE_MB bounds its
// size, and 0 turns it off.
#pragma once

#include "frontend/source/recipe.h"

enum { CACHE_DEFAULT_MB = 256 };

// Runs the recipe, unless its result is stored and all that it depended on is as it was. `output` must be
// empty.
bool cache_run(Recipe *recipe, SourceOutput *output, Error *error);
// For a result that turned out to be of no use: a tool may have silently cut it short on a full disk.
void cache_forget(Recipe *recipe);
