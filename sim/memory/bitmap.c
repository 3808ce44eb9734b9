#include "sim/memory/bitmap.h"

void bitmap_clear(BitmapWord *bitmap, uint64_t begin, uint64_t end) {
    for (; begin < end; begin = (begin | 63) + 1) {
        uint64_t bits = bitmap_mask(begin, end);
        if (bits & bitmap_word(bitmap, begin / 64))
            atomic_fetch_and_explicit(&bitmap[begin / 64], ~bits, memory_order_relaxed);
    }
}

uint64_t bitmap_find(const BitmapWord *bitmap, uint64_t begin, uint64_t end, bool value) {
    for (; begin < end; begin = (begin | 63) + 1) {
        uint64_t word = bitmap_word(bitmap, begin / 64),
                 found = (value ? word : ~word) & bitmap_mask(begin, end);
        if (found)
            return begin / 64 * 64 + lowest_bit(found);
    }
    return end;
}
