// What C++ and CUDA leave open, with the values that an H100 gives.
#include <climits>
#include <cmath>

#include "check.cuh"

// Keeps nvcc from deciding a comparison by assuming that the count is in range, or from what it knows of the
// count's low bits.
template <class T> __device__ T stored(T value) {
    volatile T cell = value;
    return cell;
}

KERNEL(shift_counts_are_clamped) {
    int n = stored(32 * one), m = stored(64 * one);
    CHECK(stored((1u << n) - 1) == 0xffffffff && stored(0xffu >> (n + 1)) == 0 && stored(1u << -one) == 0);
    CHECK(stored(-8 >> (n + 8)) == -1 && stored(8 >> n) == 0);
    CHECK(stored(1ull << m) == 0 && stored(~0ull >> (m + 1)) == 0 && stored(-8ll >> (m + n)) == -1);
    unsigned x = 0x12345678, r = one - 1;
    CHECK((x << r | x >> (32 - r)) == x);
}

KERNEL(floats_outside_an_integer) {
    float f = one;
    CHECK((unsigned char)(300 * f) == 44 && (signed char)(200 * f) == -56 && (short)(70000 * f) == 4464);
    CHECK((int)(f * INFINITY) == INT_MAX && (int)(-1e20f * f) == INT_MIN && (unsigned)(-f) == 0);
    CHECK((int)(f * NAN) == 0 && (long long)(f * NAN) == LLONG_MIN && (int)(one * (double)NAN) == INT_MIN);
}

// nvcc's optimiser does not keep to this, so main leaves it out.
KERNEL(known_operands_change_nothing) {
    int n = 32;
    float large = 300, endless = INFINITY;
    CHECK(n == 32 * one && (1u << n) - 1 == 0xffffffff && 0xffu >> (n + 1) == 0);
    CHECK((unsigned char)large == 44 && (int)endless == INT_MAX);
}

KERNEL(functions) {
    float f = one;
    CHECK(ilogbf(f * NAN) == INT_MIN);
    CHECK(isnan(__powf(-2 * f, 2 * f)) && isnan(__powf(f - 1, f - 1)) && powf(-2 * f, 2 * f) == 4);
    CHECK(__fdividef(1e38f * f, 2e38f * f) == 0 && __fdividef(f, 4 * f) == 0.25f);
}

int main() {
    return RUN(shift_counts_are_clamped) | RUN(floats_outside_an_integer) | RUN(functions);
}
