// fetch_add and fetch_sub for the atomic floats of libcu++ 1.8; see cuda/atomic.
#pragma once

namespace cuda {

// `Base` is the library's class of atomics without arithmetic.
template <class Real, thread_scope scope, class Base> struct __simt_real_atomic : Base {
    using Base::Base;
    __SIMT_BOTH Real fetch_add(Real more, memory_order order = memory_order_seq_cst) const {
#ifdef __CUDA_ARCH__
        auto *cell = const_cast<Real *>(std::__detail::__cxx_get_underlying_device_atomic(&this->__a_));
        if (order >= memory_order_release)
            atomic_thread_fence(memory_order_seq_cst, scope);
        Real old = scope >= thread_scope_block ? atomicAdd_block(cell, more) : atomicAdd(cell, more);
        if (order != memory_order_relaxed && order != memory_order_release)
            atomic_thread_fence(memory_order_seq_cst, scope);
        return old;
#else
        return __update([more](Real old) { return old + more; }, order);
#endif
    }
    __SIMT_BOTH Real fetch_sub(Real less, memory_order order = memory_order_seq_cst) const {
        return fetch_add(-less, order);
    }
    __SIMT_BOTH Real fetch_min(Real other, memory_order order = memory_order_seq_cst) const {
        return __update([other](Real old) { return other < old ? other : old; }, order);
    }
    __SIMT_BOTH Real fetch_max(Real other, memory_order order = memory_order_seq_cst) const {
        return __update([other](Real old) { return other > old ? other : old; }, order);
    }
    __SIMT_BOTH Real operator+=(Real more) const { return fetch_add(more) + more; }
    __SIMT_BOTH Real operator-=(Real less) const { return fetch_sub(less) - less; }
    __SIMT_BOTH Real operator=(Real value) const { return __self().store(value), value; }

  private:
    __SIMT_BOTH __simt_real_atomic &__self() const { return const_cast<__simt_real_atomic &>(*this); }
    template <class Change> __SIMT_BOTH Real __update(Change change, memory_order order) const {
        Real old = this->load(memory_order_relaxed);
        while (!__self().compare_exchange_weak(old, change(old), order)) {
        }
        return old;
    }
};

#define __SIMT_REAL_ATOMIC(name, Real, Base, Initial)                                      \
    template <thread_scope scope>                                                          \
    struct name<Real, scope> : __simt_real_atomic<Real, scope, std::Base<Real, scope>> {   \
        name() = default;                                                                  \
        __SIMT_BOTH constexpr name(Initial initial) : name::__simt_real_atomic(initial) {} \
        using __simt_real_atomic<Real, scope, std::Base<Real, scope>>::operator=;          \
    };
__SIMT_REAL_ATOMIC(atomic, float, __atomic_base, float)
__SIMT_REAL_ATOMIC(atomic, double, __atomic_base, double)
__SIMT_REAL_ATOMIC(atomic_ref, float, __atomic_base_ref, float &)
__SIMT_REAL_ATOMIC(atomic_ref, double, __atomic_base_ref, double &)

} // namespace cuda
