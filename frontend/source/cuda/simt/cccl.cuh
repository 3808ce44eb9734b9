// Settings for Thrust, CUB and libcu++ (together, CCCL), which are the system's own and unchanged. To them we
// are clang in its CUDA mode. Both of clang's passes read this, since they must agree on every kernel's name.
#pragma once

#define __CUDA__ 1
#define CUDA_VERSION 12000 // which that mode has before a file's first line

// libcu++ before 2.4 has atomics for the device, and a <complex> without long double, only under this name.
#define _LIBCUDACXX_COMPILER_NVCC

// clang has no __int128 for SPIR-V, and recovery/int128.c replaces only those that the user wrote.
#define CUB_IS_INT128_ENABLED 0
#define _LIBCUDACXX_HAS_NO_INT128
#define _CCCL_DISABLE_INT128
#define CCCL_DISABLE_INT128_SUPPORT

// CUB would mark each algorithm for NVIDIA's profilers, through a large header.
#define CCCL_DISABLE_NVTX

// Thrust 2.8 puts [[deprecated]] after __host__, an order that clang takes only from version 17 on.
#if __clang_major__ < 17
#define CCCL_IGNORE_DEPRECATED_API
#endif

// Atomics of every size are lock-free on a GPU. clang knows of none for SPIR-V, and libcu++ insists.
#undef __GCC_ATOMIC_BOOL_LOCK_FREE
#undef __GCC_ATOMIC_CHAR_LOCK_FREE
#undef __GCC_ATOMIC_CHAR8_T_LOCK_FREE
#undef __GCC_ATOMIC_CHAR16_T_LOCK_FREE
#undef __GCC_ATOMIC_CHAR32_T_LOCK_FREE
#undef __GCC_ATOMIC_WCHAR_T_LOCK_FREE
#undef __GCC_ATOMIC_SHORT_LOCK_FREE
#undef __GCC_ATOMIC_INT_LOCK_FREE
#undef __GCC_ATOMIC_LONG_LOCK_FREE
#undef __GCC_ATOMIC_LLONG_LOCK_FREE
#undef __GCC_ATOMIC_POINTER_LOCK_FREE
#define __GCC_ATOMIC_BOOL_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR8_T_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR16_T_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR32_T_LOCK_FREE 2
#define __GCC_ATOMIC_WCHAR_T_LOCK_FREE 2
#define __GCC_ATOMIC_SHORT_LOCK_FREE 2
#define __GCC_ATOMIC_INT_LOCK_FREE 2
#define __GCC_ATOMIC_LONG_LOCK_FREE 2
#define __GCC_ATOMIC_LLONG_LOCK_FREE 2
#define __GCC_ATOMIC_POINTER_LOCK_FREE 2
