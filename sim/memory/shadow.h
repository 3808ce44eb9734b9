// Storage for what is kept beside memory, of which a launch may touch little: it costs only where it is used.
#pragma once

#include "base/list.h"

// Zeroed pages for free_pages, or NULL. Huge pages are faster, but each is cleared whole at its first touch,
// so the largest sizes get ordinary ones.
void *shadow_pages(size_t size_bytes);

typedef struct {
    void *pages;
    size_t size_bytes;
} ShadowMapping;

// An arena that maps large blocks. A zeroed one is empty.
typedef struct {
    Arena arena;
    LIST(ShadowMapping) mappings;
} ShadowArena;

// Zeroed. Unwinds if the system refuses.
void *shadow_alloc(ShadowArena *shadows, size_t count, size_t size_bytes);
void shadow_release(ShadowArena *shadows);
