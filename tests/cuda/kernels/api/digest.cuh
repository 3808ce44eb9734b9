// A use of every documented device function, with the values that a real GPU gives.
//
// A kernel runs as 16 blocks of 256 threads. Each thread has operands of its own: the first quarter pair
// every edge case with every other, the second has random bits, and the rest have moderate sizes and few
// digits, so that ties in rounding are common. SAME adds a hash of each thread's result to the entry of
// `wrong` for its line, and takes the expected digest off, so a line that is right leaves zero. All NaNs
// count as one. NEAR is for approximations, and compares the last thread's result alone.
//
// Under nvcc each file is a program that prints the lines that differ, with what they should say.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

enum { BLOCKS = 16, BLOCK_THREADS = 256, THREADS = BLOCKS * BLOCK_THREADS, MAX_LINES = 512 };
typedef unsigned long long Bits;

static __device__ unsigned thread() {
    return blockIdx.x * BLOCK_THREADS + threadIdx.x;
}

static __device__ Bits mix(Bits bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9 ^ bits >> 32;
}

template <class To, class From> static __device__ To as(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

static __device__ Bits noise(unsigned operand) {
    return mix(mix(thread() * 64 + operand + 1));
}

static __device__ Bits integer_operand(unsigned operand) {
    Bits bits = noise(operand), choice = noise(operand + 32), edges = 0;
    for (int byte = 0; byte < 8; byte++)
        edges = edges << 8 | (0x0000017f8081ffff >> (bits >> 3 * byte & 7) * 8 & 0xff);
    if (thread() < THREADS / 2)
        return thread() < THREADS / 4 ? edges : bits;
    Bits sparse = (bits >> 51 << choice % 52) + (choice >> 8) % 3 - 1;
    return choice >> 63 ? -sparse : sparse;
}

// The bits of a number in the format with so many bits of exponent and fraction.
static __device__ Bits real_operand(unsigned operand, int exponent_bits, int fraction_bits) {
    Bits unit = Bits(1) << fraction_bits, sign = unit << exponent_bits, endless = sign - unit;
    Bits one = sign / 2 - unit, bits = noise(operand + 8), choice = noise(operand + 40);
    Bits edges[] = {0,
                    1,
                    unit - 1,
                    unit,
                    one - unit,
                    one - 1,
                    one,
                    one + 1,
                    one + unit,
                    one + unit / 2,
                    endless - 1,
                    endless,
                    endless + unit / 2,
                    one + unit + unit / 4,
                    one + unit + unit / 2,
                    one - (fraction_bits + 1) * unit};
    unsigned edge = (operand < 2 ? thread() >> 5 * operand : bits) % 32;
    if (thread() == THREADS - 1) // 0.6875, 1.875 and -0.3125
        return operand == 0   ? one - unit / 8 * 5
               : operand == 1 ? one + unit / 8 * 7
                              : sign + one - unit / 4 * 7;
    if (thread() < THREADS / 2)
        return thread() < THREADS / 4 ? edges[edge % 16] | edge / 16 * sign : bits & (2 * sign - 1);
    unsigned spread = thread() % 2 ? 4 : exponent_bits == 5 ? 14 : 34;
    Bits size = one + (choice % (2 * spread + 1) - spread) * unit + bits % unit;
    Bits step = Bits(1) << (choice >> 16) % fraction_bits;
    return (size / step * step + (choice >> 32) % 4 / 3) | (bits & sign);
}

template <class Value> static __device__ Bits bits_of(Value value) {
    Bits words[(sizeof value + 7) / 8] = {}, all = 0;
    memcpy(words, &value, sizeof value);
    for (Bits word : words)
        all = mix(all) ^ word;
    return all;
}
static __device__ Bits bits_of(float value) {
    return value != value ? ~Bits(0) : as<unsigned>(value);
}
static __device__ Bits bits_of(double value) {
    return value != value ? ~Bits(0) : as<Bits>(value);
}
static __device__ Bits bits_of(float2 pair) {
    return bits_of(pair.x) << 32 ^ unsigned(bits_of(pair.y));
}
static __device__ Bits bits_of(float4 four) {
    return mix(bits_of(float2{four.x, four.y})) ^ bits_of(float2{four.z, four.w});
}

static __device__ void same(unsigned *wrong, unsigned digest, Bits bits) {
    atomicAdd(wrong, unsigned(mix(mix(bits) + thread()) >> 32) - (thread() == 0) * digest);
}

// A wrong result is left as a float, or as 1 if it is zero.
static __device__ void near(unsigned *wrong, double wanted, double tolerance, double value) {
    if (thread() == THREADS - 1 && !(fabs(value - wanted) <= tolerance * fabs(wanted)))
        *wrong = max(as<unsigned>(float(value)), 1u);
}

#define SAME(digest, ...) same(wrong + __LINE__, digest, bits_of(__VA_ARGS__))
#define NEAR(wanted, ...) near(wrong + __LINE__, wanted, TOLERANCE, __VA_ARGS__)
#define KERNEL(name) __global__ void __launch_bounds__(BLOCK_THREADS) name(unsigned *wrong)

#define INTEGERS                                                                           \
    const unsigned u = integer_operand(0), v = integer_operand(1), w = integer_operand(2); \
    const int i = u, j = v, k = w;                                                         \
    const Bits ul = integer_operand(3), vl = integer_operand(4);                           \
    const long long l = ul, m = vl
#define FLOATS                                                                                \
    const float x = as<float>(real_operand(0, 8, 23)), y = as<float>(real_operand(1, 8, 23)), \
                z = as<float>(real_operand(2, 8, 23))
#define DOUBLES                                                                                      \
    const double dx = as<double>(real_operand(0, 11, 52)), dy = as<double>(real_operand(1, 11, 52)), \
                 dz = as<double>(real_operand(2, 11, 52))

static int run(void (*kernel)(unsigned *)) {
    unsigned wrong[MAX_LINES], *on_device;
    cudaMalloc(&on_device, sizeof wrong);
    cudaMemset(on_device, 0, sizeof wrong);
    void *arguments[] = {&on_device};
    cudaLaunchCooperativeKernel((void *)kernel, BLOCKS, BLOCK_THREADS, arguments);
    cudaMemcpy(wrong, on_device, sizeof wrong, cudaMemcpyDeviceToHost);
    cudaError_t status = cudaGetLastError();
    int failed = status != cudaSuccess;
    if (failed)
        puts(cudaGetErrorString(status));
    for (int line = 0; line < MAX_LINES; line++) {
        float value;
        memcpy(&value, wrong + line, sizeof value);
        if (wrong[line])
            failed = printf("line %d: add 0x%08x to its digest, or expect %.8g\n", line, wrong[line], value);
    }
    return failed != 0;
}
