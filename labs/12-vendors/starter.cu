#define BLOCK 256

// peaks[g] is the greatest of block g's BLOCK elements.
__global__ void peak(const int *in, int *peaks) {
    const int width = 32; // TODO: not on every GPU
    __shared__ int best_of_warp[BLOCK / 32];
    int t = threadIdx.x;
    int best = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int distance = width / 2; distance > 0; distance /= 2)
        best = max(best, __shfl_xor_sync(0xffffffff, best, distance));
    if (t % width == 0)
        best_of_warp[t / width] = best;
    __syncthreads();
    if (t == 0) {
        for (int warp = 1; warp < BLOCK / width; warp++)
            best = max(best, best_of_warp[warp]);
        peaks[blockIdx.x] = best;
    }
}
