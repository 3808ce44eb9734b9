// Cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "digest.cuh"

namespace cg = cooperative_groups;

__device__ unsigned cells[THREADS];

static __device__ Bits described(const cg::thread_group &group) {
    group.sync();
    return Bits(group.size()) << 32 | group.thread_rank();
}

template <class Group> static __device__ unsigned calls_of_one(const Group &group) {
    __shared__ unsigned calls;
    if (threadIdx.x == 0)
        calls = 0;
    __syncthreads();
    cg::invoke_one(
        group, [&](unsigned step) { atomicAdd(&calls, step); }, 2);
    __syncthreads();
    unsigned total = calls;
    __syncthreads();
    return total;
}

// The next thread's value, across a barrier in two halves.
template <class Group> static __device__ unsigned passed_on(const Group &group, unsigned value) {
    unsigned *own = cells + thread(), *first = own - group.thread_rank();
    *own = value;
    auto token = group.barrier_arrive();
    group.barrier_wait(static_cast<decltype(token) &&>(token));
    value = first[(group.thread_rank() + 1) % group.size()];
    cg::this_grid().sync();
    return value;
}

template <class Group> static __device__ Bits updates(const Group &group, unsigned value) {
    unsigned *cell = cells + thread() - group.thread_rank();
    cuda::atomic_ref<unsigned, cuda::thread_scope_block> total(*cell);
    cg::reduce_store_async(group, cell, value, cg::bit_xor<unsigned>());
    group.sync();
    Bits seen = total.load();
    group.sync();
    cg::reduce_store_async(group, total, value, cg::less<unsigned>());
    group.sync();
    cg::reduce_update_async(group, total, value, cg::plus<unsigned>());
    group.sync();
    seen = mix(seen) ^ cg::inclusive_scan_update(group, total, value);
    group.sync();
    seen = mix(seen) ^ cg::exclusive_scan_update(group, total, value);
    group.sync();
    seen = mix(seen) ^ cg::inclusive_scan_update(group, total, value, cg::greater<unsigned>());
    group.sync();
    return mix(seen) ^ total.load();
}

#define OPERANDS                      \
    INTEGERS;                         \
    const float real = int(noise(0)); \
    int same_everywhere;              \
    cg::thread_block block = cg::this_thread_block()

KERNEL(blocks_and_grids) {
    OPERANDS;
    cg::grid_group grid = cg::this_grid();
    SAME(0x3b30cf7b, Bits(block.size()));
    SAME(0x3b30cf7b, Bits(block.num_threads()));
    SAME(0xd09aebde, Bits(block.thread_rank()));
    SAME(0x10068671, block.group_index().x);
    SAME(0xd09aebde, block.thread_index().x);
    SAME(0x3b30cf7b, block.group_dim().x);
    SAME(0x3b30cf7b, block.dim_threads().x);
    SAME(0x7e0b0343, Bits(grid.is_valid()));
    SAME(0x2a113368, Bits(grid.size()));
    SAME(0x2a113368, Bits(grid.num_threads()));
    SAME(0x8bc89fcb, Bits(grid.thread_rank()));
    SAME(0xa673167e, Bits(grid.num_blocks()));
    SAME(0x10068671, Bits(grid.block_rank()));
    SAME(0xa673167e, grid.group_dim().x);
    SAME(0xa673167e, grid.dim_blocks().x);
    SAME(0x10068671, grid.block_index().x);
    SAME(0x2a113368, grid.dim_threads().x);
    SAME(0x8bc89fcb, grid.thread_index().x);
    SAME(0x3013bba7, described(block));
    SAME(0x98532432, described(cg::this_thread()));
    SAME(0x81b34424, described(cg::tiled_partition(block, 8)));
    SAME(0x2516d09b, Bits(cg::thread_rank(block) + cg::group_size(block)));
    SAME(0x7b33a47b, calls_of_one(block));
    SAME(0xa3e815a1, passed_on(block, u));
    SAME(0x7164ea6f, passed_on(grid, v));
}

KERNEL(tiles) {
    OPERANDS;
    cg::thread_block_tile<32, cg::thread_block> warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(warp);
    SAME(0x529fcef8, Bits(tile.size()));
    SAME(0x529fcef8, Bits(tile.num_threads()));
    SAME(0x7b8d359e, Bits(tile.thread_rank()));
    SAME(0x6bad1055, Bits(tile.meta_group_rank()));
    SAME(0x40786e14, Bits(tile.meta_group_size()));
    SAME(0xa85d9b96, tile.shfl(ul, 0));
    SAME(0xb0c92c8b, tile.any(u % 64 == 0));
    SAME(0x76f4d8d0, tile.all(u % 64));
    SAME(0x1b7b32a5, tile.shfl(u, v % tile.size()));
    SAME(0xdca5669b, tile.shfl_up(u, 3));
    SAME(0xff4e5180, tile.shfl_down(u, 3));
    SAME(0x90635e93, tile.ballot(u % 2));
    SAME(0xc27649f7, tile.match_any(u % 3));
    SAME(0xcac43d56, tile.match_all(thread() / 48, same_everywhere));
    SAME(0x7e0b0343, same_everywhere);
    SAME(0x81b34424, (tile.sync(), cg::sync(tile), described(tile)));
    SAME(0xdccd1599, cg::reduce(tile, u, cg::plus<unsigned>()));
    SAME(0xdd01a0e0, cg::reduce(tile, i, cg::less<int>()));
    SAME(0x196f1534, cg::reduce(tile, ul, cg::greater<Bits>()));
    SAME(0x60890528, cg::inclusive_scan(tile, u));
    SAME(0xc1509639, cg::exclusive_scan(tile, u));
    SAME(0x55dcbef2, cg::inclusive_scan(tile, i, cg::less<int>()));
    SAME(0x831c9f09, cg::exclusive_scan(tile, i, cg::greater<int>()));
    SAME(0x1c259576, cg::reduce(tile, real, cg::plus<float>()));
    SAME(0x4215d9b3, cg::inclusive_scan(tile, real));
    SAME(0xc41a85e8, cg::exclusive_scan(tile, real));
    SAME(0xbceb9ce4, cg::invoke_one_broadcast(
                         tile, [](unsigned n) { return n + 1; }, blockIdx.x));
    SAME(0x371dc503, calls_of_one(tile));
    SAME(0x47e8b766, tile.shfl_xor(u, 5));
    SAME(0x57b9236d, cg::reduce(tile, u, cg::bit_and<unsigned>()));
    SAME(0xcac19adb, cg::reduce(tile, u, cg::bit_or<unsigned>()));
    SAME(0x9b1a7395, cg::reduce(tile, u, cg::bit_xor<unsigned>()));
    SAME(0x711e246d, cg::reduce(tile, ul, [](Bits p, Bits q) { return p * q | 1; }));
    SAME(0x2d79325f, cg::reduce(warp, i, cg::plus<int>()));
    SAME(0x76cc2d71, cg::reduce(warp, u, cg::less<unsigned>()));
    SAME(0x8ae11060, cg::reduce(warp, i, cg::greater<int>()));
    SAME(0xf083d526, cg::reduce(warp, real, cg::plus<float>()));
    SAME(0x9209db9f, Bits(cg::tiled_partition<2>(tile).meta_group_rank()));
    SAME(0x4c211a91, cg::tiled_partition<1>(block).shfl(u, 0));
    SAME(0x32a65567, updates(warp, u));
}

KERNEL(tiles_of_several_warps) {
    OPERANDS;
    __shared__ cg::block_tile_memory<BLOCK_THREADS> memory;
    auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
    SAME(0x3bbe6868, Bits(tile.size()));
    SAME(0x3bbe6868, Bits(tile.num_threads()));
    SAME(0xd7fbc55c, Bits(tile.thread_rank()));
    SAME(0xa51d1124, Bits(tile.meta_group_rank()));
    SAME(0x7b33a47b, Bits(tile.meta_group_size()));
    SAME(0xdc738e08, tile.shfl(ul, 0));
    SAME(0x3c6d26dd, tile.any(u % 64 == 0));
    SAME(0xeb50de7e, tile.all(u % 64));
    SAME(0xd7fbc55c, (tile.sync(), cg::sync(tile), tile.thread_rank()));
    SAME(0xfaf3636e, cg::reduce(tile, u, cg::plus<unsigned>()));
    SAME(0x2f30ccb1, cg::reduce(tile, i, cg::less<int>()));
    SAME(0x7f14f5d9, cg::reduce(tile, ul, cg::greater<Bits>()));
    SAME(0xb19b781b, cg::inclusive_scan(tile, u));
    SAME(0x192344c0, cg::exclusive_scan(tile, u));
    SAME(0x5ed0e454, cg::inclusive_scan(tile, i, cg::less<int>()));
    SAME(0x43c86c64, cg::exclusive_scan(tile, i, cg::greater<int>()));
    SAME(0x12cd7d9f, cg::reduce(tile, real, cg::plus<float>()));
    SAME(0x55d6322e, cg::inclusive_scan(tile, real));
    SAME(0x6533c388, cg::exclusive_scan(tile, real));
    SAME(0xbceb9ce4, cg::invoke_one_broadcast(
                         tile, [](unsigned n) { return n + 1; }, blockIdx.x));
    SAME(0x40786e14, calls_of_one(tile));
    SAME(0x6ab02a76, tile.shfl(u, 77));
    SAME(0x77a764d1, cg::reduce(cg::tiled_partition<64>(tile), u, cg::plus<unsigned>()));
    SAME(0x58369229, Bits(cg::tiled_partition<64>(tile).meta_group_rank()));
    SAME(0x01046965, cg::reduce(cg::tiled_partition<16>(tile), u, cg::plus<unsigned>()));
    SAME(0xad0a21b6, cg::inclusive_scan(cg::tiled_partition<256>(block), u));
    SAME(0xdd13da9f, updates(tile, u));
}

KERNEL(labeled_partitions) {
    OPERANDS;
    cg::coalesced_group part = cg::labeled_partition(cg::tiled_partition<32>(block), w % 3);
    SAME(0x577ccdfa, Bits(part.size()));
    SAME(0x577ccdfa, Bits(part.num_threads()));
    SAME(0x78c66133, Bits(part.thread_rank()));
    SAME(0xf4ed5469, Bits(part.meta_group_rank()));
    SAME(0x54f363bd, Bits(part.meta_group_size()));
    SAME(0x073790d8, part.shfl(ul, 0));
    SAME(0x7ff9f203, part.any(u % 64 == 0));
    SAME(0xa7c41358, part.all(u % 64));
    SAME(0xa1221e15, part.shfl(u, v % part.size()));
    SAME(0xd2670ce5, part.shfl_up(u, 3));
    SAME(0x59e7ceff, part.shfl_down(u, 3));
    SAME(0xad893d92, part.ballot(u % 2));
    SAME(0x2d7cf99d, part.match_any(u % 3));
    SAME(0x9dbfacc5, part.match_all(thread() / 48, same_everywhere));
    SAME(0xade37c07, same_everywhere);
    SAME(0xc70a273f, (part.sync(), cg::sync(part), described(part)));
    SAME(0xd2755715, cg::reduce(part, u, cg::plus<unsigned>()));
    SAME(0x7398a32c, cg::reduce(part, i, cg::less<int>()));
    SAME(0x3a182e8f, cg::reduce(part, ul, cg::greater<Bits>()));
    SAME(0x5cdc3bf7, cg::inclusive_scan(part, u));
    SAME(0xa649b6b2, cg::exclusive_scan(part, u));
    SAME(0x99a84678, cg::inclusive_scan(part, i, cg::less<int>()));
    SAME(0x4df083a9, cg::exclusive_scan(part, i, cg::greater<int>()));
    SAME(0xa759fc61, cg::reduce(part, real, cg::plus<float>()));
    SAME(0x4366ea91, cg::inclusive_scan(part, real));
    SAME(0x6b4ddb8d, cg::exclusive_scan(part, real));
    SAME(0xbceb9ce4, cg::invoke_one_broadcast(
                         part, [](unsigned n) { return n + 1; }, blockIdx.x));
    SAME(0x0293d662, calls_of_one(part));
}

KERNEL(binary_partitions) {
    OPERANDS;
    cg::coalesced_group side = cg::binary_partition(cg::tiled_partition<16>(block), w % 3 == 0);
    SAME(0x4cb116dc, Bits(side.size()));
    SAME(0x4cb116dc, Bits(side.num_threads()));
    SAME(0xd18495f9, Bits(side.thread_rank()));
    SAME(0x63b4accb, Bits(side.meta_group_rank()));
    SAME(0x7b33a47b, Bits(side.meta_group_size()));
    SAME(0xdb86375f, side.shfl(ul, 0));
    SAME(0xc8476e26, side.any(u % 64 == 0));
    SAME(0x5f769735, side.all(u % 64));
    SAME(0xbd5a4624, side.shfl(u, v % side.size()));
    SAME(0x9e9446c1, side.shfl_up(u, 3));
    SAME(0x5c93bf35, side.shfl_down(u, 3));
    SAME(0x3697211e, side.ballot(u % 2));
    SAME(0xe61685b2, side.match_any(u % 3));
    SAME(0xee64ba49, side.match_all(thread() / 48, same_everywhere));
    SAME(0x7e0b0343, same_everywhere);
    SAME(0xb777f251, (side.sync(), cg::sync(side), described(side)));
    SAME(0x46993354, cg::reduce(side, u, cg::plus<unsigned>()));
    SAME(0x3a91300e, cg::reduce(side, i, cg::less<int>()));
    SAME(0x7755ce89, cg::reduce(side, ul, cg::greater<Bits>()));
    SAME(0x106a95c0, cg::inclusive_scan(side, u));
    SAME(0xb8277638, cg::exclusive_scan(side, u));
    SAME(0xb447980d, cg::inclusive_scan(side, i, cg::less<int>()));
    SAME(0x0873aae4, cg::exclusive_scan(side, i, cg::greater<int>()));
    SAME(0xa4f1728b, cg::reduce(side, real, cg::plus<float>()));
    SAME(0x257a25fc, cg::inclusive_scan(side, real));
    SAME(0xd2513876, cg::exclusive_scan(side, real));
    SAME(0xbceb9ce4, cg::invoke_one_broadcast(
                         side, [](unsigned n) { return n + 1; }, blockIdx.x));
    SAME(0x371dc503, calls_of_one(side));
    SAME(0xe05cf4dc, described(cg::tiled_partition(side, 4)));
    SAME(0xfb5bee8b, described(cg::labeled_partition(side, ul % 2)));
}

int main() {
    return run(blocks_and_grids) | run(tiles) | run(tiles_of_several_warps) | run(labeled_partitions) |
           run(binary_partitions);
}
