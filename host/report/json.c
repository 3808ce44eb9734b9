#include "host/report/json.h"
#include "host/report/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "host/report/faults.h"
#include "host/report/lines.h"

enum { REAL_DIGITS = 10 };

json_t *report_json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    char *ascii = alloc_string(text);
    for (char *next = ascii; *next; next++)
        *next = (char)((unsigned char)*next < 0x80 ? *next : '?');
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *words(Report *report, const char *text) {
    return report_json_text(text ? report_words(report, "%s", text) : NULL);
}

static json_t *triple(uint64_t x, uint64_t y, uint64_t z) {
    return json_pack("[III]", (json_int_t)x, (json_int_t)y, (json_int_t)z);
}

static json_t *function_name(const IsaCall *call) {
    return report_json_text(call && *call->function ? call->function : NULL);
}

// The calls that lead into a function, innermost first. Each names the function that makes it.
static json_t *call_stack(Report *report, const IsaCall *call) {
    json_t *array = json_array();
    for (; call && call->caller; call = call->caller)
        json_array_append_new(
            array,
            json_pack("{so so si si so}", "function", function_name(call->caller), "file",
                      report_json_text(call->file), "line", call->site.line, "column", call->site.column,
                      "source", report_json_text(report_source_line(report, call->file, call->site.line))));
    return array;
}

static void add_site(Report *report, json_t *object, const FindingSite *site) {
    const uint64_t *id = site->global_id;
    json_object_set_new(object, "line", json_integer(site->location.line));
    if (!site->file)
        return;
    json_object_update_new(
        object,
        json_pack("{si so so}", "column", site->location.column, "file", report_json_text(site->file),
                  "source", report_json_text(report_source_line(report, site->file, site->location.line))));
    if (site->is_on_host)
        return;
    json_object_update_new(object,
                           json_pack("{so sI si si}", "work_item", triple(id[0], id[1], id[2]), "work_group",
                                     (json_int_t)site->group, "warp", site->warp, "lane", site->lane));
    json_object_set_new(object, "function", function_name(site->call));
    json_object_set_new(object, "stack", call_stack(report, site->call));
    if (site->depth)
        json_object_set_new(object, "recursive_calls", json_integer(site->depth));
}

json_t *report_json_finding(Report *report, const Finding *finding) {
    json_t *object =
        json_pack("{ss ss so so so sI}", "kind", finding_kind_names[finding->kind], "severity",
                  finding->is_warning ? "warning" : "error", "message", words(report, finding->message),
                  "advice", words(report, finding->advice), "variable", report_json_text(finding->variable),
                  "count", (json_int_t)finding->count);
    add_site(report, object, &finding->site);
    if (finding->other_note) {
        json_t *other = json_pack("{so}", "message", words(report, finding->other_note));
        add_site(report, other, &finding->other);
        json_object_set_new(object, "other", other);
    }
    if (finding->notes[0].place)
        json_object_set_new(object, "notes", json_array());
    for (const FindingNote *note = finding->notes; note < finding->notes + FINDING_MAX_NOTES && note->place;
         note++) {
        json_t *entry = json_pack("{so}", "message", report_json_text(note->text));
        FindingSite site = report_note_site(report, note);
        add_site(report, entry, &site);
        json_array_append_new(json_object_get(object, "notes"), entry);
    }
    return object;
}

static json_t *counter_value(size_t index, double value) {
    return timing_counters[index].is_whole ? json_integer(llround(value))
                                           : json_real(isfinite(value) ? value : 0);
}

static json_t *counter_values(const TimingCounters *counters) {
    json_t *object = json_object();
    for (size_t i = 0; i < TIMING_COUNTER_COUNT; i++)
        json_object_set_new(object, timing_counters[i].name, counter_value(i, timing_counter(counters, i)));
    return object;
}

static json_t *stall_cycles(const TimingStats *stats) {
    json_t *object = json_object();
    for (TimingStall stall = 0; stall < TIMING_STALL_COUNT; stall++)
        json_object_set_new(object, timing_stalls[stall].key, json_integer((json_int_t)stats->cycles[stall]));
    return object;
}

static json_t *cost_objects(Report *report, LineCosts costs, const Gpu *gpu) {
    json_t *array = json_array();
    LIST_EACH (cost, costs) {
        const TimingStats *stats = &cost->stats;
        json_t *object =
            json_pack("{so si sI sf sI sI sI sI sI sI so ss}", "file", report_json_text(cost->file), "line",
                      cost->line, "warp_instructions", (json_int_t)stats->executions, "lanes_per_instruction",
                      share_of(stats->active_lanes, stats->executions), "requests",
                      (json_int_t)stats->requests, "sectors", (json_int_t)stats->sectors, "ideal_sectors",
                      (json_int_t)stats->ideal_sectors, "local_requests", (json_int_t)stats->local_requests,
                      "passes", (json_int_t)stats->passes, "ideal_passes", (json_int_t)stats->ideal_passes,
                      "stalls", stall_cycles(stats), "remark", line_cost_explain(report, cost, gpu));
        if (cost->call)
            json_object_update_new(object, json_pack("{so so}", "function", function_name(cost->call),
                                                     "stack", call_stack(report, cost->call)));
        json_array_append_new(array, object);
    }
    return array;
}

json_t *report_json_launch(Report *report, const Launch *launch, const LaunchOutcome *outcome) {
    const ExecGrid *grid = &launch->grid;
    const GpuOccupancy *occupancy = &outcome->timing.occupancy;
    json_t *object =
        json_pack("{so so sb so so so sb sb}", "kernel",
                  report_json_text(launch_kernel(launch->module, launch->kernel_index)->name), "gpu",
                  report_json_text(launch->gpu->name), "calibrated", launch->gpu->calibrated, "global",
                  triple(grid->global[0], grid->global[1], grid->global[2]), "local",
                  triple(grid->local[0], grid->local[1], grid->local[2]), "offset",
                  triple(grid->offset[0], grid->offset[1], grid->offset[2]), "checked", outcome->is_checked,
                  "complete", outcome->result.is_complete);
    if (!outcome->is_timed)
        return object;
    json_object_set_new(object, "warm", json_boolean(launch->settings.l2 == LAUNCH_L2_WARM));
    LineCosts lines = line_costs(outcome->program, &outcome->timing, &report->arena);
    LineCosts calls = call_costs(outcome->program, &outcome->timing, CALLS_BY_STACK, &report->arena);
    json_t *resident =
        json_pack("{si si si ss}", "groups", occupancy->groups, "warps", occupancy->warps, "max_warps",
                  occupancy->max_warps, "limit", gpu_limit_names[occupancy->limit]);
    json_object_update_new(object, json_pack("{so so so so so}", "counters",
                                             counter_values(&outcome->timing.counters), "occupancy", resident,
                                             "stalls", stall_cycles(&outcome->timing.total), "lines",
                                             cost_objects(report, lines, launch->gpu), "calls",
                                             cost_objects(report, calls, launch->gpu)));
    return object;
}

json_t *report_json_total_counters(const TimingCounters *sums, uint64_t launch_count) {
    if (launch_count == 1)
        return counter_values(sums);
    json_t *object = json_object();
    for (size_t i = 0; i < TIMING_COUNTER_COUNT && launch_count; i++) {
        const char *name = timing_counters[i].name;
        if (timing_counters[i].is_whole ? strcmp(name, "registers") != 0 : strcmp(name, "time_us") == 0)
            json_object_set_new(object, name, counter_value(i, timing_counter(sums, i)));
    }
    return object;
}

static json_t *total_counters(const Plan *plan) {
    TimingCounters sums = {0};
    LIST_EACH (step, plan->steps) {
#define X(name, ...) sums.name += (*step)->outcome.timing.counters.name;
        TIMING_COUNTERS(X)
#undef X
    }
    return report_json_total_counters(&sums, plan->steps.items[0]->outcome.is_timed ? plan->steps.count : 0);
}

static void add_step(Report *report, json_t *root, const PlanStep *step, uint32_t index) {
    report->has_cuda_terms = step->source->language->has_cuda_terms;
    json_t *launch = json_pack("{so so so}", "name", report_json_text(step->name), "source",
                               report_json_text(step->source->path), "printed",
                               report_json_text(text_string(&step->outcome.result.printed)));
    json_object_update_new(launch, report_json_launch(report, &step->launch, &step->outcome));
    json_array_append_new(json_object_get(root, "launches"), launch);
    LIST_EACH (finding, step->outcome.result.findings.list) {
        json_t *object = report_json_finding(report, finding);
        json_object_set_new(object, "launch", json_integer(index));
        json_array_append_new(json_object_get(root, "findings"), object);
    }
    LIST_EACH (verdict, step->verdicts) {
        json_array_append_new(json_object_get(root, "expectations"),
                              json_pack("{sb so so so si si}", "holds", verdict->holds, "message",
                                        report_json_text(verdict->message), "key",
                                        report_json_text(verdict->origin.option_name), "file",
                                        report_json_text(verdict->origin.file), "line", verdict->origin.line,
                                        "launch", index));
    }
}

json_t *report_json_empty(void) {
    return json_pack("{si s{sf sf} s{} s[]}", "format", REPORT_JSON_FORMAT, "host_seconds", "compile", 0.0,
                     "simulate", 0.0, "counters", "findings");
}

json_t *report_json(Report *report, const Plan *plan) {
    double compile_seconds = plan->compile_seconds, simulate_seconds = 0;
    report_add_plan_sources(report, plan);
    LIST_EACH (step, plan->steps) {
        compile_seconds += (*step)->outcome.compile_seconds;
        simulate_seconds += (*step)->outcome.simulate_seconds;
    }
    json_t *root = report_json_empty();
    json_object_update_new(root, json_pack("{s{sf sf} so si s[] s[] s[]}", "host_seconds", "compile",
                                           compile_seconds, "simulate", simulate_seconds, "counters",
                                           total_counters(plan), "suppressed", plan_totals(plan).suppressed,
                                           "expectations", "warnings", "launches"));
    LIST_EACH (warning, plan->warnings)
        json_array_append_new(json_object_get(root, "warnings"), report_json_text(*warning));
    for (uint32_t i = 0; i < plan->steps.count && plan->steps.items[i]->has_run; i++)
        add_step(report, root, plan->steps.items[i], i);
    return root;
}

static int append_chunk(const char *bytes, size_t length, void *text) {
    text_append(text, bytes, length);
    return 0;
}

void report_json_append(Text *text, const json_t *json, size_t flags) {
    json_dump_callback(json, append_chunk, text, flags);
}

void report_json_format(Text *text, const json_t *json) {
    report_json_append(text, json, JSON_INDENT(1) | JSON_REAL_PRECISION(REAL_DIGITS));
    text_append(text, "\n", 1);
}
