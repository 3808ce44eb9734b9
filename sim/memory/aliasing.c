// Works out which allocations share host bytes. A window has its root's extent, and bytes that the space owns
// are an extent of their own. That leaves borrowed bytes: a run of those that overlap makes one extent.
#include "base/bits.h"
#include "sim/memory/record.h"

static uintptr_t start_of(const MemoryRecord *record) {
    return (uintptr_t)record->allocation.bytes;
}

static uintptr_t end_of(const MemoryRecord *record) {
    return start_of(record) + record->allocation.size_bytes;
}

static uint32_t first_from(const MemoryRecords *borrowers, uintptr_t start) {
    uint32_t low = 0;
    for (uint32_t high = borrowers->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (start_of(borrowers->items[middle]) < start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Gives new extents to the runs that begin from `start` to `end`. No run may straddle `start`.
static void regroup(const MemoryRecords *borrowers, uintptr_t start, uintptr_t end) {
    MemoryRecord **items = borrowers->items;
    for (uint32_t first = first_from(borrowers, start), next;
         first < borrowers->count && start_of(items[first]) <= end; first = next) {
        uintptr_t run_end = end_of(items[first]);
        for (next = first + 1; next < borrowers->count && start_of(items[next]) < run_end; next++)
            run_end = MAX(run_end, end_of(items[next]));
        for (uint32_t i = first; i < next; i++)
            items[i]->extent =
                (MemoryExtent){items[first]->allocation.bytes, run_end - start_of(items[first])};
    }
}

void aliasing_add(MemoryRecords *borrowers, MemoryRecord *record) {
    uint32_t at = first_from(borrowers, start_of(record));
    records_insert(borrowers, at, record);
    regroup(borrowers, at ? (uintptr_t)borrowers->items[at - 1]->extent.bytes : start_of(record),
            end_of(record));
}

void aliasing_remove(MemoryRecords *borrowers, MemoryRecord *record) {
    uint32_t at = first_from(borrowers, start_of(record));
    while (borrowers->items[at] != record)
        at++;
    records_remove(borrowers, at);
    uintptr_t start = (uintptr_t)record->extent.bytes;
    regroup(borrowers, start, start + record->extent.size_bytes);
}

MemorySpan memory_overlap(const MemoryAllocation *first, MemorySpan first_span,
                          const MemoryAllocation *second, MemorySpan second_span) {
    uintptr_t own = (uintptr_t)first->bytes, other = (uintptr_t)second->bytes;
    uintptr_t begin = MAX(own + first_span.begin, other + second_span.begin);
    uintptr_t end = MIN(own + first_span.end, other + second_span.end);
    return begin < end ? (MemorySpan){begin - own, end - own} : (MemorySpan){0};
}
