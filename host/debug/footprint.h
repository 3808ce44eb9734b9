// Where one warp-wide access falls: in sectors, or for local memory in banks.
#pragma once

#include "host/debug/excerpt.h"

enum {
    FOOTPRINT_WORD_BYTES = 4,
    FOOTPRINT_MAX_WORDS = ISA_MAX_LANES * (ISA_MAX_ACCESS_BYTES / FOOTPRINT_WORD_BYTES + 1),
};

typedef struct {
    uint64_t address;    // for a buffer, its offset; otherwise within all local or all private memory
    uint64_t lanes;      // that touch it
    uint32_t bin, level; // its sector and its place in that, or its bank and the pass that serves it
    uint8_t byte_mask;
} FootprintWord;

typedef struct {
    bool is_banked;
    uint32_t bin_count, level_count;
    uint32_t used_bytes;
    uint32_t cost, ideal_cost; // in sectors or passes
    uint32_t word_count;
    FootprintWord words[FOOTPRINT_MAX_WORDS]; // by address
} Footprint;

// `region` is the access's.
void footprint_measure(Footprint *footprint, const Gpu *gpu, const IsaInstr *instr, const ExecRegion *region,
                       const ExcerptAccess *access);
