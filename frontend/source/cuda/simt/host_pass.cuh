// What the code needs that clang's host pass makes of kernels, launches and variables.
#pragma once

// clang looks this up by name. simt-cc renames it in the object file where the program is CUDA's.
#ifndef __SIMT_HIP
extern "C" cudaError_t hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                       size_t shared_bytes, cudaStream_t stream);
#endif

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

// The functions that CUDA adds to the C library for host code too. They are weak, since newer C libraries
// have some of them.
#define __SIMT_HOST_MATH(name, ...)                                  \
    __SIMT_WEAK inline double name(double x) { return __VA_ARGS__; } \
    __SIMT_WEAK inline float name##f(float x) { return name(double(x)); }
__SIMT_HOST_MATH(sinpi, x == __builtin_rint(x) ? 0 * x : __builtin_sinl(__builtin_remainder(x, 2) * M_PIl))
__SIMT_HOST_MATH(cospi, sinpi(0.5 - __builtin_fabs(__builtin_remainder(x, 2))))
__SIMT_HOST_MATH(rcbrt, 1 / __builtin_cbrtl(x))
__SIMT_HOST_MATH(normcdf, __builtin_erfcl(-x *M_SQRT1_2l) / 2)
__SIMT_WEAK inline void sincospi(double x, double *sine, double *cosine) {
    *sine = sinpi(x), *cosine = cospi(x);
}
__SIMT_WEAK inline void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x), *cosine = cospif(x);
}
