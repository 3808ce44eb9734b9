// Indices, barriers, fences, and what the threads of a warp do together.
//
// CUDA's masks have 32 bits, so on a GPU with 64 lanes each half counts as a warp. HIP sees the whole.
#pragma once

// These are objects and not macros, since host code has variables called gridDim and blockDim. Each use of
// one becomes a call of its __simt_index_ function, with room for the value; see llvm_ir/index_variables.c.
#define __SIMT_INDEX_VARIABLE(Type, name, ...)                                                   \
    extern __device__ const Type &name __asm__("simt.index." #name);                             \
    extern "C" __SIMT_DEVICE __attribute__((used)) const Type &__simt_index_##name(char *room) { \
        Type &value = *reinterpret_cast<Type *>(room);                                           \
        __VA_ARGS__;                                                                             \
        return value;                                                                            \
    }
#define __SIMT_INDEX(Type, name, builtin)                                    \
    __device__ size_t __spirv_BuiltIn##builtin(int axis);                    \
    __SIMT_INDEX_VARIABLE(Type, name, value.x = __spirv_BuiltIn##builtin(0), \
                          value.y = __spirv_BuiltIn##builtin(1), value.z = __spirv_BuiltIn##builtin(2))
__SIMT_INDEX(uint3, threadIdx, LocalInvocationId)
__SIMT_INDEX(uint3, blockIdx, WorkgroupId)
__SIMT_INDEX(dim3, blockDim, WorkgroupSize)
__SIMT_INDEX(dim3, gridDim, NumWorkgroups)

#ifdef __SIMT_HIP
typedef unsigned long long __simt_mask;
#else
typedef unsigned __simt_mask;
#endif
enum : unsigned { __simt_max_lanes = 8 * sizeof(__simt_mask) };

__device__ unsigned __spirv_BuiltInSubgroupMaxSize(), __spirv_BuiltInSubgroupLocalInvocationId();
__SIMT_DEVICE int __simt_warp_size() {
    return min(__spirv_BuiltInSubgroupMaxSize(), unsigned(__simt_max_lanes));
}
__SIMT_DEVICE unsigned __simt_gpu_lane() { return __spirv_BuiltInSubgroupLocalInvocationId(); }
__SIMT_DEVICE unsigned __simt_lane() { return __simt_gpu_lane() % __simt_max_lanes; }

__SIMT_INDEX_VARIABLE(int, warpSize, value = __simt_warp_size())

// Blocks

__device__ void __spirv_ControlBarrier(int scope, int memory_scope, int semantics);
__device__ void __spirv_MemoryBarrier(int scope, int semantics);
__device__ int __spirv_GroupIAdd(int scope, int operation, int value);

__SIMT_DEVICE void __syncthreads() {
    __spirv_ControlBarrier(__simt_block_scope, __simt_block_scope, __simt_ordered);
}
__SIMT_DEVICE int __syncthreads_count(int predicate) {
    __syncthreads();
    return __spirv_GroupIAdd(__simt_block_scope, 0, predicate != 0);
}
__SIMT_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__SIMT_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

__SIMT_DEVICE void __threadfence_block() { __spirv_MemoryBarrier(__simt_block_scope, __simt_ordered); }
__SIMT_DEVICE void __threadfence() { __spirv_MemoryBarrier(__simt_device_scope, __simt_ordered); }
__SIMT_DEVICE void __threadfence_system() { __spirv_MemoryBarrier(__simt_system_scope, __simt_ordered); }
__SIMT_DEVICE void __nanosleep(unsigned) {}

// A dependent launch may start before the one ahead of it ends. Here it never does.
__SIMT_DEVICE void cudaGridDependencySynchronize() {}
__SIMT_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

// Warps

typedef unsigned __simt_ballot __attribute__((ext_vector_type(4)));
__device__ __simt_ballot __spirv_GroupNonUniformBallot(int scope, bool predicate);
__device__ unsigned __spirv_GroupNonUniformShuffle(int scope, unsigned value, unsigned lane);

// These wait for the lanes that the mask names, which must come to a call with the same `function` or
// `operation`, though it may be in another arm of a branch. Those arguments must be constants.
__device__ void __simt_sync_lanes(__simt_mask mask, int orders_memory);
__device__ unsigned __simt_shuffle_sync(__simt_mask mask, unsigned value, unsigned lane, int function);
__device__ __simt_mask __simt_ballot_sync(__simt_mask mask, int predicate, int function);
__device__ unsigned __simt_reduce_sync(__simt_mask mask, unsigned value, int operation);
enum {
    __simt_in_shfl,
    __simt_in_shfl_up,
    __simt_in_shfl_down,
    __simt_in_shfl_xor,
    __simt_in_ballot,
    __simt_in_any,
    __simt_in_all,
    __simt_in_uni,
    __simt_in_match_any,
    __simt_in_match_all,
};
enum {
    __simt_by_add,
    __simt_by_smin,
    __simt_by_smax,
    __simt_by_umin,
    __simt_by_umax,
    __simt_by_and,
    __simt_by_or,
    __simt_by_xor
};

__SIMT_DEVICE void __syncwarp(__simt_mask mask = ~__simt_mask(0)) { __simt_sync_lanes(mask, 1); }

__SIMT_DEVICE __simt_mask __ballot(int predicate) {
    __simt_ballot lanes = __spirv_GroupNonUniformBallot(__simt_warp_scope, predicate);
    return __simt_join(lanes.y, lanes.x) >> (__simt_gpu_lane() & -__simt_max_lanes);
}
__SIMT_DEVICE __simt_mask __activemask() { return __ballot(1); }
__SIMT_DEVICE int __any(int predicate) { return __ballot(predicate) != 0; }
__SIMT_DEVICE int __all(int predicate) { return __ballot(!predicate) == 0; }

__SIMT_DEVICE __simt_mask __ballot_sync(__simt_mask mask, int predicate) {
    return __simt_ballot_sync(mask, predicate, __simt_in_ballot);
}
__SIMT_DEVICE int __any_sync(__simt_mask mask, int predicate) {
    return __simt_ballot_sync(mask, predicate, __simt_in_any) != 0;
}
__SIMT_DEVICE int __all_sync(__simt_mask mask, int predicate) {
    return __simt_ballot_sync(mask, !predicate, __simt_in_all) == 0;
}
__SIMT_DEVICE int __uni_sync(__simt_mask mask, int predicate) {
    return !__simt_ballot_sync(mask, predicate, __simt_in_uni) |
           !__simt_ballot_sync(mask, !predicate, __simt_in_uni);
}

// The value that a lane of the GPU's warp has, moved a word at a time.
__SIMT_DEVICE unsigned __simt_read(unsigned value, unsigned lane) {
    return __spirv_GroupNonUniformShuffle(__simt_warp_scope, value, lane);
}
__SIMT_DEVICE unsigned short __simt_read(unsigned short value, unsigned lane) {
    return __simt_read(unsigned(value), lane);
}
__SIMT_DEVICE size_t __simt_read(size_t value, unsigned lane) {
    return __simt_join(__simt_read(unsigned(value >> 32), lane), __simt_read(unsigned(value), lane));
}

template <int function, class Bits>
__SIMT_DEVICE Bits __simt_read_sync(__simt_mask mask, Bits value, unsigned lane) {
    return __simt_shuffle_sync(mask, value, lane, function);
}
template <int function> __SIMT_DEVICE size_t __simt_read_sync(__simt_mask mask, size_t value, unsigned lane) {
    unsigned high = __simt_shuffle_sync(mask, value >> 32, lane, function);
    return __simt_join(high, __simt_shuffle_sync(mask, value, lane, function));
}

// The value or zero, without a branch that would show as divergence.
__device__ unsigned __spirv_Select(bool, unsigned, unsigned);
__SIMT_DEVICE unsigned __simt_if(bool condition, unsigned value) {
    return __spirv_Select(condition, value, 0);
}

// Which lane a shuffle reads. `width` splits the warp into segments; a lane with no source reads itself.
__SIMT_DEVICE unsigned __simt_source(unsigned index, unsigned width) {
    return (__simt_gpu_lane() & -width) | (index & (width - 1));
}
__SIMT_DEVICE unsigned __simt_source_up(unsigned delta, unsigned width) {
    return __simt_gpu_lane() - __simt_if((__simt_gpu_lane() & (width - 1)) >= delta, delta);
}
__SIMT_DEVICE unsigned __simt_source_down(unsigned delta, unsigned width) {
    return __simt_gpu_lane() + __simt_if((~__simt_gpu_lane() & (width - 1)) >= delta, delta);
}
__SIMT_DEVICE unsigned __simt_source_xor(unsigned flips, unsigned width) {
    return __simt_gpu_lane() ^
           __simt_if((__simt_gpu_lane() ^ flips) <= (__simt_gpu_lane() | (width - 1)), flips);
}

#define __SIMT_SHUFFLE(kind, Value, Bits)                                                                  \
    __SIMT_WEAK __SIMT_DEVICE Value __shfl##kind(Value value, unsigned operand,                            \
                                                 int width = __simt_warp_size()) {                         \
        unsigned source = __simt_source##kind(operand % __simt_max_lanes, width);                          \
        return __builtin_bit_cast(Value, __simt_read(__builtin_bit_cast(Bits, value), source));            \
    }                                                                                                      \
    __SIMT_WEAK __SIMT_DEVICE Value __shfl##kind##_sync(__simt_mask mask, Value value, unsigned operand,   \
                                                        int width = __simt_warp_size()) {                  \
        unsigned source = __simt_source##kind(operand % __simt_max_lanes, width);                          \
        return __builtin_bit_cast(                                                                         \
            Value, __simt_read_sync<__simt_in_shfl##kind>(mask, __builtin_bit_cast(Bits, value), source)); \
    }
#define __SIMT_SHUFFLES(Value, Bits)   \
    __SIMT_SHUFFLE(, Value, Bits)      \
    __SIMT_SHUFFLE(_up, Value, Bits)   \
    __SIMT_SHUFFLE(_down, Value, Bits) \
    __SIMT_SHUFFLE(_xor, Value, Bits)

// Those of the members, which are the lanes that came, that have the caller's value.
template <int function, class Bits> __SIMT_DEVICE __simt_mask __simt_match(__simt_mask members, Bits value) {
    __simt_mask same = 0;
    for (__simt_mask left = members; left; left &= left - 1) {
        unsigned lane = __ffsll(left) - 1;
        Bits other = __simt_read_sync<function>(members, value, __simt_source(lane, __simt_max_lanes));
        same |= __simt_mask(other == value) << lane;
    }
    return same;
}

#define __SIMT_WARP_FUNCTIONS(Value, Bits)                                                                  \
    __SIMT_SHUFFLES(Value, Bits)                                                                            \
    __SIMT_DEVICE __simt_mask __match_any_sync(__simt_mask mask, Value value) {                             \
        __simt_mask members = __simt_ballot_sync(mask, 1, __simt_in_match_any);                             \
        return __simt_match<__simt_in_match_any>(members, __builtin_bit_cast(Bits, value));                 \
    }                                                                                                       \
    __SIMT_DEVICE __simt_mask __match_all_sync(__simt_mask mask, Value value, int *are_same) {              \
        __simt_mask members = __simt_ballot_sync(mask, 1, __simt_in_match_all);                             \
        *are_same = __simt_match<__simt_in_match_all>(members, __builtin_bit_cast(Bits, value)) == members; \
        return *are_same ? members : 0;                                                                     \
    }
__SIMT_WARP_FUNCTIONS(int, unsigned)
__SIMT_WARP_FUNCTIONS(unsigned, unsigned)
__SIMT_WARP_FUNCTIONS(float, unsigned)
__SIMT_WARP_FUNCTIONS(long, size_t)
__SIMT_WARP_FUNCTIONS(unsigned long, size_t)
__SIMT_WARP_FUNCTIONS(double, size_t)
__SIMT_WARP_FUNCTIONS(long long, size_t)
__SIMT_WARP_FUNCTIONS(unsigned long long, size_t)

#define __SIMT_REDUCTION(name, Integer, operation)                                              \
    __SIMT_WEAK __SIMT_DEVICE Integer __reduce_##name##_sync(__simt_mask mask, Integer value) { \
        return __simt_reduce_sync(mask, value, __simt_by_##operation);                          \
    }
__SIMT_REDUCTION(add, int, add)
__SIMT_REDUCTION(min, int, smin)
__SIMT_REDUCTION(max, int, smax)
__SIMT_REDUCTION(add, unsigned, add)
__SIMT_REDUCTION(min, unsigned, umin)
__SIMT_REDUCTION(max, unsigned, umax)
__SIMT_REDUCTION(and, unsigned, and)
__SIMT_REDUCTION(or, unsigned, or)
__SIMT_REDUCTION(xor, unsigned, xor)
