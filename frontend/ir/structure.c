#include "frontend/ir/structure.h"

IrVariable *ir_temporary(IrFunction *function, IrWidth width) {
    IsaVariable declared = {
        .name = "temporary", .space = ISA_PRIVATE, .size_bytes = width == IR_WIDE ? 8 : 4};
    IrVariable *variable = ir_add_variable(function, declared);
    variable->is_temporary = true;
    variable->is_predicate = width == IR_BOOL;
    return variable;
}

static IsaAccess whole(const IrVariable *temporary) {
    return (IsaAccess){.space = ISA_PRIVATE,
                       .element_bytes = (uint8_t)temporary->declared.size_bytes,
                       .element_count = 1,
                       .alignment_bytes = 1};
}

IrValue *ir_read_temporary(IrBuilder *builder, IrVariable *temporary) {
    IrValue *value = ir_load(builder, ir_address(builder->function, temporary, 0), whole(temporary))->dst[0];
    if (temporary->is_predicate)
        value->width = IR_BOOL;
    return value;
}

void ir_write_temporary(IrBuilder *builder, IrVariable *temporary, IrValue *value) {
    ir_store(builder, ir_address(builder->function, temporary, 0), whole(temporary), &value);
}

// Routines come after all of the kernel.
void ir_enter_block(IrBuilder *builder, IrBlock *block) {
    const IrFunction *function = builder->function;
    block->source_rank = function->instrs_made + (function->routine ? FRONTEND_MAX_INSTRUCTIONS : 0);
    builder->block = block;
}

IrLoop ir_begin_loop(IrBuilder *builder, IrValue *first, IrValue *end) {
    IrLoop loop = {.counter = ir_temporary(builder->function, first->width)};
    loop.header = ir_add_block(builder->function);
    loop.exit = ir_add_block(builder->function);
    IrBlock *body = ir_add_block(builder->function);
    ir_write_temporary(builder, loop.counter, first);
    ir_jump(builder, loop.header);
    ir_enter_block(builder, loop.header);
    loop.index = ir_read_temporary(builder, loop.counter);
    ir_branch(builder, IR2(builder, ULT, loop.index, end), body, loop.exit);
    ir_enter_block(builder, body);
    return loop;
}

void ir_end_loop(IrBuilder *builder, const IrLoop *loop, IrValue *step) {
    ir_write_temporary(builder, loop->counter, IR2(builder, ADD, loop->index, step));
    ir_jump(builder, loop->header);
    ir_enter_block(builder, loop->exit);
}
