#define BINS 64

// Adds to bins[b] how many of the n values equal b. Every value is below BINS.
// A block has at least BINS threads.
__global__ void histogram(const int *values, int *bins, int n) {
    __shared__ int counts[BINS];
    int id = blockIdx.x * blockDim.x + threadIdx.x, items = gridDim.x * blockDim.x, t = threadIdx.x;
    if (t < BINS)
        counts[t] = 0;
    __syncthreads();
    for (int i = id; i < n; i += items)
        atomicAdd(&counts[values[i]], 1);
    __syncthreads();
    if (t < BINS)
        atomicAdd(&bins[t], counts[t]);
}
