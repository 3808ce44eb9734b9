// A program's recording is a line that names the format, and then for each launch a line with its number and
// a size, and that many bytes: the recording of the launch alone.
#include "host/compare/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/prefix.h"
#include "host/compare/comparison.h"
#include "host/report/json.h"

#define MAGIC "simt program recording "

enum { FORMAT = 1 };

typedef struct {
    uint64_t number;
    FilePart bytes;
} Part;

typedef struct {
    const ProgramComparison *program;
    Report *report;
    Arena arena;
    Text recording; // the one that is being made, or replayed
    LIST(Part) parts;
    json_t *json, *launches;
    uint32_t counts[COMPARE_RECORDED + 1];
    Error *error;
} Work;

static bool read_parts(Work *work, const char *path) {
    if (!file_read(path, SIZE_MAX / 2, &work->recording, work->error))
        return false;
    const char *text = text_string(&work->recording), *end = text + work->recording.length;
    char *at = NULL;
    if (!starts_with(text, MAGIC))
        return error_set(work->error,
                         "%s is not a recording of a program; make one with --record FILE -- PROGRAM", path);
    long format = strtol(text + strlen(MAGIC), &at, 10);
    if (format != FORMAT)
        return error_set(work->error, "%s is a recording of format %ld, and this release reads format %d",
                         path, format, FORMAT);
    for (bool is_whole = *at++ == '\n'; at != end; at += LIST_LAST(work->parts).bytes.size_bytes) {
        uint64_t number = is_whole ? strtoull(at, &at, 10) : 0,
                 size_bytes = number ? strtoull(at, &at, 10) : 0;
        if (!size_bytes || *at++ != '\n' || size_bytes > (size_t)(end - at))
            return error_set(work->error, "%s is damaged: it is cut short, or its line ends were converted",
                             path);
        LIST_PUSH(&work->arena, work->parts, (Part){number, {at, size_bytes}});
    }
    return true;
}

static void release(Work *work) {
    text_release(&work->recording);
    arena_release(&work->arena);
}

bool compare_program_check(const CompareOptions *options, Error *error) {
    if (options->replay.text) {
        Work work = {.error = error};
        bool is_read = read_parts(&work, options->replay.text);
        release(&work);
        return is_read;
    }
    RunSettings settings = compare_run_settings(options);
    DeviceList list;
    bool is_driver_fault = false;
    return run_list_devices(DEVICE_OPENCL, settings.limit_seconds, &list, &is_driver_fault, error) &&
           device_choose(&list, settings.device, &(uint32_t){0}, error);
}

static const Part *find_part(const Work *work, uint64_t number) {
    LIST_EACH (part, work->parts) {
        if (part->number == number)
            return part;
    }
    return NULL;
}

static bool keep_recording(Work *work, uint64_t number, const char *path) {
    Text bytes = {0};
    bool is_read = file_read(path, SIZE_MAX / 2, &bytes, work->error);
    text_format(&work->recording, "%" PRIu64 " %zu\n", number, bytes.length);
    text_append(&work->recording, text_string(&bytes), bytes.length);
    text_release(&bytes);
    return is_read;
}

static void tell(Work *work, uint64_t number, const Comparison *comparison) {
    if (!json_array_size(work->launches))
        comparison_report_device(work->report, comparison);
    comparison_report_as_part(work->report, comparison, number);
    json_t *json = json_pack("{sI,so}", "number", (json_int_t)number, "kernel",
                             report_json_text(comparison->plan->steps.items[0]->signature->name));
    json_object_update_new(json, compare_json(comparison));
    static const char *const shared_keys[] = {"device", "tolerance"};
    for (size_t i = 0; i < sizeof shared_keys / sizeof *shared_keys; i++) {
        json_object_set(work->json, shared_keys[i], json_object_get(json, shared_keys[i]));
        json_object_del(json, shared_keys[i]);
    }
    json_object_del(json, "replay");
    json_array_append_new(work->launches, json);
    work->counts[comparison->verdict]++;
}

static void tell_failure(Work *work, uint64_t number, const char *problem) {
    report_paint(work->report, TONE_BAD, "  launch %" PRIu64 " could not be compared: ", number);
    report_format(work->report, "%s\n", problem);
    json_array_append_new(work->launches, json_pack("{sI,ss,so}", "number", (json_int_t)number, "verdict",
                                                    comparison_verdict_names[COMPARE_FAILED], "problem",
                                                    report_json_text(problem)));
    work->counts[COMPARE_FAILED]++;
}

// The scratch file's name would mean nothing to the user.
static bool blame_recording(const Work *work, uint64_t number, const char *part_path) {
    const char *message = work->error->message, *replay = work->program->options->replay.text;
    return replay && starts_with(message, part_path) &&
           error_reword(work->error, "launch %" PRIu64 " in %s%s", number, replay,
                        message + strlen(part_path));
}

static bool compare_launch(Work *work, const CapturedLaunch *launch) {
    const ProgramComparison *program = work->program;
    const char *part_path = arena_format(&work->arena, "%s/recording", program->scratch);
    CompareOptions options = *program->options;
    const Part *part = find_part(work, launch->number);
    if (options.replay.text && !part) {
        tell_failure(work, launch->number, "the recording does not have it");
        return true;
    }
    if (part && !file_write(part_path, part->bytes.bytes, part->bytes.size_bytes, work->error))
        return false;
    options.replay.text = options.replay.text ? part_path : NULL;
    options.record.text = options.record.text ? part_path : NULL;
    Plan *plan = compare_load_plan(launch->path, program->launch_options, &options, work->error);
    if (!plan) {
        tell_failure(work, launch->number, work->error->message);
        return true;
    }
    Comparison *comparison = compare_begin(plan, program->launch_options, &options, work->error);
    bool is_made =
        comparison ? program->simulate(plan, work->error) : blame_recording(work, launch->number, part_path);
    if (is_made) {
        compare_finish(comparison);
        compare_record(comparison);
        tell(work, launch->number, comparison);
        is_made = !comparison->is_recorded || keep_recording(work, launch->number, part_path);
    }
    compare_destroy(comparison);
    plan_destroy(plan);
    return is_made;
}

// A difference is the news that matters most, even where another launch could not be compared.
static CompareVerdict conclude(const Work *work) {
    static const struct {
        CompareVerdict verdict;
        const char *one, *many;
    } ranks[] = {{COMPARE_DIFFERS, "differs", "differ"},
                 {COMPARE_WITHHELD, "was not sent", "were not sent"},
                 {COMPARE_FAILED, "could not be compared", "could not be compared"},
                 {COMPARE_AGREES, "agrees", "agree"}};
    Report *report = work->report;
    const ProgramComparison *program = work->program;
    CompareVerdict verdict = COMPARE_RECORDED;
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        uint32_t count = work->counts[ranks[i].verdict];
        if (!count)
            continue;
        report_format(report, "%s", verdict == COMPARE_RECORDED ? "" : ", ");
        report_paint(report, ranks[i].verdict == COMPARE_AGREES ? TONE_GOOD : TONE_BAD, "%s launch%s %s",
                     report_count(report, count), count == 1 ? "" : "es",
                     count == 1 ? ranks[i].one : ranks[i].many);
        verdict = verdict == COMPARE_RECORDED ? ranks[i].verdict : verdict;
    }
    report_format(report, ".");
    if (program->launch_count > program->launches.count)
        report_format(report, " The program made %s more; --capture chooses which are compared.",
                      report_count(report, program->launch_count - program->launches.count));
    report_format(report, "\n");
    return verdict;
}

static bool compare_all(Work *work) {
    const CompareOptions *options = work->program->options;
    if (options->replay.text && !read_parts(work, options->replay.text))
        return false;
    if (options->record.text)
        text_format(&work->recording, MAGIC "%d\n", FORMAT);
    size_t empty_bytes = work->recording.length;
    LIST_EACH (launch, work->program->launches) {
        if (!compare_launch(work, launch))
            return false;
    }
    if (work->recording.length == empty_bytes)
        return true;
    report_format(work->report, "Recorded in %s\n", options->record.text);
    return file_write(options->record.text, work->recording.bytes, work->recording.length, work->error);
}

bool compare_program(const ProgramComparison *program, Report *report, json_t **json, CompareVerdict *verdict,
                     Error *error) {
    Work work = {.program = program,
                 .report = report,
                 .json = json_object(),
                 .launches = json_array(),
                 .error = error};
    json_object_set_new(work.json, "replay", report_json_text(program->options->replay.text));
    json_object_set_new(work.json, "compared", work.launches);
    bool is_made = compare_all(&work);
    if (is_made) {
        *verdict = conclude(&work);
        json_object_set_new(work.json, "verdict", json_string(comparison_verdict_names[*verdict]));
        *json = json_incref(work.json);
    }
    json_decref(work.json);
    release(&work);
    return is_made;
}
