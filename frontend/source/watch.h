// The files whose change, arrival or removal would change the result of a compilation.
#pragma once

#include <time.h>

#include "frontend/source/recipe.h"

// Either a hash of the contents, or the size and date. The digest of an absent file is zero.
typedef struct {
    uint64_t is_of_contents, digest[2];
} WatchState;

typedef struct {
    const char *path;
    WatchState state;
} Watch;

typedef LIST(Watch) WatchList;

// For a compilation that began at `start`. False when its result must not be kept: a file changed meanwhile,
// or the source depends on the clock or on a file that cannot be told from its text.
bool watch_inputs(Recipe *recipe, const RecipeInputs *inputs, struct timespec start, WatchList *watches);
bool watch_is_unchanged(const char *path, const WatchState *state);
