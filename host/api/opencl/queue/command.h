// Commands and when they run. No thread is kept for them: a command runs inside the call that makes it ready.
// That is its clEnqueue, unless it waits for a user event or for another thread's command.
#pragma once

#include "host/api/opencl/queue/event.h"
#include "host/api/opencl/queue/queue.h"

typedef struct Command Command;

// Runs under the device lock, and sets the duration. Returns CL_COMPLETE or an error code.
typedef cl_int CommandRun(Command *command);
// Drops what the command holds, whether or not it ran.
typedef void CommandRelease(Command *command);

// The first member of each kind of command.
struct Command {
    CommandRun *run;
    CommandRelease *release;
    const char *call_name;
    cl_event event;
    double duration_us;
    OrderClock clock; // the commands that it is ordered after, and while it runs itself too
    OrderPlace place;

    uint32_t awaited_count;
    bool is_barrier, is_doomed; // doomed: an event of its wait list failed
    Command *older, *newer;     // in its queue
    Command *next_ready;
};

// The parameters that every clEnqueue call has.
typedef struct {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool is_blocking;
} Submission;

bool command_check(Call *call, const Submission *submission);
// Zeroed. Either function may be NULL.
void *command_create(size_t size_bytes, CommandRun *run, CommandRelease *release);
// Takes over the command. False when it was blocking, and failed.
bool command_submit(Call *call, const Submission *submission, Command *command);
// Also runs the commands that waited for it.
void command_end_user_event(cl_event event, cl_int status);
