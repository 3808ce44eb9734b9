// A simulated GPU: its memory (allocation.h), its streams of commands (stream.h), its clock and its L2.
// Every API and every tool is a client of this. A process may have several devices, which share nothing, and
// any number of threads may use one. A forked child gets a copy that works.
//
// No call here unwinds (base/unwind.h): running out of memory is an error, and leaves the device usable.
#pragma once

#include "host/device/host_site.h"
#include "host/device/launch.h"

// What an observer hears of one command.
typedef struct {
    const char *call_name;      // as in DeviceSubmission
    const void *origin;         // likewise
    const HostSite *site;       // likewise
    const Launch *launch;       // NULL where the command is no launch
    LaunchOutcome *outcome;     // once a launch has run. To keep it, copy it and leave zeros
    Findings *findings;         // once the command has run; a launch's are those of its outcome
    const Error *error;         // where it could not be run
    const double *estimated_us; // of work that the host computed, once it has run; otherwise NULL
    uint64_t number;            // the observer's to write
} DeviceReport;

typedef void DeviceListener(void *context, DeviceReport *report);

// Each callback is optional. They come from the thread that runs the command, and never overlap. Memory is
// theirs to read meanwhile, and they must not wait for the device.
typedef struct {
    void *context;
    DeviceListener *launch_begins; // memory is as the launch will find it
    DeviceListener *launch_waits;  // once, when a kernel has waited some seconds for the host
    DeviceListener *command_ran;   // or could not be run
    // As ExecProgress.on_finding, so from any thread that simulates, and these calls may overlap.
    void (*finding_so_far)(void *context, const DeviceReport *report, const Finding *finding);
} DeviceObserver;

// All but the GPU may be zero.
typedef struct {
    Gpu gpu;
    unsigned thread_count; // that simulate; 0 for one on each core
    uint64_t memory_bytes; // the limit on all allocations together; 0 for none
    bool checks_commands;  // for hazards between commands, and for bytes that nothing has set
    bool no_timing;        // no launch will be timed, so copies need not pass through L2
    // Its program is CUDA's: findings speak of streams, copies cross a bus and overlap with kernels on the
    // clock, and host-visible memory is guarded (guard.h).
    bool serves_cuda;
    DeviceObserver observer;
} DeviceOptions;

// NULL on an error.
Device *device_create(const DeviceOptions *options, Error *error);
// Waits for the commands that can run, fails those that a host event still holds, and frees all allocations.
// Streams and events must have been released. Accepts NULL.
void device_destroy(Device *device);
const Gpu *device_gpu(const Device *device);
// For a caller that drives the executor itself, while no command runs. This one call may unwind.
Pool *device_pool(Device *device);

// Runs a launch after all commands that can run, and waits for it. On success the caller releases the
// outcome. A hang or a cancellation is a success whose result is not complete.
bool device_launch(Device *device, const Launch *launch, LaunchOutcome *outcome, Error *error);
// Waits for every command but those that a host event holds back.
void device_synchronize(Device *device);
// The same for a process that is exiting, and so will signal no kernel any more.
void device_finish(Device *device);
