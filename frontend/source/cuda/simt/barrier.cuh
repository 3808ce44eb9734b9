// <cuda/barrier>: barriers without a completion function, on mbarrier, and the copies that they wait for.
#pragma once

#include <simt/atomic.cuh>
#include <simt/copies.cuh>

namespace cuda {

// Our mbarrier may lie in any memory and have the scope of the device, so it serves barriers of every scope.
#define __SIMT_SCOPED_ASM(before, after, ...)                     \
    if constexpr (scope < thread_scope_block)                     \
        asm volatile(before ".gpu" after:__VA_ARGS__ : "memory"); \
    else                                                          \
        asm volatile(before ".cta" after:__VA_ARGS__ : "memory")

template <thread_scope scope> class barrier {
  public:
    typedef unsigned long long arrival_token;

    barrier() = default;
    barrier(const barrier &) = delete;
    barrier &operator=(const barrier &) = delete;
    __SIMT_DEVICE explicit barrier(ptrdiff_t expected) { init(this, expected); }
    friend __SIMT_DEVICE void init(barrier *target, ptrdiff_t expected) {
        asm volatile("mbarrier.init.b64 [%0], %1;" ::"r"(&target->__state), "r"(unsigned(expected))
                     : "memory");
    }
    static __SIMT_DEVICE constexpr ptrdiff_t max() { return (1 << 20) - 1; }

    __SIMT_DEVICE arrival_token arrive(ptrdiff_t count = 1) {
        arrival_token token;
        __SIMT_SCOPED_ASM("mbarrier.arrive.release", ".b64 %0, [%1], %2;", "=r"(token)
                          : "r"(&__state), "r"(unsigned(count)));
        return token;
    }
    __SIMT_DEVICE void arrive_and_drop() {
        arrival_token token;
        __SIMT_SCOPED_ASM("mbarrier.arrive_drop.release", ".b64 %0, [%1];", "=r"(token) : "r"(&__state));
    }
    __SIMT_DEVICE void wait(arrival_token &&token) const {
        for (unsigned has_ended = 0; !has_ended;) {
            __SIMT_SCOPED_ASM("{ .reg .pred p; mbarrier.test_wait.acquire",
                              ".b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }", "=r"(has_ended)
                              : "r"(&__state), "r"(token));
        }
    }
    __SIMT_DEVICE void wait_parity(bool parity) const {
        for (unsigned has_ended = 0; !has_ended;) {
            __SIMT_SCOPED_ASM("{ .reg .pred p; mbarrier.test_wait.parity.acquire",
                              ".b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }", "=r"(has_ended)
                              : "r"(&__state), "r"(unsigned(parity)));
        }
    }
    __SIMT_DEVICE void arrive_and_wait() { wait(arrive()); }

    __mbarrier_t __state;
};

namespace device {
__SIMT_DEVICE __mbarrier_t *barrier_native_handle(barrier<thread_scope_block> &target) {
    return &target.__state;
}
} // namespace device

enum class async_contract_fulfillment { none, async };

template <class Size, thread_scope scope>
__SIMT_DEVICE async_contract_fulfillment memcpy_async(void *to, const void *from, Size size_bytes,
                                                      barrier<scope> &target) {
    __simt_copy_share<__simt_promised<Size>::alignment>(to, from, size_bytes, 0, 1);
    __pipeline_arrive_on(&target.__state);
    return async_contract_fulfillment::async;
}

template <class Group, class Size, thread_scope scope>
__SIMT_DEVICE async_contract_fulfillment memcpy_async(const Group &group, void *to, const void *from,
                                                      Size size_bytes, barrier<scope> &target) {
    __simt_copy_share<__simt_promised<Size>::alignment>(to, from, size_bytes, group.thread_rank(),
                                                        group.size());
    __pipeline_arrive_on(&target.__state);
    return async_contract_fulfillment::async;
}

} // namespace cuda
