// The C library's functions that device code may call.
#pragma once

// SPIR-V has no variadic calls, so each list of types is a function of its own.
template <class... Values> __device__ void __simt_printf(const char *format, Values... values);
template <class Value> __SIMT_DEVICE auto __simt_promote(Value value) -> decltype(+value) { return +value; }
__SIMT_DEVICE double __simt_promote(float value) { return value; }
__SIMT_DEVICE void *__simt_promote(decltype(nullptr)) { return nullptr; }
template <class... Values> __SIMT_DEVICE int printf(const char *format, Values... values) {
    __simt_printf(format, __simt_promote(values)...);
    return sizeof...(values);
}

// The first is what glibc's assert calls.
extern "C" __device__ void __simt_assert_fail(const char *expression);
__SIMT_DEVICE void __assert_fail(const char *expression, const char *, unsigned, const char *) {
    __simt_assert_fail(expression);
}
__SIMT_DEVICE void __trap() { __simt_assert_fail("__trap()"); }

__SIMT_DEVICE void *memcpy(void *to, const void *from, size_t size) {
    return __builtin_memcpy(to, from, size);
}
__SIMT_DEVICE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

extern "C" __device__ void *__simt_malloc(size_t size);
extern "C" __device__ void __simt_free(void *memory);
__SIMT_DEVICE void *malloc(size_t size) { return __simt_malloc(size); }
__SIMT_DEVICE void free(void *memory) { __simt_free(memory); }
// clang assumes that the standard new never gives NULL, and constructs without a test. So a `new` expression
// is led to an overload that is not the standard one.
enum class __simt_may_fail {};
namespace std {
enum class align_val_t : size_t; // every block is aligned to a page
}
#define __SIMT_PREFERRED __attribute__((enable_if(true, "")))
#define __SIMT_OPERATORS(brackets)                                                                           \
    __SIMT_DEVICE void *operator new brackets(size_t size) { return malloc(size); }                          \
    __SIMT_DEVICE void *operator new brackets(size_t size, __simt_may_fail = {}) noexcept __SIMT_PREFERRED { \
        return malloc(size);                                                                                 \
    }                                                                                                        \
    __SIMT_DEVICE void *operator new brackets(size_t size, std::align_val_t,                                 \
                                              __simt_may_fail = {}) noexcept __SIMT_PREFERRED {              \
        return malloc(size);                                                                                 \
    }                                                                                                        \
    __SIMT_DEVICE void operator delete brackets(void *memory, std::align_val_t) noexcept { free(memory); }   \
    __SIMT_DEVICE void operator delete brackets(void *memory, size_t, std::align_val_t) noexcept {           \
        free(memory);                                                                                        \
    }                                                                                                        \
    __SIMT_DEVICE void *operator new brackets(size_t, void *place) { return place; }                         \
    __SIMT_DEVICE void operator delete brackets(void *memory) noexcept { free(memory); }                     \
    __SIMT_DEVICE void operator delete brackets(void *memory, size_t) noexcept { free(memory); }             \
    __SIMT_DEVICE void operator delete brackets(void *, void *) noexcept {}
__SIMT_OPERATORS()
__SIMT_OPERATORS([])
#ifndef __SIMT_HOST_PASS
#define __builtin_operator_new(...) ::operator new(__VA_ARGS__) // which would insist on the standard one
#endif

extern "C" __device__ long long __simt_clock();
__SIMT_DEVICE long long clock64() { return __simt_clock(); }
__SIMT_DEVICE long clock() { return (unsigned)__simt_clock(); }
