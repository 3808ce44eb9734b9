#include "host/compare/isolate.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/os/os.h"

enum { KEPT_OUTPUT_BYTES = 1024, POLL_MS = 20, DYING_SECONDS = 2 };

// Shared with the child.
struct Isolation {
    _Atomic double stage_start_seconds;
    char stage[256];
    bool has_returned, has_succeeded;
    Error error;
};

typedef struct {
    pid_t id;
    int stream; // its output; -1 once that has ended
    char last_output[2 * KEPT_OUTPUT_BYTES + 1];
    size_t output_length;
    int status;
} Child;

void *isolate_share(size_t size_bytes, Error *error) {
    void *pages = mmap(NULL, MAX(size_bytes, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED)
        return pages;
    error_set_as(error, ERROR_OUT_OF_MEMORY, "there is no memory for %zu bytes to share with the device",
                 size_bytes);
    return NULL;
}

void isolate_unshare(void *pages, size_t size_bytes) {
    if (pages)
        munmap(pages, MAX(size_bytes, 1));
}

void isolate_stage(Isolation *isolation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(isolation->stage, sizeof isolation->stage, format, arguments);
    va_end(arguments);
    isolation->stage_start_seconds = clock_seconds();
}

// The child dies with its parent, runs none of its handlers, and leaves no core file.
static void become_child(int output) {
    static const int signals[] = {SIGINT, SIGTERM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        (void)signal(signals[i], SIG_DFL);
    os_end_with_parent();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
}

static void keep_output(Child *child) {
    if (child->output_length > KEPT_OUTPUT_BYTES) {
        memmove(child->last_output, child->last_output + child->output_length - KEPT_OUTPUT_BYTES,
                KEPT_OUTPUT_BYTES);
        child->output_length = KEPT_OUTPUT_BYTES;
    }
    ssize_t count = read(child->stream, child->last_output + child->output_length, KEPT_OUTPUT_BYTES);
    if (count > 0)
        child->output_length += (size_t)count;
    else if (count == 0 || errno != EINTR)
        child->stream = -1;
}

// A process that the driver started may keep the stream open, so silence is reason enough to look.
static bool has_ended_soon(Child *child) {
    struct pollfd stream = {.fd = child->stream, .events = POLLIN};
    if (poll(&stream, 1, child->stream < 0 ? 1 : POLL_MS) <= 0)
        return waitpid(child->id, &child->status, WNOHANG) != 0;
    keep_output(child);
    return false;
}

// A process that is stuck inside a kernel driver may never die, and is then left behind.
static bool ends_in_time(Child *child, const Isolation *isolation, unsigned limit_seconds) {
    while (clock_seconds() < isolation->stage_start_seconds + limit_seconds) {
        if (has_ended_soon(child))
            return true;
    }
    kill(child->id, SIGKILL);
    double deadline = clock_seconds() + DYING_SECONDS;
    while (!has_ended_soon(child) && clock_seconds() < deadline)
        continue;
    return false;
}

static bool report_death(Child *child, const char *stage, Error *error) {
    if (WIFSIGNALED(child->status))
        error_set(error, "the driver crashed while %s (%s)", stage, strsignal(WTERMSIG(child->status)));
    else
        error_set(error, "the driver ended its process while %s (exit status %d)", stage,
                  WEXITSTATUS(child->status));
    while (child->output_length && isspace((unsigned char)child->last_output[child->output_length - 1]))
        child->output_length--;
    if (child->output_length)
        error_reword(error, "%s; its last output was:\n%.*s", error->message, (int)child->output_length,
                     child->last_output);
    return false;
}

static bool supervise(Child *child, Isolation *isolation, unsigned limit_seconds, Error *error) {
    bool is_in_time = ends_in_time(child, isolation, limit_seconds);
    isolation->stage[sizeof isolation->stage - 1] = '\0';
    isolation->error.message[sizeof isolation->error.message - 1] = '\0';
    if (isolation->has_returned)
        return isolation->has_succeeded || error_set(error, "%s", isolation->error.message);
    if (is_in_time)
        return report_death(child, isolation->stage, error);
    return error_set(
        error,
        "the driver did not answer within %u s while %s, and was stopped; --device-timeout allows longer",
        limit_seconds, isolation->stage);
}

static bool run_child(IsolatedWork *work, void *context, Isolation *isolation, unsigned limit_seconds,
                      Error *error) {
    int pipe_ends[2];
    if (!os_pipe(pipe_ends))
        return error_set_as(error, ERROR_SYSTEM, "cannot start a process for the driver: %m");
    Child child = {.id = fork(), .stream = pipe_ends[0]};
    if (child.id == 0) {
        become_child(pipe_ends[1]);
        isolation->has_succeeded = work(context, isolation, &isolation->error);
        isolation->has_returned = true;
        _exit(0);
    }
    close(pipe_ends[1]);
    bool has_succeeded = child.id > 0
                             ? supervise(&child, isolation, limit_seconds, error)
                             : error_set_as(error, ERROR_SYSTEM, "cannot start a process for the driver: %m");
    close(pipe_ends[0]);
    return has_succeeded;
}

bool isolate_run(IsolatedWork *work, void *context, unsigned limit_seconds, Error *error) {
    Isolation *isolation = isolate_share(sizeof *isolation, error);
    if (!isolation)
        return false;
    isolate_stage(isolation, "starting");
    bool has_succeeded = run_child(work, context, isolation, limit_seconds, error);
    isolate_unshare(isolation, sizeof *isolation);
    return has_succeeded;
}
