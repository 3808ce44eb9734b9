// Corners of the device language. Each kernel sets every element of `out` to 1 if all is well.
#include <float.h>

__shared__ alignas(32) char outer[3];

extern "C" __global__ void aligned(int *out) {
    __shared__ char odd[3];
    __shared__ alignas(16) int cells[8];
    odd[0] = outer[0] = 1;
    *(int4 *)cells = {1, 2, 3, 4};
    *out = cells[3] == 4 && odd[0] + outer[0] == 2 && __alignof__(cells) == 16 && __alignof__(outer) == 32;
}

extern "C" __global__ void powers(int *out) {
    double greatest = DBL_MAX * *out, one = *out;
    *out = pow(greatest, one) == DBL_MAX && pow(-greatest, one) == -DBL_MAX &&
           pow(greatest, -one) == 0x1p-1024 && fabs(pow(greatest, one / 2) / 0x1p512 - 1) < 1e-15 &&
           pow(greatest, one - 0x1p-53) < DBL_MAX && isinf(pow(greatest, one + 0x1p-52)) &&
           powf(FLT_MAX * one, one) == FLT_MAX;
}

#define RELAXED __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE

__device__ struct {
    int sum, least;
    unsigned bits, greatest;
    long wide;
    float real;
    double total;
    char small;
    unsigned short word;
    const int *pointer;
} cells;

extern "C" __global__ void atomics(int *out) {
    int t = threadIdx.x;
    __nv_atomic_add(&cells.sum, 3, RELAXED);
    __nv_atomic_sub(&cells.sum, 1, __NV_ATOMIC_SEQ_CST);
    __nv_atomic_min(&cells.least, -t, RELAXED);
    __nv_atomic_max(&cells.greatest, 0u - t, RELAXED);
    __nv_atomic_or(&cells.bits, 1u << t % 8, RELAXED);
    __nv_atomic_fetch_sub(&cells.wide, 1L << 33, RELAXED);
    __nv_atomic_fetch_add(&cells.real, 0.5f, RELAXED);
    __nv_atomic_sub(&cells.total, 0.25, RELAXED);
    __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
    __syncthreads();
    if (t)
        return;
    unsigned short expected = 1, desired = 7;
    float real = 2, old;
    char small = -3;
    __nv_atomic_store(&cells.small, &small, RELAXED);
    __nv_atomic_store_n(&cells.pointer, out, RELAXED);
    __nv_atomic_exchange(&cells.real, &real, &old, RELAXED);
    __nv_atomic_load(&cells.real, &real, RELAXED);
    *out = __nv_atomic_exchange_n(&cells.sum, 5, RELAXED) == 128 && cells.sum == 5 && cells.least == -63 &&
           cells.greatest == ~0u && __nv_atomic_fetch_and(&cells.bits, 0x3c, RELAXED) == 0xff &&
           __nv_atomic_fetch_xor(&cells.bits, 0xff, RELAXED) == 0x3c && cells.bits == 0xc3 &&
           __nv_atomic_fetch_max(&cells.wide, 1, RELAXED) == -(1L << 39) && cells.wide == 1 && old == 32 &&
           real == 2 && cells.total == -16 && __nv_atomic_load_n(&cells.small, RELAXED) == -3 &&
           __nv_atomic_load_n(&cells.pointer, RELAXED) == out &&
           !__nv_atomic_compare_exchange(&cells.word, &expected, &desired, false, __NV_ATOMIC_RELAXED,
                                         RELAXED) &&
           expected == 0 &&
           __nv_atomic_compare_exchange_n(&cells.word, &expected, 9, true, __NV_ATOMIC_ACQ_REL,
                                          __NV_ATOMIC_ACQUIRE) &&
           cells.word == 9;
}

__device__ int flag, message;

// One block sends to the other.
#define HAND_OVER(name, sending, receiving, scope)                 \
    extern "C" __global__ void name(int *out) {                    \
        if (blockIdx.x) {                                          \
            while (!__nv_atomic_load_n(&flag, receiving, scope)) { \
            }                                                      \
            *out = message;                                        \
        } else {                                                   \
            message = 1;                                           \
            __nv_atomic_store_n(&flag, 1, sending, scope);         \
        }                                                          \
    }
HAND_OVER(ordered, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)
HAND_OVER(relaxed, __NV_ATOMIC_RELAXED, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)
HAND_OVER(narrow, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK)
