// What has been released through each atomic variable, for whoever acquires from it.
#pragma once

#include "sim/check/race/clock.h"
#include "sim/check/race/map.h"

// There is an order for each RaceMemory, and one of control alone; see order.c.
enum { ORDER_CONTROL = RACE_MEMORY_COUNT, ORDER_RELATIONS };

typedef struct {
    uint64_t key; // 0 in an empty slot
    Clock *clocks[ORDER_RELATIONS];
    // Where the variable is a barrier with phases: the arrivals of the current one, which are not yet in
    // `clocks`.
    Clock *arrivals[ORDER_RELATIONS];
    uint32_t phase;
    uint8_t phase_shift; // of its bits within the variable
} Release;

// A zeroed Releases is empty.
typedef struct {
    Release *slots;
    size_t count, capacity;
} Releases;

// NULL where the key has none. Either result is valid until the next releases_add.
Release *releases_find(const Releases *releases, uint64_t key);
Release *releases_add(Releases *releases, uint64_t key);
void releases_clear(Releases *releases);
