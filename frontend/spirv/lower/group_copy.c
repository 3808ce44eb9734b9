// OpenCL's async_work_group_copy and wait_group_events. The work-items share the elements out, and copy them
// at once; a wait is a barrier that orders only such copies.
//
// The build as written tells the checks of each copy and event (sim/check/group_copies.c). The optimised one
// gives the timing model the deferred copies of cp.async instead. Those are waited for in groups, by age. So
// each new event and each wait commits a group, and an event's value is the number of the commit that closes
// its first copy.
#include "frontend/spirv/lower/lower.h"

enum { EVENT_BYTES = 8, MAX_UNROLLED_EVENTS = 16, TIMED_AGES = 8 };

void lower_begin_group_copies(Lowering *lowering) {
    LIST_EACH (instr, lowering->module->instrs) {
        if (instr->op == SpvOpFunction || lowering->copy_commits)
            return;
        if (instr->op == SpvOpTypeEvent) {
            lowering->copy_commits = ir_temporary(lowering->function, IR_WORD);
            ir_write_temporary(&lowering->builder, lowering->copy_commits, ir_word(&lowering->builder, 0));
        }
    }
}

// Returns how many there have been.
static IrValue *commit(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    if (!lowering->copy_commits)
        lower_invalid(lowering, "the module has no type for events");
    IrValue *count = ir_with(b, OP_ADD32, ir_read_temporary(b, lowering->copy_commits), 1);
    ir_write_temporary(b, lowering->copy_commits, count);
    if (b->function->target.optimize)
        ir_append(b, OP_COPY_COMMIT, 0);
    return count;
}

// A copy that is given an event shares it with earlier ones.
static IrValue *event_for(Lowering *lowering, IrValue *given) {
    IrBuilder *b = &lowering->builder;
    IrVariable *event = ir_temporary(b->function, IR_WIDE);
    ir_write_temporary(b, event, given);
    IrBlock *after = build_begin_if(b, ir_with(b, OP_EQ64, given, 0));
    ir_write_temporary(b, event, ir_resize(b, ir_with(b, OP_ADD32, commit(lowering), 1), IR_WIDE));
    build_end_if(b, after);
    return ir_read_temporary(b, event);
}

// The stride applies to the side that is not local.
void lower_group_copy(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Value target = lower_operand(lowering, 4);
    Place to = lower_place(lowering, target), from = lower_place(lowering, lower_operand(lowering, 5));
    uint64_t element_bytes = spirv_pointee(lowering->module, target.type)->size_bytes;
    IrValue *count = lower_index(lowering, 6, IR_WIDE, false),
            *stride = lower_index(lowering, 7, IR_WIDE, false);
    IrValue *event = event_for(lowering, ir_resize(b, lower_scalar(lowering, 8), IR_WIDE));
    bool is_timed = b->function->target.optimize;
    if (!is_timed) {
        IrInstr *notice = ir_append(b, OP_GROUP_COPY, ISA_COPY_OPERANDS);
        notice->src[ISA_COPY_TO] = to.address;
        notice->src[ISA_COPY_FROM] = from.address;
        notice->src[ISA_COPY_COUNT] = count;
        notice->src[ISA_COPY_STRIDE] = stride;
        notice->src[ISA_COPY_EVENT] = event;
        notice->access.scale_bytes = (uint32_t)element_bytes;
    }
    IrLoop loop = ir_begin_loop(b, ir_resize(b, ir_special(b, ISA_SPECIAL_LOCAL_INDEX), IR_WIDE), count);
    IrValue *strided = IR2(b, MUL, loop.index, stride);
    to.address = build_advance(b, to.address, to.space == ISA_LOCAL ? loop.index : strided, element_bytes);
    from.address =
        build_advance(b, from.address, to.space == ISA_LOCAL ? strided : loop.index, element_bytes);
    to.flags = from.flags = ISA_ASYNC_COPY | (is_timed && to.space == ISA_LOCAL ? ISA_DEFERRED : 0);
    lower_copy_bytes(lowering, to, from, ir_wide(b, element_bytes));
    ir_end_loop(b, &loop, ir_resize(b, build_group_size(b), IR_WIDE));
    lower_set_result(lowering, event);
}

// The machine's wait takes a constant age. Older groups are taken to have come.
static void wait_by_age(IrBuilder *b, IrValue *age) {
    BuildCases cases = {.selector = ir_with(b, OP_UMIN32, age, TIMED_AGES)};
    for (uint32_t spared = 0; spared <= TIMED_AGES; spared++) {
        build_case(b, &cases, spared < TIMED_AGES ? 1U << spared : BUILD_OTHER_CASES);
        IrValue *operand = ir_word(b, spared);
        ir_append(b, OP_COPY_WAIT, 1)->src[0] = operand;
    }
    build_end_cases(b, &cases);
}

static void wait_for_element(IrBuilder *b, BuildPointer list, IrValue *index, IrValue *commits) {
    IrValue *event;
    list.address = build_advance(b, list.address, ir_resize(b, index, IR_WIDE), EVENT_BYTES);
    build_load(b, list, &(IsaField){0, EVENT_BYTES, ISA_INTEGER}, 1, &event);
    if (b->function->target.optimize)
        wait_by_age(b, IR2(b, SUB, commits, ir_unary(b, OP_LOW, event)));
    else
        ir_append(b, OP_EVENT_WAIT, 1)->src[0] = event;
}

// A short list is unrolled, so that its events can stay in registers.
void lower_event_wait(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    IrValue *commits = commit(lowering), *count = lower_index(lowering, 2, IR_WORD, false);
    BuildPointer list = lower_pointer(lower_place(lowering, lower_operand(lowering, 3)));
    if (ir_is_constant(count) && count->bits <= MAX_UNROLLED_EVENTS) {
        for (uint32_t i = 0; i < count->bits; i++)
            wait_for_element(b, list, ir_word(b, i), commits);
    } else {
        IrLoop loop = ir_begin_loop(b, ir_word(b, 0), count);
        wait_for_element(b, list, loop.index, commits);
        ir_end_loop(b, &loop, ir_word(b, 1));
    }
    build_inner_barrier(b, ISA_ASYNC_COPY);
}
