// Functions of the host's in a stream. They run one at a time on a thread of their own, as with a GPU, since
// one may wait for the very thread that submitted it. A host event holds back the stream meanwhile.
#include <stdlib.h>
#include <time.h>

#include "base/alloc.h"
#include "base/thread.h"
#include "host/api/cuda/bugs/bugs.h"

// The call waits this long for its function, so that commands run in the same order from run to run.
enum { PATIENCE_NS = 20000000, SECOND_NS = 1000000000 };

typedef struct Job {
    CudaHostFunction host;
    DeviceEvent *done;
    struct Job *next;
} Job;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Job *first, *last; // whose turn has come; the first may be running
static bool has_thread;

static void run(const CudaHostFunction *host) {
    monitor_flush_output(&cuda_context.monitor);
    if (host->callback)
        host->callback(host->stream, cuda_fault(), host->data);
    else if (!cuda_fault())
        host->function(host->data);
}

static void *serve(void *unused) {
    cuda_thread()->runs_host_function = true;
    cuda_accept_faults();
    pthread_mutex_lock(&mutex);
    for (;;) {
        while (!first)
            pthread_cond_wait(&changed, &mutex);
        Job *job = first;
        pthread_mutex_unlock(&mutex);
        run(&job->host);
        device_host_event_end(job->done, false);
        device_event_release(job->done);
        pthread_mutex_lock(&mutex);
        first = job->next;
        free(job);
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

static void give_turn(void *job) {
    pthread_mutex_lock(&mutex);
    *(first ? &last->next : &first) = job;
    last = job;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

static void wait_briefly(const DeviceEvent *done) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += (limit.tv_nsec + PATIENCE_NS) / SECOND_NS;
    limit.tv_nsec = (limit.tv_nsec + PATIENCE_NS) % SECOND_NS;
    pthread_mutex_lock(&mutex);
    while (first && first->done == done && pthread_cond_timedwait(&changed, &mutex, &limit) == 0)
        continue;
    pthread_mutex_unlock(&mutex);
}

DeviceEvent *cuda_submit_host_function(DeviceSubmission submission, const CudaHostFunction *host) {
    pthread_t thread;
    has_thread = has_thread || thread_start(&thread, serve, NULL);
    if (!CUDA_REQUIRE(has_thread, cudaErrorMemoryAllocation,
                      "the system refuses a thread for host functions"))
        return NULL;
    Error error;
    Job *job = alloc_zeroed(1, sizeof *job);
    DeviceEvent *done = device_host_event_create(cuda_context.device, &error), *begun = NULL, *end = NULL;
    if (done) {
        *job = (Job){*host, device_event_hold(done), NULL};
        submission.context = job;
        submission.ended = give_turn;
        begun = device_submit_marker(&submission, DEVICE_MARKER_TELLS_HOST, &error);
    }
    if (begun) {
        wait_briefly(done);
        end = device_submit_marker(
            &(DeviceSubmission){submission.stream, (DeviceEvent *[]){begun, done}, .wait_count = 2},
            DEVICE_MARKER_ALONE, &error);
    } else {
        device_event_release(done);
        free(job);
    }
    device_event_release(begun);
    device_event_release(done);
    return cuda_submitted(end, &error);
}

void cuda_host_functions_in_child(void) {
    pthread_mutex_init(&mutex, NULL);
    pthread_cond_init(&changed, NULL);
    has_thread = false;
}
