// Times tensor-core products and asynchronous copies in one block, for the figures in docs/matrices.md and
// docs/async.md.
//
//     nvcc -arch=sm_90 matrices_and_copies.cu -o probes && ./probes
//
// prints the cycles that a round of each kernel takes on a GPU. Under simt-run, a round takes the difference
// between the cycles of two counts of rounds, divided by the difference between those.
#include <cstdio>
#include <initializer_list>

enum { SUMS = 8, RING_WORDS = 1 << 20 };

#define KERNEL(name) __global__ void name(unsigned *data, long long *cycles, int rounds)
#define SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))

// Each warp reads its own clock, since a reading can pass a barrier.
template <class Round> __device__ void time_rounds(long long *cycles, int rounds, Round round) {
    __syncthreads();
    long long start = clock64();
#pragma unroll 1
    for (int i = 0; i < rounds; i++)
        round(i);
    atomicMax(cycles, clock64() - start);
}

// A round has 64 products, so that its loop hardly counts: on a tile of 2 x 4 sums for the rate, and on one
// for the latency. %0 to %3 are the sum, %4 to %7 are A, and %8 and %9 are B. Where operands `change`, each
// tile has new ones: ptxas multiplies 8-bit floats from zero, and would do equal products only once.
// clang-format off
#define UNROLLED _Pragma("unroll") for
#define PRODUCT(name, Type, r, change, text) \
    template <int count> __device__ void name(unsigned *data, long long *cycles, int rounds) { \
        Type operands[16], sums[count][4] = {}; \
        UNROLLED (int i = 0; i < 16; i++) operands[i] = data[i * 512 + threadIdx.x]; \
        time_rounds(cycles, rounds, [&](int) { \
            UNROLLED (int tile = 0; tile < 8; tile++) { \
                if (change) UNROLLED (int i = 0; i < 16; i++) operands[i] += rounds; \
                UNROLLED (int i = 0; i < SUMS; i++) { \
                    Type *sum = sums[i % count], *a = operands + i % 2 * 4, *b = operands + 8 + i / 2 * 2; \
                    asm volatile("mma.sync.aligned." text ";" : "+" r(sum[0]), "+" r(sum[1]), "+" r(sum[2]), "+" r(sum[3]) \
                                 : r(a[0]), r(a[1]), r(a[2]), r(a[3]), r(b[0]), r(b[1])); \
                } \
            } \
        }); \
        UNROLLED (int i = 0; i < count; i++) data[threadIdx.x] += sums[i][0] + sums[i][1] + sums[i][2] + sums[i][3]; \
    } \
    KERNEL(name##_rate) { name<SUMS>(data, cycles, rounds); } \
    KERNEL(name##_latency) { name<1>(data, cycles, rounds); }

#define WHOLE " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}"
#define HALF " {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}"
#define PRODUCTS(X) \
    X(f16_k16, unsigned, "r", false, "m16n8k16.row.col.f32.f16.f16.f32" WHOLE) \
    X(f16_k8, unsigned, "r", false, "m16n8k8.row.col.f32.f16.f16.f32" HALF) \
    X(f16_into_f16, unsigned, "r", false, "m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1}") \
    X(bf16_k16, unsigned, "r", false, "m16n8k16.row.col.f32.bf16.bf16.f32" WHOLE) \
    X(tf32_k8, unsigned, "r", false, "m16n8k8.row.col.f32.tf32.tf32.f32" WHOLE) \
    X(s8_k32, unsigned, "r", false, "m16n8k32.row.col.s32.s8.s8.s32" WHOLE) \
    X(e4m3_k32, unsigned, "r", true, "m16n8k32.row.col.f32.e4m3.e4m3.f32" WHOLE) \
    X(f64_k4, double, "d", false, "m16n8k4.row.col.f64.f64.f64.f64" HALF) \
    X(f64_k8, double, "d", false, "m16n8k8.row.col.f64.f64.f64.f64" WHOLE)
// clang-format on
PRODUCTS(PRODUCT)

// Each copy's source depends on what the last one brought, which is zero. With `stride` 0 it stays in one
// line.
#define CHASE(name, cache, stride)                                                            \
    KERNEL(name) {                                                                            \
        __shared__ uint4 cell;                                                                \
        unsigned at = 0;                                                                      \
        time_rounds(cycles, rounds, [&](int) {                                                \
            asm volatile("cp.async." cache                                                    \
                         ".shared.global [%0], [%1], 16; cp.async.wait_all;" ::SHARED(&cell), \
                         "l"(data + at)                                                       \
                         : "memory");                                                         \
            at += cell.x + stride;                                                            \
        });                                                                                   \
        data[0] = at == 1;                                                                    \
    }
CHASE(copy_l1_latency, "ca", 0)
CHASE(copy_l2_latency, "cg", 0)
CHASE(copy_miss_latency, "ca", 32)

// A round has 4 copies in each thread, and `spared` rounds stay in flight. The sources repeat after `words`.
#define STREAM(name, cache, bytes, words, spared)                                                 \
    KERNEL(name) {                                                                                \
        extern __shared__ uint4 tiles[];                                                          \
        time_rounds(cycles, rounds, [&](int round) {                                              \
            _Pragma("unroll") for (int i = 0; i < 4; i++) {                                       \
                unsigned at = ((round * 4 + i) * blockDim.x + threadIdx.x) * (bytes / 4);         \
                asm volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes               \
                             ";" ::SHARED((unsigned *)tiles + at % 8192),                         \
                             "l"(data + at % words)                                               \
                             : "memory");                                                         \
            }                                                                                     \
            asm volatile("cp.async.commit_group; cp.async.wait_group " #spared ";" ::: "memory"); \
        });                                                                                       \
        asm volatile("cp.async.wait_all;" ::: "memory");                                          \
    }
STREAM(copy_4_l1_rate, "ca", 4, 8192, 3)
STREAM(copy_16_l1_rate, "ca", 16, 8192, 3)
STREAM(copy_4_l2_rate, "ca", 4, RING_WORDS, 3)
STREAM(copy_16_l2_rate, "cg", 16, RING_WORDS, 3)
STREAM(copy_16_one_stage, "cg", 16, RING_WORDS, 0)

#ifdef __NVCC__
// Lines of zeros might travel faster than others. The first word of each 16 bytes is what the chases read.
__global__ void fill(unsigned *data) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    data[i] = i % 4 ? i * i * 2654435761u ^ i >> 3 : 0;
}

static void measure(const char *name, void (*kernel)(unsigned *, long long *, int), int threads) {
    static unsigned *data;
    static long long *cycles;
    if (!data) {
        cudaMalloc(&data, RING_WORDS * sizeof *data);
        cudaMalloc(&cycles, sizeof *cycles);
    }
    long long least[2] = {1ll << 62, 1ll << 62}, taken;
    fill<<<RING_WORDS / 256, 256>>>(data);
    for (int run = 0; run < 10; run++) {
        cudaMemset(cycles, 0, sizeof *cycles);
        kernel<<<1, threads, 32768>>>(data, cycles, 500 << run % 2);
        cudaMemcpy(&taken, cycles, sizeof taken, cudaMemcpyDeviceToHost);
        least[run % 2] = taken < least[run % 2] ? taken : least[run % 2];
    }
    printf("%s, %d threads: %.1f %s\n", name, threads, (least[1] - least[0]) / 500.0,
           cudaGetErrorName(cudaGetLastError()));
}

#define MEASURE(name, threads) measure(#name, name, threads);
#define MEASURE_PRODUCT(name, ...) \
    MEASURE(name##_rate, 256) MEASURE(name##_rate, 32) MEASURE(name##_latency, 32)

int main() {
    PRODUCTS(MEASURE_PRODUCT)
    MEASURE(copy_l1_latency, 1)
    MEASURE(copy_l2_latency, 1)
    MEASURE(copy_miss_latency, 1)
    for (int threads : {32, 512}) {
        MEASURE(copy_4_l1_rate, threads)
        MEASURE(copy_16_l1_rate, threads)
        MEASURE(copy_4_l2_rate, threads)
        MEASURE(copy_16_l2_rate, threads)
        MEASURE(copy_16_one_stage, threads)
    }
}
#endif
