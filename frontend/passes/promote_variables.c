// Builds SSA form, as LLVM's mem2reg and scalar replacement do. Readers keep every mutable value in a private
// variable. One whose address is only ever loaded from and stored to, at fixed offsets, becomes values here.
//
// The variable is first cut into pieces at the edges of all its accesses, so that unions and byte copies
// promote too: an access then covers whole pieces. Each piece gets a phi wherever two of its stores can meet
// and it is still to be read, which is the iterated dominance frontier of its stores (Cytron et al.) pruned
// by liveness. Last, a walk down the dominator tree keeps each piece's current value, and replaces loads with
// it. In the build as written, a piece that nothing has set is OP_UNDEFINED, so that the checks can still
// report its use.
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"
#include "isa/padding.h"

enum { MAX_PATH_BYTES = 256 };

typedef struct {
    const IrVariable *variable;
    uint32_t offset_bytes, size_bytes;
    IrBlockList stored_in;
    IrBlockList wanted_by;     // the blocks that load it before they store it
    uint32_t assignment_count; // of the stores other than its declaration
    bool has_phis;
    IrValue *current; // during renaming
} Piece;

typedef struct {
    bool must_stay;
    NodeList cuts;
    Piece *pieces; // one from each cut to the next
} Candidate;

typedef struct {
    Piece *piece;
    IrInstr *phi;
} PiecePhi;

typedef struct {
    Piece *piece;
    IrValue *previous;
} Undo;

typedef struct {
    IrBlockList frontier;
    LIST(PiecePhi) phis;
    const Piece *stores, *live, *has_phi; // marks: the last piece for which each held here
    uint32_t undo_mark;
} BlockState;

typedef struct {
    IrFunction *function;
    Candidate *candidates;
    BlockState *blocks;
    LIST(Undo) undo;
} Promotion;

static uint64_t access_offset(const IrInstr *instr) {
    return instr->src[ISA_SRC_BASE]->bits + (uint64_t)instr->access.offset_bytes;
}

// A faulty access keeps its variable in memory, where the fault is reported.
static bool is_plain_access(const IrInstr *instr, uint32_t source) {
    if ((instr->op != OP_LOAD && instr->op != OP_STORE) || source != ISA_SRC_BASE ||
        instr->flags & ISA_VOLATILE)
        return false;
    uint64_t offset = access_offset(instr), size = instr->src[source]->variable->declared.size_bytes;
    return offset < size &&
           offset + (uint64_t)instr->access.element_bytes * instr->access.element_count <= size &&
           offset % instr->access.alignment_bytes == 0;
}

static void survey(Promotion *promotion, const IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (!instr->src[i] || instr->src[i]->kind != IR_ADDRESS)
            continue;
        const IrVariable *variable = instr->src[i]->variable;
        Candidate *candidate = &promotion->candidates[variable->id];
        candidate->must_stay |= variable->declared.space != ISA_PRIVATE || variable->is_argument ||
                                variable->is_result || !is_plain_access(instr, i);
        for (uint32_t edge = 0; !candidate->must_stay && edge <= instr->access.element_count; edge++)
            LIST_PUSH(&promotion->function->scratch, candidate->cuts,
                      (uint32_t)access_offset(instr) + edge * instr->access.element_bytes);
    }
}

static int ascending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void cut_into_pieces(IrFunction *function, const IrVariable *variable, Candidate *candidate) {
    NodeList *cuts = &candidate->cuts;
    qsort(cuts->items, cuts->count, sizeof *cuts->items, ascending);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < cuts->count; i++) {
        if (cuts->items[i] != cuts->items[distinct - 1])
            cuts->items[distinct++] = cuts->items[i];
    }
    cuts->count = distinct;
    candidate->pieces = ARENA_NEW(&function->scratch, Piece, distinct);
    for (uint32_t i = 0; i + 1 < distinct; i++)
        candidate->pieces[i] = (Piece){.variable = variable,
                                       .offset_bytes = cuts->items[i],
                                       .size_bytes = cuts->items[i + 1] - cuts->items[i]};
}

// The first piece that a load or store touches, or NULL if its variable stays in memory.
static Piece *first_piece(const Promotion *promotion, const IrInstr *instr) {
    if (!ir_has_address(instr) || instr->src[ISA_SRC_BASE]->kind != IR_ADDRESS)
        return NULL;
    const Candidate *candidate = &promotion->candidates[instr->src[ISA_SRC_BASE]->variable->id];
    if (!candidate->pieces)
        return NULL;
    uint32_t offset = (uint32_t)access_offset(instr);
    const uint32_t *cut =
        bsearch(&offset, candidate->cuts.items, candidate->cuts.count, sizeof offset, ascending);
    return &candidate->pieces[cut - candidate->cuts.items];
}

// A declaration stores undefined values that bear the variable's name.
static bool is_declaration(const IrInstr *store, const Piece *piece) {
    const IrValue *data = store->src[ISA_SRC_DATA];
    return ir_made_by(data, OP_UNDEFINED) && data->name && !piece->variable->is_temporary &&
           strcmp(data->name, piece->variable->declared.name) == 0;
}

static void note_accesses(Promotion *promotion, IrBlock *block) {
    EACH_INSTR (instr, block) {
        Piece *piece = first_piece(promotion, instr);
        for (uint32_t left = (uint32_t)instr->access.element_bytes * instr->access.element_count;
             piece && left; left -= piece->size_bytes, piece++) {
            IrBlockList *list = instr->op == OP_STORE ? &piece->stored_in : &piece->wanted_by;
            piece->assignment_count += instr->op == OP_STORE && !is_declaration(instr, piece);
            if (!piece->stored_in.count || LIST_LAST(piece->stored_in) != block)
                LIST_PUSH(&promotion->function->scratch, *list, block);
        }
    }
}

static void join_frontiers(Promotion *promotion, IrBlock *block) {
    LIST_EACH (pred, block->preds) {
        for (const IrBlock *at = *pred; at != block->dominator; at = at->dominator) {
            IrBlockList *frontier = &promotion->blocks[at->index].frontier;
            if (frontier->count && LIST_LAST(*frontier) == block)
                break;
            LIST_PUSH(&promotion->function->scratch, *frontier, block);
        }
    }
}

// What the source calls the bits of a piece: "v", "m[1][2]" or "p.x". Where they are not all of one member,
// or the type is unknown, it is "v+8", in bytes.
static const char *name_of_bits(IrFunction *function, const Piece *piece, uint64_t bits) {
    const IsaVariable *declared = &piece->variable->declared;
    if (piece->variable->is_temporary)
        return NULL;
    const IsaSourceType *type = declared->source_variable
                                    ? function->source.variables.items[declared->source_variable - 1].type
                                    : &isa_void_type;
    uint64_t start_bits = UINT64_C(8) * piece->offset_bytes;
    Text first = {0}, last = {0};
    isa_source_place(type, start_bits + lowest_bit(bits), &first);
    isa_source_place(type, start_bits + 63 - (unsigned)__builtin_clzll(bits), &last);
    char path[MAX_PATH_BYTES] = "";
    if (first.length < sizeof path && strcmp(text_string(&first), text_string(&last)) == 0)
        memcpy(path, text_string(&first), first.length);
    text_release(&first);
    text_release(&last);
    if (*path)
        return arena_format(&function->arena, "%s%s", declared->name, path);
    return piece->size_bytes == declared->size_bytes
               ? declared->name
               : arena_format(&function->arena, "%s+%u", declared->name, piece->offset_bytes);
}

static const char *piece_name(IrFunction *function, const Piece *piece) {
    return name_of_bits(function, piece, low_bits(8 * piece->size_bytes));
}

static IrWidth piece_width(const Piece *piece) {
    return piece->variable->is_predicate ? IR_BOOL : ir_width_of_bytes(piece->size_bytes);
}

static void mark_live(Promotion *promotion, Piece *piece) {
    LIST_EACH (block, piece->stored_in)
        promotion->blocks[(*block)->index].stores = piece;
    while (piece->wanted_by.count) {
        const IrBlock *block = LIST_POP(piece->wanted_by);
        if (promotion->blocks[block->index].live == piece)
            continue;
        promotion->blocks[block->index].live = piece;
        LIST_EACH (pred, block->preds) {
            if (promotion->blocks[(*pred)->index].stores != piece)
                LIST_PUSH(&promotion->function->scratch, piece->wanted_by, *pred);
        }
    }
}

static void place_phis(Promotion *promotion, Piece *piece) {
    IrFunction *function = promotion->function;
    bool may_merge = false;
    LIST_EACH (block, piece->stored_in)
        may_merge |= promotion->blocks[(*block)->index].frontier.count > 0;
    if (!may_merge)
        return;
    mark_live(promotion, piece);
    while (piece->stored_in.count) {
        const IrBlock *source = LIST_POP(piece->stored_in);
        LIST_EACH (join, promotion->blocks[source->index].frontier) {
            BlockState *state = &promotion->blocks[(*join)->index];
            if (state->has_phi == piece || state->live != piece)
                continue;
            state->has_phi = piece;
            piece->has_phis = true;
            IrInstr *phi = ir_new_instr(function, OP_PHI, (*join)->preds.count);
            phi->location = (*join)->first->location;
            ir_add_result(function, phi, piece_width(piece))->name = piece_name(function, piece);
            ir_insert(*join, (*join)->first, phi);
            LIST_PUSH(&function->scratch, state->phis, (PiecePhi){piece, phi});
            LIST_PUSH(&function->scratch, piece->stored_in, *join);
        }
    }
}

// A debugger sees a piece change when an instruction writes the value that it holds. For a value that another
// variable got first, that is too early, unless the piece never holds any other.
static void add_holder(IrFunction *function, const Piece *piece, IrValue *value) {
    uint32_t variable = piece->variable->declared.source_variable;
    bool is_only_value = piece->assignment_count == 1 && !piece->has_phis;
    if (!variable || function->target.optimize || (value->holders && !is_only_value))
        return;
    IrHolder holder = {variable - 1, piece->offset_bytes, piece->size_bytes, value->holders};
    value->holders = arena_copy(&function->arena, &holder, 1, sizeof holder);
}

static void assign(Promotion *promotion, Piece *piece, IrValue *value) {
    LIST_PUSH(&promotion->function->scratch, promotion->undo, (Undo){piece, piece->current});
    piece->current = value;
    if (ir_is_result(value))
        add_holder(promotion->function, piece, value);
    if (ir_is_result(value) && !value->name)
        value->name = piece_name(promotion->function, piece);
}

// Any assignment to a bit-field stores its neighbours too, so it says nothing about them.
static bool is_set_elsewhere(const Piece *piece, uint64_t value_bits) {
    const IsaVariable *declared = &piece->variable->declared;
    const IsaSourceType *type = declared->element.type;
    uint64_t start_bits = type ? UINT64_C(8) * (piece->offset_bytes % type->size_bytes) : 0;
    return piece->assignment_count && declared->element.field_count > 1 &&
           !(type && isa_source_place(type, start_bits + lowest_bit(value_bits), NULL).is_bit_field);
}

// What a piece holds before anything sets it. Padding is copied with its struct, and nobody need set it.
static IrValue *initial_value(IrBuilder builder, const Piece *piece) {
    const IsaVariable *declared = &piece->variable->declared;
    uint64_t value_bits = low_bits(8 * piece->size_bytes) &
                          ~isa_padding_bits(&declared->element, piece->offset_bytes, piece->size_bytes);
    if (!value_bits || builder.function->target.optimize)
        return ir_constant(builder.function, piece_width(piece), 0);
    if (declared->location.line)
        builder.location = declared->location;
    IrValue *value =
        ir_undefined(&builder, piece_width(piece), name_of_bits(builder.function, piece, value_bits));
    value->def->flags |= is_set_elsewhere(piece, value_bits) ? ISA_SET_ELSEWHERE : 0;
    // Spare bits hold zeros, and so do the bits above a narrow piece, which would otherwise spoil its
    // neighbours.
    if (value->width == IR_WORD)
        value->def->zero_bits = (uint32_t)~value_bits;
    return value->width == IR_WIDE && ~value_bits ? ir_with(&builder, OP_AND64, value, value_bits) : value;
}

static IrValue *current_value(IrBuilder builder, const Piece *piece) {
    return piece->current ? piece->current : initial_value(builder, piece);
}

static void rewrite_access(Promotion *promotion, IrInstr *instr, Piece *piece) {
    IrBuilder builder = ir_builder_before(promotion->function, instr);
    uint32_t element_bytes = instr->access.element_bytes;
    for (uint32_t element = 0; element < instr->access.element_count; element++) {
        IrValue *loaded = NULL;
        for (uint32_t at = 0; at < element_bytes; at += piece->size_bytes, piece++) {
            if (instr->op == OP_LOAD) {
                IrValue *part = current_value(builder, piece);
                loaded = piece->size_bytes == element_bytes
                             ? part
                             : ir_deposit_bytes(&builder, loaded, ir_width_of_bytes(element_bytes), at, part);
                continue;
            }
            bool is_plain = piece->size_bytes >= 4 &&
                            piece->size_bytes == piece->variable->declared.size_bytes &&
                            !isa_padding_bits(&piece->variable->declared.element, 0, piece->size_bytes);
            if (!is_plain && is_declaration(instr, piece)) {
                assign(promotion, piece, initial_value(builder, piece));
                continue;
            }
            IrValue *data = ir_resolve(instr->src[ISA_SRC_DATA + element]);
            assign(promotion, piece,
                   piece->size_bytes == element_bytes
                       ? data
                       : ir_extract_bytes(&builder, data, at, piece->size_bytes));
        }
        if (loaded)
            ir_replace(instr->dst[element], loaded);
    }
    ir_remove(instr);
}

static void rename_block(Promotion *promotion, IrBlock *block) {
    LIST_EACH (placed, promotion->blocks[block->index].phis)
        assign(promotion, placed->piece, placed->phi->dst[0]);
    EACH_INSTR (instr, block) {
        Piece *piece = first_piece(promotion, instr);
        if (piece)
            rewrite_access(promotion, instr, piece);
    }
    for (uint32_t i = 0; i < block->succ_count; i++) {
        uint32_t edge = ir_pred_index(block->succs[i], block);
        IrBuilder builder = ir_builder_before(promotion->function, block->last);
        LIST_EACH (placed, promotion->blocks[block->succs[i]->index].phis) {
            bool starts_anew = placed->piece->variable->routine && ir_is_call_edge(block, block->succs[i]);
            placed->phi->src[edge] = (starts_anew ? initial_value : current_value)(builder, placed->piece);
        }
    }
}

// In the dominator tree's preorder, undoing the assignments of each subtree on leaving it.
static void rename_all(Promotion *promotion) {
    IrBlockList preorder = ir_dominator_preorder(promotion->function);
    for (uint32_t i = 0; i < preorder.count; i++) {
        IrBlock *block = preorder.items[i];
        while (i && promotion->undo.count > promotion->blocks[block->dominator->index].undo_mark) {
            Undo undo = LIST_POP(promotion->undo);
            undo.piece->current = undo.previous;
        }
        rename_block(promotion, block);
        promotion->blocks[block->index].undo_mark = promotion->undo.count;
    }
}

bool pass_promote_variables(IrFunction *function) {
    ir_analyze_cfg(function);
    Promotion promotion = {.function = function,
                           .candidates = ARENA_NEW(&function->scratch, Candidate, function->variables.count),
                           .blocks = ARENA_NEW(&function->scratch, BlockState, function->blocks.count)};
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            survey(&promotion, instr);
    }
    bool any = false;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        if (!promotion.candidates[i].must_stay && promotion.candidates[i].cuts.count) {
            cut_into_pieces(function, function->variables.items[i], &promotion.candidates[i]);
            any = true;
        }
    }
    if (!any)
        return false;
    EACH_BLOCK (block, function) {
        note_accesses(&promotion, block);
        join_frontiers(&promotion, block);
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const Candidate *candidate = &promotion.candidates[i];
        for (uint32_t piece = 0; candidate->pieces && piece < candidate->cuts.count; piece++)
            place_phis(&promotion, &candidate->pieces[piece]);
    }
    rename_all(&promotion);
    ir_resolve_all(function);
    return true;
}
