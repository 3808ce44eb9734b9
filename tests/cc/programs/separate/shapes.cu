// Device code for other files. Its static names are main.cu's too.
#include "shapes.cuh"

__constant__ int scale = 1;
__device__ int call_count;
namespace {
__device__ int own = 100;
}
static __device__ int step = 1;

__device__ int area(int width, int height) {
    call_count++;
    return scale * width * height;
}

static __global__ void kernel() {
    own += area(step, 1);
}

int launch_in_library() {
    int value = 3;
    cudaMemcpyToSymbol(step, &value, sizeof value);
    kernel<<<1, 1>>>();
    cudaMemcpyFromSymbol(&value, own, sizeof value);
    return value;
}
