#define BLOCK 1024

// out[i] is the sum of in[] from the start of i's block up to and including i.
__global__ void running_sum(const int *in, int *out) {
    __shared__ int sums[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;
    sums[t] = in[i];
    __syncthreads();
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        int earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads(); // all have read before any writes
        sums[t] += earlier;
        __syncthreads();
    }
    out[i] = sums[t];
}
