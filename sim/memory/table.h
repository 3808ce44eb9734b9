// Two containers for what a launch learns as it goes. Both live in an arena, and are empty when zeroed.
#pragma once

#include <stdatomic.h>

#include "base/arena.h"
#include "base/bits.h"

typedef struct {
    uint64_t key;
    void *value;
    bool is_used;
} KeyMapEntry;

// A hash table from numbers to pointers, for one thread at a time.
typedef struct {
    KeyMapEntry *entries;
    uint64_t count, capacity;
} KeyMap;

// NULL if the key has no value.
void *key_map_find(const KeyMap *map, uint64_t key);
void key_map_set(KeyMap *map, Arena *arena, uint64_t key, void *value);
// Takes the value from every key that has it. This goes through the whole table.
void key_map_remove_value(KeyMap *map, const void *value);

enum { STABLE_FIRST_BITS = 4, STABLE_CHUNKS = 33 - STABLE_FIRST_BITS };

// An array whose items never move, so that threads can use them while another, under a lock, makes it longer.
// Each chunk is twice as long as the one before.
typedef struct {
    _Atomic(char *) chunks[STABLE_CHUNKS];
} StableArray;

static inline unsigned stable_array_chunk(uint32_t index) {
    return 63 - STABLE_FIRST_BITS - (unsigned)__builtin_clzll(index + (UINT64_C(1) << STABLE_FIRST_BITS));
}

// NULL if no room was made for it yet.
static inline void *stable_array_at(const StableArray *array, uint32_t index, size_t item_bytes) {
    unsigned chunk = stable_array_chunk(index);
    char *items = atomic_load_explicit(&array->chunks[chunk], memory_order_acquire);
    return items ? items + (index - (low_bits(chunk) << STABLE_FIRST_BITS)) * item_bytes : NULL;
}

// Makes room for the item, which starts as zeros.
void *stable_array_reach(StableArray *array, Arena *arena, uint32_t index, size_t item_bytes);
