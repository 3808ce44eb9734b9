// out[i] = gain * in[i], for every i below n. There are fewer threads than elements.
__global__ void brighten(const float *in, float *out, float gain, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, items = gridDim.x * blockDim.x;
    for (int i = id; i < n; i += items)
        out[i] = gain * in[i];
}
