#include "host/api/cuda/driver/ranges.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/api/cuda/context.h"

enum { GAP_BYTES = 2 << 20 }; // it keeps an overrun out of the next range

static LIST(MemorySpan) reserved; // in rising order
static uint64_t next_address;     // it moves on, so that a range that was released stays unused for long

// The first range that ends after the address.
static uint32_t index_from(uint64_t address) {
    uint32_t low = 0;
    for (uint32_t high = reserved.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (reserved.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// 0 if there is none from `start` on.
static uint64_t find_room(uint64_t start, uint64_t size_bytes, uint64_t alignment) {
    for (uint64_t end = RANGES_ZONE.end;
         (start = round_up(start, alignment)) < end && size_bytes <= end - start;) {
        uint32_t at = index_from(start);
        if (at == reserved.count || reserved.items[at].begin >= start + size_bytes)
            return start;
        start = reserved.items[at].end + GAP_BYTES;
    }
    return 0;
}

uint64_t ranges_reserve(uint64_t size_bytes, uint64_t alignment, uint64_t hint) {
    alignment = MAX(alignment, GAP_BYTES);
    bool heeds_hint = hint >= RANGES_ZONE.begin && hint < RANGES_ZONE.end;
    uint64_t address =
        find_room(heeds_hint ? hint : MAX(next_address, RANGES_ZONE.begin), size_bytes, alignment);
    address = address ? address : find_room(RANGES_ZONE.begin, size_bytes, alignment);
    if (!CUDA_REQUIRE(address, cudaErrorMemoryAllocation, "there are no %" PRIu64 " addresses in a row left",
                      size_bytes))
        return 0;
    uint32_t at = index_from(address);
    LIST_PUSH(NULL, reserved, (MemorySpan){0});
    memmove(reserved.items + at + 1, reserved.items + at, (reserved.count - 1 - at) * sizeof *reserved.items);
    reserved.items[at] = (MemorySpan){address, address + size_bytes};
    next_address = address + size_bytes + GAP_BYTES;
    return address;
}

void ranges_release(uint64_t address) {
    uint32_t at = index_from(address);
    memmove(reserved.items + at, reserved.items + at + 1, (--reserved.count - at) * sizeof *reserved.items);
}
