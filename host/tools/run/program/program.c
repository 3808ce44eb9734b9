#include "host/tools/run/program/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/os/os.h"
#include "base/path.h"
#include "base/string_list.h"
#include "host/launch/plan/capture_index.h"
#include "host/tools/run/program/child.h"
#include "host/tools/run/program/summary.h"

#define LIBRARY_NAME "libsimt-icd.so"

// From the folder of simt-run: as built, and as installed.
static const char *const library_places[] = {LIBRARY_NAME, "../lib/simt/" LIBRARY_NAME};
// These would make a loader add or prefer other platforms.
static const char *const loader_overrides[] = {"OCL_ICD_FILENAMES", "OCL_ICD_DEFAULT_PLATFORM",
                                               "OPENCL_VENDOR_PATH"};

static const char *find_library(Arena *arena, Error *error) {
    const char *self = os_program_path(arena);
    const char *found = NULL;
    for (size_t i = 0; self && !found && i < COUNT_OF(library_places); i++) {
        const char *path = path_beside(arena, self, library_places[i]);
        found = access(path, R_OK) == 0 ? path : NULL;
    }
    if (!found)
        error_set(error, "cannot find " LIBRARY_NAME " beside %s or in ../lib/simt from there",
                  self ? self : "simt-run");
    return found;
}

// Every loader takes a folder of .icd files in place of the system's.
static bool direct_loader(const char *library, const char *folder, Arena *arena, Error *error) {
    const char *line = arena_format(arena, "%s\n", library);
    setenv("OCL_ICD_VENDORS", arena_format(arena, "%s/", folder), true);
    for (size_t i = 0; i < COUNT_OF(loader_overrides); i++)
        unsetenv(loader_overrides[i]);
    return file_write(arena_format(arena, "%s/simt.icd", folder), line, strlen(line), error);
}

// CUDA's library lies beside OpenCL's. A program that was built elsewhere, or before simt was moved, finds it
// by this.
static void direct_linker(const char *library, Arena *arena) {
    const char *folder = path_beside(arena, library, "."), *others = getenv("LD_LIBRARY_PATH");
    setenv("LD_LIBRARY_PATH", others && *others ? arena_format(arena, "%s:%s", folder, others) : folder,
           true);
}

static StringList save_environment(Arena *arena) {
    StringList saved = {0};
    for (char **entry = environ; *entry; entry++)
        LIST_PUSH(arena, saved, arena_string(arena, *entry));
    return saved;
}

// A comparison that follows needs the real drivers again.
static void restore_environment(const StringList *saved, Arena *arena) {
    clearenv();
    LIST_EACH (entry, *saved) {
        const char *equals = strchr(*entry, '=');
        if (equals)
            setenv(arena_format(arena, "%.*s", (int)(equals - *entry), *entry), equals + 1, false);
    }
}

static void conclude(const ProgramSummary *summary, ProgramOutcome *outcome) {
    Report report = report_for(stderr);
    const char *capture = summary->setup->options.capture.text;
    *outcome = (ProgramOutcome){.status = summary->status,
                                .has_error_finding = summary->counts->error_findings,
                                .lacks_capture = capture && !summary->counts->has_capture,
                                .launch_count = summary->counts->launches,
                                .report = program_summary_json(summary)};
    program_summary_print(&report, summary);
    if (outcome->lacks_capture)
        report_paint(&report, TONE_BAD, "No launch was captured for --capture %s.\n", capture);
    else if (capture && summary->setup->capture.is_indexed && !summary->setup->options.indexes_captures)
        report_format(&report, "The launches are saved in %s, each in a folder of its number.\n",
                      summary->setup->capture.folder);
    text_append(&outcome->summary, report.text.bytes, report.text.length);
    report_release(&report);
}

static bool run_with(char *const *command, const ProgramSetup *setup, const Journal *journal,
                     ProgramOutcome *outcome, Error *error) {
    ProgramTotals totals = {0};
    ProgramSummary summary = {.setup = setup, .totals = &totals, .counts = journal->counts};
    bool has_run = child_run(command, &summary.status, &summary.signal_number, error) &&
                   totals_read(journal, &totals, error);
    if (has_run)
        conclude(&summary, outcome);
    totals_release(&totals);
    return has_run;
}

// The options are resolved twice: as given, for plain messages, and with the variables that were set already.
static bool set_up(const ProgramOptions *options, ProgramSetup *setup, Arena *arena, Error *error) {
    *setup = (ProgramSetup){.options = *options};
    return environment_resolve(setup, arena, error) && environment_write(options, error) &&
           environment_read(setup, arena, error) &&
           (!setup->options.capture.text ||
            (setup->capture.is_indexed ? capture_index_create : folder_make)(setup->capture.folder, error));
}

bool program_run(char *const *command, const ProgramOptions *options, ProgramOutcome *outcome, Error *error) {
    Arena arena = {0};
    ProgramSetup setup;
    Journal journal;
    const char *library = find_library(&arena, error);
    StringList environment = save_environment(&arena);
    bool has_run = library && set_up(options, &setup, &arena, error) && journal_create(&journal, error);
    if (has_run) {
        direct_linker(library, &arena);
        has_run = direct_loader(library, journal.folder, &arena, error) &&
                  run_with(command, &setup, &journal, outcome, error);
        journal_destroy(&journal);
    }
    restore_environment(&environment, &arena);
    arena_release(&arena);
    return has_run;
}

void program_outcome_release(ProgramOutcome *outcome) {
    text_release(&outcome->summary);
    json_decref(outcome->report);
    *outcome = (ProgramOutcome){0};
}
