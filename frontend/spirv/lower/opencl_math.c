// The floating-point functions of OpenCL.std. Those with no machine operation are composed here; where
// rounding errors would add up, single precision goes through double.
#include <math.h>
#include <spirv/unified1/OpenCL.std.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

#define EXACT(function, name) [OpenCLstd_##function] = {OP_##name##32, OP_##name##64, 0}
#define NATIVE(function, name)                                                  \
    [OpenCLstd_Native_##function] = {OP_##name##32, OP_##name##64, ISA_NATIVE}, \
    [OpenCLstd_Half_##function] = {OP_##name##32, OP_##name##64, ISA_NATIVE}
static const struct {
    IsaOp narrow, wide;
    unsigned flags;
} direct[] = {
    // clang-format off
    EXACT(Acos, ACOS), EXACT(Acosh, ACOSH), EXACT(Asin, ASIN), EXACT(Asinh, ASINH), EXACT(Atan, ATAN),
    EXACT(Atan2, ATAN2), EXACT(Atanh, ATANH), EXACT(Cbrt, CBRT), EXACT(Ceil, CEIL), EXACT(Cos, COS),
    EXACT(Cosh, COSH), EXACT(Cospi, COSPI), EXACT(Erfc, ERFC), EXACT(Erf, ERF), EXACT(Exp, EXP),
    EXACT(Exp2, EXP2), EXACT(Exp10, EXP10), EXACT(Expm1, EXPM1), EXACT(Fabs, FABS), EXACT(Floor, FLOOR),
    EXACT(Fma, FMA), EXACT(Mad, FMA), EXACT(Fmax, FMAX), EXACT(Fmin, FMIN), EXACT(Fmod, FMOD),
    EXACT(Hypot, HYPOT), EXACT(Ldexp, LDEXP), EXACT(Lgamma, LGAMMA), EXACT(Log, LOG), EXACT(Log2, LOG2),
    EXACT(Log10, LOG10), EXACT(Log1p, LOG1P), EXACT(Logb, LOGB), EXACT(Nextafter, NEXTAFTER), EXACT(Pow, POW),
    EXACT(Remainder, REMAINDER), EXACT(Rint, RINT), EXACT(Round, ROUND), EXACT(Rsqrt, RSQRT), EXACT(Sin, SIN),
    EXACT(Sinh, SINH), EXACT(Sinpi, SINPI), EXACT(Sqrt, SQRT), EXACT(Tan, TAN), EXACT(Tanh, TANH),
    EXACT(Tgamma, TGAMMA), EXACT(Trunc, TRUNC), EXACT(FMax_common, FMAX), EXACT(FMin_common, FMIN),
    NATIVE(cos, COS), NATIVE(exp, EXP), NATIVE(exp2, EXP2), NATIVE(exp10, EXP10),
    NATIVE(log, LOG), NATIVE(log2, LOG2), NATIVE(log10, LOG10), NATIVE(rsqrt, RSQRT),
    NATIVE(sin, SIN), NATIVE(sqrt, SQRT), NATIVE(tan, TAN),
    // clang-format on
};

static IrValue *number(IrBuilder *b, const IrValue *like, double value) {
    return build_float_like(b, like, value);
}

static IrValue *is_nan(IrBuilder *b, IrValue *x) {
    return IR2(b, FNE, x, x);
}

static IrValue *is_infinite(IrBuilder *b, IrValue *x) {
    return IR2(b, FEQ, IR1(b, FABS, x), number(b, x, INFINITY));
}

static IrValue *equals(IrBuilder *b, IrValue *x, double value) {
    return IR2(b, FEQ, x, number(b, x, value));
}

static IrValue *copy_sign(IrBuilder *b, IrValue *size, IrValue *sign) {
    return IR2(b, OR, IR1(b, FABS, size), IR2(b, AND, sign, number(b, sign, -0.0)));
}

static IrValue *to_double(IrBuilder *b, IrValue *x) {
    return x->width == IR_WIDE ? x : ir_unary(b, OP_F32_TO_F64, x);
}

static IrValue *from_double(IrBuilder *b, IrValue *x, const IrValue *like) {
    return like->width == IR_WIDE ? x : ir_unary(b, OP_F64_TO_F32, x);
}

static IrValue *scaled(IrBuilder *b, IrValue *x, double factor) {
    return IR2(b, FMUL, x, number(b, x, factor));
}

// The specification prescribes results such as 0.25 exactly, which single precision would miss.
static IrValue *half_turns(IrBuilder *b, IsaOp to_angle, IrValue *x, IrValue *y) {
    IrValue *wide_x = to_double(b, x), *angle = ir_binary(b, to_angle, wide_x, y ? to_double(b, y) : NULL);
    return from_double(b, IR2(b, FDIV, angle, number(b, angle, M_PI)), x);
}

static IrValue *exponent_of(IrBuilder *b, IrValue *x) {
    return ir_unary(b, x->width == IR_WIDE ? OP_F64_TO_S32 : OP_F32_TO_S32, IR1(b, LOGB, x));
}

// OpenCL ties it to FP_ILOGBNAN, which clang's header defines without knowing the GPU.
static IrValue *exponent_of_nan(const Component *component) {
    const Lowering *lowering = component->lowering;
    bool is_least =
        lowering->function->target.open.ilogb_of_nan_is_least && lowering->kernel->signature.is_cuda;
    return ir_word(component->builder, is_least ? (uint32_t)INT32_MIN : INT32_MAX);
}

static IrValue *split_exponent(IrBuilder *b, IrValue *x, IrValue **exponent) {
    IrValue *is_plain =
        IR2(b, AND, IR2(b, FLT, IR1(b, FABS, x), number(b, x, INFINITY)), ir_not(b, equals(b, x, 0)));
    *exponent = IR3(b, SELECT, is_plain, ir_with(b, OP_ADD32, exponent_of(b, x), 1), ir_word(b, 0));
    return IR2(b, LDEXP, x, IR2(b, SUB, ir_word(b, 0), *exponent));
}

static IrValue *fraction(const Component *component, IrValue *floor) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x;
    double below_one = 1 - (component->bits == 16 ? 0x1p-11 : component->bits == 32 ? 0x1p-24 : 0x1p-53);
    IrValue *part = IR2(b, FMIN, IR2(b, FSUB, x, floor), number(b, x, below_one));
    part = IR3(b, SELECT, is_infinite(b, x), copy_sign(b, number(b, x, 0), x), part);
    return ir_select(b, IR2(b, OR, is_nan(b, x), equals(b, x, 0)), x, part);
}

// pow for x >= 0 only, and NaN wherever exp(y * log x) would give one.
static IrValue *power_of_positive(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *power = IR2(b, POW, IR1(b, FABS, x), y);
    return ir_select(b, is_nan(b, IR2(b, FMUL, y, IR1(b, LOG, x))), number(b, x, NAN), power);
}

static IrValue *root(IrBuilder *b, IrValue *x, IrValue *n) {
    IrValue *size = IR1(b, FABS, to_double(b, x)), *degree = ir_unary(b, OP_S32_TO_F64, n);
    IrValue *inverse = IR2(b, FDIV, number(b, size, 1), degree), *estimate = IR2(b, POW, size, inverse);
    // What rounding took from 1/n, which a large logarithm would magnify.
    IrValue *lost = IR2(b, FDIV, IR3(b, FMA, IR1(b, FNEG, inverse), degree, number(b, size, 1)), degree);
    IrValue *refined = IR3(b, FMA, estimate, IR2(b, FMUL, lost, IR1(b, LOG, size)), estimate);
    IrValue *result = from_double(b, ir_select(b, is_nan(b, refined), estimate, refined), x);
    IrValue *is_odd = ir_with(b, OP_NE32, ir_with(b, OP_AND32, n, 1), 0);
    IrValue *has_none = IR2(b, OR, ir_with(b, OP_EQ32, n, 0),
                            IR2(b, AND, ir_not(b, is_odd), IR2(b, FLT, x, number(b, x, 0))));
    return ir_select(b, has_none, number(b, x, NAN), ir_select(b, is_odd, copy_sign(b, result, x), result));
}

static IrValue *sign_of_gamma(IrBuilder *b, IrValue *x) {
    IrValue *floor = IR1(b, FLOOR, x), *zero = number(b, x, 0);
    IrValue *is_negative =
        IR2(b, AND, IR2(b, FLT, x, zero), IR2(b, FLT, IR2(b, FMOD, floor, number(b, x, 2)), zero));
    IrValue *sign = ir_select(b, is_negative, ir_word(b, UINT32_MAX), ir_word(b, 1));
    return ir_select(b, IR2(b, AND, IR2(b, FLE, x, zero), IR2(b, FEQ, x, floor)), ir_word(b, 0), sign);
}

static IrValue *by_magnitude(IrBuilder *b, IrValue *x, IrValue *y, bool wants_larger) {
    IrValue *x_size = IR1(b, FABS, x), *y_size = IR1(b, FABS, y);
    IrValue *tie = wants_larger ? IR2(b, FMAX, x, y) : IR2(b, FMIN, x, y);
    tie = ir_select(b, IR2(b, FLT, x_size, y_size), wants_larger ? y : x, tie);
    return ir_select(b, IR2(b, FLT, y_size, x_size), wants_larger ? x : y, tie);
}

static IrValue *clamp(IrBuilder *b, IrValue *x, IrValue *low, IrValue *high) {
    return IR2(b, FMIN, IR2(b, FMAX, x, low), high);
}

static IrValue *smooth_step(IrBuilder *b, IrValue *low, IrValue *high, IrValue *x) {
    IrValue *t = clamp(b, IR2(b, FDIV, IR2(b, FSUB, x, low), IR2(b, FSUB, high, low)), number(b, x, 0),
                       number(b, x, 1));
    return IR2(b, FMUL, IR2(b, FMUL, t, t), IR3(b, FMA, t, number(b, x, -2), number(b, x, 3)));
}

// The functions that also return a value through a pointer.
static IrValue *two_results(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x, *y = component->y;
    switch (component->opcode) {
    case OpenCLstd_Frexp: return split_exponent(b, x, &component->second);
    case OpenCLstd_Fract: component->second = IR1(b, FLOOR, x); return fraction(component, component->second);
    case OpenCLstd_Sincos: component->second = IR1(b, COS, x); return IR1(b, SIN, x);
    case OpenCLstd_Lgamma_r: component->second = sign_of_gamma(b, x); return IR1(b, LGAMMA, x);
    case OpenCLstd_Remquo: component->second = IR2(b, QUOTIENT, x, y); return IR2(b, REMAINDER, x, y);
    case OpenCLstd_Modf:
        component->second = IR1(b, TRUNC, x);
        return copy_sign(
            b, IR3(b, SELECT, is_infinite(b, x), number(b, x, 0), IR2(b, FSUB, x, component->second)), x);
    default: return NULL;
    }
}

static IrValue *composed_rule(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x, *y = component->y, *z = component->z, *zero = number(b, x, 0),
            *one = number(b, x, 1);
    switch (component->opcode) {
    case OpenCLstd_Acospi: return half_turns(b, OP_ACOS64, x, NULL);
    case OpenCLstd_Asinpi: return half_turns(b, OP_ASIN64, x, NULL);
    case OpenCLstd_Atanpi: return half_turns(b, OP_ATAN64, x, NULL);
    case OpenCLstd_Atan2pi: return half_turns(b, OP_ATAN264, x, y);
    case OpenCLstd_Tanpi: return IR2(b, FDIV, IR1(b, SINPI, x), IR1(b, COSPI, x));
    case OpenCLstd_Copysign: return copy_sign(b, x, y);
    case OpenCLstd_Fdim: return IR3(b, SELECT, IR2(b, FLE, x, y), zero, IR2(b, FSUB, x, y));
    case OpenCLstd_Ilogb: return IR3(b, SELECT, is_nan(b, x), exponent_of_nan(component), exponent_of(b, x));
    case OpenCLstd_Half_divide:
    case OpenCLstd_Native_divide: return build_fast_divide(b, x, y);
    case OpenCLstd_Native_powr: return build_fast_power(b, x, y);
    case OpenCLstd_Maxmag: return by_magnitude(b, x, y, true);
    case OpenCLstd_Minmag: return by_magnitude(b, x, y, false);
    case OpenCLstd_Nan: return number(b, x, NAN);
    case OpenCLstd_Pown:
        return from_double(b, IR2(b, POW, to_double(b, x), ir_unary(b, OP_S32_TO_F64, y)), x);
    case OpenCLstd_Half_powr:
    case OpenCLstd_Powr: return power_of_positive(b, x, y);
    case OpenCLstd_Rootn: return root(b, x, y);
    case OpenCLstd_Half_recip:
    case OpenCLstd_Native_recip: return ir_arithmetic(b, IR_LIKE(FDIV, x), one, x, NULL, ISA_NATIVE);
    case OpenCLstd_FClamp: return clamp(b, x, y, z);
    case OpenCLstd_Degrees: return scaled(b, x, 180 / M_PI);
    case OpenCLstd_Radians: return scaled(b, x, M_PI / 180);
    case OpenCLstd_Mix: return IR3(b, FMA, IR2(b, FSUB, y, x), z, x);
    case OpenCLstd_Step: return ir_select(b, IR2(b, FLT, y, x), zero, one);
    case OpenCLstd_Smoothstep: return smooth_step(b, x, y, z);
    case OpenCLstd_Sign:
        return IR3(b, SELECT, is_nan(b, x), zero, IR3(b, SELECT, equals(b, x, 0), x, copy_sign(b, one, x)));
    default: return two_results(component);
    }
}

// Steps through the bits of a half, where neighbours of one sign are adjacent integers.
static IrValue *next_half(IrBuilder *b, IrValue *x, IrValue *y) {
    IrValue *bits = ir_with(b, OP_F32_ROUND_F16, x, ISA_TO_NEAREST);
    IrValue *grows = IR2(b, XOR, IR2(b, FLT, x, y), IR2(b, FLT, x, number(b, x, 0)));
    IrValue *next = ir_unary(b, OP_F16_TO_F32,
                             IR2(b, ADD, bits, ir_select(b, grows, ir_word(b, 1), ir_word(b, UINT32_MAX))));
    next = IR3(b, SELECT, equals(b, x, 0), copy_sign(b, number(b, x, 0x1p-24), y), next);
    next = ir_select(b, IR2(b, FEQ, x, y), y, next);
    return ir_select(b, IR2(b, OR, is_nan(b, x), is_nan(b, y)), number(b, x, NAN), next);
}

// Rounding to single precision first could move the sum onto a tie.
static IrValue *fused_half(IrBuilder *b, IrValue *x, IrValue *y, IrValue *z) {
    IrValue *exact = IR3(b, FMA, to_double(b, x), to_double(b, y), to_double(b, z));
    return ir_unary(b, OP_F16_TO_F32, ir_with(b, OP_F64_ROUND_F16, exact, ISA_TO_NEAREST));
}

static IrValue *direct_rule(Component *component) {
    IsaOp op =
        component->x->width == IR_WIDE ? direct[component->opcode].wide : direct[component->opcode].narrow;
    if (component->bits == 16 && op == OP_NEXTAFTER32)
        return next_half(component->builder, component->x, component->y);
    if (component->bits == 16 && component->opcode == OpenCLstd_Fma)
        return fused_half(component->builder, component->x, component->y, component->z);
    return ir_arithmetic(component->builder, op, component->x, component->y, component->z,
                         direct[component->opcode].flags);
}

bool lower_opencl_math(Lowering *lowering, uint32_t opcode) {
    bool is_direct = opcode < COUNT_OF(direct) && direct[opcode].narrow != direct[opcode].wide;
    return lower_components(lowering, opcode, EXT_INST_FIRST_OPERAND, HALVES_AS_FLOATS,
                            is_direct ? direct_rule : composed_rule);
}
