// The integer and bit-selection functions of OpenCL.std.
#include <spirv/unified1/OpenCL.std.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

static bool takes_signed(uint32_t opcode) {
    switch (opcode) {
    // clang-format off
    case OpenCLstd_SAbs: case OpenCLstd_SAbs_diff: case OpenCLstd_SAdd_sat: case OpenCLstd_SSub_sat:
    case OpenCLstd_SHadd: case OpenCLstd_SRhadd: case OpenCLstd_SClamp: case OpenCLstd_SMad_hi:
    case OpenCLstd_SMad_sat: case OpenCLstd_SMax: case OpenCLstd_SMin: case OpenCLstd_SMul_hi:
    case OpenCLstd_SMad24: case OpenCLstd_SMul24: return true;
    // clang-format on
    default: return false;
    }
}

// Operands extended to their registers, and how to treat them.
typedef struct {
    IrBuilder *b;
    IrValue *x, *y, *z;
    unsigned bits;
    bool is_signed;
} Integers;

static IrValue *constant(const Integers *n, uint64_t bits) {
    return build_integer_like(n->b, n->x, bits);
}

static IrValue *smaller(const Integers *n, IrValue *x, IrValue *y) {
    return n->is_signed ? IR2(n->b, SMIN, x, y) : IR2(n->b, UMIN, x, y);
}

static IrValue *larger(const Integers *n, IrValue *x, IrValue *y) {
    return n->is_signed ? IR2(n->b, SMAX, x, y) : IR2(n->b, UMAX, x, y);
}

static IrValue *halved(const Integers *n, IrValue *x) {
    return ir_with(n->b, n->is_signed ? IR_LIKE(SSHR, x) : IR_LIKE(USHR, x), x, 1);
}

static IrValue *sign_bits(const Integers *n, IrValue *x) {
    return IR2(n->b, SSHR, x, ir_word(n->b, n->bits > 32 ? 63 : 31));
}

// For narrow types, whose exact result fits a register.
static IrValue *saturate_narrow(const Integers *n, IrValue *exact, bool may_be_negative) {
    uint64_t greatest = low_bits(n->bits - n->is_signed);
    if (may_be_negative)
        exact = IR2(n->b, SMAX, exact, constant(n, n->is_signed ? ~greatest : 0));
    return smaller(n, exact, constant(n, greatest));
}

// The greatest value, or the least where `direction` is negative.
static IrValue *signed_limit(const Integers *n, IrValue *direction) {
    return IR2(n->b, XOR, sign_bits(n, direction), constant(n, low_bits(n->bits - 1)));
}

static IrValue *saturating_mad(const Integers *n) {
    IrBuilder *b = n->b;
    IrValue *low = IR2(b, ADD, IR2(b, MUL, n->x, n->y), n->z);
    if (n->bits < 32)
        return saturate_narrow(n, low, n->is_signed);
    IrValue *carry = ir_resize(b, IR2(b, ULT, low, n->z), low->width);
    IrValue *high = IR2(b, ADD, build_high_product(b, n->x, n->y, n->bits, n->is_signed), carry);
    if (!n->is_signed)
        return ir_select(b, IR2(b, EQ, high, constant(n, 0)), low, constant(n, UINT64_MAX));
    high = IR2(b, ADD, high, sign_bits(n, n->z));
    return IR3(b, SELECT, IR2(b, EQ, high, sign_bits(n, low)), low, signed_limit(n, high));
}

static IrValue *rotate(const Integers *n) {
    IrBuilder *b = n->b;
    IrValue *count = ir_resize(b, n->y, IR_WORD);
    if (n->bits >= 32)
        return IR2(b, ROTL, n->x, count);
    IrValue *shifted = IR2(b, SHL, n->x, ir_with(b, OP_AND32, count, n->bits - 1));
    return IR2(b, OR, shifted, ir_with(b, OP_USHR32, shifted, n->bits));
}

static IrValue *trailing_zeros(const Integers *n) {
    IrBuilder *b = n->b;
    IrValue *below_lowest =
        IR2(b, AND, IR2(b, SUB, n->x, constant(n, 1)), IR2(b, XOR, n->x, constant(n, low_bits(n->bits))));
    return ir_resize(b, IR1(b, POPCOUNT, below_lowest), n->x->width);
}

static IrValue *compute(const Integers *n, uint32_t opcode) {
    IrBuilder *b = n->b;
    IrValue *x = n->x, *y = n->y, *z = n->z;
    switch (opcode) {
    // clang-format off
    case OpenCLstd_UAbs: return x;
    case OpenCLstd_SAbs: return IR1(b, ABS, x);
    case OpenCLstd_SAbs_diff: case OpenCLstd_UAbs_diff: return IR2(b, SUB, larger(n, x, y), smaller(n, x, y));
    case OpenCLstd_SAdd_sat: case OpenCLstd_UAdd_sat: return build_saturating_sum(b, x, y, n->bits, n->is_signed, false);
    case OpenCLstd_SSub_sat: case OpenCLstd_USub_sat: return build_saturating_sum(b, x, y, n->bits, n->is_signed, true);
    case OpenCLstd_SMad_sat: case OpenCLstd_UMad_sat: return saturating_mad(n);
    case OpenCLstd_SHadd: case OpenCLstd_UHadd: return IR2(b, ADD, IR2(b, AND, x, y), halved(n, IR2(b, XOR, x, y)));
    case OpenCLstd_SRhadd: case OpenCLstd_URhadd: return IR2(b, SUB, IR2(b, OR, x, y), halved(n, IR2(b, XOR, x, y)));
    case OpenCLstd_SClamp: case OpenCLstd_UClamp: return smaller(n, larger(n, x, y), z);
    case OpenCLstd_SMax: case OpenCLstd_UMax: return larger(n, x, y);
    case OpenCLstd_SMin: case OpenCLstd_UMin: return smaller(n, x, y);
    case OpenCLstd_SMul_hi: case OpenCLstd_UMul_hi: return build_high_product(b, x, y, n->bits, n->is_signed);
    case OpenCLstd_SMad_hi: case OpenCLstd_UMad_hi: return IR2(b, ADD, build_high_product(b, x, y, n->bits, n->is_signed), z);
    case OpenCLstd_SMul24: case OpenCLstd_UMul24: return IR2(b, MUL, x, y);
    case OpenCLstd_SMad24: case OpenCLstd_UMad24: return IR2(b, ADD, IR2(b, MUL, x, y), z);
    // clang-format on
    case OpenCLstd_Rotate: return rotate(n);
    case OpenCLstd_Ctz: return trailing_zeros(n);
    case OpenCLstd_Clz:
        return ir_resize(b, ir_with(b, OP_SUB32, IR1(b, CLZ, x), 32 * ir_words(x) - n->bits), x->width);
    case OpenCLstd_Popcount: return ir_resize(b, IR1(b, POPCOUNT, x), x->width);
    case OpenCLstd_Bitselect: return IR2(b, XOR, x, IR2(b, AND, IR2(b, XOR, x, y), z));
    case OpenCLstd_U_Upsample:
    case OpenCLstd_S_Upsample:
        return n->bits == 32 ? ir_binary(b, OP_PACK, y, x) : IR2(b, OR, ir_with(b, OP_SHL32, x, n->bits), y);
    default: return NULL;
    }
}

// A vector selects by each component's top bit, a scalar by being nonzero.
static IrValue *select_by_mask(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *mask = component->z;
    bool is_vector =
        spirv_type(component->lowering->module, component->lowering->instr->type)->op == SpvOpTypeVector;
    if (!mask)
        return NULL;
    IrValue *least_true = build_integer_like(b, mask, is_vector ? UINT64_C(1) << (component->bits - 1) : 1);
    return ir_select(b, IR2(b, ULE, least_true, mask), component->y, component->x);
}

static IrValue *integer_rule(Component *component) {
    if (component->opcode == OpenCLstd_Select)
        return select_by_mask(component);
    Integers n = {component->builder, component->x,    component->y,
                  component->z,       component->bits, takes_signed(component->opcode)};
    if (n.is_signed) {
        n.x = build_sign_extended(n.b, n.x, n.bits);
        n.y = n.y ? build_sign_extended(n.b, n.y, n.bits) : NULL;
        n.z = n.z ? build_sign_extended(n.b, n.z, n.bits) : NULL;
    }
    IrValue *result = compute(&n, component->opcode);
    return result ? build_wrapped(n.b, result, component->result_bits) : NULL;
}

bool lower_opencl_integer(Lowering *lowering, uint32_t opcode) {
    return opcode >= OpenCLstd_SAbs &&
           lower_components(lowering, opcode, EXT_INST_FIRST_OPERAND, HALVES_AS_BITS, integer_rule);
}
