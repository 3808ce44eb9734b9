// NVTX. Its calls are notes for a profiler, and do nothing unless one is attached; simt attaches none.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

// clang-format off
typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
    NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE, NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;
typedef enum {
    NVTX_PAYLOAD_UNKNOWN, NVTX_PAYLOAD_TYPE_UNSIGNED_INT64, NVTX_PAYLOAD_TYPE_INT64, NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32, NVTX_PAYLOAD_TYPE_INT32, NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;
typedef union { const char *ascii; const wchar_t *unicode; nvtxStringHandle_t registered; } nvtxMessageValue_t;
typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union { uint64_t ullValue; int64_t llValue; double dValue; uint32_t uiValue; int32_t iValue; float fValue; } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __SIMT_NVTX(Result, name, result, ...) static inline Result nvtx##name(__VA_ARGS__) { return result; }
#define __SIMT_NVTX_MESSAGES(Result, name, result) \
    __SIMT_NVTX(Result, name##A, result, const char *message) \
    __SIMT_NVTX(Result, name##W, result, const wchar_t *message) \
    __SIMT_NVTX(Result, name##Ex, result, const nvtxEventAttributes_t *event) \
    __SIMT_NVTX(Result, Domain##name##Ex, result, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
#define __SIMT_NVTX_NAMES(Result, name, result, ...) \
    __SIMT_NVTX(Result, name##A, result, __VA_ARGS__, const char *text) \
    __SIMT_NVTX(Result, name##W, result, __VA_ARGS__, const wchar_t *text)

__SIMT_NVTX_MESSAGES(void, Mark, )
__SIMT_NVTX_MESSAGES(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
__SIMT_NVTX_MESSAGES(nvtxRangeId_t, RangeStart, 0)
__SIMT_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
__SIMT_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t domain)
__SIMT_NVTX(void, RangeEnd, , nvtxRangeId_t range)
__SIMT_NVTX(void, DomainRangeEnd, , nvtxDomainHandle_t domain, nvtxRangeId_t range)
__SIMT_NVTX(void, Initialize, , const void *reserved)
__SIMT_NVTX(nvtxDomainHandle_t, DomainCreateA, NULL, const char *text)
__SIMT_NVTX(nvtxDomainHandle_t, DomainCreateW, NULL, const wchar_t *text)
__SIMT_NVTX(void, DomainDestroy, , nvtxDomainHandle_t domain)
__SIMT_NVTX_NAMES(nvtxStringHandle_t, DomainRegisterString, NULL, nvtxDomainHandle_t domain)
__SIMT_NVTX_NAMES(void, DomainNameCategory, , nvtxDomainHandle_t domain, uint32_t category)
__SIMT_NVTX_NAMES(void, NameCategory, , uint32_t category)
__SIMT_NVTX_NAMES(void, NameOsThread, , uint32_t thread)
__SIMT_NVTX_NAMES(void, NameCudaDevice, , int device)
__SIMT_NVTX_NAMES(void, NameCudaStream, , const void *stream)
__SIMT_NVTX_NAMES(void, NameCudaEvent, , const void *event)
__SIMT_NVTX_NAMES(void, NameCuDevice, , int device)
__SIMT_NVTX_NAMES(void, NameCuContext, , const void *context)
__SIMT_NVTX_NAMES(void, NameCuStream, , const void *stream)
__SIMT_NVTX_NAMES(void, NameCuEvent, , const void *event)
#pragma GCC diagnostic pop
// clang-format on

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaStream nvtxNameCudaStreamA
