// Text for a person, as it is being written: its colours, its vocabulary, and the sources that it quotes.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/list.h"
#include "base/text.h"

typedef struct {
    const char *path;
    LIST(const char *) lines; // none where the file cannot be read
} ReportSource;

// A zeroed Report is empty, and writes plain ASCII in OpenCL's words.
typedef struct {
    Text text;
    bool has_color, has_unicode;
    bool has_cuda_terms; // thread, block and shared
    Arena arena;
    LIST(ReportSource *) sources;
    LIST(const char *) shown_findings; // see report_is_new_finding
} Report;

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_WARNING, TONE_BAD, TONE_ACCENT } Tone;

// With colour for a terminal unless NO_COLOR is set, and Unicode where LC_CTYPE has it.
Report report_for(FILE *stream);
void report_release(Report *report);

// These append text as it is. Use them for anything that the user wrote, such as names and paths.
__attribute__((format(printf, 2, 3))) void report_format(Report *report, const char *format, ...);
__attribute__((format(printf, 3, 4))) void report_paint(Report *report, Tone tone, const char *format, ...);
// Formats our own prose, and for CUDA translates OpenCL's terms in it. Like all strings below, the result
// lasts as long as the report.
__attribute__((format(printf, 2, 3))) const char *report_words(Report *report, const char *format, ...);
// Returns a copy of the text, and releases the original.
const char *report_keep(Report *report, Text *text);
void report_bar(Report *report, Tone tone, double share, unsigned width);

const char *report_count(Report *report, uint64_t count);                    // "1,048,576"
const char *report_plural(Report *report, uint64_t count, const char *noun); // "2 work-items"
const char *report_bytes(Report *report, double size_bytes);                 // "1.5 MiB"
const char *report_time(Report *report, double time_us);                     // "33.9 us"

// Gives the text of a source that is no file, or whose file may have changed.
void report_add_source(Report *report, const char *path, const char *text);
// Reads the file at the first call. Control characters are made harmless.
const ReportSource *report_source(Report *report, const char *path);
// NULL where the file or the line is not there.
const char *report_source_line(Report *report, const char *path, uint32_t line);
