// CUDA's qualifiers for a compiler that knows no CUDA, to which they mean nothing. In a .cu file,
// simt/simt.cuh has defined them already.
#pragma once
#define __HOST_DEFINES_H__ // or Thrust takes the qualifiers away

#ifndef __SIMT_BOTH
#ifdef __cplusplus
#define __SIMT_BOTH inline
#define __SIMT_WEAK template <class = void>
#else
#define __SIMT_BOTH static inline
#endif
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __forceinline__
#define __forceinline__ inline __attribute__((always_inline))
#endif
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__ __align__
#define __SIMT_MEMBER
#else
#define __SIMT_MEMBER __SIMT_BOTH
#endif
