#include "host/api/opencl/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/clock.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/simulator.h"
#include "host/launch/plan/capture.h"
#include "host/report/findings.h"
#include "host/report/json.h"

enum { MAX_REPEATS = 3 };

typedef struct {
    uint64_t key, count;
} Sighting;

typedef LIST(Sighting) Sightings;

// The command that findings are about.
typedef struct {
    const char *name; // of the kernel or the call
    uint64_t number;  // 0 where it is no launch, and the rest is then NULL
    const Launch *launch;
    const Binary *binary;
} Subject;

static Sightings misuses, findings_seen; // guarded by the state lock and by the device lock

// Returns how often it has been seen, this time included.
static uint64_t sight(Sightings *sightings, uint64_t key) {
    LIST_EACH (sighting, *sightings) {
        if (sighting->key == key)
            return ++sighting->count;
    }
    LIST_PUSH(NULL, *sightings, (Sighting){key, 1});
    return 1;
}

void log_line(const char *format, ...) {
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "simt: %s\n", text_string(&line));
    text_release(&line);
}

void log_misuse(const char *call_name, const char *cause_format, const char *line) {
    if (simulator->journal.counts)
        simulator->journal.counts->failed_calls++;
    state_lock();
    uint64_t count = sight(&misuses, hash_mix((uintptr_t)call_name, (uintptr_t)cause_format));
    state_unlock();
    if (count <= MAX_REPEATS && !simulator->setup.options.no_api_errors)
        log_line("%s%s", line, count == MAX_REPEATS ? " (no more of these are shown)" : "");
}

void log_compile_time(double start) {
    simulator->journal.counts->build_microseconds += (uint64_t)((clock_seconds() - start) * 1e6);
}

// A program of one source is saved as that source, which keeps both builds and can be edited.
static void capture(uint64_t number, const Launch *launch, const Binary *binary) {
    const LaunchOptions *options = &simulator->setup.options.launch;
    const Text *code = &binary->code[LAUNCH_AS_WRITTEN];
    Arena arena = {0};
    const char **settings = ARENA_NEW(&arena, const char *, options->gpu_settings.count);
    for (uint32_t i = 0; i < options->gpu_settings.count; i++)
        settings[i] = options->gpu_settings.items[i].text;
    const char *text = binary->options ? binary->sources.items[0].text : NULL;
    CaptureSource source = {.source_name = text ? binary_name(binary) : "program.spv",
                            .source = text ? text : code->bytes,
                            .source_bytes = text ? strlen(text) : code->length,
                            .build_options = text && *binary->options ? binary->options : NULL,
                            .gpu = options->gpu.text,
                            .gpu_settings = settings,
                            .gpu_setting_count = options->gpu_settings.count};
    Text path = {0};
    Error error;
    if (capture_launch(launch, &source, simulator->setup.capture.folder, &path, &error)) {
        simulator->journal.counts->has_capture = true;
        log_line("launch %" PRIu64 " is saved as %s", number, text_string(&path));
    } else {
        log_line("launch %" PRIu64 " could not be captured: %s", number, error.message);
    }
    text_release(&path);
    arena_release(&arena);
}

static const char *kernel_name(const Launch *launch) {
    return launch_kernel(launch->module, launch->kernel_index)->name;
}

uint64_t log_begin_launch(const Launch *launch, const Binary *binary) {
    JournalCounts *counts = simulator->journal.counts;
    const ProgramCapture *chosen = &simulator->setup.capture;
    uint64_t number = ++counts->launches;
    if (chosen->kernel ? strcmp(chosen->kernel, kernel_name(launch)) == 0 &&
                             ++counts->capture_candidates == chosen->ordinal
                       : number == chosen->ordinal)
        capture(number, launch, binary);
    return number;
}

// Takes over the JSON, which may be NULL. The host may have given jansson an allocator of its own, so nothing
// that jansson allocates may go to free.
static void record(JournalHeader header, const Subject *subject, json_t *json) {
    Text text = {0};
    if (json)
        report_json_append(&text, json, JSON_COMPACT);
    journal_append(&simulator->journal,
                   (JournalEntry){header, subject->launch ? subject->name : "", text_string(&text)});
    text_release(&text);
    json_decref(json);
}

static uint64_t key_of(const Subject *subject, const Finding *finding) {
    const char *file = finding->site.file ? finding->site.file : "";
    uint64_t key =
        XXH3_64bits_withSeed(file, strlen(file), XXH3_64bits(subject->name, strlen(subject->name)));
    key = hash_mix(hash_mix(key, finding->site.location.line), finding->variant);
    for (const IsaCall *call = finding->site.call; call && call->caller; call = call->caller)
        key = hash_mix(key, call->site.line);
    return hash_mix(key, 2 * finding->kind + finding->is_warning);
}

// Returns it as JSON.
static json_t *print_finding(const Subject *subject, const Findings *findings, const Finding *finding) {
    Report report = report_for(stderr);
    if (subject->launch) {
        LIST_EACH (source, subject->binary->sources)
            report_add_source(&report, source->name, source->text);
        report_paint(&report, TONE_FAINT, "simt: in launch %" PRIu64 ", of %s:\n", subject->number,
                     subject->name);
    } else {
        report_paint(&report, TONE_FAINT, "simt: ");
    }
    report_listed_finding(&report, findings, finding, subject->launch ? &subject->launch->grid : NULL);
    if (report_rank_among_calls(findings, finding) <= REPORT_CALLS_IN_FULL)
        fputs(text_string(&report.text), stderr);
    json_t *json = report_json_finding(&report, finding);
    json_object_set_new(json, subject->launch ? "kernel" : "call", report_json_text(subject->name));
    if (subject->launch)
        json_object_set_new(json, "launch_number", json_integer((json_int_t)subject->number));
    report_release(&report);
    return json;
}

static void log_findings(const Subject *subject, Findings *findings) {
    JournalCounts *counts = simulator->journal.counts;
    counts->suppressed_findings += findings_suppress(findings, &simulator->setup.suppressions);
    LIST_EACH (finding, findings->list) {
        JournalHeader header = {
            .kind = JOURNAL_FINDING, .key = key_of(subject, finding), .count = finding->count};
        counts->error_findings += !finding->is_warning;
        record(header, subject,
               sight(&findings_seen, header.key) == 1 ? print_finding(subject, findings, finding) : NULL);
    }
}

static json_t *describe_launch(const Subject *subject, const LaunchOutcome *outcome) {
    Report report = {0};
    json_t *json = json_pack("{sI si so}", "number", (json_int_t)subject->number, "process", (int)getpid(),
                             "source", report_json_text(binary_name(subject->binary)));
    json_object_update_new(json, report_json_launch(&report, subject->launch, outcome));
    report_release(&report);
    return json;
}

void log_end_launch(uint64_t number, const Launch *launch, const Binary *binary, LaunchOutcome *outcome) {
    Subject subject = {kernel_name(launch), number, launch, binary};
    JournalHeader header = {.kind = JOURNAL_LAUNCH,
                            .launch = number,
                            .is_timed = outcome->is_timed,
                            .grid = launch->grid,
                            .counters = outcome->is_timed ? outcome->timing.counters : (TimingCounters){0},
                            .compile_seconds = outcome->compile_seconds,
                            .simulate_seconds = outcome->simulate_seconds};
    bool is_described = simulator->journal.entries_path && number <= JOURNAL_DESCRIBED_LAUNCHES;
    record(header, &subject, is_described ? describe_launch(&subject, outcome) : NULL);
    log_findings(&subject, &outcome->result.findings);
    if (outcome->result.is_print_cut)
        log_line("launch %" PRIu64 " printed more than %d bytes; the rest is left out", number,
                 EXEC_MAX_PRINT_BYTES);
}

void log_command_findings(const char *call_name, Findings *findings) {
    if (findings->list.count)
        log_findings(&(Subject){.name = call_name}, findings);
    findings_release(findings);
}
