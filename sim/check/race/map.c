#include "sim/check/race/map.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/thread.h"
#include "sim/memory/layer.h"

// The scratch memory of work-group functions is the compiler's, and correct.
static bool is_candidate(const IsaInstr *instr) {
    return isa_reaches_regions(instr) && instr->access.space != ISA_PRIVATE &&
           !(instr->flags & ISA_COLLECTIVE);
}

static void survey(RaceMap *map) {
    for (uint32_t pc = 0; pc < map->program->instr_count; pc++) {
        const IsaInstr *instr = &map->program->instrs[pc];
        EACH_LANE (mark, is_candidate(instr) ? map->kernel->targets[pc] : 0) {
            map->usages[mark].is_written |= isa_writes_memory(instr);
            map->usages[mark].sizes |= isa_access_bytes(instr) | instr->access.alignment_bytes;
        }
    }
}

static RaceUsage usage_of(const RaceMap *map, const ExecRegion *region) {
    RaceUsage usage = map->usages[lowest_bit(flow_region_mark(map->machine, region))];
    return (RaceUsage){map->maps_all || (usage.is_written && !region->is_read_only),
                       usage.sizes | (uint32_t)region->layer_offset_bytes | ISA_MAX_ACCESS_BYTES};
}

// Regions that alias have one layer in the snapshot, and so get one block.
static RaceBlock *note_usage(RaceMap *map, const ExecRegion *region) {
    assert(region->layer);
    RaceBlock *block = key_map_find(&map->blocks, (uintptr_t)region->layer);
    if (!block) {
        block = ARENA_NEW(&map->shadows.arena, RaceBlock, 1);
        key_map_set(&map->blocks, &map->shadows.arena, (uintptr_t)region->layer, block);
    }
    if (!block->is_settled) {
        RaceUsage usage = usage_of(map, region);
        block->usage =
            (RaceUsage){block->usage.is_written || usage.is_written, block->usage.sizes | usage.sizes};
    }
    return block;
}

static void settle_block(RaceMap *map, RaceBlock *block, const MemoryLayer *layer) {
    if (block->usage.is_written && !block->is_settled) {
        block->cell_count = divide_up(layer->extent.size_bytes, 1U << lowest_bit(block->usage.sizes));
        block->flags = shadow_alloc(&map->shadows, block->cell_count, sizeof *block->flags);
        if (map->is_screening)
            block->summaries =
                shadow_alloc(&map->screen_shadows, block->cell_count, sizeof *block->summaries);
    }
    block->is_settled = true;
}

static void map_global(RaceMap *map, const ExecRegion *region, RaceRegion *mapped) {
    RaceBlock *block = note_usage(map, region);
    settle_block(map, block, region->layer);
    if (!block->flags)
        return;
    mapped->shift = (uint8_t)lowest_bit(block->usage.sizes);
    mapped->skew_bytes = (uint8_t)(region->layer_offset_bytes & low_bits(mapped->shift));
    mapped->first_cell = region->layer_offset_bytes >> mapped->shift;
    mapped->block = block;
}

static void map_local(RaceMap *map, const ExecRegion *region, RaceRegion *mapped) {
    RaceUsage usage = usage_of(map, region);
    if (!usage.is_written)
        return;
    mapped->shift = (uint8_t)lowest_bit(usage.sizes);
    mapped->first_cell = map->local_block.cell_count;
    mapped->block = &map->local_block;
    map->local_block.cell_count += divide_up(region->size_bytes, 1U << mapped->shift);
}

static void map_fixed_regions(RaceMap *map) {
    const ExecMachine *machine = map->machine;
    map->fixed_regions = ARENA_NEW(&map->shadows.arena, RaceRegion, machine->region_count);
    for (uint32_t i = 1; i < machine->region_count; i++) {
        if (machine->regions[i].layer)
            note_usage(map, &machine->regions[i]);
    }
    for (uint32_t i = 1; i < machine->region_count; i++) {
        if (machine->regions[i].layer)
            map_global(map, &machine->regions[i], &map->fixed_regions[i]);
        else if (machine->regions[i].space == ISA_LOCAL)
            map_local(map, &machine->regions[i], &map->fixed_regions[i]);
    }
    map->local_block.flags = shadow_alloc(&map->shadows, map->local_block.cell_count, sizeof(atomic_uchar));
}

static void find_racers(RaceMap *map) {
    const ExecMachine *machine = map->machine;
    FlowMarks mapped = FLOW_REACHED;
    for (uint32_t i = 1; i < machine->region_count; i++)
        mapped |= map->fixed_regions[i].block ? flow_region_mark(machine, &machine->regions[i]) : 0;
    map->may_race = ARENA_NEW(&map->shadows.arena, bool, map->program->instr_count);
    for (uint32_t pc = 0; pc < map->program->instr_count; pc++) {
        const IsaInstr *instr = &map->program->instrs[pc];
        bool may_stray = map->maps_all || isa_is_register(instr->src[ISA_SRC_BASE].high);
        map->may_race[pc] = is_candidate(instr) && (may_stray || map->kernel->targets[pc] & mapped);
    }
}

RaceMap *race_map_create(bool maps_all) {
    RaceMap *map = alloc_zeroed(1, sizeof *map);
    pthread_mutex_init(&map->lock, NULL);
    map->maps_all = maps_all;
    return map;
}

void race_map_begin_screen(RaceMap *map, const ExecMachine *machine, const RaceKernel *kernel) {
    map->machine = machine;
    map->kernel = kernel;
    map->program = kernel->program;
    map->is_screening = true;
    survey(map);
    map_fixed_regions(map);
    find_racers(map);
}

void race_map_end_screen(RaceMap *map) {
    map->is_screening = false;
    shadow_release(&map->screen_shadows);
}

void race_map_move_to(RaceMap *map, const ExecMachine *machine) {
    map->machine = machine;
    memset(&map->reached_regions, 0, sizeof map->reached_regions);
}

void race_map_destroy(RaceMap *map) {
    if (!map)
        return;
    shadow_release(&map->screen_shadows);
    shadow_release(&map->shadows);
    pthread_mutex_destroy(&map->lock);
    free(map);
}

const RaceRegion *race_reached_region(RaceMap *map, uint32_t index) {
    RaceRegion *mapped = stable_array_at(&map->reached_regions, index, sizeof *mapped);
    if (mapped && atomic_load_explicit(&mapped->is_ready, memory_order_acquire))
        return mapped;
    Cleanup locked;
    thread_lock(&map->lock, &locked);
    mapped = stable_array_reach(&map->reached_regions, &map->shadows.arena, index, sizeof *mapped);
    if (!mapped->is_ready)
        map_global(map, exec_region(map->machine, index), mapped);
    mapped->is_ready = true;
    cleanup_run(&locked);
    return mapped;
}

void race_flag_cell(RaceMap *map, RaceBlock *block, uint64_t cell, unsigned flag) {
    if (race_cell_flags(block, cell) & flag)
        return;
    atomic_fetch_or_explicit(&block->flags[cell], (unsigned char)flag, memory_order_relaxed);
    if (flag != CELL_SUSPECT || atomic_load_explicit(&block->has_suspects, memory_order_relaxed))
        return;
    block->has_suspects = true;
    map->has_suspects[block == &map->local_block ? RACE_LOCAL : RACE_GLOBAL] = true;
}
