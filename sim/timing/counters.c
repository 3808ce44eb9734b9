// Sums up what the workers, compute units and slices have counted.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/timing/model.h"

const TimingStallInfo timing_stalls[TIMING_STALL_COUNT] = {
#define X(name, key, label, explanation) {key, label, explanation},
    TIMING_STALLS(X)
#undef X
};

const TimingCounterInfo timing_counters[TIMING_COUNTER_COUNT] = {
#define X(name, is_whole, meaning) {#name, meaning, is_whole},
    TIMING_COUNTERS(X)
#undef X
};

double timing_counter(const TimingCounters *counters, size_t index) {
    double value;
    memcpy(&value, (const char *)counters + index * sizeof value, sizeof value);
    return value;
}

void timing_stats_add(TimingStats *sum, const TimingStats *stats) {
    sum->executions += stats->executions;
    sum->active_lanes += stats->active_lanes;
    for (size_t i = 0; i < TIMING_STALL_COUNT; i++)
        sum->cycles[i] += stats->cycles[i];
    sum->requests += stats->requests;
    sum->sectors += stats->sectors;
    sum->ideal_sectors += stats->ideal_sectors;
    sum->loaded_sectors += stats->loaded_sectors;
    sum->l1_hits += stats->l1_hits;
    sum->l2_hits += stats->l2_hits;
    sum->local_requests += stats->local_requests;
    sum->passes += stats->passes;
    sum->ideal_passes += stats->ideal_passes;
    sum->texture_requests += stats->texture_requests;
    sum->texture_passes += stats->texture_passes;
    sum->ideal_texture_passes += stats->ideal_texture_passes;
}

uint64_t timing_stats_cycles(const TimingStats *stats) {
    uint64_t cycles = 0;
    for (size_t i = 0; i < TIMING_STALL_COUNT; i++)
        cycles += stats->cycles[i];
    return cycles;
}

void timing_result_release(TimingResult *result) {
    free(result->instrs);
    *result = (TimingResult){0};
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static void gather_workers(const Model *model, TimingResult *result) {
    for (unsigned worker = 0; worker < pool_worker_count(model->machine->launch.pool); worker++) {
        const WorkerCounts *counts = &model->worker_counts[worker];
        for (uint32_t pc = 0; pc < result->instr_count; pc++)
            timing_stats_add(&result->instrs[pc], &counts->stats[pc]);
#define X(name, ...) result->counters.name += counts->counters.name;
        TIMING_COUNTERS(X)
#undef X
    }
}

static void gather_instructions(const Model *model, TimingResult *result) {
    uint64_t startups = model->dispatcher.next_group * model->ops[result->instr_count].issue_cycles;
    uint64_t instructions = startups * model->occupancy.warps_per_group,
             lanes = startups * exec_group_size(&model->machine->launch.grid);
    uint64_t executions = 0, active_lanes = 0;
    for (uint32_t pc = 0; pc < result->instr_count; pc++) {
        TimingStats *stats = &result->instrs[pc];
        stats->executions = executions += stats->executions;
        stats->active_lanes = active_lanes += stats->active_lanes;
        instructions += executions * model->ops[pc].issue_cycles;
        lanes += active_lanes * model->ops[pc].issue_cycles;
        timing_stats_add(&result->total, stats);
    }
    result->counters.warp_instructions = (double)instructions;
    result->counters.lanes_per_instruction = ratio((double)lanes, (double)instructions);
    result->counters.texture_requests = (double)result->total.texture_requests;
    result->counters.texture_cycles =
        round((double)result->total.texture_passes * model->gpu->texture_pass_cycles / 2);
    result->counters.l1_hit_percent =
        100 * ratio((double)result->total.l1_hits, (double)result->total.loaded_sectors);
}

static void gather_units(const Model *model, TimingResult *result) {
    const Gpu *gpu = model->gpu;
    uint64_t end_cycle = 0, unit_cycles = 0;
    for (const Unit *unit = model->units; unit < model->units + model->unit_count; unit++) {
        uint64_t last_cycle =
            unit->group_count ? MAX(model->epoch_end_cycle, unit->first_cycle) : unit->last_cycle;
        end_cycle = MAX(end_cycle, MAX(last_cycle, unit->memory.last_write_cycle));
        unit_cycles += last_cycle - unit->first_cycle;
    }
    TimingCounters *counters = &result->counters;
    counters->active_cycles = (double)end_cycle;
    counters->cycles = (double)end_cycle + round(gpu->launch_us * gpu->clock_mhz);
    counters->time_us = counters->cycles / gpu->clock_mhz;
    counters->registers = model->occupancy.registers;
    counters->occupancy_limit_percent = 100 * ratio(model->occupancy.warps, model->occupancy.max_warps);
    counters->occupancy_percent = 100 * ratio((double)timing_stats_cycles(&result->total),
                                              (double)unit_cycles * model->occupancy.max_warps);
}

static void gather_slices(const Model *model, TimingCounters *counters) {
    uint64_t sectors = 0, hits = 0;
    for (const L2Slice *slice = model->l2->slices; slice < model->l2->slices + model->gpu->l2_slices;
         slice++) {
        sectors += slice->sectors;
        hits += slice->hits;
        counters->dram_read_bytes += (double)(slice->dram_read_sectors * model->gpu->sector_bytes);
        counters->dram_write_bytes += (double)(slice->dram_write_sectors * model->gpu->sector_bytes);
    }
    counters->l2_hit_percent = 100 * ratio((double)hits, (double)sectors);
}

TimingResult counters_gather(const Model *model) {
    uint32_t count = model->program->instr_count;
    TimingResult result = {.occupancy = model->occupancy,
                           .instrs = alloc_zeroed(count, sizeof(TimingStats)),
                           .instr_count = count};
    gather_workers(model, &result);
    gather_instructions(model, &result);
    gather_units(model, &result);
    gather_slices(model, &result.counters);
    return result;
}
