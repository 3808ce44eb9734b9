// What the runs of one checked launch share, and how each is begun and ended.
#pragma once

#include "base/stopwatch.h"
#include "sim/check/race/detector.h"
#include "sim/check/values/values.h"

typedef struct {
    const ExecLaunch *given;
    ExecLaunch launch;            // as the next run has it; its snapshot is an undo log that the checker owns
    MemorySnapshot *view;         // NULL, or the base of that log, also owned
    ExecProgress repeat_progress; // groups that run again are not progress
    uint64_t pass_limit;          // not 0: a run is given up once its warps have gone round this many loops
    atomic_uint_fast64_t passes;
    Stopwatch stopwatch;
    Pool *one_thread;

    Arena lasting;
    RaceKernel *kernel;
    RaceMap *map;
    ValueSuspects suspects;
    bool has_previewed;
    atomic_bool wants_preview; // see herald.h

    // What the current run owns, for when memory runs out.
    ExecMachine *machine;
    Arena arena;
    Detector *detector;

    ExecResult *result;
    Error *error;
    ConflictSet conflicts; // of all the detector's runs
} Checker;

bool checker_is_cancelled(const Checker *checker);
// Whether groups may have raced on different threads in the screened run.
bool checker_may_have_raced(const Checker *checker);
// Takes memory back to the launch's inputs.
void checker_prepare_repeat(Checker *checker, bool needs_one_thread);
// Has the new machine's groups advance in rounds if one may wait for another with a plain read. Otherwise it
// would spin until its budget ended, and the write that it races with would never run.
void checker_allow_for_waits(Checker *checker);
// For a launch that has been accepted before.
ExecMachine *checker_begin_run(Checker *checker);
ExecResult checker_finish_run(Checker *checker);
// Every run has this among its checks. It passes a cancellation on, and keeps to the limit on passes.
Check checker_relay(Checker *checker);
// Suits a Cleanup.
void checker_release(void *context);
