// The documented calls of the runtime that simt lacks. Each takes any arguments, prints a line that names
// it, and returns cudaErrorNotSupported, so that a program which only mentions one still builds and runs.
#pragma once

// clang-format off
#define __SIMT_LACKING_CALLS(X) \
    X(cudaIpcGetMemHandle) X(cudaIpcOpenMemHandle) X(cudaIpcCloseMemHandle) X(cudaIpcGetEventHandle) \
    X(cudaIpcOpenEventHandle) X(cudaMemPoolExportPointer) X(cudaMemPoolImportPointer) \
    X(cudaMemPoolExportToShareableHandle) X(cudaMemPoolImportFromShareableHandle) \
    X(cudaMemGetDefaultMemPool) X(cudaMemGetMemPool) X(cudaMemSetMemPool) X(cudaMemcpyBatchAsync) \
    X(cudaMemcpy3DBatchAsync) X(cudaMemPrefetchBatchAsync) X(cudaMemDiscardBatchAsync) \
    X(cudaMemDiscardAndPrefetchBatchAsync) X(cudaImportExternalMemory) X(cudaDestroyExternalMemory) \
    X(cudaExternalMemoryGetMappedBuffer) X(cudaExternalMemoryGetMappedMipmappedArray) \
    X(cudaImportExternalSemaphore) X(cudaDestroyExternalSemaphore) X(cudaSignalExternalSemaphoresAsync) \
    X(cudaWaitExternalSemaphoresAsync) X(cudaGraphicsMapResources) X(cudaGraphicsUnmapResources) \
    X(cudaGraphicsUnregisterResource) X(cudaGraphicsResourceSetMapFlags) \
    X(cudaGraphicsResourceGetMappedPointer) X(cudaGraphicsResourceGetMappedMipmappedArray) \
    X(cudaGraphicsSubResourceGetMappedArray) X(cudaGraphicsGLRegisterBuffer) X(cudaGraphicsGLRegisterImage) \
    X(cudaGLGetDevices) \
    X(cudaLibraryGetManaged) X(cudaLibraryGetUnifiedFunction) \
    X(cudaKernelSetAttributeForDevice) X(cudaLaunchCooperativeKernelMultiDevice) \
    X(cudaOccupancyMaxActiveClusters) X(cudaOccupancyMaxPotentialClusterSize) \
    X(cudaGetExportTable) X(cudaDeviceFlushGPUDirectRDMAWrites) \
    X(cudaDeviceGetNvSciSyncAttributes) X(cudaDeviceGetHostAtomicCapabilities) \
    X(cudaDeviceGetP2PAtomicCapabilities) X(cudaDeviceRegisterAsyncNotification) \
    X(cudaDeviceUnregisterAsyncNotification) X(cudaLogsCurrent) X(cudaLogsDumpToFile) \
    X(cudaLogsDumpToMemory) X(cudaLogsRegisterCallback) X(cudaLogsUnregisterCallback) \
    X(cudaSetDoubleForDevice) X(cudaSetDoubleForHost) X(cudaGLSetGLDevice)

#ifdef __cplusplus
#define __SIMT_LACKING_CALL(name) cudaError_t name(...);
#else
#define __SIMT_LACKING_CALL(name) cudaError_t name();
#endif
__SIMT_LACKING_CALLS(__SIMT_LACKING_CALL)

typedef struct cudaIpcMemHandle_st { char reserved[64]; } cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st { char reserved[64]; } cudaIpcEventHandle_t;
struct cudaMemPoolPtrExportData { unsigned char reserved[64]; };
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;
enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard
};
enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly, cudaGraphicsRegisterFlagsWriteDiscard,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4, cudaGraphicsRegisterFlagsTextureGather = 8
};
#define cudaIpcMemLazyEnablePeerAccess 0x01
// clang-format on
