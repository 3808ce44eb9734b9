#include "frontend/ir/build.h"

#include <assert.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/flush.h"
#include "frontend/ir/rewrite.h"

IrBuilder ir_builder_before(IrFunction *function, IrInstr *instr) {
    return (IrBuilder){function, instr->block, instr, .location = instr->location};
}

IrInstr *ir_append(IrBuilder *builder, IsaOp op, uint32_t src_count) {
    IrInstr *instr = ir_new_instr(builder->function, op, src_count);
    instr->location = builder->location;
    ir_insert(builder->block, builder->before, instr);
    return instr;
}

IrInstr *ir_append_tuples(IrBuilder *builder, IsaOp op, const IrTuple *sources, uint32_t tuple_count,
                          uint32_t result_count, IrWidth result_width) {
    uint32_t src_count = 0;
    for (uint32_t i = 0; i < tuple_count; i++)
        src_count += sources[i].count;
    assert(src_count <= ISA_MAX_SOURCES && result_count <= ISA_MAX_RESULTS);
    IrInstr *instr = ir_append(builder, op, src_count);
    for (uint32_t i = 0, at = 0; i < tuple_count; i++) {
        for (uint32_t element = 0; element < sources[i].count; element++, at++) {
            instr->src[at] = sources[i].elements[element];
            assert(ir_words(instr->src[at]) == ir_words(sources[i].elements[0]));
            instr->tuples.src |= (uint32_t)(element > 0) << at;
        }
    }
    for (uint32_t i = 0; i < result_count; i++) {
        ir_add_result(builder->function, instr, result_width);
        instr->tuples.dst |= (uint32_t)(i > 0) << i;
    }
    return instr;
}

IrInstr *ir_append_like(IrBuilder *builder, const IrInstr *model) {
    IrInstr *instr = ir_new_instr(builder->function, model->op, model->src_count);
    IrValue **sources = instr->src;
    *instr = *model;
    instr->src = sources;
    instr->dst_count = 0;
    memcpy(sources, model->src, model->src_count * sizeof(IrValue *));
    for (uint32_t i = 0; i < model->dst_count; i++)
        ir_add_result(builder->function, instr, model->dst[i]->width)->name = model->dst[i]->name;
    ir_insert(builder->block, builder->before, instr);
    return instr;
}

// Validation leaves some operand types unchecked, and the executor trusts what it is given.
static void require_operand(const IrBuilder *builder, const char *user, const IrValue *value, IsaType type) {
    bool fits = type == ISA_NONE ? !value : value && (value->width == IR_WIDE) == isa_is_wide(type);
    if (!fits || (type == ISA_PRED && value->width != IR_BOOL))
        FAIL(builder->function->failure, "invalid module: an operand of %s has the wrong type", user);
}

static IrWidth result_width(IsaOp op, const IrValue *a, const IrValue *b, const IrValue *c) {
    if (op == OP_AND32 || op == OP_OR32 || op == OP_XOR32)
        return MAX(a->width, b->width);
    if (op == OP_SELECT32)
        return MAX(b->width, c->width);
    return isa_ops[op].result == ISA_PRED ? IR_BOOL : isa_is_wide(isa_ops[op].result) ? IR_WIDE : IR_WORD;
}

IrValue *ir_arithmetic(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b, IrValue *c, unsigned flags) {
    IrValue *src[3] = {a, b, c};
    for (unsigned i = 0; i < 3; i++)
        require_operand(builder, isa_ops[op].mnemonic, src[i], isa_ops[op].operands[i]);
    IrValue *flushed = builder->flushes_subnormals ? ir_flushing_arithmetic(builder, op, src, flags) : NULL;
    if (flushed)
        return flushed;
    IrWidth width = result_width(op, a, b, c);
    IrValue *simpler = ir_rewrite(builder, op, src, width, flags);
    if (simpler)
        return simpler;
    IrInstr *instr = ir_append(builder, op, c ? 3 : b ? 2 : 1);
    for (unsigned i = 0; i < 3; i++)
        instr->src[i] = src[i];
    instr->flags = flags;
    return ir_add_result(builder->function, instr, width);
}

IrValue *ir_sized(IrBuilder *builder, IsaOp narrow, IsaOp wide, IrValue *a, IrValue *b, IrValue *c) {
    const IrValue *deciding = narrow == OP_SELECT32 ? b : a;
    return ir_arithmetic(builder, deciding && deciding->width == IR_WIDE ? wide : narrow, a, b, c, 0);
}

IrValue *ir_unary(IrBuilder *builder, IsaOp op, IrValue *a) {
    return ir_arithmetic(builder, op, a, NULL, NULL, 0);
}

IrValue *ir_binary(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b) {
    return ir_arithmetic(builder, op, a, b, NULL, 0);
}

IrValue *ir_ternary(IrBuilder *builder, IsaOp op, IrValue *a, IrValue *b, IrValue *c) {
    return ir_arithmetic(builder, op, a, b, c, 0);
}

IrValue *ir_with(IrBuilder *builder, IsaOp op, IrValue *a, uint64_t bits) {
    IrWidth width = isa_is_wide(isa_ops[op].operands[1]) ? IR_WIDE : IR_WORD;
    return ir_binary(builder, op, a, ir_constant(builder->function, width, bits));
}

IrValue *ir_word(IrBuilder *builder, uint32_t bits) {
    return ir_constant(builder->function, IR_WORD, bits);
}

IrValue *ir_wide(IrBuilder *builder, uint64_t bits) {
    return ir_constant(builder->function, IR_WIDE, bits);
}

IrValue *ir_not(IrBuilder *builder, IrValue *predicate) {
    return ir_binary(builder, OP_XOR32, predicate, ir_constant(builder->function, IR_BOOL, 1));
}

IrValue *ir_select(IrBuilder *builder, IrValue *predicate, IrValue *if_true, IrValue *if_false) {
    return ir_ternary(builder, IR_LIKE(SELECT, if_true), predicate, if_true, if_false);
}

IrValue *ir_resize(IrBuilder *builder, IrValue *value, IrWidth width) {
    if (value->width == IR_BOOL)
        return ir_select(builder, value, ir_constant(builder->function, width, 1),
                         ir_constant(builder->function, width, 0));
    if (value->width == width)
        return value;
    return width == IR_WIDE ? ir_with(builder, OP_PACK, value, 0) : ir_unary(builder, OP_LOW, value);
}

IrValue *ir_extract_bytes(IrBuilder *builder, IrValue *whole, uint32_t offset_bytes, uint32_t size_bytes) {
    IrValue *shifted = ir_with(builder, IR_LIKE(USHR, whole), whole, 8ULL * offset_bytes);
    IrValue *part = ir_resize(builder, shifted, ir_width_of_bytes(size_bytes));
    return ir_with(builder, IR_LIKE(AND, part), part, low_bits(8 * size_bytes));
}

IrValue *ir_deposit_bytes(IrBuilder *builder, IrValue *whole, IrWidth width, uint32_t offset_bytes,
                          IrValue *part) {
    const IrInstr *low_half = ir_made_by(whole, OP_PACK);
    if (offset_bytes == 4 && part->width == IR_WORD && low_half && ir_equals(low_half->src[1], 0))
        return ir_binary(builder, OP_PACK, low_half->src[0], part);
    IrValue *widened = ir_resize(builder, part, width);
    IrValue *shifted = ir_with(builder, IR_LIKE(SHL, widened), widened, 8ULL * offset_bytes);
    return whole ? ir_binary(builder, IR_LIKE(OR, whole), whole, shifted) : shifted;
}

IrValue *ir_special(IrBuilder *builder, IsaSpecial special) {
    IrInstr *instr = ir_append(builder, OP_SPECIAL, 0);
    instr->special = special;
    return ir_add_result(builder->function, instr, IR_WORD);
}

IrValue *ir_undefined(IrBuilder *builder, IrWidth width, const char *name) {
    if (builder->function->target.optimize)
        return ir_constant(builder->function, width, 0);
    IrValue *value = ir_add_result(builder->function, ir_append(builder, OP_UNDEFINED, 0), width);
    value->name = name;
    return value;
}

static IrInstr *append_access(IrBuilder *builder, IsaOp op, IrValue *base, IsaAccess access,
                              uint32_t data_count) {
    require_operand(builder, "a memory access", base, ISA_U64);
    IrInstr *instr = ir_append(builder, op, ISA_SRC_DATA + data_count);
    instr->src[ISA_SRC_BASE] = base;
    instr->access = access;
    return instr;
}

IrInstr *ir_load(IrBuilder *builder, IrValue *base, IsaAccess access) {
    IrInstr *load = append_access(builder, OP_LOAD, base, access, 0);
    for (unsigned i = 0; i < access.element_count; i++)
        ir_add_result(builder->function, load, ir_width_of_bytes(access.element_bytes));
    return load;
}

IrInstr *ir_store(IrBuilder *builder, IrValue *base, IsaAccess access, IrValue *const *data) {
    IrInstr *store = append_access(builder, OP_STORE, base, access, access.element_count);
    for (unsigned i = 0; i < access.element_count; i++) {
        require_operand(builder, "a store", data[i], access.element_bytes > 4 ? ISA_U64 : ISA_U32);
        store->src[ISA_SRC_DATA + i] = data[i];
    }
    return store;
}

void ir_jump(IrBuilder *builder, IrBlock *target) {
    ir_append(builder, OP_JUMP, 0);
    ir_add_edge(builder->function, builder->block, target);
}

void ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false) {
    require_operand(builder, "a branch", condition, ISA_PRED);
    if (if_true == if_false) {
        ir_jump(builder, if_true);
        return;
    }
    ir_append(builder, OP_BRANCH, 1)->src[0] = condition;
    ir_add_edge(builder->function, builder->block, if_true);
    ir_add_edge(builder->function, builder->block, if_false);
}
