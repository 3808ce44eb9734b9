#define BINS 64

// Adds to bins[b] how many of the n values equal b. Every value is below BINS.
// A block has at least BINS threads.
__global__ void histogram(const int *values, int *bins, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, items = gridDim.x * blockDim.x;
    for (int i = id; i < n; i += items)
        bins[values[i]]++; // TODO: make this right, and then make it rare
}
