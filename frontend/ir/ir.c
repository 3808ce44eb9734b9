#include "frontend/ir/ir.h"

#include <assert.h>

#include "base/bits.h"

static IrValue *new_value(IrFunction *function, IrValue contents) {
    return arena_copy(&function->arena, &contents, 1, sizeof contents);
}

IrValue *ir_constant(IrFunction *function, IrWidth width, uint64_t bits) {
    static const unsigned bit_counts[] = {[IR_BOOL] = 1, [IR_WORD] = 32, [IR_WIDE] = 64};
    return new_value(
        function, (IrValue){.kind = IR_CONSTANT, .width = width, .bits = bits & low_bits(bit_counts[width])});
}

IrValue *ir_launch_word(IrFunction *function, IrWidth width, uint32_t word) {
    if (word == ISA_WORD_WARP_SIZE && function->target.warp_size)
        return ir_constant(function, width, function->target.warp_size);
    return new_value(function, (IrValue){.kind = IR_LAUNCH, .width = width, .bits = word});
}

IrValue *ir_address(IrFunction *function, IrVariable *variable, uint64_t offset_bytes) {
    return new_value(
        function,
        (IrValue){.kind = IR_ADDRESS, .width = IR_WIDE, .bits = offset_bytes, .variable = variable});
}

IrVariable *ir_add_variable(IrFunction *function, IsaVariable declared) {
    IrVariable *variable = ARENA_NEW(&function->arena, IrVariable, 1);
    variable->declared = declared;
    variable->routine = declared.space == ISA_PRIVATE ? function->routine : 0;
    variable->id = function->variables.count;
    LIST_PUSH(&function->arena, function->variables, variable);
    return variable;
}

IrBlock *ir_add_block(IrFunction *function) {
    IrBlock *block = ARENA_NEW(&function->arena, IrBlock, 1);
    block->index = function->blocks.count;
    LIST_PUSH(&function->arena, function->blocks, block);
    return block;
}

IrInstr *ir_new_instr(IrFunction *function, IsaOp op, uint32_t src_count) {
    if (++function->instrs_made > FRONTEND_MAX_INSTRUCTIONS)
        FAIL(function->failure,
             "the kernel grows past the limit of %d instructions when its calls are inlined",
             FRONTEND_MAX_INSTRUCTIONS);
    IrInstr *instr = ARENA_NEW(&function->arena, IrInstr, 1);
    instr->birth = function->instrs_made;
    instr->op = op;
    instr->src_count = src_count;
    instr->src = ARENA_NEW(&function->arena, IrValue *, MAX(src_count, 3));
    return instr;
}

IrValue *ir_add_result(IrFunction *function, IrInstr *instr, IrWidth width) {
    IrValue *value =
        new_value(function, (IrValue){.width = width, .id = function->value_count++, .def = instr});
    assert(instr->dst_count < ISA_MAX_RESULTS);
    instr->dst[instr->dst_count++] = value;
    return value;
}

// Elements narrower than a word share a register in hardware, so they are no tuple.
IsaTuples ir_tuples(const IrInstr *instr) {
    if (!ir_has_address(instr) || instr->access.element_count == 1 || instr->access.element_bytes < 4)
        return instr->tuples;
    uint32_t continues = (uint32_t)low_bits(instr->access.element_count - 1) << 1;
    return instr->op == OP_LOAD ? (IsaTuples){.dst = continues}
                                : (IsaTuples){.src = continues << ISA_SRC_DATA};
}

IsaInstr ir_without_operands(const IrInstr *instr) {
    return (IsaInstr){.op = (uint16_t)instr->op,
                      .flags = (uint16_t)instr->flags,
                      .dst_count = (uint8_t)instr->dst_count,
                      .src_count = (uint8_t)instr->src_count,
                      .sync = instr->sync,
                      .tuples = ir_tuples(instr),
                      .access = instr->access,
                      .matrix = instr->matrix,
                      .texture = instr->texture,
                      .special = instr->special,
                      .atomic = instr->atomic,
                      .combine = instr->combine,
                      .is_high_word = instr->is_high_word,
                      .sync_function = instr->sync_function,
                      .print = instr->print,
                      .rule = instr->rule,
                      .spare_bytes = instr->spare_bytes,
                      .zero_bits = instr->zero_bits,
                      .target = ISA_NOWHERE,
                      .reconverge = ISA_NOWHERE,
                      .rejoin = ISA_NOWHERE,
                      .location = instr->location,
                      .live_registers = instr->live_registers};
}

void ir_insert(IrBlock *block, IrInstr *before, IrInstr *instr) {
    instr->block = block;
    instr->next = before;
    instr->prev = before ? before->prev : block->last;
    *(instr->prev ? &instr->prev->next : &block->first) = instr;
    *(before ? &before->prev : &block->last) = instr;
}

void ir_remove(IrInstr *instr) {
    *(instr->prev ? &instr->prev->next : &instr->block->first) = instr->next;
    *(instr->next ? &instr->next->prev : &instr->block->last) = instr->prev;
}

IrInstr *ir_after_phis(const IrBlock *block) {
    IrInstr *instr = block->first;
    while (instr->op == OP_PHI)
        instr = instr->next;
    return instr;
}

void ir_replace(IrValue *old_value, IrValue *new_value) {
    old_value->replacement = new_value;
    if (!new_value->name)
        new_value->name = old_value->name;
    if (!new_value->holders)
        new_value->holders = old_value->holders;
}

IrValue *ir_resolve(IrValue *value) {
    IrValue *final = value;
    while (final && final->replacement)
        final = final->replacement;
    if (final != value)
        value->replacement = final;
    return final;
}

void ir_resolve_sources(IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++)
        instr->src[i] = ir_resolve(instr->src[i]);
}

void ir_resolve_all(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            ir_resolve_sources(instr);
    }
}

bool ir_same(const IrValue *a, const IrValue *b) {
    return a == b || (a && b && a->kind != IR_RESULT && a->kind == b->kind && a->width == b->width &&
                      a->bits == b->bits && a->variable == b->variable);
}

const IrVariable *ir_variable_behind(IrValue *address) {
    enum { MAX_FOLLOWED_SUMS = 16 };
    address = ir_resolve(address);
    for (int i = 0; i < MAX_FOLLOWED_SUMS && ir_made_by(address, OP_ADD64); i++)
        address = ir_resolve(address->def->src[0]);
    return address->kind == IR_ADDRESS ? address->variable : NULL;
}
