// A launch by <<<>>> returns nothing, so only the thread's last error tells that it failed. Each failure is
// kept until its thread reads that, and those that are left when the process ends are findings.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host/api/cuda/bugs/bugs.h"

typedef struct Failure {
    const CudaThread *thread;
    const HostSite *site;
    uint64_t count;
    const char *status_name;
    struct Failure *next;
    char cause[];
} Failure;

static Failure *failures;

void cuda_note_failed_launch(const CudaCall *call) {
    CudaThread *thread = cuda_thread();
    Failure **link = &failures;
    while (*link && ((*link)->site != call->site || (*link)->thread != thread))
        link = &(*link)->next;
    size_t cause_bytes = strlen(call->cause) + 1;
    if (!*link && (*link = malloc(sizeof **link + cause_bytes))) {
        **link = (Failure){thread, call->site, .status_name = call->api->status_name(call->status)};
        memcpy((*link)->cause, call->cause, cause_bytes);
    }
    if (*link)
        (*link)->count++;
    thread->has_unread_launch = true;
    cuda_watch_for_abort();
}

void cuda_note_error_read(void) {
    CudaThread *thread = cuda_thread();
    if (!thread->call)
        cuda_lock();
    for (Failure **link = &failures, *failure; (failure = *link);) {
        if (failure->thread == thread) {
            *link = failure->next;
            free(failure);
        } else {
            link = &failure->next;
        }
    }
    thread->has_unread_launch = false;
    if (!thread->call)
        cuda_unlock();
}

void cuda_report_unread_errors(void) {
    for (Failure *failure; (failure = failures); free(failure)) {
        failures = failure->next;
        CudaBug bug = {FINDING_API, .call_name = "cudaLaunchKernel", .site = failure->site,
                       .count = failure->count,
                       .advice = "Correct the launch, and check cudaGetLastError after each: "
                                 "cudaDeviceSynchronize does not return this error."};
        cuda_report(
            &bug,
            "the launch failed with %s, so its kernel never ran, and the program never read the error: %s",
            failure->status_name, failure->cause);
    }
}
