#include "isa/semantics.h"

#include <assert.h>

int64_t isa_saturate_s64(double value) {
    if (isnan(value))
        return 0;
    return value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

uint64_t isa_saturate_u64(double value) {
    return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (uint64_t)value : 0;
}

uint64_t isa_reverse(uint64_t bits) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (bits >> bit & 1);
    return reversed;
}

int32_t isa_low_quotient(double a, double b) {
    if (!isfinite(a) || !isfinite(b) || b == 0)
        return 0;
    long double divisor = fabsl(b), reduced = fmodl(fabsl(a), 128 * divisor);
    int32_t size = (int32_t)rintl((reduced - remainderl(reduced, divisor)) / divisor) & 127;
    return (a < 0) != (b < 0) ? -size : size;
}

// Which way the nearest value must step to honour the rounding mode: -1, 0 or 1.
static int correction(long double nearest, long double exact, uint32_t rounding) {
    bool upward = rounding == ISA_TO_POSITIVE || (rounding == ISA_TO_ZERO && exact < 0);
    if (rounding == ISA_TO_NEAREST)
        return 0;
    return upward ? nearest < exact : -(nearest > exact);
}

float isa_round_f32(long double exact, uint32_t rounding) {
    float nearest = (float)exact;
    int step = correction(nearest, exact, rounding);
    return step ? nextafterf(nearest, (float)step * INFINITY) : nearest;
}

double isa_round_f64(long double exact, uint32_t rounding) {
    double nearest = (double)exact;
    int step = correction(nearest, exact, rounding);
    return step ? nextafter(nearest, step * (double)INFINITY) : nearest;
}

#define UNPACK(T, bits) isa_unpack_##T((uint32_t)(bits), (uint32_t)((bits) >> 32))
#define X(name, mnemonic, class, R, A, B, C, value)                                      \
    static uint64_t evaluate_##name(uint64_t a_bits, uint64_t b_bits, uint64_t c_bits) { \
        IsaLane##A a = UNPACK(A, a_bits);                                                \
        __attribute__((unused)) IsaLane##B b = UNPACK(B, b_bits);                        \
        __attribute__((unused)) IsaLane##C c = UNPACK(C, c_bits);                        \
        return isa_bits_##R((IsaLane##R)(value));                                        \
    }
ISA_VECTOR_OPS(X)
ISA_SCALAR_OPS(X)
#undef X

uint64_t isa_evaluate(IsaOp op, uint64_t a, uint64_t b, uint64_t c) {
#define X(name, ...) [OP_##name] = evaluate_##name,
    static uint64_t (*const evaluators[OP_COUNT])(uint64_t, uint64_t,
                                                  uint64_t) = {ISA_VECTOR_OPS(X) ISA_SCALAR_OPS(X)};
#undef X
    assert(evaluators[op]);
    return evaluators[op](a, b, c);
}
