// The helpers of NVIDIA's samples, which many programs borrow for their host code. They only have to compile.
#pragma once

#define checkCudaErrors(status) (void)(status)
#define getLastCudaError(message) (void)(message)
#define EXIT_WAIVED 2

struct StopWatchInterface;

// clang-format off
#define __SIMT_SAMPLE_CALLS(X) \
    X(int, findCudaDevice) X(int, gpuGetMaxGflopsDeviceId) X(int, _ConvertSMVer2Cores) \
    X(bool, checkCmdLineFlag) X(int, getCmdLineArgumentInt) X(float, getCmdLineArgumentFloat) \
    X(bool, getCmdLineArgumentString) X(bool, sdkCreateTimer) X(bool, sdkDeleteTimer) X(bool, sdkStartTimer) \
    X(bool, sdkStopTimer) X(bool, sdkResetTimer) X(float, sdkGetTimerValue) X(float, sdkGetAverageTimerValue) \
    X(bool, compareData) X(bool, sdkCompareL2fe)
// clang-format on
__SIMT_SAMPLE_CALLS(__SIMT_HOST_CALL)
