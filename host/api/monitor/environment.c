#include "host/api/monitor/environment.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/launch/data/scalar.h"

#define FIELD(field) offsetof(ProgramOptions, field)
#define DEFAULT_CAPTURE_FOLDER "simt-capture"

// clang-format off
static const Option options[] = {
    {"capture", OPTION_TEXT, FIELD(capture), "N|KERNEL[:N]|all[:N]",
     "save the program's Nth launch, or a kernel's, as a launch file;\nor all launches, or the first N of each kernel",
     .heading = "With -- PROGRAM"},
    {"capture-dir", OPTION_TEXT, FIELD(capture_folder), "DIR", .help = "where to save it; default " DEFAULT_CAPTURE_FOLDER},
    {"capture-index", OPTION_FLAG, FIELD(indexes_captures), NULL,
     .help = "give each a numbered folder there, and list them, as all does"},
    {"no-api-errors", OPTION_FLAG, FIELD(no_api_errors), NULL, .help = "print no line when an OpenCL call fails"},
};

typedef enum { NO_PATH, MAYBE_PATH, PATH } PathRule;

// Each takes what its option takes. An option that may be repeated takes a list, with commas between.
static const struct Variable {
    const char *name, *option;
    PathRule path_rule;
} variables[] = {
    {"SIMT_GPU",           "gpu",           MAYBE_PATH},
    {"SIMT_SET",           "set",           NO_PATH},
    {"SIMT_MAX_REGISTERS", "max-registers", NO_PATH},
    {"SIMT_MAX_MEMORY",    "max-memory",    NO_PATH},
    {"SIMT_BUILD_OPTIONS", "build-options", NO_PATH},
    {"SIMT_NO_CHECK",      "no-check",      NO_PATH},
    {"SIMT_NO_TIMING",     "no-timing",     NO_PATH},
    {"SIMT_SUPPRESS",      "suppress",      NO_PATH},
    {"SIMT_BUDGET",        "budget",        NO_PATH},
    {"SIMT_SEED",          "seed",          NO_PATH},
    {"SIMT_THREADS",       "threads",       NO_PATH},
    {"SIMT_SIMD",          "simd",          NO_PATH},
    {"SIMT_CAPTURE",       "capture",       NO_PATH},
    {"SIMT_CAPTURE_DIR",   "capture-dir",   PATH},
    {"SIMT_CAPTURE_INDEX", "capture-index", NO_PATH},
    {"SIMT_NO_API_ERRORS", "no-api-errors", NO_PATH},
};
// clang-format on

OptionTable program_option_table(ProgramOptions *values) {
    return (OptionTable){options, COUNT_OF(options), values};
}

static const struct Variable *variable_for(const Option *option) {
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (strcmp(variables[i].option, option->name) == 0)
            return &variables[i];
    }
    return NULL;
}

// What follows "all": a count for each kernel, and one more launch, as in ":10,37".
static bool parse_all(const char *rest, ProgramCapture *capture, Arena *arena) {
    OptionWords words = option_split(rest, ",", arena);
    const char *count = words.items[0];
    capture->per_kernel = UINT64_MAX;
    capture->is_indexed = true;
    return words.count <= 2 &&
           (!*count || (scalar_parse_count(count + 1, &capture->per_kernel) && capture->per_kernel)) &&
           (words.count == 1 || scalar_parse_count(words.items[1], &capture->ordinal));
}

// A C++ name has colons of its own, in pairs.
static bool parse_capture(const char *text, ProgramCapture *capture, Arena *arena) {
    if (starts_with(text, "all") && strchr(":,", text[3]) && !starts_with(text, "all::"))
        return parse_all(text + strlen("all"), capture, arena);
    if (scalar_parse_count(text, &capture->ordinal))
        return capture->ordinal;
    const char *colon = strrchr(text, ':');
    colon = colon && colon > text && colon[-1] == ':' ? NULL : colon;
    capture->kernel = arena_format(arena, "%.*s", (int)(colon ? (size_t)(colon - text) : strlen(text)), text);
    return *capture->kernel && scalar_parse_count(colon ? colon + 1 : "1", &capture->ordinal) &&
           capture->ordinal;
}

static bool resolve_capture(const ProgramOptions *given, ProgramCapture *capture, Arena *arena,
                            Error *error) {
    const char *text = given->capture.text, *folder = given->capture_folder.text;
    *capture = (ProgramCapture){.folder = folder ? folder : DEFAULT_CAPTURE_FOLDER,
                                .is_indexed = given->indexes_captures};
    if (!text || parse_capture(text, capture, arena))
        return true;
    error_set(error, "expected N, KERNEL or KERNEL:N, where launches count from 1; or all, or all:N");
    return option_blame(&given->capture, error);
}

bool environment_resolve(ProgramSetup *setup, Arena *arena, Error *error) {
    const LaunchOptions *launch = &setup->options.launch;
    const char *build_options = launch->build_options.text;
    if (!launch_options_gpu(launch, &setup->gpu, error) ||
        !launch_options_settings(launch, &setup->settings, error))
        return false;
    // A program cannot know how many registers this compiler will use, so it is not refused for that.
    setup->settings.fits_registers = true;
    return (source_check_options(source_language(SOURCE_OPENCL_C), build_options, error) ||
            option_blame(&launch->build_options, error)) &&
           launch_options_suppressions(launch, &setup->suppressions, arena, error) &&
           resolve_capture(&setup->options, &setup->capture, arena, error);
}

static bool read_option(const OptionTable *table, const Option *option, Arena *arena, Error *error) {
    const struct Variable *variable = variable_for(option);
    const char *text = variable ? getenv(variable->name) : NULL;
    if (!text || !*text)
        return true;
    if (option->kind == OPTION_FLAG && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0))
        text = *text == '1' ? "yes" : "no";
    OptionWords words = option_split(text, option->kind == OPTION_LIST ? "," : "", arena);
    LIST_EACH (word, words) {
        if (!option_set(table, 1, (OptionValue){.text = *word, .option_name = option->name}, arena, error))
            return false;
    }
    return true;
}

static bool read_table(OptionTable table, Arena *arena, Error *error) {
    bool is_read = true;
    for (size_t i = 0; is_read && i < table.count; i++)
        is_read = read_option(&table, &table.options[i], arena, error);
    return is_read;
}

bool environment_read(ProgramSetup *setup, Arena *arena, Error *error) {
    *setup = (ProgramSetup){0};
    return (read_table(launch_option_table(&setup->options.launch), arena, error) &&
            read_table(program_option_table(&setup->options), arena, error) &&
            environment_resolve(setup, arena, error)) ||
           error_reword(error, "in the SIMT_ environment variables: %s", error->message);
}

// Nothing where the option was not given.
static void format_value(Text *text, const Option *option, const void *field) {
    const OptionValue *value = field;
    if (option->kind == OPTION_FLAG && *(const bool *)field)
        text_format(text, "1");
    if (option->kind == OPTION_NUMBER && *(const uint64_t *)field)
        text_format(text, "%" PRIu64, *(const uint64_t *)field);
    if (option->kind == OPTION_TEXT && value->text)
        text_format(text, "%s", value->text);
    if (option->kind == OPTION_LIST) {
        LIST_EACH (item, *(const OptionList *)field)
            text_format(text, "%s%s", text->length ? "," : "", item->text);
    }
}

// The program may change its folder, so paths become absolute.
static void set_variable(const struct Variable *variable, const char *value) {
    bool is_path = variable->path_rule == PATH || (variable->path_rule == MAYBE_PATH && strpbrk(value, "./"));
    char *folder = is_path && *value != '/' ? get_current_dir_name() : NULL;
    Text text = {0};
    text_format(&text, "%s%s%s", folder ? folder : "", folder ? "/" : "", value);
    setenv(variable->name, text.bytes, true);
    text_release(&text);
    free(folder);
}

static bool write_table(OptionTable table, Error *error) {
    bool is_written = true;
    for (const Option *option = table.options; is_written && option < table.options + table.count; option++) {
        Text value = {0};
        format_value(&value, option, (const char *)table.values + option->offset);
        if (value.length && variable_for(option))
            set_variable(variable_for(option), value.bytes);
        else if (value.length)
            is_written = error_set(
                error, "--%s does not go with '-- PROGRAM', which sets up its own launches", option->name);
        text_release(&value);
    }
    return is_written;
}

bool environment_write(const ProgramOptions *given, Error *error) {
    ProgramOptions copy = *given;
    return write_table(launch_option_table(&copy.launch), error) &&
           write_table(program_option_table(&copy), error);
}
