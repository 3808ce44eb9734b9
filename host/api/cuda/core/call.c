#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host/api/cuda/bugs/bugs.h"
#include "host/api/cuda/driver/current.h"

const CudaApi cuda_runtime_api = {cudaGetErrorName, true};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// In this model a thread's first use allocates nothing, even after a dlopen or in a signal handler.
static _Thread_local CudaThread thread __attribute__((tls_model("initial-exec")));

CudaThread *cuda_thread(void) {
    return &thread;
}

void cuda_lock(void) {
    pthread_mutex_lock(&mutex);
}

bool cuda_try_lock(void) {
    return pthread_mutex_trylock(&mutex) == 0;
}

void cuda_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool cuda_enter(CudaCall *call, const CudaApi *api, const char *name, CudaCallKind kind) {
    call->api = api;
    call->name = name;
    call->kind = kind;
    call->status = cudaSuccess;
    call->cause_format = NULL;
    call->site = NULL;
    call->is_launch = false;
    call->outer = thread.call;
    bool has_started = cuda_start();
    if (!call->outer)
        cuda_lock();
    if (!call->outer && api->keeps_last_error)
        driver_note_runtime_call();
    thread.call = call;
    unwind_point_push(&call->point);
    return has_started || cuda_fail_quietly(cudaErrorInitializationError);
}

static void tell_user(const CudaCall *call) {
    const HostSite *site = call->site ? call->site : cuda_find_site();
    char line[sizeof call->cause + 512];
    snprintf(line, sizeof line, "%.300s: %s: %s: %s", site->text,
             call->is_launch ? "the launch failed" : call->name, call->api->status_name(call->status),
             call->cause);
    monitor_note_failed_call(&cuda_context.monitor, call->name, call->cause_format, line);
}

cudaError_t cuda_leave(CudaCall *call) {
    unwind_point_pop(&call->point);
    thread.call = call->outer;
    if (call->kind == CUDA_USES_DEVICE && cuda_known_fault()) {
        call->status = cuda_known_fault();
        call->cause_format = NULL;
    }
    if (call->outer) {
        if (call->status) {
            call->outer->status = call->status;
            call->outer->cause_format = call->cause_format;
            memcpy(call->outer->cause, call->cause, sizeof call->cause);
        }
        return call->status;
    }
    if (call->status && call->cause_format) {
        tell_user(call);
        if (call->is_launch)
            cuda_note_failed_launch(call);
    }
    if (call->status && call->status != cudaErrorNotReady && call->api->keeps_last_error)
        thread.last_error = call->status;
    cuda_unlock();
    return call->status;
}

CudaCall *cuda_call(void) {
    CudaCall *call = thread.call;
    while (call && call->outer)
        call = call->outer;
    return call;
}

const HostSite *cuda_call_site(void) {
    CudaCall *call = cuda_call();
    if (!call->site)
        call->site = cuda_find_site();
    return call->site;
}

void cuda_refuse(cudaError_t status, const char *format, ...) {
    CudaCall *call = thread.call;
    call->status = status;
    call->cause_format = format;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(call->cause, sizeof call->cause, format, arguments);
    va_end(arguments);
}

bool cuda_fail_quietly(cudaError_t status) {
    thread.call->status = status;
    thread.call->cause_format = NULL;
    return false;
}

void cuda_fail_for_memory(void) {
    cuda_refuse(cudaErrorMemoryAllocation, "the host has run out of memory");
}

bool cuda_fail_for(cudaError_t status, const Error *error) {
    return CUDA_FAIL(error->code == ERROR_OUT_OF_MEMORY ? cudaErrorMemoryAllocation : status, "%.1000s",
                     error->message);
}

bool cuda_check_device(int device) {
    return CUDA_REQUIRE(device == 0, cudaErrorInvalidDevice, "there is no device %d; simt has one, number 0",
                        device);
}

bool cuda_check_flags(unsigned flags, unsigned known) {
    return CUDA_REQUIRE(!(flags & ~known), cudaErrorInvalidValue, "the flags 0x%x have no meaning here",
                        flags & ~known);
}

cudaError_t cudaPeekAtLastError(void) {
    if (thread.has_unread_launch)
        cuda_note_error_read();
    return thread.last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    thread.last_error = cudaSuccess;
    return error;
}

void simt_cuda_note_failed_call(const char *call_name, const char *cause, const char *line) {
    char placed[2048];
    snprintf(placed, sizeof placed, "%.300s: %s", cuda_find_site()->text, line);
    cuda_start();
    monitor_note_failed_call(&cuda_context.monitor, call_name, cause, placed);
}
