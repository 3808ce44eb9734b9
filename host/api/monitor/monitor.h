// What every API gives a program that it hosts: a device that the SIMT_ variables describe, and all that the
// user is told of it. Findings and printf's output go out as they occur, the chosen launch is captured, and
// simt-run gets a journal for its report.
#pragma once

#include <pthread.h>

#include "host/api/monitor/environment.h"
#include "host/api/monitor/journal.h"
#include "host/device/device.h"
#include "sim/memory/table.h"

// The code that a kernel comes from. Give it to each launch as DeviceSubmission.origin.
typedef struct {
    const char *name;
    const SourceHeader *files; // for findings to quote
    uint32_t file_count;
    const char *options; // with which the one file gives the code; NULL where it takes more than that
    const Text *spirv;   // what a capture saves in that case
} MonitorSource;

enum { MONITOR_MAX_CAUSES = 1024 };

typedef struct {
    bool serves_cuda;          // set it before the start
    atomic_bool mutes_kernels; // what they print is dropped
    ProgramSetup setup;
    Journal journal;
    Device *device;
    uint64_t memory_bytes; // the device's

    Arena arena;
    KeyMap captured_counts; // by a hash of the kernel's symbol
    pthread_mutex_t mutex;  // for the arena, what is in it, and the next
    Text held_output;       // of CUDA's kernels, whose programs see it only when they wait
    KeyMap printed_findings;
    KeyMap announced_findings; // while their launches still ran
    struct {
        _Atomic uint64_t key, count;
    } failed_calls[MONITOR_MAX_CAUSES]; // a hash table, by call and cause
} Monitor;

// It lasts as long as the process. Before that exits, call device_finish.
bool monitor_start(Monitor *monitor, Error *error);

// None of these unwinds.

__attribute__((format(printf, 1, 2))) void monitor_say(const char *format, ...);
// Of one cause in one call only the first few lines are printed. Both are told apart by their addresses.
void monitor_note_failed_call(Monitor *monitor, const char *call_name, const char *cause, const char *line);
// A finding of the host's own, in a call or between calls. Its strings need not last.
void monitor_note_finding(Monitor *monitor, const char *call_name, const Finding *finding);
void monitor_flush_output(Monitor *monitor);
// `start` is from clock_seconds.
void monitor_note_build(Monitor *monitor, double start);
