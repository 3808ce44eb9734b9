#include "frontend/ir/uses.h"

uint32_t *ir_count_uses(IrFunction *function) {
    uint32_t *uses = ARENA_NEW(&function->scratch, uint32_t, function->value_count);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->src_count; i++) {
                if (ir_is_result(instr->src[i]))
                    uses[instr->src[i]->id]++;
            }
        }
    }
    return uses;
}

uint32_t ir_weight(const IrInstr *instr) {
    enum { SHORT_SEQUENCE = 8, LONG_SEQUENCE = 20, SUBROUTINE = 64 };
    bool scales_index = (instr->op == OP_MUL64 || instr->op == OP_SHL64) && ir_is_constant(instr->src[1]);
    if (scales_index || instr->op == OP_SEXT || instr->op == OP_JUMP)
        return 0;
    switch (instr->flags & ISA_NATIVE ? ISA_CLASS_FLOAT_NATIVE : isa_ops[instr->op].cost_class) {
    case ISA_CLASS_MOVE: return 0;
    case ISA_CLASS_FLOAT_DIVIDE:
    case ISA_CLASS_FLOAT_EXP: return SHORT_SEQUENCE;
    case ISA_CLASS_INT_DIVIDE:
    case ISA_CLASS_DOUBLE_DIVIDE:
    case ISA_CLASS_FLOAT_MATH: return LONG_SEQUENCE;
    case ISA_CLASS_LONG_DIVIDE:
    case ISA_CLASS_FLOAT_LONG_MATH:
    case ISA_CLASS_DOUBLE_MATH:
    case ISA_CLASS_PRINT: return SUBROUTINE;
    default: return instr->flags & ISA_SYNC && instr->dst_count ? 2 : 1; // the wait, and the exchange
    }
}

uint32_t ir_block_weight(const IrBlock *block) {
    uint32_t weight = 0;
    EACH_INSTR (instr, block)
        weight += ir_weight(instr);
    return weight;
}

bool ir_same_address_terms(const IrInstr *a, const IrInstr *b) {
    return ir_same(a->src[ISA_SRC_BASE], b->src[ISA_SRC_BASE]) &&
           ir_same(a->src[ISA_SRC_INDEX], b->src[ISA_SRC_INDEX]) &&
           a->access.scale_bytes == b->access.scale_bytes &&
           a->access.index_is_unsigned == b->access.index_is_unsigned;
}

static bool is_plain_access(const IrInstr *instr) {
    return (instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_TEXTURE) &&
           !(instr->flags & ISA_VOLATILE);
}

static int64_t end_of(const IsaAccess *access) {
    return (int64_t)access->offset_bytes + (int64_t)access->element_bytes * access->element_count;
}

static bool may_overlap(const IrInstr *a, const IrInstr *b) {
    // One buffer can be passed as both constant and global.
    IsaSpace a_space = a->access.space == ISA_CONSTANT ? ISA_GLOBAL : a->access.space;
    IsaSpace b_space = b->access.space == ISA_CONSTANT ? ISA_GLOBAL : b->access.space;
    if (a_space != b_space && a_space != ISA_GENERIC && b_space != ISA_GENERIC)
        return false;
    if (a->object && b->object && a->object != b->object && (a->is_exclusive || b->is_exclusive))
        return false;
    return a->op == OP_TEXTURE || b->op == OP_TEXTURE || !ir_same_address_terms(a, b) ||
           (a->access.offset_bytes < end_of(&b->access) && b->access.offset_bytes < end_of(&a->access));
}

bool ir_must_keep_order(const IrInstr *a, const IrInstr *b) {
    if (!isa_has(a->op, ISA_ACCESSES | ISA_EFFECT | ISA_CROSS_LANE) ||
        !isa_has(b->op, ISA_ACCESSES | ISA_EFFECT | ISA_CROSS_LANE))
        return false;
    if ((a->flags | b->flags) & ISA_SYNC)
        return true;
    if (!isa_has(a->op, ISA_ACCESSES | ISA_EFFECT) || !isa_has(b->op, ISA_ACCESSES | ISA_EFFECT))
        return !is_plain_access(a) && !is_plain_access(b) &&
               (isa_has(a->op, ISA_EFFECT) || isa_has(b->op, ISA_EFFECT));
    if (!is_plain_access(a) || !is_plain_access(b))
        return true;
    return (a->op == OP_STORE || b->op == OP_STORE) && may_overlap(a, b);
}
