#include "frontend/ir/verify.h"

#include "frontend/ir/cfg.h"

static const char *check_shape(const IrBlock *block) {
    IsaOp end = block->last ? block->last->op : OP_COUNT;
    end = end == OP_CALL ? OP_BRANCH : end == OP_RETURN ? OP_EXIT : end;
    if (end != (block->succ_count == 0 ? OP_EXIT : block->succ_count == 1 ? OP_JUMP : OP_BRANCH))
        return "a block's last instruction does not match its edges";
    if (block->succ_count == 2 && block->succs[0] == block->succs[1])
        return "two blocks share two edges";
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const IrBlockList *preds = &block->succs[i]->preds;
        if (block->pred_indices[i] >= preds->count || preds->items[block->pred_indices[i]] != block)
            return "the two ends of an edge disagree";
    }
    EACH_INSTR (instr, block) {
        if (instr->block != block)
            return "an instruction names the wrong block";
        if (instr->op == OP_PHI &&
            (instr->src_count != block->preds.count || (instr->prev && instr->prev->op != OP_PHI)))
            return "a phi is out of place";
    }
    return NULL;
}

static const char *check_widths(const IrInstr *instr) {
    const IsaOpInfo *info = &isa_ops[instr->op];
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (instr->op == OP_PHI && ir_words(instr->src[i]) != ir_words(instr->dst[0]))
            return "a phi mixes widths";
        if (info->traits & ISA_ARITHMETIC &&
            (instr->src[i]->width == IR_WIDE) != isa_is_wide(info->operands[i]))
            return "an operand has the wrong width";
    }
    return NULL;
}

static const char *check_uses(const IrInstr *instr, const uint32_t *position, uint32_t here) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        const IrValue *value = instr->src[i];
        if (!ir_is_result(value))
            continue;
        bool is_phi = instr->op == OP_PHI;
        if (value->replacement || !position[value->id])
            return "a removed value is used";
        if (!ir_dominates(value->def->block, is_phi ? instr->block->preds.items[i] : instr->block) ||
            (!is_phi && position[value->id] >= here))
            return "a value is used before it is defined";
    }
    return NULL;
}

void ir_verify(IrFunction *function, const char *after_pass) {
    ir_analyze_cfg(function);
    uint32_t *position = ARENA_NEW(&function->scratch, uint32_t, function->value_count), here = 0;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            here++;
            for (uint32_t i = 0; i < instr->dst_count; i++)
                position[instr->dst[i]->id] = here;
        }
    }
    const char *fault = NULL;
    here = 0;
    EACH_BLOCK (block, function) {
        fault = fault ? fault : check_shape(block);
        EACH_INSTR (instr, block) {
            fault = fault ? fault : check_uses(instr, position, ++here);
            fault = fault ? fault : check_widths(instr);
        }
    }
    if (fault)
        FAIL(function->failure, "internal error after %s: %s", after_pass, fault);
}
