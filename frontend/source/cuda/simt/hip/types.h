// HIP's types and constants. Those that differ from CUDA's only in name are CUDA's, as on HIP's NVIDIA
// platform.
#pragma once

// clang-format off
#define __SIMT_HIP_ERRORS(X) \
    X(InvalidValue, 1) X(OutOfMemory, 2) X(NotInitialized, 3) X(Deinitialized, 4) X(ProfilerDisabled, 5) \
    X(ProfilerNotInitialized, 6) X(ProfilerAlreadyStarted, 7) X(ProfilerAlreadyStopped, 8) \
    X(InvalidConfiguration, 9) X(InvalidPitchValue, 12) X(InvalidSymbol, 13) X(InvalidDevicePointer, 17) \
    X(InvalidTexture, 18) X(InvalidChannelDescriptor, 20) X(InvalidMemcpyDirection, 21) \
    X(InsufficientDriver, 35) X(MissingConfiguration, 52) X(PriorLaunchFailure, 53) \
    X(InvalidDeviceFunction, 98) X(NoDevice, 100) X(InvalidDevice, 101) X(InvalidImage, 200) \
    X(InvalidContext, 201) X(ContextAlreadyCurrent, 202) X(MapFailed, 205) X(UnmapFailed, 206) \
    X(ArrayIsMapped, 207) X(AlreadyMapped, 208) X(NoBinaryForGpu, 209) X(AlreadyAcquired, 210) \
    X(NotMapped, 211) X(NotMappedAsArray, 212) X(NotMappedAsPointer, 213) X(ECCNotCorrectable, 214) \
    X(UnsupportedLimit, 215) X(ContextAlreadyInUse, 216) X(PeerAccessUnsupported, 217) \
    X(InvalidKernelFile, 218) X(InvalidGraphicsContext, 219) X(InvalidSource, 300) X(FileNotFound, 301) \
    X(SharedObjectSymbolNotFound, 302) X(SharedObjectInitFailed, 303) X(OperatingSystem, 304) \
    X(InvalidHandle, 400) X(IllegalState, 401) X(NotFound, 500) X(NotReady, 600) X(IllegalAddress, 700) \
    X(LaunchOutOfResources, 701) X(LaunchTimeOut, 702) X(PeerAccessAlreadyEnabled, 704) \
    X(PeerAccessNotEnabled, 705) X(SetOnActiveProcess, 708) X(ContextIsDestroyed, 709) X(Assert, 710) \
    X(HostMemoryAlreadyRegistered, 712) X(HostMemoryNotRegistered, 713) X(LaunchFailure, 719) \
    X(CooperativeLaunchTooLarge, 720) X(NotSupported, 801) X(StreamCaptureUnsupported, 900) \
    X(StreamCaptureInvalidated, 901) X(StreamCaptureMerge, 902) X(StreamCaptureUnmatched, 903) \
    X(StreamCaptureUnjoined, 904) X(StreamCaptureIsolation, 905) X(StreamCaptureImplicit, 906) \
    X(CapturedEvent, 907) X(StreamCaptureWrongThread, 908) X(GraphExecUpdateFailure, 910) X(Unknown, 999) \
    X(RuntimeMemory, 1052) X(RuntimeOther, 1053)
#define __SIMT_HIP_ERROR(name, number) hipError##name = number,
typedef enum hipError_t {
    hipSuccess, __SIMT_HIP_ERRORS(__SIMT_HIP_ERROR)
    hipErrorMemoryAllocation = 2, hipErrorInitializationError = 3, hipErrorMapBufferObjectFailed = 205,
    hipErrorInvalidResourceHandle = 400
} hipError_t;

#define __SIMT_HIP_SAME_ATTRIBUTES(X) \
    X(EccEnabled) X(AsyncEngineCount) X(CanMapHostMemory) X(CanUseHostPointerForRegisteredMem) X(ClockRate) \
    X(ComputeMode) X(ComputePreemptionSupported) X(ConcurrentKernels) X(ConcurrentManagedAccess) \
    X(CooperativeLaunch) X(CooperativeMultiDeviceLaunch) X(DirectManagedMemAccessFromHost) \
    X(GlobalL1CacheSupported) X(HostNativeAtomicSupported) X(Integrated) X(IsMultiGpuBoard) \
    X(KernelExecTimeout) X(L2CacheSize) X(LocalL1CacheSupported) X(ComputeCapabilityMajor) \
    X(ComputeCapabilityMinor) X(ManagedMemory) X(MaxBlockDimX) X(MaxBlockDimY) X(MaxBlockDimZ) \
    X(MaxGridDimX) X(MaxGridDimY) X(MaxGridDimZ) X(MaxTexture1DWidth) X(MaxTexture2DWidth) \
    X(MaxTexture2DHeight) X(MaxTexture3DWidth) X(MaxTexture3DHeight) X(MaxTexture3DDepth) \
    X(MaxThreadsPerBlock) X(MaxThreadsPerMultiProcessor) X(MaxPitch) X(MemoryClockRate) \
    X(MultiGpuBoardGroupID) X(PageableMemoryAccess) X(PageableMemoryAccessUsesHostPageTables) X(PciBusId) \
    X(PciDeviceId) X(MaxRegistersPerBlock) X(MaxRegistersPerMultiprocessor) X(MaxSharedMemoryPerBlock) \
    X(MaxSharedMemoryPerMultiprocessor) X(SingleToDoublePrecisionPerfRatio) X(StreamPrioritiesSupported) \
    X(SurfaceAlignment) X(TccDriver) X(TextureAlignment) X(TexturePitchAlignment) X(TotalConstantMemory) \
    X(UnifiedAddressing) X(WarpSize) X(MemoryPoolsSupported) X(HostRegisterSupported)
#define __SIMT_HIP_ATTRIBUTE(name) hipDeviceAttribute##name = cudaDevAttr##name,
typedef enum hipDeviceAttribute_t {
    __SIMT_HIP_SAME_ATTRIBUTES(__SIMT_HIP_ATTRIBUTE)
    hipDeviceAttributeAccessPolicyMaxWindowSize = cudaDevAttrMaxAccessPolicyWindowSize,
    hipDeviceAttributeDeviceOverlap = cudaDevAttrGpuOverlap,
    hipDeviceAttributeMaxBlocksPerMultiProcessor = cudaDevAttrMaxBlocksPerMultiprocessor,
    hipDeviceAttributeMemoryBusWidth = cudaDevAttrGlobalMemoryBusWidth,
    hipDeviceAttributeMultiprocessorCount = cudaDevAttrMultiProcessorCount,
    hipDeviceAttributePhysicalMultiProcessorCount = cudaDevAttrMultiProcessorCount,
    hipDeviceAttributePciDomainID = cudaDevAttrPciDomainId,
    hipDeviceAttributePersistingL2CacheMaxSize = cudaDevAttrMaxPersistingL2CacheSize,
    hipDeviceAttributeReservedSharedMemPerBlock = cudaDevAttrReservedSharedMemoryPerBlock,
    hipDeviceAttributeSharedMemPerBlockOptin = cudaDevAttrMaxSharedMemoryPerBlockOptin,
    hipDeviceAttributeSharedMemPerMultiprocessor = cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    hipDeviceAttributeClockInstructionRate = cudaDevAttrClockRate,
    hipDeviceAttributeMaxTexture1DLinear = cudaDevAttrMaxTexture1DLinearWidth,
    hipDeviceAttributeImageSupport = 10000, hipDeviceAttributeVirtualMemoryManagementSupported,
    hipDeviceAttributeFineGrainSupport, hipDeviceAttributeIsLargeBar, hipDeviceAttributeAsicRevision,
    hipDeviceAttributeCanUseStreamWaitValue
} hipDeviceAttribute_t;

// The properties that are also CUDA's.
#define __SIMT_HIP_PROPERTIES(X) \
    X(name) X(uuid) X(totalGlobalMem) X(sharedMemPerBlock) X(regsPerBlock) X(warpSize) X(memPitch) \
    X(maxThreadsPerBlock) X(maxThreadsDim) X(maxGridSize) X(clockRate) X(totalConstMem) X(major) X(minor) \
    X(textureAlignment) X(texturePitchAlignment) X(deviceOverlap) X(multiProcessorCount) \
    X(kernelExecTimeoutEnabled) X(integrated) X(canMapHostMemory) X(computeMode) X(maxTexture1D) \
    X(maxTexture1DLinear) X(maxTexture2D) X(maxTexture3D) X(surfaceAlignment) X(concurrentKernels) \
    X(ECCEnabled) X(pciBusID) X(pciDeviceID) X(pciDomainID) X(tccDriver) X(asyncEngineCount) \
    X(unifiedAddressing) X(memoryClockRate) X(memoryBusWidth) X(l2CacheSize) X(persistingL2CacheMaxSize) \
    X(maxThreadsPerMultiProcessor) X(streamPrioritiesSupported) X(globalL1CacheSupported) \
    X(localL1CacheSupported) X(sharedMemPerMultiprocessor) X(regsPerMultiprocessor) X(managedMemory) \
    X(isMultiGpuBoard) X(multiGpuBoardGroupID) X(hostNativeAtomicSupported) X(pageableMemoryAccess) \
    X(concurrentManagedAccess) X(computePreemptionSupported) X(canUseHostPointerForRegisteredMem) \
    X(cooperativeLaunch) X(cooperativeMultiDeviceLaunch) X(sharedMemPerBlockOptin) \
    X(pageableMemoryAccessUsesHostPageTables) X(directManagedMemAccessFromHost) \
    X(maxBlocksPerMultiProcessor) X(reservedSharedMemPerBlock) X(hostRegisterSupported) \
    X(memoryPoolsSupported)
// clang-format on

typedef struct {
    unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
        hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1,
        hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1,
        hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1,
        has3dGrid : 1, hasDynamicParallelism : 1;
} hipDeviceArch_t;

#define __SIMT_HIP_PROPERTY(member) __typeof__(((struct cudaDeviceProp *)0)->member) member;
typedef struct hipDeviceProp_t {
    __SIMT_HIP_PROPERTIES(__SIMT_HIP_PROPERTY)
    char gcnArchName[256];
    size_t maxSharedMemoryPerMultiProcessor;
    int gcnArch, clockInstructionRate, isLargeBar, asicRevision;
    hipDeviceArch_t arch;
} hipDeviceProp_t;

typedef enum hipMemoryType {
    hipMemoryTypeUnregistered,
    hipMemoryTypeHost,
    hipMemoryTypeDevice,
    hipMemoryTypeManaged
} hipMemoryType;

typedef struct hipPointerAttribute_t {
    union {
        hipMemoryType type, memoryType;
    };
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
} hipPointerAttribute_t;

typedef struct hipKernelNodeParams {
    dim3 blockDim;
    void **extra, *func;
    dim3 gridDim;
    void **kernelParams;
    unsigned sharedMemBytes;
} hipKernelNodeParams;

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;
typedef struct CUctx_st *hipCtx_t;
typedef struct CUmod_st *hipModule_t;
typedef struct CUfunc_st *hipFunction_t;
typedef struct cudaArray hipArray;
typedef void (*hipStreamCallback_t)(cudaStream_t stream, hipError_t status, void *data);

typedef enum hipJitOption {
    hipJitOptionMaxRegisters,
    hipJitOptionThreadsPerBlock,
    hipJitOptionWallTime,
    hipJitOptionInfoLogBuffer,
    hipJitOptionInfoLogBufferSizeBytes,
    hipJitOptionErrorLogBuffer,
    hipJitOptionErrorLogBufferSizeBytes,
    hipJitOptionOptimizationLevel,
    hipJitOptionTargetFromContext,
    hipJitOptionTarget,
    hipJitOptionFallbackStrategy,
    hipJitOptionGenerateDebugInfo,
    hipJitOptionLogVerbose,
    hipJitOptionGenerateLineInfo,
    hipJitOptionCacheMode
} hipJitOption;
typedef enum hipFunction_attribute {
    HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_NUM_REGS,
    HIP_FUNC_ATTRIBUTE_PTX_VERSION,
    HIP_FUNC_ATTRIBUTE_BINARY_VERSION,
    HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA,
    HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
    HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
} hipFunction_attribute;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1
#define hipDeviceMallocUncached 3
// These choose among AMD's caches, which are coherent here.
#define hipEventDisableSystemFence 0
#define hipEventReleaseToDevice 0
#define hipEventReleaseToSystem 0

typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaMemPool_t hipMemPool_t;
typedef cudaArray_t hipArray_t;
typedef cudaArray_const_t hipArray_const_t;
typedef cudaMipmappedArray_t hipMipmappedArray_t;
typedef cudaMipmappedArray_const_t hipMipmappedArray_const_t;
typedef cudaTextureObject_t hipTextureObject_t;
typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaHostFn_t hipHostFn_t;
typedef cudaGraph_t hipGraph_t;
typedef cudaGraphNode_t hipGraphNode_t;
typedef cudaGraphExec_t hipGraphExec_t;
typedef cudaUserObject_t hipUserObject_t;
typedef cudaIpcMemHandle_t hipIpcMemHandle_t;
typedef cudaIpcEventHandle_t hipIpcEventHandle_t;
typedef cudaGraphicsResource_t hipGraphicsResource_t;
typedef cudaExternalMemory_t hipExternalMemory_t;
typedef cudaExternalSemaphore_t hipExternalSemaphore_t;
typedef cudaGraphEdgeData hipGraphEdgeData;
typedef cudaGraphInstantiateParams hipGraphInstantiateParams;
typedef cudaUUID_t hipUUID;
typedef struct cudaFuncAttributes hipFuncAttributes;
typedef struct cudaPitchedPtr hipPitchedPtr;
typedef struct cudaExtent hipExtent;
typedef struct cudaPos hipPos;
typedef struct cudaMemcpy3DParms hipMemcpy3DParms;
typedef struct cudaMemsetParams hipMemsetParams;
typedef struct cudaHostNodeParams hipHostNodeParams;
typedef struct cudaMemAllocNodeParams hipMemAllocNodeParams;
typedef struct cudaMemLocation hipMemLocation;
typedef struct cudaMemAccessDesc hipMemAccessDesc;
typedef struct cudaMemPoolProps hipMemPoolProps;
typedef struct cudaChannelFormatDesc hipChannelFormatDesc;
typedef struct cudaResourceDesc hipResourceDesc;
typedef struct cudaResourceViewDesc hipResourceViewDesc;
typedef struct cudaTextureDesc hipTextureDesc;
typedef enum cudaMemcpyKind hipMemcpyKind;
typedef enum cudaMemoryAdvise hipMemoryAdvise;
typedef enum cudaMemRangeAttribute hipMemRangeAttribute;
typedef enum cudaMemPoolAttr hipMemPoolAttr;
typedef enum cudaMemAccessFlags hipMemAccessFlags;
typedef enum cudaFuncAttribute hipFuncAttribute;
typedef enum cudaSharedMemConfig hipSharedMemConfig;
typedef enum cudaComputeMode hipComputeMode;
typedef enum cudaDeviceP2PAttr hipDeviceP2PAttr;
typedef enum cudaStreamCaptureMode hipStreamCaptureMode;
typedef enum cudaStreamCaptureStatus hipStreamCaptureStatus;
typedef enum cudaGraphNodeType hipGraphNodeType;
typedef enum cudaGraphExecUpdateResult hipGraphExecUpdateResult;
typedef enum cudaGraphMemAttributeType hipGraphMemAttributeType;
typedef enum cudaChannelFormatKind hipChannelFormatKind;
typedef enum cudaResourceType hipResourceType;
typedef enum cudaTextureAddressMode hipTextureAddressMode;
typedef enum cudaTextureFilterMode hipTextureFilterMode;
typedef enum cudaTextureReadMode hipTextureReadMode;
typedef enum cudaSurfaceBoundaryMode hipSurfaceBoundaryMode;
typedef enum cudaFuncCache hipFuncCache_t;
typedef enum cudaLimit hipLimit_t;

#define hipMemcpyHostToHost cudaMemcpyHostToHost
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyDefault cudaMemcpyDefault
#define hipHostAllocDefault cudaHostAllocDefault
#define hipHostAllocPortable cudaHostAllocPortable
#define hipHostAllocMapped cudaHostAllocMapped
#define hipHostAllocWriteCombined cudaHostAllocWriteCombined
#define hipHostRegisterDefault cudaHostRegisterDefault
#define hipHostRegisterPortable cudaHostRegisterPortable
#define hipHostRegisterMapped cudaHostRegisterMapped
#define hipHostRegisterIoMemory cudaHostRegisterIoMemory
#define hipHostRegisterReadOnly cudaHostRegisterReadOnly
#define hipMemAttachGlobal cudaMemAttachGlobal
#define hipMemAttachHost cudaMemAttachHost
#define hipMemAttachSingle cudaMemAttachSingle
#define hipStreamDefault cudaStreamDefault
#define hipStreamNonBlocking cudaStreamNonBlocking
#define hipStreamPerThread cudaStreamPerThread
#define hipStreamLegacy cudaStreamLegacy
#define hipStreamAddCaptureDependencies cudaStreamAddCaptureDependencies
#define hipStreamSetCaptureDependencies cudaStreamSetCaptureDependencies
#define hipEventDefault cudaEventDefault
#define hipEventBlockingSync cudaEventBlockingSync
#define hipEventDisableTiming cudaEventDisableTiming
#define hipEventInterprocess cudaEventInterprocess
#define hipDeviceScheduleAuto cudaDeviceScheduleAuto
#define hipDeviceScheduleSpin cudaDeviceScheduleSpin
#define hipDeviceScheduleYield cudaDeviceScheduleYield
#define hipDeviceScheduleBlockingSync cudaDeviceScheduleBlockingSync
#define hipDeviceScheduleMask cudaDeviceScheduleMask
#define hipDeviceMapHost cudaDeviceMapHost
#define hipDeviceLmemResizeToMax cudaDeviceLmemResizeToMax
#define hipCpuDeviceId cudaCpuDeviceId
#define hipInvalidDeviceId cudaInvalidDeviceId
#define hipOccupancyDefault cudaOccupancyDefault
#define hipIpcMemLazyEnablePeerAccess cudaIpcMemLazyEnablePeerAccess
#define hipMemAllocationTypePinned cudaMemAllocationTypePinned
#define hipMemHandleTypeNone cudaMemHandleTypeNone
#define hipMemLocationTypeDevice cudaMemLocationTypeDevice
#define hipMemAccessFlagsProtReadWrite cudaMemAccessFlagsProtReadWrite
#define hipGraphInstantiateFlagAutoFreeOnLaunch cudaGraphInstantiateFlagAutoFreeOnLaunch
#define hipGraphDebugDotFlagsVerbose cudaGraphDebugDotFlagsVerbose
#define hipUserObjectNoDestructorSync cudaUserObjectNoDestructorSync
#define hipGraphUserObjectMove cudaGraphUserObjectMove
#define hipMemAdviseSetReadMostly cudaMemAdviseSetReadMostly
#define hipMemAdviseUnsetReadMostly cudaMemAdviseUnsetReadMostly
#define hipMemAdviseSetPreferredLocation cudaMemAdviseSetPreferredLocation
#define hipMemAdviseUnsetPreferredLocation cudaMemAdviseUnsetPreferredLocation
#define hipMemAdviseSetAccessedBy cudaMemAdviseSetAccessedBy
#define hipMemAdviseUnsetAccessedBy cudaMemAdviseUnsetAccessedBy
#define hipMemRangeAttributeReadMostly cudaMemRangeAttributeReadMostly
#define hipMemRangeAttributePreferredLocation cudaMemRangeAttributePreferredLocation
#define hipMemRangeAttributeAccessedBy cudaMemRangeAttributeAccessedBy
#define hipMemRangeAttributeLastPrefetchLocation cudaMemRangeAttributeLastPrefetchLocation
#define hipMemPoolAttrReleaseThreshold cudaMemPoolAttrReleaseThreshold
#define hipMemPoolAttrReservedMemCurrent cudaMemPoolAttrReservedMemCurrent
#define hipMemPoolAttrReservedMemHigh cudaMemPoolAttrReservedMemHigh
#define hipMemPoolAttrUsedMemCurrent cudaMemPoolAttrUsedMemCurrent
#define hipMemPoolAttrUsedMemHigh cudaMemPoolAttrUsedMemHigh
#define hipFuncAttributeMaxDynamicSharedMemorySize cudaFuncAttributeMaxDynamicSharedMemorySize
#define hipFuncAttributePreferredSharedMemoryCarveout cudaFuncAttributePreferredSharedMemoryCarveout
#define hipFuncCachePreferNone cudaFuncCachePreferNone
#define hipFuncCachePreferShared cudaFuncCachePreferShared
#define hipFuncCachePreferL1 cudaFuncCachePreferL1
#define hipFuncCachePreferEqual cudaFuncCachePreferEqual
#define hipSharedMemBankSizeDefault cudaSharedMemBankSizeDefault
#define hipSharedMemBankSizeFourByte cudaSharedMemBankSizeFourByte
#define hipSharedMemBankSizeEightByte cudaSharedMemBankSizeEightByte
#define hipComputeModeDefault cudaComputeModeDefault
#define hipComputeModeExclusive cudaComputeModeExclusive
#define hipComputeModeProhibited cudaComputeModeProhibited
#define hipComputeModeExclusiveProcess cudaComputeModeExclusiveProcess
#define hipLimitStackSize cudaLimitStackSize
#define hipLimitPrintfFifoSize cudaLimitPrintfFifoSize
#define hipLimitMallocHeapSize cudaLimitMallocHeapSize
#define hipStreamCaptureModeGlobal cudaStreamCaptureModeGlobal
#define hipStreamCaptureModeThreadLocal cudaStreamCaptureModeThreadLocal
#define hipStreamCaptureModeRelaxed cudaStreamCaptureModeRelaxed
#define hipStreamCaptureStatusNone cudaStreamCaptureStatusNone
#define hipStreamCaptureStatusActive cudaStreamCaptureStatusActive
#define hipStreamCaptureStatusInvalidated cudaStreamCaptureStatusInvalidated
#define hipGraphNodeTypeKernel cudaGraphNodeTypeKernel
#define hipGraphNodeTypeMemcpy cudaGraphNodeTypeMemcpy
#define hipGraphNodeTypeMemset cudaGraphNodeTypeMemset
#define hipGraphNodeTypeHost cudaGraphNodeTypeHost
#define hipGraphNodeTypeGraph cudaGraphNodeTypeGraph
#define hipGraphNodeTypeEmpty cudaGraphNodeTypeEmpty
#define hipGraphNodeTypeWaitEvent cudaGraphNodeTypeWaitEvent
#define hipGraphNodeTypeEventRecord cudaGraphNodeTypeEventRecord
#define hipGraphNodeTypeMemAlloc cudaGraphNodeTypeMemAlloc
#define hipGraphNodeTypeMemFree cudaGraphNodeTypeMemFree
#define hipGraphExecUpdateSuccess cudaGraphExecUpdateSuccess
#define hipGraphExecUpdateError cudaGraphExecUpdateError
#define hipGraphExecUpdateErrorTopologyChanged cudaGraphExecUpdateErrorTopologyChanged
#define hipGraphExecUpdateErrorNodeTypeChanged cudaGraphExecUpdateErrorNodeTypeChanged
#define hipGraphExecUpdateErrorFunctionChanged cudaGraphExecUpdateErrorFunctionChanged
#define hipGraphExecUpdateErrorParametersChanged cudaGraphExecUpdateErrorParametersChanged
#define hipGraphExecUpdateErrorNotSupported cudaGraphExecUpdateErrorNotSupported
#define hipGraphMemAttrUsedMemCurrent cudaGraphMemAttrUsedMemCurrent
#define hipGraphMemAttrUsedMemHigh cudaGraphMemAttrUsedMemHigh
#define hipGraphMemAttrReservedMemCurrent cudaGraphMemAttrReservedMemCurrent
#define hipGraphMemAttrReservedMemHigh cudaGraphMemAttrReservedMemHigh
#define hipChannelFormatKindSigned cudaChannelFormatKindSigned
#define hipChannelFormatKindUnsigned cudaChannelFormatKindUnsigned
#define hipChannelFormatKindFloat cudaChannelFormatKindFloat
#define hipChannelFormatKindNone cudaChannelFormatKindNone
#define hipResourceTypeArray cudaResourceTypeArray
#define hipResourceTypeMipmappedArray cudaResourceTypeMipmappedArray
#define hipResourceTypeLinear cudaResourceTypeLinear
#define hipResourceTypePitch2D cudaResourceTypePitch2D
#define hipAddressModeWrap cudaAddressModeWrap
#define hipAddressModeClamp cudaAddressModeClamp
#define hipAddressModeMirror cudaAddressModeMirror
#define hipAddressModeBorder cudaAddressModeBorder
#define hipFilterModePoint cudaFilterModePoint
#define hipFilterModeLinear cudaFilterModeLinear
#define hipReadModeElementType cudaReadModeElementType
#define hipReadModeNormalizedFloat cudaReadModeNormalizedFloat
#define hipBoundaryModeZero cudaBoundaryModeZero
#define hipBoundaryModeClamp cudaBoundaryModeClamp
#define hipBoundaryModeTrap cudaBoundaryModeTrap
#define hipArrayDefault cudaArrayDefault
#define hipArrayLayered cudaArrayLayered
#define hipArraySurfaceLoadStore cudaArraySurfaceLoadStore
#define hipArrayCubemap cudaArrayCubemap
#define hipArrayTextureGather cudaArrayTextureGather
#define hipCreateChannelDesc cudaCreateChannelDesc
#define hipCreateChannelDescHalf cudaCreateChannelDescHalf
#define make_hipPitchedPtr make_cudaPitchedPtr
#define make_hipPos make_cudaPos
#define make_hipExtent make_cudaExtent
