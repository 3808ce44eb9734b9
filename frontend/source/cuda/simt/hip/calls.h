// HIP's calls that only pass their arguments on. These tables both declare and define them.
#pragma once

#define __SIMT_NEW_HIP_NODE hipGraphNode_t *, hipGraph_t, const hipGraphNode_t *, size_t

// clang-format off
// X(NAME, parameters...): hipNAME is cudaNAME.
#define __SIMT_HIP_RUNTIME_CALLS(X) \
    X(GetDeviceCount, int *) X(GetDevice, int *) X(SetDevice, int) \
    X(SetDeviceFlags, unsigned) X(GetDeviceFlags, unsigned *) X(DeviceGetPCIBusId, char *, int, int) \
    X(DeviceGetByPCIBusId, int *, const char *) X(DeviceSetLimit, hipLimit_t, size_t) \
    X(DeviceGetLimit, size_t *, hipLimit_t) X(DeviceSetCacheConfig, hipFuncCache_t) \
    X(DeviceGetCacheConfig, hipFuncCache_t *) X(DeviceSetSharedMemConfig, hipSharedMemConfig) \
    X(DeviceGetSharedMemConfig, hipSharedMemConfig *) X(DeviceCanAccessPeer, int *, int, int) \
    X(DeviceEnablePeerAccess, int, unsigned) X(DeviceDisablePeerAccess, int) \
    X(DeviceGetP2PAttribute, int *, hipDeviceP2PAttr, int, int) \
    X(DeviceGetStreamPriorityRange, int *, int *) \
    X(Malloc, void **, size_t) X(MallocPitch, void **, size_t *, size_t, size_t) \
    X(Malloc3D, hipPitchedPtr *, hipExtent) X(MallocManaged, void **, size_t, unsigned) \
    X(MallocHost, void **, size_t) X(HostRegister, void *, size_t, unsigned) X(HostUnregister, void *) \
    X(Free, void *) X(FreeHost, void *) X(HostGetDevicePointer, void **, void *, unsigned) \
    X(HostGetFlags, unsigned *, void *) X(MemGetInfo, size_t *, size_t *) \
    X(MemPrefetchAsync, const void *, size_t, int, hipStream_t) \
    X(MemAdvise, const void *, size_t, hipMemoryAdvise, int) \
    X(MemRangeGetAttribute, void *, size_t, hipMemRangeAttribute, const void *, size_t) \
    X(StreamAttachMemAsync, hipStream_t, void *, size_t, unsigned) \
    X(MallocAsync, void **, size_t, hipStream_t) \
    X(MallocFromPoolAsync, void **, size_t, hipMemPool_t, hipStream_t) X(FreeAsync, void *, hipStream_t) \
    X(DeviceGetDefaultMemPool, hipMemPool_t *, int) X(DeviceGetMemPool, hipMemPool_t *, int) \
    X(DeviceSetMemPool, int, hipMemPool_t) X(MemPoolCreate, hipMemPool_t *, const hipMemPoolProps *) \
    X(MemPoolDestroy, hipMemPool_t) X(MemPoolTrimTo, hipMemPool_t, size_t) \
    X(MemPoolSetAttribute, hipMemPool_t, hipMemPoolAttr, void *) \
    X(MemPoolGetAttribute, hipMemPool_t, hipMemPoolAttr, void *) \
    X(MemPoolSetAccess, hipMemPool_t, const hipMemAccessDesc *, size_t) \
    X(Memcpy, void *, const void *, size_t, hipMemcpyKind) \
    X(MemcpyAsync, void *, const void *, size_t, hipMemcpyKind, hipStream_t) \
    X(Memcpy2D, void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind) \
    X(Memcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind, hipStream_t) \
    X(Memcpy3D, const hipMemcpy3DParms *) X(Memcpy3DAsync, const hipMemcpy3DParms *, hipStream_t) \
    X(MemcpyPeer, void *, int, const void *, int, size_t) \
    X(MemcpyPeerAsync, void *, int, const void *, int, size_t, hipStream_t) X(Memset, void *, int, size_t) \
    X(MemsetAsync, void *, int, size_t, hipStream_t) X(Memset2D, void *, size_t, int, size_t, size_t) \
    X(Memset2DAsync, void *, size_t, int, size_t, size_t, hipStream_t) \
    X(Memset3D, hipPitchedPtr, int, hipExtent) X(Memset3DAsync, hipPitchedPtr, int, hipExtent, hipStream_t) \
    X(GetSymbolAddress, void **, const void *) X(GetSymbolSize, size_t *, const void *) \
    X(MemcpyToSymbol, const void *, const void *, size_t, size_t, hipMemcpyKind) \
    X(MemcpyFromSymbol, void *, const void *, size_t, size_t, hipMemcpyKind) \
    X(MemcpyToSymbolAsync, const void *, const void *, size_t, size_t, hipMemcpyKind, hipStream_t) \
    X(MemcpyFromSymbolAsync, void *, const void *, size_t, size_t, hipMemcpyKind, hipStream_t) \
    X(StreamCreate, hipStream_t *) X(StreamCreateWithFlags, hipStream_t *, unsigned) \
    X(StreamCreateWithPriority, hipStream_t *, unsigned, int) X(StreamDestroy, hipStream_t) \
    X(StreamSynchronize, hipStream_t) X(StreamQuery, hipStream_t) \
    X(StreamWaitEvent, hipStream_t, hipEvent_t, unsigned) X(StreamGetFlags, hipStream_t, unsigned *) \
    X(StreamGetPriority, hipStream_t, int *) X(StreamGetDevice, hipStream_t, int *) \
    X(LaunchHostFunc, hipStream_t, hipHostFn_t, void *) X(EventCreate, hipEvent_t *) \
    X(EventCreateWithFlags, hipEvent_t *, unsigned) X(EventDestroy, hipEvent_t) \
    X(EventRecord, hipEvent_t, hipStream_t) X(EventRecordWithFlags, hipEvent_t, hipStream_t, unsigned) \
    X(EventSynchronize, hipEvent_t) X(EventQuery, hipEvent_t) \
    X(EventElapsedTime, float *, hipEvent_t, hipEvent_t) \
    \
    X(LaunchCooperativeKernel, const void *, dim3, dim3, void **, size_t, hipStream_t) \
    X(FuncGetAttributes, hipFuncAttributes *, const void *) \
    X(FuncSetAttribute, const void *, hipFuncAttribute, int) \
    X(FuncSetCacheConfig, const void *, hipFuncCache_t) \
    X(FuncSetSharedMemConfig, const void *, hipSharedMemConfig) \
    X(GetFuncBySymbol, hipFunction_t *, const void *) \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, int *, const void *, int, size_t) \
    X(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *, const void *, int, size_t, unsigned) \
    X(StreamBeginCapture, hipStream_t, hipStreamCaptureMode) \
    X(StreamBeginCaptureToGraph, hipStream_t, hipGraph_t, const hipGraphNode_t *, const hipGraphEdgeData *, size_t, hipStreamCaptureMode) \
    X(StreamEndCapture, hipStream_t, hipGraph_t *) \
    X(StreamIsCapturing, hipStream_t, hipStreamCaptureStatus *) \
    X(StreamGetCaptureInfo_v2, hipStream_t, hipStreamCaptureStatus *, unsigned long long *, hipGraph_t *, const hipGraphNode_t * *, size_t *) \
    X(StreamUpdateCaptureDependencies, hipStream_t, hipGraphNode_t *, size_t, unsigned) \
    X(ThreadExchangeStreamCaptureMode, hipStreamCaptureMode *) \
    X(GraphCreate, hipGraph_t *, unsigned) X(GraphDestroy, hipGraph_t) \
    X(GraphClone, hipGraph_t *, hipGraph_t) \
    X(GraphNodeFindInClone, hipGraphNode_t *, hipGraphNode_t, hipGraph_t) \
    X(GraphDestroyNode, hipGraphNode_t) X(GraphNodeGetType, hipGraphNode_t, hipGraphNodeType *) \
    X(GraphGetNodes, hipGraph_t, hipGraphNode_t *, size_t *) \
    X(GraphGetRootNodes, hipGraph_t, hipGraphNode_t *, size_t *) \
    X(GraphGetEdges, hipGraph_t, hipGraphNode_t *, hipGraphNode_t *, size_t *) \
    X(GraphNodeGetDependencies, hipGraphNode_t, hipGraphNode_t *, size_t *) \
    X(GraphNodeGetDependentNodes, hipGraphNode_t, hipGraphNode_t *, size_t *) \
    X(GraphAddDependencies, hipGraph_t, const hipGraphNode_t *, const hipGraphNode_t *, size_t) \
    X(GraphRemoveDependencies, hipGraph_t, const hipGraphNode_t *, const hipGraphNode_t *, size_t) \
    X(GraphDebugDotPrint, hipGraph_t, const char *, unsigned) \
    X(GraphAddEmptyNode, __SIMT_NEW_HIP_NODE) X(GraphAddChildGraphNode, __SIMT_NEW_HIP_NODE, hipGraph_t) \
    X(GraphChildGraphNodeGetGraph, hipGraphNode_t, hipGraph_t *) \
    X(GraphExecChildGraphNodeSetParams, hipGraphExec_t, hipGraphNode_t, hipGraph_t) \
    X(GraphAddMemAllocNode, __SIMT_NEW_HIP_NODE, hipMemAllocNodeParams *) \
    X(GraphMemAllocNodeGetParams, hipGraphNode_t, hipMemAllocNodeParams *) \
    X(GraphAddMemFreeNode, __SIMT_NEW_HIP_NODE, void *) \
    X(GraphMemFreeNodeGetParams, hipGraphNode_t, void *) \
    X(GraphMemcpyNodeGetParams, hipGraphNode_t, hipMemcpy3DParms *) \
    X(GraphMemsetNodeGetParams, hipGraphNode_t, hipMemsetParams *) \
    X(GraphHostNodeGetParams, hipGraphNode_t, hipHostNodeParams *) \
    X(GraphEventRecordNodeGetEvent, hipGraphNode_t, hipEvent_t *) \
    X(GraphEventWaitNodeGetEvent, hipGraphNode_t, hipEvent_t *) \
    X(GraphInstantiateWithFlags, hipGraphExec_t *, hipGraph_t, unsigned long long) \
    X(GraphInstantiateWithParams, hipGraphExec_t *, hipGraph_t, hipGraphInstantiateParams *) \
    X(GraphExecDestroy, hipGraphExec_t) X(GraphExecGetFlags, hipGraphExec_t, unsigned long long *) \
    X(GraphNodeSetEnabled, hipGraphExec_t, hipGraphNode_t, unsigned) \
    X(GraphNodeGetEnabled, hipGraphExec_t, hipGraphNode_t, unsigned *) \
    X(GraphUpload, hipGraphExec_t, hipStream_t) X(GraphLaunch, hipGraphExec_t, hipStream_t) \
    X(DeviceGraphMemTrim, int) X(DeviceGetGraphMemAttribute, int, hipGraphMemAttributeType, void *) \
    X(DeviceSetGraphMemAttribute, int, hipGraphMemAttributeType, void *) \
    X(UserObjectCreate, hipUserObject_t *, void *, hipHostFn_t, unsigned, unsigned) \
    X(UserObjectRetain, hipUserObject_t, unsigned) X(UserObjectRelease, hipUserObject_t, unsigned) \
    X(GraphRetainUserObject, hipGraph_t, hipUserObject_t, unsigned, unsigned) \
    X(GraphReleaseUserObject, hipGraph_t, hipUserObject_t, unsigned)

#define __SIMT_HIP_TEXTURE_CALLS(X) \
    X(MallocArray, hipArray_t *, const hipChannelFormatDesc *, size_t, size_t, unsigned) \
    X(Malloc3DArray, hipArray_t *, const hipChannelFormatDesc *, hipExtent, unsigned) \
    X(FreeArray, hipArray_t) X(ArrayGetInfo, hipChannelFormatDesc *, hipExtent *, unsigned *, hipArray_t) \
    X(GetChannelDesc, hipChannelFormatDesc *, hipArray_const_t) \
    X(MallocMipmappedArray, hipMipmappedArray_t *, const hipChannelFormatDesc *, hipExtent, unsigned, unsigned) \
    X(GetMipmappedArrayLevel, hipArray_t *, hipMipmappedArray_const_t, unsigned) \
    X(FreeMipmappedArray, hipMipmappedArray_t) \
    X(Memcpy2DToArray, hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind) \
    X(Memcpy2DToArrayAsync, hipArray_t, size_t, size_t, const void *, size_t, size_t, size_t, hipMemcpyKind, hipStream_t) \
    X(Memcpy2DFromArray, void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind) \
    X(Memcpy2DFromArrayAsync, void *, size_t, hipArray_const_t, size_t, size_t, size_t, size_t, hipMemcpyKind, hipStream_t) \
    X(MemcpyToArray, hipArray_t, size_t, size_t, const void *, size_t, hipMemcpyKind) \
    X(MemcpyFromArray, void *, hipArray_const_t, size_t, size_t, size_t, hipMemcpyKind) \
    X(CreateTextureObject, hipTextureObject_t *, const hipResourceDesc *, const hipTextureDesc *, const hipResourceViewDesc *) \
    X(DestroyTextureObject, hipTextureObject_t) \
    X(GetTextureObjectResourceDesc, hipResourceDesc *, hipTextureObject_t) \
    X(GetTextureObjectTextureDesc, hipTextureDesc *, hipTextureObject_t) \
    X(CreateSurfaceObject, hipSurfaceObject_t *, const hipResourceDesc *) \
    X(DestroySurfaceObject, hipSurfaceObject_t)

// X(ADD, SET, parameters...): the same for hipGraphAddADD, hipGraphSET and hipGraphExecSET.
#define __SIMT_HIP_NODE_CALLS(X) \
    X(MemcpyNode, MemcpyNodeSetParams, const hipMemcpy3DParms *) \
    X(MemcpyNode1D, MemcpyNodeSetParams1D, void *, const void *, size_t, hipMemcpyKind) \
    X(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, const void *, const void *, size_t, size_t, hipMemcpyKind) \
    X(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void *, const void *, size_t, size_t, hipMemcpyKind) \
    X(MemsetNode, MemsetNodeSetParams, const hipMemsetParams *) \
    X(HostNode, HostNodeSetParams, const hipHostNodeParams *) \
    X(EventRecordNode, EventRecordNodeSetEvent, hipEvent_t) \
    X(EventWaitNode, EventWaitNodeSetEvent, hipEvent_t)

// X(NAME, call, parameters...): hipNAME is that call.
#define __SIMT_HIP_RENAMED_CALLS(X) \
    X(Init, cuInit, unsigned) X(DeviceGet, cuDeviceGet, int *, int) \
    X(DeviceGetName, cuDeviceGetName, char *, int, int) X(DeviceGetUuid, cuDeviceGetUuid, hipUUID *, int) \
    X(DeviceTotalMem, cuDeviceTotalMem, size_t *, int) \
    X(DeviceComputeCapability, cuDeviceComputeCapability, int *, int *, int) \
    X(HostFree, cudaFreeHost, void *) X(MemAllocHost, cudaMallocHost, void **, size_t) \
    X(CtxCreate, cuCtxCreate_v2, hipCtx_t *, unsigned, int) X(CtxDestroy, cuCtxDestroy, hipCtx_t) \
    X(CtxPushCurrent, cuCtxPushCurrent, hipCtx_t) X(CtxPopCurrent, cuCtxPopCurrent, hipCtx_t *) \
    X(CtxSetCurrent, cuCtxSetCurrent, hipCtx_t) X(CtxGetCurrent, cuCtxGetCurrent, hipCtx_t *) \
    X(CtxGetDevice, cuCtxGetDevice, int *) \
    X(DevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, hipCtx_t *, int) \
    X(DevicePrimaryCtxRelease, cuDevicePrimaryCtxRelease, int) \
    X(DevicePrimaryCtxReset, cuDevicePrimaryCtxReset, int) \
    X(DevicePrimaryCtxSetFlags, cuDevicePrimaryCtxSetFlags, int, unsigned) \
    X(DevicePrimaryCtxGetState, cuDevicePrimaryCtxGetState, int, unsigned *, int *) \
    X(ModuleLoad, cuModuleLoad, hipModule_t *, const char *) \
    X(ModuleLoadData, cuModuleLoadData, hipModule_t *, const void *) \
    X(ModuleUnload, cuModuleUnload, hipModule_t) \
    X(ModuleGetFunction, cuModuleGetFunction, hipFunction_t *, hipModule_t, const char *) \
    X(ModuleLaunchKernel, cuLaunchKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, hipStream_t, void **, void **) \
    X(ModuleLaunchCooperativeKernel, cuLaunchCooperativeKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, hipStream_t, void **) \
    X(ModuleOccupancyMaxActiveBlocksPerMultiprocessor, cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, hipFunction_t, int, size_t)

// X(NAME): hipNAME takes any arguments, prints a line that names it, and returns hipErrorNotSupported.
#define __SIMT_LACKING_HIP_CALLS(X) \
    X(IpcGetMemHandle) X(IpcOpenMemHandle) X(IpcCloseMemHandle) X(IpcGetEventHandle) X(IpcOpenEventHandle) \
    X(MemPoolExportPointer) X(MemPoolImportPointer) X(MemPoolExportToShareableHandle) \
    X(MemPoolImportFromShareableHandle) X(ImportExternalMemory) X(DestroyExternalMemory) \
    X(ExternalMemoryGetMappedBuffer) X(ImportExternalSemaphore) X(DestroyExternalSemaphore) \
    X(SignalExternalSemaphoresAsync) X(WaitExternalSemaphoresAsync) X(GraphicsMapResources) \
    X(GraphicsUnmapResources) X(GraphicsUnregisterResource) X(GraphicsResourceGetMappedPointer) \
    X(GraphicsGLRegisterBuffer) X(GraphicsGLRegisterImage) X(GLGetDevices) \
    X(LaunchCooperativeKernelMultiDevice) X(ExtLaunchMultiKernelMultiDevice) X(ExtGetLinkTypeAndHopCount) \
    X(ExtStreamCreateWithCUMask) X(ExtStreamGetCUMask) X(StreamWaitValue32) X(StreamWaitValue64) \
    X(ChooseDevice) X(ConfigureCall) X(SetupArgument) X(LaunchByPtr) X(MemAddressReserve) X(MemAddressFree) \
    X(MemCreate) X(MemRelease) X(MemMap) X(MemUnmap) X(MemSetAccess) X(MemGetAccess) \
    X(MemGetAllocationGranularity) X(ArrayCreate) X(Array3DCreate) X(ArrayDestroy) X(MemcpyParam2D) \
    X(MemcpyParam2DAsync) X(DrvMemcpy3D) X(DrvMemcpy3DAsync) X(ModuleGetTexRef) X(BindTexture) \
    X(BindTexture2D) X(BindTextureToArray) X(UnbindTexture) X(TexObjectCreate) X(TexObjectDestroy) \
    X(PointerGetAttribute)
// clang-format on
