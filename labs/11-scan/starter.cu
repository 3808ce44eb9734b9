#define BLOCK 1024

// out[i] is the sum of in[] from the start of i's block up to and including i.
__global__ void running_sum(const int *in, int *out) {
    __shared__ int sums[BLOCK];
    int i = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.x;
    sums[t] = in[i];
    __syncthreads();
    if (t == 0) { // TODO: share this work out
        for (int k = 1; k < BLOCK; k++)
            sums[k] += sums[k - 1];
    }
    __syncthreads();
    out[i] = sums[t];
}
