#include "host/device/box.h"

#include <stdint.h>
#include <string.h>

static size_t sum(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

size_t box_product(size_t a, size_t b) {
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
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
