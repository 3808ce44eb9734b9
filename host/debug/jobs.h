// The work that the viewer does in the background.
#pragma once

#include "host/debug/excerpt.h"
#include "host/debug/profile.h"
#include "host/debug/task.h"
#include "host/debug/track.h"

// Each gives a pointer to what it names; JOB_FINDINGS gives an ExecResult.
typedef enum {
    JOB_SUBJECT,
    JOB_SURVEY,
    JOB_FINDINGS,
    JOB_PROFILE,
    JOB_TRACK,
    JOB_EXCERPT,
    JOB_COUNT
} JobKind;

// The inputs of every kind of job; each reads only the members that it needs.
typedef struct {
    JobKind kind;
    SubjectRequest request;
    const Subject *subject;
    WarpId warp;
    uint32_t step;
    ProfileFocus focus;
} JobOrder;

// A TaskJob, whose order is a JobOrder.
void *job_run(const void *order, ExecProgress *progress, Error *error);
// The result may be NULL.
void job_destroy_result(JobKind kind, void *result);
// What the status line says while the job runs, such as "Compiling".
const char *job_activity(JobKind kind);
