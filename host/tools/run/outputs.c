#include "host/tools/run/outputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/path.h"
#include "host/launch/data/npy.h"
#include "host/report/json.h"
#include "host/report/sarif.h"
#include "host/report/sarif_location.h"
#include "host/tools/run/console.h"

typedef struct {
    const char *path;
    const PlanBuffer *buffer;
} SavedBuffer;

typedef LIST(SavedBuffer) SavedBuffers;

// The last launch's buffers by position. Those that were declared, or that it does not take, by name.
static SavedBuffers saved_buffers(Command *command, const Plan *plan) {
    SavedBuffers saved = {0};
    Arena *arena = &command->arena;
    const char *folder = command->report.save.text;
    const PlanStep *last = LIST_LAST(plan->steps);
    LIST_EACH (buffer, plan->buffers) {
        const char *names[] = {(*buffer)->name, (*buffer)->numbered_name};
        for (size_t i = 0;
             i < COUNT_OF(names) && names[i] && ((*buffer)->declaration || plan->steps.count > 1); i++)
            LIST_PUSH(
                arena, saved,
                (SavedBuffer){arena_format(arena, "%s/%s.npy", folder, path_base_name(names[i])), *buffer});
    }
    for (uint32_t i = 0; i < last->signature->param_count; i++) {
        if (last->buffers[i])
            LIST_PUSH(arena, saved,
                      (SavedBuffer){arena_format(arena, "%s/arg%u.npy", folder, i), last->buffers[i]});
    }
    return saved;
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && S_ISREG(a.st_mode) && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool is_input(Command *command, const Plan *plan, const char *path) {
    const char *replay = command->compare.replay.text, *gpu = command->launch.gpu.text;
    bool is_read = (replay && is_same_file(path, replay)) || (gpu && is_same_file(path, gpu));
    LIST_EACH (operand, command->rest.operands)
        is_read |= is_same_file(path, operand->text);
    if (!plan)
        return is_read || (!command->path && is_same_file(path, command->rest.program[0]));
    LIST_EACH (step, plan->steps)
        is_read |= is_same_file(path, launch_options_profile((*step)->options, &command->arena));
    LIST_EACH (source, plan->sources)
        is_read |= is_same_file(path, (*source)->path);
    LIST_EACH (input, plan->store.read_paths)
        is_read |= is_same_file(path, *input);
    return is_read || is_same_file(path, plan->path);
}

static bool check_file(Command *command, const Plan *plan, const char *path) {
    if (is_input(command, plan, path))
        return error_set(&command->error, "%s is an input of this run, and would be overwritten", path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        errno = EISDIR;
    else if (access(exists ? path : path_beside(&command->arena, path, "."), W_OK) == 0)
        return true;
    return error_set_as(&command->error, ERROR_SYSTEM, "cannot write %s: %m", path);
}

static bool check_saved_buffers(Command *command, const Plan *plan) {
    SavedBuffers saved = saved_buffers(command, plan);
    if (!folder_make(command->report.save.text, &command->error))
        return false;
    LIST_EACH (file, saved) {
        if (!check_file(command, plan, file->path))
            return false;
    }
    return true;
}

static bool is_standard_output(const char *path) {
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

static bool check_apart(const OptionValue *first, const OptionValue *second, Error *error) {
    if (!first->text || strcmp(first->text, "/dev/null") == 0 ||
        (strcmp(first->text, second->text) != 0 && !is_same_file(first->text, second->text)))
        return true;
    return error_set(error, "--%s and --%s would both write %s", first->option_name, second->option_name,
                     first->text);
}

bool outputs_check(Command *command, const Plan *plan) {
    const ReportOptions *options = &command->report;
    const OptionValue files[] = {options->json, options->sarif, options->trace, command->compare.record};
    if (options->save.text && !*options->save.text)
        return error_set(&command->error, "--save needs a folder's name");
    if (options->sarif_category.text && (!options->sarif.text || !*options->sarif_category.text))
        return error_set(&command->error, "--sarif-category needs a name, and --sarif");
    if (is_standard_output(command->compare.record.text))
        return error_set(&command->error, "--record needs a file, not standard output");
    if (options->save.text && plan && !check_saved_buffers(command, plan))
        return false;
    for (const OptionValue *file = files; file < files + COUNT_OF(files); file++) {
        if (!file->text)
            continue;
        if (!*file->text)
            return error_set(&command->error, "--%s needs a file's name", file->option_name);
        if (!is_standard_output(file->text) && !check_file(command, plan, file->text))
            return false;
        for (const OptionValue *earlier = files; earlier < file; earlier++) {
            if (!check_apart(earlier, file, &command->error))
                return false;
        }
    }
    return true;
}

FILE *outputs_text_stream(const Command *command) {
    const ReportOptions *options = &command->report;
    bool is_taken = is_standard_output(options->json.text) || is_standard_output(options->sarif.text) ||
                    is_standard_output(options->trace.text);
    return is_taken ? stderr : stdout;
}

bool outputs_save_buffers(Command *command, const Plan *plan) {
    if (!command->report.save.text)
        return true;
    SavedBuffers saved = saved_buffers(command, plan);
    bool is_written = true;
    console_defer_interrupts();
    for (uint32_t i = 0; is_written && i < saved.count; i++)
        is_written = npy_write(saved.items[i].path, &saved.items[i].buffer->array, &command->error);
    return console_resume_interrupts(&command->error) && is_written;
}

bool outputs_write_text(Command *command, const char *path, const Text *text) {
    if (is_standard_output(path)) {
        console_print_text(stdout, text);
        return true;
    }
    console_defer_interrupts();
    bool is_written = file_write(path, text->bytes, text->length, &command->error);
    return console_resume_interrupts(&command->error) && is_written;
}

// Takes the value over.
static bool write_json(Command *command, const char *path, json_t *json) {
    Text text = {0};
    report_json_format(&text, json);
    json_decref(json);
    bool is_written = outputs_write_text(command, path, &text);
    text_release(&text);
    return is_written;
}

// Under an interpreter, such as `python3 test.py`, it is the script: the first word that names a file in this
// folder or below.
static const char *sarif_subject(Command *command) {
    struct stat status;
    for (char *const *word = command->rest.program; word && *word; word++) {
        if (stat(*word, &status) == 0 && S_ISREG(status.st_mode) &&
            *sarif_path(&command->arena, *word) != '/')
            return *word;
    }
    return command->rest.program ? *command->rest.program : command->path;
}

static const char *with_option(Arena *arena, const char *category, const OptionValue *option) {
    return option->text ? arena_format(arena, "%s %s=%s", category, option->option_name, option->text)
                        : category;
}

// GitHub keeps one run of each category for a commit, so the default names what was run and in which variant.
static const char *sarif_category(Command *command, const char *subject) {
    Arena *arena = &command->arena;
    const LaunchOptions *launch = &command->launch;
    if (command->report.sarif_category.text)
        return command->report.sarif_category.text;
    const char *category = arena_format(arena, "simt/%s", sarif_path(arena, subject));
    for (char *const *word = command->rest.program; word && *word; word++)
        category = *word == subject ? category : arena_format(arena, "%s %s", category, *word);
    const OptionValue choices[] = {launch->source, launch->kernel,          launch->build_options,
                                   launch->gpu,    command->compare.device, command->compare.replay};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        category = with_option(arena, category, &choices[i]);
    const OptionList lists[] = {launch->defines, launch->gpu_settings, command->report.sweeps};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH (option, lists[i])
            category = with_option(arena, category, option);
    }
    return category;
}

static bool write_sarif(Command *command, const json_t *report) {
    const char *subject = sarif_subject(command);
    return write_json(command, command->report.sarif.text,
                      report_sarif(report, subject, sarif_category(command, subject)));
}

bool outputs_write_report(Command *command, json_t *report) {
    const ReportOptions *options = &command->report;
    bool is_written = (!options->json.text || write_json(command, options->json.text, json_incref(report))) &&
                      (!options->sarif.text || write_sarif(command, report));
    json_decref(report);
    return is_written;
}
