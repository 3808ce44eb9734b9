// The calls of the runtime that are the driver's under another name.
#include "host/api/cuda/driver/driver.h"

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image, enum cudaJitOption *jit_keys,
                                void **jit_values, unsigned jit_count, enum cudaLibraryOption *keys,
                                void **values, unsigned count) {
    return CUDA_CALL(cuLibraryLoadData(library, image, AS(CUjit_option, jit_keys), jit_values, jit_count,
                                       AS(CUlibraryOption, keys), values, count));
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path, enum cudaJitOption *jit_keys,
                                    void **jit_values, unsigned jit_count, enum cudaLibraryOption *keys,
                                    void **values, unsigned count) {
    return CUDA_CALL(cuLibraryLoadFromFile(library, path, AS(CUjit_option, jit_keys), jit_values, jit_count,
                                           AS(CUlibraryOption, keys), values, count));
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
    return CUDA_CALL(cuLibraryUnload(library));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *symbol) {
    return CUDA_CALL(cuLibraryGetKernel(kernel, library, symbol));
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library) {
    return CUDA_CALL(cuLibraryGetKernelCount(count, library));
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned room, cudaLibrary_t library) {
    return CUDA_CALL(cuLibraryEnumerateKernels(kernels, room, library));
}

cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size_bytes, cudaLibrary_t library,
                                 const char *symbol) {
    return CUDA_CALL(cuLibraryGetGlobal(AS(CUdeviceptr, pointer), size_bytes, library, symbol));
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **address, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *found) {
    return CUDA_QUERY(CUDA_GIVEN(name) && CUDA_GIVEN(address) &&
                      CUDA_REQUIRE(!cuGetProcAddress(name, address, (int)version, flags,
                                                     AS(CUdriverProcAddressQueryResult, found)),
                                   cudaErrorInvalidValue, "the flags 0x%llx are unknown", flags));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *found) {
    return CUDA_QUERY(cudaGetDriverEntryPointByVersion(name, address, CUDART_VERSION, flags, found));
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset_bytes, size_t *size_bytes) {
    return CUDA_CALL(cuda_function(kernel) &&
                     cuFuncGetParamInfo(cuda_function(kernel), index, offset_bytes, size_bytes));
}
