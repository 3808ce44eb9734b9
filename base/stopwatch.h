// Tells whether some work has taken long. It counts no more than the process's CPU time, so that a short run
// stays short on a busy machine.
#pragma once

#include "base/bits.h"
#include "base/clock.h"

typedef struct {
    double wall_seconds;
    clock_t cpu_ticks;
} Stopwatch;

static inline Stopwatch stopwatch_start(void) {
    return (Stopwatch){clock_seconds(), clock()};
}

static inline double stopwatch_seconds(Stopwatch start) {
    double wall = clock_seconds() - start.wall_seconds,
           cpu = (double)(clock() - start.cpu_ticks) / CLOCKS_PER_SEC;
    return MIN(wall, cpu);
}
