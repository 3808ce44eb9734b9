#define BLOCK 256

// sums[g] is the sum of block g's BLOCK elements. A warp has 32 lanes.
__global__ void group_sum(const float *in, float *sums) {
    __shared__ float partial[BLOCK];
    int t = threadIdx.x;
    partial[t] = in[blockIdx.x * blockDim.x + threadIdx.x];
    __syncthreads();
    // TODO: keep the working lanes together, and then leave shared memory behind
    for (int distance = 1; distance < BLOCK; distance *= 2) {
        if (t % (2 * distance) == 0)
            partial[t] += partial[t + distance];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}
