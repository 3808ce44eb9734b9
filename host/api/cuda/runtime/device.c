// The one device: choosing it, its limits and flags, waiting for it and resetting it.
#include <stdio.h>
#include <string.h>

#include "host/api/cuda/core/core.h"

#define BUS_ID "0000:00:00.0"
enum { MAX_STACK_BYTES = 512 << 10, STACK_STEP_BYTES = 16, MAX_L2_FETCH_BYTES = 128 };

cudaError_t cudaDriverGetVersion(int *version) {
    return CUDA_QUERY(CUDA_RETURN(version, CUDART_VERSION));
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    return CUDA_QUERY(CUDA_RETURN(version, CUDART_VERSION));
}

cudaError_t cudaGetDeviceCount(int *count) {
    if (count)
        *count = 0; // should the device not start
    return CUDA_QUERY(CUDA_RETURN(count, 1));
}

cudaError_t cudaGetDevice(int *device) {
    return CUDA_QUERY(CUDA_RETURN(device, 0));
}

cudaError_t cudaSetDevice(int device) {
    return CUDA_QUERY(cuda_check_device(device));
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
    return CUDA_QUERY(CUDA_GIVEN(wanted) && CUDA_RETURN(device, 0));
}

static bool check_devices(const int *devices, int count) {
    bool are_valid = !count || CUDA_GIVEN(devices);
    for (int i = 0; are_valid && i < count; i++)
        are_valid = cuda_check_device(devices[i]);
    return are_valid;
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
    return CUDA_QUERY(check_devices(devices, count));
}

static void set_flags(unsigned flags) {
    if (cuda_check_flags(flags, cudaDeviceMask) &&
        CUDA_REQUIRE(count_bits(flags & cudaDeviceScheduleMask) <= 1, cudaErrorInvalidValue,
                     "the flags name several ways to wait"))
        cuda_context.device_flags = flags | cudaDeviceMapHost;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return CUDA_CALL(set_flags(flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    return CUDA_QUERY(CUDA_RETURN(flags, cuda_context.device_flags));
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    return CUDA_CALL(cuda_check_device(device) && flags & cudaInitDeviceFlagsAreValid &&
                     cudaSetDeviceFlags(device_flags));
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
    return CUDA_QUERY(cuda_check_device(device) && CUDA_GIVEN(text) &&
                      CUDA_REQUIRE(size > 0 && snprintf(text, (size_t)size, BUS_ID) < size,
                                   cudaErrorInvalidValue, "%d bytes cannot hold the id", size));
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
    return CUDA_QUERY(CUDA_GIVEN(text) &&
                      CUDA_REQUIRE(*text && !text[strspn(text, "0:.")], cudaErrorInvalidDevice,
                                   "the one device is at " BUS_ID) &&
                      CUDA_RETURN(device, 0));
}

static bool check_limit(enum cudaLimit limit) {
    return CUDA_REQUIRE((unsigned)limit < CUDA_LIMIT_COUNT && limit != cudaLimitDevRuntimeSyncDepth,
                        cudaErrorUnsupportedLimit, "there is no limit number %d", (int)limit);
}

static void set_limit(enum cudaLimit limit, size_t value) {
    size_t most = limit == cudaLimitStackSize               ? MAX_STACK_BYTES
                  : limit == cudaLimitMaxL2FetchGranularity ? MAX_L2_FETCH_BYTES
                                                            : SIZE_MAX;
    if (!check_limit(limit) ||
        !CUDA_REQUIRE(value <= most, cudaErrorInvalidValue, "the most that this limit can be is %zu", most) ||
        !CUDA_REQUIRE(limit != cudaLimitMallocHeapSize || !cuda_context.has_used_heap, cudaErrorInvalidValue,
                      "the heap's size is fixed once a kernel that calls malloc has been launched") ||
        !cuda_wait_for_device())
        return;
    cuda_context.limits[limit] =
        limit == cudaLimitStackSize ? round_up(MAX(value, 1), STACK_STEP_BYTES) : value;
    cuda_apply_limits();
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    return CUDA_CALL(set_limit(limit, value));
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
    return CUDA_CALL(check_limit(limit) && CUDA_RETURN(value, cuda_context.limits[limit]));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache choice) {
    return CUDA_CALL(cuda_check_flags(choice, cudaFuncCachePreferEqual) &&
                     (cuda_context.cache_choice = choice));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *choice) {
    return CUDA_CALL(CUDA_RETURN(choice, cuda_context.cache_choice));
}

// The width of a bank has been fixed since Kepler, and a GPU ignores the choice.
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig choice) {
    return CUDA_CALL(CUDA_REQUIRE(choice <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue,
                                  "%d is no size of a bank", (int)choice));
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *choice) {
    return CUDA_CALL(CUDA_RETURN(choice, cudaSharedMemBankSizeFourByte));
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer) {
    return CUDA_QUERY(cuda_check_device(device) && cuda_check_device(peer) && CUDA_RETURN(can_access, 0));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return CUDA_CALL(cuda_check_flags(flags, 0) && cuda_check_device(peer) &&
                     CUDA_FAIL(cudaErrorPeerAccessUnsupported, "a device is not its own peer"));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return CUDA_CALL(cuda_check_device(peer) &&
                     CUDA_FAIL(cudaErrorPeerAccessNotEnabled, "a device is not its own peer"));
}

// NOLINTNEXTLINE(readability-non-const-parameter)
cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device, int peer) {
    (void)attribute;
    return CUDA_QUERY(CUDA_GIVEN(value) && cuda_check_device(device) && cuda_check_device(peer) &&
                      CUDA_FAIL(cudaErrorInvalidDevice, "a device is not its own peer"));
}

cudaError_t cudaDeviceSynchronize(void) {
    return CUDA_CALL(cuda_capture_permits(CUDA_WAITS_FOR_DEVICE, NULL, NULL) && cuda_wait_for_device());
}

cudaError_t cudaDeviceReset(void) {
    return CUDA_QUERY(cuda_reset());
}

cudaError_t cudaThreadSynchronize(void) {
    return CUDA_CALL(cudaDeviceSynchronize());
}

cudaError_t cudaThreadExit(void) {
    return CUDA_QUERY(cudaDeviceReset());
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value) {
    return CUDA_CALL(cudaDeviceSetLimit(limit, value));
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit) {
    return CUDA_CALL(cudaDeviceGetLimit(value, limit));
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache choice) {
    return CUDA_CALL(cudaDeviceSetCacheConfig(choice));
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *choice) {
    return CUDA_CALL(cudaDeviceGetCacheConfig(choice));
}

// These are hints, and change no result. With no profiler attached, a GPU ignores the last two as well.
cudaError_t cudaCtxResetPersistingL2Cache(void) {
    return CUDA_CALL(true);
}

cudaError_t cudaProfilerStart(void) {
    return CUDA_CALL(true);
}

cudaError_t cudaProfilerStop(void) {
    return CUDA_CALL(true);
}
