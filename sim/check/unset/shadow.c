#include "sim/check/unset/shadow.h"

#include <string.h>

static UnsetMemory create_memory(Arena *arena, const ExecMachine *machine, size_t size_bytes) {
    return (UnsetMemory){.set_bits = arena_alloc(arena, size_bytes, 1),
                         .size_bytes = size_bytes,
                         .regions = ARENA_NEW(arena, UnsetRegion, machine->region_count)};
}

UnsetGroup *unset_create_group(const ExecMachine *machine, Arena *arena) {
    UnsetGroup *group = ARENA_NEW(arena, UnsetGroup, 1);
    *group =
        (UnsetGroup){.arena = arena, .local_memory = create_memory(arena, machine, machine->local_bytes)};
    return group;
}

static UnsetWarp *create_warp(Arena *arena, const ExecMachine *machine) {
    UnsetWarp *shadow = ARENA_NEW(arena, UnsetWarp, 1);
    shadow->rows = ARENA_NEW(arena, UnsetRow, machine->launch.program->first_row[ISA_FILE_COUNT]);
    shadow->private_memory =
        create_memory(arena, machine, (size_t)machine->private_bytes * machine->launch.warp_size);
    shadow->stack = create_memory(arena, machine, 0);
    return shadow;
}

UnsetWarp *unset_warp(UnsetGroup *group, ExecWarp *warp) {
    if (warp->observer_state)
        return warp->observer_state;
    UnsetWarp *shadow = group->spare_warps;
    if (shadow)
        group->spare_warps = shadow->next_spare;
    return warp->observer_state = shadow ? shadow : create_warp(group->arena, warp->machine);
}

// The executor knows how far memory was written.
static void clear_memory(const ExecMachine *machine, UnsetMemory *memory, size_t part_bytes,
                         size_t dirty_bytes) {
    for (size_t start = 0; dirty_bytes && start < memory->size_bytes; start += part_bytes) {
        memset(memory->set_bits + start, 0, dirty_bytes);
        if (memory->has_origins)
            memset(memory->origins + start / 4, 0, divide_up(dirty_bytes, 4) * sizeof *memory->origins);
    }
    memset(memory->regions, 0, machine->region_count * sizeof *memory->regions);
    memory->has_origins = false;
}

static void grow_memory(Arena *arena, UnsetMemory *memory, size_t size_bytes) {
    uint8_t *set_bits = arena_alloc(arena, size_bytes, 1);
    if (memory->size_bytes)
        memcpy(set_bits, memory->set_bits, memory->size_bytes);
    if (memory->origins)
        memory->origins = memcpy(ARENA_NEW(arena, UnsetStored, size_bytes / 4), memory->origins,
                                 memory->size_bytes / 4 * sizeof *memory->origins);
    memory->set_bits = set_bits;
    memory->size_bytes = size_bytes;
}

void unset_begin_frames(UnsetGroup *group, ExecWarp *warp, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    UnsetMemory *stack = &unset_warp(group, warp)->stack;
    size_t frame_bytes = machine->launch.program->frame_bytes;
    size_t start = exec_stack_offset(machine, exec_depth(warp) + 1),
           end = start + frame_bytes * machine->launch.warp_size;
    if (end > stack->size_bytes)
        grow_memory(group->arena, stack, 2 * end);
    EACH_LANE (lane, mask) {
        size_t at = start + lane * frame_bytes;
        memset(stack->set_bits + at, 0, frame_bytes);
        if (stack->has_origins)
            memset(stack->origins + at / 4, 0, frame_bytes / 4 * sizeof *stack->origins);
    }
}

void unset_end_warp(UnsetGroup *group, ExecWarp *warp) {
    UnsetWarp *shadow = warp->observer_state;
    if (!shadow)
        return;
    const ExecMachine *machine = warp->machine;
    if (shadow->has_unset)
        memset(shadow->rows, 0, machine->launch.program->first_row[ISA_FILE_COUNT] * sizeof *shadow->rows);
    shadow->has_unset = false;
    clear_memory(machine, &shadow->private_memory, machine->private_bytes, warp->frame->private_dirty_bytes);
    shadow->next_spare = group->spare_warps;
    group->spare_warps = shadow;
    warp->observer_state = NULL;
}

void unset_end_group(UnsetGroup *group, ExecGroup *ended) {
    for (uint32_t i = 0; ended->warps_alive && i < ended->machine->warps_per_group; i++)
        unset_end_warp(group, &ended->warps[i]);
    clear_memory(ended->machine, &group->local_memory, group->local_memory.size_bytes,
                 ended->local_dirty_bytes);
}

static UnsetWord *word_at(const ExecWarp *warp, IsaRow row, uint64_t lane) {
    const UnsetWarp *shadow = warp->observer_state;
    return &shadow->words[(size_t)row * warp->machine->launch.warp_size + lane];
}

static UnsetWord read_word(const ExecWarp *warp, IsaRow row, uint64_t lane) {
    const UnsetWarp *shadow = warp->observer_state;
    if (!shadow || !isa_is_register(row) || !(shadow->rows[row].lanes >> lane & 1))
        return (UnsetWord){0};
    if (!(shadow->rows[row].common_lanes >> lane & 1))
        return *word_at(warp, row, lane);
    UnsetWord word = shadow->rows[row].common;
    word.origin.item = (uint16_t)watch_item(warp, lane);
    return word;
}

Unset unset_read(const ExecWarp *warp, IsaOperand operand, uint64_t lane) {
    UnsetWord low = read_word(warp, operand.low, lane), high = read_word(warp, operand.high, lane);
    return (Unset){(uint64_t)high.bits << 32 | low.bits, low.bits ? low.origin : high.origin};
}

static void clear_row(UnsetRow *row, uint64_t lanes) {
    row->lanes &= ~lanes;
    row->common_lanes &= ~lanes;
}

static void write_word(UnsetGroup *group, const ExecWarp *warp, IsaRow row, uint64_t lane, UnsetWord word) {
    const ExecLaunch *launch = &warp->machine->launch;
    UnsetWarp *shadow = warp->observer_state;
    clear_row(&shadow->rows[row], UINT64_C(1) << lane);
    if (!word.bits)
        return;
    if (!shadow->words)
        shadow->words = ARENA_NEW(group->arena, UnsetWord,
                                  (size_t)launch->program->first_row[ISA_FILE_COUNT] * launch->warp_size);
    shadow->has_unset = true;
    shadow->rows[row].lanes |= UINT64_C(1) << lane;
    *word_at(warp, row, lane) = word;
}

void unset_write(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lane, Unset value) {
    unset_warp(group, warp);
    write_word(group, warp, operand.low, lane, (UnsetWord){(uint32_t)value.bits, value.origin});
    if (operand.high != ISA_NO_ROW)
        write_word(group, warp, operand.high, lane, (UnsetWord){(uint32_t)(value.bits >> 32), value.origin});
}

static bool are_alike(UnsetOrigin a, UnsetOrigin b) {
    return a.pc == b.pc && a.region == b.region && a.detail == b.detail;
}

static void write_common_word(UnsetGroup *group, const ExecWarp *warp, IsaRow number, uint64_t lanes,
                              UnsetWord word) {
    UnsetWarp *shadow = warp->observer_state;
    UnsetRow *row = &shadow->rows[number];
    clear_row(row, lanes);
    if (!word.bits)
        return;
    bool is_same = row->common.bits == word.bits && are_alike(row->common.origin, word.origin);
    EACH_LANE (lane, is_same ? 0 : row->common_lanes)
        write_word(group, warp, number, lane, read_word(warp, number, lane));
    shadow->has_unset = true;
    *row = (UnsetRow){row->lanes | lanes, row->common_lanes | lanes, word};
}

void unset_write_common(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lanes, Unset value) {
    unset_warp(group, warp);
    write_common_word(group, warp, operand.low, lanes, (UnsetWord){(uint32_t)value.bits, value.origin});
    if (operand.high != ISA_NO_ROW)
        write_common_word(group, warp, operand.high, lanes,
                          (UnsetWord){(uint32_t)(value.bits >> 32), value.origin});
}

void unset_write_lanes(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lanes,
                       const Unset *values) {
    const Unset *first = &values[lowest_bit(lanes)];
    bool is_common = true;
    EACH_LANE (lane, lanes)
        is_common &= values[lane].bits == first->bits && are_alike(values[lane].origin, first->origin) &&
                     (!first->bits || values[lane].origin.item == watch_item(warp, lane));
    if (is_common)
        unset_write_common(group, warp, operand, lanes, *first);
    EACH_LANE (lane, is_common ? 0 : lanes)
        unset_write(group, warp, operand, lane, values[lane]);
}

static bool is_common_row(const UnsetWarp *shadow, IsaRow row, uint64_t lanes) {
    return !isa_is_register(row) || !(shadow->rows[row].lanes & lanes) ||
           !(lanes & ~shadow->rows[row].common_lanes);
}

bool unset_is_common(const ExecWarp *warp, IsaOperand operand, uint64_t lanes) {
    const UnsetWarp *shadow = warp->observer_state;
    return !shadow ||
           (is_common_row(shadow, operand.low, lanes) && is_common_row(shadow, operand.high, lanes));
}

void unset_clear_results(const ExecWarp *warp, const IsaInstr *instr, uint64_t lanes) {
    UnsetWarp *shadow = warp->observer_state;
    for (uint32_t i = 0; shadow && i < instr->dst_count; i++) {
        clear_row(&shadow->rows[instr->dst[i].low], lanes);
        if (instr->dst[i].high != ISA_NO_ROW)
            clear_row(&shadow->rows[instr->dst[i].high], lanes);
    }
}
