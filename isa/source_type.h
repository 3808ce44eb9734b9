// A type as the source declares it. It tells what machine types cannot: names, signedness, and which bytes of
// a struct are members, bit-fields, parts of a union or padding.
//
// Types form a graph whose only cycles go through pointers. Every member lies within its struct.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/text.h"

typedef enum {
    ISA_SOURCE_OPAQUE, // void, a function, a struct that is only declared, or a type that is badly described
    ISA_SOURCE_SCALAR,
    ISA_SOURCE_ENUM,
    ISA_SOURCE_POINTER, // or a reference
    ISA_SOURCE_ARRAY,
    ISA_SOURCE_VECTOR,
    ISA_SOURCE_STRUCT,
    ISA_SOURCE_UNION,
    ISA_SOURCE_ALIAS, // a typedef, or its target with qualifiers
} IsaSourceKind;

enum { ISA_CONST_TYPE = 1, ISA_VOLATILE_TYPE = 2, ISA_RESTRICT_TYPE = 4 };

typedef struct IsaSourceType IsaSourceType;

typedef struct {
    const char *name; // empty for a base class, or an anonymous struct or union
    const IsaSourceType *type;
    uint64_t offset_bits, size_bits;
    bool is_bit_field;
    bool is_filler; // declared only to take up room, as `int pad` is
} IsaSourceMember;

typedef struct {
    const char *name;
    uint64_t bits;
} IsaEnumerator;

struct IsaSourceType {
    IsaSourceKind kind;
    const char *name; // without its namespace; empty where it has none
    uint32_t size_bytes;
    uint8_t scalar_kind;         // the IsaScalarKind of a scalar, an enum or a pointer
    uint8_t qualifiers;          // of an alias
    bool is_solid;               // it has no padding, filler or union, so every bit needs a value
    const IsaSourceType *target; // of a pointer or an alias; the element of an array or a vector
    uint32_t length;             // how many elements, members or enumerators it has
    const IsaSourceMember *members;
    const IsaEnumerator *enumerators;
};

// What lies at one bit of a type.
typedef struct {
    const IsaSourceType *leaf; // the innermost part, which in a union is of its first member there; or NULL
    uint64_t offset_bits, size_bits; // of the leaf, within the whole
    bool is_bit_field, is_filler;
    bool is_in_array;                              // one that is a member of a struct
    uint32_t union_offset_bytes, union_size_bytes; // of the outermost union around it, or zeros
} IsaSourcePlace;

extern const IsaSourceType isa_void_type;

// Without typedefs and qualifiers.
const IsaSourceType *isa_source_bare(const IsaSourceType *type);
// Those that the type has itself or through typedefs.
unsigned isa_source_qualifiers(const IsaSourceType *type);
// The bare type, or the bare innermost element of an array.
const IsaSourceType *isa_source_innermost(const IsaSourceType *type);
// Which of the 64 bits from an offset belong to members. The offset may be negative, or reach past the end.
uint64_t isa_source_member_bits(const IsaSourceType *type, int64_t offset_bits);
// Appends the way there to `path`, which may be NULL: ".corners[2].x". The path ends at a union.
IsaSourcePlace isa_source_place(const IsaSourceType *type, uint64_t offset_bits, Text *path);
// The copy's pointers all point to void.
const IsaSourceType *isa_source_copy(Arena *arena, const IsaSourceType *type);
// Finishes a shallow copy: moves its names and lists into the arena, and has each type that it names copied.
typedef const IsaSourceType *IsaTypeCopier(void *context, const IsaSourceType *type);
void isa_source_adopt(Arena *arena, IsaSourceType *type, IsaTypeCopier *copy, void *context);
