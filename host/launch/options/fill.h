// What follows the "=" in "float[8]=iota": values that repeat, iota, random, or a fill for each of a struct's
// members, as in "{mass=random, next=null}". Where a scalar has 64 bits, a value may be a pointer: "nodes+2".
#pragma once

#include "host/launch/data/array.h"

// A larger array gets its values only from fill_finish, so that a mistake after it is refused at once.
enum { FILL_AT_ONCE_BYTES = 1 << 20 };

// The text without the braces that may stand around it.
const char *fill_unwrap(const char *text, Arena *arena);
bool fill_names_members(const char *text, Arena *arena);
// "mass=1, position=2,3,4" as ".mass" with "1", and ".position" with "2,3,4".
typedef struct {
    const char *path, *text;
} MemberFill;
typedef LIST(MemberFill) MemberFills;
MemberFills fill_split_members(const char *text, Arena *arena);

bool fill_is_list(const char *text, Arena *arena);
// `text` is NULL for zeros, which makes the pages resident. `name` seeds `random`.
bool fill_array(const Array *array, const char *text, const char *name, ArrayStore *store, Error *error);
// None of the store's arrays may have been released.
void fill_finish(ArrayStore *store);
