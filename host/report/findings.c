#include "host/report/findings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

enum { MAX_QUOTED_BYTES = 200, MAX_SHOWN_CALLS = 8, MAX_LISTED_LINES = 8 };

static const char *coordinates(Report *report, const uint64_t ids[3], uint32_t dimensions) {
    const char *list = report_words(report, "%" PRIu64, ids[0]);
    for (uint32_t axis = 1; axis < MIN(dimensions, 3); axis++)
        list = report_words(report, "%s,%" PRIu64, list, ids[axis]);
    return dimensions > 1 ? report_words(report, "(%s)", list) : list;
}

// "work-item 37 (work-group 1, warp 0, lane 5)"
static const char *spell_work_item(Report *report, const FindingSite *site, const ExecGrid *grid) {
    uint64_t group[3] = {0}, local[3] = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        group[axis] = (site->global_id[axis] - grid->offset[axis]) / grid->local[axis];
        local[axis] = (site->global_id[axis] - grid->offset[axis]) % grid->local[axis];
    }
    const char *group_text = coordinates(report, group, grid->dimensions);
    if (report->has_cuda_terms)
        return report_words(report, "thread %s of block %s (warp %u, lane %u)",
                            coordinates(report, local, grid->dimensions), group_text, site->warp, site->lane);
    return report_words(report, "work-item %s (work-group %s, warp %u, lane %u)",
                        coordinates(report, site->global_id, grid->dimensions), group_text, site->warp,
                        site->lane);
}

static void print_place(Report *report, const FindingSite *site) {
    if (!site->file)
        return;
    report_paint(report, TONE_STRONG, "%s:", site->file);
    if (site->location.line)
        report_paint(report, TONE_STRONG, "%u:", site->location.line);
    if (site->location.line && site->location.column)
        report_paint(report, TONE_STRONG, "%u:", site->location.column);
    report_format(report, " ");
}

// Returns the line, or NULL where its text is not at hand.
static const char *print_source_line(Report *report, const char *file, uint32_t number) {
    const char *line = report_source_line(report, file, number);
    if (!line)
        return NULL;
    report_paint(report, TONE_FAINT, "%5u |", number);
    report_format(report, " %.*s%s\n", MAX_QUOTED_BYTES, line, strlen(line) > MAX_QUOTED_BYTES ? "..." : "");
    return line;
}

// The caret's line repeats the source's tabs, and skips the later bytes of a UTF-8 character.
static void print_excerpt(Report *report, const FindingSite *site, Tone tone) {
    const char *line = print_source_line(report, site->file, site->location.line);
    size_t column = site->location.column;
    if (!line || !column || column > MIN(strlen(line), MAX_QUOTED_BYTES))
        return;
    report_paint(report, TONE_FAINT, "      |");
    report_format(report, " ");
    for (size_t i = 0; i + 1 < column; i++)
        report_format(report, "%s", line[i] == '\t' ? "\t" : (line[i] & 0xc0) == 0x80 ? "" : " ");
    report_paint(report, tone, "^");
    report_format(report, "\n");
}

static void print_remark(Report *report, const char *label, const char *text) {
    report_paint(report, TONE_FAINT, "      = %s:", label);
    report_format(report, " %s\n", report_words(report, "%s", text));
}

const char *report_function_name(const IsaCall *call) {
    return *call->function ? call->function : "an unnamed function";
}

// "k.cu:9:18", or as much of that as is known.
static const char *spell_call_site(Report *report, const IsaCall *call) {
    const char *place = call->file;
    if (call->site.line)
        place = arena_format(&report->arena, "%s:%u", place, call->site.line);
    return call->site.line && call->site.column
               ? arena_format(&report->arena, "%s:%u", place, call->site.column)
               : place;
}

static void print_call(Report *report, const IsaCall *call) {
    report_paint(report, TONE_FAINT, "      = from:");
    report_format(report, " %s, where %s calls %s\n", spell_call_site(report, call),
                  report_function_name(call->caller), report_function_name(call));
    print_source_line(report, call->file, call->site.line);
}

// Innermost first. Of a deep stack it leaves out the middle, since the kernel's own line tells most.
static void print_stack(Report *report, const FindingSite *site) {
    if (site->file && !site->location.line && !site->is_on_host)
        print_remark(report, "where",
                     report_words(report, "instruction %u; the module has no line numbers", site->pc));
    if (site->depth)
        print_remark(report, "depth",
                     report_words(report, "within %s", report_plural(report, site->depth, "recursive call")));
    uint32_t depth = 0;
    for (const IsaCall *call = site->call; call && call->caller; call = call->caller) {
        bool is_outermost = !call->caller->caller;
        if (is_outermost && depth >= MAX_SHOWN_CALLS)
            print_remark(report, "from", report_plural(report, depth + 1 - MAX_SHOWN_CALLS, "more call"));
        if (++depth < MAX_SHOWN_CALLS || is_outermost)
            print_call(report, call);
    }
}

static void print_other_side(Report *report, const Finding *finding, const ExecGrid *grid) {
    print_place(report, &finding->other);
    report_paint(report, TONE_ACCENT, "note:");
    report_format(report, " %s\n", report_words(report, "%s", finding->other_note));
    print_excerpt(report, &finding->other, TONE_ACCENT);
    print_stack(report, &finding->other);
    if (finding->other.file &&
        memcmp(finding->other.global_id, finding->site.global_id, sizeof finding->site.global_id) != 0 &&
        finding->kind != FINDING_UNINITIALIZED)
        print_remark(report, "who", spell_work_item(report, &finding->other, grid));
}

static Tone tone_of(const Finding *finding) {
    return finding->is_warning ? TONE_WARNING : TONE_BAD;
}

static void print_heading(Report *report, const Finding *finding) {
    print_place(report, &finding->site);
    report_paint(report, tone_of(finding), "%s:", finding->is_warning ? "warning" : "error");
    report_paint(report, TONE_STRONG, " %s", report_words(report, "%s", finding->message));
    report_format(report, " [%s]\n", finding_kind_names[finding->kind]);
}

void report_finding_so_far(Report *report, const Finding *finding) {
    report_paint(report, TONE_FAINT, "found so far: ");
    print_heading(report, finding);
}

void report_finding(Report *report, const Finding *finding, const ExecGrid *grid) {
    print_heading(report, finding);
    print_excerpt(report, &finding->site, tone_of(finding));
    print_stack(report, &finding->site);
    if (finding->site.file && !finding->site.is_on_host) {
        const char *who = spell_work_item(report, &finding->site, grid);
        if (finding->count > 1)
            who =
                report_words(report, "%s, the first of %s times", who, report_count(report, finding->count));
        print_remark(report, "who", who);
    }
    if (finding->advice)
        print_remark(report, "fix", finding->advice);
    if (finding->other_note)
        print_other_side(report, finding, grid);
    for (const FindingNote *note = finding->notes; note < finding->notes + FINDING_MAX_NOTES && note->place;
         note++) {
        FindingSite site = report_note_site(report, note);
        print_place(report, &site);
        report_paint(report, TONE_ACCENT, "note:");
        report_format(report, " %s\n", note->text);
        print_excerpt(report, &site, TONE_ACCENT);
    }
}

FindingSite report_note_site(Report *report, const FindingNote *note) {
    char *file = arena_string(&report->arena, note->place), *colon = strrchr(file, ':');
    if (colon)
        *colon = '\0';
    return (FindingSite){.file = file,
                         .location.line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0,
                         .is_on_host = true};
}

// The line of the kernel itself that leads to the site.
static const IsaCall *outermost_call(const FindingSite *site) {
    const IsaCall *call = site->call;
    while (call && call->caller && call->caller->caller)
        call = call->caller;
    return call && call->caller ? call : NULL;
}

// "9, 10 and others", each once.
static const char *list_kernel_lines(Report *report, const Finding *first, const Finding *end) {
    const char *list = "";
    uint32_t count = 0, last = 0;
    for (const Finding *finding = first; finding < end; finding++) {
        const IsaCall *call = outermost_call(&finding->site);
        if (!call || !call->site.line || call->site.line == last)
            continue;
        if (count++ == MAX_LISTED_LINES)
            return arena_format(&report->arena, "s %s and others", list);
        last = call->site.line;
        list = arena_format(&report->arena, "%s%s%u", list, *list ? ", " : "", last);
    }
    return count ? arena_format(&report->arena, "%s %s", count > 1 ? "s" : "", list) : NULL;
}

uint32_t report_rank_among_calls(const Findings *findings, const Finding *finding) {
    uint32_t rank = 0;
    while (finding - rank > findings->list.items && findings_share_line(finding, finding - rank - 1))
        rank++;
    return rank;
}

void report_listed_finding(Report *report, const Findings *findings, const Finding *finding,
                           const ExecGrid *grid) {
    uint32_t rank = report_rank_among_calls(findings, finding);
    if (rank < REPORT_CALLS_IN_FULL)
        report_finding(report, finding, grid);
    if (rank != REPORT_CALLS_IN_FULL)
        return;
    const Finding *end = finding;
    while (end < findings->list.items + findings->list.count && findings_share_line(finding, end))
        end++;
    const char *lines = list_kernel_lines(report, finding, end);
    print_place(report, &finding->site);
    report_paint(report, TONE_ACCENT, "note:");
    report_format(report, " the same %s through %s%s%s [%s]\n", finding->is_warning ? "warning" : "error",
                  report_plural(report, (uint64_t)(end - finding), "more call"), lines ? ", from line" : "",
                  lines ? lines : "", finding_kind_names[finding->kind]);
}

bool report_is_new_finding(Report *report, const Finding *finding) {
    const FindingSite *site = &finding->site;
    const char *key = arena_format(&report->arena, "%u %d %u %s %s", finding->kind, finding->is_warning,
                                   site->location.line, finding->variable ? finding->variable : "",
                                   site->file ? site->file : "");
    for (const IsaCall *call = site->call; call && call->caller; call = call->caller)
        key = arena_format(&report->arena, "%s %u", key, call->site.line);
    LIST_EACH (shown, report->shown_findings) {
        if (strcmp(*shown, key) == 0)
            return false;
    }
    LIST_PUSH(&report->arena, report->shown_findings, key);
    return true;
}

const char *report_finding_counts(Report *report, uint32_t error_count, uint32_t warning_count) {
    const char *errors = report_plural(report, error_count, "error");
    const char *warnings = report_plural(report, warning_count, "warning");
    if (error_count && warning_count)
        return report_words(report, "%s and %s", errors, warnings);
    return error_count ? errors : warning_count ? warnings : NULL;
}
