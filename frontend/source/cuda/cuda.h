// CUDA's driver API, with the binary interface of CUDA 12. Where CUDA 13 gave a call more parameters, a
// program may use either form.
#pragma once

#define __cuda_cuda_h__
#define CUDA_VERSION 12000
#define CUDAAPI
#define CUDA_CB

#include <stdint.h>
#include <stdlib.h>

#include <simt/driver/attributes.h>
#include <simt/driver/errors.h>
#include <simt/driver/names.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// clang-format off
#include <simt/driver/contexts.h>
#include <simt/driver/modules.h>
#include <simt/driver/streams.h>
#include <simt/driver/memory.h>
#include <simt/driver/arrays.h>
#include <simt/driver/graphs.h>
#include <simt/driver/lacking.h>
// clang-format on

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

// The number of arguments chooses between the forms of CUDA 12 and 13.
#define __SIMT_BY_COUNT(a, b, c, d, e, f, g, chosen, ...) chosen
#define __SIMT_3_OR_4(older, newer, ...) __SIMT_BY_COUNT(__VA_ARGS__, , , , newer, older, )(__VA_ARGS__)
#define __SIMT_4_OR_5(older, newer, ...) __SIMT_BY_COUNT(__VA_ARGS__, , , newer, older, )(__VA_ARGS__)
#define __SIMT_5_OR_6(older, newer, ...) __SIMT_BY_COUNT(__VA_ARGS__, , newer, older, )(__VA_ARGS__)
#define __SIMT_6_OR_7(older, newer, ...) __SIMT_BY_COUNT(__VA_ARGS__, newer, older, )(__VA_ARGS__)
#ifndef __SIMT_DEFINES_THE_DRIVER
#define cuCtxCreate(...) __SIMT_3_OR_4(cuCtxCreate_v2, cuCtxCreate_v4, __VA_ARGS__)
#define cuMemPrefetchAsync(...) __SIMT_4_OR_5(cuMemPrefetchAsync, cuMemPrefetchAsync_v2, __VA_ARGS__)
#define cuGraphAddNode(...) __SIMT_5_OR_6(cuGraphAddNode, cuGraphAddNode_v2, __VA_ARGS__)
#define cuGraphGetEdges(...) __SIMT_4_OR_5(cuGraphGetEdges, cuGraphGetEdges_v2, __VA_ARGS__)
#define cuGraphAddDependencies(...) \
    __SIMT_4_OR_5(cuGraphAddDependencies, cuGraphAddDependencies_v2, __VA_ARGS__)
#define cuGraphRemoveDependencies(...) \
    __SIMT_4_OR_5(cuGraphRemoveDependencies, cuGraphRemoveDependencies_v2, __VA_ARGS__)
#define cuGraphNodeGetDependencies(...) \
    __SIMT_3_OR_4(cuGraphNodeGetDependencies, cuGraphNodeGetDependencies_v2, __VA_ARGS__)
#define cuGraphNodeGetDependentNodes(...) \
    __SIMT_3_OR_4(cuGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes_v2, __VA_ARGS__)
#define cuStreamGetCaptureInfo(...) \
    __SIMT_6_OR_7(cuStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v3, __VA_ARGS__)
#define cuStreamUpdateCaptureDependencies(...) \
    __SIMT_4_OR_5(cuStreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies_v2, __VA_ARGS__)
#endif
