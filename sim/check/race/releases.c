#include "sim/check/race/releases.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 16 };

static Release *slot_for(const Releases *releases, uint64_t key) {
    size_t slot = hash_mix(0, key) & (releases->capacity - 1);
    while (releases->slots[slot].key && releases->slots[slot].key != key)
        slot = (slot + 1) & (releases->capacity - 1);
    return &releases->slots[slot];
}

Release *releases_find(const Releases *releases, uint64_t key) {
    Release *release = releases->count ? slot_for(releases, key) : NULL;
    return release && release->key ? release : NULL;
}

static void grow(Releases *releases) {
    Releases old = *releases;
    releases->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    releases->slots = alloc_zeroed(releases->capacity, sizeof(Release));
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key)
            *slot_for(releases, old.slots[i].key) = old.slots[i];
    }
    free(old.slots);
}

Release *releases_add(Releases *releases, uint64_t key) {
    if (2 * releases->count >= releases->capacity)
        grow(releases);
    Release *release = slot_for(releases, key);
    releases->count += !release->key;
    release->key = key;
    return release;
}

void releases_clear(Releases *releases) {
    for (size_t i = 0; i < releases->capacity; i++) {
        for (unsigned relation = 0; relation < ORDER_RELATIONS; relation++) {
            clock_clear(&releases->slots[i].clocks[relation]);
            clock_clear(&releases->slots[i].arrivals[relation]);
        }
    }
    free(releases->slots);
    *releases = (Releases){0};
}
