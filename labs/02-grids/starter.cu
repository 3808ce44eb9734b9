// Mirrors a picture left to right. Its rows lie one after another, each of `width` pixels.
__global__ void mirror(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    // TODO: this copies instead of mirroring, and only suits a square that the grid fits exactly
    out[y * height + x] = in[y * height + x];
}
