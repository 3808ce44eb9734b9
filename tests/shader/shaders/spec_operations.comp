#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Each check is an operation on specialisation constants, held against the same operation on variables.
layout(local_size_x_id = 9) in;
layout(constant_id = 0) const uint U = 4;
layout(constant_id = 1) const int I = 3;
layout(constant_id = 2) const bool B = false;
layout(constant_id = 3) const float F = 1.5;
layout(constant_id = 4) const int64_t L = 1;
layout(constant_id = 5) const uint8_t S = uint8_t(1);
layout(binding = 0) buffer Out { uint failed, count; };

#define CHECK(type, expression) { \
        const type folded = expression(U, I, B, F, L, S); \
        count++; \
        if (folded != expression(u, i, b, f, l, s)) failed = __LINE__; }

#define WIDEN(U, I, B, F, L, S) (uint64_t(U) + uint64_t(I) + uint64_t(S) + uint64_t(B))
#define SIGNS(U, I, B, F, L, S) (int64_t(U) - int64_t(I) * int64_t(S) + L)
#define NARROW(U, I, B, F, L, S) (uint(uint16_t(U)) + uint(int8_t(I)) + uint(L) + uint(int16_t(S)))
#define DIVIDE(U, I, B, F, L, S) (I / 2 + I % 5 + int(U / 3u + U % 7u) + -I)
#define BITS(U, I, B, F, L, S) ((~U ^ U << 3 | U >> 2 & 255u) + uint(I >> 1))
#define LOGIC(U, I, B, F, L, S) (!B || bool(U) && (I < 0 ^^ U >= 9u) && B == (L != 0) && bool(S))
#define CHOOSE(U, I, B, F, L, S) (B ? ivec2(I, 1) : ivec2(2, U))
#define VECTOR(U, I, B, F, L, S) (u64vec2(uvec3(U, 1, S).zx) + u64vec2(ivec2(I).y))
#define FLOATS(U, I, B, F, L, S) (double(F))
#define HALVES(U, I, B, F, L, S) (float(float16_t(F)))
#define TRUTHS(U, I, B, F, L, S) (uvec2(bvec2(ivec2(I, 0))) + gl_WorkGroupSize.xy)

shared uint sized[uint(uint64_t(S) + 1ul)];

void main() {
    uint u = U; int i = I; bool b = B; float f = F; int64_t l = L; uint8_t s = S;
    CHECK(uint64_t, WIDEN)
    CHECK(int64_t, SIGNS)
    CHECK(uint, NARROW)
    CHECK(int, DIVIDE)
    CHECK(uint, BITS)
    CHECK(bool, LOGIC)
    CHECK(ivec2, CHOOSE)
    CHECK(u64vec2, VECTOR)
    CHECK(double, FLOATS)
    CHECK(float, HALVES)
    CHECK(uvec2, TRUTHS)
    if (sized.length() != s + 1u) failed = __LINE__;
}
