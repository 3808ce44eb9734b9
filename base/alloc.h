// Heap allocation for bookkeeping, whose size the program's limits bound. These calls never return NULL:
// see unwind.h. Memory whose size a user chooses (buffers) comes from alloc_pages, which can fail.
#pragma once

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

void *alloc_zeroed(size_t count, size_t size_bytes);
void *alloc_resize(void *memory, size_t count, size_t size_bytes);
// Zeroed and aligned to a cache line; release with free.
void *alloc_aligned(size_t count, size_t size_bytes);
char *alloc_string(const char *text);

// Zeroed pages that cost nothing until touched, or NULL when the system refuses. Less than a page is
// aligned for any kernel type. Release them with the same size.
void *alloc_pages(size_t size_bytes);
// The same, for memory of which little may be touched: a huge page would be cleared whole.
void *alloc_sparse_pages(size_t size_bytes);
void free_pages(void *pages, size_t size_bytes);
