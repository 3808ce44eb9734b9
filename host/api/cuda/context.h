// The one context of a process, and what the runtime, the driver API, graphs, textures and HIP share of it.
// All of this is for use within a call (call.h), whose lock guards it. A function that returns false or NULL
// has failed the call.
//
// Streams are eager: an operation has normally run by the time that its call returns. What the program has
// ordered is kept all the same, and the checks go by that.
#pragma once

#include "host/api/cuda/call.h"
#include "host/api/cuda/registry.h"
#include "host/api/cuda/work.h"
#include "host/device/stream.h"

typedef struct CUstream_st CudaStream;
typedef struct CUevent_st CudaEvent;
typedef struct CUfunc_st CudaFunction;
typedef struct CudaOperation CudaOperation;

// What a call is about to do that a capture may forbid.
typedef enum {
    CUDA_WAITS_FOR_STREAM, // or asks about it; with the stream
    CUDA_WAITS_FOR_EVENT,  // likewise, with the event
    CUDA_TIMES_EVENT,      // with the event
    CUDA_WAITS_FOR_DEVICE,
    CUDA_USES_LEGACY_STREAM,
    CUDA_ALLOCATES_OR_FREES, // outside any stream
    CUDA_DESTROYS_STREAM,    // with the stream
} CudaCaptureRisk;

// The graph code sets these when a capture first begins. Each but the last takes the place of the operation,
// where the stream has a `capture`; `wait` also where only the event has one.
typedef struct {
    bool (*submit)(CudaStream *stream, const CudaOperation *operation);
    bool (*record)(CudaStream *stream, CudaEvent *event, unsigned flags);
    bool (*wait)(CudaStream *stream, CudaEvent *event, unsigned flags);
    bool (*allocate)(CudaStream *stream, void **pointer, size_t size_bytes);
    bool (*free)(CudaStream *stream, void *pointer);
    bool (*permits)(CudaCaptureRisk risk, CudaStream *stream, CudaEvent *event);
} CudaCaptureHooks;

enum { CUDA_LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1 };

typedef struct {
    Monitor monitor;
    Device *device;
    const Gpu *gpu;
    const CudaCaptureHooks *capture_hooks;
    size_t limits[CUDA_LIMIT_COUNT];
    unsigned device_flags;
    enum cudaFuncCache cache_choice;
    bool has_used_heap; // a kernel that calls malloc has been launched
} CudaContext;

extern CudaContext cuda_context;

// Starts the context if need be, for code that runs outside a call. False if it cannot be started.
bool cuda_start(void);
bool cuda_capture_permits(CudaCaptureRisk risk, CudaStream *stream, CudaEvent *event);
// `release` comes at each cudaDeviceReset, once the device is idle and before its memory is freed.
void cuda_at_reset(void (*release)(void));
bool cuda_reset(void);
void cuda_get_properties(struct cudaDeviceProp *properties);

// Handles: the objects that the program may name. `kind` is a word for messages: "event".
void cuda_handle_add(const char *kind, void *object);
void cuda_handle_remove(const void *object);
bool cuda_handle_is(const char *kind, const void *object);
// Fails with cudaErrorInvalidResourceHandle unless it is one.
bool cuda_handle_check(const char *kind, const void *object);
// Calls `destroy`, which must remove the handle, for each of a kind.
void cuda_handles_destroy(const char *kind, void (*destroy)(void *object));

// Memory.

typedef enum {
    CUDA_DEVICE_MEMORY,
    CUDA_MANAGED_MEMORY,
    CUDA_PINNED_MEMORY,
    CUDA_REGISTERED_MEMORY,
    CUDA_ARRAY_MEMORY, // device memory that cudaFree refuses
} CudaMemoryKind;

typedef struct CudaAllocation {
    MemoryAllocation *memory;
    CudaMemoryKind kind;
    unsigned flags;
    const char *call_name;
    const HostSite *site;
    cudaMemPool_t pool;       // that it came from, or NULL
    struct CUctx_st *context; // the driver's, in which it was made
    bool is_kept_by_owner;    // something of ours frees it, so it is no leak of the program's
    struct CudaAdvice *advice;
} CudaAllocation;

// The size is not 0. `host_bytes` is for registered memory.
CudaAllocation *cuda_allocate(CudaMemoryKind kind, size_t size_bytes, void *host_bytes);
// The same, at an address that may be given, and for an operation's call and site; NULL means this call's.
CudaAllocation *cuda_allocate_as(CudaMemoryKind kind, MemoryRequest request, const CudaOperation *maker);
// Frees it after the submission's waits. The caller releases the result.
DeviceEvent *cuda_submit_free(DeviceSubmission submission, CudaAllocation *allocation);
// Frees those that were made in one of the driver's contexts, but for what has an owner of ours.
void cuda_free_context(const struct CUctx_st *context);
// It takes effect after the operations that can run by now; cudaFree waits for the device first.
void cuda_free(CudaAllocation *allocation);
// The live allocation that holds the address, or NULL, which is no failure. Variables have none.
CudaAllocation *cuda_allocation_at(const void *pointer);
// The same for variables too, and for the blocks that kernels allocate. The caller drops the result.
MemoryAllocation *cuda_memory_at(const void *pointer);
// The memory of a module's variable. It lasts until the module's `variables` are destroyed, as a reset does.
MemoryAllocation *cuda_variable(RegistryVariable variable);
// The address of `size_bytes` at an offset in the variable that the host calls `symbol`.
void *cuda_symbol_address(const void *symbol, size_t offset_bytes, size_t size_bytes);

static inline void *cuda_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

// Kernels. A function is a handle of the kind "function".

struct CUfunc_st {
    RegistryKernel kernel;
    int max_dynamic_shared_bytes; // -1 until the program sets it
    int shared_carveout;
    bool was_launched;
    const void *host_name; // as host code names it; NULL unless it has
};

// `handle` is a kernel as host code names it, or a CudaFunction.
CudaFunction *cuda_function(const void *handle);
// The same one each time.
CudaFunction *cuda_function_of(RegistryKernel kernel);
const IsaSignature *cuda_function_signature(const CudaFunction *function);
// Destroys a module's functions and variables, once the device is idle.
void cuda_forget_module(RegistryModule *module);
// The arguments of the source, and the bytes of each that the kernel reads.
uint32_t cuda_argument_count(const CudaFunction *function);
size_t cuda_argument_bytes(const CudaFunction *function, uint32_t index);

// Operations: what a stream or a graph does. One only describes; its pointers are looked up at each
// submission.

typedef enum {
    CUDA_MARKER,
    CUDA_LAUNCH,
    CUDA_COPY,
    CUDA_FILL,
    CUDA_HOST_FUNCTION,
    CUDA_WORK, // of a library
} CudaOperationKind;

typedef struct {
    const void *pointer;   // to the first byte
    size_t pitch_bytes[2]; // from row to row, and from slice to slice; unused where there is only one
} CudaRegion;

typedef struct {
    CudaFunction *function;
    dim3 grid, block;
    size_t shared_bytes;
    void **arguments; // points at each argument of the source
    bool is_cooperative;
} CudaLaunch;

typedef struct {
    CudaRegion to, from;
    size_t size[3]; // bytes, rows and slices
    enum cudaMemcpyKind kind;
} CudaCopy;

typedef struct {
    CudaRegion to;
    size_t size[3];
    uint32_t value, value_bytes; // 1, 2 or 4 of them
} CudaFill;

// One of the two is set.
typedef struct {
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t stream; // for the callback
    void *data;
} CudaHostFunction;

struct CudaOperation {
    CudaOperationKind kind;
    const char *call_name; // NULL for that of the call that submits it; likewise the next
    const HostSite *site;
    union {
        CudaLaunch launch;
        CudaCopy copy;
        CudaFill fill;
        CudaHostFunction host;
        SimtCudaWork work;
    };
};

// A copy with its own arguments and ranges, from the arena, and with its call's name and site filled in.
CudaOperation cuda_operation_copy(Arena *arena, const CudaOperation *operation);
// Refuses what a submission would refuse whatever memory is allocated: a block that is too large, say.
bool cuda_operation_check(const CudaOperation *operation);
bool cuda_describe_copy_3d(const struct cudaMemcpy3DParms *parameters, CudaCopy *copy);

// Streams and events. They are handles of the kinds "stream" and "event".

struct CUstream_st {
    DeviceStream *commands;
    DeviceEvent *last; // of its commands; NULL before the first
    unsigned flags;
    int priority;
    unsigned long long id;
    cudaLaunchAttributeValue access_window, sync_policy;
    bool is_ahead_of_legacy; // it has commands that the legacy stream has not yet waited for
    void *capture;           // the graph code's; NULL unless it is being captured
};

struct CUevent_st {
    DeviceEvent *recorded; // NULL until it is
    unsigned flags;
    void *capture; // the graph code's. A record outside a capture clears it
};

// Resolves 0, cudaStreamLegacy and cudaStreamPerThread too.
CudaStream *cuda_stream(cudaStream_t handle);
bool cuda_stream_is_legacy(const CudaStream *stream);

// Captures or submits it, as the ...Async calls do.
bool cuda_submit(cudaStream_t handle, const CudaOperation *operation);
// Submits a copy or a fill to the default stream, and waits where cudaMemcpy and cudaMemset do.
bool cuda_submit_plain(const CudaOperation *operation);
// Submits it after other events too, under the legacy stream's rules. Its end is then `stream->last`.
bool cuda_submit_after(CudaStream *stream, DeviceEvent *const *waits, uint32_t wait_count,
                       const CudaOperation *operation);
// The same with no rules, for a graph's nodes. The stream should be eager. The caller releases the result.
DeviceEvent *cuda_submit_to(DeviceStream *stream, DeviceEvent *const *waits, uint32_t wait_count,
                            const CudaOperation *operation);

// These give up the lock while they wait. The event may be NULL. They fail once a kernel has faulted.
bool cuda_wait(DeviceEvent *event);
bool cuda_wait_for_device(void);
