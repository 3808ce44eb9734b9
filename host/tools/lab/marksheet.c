#include "host/tools/lab/marksheet.h"

#include <string.h>

#include "host/report/json.h"

// Later lines stand under the first.
static void report_remark(Report *report, const char *remark) {
    char *rest = arena_string(&report->arena, remark);
    report_format(report, "  %s\n", strsep(&rest, "\n"));
    while (rest)
        report_format(report, "%19s%s\n", "", strsep(&rest, "\n"));
}

void marksheet_report(Report *report, const Lab *lab, const Grade *grade) {
    report_format(report, "%s%s", grade->details, *grade->details ? "\n" : "");
    report_paint(report, TONE_STRONG, "%s: %u of %d marks\n", lab->name, grade_total(grade), LAB_FULL_MARKS);
    for (LabPart part = 0; part < LAB_PART_COUNT; part++) {
        if (!lab->marks[part])
            continue;
        report_format(report, "  %-10s", lab_part_names[part]);
        report_paint(report, grade->marks[part] == lab->marks[part] ? TONE_GOOD : TONE_BAD, "%2u/%u",
                     grade->marks[part], lab->marks[part]);
        report_remark(report, grade->remarks[part]);
    }
    if (grade->next)
        report_format(report, "Next: %s\n", report_words(report, "%s", grade->next));
}

void marksheet_gradescope(Text *json, const Lab *lab, const Grade *grade) {
    json_t *tests = json_array();
    for (LabPart part = 0; part < LAB_PART_COUNT; part++) {
        if (lab->marks[part])
            json_array_append_new(tests, json_pack("{ss si si so}", "name", lab_part_names[part], "score",
                                                   grade->marks[part], "max_score", lab->marks[part],
                                                   "output", report_json_text(grade->remarks[part])));
    }
    Text output = {0};
    text_format(&output, "%s%s", grade->details, grade->next ? grade->next : "Full marks.");
    json_t *results =
        json_pack("{si so ss so}", "score", grade_total(grade), "output",
                  report_json_text(text_string(&output)), "output_format", "text", "tests", tests);
    report_json_format(json, results);
    json_decref(results);
    text_release(&output);
}

// A spreadsheet would run a cell that begins like a formula, and turn one such as 007 or 1-2 into a number or
// a date. An apostrophe in front keeps either as text.
static void append_text_cell(Text *csv, const char *text) {
    text_format(csv, "\"%s", *text && strchr("=+-@'. \t\r\n0123456789", *text) ? "'" : "");
    for (; *text; text++)
        text_format(csv, "%s%c", *text == '"' ? "\"" : "", *text);
    text_format(csv, "\"");
}

// The byte order mark tells spreadsheets that names are UTF-8.
void marksheet_csv_heading(Text *csv) {
    text_format(csv, "\xef\xbb\xbfname,mark");
    for (LabPart part = 0; part < LAB_PART_COUNT; part++)
        text_format(csv, ",%s", lab_part_names[part]);
    text_format(csv, ",next\r\n");
}

void marksheet_csv_row(Text *csv, const char *student, const Grade *grade) {
    append_text_cell(csv, student);
    text_format(csv, ",%u,", grade_total(grade));
    for (LabPart part = 0; part < LAB_PART_COUNT; part++)
        text_format(csv, "%u,", grade->marks[part]);
    append_text_cell(csv, grade->next ? grade->next : "");
    text_format(csv, "\r\n");
}
