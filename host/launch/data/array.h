// A buffer's bytes, with the element type and the shape that a .npy file gives them.
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/text.h"
#include "host/launch/data/record.h"

enum { ARRAY_MAX_RANK = 8 };

// Turns a pointer's text, such as "nodes+2", into its address and back.
typedef struct {
    void *context;
    bool (*parse)(void *context, const char *text, uint64_t *address, Error *error);
    void (*format)(void *context, uint64_t address, Text *text);
} AddressBook;

// Its strings and layout come from an arena. The bytes are aligned, and its own.
typedef struct {
    uint8_t *bytes;
    uint64_t size_bytes;
    IsaLayout element;   // one scalar, or a record's; no fields for plain bytes, which serve as any type
    const char *descr;   // as the .npy file that it came from has it; otherwise NULL
    bool has_utf8_descr; // otherwise it is Latin-1
    uint32_t rank;
    uint64_t shape[ARRAY_MAX_RANK];
    uint32_t component_count;     // where its last axis stands for the scalars of a vector or struct; else 0
    Record record;                // how a kernel sees the same bytes
    const AddressBook *addresses; // optional
    bool is_unset;                // nothing has written it, as with a fresh allocation
    // A view shows some of the scalars of another array, whose bytes it shares from `origin_bytes` on.
    bool is_view;
    uint64_t origin_bytes;
    const char *member_path; // of a view of one member, such as ".at"; otherwise NULL
} Array;

// How arrays are made, and how many bytes they may still take together.
typedef struct {
    Arena *arena;
    uint64_t limit_bytes, used_bytes;
    const AddressBook *addresses;    // optional
    LIST(const char *) read_paths;   // the files that arrays came from
    LIST(struct Fill) waiting_fills; // see fill.h
} ArrayStore;

// In floating point, since a shape may be vast.
double array_size_of_shape(const Array *array);
// Gives zeroed bytes, not yet resident, to an array whose element and shape are set.
bool array_allocate(Array *array, ArrayStore *store, Error *error);
// A row of scalars, still without bytes.
Array array_of_scalars(IsaField type, uint64_t count, Arena *arena);
Array array_of_bytes(uint64_t size_bytes);
// Bytes that the caller keeps, seen as elements of this layout where they make a whole number of them.
Array array_view(void *bytes, uint64_t size_bytes, IsaLayout element, Arena *arena);
// NumPy has no bfloat16, so its files hold one as a 16-bit integer or as two plain bytes. Gives such an array
// the type, if that is what all of `wanted` is.
void array_adopt_bfloat(Array *array, IsaLayout wanted, Arena *arena);
void array_release(Array *array);

// Of the type that it was declared with: 16 for "float4[256]". A pointer's NAME+N counts in these.
uint64_t array_element_bytes(const Array *array);
bool array_holds_records(const Array *array);
// Whether all its scalars are of one type, as a vector's are.
bool layout_is_uniform(IsaLayout layout);
// Likewise, and without padding.
bool layout_is_packed_vector(IsaLayout layout);
IsaLayout layout_of_components(IsaField type, uint32_t component_count, Arena *arena);
// Likewise, but three components take the room of four.
IsaLayout layout_of_vector(IsaField type, uint32_t component_count, Arena *arena);

// The array as one row of scalars, through its records. Plain bytes count as uchar.
uint64_t array_scalar_count(const Array *array);
uint8_t *array_scalar(const Array *array, uint64_t index, IsaField *type);
// Appends "float[64,64]".
void array_format_type(Text *text, const Array *array);
