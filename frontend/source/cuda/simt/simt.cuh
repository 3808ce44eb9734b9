// What nvcc and hipcc declare before a file's first line. These headers are built into simt, and clang reads
// them in its HIP mode, which serves SPIR-V better than its CUDA mode. Device functions end in SPIR-V
// instructions, which llvm-spirv knows by their __spirv_ names, or in the frontend's __simt_ functions.
#pragma once

// simt-cc's pass over the host's side of the file.
#ifndef __HIP_DEVICE_COMPILE__
#define __SIMT_HOST_PASS
#endif

#ifdef __SIMT_HIP
#define __HIP_PLATFORM_AMD__ 1
// libstdc++ keeps __float128 from CUDA's compilers, but not from HIP's.
#undef __FLOAT128__
#undef __SIZEOF_FLOAT128__
#else
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
#ifndef __SIMT_SM
#define __SIMT_SM 75
#endif
#ifndef __SIMT_HOST_PASS
// One token, since libraries paste it into names.
#define __CUDA_ARCH__ __SIMT_TENFOLD(__SIMT_SM)
#define __SIMT_TENFOLD(macro) __SIMT_TENFOLD_TEXT(macro)
#define __SIMT_TENFOLD_TEXT(digits) digits##0
#endif
#include <simt/cccl.cuh>
#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
// A calling convention that no target has resets a kernel's type to that of a plain function, so that host
// code can keep kernels in pointers.
#define __global__ __attribute__((global, pascal))
#define __shared__ __attribute__((shared))
// For one with a constructor, which clang refuses. recovery/shared_objects.h sees to the device's side.
#ifdef __SIMT_HOST_PASS
#define __simt_shared_object thread_local
#else
#define __simt_shared_object __shared__
#endif
// The section marks the variable for llvm_ir/legalize.c. Each has its own, since const ones cannot share with
// others.
#define __constant__ __attribute__((constant, section("simt.constant." __SIMT_QUOTE(__COUNTER__))))
#define __SIMT_QUOTE(macro) __SIMT_QUOTE_TEXT(macro)
#define __SIMT_QUOTE_TEXT(text) #text
#ifdef __SIMT_HOST_PASS
#define __managed__ __attribute__((managed)) // host code then reaches it through a pointer
#else
#define __managed__ __device__
#endif
#define __grid_constant__
// In the build as written we inline every call ourselves, and only for the kernels that run.
#ifdef __OPTIMIZE__
#define __forceinline__ inline __attribute__((always_inline))
#else
#define __forceinline__ inline
#endif
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__ __align__
// See llvm_ir/launch_bounds.c.
#define __launch_bounds__(...) __attribute__((annotate("__simt_launch_bounds", __VA_ARGS__)))
#define __maxnreg__(registers) __launch_bounds__(1, 0, 0, registers)

// Without debug information, a function's instructions belong to the line that calls it.
#define __SIMT_INLINE inline __attribute__((always_inline, nodebug))
#define __SIMT_DEVICE __device__ __SIMT_INLINE
#define __SIMT_BOTH __host__ __device__ __SIMT_INLINE
// Programs bring their own versions of functions that only some GPUs, toolkits or vendors have. Ours of those
// are templates, so that a program's plain function of the same signature is no redefinition, and is
// preferred.
#define __SIMT_WEAK template <class = void>

// The result of one PTX instruction. For this target clang takes no constraint but "r", and an operand keeps
// its own type.
#define __SIMT_PTX(Result, text, ...)                 \
    ({                                                \
        Result __result;                              \
        __asm__(text : "=r"(__result) : __VA_ARGS__); \
        __result;                                     \
    })
#define __SIMT_PTX1(Result, opcode, x) __SIMT_PTX(Result, opcode " %0, %1;", "r"(x))
#define __SIMT_PTX2(Result, opcode, x, y) __SIMT_PTX(Result, opcode " %0, %1, %2;", "r"(x), "r"(y))
#define __SIMT_PTX3(Result, opcode, x, y, z) \
    __SIMT_PTX(Result, opcode " %0, %1, %2, %3;", "r"(x), "r"(y), "r"(z))

// Ends the declaration of a function that kernels cannot use. A file's other kernels still load.
#define __SIMT_REFUSED(what) __asm__("__simt_unsupported:" what)

// `x << __simt_count{0} + n` shifts by any count; see recovery/shift_counts.h. The call of __simt_zero keeps
// clang from working it out. Where the language demands a constant, all bits are shifted out, as nvcc does
// it.
__SIMT_BOTH int __simt_zero() { return 0; }
struct __simt_count {
    long long __bits;
    __SIMT_BOTH constexpr __simt_count operator+(long long more) const { return {__bits + more}; }
    __SIMT_BOTH constexpr __simt_count operator-(long long less) const { return {__bits - less}; }
#define __SIMT_SHIFT(op, filling)                                                                           \
    template <class Value>                                                                                  \
    friend __SIMT_BOTH constexpr auto operator op(Value x, __simt_count count)->decltype(x op 0) {          \
        return !__builtin_is_constant_evaluated()                      ? x op(count.__bits + __simt_zero()) \
               : (unsigned long long)count.__bits < 8 * sizeof(x op 0) ? x op count.__bits                  \
                                                                       : filling;                           \
    }
    __SIMT_SHIFT(<<, 0)
    __SIMT_SHIFT(>>, -(x < 0))
};

// This hides the target's alignment. Otherwise the copy would look like an assignment, which needs that of
// its type.
#ifndef __SIMT_HOST_PASS
#define __builtin_memcpy(...) __builtin_memcpy(false ? (void *)0 : __VA_ARGS__)
#endif

#include <stddef.h>

// What simt-cc's repairs insert. The first marks a declaration whose qualifiers it has added to. The second
// counts bytes: `p + n` with a pointer to void becomes `p + __simt_bytes() + n`.
#define __simt_declared
struct __simt_bytes {
    ptrdiff_t __count;
    template <class Void> struct __from {
        Void *__start;
        __SIMT_BOTH Void *operator+(ptrdiff_t count) const { return (char *)__start + count; }
        __SIMT_BOTH Void *operator-(ptrdiff_t count) const { return (char *)__start - count; }
    };
    __SIMT_BOTH __simt_bytes operator+(ptrdiff_t count) const { return {__count + count}; }
    __SIMT_BOTH __simt_bytes operator-(ptrdiff_t count) const { return {__count - count}; }
    template <class Void> friend __SIMT_BOTH __from<Void> operator+(Void *start, __simt_bytes) {
        return {start};
    }
    template <class Void> friend __SIMT_BOTH Void *&operator+=(Void *&start, __simt_bytes bytes) {
        return start = (char *)start + bytes.__count;
    }
    template <class Void> friend __SIMT_BOTH Void *&operator-=(Void *&start, __simt_bytes bytes) {
        return start = (char *)start - bytes.__count;
    }
};

enum { __simt_system_scope = 0, __simt_device_scope = 1, __simt_block_scope = 2, __simt_warp_scope = 3 };
// SPIR-V's memory semantics: acquire and release, of shared and global memory.
enum { __simt_relaxed = 0, __simt_ordered = 0x308 };

// Device functions come first, or the standard library's constexpr functions would claim their signatures.
// clang-format off
#include <vector_functions.h>
#include <simt/simt_math.cuh>
#include <simt/simt_special.cuh>
#include <simt/simt_intrinsics.cuh>
#include <simt/simt_simd.cuh>
#include <simt/simt_threads.cuh>
#include <simt/simt_atomics.cuh>
#include <simt/simt_ordered_atomics.cuh>
#include <simt/simt_library.cuh>

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <simt/simt_host.cuh>
#include <simt/textures.cuh>
// clang-format on

#ifdef __SIMT_HOST_PASS
#include <simt/host_pass.cuh>
#endif
