// What a kernel's fault does to later calls. A GPU stops the kernel and loses its context: from the first
// call that waits, every call that needs the device returns the error. Programs see the same here, but only
// of faults that a GPU would certainly raise. So that there are still findings for the rest of the program,
// such calls go on doing their work behind the error, except what the host could see of it: copies to the
// host and the output of kernels.
#include <string.h>

#include "host/api/cuda/core/core.h"

static _Atomic cudaError_t fault;
static _Atomic uint64_t faulty_launch; // its number, or 0 for another command
static cudaError_t known_fault;

// The message of an assertion is its condition.
static bool is_trap(const char *message) {
    return strstr(message, "_trap()") || strcmp(message, "trap") == 0 || strcmp(message, "brkpt") == 0;
}

static cudaError_t error_of(const Finding *finding) {
    switch (finding->kind) {
    case FINDING_ASSERTION: return is_trap(finding->message) ? cudaErrorLaunchFailure : cudaErrorAssert;
    case FINDING_MISALIGNED: return cudaErrorMisalignedAddress;
    case FINDING_STACK_OVERFLOW: return cudaErrorIllegalAddress;
    case FINDING_HANG: return cudaErrorLaunchTimeout;
    default: return finding->is_fatal ? cudaErrorIllegalAddress : cudaSuccess;
    }
}

void cuda_note_outcome(void *unused, DeviceReport *report) {
    (void)unused;
    cudaError_t error = report->error ? cudaErrorLaunchFailure : cudaSuccess;
    LIST_EACH (finding, report->findings->list)
        error = error || finding->is_warning ? error : error_of(finding);
    if (!error && report->outcome && !report->outcome->result.is_complete)
        error = cudaErrorLaunchTimeout;
    if (!error || fault)
        return;
    faulty_launch = report->number;
    fault = error;
    cuda_context.monitor.mutes_kernels = true;
}

cudaError_t cuda_fault(void) {
    return fault;
}

bool cuda_learn_of_fault(void) {
    monitor_flush_output(&cuda_context.monitor);
    if (fault && !known_fault && faulty_launch && !cuda_context.monitor.setup.options.no_api_errors)
        monitor_say("launch %llu would have faulted on a GPU, so calls now return %s",
                    (unsigned long long)faulty_launch, cudaGetErrorName(fault));
    known_fault = fault;
    return !known_fault || cuda_fail_quietly(known_fault);
}

cudaError_t cuda_known_fault(void) {
    return known_fault;
}

// Not even a reset gives a process its GPU back.
void cuda_reset_fault(void) {
    if (fault)
        fault = known_fault = cudaErrorDevicesUnavailable;
}
