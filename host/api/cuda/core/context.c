// The life of the context: its start, resets, forks and the end of the process.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/api/cuda/bugs/bugs.h"
#include "host/api/cuda/managed_variables.h"
#include "host/device/numeric.h"

enum { PRINT_BUFFER_BYTES = 8650752, PENDING_LAUNCH_COUNT = 2048, L2_FETCH_BYTES = 64 }; // an H100's

CudaContext cuda_context;

static Gpu gpu; // the profile, with the limits that the program has set
static atomic_bool has_started;
static pid_t starter;
static int exit_status;
typedef void Release(void);
static LIST(Release *) releases;

static void restore_settings(void) {
    const Gpu *profile = &cuda_context.monitor.setup.gpu;
    size_t *limits = cuda_context.limits;
    limits[cudaLimitStackSize] = profile->stack_bytes;
    limits[cudaLimitPrintfFifoSize] = PRINT_BUFFER_BYTES;
    limits[cudaLimitMallocHeapSize] = profile->heap_bytes;
    limits[cudaLimitDevRuntimePendingLaunchCount] = PENDING_LAUNCH_COUNT;
    limits[cudaLimitMaxL2FetchGranularity] = L2_FETCH_BYTES;
    limits[cudaLimitPersistingL2CacheSize] = 0;
    cuda_context.device_flags = cudaDeviceMapHost;
    cuda_context.cache_choice = cudaFuncCachePreferNone;
    cuda_context.has_used_heap = false;
    gpu = *profile;
}

void cuda_apply_limits(void) {
    gpu.heap_bytes = (uint32_t)MIN(cuda_context.limits[cudaLimitMallocHeapSize], UINT32_MAX);
    gpu.stack_bytes = (uint32_t)cuda_context.limits[cudaLimitStackSize];
}

// A call may start a compiler, and so fork with the lock held.
static void before_fork(void) {
    if (!cuda_call())
        cuda_lock();
}

static void after_fork(void) {
    if (!cuda_call())
        cuda_unlock();
}

static void in_child(void) {
    cuda_host_functions_in_child();
    after_fork();
}

static void note_exit(int status, void *unused) {
    (void)unused;
    exit_status = status;
    device_finish(cuda_context.device);
}

// This comes after the destructors of the program and of its libraries, which may still free memory. A
// program that gives up has no duty to.
__attribute__((destructor)) static void conclude(void) {
    if (!has_started || getpid() != starter || !cuda_try_lock())
        return;
    device_finish(cuda_context.device);
    monitor_flush_output(&cuda_context.monitor);
    cuda_report_unread_errors();
    if (!exit_status && !cuda_fault())
        cuda_report_leaks();
    cuda_unlock();
}

static void try_to_start(void *error) {
    Monitor *monitor = &cuda_context.monitor;
    monitor->serves_cuda = true;
    if (!monitor_start(monitor, error))
        return;
    cuda_context.device = monitor->device;
    cuda_context.gpu = &gpu;
    restore_settings();
    starter = getpid();
    pthread_atfork(before_fork, after_fork, in_child);
    on_exit(note_exit, NULL);
    cuda_watch_host();
    has_started = true;
}

static void start(void) {
    Error error;
    if (!numeric_catch(try_to_start, &error, &error) || !has_started)
        monitor_say("the device is not available: %s", error.message);
}

bool cuda_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return has_started;
}

bool cuda_has_started(void) {
    return has_started;
}

const Gpu *simt_cuda_gpu(void) {
    return cuda_start() ? cuda_context.gpu : NULL;
}

bool cuda_capture_permits(CudaCaptureRisk risk, CudaStream *stream, CudaEvent *event) {
    return !cuda_context.capture_hooks || cuda_context.capture_hooks->permits(risk, stream, event);
}

void cuda_at_reset(void (*release)(void)) {
    for (uint32_t i = 0; i < releases.count; i++) {
        if (releases.items[i] == release)
            return;
    }
    LIST_PUSH(NULL, releases, release);
}

bool cuda_reset(void) {
    if (!cuda_wait_for_device() && !cuda_known_fault())
        return false;
    cuda_thread()->call->status = cudaSuccess;
    for (uint32_t i = releases.count; i--;)
        releases.items[i]();
    cuda_streams_destroy_all();
    cuda_forget_modules();
    cuda_free_all();
    restore_settings();
    cuda_reset_fault();
    return cuda_bind_managed_variables();
}
