// Runs a random kernel in several ways and compares the bits.
#pragma once

#include "tests/property/generator.h"

enum { MAX_ITEMS = GROUP_COUNT * MAX_GROUP_SIZE, VALUE_OF_N = 37 };

// The kernel's buffers, in the order of its parameters.
typedef struct {
    uint64_t out[MAX_ITEMS * OUT_PER_ITEM];
    uint32_t own[MAX_ITEMS * OWN_PER_ITEM], counters[COUNTER_COUNT], in[IN_COUNT];
} Memory;

// These say how the first run that is amiss differs, or return NULL.
typedef const char *Trial(const RandomKernel *kernel);
Trial trial_machines; // both builds, spilled or not, on every kind of machine and host
Trial trial_pocl;

void pocl_run(const RandomKernel *kernel, Memory *memory);

// Removes statements for as long as the trial still fails or crashes.
void shrink(RandomKernel *kernel, Trial *trial);

// A number from the environment.
unsigned trial_setting(const char *name, unsigned fallback);
