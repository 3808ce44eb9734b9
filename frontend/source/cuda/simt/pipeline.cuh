// <cuda/pipeline>. A thread's own pipeline is its groups of copies. One that threads share has two barriers
// for each stage, which say that it is full and that it is free again.
#pragma once

#include <simt/barrier.cuh>

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope scope> struct __simt_stage { barrier<scope> __full, __free; };

template <thread_scope scope, unsigned char stage_count> struct pipeline_shared_state {
    __simt_stage<scope> __stages[stage_count];
    unsigned __member_count;
};

template <thread_scope scope> class pipeline {
  public:
    __SIMT_DEVICE pipeline(__simt_stage<scope> *stages, unsigned stage_count, unsigned *member_count)
        : __stages(stages), __stage_count(stage_count), __member_count(member_count) {}
    pipeline(pipeline &&) = default;

    // A barrier counts the phase before its first as ended, so each stage starts free.
    __SIMT_DEVICE void producer_acquire() { __stages[__head.__stage].__free.wait_parity(!__head.__parity); }
    __SIMT_DEVICE void producer_commit() {
        __pipeline_arrive_on(&__stages[__head.__stage].__full.__state);
        __stages[__head.__stage].__full.arrive();
        __head.__advance(__stage_count);
    }
    __SIMT_DEVICE void consumer_wait() { __stages[__tail.__stage].__full.wait_parity(__tail.__parity); }
    __SIMT_DEVICE void consumer_release() {
        __stages[__tail.__stage].__free.arrive();
        __tail.__advance(__stage_count);
    }
    // Whether this thread was the last to quit.
    __SIMT_DEVICE bool quit() { return atomic_ref<unsigned, scope>(*__member_count).fetch_sub(1) == 1; }

  private:
    struct __cursor {
        __SIMT_DEVICE void __advance(unsigned stage_count) {
            __stage = __stage + 1 == stage_count ? 0 : __stage + 1;
            __parity ^= !__stage;
        }
        unsigned __stage, __parity;
    };
    __simt_stage<scope> *__stages;
    unsigned __stage_count, *__member_count;
    __cursor __head = {}, __tail = {};
};

template <> class pipeline<thread_scope_thread> {
  public:
    __SIMT_DEVICE void producer_acquire() {}
    __SIMT_DEVICE void producer_commit() {
        __pipeline_commit();
        __unreleased++;
    }
    __SIMT_DEVICE void consumer_wait() { __pipeline_wait_prior(__unreleased ? __unreleased - 1 : 0); }
    __SIMT_DEVICE void consumer_release() { __unreleased -= __unreleased != 0; }
    __SIMT_DEVICE bool quit() { return true; }

    unsigned __unreleased = 0;
};

__SIMT_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope scope, unsigned char stage_count>
__SIMT_DEVICE pipeline<scope> __simt_make_pipeline(const Group &group,
                                                   pipeline_shared_state<scope, stage_count> *state,
                                                   size_t producer_count, size_t consumer_count) {
    for (unsigned i = group.thread_rank(); i < stage_count; i += group.size()) {
        init(&state->__stages[i].__full, producer_count);
        init(&state->__stages[i].__free, consumer_count);
    }
    if (group.thread_rank() == 0)
        state->__member_count = group.size();
    group.sync();
    return {state->__stages, stage_count, &state->__member_count};
}

template <class Group, thread_scope scope, unsigned char stage_count>
__SIMT_DEVICE pipeline<scope> make_pipeline(const Group &group,
                                            pipeline_shared_state<scope, stage_count> *state) {
    return __simt_make_pipeline(group, state, group.size(), group.size());
}

template <class Group, thread_scope scope, unsigned char stage_count>
__SIMT_DEVICE pipeline<scope>
make_pipeline(const Group &group, pipeline_shared_state<scope, stage_count> *state, size_t producer_count) {
    return __simt_make_pipeline(group, state, producer_count, group.size() - producer_count);
}

template <class Group, thread_scope scope, unsigned char stage_count>
__SIMT_DEVICE pipeline<scope>
make_pipeline(const Group &group, pipeline_shared_state<scope, stage_count> *state, pipeline_role role) {
    if (group.thread_rank() == 0)
        state->__member_count = 0;
    group.sync();
    if (role == pipeline_role::producer)
        atomicAdd(&state->__member_count, 1);
    group.sync();
    size_t producer_count = state->__member_count;
    group.sync();
    return make_pipeline(group, state, producer_count);
}

template <unsigned char spared>
__SIMT_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &own) {
    __simt_wait_for_copies<spared>();
    own.__unreleased = own.__unreleased < spared ? own.__unreleased : spared;
}

template <thread_scope scope>
__SIMT_DEVICE void pipeline_producer_commit(pipeline<thread_scope_thread> &, barrier<scope> &target) {
    __pipeline_arrive_on(&target.__state);
}

template <class Size, thread_scope scope>
__SIMT_DEVICE async_contract_fulfillment memcpy_async(void *to, const void *from, Size size_bytes,
                                                      pipeline<scope> &) {
    __simt_copy_share<__simt_promised<Size>::alignment>(to, from, size_bytes, 0, 1);
    return async_contract_fulfillment::async;
}

template <class Group, class Size, thread_scope scope>
__SIMT_DEVICE async_contract_fulfillment memcpy_async(const Group &group, void *to, const void *from,
                                                      Size size_bytes, pipeline<scope> &) {
    __simt_copy_share<__simt_promised<Size>::alignment>(to, from, size_bytes, group.thread_rank(),
                                                        group.size());
    return async_contract_fulfillment::async;
}

} // namespace cuda
