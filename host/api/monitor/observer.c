#include "host/api/monitor/observer.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/prefix.h"
#include "base/thread.h"
#include "frontend/source/fatbin.h"
#include "host/launch/plan/capture.h"
#include "host/launch/plan/capture_index.h"
#include "host/report/findings.h"
#include "host/report/json.h"
#include "host/report/kernel_name.h"
#include "isa/library_files.h"

enum { MAX_HELD_OUTPUT_BYTES = 1 << 20 };

// Of the kernel, or else of the call.
static const char *name_of(const DeviceReport *command) {
    const Launch *launch = command->launch;
    return launch ? launch_kernel(launch->module, launch->kernel_index)->name : command->call_name;
}

// A program of one source is saved as that source, which keeps both builds and can be edited.
static void capture(const Monitor *monitor, const DeviceReport *command) {
    const LaunchOptions *options = &monitor->setup.options.launch;
    const MonitorSource *code = command->origin;
    Arena arena = {0};
    const char **settings = ARENA_NEW(&arena, const char *, options->gpu_settings.count);
    for (uint32_t i = 0; i < options->gpu_settings.count; i++)
        settings[i] = options->gpu_settings.items[i].text;
    const char *text = code->options ? code->files[0].text : NULL;
    CaptureSource source = {.source_name = text || fatbin_is_named(code->name) ? code->name : "program.spv",
                            .source = text ? text : code->spirv->bytes,
                            .source_bytes = text ? strlen(text) : code->spirv->length,
                            .build_options = text && *code->options ? code->options : NULL,
                            .gpu = options->gpu.text,
                            .gpu_settings = settings,
                            .gpu_setting_count = options->gpu_settings.count};
    Text path = {0};
    Error error;
    const ProgramCapture *chosen = &monitor->setup.capture;
    const char *folder = chosen->is_indexed
                             ? arena_format(&arena, "%s/%" PRIu64, chosen->folder, command->number)
                             : chosen->folder;
    if (capture_launch(command->launch, &source, folder, &path, &error) &&
        (!chosen->is_indexed ||
         capture_index_add(chosen->folder, (CapturedLaunch){command->number, path.bytes}, &error))) {
        monitor->journal.counts->has_capture = true;
        if (!chosen->is_indexed)
            monitor_say("launch %" PRIu64 " is saved as %s", command->number, text_string(&path));
    } else {
        monitor_say("launch %" PRIu64 " could not be captured: %s", command->number, error.message);
    }
    text_release(&path);
    arena_release(&arena);
}

// A template's name stands for all its instances.
static bool names_kernel(const char *wanted, const DeviceReport *command) {
    const char *name = name_of(command);
    return starts_with(name, wanted) && strchr("<(", name[strlen(wanted)]);
}

static bool is_among_first(Monitor *monitor, const Launch *launch) {
    const char *symbol = launch_kernel(launch->module, launch->kernel_index)->symbol;
    uint64_t key = XXH3_64bits(symbol, strlen(symbol));
    Cleanup held;
    thread_lock(&monitor->mutex, &held);
    if (!key_map_find(&monitor->captured_counts, key))
        key_map_set(&monitor->captured_counts, &monitor->arena, key, ARENA_NEW(&monitor->arena, uint64_t, 1));
    cleanup_run(&held);
    return ++*(uint64_t *)key_map_find(&monitor->captured_counts, key) <= monitor->setup.capture.per_kernel;
}

// Gives the launch its number among all of the program's, and captures it if it is a chosen one.
static void on_launch_begins(void *context, DeviceReport *command) {
    Monitor *monitor = context;
    JournalCounts *counts = monitor->journal.counts;
    const ProgramCapture *chosen = &monitor->setup.capture;
    command->number = ++counts->launches;
    bool is_chosen = chosen->kernel ? names_kernel(chosen->kernel, command) &&
                                          ++counts->capture_candidates == chosen->ordinal
                                    : command->number == chosen->ordinal;
    if ((chosen->per_kernel && is_among_first(monitor, command->launch)) || is_chosen)
        capture(monitor, command);
}

static void on_launch_waits(void *context, DeviceReport *command) {
    (void)context;
    monitor_say("launch %" PRIu64 ", of %s, is still waiting for the host to change the memory that it polls",
                command->number, name_of(command));
}

// Takes over the JSON, which may be NULL. The host may have given jansson an allocator of its own, so nothing
// that jansson allocates may go to free.
static void record(const Monitor *monitor, JournalHeader header, const DeviceReport *command, json_t *json) {
    Text text = {0};
    if (json)
        report_json_append(&text, json, JSON_COMPACT);
    journal_append(&monitor->journal,
                   (JournalEntry){header, command->launch ? name_of(command) : "", text_string(&text)});
    text_release(&text);
    json_decref(json);
}

static uint64_t key_of(const DeviceReport *command, const Finding *finding) {
    const char *file = finding->site.file ? finding->site.file : "";
    uint64_t key =
        XXH3_64bits_withSeed(file, strlen(file), XXH3_64bits(name_of(command), strlen(name_of(command))));
    key = hash_mix(hash_mix(key, finding->site.location.line), finding->variant);
    for (const IsaCall *call = finding->site.call; call && call->caller; call = call->caller)
        key = hash_mix(key, call->site.line);
    return hash_mix(key, 2 * finding->kind + finding->is_warning);
}

// Returns it as JSON.
static json_t *print_finding(const Monitor *monitor, const DeviceReport *command, const Finding *finding) {
    Report report = report_for(stderr);
    report.has_cuda_terms = monitor->serves_cuda;
    if (command->launch) {
        const MonitorSource *source = command->origin;
        for (uint32_t i = 0; i < source->file_count; i++)
            report_add_source(&report, source->files[i].name, source->files[i].text);
        report_paint(&report, TONE_FAINT, "simt: in launch %" PRIu64 ", of %s:\n", command->number,
                     report_brief_kernel_name(&report.arena, name_of(command)));
    } else {
        report_paint(&report, TONE_FAINT, "simt: ");
    }
    report_listed_finding(&report, command->findings, finding,
                          command->launch ? &command->launch->grid : NULL);
    if (report_rank_among_calls(command->findings, finding) <= REPORT_CALLS_IN_FULL)
        fputs(text_string(&report.text), stderr);
    json_t *json = report_json_finding(&report, finding);
    json_object_set_new(json, command->launch ? "kernel" : "call", report_json_text(name_of(command)));
    if (command->launch)
        json_object_set_new(json, "launch_number", json_integer((json_int_t)command->number));
    report_release(&report);
    return json;
}

// A library's own kernel has no line of the user's, so the call that launched it stands for one.
static void move_to_call(FindingSite *site, const HostSite *call) {
    if (!site->file || !call || !call->file || !isa_is_library_file(site->file))
        return;
    site->file = call->file;
    site->location = (IsaLocation){.line = call->line};
    site->call = NULL;
}

// A race's message names the other side's line.
static void move_finding_to_call(Arena *arena, Finding *finding, const HostSite *call) {
    uint32_t line = finding->other.location.line;
    move_to_call(&finding->site, call);
    move_to_call(&finding->other, call);
    if (finding->other.location.line == line)
        return;
    const char *words = arena_format(arena, " on line %u", line), *found = strstr(finding->message, words);
    if (found)
        finding->message = arena_format(arena, "%.*s%s", (int)(found - finding->message), finding->message,
                                        found + strlen(words));
}

// A finding is printed once, however many commands repeat it. Suppressed ones are removed.
static void tell_findings(Monitor *monitor, const DeviceReport *command) {
    JournalCounts *counts = monitor->journal.counts;
    LIST_EACH (finding, command->findings->list)
        move_finding_to_call(&command->findings->arena, finding, command->site);
    counts->suppressed_findings += findings_suppress(command->findings, &monitor->setup.suppressions);
    Cleanup held;
    thread_lock(&monitor->mutex, &held);
    LIST_EACH (finding, command->findings->list) {
        if (command->launch && command->site && !finding->site.is_on_host &&
            finding->site.file != command->site->file)
            finding_add_note(finding, command->site->text, "the kernel was launched here");
        JournalHeader header = {
            .kind = JOURNAL_FINDING, .key = key_of(command, finding), .count = finding->count};
        counts->error_findings += !finding->is_warning;
        bool is_new = !key_map_find(&monitor->printed_findings, header.key);
        record(monitor, header, command, is_new ? print_finding(monitor, command, finding) : NULL);
        key_map_set(&monitor->printed_findings, &monitor->arena, header.key, monitor);
    }
    cleanup_run(&held);
}

typedef struct {
    Monitor *monitor;
    DeviceReport call;
} HostFinding;

static void tell_host_finding(void *context) {
    HostFinding *host = context;
    tell_findings(host->monitor, &host->call);
}

void monitor_note_finding(Monitor *monitor, const char *call_name, const Finding *finding) {
    Finding own = *finding;
    Findings findings = {.list = {.items = &own, .count = 1}};
    unwind_catch(tell_host_finding, &(HostFinding){monitor, {.call_name = call_name, .findings = &findings}},
                 NULL);
}

static void on_finding_so_far(void *context, const DeviceReport *command, const Finding *finding) {
    Monitor *monitor = context;
    uint64_t key = key_of(command, finding);
    Cleanup locked;
    thread_lock(&monitor->mutex, &locked);
    if (!finding_is_suppressed(finding, &monitor->setup.suppressions) &&
        !key_map_find(&monitor->printed_findings, key) && !key_map_find(&monitor->announced_findings, key)) {
        key_map_set(&monitor->announced_findings, &monitor->arena, key, monitor);
        Report report = report_for(stderr);
        report.has_cuda_terms =
            launch_kernel(command->launch->module, command->launch->kernel_index)->is_cuda;
        report_paint(&report, TONE_FAINT, "simt: ");
        report_finding_so_far(&report, finding);
        fputs(text_string(&report.text), stderr);
        report_release(&report);
    }
    cleanup_run(&locked);
}

static json_t *describe_launch(const DeviceReport *command) {
    const MonitorSource *source = command->origin;
    Report report = {0};
    json_t *json = json_pack("{sI si so}", "number", (json_int_t)command->number, "process", (int)getpid(),
                             "source", report_json_text(source->name));
    if (command->site && command->site->file)
        json_object_set_new(json, "host",
                            json_pack("{so si}", "file", report_json_text(command->site->file), "line",
                                      (int)command->site->line));
    json_object_update_new(json, report_json_launch(&report, command->launch, command->outcome));
    report_release(&report);
    return json;
}

void monitor_flush_output(Monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
    Text output = monitor->held_output;
    monitor->held_output = (Text){0};
    pthread_mutex_unlock(&monitor->mutex);
    if (output.length && fwrite(output.bytes, 1, output.length, stdout))
        fflush(stdout);
    text_release(&output);
}

// Where a GPU's buffer would overflow and lose lines, they go out early.
static void add_output(Monitor *monitor, const Text *printed) {
    Cleanup held;
    thread_lock(&monitor->mutex, &held);
    text_append(&monitor->held_output, printed->bytes, printed->length);
    bool is_full = monitor->held_output.length > MAX_HELD_OUTPUT_BYTES;
    cleanup_run(&held);
    if (is_full || !monitor->serves_cuda)
        monitor_flush_output(monitor);
}

static void tell_launch(Monitor *monitor, const DeviceReport *command) {
    const LaunchOutcome *outcome = command->outcome;
    if (outcome->result.printed.length && !monitor->mutes_kernels)
        add_output(monitor, &outcome->result.printed);
    if (outcome->result.is_print_cut)
        monitor_say("launch %" PRIu64 " printed more than %d bytes; the rest is left out", command->number,
                    EXEC_MAX_PRINT_BYTES);
    JournalHeader header = {.kind = JOURNAL_LAUNCH,
                            .launch = command->number,
                            .is_timed = outcome->is_timed,
                            .grid = command->launch->grid,
                            .counters = outcome->is_timed ? outcome->timing.counters : (TimingCounters){0},
                            .compile_seconds = outcome->compile_seconds,
                            .simulate_seconds = outcome->simulate_seconds};
    bool is_described = monitor->journal.entries_path && command->number <= JOURNAL_DESCRIBED_LAUNCHES;
    record(monitor, header, command, is_described ? describe_launch(command) : NULL);
}

static void on_command_ran(void *context, DeviceReport *command) {
    Monitor *monitor = context;
    if (command->error && command->launch) {
        monitor->journal.counts->failed_launches++;
        monitor_say("launch %" PRIu64 " could not be run: %s", command->number, command->error->message);
    } else if (command->error) {
        monitor_say("%s could not be run: %s", command->call_name, command->error->message);
    } else {
        if (command->launch)
            tell_launch(monitor, command);
        if (command->estimated_us)
            journal_append(&monitor->journal, (JournalEntry){{.kind = JOURNAL_LIBRARY_CALL,
                                                              .is_timed = !monitor->setup.settings.no_timing,
                                                              .counters.time_us = *command->estimated_us},
                                                             command->call_name,
                                                             ""});
        tell_findings(monitor, command);
    }
}

DeviceObserver monitor_observer(Monitor *monitor) {
    return (DeviceObserver){monitor, on_launch_begins, on_launch_waits, on_command_ran, on_finding_so_far};
}
