// Kernels as users write them, and their usual faults. Each fault's line has its name.
#include <mma.h>

using namespace nvcuda::wmma;

typedef fragment<matrix_a, 16, 16, 16, half, row_major> Left;
typedef fragment<matrix_b, 16, 16, 16, half, col_major> Right;
typedef fragment<accumulator, 16, 16, 16, float> Sums;

// Each 32 threads multiply a tile of their own, `depth` times.
__global__ void repeated(float *out, int depth) {
    Left a;
    Right b;
    Sums sums[4];
    fill_fragment(a, 1 + (int)threadIdx.x / 32);
    fill_fragment(b, 0.5f);
#pragma unroll
    for (int i = 0; i < 4; i++)
        fill_fragment(sums[i], i);
    for (int step = 0; step < depth; step++) {
#pragma unroll
        for (int i = 0; i < 4; i++)
            mma_sync(sums[i], a, b, sums[i]);
    }
    for (int i = 0; i < Sums::num_elements; i++)
        sums[0].x[i] += sums[1].x[i] + sums[2].x[i] + sums[3].x[i];
    store_matrix_sync(out + threadIdx.x / 32 * 256, sums[0], 16, mem_row_major);
}

__global__ void half_a_warp(float *out, int lanes) {
    Left a;
    Right b;
    Sums sums;
    fill_fragment(a, 1);
    fill_fragment(b, 1);
    fill_fragment(sums, 0);
    if (threadIdx.x < lanes)
        mma_sync(sums, a, b, sums); // partial product
    out[threadIdx.x] = sums.x[0];
}

__global__ void early_return(float *out, int lanes) {
    Sums sums;
    fill_fragment(sums, 0);
    if (threadIdx.x >= lanes)
        return;
    store_matrix_sync(out, sums, 16, mem_row_major); // partial store
}

// Only the first 12 rows of A are set, and so of the product.
__global__ void padded(float *out, int rows) {
    __shared__ __align__(32) half tile[16][16];
    __shared__ __align__(32) float product[16][16];
    for (int i = threadIdx.x; i < 12 * 16; i += 32)
        tile[i / 16][i % 16] = 1;
    __syncwarp();
    Left a;
    Right b;
    Sums sums;
    load_matrix_sync(a, &tile[0][0], 16);
    fill_fragment(b, 2);
    fill_fragment(sums, 0);
    mma_sync(sums, a, b, sums);
    store_matrix_sync(&product[0][0], sums, 16, mem_row_major);
    __syncwarp();
    for (int i = threadIdx.x; i < rows * 16; i += 32)
        out[i] = product[i / 16][i % 16]; // unset row
}

static __device__ float load_four(const void *row) {
    unsigned x[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" // four blocks
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"((unsigned)__cvta_generic_to_shared(row)));
    return x[0] + x[1] + x[2] + x[3];
}

__global__ void strided_rows(float *out, int stride) {
    __shared__ __align__(16) unsigned words[32 * 36];
    for (int i = threadIdx.x; i < 32 * 36; i += 32)
        words[i] = 1;
    __syncwarp();
    out[threadIdx.x] = load_four(words + threadIdx.x * stride);
}

__global__ void no_barrier(float *out, int) {
    __shared__ uint4 rows[64];
    rows[threadIdx.x] = make_uint4(1, 2, 3, 4);
    out[threadIdx.x] = load_four(&rows[63 - threadIdx.x]);
}

// Lanes past the first eight give addresses far outside, which one block does not use.
__global__ void one_block(float *out, int set_rows) {
    __shared__ uint4 rows[8];
    if (threadIdx.x < set_rows)
        rows[threadIdx.x] = make_uint4(1, 1, 1, 1);
    __syncwarp();
    unsigned x;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(x)
                 : "r"((unsigned)__cvta_generic_to_shared(rows) + 16 * threadIdx.x));
    if (threadIdx.x < 24)
        out[threadIdx.x] = x; // unset block
}

// A is never set, which does no harm if B is zero.
__global__ void unset_integers(float *out, int b) {
    int a, sums[2] = {};
    asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[0]), "+r"(sums[1])
        : "r"(a), "r"(b));
    out[threadIdx.x] = sums[0]; // unset factor
}
