#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/text.h"

// Chunks grow with the arena, since each is cleared whole and a small launch makes a dozen arenas.
enum { FIRST_CHUNK_BYTES = 2 << 10, MAX_CHUNK_BYTES = 64 << 10 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    alignas(max_align_t) char bytes[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t size_bytes) {
    ArenaBudget *budget = arena->budget;
    if (budget && budget->held_bytes + size_bytes > budget->max_bytes)
        budget->on_excess(budget->context);
    ArenaChunk *chunk = alloc_zeroed(1, sizeof *chunk + size_bytes);
    if (budget)
        budget->held_bytes += size_bytes;
    arena->held_bytes += size_bytes;
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size_bytes) {
    size_t total = round_up(MAX(count * size_bytes, 1), alignof(max_align_t));
    if (total > arena->left_bytes) {
        size_t chunk_bytes = MIN(FIRST_CHUNK_BYTES + arena->held_bytes, MAX_CHUNK_BYTES);
        if (total > chunk_bytes / 4)
            return add_chunk(arena, total);
        arena->next = add_chunk(arena, chunk_bytes);
        arena->left_bytes = chunk_bytes;
    }
    void *memory = arena->next;
    arena->next += total;
    arena->left_bytes -= total;
    return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size_bytes) {
    void *copy = arena_alloc(arena, count, size_bytes);
    return count ? memcpy(copy, items, count * size_bytes) : copy;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    char *result = arena_string(arena, text_string(&text));
    text_release(&text);
    return result;
}

void arena_release(Arena *arena) {
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    if (arena->budget)
        arena->budget->held_bytes -= arena->held_bytes;
    *arena = (Arena){.budget = arena->budget};
}
