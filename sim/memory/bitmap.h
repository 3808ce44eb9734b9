// A bit for each byte of memory. Threads may set and read bits at once, even in one word.
#pragma once

#include <stdatomic.h>

#include "base/bits.h"

typedef _Atomic uint64_t BitmapWord;

static inline uint64_t bitmap_bytes(uint64_t bit_count) {
    return divide_up(bit_count, 64) * sizeof(BitmapWord);
}

static inline uint64_t bitmap_word(const BitmapWord *bitmap, uint64_t index) {
    return atomic_load_explicit(&bitmap[index], memory_order_relaxed);
}

// The bits of the word that holds `begin`, from there up to `end`.
static inline uint64_t bitmap_mask(uint64_t begin, uint64_t end) {
    return low_bits((unsigned)MIN(end - begin, 64)) << begin % 64;
}

static inline void bitmap_set_word(BitmapWord *bitmap, uint64_t index, uint64_t bits) {
    if (bits & ~bitmap_word(bitmap, index))
        atomic_fetch_or_explicit(&bitmap[index], bits, memory_order_relaxed);
}

static inline void bitmap_set(BitmapWord *bitmap, uint64_t begin, uint64_t end) {
    for (; begin < end; begin = (begin | 63) + 1)
        bitmap_set_word(bitmap, begin / 64, bitmap_mask(begin, end));
}

// Up to 64 bits, with the first lowest.
static inline uint64_t bitmap_read(const BitmapWord *bitmap, uint64_t begin, unsigned count) {
    uint64_t bits = bitmap_word(bitmap, begin / 64) >> begin % 64;
    if (begin % 64 + count > 64)
        bits |= bitmap_word(bitmap, begin / 64 + 1) << (64 - begin % 64);
    return bits & low_bits(count);
}

void bitmap_clear(BitmapWord *bitmap, uint64_t begin, uint64_t end);
// The first bit from `begin` on that has the value, or else `end`.
uint64_t bitmap_find(const BitmapWord *bitmap, uint64_t begin, uint64_t end, bool value);
