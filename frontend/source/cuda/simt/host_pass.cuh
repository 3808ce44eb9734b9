// What the code needs that clang's host pass makes of kernels, launches and variables.
#pragma once

// clang looks this up by name. simt-cc renames it in the object file where the program is CUDA's.
extern "C" cudaError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                       size_t shared_bytes, cudaStream_t stream);

// clang registers a file's kernels after the file's own constructors, which may launch them. So its
// registration is also called before those, if the file has one.
__asm__(".weakref __simt_registration, __hip_module_ctor");
extern "C" void __simt_registration() __attribute__((weak, visibility("hidden")));
static __attribute__((constructor(102), nodebug)) void __simt_register_early() {
    if (__simt_registration)
        __simt_registration();
}

// With this the linker takes a device link from an archive, and misses one that was forgotten.
#ifdef __SIMT_DEVICE_LINK
extern "C" const char __SIMT_DEVICE_LINK;
static __attribute__((used)) const char *const __simt_needs_device_link = &__SIMT_DEVICE_LINK;
#endif
