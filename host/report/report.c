#include "host/report/report.h"

#include <inttypes.h>
#include <langinfo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "frontend/source/source.h"

static const char *const tone_codes[] = {[TONE_STRONG] = "1",   [TONE_FAINT] = "2",  [TONE_GOOD] = "32",
                                         [TONE_WARNING] = "33", [TONE_BAD] = "1;31", [TONE_ACCENT] = "36"};

// The first match wins, so a phrase comes before any shorter one that it starts with.
static const char *const cuda_terms[][2] = {
    {"work-item", "thread"},
    {"Work-item", "Thread"},
    {"work-group", "block"},
    {"Work-group", "Block"},
    {"sub_group_barrier()", "__syncwarp()"},
    {"sub_group_barrier", "__syncwarp"},
    {"sub-group barrier", "__syncwarp()"},
    {"sub-group", "warp"},
    {"local memory", "shared memory"},
    {"Local memory", "Shared memory"},
    {"private memory", "local memory"},
    {"local '", "shared '"},
    {"private '", "local '"},
    {"local size", "block size"},
    {"compute unit", "multiprocessor"},
    {"barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"},
    {"barrier(CLK_GLOBAL_MEM_FENCE)", "__syncthreads()"},
};

Report report_for(FILE *stream) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (Report){.has_color = isatty(fileno(stream)) && !is_dumb && !(no_color && *no_color),
                    .has_unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0};
}

void report_release(Report *report) {
    text_release(&report->text);
    arena_release(&report->arena);
    *report = (Report){0};
}

void report_format(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&report->text, format, arguments);
    va_end(arguments);
}

void report_paint(Report *report, Tone tone, const char *format, ...) {
    bool is_painted = report->has_color && tone != TONE_PLAIN;
    if (is_painted)
        report_format(report, "\033[%sm", tone_codes[tone]);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&report->text, format, arguments);
    va_end(arguments);
    if (is_painted)
        report_format(report, "\033[m");
}

const char *report_keep(Report *report, Text *text) {
    const char *kept = arena_string(&report->arena, text_string(text));
    text_release(text);
    return kept;
}

static const char *translate(Report *report, const char *next) {
    Text translated = {0};
    while (*next) {
        size_t term = 0;
        while (term < COUNT_OF(cuda_terms) && !starts_with(next, cuda_terms[term][0]))
            term++;
        bool is_term = term < COUNT_OF(cuda_terms);
        text_append(&translated, is_term ? cuda_terms[term][1] : next,
                    is_term ? strlen(cuda_terms[term][1]) : 1);
        next += is_term ? strlen(cuda_terms[term][0]) : 1;
    }
    return report_keep(report, &translated);
}

const char *report_words(Report *report, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    const char *words = report_keep(report, &text);
    return report->has_cuda_terms ? translate(report, words) : words;
}

static void paint_cells(Report *report, Tone tone, const char *cell, unsigned count) {
    Text cells = {0};
    while (count--)
        text_append(&cells, cell, strlen(cell));
    report_paint(report, tone, "%s", report_keep(report, &cells));
}

void report_bar(Report *report, Tone tone, double share, unsigned width) {
    unsigned filled = (unsigned)lround(fmin(fmax(share, 0), 1) * width);
    paint_cells(report, tone, report->has_unicode ? "█" : "#", filled);
    paint_cells(report, TONE_FAINT, report->has_unicode ? "░" : ".", width - filled);
}

const char *report_count(Report *report, uint64_t count) {
    if (count < 10000)
        return arena_format(&report->arena, "%" PRIu64, count);
    const char *groups = "";
    for (; count >= 1000; count /= 1000)
        groups = arena_format(&report->arena, ",%03u%s", (unsigned)(count % 1000), groups);
    return arena_format(&report->arena, "%u%s", (unsigned)count, groups);
}

const char *report_plural(Report *report, uint64_t count, const char *noun) {
    const char *ending = count == 1 ? "" : strchr("sh", noun[strlen(noun) - 1]) ? "es" : "s";
    return report_words(report, "%s %s%s", report_count(report, count), noun, ending);
}

static const char *scaled(Report *report, double value, double step, const char *const *units) {
    for (; value >= 999.5 && units[1]; units++)
        value /= step;
    return arena_format(&report->arena, value < 999.5 ? "%.3g %s" : "%.0f %s", value, *units);
}

const char *report_bytes(Report *report, double size_bytes) {
    return scaled(report, size_bytes, 1024, (const char *[]){"bytes", "KiB", "MiB", "GiB", NULL});
}

const char *report_time(Report *report, double time_us) {
    return scaled(report, time_us, 1000,
                  (const char *[]){report->has_unicode ? "µs" : "us", "ms", "s", NULL});
}

void report_add_source(Report *report, const char *path, const char *text) {
    ReportSource *source = ARENA_NEW(&report->arena, ReportSource, 1);
    source->path = arena_string(&report->arena, path);
    char *rest = arena_string(&report->arena, text);
    while (rest && *rest) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "\r")] = '\0';
        for (char *next = line; *next; next++) {
            if (((unsigned char)*next < ' ' && *next != '\t') || *next == '\x7f')
                *next = ' ';
        }
        LIST_PUSH(&report->arena, source->lines, line);
    }
    LIST_PUSH(&report->arena, report->sources, source);
}

const ReportSource *report_source(Report *report, const char *path) {
    for (uint32_t i = report->sources.count; i--;) {
        if (strcmp(report->sources.items[i]->path, path) == 0)
            return report->sources.items[i];
    }
    Text text = {0};
    Error ignored;
    bool is_read = text_file_read(path, SOURCE_MAX_BYTES, &text, &ignored);
    report_add_source(report, path, is_read ? text_string(&text) : "");
    text_release(&text);
    return LIST_LAST(report->sources);
}

const char *report_source_line(Report *report, const char *path, uint32_t line) {
    const ReportSource *source = path && line ? report_source(report, path) : NULL;
    return source && line <= source->lines.count ? source->lines.items[line - 1] : NULL;
}
