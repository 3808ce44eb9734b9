// A real OpenCL device, through the system's loader, which is opened at run time and stays open.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>

#include "base/arena.h"
#include "host/compare/device.h"

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(GetPlatformIDs) X(GetPlatformInfo) X(GetDeviceIDs) X(GetDeviceInfo) X(GetExtensionFunctionAddressForPlatform) \
    X(CreateContext) X(ReleaseContext) X(CreateCommandQueue) X(ReleaseCommandQueue) X(Finish) \
    X(CreateBuffer) X(CreateImage) X(CreateSampler) X(ReleaseMemObject) \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueFillBuffer) X(EnqueueCopyBuffer) \
    X(EnqueueCopyBufferToImage) X(EnqueueCopyImageToBuffer) \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(CreateProgramWithIL) X(BuildProgram) \
    X(GetProgramInfo) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(GetKernelInfo) X(GetKernelArgInfo) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(ReleaseKernel) \
    X(EnqueueNDRangeKernel) X(WaitForEvents) X(GetEventProfilingInfo) X(ReleaseEvent) \
    X(SVMAlloc) X(EnqueueSVMMemcpy) X(SetKernelExecInfo) X(SetKernelArgSVMPointer)

// api.Finish is clFinish.
typedef struct {
#define X(name) __typeof__(cl##name) *(name);
    OPENCL_FUNCTIONS(X)
#undef X
} OpenclApi;
// clang-format on

typedef struct {
    OpenclApi api;
    RealDevice info;
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; // in order, with profiling
} OpenclDevice;

// Fails only where the loader is missing.
bool opencl_list_devices(DeviceList *list, Error *error);
// `wanted` is as for device_choose. Close the device whether or not this succeeds.
bool opencl_open(OpenclDevice *device, const char *wanted, Error *error);
void opencl_close(OpenclDevice *device);

// True for CL_SUCCESS. Otherwise the error reads "the driver could not `action`: CL_OUT_OF_RESOURCES".
bool opencl_check(cl_int status, const char *action, Error *error);

// 0 and "" where the driver has no answer.
uint64_t opencl_device_number(const OpenclDevice *device, cl_device_info key);
const char *opencl_device_text(const OpenclDevice *device, cl_device_info key, Arena *arena);
bool opencl_has_extension(const OpenclDevice *device, const char *name);
// Whether it has shared virtual memory.
bool opencl_has_svm(const OpenclDevice *device);
// The major version of the LLVM inside the driver; 0 where the platform's version does not name one.
unsigned opencl_llvm_version(const OpenclDevice *device);

// On an error the message has the compiler's log.
bool opencl_build(const OpenclDevice *device, cl_program program, const char *options, Error *error);
// Creates and builds. NULL on an error.
cl_program opencl_build_source(const OpenclDevice *device, const char *source, const char *options,
                               Error *error);
// Waits for the event, gives the time from its start to its end, and releases it.
bool opencl_event_time(const OpenclDevice *device, cl_event event, double *time_us, Error *error);
