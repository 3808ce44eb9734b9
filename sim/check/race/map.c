#include "sim/check/race/map.h"

#include <stdlib.h>

#include "sim/check/race/roles.h"
#include "sim/check/spans.h"

// What the instructions that seem to reach a span do there.
typedef struct {
    bool is_written;
    uint32_t sizes; // all access sizes and region offsets, or-ed: the lowest bit is the largest exact cell
} Usage;

// The scratch memory of work-group functions is the compiler's, and correct.
static bool is_candidate(const IsaInstr *instr) {
    return isa_has_address(instr) && instr->access.space != ISA_PRIVATE && !(instr->flags & ISA_COLLECTIVE);
}

static Usage *survey(const CheckSetting *setting, const Span *spans, Arena *arena) {
    const ExecMachine *machine = setting->machine;
    Usage by_mark[64] = {0}, *usages = ARENA_NEW(arena, Usage, machine->region_count);
    for (uint32_t pc = 0; pc < machine->launch.program->instr_count; pc++) {
        const IsaInstr *instr = watch_instr(machine, pc);
        EACH_LANE (mark, is_candidate(instr) ? setting->targets[pc] : 0) {
            by_mark[mark].is_written |= isa_writes_memory(instr);
            by_mark[mark].sizes |= isa_access_bytes(instr) | instr->access.alignment_bytes;
        }
    }
    for (uint32_t region = 1; region < machine->region_count; region++) {
        const Usage *own = &by_mark[lowest_bit(flow_region_mark(region))];
        Usage *usage = &usages[spans[region].leader];
        usage->is_written |= own->is_written && !machine->regions[region].is_read_only;
        usage->sizes |= own->sizes | (uint32_t)spans[region].offset_bytes;
    }
    return usages;
}

static void place_regions(RaceMap *map, const CheckSetting *setting, bool maps_all) {
    const ExecMachine *machine = setting->machine;
    const Span *spans = spans_find(machine, &map->arena);
    const Usage *usages = survey(setting, spans, &map->arena);
    for (uint32_t region = 1; region < machine->region_count; region++) {
        IsaSpace space = machine->regions[region].space;
        if (spans[region].leader != region || space == ISA_PRIVATE ||
            !(maps_all || usages[region].is_written))
            continue;
        uint8_t shift = (uint8_t)lowest_bit(usages[region].sizes | ISA_MAX_ACCESS_BYTES);
        uint64_t *cell_count = &map->cell_counts[race_memory(space)];
        map->regions[region] = (RaceRegion){true, shift, *cell_count};
        *cell_count += divide_up(spans[region].size_bytes, 1U << shift);
    }
    for (uint32_t region = 1; region < machine->region_count; region++) {
        map->regions[region] = map->regions[spans[region].leader];
        map->regions[region].first_cell += spans[region].offset_bytes >> map->regions[region].shift;
    }
}

static void find_racers(RaceMap *map, const CheckSetting *setting, bool maps_all) {
    FlowMarks mapped = 0;
    for (uint32_t region = 1; region < setting->machine->region_count; region++)
        mapped |= map->regions[region].is_mapped ? flow_region_mark(region) : 0;
    for (uint32_t pc = 0; pc < map->program->instr_count; pc++) {
        const IsaInstr *instr = &map->program->instrs[pc];
        bool may_stray = maps_all || isa_is_register(instr->src[ISA_SRC_BASE].high);
        map->may_race[pc] = is_candidate(instr) && (may_stray || setting->targets[pc] & mapped);
    }
}

RaceMap *race_map_create(const CheckSetting *setting, bool maps_all) {
    RaceMap *map = alloc_zeroed(1, sizeof *map);
    map->program = setting->machine->launch.program;
    map->regions = ARENA_NEW(&map->arena, RaceRegion, setting->machine->region_count);
    map->may_race = ARENA_NEW(&map->arena, bool, map->program->instr_count);
    map->roles = roles_find(setting, &map->arena);
    place_regions(map, setting, maps_all);
    find_racers(map, setting, maps_all);
    map->cell_flags[RACE_LOCAL] = ARENA_NEW(&map->arena, atomic_uchar, map->cell_counts[RACE_LOCAL]);
    map->cell_flags[RACE_GLOBAL] = alloc_pages(map->cell_counts[RACE_GLOBAL]);
    if (map->cell_flags[RACE_GLOBAL])
        return map;
    race_map_destroy(map);
    return NULL;
}

void race_map_destroy(RaceMap *map) {
    if (!map)
        return;
    free_pages((void *)map->cell_flags[RACE_GLOBAL], map->cell_counts[RACE_GLOBAL]);
    arena_release(&map->arena);
    free(map);
}

void race_flag_cell(RaceMap *map, RaceMemory memory, uint64_t cell, unsigned flag) {
    if (race_cell_flags(map, memory, cell) & flag)
        return;
    atomic_fetch_or_explicit(&map->cell_flags[memory][cell], (unsigned char)flag, memory_order_relaxed);
    if (flag == CELL_SUSPECT && !atomic_load_explicit(&map->has_suspects[memory], memory_order_relaxed))
        map->has_suspects[memory] = true;
}
