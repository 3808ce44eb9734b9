// nvcc's __nv_atomic_ built-ins. Their orders and scopes must be constants, which the checks need too, so
// each is a macro that passes those to a template.
#pragma once

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

// The integers of a size, and how a value goes to and from memory as one.
template <int size> struct __simt_integers;
#define __SIMT_INTEGERS(Integer)                                                  \
    template <> struct __simt_integers<sizeof(Integer)> {                         \
        typedef signed Integer Signed;                                            \
        typedef unsigned Integer Unsigned;                                        \
    };                                                                            \
    __device__ unsigned Integer __spirv_AtomicLoad(unsigned Integer *, int, int); \
    __device__ void __spirv_AtomicStore(unsigned Integer *, int, int, unsigned Integer);
__SIMT_INTEGERS(char)
__SIMT_INTEGERS(short)
__SIMT_INTEGERS(int)
__SIMT_INTEGERS(long long)

template <class Pointee> struct __simt_atomic_types { typedef Pointee Value; };
template <class Pointee> struct __simt_atomic_types<const Pointee> : __simt_atomic_types<Pointee> {};
template <class Pointee> struct __simt_atomic_types<volatile Pointee> : __simt_atomic_types<Pointee> {};
template <class Pointee> struct __simt_atomic_types<const volatile Pointee> : __simt_atomic_types<Pointee> {};
template <class Pointee> using __simt_value_of = typename __simt_atomic_types<Pointee>::Value;
template <class Pointee> using __simt_bits_of = typename __simt_integers<sizeof(Pointee)>::Unsigned;

#define __SIMT_BITS(value) __builtin_bit_cast(__simt_bits_of<Pointee>, value)
#define __SIMT_VALUE(bits) __builtin_bit_cast(__simt_value_of<Pointee>, bits)
#define __SIMT_PLACE ((__simt_bits_of<Pointee> *)address)
#define __SIMT_ORDERED(Result) template <class Pointee> static __SIMT_DEVICE Result
#define __SIMT_FETCH(name, instruction)                                                               \
    __SIMT_ORDERED(__simt_value_of<Pointee>) name(Pointee *address, __simt_value_of<Pointee> value) { \
        return __SIMT_VALUE(                                                                          \
            __spirv_Atomic##instruction(__SIMT_PLACE, __scope, __order, __SIMT_BITS(value)));         \
    }
#define __SIMT_FETCH_EXTREME(name, instruction)                                                       \
    __SIMT_ORDERED(__simt_value_of<Pointee>) name(Pointee *address, __simt_value_of<Pointee> value) { \
        typedef typename __simt_integers<sizeof(Pointee)>::Signed Signed;                             \
        if (__is_signed(Pointee))                                                                     \
            return __spirv_AtomicS##instruction((Signed *)address, __scope, __order, Signed(value));  \
        return __spirv_AtomicU##instruction(__SIMT_PLACE, __scope, __order, __SIMT_BITS(value));      \
    }
#define __SIMT_FETCH_FLOAT(Real)                                        \
    static __SIMT_DEVICE Real __fetch_add(Real *address, Real value) {  \
        return __spirv_AtomicFAddEXT(address, __scope, __order, value); \
    }                                                                   \
    static __SIMT_DEVICE Real __fetch_sub(Real *address, Real value) { return __fetch_add(address, -value); }

template <int order>
constexpr int __simt_semantics = order == __NV_ATOMIC_RELAXED   ? 0
                                 : order <= __NV_ATOMIC_ACQUIRE ? 0x302
                                 : order == __NV_ATOMIC_RELEASE ? 0x304
                                                                : 0x308;

template <int order, int scope = __NV_THREAD_SCOPE_SYSTEM> struct __simt_atomic {
    // A launch here has no clusters, so each block is one.
    enum {
        __order = __simt_semantics<order>,
        __failure_order = order && order != __NV_ATOMIC_RELEASE ? __simt_semantics<__NV_ATOMIC_ACQUIRE> : 0,
        __scope = scope == __NV_THREAD_SCOPE_THREAD    ? 4
                  : scope <= __NV_THREAD_SCOPE_CLUSTER ? __simt_block_scope
                                                       : __simt_device_scope
    };
    static __SIMT_DEVICE void __fence() { __spirv_MemoryBarrier(__scope, __order); }
    __SIMT_ORDERED(__simt_value_of<Pointee>) __load(Pointee *address) {
        return __SIMT_VALUE(__spirv_AtomicLoad(__SIMT_PLACE, __scope, __order));
    }
    __SIMT_ORDERED(void) __store(Pointee *address, __simt_value_of<Pointee> value) {
        __spirv_AtomicStore(__SIMT_PLACE, __scope, __order, __SIMT_BITS(value));
    }
    __SIMT_FETCH(__exchange, Exchange)
    __SIMT_FETCH(__fetch_add, IAdd)
    __SIMT_FETCH(__fetch_sub, ISub)
    __SIMT_FETCH(__fetch_and, And)
    __SIMT_FETCH(__fetch_or, Or)
    __SIMT_FETCH(__fetch_xor, Xor)
    __SIMT_FETCH_EXTREME(__fetch_min, Min)
    __SIMT_FETCH_EXTREME(__fetch_max, Max)
    __SIMT_FETCH_FLOAT(float)
    __SIMT_FETCH_FLOAT(double)
    __SIMT_ORDERED(bool)
    __swap(Pointee *address, __simt_value_of<Pointee> *expected, __simt_value_of<Pointee> value) {
        auto wanted = __SIMT_BITS(*expected),
             found = __spirv_AtomicCompareExchange(__SIMT_PLACE, __scope, __order, __failure_order,
                                                   __SIMT_BITS(value), wanted);
        if (found != wanted)
            *expected = __SIMT_VALUE(found);
        return found == wanted;
    }
};
#undef __SIMT_BITS
#undef __SIMT_VALUE
#undef __SIMT_PLACE
#undef __SIMT_ORDERED

// A compare-exchange takes the stronger of its two orders.
template <bool is_weak, int success, int failure, int scope = __NV_THREAD_SCOPE_SYSTEM>
using __simt_atomic_swap =
    __simt_atomic<success == __NV_ATOMIC_RELEASE && failure ? __NV_ATOMIC_ACQ_REL
                                                            : (success > failure ? success : failure),
                  scope>;

#define __nv_atomic_thread_fence(...) __simt_atomic<__VA_ARGS__>::__fence()
#define __nv_atomic_load_n(address, ...) __simt_atomic<__VA_ARGS__>::__load(address)
#define __nv_atomic_load(address, result, ...) void(*(result) = __nv_atomic_load_n(address, __VA_ARGS__))
#define __nv_atomic_store_n(address, value, ...) __simt_atomic<__VA_ARGS__>::__store(address, value)
#define __nv_atomic_store(address, value, ...) __nv_atomic_store_n(address, *(value), __VA_ARGS__)
#define __nv_atomic_exchange_n(address, value, ...) __simt_atomic<__VA_ARGS__>::__exchange(address, value)
#define __nv_atomic_exchange(address, value, result, ...) \
    void(*(result) = __nv_atomic_exchange_n(address, *(value), __VA_ARGS__))
#define __nv_atomic_compare_exchange_n(address, expected, value, ...) \
    __simt_atomic_swap<__VA_ARGS__>::__swap(address, expected, value)
#define __nv_atomic_compare_exchange(address, expected, value, ...) \
    __nv_atomic_compare_exchange_n(address, expected, *(value), __VA_ARGS__)
#define __nv_atomic_fetch_add(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_add(address, value)
#define __nv_atomic_fetch_sub(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_sub(address, value)
#define __nv_atomic_fetch_and(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_and(address, value)
#define __nv_atomic_fetch_or(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_or(address, value)
#define __nv_atomic_fetch_xor(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_xor(address, value)
#define __nv_atomic_fetch_min(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_min(address, value)
#define __nv_atomic_fetch_max(address, value, ...) __simt_atomic<__VA_ARGS__>::__fetch_max(address, value)
#define __nv_atomic_add(...) void(__nv_atomic_fetch_add(__VA_ARGS__))
#define __nv_atomic_sub(...) void(__nv_atomic_fetch_sub(__VA_ARGS__))
#define __nv_atomic_and(...) void(__nv_atomic_fetch_and(__VA_ARGS__))
#define __nv_atomic_or(...) void(__nv_atomic_fetch_or(__VA_ARGS__))
#define __nv_atomic_xor(...) void(__nv_atomic_fetch_xor(__VA_ARGS__))
#define __nv_atomic_min(...) void(__nv_atomic_fetch_min(__VA_ARGS__))
#define __nv_atomic_max(...) void(__nv_atomic_fetch_max(__VA_ARGS__))
