// Clang works out a shift of two constants by itself, and makes poison of it when the count is negative or
// too large, before any pass of ours can see it. It does warn, so each shift that it warns about is handed to
// an operator in cuda/simt.cuh, and the file is compiled again.
#pragma once

#include "frontend/source/recovery/unit.h"

// Whether these options of clang's turn those warnings off.
bool shift_counts_are_hushed(const StringList *options);
// Changes the options so that clang gives those warnings in any case.
void shift_counts_force_warnings(Arena *arena, StringList *options);
bool shift_counts_are_in_log(const char *log);
// Whether the text names those warnings, as a pragma that turns them off does.
bool shift_counts_are_named(const char *text, size_t length);
// The same for a source and its headers.
bool shift_counts_may_be_hushed(const char *text, const StringList *headers);
// Edits the shifts that clang warned about in the text of unit_write_numbered. False when there are none.
bool shift_counts_rewrite(Unit *unit, const char *log);
