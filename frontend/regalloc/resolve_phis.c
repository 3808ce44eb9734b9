// A block's phis happen at once, so their moves are ordered to read each register before it is overwritten.
// Transfer register 0 breaks cycles; register 1 carries a word from one spill slot to another.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/regalloc/regalloc.h"

enum { MAX_EARLY_MOVES = 16 };

// Each side is one word of a value.
typedef struct {
    IrValue *to, *from;
    uint32_t word;
} Move;

typedef struct {
    IrBuilder builder;
    uint32_t *file_sizes;
    uint32_t *readers[ISA_FILE_COUNT]; // pending moves that read each register
    LIST(Move) pending;
} Edge;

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

static IrValue *transfer_register(Edge *edge, uint32_t index) {
    IrValue *value = ARENA_NEW(&edge->builder.function->arena, IrValue, 1);
    *value = (IrValue){.width = IR_WORD, .file = ISA_FILE_TRANSFER, .registers = {index}};
    edge->file_sizes[ISA_FILE_TRANSFER] = MAX(edge->file_sizes[ISA_FILE_TRANSFER], index + 1);
    return value;
}

static void append_move(Edge *edge, IrValue *to, IrValue *from, uint32_t word) {
    bool reads_slot = ir_is_result(from) && from->file == ISA_FILE_SPILL,
         writes_slot = to->file == ISA_FILE_SPILL;
    if (reads_slot && writes_slot) {
        IrValue *carrier = transfer_register(edge, 1);
        append_move(edge, carrier, from, word);
        append_move(edge, to, carrier, word);
        return;
    }
    IrInstr *move = ir_append(&edge->builder, reads_slot ? OP_FILL : writes_slot ? OP_SPILL : OP_MOVE, 1);
    move->src[0] = from;
    move->is_high_word = word;
    move->dst[move->dst_count++] = to;
    move->live_registers = edge->builder.before->live_registers;
}

static void count_reader(Edge *edge, const IrValue *from, int change) {
    if (ir_is_result(from) && from->file != ISA_FILE_TRANSFER)
        edge->readers[from->file][from->registers[0]] += (uint32_t)change;
}

static bool append_ready_moves(Edge *edge) {
    uint32_t waiting = 0, before = edge->pending.count;
    LIST_EACH (move, edge->pending) {
        if (edge->readers[move->to->file][move->to->registers[0]]) {
            edge->pending.items[waiting++] = *move;
        } else {
            append_move(edge, move->to, move->from, move->word);
            count_reader(edge, move->from, -1);
        }
    }
    edge->pending.count = waiting;
    return waiting < before;
}

static void break_cycle(Edge *edge) {
    IrValue *blocked = edge->pending.items[0].to, *saved = transfer_register(edge, 0);
    append_move(edge, saved, blocked, 0);
    LIST_EACH (move, edge->pending) {
        if (same_register(move->from, blocked)) {
            count_reader(edge, move->from, -1);
            move->from = saved;
        }
    }
}

static void collect_moves(Edge *edge, IrFunction *function, const IrBlock *block, uint32_t pred_index) {
    edge->pending.count = 0;
    EACH_PHI (phi, block) {
        for (uint32_t word = 0; word < ir_words(phi->dst[0]); word++) {
            Move move = {word_of(function, phi->dst[0], word), word_of(function, phi->src[pred_index], word),
                         word};
            if (!same_register(move.to, move.from))
                LIST_PUSH(&function->scratch, edge->pending, move);
        }
    }
}

static void append_moves(Edge *edge, IrFunction *function, IrBlock *block) {
    edge->builder = ir_builder_before(function, block->last);
    LIST_EACH (move, edge->pending)
        count_reader(edge, move->from, 1);
    while (edge->pending.count) {
        if (!append_ready_moves(edge))
            break_cycle(edge);
    }
}

static bool is_overwritten(const Edge *edge, const IrValue *value) {
    LIST_EACH (move, edge->pending) {
        for (uint32_t word = 0; ir_is_result(value) && word < ir_words(value); word++) {
            if (value->file == move->to->file && value->registers[word] == move->to->registers[0])
                return true;
        }
    }
    return false;
}

// Moves that harm nothing on the branch's other edge go before the branch, which saves a block and a jump.
static bool resolve_before_branch(Edge *edge, IrFunction *function, IrBlock *from, uint32_t succ_index) {
    IrBlock *to = from->succs[succ_index], *other = from->succs[!succ_index];
    uint32_t pred_index = ir_pred_index(to, from);
    collect_moves(edge, function, to, pred_index);
    bool harms = !edge->pending.count || edge->pending.count > MAX_EARLY_MOVES ||
                 is_overwritten(edge, from->last->src[0]);
    LIST_EACH (value, other->live_in)
        harms = harms || is_overwritten(edge, *value);
    EACH_PHI (phi, other)
        harms = harms || is_overwritten(edge, phi->src[ir_pred_index(other, from)]);
    if (harms)
        return false;
    append_moves(edge, function, from);
    EACH_PHI (phi, to)
        phi->src[pred_index] = phi->dst[0];
    return true;
}

static void resolve_edge(Edge *edge, IrFunction *function, IrBlock *block, uint32_t pred_index) {
    collect_moves(edge, function, block, pred_index);
    if (!edge->pending.count)
        return;
    IrBlock *pred = block->preds.items[pred_index];
    if (pred->succ_count == 2) {
        uint32_t live_registers = pred->last->live_registers;
        pred = ir_split_edge(function, pred, pred->succs[1] == block);
        pred->last->live_registers = live_registers;
    }
    append_moves(edge, function, pred);
}

void regalloc_resolve_phis(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT]) {
    Edge edge = {.file_sizes = file_sizes};
    for (IsaFile file = 0; file < ISA_FILE_COUNT; file++)
        edge.readers[file] = ARENA_NEW(&function->scratch, uint32_t, file_sizes[file]);
    EACH_BLOCK (block, function) {
        if (!function->target.optimize || block->succ_count != 2)
            continue;
        // An edge that goes back is taken most often.
        uint32_t first = block->succs[1]->index <= block->index;
        if (!resolve_before_branch(&edge, function, block, first) &&
            block->succs[first]->index > block->index)
            resolve_before_branch(&edge, function, block, !first);
    }
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        for (uint32_t pred = 0; pred < block->preds.count; pred++)
            resolve_edge(&edge, function, block, pred);
        EACH_PHI (phi, block)
            ir_remove(phi);
    }
    ir_order_blocks(function);
}
