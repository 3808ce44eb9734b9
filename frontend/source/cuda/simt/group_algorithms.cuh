// Reductions and scans over cooperative groups. Sums of floats are taken in the order that a GPU takes them.
#pragma once

namespace cooperative_groups {

// cuda::memory_order_relaxed, which a file that has no atomic object need not have declared.
template <class Atomic, class Value, class Order>
__SIMT_DEVICE Order __simt_relaxed_order(Value (Atomic::*)(Order) const) {
    return Order();
}

// `__update` does the same to an atomic object, and gives its old value.
#define __SIMT_OPERATION(name, result, fetch)                                                      \
    template <class Value> struct name {                                                           \
        __SIMT_DEVICE Value operator()(Value x, Value y) const { return result; }                  \
        template <class Atomic> static __SIMT_DEVICE Value __update(Atomic &atomic, Value value) { \
            return atomic.fetch(value, __simt_relaxed_order(&Atomic::load));                       \
        }                                                                                          \
    };
__SIMT_OPERATION(plus, x + y, fetch_add)
__SIMT_OPERATION(less, y < x ? y : x, fetch_min)
__SIMT_OPERATION(greater, x < y ? y : x, fetch_max)
__SIMT_OPERATION(bit_and, x &y, fetch_and)
__SIMT_OPERATION(bit_or, x | y, fetch_or)
__SIMT_OPERATION(bit_xor, x ^ y, fetch_xor)

// Scans

template <class Group, class Value, class Operation>
__SIMT_DEVICE Value __simt_scan_lanes(const Group &group, Value value, Operation combine) {
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        Value before = group.shfl_up(value, delta);
        value = group.thread_rank() >= delta ? combine(before, value) : value;
    }
    return value;
}

// An exclusive scan gives the first thread Value(), whatever the operation.
template <bool excludes, class Group, class Value, class Operation>
__SIMT_DEVICE Value __simt_scan(const Group &group, Value value, Operation combine) {
    if constexpr (__is_base_of(coalesced_group, Group)) {
        value = __simt_scan_lanes(group, value, combine);
        if constexpr (excludes) {
            value = group.shfl_up(value, 1);
            return group.thread_rank() ? value : Value();
        }
        return value;
    } else {
        // Each warp scans its own threads, and then the warps' totals.
        __simt_small_tile<__simt_max_lanes> warp(0, 1);
        value = __simt_scan_lanes(warp, value, combine);
        group.__publish(value, __simt_lane() == warp.size() - 1);
        Value totals =
            __simt_scan_lanes(warp, group.__published(value, __simt_lane() % group.__warp_count()), combine);
        group.sync();
        Value before = warp.shfl(totals, group.__warp_rank() - 1);
        value = group.__warp_rank() ? combine(before, value) : value;
        if constexpr (excludes) {
            value = warp.shfl_up(value, 1);
            return __simt_lane() ? value : group.__warp_rank() ? before : Value();
        }
        return value;
    }
}
template <class Group, class Value, class Operation = plus<Value>>
__SIMT_DEVICE Value inclusive_scan(const Group &group, Value value, Operation combine = {}) {
    return __simt_scan<false>(group, value, combine);
}
template <class Group, class Value, class Operation = plus<Value>>
__SIMT_DEVICE Value exclusive_scan(const Group &group, Value value, Operation combine = {}) {
    return __simt_scan<true>(group, value, combine);
}

// Reductions

template <class Value, class Operation>
__SIMT_DEVICE Value reduce(const coalesced_group &group, Value value, Operation combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
template <unsigned width, class Value, class Operation>
__SIMT_DEVICE Value reduce(const __simt_small_tile<width> &tile, Value value, Operation combine) {
    for (unsigned flips = width / 2; flips; flips /= 2)
        value = combine(value, tile.shfl_xor(value, flips));
    return value;
}
template <unsigned width, class Value, class Operation>
__SIMT_DEVICE Value reduce(const __simt_large_tile<width> &tile, Value value, Operation combine) {
    tile.__publish(reduce(__simt_small_tile<__simt_max_lanes>(0, 1), value, combine), __simt_lane() == 0);
    value = tile.__published(value, __simt_lane() % tile.__warp_count());
    tile.sync();
    return reduce(__simt_small_tile<width / __simt_max_lanes>(0, 1), value, combine);
}

// With an atomic object, such as a cuda::atomic_ref, which one thread updates for the group

template <class Atomic, class Value, class Operation>
__SIMT_DEVICE auto __simt_update(Atomic &atomic, Value value, Operation, int)
    -> decltype(Operation::__update(atomic, value)) {
    return Operation::__update(atomic, value);
}
template <class Atomic, class Value, class Operation>
__SIMT_DEVICE Value __simt_update(Atomic &atomic, Value value, Operation combine, long) {
    auto relaxed = __simt_relaxed_order(&Atomic::load);
    auto old = atomic.load(relaxed);
    while (!atomic.compare_exchange_weak(old, combine(old, value), relaxed)) {
    }
    return old;
}
template <class Atomic, class Value> __SIMT_DEVICE void __simt_store(const Atomic &atomic, Value value) {
    atomic.store(value, __simt_relaxed_order(&Atomic::load));
}
template <class Cell, class Value> __SIMT_DEVICE void __simt_store(Cell *cell, Value value) { *cell = value; }

template <class Group, class Target, class Value, class Operation>
__SIMT_DEVICE void reduce_store_async(const Group &group, Target &&target, Value value, Operation combine) {
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        __simt_store(target, value);
}
template <class Group, class Atomic, class Value, class Operation>
__SIMT_DEVICE void reduce_update_async(const Group &group, const Atomic &atomic, Value value,
                                       Operation combine) {
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        __simt_update(atomic, value, combine, 0);
}

// The object's value before the group's total, which the last thread has, was put into it.
template <class Group, class Atomic, class Value, class Operation>
__SIMT_DEVICE Value __simt_update_by_last(const Group &group, Atomic &atomic, Value total,
                                          Operation combine) {
    if (group.thread_rank() == group.size() - 1)
        total = __simt_update(atomic, total, combine, 0);
    return group.shfl(total, group.size() - 1);
}
template <class Group, class Atomic, class Value, class Operation = plus<Value>>
__SIMT_DEVICE Value inclusive_scan_update(const Group &group, const Atomic &atomic, Value value,
                                          Operation combine = {}) {
    value = inclusive_scan(group, value, combine);
    return combine(__simt_update_by_last(group, atomic, value, combine), value);
}
template <class Group, class Atomic, class Value, class Operation = plus<Value>>
__SIMT_DEVICE Value exclusive_scan_update(const Group &group, const Atomic &atomic, Value value,
                                          Operation combine = {}) {
    Value before = exclusive_scan(group, value, combine);
    bool is_first = group.thread_rank() == 0;
    Value old = __simt_update_by_last(group, atomic, is_first ? value : combine(before, value), combine);
    return is_first ? old : combine(old, before);
}

} // namespace cooperative_groups
