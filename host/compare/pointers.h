// A real device has addresses of its own. Pointers in a plan's buffers, values and variables are translated
// on the way there, and those in its results on the way back. What cannot be translated is refused, with the
// cause.
#pragma once

#include "host/compare/run.h"

// Whether the device must be given addresses, and not only whole buffers. Ask once the simulation has run.
bool pointers_are_used(const Run *run);
// Before anything is sent.
bool pointers_check(const Run *run, Error *error);

// These two are for the process that drives the device, whose copy of the plan and of the inputs they may
// change. `addresses` has the device's for each buffer, or 0 where it has none.
bool pointers_send(Run *run, const uint64_t *addresses, Arena *arena, Error *error);
void pointers_receive(const Run *run, const uint64_t *addresses);

// Afterwards, for a pointer that a kernel left in a buffer of another type, where nobody looked for one.
bool pointers_check_results(const Run *run, Error *error);
