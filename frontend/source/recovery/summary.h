// Tells the user what was left out of a file, and why.
#pragma once

#include "frontend/source/recovery/pruning.h"

// Appends one line.
void summary_note(const Pruning *pruning, const char *path, Text *text);
// The whole message for a kernel that cannot run because of this omission.
const char *summary_refusal(const Unit *unit, const Omission *omission);
// The compiler's error, and after it the headers that are missing, if any.
const char *summary_error(const Unit *unit, const char *error);
