// Special registers. PTX sees warps of 32 lanes, so each half of a GPU's warp of 64 counts as one.
#include <string.h>

#include "base/prefix.h"
#include "frontend/ptx/lower.h"

enum { WARP_LANES = 32, WARPS_PER_UNIT = 64, SHARED_STEP_BYTES = 128, RESERVED_BYTES = 288 };

IrValue *ptx_lane(IrBuilder *b) {
    if (b->function->target.warp_size == WARP_LANES)
        return ir_special(b, ISA_SPECIAL_LANE);
    return ir_with(b, OP_AND32, ir_special(b, ISA_SPECIAL_LOCAL_INDEX), WARP_LANES - 1);
}

static IrValue *lane_mask(IrBuilder *b, BuildLanes which) {
    IrValue *own = IR2(b, SHL, ir_word(b, 1), ptx_lane(b));
    if (which == BUILD_LANES_EQ)
        return own;
    IrValue *below = IR2(b, SUB, own, ir_word(b, 1));
    IrValue *lower = which == BUILD_LANES_LE || which == BUILD_LANES_GT ? IR2(b, OR, below, own) : below;
    return which <= BUILD_LANES_LE ? lower : ir_with(b, OP_XOR32, lower, UINT32_MAX);
}

static IrValue *dynamic_shared_bytes(IrBuilder *b) {
    const IsaSignature *signature = b->function->signature;
    const IsaParam *last = signature->param_count ? &signature->params[signature->param_count - 1] : NULL;
    return last && last->is_dynamic_shared
               ? ir_launch_word(b->function, IR_WORD, last->first_word + ISA_MEMORY_SIZE)
               : ir_word(b, 0);
}

// For a cooperative launch, the driver puts the address of the grid's barrier in registers 1 and 2. Any
// launch counts as one here, as it does for CUDA source.
static IrValue *environment_register(PtxLowering *l, const char *number) {
    bool is_high = strcmp(number, "1") == 0;
    if (!is_high && strcmp(number, "2") != 0)
        return ir_word(l->b, 0);
    if (!l->grid_barrier)
        l->grid_barrier =
            build_variable(l->b->function, (IsaVariable){.name = "grid barrier", .space = ISA_GLOBAL}, 8);
    return ir_unary(l->b, is_high ? OP_HIGH : OP_LOW, ir_address(l->b->function, l->grid_barrier, 0));
}

// Of the shared memory that the driver sets aside, only this part has a known use: cooperative groups keep
// five barriers and a value for each warp there, for tiles of more than one warp.
static IrValue *reserved_shared_address(PtxLowering *l) {
    if (!l->reserved_shared)
        l->reserved_shared = build_variable(l->b->function,
                                            (IsaVariable){.name = "reserved shared memory",
                                                          .space = ISA_LOCAL,
                                                          .starts_zeroed = true,
                                                          .is_reserved = true},
                                            RESERVED_BYTES);
    return build_to_window(l->b, ir_address(l->b->function, l->reserved_shared, 0));
}

static IrValue *total_shared_bytes(IrBuilder *b) {
    IrValue *padded = ir_with(b, OP_ADD32, ir_special(b, ISA_SPECIAL_LOCAL_BYTES), SHARED_STEP_BYTES - 1);
    return ir_with(b, OP_AND32, padded, (uint32_t)-SHARED_STEP_BYTES);
}

typedef enum {
    SPECIAL_AXIS,
    SPECIAL_OF_MACHINE,
    SPECIAL_GRID,
    SPECIAL_TOTAL_SHARED,
    SPECIAL_RESERVED_SHARED,
    SPECIAL_CONSTANT,
    SPECIAL_LANE,
    SPECIAL_WARP,
    SPECIAL_LANE_MASK,
    SPECIAL_CLOCK,
    SPECIAL_DYNAMIC_SHARED
} SpecialKind;

// Without clusters, each block is a cluster of its own.
static const struct {
    const char *name;
    SpecialKind kind;
    unsigned value;
} specials[] = {
    {"%tid", SPECIAL_AXIS, BUILD_LOCAL_ID},
    {"%ntid", SPECIAL_AXIS, BUILD_LOCAL_SIZE},
    {"%ctaid", SPECIAL_AXIS, BUILD_GROUP_ID},
    {"%nctaid", SPECIAL_AXIS, BUILD_GROUP_COUNT},
    {"%clusterid", SPECIAL_AXIS, BUILD_GROUP_ID},
    {"%nclusterid", SPECIAL_AXIS, BUILD_GROUP_COUNT},
    {"%cluster_ctaid", SPECIAL_CONSTANT, 0},
    {"%cluster_nctaid", SPECIAL_CONSTANT, 1},
    {"%cluster_ctarank", SPECIAL_CONSTANT, 0},
    {"%cluster_nctarank", SPECIAL_CONSTANT, 1},
    {"%is_explicit_cluster", SPECIAL_CONSTANT, 0},
    {"%laneid", SPECIAL_LANE, 0},
    {"%warpid", SPECIAL_WARP, 0},
    {"%nwarpid", SPECIAL_CONSTANT, WARPS_PER_UNIT},
    {"%smid", SPECIAL_OF_MACHINE, ISA_SPECIAL_UNIT},
    {"%nsmid", SPECIAL_OF_MACHINE, ISA_SPECIAL_UNIT_COUNT},
    {"%gridid", SPECIAL_GRID, 0},
    {"%lanemask_eq", SPECIAL_LANE_MASK, BUILD_LANES_EQ},
    {"%lanemask_lt", SPECIAL_LANE_MASK, BUILD_LANES_LT},
    {"%lanemask_le", SPECIAL_LANE_MASK, BUILD_LANES_LE},
    {"%lanemask_gt", SPECIAL_LANE_MASK, BUILD_LANES_GT},
    {"%lanemask_ge", SPECIAL_LANE_MASK, BUILD_LANES_GE},
    {"%clock64", SPECIAL_CLOCK, OP_MOVE},
    {"%clock", SPECIAL_CLOCK, OP_LOW},
    {"%clock_hi", SPECIAL_CLOCK, OP_HIGH},
    {"%globaltimer", SPECIAL_CLOCK, OP_MOVE},
    {"%globaltimer_lo", SPECIAL_CLOCK, OP_LOW},
    {"%globaltimer_hi", SPECIAL_CLOCK, OP_HIGH},
    {"%dynamic_smem_size", SPECIAL_DYNAMIC_SHARED, 0},
    {"%total_smem_size", SPECIAL_TOTAL_SHARED, 0},
    {"%reserved_smem_offset_1", SPECIAL_RESERVED_SHARED, 0},
};

static const char *const refused_starts[] = {"%pm", "%aggr_smem_size", "%reserved_smem_offset",
                                             "%current_graph_exec"};

static uint32_t axis_of(const PtxLowering *l, const PtxOperand *operand) {
    if (*operand->suffix < 'x' || *operand->suffix > 'z' || operand->suffix[1])
        ptx_fail(l, "'%s' needs one of .x, .y and .z", operand->name);
    return (uint32_t)(*operand->suffix - 'x');
}

IrValue *ptx_special_register(PtxLowering *l, const PtxOperand *operand) {
    IrBuilder *b = l->b;
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (strcmp(operand->name, specials[i].name) != 0)
            continue;
        switch (specials[i].kind) {
        case SPECIAL_AXIS: return build_grid_value(b, specials[i].value, axis_of(l, operand));
        case SPECIAL_OF_MACHINE: return ir_special(b, specials[i].value);
        case SPECIAL_GRID: return ir_resize(b, ir_special(b, ISA_SPECIAL_LAUNCH), IR_WIDE);
        case SPECIAL_TOTAL_SHARED: return total_shared_bytes(b);
        case SPECIAL_RESERVED_SHARED: return reserved_shared_address(l);
        case SPECIAL_LANE: return ptx_lane(b);
        case SPECIAL_WARP:
            return ir_with(b, OP_USHR32, ir_special(b, ISA_SPECIAL_LOCAL_INDEX), lowest_bit(WARP_LANES));
        case SPECIAL_LANE_MASK: return lane_mask(b, specials[i].value);
        case SPECIAL_CLOCK:
            return specials[i].value == OP_MOVE ? build_clock(b)
                                                : ir_unary(b, specials[i].value, build_clock(b));
        case SPECIAL_DYNAMIC_SHARED: return dynamic_shared_bytes(b);
        default: return ir_word(b, specials[i].value);
        }
    }
    if (starts_with(operand->name, "%envreg"))
        return environment_register(l, operand->name + strlen("%envreg"));
    for (size_t i = 0; i < COUNT_OF(refused_starts); i++) {
        if (starts_with(operand->name, refused_starts[i]))
            ptx_fail(l, "the special register '%s' is not supported", operand->name);
    }
    return NULL;
}
