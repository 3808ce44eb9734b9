// <cooperative_groups/memcpy_async.h>. Each call is one group of copies in every thread.
#pragma once

#include <simt/copies.cuh>
#include <simt/groups.cuh>

namespace cooperative_groups {

template <class Group, class Value, class Size>
__SIMT_DEVICE void memcpy_async(const Group &group, Value *to, const Value *from, const Size &size_bytes) {
    __simt_copy_share<__simt_promised<Size>::alignment>(to, from, size_bytes, group.thread_rank(),
                                                        group.size());
    __pipeline_commit();
}

// Copies as many elements as both sides have.
template <class Group, class Value, class ToCount, class FromCount>
__SIMT_DEVICE void memcpy_async(const Group &group, Value *to, const ToCount &to_count, const Value *from,
                                const FromCount &from_count) {
    size_t count = size_t(to_count) < size_t(from_count) ? size_t(to_count) : size_t(from_count);
    __simt_copy_share<alignof(Value)>(to, from, count * sizeof(Value), group.thread_rank(), group.size());
    __pipeline_commit();
}

template <unsigned spared, class Group> __SIMT_DEVICE void wait_prior(const Group &group) {
    __simt_wait_for_copies<spared>();
    group.sync();
}
template <class Group> __SIMT_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
