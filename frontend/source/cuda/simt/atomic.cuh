// <cuda/atomic>, for the types of CUDA's atomic functions. An order is a relaxed atomic between fences.
#pragma once

#define __SIMT_LOAD(name, scope, Value)                     \
    __device__ Value __spirv_AtomicLoad(Value *, int, int); \
    __SIMT_DEVICE Value name(Value *address) { return __spirv_AtomicLoad(address, scope, __simt_relaxed); }
__SIMT_SCOPES(__SIMT_LOAD, __simt_atomic_load, int)
__SIMT_SCOPES(__SIMT_LOAD, __simt_atomic_load, unsigned)
__SIMT_SCOPES(__SIMT_LOAD, __simt_atomic_load, long long)
__SIMT_SCOPES(__SIMT_LOAD, __simt_atomic_load, unsigned long long)
__SIMT_SCOPES(__SIMT_LOAD, __simt_atomic_load, float)

namespace cuda {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
};

namespace std {
using cuda::memory_order, cuda::memory_order_relaxed, cuda::memory_order_consume, cuda::memory_order_acquire,
    cuda::memory_order_release, cuda::memory_order_acq_rel, cuda::memory_order_seq_cst;
}

__SIMT_DEVICE void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
    if (order != memory_order_relaxed)
        scope < thread_scope_block ? __threadfence() : __threadfence_block();
}

// Fences before and after the expression that it is a temporary of.
struct __simt_ordering {
    __SIMT_DEVICE __simt_ordering(memory_order order, thread_scope scope) : __order(order), __scope(scope) {
        if (order >= memory_order_release)
            atomic_thread_fence(order, scope);
    }
    __SIMT_DEVICE ~__simt_ordering() {
        if (__order != memory_order_release)
            atomic_thread_fence(__order, __scope);
    }
    memory_order __order;
    thread_scope __scope;
};

#define __SIMT_ORDERED(name, ...)   \
    (__simt_ordering(order, scope), \
     scope < thread_scope_block ? name(__VA_ARGS__) : name##_block(__VA_ARGS__))
#define __SIMT_FETCH(method, name)                                                             \
    __SIMT_DEVICE Value method(Value value, memory_order order = memory_order_seq_cst) const { \
        return __SIMT_ORDERED(name, __cell, value);                                            \
    }

template <class Value, thread_scope scope = thread_scope_system> struct atomic_ref {
    __SIMT_DEVICE explicit atomic_ref(Value &cell) : __cell(&cell) {}
    __SIMT_FETCH(exchange, atomicExch)
    __SIMT_FETCH(fetch_add, atomicAdd)
    __SIMT_FETCH(fetch_sub, atomicSub)
    __SIMT_FETCH(fetch_min, atomicMin)
    __SIMT_FETCH(fetch_max, atomicMax)
    __SIMT_FETCH(fetch_and, atomicAnd)
    __SIMT_FETCH(fetch_or, atomicOr)
    __SIMT_FETCH(fetch_xor, atomicXor)
    __SIMT_DEVICE Value load(memory_order order = memory_order_seq_cst) const {
        return __SIMT_ORDERED(__simt_atomic_load, __cell);
    }
    __SIMT_DEVICE void store(Value value, memory_order order = memory_order_seq_cst) const {
        exchange(value, order);
    }
    __SIMT_DEVICE bool compare_exchange_strong(Value &expected, Value value,
                                               memory_order order = memory_order_seq_cst,
                                               memory_order = memory_order_relaxed) const {
        Value wanted = expected;
        return (expected = __SIMT_ORDERED(atomicCAS, __cell, wanted, value)) == wanted;
    }
    template <class... Orders>
    __SIMT_DEVICE bool compare_exchange_weak(Value &expected, Value value, Orders... orders) const {
        return compare_exchange_strong(expected, value, orders...);
    }
    __SIMT_DEVICE operator Value() const { return load(); }
    __SIMT_DEVICE Value operator=(Value value) const { return store(value), value; }
    __SIMT_DEVICE Value operator+=(Value value) const { return fetch_add(value) + value; }
    __SIMT_DEVICE Value operator++() const { return *this += 1; }
    __SIMT_DEVICE Value operator++(int) const { return fetch_add(1); }

    Value *__cell;
};

} // namespace cuda
