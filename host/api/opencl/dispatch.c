// The table through which loaders call the platform. No slot is empty: a function of a later version, or of
// an extension that the platform lacks, says so and fails with CL_INVALID_OPERATION.
#include "host/api/opencl/call.h"

// clang-format off
#define PRESENT(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) \
    X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) \
    X(clCreateCommandQueue) X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clGetCommandQueueInfo) \
    X(clCreateBuffer) X(clCreateImage2D) X(clCreateImage3D) X(clRetainMemObject) X(clReleaseMemObject) \
    X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) X(clCreateSampler) \
    X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) \
    X(clUnloadCompiler) X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clCreateKernel) \
    X(clCreateKernelsInProgram) X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) X(clGetKernelInfo) \
    X(clGetKernelWorkGroupInfo) X(clWaitForEvents) X(clGetEventInfo) X(clRetainEvent) X(clReleaseEvent) \
    X(clGetEventProfilingInfo) X(clFlush) X(clFinish) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
    X(clEnqueueCopyBuffer) X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) X(clEnqueueMapImage) \
    X(clEnqueueUnmapMemObject) X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueMarker) \
    X(clEnqueueWaitForEvents) X(clEnqueueBarrier) X(clGetExtensionFunctionAddress) X(clSetEventCallback) \
    X(clCreateSubBuffer) X(clSetMemObjectDestructorCallback) X(clCreateUserEvent) X(clSetUserEventStatus) \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) X(clCreateSubDevices) \
    X(clRetainDevice) X(clReleaseDevice) X(clCreateImage) X(clCreateProgramWithBuiltInKernels) \
    X(clCompileProgram) X(clLinkProgram) X(clUnloadPlatformCompiler) X(clGetKernelArgInfo) \
    X(clEnqueueFillBuffer) X(clEnqueueFillImage) X(clEnqueueMigrateMemObjects) \
    X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) \
    X(clGetExtensionFunctionAddressForPlatform) X(clCreateCommandQueueWithProperties) \
    X(clCreateSamplerWithProperties) X(clCreateProgramWithIL)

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

#define PRESENT_SLOT(name) .name = (name),
#define ABSENT_SLOT(name, ...) .name = (void *)absent_##name,

const cl_icd_dispatch icd_dispatch = {PRESENT(PRESENT_SLOT) ABSENT(ABSENT_SLOT) ABSENT_CREATORS(ABSENT_SLOT)
                                          ABSENT_SLOT(clSVMAlloc) ABSENT_SLOT(clSVMFree)};
