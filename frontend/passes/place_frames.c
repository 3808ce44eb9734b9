// Settles what a recursive call leaves in memory, once all the variables that can be registers are.
//
// The address of a routine's variable means its copy in whichever call is running. That will do for a load or
// store, but any other use may carry the pointer into a deeper call, so OP_FRAME ties it to this one first.
// Until now the arguments went through memory, which kept the other passes from following such an address
// into the callee. An optimised build can now pass them in registers.
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/passes/passes.h"

static void tie_addresses(IrFunction *function, IrInstr *instr) {
    for (uint32_t i = ir_has_address(instr) ? ISA_SRC_BASE + 1 : 0; i < instr->src_count; i++) {
        IrValue *address = instr->src[i];
        if (!address || address->kind != IR_ADDRESS || !address->variable->routine)
            continue;
        IrBuilder builder =
            ir_builder_before(function, instr->op == OP_PHI ? instr->block->preds.items[i]->last : instr);
        IrInstr *tie = ir_append(&builder, OP_FRAME, 1);
        tie->src[0] = address;
        instr->src[i] = ir_add_result(function, tie, IR_WIDE);
    }
}

// Compilers move a sum or a product of integers from after a call to before it, but not an access that
// depends on its result, nor arithmetic on floats.
static bool must_follow_call(const IrInstr *instr, bool *is_from_call) {
    bool is_private = ir_has_address(instr) && instr->access.space == ISA_PRIVATE;
    bool uses_result = is_private && instr->src[ISA_SRC_BASE]->kind == IR_ADDRESS &&
                       instr->src[ISA_SRC_BASE]->variable->is_result;
    for (uint32_t i = 0; i < instr->src_count; i++)
        uses_result |= ir_is_result(instr->src[i]) && is_from_call[instr->src[i]->id];
    for (uint32_t i = 0; i < instr->dst_count; i++)
        is_from_call[instr->dst[i]->id] = uses_result;
    const IrValue *base = ir_has_address(instr) ? instr->src[ISA_SRC_BASE] : NULL;
    if (instr->op == OP_CALL || instr->op == OP_BARRIER || (ir_is_result(base) && is_from_call[base->id]))
        return true;
    if (ir_has_effect(instr))
        return !is_private && !isa_has(instr->op, ISA_CONTROL) && instr->op != OP_TRAP;
    IsaType type = isa_ops[instr->op].result;
    return uses_result && (type == ISA_F32 || type == ISA_F64);
}

// Where in doubt it is one, since a tail call cannot overflow the stack.
static bool is_tail_call(IrFunction *function, IrBlock *call) {
    bool *is_from_call = ARENA_NEW(&function->scratch, bool, function->value_count);
    bool *follows = ARENA_NEW(&function->scratch, bool, function->blocks.count);
    follows[call->succs[IR_PAST_CALL]->index] = true;
    EACH_BLOCK (block, function) {
        if (!follows[block->index])
            continue;
        EACH_INSTR (instr, block) {
            if (must_follow_call(instr, is_from_call))
                return false;
        }
        for (uint32_t i = 0; i < block->succ_count; i++) {
            if (block->succs[i]->index <= call->index && ir_in_loop(call, block->succs[i]))
                return false;
            follows[block->succs[i]->index] = true;
        }
    }
    return true;
}

void pass_place_frames(IrFunction *function) {
    if (!function->routine_count)
        return;
    ir_analyze_cfg(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            tie_addresses(function, instr);
    }
    EACH_BLOCK (block, function) {
        if (ir_ends_in(block, OP_CALL))
            block->last->is_tail_call = is_tail_call(function, block);
    }
    if (!function->target.optimize)
        return;
    // Only once: a second round would take the kernel's variables that a routine points at for its own.
    LIST_EACH (variable, function->variables)
        (*variable)->is_argument = false;
    pass_promote_variables(function);
    pass_simplify(function);
}
