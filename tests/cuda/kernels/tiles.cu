// Tiles of groups that are no whole warp, and shuffles of whole objects. Each kernel runs as one block of 32
// threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <cassert>

namespace cg = cooperative_groups;

static __device__ unsigned rank_in(cg::thread_group group) {
    return group.thread_rank();
}

// The eleven lanes 0, 3, ..., 30 make tiles of four, four and three.
__global__ void tiles_count_in_ranks() {
    if (threadIdx.x % 3)
        return;
    unsigned rank = threadIdx.x / 3;
    cg::coalesced_group thirds = cg::coalesced_threads();
    cg::coalesced_group tile = cg::tiled_partition(thirds, 4);
    assert(tile.thread_rank() == rank % 4 && tile.size() == (rank < 8 ? 4 : 3));
    assert(tile.meta_group_rank() == rank / 4 && tile.meta_group_size() == 3);
    assert(tile.shfl(threadIdx.x, 1) == rank / 4 * 12 + 3);
    assert(cg::reduce(tile, 1, cg::plus<int>()) == tile.size());
    assert(rank_in(cg::tiled_partition(cg::thread_group(thirds), 2)) == rank % 2);
    cg::coalesced_group side = cg::binary_partition(thirds, rank % 2);
    assert(side.meta_group_rank() == rank % 2 && side.meta_group_size() == 2);
}

struct Padded {
    char tag;
    double value;
};

struct Bytes {
    unsigned char of[3];
};

// It must travel as its bits, and not as the number that it converts to.
struct Fraction {
    int above, below;
    __device__ Fraction(int above, int below) : above(above), below(below) {
    }
    __device__ operator float() const {
        return float(above) / below;
    }
};

__global__ void objects_are_shuffled() {
    __shared__ int cells[32];
    int lane = threadIdx.x;
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    float2 pair = tile.shfl_xor(make_float2(lane, -lane), 1);
    assert(pair.x == (lane ^ 1) && pair.y == -(lane ^ 1));
    Padded padded;
    padded.tag = lane;
    padded.value = lane / 2.0;
    padded = tile.shfl(padded, 2);
    assert(padded.tag == lane / 8 * 8 + 2 && padded.value == lane / 8 * 4 + 1);
    assert(tile.shfl_up(Bytes{{1, 2, (unsigned char)lane}}, 1).of[2] == lane - (lane % 8 > 0));
    assert(tile.shfl_down(Fraction(1, lane + 1), 1).below == lane + 1 + (lane % 8 < 7));
    assert(tile.shfl(cells + lane, 0) == cells + lane / 8 * 8);
    assert(tile.shfl((signed char)-lane, 7) == -(lane | 7));
    if (lane % 2)
        assert(cg::coalesced_threads().shfl(make_int4(0, 0, 0, lane), 2).w == 5);
}
