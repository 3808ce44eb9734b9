// Does 64-bit arithmetic in 32 bits where both operands are extended words: comparisons, divisions by a
// constant, and products, for which GPUs have one widening instruction. It follows pass_fold_addresses, which
// needs to see the products in an address.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/passes/passes.h"

typedef enum { COMPARES, MULTIPLIES, DIVIDES } Kind;

typedef struct {
    IsaOp wide;
    IsaOp of_unsigned, of_signed; // by how the operands were extended; OP_COUNT for none
    Kind kind;
} Rule;

// Words with zeros above them are never negative, and extending the sign keeps the unsigned order.
static const Rule rules[] = {
    {OP_EQ64, OP_EQ32, OP_EQ32, COMPARES},
    {OP_NE64, OP_NE32, OP_NE32, COMPARES},
    {OP_ULT64, OP_ULT32, OP_ULT32, COMPARES},
    {OP_ULE64, OP_ULE32, OP_ULE32, COMPARES},
    {OP_SLT64, OP_ULT32, OP_SLT32, COMPARES},
    {OP_SLE64, OP_ULE32, OP_SLE32, COMPARES},
    {OP_MUL64, OP_UMAD_WIDE, OP_SMAD_WIDE, MULTIPLIES},
    {OP_UDIV64, OP_UDIV32, OP_COUNT, DIVIDES},
    {OP_UREM64, OP_UREM32, OP_COUNT, DIVIDES},
    {OP_SDIV64, OP_UDIV32, OP_SDIV32, DIVIDES},
    {OP_SREM64, OP_UREM32, OP_SREM32, DIVIDES},
};

// The word that the value extends; NULL if there is none.
static IrValue *extended_word(IrBuilder *builder, const IrValue *value, bool is_signed) {
    if (ir_is_constant(value)) {
        uint64_t extended = is_signed ? (uint64_t)(int64_t)(int32_t)value->bits : (uint32_t)value->bits;
        return extended == value->bits ? ir_word(builder, (uint32_t)value->bits) : NULL;
    }
    const IrInstr *def = ir_made_by(value, is_signed ? OP_SEXT : OP_PACK);
    return def && (is_signed || ir_equals(def->src[1], 0)) ? ir_resolve(def->src[0]) : NULL;
}

static IrValue *apply(IrBuilder *builder, const IrInstr *instr, const Rule *rule, bool is_signed) {
    IsaOp op = is_signed ? rule->of_signed : rule->of_unsigned;
    IrValue *a = extended_word(builder, instr->src[0], is_signed);
    IrValue *b = extended_word(builder, instr->src[1], is_signed);
    if (!a || !b || op == OP_COUNT)
        return NULL;
    if (rule->kind == COMPARES)
        return ir_binary(builder, op, a, b);
    if (rule->kind == MULTIPLIES)
        return ir_ternary(builder, op, a, b, ir_wide(builder, 0));
    // Dividing by 0, or the least int by -1, gives what depends on the width.
    if (!ir_is_constant(b) || (int32_t)b->bits <= 0)
        return NULL;
    IrValue *result = ir_binary(builder, op, a, b);
    return is_signed ? ir_unary(builder, OP_SEXT, result) : ir_resize(builder, result, IR_WIDE);
}

static void narrow(IrFunction *function, IrInstr *instr, const Rule *rule) {
    IrBuilder builder = ir_builder_before(function, instr);
    IrValue *result = apply(&builder, instr, rule, false);
    if (!result)
        result = apply(&builder, instr, rule, true);
    if (result) {
        ir_replace(instr->dst[0], result);
        ir_remove(instr);
    }
}

void pass_narrow(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            ir_resolve_sources(instr);
            for (const Rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
                if (rule->wide == instr->op)
                    narrow(function, instr, rule);
            }
        }
    }
    ir_resolve_all(function);
}
