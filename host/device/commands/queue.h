// A device's one queue of commands, and the threads that run them.
#pragma once

#include <pthread.h>

#include "host/device/commands/command.h"

// The mutex guards all of this, and what changes in streams and events. It is held only briefly. Memory's
// contents, L2, the pool and the hazards' records belong to the thread that runs a command.
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed, has_work; // for the host's threads, and for the device's own
    Command *first, *last;            // queued, and not yet begun
    Command *running;
    pthread_t runner;
    DeviceEvent *host_events; // that have not ended
    uint64_t last_ticket;
    uint64_t engine_ns[ENGINE_COUNT]; // when each is free again
    OrderChains chains;
    OrderClock host_clock; // what the host has waited for, on any of its threads
    uint64_t host_ns;      // the latest end that the host has seen
    uint64_t awaited_ns;   // the same, where the program itself has waited or asked
    unsigned driver_count; // host threads that will run commands until their own has ended
    unsigned waiter_count; // those of them that nothing but its end will release
    bool is_polling_host;  // the running kernel is seen to wait for the host
    bool is_exiting, is_closing;
    bool has_thread;
    pthread_t thread;
} CommandQueue;

void queue_open(CommandQueue *queue);
// Ends all commands, and the thread.
void queue_close(Device *device);
// Waits for all that are queued.
void queue_drain(Device *device);

// These need the mutex.

// Starts the device's thread, if there is none yet.
bool queue_start_thread(Device *device);
// Queues a command whose dependencies all are, and then those that waited for it to be. For a host event that
// has ended, only the latter. Then runs or waits for them as their streams demand, which gives up the mutex.
void queue_add(DeviceEvent *event);
// Runs or waits for commands until this event has ended.
void queue_wait(DeviceEvent *event);
// Likewise up to a ticket, but only until a kernel is seen to wait for the host.
void queue_settle(Device *device, uint64_t last_ticket);
// The host asks whether it has, and may go on asking in place of a wait.
void queue_note_query(DeviceEvent *event);

// For the thread that runs a live launch, without the mutex.

void queue_note_polling(Device *device, bool is_polling_host);

typedef struct {
    bool is_waiting; // some thread, for some event
    bool is_exiting;
} QueueHost;

QueueHost queue_look_at_host(Device *device);
// Whether some queued command need not wait for the running one; or only such a command that the host wants.
bool queue_can_pass(Device *device, bool only_if_wanted);
// After that was true: runs the first queued command that need not.
void queue_let_pass(Device *device);

// Around a fork. The first takes the mutex, and the others give it up.
void queue_before_fork(CommandQueue *queue);
void queue_after_fork(CommandQueue *queue);
void queue_in_child(CommandQueue *queue);
