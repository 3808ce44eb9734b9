#include "sim/memory/marks.h"

#include "sim/memory/record.h"

// NULL if all of the root is known to be set.
static BitmapWord *bits_of(const MemoryAllocation *allocation) {
    const MemoryRecord *root = memory_record(allocation->root);
    return root->known_set_bytes < root->allocation.size_bytes ? root->set_bits : NULL;
}

void memory_mark_set(MemoryAllocation *allocation, MemorySpan span) {
    MemoryRecord *root = memory_record(allocation->root);
    BitmapWord *bits = bits_of(allocation);
    if (!bits || memory_span_is_empty(span))
        return;
    uint64_t size_bytes = root->allocation.size_bytes;
    if (span.end - span.begin == size_bytes) {
        root->known_set_bytes = size_bytes;
        return;
    }
    bitmap_set(bits, allocation->offset_bytes + span.begin, allocation->offset_bytes + span.end);
    root->known_set_bytes = bitmap_find(bits, root->known_set_bytes, size_bytes, false);
}

void memory_copy_marks(MemoryAllocation *to, uint64_t to_offset, const MemoryAllocation *from,
                       uint64_t from_offset, uint64_t size_bytes) {
    MemoryRecord *root = memory_record(to->root);
    BitmapWord *bits = bits_of(to);
    uint64_t end = from_offset + size_bytes, shift = to_offset - from_offset;
    for (uint64_t at = from_offset; bits && at < end;) {
        MemorySpan unset = memory_find_unset(from, (MemorySpan){at, end});
        if (memory_span_is_empty(unset)) {
            memory_mark_set(to, (MemorySpan){at + shift, end + shift});
            return;
        }
        uint64_t start = to->offset_bytes + shift;
        bitmap_set(bits, start + at, start + unset.begin);
        bitmap_clear(bits, start + unset.begin, start + unset.end);
        root->known_set_bytes = MIN(root->known_set_bytes, start + unset.begin);
        at = unset.end;
    }
}

bool memory_is_all_set(const MemoryAllocation *allocation) {
    const MemoryRecord *root = memory_record(allocation->root);
    return !root->set_bits || root->known_set_bytes >= allocation->offset_bytes + allocation->size_bytes;
}

MemorySpan memory_find_unset(const MemoryAllocation *allocation, MemorySpan span) {
    const BitmapWord *bits = bits_of(allocation);
    if (!bits)
        return (MemorySpan){0};
    uint64_t start = allocation->offset_bytes, end = start + span.end;
    uint64_t begin = bitmap_find(bits, start + span.begin, end, false);
    return (MemorySpan){begin - start, bitmap_find(bits, begin, end, true) - start};
}

uint64_t memory_unset_bytes(const MemoryAllocation *allocation, uint64_t offset_bytes, unsigned count) {
    const BitmapWord *bits = bits_of(allocation);
    return bits ? ~bitmap_read(bits, allocation->offset_bytes + offset_bytes, count) & low_bits(count) : 0;
}
