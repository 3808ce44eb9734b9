// Reverses 64 numbers through shared memory. It has a bug, which -DFIXED repairs.
#include <cstdio>

__global__ void reverse(int *values) {
    __shared__ int tile[64];
    tile[threadIdx.x] = values[threadIdx.x];
#ifdef FIXED
    __syncthreads();
#endif
    values[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
    int *values;
    cudaMallocManaged(&values, 64 * sizeof(int));
    for (int i = 0; i < 64; i++)
        values[i] = i;
    reverse<<<1, 64>>>(values);
    cudaDeviceSynchronize();
    printf("%d ... %d\n", values[0], values[63]);
    cudaFree(values);
}
