// Which slice and set a line falls in depends on its number, and so does a launch's time, a little. A launch
// into an empty L2 must take the same time whatever else is allocated. So its allocations are placed from
// line 0 on, in the order of its variables and parameters, with private memory after them. They stay there.
// All others lie by their physical addresses, in the upper half of the line numbers. Past 2^32 lines the
// numbers wrap, which can only turn a miss into a hit.
#include "sim/timing/l2_contents.h"

#include <stdlib.h>

#include "base/unwind.h"

enum { PLACEMENT_ALIGNMENT_BYTES = 4096 };
#define FIRST_UNPLACED_LINE (UINT32_C(1) << 31)

static void destroy(void *contents) {
    timing_l2_destroy(contents);
}

static TimingL2 *create(const Gpu *gpu, void *(*allocate)(size_t size_bytes)) {
    TimingL2 *contents = alloc_zeroed(1, sizeof *contents);
    Cleanup owned;
    cleanup_push(&owned, destroy, contents);
    contents->gpu = *gpu;
    contents->tags = allocate(l2_tag_bytes(gpu));
    if (!contents->tags)
        unwind_out_of_memory();
    contents->l2 = l2_make(&contents->gpu, contents->tags);
    cleanup_pop(&owned);
    return contents;
}

TimingL2 *timing_l2_create(const Gpu *gpu) {
    return create(gpu, alloc_pages);
}

TimingL2 *l2_contents_create_sparse(const Gpu *gpu) {
    return create(gpu, alloc_sparse_pages);
}

void timing_l2_destroy(TimingL2 *contents) {
    if (!contents)
        return;
    l2_release(&contents->l2);
    free_pages(contents->tags, l2_tag_bytes(&contents->gpu));
    free(contents->placements.items);
    free(contents);
}

static uint32_t line_bytes(const TimingL2 *contents) {
    return contents->gpu.sector_bytes * contents->gpu.line_sectors;
}

static const Placement *find_placement(const TimingL2 *contents, const MemoryAllocation *allocation) {
    LIST_EACH (placement, contents->placements) {
        if (placement->physical_address == allocation->root->physical_address)
            return placement;
    }
    return NULL;
}

void l2_contents_place(TimingL2 *contents, const MemoryAllocation *allocation) {
    const MemoryAllocation *root = allocation->root;
    if (!root->size_bytes || find_placement(contents, root))
        return;
    LIST_PUSH(NULL, contents->placements, (Placement){root->physical_address, contents->first_private_line});
    contents->first_private_line +=
        (uint32_t)(round_up(root->size_bytes, PLACEMENT_ALIGNMENT_BYTES) / line_bytes(contents));
}

uint32_t l2_contents_line(const TimingL2 *contents, const MemoryAllocation *allocation,
                          uint64_t offset_bytes) {
    const Placement *placement = find_placement(contents, allocation);
    if (placement)
        return placement->first_line +
               (uint32_t)((allocation->offset_bytes + offset_bytes) / line_bytes(contents));
    return FIRST_UNPLACED_LINE +
           (uint32_t)((allocation->physical_address + offset_bytes) / line_bytes(contents));
}

// Of a copy much larger than L2, only the end can stay there, and that puts out all that was there before.
void timing_l2_touch(TimingL2 *contents, const MemoryAllocation *allocation, MemorySpan span, bool is_write) {
    if (memory_span_is_empty(span))
        return;
    const Gpu *gpu = &contents->gpu;
    contents->is_used = true;
    span.begin = span.end - MIN(span.end - span.begin, 2 * (uint64_t)gpu->l2_bytes);
    uint32_t line = l2_contents_line(contents, allocation, span.begin);
    uint64_t sector = (allocation->offset_bytes + span.begin) / gpu->sector_bytes;
    uint64_t end_sector = divide_up(allocation->offset_bytes + span.end, gpu->sector_bytes);
    for (unsigned first = sector % gpu->line_sectors; sector < end_sector; first = 0) {
        unsigned count = (unsigned)MIN(gpu->line_sectors - first, end_sector - sector);
        l2_install(&contents->l2, line++, (unsigned)low_bits(count) << first, is_write);
        sector += count;
    }
}
