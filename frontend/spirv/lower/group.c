// Sub-group and work-group operations. A sub-group is a warp; work-groups combine theirs in local memory.
#include <math.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

typedef enum { UNSIGNED, SIGNED, FLOATING } Kind;
typedef enum { ZERO, ONE, LEAST, GREATEST } Identity;

typedef struct {
    SpvOp spirv;
    IsaOp narrow, wide;
    Kind kind;
    Identity identity;
} Reduction;

#define ROW(spirv, name, kind, identity) \
    { SpvOpGroup##spirv, OP_##name##32, OP_##name##64, kind, identity }
#define BOTH_ROWS(spirv, ...) ROW(spirv, __VA_ARGS__), ROW(NonUniform##spirv, __VA_ARGS__)
#define BOTH_KHR_ROWS(spirv, ...) ROW(spirv##KHR, __VA_ARGS__), ROW(NonUniform##spirv, __VA_ARGS__)
static const Reduction reductions[] = {
    BOTH_ROWS(IAdd, ADD, UNSIGNED, ZERO),
    BOTH_ROWS(FAdd, FADD, FLOATING, ZERO),
    BOTH_ROWS(SMin, SMIN, SIGNED, GREATEST),
    BOTH_ROWS(SMax, SMAX, SIGNED, LEAST),
    BOTH_ROWS(UMin, UMIN, UNSIGNED, GREATEST),
    BOTH_ROWS(UMax, UMAX, UNSIGNED, LEAST),
    BOTH_ROWS(FMin, FMIN, FLOATING, GREATEST),
    BOTH_ROWS(FMax, FMAX, FLOATING, LEAST),
    BOTH_KHR_ROWS(IMul, MUL, UNSIGNED, ONE),
    BOTH_KHR_ROWS(FMul, FMUL, FLOATING, ONE),
    BOTH_KHR_ROWS(BitwiseAnd, AND, UNSIGNED, GREATEST),
    BOTH_KHR_ROWS(LogicalAnd, AND, UNSIGNED, GREATEST),
    BOTH_KHR_ROWS(BitwiseOr, OR, UNSIGNED, ZERO),
    BOTH_KHR_ROWS(LogicalOr, OR, UNSIGNED, ZERO),
    BOTH_KHR_ROWS(BitwiseXor, XOR, UNSIGNED, ZERO),
    BOTH_KHR_ROWS(LogicalXor, XOR, UNSIGNED, ZERO),
};

static bool has_scope(const Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    return op < SpvOpSubgroupBallotKHR || op == SpvOpGroupNonUniformRotateKHR || op >= SpvOpGroupIMulKHR;
}

static bool spans_group(Lowering *lowering) {
    return has_scope(lowering) && lower_scope(lowering, 3) >= ISA_SCOPE_GROUP;
}

static IrValue *reduce(Lowering *lowering, IsaOp combine, SpvGroupOperation operation, IrValue *value,
                       IrValue *identity) {
    IrBuilder *b = &lowering->builder;
    bool is_scan = operation == SpvGroupOperationInclusiveScan || operation == SpvGroupOperationExclusiveScan;
    IrValue *cluster = operation == SpvGroupOperationClusteredReduce
                           ? lower_index(lowering, 6, IR_WORD, false)
                           : ir_word(b, ISA_MAX_LANES);
    IrValue *result =
        build_combine_lanes(b, is_scan ? OP_SCAN : OP_REDUCE, combine, value, identity, cluster);
    if (spans_group(lowering) && is_scan) {
        IrValue *total = build_combine_lanes(b, OP_REDUCE, combine, value, identity, cluster);
        result = ir_binary(b, combine,
                           build_combine_warps(b, combine, total, identity, ir_special(b, ISA_SPECIAL_WARP)),
                           result);
    } else if (spans_group(lowering) && combine == OP_ADD32 && lowering->function->signature->is_cuda) {
        result = build_sum_warps(b, result);
    } else if (spans_group(lowering)) {
        result = build_combine_warps(b, combine, result, identity, build_warp_count(b));
    }
    return operation == SpvGroupOperationInclusiveScan ? ir_binary(b, combine, result, value) : result;
}

static IrValue *identity_of(IrBuilder *b, const Reduction *reduction, const IrValue *like, unsigned bits) {
    static const double floats[] = {[ONE] = 1, [LEAST] = -INFINITY, [GREATEST] = INFINITY};
    uint64_t greatest = low_bits(bits - (reduction->kind == SIGNED));
    uint64_t integers[] = {
        [ONE] = 1, [LEAST] = reduction->kind == SIGNED ? ~greatest : 0, [GREATEST] = greatest};
    return reduction->kind == FLOATING ? build_float_like(b, like, floats[reduction->identity])
                                       : build_integer_like(b, like, integers[reduction->identity]);
}

static void lower_reduction(Lowering *lowering, const Reduction *reduction) {
    IrBuilder *b = &lowering->builder;
    lower_copy_to_result(lowering, lower_operand(lowering, 5));
    Value result = lowering->values[lowering->instr->result];
    const SpirvType *scalar = spirv_scalar(result.type);
    for (uint64_t i = 0; i < result.type->scalar_count; i++) {
        IrValue *x = reduction->kind == SIGNED ? build_sign_extended(b, result.parts[i], scalar->bits)
                                               : lower_widen_half(b, scalar, result.parts[i]);
        IsaOp combine = x->width == IR_WIDE ? reduction->wide : reduction->narrow;
        x = reduce(lowering, combine, lower_word(lowering, 4), x, identity_of(b, reduction, x, scalar->bits));
        result.parts[i] =
            reduction->kind == FLOATING ? lower_narrow_half(b, scalar, x) : build_wrapped(b, x, scalar->bits);
    }
}

static IrValue *any_item(Lowering *lowering, IrValue *predicate) {
    IrBuilder *b = &lowering->builder;
    if (!spans_group(lowering))
        return build_any_lane(b, predicate);
    return ir_with(
        b, OP_NE32,
        reduce(lowering, OP_OR32, SpvGroupOperationReduce, ir_resize(b, predicate, IR_WORD), ir_word(b, 0)),
        0);
}

static void lower_group_broadcast(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value id = lower_operand(lowering, 5);
    IrValue *is_source = ir_constant(lowering->function, IR_BOOL, 1);
    for (uint32_t axis = 0; axis < MIN(id.type->scalar_count, 3); axis++) {
        IsaSpecial own = id.type->scalar_count == 1 ? ISA_SPECIAL_LOCAL_INDEX : ISA_SPECIAL_LOCAL_X + axis;
        is_source =
            IR2(b, AND, IR2(b, EQ, ir_special(b, own), ir_resize(b, id.parts[axis], IR_WORD)), is_source);
    }
    lower_copy_to_result(lowering, lower_operand(lowering, 4));
    Value result = lowering->values[lowering->instr->result];
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = build_group_broadcast(b, result.parts[i], is_source);
}

// Shifting past either end of the warp is undefined; as on NVIDIA's GPUs, the lane then keeps its own value.
static IrValue *shifted_lane(IrBuilder *b, IsaOp direction, IrValue *own, IrValue *distance) {
    IrValue *other = ir_binary(b, direction, own, distance);
    return ir_select(b, IR2(b, ULT, other, build_warp_size(b)), other, own);
}

// The lane at the place, modulo the cluster's size, in the cluster of `own`.
static IrValue *lane_in_cluster(IrBuilder *b, IrValue *own, IrValue *place, IrValue *cluster_size) {
    return IR2(b, XOR, own, IR2(b, AND, IR2(b, XOR, own, place), ir_with(b, OP_SUB32, cluster_size, 1)));
}

static IrValue *source_lane(Lowering *lowering, uint32_t word) {
    IrBuilder *b = &lowering->builder;
    if (word >= lowering->instr->word_count)
        return build_first_active_lane(b);
    IrValue *operand = lower_index(lowering, word, IR_WORD, false), *own = ir_special(b, ISA_SPECIAL_LANE);
    switch (lowering->instr->op) {
    case SpvOpSubgroupShuffleXorINTEL:
    case SpvOpGroupNonUniformShuffleXor: return IR2(b, XOR, own, operand);
    case SpvOpGroupNonUniformShuffleUp: return shifted_lane(b, OP_SUB32, own, operand);
    case SpvOpGroupNonUniformShuffleDown: return shifted_lane(b, OP_ADD32, own, operand);
    case SpvOpGroupNonUniformQuadSwap: return IR2(b, XOR, own, ir_with(b, OP_ADD32, operand, 1));
    case SpvOpGroupNonUniformQuadBroadcast: return lane_in_cluster(b, own, operand, ir_word(b, 4));
    case SpvOpGroupNonUniformRotateKHR: {
        IrValue *size = word + 1 < lowering->instr->word_count
                            ? lower_index(lowering, word + 1, IR_WORD, false)
                            : build_warp_size(b);
        return lane_in_cluster(b, own, IR2(b, ADD, own, operand), size);
    }
    default: return operand;
    }
}

// The word of the first operand after the scope, which the older extensions' instructions lack.
static uint32_t first_operand(const Lowering *lowering) {
    return has_scope(lowering) ? 4 : 3;
}

static void lower_shuffle(Lowering *lowering) {
    IrValue *lane = source_lane(lowering, first_operand(lowering) + 1);
    lower_copy_to_result(lowering, lower_operand(lowering, first_operand(lowering)));
    Value result = lowering->values[lowering->instr->result];
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = build_shuffle(&lowering->builder, result.parts[i], lane);
}

static IrValue *all_equal(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value value = lower_operand(lowering, first_operand(lowering));
    const SpirvType *scalar = spirv_scalar(value.type);
    IrValue *first = build_first_active_lane(b), *differs = ir_constant(lowering->function, IR_BOOL, 0);
    for (uint64_t i = 0; i < value.type->scalar_count; i++) {
        IrValue *own = lower_widen_half(b, scalar, value.parts[i]), *other = build_shuffle(b, own, first);
        differs = IR2(b, OR, scalar->op == SpvOpTypeFloat ? IR2(b, FNE, own, other) : IR2(b, NE, own, other),
                      differs);
    }
    return ir_not(b, build_any_lane(b, differs));
}

static void lower_ballot(Lowering *lowering) {
    IrValue *lanes = build_ballot(&lowering->builder, lower_scalar(lowering, first_operand(lowering)));
    Value result = lower_result(lowering);
    for (uint64_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = i < 2 ? ir_unary(&lowering->builder, i ? OP_HIGH : OP_LOW, lanes)
                                : ir_word(&lowering->builder, 0);
}

// The lanes of a four-word ballot that are also in the given mask.
static IrValue *ballot_operand(Lowering *lowering, uint32_t word, BuildLanes within) {
    IrBuilder *b = &lowering->builder;
    Value words = lower_operand(lowering, word);
    if (words.type->scalar_count != 4)
        lower_invalid(lowering, "a ballot has four words");
    return IR2(b, AND, ir_binary(b, OP_PACK, words.parts[0], words.parts[1]), build_lane_mask(b, within));
}

static IrValue *scalar_result(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    switch (lowering->instr->op) {
    case SpvOpSubgroupAnyKHR:
    case SpvOpGroupAny:
    case SpvOpGroupNonUniformAny: return any_item(lowering, lower_scalar(lowering, first_operand(lowering)));
    case SpvOpSubgroupAllKHR:
    case SpvOpGroupAll:
    case SpvOpGroupNonUniformAll:
        return ir_not(b, any_item(lowering, ir_not(b, lower_scalar(lowering, first_operand(lowering)))));
    case SpvOpSubgroupAllEqualKHR:
    case SpvOpGroupNonUniformAllEqual: return all_equal(lowering);
    case SpvOpGroupNonUniformElect:
        return IR2(b, EQ, build_first_active_lane(b), ir_special(b, ISA_SPECIAL_LANE));
    case SpvOpGroupNonUniformInverseBallot:
        return ir_with(b, OP_NE64, ballot_operand(lowering, 4, BUILD_LANES_EQ), 0);
    case SpvOpGroupNonUniformBallotFindLSB:
        return build_lowest_lane(b, ballot_operand(lowering, 4, BUILD_LANES_ALL));
    case SpvOpGroupNonUniformBallotFindMSB:
        return build_highest_lane(b, ballot_operand(lowering, 4, BUILD_LANES_ALL));
    case SpvOpGroupNonUniformBallotBitExtract: {
        IrValue *shifted = IR2(b, USHR, ballot_operand(lowering, 4, BUILD_LANES_ALL),
                               lower_index(lowering, 5, IR_WORD, false));
        return ir_with(b, OP_NE64, ir_with(b, OP_AND64, shifted, 1), 0);
    }
    case SpvOpGroupNonUniformBallotBitCount: {
        SpvGroupOperation operation = lower_word(lowering, 4);
        BuildLanes within = operation == SpvGroupOperationInclusiveScan   ? BUILD_LANES_LE
                            : operation == SpvGroupOperationExclusiveScan ? BUILD_LANES_LT
                                                                          : BUILD_LANES_ALL;
        return IR1(b, POPCOUNT, ballot_operand(lowering, 5, within));
    }
    default: return NULL;
    }
}

bool lower_group(Lowering *lowering) {
    SpvOp op = lowering->instr->op;
    for (unsigned i = 0; i < COUNT_OF(reductions); i++) {
        if (reductions[i].spirv == op) {
            lower_reduction(lowering, &reductions[i]);
            return true;
        }
    }
    switch (op) {
    case SpvOpSubgroupBallotKHR:
    case SpvOpGroupNonUniformBallot: lower_ballot(lowering); return true;
    case SpvOpGroupBroadcast:
        (spans_group(lowering) ? lower_group_broadcast : lower_shuffle)(lowering);
        return true;
    case SpvOpSubgroupFirstInvocationKHR:
    case SpvOpSubgroupReadInvocationKHR:
    case SpvOpSubgroupShuffleINTEL:
    case SpvOpSubgroupShuffleXorINTEL:
    case SpvOpGroupNonUniformQuadSwap:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformRotateKHR:
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpGroupNonUniformShuffle:
    case SpvOpGroupNonUniformShuffleXor:
    case SpvOpGroupNonUniformShuffleUp:
    case SpvOpGroupNonUniformShuffleDown: lower_shuffle(lowering); return true;
    default: {
        IrValue *result = scalar_result(lowering);
        if (result)
            lower_set_result(lowering, result);
        return result != NULL;
    }
    }
}
