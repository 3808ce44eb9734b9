// Operations across the lanes of a warp.
#include "frontend/builder/builder.h"

IrValue *build_lane_mask(IrBuilder *b, BuildLanes which) {
    IrValue *own = IR2(b, SHL, ir_wide(b, 1), ir_special(b, ISA_SPECIAL_LANE));
    IrValue *below = IR2(b, SUB, own, ir_wide(b, 1));
    IrValue *all = IR2(b, USHR, ir_wide(b, UINT64_MAX), IR2(b, SUB, ir_word(b, 64), build_warp_size(b)));
    switch (which) {
    case BUILD_LANES_EQ: return own;
    case BUILD_LANES_LT: return below;
    case BUILD_LANES_LE: return IR2(b, OR, below, own);
    case BUILD_LANES_GE: return IR2(b, XOR, all, below);
    case BUILD_LANES_GT: return IR2(b, XOR, all, IR2(b, OR, below, own));
    default: return all;
    }
}

static IrValue *cross_lane(IrBuilder *b, IsaOp op, IrWidth width, IrValue *x, IrValue *y, IrValue *z) {
    IrInstr *instr = ir_append(b, op, z ? 3 : y ? 2 : 1);
    instr->src[0] = x;
    instr->src[1] = y;
    instr->src[2] = z;
    return ir_add_result(b->function, instr, width);
}

IrValue *build_ballot(IrBuilder *b, IrValue *predicate) {
    return cross_lane(b, OP_BALLOT, IR_WIDE, predicate, NULL, NULL);
}

IrValue *build_any_lane(IrBuilder *b, IrValue *predicate) {
    return ir_with(b, OP_NE64, build_ballot(b, predicate), 0);
}

IrValue *build_highest_lane(IrBuilder *b, IrValue *lanes) {
    return IR2(b, SUB, ir_word(b, 63), IR1(b, CLZ, lanes));
}

IrValue *build_lowest_lane(IrBuilder *b, IrValue *lanes) {
    return build_highest_lane(b, IR2(b, AND, lanes, IR2(b, SUB, ir_wide(b, 0), lanes)));
}

IrValue *build_first_active_lane(IrBuilder *b) {
    return build_lowest_lane(b, build_ballot(b, ir_constant(b->function, IR_BOOL, 1)));
}

IrValue *build_active_lanes(IrBuilder *b) {
    IrValue *active = build_ballot(b, ir_constant(b->function, IR_BOOL, 1));
    return ir_unary(b, OP_LOW,
                    IR2(b, USHR, active, ir_with(b, OP_AND32, ir_special(b, ISA_SPECIAL_LANE), 32)));
}

IrValue *build_shuffle(IrBuilder *b, IrValue *value, IrValue *lane) {
    return cross_lane(b, OP_SHUFFLE, value->width, value, lane, NULL);
}

IrValue *build_combine_lanes(IrBuilder *b, IsaOp how, IsaOp combine, IrValue *value, IrValue *identity,
                             IrValue *cluster) {
    IrValue *result = cross_lane(b, how, value->width, value, identity, cluster);
    result->def->combine = combine;
    return result;
}

// The mask is the last operand, after those of x and y that are there.
static IrInstr *append_sync(IrBuilder *b, IsaOp op, IrValue *members, IrValue *x, IrValue *y) {
    if (members->width == IR_BOOL)
        build_fail(b, "a mask of lanes must be an integer");
    IrInstr *instr = ir_append(b, op, y ? 3 : x ? 2 : 1);
    instr->src[0] = x;
    instr->src[1] = y;
    instr->src[instr->src_count - 1] = members;
    instr->flags = ISA_SYNC;
    return instr;
}

IrValue *build_ballot_sync(IrBuilder *b, IrValue *members, IrValue *predicate, uint32_t function) {
    IrInstr *ballot = append_sync(b, OP_BALLOT, members, predicate, NULL);
    ballot->sync_function = function;
    return ir_add_result(b->function, ballot, members->width);
}

IrValue *build_shuffle_sync(IrBuilder *b, IrValue *members, IrValue *value, IrValue *lane,
                            uint32_t function) {
    IrInstr *shuffle = append_sync(b, OP_SHUFFLE, members, value, lane);
    shuffle->sync_function = function;
    return ir_add_result(b->function, shuffle, value->width);
}

IrValue *build_reduce_sync(IrBuilder *b, IrValue *members, IsaOp combine, IrValue *value) {
    IrInstr *reduce = append_sync(b, OP_REDUCE, members, value, NULL);
    reduce->combine = combine;
    return ir_add_result(b->function, reduce, value->width);
}

void build_barrier_sync(IrBuilder *b, IrValue *members, IsaSync sync) {
    append_sync(b, OP_BARRIER, members, NULL, NULL)->sync = sync;
}

// Hardware needs no instruction for a meeting that orders nothing.
void build_sync_lanes(IrBuilder *b, IrValue *members, bool orders_memory) {
    IrInstr *barrier = append_sync(b, OP_BARRIER, members, NULL, NULL);
    barrier->flags |= !orders_memory && b->function->target.optimize ? ISA_FOLDED : 0;
    barrier->sync = (IsaSync){
        .execution_scope = ISA_SCOPE_WARP,
        .memory_scope = ISA_SCOPE_WARP,
        .semantics = orders_memory ? ISA_ACQUIRE | ISA_RELEASE | ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL : 0};
}
