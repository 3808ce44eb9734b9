// Shaders that glslang compiles wrongly or into invalid SPIR-V, and those with unusual layouts. Each also
// runs on lavapipe, which is given only what has passed validation.
#include "tests/support/command.h"

#define RUN_AND_COMPARE(...) \
    ck_assert_status(TEST_SIMT_RUN(__VA_ARGS__, "--grid", "1", "--compare", "lavapipe"), 0)

TEST(hlsl_has_the_meaning_of_2021) {
    RUN_AND_COMPARE("tests/shader/shaders/hlsl_2021.hlsl", "--arg", "int[8]=1,2,3,4,5,6,7,8", "--arg",
                    "int[8]=1,2,3,4,5,6,7,8", "--arg", "uint[1]", "--expect", "failed=0");
}

TEST(hlsl_is_rewritten_where_glslang_would_lose_its_meaning) {
    RUN_AND_COMPARE("tests/shader/shaders/hlsl_rewritten.hlsl", "--arg", "float[8]=iota", "--arg", "uint[1]",
                    "--arg", "uint[3]", "--expect", "failed=0");
}

TEST(a_shaders_own_mul_leaves_the_built_in_one_alone) {
    const char *text =
        "RWStructuredBuffer<float> v; struct Q { float w; };\n"
        "Q mul(Q a, Q b) { a.w *= b.w; return a; }\n"
        "[numthreads(1, 1, 1)] void main() { Q q = {v[0]}; float2x2 m = float2x2(1, 2, 3, v[0]);\n"
        "    v[0] = mul(q, q).w; v[1] = mul(m, m)[0][1]; }\n";
    RUN_AND_COMPARE(test_write("k.hlsl", text), "--arg", "float[2]=4", "--expect", "v=16,10");
}

TEST(a_rewritten_header_keeps_its_path_and_lines) {
    test_write("größe.hlsli", "RWStructuredBuffer<int> v;\nvoid f() {\n    v[3] *= 0.5;\n}\n");
    const char *text = "#include \"größe.hlsli\"\n[numthreads(1, 1, 1)] void main() { f(); }\n";
    TestCommand run = TEST_SIMT_RUN(test_write("k.hlsl", text), "--grid", "1", "--arg", "int[1]");
    ck_assert_contains(run.err, "größe.hlsli:3: error: read of v[3]");
}

TEST(hlsl_passes_every_resource_to_functions) {
    RUN_AND_COMPARE("tests/shader/shaders/resources.hlsl", "--arg", "uint[3]=4,5,6", "--arg",
                    "float[1,2,1]=8,9", "--arg", "uint[4]", "--arg", "uint[2]=1", "--arg", "uint[1,2,1]=1",
                    "--arg", "uint[3]", "--arg", "nearest,normalized,clamp-to-edge", "--arg", "uint[1]=1",
                    "--expect", "results=5,3,4,9", "--expect", "bytes=1,6", "--expect", "queue=0,7,8");
}

static const char *const refused_hlsl[][2] = {
    {"w[0] = i ? (f(), 1) : 2;", "k.hlsl:3: a ?: with side effects"},
    {"i > 0 ? f() : f();", "k.hlsl:3: a ?: with side effects"},
    {"int3 n; w[0] = modf(float2(i, 1), n.zx).x;", "k.hlsl:3: modf into a swizzle of integers"},
    {"put(v[1], 1);",
     "k.hlsl:3: an element of an array of buffers as a function's argument is not supported"},
};

TEST_EACH(what_glslang_loses_is_refused, refused_hlsl) {
    const char *text = test_format("RWStructuredBuffer<int> v[2], w; void f() { w[1]++; }\n"
                                   "void put(RWStructuredBuffer<int> to, int x) { to[0] = x; }\n"
                                   "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { %s }\n",
                                   refused_hlsl[_i][0]);
    TestCommand run =
        TEST_SIMT_RUN(test_write("k.hlsl", text), "--grid", "1", "--arg", "int[2]", "--arg", "int[2]");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refused_hlsl[_i][1]);
}

TEST(an_hlsl_kernel_may_come_from_the_preprocessor) {
    test_write("body.hlsli",
               "RWStructuredBuffer<int> v;\n#if FAST\n[numthreads(1, 1, 1)] void old() { v[0] = 1; }\n"
               "#else\n[numthreads(1, 1, 1)] void NAME() { v[0] = 2; }\n#endif\n");
    RUN_AND_COMPARE(test_write("k.hlsl", "#define NAME fill\n#include \"body.hlsli\"\n"), "--arg", "int[1]",
                    "--expect", "v=2");
}

TEST(parts_of_row_major_matrices_are_loaded_and_stored) {
    RUN_AND_COMPARE("tests/shader/shaders/row_major.comp", "--arg", "float[52]=iota", "--arg", "float[8]",
                    "--arg", "1,2,3,4", "--arg", "1", "--expect", "seen=2,6,31,33,35,45,49,4", "--expect",
                    "Matrices[1]=-1", "--expect", "Matrices[5]=-2", "--expect", "Matrices[16]=-4", "--expect",
                    "Matrices[20]=-3");
}

TEST(a_row_of_an_hlsl_matrix_is_read) {
    const char *text =
        "cbuffer C : register(b0) { float4x4 m; }; RWStructuredBuffer<float4> o : register(u0);\n"
        "[numthreads(1, 1, 1)] void main() { o[0] = m[3]; }\n";
    RUN_AND_COMPARE(test_write("k.hlsl", text), "--arg", "float[16]=iota", "--arg", "float[4]", "--expect",
                    "o=3,7,11,15");
}

TEST(operations_on_specialisation_constants_are_folded) {
    RUN_AND_COMPARE("tests/shader/shaders/spec_operations.comp", "--arg", "uint[2]", "--expect", "Out=0,11");
    RUN_AND_COMPARE("tests/shader/shaders/spec_operations.comp", "--arg", "uint[2]", "--expect", "Out=0,11",
                    "--constant", "U=4294967290", "--constant", "I=-200", "--constant", "B=1", "--constant",
                    "F=0.375", "--constant", "L=-5000000000", "--constant", "S=200");
    // Vulkan lets a device round to half either way, so this is not compared.
    ck_assert_status(TEST_SIMT_RUN("tests/shader/shaders/spec_operations.comp", "--grid", "1", "--arg",
                                   "uint[2]", "--expect", "Out=0,11", "--constant", "F=0.3"),
                     0);
}

static const char uniforms[] =
    "layout(location = 0)\nuniform highp float scale = 2, given, /* ; */ shift = 3;\n"
    "uniform vec2[2] pairs = {vec2(4, 5), vec2(6, 7)};\n";

TEST_TIMES(loose_uniforms_keep_their_initial_values, 2) {
    test_write("uniforms.h", uniforms);
    const char *path = test_write(
        "k.comp", test_format("#version 450\n%sbuffer Out { float o[]; };\nvoid main() {\n"
                              "    o[0] = scale * given + shift + pairs[1].x; o[1] = __LINE__; }\n",
                              _i ? "#include \"uniforms.h\"\n\n\n" : uniforms));
    RUN_AND_COMPARE(path, "--arg", "float[2]=10", "--arg", "float[2]=10", "--expect", "o=29,7");
    RUN_AND_COMPARE(path, "--arg", "float[2]=10", "--arg", "float[2]=10", "--constant", "scale=3", "--expect",
                    "o=39,7");
    ck_assert_contains(TEST_SIMT_RUN(path, "--grid", "1", "--arg", "float[1]", "--arg", "float[1]").err,
                       "k.comp:7");
}

TEST(an_array_of_descriptors_needs_blocks) {
    const char *text =
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"\n"
        "%void = OpTypeVoid %signature = OpTypeFunction %void %int = OpTypeInt 32 0 %two = OpConstant %int "
        "2\n"
        "%cell = OpTypeStruct %int %cells = OpTypeArray %cell %two %to = OpTypePointer StorageBuffer %cells\n"
        "%pair = OpVariable %to StorageBuffer\n"
        "%main = OpFunction %void None %signature %entry = OpLabel OpReturn OpFunctionEnd\n";
    TestCommand run = TEST_SIMT_RUN(test_write("k.spvasm", text), "--list");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "'pair' lack the decoration Block");
}

TEST(unused_hlsl_resources_get_bindings_of_their_own) {
    const char *text = "RWStructuredBuffer<int> a; RWStructuredBuffer<int> b; RWStructuredBuffer<int> c;\n"
                       "[numthreads(1, 1, 1)] void main() { c[0] = 3; }\n";
    RUN_AND_COMPARE(test_write("k.hlsl", text), "--arg", "int[1]", "--arg", "int[1]", "--arg", "int[1]",
                    "--expect", "c=3");
}

static const char *const addressing_modes[] = {"clamp-to-edge", "clamp", "repeat", "mirrored-repeat"};

TEST_EACH(gathers_agree_with_lavapipe, addressing_modes) {
    const char *text =
        "#version 450\nlayout(local_size_x = 16) in;\n"
        "layout(binding = 0) uniform sampler2D image; layout(binding = 1) buffer Out { vec4 o[]; };\n"
        "const ivec2 offsets[] = {ivec2(0), ivec2(2, 1), ivec2(-1, 0), ivec2(1, -2)};\n"
        "void main() { uint i = gl_LocalInvocationIndex; vec2 at = vec2(0.23 * i - 1.7, 1.52 - 0.2 * i);\n"
        "    o[3 * i] = textureGather(image, at); o[3 * i + 1] = textureGatherOffset(image, at, ivec2(1, "
        "-1), 1);\n"
        "    o[3 * i + 2] = textureGatherOffsets(image, at, offsets, 1); }\n";
    RUN_AND_COMPARE(test_write("k.comp", text), "--arg", "float[3,4,2]=iota", "--arg",
                    test_format("nearest,normalized,%s", addressing_modes[_i]), "--arg", "float[192]");
}
