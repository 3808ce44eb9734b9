// The runtime API, under its CUDA and its HIP names. Host code is never run and only has to compile, so most
// functions take any arguments, and constants have no particular values.
#pragma once

// clang-format off
#define __SIMT_API_FUNCTIONS(X) \
    X(Malloc) X(MallocHost) X(MallocManaged) X(MallocPitch) X(MallocAsync) X(Malloc3D) X(MallocArray) \
    X(HostAlloc) X(HostMalloc) X(HostFree) X(HostRegister) X(HostUnregister) X(HostGetDevicePointer) X(Free) \
    X(FreeHost) X(FreeAsync) X(FreeArray) X(MemGetInfo) X(MemPrefetchAsync) X(MemAdvise) X(Memcpy) \
    X(MemcpyAsync) X(Memcpy2D) X(Memcpy2DAsync) X(MemcpyPeer) X(MemcpyPeerAsync) X(MemcpyToArray) \
    X(Memcpy2DToArray) X(MemcpyToSymbol) X(MemcpyToSymbolAsync) X(MemcpyFromSymbol) X(MemcpyFromSymbolAsync) \
    X(MemcpyHtoD) X(MemcpyDtoH) X(Memset) X(MemsetAsync) X(Memset2D) X(GetSymbolAddress) X(GetSymbolSize) \
    X(PointerGetAttributes) X(GetLastError) X(PeekAtLastError) X(DriverGetVersion) X(RuntimeGetVersion) \
    X(GetDevice) X(SetDevice) X(SetDeviceFlags) X(ChooseDevice) X(GetDeviceCount) X(GetDeviceProperties) \
    X(DeviceSynchronize) X(DeviceReset) X(DeviceGetAttribute) X(DeviceSetLimit) X(DeviceGetLimit) \
    X(DeviceSetCacheConfig) X(DeviceSetSharedMemConfig) X(DeviceGetSharedMemConfig) X(DeviceCanAccessPeer) \
    X(DeviceEnablePeerAccess) X(DeviceDisablePeerAccess) X(DeviceGetStreamPriorityRange) \
    X(ThreadSynchronize) X(ThreadExit) X(ProfilerStart) X(ProfilerStop) X(EventCreate) \
    X(EventCreateWithFlags) X(EventRecord) X(EventQuery) X(EventSynchronize) X(EventElapsedTime) \
    X(EventDestroy) X(StreamCreate) X(StreamCreateWithFlags) X(StreamCreateWithPriority) X(StreamQuery) \
    X(StreamSynchronize) X(StreamWaitEvent) X(StreamAddCallback) X(StreamAttachMemAsync) X(StreamDestroy) \
    X(StreamBeginCapture) X(StreamEndCapture) X(GraphCreate) X(GraphInstantiate) X(GraphLaunch) \
    X(GraphDestroy) X(GraphExecDestroy) X(FuncSetAttribute) X(FuncGetAttributes) X(FuncSetCacheConfig) \
    X(LaunchKernel) X(LaunchCooperativeKernel) X(LaunchHostFunc) \
    X(OccupancyMaxActiveBlocksPerMultiprocessor) X(OccupancyMaxPotentialBlockSize) X(BindTexture) \
    X(BindTexture2D) X(BindTextureToArray) X(UnbindTexture) X(CreateTextureObject) X(DestroyTextureObject) \
    X(CreateSurfaceObject) X(DestroySurfaceObject) X(Memcpy3D) X(Memset3D) X(MemcpyDtoD) X(DeviceGetName)

#define __SIMT_API_ERRORS(X) \
    X(Success) X(ErrorInvalidValue) X(ErrorMemoryAllocation) X(ErrorOutOfMemory) X(ErrorInitializationError) \
    X(ErrorInvalidConfiguration) X(ErrorInvalidDevice) X(ErrorInvalidDevicePointer) X(ErrorNoDevice) \
    X(ErrorInsufficientDriver) X(ErrorNotReady) X(ErrorNotSupported) X(ErrorIllegalAddress) X(ErrorAssert) \
    X(ErrorLaunchFailure) X(ErrorLaunchOutOfResources) X(ErrorUnknown)

#define __SIMT_API_COPIES(X) \
    X(MemcpyHostToHost) X(MemcpyHostToDevice) X(MemcpyDeviceToHost) X(MemcpyDeviceToDevice) X(MemcpyDefault)

#define __SIMT_API_SETTINGS(X) \
    X(HostAllocDefault) X(HostAllocPortable) X(HostAllocMapped) X(HostAllocWriteCombined) \
    X(HostMallocDefault) X(HostRegisterDefault) X(HostRegisterMapped) X(HostRegisterPortable) \
    X(MemAttachGlobal) X(MemAttachHost) X(MemAttachSingle) X(CpuDeviceId) X(MemAdviseSetReadMostly) \
    X(MemAdviseSetPreferredLocation) X(MemAdviseSetAccessedBy) X(EventDefault) X(EventBlockingSync) \
    X(HostMallocCoherent) X(HostMallocMapped) X(MemoryTypeHost) X(MemoryTypeDevice) X(MemoryTypeManaged) \
    X(EventDisableTiming) X(StreamNonBlocking) X(StreamCaptureModeGlobal) X(DeviceMapHost) \
    X(DeviceScheduleBlockingSync) X(ComputeModeDefault) X(ComputeModeProhibited) X(LimitStackSize) \
    X(LimitPrintfFifoSize) X(LimitMallocHeapSize) X(FuncCachePreferNone) X(FuncCachePreferShared) \
    X(FuncCachePreferL1) X(FuncCachePreferEqual) X(FuncAttributeMaxDynamicSharedMemorySize) \
    X(FuncAttributePreferredSharedMemoryCarveout) X(SharedmemCarveoutMaxShared) X(SharedMemBankSizeFourByte) \
    X(SharedMemBankSizeEightByte) X(DevAttrMultiProcessorCount) X(DevAttrWarpSize) \
    X(DevAttrMaxThreadsPerBlock) X(DevAttrClockRate) X(DevAttrMaxThreadsPerMultiProcessor) \
    X(DevAttrMaxSharedMemoryPerBlock) X(DevAttrMaxSharedMemoryPerBlockOptin) \
    X(DevAttrMaxSharedMemoryPerMultiprocessor) X(DevAttrMaxRegistersPerBlock) X(DevAttrMemoryClockRate) \
    X(DevAttrGlobalMemoryBusWidth) X(DevAttrL2CacheSize) X(DevAttrComputeCapabilityMajor) \
    X(DevAttrComputeCapabilityMinor) X(DevAttrCooperativeLaunch) X(DevAttrComputeMode) \
    X(DeviceAttributeMultiprocessorCount) X(DeviceAttributeWarpSize) X(DeviceAttributeMaxThreadsPerBlock) \
    X(ReadModeElementType) X(ReadModeNormalizedFloat) X(FilterModePoint) X(FilterModeLinear) \
    X(AddressModeWrap) X(AddressModeClamp) X(AddressModeMirror) X(AddressModeBorder) X(ResourceTypeArray) \
    X(ResourceTypeLinear) X(ResourceTypePitch2D) X(TextureType1D) X(TextureType2D) X(TextureType3D) \
    X(ChannelFormatKindSigned) X(ChannelFormatKindUnsigned) X(ChannelFormatKindFloat)
// clang-format on

// A template needs a body, since it may be used with a lambda or a local type.
#define __SIMT_NEVER_RUN \
    { __builtin_trap(); }
#define __SIMT_HOST_CALL(Result, name) \
    template <class... Arguments> Result name(Arguments &&...) __SIMT_NEVER_RUN
#define __SIMT_FUNCTION(name) \
    __SIMT_HOST_CALL(cudaError_t, cuda##name) __SIMT_HOST_CALL(cudaError_t, hip##name)
#define __SIMT_CONSTANT(name) cuda##name, hip##name = cuda##name,
#define __SIMT_TYPE(name, ...) typedef __VA_ARGS__ cuda##name, hip##name;
#define __SIMT_HANDLE(name) typedef struct cuda##name *cuda##name##_t, *hip##name##_t;

enum cudaError { __SIMT_API_ERRORS(__SIMT_CONSTANT) };
enum cudaMemcpyKind { __SIMT_API_COPIES(__SIMT_CONSTANT) };
enum __simt_setting { __SIMT_API_SETTINGS(__SIMT_CONSTANT) };
__SIMT_TYPE(Error_t, cudaError)
__SIMT_TYPE(MemcpyKind, cudaMemcpyKind)
__SIMT_TYPE(DeviceAttr, __simt_setting)
__SIMT_TYPE(FuncCache, __simt_setting)
__SIMT_TYPE(SharedMemConfig, __simt_setting)
__SIMT_TYPE(TextureObject_t, unsigned long long)
__SIMT_TYPE(SurfaceObject_t, unsigned long long)
__SIMT_HANDLE(Stream)
__SIMT_HANDLE(Event)
__SIMT_HANDLE(Array)
__SIMT_HANDLE(Graph)
__SIMT_HANDLE(GraphExec)
__SIMT_API_FUNCTIONS(__SIMT_FUNCTION)
const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
const char *hipGetErrorString(hipError_t), *hipGetErrorName(hipError_t);

typedef struct cudaDeviceProp {
    char name[256], gcnArchName[256];
    size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
        sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor, memPitch, textureAlignment;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor, maxThreadsPerBlock,
        maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3], clockRate,
        memoryClockRate, memoryBusWidth, l2CacheSize, deviceOverlap, asyncEngineCount, concurrentKernels,
        kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode, ECCEnabled, unifiedAddressing,
        managedMemory, concurrentManagedAccess, cooperativeLaunch, pciBusID, pciDeviceID, pciDomainID,
        maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
} hipDeviceProp_t;

typedef struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
} hipFuncAttributes;

typedef struct cudaPointerAttributes {
    __simt_setting type;
    int device;
    void *devicePointer, *hostPointer;
} hipPointerAttribute_t;
typedef void *hipDeviceptr_t;

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};
struct cudaMemcpy3DParms {
    cudaArray_t srcArray, dstArray;
    cudaPitchedPtr srcPtr, dstPtr;
    cudaExtent extent;
    cudaMemcpyKind kind;
};
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth);
cudaPitchedPtr make_cudaPitchedPtr(void *address, size_t pitch, size_t xsize, size_t ysize);

// What clang makes of <<<...>>>.
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                          cudaStream_t stream = 0);

// Programs pass these as flags and as streams.
#define cudaStreamDefault 0
#define hipStreamDefault 0
#define cudaStreamLegacy cudaStream_t()
#define cudaStreamPerThread cudaStream_t()
#define hipStreamPerThread hipStream_t()

#define CUDART_VERSION 12000
#define CUDA_VERSION CUDART_VERSION
#define CUDART_CB
