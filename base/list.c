#include "base/list.h"

#include <string.h>

#include "base/alloc.h"

void *list_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_bytes) {
    if (count < *capacity)
        return items;
    uint32_t room = count ? 2 * count : 4;
    void *grown = arena ? arena_alloc(arena, room, item_bytes) : alloc_resize(items, room, item_bytes);
    *capacity = room;
    return arena && count ? memcpy(grown, items, count * item_bytes) : grown;
}
