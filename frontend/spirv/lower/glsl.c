// GLSL.std.450. Most of it means the same as an instruction of OpenCL.std, and is lowered as that. Vulkan
// allows the elementary functions the accuracy of OpenCL's native ones, so that is what they cost.
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

#define AS(glsl, opencl) [GLSLstd450##glsl] = {true, OpenCLstd_##opencl}
#define SAME(name) AS(name, name)
static const struct {
    bool exists;
    uint32_t opcode;
} in_opencl[GLSLstd450Count] = {
    // clang-format off
    AS(Round, Rint), AS(RoundEven, Rint), SAME(Trunc), AS(FAbs, Fabs), AS(FSign, Sign), SAME(Floor), SAME(Ceil),
    SAME(Radians), SAME(Degrees), AS(Sin, Native_sin), AS(Cos, Native_cos), AS(Tan, Native_tan),
    SAME(Asin), SAME(Acos), SAME(Atan), SAME(Atan2), SAME(Sinh), SAME(Cosh), SAME(Tanh),
    SAME(Asinh), SAME(Acosh), SAME(Atanh), AS(Pow, Native_powr), AS(Exp, Native_exp), AS(Log, Native_log),
    AS(Exp2, Native_exp2), AS(Log2, Native_log2), AS(Sqrt, Native_sqrt), AS(InverseSqrt, Native_rsqrt),
    SAME(Modf), AS(ModfStruct, Modf), SAME(Frexp), AS(FrexpStruct, Frexp),
    AS(FMin, Fmin), AS(FMax, Fmax), SAME(FClamp), AS(NMin, Fmin), AS(NMax, Fmax), AS(NClamp, FClamp),
    SAME(Step), AS(SmoothStep, Smoothstep), SAME(Fma),
    SAME(SAbs), SAME(UMin), SAME(SMin), SAME(UMax), SAME(SMax), SAME(UClamp), SAME(SClamp),
    // clang-format on
};

// -1 where no bit is set.
static IrValue *highest_bit(IrBuilder *b, IrValue *x) {
    return IR2(b, SUB, ir_word(b, 32 * ir_words(x) - 1), IR1(b, CLZ, x));
}

static IrValue *find_bit(const Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x;
    if (component->opcode == GLSLstd450FindILsb)
        x = IR2(b, AND, x, IR2(b, SUB, build_integer_like(b, x, 0), x));
    if (component->opcode == GLSLstd450FindSMsb) {
        x = build_sign_extended(b, x, component->bits);
        x = IR2(b, XOR, x, ir_with(b, IR_LIKE(SSHR, x), x, 32 * ir_words(x) - 1));
    }
    IrValue *place = highest_bit(b, x);
    return component->result_bits == 64 ? ir_unary(b, OP_SEXT, place)
                                        : build_wrapped(b, place, component->result_bits);
}

static IrValue *sign_of_integer(const Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = build_sign_extended(b, component->x, component->bits);
    return build_wrapped(
        b, IR2(b, SMAX, IR2(b, SMIN, x, build_integer_like(b, x, 1)), build_integer_like(b, x, UINT64_MAX)),
        component->bits);
}

static IrValue *scale_by_power(const Component *component) {
    IrBuilder *b = component->builder;
    const SpirvType *type = spirv_scalar(lower_operand(component->lowering, EXT_INST_FIRST_OPERAND + 1).type);
    return IR2(b, LDEXP, component->x,
               ir_resize(b, build_sign_extended(b, component->y, type->bits), IR_WORD));
}

static IrValue *own_rule(Component *component) {
    IrBuilder *b = component->builder;
    IrValue *x = component->x, *y = component->y, *z = component->z;
    switch (component->opcode) {
    case GLSLstd450Fract: return IR2(b, FSUB, x, IR1(b, FLOOR, x));
    case GLSLstd450FMix:
        return IR3(b, FMA, y, z, IR2(b, FMUL, x, IR2(b, FSUB, build_float_like(b, x, 1), z)));
    case GLSLstd450Ldexp: return scale_by_power(component);
    case GLSLstd450SSign: return sign_of_integer(component);
    case GLSLstd450FindILsb:
    case GLSLstd450FindSMsb:
    case GLSLstd450FindUMsb: return find_bit(component);
    default: return NULL;
    }
}

bool lower_glsl(Lowering *lowering, uint32_t opcode) {
    if (opcode < COUNT_OF(in_opencl) && in_opencl[opcode].exists)
        return lower_opencl_integer(lowering, in_opencl[opcode].opcode) ||
               lower_opencl_math(lowering, in_opencl[opcode].opcode);
    return lower_glsl_geometry(lowering, opcode) || lower_glsl_matrix(lowering, opcode) ||
           lower_glsl_packing(lowering, opcode) ||
           lower_components(lowering, opcode, EXT_INST_FIRST_OPERAND, HALVES_AS_FLOATS, own_rule);
}
