// A barrier that lives in 64 bits of memory, such as PTX's mbarrier. Its phase ends, and the next begins,
// when as many arrivals have come as it expects, and no bytes are due. An arrival is one atomic update.
//
//      63   61 60     40 39      20 19      0
//     | phase |  bytes  | expected | arrived |     the barrier
//     |   0   | dropped | expected | arrived |     an arrival
//     |   1   |  bytes  |    0     |    0    |     a change in the bytes that are due
//
// An arrival that drops out lowers what every phase expects, from this one on. A barrier that starts as zeros
// expects nothing of itself, and each arrival says how many to expect. Bytes may come before they are
// announced, so their count has a sign.
#pragma once

#include <stdint.h>

enum {
    ISA_ARRIVAL_MASK = (1 << 20) - 1,
    ISA_EXPECTED_SHIFT = 20,
    ISA_DROPPED_SHIFT = 40,
    ISA_DUE_MASK = (1 << 21) - 1,
    ISA_DUE_SHIFT = 40,
    ISA_PHASE_SHIFT = 61
};

#define ISA_CHANGES_DUE (UINT64_C(1) << ISA_PHASE_SHIFT)

static inline uint64_t isa_arrive(uint64_t barrier, uint64_t arrival) {
    const uint64_t due = (uint64_t)ISA_DUE_MASK << ISA_DUE_SHIFT;
    if (arrival & ISA_CHANGES_DUE)
        barrier = (barrier & ~due) | (((barrier & due) + arrival) & due);
    else
        barrier += (arrival & ISA_ARRIVAL_MASK) - (arrival >> ISA_DROPPED_SHIFT << ISA_EXPECTED_SHIFT);
    uint64_t expected =
        ((barrier >> ISA_EXPECTED_SHIFT) + (arrival >> ISA_EXPECTED_SHIFT)) & ISA_ARRIVAL_MASK;
    if ((barrier & ISA_ARRIVAL_MASK) < expected || barrier & due)
        return barrier;
    return (barrier & ~(uint64_t)ISA_ARRIVAL_MASK) + (UINT64_C(1) << ISA_PHASE_SHIFT);
}
