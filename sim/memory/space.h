// The global memory of one simulated GPU: a table of allocations at flat addresses that last from launch to
// launch. The same calls in the same order give the same addresses in every run. Any thread may call.
//
// An allocation's address is separate from the host bytes that hold its contents, except that a host-visible
// allocation lies at its own host pointer. The space chooses no address below 2^32, which leaves those for
// 32-bit windows onto local and private memory, and none is from 2^48 on, where the tagged pointers of
// isa/program.h lie.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef struct MemorySpace MemorySpace;

typedef struct {
    uint64_t begin, end; // in bytes; empty unless begin < end
} MemorySpan;

// What an allocation is, besides its size. Zero is the usual case of each.
typedef struct {
    const char *name;        // for messages: "weights". Copied; may be NULL
    const char *origin;      // where it was made: "main.cu:12". Likewise
    uint32_t element_bytes;  // lets messages count in elements where no parameter gives a type
    bool is_host_visible;    // managed, mapped or registered: its address is its host pointer
    bool is_pinned;          // host-visible, and in the host's own memory, across the bus
    bool is_read_only;       // to kernels
    bool is_write_only;      // the host promised that kernels do not read it
    bool is_constant;        // it is in constant memory, and so read-only
    bool starts_unset;       // keep track of which bytes were ever set; see marks.h
    bool belongs_to_program; // a host program owns it, and may do without members that a kernel leaves unset
    void *owner;             // the caller's own object
    const struct MemoryVariables *variables; // the set that it is a variable of, or NULL
    uint32_t heap_entry; // of a block that a kernel allocated, its number in heap.h; otherwise 0
} MemoryTraits;

typedef struct {
    uint64_t size_bytes; // may be 0
    void *host_bytes;    // borrowed until the allocation is freed and no longer held; NULL for new zeros
    uint64_t address;    // 0 to have one chosen; a capture asks for the one that it recorded
    MemoryTraits traits;
} MemoryRequest;

// Only `is_freed` and `freed_at` ever change.
typedef struct MemoryAllocation {
    uint64_t address, size_bytes;
    uint8_t *bytes;
    uint64_t physical_address; // for the caches: allocations lie there one after another, without gaps
    MemoryTraits traits;
    struct MemoryAllocation *root; // the allocation that this is a window on, or else itself
    uint64_t offset_bytes;         // within the root
    bool has_gaps;                 // false where the host chose the address, so that another may adjoin it
    atomic_bool is_freed;          // unless it was held before that, its bytes are gone
    const char *freed_at;          // may be NULL
} MemoryAllocation;

MemorySpace *memory_space_create(void);
// Frees every allocation. None may still be held.
void memory_space_destroy(MemorySpace *space);

// NULL on an error. The result is valid until it is freed, and then for as long as it is held.
MemoryAllocation *memory_allocate(MemorySpace *space, const MemoryRequest *request, Error *error);
// A window, such as an OpenCL sub-buffer, shares a span of another allocation's bytes, and keeps those alive.
// It has an address, bounds and traits of its own. The span must lie within the parent. `address` is as in a
// request.
MemoryAllocation *memory_allocate_window(MemorySpace *space, MemoryAllocation *parent, MemorySpan span,
                                         uint64_t address, const MemoryTraits *traits, Error *error);
// The allocation stays in quarantine for the next MEMORY_QUARANTINE_COUNT frees: its address is not used
// again, and memory_find still names it. `freed_at` is copied, and may be NULL.
void memory_free(MemorySpace *space, MemoryAllocation *allocation, const char *freed_at);
enum { MEMORY_QUARANTINE_COUNT = 1024 };

// The allocation that an address belongs to: the one that holds it, or in whose gaps it lies. It may be a
// freed one. NULL if there is none; otherwise the result is held, and the caller drops it.
MemoryAllocation *memory_find(MemorySpace *space, uint64_t address);
// A hold keeps an allocation and its bytes in being, even if another thread frees it.
MemoryAllocation *memory_hold(MemoryAllocation *allocation);
void memory_drop(MemoryAllocation *allocation);

static inline bool memory_contains(const MemoryAllocation *allocation, uint64_t address,
                                   uint64_t size_bytes) {
    uint64_t offset_bytes = address - allocation->address;
    return offset_bytes <= allocation->size_bytes && size_bytes <= allocation->size_bytes - offset_bytes;
}

// Calls `visit` for each live allocation, oldest first. It must not call back into the space.
void memory_each(MemorySpace *space, void (*visit)(void *context, MemoryAllocation *allocation),
                 void *context);
// Of the live allocations, without windows.
uint64_t memory_used_bytes(MemorySpace *space);
bool memory_has_host_visible(MemorySpace *space);

// Allocations alias when they share host bytes: a window does with its root, and borrowed bytes may overlap.
// An extent is a stretch of host memory that holds an allocation and all that alias it. Whatever shadows
// memory is kept by extent, and so needs to know nothing more of aliasing.
typedef struct {
    uint8_t *bytes;
    uint64_t size_bytes;
} MemoryExtent;

MemoryExtent memory_extent(const MemoryAllocation *allocation);
// The part of a span of `first` that is also in a span of `second`, counted from the start of `first`.
MemorySpan memory_overlap(const MemoryAllocation *first, MemorySpan first_span,
                          const MemoryAllocation *second, MemorySpan second_span);

static inline bool memory_span_is_empty(MemorySpan span) {
    return span.begin >= span.end;
}

// The least span that holds both.
static inline MemorySpan memory_span_join(MemorySpan a, MemorySpan b) {
    if (memory_span_is_empty(a) || memory_span_is_empty(b))
        return memory_span_is_empty(a) ? b : a;
    return (MemorySpan){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}
