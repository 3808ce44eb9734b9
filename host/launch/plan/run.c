// Runs a plan's steps, and judges what each expects.
#include <string.h>

#include "host/launch/plan/draft.h"
#include "sim/memory/marks.h"

// Takes the message.
static void add_verdict(Plan *plan, PlanStep *step, bool holds, OptionValue origin, Text *message) {
    PlanVerdict verdict = {holds, origin, arena_string(&plan->arena, text_string(message))};
    LIST_PUSH(&plan->arena, step->verdicts, verdict);
    text_release(message);
}

static void blame_fusing(Text *message, const IsaProgram *program) {
    for (uint32_t pc = 0; program && pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if ((instr->op == OP_FMA32 || instr->op == OP_FMA64) && instr->location.line) {
            text_format(
                message,
                ". That is as small as rounding: a * b + c is fused, as on line %u, and so rounds once "
                "where a reference may round twice. Allow for it with a tolerance",
                instr->location.line);
            return;
        }
    }
}

static void judge_buffer(Plan *plan, PlanStep *step, const PlanExpectedBuffer *expected) {
    const Array *wanted = expected->other ? &expected->other->array : &expected->expected;
    const char *name = expected->buffer->name;
    Array part = expected->part;
    // A later step may have been the first to tell what the buffer's members are.
    part.record = expected->buffer->array.record;
    Difference difference = array_compare(&part, wanted->bytes, step->tolerance);
    Text message = {0};
    if (difference.count)
        difference_format(&message, &difference, name, &part, wanted->bytes);
    else
        text_format(&message, "%s holds the expected values", name);
    if (difference_is_rounding(&difference))
        blame_fusing(&message, step->outcome.program);
    add_verdict(plan, step, !difference.count, expected->origin, &message);
}

double plan_bound_value(const PlanStep *step, const PlanBound *bound) {
    const TimingCounters *counters = &step->outcome.timing.counters;
    double value = timing_counter(counters, bound->counter);
    return bound->divisor == TIMING_COUNTER_COUNT || value == 0
               ? value
               : value / timing_counter(counters, bound->divisor);
}

bool plan_bound_holds(const PlanBound *bound, double value) {
    return (strchr(bound->relation, '<') && value < bound->limit) ||
           (strchr(bound->relation, '>') && value > bound->limit) ||
           (strchr(bound->relation, '=') && value == bound->limit);
}

static void judge_bound(Plan *plan, PlanStep *step, const PlanBound *bound) {
    double value = plan_bound_value(step, bound);
    bool holds = plan_bound_holds(bound, value);
    Text message = {0};
    text_format(&message, "%s", timing_counters[bound->counter].name);
    if (bound->divisor < TIMING_COUNTER_COUNT)
        text_format(&message, " / %s", timing_counters[bound->divisor].name);
    text_format(&message, " is %.10g, which is%s %s %.10g", value, holds ? "" : " not", bound->relation,
                bound->limit);
    add_verdict(plan, step, holds, bound->origin, &message);
}

static bool meets(const FindingPattern *pattern, const Finding *finding) {
    return finding_pattern_matches(pattern, finding) && pattern->is_warning == finding->is_warning;
}

static void describe(Text *message, const char *prefix, FindingKind kind, bool is_warning, uint32_t line) {
    text_format(message, "%s%s %s %s", message->length ? "; " : "", prefix, finding_kind_names[kind],
                is_warning ? "warning" : "error");
    if (line)
        text_format(message, " on line %u", line);
}

static void judge_findings(Plan *plan, PlanStep *step) {
    const Findings *findings = &step->outcome.result.findings;
    Text message = {0};
    LIST_EACH (pattern, step->expected_findings) {
        bool is_found = false;
        LIST_EACH (finding, findings->list)
            is_found |= meets(pattern, finding);
        if (!is_found)
            describe(&message, "no", pattern->kind, pattern->is_warning, pattern->line);
    }
    LIST_EACH (finding, findings->list) {
        bool is_expected = false;
        LIST_EACH (pattern, step->expected_findings)
            is_expected |= meets(pattern, finding);
        if (!is_expected)
            describe(&message, "an unexpected", finding->kind, finding->is_warning,
                     finding->site.location.line);
    }
    bool holds = !message.length;
    if (holds)
        text_format(&message, "the findings are the expected ones");
    add_verdict(plan, step, holds, step->findings_origin, &message);
}

// After a hang, buffers and counters say nothing.
static void judge(Plan *plan, PlanStep *step) {
    if (step->findings_origin.text)
        judge_findings(plan, step);
    if (!step->outcome.result.is_complete)
        return;
    LIST_EACH (expected, step->expected_buffers)
        judge_buffer(plan, step, expected);
    LIST_EACH (bound, step->bounds)
        judge_bound(plan, step, bound);
}

bool plan_step_only_reads(const PlanStep *step, const PlanBuffer *buffer) {
    LIST_EACH (listed, step->read_only) {
        if (*listed == buffer)
            return true;
    }
    return false;
}

// A launch file makes a buffer read-only for one launch at a time.
bool plan_begin_step(Plan *plan, PlanStep *step, Error *error) {
    LIST_EACH (buffer, plan->buffers) {
        if ((*buffer)->allocation)
            (*buffer)->allocation->traits.is_read_only = plan_step_only_reads(step, *buffer);
    }
    return plan_write_variables(plan, step, error);
}

static bool has_unset_bytes(const Plan *plan) {
    LIST_EACH (buffer, plan->buffers) {
        if ((*buffer)->allocation && !memory_is_all_set((*buffer)->allocation))
            return true;
    }
    return false;
}

// Only the checks note which bytes a launch sets. A later launch may have them on where this one has not, so
// its writes are then logged.
static bool run_launch(const Plan *plan, PlanStep *step, Launch launch, Error *error) {
    if (!launch.settings.no_check || step == LIST_LAST(plan->steps) || !has_unset_bytes(plan))
        return device_launch(plan->device, &launch, &step->outcome, error);
    launch.snapshot = memory_snapshot_create(MEMORY_UNDO_LOG, NULL);
    bool has_run = device_launch(plan->device, &launch, &step->outcome, error);
    memory_snapshot_mark_set(launch.snapshot);
    memory_snapshot_destroy(launch.snapshot);
    return has_run;
}

bool plan_run_step(Plan *plan, PlanStep *step, ExecProgress *progress, Error *error) {
    Launch launch = step->launch;
    launch.progress = progress;
    if (!plan_begin_step(plan, step, error))
        return false;
    launch_outcome_release(&step->outcome);
    step->verdicts.count = 0;
    step->has_run = run_launch(plan, step, launch, error);
    if (!step->has_run)
        return false;
    step->suppressed_count = findings_suppress(&step->outcome.result.findings, &step->suppressions);
    judge(plan, step);
    return true;
}

bool plan_run_range(Plan *plan, uint32_t first, uint32_t end, ExecProgress *progress, Error *error) {
    PlanStep *const *steps = plan->steps.items;
    for (uint32_t i = first; i < end && (!i || steps[i - 1]->outcome.result.is_complete); i++) {
        if (!plan_run_step(plan, steps[i], progress, error))
            return false;
    }
    return true;
}

bool plan_run(Plan *plan, ExecProgress *progress, Error *error) {
    return plan_run_range(plan, 0, plan->steps.count, progress, error);
}

PlanTotals plan_totals(const Plan *plan) {
    PlanTotals totals = {0};
    LIST_EACH (step, plan->steps) {
        LIST_EACH (finding, (*step)->outcome.result.findings.list)
            ++*(finding->is_warning ? &totals.warnings : &totals.errors);
        LIST_EACH (verdict, (*step)->verdicts)
            ++*(verdict->holds ? &totals.held : &totals.failed);
        totals.suppressed += (*step)->suppressed_count;
    }
    return totals;
}

bool plan_is_complete(const Plan *plan) {
    return LIST_LAST(plan->steps)->outcome.result.is_complete;
}

double plan_time_us(const Plan *plan) {
    double time_us = 0;
    LIST_EACH (step, plan->steps)
        time_us += (*step)->outcome.is_timed ? (*step)->outcome.timing.counters.time_us : 0;
    return time_us;
}

const PlanStep *plan_longest_step(const Plan *plan) {
    const PlanStep *longest = plan->steps.items[0];
    LIST_EACH (step, plan->steps) {
        if ((*step)->outcome.timing.counters.time_us > longest->outcome.timing.counters.time_us)
            longest = *step;
    }
    return longest;
}

bool plan_is_at_fault(const Plan *plan) {
    return plan_has_error_finding(plan) || !plan_expectations_hold(plan);
}

bool plan_expectations_hold(const Plan *plan) {
    return !plan_totals(plan).failed;
}

bool plan_has_error_finding(const Plan *plan) {
    return plan_totals(plan).errors > 0;
}
