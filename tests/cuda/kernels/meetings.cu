// Lanes that meet across branches, barriers that some threads never reach, and the index variables as values.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "check.cuh"

namespace cg = cooperative_groups;

#define ALL 0xffffffffu
#define LANE int(threadIdx.x)
#define RANK int(threadIdx.y * 32 + threadIdx.x)
// The odd and the even lanes each have a call of their own, which no compiler can merge with the other's.
#define IN_TWO_ARMS(odd, even)                  \
    if (LANE & one) {                           \
        CHECK(odd);                             \
    } else {                                    \
        atomicAdd(&verdict->check_count, LANE); \
        CHECK(even);                            \
    }

KERNEL(shuffles){
    IN_TWO_ARMS(__shfl_xor_sync(ALL, LANE, 1) == 10 * (LANE ^ 1),
                __shfl_xor_sync(ALL, 10 * LANE, 1) == (LANE ^ 1))
        IN_TWO_ARMS(__shfl_sync(ALL, 1.5f, 4) == 4, __shfl_sync(ALL, float(LANE), 7) == 1.5f)
            IN_TWO_ARMS(__shfl_up_sync(ALL, -LANE, 1) == LANE - 1,
                        __shfl_up_sync(ALL, LANE, 1) == (LANE ? 1 - LANE : 0))
                IN_TWO_ARMS(__shfl_down_sync(ALL, 7, 1, 8) == (LANE % 8 == 7 ? 7 : 9),
                            __shfl_down_sync(ALL, 9, 3, 8) == (LANE % 8 == 6 ? 9 : 7))
                    IN_TWO_ARMS(__shfl_xor_sync(ALL, 3ll << 40 | 5, 1) == -2,
                                __shfl_xor_sync(ALL, -2ll, 1) == (3ll << 40 | 5))
                        IN_TWO_ARMS(__shfl_xor_sync(ALL, 0.1, 1) == 0.7, __shfl_xor_sync(ALL, 0.7, 1) == 0.1)
                            IN_TWO_ARMS(float(__shfl_xor_sync(ALL, __half(2.f), 1)) == 3,
                                        float(__shfl_xor_sync(ALL, __half(3.f), 1)) == 2)
    // The even lanes only give.
    IN_TWO_ARMS(__shfl_sync(ALL, 0, 6) == 60, (__shfl_sync(ALL, 10 * LANE, 0), true))}

KERNEL(votes){IN_TWO_ARMS(__ballot_sync(ALL, LANE < 8) == 0x555555ff, __ballot_sync(ALL, 1) == 0x555555ff)
                  IN_TWO_ARMS(__any_sync(ALL, 0), __any_sync(ALL, LANE == 4))
                      IN_TWO_ARMS(!__all_sync(ALL, 1), !__all_sync(ALL, LANE != 4))
                          IN_TWO_ARMS(!__uni_sync(ALL, 1), !__uni_sync(ALL, 0))
                              IN_TWO_ARMS(__uni_sync(ALL, 1), __uni_sync(ALL, one))}

KERNEL(matches_and_reductions) {
    int same;
    IN_TWO_ARMS(__match_any_sync(ALL, LANE / 4) == 15u << (LANE & 28),
                __match_any_sync(ALL, LANE >> 2) == 15u << (LANE & 28))
    IN_TWO_ARMS(__match_any_sync(ALL, 1ll << 40) == 0xaaaaaaaa, __match_any_sync(ALL, 0ll) == 0x55555555)
    IN_TWO_ARMS(!__match_all_sync(ALL, 1, &same) && !same, !__match_all_sync(ALL, 2, &same) && !same)
    IN_TWO_ARMS(__match_all_sync(ALL, 1, &same) == ALL && same,
                __match_all_sync(ALL, one, &same) == ALL && same)
    IN_TWO_ARMS(__reduce_add_sync(ALL, LANE) == 1856, __reduce_add_sync(ALL, 100) == 1856)
    IN_TWO_ARMS(__reduce_min_sync(ALL, -LANE) == -31, __reduce_min_sync(ALL, 5) == -31)
    IN_TWO_ARMS(__reduce_max_sync(ALL, 1u) == -2u, __reduce_max_sync(ALL, -2u) == -2u)
    IN_TWO_ARMS(__reduce_or_sync(ALL, 1u) == 5, __reduce_or_sync(ALL, 4u) == 5)
}

KERNEL(syncwarp_orders_memory) {
    __shared__ int cells[64];
    IN_TWO_ARMS((cells[RANK] = 1, __syncwarp(), cells[RANK ^ 1] == 2),
                (cells[RANK] = 2, __syncwarp(), cells[RANK ^ 1] == 1))
}

KERNEL(groups) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    IN_TWO_ARMS(tile.shfl_xor(LANE, 1) == -1, tile.shfl_xor(-1, 1) == LANE + 1)
    IN_TWO_ARMS(tile.ballot(0) == 0x55, tile.ballot(1) == 0x55)
    IN_TWO_ARMS(cg::reduce(tile, 1.f, cg::plus<float>()) == 12,
                cg::reduce(tile, 2.f, cg::plus<float>()) == 12)
}

KERNEL(other_call_sites) {
    // The odd lanes make their second call where the even ones make their first.
    int sum = 0;
    if (LANE & one)
        sum += __shfl_xor_sync(ALL, 1, 1);
    sum += __shfl_xor_sync(ALL, 10, 1);
    if (!(LANE & one))
        sum += __shfl_xor_sync(ALL, 100, 1);
    CHECK(sum == (LANE & 1 ? 110 : 11));
    switch (LANE % 3 * one) {
    case 0: CHECK(__reduce_add_sync(ALL, 1) == 1121); break;
    case 1: CHECK(2 * __reduce_add_sync(ALL, 10) == 2242); break;
    default: CHECK(__reduce_add_sync(ALL, 100) - 21 == 1100);
    }
}

// The lower half has all come to one call. Part of the upper half first needs it for another.
KERNEL(one_half_goes_ahead) {
    unsigned half = LANE < 16 ? 0xffff : 0xffff0000;
    if (LANE < 24 * one) {
        CHECK(__ballot_sync(half, 1) == half);
        if (LANE < 16)
            CHECK(__shfl_sync(0xff00ffff, 0, 31) == 31);
    } else {
        CHECK(__shfl_sync(0xff00ffff, LANE, 0) == 0);
        CHECK(__ballot_sync(half, one) == half);
    }
}

KERNEL(a_meeting_does_not_wait_for_lanes_that_spin) {
    __shared__ int flags[2];
    if (!LANE)
        flags[threadIdx.y] = 0;
    __syncwarp();
    if (LANE < 16 * one) {
        __syncwarp(0xffff);
        atomicExch(&flags[threadIdx.y], __shfl_sync(0xffff, LANE, 3));
    } else {
        while (!atomicOr(&flags[threadIdx.y], 0)) {
        }
    }
    CHECK(atomicOr(&flags[threadIdx.y], 0) == 3);
}

KERNEL(returned_lanes_are_not_awaited) {
    int same;
    if (LANE >= 16 * one)
        return;
    CHECK(__match_all_sync(ALL, 1, &same) == 0xffff && same);
    IN_TWO_ARMS(__reduce_add_sync(ALL, 1) == 24, __reduce_add_sync(ALL, 2) == 24)
}

KERNEL(returned_threads_are_not_counted) {
    __shared__ int cells[64];
    cells[RANK] = RANK;
    if (RANK < 4 * one)
        return;
    CHECK(__syncthreads_count(1) == 60);
    CHECK(cells[63 - RANK] == 63 - RANK);
    if (RANK < 40 * one)
        return;
    CHECK(__syncthreads_count(RANK & 1) == 12);
    CHECK(__syncthreads_and(RANK >= 40) && !__syncthreads_or(RANK < 40));
}

KERNEL(threads_return_while_others_wait) {
    for (int pass = 0; pass < 8; pass++) {
        if (RANK / 8 == 7 - pass * one && pass)
            return;
        CHECK(__syncthreads_count(1) == 64 - 8 * pass);
    }
}

template <class Index> static __device__ unsigned sum_of(const Index &index) {
    return index.x + index.y + index.z;
}
template <class Value> static __device__ Value larger(const Value &a, const Value &b) {
    return a < b ? b : a;
}
static __device__ const uint3 &own_index() {
    return threadIdx;
}

KERNEL(index_variables_are_values) {
    auto block = blockIdx;
    auto size = blockDim;
    auto width = warpSize;
    static_assert(std::is_same<decltype(block), uint3>::value && std::is_same<decltype(size), dim3>::value &&
                      std::is_same<decltype(width), int>::value,
                  "these are CUDA's types");
    block.x += 5;
    size.y = 7;
    CHECK(block.x == blockIdx.x + 5 && size.x == 32 && size.y == 7 && blockDim.y == 2 && --width == 31);
    CHECK(sum_of(gridDim) == 4 && sum_of(threadIdx) == threadIdx.x + threadIdx.y);
    CHECK(larger(warpSize, 40 * one) == 40 && larger(threadIdx.x, 9u) >= 9);
    CHECK((one ? threadIdx : blockIdx).x == RANK % 32 && own_index().y == RANK / 32);
    CHECK(sizeof threadIdx == 12 && [=] { return threadIdx.x; }() == RANK % 32);
}

int main() {
    return RUN(shuffles) | RUN(votes) | RUN(matches_and_reductions) | RUN(syncwarp_orders_memory) |
           RUN(groups) | RUN(other_call_sites) | RUN(one_half_goes_ahead) |
           RUN(a_meeting_does_not_wait_for_lanes_that_spin) | RUN(returned_lanes_are_not_awaited) |
           RUN(returned_threads_are_not_counted) | RUN(threads_return_while_others_wait) |
           RUN(index_variables_are_values);
}
