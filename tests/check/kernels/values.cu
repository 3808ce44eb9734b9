// Subscripts, alignment, undefined results and NaNs. See ../cases.h for the comments.
#include <cuda_fp16.h>
#define kernel __global__
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define L threadIdx.x
// clang-format off

struct Point { float v[4], w; };
struct Packet { int count, data[2]; };

kernel void next_row(float *out) {
    __shared__ float tile[8][7];
    tile[L / 8][L % 8] = L; // ! out-of-bounds "write to tile[0][7] is out of bounds: in float[8][7]"
    __syncthreads();
    out[I] = tile[L % 8][L % 7];
}

kernel void row_before(float *out) {
    __shared__ float tile[9][8];
    tile[1 + L / 8][L % 8] = L;
    __syncthreads();
    out[I] = tile[2][int(L % 8) - 1]; // ! out-of-bounds "read of tile[2][-1]"
}

kernel void next_member(Point *points, int n) {
    points[I].v[n / 32] = 1; // ! out-of-bounds "write to points[0].v[4] is out of bounds: in float[4]"
}

kernel void next_member_in_shared(float *out, int n) {
    __shared__ struct { float a[64], b[64], c; } both;
    both.b[L] = both.c = 1;  // ! race warning
    __syncthreads();
    out[I] = both.b[L + 1]; // ! out-of-bounds "read of both.b[64]"
}

kernel void next_row_of_atomics(int *out) {
    __shared__ int counts[2][32];
    counts[L / 32][L % 32] = 0;
    __syncthreads();
    atomicAdd(&counts[0][L], 1); // ! out-of-bounds "atomic access to counts[0][32]"
}

kernel void next_row_through_pointer(float *out) {
    float(*rows)[4] = (float(*)[4])out;
    rows[2 * I][L % 5] = 1; // ! out-of-bounds "write to rows[8][4]"
}

kernel void flat_wide_and_trailing(float *out, Packet *packet) {
    __shared__ __align__(16) float tile[8][8];
    (&tile[0][0])[L] = L;
    __syncthreads();
    float *row = tile[0], *end = &tile[0][8 + L % 2];
    float4 four = *(float4 *)&tile[0][L / 4 * 4];
    out[I] = row[L] + *(tile[0] + L) + four.w + end[-1];
    packet->data[I] = 1;
}

kernel void unpromised_alignment(const float4 *in, float *out) {
    float plain[4];
    __align__(16) float aligned[4];
    *(float4 *)plain = in[I]; // ! misaligned warning "needs an alignment of 16 bytes"
    *(float4 *)aligned = in[I];
    out[I] = plain[1] + aligned[2];
}

kernel void wide_access_between(const float4 *in) {
    __shared__ float tile[64 * 5];
    *(float4 *)&tile[5 * L] = in[I]; // ! misaligned "16-byte write at tile[5]"
    float4 back;
    memcpy(&back, &tile[5 * L], sizeof back);
}

kernel void vectors_only_in_casts(const float *in, float *out) {
    float2 held[2];
    *(int4 *)held = *(const int4 *)&in[4 * I]; // ! misaligned warning "promises only 8"
    __shared__ __align__(16) float tile[8];
    if (!L)
        *(int4 *)&tile[1] = *(const int4 *)in; // ! misaligned "16-byte write at tile[1]"
    out[I] = held[1].x;
}

kernel void copies_need_no_alignment(const float4 *in, float *out) {
    struct Pair {
        float first, second;
    };
    float held[8] = {};
    __builtin_memcpy(&held[L % 4], &in[I], sizeof *in);
    float4 back;
    __builtin_memcpy(&back, &held[L % 4], sizeof back);
    *(Pair *)&held[L % 4] = *(const Pair *)&in[I].y;
    out[I] = held[3] + back.x;
}

kernel void shared_that_may_move(const float4 *in, int *out) {
    __shared__ int count;
    __shared__ float tile[64 * 4];
    *(float4 *)&tile[4 * L] = in[I]; // ! misaligned warning "promises only 4"
    if (!L)
        out[I] = count = 1;
}

__device__ void point_at_own(int **pointer, int value) {
    int own = value;
    *pointer = &own;
}

__device__ int *larger(int *a, int *b) { return *a > *b ? a : b; }

kernel void dead_variable(int *out) {
    int *pointer, a = 1, b = L;
    point_at_own(&pointer, L);
    out[I] = *pointer; // ! undefined warning "'own', a variable of a function that has returned"
    out[I] += *larger(&a, &b);
}

kernel void shifts(unsigned *out, int n) {
    out[I] = 1u << L; // ! undefined warning "a 32-bit value is shifted by 32; the undefined result reaches out[32]"
    unsigned early = 1u << L, x = L * 77, count = L % 32;
    out[I] = L < 32 ? early : 0;
    out[I] = (L < 32) * early + (early & -(L < 32)) + (1ull << L);
    out[I] = x << count | x >> (32 - count);
    if (~0u >> (32 - count) & x) // ! undefined warning "decides a branch"
        out[I] = 0;
}

kernel void conversions(int *out) {
    __shared__ int passed[64];
    float x = L * 1e8f;
    int early = x;
    if (x < 1e9f)
        out[I] = early;
    out[I] = __float2int_rn(x) + __half2int_rn(__float2half(x)) + unsigned(-0.5f * (L % 2)) + int(-0x1p31f * (L % 2));
    passed[L] = (unsigned char)(L * 5.f); // ! undefined warning "is converted to an unsigned 8-bit integer"
    __syncthreads();
    out[I] = __shfl_xor_sync(~0u, passed[63 - L], 1);
}

kernel void overflows(int *in, int *out, int n) {
    int hash = in[I] * 1103515245 + 12345;
    out[I] = in[unsigned(hash) % 97] + in[hash & 63] + in[unsigned(hash) >> 24] + hash;
    int wrapped = n * 0x2000000; // ! undefined warning "128 * 33554432 is 4294967296, which an int holds as 0"
    out[I] = (in + wrapped)[I];
    for (int i = 0; i < n * 0x1000000; i++) // ! undefined warning "decides whether a loop goes on"
        out[I] = i;
}

kernel void nans(float *out, double *wide, __half2 *narrow) {
    float zero = L * 0.f, ratio = zero / zero, root = sqrtf(L - 1.f); // ! nan warning "sqrt(-1) makes a NaN, which reaches out[0]"
    out[I] = fmaxf(ratio, 1) + (ratio == ratio ? ratio : 0) + 2 * root;
    out[I] = NAN + zero;
    double held[2] = {1, INFINITY * double(L)}; // ! nan warning "makes a NaN, which reaches wide[0]"
    wide[I] = -held[1 - L % 2];
    __half2 huge = __float2half2_rn(1e9f * L);
    narrow[I] = huge - huge; // ! nan warning
}
