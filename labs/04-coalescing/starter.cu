// out[i] = gain * in[i], for every i below n. There are fewer threads than elements.
__global__ void brighten(const float *in, float *out, float gain, int n) {
    int id = blockIdx.x * blockDim.x + threadIdx.x, items = gridDim.x * blockDim.x;
    // TODO: share out the elements so that a warp touches as few sectors as it can
    int share = (n + items - 1) / items;
    for (int i = id * share; i < min(n, (id + 1) * share); i++)
        out[i] = gain * in[i];
}
