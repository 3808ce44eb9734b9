// The documented calls of the driver that simt lacks. Each takes any arguments, prints a line that names it,
// and returns CUDA_ERROR_NOT_SUPPORTED, so that a program which only mentions one still builds and runs.
#pragma once

// clang-format off
#define __SIMT_LACKING_DRIVER_CALLS(X) \
    X(cuDeviceGetLuid) X(cuDeviceGetTexture1DLinearMaxWidth) X(cuDeviceGetNvSciSyncAttributes) \
    X(cuDeviceGetExecAffinitySupport) X(cuFlushGPUDirectRDMAWrites) X(cuDeviceRegisterAsyncNotification) \
    X(cuDeviceUnregisterAsyncNotification) X(cuCtxGetExecAffinity) X(cuCtxRecordEvent) X(cuCtxWaitEvent) \
    X(cuModuleGetTexRef) X(cuModuleGetSurfRef) X(cuLibraryGetUnifiedFunction) X(cuIpcGetEventHandle) \
    X(cuIpcOpenEventHandle) X(cuIpcGetMemHandle) X(cuIpcOpenMemHandle) X(cuIpcCloseMemHandle) \
    X(cuMemcpyBatchAsync) X(cuMemcpy3DBatchAsync) X(cuArrayGetSparseProperties) \
    X(cuMipmappedArrayGetSparseProperties) X(cuArrayGetMemoryRequirements) \
    X(cuMipmappedArrayGetMemoryRequirements) X(cuArrayGetPlane) X(cuMemGetHandleForAddressRange) \
    X(cuMemBatchDecompressAsync) X(cuMemMapArrayAsync) X(cuMemPoolExportToShareableHandle) \
    X(cuMemPoolImportFromShareableHandle) X(cuMemPoolExportPointer) X(cuMemPoolImportPointer) \
    X(cuMulticastCreate) X(cuMulticastAddDevice) X(cuMulticastBindMem) X(cuMulticastBindAddr) \
    X(cuMulticastUnbind) X(cuMulticastGetGranularity) X(cuImportExternalMemory) \
    X(cuExternalMemoryGetMappedBuffer) X(cuExternalMemoryGetMappedMipmappedArray) \
    X(cuDestroyExternalMemory) X(cuImportExternalSemaphore) X(cuSignalExternalSemaphoresAsync) \
    X(cuWaitExternalSemaphoresAsync) X(cuDestroyExternalSemaphore) X(cuStreamWaitValue32) \
    X(cuStreamWaitValue64) X(cuStreamBatchMemOp) X(cuLaunchCooperativeKernelMultiDevice) \
    X(cuFuncSetBlockShape) X(cuFuncSetSharedSize) X(cuParamSetSize) X(cuParamSeti) X(cuParamSetf) \
    X(cuParamSetv) X(cuParamSetTexRef) X(cuLaunch) X(cuLaunchGrid) X(cuLaunchGridAsync) \
    X(cuGraphAddExternalSemaphoresSignalNode) X(cuGraphExternalSemaphoresSignalNodeGetParams) \
    X(cuGraphExternalSemaphoresSignalNodeSetParams) X(cuGraphExecExternalSemaphoresSignalNodeSetParams) \
    X(cuGraphAddExternalSemaphoresWaitNode) X(cuGraphExternalSemaphoresWaitNodeGetParams) \
    X(cuGraphExternalSemaphoresWaitNodeSetParams) X(cuGraphExecExternalSemaphoresWaitNodeSetParams) \
    X(cuGraphAddBatchMemOpNode) X(cuGraphBatchMemOpNodeGetParams) X(cuGraphBatchMemOpNodeSetParams) \
    X(cuGraphExecBatchMemOpNodeSetParams) X(cuGraphConditionalHandleCreate) \
    X(cuOccupancyMaxPotentialClusterSize) X(cuOccupancyMaxActiveClusters) X(cuTexRefCreate) \
    X(cuTexRefDestroy) X(cuTexRefSetArray) X(cuTexRefGetArray) X(cuTexRefSetMipmappedArray) \
    X(cuTexRefGetMipmappedArray) X(cuTexRefSetAddress) X(cuTexRefGetAddress) X(cuTexRefSetAddress2D) \
    X(cuTexRefSetFormat) X(cuTexRefGetFormat) X(cuTexRefSetAddressMode) X(cuTexRefGetAddressMode) \
    X(cuTexRefSetFilterMode) X(cuTexRefGetFilterMode) X(cuTexRefSetMipmapFilterMode) \
    X(cuTexRefGetMipmapFilterMode) X(cuTexRefSetMipmapLevelBias) X(cuTexRefGetMipmapLevelBias) \
    X(cuTexRefSetMipmapLevelClamp) X(cuTexRefGetMipmapLevelClamp) X(cuTexRefSetMaxAnisotropy) \
    X(cuTexRefGetMaxAnisotropy) X(cuTexRefSetBorderColor) X(cuTexRefGetBorderColor) X(cuTexRefSetFlags) \
    X(cuTexRefGetFlags) X(cuSurfRefSetArray) X(cuSurfRefGetArray) X(cuTexObjectGetResourceViewDesc) \
    X(cuTensorMapEncodeTiled) X(cuTensorMapEncodeIm2col) X(cuTensorMapEncodeIm2colWide) \
    X(cuTensorMapReplaceAddress) X(cuGraphicsUnregisterResource) X(cuGraphicsSubResourceGetMappedArray) \
    X(cuGraphicsResourceGetMappedMipmappedArray) X(cuGraphicsResourceGetMappedPointer) \
    X(cuGraphicsResourceSetMapFlags) X(cuGraphicsMapResources) X(cuGraphicsUnmapResources) \
    X(cuGraphicsGLRegisterBuffer) X(cuGraphicsGLRegisterImage) X(cuGLCtxCreate) X(cuGLGetDevices) \
    X(cuCoredumpGetAttribute) X(cuCoredumpGetAttributeGlobal) X(cuCoredumpSetAttribute) \
    X(cuCoredumpSetAttributeGlobal) X(cuGetExportTable) X(cuProfilerInitialize) X(cuGreenCtxCreate) \
    X(cuGreenCtxDestroy) X(cuCtxFromGreenCtx) X(cuDeviceGetDevResource) X(cuCtxGetDevResource) \
    X(cuGreenCtxGetDevResource) X(cuDevSmResourceSplitByCount) X(cuDevResourceGenerateDesc) \
    X(cuGreenCtxRecordEvent) X(cuGreenCtxWaitEvent) X(cuStreamGetGreenCtx) X(cuGreenCtxStreamCreate) \
    X(cuCheckpointProcessGetRestoreThreadId) X(cuCheckpointProcessGetState) X(cuCheckpointProcessLock) \
    X(cuCheckpointProcessCheckpoint) X(cuCheckpointProcessRestore) X(cuCheckpointProcessUnlock) \
    X(cuPointerSetAttribute)

#ifdef __cplusplus
#define __SIMT_LACKING_DRIVER_CALL(name) CUresult name(...);
#else
#define __SIMT_LACKING_DRIVER_CALL(name) CUresult name();
#endif
__SIMT_LACKING_DRIVER_CALLS(__SIMT_LACKING_DRIVER_CALL)

typedef struct CUipcMemHandle_st { char reserved[64]; } CUipcMemHandle;
typedef struct CUipcEventHandle_st { char reserved[64]; } CUipcEventHandle;
typedef struct CUtensorMap_st { cuuint64_t opaque[16]; } __attribute__((aligned(64))) CUtensorMap;
typedef enum CUtensorMapDataType_enum {
    CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
    CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
    CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
    CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
} CUtensorMapDataType;
typedef enum CUtensorMapInterleave_enum {
    CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_INTERLEAVE_16B, CU_TENSOR_MAP_INTERLEAVE_32B
} CUtensorMapInterleave;
typedef enum CUtensorMapSwizzle_enum {
    CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_32B, CU_TENSOR_MAP_SWIZZLE_64B,
    CU_TENSOR_MAP_SWIZZLE_128B
} CUtensorMapSwizzle;
typedef enum CUtensorMapL2promotion_enum {
    CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_64B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
    CU_TENSOR_MAP_L2_PROMOTION_L2_256B
} CUtensorMapL2promotion;
typedef enum CUtensorMapFloatOOBfill_enum {
    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA
} CUtensorMapFloatOOBfill;
typedef struct CUtexref_st *CUtexref;
typedef struct CUsurfref_st *CUsurfref;
typedef struct CUgraphicsResource_st *CUgraphicsResource;
typedef struct CUextMemory_st *CUexternalMemory;
typedef struct CUextSemaphore_st *CUexternalSemaphore;
typedef struct CUgreenCtx_st *CUgreenCtx;
typedef cuuint64_t CUgraphConditionalHandle;
enum { CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1, CU_IPC_HANDLE_SIZE = 64 };
enum { CU_TRSA_OVERRIDE_FORMAT = 1, CU_PARAM_TR_DEFAULT = -1 };
// clang-format on
