#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/bits.h"
#include "base/os/os.h"
#include "base/unwind.h"

enum {
    WIDEST_TYPE_BYTES = 128, // a long16
    PAGE_BYTES = 4096,
    MAPPED_FROM_BYTES = 64 << 10, // below this, mapping pages costs more than clearing bytes
    HUGE_PAGE_BYTES = 2 << 20,
};

static void *required(void *memory) {
    if (!memory)
        unwind_out_of_memory();
    return memory;
}

void *alloc_zeroed(size_t count, size_t size_bytes) {
    return required(calloc(MAX(count, 1), MAX(size_bytes, 1)));
}

void *alloc_resize(void *memory, size_t count, size_t size_bytes) {
    return required(reallocarray(memory, MAX(count, 1), MAX(size_bytes, 1)));
}

void *alloc_aligned(size_t count, size_t size_bytes) {
    size_t total = round_up(MAX(count * size_bytes, 1), CACHE_LINE_BYTES);
    return memset(required(aligned_alloc(CACHE_LINE_BYTES, total)), 0, total);
}

char *alloc_string(const char *text) {
    return required(strdup(text));
}

void *alloc_sparse_pages(size_t size_bytes) {
    if (size_bytes < MAPPED_FROM_BYTES) {
        size_t alignment = size_bytes < PAGE_BYTES ? WIDEST_TYPE_BYTES : PAGE_BYTES;
        size_t total = round_up(MAX(size_bytes, 1), alignment);
        void *bytes = aligned_alloc(alignment, total);
        return bytes ? memset(bytes, 0, total) : NULL;
    }
    return os_map_pages(size_bytes);
}

void *alloc_pages(size_t size_bytes) {
    void *pages = alloc_sparse_pages(size_bytes);
    if (pages && size_bytes >= HUGE_PAGE_BYTES)
        os_prefer_huge_pages(pages, size_bytes);
    return pages;
}

void free_pages(void *pages, size_t size_bytes) {
    if (size_bytes < MAPPED_FROM_BYTES)
        free(pages);
    else if (pages)
        munmap(pages, size_bytes);
}
