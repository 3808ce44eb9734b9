// An array's scalars by the names that the source gives them: choosing some by a path, and printing them.
#pragma once

#include "host/launch/data/array.h"

// Gives the array the kernel's view of its elements, unless it has one or is no whole number of them.
void array_adopt_record(Array *array, Record record);

// A view of the scalars that a path names: "[2]", "[2].next", or ".mass" for that member of every element.
bool array_select(const Array *whole, const char *path, Arena *arena, Array *part, Error *error);
// Scalar by scalar, so that padding and members outside a view stay. Both must have as many, of like types.
bool array_copy_scalars(const Array *to, const Array *from, Error *error);

bool array_scalar_is_pointer(const Array *array, uint64_t index);
// Appends where a scalar is in its buffer: "y[5]", or "nodes[2].next".
void array_format_place(Text *text, const char *name, const Array *array, uint64_t index);
// Appends a scalar of `bytes`, which are laid out like the array's: a number as scalar_format writes it, and
// a pointer as "nodes+2".
void array_format_scalar(Text *text, const Array *array, const uint8_t *bytes, uint64_t index, int digits);
// Whether it is best shown as structs. CUDA's float4 is a struct too, and is not.
bool array_has_structs(const Array *array);
uint64_t array_struct_count(const Array *array);
// Appends "{mass=1, next=nodes+2}", cut short with "..." once it has grown to about `room` characters.
void array_format_struct(Text *text, const Array *array, uint64_t index, int digits, size_t room);
