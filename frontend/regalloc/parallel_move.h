// Moves that must seem to happen at once, such as those of a block's phis.
#pragma once

#include "frontend/ir/build.h"

// Each side is one word of a value.
typedef struct {
    IrValue *to, *from;
    bool is_high_word;
} Move;

typedef struct {
    IrFunction *function;
    uint32_t *file_sizes;              // the transfer file's grows as needed
    uint32_t *readers[ISA_FILE_COUNT]; // by register: the pending moves that read it
    LIST(Move) pending;
    IrBuilder builder;
    unsigned flags;
} ParallelMove;

// `capacities` bound the registers that the moves may name.
ParallelMove parallel_move_create(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT],
                                  const uint32_t capacities[ISA_FILE_COUNT]);
// Words that are in place already are left out.
void parallel_move_add(ParallelMove *moves, const IrValue *to, const IrValue *from);
bool parallel_move_overwrites(const ParallelMove *moves, const IrValue *value);
// Makes instructions with these flags of all pending moves.
void parallel_move_insert(ParallelMove *moves, IrInstr *before, unsigned flags);
