#define BLOCK 256

// sums[g] is the sum of block g's BLOCK elements. A warp has 32 lanes.
__global__ void group_sum(const float *in, float *sums) {
    __shared__ float partial[BLOCK / 32];
    int t = threadIdx.x;
    float sum = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (t % 32 == 0)
        partial[t / 32] = sum;
    __syncthreads();
    if (t == 0) {
        for (int warp = 1; warp < BLOCK / 32; warp++)
            sum += partial[warp];
        sums[blockIdx.x] = sum;
    }
}
