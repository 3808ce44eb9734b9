// The list of a program's launches that have been captured into one folder. It is a text file there, to which
// any process of the program appends: on each line a launch's number, and its launch file's path from there.
#pragma once

#include "base/error.h"
#include "base/list.h"

typedef struct {
    uint64_t number;
    const char *path;
} CapturedLaunch;

typedef LIST(CapturedLaunch) CapturedLaunches;

// Empties it, and makes the folder if need be.
bool capture_index_create(const char *folder, Error *error);
// The launch file lies in a folder of its own, which has the number for its name.
bool capture_index_add(const char *folder, CapturedLaunch launch, Error *error);
// In the order of their numbers.
bool capture_index_read(const char *folder, Arena *arena, CapturedLaunches *launches, Error *error);
