// Each slot for a work-group is a process and each of its warps a thread. Slices are named for what the warp
// was doing, and a further thread shows which work-group held the slot.
#include "host/report/trace/perfetto.h"

#include <float.h>
#include <inttypes.h>

#include "host/report/json.h"
#include "host/report/trace/timeline.h"
#include "isa/disassemble.h"

typedef struct {
    const Timeline *timeline;
    const IsaProgram *program;
    const Gpu *gpu;
    Text *json;
    const char *separator;
} PerfettoFile;

// Events go out one by one, since a tree of millions would take gigabytes.
static void append(PerfettoFile *trace, json_t *value) {
    text_format(trace->json, "%s", trace->separator);
    report_json_append(trace->json, value, JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG));
    json_decref(value);
    trace->separator = ",\n";
}

static void append_name(PerfettoFile *trace, const char *kind, uint32_t slot, uint32_t thread, json_t *name) {
    append(trace, json_pack("{ss ss si si s{so}}", "ph", "M", "name", kind, "pid", slot + 1, "tid", thread,
                            "args", "name", name));
}

// Perfetto counts in whole nanoseconds, and drops a slice that rounding makes overlap its neighbour.
static uint64_t nanoseconds(const PerfettoFile *trace, uint64_t cycle) {
    return (uint64_t)((double)cycle * 1000 / trace->gpu->clock_mhz);
}

// Its importer may multiply and truncate, which would turn 1.001 into 1000.
static double microseconds(uint64_t time_ns) {
    double time_us = (double)time_ns / 1000;
    return (uint64_t)(time_us * 1000) == time_ns ? time_us : time_us + 1e-7;
}

static json_t *slice(const PerfettoFile *trace, json_t *name, uint32_t slot, uint32_t thread,
                     uint64_t start_cycle, uint64_t end_cycle) {
    uint64_t start_ns = nanoseconds(trace, start_cycle), end_ns = nanoseconds(trace, end_cycle);
    return json_pack("{ss so si si sf sf s{sI sI}}", "ph", "X", "name", name, "pid", slot + 1, "tid", thread,
                     "ts", microseconds(start_ns), "dur", microseconds(end_ns - start_ns), "args", "cycle",
                     (json_int_t)start_cycle, "cycles", (json_int_t)(end_cycle - start_cycle));
}

// Thread numbers must be unique across processes: the slots' come first, then the warps'.
static uint32_t thread_of_row(const Timeline *timeline, uint32_t row) {
    return timeline->row_count / timeline->warps_per_group + row + 1;
}

static void append_span(PerfettoFile *trace, uint32_t row, const TimelineSpan *span) {
    const IsaInstr *instr = &trace->program->instrs[span->pc];
    json_t *event =
        slice(trace, json_string(timing_stalls[span->reason].label), row / trace->timeline->warps_per_group,
              thread_of_row(trace->timeline, row), span->start_cycle, span->end_cycle);
    Text text = {0};
    isa_format_instr(&text, trace->program, instr);
    json_t *details = json_object_get(event, "args");
    if (instr->location.line)
        json_object_set_new(details, "line", json_integer(instr->location.line));
    json_object_set_new(details, "instruction", report_json_text(text_string(&text)));
    text_release(&text);
    append(trace, event);
}

static void append_row(PerfettoFile *trace, uint32_t index) {
    const Timeline *timeline = trace->timeline;
    const TimelineRow *row = &timeline->rows[index];
    uint32_t slot = index / timeline->warps_per_group, warp = index % timeline->warps_per_group;
    if (!row->spans.count)
        return;
    if (!warp) {
        append_name(trace, "process_name", slot, slot + 1,
                    json_sprintf("unit %u, slot %u", timeline->unit, slot));
        append_name(trace, "thread_name", slot, slot + 1, json_string("work-group"));
    }
    append_name(trace, "thread_name", slot, thread_of_row(timeline, index), json_sprintf("warp %u", warp));
    LIST_EACH (span, row->spans)
        append_span(trace, index, span);
}

static void append_trace(PerfettoFile *trace) {
    const Timeline *timeline = trace->timeline;
    trace->separator = "{\"displayTimeUnit\":\"ns\",\"otherData\":";
    append(trace, json_pack("{si so so sf si sb}", "format", PERFETTO_FORMAT, "kernel",
                            report_json_text(trace->program->signature.name), "gpu",
                            report_json_text(trace->gpu->name), "clock_mhz", trace->gpu->clock_mhz, "unit",
                            timeline->unit, "is_cut", timeline->is_cut));
    text_format(trace->json, ",\"traceEvents\":[");
    trace->separator = "\n";
    for (uint32_t row = 0; row < timeline->row_count; row++)
        append_row(trace, row);
    LIST_EACH (group, timeline->groups)
        append(trace, slice(trace, json_sprintf("work-group %" PRIu64, group->group), group->slot,
                            group->slot + 1, group->start_cycle, group->end_cycle));
    text_format(trace->json, "\n]}\n");
}

void perfetto_format(Text *json, const Timeline *timeline, const IsaProgram *program, const Gpu *gpu) {
    append_trace(&(PerfettoFile){.timeline = timeline, .program = program, .gpu = gpu, .json = json});
}
