#include <stdio.h>

#include "shapes.cuh"

extern "C" int device_count();
namespace {
__device__ int own = 2000;
}

static __global__ void kernel() {
    own += area(2, 3);
}

int main() {
    int ten = 10, value = 0, calls = 0;
    cudaMemcpyToSymbol(scale, &ten, sizeof ten);
    kernel<<<1, 1>>>();
    int in_library = launch_in_library();
    cudaMemcpyFromSymbol(&value, own, sizeof value);
    cudaMemcpyFromSymbol(&calls, call_count, sizeof calls);
    printf("%d %d %d %d\n", value, in_library, calls, device_count());
}
