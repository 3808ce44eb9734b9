#include "frontend/source/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/clock.h"
#include "base/os/os.h"
#include "base/prefix.h"
#include "base/unwind.h"

enum { MAX_LOG_BYTES = 1 << 20 };

// The rest of the environment could change what a compiler makes (CPATH) behind the cache's back.
static const char *const inherited_variables[] = {"PATH=", "HOME=", "TMPDIR=", "LD_LIBRARY_PATH="};

static void inherit_environment(char **environment) {
    for (size_t i = 0; i < COUNT_OF(inherited_variables); i++) {
        for (char **entry = environ; entry && *entry; entry++) {
            if (starts_with(*entry, inherited_variables[i])) {
                *environment++ = *entry;
                break;
            }
        }
    }
}

// Returns 0 or an errno value.
static int spawn(const Process *process, int output, pid_t *child) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO,
                                     process->input_path ? process->input_path : "/dev/null", O_RDONLY, 0);
    os_spawn_without_other_files(&files);

    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    char *environment[COUNT_OF(inherited_variables) + 1] = {0};
    inherit_environment(environment);
    int cause = posix_spawn(child, process->arguments[0], &files, &attributes,
                            (char *const *)process->arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

// False when the deadline comes before the end of the stream.
static bool collect(int stream, double deadline_seconds, Text *log) {
    for (double left_seconds; (left_seconds = deadline_seconds - clock_seconds()) > 0;) {
        if (poll(&(struct pollfd){.fd = stream, .events = POLLIN}, 1, (int)(left_seconds * 1000) + 1) <= 0)
            continue;
        char chunk[4096];
        ssize_t count = read(stream, chunk, sizeof chunk);
        if (count == 0 || (count < 0 && errno != EINTR))
            return true;
        if (count > 0 && log->length < MAX_LOG_BYTES)
            text_append(log, chunk, (size_t)count);
    }
    return false;
}

static ProcessEnd wait_for(pid_t child) {
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child)
        return PROCESS_UNKNOWN;
    if (WIFSIGNALED(status))
        return PROCESS_CRASHED;
    return WEXITSTATUS(status) == 0 ? PROCESS_SUCCEEDED : PROCESS_FAILED;
}

typedef struct {
    pid_t child;
    int stream;
} Running;

static void abandon(void *context) {
    const Running *running = context;
    kill(running->child, SIGKILL);
    wait_for(running->child);
    close(running->stream);
}

static bool finish(const Process *process, pid_t child, int stream, Text *log, ProcessEnd *end,
                   Error *error) {
    Running running = {child, stream};
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon, &running);
    bool is_in_time = collect(stream, clock_seconds() + process->limit_seconds, log);
    cleanup_pop(&cleanup);
    if (!is_in_time)
        kill(child, SIGKILL);
    *end = wait_for(child);
    return is_in_time || error_set_as(error, ERROR_SYSTEM, "%s was stopped at the limit of %u seconds",
                                      process->arguments[0], process->limit_seconds);
}

bool process_run(const Process *process, Text *log, ProcessEnd *end, Error *error) {
    int pipe_ends[2];
    if (!os_pipe(pipe_ends))
        return error_set_as(error, ERROR_SYSTEM, "cannot run %s: %m", process->arguments[0]);
    pid_t child = 0;
    int cause = spawn(process, pipe_ends[1], &child);
    close(pipe_ends[1]);
    bool has_ended =
        cause ? error_set_as(error, ERROR_SYSTEM, "cannot run %s: %s", process->arguments[0], strerror(cause))
              : finish(process, child, pipe_ends[0], log, end, error);
    close(pipe_ends[0]);
    return has_ended;
}
