#include "host/debug/session.h"

#include <stdlib.h>

#include "base/clock.h"

void session_open(Session *session, SubjectRequest request) {
    *session = (Session){.request = request, .lane = SESSION_NO_LANE, .needs_load = true};
    sem_init(&session->bell, 0, 0);
    watch_add(&session->watch, request.path);
    session_update(session);
}

static void set_failure(Session *session, JobKind kind, const char *message) {
    free(session->failures[kind]);
    session->failures[kind] = message ? alloc_string(message) : NULL;
}

static void forget_warp(Session *session) {
    track_destroy(session->track);
    excerpt_destroy(session->excerpt);
    session->track = NULL;
    session->excerpt = NULL;
    set_failure(session, JOB_TRACK, NULL);
    set_failure(session, JOB_EXCERPT, NULL);
    task_abandon(&session->workers[WORKER_REPLAY].task);
}

static void forget_subject(Session *session) {
    forget_warp(session);
    survey_destroy(session->survey);
    job_destroy_result(JOB_FINDINGS, session->checked);
    profile_destroy(session->profile);
    subject_destroy(session->subject);
    free(session->breakpoints);
    session->survey = NULL;
    session->checked = NULL;
    session->profile = NULL;
    for (JobKind kind = 0; kind < JOB_COUNT; kind++)
        set_failure(session, kind, NULL);
}

void session_close(Session *session) {
    for (Worker *worker = session->workers; worker < session->workers + WORKER_COUNT; worker++) {
        task_abandon(&worker->task);
        if (worker->task.is_running)
            job_destroy_result(worker->order.kind, task_collect(&worker->task));
    }
    forget_subject(session);
    subject_destroy(session->next_subject);
    arena_release(&session->watch.arena);
    sem_destroy(&session->bell);
}

static void watch_sources(Session *session) {
    LIST_EACH (source, session->subject->plan->sources) {
        if (!session->request.program) // whose captures change because it is run again
            watch_add(&session->watch, (*source)->path);
    }
    const IsaProgram *program = session->subject->written.program;
    for (uint32_t file = 0; file < program->file_count; file++)
        watch_add(&session->watch, program->files[file]);
}

static bool *moved_breakpoints(const Session *session, const Listing *listing) {
    bool *breakpoints = alloc_zeroed(listing->rows.count, sizeof *breakpoints);
    for (uint32_t row = 0; session->subject && row < session->subject->listing.rows.count; row++) {
        if (!session->breakpoints[row])
            continue;
        uint32_t moved = listing_find_moved(listing, &session->subject->listing, row);
        if (moved < listing->rows.count)
            breakpoints[moved] = true;
    }
    return breakpoints;
}

// The warp, the step and the breakpoints stay, as far as the new subject has them.
static void take_next_subject(Session *session) {
    Subject *subject = session->next_subject;
    bool *breakpoints = moved_breakpoints(session, &subject->listing);
    forget_subject(session);
    session->subject = subject;
    session->next_subject = NULL;
    session->breakpoints = breakpoints;
    session->finding = 0;
    if (session->destination.kind == AT_MATCH) // its search names rows or instructions of the old subject
        session->destination = (Destination){.kind = AT_STEP, .step = session->step};
    session->warp = session->next_warp =
        (WarpId){MIN(session->next_warp.group, subject->group_count - 1),
                 MIN(session->next_warp.index, subject->warps_per_group - 1)};
    if (session->lane >= subject->warp_size)
        session->lane = SESSION_NO_LANE;
    watch_sources(session);
}

static uint32_t step_of(const Track *track, Destination destination) {
    if (destination.kind == AT_MOST_DIVERGENT)
        return search_most_divergent(track);
    uint32_t step = MIN(destination.step, track->step_count - 1);
    if (destination.kind == AT_STEP)
        return step;
    uint32_t found = search_track(track, destination.search, step, track->step_count);
    if (found == SEARCH_NOTHING)
        found = search_track(track, destination.search, step, -1);
    for (uint32_t left = destination.skipped_matches, next = found; next != SEARCH_NOTHING; left--) {
        step = next;
        next = left ? search_next(track, destination.search, step, 1) : SEARCH_NOTHING;
    }
    return step;
}

static void select_warp(Session *session, WarpId warp) {
    session->next_warp = warp;
    if (session->track && warp_equals(warp, session->warp))
        session->step = step_of(session->track, session->destination);
}

static void accept_track(Session *session, Track *track) {
    if (track->step_count) {
        session->track = track;
        select_warp(session, session->next_warp);
    } else {
        set_failure(session, JOB_TRACK, "This warp never starts, because the launch hangs before it.");
        track_destroy(track);
    }
}

static void accept_excerpt(Session *session, Excerpt *excerpt, uint32_t step) {
    excerpt_destroy(session->excerpt);
    session->excerpt = excerpt;
    if (!excerpt_seek(excerpt, step))
        set_failure(session, JOB_EXCERPT, "The replay did not reach this step.");
}

static void accept(Session *session, const JobOrder *order, void *result) {
    switch (order->kind) {
    case JOB_SUBJECT:
        subject_destroy(session->next_subject);
        session->next_subject = result;
        task_abandon(&session->workers[WORKER_ANALYSIS].task);
        task_abandon(&session->workers[WORKER_REPLAY].task);
        break;
    case JOB_SURVEY:
        session->survey = result;
        if (!session->is_warp_chosen)
            select_warp(session, session->survey->most_divergent);
        break;
    case JOB_FINDINGS: session->checked = result; break;
    case JOB_PROFILE:
        profile_destroy(session->profile);
        session->profile = result;
        break;
    case JOB_TRACK: accept_track(session, result); break;
    default: accept_excerpt(session, result, order->step);
    }
}

static void collect(Session *session, Worker *worker) {
    if (!worker->task.is_running || !worker->task.is_done)
        return;
    void *result = task_collect(&worker->task);
    if (worker->task.is_abandoned)
        job_destroy_result(worker->order.kind, result);
    else if (result)
        accept(session, &worker->order, result);
    else
        set_failure(session, worker->order.kind, worker->task.error.message);
    session->version++;
}

static JobKind next_analysis(Session *session, ProfileFocus *focus) {
    const LaunchSettings *settings = &session->subject->launch->settings;
    if (!session->survey)
        return session->failures[JOB_SURVEY] ? JOB_COUNT : JOB_SURVEY;
    if (settings->no_timing)
        set_failure(session, JOB_PROFILE, "Timing is off: leave out --no-timing to see this.");
    else if (!session->survey->result.is_complete)
        set_failure(session, JOB_PROFILE, "The launch hangs, so it is not timed.");
    if (!session->checked && !settings->no_check && !session->failures[JOB_FINDINGS])
        return JOB_FINDINGS;
    bool needs_timing = !session->profile || (session->wants_timeline &&
                                              profile_refocus(session->profile, session->warp.group, focus));
    return needs_timing && !session->failures[JOB_PROFILE] ? JOB_PROFILE : JOB_COUNT;
}

static JobKind next_replay(const Session *session) {
    JobKind kind = !session->track ? JOB_TRACK : !session_state(session) ? JOB_EXCERPT : JOB_COUNT;
    return kind != JOB_COUNT && session->failures[kind] ? JOB_COUNT : kind;
}

static void start(Session *session, WorkerRole role, JobKind kind, ProfileFocus focus) {
    Worker *worker = &session->workers[role];
    if (kind == JOB_COUNT || worker->task.is_running)
        return;
    worker->order = (JobOrder){kind, session->request, session->subject, session->warp, session->step, focus};
    task_start(&worker->task, job_run, &worker->order, &session->bell);
}

void session_update(Session *session) {
    Worker *workers = session->workers;
    for (WorkerRole role = 0; role < WORKER_COUNT; role++)
        collect(session, &workers[role]);
    if (session->next_subject && !workers[WORKER_ANALYSIS].task.is_running &&
        !workers[WORKER_REPLAY].task.is_running)
        take_next_subject(session);
    if (!warp_equals(session->next_warp, session->warp)) {
        forget_warp(session);
        session->warp = session->next_warp;
        session->version++;
    }
    ProfileFocus focus = {.group = session->warp.group};
    if (session->needs_load && !workers[WORKER_LOADING].task.is_running) {
        session->needs_load = false;
        start(session, WORKER_LOADING, JOB_SUBJECT, focus);
    }
    if (session->subject && !session->next_subject) {
        JobKind analysis = next_analysis(session, &focus);
        start(session, WORKER_ANALYSIS, analysis, focus);
        start(session, WORKER_REPLAY, next_replay(session), focus);
    }
}

void session_settle(Session *session) {
    double share;
    for (session_update(session); session_activity(session, &share); session_update(session))
        sem_wait(&session->bell);
}

void session_await_replay(Session *session, double seconds) {
    double deadline = clock_seconds() + seconds;
    struct timespec until = {(time_t)deadline, (long)((deadline - (double)(time_t)deadline) * 1e9)};
    for (session_update(session);
         session->workers[WORKER_REPLAY].task.is_running && clock_seconds() < deadline;
         session_update(session))
        sem_clockwait(&session->bell, CLOCK_MONOTONIC, &until);
}

const JobOrder *session_activity(const Session *session, double *share) {
    for (const Worker *worker = session->workers; worker < session->workers + WORKER_COUNT; worker++) {
        if (!worker->task.is_running)
            continue;
        bool counts_groups = worker == &session->workers[WORKER_ANALYSIS];
        *share = counts_groups
                     ? (double)worker->task.progress.groups_done / (double)session->subject->group_count
                     : -1;
        return &worker->order;
    }
    return NULL;
}

void session_reload(Session *session, uint32_t launch_index) {
    if (launch_index != session->request.launch_index) {
        session->is_warp_chosen = false;
        session->destination = (Destination){0};
    }
    session->request.launch_index = launch_index;
    session->needs_load = true;
    task_abandon(&session->workers[WORKER_LOADING].task);
}

void session_reload_if_saved(Session *session) {
    if (watch_has_changed(&session->watch))
        session_reload(session, session->request.launch_index);
}

void session_go(Session *session, WarpId warp, Destination destination) {
    session->is_warp_chosen = true;
    session->destination = destination;
    select_warp(session, warp);
}

void session_go_to_finding(Session *session, uint32_t index, bool is_other_side) {
    const Finding *finding = &session_findings(session)->list.items[index];
    session->finding = index + 1;
    session->is_at_other_side = is_other_side && finding->other.file;
    const FindingSite *site = session->is_at_other_side ? &finding->other : &finding->site;
    Search search = {.kind = SEARCH_PC, .place = site->pc, .lanes = UINT64_C(1) << site->lane};
    session_go(session, (WarpId){site->group, site->warp},
               (Destination){AT_MATCH, (uint32_t)MIN(site->step, UINT32_MAX), search, 0});
    session->lane = site->lane;
}

void session_go_to_step(Session *session, int64_t step) {
    if (session->track)
        session_go(session, session->warp,
                   (Destination){.kind = AT_STEP,
                                 .step = (uint32_t)MIN(MAX(step, 0), session->track->step_count - 1)});
}

const Excerpt *session_state(const Session *session) {
    return session->excerpt && excerpt_seek(session->excerpt, session->step) ? session->excerpt : NULL;
}

const Findings *session_findings(const Session *session) {
    if (session->checked)
        return &session->checked->findings;
    return session->survey && session->subject->launch->settings.no_check ? &session->survey->result.findings
                                                                          : NULL;
}
