// What the kinds of command share. A command and the event of its end are one object.
#pragma once

#include "host/device/commands/order.h"
#include "host/device/stream.h"

typedef DeviceEvent Command;

typedef struct {
    // Sets the duration, and fills in the report. It may unwind. NULL for a command that does nothing.
    bool (*run)(Command *command, DeviceReport *report, Error *error);
    // Frees what the command owns, whether or not it ran. May be NULL.
    void (*release)(Command *command);
} CommandKind;

// One command's wait for one event.
typedef struct Dependency {
    Command *command;
    DeviceEvent *event;      // held
    bool shares_failure;     // the command named the event, and did not only come after it in a stream
    struct Dependency *next; // among those that wait for this event to be queued
} Dependency;

// The parts of a GPU that work at the same time. Only CUDA's copies use any but the first.
typedef enum { ENGINE_COMPUTE, ENGINE_TO_DEVICE, ENGINE_TO_HOST, ENGINE_COUNT } Engine;

// The first member of each kind of command. What changes is guarded by the device's mutex.
struct DeviceEvent {
    Device *device;
    atomic_uint holds;
    DeviceStatus status;
    ErrorCode error_code;
    DeviceTimes times;
    OrderClock clock; // the commands that it is ordered after, and once it is queued itself too
    OrderPlace place;

    const CommandKind *kind;     // NULL for a host event
    DeviceSubmission submission; // without its wait list
    bool is_barrier;             // all later commands of its stream follow it
    bool follows_stream;         // it follows all earlier commands of its stream
    bool follows_device;         // it is ordered after every command that was queued before it
    bool is_live;                // a launch whose kernel may talk with the host while it runs
    bool is_abandoned;           // it was running when the process forked, and this is the child
    bool has_begun;
    bool is_wanted;         // the host has waited for it, or asked about it
    bool is_behind_running; // as of the last queue_can_pass
    bool signals_host;      // the host may learn of its progress without a call
    double duration_us;
    Engine engine;
    uint64_t submitted_ns; // the latest end that the host had waited for by then
    Findings findings;     // of a command that is no launch

    Dependency *dependencies;
    uint32_t dependency_count, unqueued_count;
    Dependency *first_dependent, *last_dependent;
    uint64_t ticket;        // its number in the queue, from 1; 0 until it is queued
    Command *next;          // in the queue
    Command *passed;        // while it runs: the live launch that has let it pass, or NULL
    Command *older, *newer; // among its stream's commands, or the host events, that have not ended
};

struct DeviceStream {
    Device *device;
    DeviceStreamOptions options;
    atomic_uint holds;                     // the caller's, and one for each command that has not ended
    Command *newest;                       // of the commands that have not ended
    Command *barrier;                      // the newest of them that later ones must wait for, or NULL
    OrderClock ended_clock, barrier_clock; // of all that have ended, and of the barriers among them
    uint64_t failure_count;
    uint64_t end_ns; // of the last that has ended, if it is in order
};

// Zeroed. NULL on an error; this does not unwind.
void *command_allocate(size_t count, size_t size_bytes, Error *error);
// Zeroed but for what the submission says. NULL on an error.
void *command_create(const DeviceSubmission *submission, const CommandKind *kind, size_t size_bytes,
                     Error *error);
// Takes over the command, and returns its event. NULL on an error.
DeviceEvent *command_submit(const DeviceSubmission *submission, Command *command, Error *error);
// For one that will not be submitted after all.
void command_discard(Command *command);
