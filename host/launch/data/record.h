// An element as the kernel's source declares it: which of its scalars are pointers, and what each is called.
#pragma once

#include "isa/signature.h"

// A zeroed Record tells nothing.
typedef struct {
    IsaLayout layout;
    // By field, the way to it from the element: ".position.x", ".weights[2]". It is empty for a field that
    // has no name of its own, such as a group of bit-fields. NULL where the element is no struct.
    const char *const *names;
} Record;

// Takes the names from the layout's source type, if it has one.
Record record_of_layout(IsaLayout layout, Arena *arena);
// The value, or a buffer's element. It tells nothing where the elements come after a shader's header.
Record record_of_param(const IsaParam *param, Arena *arena);
// For a type that no parameter or variable has a layout of. Unions and bit-fields become plain bytes.
Record record_of_type(const IsaSourceType *type, Arena *arena);

bool record_has_pointers(Record record);
// The field that starts at this offset in a row of such elements, or the number of fields.
uint32_t record_field_at(Record record, uint64_t offset_bytes);
