// A barrier that lives in 64 bits of memory, such as PTX's mbarrier. Its phase ends, and the next begins,
// when as many arrivals have come as it expects. An arrival is one atomic update.
//
//      63     40 39      20 19      0
//     |  phase  | expected | arrived |     the barrier
//     | dropped | expected | arrived |     an arrival
//
// An arrival that drops out lowers what every phase expects, from this one on. A barrier that starts as zeros
// expects nothing of itself, and each arrival says how many to expect.
#pragma once

#include <stdint.h>

enum {
    ISA_ARRIVAL_MASK = (1 << 20) - 1,
    ISA_EXPECTED_SHIFT = 20,
    ISA_PHASE_SHIFT = 40,
    ISA_DROPPED_SHIFT = 40
};

static inline uint64_t isa_arrive(uint64_t barrier, uint64_t arrival) {
    barrier += (arrival & ISA_ARRIVAL_MASK) - (arrival >> ISA_DROPPED_SHIFT << ISA_EXPECTED_SHIFT);
    uint64_t expected =
        ((barrier >> ISA_EXPECTED_SHIFT) + (arrival >> ISA_EXPECTED_SHIFT)) & ISA_ARRIVAL_MASK;
    if ((barrier & ISA_ARRIVAL_MASK) < expected)
        return barrier;
    return (barrier & ~(uint64_t)ISA_ARRIVAL_MASK) + (UINT64_C(1) << ISA_PHASE_SHIFT);
}
