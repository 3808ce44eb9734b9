// The driver's names for graphs. Only the parameters of kernels and copies are laid out otherwise than the
// runtime's.
#include <string.h>

#include "host/api/cuda/driver/current.h"
#include "host/api/cuda/driver/driver.h"

#define EDGES AS(cudaGraphEdgeData, edges)
#define STATUS AS(enum cudaStreamCaptureStatus, status)
#define HOST AS(struct cudaHostNodeParams, params)
#define FILL AS(struct cudaMemsetParams, params)
#define ALLOCATION AS(struct cudaMemAllocNodeParams, params)

static bool describe_kernel(const CUDA_KERNEL_NODE_PARAMS *params, struct cudaKernelNodeParams *kernel) {
    if (!CUDA_GIVEN(params))
        return false;
    *kernel = (struct cudaKernelNodeParams){params->func ? (void *)params->func : params->kern,
                                            {params->gridDimX, params->gridDimY, params->gridDimZ},
                                            {params->blockDimX, params->blockDimY, params->blockDimZ},
                                            params->sharedMemBytes,
                                            params->kernelParams,
                                            params->extra};
    return cuda_handle_check("function", kernel->func);
}

static CUDA_KERNEL_NODE_PARAMS spell_kernel(const struct cudaKernelNodeParams *kernel) {
    CUfunction function = cuda_function(kernel->func);
    dim3 grid = kernel->gridDim, block = kernel->blockDim;
    return (CUDA_KERNEL_NODE_PARAMS){function,
                                     grid.x,
                                     grid.y,
                                     grid.z,
                                     block.x,
                                     block.y,
                                     block.z,
                                     kernel->sharedMemBytes,
                                     kernel->kernelParams,
                                     NULL,
                                     (CUkernel)function,
                                     driver_current_context()};
}

static bool describe(const CUgraphNodeParams *params, struct cudaGraphNodeParams *general) {
    if (!CUDA_GIVEN(params))
        return false;
    memcpy(general, AS(struct cudaGraphNodeParams, params), sizeof *general);
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return describe_kernel(&params->kernel, &general->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return driver_describe_copy(&params->memcpy.copyParams, &general->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return CUDA_LACKING("nodes that wait for or write values");
    default: return true;
    }
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    return DRIVER_QUERY(cudaStreamBeginCapture(stream, (enum cudaStreamCaptureMode)mode));
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph, const CUgraphNode *after,
                                     const CUgraphEdgeData *edges, size_t count, CUstreamCaptureMode mode) {
    return DRIVER_QUERY(
        cudaStreamBeginCaptureToGraph(stream, graph, after, EDGES, count, (enum cudaStreamCaptureMode)mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    return DRIVER_QUERY(cudaStreamEndCapture(stream, graph));
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    return DRIVER_QUERY(cudaStreamIsCapturing(stream, STATUS));
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **after, size_t *count) {
    return DRIVER_QUERY(
        cudaStreamGetCaptureInfo(stream, STATUS, AS(unsigned long long, id), graph, after, count));
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **after, const CUgraphEdgeData **edges,
                                   size_t *count) {
    return DRIVER_QUERY(cudaStreamGetCaptureInfo_v3(stream, STATUS, AS(unsigned long long, id), graph, after,
                                                    (const cudaGraphEdgeData **)edges, count));
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *after, size_t count,
                                           unsigned flags) {
    return DRIVER_QUERY(cudaStreamUpdateCaptureDependencies(stream, after, count, flags));
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *after,
                                              const CUgraphEdgeData *edges, size_t count, unsigned flags) {
    return DRIVER_QUERY(cudaStreamUpdateCaptureDependencies_v2(stream, after, EDGES, count, flags));
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    return DRIVER_QUERY(cudaThreadExchangeStreamCaptureMode(AS(enum cudaStreamCaptureMode, mode)));
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    return DRIVER_QUERY(cudaGraphCreate(graph, flags));
}

CUresult cuGraphDestroy(CUgraph graph) {
    return DRIVER_QUERY(cudaGraphDestroy(graph));
}

CUresult cuGraphClone(CUgraph *clone, CUgraph graph) {
    return DRIVER_QUERY(cudaGraphClone(clone, graph));
}

CUresult cuGraphNodeFindInClone(CUgraphNode *twin, CUgraphNode node, CUgraph clone) {
    return DRIVER_QUERY(cudaGraphNodeFindInClone(twin, node, clone));
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
    return DRIVER_QUERY(cudaGraphDestroyNode(node));
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
    return DRIVER_QUERY(cudaGraphNodeGetType(node, AS(enum cudaGraphNodeType, type)));
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    return DRIVER_QUERY(cudaGraphGetNodes(graph, nodes, count));
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    return DRIVER_QUERY(cudaGraphGetRootNodes(graph, nodes, count));
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count) {
    return DRIVER_QUERY(cudaGraphGetEdges(graph, from, to, count));
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *edges,
                            size_t *count) {
    return DRIVER_QUERY(cudaGraphGetEdges_v2(graph, from, to, EDGES, count));
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
    return DRIVER_QUERY(cudaGraphNodeGetDependencies(node, nodes, count));
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count) {
    return DRIVER_QUERY(cudaGraphNodeGetDependencies_v2(node, nodes, EDGES, count));
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
    return DRIVER_QUERY(cudaGraphNodeGetDependentNodes(node, nodes, count));
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                         size_t *count) {
    return DRIVER_QUERY(cudaGraphNodeGetDependentNodes_v2(node, nodes, EDGES, count));
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count) {
    return DRIVER_QUERY(cudaGraphAddDependencies(graph, from, to, count));
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edges, size_t count) {
    return DRIVER_QUERY(cudaGraphAddDependencies_v2(graph, from, to, EDGES, count));
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   size_t count) {
    return DRIVER_QUERY(cudaGraphRemoveDependencies(graph, from, to, count));
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edges, size_t count) {
    return DRIVER_QUERY(cudaGraphRemoveDependencies_v2(graph, from, to, EDGES, count));
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
    return DRIVER_QUERY(cudaGraphDebugDotPrint(graph, path, flags));
}

CUresult cuGraphAddChildGraphNode(__SIMT_NEW_DRIVER_NODE, CUgraph child) {
    return DRIVER_QUERY(cudaGraphAddChildGraphNode(node, graph, after, count, child));
}

CUresult cuGraphAddEmptyNode(__SIMT_NEW_DRIVER_NODE) {
    return DRIVER_QUERY(cudaGraphAddEmptyNode(node, graph, after, count));
}

CUresult cuGraphAddEventRecordNode(__SIMT_NEW_DRIVER_NODE, CUevent event) {
    return DRIVER_QUERY(cudaGraphAddEventRecordNode(node, graph, after, count, event));
}

CUresult cuGraphAddEventWaitNode(__SIMT_NEW_DRIVER_NODE, CUevent event) {
    return DRIVER_QUERY(cudaGraphAddEventWaitNode(node, graph, after, count, event));
}

CUresult cuGraphAddHostNode(__SIMT_NEW_DRIVER_NODE, const CUDA_HOST_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphAddHostNode(node, graph, after, count, HOST));
}

CUresult cuGraphAddMemAllocNode(__SIMT_NEW_DRIVER_NODE, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphAddMemAllocNode(node, graph, after, count, ALLOCATION));
}

CUresult cuGraphAddMemFreeNode(__SIMT_NEW_DRIVER_NODE, CUdeviceptr address) {
    return DRIVER_QUERY(cudaGraphAddMemFreeNode(node, graph, after, count, cuda_pointer(address)));
}

CUresult cuGraphAddMemsetNode(__SIMT_NEW_DRIVER_NODE, const CUDA_MEMSET_NODE_PARAMS *params,
                              CUcontext context) {
    return DRIVER_QUERY(CUDA_GIVEN(context) && cudaGraphAddMemsetNode(node, graph, after, count, FILL));
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphMemsetNodeGetParams(node, FILL));
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphMemsetNodeSetParams(node, FILL));
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphHostNodeGetParams(node, HOST));
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphHostNodeSetParams(node, HOST));
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
    return DRIVER_QUERY(cudaGraphChildGraphNodeGetGraph(node, child));
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event) {
    return DRIVER_QUERY(cudaGraphEventRecordNodeGetEvent(node, event));
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
    return DRIVER_QUERY(cudaGraphEventRecordNodeSetEvent(node, event));
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event) {
    return DRIVER_QUERY(cudaGraphEventWaitNodeGetEvent(node, event));
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
    return DRIVER_QUERY(cudaGraphEventWaitNodeSetEvent(node, event));
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphMemAllocNodeGetParams(node, ALLOCATION));
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address) {
    return DRIVER_QUERY(cudaGraphMemFreeNodeGetParams(node, address));
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                       CUkernelNodeAttrValue *value) {
    return DRIVER_QUERY(cudaGraphKernelNodeGetAttribute(node, (cudaLaunchAttributeID)id,
                                                        AS(cudaLaunchAttributeValue, value)));
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID id,
                                       const CUkernelNodeAttrValue *value) {
    return DRIVER_QUERY(cudaGraphKernelNodeSetAttribute(node, (cudaLaunchAttributeID)id,
                                                        AS(cudaLaunchAttributeValue, value)));
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from) {
    return DRIVER_QUERY(cudaGraphKernelNodeCopyAttributes(to, from));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
    return DRIVER_QUERY(cudaGraphInstantiateWithFlags(exec, graph, flags));
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphInstantiateWithParams(exec, graph, AS(cudaGraphInstantiateParams, params)));
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
    return DRIVER_QUERY(cudaGraphExecDestroy(exec));
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags) {
    return DRIVER_QUERY(cudaGraphExecGetFlags(exec, AS(unsigned long long, flags)));
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *info) {
    return DRIVER_QUERY(cudaGraphExecUpdate(exec, graph, AS(cudaGraphExecUpdateResultInfo, info)));
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context) {
    return DRIVER_QUERY(CUDA_GIVEN(context) && cudaGraphExecMemsetNodeSetParams(exec, node, FILL));
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS *params) {
    return DRIVER_QUERY(cudaGraphExecHostNodeSetParams(exec, node, HOST));
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child) {
    return DRIVER_QUERY(cudaGraphExecChildGraphNodeSetParams(exec, node, child));
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
    return DRIVER_QUERY(cudaGraphExecEventRecordNodeSetEvent(exec, node, event));
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
    return DRIVER_QUERY(cudaGraphExecEventWaitNodeSetEvent(exec, node, event));
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned is_enabled) {
    return DRIVER_QUERY(cudaGraphNodeSetEnabled(exec, node, is_enabled));
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned *is_enabled) {
    return DRIVER_QUERY(cudaGraphNodeGetEnabled(exec, node, is_enabled));
}

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
    return DRIVER_QUERY(cudaGraphUpload(exec, stream));
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
    return DRIVER_QUERY(cudaGraphLaunch(exec, stream));
}

CUresult cuDeviceGraphMemTrim(CUdevice device) {
    return DRIVER_QUERY(cudaDeviceGraphMemTrim(device));
}

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value) {
    return DRIVER_QUERY(
        cudaDeviceGetGraphMemAttribute(device, (enum cudaGraphMemAttributeType)attribute, value));
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value) {
    return DRIVER_QUERY(
        cudaDeviceSetGraphMemAttribute(device, (enum cudaGraphMemAttributeType)attribute, value));
}

CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned count,
                            unsigned flags) {
    return DRIVER_QUERY(cudaUserObjectCreate(object, data, destroy, count, flags));
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) {
    return DRIVER_QUERY(cudaUserObjectRetain(object, count));
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
    return DRIVER_QUERY(cudaUserObjectRelease(object, count));
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags) {
    return DRIVER_QUERY(cudaGraphRetainUserObject(graph, object, count, flags));
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
    return DRIVER_QUERY(cudaGraphReleaseUserObject(graph, object, count));
}

CUresult cuGraphAddKernelNode(__SIMT_NEW_DRIVER_NODE, const CUDA_KERNEL_NODE_PARAMS *params) {
    struct cudaKernelNodeParams kernel;
    return DRIVER_QUERY(describe_kernel(params, &kernel) &&
                        cudaGraphAddKernelNode(node, graph, after, count, &kernel));
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params) {
    struct cudaKernelNodeParams kernel;
    return DRIVER_QUERY(describe_kernel(params, &kernel) && cudaGraphKernelNodeSetParams(node, &kernel));
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *params) {
    struct cudaKernelNodeParams kernel;
    return DRIVER_QUERY(describe_kernel(params, &kernel) &&
                        cudaGraphExecKernelNodeSetParams(exec, node, &kernel));
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params) {
    struct cudaKernelNodeParams kernel;
    return DRIVER_QUERY(!cudaGraphKernelNodeGetParams(node, &kernel) &&
                        CUDA_RETURN(params, spell_kernel(&kernel)));
}

CUresult cuGraphAddMemcpyNode(__SIMT_NEW_DRIVER_NODE, const CUDA_MEMCPY3D *params, CUcontext context) {
    struct cudaMemcpy3DParms copy;
    return DRIVER_QUERY(CUDA_GIVEN(context) && driver_describe_copy(params, &copy) &&
                        cudaGraphAddMemcpyNode(node, graph, after, count, &copy));
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params) {
    struct cudaMemcpy3DParms copy;
    return DRIVER_QUERY(driver_describe_copy(params, &copy) && cudaGraphMemcpyNodeSetParams(node, &copy));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_MEMCPY3D *params,
                                        CUcontext context) {
    struct cudaMemcpy3DParms copy;
    return DRIVER_QUERY(CUDA_GIVEN(context) && driver_describe_copy(params, &copy) &&
                        cudaGraphExecMemcpyNodeSetParams(exec, node, &copy));
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params) {
    struct cudaMemcpy3DParms copy;
    return DRIVER_QUERY(!cudaGraphMemcpyNodeGetParams(node, &copy) &&
                        CUDA_RETURN(params, driver_spell_copy(&copy)));
}

CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                           const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *params) {
    struct cudaGraphNodeParams general;
    return DRIVER_QUERY(
        describe(params, &general) && !cudaGraphAddNode_v2(node, graph, after, EDGES, count, &general) &&
        params->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && (params->alloc.dptr = (uintptr_t)general.alloc.dptr));
}

CUresult cuGraphAddNode(__SIMT_NEW_DRIVER_NODE, CUgraphNodeParams *params) {
    return DRIVER_QUERY(cuGraphAddNode_v2(node, graph, after, NULL, count, params));
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params) {
    struct cudaGraphNodeParams general;
    return DRIVER_QUERY(describe(params, &general) && cudaGraphNodeSetParams(node, &general));
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params) {
    struct cudaGraphNodeParams general;
    return DRIVER_QUERY(describe(params, &general) && cudaGraphExecNodeSetParams(exec, node, &general));
}
