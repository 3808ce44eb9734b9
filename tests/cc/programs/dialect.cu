// What nvcc takes, and clang only once simt-cc has repaired it. It prints "3 7 0 42 6".
#include <stdio.h>

// clang-format off
#define LAUNCH(kernel, ...) kernel << < 1, 1 >> > (__VA_ARGS__)

template <class Number> struct Counter {
    Number value;
    __host__ __device__ Counter(Number);
    __host__ __device__ Number *address();
    __device__ Number next();
};
template <class Number> Counter<Number>::Counter(Number first) : value(first) {}
template <class Number> Number *Counter<Number>::address() { return &value; }
struct Step {
    __device__ int size();
};
int Step::size() { return 1; }
int twice(int x);
__host__ __device__ int twice(int x) { return 2 * x; }

template <int count> __global__ void add(int *out) {
#pragma unroll 0
    for (int i = 0; i < count; i++)
        atomicAdd(out, Step().size());
    #pragma unroll
    atomicExch(out + 3, twice(*Counter<int>(21).address()));
}

__global__ void skip(void *bytes) { *(int *)(bytes + 2 * sizeof(int) - 4) = 7; }

int main(int count, char **) {
    void *bytes;
    int results[4 * count] = {0};
    cudaMalloc(&bytes, sizeof results);
    cudaMemcpy(bytes, results, sizeof results, cudaMemcpyHostToDevice);
    add<1> << <1, 1 >> >((int *)bytes);
    add<1><<<{2, 1}, {1}>>>((int *)bytes);
    LAUNCH(skip, bytes);
    cudaMemcpy(results, bytes, sizeof results, cudaMemcpyDeviceToHost);
    const void *end = bytes;
    end += 6;
    printf("%d %d %d %d %d\n", results[0], results[1], results[2], results[3], int((char *)end - (char *)bytes));
    cudaFree(bytes);
}
// clang-format on
