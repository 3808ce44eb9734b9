// A box of bytes in some memory: rows, in slices. A plain range is a box of one row.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// No size is 0, but that of a plain range may be. Rows do not overlap, and lie in rising order.
typedef struct {
    size_t offset_bytes;
    size_t size[3];        // bytes, rows and slices
    size_t pitch_bytes[2]; // from row to row, and from slice to slice
} Box;

static inline Box box_of_range(size_t offset_bytes, size_t size_bytes) {
    return (Box){offset_bytes, {size_bytes, 1, 1}, {size_bytes, size_bytes}};
}

static inline size_t box_row_count(const Box *box) {
    return box->size[1] * box->size[2];
}

static inline size_t box_byte_count(const Box *box) {
    return box->size[0] * box_row_count(box);
}

// These give SIZE_MAX where the result would be larger.
size_t box_product(size_t a, size_t b);
size_t box_offset(const size_t position[3], const size_t pitch_bytes[2]);
// From its first byte to its last.
size_t box_extent(const Box *box);

// Rows count on through the slices.
size_t box_row_offset(const Box *box, size_t row);
bool box_overlaps(const Box *a, const Box *b);
// Both have the same size.
void box_copy(void *to_bytes, const Box *to, const void *from_bytes, const Box *from);
