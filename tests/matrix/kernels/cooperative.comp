// Cooperative matrices, checked against loops. One work-group of one sub-group runs the case `which`, and adds to
// `counts` how many elements were right and how many wrong. Debian 12's glslang lacks the extension, so the tests also have
//
//     glslangValidator -V --target-env vulkan1.1 -g cooperative.comp -o cooperative.spv      # from glslang 15.2
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x_id = 0, local_size_x = 32) in;
layout(constant_id = 1) const int M = 16;
layout(constant_id = 2) const int N = 16;
layout(constant_id = 3) const int K = 16;
layout(binding = 0) buffer Counts { int counts[2]; };
layout(push_constant) uniform Case { int which; };

const int STRIDE = 48, ROWS = gl_CooperativeMatrixLayoutRowMajor, COLUMNS = gl_CooperativeMatrixLayoutColumnMajor;
shared float16_t halves[2][32 * STRIDE];
shared int8_t bytes[32 * STRIDE];
shared uvec4 quads[32 * STRIDE / 16];
shared float floats[32 * STRIDE];
shared int ints[32 * STRIDE];

#define A(type) coopmat<type, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define B(type) coopmat<type, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define C(type) coopmat<type, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
#define EACH(rows, columns) \
    for (int at = int(gl_LocalInvocationIndex), i, j; i = at / columns, j = at % columns, i < rows; at += int(gl_WorkGroupSize.x))
#define CHECK(rows, columns, condition) \
    barrier(); \
    EACH(rows, columns) atomicAdd(counts[(condition) ? 0 : 1], 1)

int a(int i, int j) { return (i * 7 + j * 3 + i * j) % 11 - 5; }
int b(int i, int j) { return (i * 5 + j + i * j * 2) % 7 - 3; }
// The same as unsigned bytes, of which `quads` holds 16 in each element.
uint word(int i, int j) { return uint(pack32(i8vec4(b(i, j), b(i, j + 1), b(i, j + 2), b(i, j + 3)))); }

int product(int i, int j, int mask) {
    int sum = 0;
    for (int k = 0; k < K; k++)
        sum += a(i, k) * (b(k, j) & mask);
    return sum;
}

C(float) twice(C(float) x) { return x + x; }

void main() {
    EACH(32, STRIDE) {
        halves[0][at] = float16_t(a(i, j));
        halves[1][at] = float16_t(which == 1 ? b(j, i) : b(i, j));
        bytes[at] = int8_t(a(i, j));
        floats[at] = i - j;
        if (j % 16 == 0)
            quads[at / 16] = uvec4(word(i, j), word(i, j + 4), word(i, j + 8), word(i, j + 12));
    }
    barrier();
    A(float16_t) left;
    B(float16_t) right;
    A(int8_t) left_bytes;
    B(uint8_t) right_bytes;
    C(float) sum;
    coopMatLoad(left, halves[0], 0, STRIDE, ROWS);
    if (which == 1)
        coopMatLoad(right, halves[1], 0, STRIDE, COLUMNS);
    else
        coopMatLoad(right, halves[1], 0, STRIDE, ROWS);
    coopMatLoad(left_bytes, bytes, 0, STRIDE, ROWS);
    coopMatLoad(right_bytes, quads, 0, STRIDE / 16, ROWS);
    coopMatLoad(sum, floats, 0, STRIDE, ROWS);
    barrier();

    if (which == 0) {
        coopMatStore(coopMatMulAdd(left, right, sum), floats, 0, STRIDE, COLUMNS);
        CHECK(M, N, floats[j * STRIDE + i] == product(i, j, -1) + i - j);
    } else if (which == 1) {
        coopMatStore(coopMatMulAdd(left, right, C(float16_t)(2)), halves[0], 8, STRIDE, ROWS);
        CHECK(M, N, halves[0][8 + i * STRIDE + j] == float16_t(product(i, j, -1) + 2));
    } else if (which == 2) {
        coopMatStore(coopMatMulAdd(left_bytes, right_bytes, C(int)(sum)) * 3, ints, 0, STRIDE, ROWS);
        CHECK(M, N, ints[i * STRIDE + j] == 3 * (product(i, j, 255) + i - j));
    } else if (which == 3) { // conversions keep each element in its place
        sum = coopMatMulAdd(A(float16_t)(left_bytes), B(float16_t)(B(int8_t)(right)), C(float)(0));
        coopMatStore(C(int8_t)(C(int)(sum) / C(int)(8)), bytes, 0, STRIDE, COLUMNS);
        CHECK(M, N, bytes[j * STRIDE + i] == int8_t(product(i, j, -1) / 8));
    } else if (which == 4) {
        C(float) list[2];
        list[0] = twice(sum);
        list[1] = -sum * 0.5;
        for (int i = 0; i < sum.length(); i++)
            list[which % 2][i] = max(list[0][i], 0);
        coopMatStore((list[0] - list[1]) * sum / C(float)(4), floats, 0, STRIDE, ROWS);
        CHECK(M, N, floats[i * STRIDE + j] == (max(2 * (i - j), 0) + 0.5 * (i - j)) * (i - j) / 4);
    } else if (which == 5) {
        const int most = 0x7fffffff;
        left_bytes = A(int8_t)(int8_t(1));
        coopMatStore(coopMatMulAdd(left_bytes, right_bytes, C(int)(most - 1), gl_MatrixOperandsSaturatingAccumulation), ints, 0, STRIDE, ROWS);
        CHECK(M, N, ints[i * STRIDE + j] == most);
    } else if (which == 6) {
        if (gl_SubgroupInvocationID < 16)
            sum = coopMatMulAdd(left, right, sum); // part of a sub-group
        atomicAdd(counts[0], int(sum[0]));
    } else if (which == 7) {
        coopMatStore(sum, floats, 31 * STRIDE, STRIDE, ROWS); // past the end
    }
}
