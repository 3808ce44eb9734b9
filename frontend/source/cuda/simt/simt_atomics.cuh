// Atomics, relaxed as CUDA's are, in three scopes: atomicAdd, atomicAdd_block and atomicAdd_system.
#pragma once

#define __SIMT_SCOPES(form, name, ...)                    \
    form(name, __simt_device_scope, __VA_ARGS__)          \
    form(name##_system, __simt_system_scope, __VA_ARGS__) \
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

// Where SPIR-V has no instruction. `Bits` is the integer that holds the value.
#define __SIMT_PTX_UPDATE(operation) \
    __asm__ volatile("atom." operation " %0, [%1], %2;" : "=r"(old) : "r"(address), "r"(operand) : "memory")
#define __SIMT_PTX_ATOMIC(name, scope, Value, Bits, operation)          \
    __SIMT_WEAK __SIMT_DEVICE Value name(Value *address, Value value) { \
        Bits old, operand = __builtin_bit_cast(Bits, value);            \
        if (scope == __simt_block_scope)                                \
            __SIMT_PTX_UPDATE("cta." operation);                        \
        else if (scope == __simt_system_scope)                          \
            __SIMT_PTX_UPDATE("sys." operation);                        \
        else                                                            \
            __SIMT_PTX_UPDATE(operation);                               \
        return __builtin_bit_cast(Value, old);                          \
    }
__SIMT_SCOPES(__SIMT_PTX_ATOMIC, atomicInc, unsigned, unsigned, "inc.u32")
__SIMT_SCOPES(__SIMT_PTX_ATOMIC, atomicDec, unsigned, unsigned, "dec.u32")

__device__ void __simt_atomic_128() __SIMT_REFUSED("an atomic on 128 bits");
#define __SIMT_WIDE_ATOMIC(name, ...)                                                          \
    template <class Value, class... Operands, char(*)[sizeof(Value) == 16 ? 1 : -1] = nullptr> \
    __SIMT_DEVICE Value name(Value *, Value value, Operands...) {                              \
        return __simt_atomic_128(), value;                                                     \
    }
__SIMT_SCOPES(__SIMT_WIDE_ATOMIC, atomicExch)
__SIMT_SCOPES(__SIMT_WIDE_ATOMIC, atomicCAS)
