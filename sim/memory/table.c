#include "sim/memory/table.h"

enum { FIRST_CAPACITY = 16 };

static KeyMapEntry *entry_for(const KeyMap *map, uint64_t key) {
    for (uint64_t at = hash_mix(0, key);; at++) {
        KeyMapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->is_used || entry->key == key)
            return entry;
    }
}

void *key_map_find(const KeyMap *map, uint64_t key) {
    return map->count ? entry_for(map, key)->value : NULL;
}

static void grow(KeyMap *map, Arena *arena) {
    uint64_t capacity = MAX(2 * map->capacity, FIRST_CAPACITY);
    KeyMap grown = {ARENA_NEW(arena, KeyMapEntry, capacity), map->count, capacity};
    for (uint64_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].is_used)
            *entry_for(&grown, map->entries[i].key) = map->entries[i];
    }
    *map = grown;
}

void key_map_set(KeyMap *map, Arena *arena, uint64_t key, void *value) {
    if (2 * map->count >= map->capacity)
        grow(map, arena);
    KeyMapEntry *entry = entry_for(map, key);
    map->count += !entry->is_used;
    *entry = (KeyMapEntry){key, value, true};
}

void key_map_remove_value(KeyMap *map, const void *value) {
    for (uint64_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].value == value)
            map->entries[i].value = NULL;
    }
}

void *stable_array_reach(StableArray *array, Arena *arena, uint32_t index, size_t item_bytes) {
    unsigned chunk = stable_array_chunk(index);
    if (!array->chunks[chunk])
        array->chunks[chunk] = arena_alloc(arena, (size_t)1 << (chunk + STABLE_FIRST_BITS), item_bytes);
    return stable_array_at(array, index, item_bytes);
}
