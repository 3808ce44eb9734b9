// The launch that the viewer shows: compiled, with its buffers as they are just before it. Nothing changes it
// after loading, so any thread may read it; every run works on a view of its memory.
#pragma once

#include "host/debug/listing.h"
#include "host/debug/symbols.h"
#include "host/launch/plan/capture_index.h"
#include "host/launch/plan/plan.h"

// A whole program's launches, each captured as a launch file. Once the viewer is open, only subject_load uses
// this.
typedef struct SubjectProgram {
    CapturedLaunches launches; // at least one
    // Builds and runs the program again, and renews the launches. May be NULL.
    bool (*run)(struct SubjectProgram *program, Error *error);
    uint32_t loaded_count; // the index of the launch that was loaded last, plus one
} SubjectProgram;

typedef struct {
    const char *path;
    const LaunchOptions *options;
    uint32_t launch_index;   // within a launch file, or among a program's launches
    SubjectProgram *program; // NULL for a file
} SubjectRequest;

typedef struct {
    uint64_t group;
    uint32_t index;
} WarpId;

typedef struct {
    LaunchPass pass;
    const IsaProgram *program;
    const uint32_t *row_of_pc; // in the listing
} SubjectBuild;

typedef struct {
    Arena arena;
    Plan *plan;
    PlanStep *step;
    const Launch *launch;
    uint32_t launch_count;               // that can be shown
    uint64_t launch_number, last_number; // from 1; a program's may have gaps
    SubjectBuild written;                // the one that is stepped through
    SubjectBuild timed;                  // optimised; with timing off, the same as `written`
    Listing listing;
    Symbols symbols;
    LIST(uint64_t) reachable; // the addresses of the allocations that the launch can reach
    uint32_t warp_size, warps_per_group;
    uint64_t group_count;
    uint32_t groups_along[3];
} Subject;

// Runs the launches before the chosen one. NULL on an error.
Subject *subject_load(const SubjectRequest *request, ExecProgress *progress, Error *error);
void subject_destroy(Subject *subject);

static inline bool warp_equals(WarpId a, WarpId b) {
    return a.group == b.group && a.index == b.index;
}

static inline const ListingRow *subject_row(const Subject *subject, uint32_t pc) {
    return &subject->listing.rows.items[subject->written.row_of_pc[pc]];
}

// The lanes of a warp that hold a work-item.
uint64_t subject_lanes(const Subject *subject, uint32_t warp);
// These append "5" or "(5, 2)".
void subject_format_group(Text *text, const Subject *subject, uint64_t group);
void subject_format_item(Text *text, const Subject *subject, WarpId warp, uint32_t lane);

// A run of the build as written, on a view of the subject's memory. Destroy the view after the run's result.
ExecLaunch subject_rehearsal(const Subject *subject, MemorySnapshot *view, ExecProgress *progress);
