#include <cuda_runtime_api.h>

int device_count(void) {
    int new = 0; // no name in C++
    return cudaGetDeviceCount(&new) == cudaSuccess ? new : -1;
}
