// The moves are ordered so that each register is read before it is overwritten. Where they form a cycle,
// transfer register 0 breaks it. Transfer register 1 carries a word from one spill slot to another.
#include "frontend/regalloc/parallel_move.h"

#include "base/bits.h"

static IrValue *word_of(IrFunction *function, const IrValue *value, uint32_t word) {
    IrValue *part = arena_copy(&function->arena, value, 1, sizeof *value);
    part->width = IR_WORD;
    part->registers[0] = value->registers[word];
    if (value->kind == IR_CONSTANT)
        part->bits = (uint32_t)(value->bits >> 32 * word);
    else if (value->kind == IR_LAUNCH)
        part->bits += word;
    else if (value->kind == IR_ADDRESS)
        part->registers[0] = word; // the half, since the address is not known yet
    return part;
}

static bool same_register(const IrValue *a, const IrValue *b) {
    return ir_is_result(a) && ir_is_result(b) && a->file == b->file && a->registers[0] == b->registers[0];
}

static IrValue *transfer_register(ParallelMove *moves, uint32_t index) {
    IrValue *value = ARENA_NEW(&moves->function->arena, IrValue, 1);
    *value = (IrValue){.width = IR_WORD, .file = ISA_FILE_TRANSFER, .registers = {index}};
    moves->file_sizes[ISA_FILE_TRANSFER] = MAX(moves->file_sizes[ISA_FILE_TRANSFER], index + 1);
    return value;
}

static void append_move(ParallelMove *moves, IrValue *to, IrValue *from, bool is_high_word) {
    bool reads_slot = ir_is_result(from) && from->file == ISA_FILE_SPILL,
         writes_slot = to->file == ISA_FILE_SPILL;
    if (reads_slot && writes_slot) {
        IrValue *carrier = transfer_register(moves, 1);
        append_move(moves, carrier, from, is_high_word);
        append_move(moves, to, carrier, is_high_word);
        return;
    }
    IrInstr *move = ir_append(&moves->builder, reads_slot ? OP_FILL : writes_slot ? OP_SPILL : OP_MOVE, 1);
    move->src[0] = from;
    move->is_high_word = is_high_word;
    move->flags = moves->flags;
    move->dst[move->dst_count++] = to;
    move->live_registers = moves->builder.before->live_registers;
}

static void count_reader(ParallelMove *moves, const IrValue *from, int change) {
    if (ir_is_result(from) && from->file != ISA_FILE_TRANSFER)
        moves->readers[from->file][from->registers[0]] += (uint32_t)change;
}

static bool append_ready_moves(ParallelMove *moves) {
    uint32_t waiting = 0, before = moves->pending.count;
    LIST_EACH (move, moves->pending) {
        if (moves->readers[move->to->file][move->to->registers[0]]) {
            moves->pending.items[waiting++] = *move;
        } else {
            append_move(moves, move->to, move->from, move->is_high_word);
            count_reader(moves, move->from, -1);
        }
    }
    moves->pending.count = waiting;
    return waiting < before;
}

static void break_cycle(ParallelMove *moves) {
    IrValue *blocked = moves->pending.items[0].to, *saved = transfer_register(moves, 0);
    append_move(moves, saved, blocked, false);
    LIST_EACH (move, moves->pending) {
        if (same_register(move->from, blocked)) {
            count_reader(moves, move->from, -1);
            move->from = saved;
        }
    }
}

bool parallel_move_overwrites(const ParallelMove *moves, const IrValue *value) {
    LIST_EACH (move, moves->pending) {
        for (uint32_t word = 0; ir_is_result(value) && word < ir_words(value); word++) {
            if (value->file == move->to->file && value->registers[word] == move->to->registers[0])
                return true;
        }
    }
    return false;
}

ParallelMove parallel_move_create(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT],
                                  const uint32_t capacities[ISA_FILE_COUNT]) {
    ParallelMove moves = {.function = function};
    moves.file_sizes = file_sizes;
    for (IsaFile file = 0; file < ISA_FILE_COUNT; file++)
        moves.readers[file] = ARENA_NEW(&function->scratch, uint32_t, capacities[file]);
    return moves;
}

void parallel_move_add(ParallelMove *moves, const IrValue *to, const IrValue *from) {
    for (uint32_t word = 0; word < ir_words(to); word++) {
        Move move = {word_of(moves->function, to, word), word_of(moves->function, from, word), word};
        if (!same_register(move.to, move.from))
            LIST_PUSH(&moves->function->scratch, moves->pending, move);
    }
}

void parallel_move_insert(ParallelMove *moves, IrInstr *before, unsigned flags) {
    moves->builder = ir_builder_before(moves->function, before);
    moves->flags = flags;
    LIST_EACH (move, moves->pending)
        count_reader(moves, move->from, 1);
    while (moves->pending.count) {
        if (!append_ready_moves(moves))
            break_cycle(moves);
    }
}
