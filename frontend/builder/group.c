// Operations across a work-group. Its warps exchange values through a local variable with a slot for each.
#include "base/bits.h"
#include "frontend/builder/builder.h"

static IrValue *scratch_address(IrBuilder *b, IrValue *slot) {
    if (!b->function->collective_scratch) {
        IsaVariable scratch = {.name = "work-group scratch",
                               .space = ISA_LOCAL,
                               .element = {.size_bytes = 8},
                               .size_bytes = 8 * MAX(b->function->target.max_warps_per_group, 1),
                               .is_reserved = true};
        b->function->collective_scratch = ir_add_variable(b->function, scratch);
    }
    return build_advance(b, ir_address(b->function, b->function->collective_scratch, 0),
                         ir_resize(b, slot, IR_WIDE), 8);
}

// Stores `value` in a slot of the work-group's scratch memory where `guard` holds; with no value, loads it.
static IrValue *access_scratch(IrBuilder *b, IrValue *slot, IrWidth width, IrValue *value, IrValue *guard) {
    IrValue *address = scratch_address(b, slot);
    IsaAccess access = {.space = ISA_LOCAL,
                        .element_bytes = width == IR_WIDE ? 8 : 4,
                        .element_count = 1,
                        .alignment_bytes = 4};
    IrInstr *instr = value ? ir_store(b, address, access, &value) : ir_load(b, address, access);
    instr->flags = ISA_COLLECTIVE;
    instr->src[ISA_SRC_GUARD] = guard;
    return instr->dst[0];
}

IrValue *build_combine_warps(IrBuilder *b, IsaOp combine, IrValue *total, IrValue *identity,
                             IrValue *warp_count) {
    IrValue *is_first_lane = ir_with(b, OP_EQ32, ir_special(b, ISA_SPECIAL_LANE), 0);
    access_scratch(b, ir_special(b, ISA_SPECIAL_WARP), total->width, total, is_first_lane);
    build_inner_barrier(b, ISA_COLLECTIVE);
    IrVariable *sum = ir_temporary(b->function, total->width);
    ir_write_temporary(b, sum, identity);
    IrLoop loop = ir_begin_loop(b, ir_word(b, 0), warp_count);
    IrValue *next = access_scratch(b, loop.index, total->width, NULL, NULL);
    ir_write_temporary(b, sum, ir_binary(b, combine, ir_read_temporary(b, sum), next));
    ir_end_loop(b, &loop, ir_word(b, 1));
    build_inner_barrier(b, ISA_COLLECTIVE);
    return ir_read_temporary(b, sum);
}

// Since any warp may have returned, no part of the work falls to a particular one.
IrValue *build_sum_warps(IrBuilder *b, IrValue *total) {
    IrValue *is_first_lane = IR2(b, EQ, build_first_active_lane(b), ir_special(b, ISA_SPECIAL_LANE));
    access_scratch(b, ir_word(b, 0), IR_WORD, ir_word(b, 0), is_first_lane);
    build_inner_barrier(b, ISA_COLLECTIVE);
    IrValue *address = scratch_address(b, ir_word(b, 0));
    IrInstr *add = ir_append(b, OP_ATOMIC, ISA_SRC_DATA + 1);
    add->src[ISA_SRC_BASE] = address;
    add->src[ISA_SRC_GUARD] = is_first_lane;
    add->src[ISA_SRC_DATA] = total;
    add->atomic = ISA_ATOMIC_ADD;
    add->flags = ISA_COLLECTIVE;
    add->access =
        (IsaAccess){.space = ISA_LOCAL, .element_bytes = 4, .element_count = 1, .alignment_bytes = 4};
    build_inner_barrier(b, ISA_COLLECTIVE);
    IrValue *sum = access_scratch(b, ir_word(b, 0), IR_WORD, NULL, NULL);
    build_inner_barrier(b, ISA_COLLECTIVE);
    return sum;
}

IrValue *build_group_broadcast(IrBuilder *b, IrValue *value, IrValue *is_source) {
    access_scratch(b, ir_word(b, 0), value->width, value, is_source);
    build_inner_barrier(b, ISA_COLLECTIVE);
    IrValue *loaded = access_scratch(b, ir_word(b, 0), value->width, NULL, NULL);
    if (value->width == IR_BOOL)
        loaded = ir_with(b, OP_NE32, loaded, 0);
    build_inner_barrier(b, ISA_COLLECTIVE);
    return loaded;
}
