// The instruction set. Every opcode is one row here; the enum, the disassembler, the constant folder and the
// executor's handlers all derive from these tables.
//
// A register holds 32 bits a lane. A 64-bit operand is two registers. A predicate holds 0 or 1.
// Integers narrower than 32 bits live zero-extended, and the frontend masks them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off

// What an instruction costs is set for its class by the GPU's profile.
#define ISA_CLASSES(X) \
    X(MOVE, "move")                   X(SPECIAL, "special")         X(INT, "int") \
    X(INT_MULTIPLY, "int_multiply")   X(INT_DIVIDE, "int_divide")   X(BIT_COUNT, "bit_count") \
    X(LONG, "long")                   X(LONG_MULTIPLY, "long_multiply") X(LONG_DIVIDE, "long_divide") \
    X(FLOAT, "float")                 X(FLOAT_COMPARE, "float_compare") X(FLOAT_DIVIDE, "float_divide") \
    X(FLOAT_SQRT, "float_sqrt")       X(FLOAT_NATIVE, "float_native")   X(FLOAT_EXP, "float_exp") \
    X(FLOAT_MATH, "float_math")       X(FLOAT_LONG_MATH, "float_long_math") \
    X(DOUBLE, "double")               X(DOUBLE_DIVIDE, "double_divide") X(DOUBLE_MATH, "double_math") \
    X(CONVERT, "convert")             X(VOTE, "vote")               X(SHUFFLE, "shuffle") \
    X(REDUCE, "reduce")               X(MEMORY, "memory")           X(FENCE, "fence") \
    X(PRINT, "print")                 X(BRANCH, "branch")           X(BARRIER, "barrier") \
    X(MATRIX, "matrix")

// Arithmetic: X(name, mnemonic, class, result type, types of a, b and c, value). The value is a C expression
// over one lane's a, b and c, defined for every input; its helpers are in semantics.h. A last operand of a
// "round" is an IsaRounding. An "x2" holds two numbers in a word.

#define ISA_INTEGER_OPS(X, N, U, S, ALU, MULTIPLY) \
    X(ADD##N,   "add." #N,    ALU,       U,    U, U,    NONE, a + b) \
    X(SUB##N,   "sub." #N,    ALU,       U,    U, U,    NONE, a - b) \
    X(MUL##N,   "mul." #N,    MULTIPLY,  U,    U, U,    NONE, a * b) \
    X(AND##N,   "and." #N,    ALU,       U,    U, U,    NONE, a & b) \
    X(OR##N,    "or." #N,     ALU,       U,    U, U,    NONE, a | b) \
    X(XOR##N,   "xor." #N,    ALU,       U,    U, U,    NONE, a ^ b) \
    X(SHL##N,   "shl." #N,    ALU,       U,    U, U32,  NONE, a << (b & ((N) - 1))) \
    X(USHR##N,  "shr.u" #N,   ALU,       U,    U, U32,  NONE, a >> (b & ((N) - 1))) \
    X(SSHR##N,  "shr.s" #N,   ALU,       S,    S, U32,  NONE, a >> (b & ((N) - 1))) \
    X(ROTL##N,  "rotl." #N,   ALU,       U,    U, U32,  NONE, a << (b & ((N) - 1)) | a >> (-b & ((N) - 1))) \
    X(UMIN##N,  "min.u" #N,   ALU,       U,    U, U,    NONE, a < b ? a : b) \
    X(UMAX##N,  "max.u" #N,   ALU,       U,    U, U,    NONE, a > b ? a : b) \
    X(SMIN##N,  "min.s" #N,   ALU,       S,    S, S,    NONE, a < b ? a : b) \
    X(SMAX##N,  "max.s" #N,   ALU,       S,    S, S,    NONE, a > b ? a : b) \
    X(ABS##N,   "abs.s" #N,   ALU,       U,    U, NONE, NONE, a >> ((N) - 1) ? -a : a) \
    X(EQ##N,    "eq." #N,     ALU,       PRED, U, U,    NONE, a == b) \
    X(NE##N,    "ne." #N,     ALU,       PRED, U, U,    NONE, a != b) \
    X(ULT##N,   "lt.u" #N,    ALU,       PRED, U, U,    NONE, a < b) \
    X(ULE##N,   "le.u" #N,    ALU,       PRED, U, U,    NONE, a <= b) \
    X(SLT##N,   "lt.s" #N,    ALU,       PRED, S, S,    NONE, a < b) \
    X(SLE##N,   "le.s" #N,    ALU,       PRED, S, S,    NONE, a <= b) \
    X(SELECT##N, "select." #N, ALU,      U,    PRED, U, U,    a ? b : c)

#define ISA_FLOAT_OPS(X, N, F, U, ALU, COMPARE, DIVIDE, ROOT, f) \
    X(FADD##N,  "add.f" #N,   ALU,       F,    F, F,    NONE, a + b) \
    X(FSUB##N,  "sub.f" #N,   ALU,       F,    F, F,    NONE, a - b) \
    X(FMUL##N,  "mul.f" #N,   ALU,       F,    F, F,    NONE, a * b) \
    X(FMA##N,   "fma.f" #N,   ALU,       F,    F, F,    F,    __builtin_fma##f(a, b, c)) \
    X(FDIV##N,  "div.f" #N,   DIVIDE,    F,    F, F,    NONE, a / b) \
    X(SQRT##N,  "sqrt.f" #N,  ROOT,      F,    F, NONE, NONE, __builtin_sqrt##f(a)) \
    X(FNEG##N,  "neg.f" #N,   MOVE,      U,    U, NONE, NONE, a ^ (IsaLane##U)1 << ((N) - 1)) \
    X(FABS##N,  "abs.f" #N,   MOVE,      U,    U, NONE, NONE, a << 1 >> 1) \
    X(FMIN##N,  "min.f" #N,   COMPARE,   F,    F, F,    NONE, ((b < a) | (a != a) | ((b == a) & (__builtin_copysign##f(1, b) < 0))) ? b : a) \
    X(FMAX##N,  "max.f" #N,   COMPARE,   F,    F, F,    NONE, ((b > a) | (a != a) | ((b == a) & (__builtin_copysign##f(1, b) > 0))) ? b : a) \
    X(FLOOR##N, "floor.f" #N, CONVERT,   F,    F, NONE, NONE, __builtin_floor##f(a)) \
    X(CEIL##N,  "ceil.f" #N,  CONVERT,   F,    F, NONE, NONE, __builtin_ceil##f(a)) \
    X(TRUNC##N, "trunc.f" #N, CONVERT,   F,    F, NONE, NONE, __builtin_trunc##f(a)) \
    X(RINT##N,  "rint.f" #N,  CONVERT,   F,    F, NONE, NONE, __builtin_rint##f(a)) \
    X(FEQ##N,   "eq.f" #N,    COMPARE,   PRED, F, F,    NONE, a == b) \
    X(FNE##N,   "ne.f" #N,    COMPARE,   PRED, F, F,    NONE, a != b) \
    X(FLT##N,   "lt.f" #N,    COMPARE,   PRED, F, F,    NONE, a < b) \
    X(FLE##N,   "le.f" #N,    COMPARE,   PRED, F, F,    NONE, a <= b) \
    X(FNLT##N,  "nlt.f" #N,   COMPARE,   PRED, F, F,    NONE, !(a < b)) \
    X(FNLE##N,  "nle.f" #N,   COMPARE,   PRED, F, F,    NONE, !(a <= b))

// c, plus the products of a's N parts with as many of b's bytes. The letters tell which of the two are signed.
#define ISA_DOT_OPS(X, N) \
    X(DOT##N##_UU, "dot" #N ".uu", INT_MULTIPLY, U32, U32, U32, U32, c + isa_dot(a, b, N, false, false)) \
    X(DOT##N##_US, "dot" #N ".us", INT_MULTIPLY, U32, U32, U32, U32, c + isa_dot(a, b, N, false, true)) \
    X(DOT##N##_SU, "dot" #N ".su", INT_MULTIPLY, U32, U32, U32, U32, c + isa_dot(a, b, N, true, false)) \
    X(DOT##N##_SS, "dot" #N ".ss", INT_MULTIPLY, U32, U32, U32, U32, c + isa_dot(a, b, N, true, true))

// These run on all lanes at once, in host vector instructions.
#define ISA_VECTOR_OPS(X) \
    ISA_INTEGER_OPS(X, 32, U32, S32, INT, INT_MULTIPLY) \
    ISA_INTEGER_OPS(X, 64, U64, S64, LONG, LONG_MULTIPLY) \
    ISA_FLOAT_OPS(X, 32, F32, U32, FLOAT, FLOAT_COMPARE, FLOAT_DIVIDE, FLOAT_SQRT, f) \
    ISA_FLOAT_OPS(X, 64, F64, U64, DOUBLE, DOUBLE, DOUBLE_DIVIDE, DOUBLE_DIVIDE, ) \
    ISA_DOT_OPS(X, 2) \
    ISA_DOT_OPS(X, 4) \
    X(MOVE,       "mov",         MOVE,         U32, U32, NONE, NONE, a) \
    X(MAD32,      "mad.32",      INT_MULTIPLY, U32, U32, U32,  U32,  a * b + c) \
    X(UMAD_WIDE,  "mad.wide.u",  INT_MULTIPLY, U64, U32, U32,  U64,  (uint64_t)a * b + c) \
    X(SMAD_WIDE,  "mad.wide.s",  INT_MULTIPLY, U64, S32, S32,  U64,  (uint64_t)((int64_t)a * b) + c) \
    X(UMULHI32,   "mulhi.u32",   INT_MULTIPLY, U32, U32, U32,  NONE, (uint64_t)a * b >> 32) \
    X(SMULHI32,   "mulhi.s32",   INT_MULTIPLY, S32, S32, S32,  NONE, (int64_t)a * b >> 32) \
    X(UDIV32,     "div.u32",     INT_DIVIDE,   U32, U32, U32,  NONE, isa_divide_u32(a, b)) \
    X(SDIV32,     "div.s32",     INT_DIVIDE,   U32, U32, U32,  NONE, isa_divide_s32(a, b)) \
    X(UREM32,     "rem.u32",     INT_DIVIDE,   U32, U32, U32,  NONE, a - b * isa_divide_u32(a, b)) \
    X(SREM32,     "rem.s32",     INT_DIVIDE,   U32, U32, U32,  NONE, a - b * isa_divide_s32(a, b)) \
    X(LOW,        "low",         MOVE,         U32, U64, NONE, NONE, a) \
    X(HIGH,       "high",        MOVE,         U32, U64, NONE, NONE, a >> 32) \
    X(PACK,       "pack",        MOVE,         U64, U32, U32,  NONE, (uint64_t)b << 32 | a) \
    X(SEXT,       "sext",        INT,          S64, S32, NONE, NONE, a) \
    X(SEXT_BITS,  "sext.bits",   INT,          S32, U32, U32,  NONE, (int32_t)(a << (-b & 31)) >> (-b & 31)) \
    X(PERMUTE,    "permute",     INT,          U32, U32, U32,  U32,  isa_permute(a, b, c)) \
    X(F16_TO_F32, "cvt.f32.f16", FLOAT,         F32, U32, NONE, NONE, isa_from_f16(a)) \
    X(F32_ROUND_F16, "cvt.round.f16.f32", CONVERT, U32, F32, U32, NONE, isa_round_f16(a, b)) \
    X(F32_ROUND_BF16, "cvt.round.bf16.f32", CONVERT, U32, F32, U32, NONE, isa_round_bf16(a, b)) \
    X(ADD_F16X2,  "add.f16x2",   FLOAT,         U32, U32, U32,  NONE, isa_fma_f16x2(a, 0x3c003c00, b)) \
    X(FMA_F16X2,  "fma.f16x2",   FLOAT,         U32, U32, U32,  U32,  isa_fma_f16x2(a, b, c)) \
    X(ADD_BF16X2, "add.bf16x2",  FLOAT,         U32, U32, U32,  NONE, isa_fma_bf16x2(a, 0x3f803f80, b)) \
    X(FMA_BF16X2, "fma.bf16x2",  FLOAT,         U32, U32, U32,  U32,  isa_fma_bf16x2(a, b, c)) \
    X(MIN_F16X2,  "min.f16x2",   FLOAT_COMPARE, U32, U32, U32, NONE, isa_extreme_x2(a, b, 0x7c00, false)) \
    X(MAX_F16X2,  "max.f16x2",   FLOAT_COMPARE, U32, U32, U32, NONE, isa_extreme_x2(a, b, 0x7c00, true)) \
    X(MIN_BF16X2, "min.bf16x2",  FLOAT_COMPARE, U32, U32, U32, NONE, isa_extreme_x2(a, b, 0x7f80, false)) \
    X(MAX_BF16X2, "max.bf16x2",  FLOAT_COMPARE, U32, U32, U32, NONE, isa_extreme_x2(a, b, 0x7f80, true)) \
    X(FMA_FLUSH32, "fma.flush.f32", FLOAT,     F32, F32, F32,  F32,  isa_fma_flush(a, b, c)) \
    X(FLUSH32,    "flush.f32",   MOVE,         U32, U32, NONE, NONE, a & 0x7f800000 ? a : a & 0x80000000) \
    X(INCREMENT,  "inc.wrap",    INT,          U32, U32, U32,  NONE, a >= b ? 0 : a + 1) \
    X(DECREMENT,  "dec.wrap",    INT,          U32, U32, U32,  NONE, a - 1 >= b ? b : a - 1) \
    X(RSQRT32,    "rsqrt.f32",   FLOAT_NATIVE, F32, F32, NONE, NONE, 1.0F / __builtin_sqrtf(a)) \
    X(RSQRT64,    "rsqrt.f64",   DOUBLE_DIVIDE, F64, F64, NONE, NONE, 1.0 / __builtin_sqrt(a)) \
    X(S32_TO_F32, "cvt.f32.s32", CONVERT,      F32, S32, NONE, NONE, a) \
    X(U32_TO_F32, "cvt.f32.u32", CONVERT,      F32, U32, NONE, NONE, a) \
    X(S64_TO_F32, "cvt.f32.s64", CONVERT,      F32, S64, NONE, NONE, a) \
    X(U64_TO_F32, "cvt.f32.u64", CONVERT,      F32, U64, NONE, NONE, a) \
    X(S32_TO_F64, "cvt.f64.s32", CONVERT,      F64, S32, NONE, NONE, a) \
    X(U32_TO_F64, "cvt.f64.u32", CONVERT,      F64, U32, NONE, NONE, a) \
    X(S64_TO_F64, "cvt.f64.s64", CONVERT,      F64, S64, NONE, NONE, a) \
    X(U64_TO_F64, "cvt.f64.u64", CONVERT,      F64, U64, NONE, NONE, a) \
    X(F32_TO_F64, "cvt.f64.f32", CONVERT,      F64, F32, NONE, NONE, a) \
    X(F64_TO_F32, "cvt.f32.f64", CONVERT,      F32, F64, NONE, NONE, a) \
    X(F32_TO_S32, "cvt.s32.f32", CONVERT,      S32, F32, NONE, NONE, isa_saturate_s32(a)) \
    X(F32_TO_U32, "cvt.u32.f32", CONVERT,      U32, F32, NONE, NONE, isa_saturate_u32(a)) \
    X(F64_TO_S32, "cvt.s32.f64", CONVERT,      S32, F64, NONE, NONE, isa_saturate_s32(a)) \
    X(F64_TO_U32, "cvt.u32.f64", CONVERT,      U32, F64, NONE, NONE, isa_saturate_u32(a))

#define ISA_EXACT_FLOAT_OPS(X, N, F, MATH, f) \
    X(FMOD##N,      "fmod.f" #N,      MATH,    F,   F, F,    NONE, fmod##f(a, b)) \
    X(REMAINDER##N, "remainder.f" #N, MATH,    F,   F, F,    NONE, remainder##f(a, b)) \
    X(QUOTIENT##N,  "quotient.f" #N,  MATH,    S32, F, F,    NONE, isa_low_quotient(a, b)) \
    X(NEXTAFTER##N, "nextafter.f" #N, CONVERT, F,   F, F,    NONE, nextafter##f(a, b)) \
    X(ROUND##N,     "round.f" #N,     CONVERT, F,   F, NONE, NONE, round##f(a)) \
    X(LDEXP##N,     "ldexp.f" #N,     CONVERT, F,   F, S32,  NONE, ldexp##f(a, b)) \
    X(LOGB##N,      "logb.f" #N,      CONVERT, F,   F, NONE, NONE, logb##f(a)) \
    X(F##_TO_S64,    "cvt.s64.f" #N,  CONVERT, S64, F, NONE, NONE, isa_saturate_s64(a)) \
    X(F##_TO_U64,    "cvt.u64.f" #N,  CONVERT, U64, F, NONE, NONE, isa_saturate_u64(a)) \
    X(S64_ROUND_F##N, "cvt.round.f" #N ".s64", CONVERT, F, S64, U32, NONE, isa_round_f##N(a, b)) \
    X(U64_ROUND_F##N, "cvt.round.f" #N ".u64", CONVERT, F, U64, U32, NONE, isa_round_f##N(a, b))

// A sum or a product that is not rounded to nearest is one of these multiply-adds.
#define ISA_DIRECTED_OPS(X, N, F, ALU, DIVIDE, ROOT) \
    X(FMA_ZERO##N,   "fma.rz.f" #N,     ALU,    F, F, F,   F,    isa_fma_f##N(a, b, c, ISA_TO_ZERO)) \
    X(FMA_UP##N,     "fma.rp.f" #N,     ALU,    F, F, F,   F,    isa_fma_f##N(a, b, c, ISA_TO_POSITIVE)) \
    X(FMA_DOWN##N,   "fma.rm.f" #N,     ALU,    F, F, F,   F,    isa_fma_f##N(a, b, c, ISA_TO_NEGATIVE)) \
    X(FDIV_ROUND##N, "div.round.f" #N,  DIVIDE, F, F, F,   U32,  isa_divide_f##N(a, b, c)) \
    X(SQRT_ROUND##N, "sqrt.round.f" #N, ROOT,   F, F, U32, NONE, isa_sqrt_f##N(a, b))

// These run a lane at a time.
#define ISA_SCALAR_OPS(X) \
    ISA_DIRECTED_OPS(X, 32, F32, FLOAT, FLOAT_DIVIDE, FLOAT_SQRT) \
    ISA_DIRECTED_OPS(X, 64, F64, DOUBLE, DOUBLE_DIVIDE, DOUBLE_DIVIDE) \
    ISA_EXACT_FLOAT_OPS(X, 32, F32, FLOAT_LONG_MATH, f) \
    ISA_EXACT_FLOAT_OPS(X, 64, F64, DOUBLE_MATH, ) \
    X(UMULHI64,   "mulhi.u64",   LONG_MULTIPLY, U64, U64, U64,  NONE, (__uint128_t)a * b >> 64) \
    X(SMULHI64,   "mulhi.s64",   LONG_MULTIPLY, S64, S64, S64,  NONE, (__int128_t)a * b >> 64) \
    X(UDIV64,     "div.u64",     LONG_DIVIDE,   U64, U64, U64,  NONE, b ? a / b : UINT64_MAX) \
    X(SDIV64,     "div.s64",     LONG_DIVIDE,   U64, S64, S64,  NONE, isa_divide_s64(a, b)) \
    X(UREM64,     "rem.u64",     LONG_DIVIDE,   U64, U64, U64,  NONE, b ? a % b : a) \
    X(SREM64,     "rem.s64",     LONG_DIVIDE,   S64, S64, S64,  NONE, b == -1 ? 0 : b ? a % b : a) \
    X(ARRIVE,     "arrive",      LONG,          U64, U64, U64,  NONE, isa_arrive(a, b)) \
    X(CLZ32,      "clz.32",      BIT_COUNT,     U32, U32, NONE, NONE, a ? __builtin_clz(a) : 32) \
    X(CLZ64,      "clz.64",      BIT_COUNT,     U32, U64, NONE, NONE, a ? __builtin_clzll(a) : 64) \
    X(POPCOUNT32, "popcount.32", BIT_COUNT,     U32, U32, NONE, NONE, __builtin_popcount(a)) \
    X(POPCOUNT64, "popcount.64", BIT_COUNT,     U32, U64, NONE, NONE, __builtin_popcountll(a)) \
    X(REVERSE32,  "reverse.32",  BIT_COUNT,     U32, U32, NONE, NONE, isa_reverse(a) >> 32) \
    X(REVERSE64,  "reverse.64",  BIT_COUNT,     U64, U64, NONE, NONE, isa_reverse(a)) \
    X(F64_ROUND_F16, "cvt.round.f16.f64", CONVERT, U32, F64, U32, NONE, isa_round_f16(a, b)) \
    X(F64_ROUND_BF16, "cvt.round.bf16.f64", CONVERT, U32, F64, U32, NONE, isa_round_bf16(a, b)) \
    X(F32_TO_E4M3, "cvt.e4m3.f32", CONVERT,     U32, F32, NONE, NONE, isa_saturate_e4m3(a)) \
    X(F32_TO_E5M2, "cvt.e5m2.f32", CONVERT,     U32, F32, NONE, NONE, isa_saturate_e5m2(a)) \
    X(F64_ROUND_F32, "cvt.round.f32.f64", CONVERT, F32, F64, U32, NONE, isa_round_f32(a, b))

// Elementary functions, each in a 32-bit and a 64-bit form: X(name, SLEEF's name, its accuracy, class of the
// 32-bit form, operand count).
#define ISA_MATH_OPS(X) \
    X(SIN, sin, u10, FLOAT_MATH, 1)          X(COS, cos, u10, FLOAT_MATH, 1) \
    X(TAN, tan, u10, FLOAT_MATH, 1)          X(SINPI, sinpi, u05, FLOAT_MATH, 1) \
    X(COSPI, cospi, u05, FLOAT_MATH, 1)      X(ASIN, asin, u10, FLOAT_MATH, 1) \
    X(ACOS, acos, u10, FLOAT_MATH, 1)        X(ATAN, atan, u10, FLOAT_MATH, 1) \
    X(ATAN2, atan2, u10, FLOAT_LONG_MATH, 2) X(SINH, sinh, u10, FLOAT_MATH, 1) \
    X(COSH, cosh, u10, FLOAT_MATH, 1)        X(TANH, tanh, u10, FLOAT_MATH, 1) \
    X(ASINH, asinh, u10, FLOAT_LONG_MATH, 1) X(ACOSH, acosh, u10, FLOAT_LONG_MATH, 1) \
    X(ATANH, atanh, u10, FLOAT_LONG_MATH, 1) X(EXP, exp, u10, FLOAT_EXP, 1) \
    X(EXP2, exp2, u10, FLOAT_EXP, 1)         X(EXP10, exp10, u10, FLOAT_EXP, 1) \
    X(EXPM1, expm1, u10, FLOAT_MATH, 1)      X(LOG, log, u10, FLOAT_MATH, 1) \
    X(LOG2, log2, u10, FLOAT_MATH, 1)        X(LOG10, log10, u10, FLOAT_MATH, 1) \
    X(LOG1P, log1p, u10, FLOAT_MATH, 1)      X(POW, pow, u10, FLOAT_LONG_MATH, 2) \
    X(CBRT, cbrt, u10, FLOAT_MATH, 1)        X(HYPOT, hypot, u05, FLOAT_MATH, 2) \
    X(ERF, erf, u10, FLOAT_MATH, 1)          X(ERFC, erfc, u15, FLOAT_LONG_MATH, 1) \
    X(TGAMMA, tgamma, u10, FLOAT_LONG_MATH, 1) X(LGAMMA, lgamma, u10, FLOAT_LONG_MATH, 1)

// Everything else: X(name, mnemonic, class, traits, meaning). Their operands are described in program.h.
#define ISA_MACHINE_OPS(X) \
    X(UNDEFINED, "undefined", MOVE,    0,                         "zero, for a variable that was never set") \
    X(SPECIAL,   "special",   SPECIAL, 0,                         "an id of the work-item, its warp or its work-group") \
    X(CLOCK,     "clock",     SPECIAL, ISA_EFFECT,                "advances the lane's clock, and gives it") \
    X(MALLOC,    "malloc",    PRINT,   ISA_EFFECT,                "a block of a bytes from the heap, or null") \
    X(FREE,      "free",      PRINT,   ISA_EFFECT,                "gives the block at a back to the heap") \
    X(XORWOW_JUMP, "xorwow_jump", PRINT, 0,                       "the state of a XORWOW generator, moved on by a polynomial") \
    X(SPACE,     "space",     INT,     0,                         "the address space that pointer a is in") \
    X(FRAME,     "frame",     INT,     0,                         "pointer a to a routine's variable, tied to this call of it") \
    X(BALLOT,    "ballot",    VOTE,    ISA_CROSS_LANE,            "the active lanes where a holds") \
    X(SHUFFLE,   "shuffle",   SHUFFLE, ISA_CROSS_LANE,            "a of lane b; zero if that is inactive") \
    X(REDUCE,    "reduce",    REDUCE,  ISA_CROSS_LANE,            "a, combined over clusters of c lanes") \
    X(SCAN,      "scan",      REDUCE,  ISA_CROSS_LANE,            "a, combined over the lanes below; b if none") \
    X(MMA,       "mma",       MATRIX,  ISA_CROSS_LANE,            "a times b plus c, for matrices that 32 lanes hold") \
    X(MATRIX_MOVE, "matrix_move", SHUFFLE, ISA_CROSS_LANE,        "blocks of 8 x 8 halves, to or from rows, or transposed") \
    X(LOAD,      "load",      MEMORY,  ISA_ACCESSES,              "reads up to 16 bytes a lane") \
    X(STORE,     "store",     MEMORY,  ISA_ACCESSES | ISA_EFFECT, "writes up to 16 bytes a lane") \
    X(ATOMIC,    "atomic",    MEMORY,  ISA_ACCESSES | ISA_EFFECT, "updates a word, and gives its old value") \
    X(TEXTURE,   "texture",   MEMORY,  ISA_ACCESSES,              "reads and filters the texels of an image") \
    X(TEXTURE_QUERY, "texture_query", INT, 0,                     "a size or the format of an image") \
    X(TEXEL_ADDRESS, "texel_address", MOVE, 0,                    "where a texel lies, and whether to access it") \
    X(TEXEL_ENCODE, "texel_encode", MOVE, 0,                      "four components as the bytes of a texel") \
    X(SPILL,     "spill",     MEMORY,  ISA_ACCESSES | ISA_EFFECT, "a register to its slot in private memory") \
    X(FILL,      "fill",      MEMORY,  ISA_ACCESSES,              "a slot in private memory to a register") \
    X(FENCE,     "fence",     FENCE,   ISA_EFFECT,                "orders the lane's accesses") \
    X(COPY_COMMIT, "copy_commit", MOVE, ISA_EFFECT,               "closes a group of the lane's deferred copies") \
    X(COPY_WAIT, "copy_wait", MOVE,    ISA_EFFECT,                "waits for all but the a latest of those groups") \
    X(GROUP_COPY, "group_copy", MOVE,  ISA_EFFECT,                "tells the checks of a work-group's copy: to, from, count, stride and event") \
    X(EVENT_WAIT, "event_wait", MOVE,  ISA_EFFECT,                "tells them that the next barrier waits for the copies of event a") \
    X(RULE,      "rule",      MOVE,    ISA_EFFECT,                "tells the checks of a rule of the language, and of the values to judge it by") \
    X(PRINT,     "print",     PRINT,   ISA_EFFECT,                "printf of the format at a, with arguments at b") \
    X(TRAP,      "trap",      PRINT,   ISA_EFFECT,                "a failed assertion, whose text is at a") \
    X(BARRIER,   "barrier",   BARRIER, ISA_EFFECT | ISA_CONTROL | ISA_CROSS_LANE, "waits for the work-group or the warp") \
    X(JOIN,      "join",      BRANCH,  ISA_EFFECT | ISA_CONTROL,  "lanes that split for here wait for the rest") \
    X(JUMP,      "jump",      BRANCH,  ISA_EFFECT | ISA_CONTROL,  "all active lanes go to the target") \
    X(BRANCH,    "branch",    BRANCH,  ISA_EFFECT | ISA_CONTROL,  "lanes where a holds go to the target") \
    X(CALL,      "call",      BRANCH,  ISA_EFFECT | ISA_CONTROL,  "the active lanes enter a routine, each with a new frame") \
    X(RETURN,    "return",    BRANCH,  ISA_EFFECT | ISA_CONTROL,  "the active lanes go on after their calls") \
    X(EXIT,      "exit",      BRANCH,  ISA_EFFECT | ISA_CONTROL,  "the active lanes leave the kernel") \
    X(TO_WINDOW, "to_window", MOVE,    0,                         "only inside the compiler") \
    X(FROM_WINDOW, "from_window", MOVE, 0,                        "only inside the compiler") \
    X(PHI,       "phi",       MOVE,    0,                         "only inside the compiler")

typedef enum {
#define X(name, ...) ISA_CLASS_##name,
    ISA_CLASSES(X)
#undef X
    ISA_CLASS_COUNT
} IsaClass;

typedef enum {
#define X(name, ...) OP_##name,
#define X_BOTH(name, ...) OP_##name##32, OP_##name##64,
    ISA_VECTOR_OPS(X) ISA_SCALAR_OPS(X) ISA_MATH_OPS(X_BOTH) ISA_MACHINE_OPS(X)
#undef X_BOTH
#undef X
    OP_COUNT
} IsaOp;

// clang-format on

typedef enum { ISA_NONE, ISA_PRED, ISA_U32, ISA_S32, ISA_F32, ISA_U64, ISA_S64, ISA_F64 } IsaType;
typedef enum { ISA_TO_NEAREST, ISA_TO_ZERO, ISA_TO_POSITIVE, ISA_TO_NEGATIVE } IsaRounding;

enum {
    ISA_ARITHMETIC = 1, // the result depends on the lane's own operands alone
    ISA_EVALUABLE = 2,  // isa_evaluate computes it
    ISA_CROSS_LANE = 4, // depends on which lanes are active
    ISA_ACCESSES = 8,   // touches memory
    ISA_EFFECT = 16,    // needed even when nothing uses its result
    ISA_CONTROL = 32,   // ends a straight run of instructions
};

typedef struct {
    const char *mnemonic;
    IsaClass cost_class;
    unsigned traits;
    IsaType result, operands[3]; // for arithmetic
} IsaOpInfo;

extern const IsaOpInfo isa_ops[OP_COUNT];
extern const char *const isa_class_names[ISA_CLASS_COUNT];

static inline bool isa_has(IsaOp op, unsigned traits) {
    return isa_ops[op].traits & traits;
}

static inline bool isa_divides_integers(IsaOp op) {
    return isa_ops[op].cost_class == ISA_CLASS_INT_DIVIDE || isa_ops[op].cost_class == ISA_CLASS_LONG_DIVIDE;
}

static inline bool isa_is_wide(IsaType type) {
    return type >= ISA_U64;
}

// One lane of an ISA_EVALUABLE instruction, from and to raw bits.
uint64_t isa_evaluate(IsaOp op, uint64_t a, uint64_t b, uint64_t c);
