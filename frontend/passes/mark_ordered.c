// Work-groups run in parallel, yet results must not depend on which came first. Atomics whose order cannot
// show stay free: integer updates of one kind, with their old values unused. The rest take turns
// (sim/exec/schedule.c).
#include <assert.h>

#include "base/bits.h"
#include "frontend/passes/passes.h"

static bool is_shared_by_groups(const IrInstr *instr) {
    return ir_has_address(instr) && (instr->access.space == ISA_GLOBAL || instr->access.space == ISA_GENERIC);
}

static bool commutes(const IrInstr *instr) {
    return instr->op == OP_ATOMIC && !instr->dst_count && instr->atomic >= ISA_ATOMIC_ADD &&
           instr->atomic < ISA_ATOMIC_FADD;
}

static bool same_update(const IrInstr *a, const IrInstr *b) {
    return a->atomic == b->atomic && a->access.element_bytes == b->access.element_bytes;
}

void pass_mark_ordered(IrFunction *function) {
    assert(function->knows & IR_KNOWS_OBJECTS);
    const IrInstr *free_kind = NULL;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op == OP_MALLOC || instr->op == OP_FREE)
                instr->flags |= ISA_ORDERED;
            if (!is_shared_by_groups(instr))
                continue;
            if (!free_kind && commutes(instr))
                free_kind = instr;
            bool is_free = commutes(instr) && same_update(instr, free_kind);
            if ((instr->op == OP_ATOMIC && !is_free) || (instr->op == OP_LOAD && instr->flags & ISA_VOLATILE))
                instr->flags |= ISA_ORDERED;
        }
    }
}
