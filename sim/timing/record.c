// Watches the executor, and turns what warps do into traces. What needs no clock is counted here.
#include "sim/timing/l2_contents.h"
#include "sim/timing/model.h"
#include "sim/timing/texture.h"

static WorkerCounts *counts_of(const Model *model, const ExecWarp *warp) {
    return &model->worker_counts[warp->group->worker->index];
}

// Executions and lanes are kept as differences from the instruction before, and summed up at the end.
static void on_segment(void *context, ExecWarp *executing, uint32_t first_pc, uint32_t last_pc,
                       uint64_t mask) {
    const Model *model = context;
    TimingStats *stats = counts_of(model, executing)->stats;
    unsigned lanes = count_bits(mask);
    stats[first_pc].executions++;
    stats[first_pc].active_lanes += lanes;
    stats[last_pc + 1].executions--;
    stats[last_pc + 1].active_lanes -= lanes;
    Warp *warp = executing->observer_state;
    trace_add_segment(&warp->trace, (TraceSegment){first_pc, last_pc, mask});
    warp->stopped_at_poll = model->ops[last_pc].kind == TIMED_ACCESS;
    executing->is_paused = trace_is_full(&warp->trace);
}

// One access on its way into a trace.
typedef struct {
    const Model *model;
    const IsaInstr *instr;
    TimingStats *stats;
    TimingCounters *counters;
    TimingBankMemo *memo;
    bool is_merged; // an atomic whose lanes on one address count as one
    TimingAccess lanes;
    TraceAccess access;
    TimingLine *lines;
} Recording;

static void record_local(Recording *recording) {
    IsaOp op = recording->instr->op;
    TimingPasses passes = timing_bank_passes_again(recording->memo, recording->model->gpu, &recording->lanes,
                                                   op == OP_ATOMIC && !recording->is_merged);
    recording->access.kind = op == OP_ATOMIC ? TRACE_LOCAL_ATOMIC : TRACE_LOCAL;
    recording->access.passes = (uint16_t)passes.passes;
    recording->stats->local_requests += recording->lanes.mask != 0;
    recording->stats->passes += passes.passes;
    recording->stats->ideal_passes += passes.ideal_passes;
    if (op == OP_LOAD) {
        recording->counters->local_loads++;
        recording->counters->local_load_passes += passes.passes;
    } else if (op == OP_STORE) {
        recording->counters->local_stores++;
        recording->counters->local_store_passes += passes.passes;
    }
}

// L1 has the banks of local memory, but hands each lane its own copy of a word.
static uint32_t l1_passes(const Recording *recording, uint32_t line_count) {
    const Gpu *gpu = recording->model->gpu;
    const TimingAccess *lanes = &recording->lanes;
    uint32_t pass_bytes = gpu->local_banks * TIMING_BANK_BYTES;
    uint32_t least = (count_bits(lanes->mask) * lanes->size_bytes + pass_bytes - 1) >> lowest_bit(pass_bytes);
    if (line_count <= 1 || lanes->is_contiguous)
        return least;
    uint32_t passes = timing_bank_passes_again(recording->memo, gpu, lanes, false).passes;
    return MAX(least, passes);
}

// Returns the number of sectors.
static uint32_t record_lines(Recording *recording, TraceKind kind) {
    const Gpu *gpu = recording->model->gpu;
    uint32_t count = timing_coalesce(gpu, &recording->lanes, recording->lines), sectors = 0, bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        sectors += timing_count_sectors(recording->lines[i].sectors);
        bytes += recording->lines[i].bytes;
    }
    uint32_t ideal_sectors = (bytes + gpu->sector_bytes - 1) >> lowest_bit(gpu->sector_bytes);
    recording->access.kind = (uint8_t)kind;
    recording->access.line_count = (uint16_t)count;
    recording->access.passes = (uint16_t)l1_passes(recording, count);
    recording->stats->requests += count > 0;
    recording->stats->sectors += sectors;
    recording->stats->ideal_sectors += MIN(sectors, ideal_sectors);
    recording->stats->loaded_sectors += kind < TRACE_STORE ? sectors : 0;
    return sectors;
}

static void record_global(Recording *recording) {
    const IsaInstr *instr = recording->instr;
    TimingCounters *counters = recording->counters;
    bool is_request = recording->lanes.mask;
    if (instr->op == OP_LOAD || (instr->op == OP_ATOMIC && instr->atomic == ISA_ATOMIC_LOAD)) {
        bool is_cached = instr->op == OP_LOAD && !(instr->flags & ISA_VOLATILE) && !instr->access.skips_l1;
        counters->global_load_sectors +=
            record_lines(recording, is_cached ? TRACE_LOAD : TRACE_UNCACHED_LOAD);
        counters->global_load_requests += is_request;
    } else if (instr->op == OP_STORE) {
        counters->global_store_sectors += record_lines(recording, TRACE_STORE);
        counters->global_store_requests += is_request;
    } else {
        if (recording->is_merged)
            recording->lanes.mask &= -recording->lanes.mask;
        record_lines(recording, TRACE_ATOMIC);
        timing_count_updates(recording->model->gpu, &recording->lanes, recording->lines,
                             recording->access.line_count);
        counters->global_atomic_requests += is_request;
    }
}

static void record_constant(Recording *recording) {
    record_lines(recording, TRACE_CONSTANT_LOAD);
    recording->access.passes = (uint16_t)timing_distinct_addresses(&recording->lanes);
}

static uint32_t distinct_frames(const IsaProgram *program) {
    enum { DISTINCT_BYTES = 4096 };
    return program->frame_bytes ? MAX(DISTINCT_BYTES / program->frame_bytes, 2) : 0;
}

// The lanes' private memories are interleaved, so that an access to the same place in each is contiguous.
// Their frames come after the variables and spill slots, and deep ones share lines with shallow ones.
static void record_private(Recording *recording, const uint32_t *depths) {
    uint32_t offsets[ISA_MAX_LANES], unit_bytes = MAX(recording->lanes.size_bytes, TIMING_BANK_BYTES);
    TimingAccess own = recording->lanes;
    const IsaProgram *program = recording->model->program;
    EACH_LANE (lane, own.mask) {
        uint32_t offset = own.offsets[lane] & -(uint32_t)TIMING_BANK_BYTES;
        if (depths && program->frame_bytes)
            offset += (depths[lane] - 1) % distinct_frames(program) * program->frame_bytes;
        offsets[lane] = offset * recording->model->gpu->warp_size + (uint32_t)lane * unit_bytes;
    }
    recording->lanes = (TimingAccess){offsets, own.mask, unit_bytes, false};
    if (isa_writes_memory(recording->instr))
        recording->counters->private_store_sectors += record_lines(recording, TRACE_PRIVATE_STORE);
    else
        recording->counters->private_load_sectors += record_lines(recording, TRACE_LOAD);
    recording->lanes = own;
}

static uint32_t count_texture_passes(Recording *recording, uint32_t row_bytes, bool is_tiled,
                                     uint32_t half_passes) {
    TimingPasses passes = timing_texture_passes(&recording->lanes, row_bytes, is_tiled, half_passes);
    recording->stats->texture_passes += passes.passes;
    recording->stats->ideal_texture_passes += passes.ideal_passes;
    return passes.passes;
}

// Leaves the lines in `recording`, and returns their number.
static uint32_t coalesce_texels(Recording *recording, uint32_t tiled_row_bytes) {
    uint32_t offsets[ISA_MAX_LANES];
    TimingAccess lanes = recording->lanes;
    if (tiled_row_bytes) {
        timing_tile(&lanes, tiled_row_bytes, offsets);
        lanes = (TimingAccess){offsets, lanes.mask, lanes.size_bytes, false};
    }
    return timing_coalesce(recording->model->gpu, &lanes, recording->lines);
}

static void count_texture_sectors(Recording *recording, const TimingLine *lines, uint32_t count,
                                  bool is_load) {
    for (uint32_t i = 0; i < count; i++) {
        recording->counters->texture_sectors += timing_count_sectors(lines[i].sectors);
        recording->stats->loaded_sectors += is_load ? timing_count_sectors(lines[i].sectors) : 0;
    }
}

// A load or store in an array: it can only be that of a surface or an image.
static void record_surface(Recording *recording, uint32_t row_bytes) {
    bool is_load = recording->instr->op == OP_LOAD;
    recording->access.kind = is_load ? TRACE_TEXEL_LOAD : TRACE_TEXEL_STORE;
    recording->access.passes =
        (uint16_t)count_texture_passes(recording, row_bytes, true, recording->lanes.size_bytes > 8 ? 4 : 1);
    recording->access.line_count = (uint16_t)coalesce_texels(recording, row_bytes);
    count_texture_sectors(recording, recording->lines, recording->access.line_count, is_load);
    recording->stats->texture_requests++;
}

static void flush_texture_reads(Recording *recording, TextureReads *reads, WarpTrace *trace, bool continues) {
    TraceAccess access = {.passes = (uint16_t)reads->passes,
                          .line_count = (uint16_t)reads->line_count,
                          .kind = recording->instr->texture.mode == ISA_TEX_FETCH ? TRACE_TEXEL_LOAD
                                                                                  : TRACE_TEXTURE_LOAD,
                          .continues = continues};
    count_texture_sectors(recording, reads->lines, reads->line_count, true);
    trace_add_access(trace, access, reads->lines, 0);
    reads->passes = reads->line_count = 0;
}

// The taps mostly share their sectors, so they are merged.
static void record_tap(Recording *recording, const ExecAccess *access, const ExecRegion *region,
                       uint32_t first_line, TextureReads *reads, WarpTrace *trace) {
    uint32_t tiled_row_bytes = region->tiled_row_bytes, count = coalesce_texels(recording, tiled_row_bytes);
    if (reads->line_count + count > TIMING_MAX_LINES)
        flush_texture_reads(recording, reads, trace, true);
    if (access->texels.quad_count)
        reads->passes += count_texture_passes(recording, access->texels.row_bytes, tiled_row_bytes,
                                              timing_filter_half_passes(recording->instr, &access->texels));
    for (const TimingLine *line = recording->lines; line < recording->lines + count; line++) {
        TimingLine *known = reads->lines;
        while (known < reads->lines + reads->line_count && known->line != first_line + line->line)
            known++;
        if (known == reads->lines + reads->line_count)
            reads->lines[reads->line_count++] = (TimingLine){.line = first_line + line->line};
        known->sectors |= line->sectors;
    }
    if (!access->continues) {
        recording->stats->texture_requests++;
        flush_texture_reads(recording, reads, trace, false);
    }
}

static uint32_t first_private_line(const Model *model, const Warp *warp) {
    const Unit *unit = warp->group->unit;
    uint32_t number = unit->index * model->occupancy.warps + (uint32_t)(warp - unit->warps);
    return model->first_private_line + number * model->private_lines;
}

static uint32_t first_line_of(const Model *model, const ExecRegion *region) {
    return l2_contents_line(model->contents, region->allocation, region->start_bytes);
}

static void on_access(void *context, ExecWarp *executing, const ExecAccess *access) {
    const Model *model = context;
    WorkerCounts *counts = counts_of(model, executing);
    Warp *warp = executing->observer_state;
    const IsaInstr *instr = &model->program->instrs[access->pc];
    Recording recording = {
        .model = model,
        .instr = instr,
        .stats = &counts->stats[access->pc],
        .counters = &counts->counters,
        .memo = &counts->memos[access->pc % BANK_MEMOS],
        .is_merged = model->ops[access->pc].is_merged,
        .lanes = {access->offsets, access->mask, exec_access_bytes(instr, access), access->is_contiguous},
        .access = {.continues = access->continues},
        .lines = counts->lines};
    const ExecMachine *machine = executing->machine;
    uint32_t first_line = access->region < machine->region_count
                              ? model->first_lines[access->region]
                              : first_line_of(model, exec_region(machine, access->region));
    const ExecRegion *region = exec_region(machine, access->region);
    if (instr->op == OP_TEXTURE) {
        record_tap(&recording, access, region, first_line, &counts->texture, &warp->trace);
        return;
    }
    switch (access->space) {
    case ISA_LOCAL: record_local(&recording); break;
    case ISA_CONSTANT: record_constant(&recording); break;
    case ISA_PRIVATE:
        record_private(&recording, access->depths);
        first_line = first_private_line(model, warp) + first_line;
        break;
    default:
        if (region->tiled_row_bytes && instr->op != OP_ATOMIC)
            record_surface(&recording, region->tiled_row_bytes);
        else
            record_global(&recording);
    }
    trace_add_access(&warp->trace, recording.access, recording.lines, first_line);
}

static void mark(Warp *warp, uint32_t marker) {
    if (!warp->is_marked)
        trace_add_segment(&warp->trace, (TraceSegment){.first_pc = marker});
    warp->is_marked = true;
}

static void on_barrier(void *context, ExecGroup *executing, ExecWarp *lone_warp) {
    const Model *model = context;
    Group *group = executing->observer_state;
    for (uint32_t i = 0; !lone_warp && i < model->occupancy.warps_per_group; i++) {
        if (executing->warps[i].is_at_barrier) {
            mark(&group->warps[i], TRACE_BARRIER);
            group->warps[i].is_marked = false;
        }
    }
}

void record_stops(Group *group) {
    for (uint32_t i = 0; i < group->unit->model->occupancy.warps_per_group; i++) {
        const ExecWarp *executing = &group->executing->warps[i];
        if (!executing->alive || executing->is_at_barrier)
            mark(&group->warps[i], executing->alive ? TRACE_BARRIER : TRACE_END);
    }
}

static void lay_out_memory(Model *model) {
    const ExecMachine *machine = model->machine;
    uint32_t line_bytes = model->gpu->sector_bytes * model->gpu->line_sectors,
             warp_size = model->gpu->warp_size;
    model->first_lines = ARENA_NEW(&model->arena, uint32_t, machine->region_count);
    uint64_t item_bytes =
        machine->private_bytes + isa_file_size(model->program, ISA_FILE_SPILL) * sizeof(uint32_t);
    for (uint32_t i = 1; i < machine->region_count; i++) {
        const ExecRegion *region = &machine->regions[i];
        if (region->space == ISA_PRIVATE) {
            uint64_t offset_bytes = region->offset_bytes + (region->is_in_frame ? item_bytes : 0);
            model->first_lines[i] = (uint32_t)divide_up(offset_bytes * warp_size, line_bytes);
        } else if (region->allocation) {
            if (!model->contents->is_used)
                l2_contents_place(model->contents, region->allocation);
            model->first_lines[i] = first_line_of(model, region);
        }
    }
    model->contents->is_used = true;
    item_bytes += (uint64_t)distinct_frames(model->program) * model->program->frame_bytes;
    model->first_private_line = model->contents->first_private_line;
    model->private_lines = (uint32_t)divide_up(item_bytes * warp_size, line_bytes);
}

void record_attach(Model *model) {
    lay_out_memory(model);
    exec_observe(
        model->machine,
        &(ExecObserver){.context = model, .segment = on_segment, .access = on_access, .barrier = on_barrier});
}
