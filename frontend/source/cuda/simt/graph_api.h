// The graphs of the runtime API, which cuda_runtime_api.h includes.
#pragma once

#include <cuda_runtime_api.h>

typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUuserObject_st *cudaUserObject_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef unsigned long long cudaGraphConditionalHandle;

enum cudaGraphNodeType {
    cudaGraphNodeTypeKernel,
    cudaGraphNodeTypeMemcpy,
    cudaGraphNodeTypeMemset,
    cudaGraphNodeTypeHost,
    cudaGraphNodeTypeGraph,
    cudaGraphNodeTypeEmpty,
    cudaGraphNodeTypeWaitEvent,
    cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeExtSemaphoreSignal,
    cudaGraphNodeTypeExtSemaphoreWait,
    cudaGraphNodeTypeMemAlloc,
    cudaGraphNodeTypeMemFree,
    cudaGraphNodeTypeConditional = 13,
    cudaGraphNodeTypeCount
};
enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone,
    cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated
};
enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed
};
enum cudaStreamUpdateCaptureDependenciesFlags {
    cudaStreamAddCaptureDependencies,
    cudaStreamSetCaptureDependencies
};
enum cudaGraphInstantiateFlags {
    cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
    cudaGraphInstantiateFlagUpload,
    cudaGraphInstantiateFlagDeviceLaunch = 4,
    cudaGraphInstantiateFlagUseNodePriority = 8
};
typedef enum cudaGraphInstantiateResult {
    cudaGraphInstantiateSuccess,
    cudaGraphInstantiateError,
    cudaGraphInstantiateInvalidStructure,
    cudaGraphInstantiateNodeOperationNotSupported,
    cudaGraphInstantiateMultipleDevicesNotSupported
} cudaGraphInstantiateResult;
enum cudaGraphExecUpdateResult {
    cudaGraphExecUpdateSuccess,
    cudaGraphExecUpdateError,
    cudaGraphExecUpdateErrorTopologyChanged,
    cudaGraphExecUpdateErrorNodeTypeChanged,
    cudaGraphExecUpdateErrorFunctionChanged,
    cudaGraphExecUpdateErrorParametersChanged,
    cudaGraphExecUpdateErrorNotSupported,
    cudaGraphExecUpdateErrorUnsupportedFunctionChange,
    cudaGraphExecUpdateErrorAttributesChanged
};
enum cudaGraphMemAttributeType {
    cudaGraphMemAttrUsedMemCurrent,
    cudaGraphMemAttrUsedMemHigh,
    cudaGraphMemAttrReservedMemCurrent,
    cudaGraphMemAttrReservedMemHigh
};
enum cudaGraphDebugDotFlags {
    cudaGraphDebugDotFlagsVerbose = 1,
    cudaGraphDebugDotFlagsKernelNodeParams = 4,
    cudaGraphDebugDotFlagsMemcpyNodeParams = 8,
    cudaGraphDebugDotFlagsMemsetNodeParams = 16,
    cudaGraphDebugDotFlagsHostNodeParams = 32,
    cudaGraphDebugDotFlagsEventNodeParams = 64,
    cudaGraphDebugDotFlagsKernelNodeAttributes = 512,
    cudaGraphDebugDotFlagsHandles = 1024
};
enum cudaGraphDependencyType { cudaGraphDependencyTypeDefault, cudaGraphDependencyTypeProgrammatic };
enum cudaGraphConditionalNodeType { cudaGraphCondTypeIf, cudaGraphCondTypeWhile, cudaGraphCondTypeSwitch };
enum cudaGraphConditionalHandleFlags { cudaGraphCondAssignDefault = 1 };
enum cudaUserObjectFlags { cudaUserObjectNoDestructorSync = 1 };
enum cudaUserObjectRetainFlags { cudaGraphUserObjectMove = 1 };

#define cudaKernelNodeAttrID cudaLaunchAttributeID
#define cudaKernelNodeAttrValue cudaLaunchAttributeValue
#define cudaKernelNodeAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaKernelNodeAttributeCooperative cudaLaunchAttributeCooperative
#define cudaKernelNodeAttributePriority cudaLaunchAttributePriority
#define cudaGraphKernelNodePortDefault 0
#define cudaGraphKernelNodePortProgrammatic 1
#define cudaGraphKernelNodePortLaunchCompletion 2
#define cudaKernelNodeParamsV2 cudaKernelNodeParams
#define cudaMemsetParamsV2 cudaMemsetParams
#define cudaHostNodeParamsV2 cudaHostNodeParams
#define cudaMemAllocNodeParamsV2 cudaMemAllocNodeParams

typedef struct cudaGraphEdgeData_st {
    unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;
struct cudaKernelNodeParams {
    void *func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
};
struct cudaMemcpyNodeParams {
    int flags, reserved[3];
    struct cudaMemcpy3DParms copyParams;
};
struct cudaMemsetParams {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
};
struct cudaHostNodeParams {
    cudaHostFn_t fn;
    void *userData;
};
struct cudaChildGraphNodeParams {
    cudaGraph_t graph;
};
struct cudaEventRecordNodeParams {
    cudaEvent_t event;
};
struct cudaEventWaitNodeParams {
    cudaEvent_t event;
};
struct cudaMemAllocNodeParams {
    struct cudaMemPoolProps poolProps;
    const struct cudaMemAccessDesc *accessDescs;
    size_t accessDescCount, bytesize;
    void *dptr;
};
struct cudaMemFreeNodeParams {
    void *dptr;
};
struct cudaConditionalNodeParams {
    cudaGraphConditionalHandle handle;
    enum cudaGraphConditionalNodeType type;
    unsigned size;
    cudaGraph_t *phGraph_out;
};

struct cudaGraphNodeParams {
    enum cudaGraphNodeType type;
    int reserved0[3];
    union {
        long long reserved1[29];
        struct cudaKernelNodeParams kernel;
        struct cudaMemcpyNodeParams memcpy;
        struct cudaMemsetParams memset;
        struct cudaHostNodeParams host;
        struct cudaChildGraphNodeParams graph;
        struct cudaEventWaitNodeParams eventWait;
        struct cudaEventRecordNodeParams eventRecord;
        struct cudaMemAllocNodeParams alloc;
        struct cudaMemFreeNodeParams free;
        struct cudaConditionalNodeParams conditional;
    };
    long long reserved2;
};

typedef struct cudaGraphInstantiateParams_st {
    unsigned long long flags;
    cudaStream_t uploadStream;
    cudaGraphNode_t errNode_out;
    cudaGraphInstantiateResult result_out;
} cudaGraphInstantiateParams;
typedef struct cudaGraphExecUpdateResultInfo_st {
    enum cudaGraphExecUpdateResult result;
    cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// Capture.
cudaError_t cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t, cudaGraph_t, const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *, size_t count,
                                          enum cudaStreamCaptureMode);
cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *);
cudaError_t cudaStreamIsCapturing(cudaStream_t, enum cudaStreamCaptureStatus *);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, enum cudaStreamCaptureStatus *,
                                     unsigned long long *id __SIMT_DEFAULT(0),
                                     cudaGraph_t *graph __SIMT_DEFAULT(0),
                                     const cudaGraphNode_t **after __SIMT_DEFAULT(0),
                                     size_t *count __SIMT_DEFAULT(0));
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t, enum cudaStreamCaptureStatus *,
                                        unsigned long long *id __SIMT_DEFAULT(0),
                                        cudaGraph_t *graph __SIMT_DEFAULT(0),
                                        const cudaGraphNode_t **after __SIMT_DEFAULT(0),
                                        size_t *count __SIMT_DEFAULT(0));
cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t, enum cudaStreamCaptureStatus *, unsigned long long *id,
                                        cudaGraph_t *, const cudaGraphNode_t **after,
                                        const cudaGraphEdgeData **, size_t *count);
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t, cudaGraphNode_t *after, size_t count,
                                                unsigned flags __SIMT_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t, cudaGraphNode_t *after,
                                                   const cudaGraphEdgeData *, size_t count,
                                                   unsigned flags __SIMT_DEFAULT(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *);

// Nodes and edges.
cudaError_t cudaGraphCreate(cudaGraph_t *, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *twin, cudaGraphNode_t, cudaGraph_t clone);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t, enum cudaGraphNodeType *);
cudaError_t cudaGraphGetNodes(cudaGraph_t, cudaGraphNode_t *, size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t, cudaGraphNode_t *, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t *from, cudaGraphNode_t *to, size_t *count);
cudaError_t cudaGraphGetEdges_v2(cudaGraph_t, cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *,
                                 size_t *count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t, cudaGraphNode_t *, size_t *count);
cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t, cudaGraphNode_t *, cudaGraphEdgeData *,
                                            size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t, cudaGraphNode_t *, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t, cudaGraphNode_t *, cudaGraphEdgeData *,
                                              size_t *count);
cudaError_t cudaGraphAddDependencies(cudaGraph_t, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                     size_t count);
cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                                        size_t count);
cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                           size_t count);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t, const char *path, unsigned flags);

// Each kind of node can be added, changed in its graph, and changed in an instance of that graph.
#define __SIMT_NEW_NODE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count
#define __SIMT_NODE_CALLS(add, set, ...)                           \
    cudaError_t cudaGraphAdd##add(__SIMT_NEW_NODE, __VA_ARGS__);   \
    cudaError_t cudaGraph##set(cudaGraphNode_t node, __VA_ARGS__); \
    cudaError_t cudaGraphExec##set(cudaGraphExec_t exec, cudaGraphNode_t node, __VA_ARGS__)
#define __SIMT_COPY_1D void *to, const void *from, size_t size, enum cudaMemcpyKind kind
#define __SIMT_COPY_REST size_t size, size_t offset, enum cudaMemcpyKind kind
__SIMT_NODE_CALLS(Node, NodeSetParams, struct cudaGraphNodeParams *params);
__SIMT_NODE_CALLS(KernelNode, KernelNodeSetParams, const struct cudaKernelNodeParams *params);
__SIMT_NODE_CALLS(MemcpyNode, MemcpyNodeSetParams, const struct cudaMemcpy3DParms *params);
__SIMT_NODE_CALLS(MemcpyNode1D, MemcpyNodeSetParams1D, __SIMT_COPY_1D);
__SIMT_NODE_CALLS(MemcpyNodeToSymbol, MemcpyNodeSetParamsToSymbol, const void *symbol, const void *from,
                  __SIMT_COPY_REST);
__SIMT_NODE_CALLS(MemcpyNodeFromSymbol, MemcpyNodeSetParamsFromSymbol, void *to, const void *symbol,
                  __SIMT_COPY_REST);
__SIMT_NODE_CALLS(MemsetNode, MemsetNodeSetParams, const struct cudaMemsetParams *params);
__SIMT_NODE_CALLS(HostNode, HostNodeSetParams, const struct cudaHostNodeParams *params);
__SIMT_NODE_CALLS(EventRecordNode, EventRecordNodeSetEvent, cudaEvent_t event);
__SIMT_NODE_CALLS(EventWaitNode, EventWaitNodeSetEvent, cudaEvent_t event);
cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *, cudaGraph_t, const cudaGraphNode_t *after,
                                const cudaGraphEdgeData *, size_t count, struct cudaGraphNodeParams *);
cudaError_t cudaGraphAddEmptyNode(__SIMT_NEW_NODE);
cudaError_t cudaGraphAddChildGraphNode(__SIMT_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddMemAllocNode(__SIMT_NEW_NODE, struct cudaMemAllocNodeParams *);
cudaError_t cudaGraphAddMemFreeNode(__SIMT_NEW_NODE, void *pointer);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t, cudaGraphNode_t, cudaGraph_t child);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t, struct cudaKernelNodeParams *);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t, struct cudaMemcpy3DParms *);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t, struct cudaMemsetParams *);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t, struct cudaHostNodeParams *);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t, cudaGraph_t *);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t, cudaEvent_t *);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t, cudaEvent_t *);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t, struct cudaMemAllocNodeParams *);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t, void *pointer);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t, cudaLaunchAttributeID,
                                            cudaLaunchAttributeValue *);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t, cudaLaunchAttributeID,
                                            const cudaLaunchAttributeValue *);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from);

// Instances.
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, unsigned long long flags __SIMT_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t,
                                          unsigned long long flags __SIMT_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *, cudaGraph_t, cudaGraphInstantiateParams *);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t, unsigned long long *flags);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphExecUpdateResultInfo *);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t, cudaGraphNode_t, unsigned is_enabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t, cudaGraphNode_t, unsigned *is_enabled);
cudaError_t cudaGraphUpload(cudaGraphExec_t, cudaStream_t);
cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);

// What graphs own.
cudaError_t cudaDeviceGraphMemTrim(int device);
cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType, void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType, void *value);
cudaError_t cudaUserObjectCreate(cudaUserObject_t *, void *data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t, unsigned count __SIMT_DEFAULT(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t, unsigned count __SIMT_DEFAULT(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t, cudaUserObject_t, unsigned count __SIMT_DEFAULT(1),
                                      unsigned flags __SIMT_DEFAULT(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t, cudaUserObject_t, unsigned count __SIMT_DEFAULT(1));

// This fails, as those of lacking_api.h do.
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *, cudaGraph_t,
                                             unsigned value __SIMT_DEFAULT(0),
                                             unsigned flags __SIMT_DEFAULT(0));

#pragma GCC visibility pop
#ifdef __cplusplus
}

extern "C++" {
#define __SIMT_GRAPH_CALL static inline __attribute__((always_inline)) cudaError_t

// The forms of CUDA 11.
__SIMT_GRAPH_CALL cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, cudaGraphNode_t *at_fault,
                                       char *log, size_t room) {
    if (at_fault)
        *at_fault = 0;
    if (log && room)
        *log = 0;
    return ::cudaGraphInstantiate(exec, graph, 0);
}
__SIMT_GRAPH_CALL cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphNode_t *at_fault,
                                      cudaGraphExecUpdateResult *result) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t status = ::cudaGraphExecUpdate(exec, graph, &info);
    if (at_fault)
        *at_fault = info.errorNode;
    if (result)
        *result = info.result;
    return status;
}

// The forms of CUDA 13.
__SIMT_GRAPH_CALL cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                           unsigned long long *id, cudaGraph_t *graph,
                                           const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                           size_t *count) {
    return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, edges, count);
}
__SIMT_GRAPH_CALL cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                      const cudaGraphEdgeData *edges, size_t count,
                                                      unsigned flags) {
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, after, edges, count, flags);
}
__SIMT_GRAPH_CALL cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                   const cudaGraphEdgeData *edges, size_t count,
                                   cudaGraphNodeParams *params) {
    return ::cudaGraphAddNode_v2(node, graph, after, edges, count, params);
}
__SIMT_GRAPH_CALL cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                    cudaGraphEdgeData *edges, size_t *count) {
    return ::cudaGraphGetEdges_v2(graph, from, to, edges, count);
}
#define __SIMT_NEIGHBOUR_CALL(name)                                                                \
    __SIMT_GRAPH_CALL name(cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, \
                           size_t *count) {                                                        \
        return ::name##_v2(node, nodes, edges, count);                                             \
    }
#define __SIMT_EDGE_CALL(name)                                                                        \
    __SIMT_GRAPH_CALL name(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, \
                           const cudaGraphEdgeData *edges, size_t count) {                            \
        return ::name##_v2(graph, from, to, edges, count);                                            \
    }
// clang-format off
__SIMT_NEIGHBOUR_CALL(cudaGraphNodeGetDependencies)
__SIMT_NEIGHBOUR_CALL(cudaGraphNodeGetDependentNodes)
__SIMT_EDGE_CALL(cudaGraphAddDependencies)
__SIMT_EDGE_CALL(cudaGraphRemoveDependencies)
// clang-format on

// Variables by their names. `...` is what comes before the copy's own parameters.
#define __SIMT_SYMBOL_NODE_CALLS(name, arguments, ...)                                                    \
    template <class T>                                                                                    \
    __SIMT_GRAPH_CALL name##ToSymbol(__VA_ARGS__, const T &symbol, const void *from, __SIMT_COPY_REST) {  \
        return ::name##ToSymbol(__SIMT_UNWRAP arguments, (const void *)__builtin_addressof(symbol), from, \
                                size, offset, kind);                                                      \
    }                                                                                                     \
    template <class T>                                                                                    \
    __SIMT_GRAPH_CALL name##FromSymbol(__VA_ARGS__, void *to, const T &symbol, __SIMT_COPY_REST) {        \
        return ::name##FromSymbol(__SIMT_UNWRAP arguments, to, (const void *)__builtin_addressof(symbol), \
                                  size, offset, kind);                                                    \
    }
#define __SIMT_UNWRAP(...) __VA_ARGS__
// clang-format off
__SIMT_SYMBOL_NODE_CALLS(cudaGraphAddMemcpyNode, (node, graph, after, count), __SIMT_NEW_NODE)
__SIMT_SYMBOL_NODE_CALLS(cudaGraphMemcpyNodeSetParams, (node), cudaGraphNode_t node)
__SIMT_SYMBOL_NODE_CALLS(cudaGraphExecMemcpyNodeSetParams, (exec, node), cudaGraphExec_t exec, cudaGraphNode_t node)
// clang-format on

template <class T>
__SIMT_GRAPH_CALL cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned count, unsigned flags) {
    struct Owner {
        static void destroy(void *data) { delete (T *)data; }
    };
    return ::cudaUserObjectCreate(object, owned, Owner::destroy, count, flags);
}
} // extern "C++"
#endif
