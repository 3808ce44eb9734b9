// Kernels for simt-run, which makes their objects of image arguments.

__global__ void fetch(cudaTextureObject_t in, float *out) {
    out[threadIdx.x] = tex1Dfetch<float>(in, threadIdx.x); // fetch
}

__global__ void sample(cudaTextureObject_t in, float x, float y, float *out) {
    *out = tex2D<float>(in, x, y); // sample
}

__global__ void green(cudaTextureObject_t in, int *out) {
    *out = tex2D<uchar4>(in, 1, 0).y;
}

__global__ void slices(cudaTextureObject_t volume, cudaTextureObject_t layers, cudaTextureObject_t cube,
                       float *out) {
    out[0] = tex3D<float>(volume, 0.5f, 1.5f, 1);
    out[1] = tex2DLayered<float>(layers, 0, 1, 1);
    out[2] = texCubemap<float>(cube, 0, -1, 0);
}

__global__ void paint(cudaSurfaceObject_t canvas, int step, cudaSurfaceBoundaryMode mode) {
    surf2Dwrite(threadIdx.x + 1.0f, canvas, step * threadIdx.x, 1, mode); // paint
}

__global__ void shift(cudaTextureObject_t in, float *data) {
    data[threadIdx.x] = tex1Dfetch<float>(in, threadIdx.x + 1); // shift
}

__global__ void double_in_place(cudaTextureObject_t in, float *data) {
    data[threadIdx.x] = 2 * tex1Dfetch<float>(in, threadIdx.x);
}

__global__ void read_back(cudaTextureObject_t in, float *data, float *out) {
    data[threadIdx.x] = 1;
    __syncthreads();
    out[threadIdx.x] = tex1Dfetch<float>(in, threadIdx.x); // read back
}

__global__ void unset_point(cudaTextureObject_t in, float *out) {
    float x;
    *out = tex2D<float>(in, x, 0); // unset point
}

// `turns` makes neighbouring lanes go down a column.
__global__ void copy(cudaTextureObject_t in, float *out, int stride, bool turns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float u = stride * x + 0.5f, v = y + 0.5f;
    out[y * gridDim.x * blockDim.x + x] = tex2D<float>(in, turns ? v : u, turns ? u : v);
}

__global__ void chase(cudaTextureObject_t in, float *out, int rounds) {
    float x = 0;
    for (int i = 0; i < rounds; i++)
        x = tex2D<float>(in, x + 0.3f, 0.3f);
    *out = x;
}

__global__ void box(cudaTextureObject_t in, float *out, int rounds) {
    float sum = 0;
    for (int i = 0; i < rounds; i++)
        sum += tex2D<float>(in, threadIdx.x % 32 + i % 8 + 0.75f, 0.75f);
    out[threadIdx.x] = sum;
}
