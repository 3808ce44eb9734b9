#include "host/api/opencl/memory/box.h"

#include <stdint.h>
#include <string.h>

static size_t sum(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

size_t box_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

bool box_take_pitches(Call *call, size_t row_pitch, size_t slice_pitch, Box *box) {
    box->pitch_bytes[0] = row_pitch ? row_pitch : box->size[0];
    size_t slice_bytes = box_product(box->pitch_bytes[0], box->size[1]);
    box->pitch_bytes[1] = slice_pitch ? slice_pitch : slice_bytes;
    return REQUIRE(call, box->pitch_bytes[0] >= box->size[0], CL_INVALID_VALUE,
                   "a row pitch of %zu is less than a row's %zu bytes", row_pitch, box->size[0]) &&
           REQUIRE(call, box->pitch_bytes[1] >= slice_bytes, CL_INVALID_VALUE,
                   "a slice pitch of %zu is less than a slice's %zu bytes", slice_pitch, slice_bytes);
}

size_t box_offset(const size_t position[3], const size_t pitch_bytes[2]) {
    return sum(position[0],
               sum(box_product(position[1], pitch_bytes[0]), box_product(position[2], pitch_bytes[1])));
}

size_t box_extent(const Box *box) {
    return box_offset((size_t[]){box->size[0], box->size[1] - 1, box->size[2] - 1}, box->pitch_bytes);
}

size_t box_row_offset(const Box *box, size_t row) {
    return box->offset_bytes + row % box->size[1] * box->pitch_bytes[0] +
           row / box->size[1] * box->pitch_bytes[1];
}

bool box_overlaps(const Box *a, const Box *b) {
    for (size_t a_row = 0, b_row = 0; a_row < box_row_count(a) && b_row < box_row_count(b);) {
        size_t a_begin = box_row_offset(a, a_row), b_begin = box_row_offset(b, b_row);
        if (a_begin + a->size[0] <= b_begin)
            a_row++;
        else if (b_begin + b->size[0] <= a_begin)
            b_row++;
        else
            return true;
    }
    return false;
}

// A program may read a buffer into the very bytes that it uses as its storage.
void box_copy(void *to_bytes, const Box *to, const void *from_bytes, const Box *from) {
    for (size_t row = 0; row < box_row_count(to); row++)
        memmove((char *)to_bytes + box_row_offset(to, row),
                (const char *)from_bytes + box_row_offset(from, row), to->size[0]);
}
