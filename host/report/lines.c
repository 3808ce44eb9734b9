#include "host/report/lines.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"

// Waste below these is not worth a sentence.
static const double notable_excess = 1.2, notable_lane_share = 0.8;

static int by_place(const void *first, const void *second) {
    const LineCost *a = first, *b = second;
    int order = strcmp(a->file, b->file);
    order = order ? order : (a->line > b->line) - (a->line < b->line);
    if (order || !a->call || !b->call)
        return order ? order : !b->call - !a->call;
    return strcmp(a->call->function, b->call->function);
}

static int by_stack(const void *first, const void *second) {
    int order = by_place(first, second);
    return order ? order
                 : isa_call_compare(((const LineCost *)first)->call, ((const LineCost *)second)->call);
}

static int by_cycles(const void *first, const void *second) {
    uint64_t a = timing_stats_cycles(&((const LineCost *)first)->stats);
    uint64_t b = timing_stats_cycles(&((const LineCost *)second)->stats);
    return a != b ? (a < b) - (a > b) : by_place(first, second);
}

static void add_cost(LineCost *sum, const LineCost *more) {
    timing_stats_add(&sum->stats, &more->stats);
    sum->spill_executions += more->spill_executions;
}

// Sorts the costs, sums those that compare equal, and drops those of code that never ran.
static LineCosts sum_costs(LineCost *costs, uint32_t count, int (*compare)(const void *, const void *)) {
    uint32_t ran = 0, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (costs[i].stats.executions || timing_stats_cycles(&costs[i].stats))
            costs[ran++] = costs[i];
    }
    if (ran)
        qsort(costs, ran, sizeof *costs, compare);
    for (uint32_t i = 0; i < ran; i++) {
        if (kept && compare(&costs[kept - 1], &costs[i]) == 0)
            add_cost(&costs[kept - 1], &costs[i]);
        else
            costs[kept++] = costs[i];
    }
    return (LineCosts){costs, kept, count};
}

static LineCost instr_cost(const IsaProgram *program, const TimingResult *timing, uint32_t pc) {
    const IsaInstr *instr = &program->instrs[pc];
    bool is_spill = instr->op == OP_SPILL || instr->op == OP_FILL;
    return (LineCost){.file = program->files[instr->location.file],
                      .line = instr->location.line,
                      .stats = timing->instrs[pc],
                      .spill_executions = is_spill ? timing->instrs[pc].executions : 0};
}

LineCosts line_costs(const IsaProgram *program, const TimingResult *timing, Arena *arena) {
    LineCost *costs = ARENA_NEW(arena, LineCost, timing->instr_count);
    for (uint32_t pc = 0; pc < timing->instr_count; pc++)
        costs[pc] = instr_cost(program, timing, pc);
    return sum_costs(costs, timing->instr_count, by_place);
}

LineCosts call_costs(const IsaProgram *program, const TimingResult *timing, CallGrouping grouping,
                     Arena *arena) {
    const IsaSource *source = &program->source;
    LineCost *costs = ARENA_NEW(arena, LineCost, source->call_count);
    for (uint32_t pc = 0; pc < timing->instr_count; pc++) {
        const IsaCall *call = isa_call_at(source, program->instrs[pc].location);
        LineCost cost = instr_cost(program, timing, pc);
        if (call)
            add_cost(&costs[call - source->calls], &cost);
    }
    // A call comes after its caller, so going backwards each is whole before it is added to that.
    for (uint32_t i = source->call_count; i-- > 0;) {
        const IsaCall *call = &source->calls[i];
        if (!call->caller) {
            costs[i] = (LineCost){0};
            continue;
        }
        costs[i].file = call->file;
        costs[i].line = call->site.line;
        costs[i].call = call;
        add_cost(&costs[call->caller - source->calls], &costs[i]);
    }
    return sum_costs(costs, source->call_count, grouping == CALLS_BY_STACK ? by_stack : by_place);
}

void line_costs_sort_by_place(LineCosts *costs) {
    if (costs->count)
        qsort(costs->items, costs->count, sizeof *costs->items, by_place);
}

void line_costs_sort_by_cycles(LineCosts *costs) {
    if (costs->count)
        qsort(costs->items, costs->count, sizeof *costs->items, by_cycles);
}

bool stats_waste_lanes(const TimingStats *stats, const Gpu *gpu) {
    return stats->executions &&
           share_of(stats->active_lanes, stats->executions) < notable_lane_share * gpu->warp_size;
}

bool stats_waste_sectors(const TimingStats *stats) {
    return share_of(stats->sectors, stats->ideal_sectors) > notable_excess;
}

bool stats_waste_passes(const TimingStats *stats) {
    return share_of(stats->passes, stats->ideal_passes) > notable_excess;
}

const char *stats_describe_sectors(Report *report, const TimingStats *stats) {
    return report_words(report, "%.3g sectors a request, where %.3g would do",
                        share_of(stats->sectors, stats->requests),
                        share_of(stats->ideal_sectors, stats->requests));
}

const char *stats_describe_passes(Report *report, const TimingStats *stats) {
    return report_words(report, "%.3g passes an access, where %.3g would do",
                        share_of(stats->passes, stats->local_requests),
                        share_of(stats->ideal_passes, stats->local_requests));
}

const char *stats_describe_textures(Report *report, const TimingStats *stats) {
    double passes = share_of(stats->texture_passes, stats->texture_requests) / 2;
    if (stats->texture_passes == stats->ideal_texture_passes)
        return report_words(report, "%.3g pass%s a request", passes, passes == 1 ? "" : "es");
    return report_words(report, "%.3g passes a request, where %.3g would do", passes,
                        share_of(stats->ideal_texture_passes, stats->texture_requests) / 2);
}

static const char *explain_loads(Report *report, const TimingStats *stats) {
    uint64_t from_dram = stats->loaded_sectors - stats->l1_hits - stats->l2_hits;
    uint64_t most = MAX(from_dram, MAX(stats->l1_hits, stats->l2_hits));
    const char *level = most == from_dram ? "DRAM" : most == stats->l2_hits ? "L2" : "L1";
    return report_words(report, "waits for loads, %.0f%% of them from %s",
                        100 * share_of(most, stats->loaded_sectors), level);
}

TimingStall worst_stall(const TimingStats *stats) {
    TimingStall worst = 0;
    for (TimingStall stall = 0; stall < TIMING_STALL_COUNT; stall++)
        worst = stats->cycles[stall] > stats->cycles[worst] ? stall : worst;
    return worst;
}

static const char *explain_stall(Report *report, const TimingStats *stats) {
    TimingStall worst = worst_stall(stats);
    if (worst == TIMING_GLOBAL_MEMORY && stats->loaded_sectors)
        return explain_loads(report, stats);
    if (worst == TIMING_TEXTURE)
        return report_words(report, "waits for the texture unit, with %s",
                            stats_describe_textures(report, stats));
    if (worst == TIMING_ISSUED || worst == TIMING_NOT_SELECTED)
        return report_words(report, "keeps the schedulers busy with %s",
                            report_plural(report, stats->executions, "instruction"));
    return report_words(report, "%s", timing_stalls[worst].explanation);
}

// NULL where the line's accesses waste nothing.
static const char *explain_waste(Report *report, const LineCost *cost) {
    const TimingStats *stats = &cost->stats;
    if (stats_waste_sectors(stats))
        return stats_describe_sectors(report, stats);
    if (stats_waste_passes(stats))
        return report_words(report, "bank conflicts: %s", stats_describe_passes(report, stats));
    if (share_of(stats->texture_passes, stats->ideal_texture_passes) > notable_excess)
        return report_words(report, "neighbouring lanes use distant texels: %s",
                            stats_describe_textures(report, stats));
    if (cost->spill_executions)
        return report_words(report, "short of registers: %.0f%% of its instructions spill to private memory",
                            100 * share_of(cost->spill_executions, stats->executions));
    return NULL;
}

const char *line_cost_explain(Report *report, const LineCost *cost, const Gpu *gpu) {
    const char *waste = explain_waste(report, cost);
    const char *cause = waste ? waste : explain_stall(report, &cost->stats);
    double lanes = share_of(cost->stats.active_lanes, cost->stats.executions);
    if (!stats_waste_lanes(&cost->stats, gpu))
        return cause;
    // Idle lanes explain time spent computing, but not time spent waiting for memory.
    TimingStall stall = worst_stall(&cost->stats);
    bool adds_cause = waste || stall == TIMING_GLOBAL_MEMORY || stall == TIMING_LOCAL_MEMORY ||
                      stall == TIMING_TEXTURE || stall == TIMING_BARRIER;
    return report_words(report, "only %.3g of %u lanes are active%s%s", lanes, gpu->warp_size,
                        adds_cause ? "; " : "", adds_cause ? cause : "");
}
