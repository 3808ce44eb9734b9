// The state of register assignment, which assign.c and align.c share.
#pragma once

#include <assert.h>

#include "base/bits.h"
#include "frontend/regalloc/parallel_move.h"

#define NO_REGISTER UINT32_MAX

// One word of a value.
typedef struct {
    uint32_t id, word;
} Word;

typedef struct {
    bool is_taken;
    Word holds;
    uint32_t wanted_until; // a value that is not defined yet should get it, if that is by this position
} Register;

typedef struct {
    Register *registers;
    uint32_t size, taken_count;
    uint32_t first_free; // none before it is
    uint32_t free_size;  // up to here, growing is better than moving anything
    uint32_t max_size;
} File;

// What is known of a value during the walk.
typedef struct {
    IrValue *current;  // it, or a copy of it with the registers that it has been moved to
    IrValue *home;     // the same at the end of its own block. There it is whenever lanes pass between blocks
    IrValue *departed; // `current` before the moves that are being gathered, if it is among them
    uint32_t dies_at;  // the position of its last use in the block in hand
    bool has_been_read, is_unused;
} Placement;

typedef struct {
    IrFunction *function;
    File files[ISA_FILE_COUNT];
    Placement *values;    // by id
    uint32_t position;    // of the instruction in hand, counted from 1 through all blocks
    LIST(uint32_t) moved; // the ids of the values that have `departed`
    ParallelMove moves;
} Assignment;

// Operands that must lie in adjacent registers: a tuple, or a 64-bit value on its own.
typedef struct {
    IrValue *const *values;
    uint32_t value_count, word_count;
    bool is_result;
    uint32_t first_register; // for a result, the one that it would like, until align_spans gives it one
} Span;

typedef struct {
    Span items[ISA_MAX_RESULTS + ISA_MAX_SOURCES];
    uint32_t count;
} Spans;

static inline bool has_tuples(IsaFile file) {
    return file == ISA_FILE_VECTOR || file == ISA_FILE_UNIFORM;
}

static inline void file_take(File *file, uint32_t index, Word word) {
    assert(index < file->size && !file->registers[index].is_taken);
    file->registers[index].is_taken = true;
    file->registers[index].holds = word;
    file->taken_count++;
}

static inline void file_release(File *file, uint32_t index) {
    assert(file->registers[index].is_taken);
    file->registers[index].is_taken = false;
    file->first_free = MIN(file->first_free, index);
    file->taken_count--;
}

// The spans, all of one file, are those of the instruction in hand. Inserts moves before it, so that the
// sources are aligned and nothing that outlives it lies where its results go.
void align_spans(Assignment *assignment, IrInstr *instr, Spans *spans);
// The aligned place for so many words where least is in the way; NO_REGISTER if the file is too small.
uint32_t align_best_place(const Assignment *assignment, IsaFile file, uint32_t word_count);
// Inserts moves before the block's last instruction that take values from other blocks back to their homes.
void align_return_home(Assignment *assignment, const IrBlock *block);
