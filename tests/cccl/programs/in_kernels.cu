// CUB's warp and block algorithms and libcu++, called from kernels. Each kernel has 2 blocks of 128 threads,
// and leaves in out[0] the line of a check that failed, and in out[1] how many threads came to its end.
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda_fp16.h>

enum { THREADS = 128 };
#define CHECK(...) atomicMax(&out[0], (__VA_ARGS__) ? 0 : __LINE__)
#define SHARED(name, ...)                               \
    __shared__ __VA_ARGS__::TempStorage name##_storage; \
    __VA_ARGS__ name(name##_storage)

struct Greater {
    template <class Value> __device__ Value operator()(Value a, Value b) const {
        return a > b ? a : b;
    }
};
struct IsLess {
    __device__ bool operator()(int a, int b) const {
        return a < b;
    }
};
struct Differs {
    __device__ bool operator()(int a, int b) const {
        return a != b;
    }
};

__device__ void warps(int *out) {
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    __shared__ cub::WarpReduce<double>::TempStorage sums[4];
    double sum = cub::WarpReduce<double>(sums[warp]).Sum(lane + 0.5);
    CHECK(lane || sum == 512);
    __shared__ cub::WarpReduce<int>::TempStorage segments[4];
    int segment = cub::WarpReduce<int>(segments[warp]).HeadSegmentedSum(1, lane % 5 == 0);
    CHECK(lane % 5 || segment == (lane == 30 ? 2 : 5));
    __shared__ cub::WarpScan<long long, 8>::TempStorage eights[16];
    long long before;
    cub::WarpScan<long long, 8>(eights[threadIdx.x / 8]).ExclusiveSum(1ll << 40, before);
    CHECK(before == (lane % 8ll) << 40);
    // A size that is no power of two goes through shared memory.
    __shared__ cub::WarpScan<int, 7>::TempStorage seven;
    if (threadIdx.x < 7) {
        int upto;
        cub::WarpScan<int, 7>(seven).InclusiveSum(lane, upto);
        CHECK(upto == lane * (lane + 1) / 2);
    }
}

__device__ void blocks(int *out, int *data) {
    int t = threadIdx.x, *mine = data + blockIdx.x * 2 * THREADS;
    SHARED(reduce, cub::BlockReduce<int, THREADS>);
    int most = reduce.Reduce(t * 37 % 101, Greater(), 100);
    CHECK(t || most == 100);
    SHARED(scan, cub::BlockScan<float, THREADS>);
    float before, total;
    scan.ExclusiveSum(0.5f, before, total);
    CHECK(before == t / 2.0f && total == 64);

    int keys[2], flags[2];
    SHARED(load, cub::BlockLoad<int, THREADS, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>);
    load.Load(mine, keys);
    CHECK(keys[1] == blockIdx.x * 256 + 2 * t + 1);
    short values[2];
    for (int i = 0; i < 2; i++)
        values[i] = keys[i] = keys[i] * 77 % 256 - 100;
    int copies[2] = {keys[0], keys[1]};
    SHARED(radix, cub::BlockRadixSort<int, THREADS, 2, short>);
    radix.Sort(keys, values);
    CHECK(keys[0] == 2 * t - 100 && keys[1] == 2 * t - 99 && values[1] == keys[1]);
    SHARED(merge, cub::BlockMergeSort<int, THREADS, 2>);
    merge.Sort(copies, IsLess());
    CHECK(copies[0] == keys[0] && copies[1] == keys[1]);

    int tens[2] = {2 * t / 10, (2 * t + 1) / 10};
    SHARED(heads, cub::BlockDiscontinuity<int, THREADS>);
    heads.FlagHeads(flags, tens, Differs());
    CHECK(flags[0] == (t % 5 == 0) && !flags[1]);
    __shared__ unsigned bins[26];
    SHARED(histogram, cub::BlockHistogram<int, THREADS, 2, 26, cub::BLOCK_HISTO_ATOMIC>);
    histogram.Histogram(tens, bins);
    __syncthreads();
    CHECK(bins[t % 26] == (t % 26 == 25 ? 6 : 10));
    SHARED(store, cub::BlockStore<int, THREADS, 2, cub::BLOCK_STORE_VECTORIZE>);
    store.Store(mine, keys);
    CHECK(mine[2 * t] == keys[0]);
}

struct Constructed {
    int value = 1;
};

__device__ void types(int *out) {
    int t = threadIdx.x;
    __shared__ Constructed first, second;
    if (t == 0)
        first.value = 5, second.value = 6;
    __syncthreads();
    CHECK([] { return first.value * second.value; }() == 30);
    cuda::std::complex<float> z(t, 1);
    CHECK(z * conj(z) == cuda::std::complex<float>(t * t + 1, 0) && abs(z / z) > 0.999f);
    auto [number, half] = cuda::std::make_pair(t, t * 0.5);
    cuda::std::tuple<char, long, float> tuple('a', number, half);
    cuda::std::array<int, 3> array = {1, 2, 3};
    CHECK(cuda::std::get<1>(tuple) + array[t % 3] == t + t % 3 + 1);
    CHECK(cuda::std::numeric_limits<short>::max() == 32767);
    CHECK(cuda::std::chrono::milliseconds(cuda::std::chrono::seconds(t)).count() == 1000 * t);
}

__device__ cuda::atomic<unsigned, cuda::thread_scope_device> tickets{0};
__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock{1};
__device__ int guarded;

__device__ void synchronisation(int *out) {
    int t = threadIdx.x;
    __shared__ cuda::atomic<unsigned char, cuda::thread_scope_block> small;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ __align__(8) char room[sizeof(cuda::latch<cuda::thread_scope_block>)];
    __shared__ cuda::atomic<int, cuda::thread_scope_block> sent;
    __shared__ float sum;
    __shared__ int message, notes[THREADS];
    auto *latch = reinterpret_cast<cuda::latch<cuda::thread_scope_block> *>(room);
    if (t == 0) {
        new (&small) cuda::atomic<unsigned char, cuda::thread_scope_block>(0);
        new (latch) cuda::latch<cuda::thread_scope_block>(THREADS);
        init(&barrier, THREADS);
        sent = 0;
        sum = 0;
    }
    __syncthreads();

    CHECK(tickets.fetch_add(1, cuda::memory_order_relaxed) < 2 * THREADS);
    small++;
    cuda::atomic_ref<float, cuda::thread_scope_block>(sum).fetch_add(0.25f);
    notes[t] = t;
    latch->arrive_and_wait();
    CHECK(small == THREADS && sum == 32 && notes[THREADS - 1 - t] == THREADS - 1 - t);
    barrier.arrive_and_wait();
    notes[t] = -t;
    barrier.wait(barrier.arrive());
    CHECK(notes[THREADS - 1 - t] == t + 1 - THREADS);

    if (t == 100) {
        message = 42;
        sent.store(1, cuda::memory_order_release);
    } else if (t < 2) {
        sent.wait(0, cuda::memory_order_acquire);
        CHECK(message == 42);
    }
    if (t % 50 == 0) {
        lock.acquire();
        CHECK(++guarded <= 6);
        lock.release();
    }
}

__global__ void correct(int *out, int *data) {
    warps(out);
    blocks(out, data);
    types(out);
    synchronisation(out);
    atomicAdd(&out[1], 1);
}

// A second use of the storage needs a barrier before it.
__global__ void reuses_storage(int *out, int *data) {
    __shared__ cub::BlockReduce<int, THREADS>::TempStorage storage;
    int first = cub::BlockReduce<int, THREADS>(storage).Sum(1);  // first use
    int second = cub::BlockReduce<int, THREADS>(storage).Sum(2); // second use
    if (threadIdx.x == 0)
        data[blockIdx.x] = first + second;
}
