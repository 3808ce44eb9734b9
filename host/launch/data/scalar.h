// Single numbers, between text and memory. An IsaField gives the type; its offset is the caller's to add.
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "isa/signature.h"

static inline bool scalar_is_float(IsaField type) {
    return type.kind == ISA_FLOAT || type.kind == ISA_BFLOAT;
}

// Signedness does not count: the bits are the same, and SPIR-V need not record it. An integer may also hold
// the bits of a bfloat16.
static inline bool scalar_types_are_alike(IsaField a, IsaField b) {
    return a.size_bytes == b.size_bytes && (a.kind == ISA_FLOAT) == (b.kind == ISA_FLOAT);
}

// Decimal or 0x hexadecimal, with nothing around it.
bool scalar_parse_count(const char *text, uint64_t *count);
// A C type's name such as "uint", or a vector's such as "float4". "bfloat16" is a scalar.
bool scalar_parse_type(const char *name, IsaField *type, uint32_t *component_count);
const char *scalar_type_name(IsaField type);

// Refuses a value that the type cannot hold.
bool scalar_parse(const char *text, IsaField type, void *bytes, Error *error);
// A finite number of the type's kind, integer or float, but not held to its range: a step may be negative,
// and an upper end may lie just past the type.
bool scalar_parse_wide(const char *text, IsaField type, long double *value, Error *error);
// Floats get at most `digits` significant digits; 0 asks for as few as read back to the same value.
void scalar_format(Text *text, IsaField type, const void *bytes, int digits);
// A long double holds every 64-bit integer, where a double would round.
long double scalar_load(IsaField type, const void *bytes);
// An integer wraps.
void scalar_store(IsaField type, void *bytes, long double value);
// How many floats of this type lie from one to the other: 0 for two NaNs, UINT64_MAX for one.
uint64_t scalar_ulp_distance(IsaField type, const void *first, const void *second);
