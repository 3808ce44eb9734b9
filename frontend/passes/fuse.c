// GPUs do in one instruction what takes two here. A product that feeds one sum becomes a multiply-add. For
// the other pairs, the first instruction stays and is marked ISA_FOLDED, so that it takes no time.
// Floating-point operations are never fused: that would change results between the two builds.
#include "frontend/ir/build.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

enum { MIN_COMMON_USES = 3 };

// The instruction that makes an operand for this user alone, in the same block.
static IrInstr *sole_feeder(const IrInstr *user, unsigned index, const uint32_t *uses) {
    const IrValue *value = user->src[index];
    return ir_is_result(value) && uses[value->id] == 1 && value->def->block == user->block ? value->def
                                                                                           : NULL;
}

static void fuse_addition(IrFunction *function, IrInstr *add, const uint32_t *uses) {
    for (unsigned side = 0; side < 2; side++) {
        const IrInstr *product = sole_feeder(add, side, uses);
        bool is_shift = product && product->op == OP_SHL32 && ir_is_constant(product->src[1]);
        if (!is_shift && (!product || product->op != OP_MUL32))
            continue;
        add->op = OP_MAD32;
        add->flags &= product->flags | ~(unsigned)ISA_FOLDED; // it takes time if either did
        add->src_count = 3;
        add->src[2] = add->src[!side];
        add->src[0] = product->src[0];
        add->src[1] =
            is_shift ? ir_constant(function, IR_WORD, 1U << (product->src[1]->bits & 31)) : product->src[1];
        return;
    }
}

static bool is_common(const IrValue *value, const uint32_t *uses) {
    return !ir_is_result(value) || uses[value->id] >= MIN_COMMON_USES;
}

// Where a loop adds one offset to several addresses that were hoisted from it, each of those holds two
// registers. If they share a base, the offset goes to that once, and only their indices need be kept.
static bool move_offset_to_base(IrFunction *function, IrInstr *add, const uint32_t *uses) {
    for (unsigned side = 0; side < 2; side++) {
        const IrInstr *address = ir_is_result(add->src[side]) ? add->src[side]->def : NULL;
        if (!address || (address->op != OP_UMAD_WIDE && address->op != OP_SMAD_WIDE) ||
            address->block->loop_depth >= add->block->loop_depth || !ir_is_constant(address->src[1]) ||
            !is_common(address->src[2], uses) || !ir_is_result(add->src[!side]) ||
            !is_common(add->src[!side], uses))
            continue;
        IrBuilder builder = ir_builder_before(function, add);
        IrValue *base = ir_binary(&builder, OP_ADD64, address->src[2], add->src[!side]);
        ir_replace(add->dst[0], ir_ternary(&builder, address->op, address->src[0], address->src[1], base));
        return true;
    }
    return false;
}

static void move_offsets_to_bases(IrFunction *function) {
    const uint32_t *uses = ir_count_uses(function);
    bool has_moved = false;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            has_moved |= instr->op == OP_ADD64 && move_offset_to_base(function, instr, uses);
    }
    if (!has_moved)
        return;
    ir_resolve_all(function);
    pass_remove_dead(function);
    pass_share_values(function);
}

void pass_fuse(IrFunction *function) {
    if (function->target.habits.fuses_multiply_add)
        move_offsets_to_bases(function);
    const uint32_t *uses = ir_count_uses(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op == OP_ADD32 && function->target.habits.fuses_multiply_add)
                fuse_addition(function, instr, uses);
        }
    }
}

static bool adds(const IrInstr *instr) {
    return instr->op == OP_ADD32 || instr->op == OP_SUB32;
}

static bool is_logic(const IrInstr *instr) {
    return instr->op == OP_AND32 || instr->op == OP_OR32 || instr->op == OP_XOR32;
}

static bool compares(const IrInstr *instr) {
    return isa_ops[instr->op].result == ISA_PRED;
}

static bool fit_one_instruction(const FrontendHabits *habits, const IrInstr *first, const IrInstr *second) {
    if (is_logic(second))
        return (habits->fuses_logic && is_logic(first)) || (habits->fuses_comparisons && compares(first));
    if (second->op == OP_EQ32 || second->op == OP_NE32)
        return habits->fuses_comparisons && is_logic(first) && ir_equals(second->src[1], 0);
    return habits->fuses_additions && adds(first) && adds(second);
}

// Operand modifiers, and moves that only name the halves of a register pair.
static bool is_free(const IrInstr *instr) {
    bool negates = instr->op == OP_XOR32 && instr->dst[0]->width == IR_BOOL && ir_is_constant(instr->src[1]);
    return negates || isa_ops[instr->op].cost_class == ISA_CLASS_MOVE;
}

// A fused instruction has no room for a third operation.
static bool has_fused_source(const IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (ir_is_result(instr->src[i]) && instr->src[i]->def->flags & ISA_FOLDED &&
            !is_free(instr->src[i]->def))
            return true;
    }
    return false;
}

// By value: whether it is the lane's own number, or simple arithmetic on that.
static bool *find_lane_arithmetic(IrFunction *function) {
    bool *is_from_lane = ARENA_NEW(&function->scratch, bool, function->value_count);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op == OP_SPECIAL && instr->special == ISA_SPECIAL_LANE)
                is_from_lane[instr->dst[0]->id] = true;
            for (uint32_t i = 0; isa_ops[instr->op].cost_class == ISA_CLASS_INT && i < instr->src_count; i++)
                is_from_lane[instr->dst[0]->id] |=
                    ir_is_result(instr->src[i]) && is_from_lane[instr->src[i]->id];
        }
    }
    return is_from_lane;
}

// A shuffle that finds its own source does the arithmetic on the lane's number, and masks its operand,
// itself. So such a step takes no time if only shuffles and other such steps use it.
static void fold_lane_choices(IrFunction *function, const uint32_t *uses) {
    const bool *is_from_lane = find_lane_arithmetic(function);
    uint32_t *folded_uses = ARENA_NEW(&function->scratch, uint32_t, function->value_count);
    for (uint32_t index = function->blocks.count; index--;) {
        for (IrInstr *instr = function->blocks.items[index]->last; instr; instr = instr->prev) {
            if (instr->op == OP_SHUFFLE && ir_is_result(instr->src[1]))
                folded_uses[instr->src[1]->id]++;
            uint32_t id = instr->dst_count ? instr->dst[0]->id : 0;
            bool masks = instr->op == OP_AND32 && ir_is_constant(instr->src[1]);
            if (!instr->dst_count || !folded_uses[id] || folded_uses[id] < uses[id] ||
                !(is_from_lane[id] || masks))
                continue;
            instr->flags |= ISA_FOLDED;
            for (uint32_t i = 0; i < instr->src_count && is_from_lane[id]; i++) {
                if (ir_is_result(instr->src[i]))
                    folded_uses[instr->src[i]->id]++;
            }
        }
    }
}

void pass_mark_folded(IrFunction *function) {
    const FrontendHabits *habits = &function->target.habits;
    const uint32_t *uses = ir_count_uses(function);
    if (habits->shuffle_finds_lane)
        fold_lane_choices(function, uses);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (!isa_has(instr->op, ISA_ARITHMETIC))
                continue;
            if (is_free(instr))
                instr->flags |= ISA_FOLDED;
            for (uint32_t i = instr->src_count;
                 i-- && !(instr->flags & ISA_FOLDED) && !has_fused_source(instr);) {
                IrInstr *first = sole_feeder(instr, i, uses);
                if (first && !has_fused_source(first) && fit_one_instruction(habits, first, instr))
                    first->flags |= ISA_FOLDED;
            }
        }
    }
}
