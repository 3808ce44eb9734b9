// The geometric functions of OpenCL.std and GLSL.std.450.
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "frontend/spirv/lower/lower.h"

enum { FIRST = EXT_INST_FIRST_OPERAND, MAX_GEOMETRIC_COMPONENTS = 4 };

// A point in the precision that it is computed in.
typedef struct {
    IrValue *at[MAX_GEOMETRIC_COMPONENTS];
    uint64_t count;
} Point;

static Point read_point(Lowering *lowering, uint32_t word) {
    Value value = lower_operand(lowering, word);
    Point point = {.count = value.type->scalar_count};
    if (!point.count || point.count > MAX_GEOMETRIC_COMPONENTS ||
        value.type->id != lower_operand(lowering, FIRST).type->id)
        lower_invalid(lowering, "geometric functions take up to four components");
    for (uint64_t i = 0; i < point.count; i++)
        point.at[i] = lower_widen_half(&lowering->builder, spirv_scalar(value.type), value.parts[i]);
    return point;
}

static void write_point(Lowering *lowering, Point point) {
    Value result = lower_result(lowering);
    if (result.type->scalar_count != point.count)
        lower_invalid(lowering, "the result has the wrong size");
    for (uint64_t i = 0; i < point.count; i++)
        result.parts[i] = lower_narrow_half(&lowering->builder, spirv_scalar(result.type), point.at[i]);
}

static IrValue *dot(IrBuilder *b, Point p, Point q) {
    IrValue *sum = IR2(b, FMUL, p.at[0], q.at[0]);
    for (uint64_t i = 1; i < p.count; i++)
        sum = IR3(b, FMA, p.at[i], q.at[i], sum);
    return sum;
}

static IrValue *sum_of_squares(IrBuilder *b, Point p) {
    return dot(b, p, p);
}

static void scale_point(IrBuilder *b, Point *p, IrValue *factor) {
    for (uint64_t i = 0; i < p->count; i++)
        p->at[i] = IR2(b, FMUL, p->at[i], factor);
}

// Scales the point by a power of two if its squares would overflow or vanish, and returns the factor.
static IrValue *bring_into_range(IrBuilder *b, Point *p) {
    IrValue *sum = sum_of_squares(b, *p);
    double step = sum->width == IR_WIDE ? 0x1p600 : 0x1p100;
    IrValue *is_tiny = IR2(b, FLT, sum, build_float_like(b, sum, 1 / step)),
            *is_huge = IR2(b, FLT, build_float_like(b, sum, step), sum);
    IrValue *factor = ir_select(b, is_huge, build_float_like(b, sum, 1 / step), build_float_like(b, sum, 1));
    factor = ir_select(b, is_tiny, build_float_like(b, sum, step), factor);
    scale_point(b, p, factor);
    return factor;
}

static void lower_length(Lowering *lowering, bool is_distance, bool is_fast) {
    IrBuilder *b = &lowering->builder;
    Point p = read_point(lowering, FIRST),
          origin = is_distance ? read_point(lowering, FIRST + 1) : (Point){0};
    for (uint64_t i = 0; i < origin.count; i++)
        p.at[i] = IR2(b, FSUB, p.at[i], origin.at[i]);
    IrValue *factor = is_fast ? NULL : bring_into_range(b, &p), *sum = sum_of_squares(b, p);
    IrValue *length = ir_arithmetic(b, IR_LIKE(SQRT, sum), sum, NULL, NULL, is_fast ? ISA_NATIVE : 0);
    if (factor)
        length = ir_arithmetic(b, IR_LIKE(FDIV, sum), length, factor, NULL, ISA_NATIVE);
    write_point(lowering, (Point){{length}, 1});
}

// Where a component is infinite, the infinite ones count as 1 and the others as 0.
static void reduce_infinities(IrBuilder *b, Point *p) {
    IrValue *infinity = build_float_like(b, p->at[0], INFINITY),
            *any = IR2(b, FEQ, sum_of_squares(b, *p), infinity);
    for (uint64_t i = 0; i < p->count; i++) {
        IrValue *x = p->at[i], *is_infinite = IR2(b, FEQ, IR1(b, FABS, x), infinity);
        IrValue *size = ir_select(b, is_infinite, build_float_like(b, x, 1), build_float_like(b, x, 0));
        p->at[i] = ir_select(b, any, IR2(b, OR, size, IR2(b, AND, x, build_float_like(b, x, -0.0))), x);
    }
}

static void lower_normalize(Lowering *lowering, bool is_fast) {
    IrBuilder *b = &lowering->builder;
    Point p = read_point(lowering, FIRST);
    if (!is_fast) {
        bring_into_range(b, &p);
        reduce_infinities(b, &p);
    }
    IrValue *sum = sum_of_squares(b, p), *zero = build_float_like(b, sum, 0);
    scale_point(b, &p,
                IR3(b, SELECT, IR2(b, FEQ, sum, zero), build_float_like(b, sum, 1), IR1(b, RSQRT, sum)));
    write_point(lowering, p);
}

static void lower_cross(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Point p = read_point(lowering, FIRST), q = read_point(lowering, FIRST + 1), product = {.count = p.count};
    if (p.count < 3)
        lower_invalid(lowering, "cross takes three or four components");
    for (unsigned i = 0; i < 3; i++) {
        unsigned j = (i + 1) % 3, k = (i + 2) % 3;
        product.at[i] = IR2(b, FSUB, IR2(b, FMUL, p.at[j], q.at[k]), IR2(b, FMUL, p.at[k], q.at[j]));
    }
    product.at[3] = build_float_like(b, p.at[0], 0);
    write_point(lowering, product);
}

bool lower_geometry(Lowering *lowering, uint32_t opencl_opcode) {
    switch (opencl_opcode) {
    case OpenCLstd_Cross: lower_cross(lowering); break;
    case OpenCLstd_Length: lower_length(lowering, false, false); break;
    case OpenCLstd_Distance: lower_length(lowering, true, false); break;
    case OpenCLstd_Fast_length: lower_length(lowering, false, true); break;
    case OpenCLstd_Fast_distance: lower_length(lowering, true, true); break;
    case OpenCLstd_Normalize: lower_normalize(lowering, false); break;
    case OpenCLstd_Fast_normalize: lower_normalize(lowering, true); break;
    default: return false;
    }
    return true;
}

// scale * p + factor * q
static Point combine(IrBuilder *b, IrValue *scale, Point p, IrValue *factor, Point q) {
    if (scale)
        scale_point(b, &p, scale);
    for (uint64_t i = 0; i < p.count; i++)
        p.at[i] = IR3(b, FMA, factor, q.at[i], p.at[i]);
    return p;
}

static void lower_face_forward(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Point normal = read_point(lowering, FIRST), incident = read_point(lowering, FIRST + 1);
    IrValue *facing = dot(b, read_point(lowering, FIRST + 2), incident);
    IrValue *is_forward = IR2(b, FLT, facing, build_float_like(b, facing, 0));
    for (uint64_t i = 0; i < normal.count; i++)
        normal.at[i] = ir_select(b, is_forward, normal.at[i], IR1(b, FNEG, normal.at[i]));
    write_point(lowering, normal);
}

static void lower_reflect(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Point incident = read_point(lowering, FIRST), normal = read_point(lowering, FIRST + 1);
    IrValue *along = dot(b, normal, incident);
    write_point(lowering,
                combine(b, NULL, incident, IR2(b, FMUL, along, build_float_like(b, along, -2)), normal));
}

static void lower_refract(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    Point incident = read_point(lowering, FIRST), normal = read_point(lowering, FIRST + 1);
    IrValue *cosine = dot(b, normal, incident), *one = build_float_like(b, cosine, 1),
            *zero = build_float_like(b, cosine, 0);
    IrValue *eta = build_convert_float(b, lower_scalar(lowering, FIRST + 2),
                                       lower_operand(lowering, FIRST + 2).type->bits, 32 * ir_words(cosine),
                                       ISA_TO_NEAREST);
    IrValue *k = IR2(b, FSUB, one,
                     IR2(b, FMUL, IR2(b, FMUL, eta, eta), IR2(b, FSUB, one, IR2(b, FMUL, cosine, cosine))));
    Point bent = combine(b, eta, incident, IR1(b, FNEG, IR3(b, FMA, eta, cosine, IR1(b, SQRT, k))), normal);
    IrValue *is_reflected = IR2(b, FLT, k, zero);
    for (uint64_t i = 0; i < bent.count; i++)
        bent.at[i] = ir_select(b, is_reflected, zero, bent.at[i]);
    write_point(lowering, bent);
}

bool lower_glsl_geometry(Lowering *lowering, uint32_t opcode) {
    switch (opcode) {
    case GLSLstd450Length: return lower_geometry(lowering, OpenCLstd_Fast_length);
    case GLSLstd450Distance: return lower_geometry(lowering, OpenCLstd_Fast_distance);
    case GLSLstd450Normalize: return lower_geometry(lowering, OpenCLstd_Fast_normalize);
    case GLSLstd450Cross: return lower_geometry(lowering, OpenCLstd_Cross);
    case GLSLstd450FaceForward: lower_face_forward(lowering); return true;
    case GLSLstd450Reflect: lower_reflect(lowering); return true;
    case GLSLstd450Refract: lower_refract(lowering); return true;
    default: return false;
    }
}
