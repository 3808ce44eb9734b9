#include "sim/memory/shadow.h"

#include "base/alloc.h"
#include "base/unwind.h"

enum { MAPPED_FROM_BYTES = 64 << 10, SPARSE_FROM_BYTES = 512 << 20 };

void *shadow_pages(size_t size_bytes) {
    return size_bytes < SPARSE_FROM_BYTES ? alloc_pages(size_bytes) : alloc_sparse_pages(size_bytes);
}

void *shadow_alloc(ShadowArena *shadows, size_t count, size_t size_bytes) {
    size_t total = count * size_bytes;
    if (total < MAPPED_FROM_BYTES)
        return arena_alloc(&shadows->arena, count, size_bytes);
    LIST_PUSH(&shadows->arena, shadows->mappings, (ShadowMapping){0});
    void *pages = shadow_pages(total);
    if (!pages)
        unwind_out_of_memory();
    LIST_LAST(shadows->mappings) = (ShadowMapping){pages, total};
    return pages;
}

void shadow_release(ShadowArena *shadows) {
    LIST_EACH (mapping, shadows->mappings)
        free_pages(mapping->pages, mapping->size_bytes);
    arena_release(&shadows->arena);
    *shadows = (ShadowArena){0};
}
