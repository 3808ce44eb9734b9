// Each kernel has a block of 128 threads and `in` counting from 0, and adds 1 to out[0] for each thread whose
// result is right. A `fault` other than 0 makes one of the usual mistakes, at the line that has its name.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

enum { THREADS = 128, TILES = 6 };
#define KERNEL(name) __global__ void name(const int *in, int *out, int fault)
#define SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))

__device__ int mirror() {
    return THREADS - 1 - threadIdx.x;
}
__device__ void check_sum(int *out, int sum) {
    atomicAdd(out, sum == TILES * mirror() + THREADS * TILES * (TILES - 1) / 2);
}

KERNEL(stages) {
    __shared__ int tiles[3][THREADS];
    int sum = 0, t = threadIdx.x;
    for (int i = -2; i < TILES; i++) {
        if (i + 2 < TILES)
            __pipeline_memcpy_async(&tiles[(i + 2) % 3][t], in + (i + 2) * THREADS + t, 4);
        if (fault != 1)
            __pipeline_commit();
        if (i < 0)
            continue;
        if (fault == 3)
            __syncthreads();
        __pipeline_wait_prior(fault == 2 ? 3 : 2);
        if (fault != 3)
            __syncthreads();
        sum += tiles[i % 3][mirror()]; // stage read
        if (fault != 4)
            __syncthreads();
    }
    check_sum(out, sum);
}

KERNEL(own_copy) {
    __shared__ int2 cells[THREADS];
    int2 *cell = cells + threadIdx.x;
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 8;" ::SHARED(cell),
                 "l"(in + 2 * threadIdx.x));
    if (fault == 1)
        cell->y = 0; // own write
    __syncthreads();
    asm volatile("cp.async.wait_all;" ::: "memory");
    if (fault == 2)
        atomicAdd(out + 1, cells[threadIdx.x ^ 1].x); // neighbour's read
    atomicAdd(out, cell->y == 2 * threadIdx.x + 1);
}

// Thread t is given t % 17 bytes, or with a predicate all or none.
KERNEL(zero_fill) {
    __shared__ int4 cells[2][THREADS];
    unsigned t = threadIdx.x, given = t % 17;
    cells[0][t] = cells[1][t] = make_int4(-1, -1, -1, -1);
    const int *from = in + 512 + 4 * t;
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::SHARED(&cells[0][t]), "l"(from), "r"(given)
                 : "memory");
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }" ::SHARED(
            &cells[1][t]),
        "l"(from), "r"(t % 2)
        : "memory");
    asm volatile("cp.async.wait_all;" ::: "memory");
    bool is_right = true;
    for (unsigned i = 0; i < 16; i++) {
        char byte = ((const char *)from)[i];
        is_right &= ((char *)&cells[0][t])[i] == (i < given ? byte : 0);
        is_right &= ((char *)&cells[1][t])[i] == (t % 2 ? 0 : byte);
    }
    atomicAdd(out, is_right);
}

KERNEL(group_copies) {
    __shared__ int tiles[2][THREADS];
    cg::thread_block block = cg::this_thread_block();
    int sum = 0;
    cg::memcpy_async(block, tiles[0], in, sizeof tiles[0]);
    for (int i = 0; i < TILES; i++) {
        cg::memcpy_async(block, tiles[(i + 1) % 2], THREADS, in + (i + 1) * THREADS, 2 * THREADS);
        fault ? block.sync() : cg::wait_prior<1>(block);
        sum += tiles[i % 2][mirror()]; // group read
        block.sync();
    }
    cg::wait(block);
    check_sum(out, sum);
}

KERNEL(barrier_copies) {
    __shared__ __align__(16) int tile[THREADS];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x == 0 && fault != 3)
        init(&barrier, THREADS + (fault == 2));
    block.sync();
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        cuda::memcpy_async(block, tile, in + i * THREADS, cuda::aligned_size_t<16>(sizeof tile), barrier);
        fault == 1 ? block.sync() : barrier.arrive_and_wait();
        sum += tile[mirror()]; // barrier read
        barrier.wait(barrier.arrive());
    }
    check_sum(out, sum);
}

KERNEL(thread_pipeline) {
    __shared__ int tiles[2][THREADS];
    cuda::pipeline<cuda::thread_scope_thread> pipeline = cuda::make_pipeline();
    int sum = 0;
    for (int i = 0, next = 0; i < TILES; i++) {
        for (; next < TILES && next < i + 2; next++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[next % 2][threadIdx.x], in + next * THREADS + mirror(), 4, pipeline);
            pipeline.producer_commit();
        }
        if (!fault)
            pipeline.consumer_wait();
        sum += tiles[i % 2][threadIdx.x]; // thread read
        pipeline.consumer_release();
    }
    check_sum(out, sum);
}

KERNEL(block_pipeline) {
    __shared__ int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int i = 0, next = 0; i < TILES; i++) {
        for (; next < TILES && next < i + 2; next++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[next % 2], in + next * THREADS, sizeof tiles[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        if (fault)
            pipeline.consumer_release();
        sum += tiles[i % 2][mirror()]; // block read
        if (!fault)
            pipeline.consumer_release();
    }
    check_sum(out, sum);
}

// Even threads produce and odd ones consume, so each warp waits for itself too.
KERNEL(split_pipeline) {
    __shared__ int tiles[2][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    bool produces = threadIdx.x % 2 == 0;
    auto pipeline =
        cuda::make_pipeline(cg::this_thread_block(), &state,
                            produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        if (produces) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[i % 2][threadIdx.x], in + i * THREADS + threadIdx.x, 8, pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            sum += tiles[i % 2][mirror()];
            pipeline.consumer_release();
        }
    }
    produces ? (void)atomicAdd(out, 1) : check_sum(out, sum);
}

// Two warps produce and two consume. Barrier 1 says that the tile is full, and barrier 2 that it is free.
KERNEL(named_barriers) {
    __shared__ int tile[THREADS / 2];
    int sum = 0, t = threadIdx.x;
    for (int i = 0; i < TILES; i++) {
        if (t < THREADS / 2) {
            if (fault == 1)
                asm volatile("bar.arrive 1, 128;" ::: "memory");
            tile[t] = in[i * THREADS + t];
            if (fault != 1)
                asm volatile("bar.arrive 1, 128;" ::: "memory");
            asm volatile("bar.sync 2, %0;" ::"r"(fault == 2 ? 160 : 128) : "memory");
        } else {
            asm volatile("barrier.sync 1, 128;" ::: "memory");
            sum += tile[mirror()]; // named read
            asm volatile("barrier.arrive 2, %0;" ::"r"(fault == 2 ? 160 : 128) : "memory");
        }
    }
    t < THREADS / 2 ? (void)atomicAdd(out, 1) : check_sum(out, sum);
}

KERNEL(two_places) {
    __shared__ int tile[THREADS];
    if (threadIdx.x % 3) {
        tile[threadIdx.x] = in[threadIdx.x];
        asm volatile("barrier.sync 0;" ::: "memory");
    } else {
        tile[threadIdx.x] = threadIdx.x;
        if (fault)
            asm volatile("barrier.sync 1;" ::: "memory");
        else
            asm volatile("barrier.sync 0; // elsewhere" ::: "memory");
    }
    atomicAdd(out, tile[mirror()] == mirror());
}

// Each thread has an mbarrier of its own, and goes through two phases. `late` has a test of its own, because
// ptxas 13.0 leaves the predicate of a try_wait loop false where the first try succeeds.
KERNEL(phases) {
    __shared__ unsigned long long barriers[THREADS];
    __shared__ int cells[THREADS];
    unsigned early, late, parity, dropped;
    asm volatile("{ .reg .b64 state; .reg .pred p;\n"
                 "mbarrier.init.shared.b64 [%4], 5;\n"
                 "mbarrier.arrive.noComplete.shared.b64 state, [%4], 2;\n"
                 "mbarrier.arrive_drop.noComplete.shared.b64 state, [%4], 2;\n"
                 "mbarrier.test_wait.shared.b64 p, [%4], state; selp.u32 %0, 1, 0, p;\n"
                 "cp.async.ca.shared.global [%5], [%6], 4;\n"
                 "cp.async.mbarrier.arrive.noinc.shared.b64 [%4];\n"
                 "again: mbarrier.try_wait.shared.b64 p, [%4], state; @!p bra again;\n"
                 "mbarrier.test_wait.shared.b64 p, [%4], state; selp.u32 %1, 1, 0, p;\n"
                 "mbarrier.test_wait.parity.shared.b64 p, [%4], 1; selp.u32 %2, 1, 0, p;\n"
                 "mbarrier.arrive.shared.b64 _, [%4], 3;\n"
                 "mbarrier.test_wait.parity.shared.b64 p, [%4], 1; selp.u32 %3, 1, 0, p;\n"
                 "mbarrier.inval.shared.b64 [%4]; }"
                 : "=r"(early), "=r"(late), "=r"(parity), "=r"(dropped)
                 : SHARED(barriers + threadIdx.x), SHARED(cells + threadIdx.x), "l"(in + threadIdx.x)
                 : "memory");
    atomicAdd(out, !early && late && !parity && dropped && cells[threadIdx.x] == threadIdx.x);
}

// Each thread changes the source of its neighbour's copy, once that has ended.
KERNEL(reused_source) {
    __shared__ int tile[THREADS];
    int *source = out + 1 + blockIdx.x * THREADS, t = threadIdx.x;
    source[t] = in[t];
    __pipeline_memcpy_async(tile + t, source + t, 4);
    __pipeline_commit();
    if (fault == 1)
        source[t] = 0; // own source
    if (fault == 2)
        __syncthreads();
    __pipeline_wait_prior(0);
    if (fault != 2)
        __syncthreads();
    source[mirror()] = -1; // other's source
    atomicAdd(out, tile[t] == t);
}

// One thread copies each tile, and the barrier counts its bytes.
KERNEL(bulk_copies) {
    __shared__ __align__(16) int tile[THREADS];
    __shared__ unsigned long long barrier;
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::SHARED(&barrier) : "memory");
    int sum = 0;
    for (int i = 0; i < TILES; i++) {
        __syncthreads();
        if (threadIdx.x == 0)
            asm volatile(
                "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %3;\n"
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 512, [%0];" ::
                    SHARED(&barrier),
                SHARED(tile), "l"(in + i * THREADS), "r"(fault == 2 ? 528 : 512)
                : "memory");
        if (fault == 1)
            __syncthreads();
        else
            asm volatile(
                "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::
                    SHARED(&barrier),
                "r"(i % 2)
                : "memory");
        sum += tile[mirror()]; // bulk read
    }
    check_sum(out, sum);
}

// Hardware keeps its barriers outside shared memory, so a block may have all of that too.
KERNEL(full_memory) {
    __shared__ int tile[12288];
    int votes, t = threadIdx.x;
    tile[96 * t] = in[t];
    asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0; bar.red.popc.u32 %0, %1, 64, p; }"
                 : "=r"(votes)
                 : "r"(1 + t / 64), "r"(t % (4 + t / 64 * 4))
                 : "memory");
    bool is_right = votes == (t < 64 ? 16 : 8) && tile[96 * (t ^ 32)] == (t ^ 32);
    atomicAdd(out, __syncthreads_count(is_right) == THREADS);
}

// `order` 0 waits after the arithmetic, 1 before it, and 2 copies nothing.
__global__ void overlap(const int *in, int *out, int order) {
    __shared__ int cells[THREADS];
    cells[threadIdx.x] = 0;
    if (order < 2)
        __pipeline_memcpy_async(cells + threadIdx.x, in + threadIdx.x, 4);
    __pipeline_commit();
    if (order == 1)
        __pipeline_wait_prior(0);
    unsigned value = threadIdx.x;
    for (int i = 0; i < 400; i++)
        value = value * value + 1;
    out[1 + threadIdx.x] = value;
    __pipeline_wait_prior(0);
    out[1 + THREADS + threadIdx.x] = cells[threadIdx.x];
}
