// Contexts, and each thread's stack of them.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"
#include "host/api/cuda/driver/current.h"
#include "host/api/cuda/driver/driver.h"

#define CONTEXT "context"

// One is never freed, since another thread's stack may still have it.
struct CUctx_st {
    unsigned long long id;
    unsigned flags;
    unsigned hold_count; // it is active while this is not 0
    struct CUctx_st *older;
};

static struct CUctx_st primary = {.id = 1};
static CUcontext newest = &primary;
static bool is_started, is_held_by_runtime;
static _Thread_local CUcontext current;
static _Thread_local LIST(CUcontext) covered; // the rest of the stack

CUcontext driver_current_context(void) {
    return current;
}

void driver_note_runtime_call(void) {
    is_started = true;
    current = current ? current : &primary;
    if (current == &primary && !is_held_by_runtime) {
        is_held_by_runtime = true;
        primary.hold_count++;
    }
}

bool driver_check_started(void) {
    return CUDA_REQUIRE(is_started, cudaErrorInitializationError, "call cuInit first");
}

CUcontext driver_context(void) {
    bool is_usable = driver_check_started() &&
                     CUDA_REQUIRE(current, cudaErrorDeviceUninitialized,
                                  "this thread has no current context; call cuCtxCreate, or "
                                  "cuDevicePrimaryCtxRetain and cuCtxSetCurrent") &&
                     CUDA_REQUIRE(current->hold_count, cudaErrorContextIsDestroyed,
                                  "this thread's current context has been destroyed");
    return is_usable ? current : NULL;
}

CUresult cuInit(unsigned flags) {
    return DRIVER_CALL_AS(CUDA_ONLY_ASKS, cuda_check_flags(flags, 0) && (is_started = true));
}

static bool check(CUcontext context) {
    return CUDA_REQUIRE(context == &primary || cuda_handle_is(CONTEXT, context), cudaErrorDeviceUninitialized,
                        "%p is no context; it may have been destroyed", (void *)context);
}

static bool push(CUcontext context) {
    if (current)
        LIST_PUSH(NULL, covered, current);
    current = context;
    return true;
}

static bool pop(CUcontext *popped) {
    if (popped)
        *popped = current;
    current = covered.count ? LIST_POP(covered) : NULL;
    if (!covered.count) {
        free(covered.items);
        covered = (__typeof__(covered)){0};
    }
    return true;
}

void driver_settle(void) {
    if (!cuda_wait_for_device() && cuda_known_fault())
        cuda_fail_quietly(cudaSuccess);
}

// The device is reset with its last context, which also clears a kernel's fault.
static bool empty(CUcontext context) {
    bool is_last = true;
    for (CUcontext other = newest; other; other = other->older)
        is_last &= other == context || !other->hold_count;
    driver_unload_modules(context);
    if (is_last)
        return cuda_reset();
    driver_settle();
    cuda_free_context(context);
    return true;
}

static bool release(CUcontext context) {
    if (--context->hold_count)
        return true;
    if (context != &primary) {
        cuda_handle_remove(context);
        if (current == context)
            pop(NULL);
    }
    return empty(context);
}

// The primary context

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) && CUDA_RETURN(context, &primary) && ++primary.hold_count);
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) &&
                        CUDA_REQUIRE(primary.hold_count > is_held_by_runtime, cudaErrorDeviceUninitialized,
                                     "the primary context is released more often than it was retained") &&
                        release(&primary));
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    return DRIVER_QUERY(cuda_check_device(device) && empty(&primary));
}

static bool set_flags(CUcontext context, unsigned flags) {
    return cuda_check_flags(flags, CU_CTX_FLAGS_MASK) && (context->flags = flags, true);
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
    return DRIVER_QUERY(cuda_check_device(device) && set_flags(&primary, flags));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
    return DRIVER_QUERY(cuda_check_device(device) && CUDA_RETURN(flags, primary.flags) &&
                        CUDA_RETURN(is_active, primary.hold_count != 0));
}

// A program's own

static bool create(CUcontext *result, const CUctxCreateParams *params, unsigned flags, CUdevice device) {
    if (!CUDA_GIVEN(result) || !cuda_check_device(device) || !cuda_check_flags(flags, CU_CTX_FLAGS_MASK))
        return false;
    if (params && (params->numExecAffinityParams || params->cigParams))
        return CUDA_LACKING("contexts that are limited to a part of the GPU, or shared with graphics");
    CUcontext context = alloc_zeroed(1, sizeof *context);
    *context = (struct CUctx_st){newest->id + 1, flags, 1, newest};
    cuda_handle_add(CONTEXT, context);
    return push(*result = newest = context);
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    return DRIVER_QUERY(create(context, NULL, flags, device));
}

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int affinity_count,
                        unsigned flags, CUdevice device) {
    return DRIVER_QUERY(
        create(context, &(CUctxCreateParams){affinities, affinity_count, NULL}, flags, device));
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *params, unsigned flags, CUdevice device) {
    return DRIVER_QUERY(create(context, params, flags, device));
}

static bool check_own(CUcontext context) {
    return CUDA_GIVEN(context) && check(context) &&
           CUDA_REQUIRE(context != &primary, cudaErrorDeviceUninitialized,
                        "this is the primary context; call cuDevicePrimaryCtxRelease");
}

CUresult cuCtxDestroy(CUcontext context) {
    return DRIVER_QUERY(check_own(context) && (context->hold_count = 1) && release(context));
}

CUresult cuCtxAttach(CUcontext *context, unsigned flags) {
    return DRIVER_CALL(cuda_check_flags(flags, 0) && CUDA_RETURN(context, current) && ++current->hold_count);
}

CUresult cuCtxDetach(CUcontext context) {
    return DRIVER_QUERY(check_own(context) && release(context));
}

// The stack

CUresult cuCtxPushCurrent(CUcontext context) {
    return DRIVER_QUERY(CUDA_GIVEN(context) && check(context) && push(context));
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    return DRIVER_QUERY(
        CUDA_REQUIRE(current, cudaErrorDeviceUninitialized, "this thread has no current context") &&
        pop(context));
}

CUresult cuCtxSetCurrent(CUcontext context) {
    return DRIVER_QUERY(context ? check(context) && (current = context) : pop(NULL));
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    return DRIVER_QUERY(CUDA_RETURN(context, current));
}

// The current one

// Programs ask this to learn whether there is a context.
CUresult cuCtxGetDevice(CUdevice *device) {
    return DRIVER_QUERY((current || cuda_fail_quietly(cudaErrorDeviceUninitialized)) && driver_context() &&
                        CUDA_RETURN(device, 0));
}

CUresult cuCtxGetFlags(unsigned *flags) {
    return DRIVER_CALL(CUDA_RETURN(flags, current->flags));
}

CUresult cuCtxSetFlags(unsigned flags) {
    return DRIVER_CALL(set_flags(current, flags));
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    return DRIVER_QUERY((context ? check(context) : driver_context() != NULL) &&
                        CUDA_RETURN(id, (context ? context : current)->id));
}

// The version in which the calls on contexts last changed.
CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
    return DRIVER_QUERY((context ? check(context) : driver_context() != NULL) && CUDA_RETURN(version, 3020));
}

CUresult cuCtxSynchronize(void) {
    return DRIVER_CALL(cudaDeviceSynchronize());
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    return DRIVER_CALL(cudaDeviceGetLimit(value, (enum cudaLimit)limit));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return DRIVER_CALL(cudaDeviceSetLimit((enum cudaLimit)limit, value));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *choice) {
    return DRIVER_CALL(cudaDeviceGetCacheConfig(AS(enum cudaFuncCache, choice)));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache choice) {
    return DRIVER_CALL(cudaDeviceSetCacheConfig((enum cudaFuncCache)choice));
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig *choice) {
    return DRIVER_CALL(cudaDeviceGetSharedMemConfig(AS(enum cudaSharedMemConfig, choice)));
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig choice) {
    return DRIVER_CALL(cudaDeviceSetSharedMemConfig((enum cudaSharedMemConfig)choice));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    return DRIVER_CALL(cudaDeviceGetStreamPriorityRange(least, greatest));
}

CUresult cuCtxResetPersistingL2Cache(void) {
    return DRIVER_CALL(cudaCtxResetPersistingL2Cache());
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    return DRIVER_CALL(check(peer) && cuda_check_flags(flags, 0) &&
                       CUDA_FAIL(cudaErrorPeerAccessUnsupported, "both contexts are on the one device"));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    return DRIVER_CALL(check(peer) &&
                       CUDA_FAIL(cudaErrorPeerAccessNotEnabled, "both contexts are on the one device"));
}
