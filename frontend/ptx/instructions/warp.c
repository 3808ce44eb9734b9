// What the lanes of a warp do together.
#include "frontend/ptx/lower.h"

// Lanes meet at instructions with the same number. The CUDA headers (simt_threads.cuh) count alike, so an
// intrinsic meets the assembly that stands for it.
enum {
    SHUFFLE_INDEX,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    VOTE_BALLOT,
    VOTE_ANY,
    VOTE_ALL,
    VOTE_UNIFORM,
    MATCH_ANY,
    MATCH_ALL,
    ELECT
};
enum { LAST_LANE = 31 };

// On a GPU with 64 lanes, one of the half that this thread is in.
static IrValue *machine_lane(IrBuilder *b, IrValue *lane) {
    if (b->function->target.warp_size == LAST_LANE + 1)
        return lane;
    return IR2(b, OR, ir_with(b, OP_AND32, ir_special(b, ISA_SPECIAL_LANE), ~(uint32_t)LAST_LANE), lane);
}

// The mask is the last operand. NULL for the forms without .sync, which work over the active lanes.
static IrValue *take_members(PtxLowering *l, uint32_t other_operands) {
    bool waits = ptx_take(l, "sync");
    ptx_require_operands(l, other_operands + waits);
    return waits ? ptx_source(l, other_operands, PTX_B32) : NULL;
}

static void lower_shuffle(PtxLowering *l) {
    IrBuilder *b = l->b;
    int mode = ptx_take_one(l, "idx up down bfly");
    IrValue *members = take_members(l, 4), *value = ptx_source(l, 1, PTX_B32), *lane = ptx_lane(b);
    IrValue *amount = ir_with(b, OP_AND32, ptx_source(l, 2, PTX_B32), LAST_LANE),
            *control = ptx_source(l, 3, PTX_B32);
    IrValue *segment = ir_with(b, OP_AND32, ir_with(b, OP_USHR32, control, 8), LAST_LANE),
            *within = ir_with(b, OP_XOR32, segment, LAST_LANE);
    IrValue *start = IR2(b, AND, lane, segment), *bound = IR2(b, OR, start, IR2(b, AND, control, within));
    IrValue *source = mode == SHUFFLE_UP     ? IR2(b, SUB, lane, amount)
                      : mode == SHUFFLE_DOWN ? IR2(b, ADD, lane, amount)
                      : mode == SHUFFLE_XOR  ? IR2(b, XOR, lane, amount)
                                             : IR2(b, OR, start, IR2(b, AND, amount, within));
    IrValue *is_valid = mode == SHUFFLE_UP ? IR2(b, SLE, bound, source) : IR2(b, SLE, source, bound);
    source = machine_lane(b, ir_select(b, is_valid, source, lane));
    ptx_result_pair(l, PTX_B32,
                    members ? build_shuffle_sync(b, members, value, source, (uint32_t)mode)
                            : build_shuffle(b, value, source),
                    is_valid);
}

static IrValue *ballot(IrBuilder *b, IrValue *members, IrValue *vote, int function) {
    if (members)
        return build_ballot_sync(b, members, vote, (uint32_t)function);
    return ir_unary(b, OP_LOW, IR2(b, USHR, build_ballot(b, vote), machine_lane(b, ir_word(b, 0))));
}

static IrValue *holds_nowhere(IrBuilder *b, IrValue *members, IrValue *vote, int function) {
    return ir_with(b, OP_EQ32, ballot(b, members, vote, function), 0);
}

static void lower_vote(PtxLowering *l) {
    IrBuilder *b = l->b;
    int mode = VOTE_BALLOT + ptx_take_one(l, l->type == PTX_PRED ? "- any all uni" : "ballot");
    IrValue *members = take_members(l, 2), *vote = ptx_source(l, 1, PTX_PRED);
    IrValue *result = mode == VOTE_BALLOT
                          ? ballot(b, members, vote, mode)
                          : holds_nowhere(b, members, mode == VOTE_ALL ? ir_not(b, vote) : vote, mode);
    if (mode == VOTE_UNIFORM)
        result = IR2(b, OR, result, holds_nowhere(b, members, ir_not(b, vote), mode));
    ptx_result(l, l->type, mode == VOTE_ANY ? ir_not(b, result) : result);
}

static IrValue *lowest_member(IrBuilder *b, IrValue *members) {
    return IR1(b, CLZ, IR1(b, REVERSE, members));
}

static IrValue *arrived(IrBuilder *b, IrValue *mask, int function) {
    return ballot(b, mask, ir_constant(b->function, IR_BOOL, 1), function);
}

// The members that hold what the lowest of `left` does.
static IrValue *holders_of_lowest(IrBuilder *b, IrValue *members, IrValue *left, IrValue *value,
                                  int function) {
    IrValue *other =
        build_shuffle_sync(b, members, value, machine_lane(b, lowest_member(b, left)), (uint32_t)function);
    return ballot(b, members, IR2(b, EQ, other, value), function);
}

// Each round settles one of the different values.
static IrValue *match_any(IrBuilder *b, IrValue *members, IrValue *value) {
    IrVariable *left = ir_temporary(b->function, IR_WORD), *same = ir_temporary(b->function, IR_WORD);
    IrBlock *round = ir_add_block(b->function), *done = ir_add_block(b->function);
    IrValue *own = IR2(b, SHL, ir_word(b, 1), ptx_lane(b));
    ir_write_temporary(b, left, members);
    ir_write_temporary(b, same, own);
    build_end_if(b, round);
    IrValue *before = ir_read_temporary(b, left),
            *holders = holders_of_lowest(b, members, before, value, MATCH_ANY);
    IrValue *is_own = ir_with(b, OP_NE32, IR2(b, AND, holders, own), 0);
    ir_write_temporary(b, same, ir_select(b, is_own, holders, ir_read_temporary(b, same)));
    IrValue *after = IR2(b, AND, IR2(b, AND, before, IR2(b, SUB, before, ir_word(b, 1))),
                         ir_with(b, OP_XOR32, holders, UINT32_MAX));
    ir_write_temporary(b, left, after);
    ir_branch(b, ir_with(b, OP_NE32, after, 0), round, done);
    ir_enter_block(b, done);
    return ir_read_temporary(b, same);
}

static void lower_match(PtxLowering *l) {
    IrBuilder *b = l->b;
    int mode = MATCH_ANY + ptx_take_one(l, "any all");
    ptx_take_one(l, "sync");
    IrValue *value = ptx_source(l, 1, l->type), *members = arrived(b, ptx_source(l, 2, PTX_B32), mode);
    if (mode == MATCH_ANY) {
        ptx_result(l, PTX_B32, match_any(b, members, value));
        return;
    }
    IrValue *are_same = IR2(b, EQ, holders_of_lowest(b, members, members, value, mode), members);
    ptx_result_pair(l, PTX_B32, ir_select(b, are_same, members, ir_word(b, 0)), are_same);
}

static void lower_reduce(PtxLowering *l) {
    static const IsaOp operations[][2] = {{OP_ADD32, OP_ADD32},   {OP_UMIN32, OP_SMIN32},
                                          {OP_UMAX32, OP_SMAX32}, {OP_AND32, OP_AND32},
                                          {OP_OR32, OP_OR32},     {OP_XOR32, OP_XOR32}};
    IsaOp operation = operations[ptx_take_one(l, "add min max and or xor")][ptx_is_signed(l->type)];
    IrValue *value = ptx_source(l, 1, l->type);
    ptx_result(l, l->type, build_reduce_sync(l->b, ptx_source(l, 2, PTX_B32), operation, value));
}

static void lower_elect(PtxLowering *l) {
    IrValue *leader = lowest_member(l->b, arrived(l->b, ptx_source(l, 1, PTX_B32), ELECT));
    ptx_result_pair(l, PTX_B32, leader, IR2(l->b, EQ, leader, ptx_lane(l->b)));
}

static void lower_active_mask(PtxLowering *l) {
    ptx_result(l, PTX_B32, build_active_lanes(l->b));
}

enum { STEP = PTX_NEEDS_WARP | PTX_SINGLE_STEP };

const PtxRow ptx_warp_rows[] = {
    {"shfl", lower_shuffle, PTX_SET(B32), 4, 5, STEP, 0},
    {"vote", lower_vote, PTX_SET(B32) | PTX_SET(PRED), 2, 3, STEP, 0},
    {"match", lower_match, PTX_WORD_TYPES, 3, 3, STEP, 0},
    {"redux.sync", lower_reduce, PTX_INT32_TYPES | PTX_SET(B32), 3, 3, STEP, 0},
    {"elect.sync", lower_elect, 0, 2, 2, STEP, 0},
    {"activemask", lower_active_mask, PTX_SET(B32), 1, 1, STEP, 0},
    {0},
};
