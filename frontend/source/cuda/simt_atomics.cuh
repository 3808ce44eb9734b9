// Atomics, relaxed as CUDA's are, in three scopes: atomicAdd, atomicAdd_block and atomicAdd_system.
#pragma once

#define __SIMT_SCOPES(form, name, ...)                    \
    form(name, __simt_device_scope, __VA_ARGS__)          \
    form(name##_system, __simt_device_scope, __VA_ARGS__) \
    form(name##_block, __simt_block_scope, __VA_ARGS__)

#define __SIMT_UPDATE(name, scope, Value, instruction)                             \
    __device__ Value __spirv_Atomic##instruction(Value *, int, int, Value);        \
    __SIMT_WEAK __SIMT_DEVICE Value name(Value *address, Value value) {            \
        return __spirv_Atomic##instruction(address, scope, __simt_relaxed, value); \
    }
#define __SIMT_SWAP(name, scope, Value)                                                             \
    __device__ Value __spirv_AtomicCompareExchange(Value *, int, int, int, Value, Value);           \
    __SIMT_WEAK __SIMT_DEVICE Value name(Value *address, Value expected, Value value) {             \
        return __spirv_AtomicCompareExchange(address, scope, __simt_relaxed, __simt_relaxed, value, \
                                             expected);                                             \
    }
#define __SIMT_ATOMIC(name, Value, instruction) __SIMT_SCOPES(__SIMT_UPDATE, name, Value, instruction)

#define __SIMT_INTEGER_ATOMICS(Integer, sign)    \
    __SIMT_ATOMIC(atomicAdd, Integer, IAdd)      \
    __SIMT_ATOMIC(atomicSub, Integer, ISub)      \
    __SIMT_ATOMIC(atomicMin, Integer, sign##Min) \
    __SIMT_ATOMIC(atomicMax, Integer, sign##Max) \
    __SIMT_ATOMIC(atomicAnd, Integer, And)       \
    __SIMT_ATOMIC(atomicOr, Integer, Or)         \
    __SIMT_ATOMIC(atomicXor, Integer, Xor)       \
    __SIMT_ATOMIC(atomicExch, Integer, Exchange) \
    __SIMT_SCOPES(__SIMT_SWAP, atomicCAS, Integer)
__SIMT_INTEGER_ATOMICS(int, S)
__SIMT_INTEGER_ATOMICS(unsigned, U)
__SIMT_INTEGER_ATOMICS(long long, S)
__SIMT_INTEGER_ATOMICS(unsigned long long, U)
__SIMT_SCOPES(__SIMT_SWAP, atomicCAS, unsigned short)
__SIMT_ATOMIC(atomicAdd, float, FAddEXT)
__SIMT_ATOMIC(atomicAdd, double, FAddEXT)
__SIMT_ATOMIC(atomicExch, float, Exchange)

// Each element is updated atomically, and the vector as a whole is not.
#define __SIMT_VECTOR_SUMS(name, ...)                                                               \
    __SIMT_WEAK __SIMT_DEVICE float2 name(float2 *address, float2 value) {                          \
        return {name(&address->x, value.x), name(&address->y, value.y)};                            \
    }                                                                                               \
    __SIMT_WEAK __SIMT_DEVICE float4 name(float4 *address, float4 value) {                          \
        return {name(&address->x, value.x), name(&address->y, value.y), name(&address->z, value.z), \
                name(&address->w, value.w)};                                                        \
    }
__SIMT_SCOPES(__SIMT_VECTOR_SUMS, atomicAdd)

// Where SPIR-V has no instruction: `next` is an expression of `old` and `operand`; `Bits` is what is swapped.
#define __SIMT_RETRIED(name, scope, Value, Bits, next)                                              \
    __device__ Bits __spirv_AtomicLoad(Bits *, int, int);                                           \
    __SIMT_DEVICE Value name(Value *address, Value operand) {                                       \
        Bits *cell = reinterpret_cast<Bits *>(address);                                             \
        Bits found = __spirv_AtomicLoad(cell, scope, __simt_relaxed), expected;                     \
        do {                                                                                        \
            expected = found;                                                                       \
            Value old = __builtin_bit_cast(Value, expected);                                        \
            found = __spirv_AtomicCompareExchange(cell, scope, __simt_relaxed, __simt_relaxed,      \
                                                  __builtin_bit_cast(Bits, Value(next)), expected); \
        } while (found != expected);                                                                \
        return __builtin_bit_cast(Value, found);                                                    \
    }
__SIMT_SCOPES(__SIMT_RETRIED, atomicInc, unsigned, unsigned, old >= operand ? 0 : old + 1)
__SIMT_SCOPES(__SIMT_RETRIED, atomicDec, unsigned, unsigned, old == 0 || old > operand ? operand : old - 1)
