#include "host/debug/footprint.h"

#include <stdlib.h>

#include "sim/timing/access.h"

static void touch_byte(Footprint *footprint, uint64_t address, uint64_t lane, uint32_t pass) {
    uint64_t start = address - address % FOOTPRINT_WORD_BYTES;
    FootprintWord *word = footprint->words;
    while (word < footprint->words + footprint->word_count && (word->address != start || word->level != pass))
        word++;
    if (word == footprint->words + footprint->word_count)
        footprint->words[footprint->word_count++] = (FootprintWord){.address = start, .level = pass};
    uint8_t bit = (uint8_t)(1U << (address - start));
    footprint->used_bytes += !(word->byte_mask & bit);
    word->byte_mask |= bit;
    word->lanes |= UINT64_C(1) << lane;
}

// Private memory is interleaved a word at a time, so that lanes that use one variable coalesce.
static uint64_t address_of(const Gpu *gpu, IsaSpace space, uint64_t offset_bytes, uint64_t lane) {
    if (space != ISA_PRIVATE)
        return offset_bytes;
    return (offset_bytes / FOOTPRINT_WORD_BYTES * gpu->warp_size + lane) * FOOTPRINT_WORD_BYTES +
           offset_bytes % FOOTPRINT_WORD_BYTES;
}

static int by_address(const void *first, const void *second) {
    const FootprintWord *a = first, *b = second;
    return (a->address > b->address) - (a->address < b->address);
}

static void sort_into_sectors(Footprint *footprint, uint32_t sector_bytes) {
    for (uint32_t i = 0; i < footprint->word_count; i++) {
        FootprintWord *word = &footprint->words[i];
        footprint->bin_count += !i || word[-1].address / sector_bytes != word->address / sector_bytes;
        word->bin = footprint->bin_count - 1;
        word->level = word->address % sector_bytes / FOOTPRINT_WORD_BYTES;
    }
    footprint->level_count = sector_bytes / FOOTPRINT_WORD_BYTES;
    footprint->cost = footprint->bin_count;
    footprint->ideal_cost = (uint32_t)divide_up(footprint->used_bytes, sector_bytes);
}

static void sort_into_banks(Footprint *footprint, uint32_t bank_count, TimingPasses passes) {
    for (FootprintWord *word = footprint->words; word < footprint->words + footprint->word_count; word++)
        word->bin = word->address / FOOTPRINT_WORD_BYTES % bank_count;
    footprint->bin_count = bank_count;
    footprint->level_count = footprint->cost = passes.passes;
    footprint->ideal_cost = passes.ideal_passes;
}

void footprint_measure(Footprint *footprint, const Gpu *gpu, const IsaInstr *instr, const ExecRegion *region,
                       const ExcerptAccess *access) {
    uint32_t offsets[ISA_MAX_LANES] = {0}, size_bytes = access->size_bytes;
    uint8_t pass_of_lane[ISA_MAX_LANES] = {0};
    EACH_LANE (lane, access->mask)
        offsets[lane] = region->offset_bytes + access->offsets[lane];
    *footprint = (Footprint){.is_banked = access->space == ISA_LOCAL};
    TimingPasses passes = {0};
    if (footprint->is_banked)
        passes = timing_bank_passes(gpu, &(TimingAccess){offsets, access->mask, size_bytes, false},
                                    instr->op == OP_ATOMIC, pass_of_lane);
    EACH_LANE (lane, access->mask) {
        for (uint64_t byte = 0; byte < size_bytes; byte++)
            touch_byte(footprint, address_of(gpu, access->space, offsets[lane] + byte, lane), lane,
                       pass_of_lane[lane]);
    }
    qsort(footprint->words, footprint->word_count, sizeof *footprint->words, by_address);
    if (footprint->is_banked)
        sort_into_banks(footprint, gpu->local_banks, passes);
    else
        sort_into_sectors(footprint, gpu->sector_bytes);
}
