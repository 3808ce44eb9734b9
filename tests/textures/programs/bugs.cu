// One bug with arrays or objects, which the argument names. The test finds each by the comment on its line.
#include "arrays.cuh"

__global__ void sample(cudaTextureObject_t texture, float *out) {
    *out = tex2D<float>(texture, 1, 1); // sample
}

__global__ void fetch(cudaTextureObject_t texture, float *out) {
    *out = tex1Dfetch<float>(texture, 5); // fetch
}

__global__ void paint(cudaSurfaceObject_t surface, int y) {
    surf2Dwrite(1.0f, surface, 4, y); // paint
}

int main(int, char **argv) {
    auto is = [&](const char *bug) { return strcmp(argv[1], bug) == 0; };
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    float *out, texels[32] = {};
    CHECK(cudaMalloc(&out, sizeof *out));
    CHECK(cudaMallocArray(&array, &format, 4, 4)); // allocate
    size_t rows = is("unset") ? 1 : 4 + is("long copy");
    cudaMemcpy2DToArray(array, 0, 0, texels, 16, 16, rows, cudaMemcpyHostToDevice); // copy
    cudaResourceDesc resource = array_resource(array);
    cudaTextureDesc mode = {};
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    if (is("short memory")) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {out, format, sizeof texels};
    }
    CHECK(cudaCreateTextureObject(&texture, &resource, &mode, NULL));
    if (is("destroyed"))
        cudaDestroyTextureObject(texture);
    if (is("freed") || is("freed twice"))
        cudaFreeArray(array);
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));
    if (is("outside") || is("streams"))
        paint<<<1, 1, 0, streams[0]>>>(surface, is("outside") ? 4 : 1);
    if (!is("freed twice") && !is("long copy"))
        (is("short memory") ? fetch : sample)<<<1, 1, 0, streams[1]>>>(texture, out); // launch
    // Programs do this without waiting, and it works.
    cudaDestroyTextureObject(texture);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    if (!is("leak") && !is("freed"))
        cudaFreeArray(array); // free
    cudaFree(out);
}
