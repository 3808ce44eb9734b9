// Branches, returns, traps, and instructions that only advise the hardware.
#include "frontend/ptx/lower.h"

static IrBlock *block_of(PtxLowering *l, const PtxOperand *operand) {
    const PtxSymbol *label = operand->symbol;
    if (!label || label->kind != PTX_LABEL)
        ptx_fail(l, "'%s' is no label of this %s", operand->name ? operand->name : "its operand",
                 l->path ? "function" : "statement");
    PtxSlot *slot = ptx_slot(l, label, 0);
    return slot->block = slot->block ? slot->block : ir_add_block(l->b->function);
}

static void go_to(PtxLowering *l, IrValue *condition, IrBlock *target) {
    IrBlock *next = ir_add_block(l->b->function);
    if (condition)
        ir_branch(l->b, condition, target, next);
    else
        ir_jump(l->b, target);
    ir_enter_block(l->b, next);
}

static void lower_branch(PtxLowering *l) {
    ptx_take(l, "uni");
    go_to(l, l->guard, block_of(l, ptx_operand(l, 0)));
}

static void trap(PtxLowering *l, const char *message) {
    build_trap(l->b, build_string(l->b, message));
    ptx_begin_unreachable(l);
}

static void lower_indexed_branch(PtxLowering *l) {
    const PtxSymbol *list = ptx_operand(l, 1)->symbol;
    IrValue *index = ptx_source(l, 0, PTX_U32);
    ptx_take(l, "uni");
    if (!list || list->kind != PTX_TARGETS)
        ptx_fail(l, "'brx.idx' takes the name of a .branchtargets list");
    for (uint32_t i = 0; i < list->targets.count; i++) {
        IrBlock *target = block_of(l, &list->targets.parts[i]);
        go_to(l, ir_with(l->b, OP_EQ32, index, i), target);
    }
    trap(l, "the index of brx.idx is within its list");
}

static void lower_exit(PtxLowering *l) {
    build_exit(l->b);
    ptx_begin_unreachable(l);
}

static void lower_return(PtxLowering *l) {
    ptx_take(l, "uni");
    if (!l->path)
        ptx_refuse(l);
    if (l->frame->after_call)
        go_to(l, NULL, l->frame->after_call);
    else
        lower_exit(l);
}

static void lower_trap(PtxLowering *l) {
    trap(l, l->row->name);
}

// Cache policies are not modelled, so all are the same.
static void lower_create_policy(PtxLowering *l) {
    ptx_lower_nothing(l);
    ptx_result(l, PTX_B64, ir_wide(l->b, 0));
}

const PtxRow ptx_control_rows[] = {
    {"bra", lower_branch, 0, 1, 1, PTX_GUARDED, 0},
    {"brx.idx", lower_indexed_branch, 0, 2, 2, 0, 0},
    {"call", ptx_lower_call, 0, 1, 4, 0, 0},
    {"ret", lower_return, 0, 0, 0, 0, 0},
    {"exit", lower_exit, 0, 0, 0, 0, 0},
    {"trap", lower_trap, 0, 0, 0, 0, 0},
    {"brkpt", lower_trap, 0, 0, 0, 0, 0},
    {"createpolicy", lower_create_policy, 0, 1, 4, PTX_PURE, 0},
    {"nanosleep", ptx_lower_nothing, PTX_SET(U32), 1, 1, PTX_PURE, 0},
    {"prefetch", ptx_lower_nothing, 0, 1, 1, PTX_PURE, 0},
    {"prefetchu", ptx_lower_nothing, 0, 1, 1, PTX_PURE, 0},
    {"applypriority", ptx_lower_nothing, 0, 2, 2, PTX_PURE, 0},
    {"discard", ptx_lower_nothing, 0, 2, 2, PTX_PURE, 0},
    {"pmevent", ptx_lower_nothing, 0, 1, 1, PTX_PURE, 0},
    // A launch starts only when the one before it has ended.
    {"griddepcontrol", ptx_lower_nothing, 0, 0, 0, PTX_PURE, 0},
    {0},
};
