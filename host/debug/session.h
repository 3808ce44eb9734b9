// What the viewer knows and where it stands: one launch, one warp of it, and one step of that warp.
//
// Use it from one thread. Results come from the background, and each is NULL until then. They appear and go
// only when the session is updated, so a frame may move it while it draws.
#pragma once

#include "host/debug/jobs.h"
#include "host/debug/search.h"
#include "host/debug/watch.h"

#define SESSION_NO_LANE UINT32_MAX

// Where to go in a warp. It is turned into a step once that warp's track has been recorded.
typedef struct {
    enum { AT_MOST_DIVERGENT, AT_STEP, AT_MATCH } kind;
    uint32_t step;
    // AT_MATCH searches forward from `step` and skips `skipped_matches` matches. If it runs out of them, it
    // takes the last match before the end.
    Search search;
    uint32_t skipped_matches;
} Destination;

typedef struct {
    Task task;
    JobOrder order;
} Worker;

// Replays have a thread of their own, so that stepping never waits for a run of the whole launch.
typedef enum { WORKER_LOADING, WORKER_ANALYSIS, WORKER_REPLAY, WORKER_COUNT } WorkerRole;

typedef struct {
    SubjectRequest request;
    Subject *subject;
    Survey *survey;
    ExecResult *checked;
    Profile *profile;
    Track *track; // of the selected warp; it has at least one step
    Excerpt *excerpt;
    char *failures[JOB_COUNT]; // why a result will not come. After a failed reload, the old subject stays.
    uint64_t version;          // grows whenever results come or go

    WarpId warp;
    uint32_t step, lane;
    bool is_warp_chosen; // otherwise the most divergent is taken, once that is known
    WarpId next_warp;    // differs from `warp` until the next update
    Destination destination;
    uint32_t finding; // the last that was gone to, counted from 1; or 0
    bool is_at_other_side;
    bool *breakpoints;   // by row of the listing
    bool wants_timeline; // set it while the selected warp's timeline is worth a timed run

    Worker workers[WORKER_COUNT];
    Subject *next_subject; // loaded, and waiting for the workers to let go of the old one
    bool needs_load;
    Watch watch;
    sem_t bell; // posted whenever a worker finishes its job
} Session;

// The request's strings must outlive the session, which must not move.
void session_open(Session *session, SubjectRequest request);
void session_close(Session *session);

// Takes in what has finished, and starts what is missing.
void session_update(Session *session);
// Updates until no job is left.
void session_settle(Session *session);
// Updates until the warp's state has come, or the time is up.
void session_await_replay(Session *session, double seconds);
// The job that the user waits for most, or NULL. `share` is its progress, or negative where that is unknown.
const JobOrder *session_activity(const Session *session, double *share);
void session_reload(Session *session, uint32_t launch_index);
void session_reload_if_saved(Session *session);

void session_go(Session *session, WarpId warp, Destination destination);
// The index is one of session_findings.
void session_go_to_finding(Session *session, uint32_t index, bool is_other_side);
// Within the selected warp's track, if that has come.
void session_go_to_step(Session *session, int64_t step);

// The warp's state at the step, or NULL while it is being replayed.
const Excerpt *session_state(const Session *session);
// Those of the checks, or with checks off those of a plain run. NULL until known.
const Findings *session_findings(const Session *session);
