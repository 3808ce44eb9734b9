// Cooperative groups: the grid, the block, tiles of any size, and the threads that are active together.
#pragma once

namespace cooperative_groups {

__SIMT_DEVICE unsigned __simt_block_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__SIMT_DEVICE unsigned __simt_block_size() { return blockDim.x * blockDim.y * blockDim.z; }

// A group shuffles any trivially copyable type, as its bits.
#define __SIMT_SHUFFLE_BITS(kind)                                                                        \
    template <class Value>                                                                               \
    __SIMT_DEVICE Value __simt_shfl_bits##kind(__simt_mask lanes, Value value, unsigned operand,         \
                                               int width) {                                              \
        static_assert(__is_trivially_copyable(Value), "only a trivially copyable type can be shuffled"); \
        if constexpr (sizeof(Value) == sizeof(unsigned)) {                                               \
            unsigned word = __builtin_bit_cast(unsigned, value);                                         \
            return __builtin_bit_cast(Value, __shfl##kind##_sync(lanes, word, operand, width));          \
        } else {                                                                                         \
            unsigned words[(sizeof(Value) + 3) / 4] = {};                                                \
            __builtin_memcpy(words, &value, sizeof value);                                               \
            _Pragma("unroll") for (unsigned i = 0; i < sizeof words / 4; i++) words[i] =                 \
                __shfl##kind##_sync(lanes, words[i], operand, width);                                    \
            __builtin_memcpy(&value, words, sizeof value);                                               \
            return value;                                                                                \
        }                                                                                                \
    }
__SIMT_SHUFFLE_BITS()
__SIMT_SHUFFLE_BITS(_up)
__SIMT_SHUFFLE_BITS(_down)
__SIMT_SHUFFLE_BITS(_xor)

__SIMT_DEVICE __simt_mask __simt_without_lowest(__simt_mask lanes, unsigned count) {
    for (; count && lanes; count--)
        lanes &= lanes - 1;
    return lanes;
}

// A block, or some lanes of a warp.
class thread_group {
  public:
    __SIMT_DEVICE explicit thread_group(__simt_mask lanes) : __lanes(lanes) {}
    __SIMT_DEVICE unsigned size() const { return __lanes ? __popcll(__lanes) : __simt_block_size(); }
    __SIMT_DEVICE unsigned num_threads() const { return size(); }
    __SIMT_DEVICE unsigned thread_rank() const {
        return __lanes ? __popcll(__lanes & ((__simt_mask(1) << __simt_lane()) - 1)) : __simt_block_rank();
    }
    __SIMT_DEVICE void sync() const { __lanes ? __syncwarp(__lanes) : __syncthreads(); }

    __simt_mask __lanes; // zero for a block
};

struct thread_block : thread_group {
    __SIMT_DEVICE thread_block() : thread_group(0) {}
    static __SIMT_DEVICE unsigned size() { return __simt_block_size(); }
    static __SIMT_DEVICE unsigned num_threads() { return size(); }
    static __SIMT_DEVICE unsigned thread_rank() { return __simt_block_rank(); }
    static __SIMT_DEVICE dim3 group_index() { return blockIdx; }
    static __SIMT_DEVICE dim3 thread_index() { return threadIdx; }
    static __SIMT_DEVICE dim3 group_dim() { return blockDim; }
    static __SIMT_DEVICE dim3 dim_threads() { return blockDim; }
    static __SIMT_DEVICE void sync() { __syncthreads(); }
    struct arrival_token {};
    static __SIMT_DEVICE arrival_token barrier_arrive() { return {}; }
    static __SIMT_DEVICE void barrier_wait(arrival_token &&) { __syncthreads(); }
};

// Any lanes of a warp. Its functions count in ranks, not lanes.
struct coalesced_group : thread_group {
    __SIMT_DEVICE explicit coalesced_group(__simt_mask lanes, unsigned part = 0, unsigned part_count = 1)
        : thread_group(lanes), __part(part), __part_count(part_count) {}
    __SIMT_DEVICE unsigned meta_group_rank() const { return __part; }
    __SIMT_DEVICE unsigned meta_group_size() const { return __part_count; }
    __SIMT_DEVICE void sync() const { __syncwarp(__lanes); }
    __SIMT_DEVICE int any(int predicate) const { return __any_sync(__lanes, predicate); }
    __SIMT_DEVICE int all(int predicate) const { return __all_sync(__lanes, predicate); }
    __SIMT_DEVICE __simt_mask ballot(int predicate) const {
        return __ranks(__ballot_sync(__lanes, predicate));
    }
    template <class Value> __SIMT_DEVICE __simt_mask match_any(Value value) const {
        return __ranks(__match_any_sync(__lanes, value));
    }
    template <class Value> __SIMT_DEVICE __simt_mask match_all(Value value, int &are_same) const {
        return __ranks(__match_all_sync(__lanes, value, &are_same));
    }
    template <class Value> __SIMT_DEVICE Value shfl(Value value, unsigned rank) const {
        unsigned lane = __ffsll(__simt_without_lowest(__lanes, rank % size())) - 1;
        return __simt_shfl_bits(__lanes, value, lane, __simt_warp_size());
    }
    template <class Value> __SIMT_DEVICE Value shfl_up(Value value, unsigned delta) const {
        return shfl(value, thread_rank() - delta * (thread_rank() >= delta));
    }
    template <class Value> __SIMT_DEVICE Value shfl_down(Value value, unsigned delta) const {
        return shfl(value, thread_rank() + delta * (thread_rank() + delta < size()));
    }

    __SIMT_DEVICE __simt_mask __ranks(__simt_mask lanes) const {
        __simt_mask ranks = 0, rank = 1;
        for (__simt_mask left = __lanes; left; left &= left - 1, rank <<= 1)
            ranks |= lanes & left & -left ? rank : 0;
        return ranks;
    }

    unsigned __part, __part_count; // which it is of the groups that its parent was split into
};

__SIMT_DEVICE __simt_mask __simt_tile_lanes(unsigned width) {
    return ~__simt_mask(0) >> (__simt_max_lanes - width) << (__simt_lane() & -width);
}

// A tile that lies within a warp.
template <unsigned width> struct __simt_small_tile : coalesced_group {
    __SIMT_DEVICE __simt_small_tile(unsigned part, unsigned part_count)
        : coalesced_group(__simt_tile_lanes(width), part, part_count) {}

    static __SIMT_DEVICE constexpr unsigned size() { return width; }
    static __SIMT_DEVICE constexpr unsigned num_threads() { return width; }
    static __SIMT_DEVICE unsigned thread_rank() { return __simt_lane() % width; }
    __SIMT_DEVICE __simt_mask ballot(int predicate) const {
        return __ballot_sync(__lanes, predicate) >> (__simt_lane() & -width);
    }
#define __SIMT_TILE_SHUFFLE(kind)                                                                \
    template <class Value> __SIMT_DEVICE Value shfl##kind(Value value, unsigned operand) const { \
        return __simt_shfl_bits##kind(__lanes, value, operand, width);                           \
    }
    __SIMT_TILE_SHUFFLE()
    __SIMT_TILE_SHUFFLE(_up)
    __SIMT_TILE_SHUFFLE(_down)
    __SIMT_TILE_SHUFFLE(_xor)
};

// What the warps of large tiles share. Each tile of each size has a counter of the arrivals at its barriers.
struct __simt_tile_memory {
    enum { max_threads = 1024, max_warps = max_threads / 32 };
    unsigned long long __slots[max_warps];
    unsigned __arrivals[max_warps];
};
__SIMT_DEVICE __simt_tile_memory &__simt_tiles() {
    __shared__ __simt_tile_memory tile_memory;
    return tile_memory;
}

// A tile of several warps. They meet by counting in shared memory, as they do on a GPU.
template <unsigned width> struct __simt_large_tile {
#ifdef __SIMT_HIP
    static_assert(!width, "in HIP, a tile is at most a warp");
#endif
    __SIMT_DEVICE __simt_large_tile(unsigned part, unsigned part_count)
        : __part(part), __part_count(part_count) {}
    static __SIMT_DEVICE constexpr unsigned size() { return width; }
    static __SIMT_DEVICE constexpr unsigned num_threads() { return width; }
    static __SIMT_DEVICE unsigned thread_rank() { return __simt_block_rank() % width; }
    __SIMT_DEVICE unsigned meta_group_rank() const { return __part; }
    __SIMT_DEVICE unsigned meta_group_size() const { return __part_count; }

    static __SIMT_DEVICE void sync() {
        __syncwarp();
        if (__simt_lane() == 0) {
            // Tiles are numbered as the nodes of a heap, with the largest first.
            unsigned *arrivals =
                __simt_tiles().__arrivals + (__simt_tile_memory::max_threads + __simt_block_rank()) / width;
            __threadfence_block();
            unsigned goal = (atomicAdd_block(arrivals, 1) | (__warp_count() - 1)) + 1;
            while (int(atomicOr_block(arrivals, 0) - goal) < 0) {
            }
            __threadfence_block();
        }
        __syncwarp();
    }
    template <class Value> __SIMT_DEVICE Value shfl(Value value, unsigned rank) const {
        __publish(value, thread_rank() == rank % width);
        value = __published(value, rank % width / __simt_warp_size());
        sync();
        return value;
    }
    __SIMT_DEVICE int any(int predicate) const {
        int in_warp = __any_sync(~__simt_mask(0), predicate);
        __publish(in_warp, __simt_lane() == 0);
        int in_tile = __any_sync(~__simt_mask(0), __published(in_warp, __simt_lane() % __warp_count()));
        sync();
        return in_tile;
    }
    __SIMT_DEVICE int all(int predicate) const { return !any(!predicate); }

    static __SIMT_DEVICE unsigned __warp_count() { return width / __simt_warp_size(); }
    static __SIMT_DEVICE unsigned __warp_rank() { return thread_rank() / __simt_warp_size(); }
    static __SIMT_DEVICE unsigned long long *__slot(unsigned warp_rank) {
        return __simt_tiles().__slots + (__simt_block_rank() & -width) / __simt_warp_size() + warp_rank;
    }
    // One thread of a warp may put a value in the warp's slot. The tile must meet again after reading them.
    template <class Value> static __SIMT_DEVICE void __publish(const Value &value, bool is_source) {
        static_assert(sizeof value <= sizeof *__slot(0), "a tile of several warps passes at most 8 bytes");
        if (is_source)
            *reinterpret_cast<Value *>(__slot(__warp_rank())) = value;
        sync();
    }
    template <class Value> static __SIMT_DEVICE Value __published(const Value &, unsigned warp_rank) {
        return *reinterpret_cast<Value *>(__slot(warp_rank));
    }

    unsigned __part, __part_count;
};

template <unsigned width, bool = (width > __simt_max_lanes)> struct __simt_tile {
    typedef __simt_small_tile<width> Type;
};
template <unsigned width> struct __simt_tile<width, true> { typedef __simt_large_tile<width> Type; };

template <unsigned width, class Parent = void> struct thread_block_tile : __simt_tile<width>::Type {
    static_assert(width && width <= __simt_tile_memory::max_threads && !(width & (width - 1)),
                  "a tile's size must be a power of two, and at most 1024");
    __SIMT_DEVICE thread_block_tile(unsigned parent_rank, unsigned parent_size)
        : __simt_tile<width>::Type(parent_rank / width, (parent_size + width - 1) / width) {}
    template <class Other>
    __SIMT_DEVICE thread_block_tile(const thread_block_tile<width, Other> &tile)
        : __simt_tile<width>::Type(tile) {}
};

// Older GPUs need this from the program, for large tiles.
template <unsigned max_threads = 1024> struct block_tile_memory {};

// The arrivals at every grid barrier so far. As on a GPU, all blocks must be resident at once.
inline __device__ __attribute__((nodebug)) unsigned long long __simt_grid_arrivals;

struct grid_group {
    static __SIMT_DEVICE bool is_valid() { return true; }
    static __SIMT_DEVICE size_t num_blocks() { return size_t(gridDim.x) * gridDim.y * gridDim.z; }
    static __SIMT_DEVICE size_t block_rank() {
        return (size_t(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __SIMT_DEVICE size_t size() { return num_blocks() * __simt_block_size(); }
    static __SIMT_DEVICE size_t num_threads() { return size(); }
    static __SIMT_DEVICE size_t thread_rank() {
        return block_rank() * __simt_block_size() + __simt_block_rank();
    }
    static __SIMT_DEVICE dim3 group_dim() { return gridDim; }
    static __SIMT_DEVICE dim3 dim_blocks() { return gridDim; }
    static __SIMT_DEVICE dim3 block_index() { return blockIdx; }
    static __SIMT_DEVICE dim3 dim_threads() {
        return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
    }
    static __SIMT_DEVICE dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z};
    }

    typedef unsigned arrival_token; // how many barriers came before
    static __SIMT_DEVICE arrival_token barrier_arrive() {
        __syncthreads();
        if (__simt_block_rank() != 0)
            return 0;
        // The first block tops the count up to 2^32, so that every barrier starts level on any grid.
        __threadfence();
        size_t share = block_rank() == 0 ? (size_t(1) << 32) - (num_blocks() - 1) : 1;
        return atomicAdd(&__simt_grid_arrivals, share) >> 32;
    }
    static __SIMT_DEVICE void barrier_wait(arrival_token &&round) {
        if (__simt_block_rank() == 0) {
            while (atomicOr(&__simt_grid_arrivals, 0) >> 32 == round) {
            }
            __threadfence();
        }
        __syncthreads();
    }
    static __SIMT_DEVICE void sync() { barrier_wait(barrier_arrive()); }
};

__SIMT_DEVICE grid_group this_grid() { return {}; }
__SIMT_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned max_threads>
__SIMT_DEVICE thread_block this_thread_block(block_tile_memory<max_threads> &) {
    return {};
}
__SIMT_DEVICE thread_block_tile<1> this_thread() { return {__simt_block_rank(), __simt_block_size()}; }
__SIMT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
// Each tile has the next `width` ranks, wherever their lanes are; the last may have fewer.
__SIMT_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned width) {
    unsigned part = parent.thread_rank() / width;
    __simt_mask rest = __simt_without_lowest(parent.__lanes, part * width);
    return coalesced_group(rest ^ __simt_without_lowest(rest, width), part,
                           (parent.size() + width - 1) / width);
}
__SIMT_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned width) {
    return thread_group(parent.__lanes ? tiled_partition(coalesced_group(parent.__lanes), width).__lanes
                                       : __simt_tile_lanes(width));
}
template <unsigned width, class Parent>
__SIMT_DEVICE thread_block_tile<width> tiled_partition(const Parent &parent) {
    if constexpr (width > __simt_max_lanes && __is_same(Parent, thread_block)) {
        // Tiles of an earlier partition may still be counting.
        __syncthreads();
        if (parent.thread_rank() < __simt_tile_memory::max_warps)
            __simt_tiles().__arrivals[parent.thread_rank()] = 0;
        __syncthreads();
    }
    return {parent.thread_rank(), parent.size()};
}
template <class Label>
__SIMT_DEVICE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    __simt_mask lanes = __match_any_sync(parent.__lanes, label), first = lanes & -lanes;
    __simt_mask firsts = __ballot_sync(parent.__lanes, first >> __simt_lane() & 1);
    return coalesced_group(lanes, __popcll(firsts & (first - 1)), __popcll(firsts));
}
__SIMT_DEVICE coalesced_group binary_partition(const coalesced_group &parent, bool side) {
    __simt_mask chosen = __ballot_sync(parent.__lanes, side);
    return coalesced_group(side ? chosen : parent.__lanes ^ chosen, side, 2);
}
template <class Group> __SIMT_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __SIMT_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}
template <class Group> __SIMT_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
    return group.size();
}

template <class Group, class Function, class... Arguments>
__SIMT_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}
template <class Value> __device__ Value &&__simt_some();
template <class Value> __device__ Value __simt_copy_of(Value);
template <class Group, class Function, class... Arguments,
          class Result = decltype(__simt_copy_of(__simt_some<Function>()(__simt_some<Arguments>()...)))>
__SIMT_DEVICE Result invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) {
    // The result's type need not have a default constructor.
    struct alignas(Result) {
        char bytes[sizeof(Result)];
    } room = {};
    if (group.thread_rank() == 0)
        new (&room) Result(function(static_cast<Arguments &&>(arguments)...));
    return group.shfl(*reinterpret_cast<Result *>(&room), 0);
}

} // namespace cooperative_groups

#include <simt/group_algorithms.cuh>
