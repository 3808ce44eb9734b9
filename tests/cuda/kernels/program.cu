// Kernels that tests run through simt-run. A comment names each line that a test looks for.
#include <assert.h>
#include <cublas_v2.h>

__constant__ float weights[2] = {1, 2};
__device__ int bias = 100;
texture<float, 2> picture;

struct Line {
    float slope, offset;
};

__global__ void weigh(float *out, Line line) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = weights[threadIdx.x] * line.slope + line.offset + bias;
    __syncthreads();
    out[threadIdx.x] = staged[1 - threadIdx.x];
}

__global__ void greet(int *out) {
    printf("%d of %d: %.2f %s %c %lld\n", threadIdx.x, warpSize, 1.5f, "text", 'x', 1LL << 40);
    assert(threadIdx.x < 1); // assertion
}

namespace shapes {
__global__ void fill(int *out) {
    *out = 1;
}
__global__ void fill(float *out) {
    *out = 2;
}
} // namespace shapes

template <class Element, unsigned value> __global__ void set(Element *out) {
    *out = value;
}

__global__ void reads_beyond_its_mask(int *out) {
    unsigned half = threadIdx.x < 16 ? 0xffff : 0xffff0000;
    out[threadIdx.x] = __shfl_xor_sync(half, threadIdx.x, 16); // beyond
}

__global__ void is_not_in_its_mask(int *out) {
    out[threadIdx.x] = __ballot_sync(0xffff, 1); // unnamed
}

__global__ void misses_a_lane(int *out) {
    if (threadIdx.x < 16)
        out[threadIdx.x] = __any_sync(0xffffffff, 1); // missing
    __syncthreads();
}

__global__ void trusts_lockstep(int *out) {
    __shared__ int cells[32];
    cells[threadIdx.x] = 1;
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    out[threadIdx.x] = cells[31 - threadIdx.x]; // lockstep
}

__device__ int (*chosen)();

__global__ void calls_nothing(int *out) {
    printf("%p\n", nullptr);
    *out = chosen(); // null
}

__global__ void uses_ptx(int *out) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); // ptx
}

__global__ void uses_a_texture(int *out) {
    *out = tex2D(picture, 1, 2); // texture
}

int main() {
    void (*kernel)(int *) = shapes::fill;
    kernel<<<1, 1>>>(nullptr);
    set<float, 256><<<dim3(1, 2), 32, 0, 0>>>(nullptr);
    cublasHandle_t handle;
    assert(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    return cudaMemcpyToSymbol(weights, nullptr, sizeof weights);
}
