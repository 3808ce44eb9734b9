// Comparisons and selections.
#include "frontend/ptx/lower.h"

// In the order of the modifiers. Those of floats that end in "u" also hold where an operand is NaN.
enum { EQ, NE, LT, LE, GT, GE, EQU, NEU, LTU, LEU, GTU, GEU, NUM, IS_NAN };
enum { COMPARED_TYPES = PTX_VALUE_TYPES | PTX_HALF_TYPES };

int ptx_take_comparison(PtxLowering *l, PtxType type) {
    if (ptx_is_float(type))
        return ptx_take_one(l, "eq ne lt le gt ge equ neu ltu leu gtu geu num nan");
    int comparison = ptx_take_one(l, ptx_types[type].kind == ISA_INTEGER ? "eq ne"
                                     : ptx_is_signed(type)               ? "eq ne lt le gt ge"
                                                                         : "eq ne lt le gt ge lo ls hi hs");
    return comparison > GE ? comparison - (GE + 1) + LT : comparison;
}

static IrValue *compare_floats(IrBuilder *b, int comparison, IrValue *x, IrValue *y) {
    switch (comparison) {
    case EQ: return IR2(b, FEQ, x, y);
    case NE: return IR2(b, OR, IR2(b, FLT, x, y), IR2(b, FLT, y, x));
    case LT: return IR2(b, FLT, x, y);
    case LE: return IR2(b, FLE, x, y);
    case GT: return IR2(b, FLT, y, x);
    case GE: return IR2(b, FLE, y, x);
    case EQU: return IR2(b, AND, IR2(b, FNLT, x, y), IR2(b, FNLT, y, x));
    case NEU: return IR2(b, FNE, x, y);
    case LTU: return IR2(b, FNLE, y, x);
    case LEU: return IR2(b, FNLT, y, x);
    case GTU: return IR2(b, FNLE, x, y);
    case GEU: return IR2(b, FNLT, x, y);
    case NUM: return IR2(b, AND, IR2(b, FEQ, x, x), IR2(b, FEQ, y, y));
    default: return IR2(b, OR, IR2(b, FNE, x, x), IR2(b, FNE, y, y));
    }
}

IrValue *ptx_compare(IrBuilder *b, int comparison, PtxType type, IrValue *x, IrValue *y) {
    if (ptx_is_float(type))
        return compare_floats(b, comparison, x, y);
    if (comparison == EQ || comparison == NE)
        return comparison == EQ ? IR2(b, EQ, x, y) : IR2(b, NE, x, y);
    IrValue *less = comparison >= GT ? y : x, *more = comparison >= GT ? x : y;
    if (comparison == LT || comparison == GT)
        return ptx_is_signed(type) ? IR2(b, SLT, less, more) : IR2(b, ULT, less, more);
    return ptx_is_signed(type) ? IR2(b, SLE, less, more) : IR2(b, ULE, less, more);
}

static IrValue *element_of(IrBuilder *b, IrValue *value, PtxType type, unsigned index, bool flushes) {
    if (ptx_is_float(type))
        return ptx_unpack_float(b, value, type, index, flushes);
    return ptx_is_signed(type) ? build_sign_extended(b, value, ptx_bits(type)) : value;
}

// Compares operands 1 and 2, and combines that with operand 3 if there is one. The second outcome is that of
// a pair's upper elements, or else the first's opposite.
static void compare_operands(PtxLowering *l, PtxType type, IrValue *outcomes[2]) {
    static const IsaOp logic_ops[] = {OP_AND32, OP_OR32, OP_XOR32};
    IrBuilder *b = l->b;
    int comparison = ptx_take_comparison(l, type), logic = ptx_take_any(l, "and or xor");
    bool flushes = ptx_is_float(type) && ptx_take(l, "ftz") && type != PTX_F64;
    ptx_require_operands(l, logic < 0 ? 3 : 4);
    IrValue *first = ptx_source(l, 1, type), *second = ptx_source(l, 2, type);
    for (unsigned i = 0; i < ptx_types[type].count; i++) {
        IrValue *x = element_of(b, first, type, i, flushes), *y = element_of(b, second, type, i, flushes);
        outcomes[i] = ptx_compare(b, comparison, type, x, y);
    }
    if (ptx_types[type].count == 1)
        outcomes[1] = ptx_operand(l, 0)->kind == PTX_PAIR ? ir_not(b, outcomes[0]) : NULL;
    for (unsigned i = 0; logic >= 0 && i < 2 && outcomes[i]; i++)
        outcomes[i] = ir_binary(b, logic_ops[logic], outcomes[i], ptx_source(l, 3, PTX_PRED));
}

static void lower_set_predicate(PtxLowering *l) {
    IrValue *outcomes[2] = {0};
    compare_operands(l, l->type, outcomes);
    ptx_result_pair(l, PTX_PRED, outcomes[0], outcomes[1]);
}

// True is 1.0 in a float, and all ones in an integer.
static void lower_set(PtxLowering *l) {
    IrBuilder *b = l->b;
    PtxType type = ptx_take_type(l, COMPARED_TYPES);
    unsigned count = ptx_types[type].count, bits = ptx_bits(l->type) / count;
    IrValue *outcomes[2] = {0}, *result = NULL;
    if (bits < 16 || (ptx_is_float(l->type) && ptx_types[l->type].count != count))
        ptx_refuse(l);
    compare_operands(l, type, outcomes);
    IrValue *truth = ptx_is_float(l->type)
                         ? ptx_round_float(b, build_float_like(b, ir_word(b, 0), 1), l->type, ISA_TO_NEAREST)
                         : ir_word(b, (uint32_t)low_bits(bits));
    for (unsigned i = 0; i < count; i++)
        result = ir_deposit_bytes(b, result, IR_WORD, 2 * i, ir_select(b, outcomes[i], truth, ir_word(b, 0)));
    ptx_result(l, l->type, result);
}

static void select_operands(PtxLowering *l, IrValue *condition) {
    IrValue *if_true = ptx_source(l, 1, l->type);
    ptx_result(l, l->type, ir_select(l->b, condition, if_true, ptx_source(l, 2, l->type)));
}

static void lower_select(PtxLowering *l) {
    select_operands(l, ptx_source(l, 3, PTX_PRED));
}

static void lower_select_by_sign(PtxLowering *l) {
    PtxType type = ptx_take_type(l, PTX_SET(S32) | PTX_SET(F32));
    IrValue *chooser =
        element_of(l->b, ptx_source(l, 3, type), type, 0, type == PTX_F32 && ptx_take(l, "ftz"));
    select_operands(l, ptx_compare(l->b, GE, type, chooser, ir_word(l->b, 0)));
}

const PtxRow ptx_compare_rows[] = {
    {"setp", lower_set_predicate, COMPARED_TYPES, 3, 4, PTX_SIMPLE, 0},
    {"set", lower_set, PTX_INT32_TYPES | PTX_SET(U16) | PTX_SET(S16) | PTX_SET(F32) | PTX_HALF_TYPES, 3, 4,
     PTX_SIMPLE, 0},
    {"selp", lower_select, PTX_VALUE_TYPES, 4, 4, PTX_PURE, 0},
    {"slct", lower_select_by_sign, PTX_VALUE_TYPES, 4, 4, PTX_PURE, 0},
    {0},
};
