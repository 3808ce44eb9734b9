// Reads and writes one setting's value.
#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "sim/gpus/assign.h"

typedef struct Setting Setting;

typedef struct {
    bool (*read)(const Setting *setting, const char *text, void *field, Error *error);
    void (*write)(const Setting *setting, Text *text, const void *field);
    const char *words[2]; // of a choice
} Kind;

struct Setting {
    const char *key, *help;
    const Kind *kind;
    size_t offset_bytes;
    double least, most;
    const char *default_value; // NULL if a profile must give it
};

static const char *const pipeline_names[GPU_PIPELINE_COUNT] = {
#define X(name, text) text,
    GPU_PIPELINES(X)
#undef X
};

// A program that loads the OpenCL platform may have a locale with a decimal comma.
static bool take_number(const char **text, double least, double most, double *number) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;
    *number = strtod_l(*text, &end, plain);
    freelocale(plain);
    bool is_number = end != *text && (!*end || isspace((unsigned char)*end));
    *text = end;
    return is_number && *number >= least && *number <= most;
}

static bool take_count(const char **text, double least, double most, uint32_t *count) {
    double number;
    if (!take_number(text, least, most, &number))
        return false;
    *count = (uint32_t)number;
    return *count == number;
}

static bool read_text(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    if (strlen(text) >= GPU_TEXT_BYTES)
        return error_set_as(error, ERROR_LIMIT, "at most %d bytes of text", GPU_TEXT_BYTES - 1);
    memcpy(field, text, strlen(text) + 1);
    return true;
}

static bool read_count(const Setting *setting, const char *text, void *field, Error *error) {
    return (take_count(&text, setting->least, setting->most, field) && !*text) ||
           error_set(error, "a whole number from %.0f to %.0f", setting->least, setting->most);
}

static bool read_power(const Setting *setting, const char *text, void *field, Error *error) {
    return (read_count(setting, text, field, error) && is_power_of_two(*(GpuPower *)field)) ||
           error_set(error, "a power of two from %.0f to %.0f", setting->least, setting->most);
}

static bool read_real(const Setting *setting, const char *text, void *field, Error *error) {
    return (take_number(&text, setting->least, setting->most, field) && !*text) ||
           error_set(error, "a number from %.7g to %.7g", setting->least, setting->most);
}

static bool read_choice(const Setting *setting, const char *text, void *field, Error *error) {
    const char *const *words = setting->kind->words;
    unsigned choice = !strcasecmp(text, words[1]);
    memcpy(field, &choice, sizeof choice);
    return !strcasecmp(text, words[choice]) || error_set(error, "'%s' or '%s'", words[0], words[1]);
}

static bool read_flag(const Setting *setting, const char *text, void *field, Error *error) {
    (void)setting;
    bool is_set = *(GpuFlag *)field = !strcasecmp(text, "yes") || !strcasecmp(text, "true");
    return is_set || !strcasecmp(text, "no") || !strcasecmp(text, "false") ||
           error_set(error, "'yes' or 'no'");
}

static bool read_cost(const Setting *setting, const char *text, void *field, Error *error) {
    GpuCost *cost = field;
    size_t length = strcspn(text, " \t");
    const char *rest = text + length;
    Text names = {0};
    cost->pipeline = GPU_PIPELINE_COUNT;
    for (GpuPipeline pipeline = 0; pipeline < GPU_PIPELINE_COUNT; pipeline++) {
        text_format(&names, "%s%s", pipeline ? ", " : "", pipeline_names[pipeline]);
        if (length == strlen(pipeline_names[pipeline]) &&
            !strncasecmp(text, pipeline_names[pipeline], length))
            cost->pipeline = pipeline;
    }
    bool is_valid =
        (cost->pipeline < GPU_PIPELINE_COUNT && take_count(&rest, 1, setting->most, &cost->instructions) &&
         take_number(&rest, setting->least, setting->most, &cost->lanes_per_cycle) &&
         take_count(&rest, 1, setting->most, &cost->latency_cycles) && !*rest) ||
        error_set(
            error,
            "a pipeline (%s) and three positive numbers up to %.0f: instructions, lanes a cycle and latency",
            text_string(&names), setting->most);
    text_release(&names);
    return is_valid;
}

static void write_text(const Setting *setting, Text *text, const void *field) {
    (void)setting;
    text_format(text, "%s", (const char *)field);
}

static void write_count(const Setting *setting, Text *text, const void *field) {
    (void)setting;
    text_format(text, "%u", *(const GpuCount *)field);
}

static void write_real(const Setting *setting, Text *text, const void *field) {
    (void)setting;
    text_format(text, "%.7g", *(const GpuReal *)field);
}

static void write_choice(const Setting *setting, Text *text, const void *field) {
    text_format(text, "%s", setting->kind->words[*(const unsigned *)field]);
}

static void write_flag(const Setting *setting, Text *text, const void *field) {
    (void)setting;
    text_format(text, "%s", *(const GpuFlag *)field ? "yes" : "no");
}

static void write_cost(const Setting *setting, Text *text, const void *field) {
    (void)setting;
    const GpuCost *cost = field;
    text_format(text, "%s %u %.7g %u", pipeline_names[cost->pipeline], cost->instructions,
                cost->lanes_per_cycle, cost->latency_cycles);
}

static const Kind kind_Text = {.read = read_text, .write = write_text};
static const Kind kind_Flag = {.read = read_flag, .write = write_flag};
static const Kind kind_Count = {.read = read_count, .write = write_count};
static const Kind kind_Power = {.read = read_power, .write = write_count};
static const Kind kind_Real = {.read = read_real, .write = write_real};
static const Kind kind_Cost = {.read = read_cost, .write = write_cost};
static const Kind kind_Reconvergence = {read_choice, write_choice, {"stack", "independent"}};
static const Kind kind_Scheduler = {read_choice, write_choice, {"round-robin", "greedy-then-oldest"}};

// clang-format off
static const Setting settings[] = {
#define X(kind, key, least, most, help) {#key, help, &kind_##kind, offsetof(Gpu, key), least, most, NULL},
    GPU_SETTINGS(X)
#undef X
#define X(kind, key, least, most, help, value) {#key, help, &kind_##kind, offsetof(Gpu, key), least, most, value},
    GPU_OPTIONAL_SETTINGS(X)
#undef X
#define X(name, text) {text "_cost", "pipeline, instructions, lanes a cycle and latency of the class " text, \
                       &kind_Cost, offsetof(Gpu, costs[ISA_CLASS_##name]), GPU_LEAST_COST, GPU_MOST_COST, \
                       ISA_CLASS_##name == ISA_CLASS_MATRIX ? "matrix 1 8 24" : NULL},
    ISA_CLASSES(X)
#undef X
};
// clang-format on

size_t gpu_setting_count(void) {
    return COUNT_OF(settings);
}

const char *gpu_setting_key(size_t index) {
    return settings[index].key;
}

const char *gpu_setting_help(size_t index) {
    return settings[index].help;
}

const char *gpu_setting_default(size_t index) {
    return settings[index].default_value;
}

void gpu_format_setting(Text *text, const Gpu *gpu, size_t index) {
    settings[index].kind->write(&settings[index], text, (const char *)gpu + settings[index].offset_bytes);
}

static bool refuse_key(const char *key, Error *error) {
    enum { TELLING_LETTERS = 4 };
    Text similar = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (*key && (strcasestr(settings[i].key, key) || !strncasecmp(settings[i].key, key, TELLING_LETTERS)))
            text_format(&similar, "%s%s", similar.length ? ", " : "; similar ones are ", settings[i].key);
    }
    error_set(error, "a GPU has no setting '%s'%s", key, text_string(&similar));
    text_release(&similar);
    return false;
}

bool gpu_find_setting(const char *key, size_t *index, Error *error) {
    for (*index = 0; *index < COUNT_OF(settings); ++*index) {
        if (!strcasecmp(key, settings[*index].key))
            return true;
    }
    return refuse_key(key, error);
}

bool gpu_assign(Gpu *gpu, size_t index, const char *value, Error *error) {
    const Setting *setting = &settings[index];
    return setting->kind->read(setting, value, (char *)gpu + setting->offset_bytes, error) ||
           error_reword(error, "%s must be %s, not '%s'", setting->key, error->message, value);
}

bool gpu_is_label(size_t index) {
    return settings[index].offset_bytes < offsetof(Gpu, warp_size);
}
