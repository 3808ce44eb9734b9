#include "host/debug/jobs.h"

#include <stdlib.h>

#include "sim/check/check.h"

static ExecResult *find_faults(const Subject *subject, ExecProgress *progress, Error *error) {
    MemorySnapshot *view = memory_snapshot_create(MEMORY_VIEW, NULL);
    ExecLaunch launch = subject_rehearsal(subject, view, progress);
    ExecResult *result = alloc_zeroed(1, sizeof *result);
    bool is_checked = check_run(&launch, result, error);
    memory_snapshot_destroy(view);
    if (is_checked) {
        findings_suppress(&result->findings, &subject->step->suppressions);
        return result;
    }
    free(result);
    return NULL;
}

void *job_run(const void *order, ExecProgress *progress, Error *error) {
    const JobOrder *job = order;
    switch (job->kind) {
    case JOB_SUBJECT: return subject_load(&job->request, progress, error);
    case JOB_SURVEY: return survey_run(job->subject, progress, error);
    case JOB_FINDINGS: return find_faults(job->subject, progress, error);
    case JOB_PROFILE: return profile_run(job->subject, job->focus, progress, error);
    case JOB_TRACK: return track_record(job->subject, job->warp, progress, error);
    default: return excerpt_record(job->subject, job->warp, job->step, progress, error);
    }
}

void job_destroy_result(JobKind kind, void *result) {
    if (!result)
        return;
    switch (kind) {
    case JOB_SUBJECT: subject_destroy(result); break;
    case JOB_SURVEY: survey_destroy(result); break;
    case JOB_FINDINGS:
        exec_result_release(result);
        free(result);
        break;
    case JOB_PROFILE: profile_destroy(result); break;
    case JOB_TRACK: track_destroy(result); break;
    default: excerpt_destroy(result);
    }
}

const char *job_activity(JobKind kind) {
    static const char *const activities[JOB_COUNT] = {
        [JOB_SUBJECT] = "Compiling", [JOB_SURVEY] = "Running",           [JOB_FINDINGS] = "Checking",
        [JOB_PROFILE] = "Timing",    [JOB_TRACK] = "Replaying the warp", [JOB_EXCERPT] = "Replaying values",
    };
    return activities[kind];
}
