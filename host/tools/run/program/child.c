#include "host/tools/run/program/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"

static const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};

static int spawn(char *const *command, const sigset_t *mask, pid_t *child) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause = posix_spawnp(child, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

// What the terminal sends has reached the child already.
static int wait_and_forward(pid_t child, const sigset_t *watched) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender;
        int signal_number = sigwaitinfo(watched, &sender);
        if (signal_number > 0 && signal_number != SIGCHLD && sender.si_code != SI_KERNEL)
            kill(child, signal_number);
    }
    // A signal to the whole group may be waiting here too.
    while (sigtimedwait(watched, NULL, &(struct timespec){0}) > 0) {
    }
    return status;
}

bool child_run(char *const *command, int *status, int *signal_number, Error *error) {
    sigset_t watched, before;
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        sigaddset(&watched, ending_signals[i]);
    // Were SIGCHLD ignored, the child would leave no status.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_BLOCK, &watched, &before);
    pid_t child = 0;
    int cause = spawn(command, &before, &child), end = cause ? 0 : wait_and_forward(child, &watched);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause == ENOENT && !strchr(command[0], '/') && access(command[0], X_OK) == 0)
        return error_set_as(error, ERROR_SYSTEM, "%s is not on PATH; for the file here, write ./%s",
                            command[0], command[0]);
    if (cause)
        return error_set_as(error, ERROR_SYSTEM, "cannot run %s: %s", command[0], strerror(cause));
    *signal_number = WIFSIGNALED(end) ? WTERMSIG(end) : 0;
    *status = *signal_number ? 128 + *signal_number : WEXITSTATUS(end);
    return true;
}
