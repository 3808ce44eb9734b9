#include "host/report/annotate.h"

#include <string.h>

#include "host/report/findings.h"
#include "host/report/lines.h"
#include "host/report/table.h"
#include "isa/disassemble.h"

static const double hot_share = 0.1;

static void add_cycle_share(Table *table, const TimingStats *stats, const TimingStats *total) {
    double share = share_of(timing_stats_cycles(stats), timing_stats_cycles(total));
    table_add(table, share >= hot_share ? TONE_BAD : TONE_PLAIN,
              share > 0 ? report_words(table->report, "%.1f%%", 100 * share) : "");
}

static void add_mean(Table *table, uint64_t sum, uint64_t count, bool is_wasteful) {
    table_add(table, is_wasteful ? TONE_WARNING : TONE_PLAIN,
              count ? report_words(table->report, "%.1f", share_of(sum, count)) : "");
}

static void add_source_figures(Table *table, const TimingStats *stats, const TimingStats *total,
                               const Gpu *gpu) {
    add_cycle_share(table, stats, total);
    table_add(table, TONE_PLAIN, stats->executions ? report_count(table->report, stats->executions) : "");
    add_mean(table, stats->active_lanes, stats->executions, stats_waste_lanes(stats, gpu));
    add_mean(table, stats->sectors, stats->requests, stats_waste_sectors(stats));
    add_mean(table, stats->passes, stats->local_requests, stats_waste_passes(stats));
}

static void add_source_line(Table *table, const char *file, uint32_t line) {
    const char *text = line ? report_source_line(table->report, file, line) : "(without a line)";
    table_add(table, TONE_FAINT, line ? report_words(table->report, "%u", line) : "");
    table_add_remark(table, TONE_PLAIN, text ? text : "");
}

// Under the line that makes it, and indented as that is.
static void add_call(Table *table, const LineCost *cost, const TimingStats *total, const Gpu *gpu) {
    Report *report = table->report;
    const char *text = report_source_line(report, cost->file, cost->line);
    table_begin_row(table);
    add_source_figures(table, &cost->stats, total, gpu);
    table_add(table, TONE_FAINT, "");
    table_add_remark(table, TONE_ACCENT,
                     arena_format(&report->arena, "%.*s-> %s, in all", text ? (int)strspn(text, " \t") : 0,
                                  text ? text : "", report_function_name(cost->call)));
}

// The file that was loaded is shown whole; of an included one, only the lines that ran.
static void print_file(Report *report, const LineCost *first, const LineCost *end,
                       const LaunchOutcome *outcome, const Gpu *gpu) {
    bool is_whole = first->line && strcmp(first->file, outcome->program->files[0]) == 0;
    uint32_t line_count = is_whole ? report_source(report, first->file)->lines.count : 0;
    Table table = {.report = report, .alignment = "r"};
    table_begin_row(&table);
    table_add_titles(&table,
                     (const char *[]){"cycles", "instructions", "lanes", "sectors", "passes", "line", NULL});
    const LineCost *cost = first;
    for (uint32_t line = 1; cost < end || line <= line_count;) {
        bool has_cost = cost < end && (cost->line <= line || line > line_count);
        uint32_t shown = has_cost ? cost->line : line;
        table_begin_row(&table);
        add_source_figures(&table, has_cost && !cost->call ? &cost++->stats : &(TimingStats){0},
                           &outcome->timing.total, gpu);
        add_source_line(&table, first->file, shown);
        for (; has_cost && cost < end && cost->call && cost->line == shown; cost++)
            add_call(&table, cost, &outcome->timing.total, gpu);
        line = shown + 1;
    }
    report_paint(report, TONE_STRONG, "\n%s\n", first->file);
    table_print(&table);
}

void report_annotated_source(Report *report, const LaunchOutcome *outcome, const Gpu *gpu) {
    LineCosts costs = line_costs(outcome->program, &outcome->timing, &report->arena);
    LineCosts calls = call_costs(outcome->program, &outcome->timing, CALLS_BY_SITE, &report->arena);
    LIST_EACH (call, calls)
        LIST_PUSH(&report->arena, costs, *call);
    line_costs_sort_by_place(&costs);
    for (uint32_t first = 0, end = 0; first < costs.count; first = end) {
        while (end < costs.count && strcmp(costs.items[end].file, costs.items[first].file) == 0)
            end++;
        print_file(report, costs.items + first, costs.items + end, outcome, gpu);
    }
}

static void add_line_heading(Table *table, const IsaProgram *program, IsaLocation location) {
    const char *text = report_source_line(table->report, program->files[location.file], location.line);
    const char *from = "";
    for (const IsaCall *call = isa_call_at(&program->source, location); call && call->caller;
         call = call->caller) {
        if (call->site.line)
            from = arena_format(&table->report->arena, "%s, from %u", from, call->site.line);
    }
    table_begin_row(table);
    table_add_remark(table, TONE_ACCENT,
                     arena_format(&table->report->arena, "; %s%sline %u%s%s%s",
                                  location.file ? program->files[location.file] : "",
                                  location.file ? ", " : "", location.line, from, text ? ": " : "",
                                  text ? text + strspn(text, " \t") : ""));
}

static void add_instr(Table *table, const IsaProgram *program, uint32_t pc, const TimingResult *timing) {
    Report *report = table->report;
    table_begin_row(table);
    if (timing) {
        const TimingStats *stats = &timing->instrs[pc];
        add_cycle_share(table, stats, &timing->total);
        table_add(table, TONE_PLAIN, report_count(report, stats->executions));
        add_mean(table, stats->active_lanes, stats->executions, false);
    }
    Text text = {0};
    isa_format_instr(&text, program, &program->instrs[pc]);
    table_add(table, TONE_PLAIN, report_words(report, "%u", program->instrs[pc].live_registers));
    table_add(table, TONE_FAINT, report_words(report, "%u", pc));
    table_add_remark(table, TONE_PLAIN, report_keep(report, &text));
}

void report_disassembly(Report *report, const IsaProgram *program, const TimingResult *timing) {
    Table table = {.report = report, .alignment = "r"};
    table_begin_row(&table);
    if (timing)
        table_add_titles(&table, (const char *[]){"cycles", "executed", "lanes", NULL});
    table_add_titles(&table, (const char *[]){"live", "pc", NULL});
    IsaLocation shown = {0};
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        IsaLocation location = program->instrs[pc].location;
        if (location.line &&
            isa_line_key(&program->source, location) != isa_line_key(&program->source, shown)) {
            add_line_heading(&table, program, location);
            shown = location;
        }
        add_instr(&table, program, pc, timing);
    }
    report_paint(report, TONE_STRONG, "\n%s", program->signature.name);
    report_format(report, ": %s; %u vector, %u uniform and %u predicate registers\n",
                  report_plural(report, program->instr_count, "instruction"),
                  isa_file_size(program, ISA_FILE_VECTOR), isa_file_size(program, ISA_FILE_UNIFORM),
                  isa_file_size(program, ISA_FILE_PREDICATE));
    table_print(&table);
}
