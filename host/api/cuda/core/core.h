// What the files of core/, bugs/ and runtime/ share beyond context.h.
#pragma once

#include "host/api/cuda/context.h"

// call.c

typedef struct {
    CudaCall *call; // the innermost
    cudaError_t last_error;
    bool has_unread_launch; // see bugs/unread_errors.c
    bool runs_host_function;
    struct CudaConfiguration *configurations; // of the <<<>>> whose arguments are being evaluated
    const HostSite *launch_site;              // of the one whose kernel is being launched
    CudaStream *own_stream;                   // a reset may have destroyed it
    unsigned long long own_stream_id;
} CudaThread;

CudaThread *cuda_thread(void);
bool cuda_try_lock(void);

// faults.c

// For the thread that runs a command: keeps the error that a GPU would raise, if any.
void cuda_note_outcome(void *unused, DeviceReport *report);
// Whether or not the host has learnt of it.
cudaError_t cuda_fault(void);
// The host has waited, and so gets what kernels have printed, and learns of a fault. False, with the call
// failed, if there is one.
bool cuda_learn_of_fault(void);
// What calls return once it has; otherwise cudaSuccess.
cudaError_t cuda_known_fault(void);
void cuda_reset_fault(void);

// context.c
bool cuda_has_started(void);
// Gives launches the limits that the program has set.
void cuda_apply_limits(void);

// memory.c
void cuda_free_in_stream(CudaStream *stream, CudaAllocation *allocation);
void cuda_each_allocation(void (*visit)(CudaAllocation *allocation, void *context), void *context);
void cuda_free_all(void);
// Also a freed one, or one that the address is only near. The caller drops it.
MemoryAllocation *cuda_memory_near(const void *pointer);
// Whether the address is of the kind that cudaMalloc gives, whatever lies there.
bool cuda_is_device_address(const void *pointer);

// runtime/pools.c
void cuda_pool_give_back(cudaMemPool_t pool, size_t size_bytes);

// functions.c
// The launch, but for its arguments. It fails where a GPU would refuse the shape.
bool cuda_prepare_launch(const CudaLaunch *described, Launch *launch);
// With no checks, for a block of this size.
Launch cuda_launch_of(const CudaFunction *function, uint32_t block_size);
// The program that a GPU would run.
const IsaProgram *cuda_program(const Launch *launch);
size_t cuda_max_dynamic_shared_bytes(const CudaFunction *function, const IsaProgram *program);
void cuda_forget_modules(void);

// launch.c, transfers.c and host_functions.c. The caller releases the result.
DeviceEvent *cuda_submit_launch(DeviceSubmission submission, const CudaLaunch *described);
DeviceEvent *cuda_submit_copy(DeviceSubmission submission, const CudaCopy *copy);
DeviceEvent *cuda_submit_fill(DeviceSubmission submission, const CudaFill *fill);
DeviceEvent *cuda_submit_work(DeviceSubmission submission, const SimtCudaWork *work);
DeviceEvent *cuda_submit_host_function(DeviceSubmission submission, const CudaHostFunction *host);
void cuda_host_functions_in_child(void);
// Fails the call if there is no event.
DeviceEvent *cuda_submitted(DeviceEvent *event, const Error *error);
bool cuda_check_copy(const CudaCopy *copy);
bool cuda_check_fill(const CudaFill *fill);

// streams.c
CudaStream *cuda_stream_create(unsigned flags, int priority);
void cuda_stream_destroy(CudaStream *stream);
void cuda_streams_destroy_all(void);
// What a wait for the stream waits for, which may be NULL.
bool cuda_stream_end(CudaStream *stream, DeviceEvent **end);
// Fails with cudaErrorNotReady unless it has ended. It may be NULL.
bool cuda_query(DeviceEvent *event);
bool cuda_device_is_idle(void);
bool cuda_has_several_streams(void);

// sites.c. The innermost line of the user's own on this thread's stack, even from a signal handler.
const HostSite *cuda_find_site(void);
