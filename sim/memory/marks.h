// Which bytes of an allocation were ever set. Only one whose traits say `starts_unset` has unset bytes, and a
// window shares the marks of its root. The host marks what it writes; a checked launch marks what it writes.
#pragma once

#include "sim/memory/space.h"

void memory_mark_set(MemoryAllocation *allocation, MemorySpan span);
// For a copy of bytes, whose two spans must not overlap. An allocation that is once wholly set stays so.
void memory_copy_marks(MemoryAllocation *to, uint64_t to_offset, const MemoryAllocation *from,
                       uint64_t from_offset, uint64_t size_bytes);
bool memory_is_all_set(const MemoryAllocation *allocation);
// The first run of unset bytes within a span, or else an empty span.
MemorySpan memory_find_unset(const MemoryAllocation *allocation, MemorySpan span);
// A bit for each of up to 64 bytes that is unset, with the first lowest.
uint64_t memory_unset_bytes(const MemoryAllocation *allocation, uint64_t offset_bytes, unsigned count);
