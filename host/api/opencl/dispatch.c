// The table through which loaders call the platform. No slot is empty: a function of a later version, or of
// an extension that the platform lacks, says so and fails with CL_INVALID_OPERATION.
#include "host/api/opencl/call.h"
#include "host/api/opencl/guard.h"

// clang-format off
// They never unwind.
#define DIRECT(X) \
    X(clGetPlatformIDs) X(clRetainContext) X(clReleaseContext) X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) X(clRetainMemObject) X(clReleaseMemObject) X(clRetainSampler) \
    X(clReleaseSampler) X(clRetainProgram) X(clReleaseProgram) X(clUnloadCompiler) X(clRetainKernel) \
    X(clReleaseKernel) X(clSetKernelArg) X(clRetainEvent) X(clReleaseEvent) \
    X(clGetExtensionFunctionAddress) X(clRetainDevice) X(clReleaseDevice) \
    X(clGetExtensionFunctionAddressForPlatform)

// X(name, its number of parameters). One that returns a pointer has a place for its status last.
#define GUARDED(X) \
    X(clGetPlatformInfo, 5) X(clGetDeviceIDs, 5) X(clGetDeviceInfo, 5) X(clCreateContext, 6) \
    X(clCreateContextFromType, 5) X(clGetContextInfo, 5) X(clCreateCommandQueue, 4) \
    X(clGetCommandQueueInfo, 5) X(clCreateBuffer, 5) X(clCreateImage2D, 8) X(clCreateImage3D, 10) \
    X(clGetSupportedImageFormats, 6) X(clGetMemObjectInfo, 5) X(clGetImageInfo, 5) X(clCreateSampler, 5) \
    X(clGetSamplerInfo, 5) X(clCreateProgramWithSource, 5) X(clCreateProgramWithBinary, 7) \
    X(clBuildProgram, 6) X(clGetProgramInfo, 5) X(clGetProgramBuildInfo, 6) X(clCreateKernel, 3) \
    X(clCreateKernelsInProgram, 4) X(clGetKernelInfo, 5) X(clGetKernelWorkGroupInfo, 6) \
    X(clWaitForEvents, 2) X(clGetEventInfo, 5) X(clGetEventProfilingInfo, 5) X(clFlush, 1) X(clFinish, 1) \
    X(clEnqueueReadBuffer, 9) X(clEnqueueWriteBuffer, 9) X(clEnqueueCopyBuffer, 9) \
    X(clEnqueueReadImage, 11) X(clEnqueueWriteImage, 11) X(clEnqueueCopyImage, 9) \
    X(clEnqueueCopyImageToBuffer, 9) X(clEnqueueCopyBufferToImage, 9) X(clEnqueueMapBuffer, 10) \
    X(clEnqueueMapImage, 12) X(clEnqueueUnmapMemObject, 6) X(clEnqueueNDRangeKernel, 9) \
    X(clEnqueueTask, 5) X(clEnqueueMarker, 2) X(clEnqueueWaitForEvents, 3) X(clEnqueueBarrier, 1) \
    X(clSetEventCallback, 4) X(clCreateSubBuffer, 5) X(clSetMemObjectDestructorCallback, 3) \
    X(clCreateUserEvent, 2) X(clSetUserEventStatus, 2) X(clEnqueueReadBufferRect, 14) \
    X(clEnqueueWriteBufferRect, 14) X(clEnqueueCopyBufferRect, 13) X(clCreateSubDevices, 5) \
    X(clCreateImage, 6) X(clCreateProgramWithBuiltInKernels, 5) X(clCompileProgram, 9) X(clLinkProgram, 9) \
    X(clUnloadPlatformCompiler, 1) X(clGetKernelArgInfo, 6) X(clEnqueueFillBuffer, 9) \
    X(clEnqueueFillImage, 8) X(clEnqueueMigrateMemObjects, 7) X(clEnqueueMarkerWithWaitList, 4) \
    X(clEnqueueBarrierWithWaitList, 4) X(clCreateCommandQueueWithProperties, 4) \
    X(clCreateSamplerWithProperties, 3) X(clCreateProgramWithIL, 4)

// They return a status. Direct3D's do not exist outside Windows, so their types do not matter.
#define ABSENT(X) \
    X(clSetCommandQueueProperty) X(clEnqueueNativeKernel) X(clGetGLObjectInfo) X(clGetGLTextureInfo) \
    X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) X(clGetGLContextInfoKHR) \
    X(clCreateSubDevicesEXT) X(clRetainDeviceEXT) X(clReleaseDeviceEXT) X(clEnqueueAcquireEGLObjectsKHR) \
    X(clEnqueueReleaseEGLObjectsKHR) X(clGetPipeInfo) X(clEnqueueSVMFree) X(clEnqueueSVMMemcpy) \
    X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) X(clSetKernelArgSVMPointer) \
    X(clSetKernelExecInfo) X(clGetKernelSubGroupInfoKHR) X(clEnqueueSVMMigrateMem) \
    X(clGetDeviceAndHostTimer) X(clGetHostTimer) X(clGetKernelSubGroupInfo) \
    X(clSetDefaultDeviceCommandQueue) X(clSetProgramReleaseCallback) X(clSetProgramSpecializationConstant) \
    X(clSetContextDestructorCallback) X(clGetDeviceIDsFromD3D10KHR) X(clCreateFromD3D10BufferKHR) \
    X(clCreateFromD3D10Texture2DKHR) X(clCreateFromD3D10Texture3DKHR) X(clEnqueueAcquireD3D10ObjectsKHR) \
    X(clEnqueueReleaseD3D10ObjectsKHR) X(clGetDeviceIDsFromD3D11KHR) X(clCreateFromD3D11BufferKHR) \
    X(clCreateFromD3D11Texture2DKHR) X(clCreateFromD3D11Texture3DKHR) X(clCreateFromDX9MediaSurfaceKHR) \
    X(clEnqueueAcquireD3D11ObjectsKHR) X(clEnqueueReleaseD3D11ObjectsKHR) \
    X(clGetDeviceIDsFromDX9MediaAdapterKHR) X(clEnqueueAcquireDX9MediaSurfacesKHR) \
    X(clEnqueueReleaseDX9MediaSurfacesKHR)

// They return an object: X(name, the parameters before the status).
#define ABSENT_CREATORS(X) \
    X(clCreateFromGLBuffer, cl_context context, cl_mem_flags flags, cl_GLuint buffer) \
    X(clCreateFromGLRenderbuffer, cl_context context, cl_mem_flags flags, cl_GLuint buffer) \
    X(clCreateFromGLTexture, cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture) \
    X(clCreateFromGLTexture2D, cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture) \
    X(clCreateFromGLTexture3D, cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint texture) \
    X(clCreateEventFromGLsyncKHR, cl_context context, cl_GLsync sync) \
    X(clCreateFromEGLImageKHR, cl_context context, void *display, void *image, cl_mem_flags flags, const void *properties) \
    X(clCreateEventFromEGLSyncKHR, cl_context context, void *sync, void *display) \
    X(clCreatePipe, cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint count, const void *properties) \
    X(clCloneKernel, cl_kernel kernel) \
    X(clCreateBufferWithProperties, cl_context context, const void *properties, cl_mem_flags flags, size_t size, void *bytes) \
    X(clCreateImageWithProperties, cl_context context, const void *properties, cl_mem_flags flags, const void *format, \
      const void *description, void *bytes)
// clang-format on

static cl_int refuse(const char *name, cl_int *status) {
    Call call = {.name = name};
    (void)REFUSE(&call, CL_INVALID_OPERATION,
                 "this platform has OpenCL 1.2 without native kernels, and lacks this function");
    call_end_with(&call, NULL, status);
    return call.status;
}

// Callers clear their own arguments away on every system that simt runs on, so a function may declare none.
#define REFUSER(name)                   \
    static cl_int absent_##name(void) { \
        return refuse(#name, NULL);     \
    }
ABSENT(REFUSER)
REFUSER(clSVMFree)

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define CREATOR(name, ...)                                    \
    static void *absent_##name(__VA_ARGS__, cl_int *status) { \
        refuse(#name, status);                                \
        return NULL;                                          \
    }
ABSENT_CREATORS(CREATOR) // NOLINT(misc-unused-parameters): they only put the status in its place

static void *absent_clSVMAlloc(void) {
    refuse("clSVMAlloc", NULL);
    return NULL;
}

GUARDED(GUARD)

#define DIRECT_SLOT(name) .name = (name),
#define GUARDED_SLOT(name, count) .name = (void *)guarded_##name,
#define ABSENT_SLOT(name, ...) .name = (void *)absent_##name,

const cl_icd_dispatch icd_dispatch = {DIRECT(DIRECT_SLOT) GUARDED(GUARDED_SLOT) ABSENT(
    ABSENT_SLOT) ABSENT_CREATORS(ABSENT_SLOT) ABSENT_SLOT(clSVMAlloc) ABSENT_SLOT(clSVMFree)};
