// A program's own versions of functions that some GPUs or toolkits lack. `out` gets 1 to 8 if they are the
// ones that run.
#include <cuda_bf16.h>

__device__ long long atomicAdd(long long *, long long) {
    return 1;
}
__device__ unsigned long long atomicSub(unsigned long long *, unsigned long long) {
    return 2;
}
__device__ __nv_bfloat16 atomicAdd(__nv_bfloat16 *, __nv_bfloat16) {
    return 3;
}
__device__ __half __hmax(__half, __half) {
    return 4;
}
__device__ __nv_bfloat16 operator+(const __nv_bfloat16 &, const __nv_bfloat16 &) {
    return 5;
}
__device__ double __shfl_down(double, unsigned, int = 32) {
    return 6;
}
__device__ float norm3d(float, float, float) {
    return 7;
}
// It expects the call to find the toolkit's function for int, and not itself.
template <class Value> __device__ Value __ldg(const Value *address) {
    return __ldg(reinterpret_cast<const int *>(address));
}

__global__ void call_them(int *out) {
    __nv_bfloat16 brain = 0;
    out[0] = atomicAdd((long long *)out, 0LL);
    out[1] = atomicSub((unsigned long long *)out, 0ULL);
    out[2] = atomicAdd(&brain, brain);
    out[3] = __hmax(__half(0), __half(0));
    out[4] = brain + brain;
    out[5] = __shfl_down(0.0, 1);
    out[6] = norm3d(0.f, 0.f, 0.f);
    out[7] = __ldg(out + 7) + 8;
}
