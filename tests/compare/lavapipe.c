// A real Vulkan driver.
#include <stdlib.h>

#include "tests/compare/common.h"

TEST(every_kind_of_binding_agrees) {
    TestCommand run =
        COMPARE("tests/compare/data/bindings.comp", "--global", "8,4", "--constant", "0=2", "--constant",
                "shift=-7", "--constant", "doubles=1", "--arg", "float[32]", "--arg", "float[32]=random",
                "--arg", "float[4]=iota", "--arg", "uchar[4,8,4]", "--arg", "uchar[4,8,4]=iota", "--arg",
                "nearest,normalized,repeat", "--arg", "float[32]=iota", "--arg", "1.5", "--arg",
                "float[32]=iota", "--compare", "lavapipe");
    ck_assert_agrees(run);
    ck_assert_json_eq(run, "compare.device.api", "Vulkan");
    ck_assert_json_eq(run, "compare.device.kind", "CPU");
}

static const char *write_shader(const char *extension, const char *type, const char *statement) {
    return test_write("k.comp",
                      test_format("#version 450\n#extension %s : require\nlayout(local_size_x = 32) in;\n"
                                  "layout(binding = 0) buffer Values { %s x[]; };\n"
                                  "void main() { uint i = gl_GlobalInvocationID.x; %s; }\n",
                                  extension, type, statement));
}

TEST(the_simulator_takes_the_devices_sub_group_width) {
    const char *path = write_shader("GL_KHR_shader_subgroup_arithmetic", "int", "x[i] = subgroupAdd(x[i])");
    TestCommand run = COMPARE(path, "--global", "64", "--arg", "int[64]=iota", "--compare", "cpu");
    ck_assert_agrees(run);
    ck_assert_contains(run.out, "simulated with the device's warp_size");
    run =
        COMPARE(path, "--global", "64", "--arg", "int[64]=iota", "--compare", "cpu", "--set", "warp_size=32");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "on the device but 32 in the simulator");
}

TEST(a_missing_feature_is_named) {
    const char *path = write_shader("GL_EXT_shader_atomic_float", "double", "atomicAdd(x[0], 1.0lf)");
    TestCommand run = COMPARE(path, "--global", "32", "--arg", "double[1]", "--compare", "lavapipe");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "needs the feature shaderBufferFloat64AtomicAdd, which the device lacks");
}

TEST(hlsl_agrees_and_replays_without_a_driver) {
    const char *path = test_write("k.hlsl", "RWStructuredBuffer<float> x;\n[numthreads(8, 1, 1)]\n"
                                            "void halve(uint3 id : SV_DispatchThreadID) { x[id.x] /= 2; }\n");
#define LAUNCH path, "--kernel", "halve", "--global", "16", "--arg", "float[16]=iota"
    ck_assert_agrees(COMPARE(LAUNCH, "--compare", "lavapipe", "--record", test_path("recording")));
    setenv("VK_ICD_FILENAMES", test_path("none.json"), 1);
    ck_assert_agrees(COMPARE(LAUNCH, "--replay", test_path("recording")));
    TestCommand run = COMPARE(LAUNCH, "--compare", "lavapipe");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "no device matches 'lavapipe'; no driver offers any");
}

// Each is far past what any version of lavapipe allows.
static const struct {
    const char *declarations, *statement, *groups, *limit;
} excesses[] = {
    {"", "", "70000", "(maxComputeWorkGroupCount)"},
    {"shared uint cells[12000];", "cells[x[0]] = 1; x[0] = cells[x[0]]", "1", "(maxComputeSharedMemorySize)"},
    {"layout(set = 40) buffer Far { uint y; };", "y = 1", "1", "(maxBoundDescriptorSets)"},
    {"layout(binding = 1, r32ui) uniform uimage1D line;", "x[0] = imageSize(line)", "1",
     "(maxImageDimension1D)"},
    {"layout(push_constant) uniform Push { layout(offset = 4096) uint y; };", "x[0] = y", "1",
     "(maxPushConstantsSize)"},
};

TEST_EACH(a_limit_of_the_device_is_named, excesses) {
    static const char *const second_arguments[] = {NULL, NULL, "uint[1]", "uint[100000,1]", "1"};
    const char *path =
        test_write("k.comp", test_format("#version 450\nlayout(binding = 0) buffer B { uint x[]; };\n"
                                         "%s\nvoid main() { %s; }\n",
                                         excesses[_i].declarations, excesses[_i].statement));
    TestCommand run = TEST_SIMT_RUN(path, "--grid", excesses[_i].groups, "--compare", "lavapipe", "--arg",
                                    "uint[1]", second_arguments[_i] ? "--arg" : NULL, second_arguments[_i]);
    ck_assert_status(run, 2);
    ck_assert_problem(run, excesses[_i].limit);
}

TEST(one_buffer_may_have_two_declarations) {
    const char *path = test_write("k.comp", "#version 450\nlayout(binding = 0) buffer A { uint a[]; };\n"
                                            "layout(binding = 0) buffer B { uvec2 b[]; };\n"
                                            "void main() { a[0] = b[1].y; }\n");
    ck_assert_agrees(COMPARE(path, "--grid", "1", "--buffer", "x=uint[4]=iota", "--arg", "x", "--arg", "x",
                             "--compare", "lavapipe"));
}

static const char *write_old_assembly(const char *binding) {
    static const char rest[] =
        "OpDecorate %block BufferBlock OpMemberDecorate %block 0 Offset 4 OpDecorate %out DescriptorSet 0\n"
        "%void = OpTypeVoid %signature = OpTypeFunction %void %int = OpTypeInt 32 1\n"
        "%block = OpTypeStruct %int %pointer = OpTypePointer Uniform %block %out = OpVariable %pointer "
        "Uniform\n"
        "%seven = OpConstant %int 7 %contents = OpConstantComposite %block %seven\n"
        "%main = OpFunction %void None %signature %entry = OpLabel OpStore %out %contents OpReturn "
        "OpFunctionEnd\n";
    return test_write("k.spvasm",
                      test_format("OpCapability Shader OpMemoryModel Logical GLSL450\n"
                                  "OpEntryPoint GLCompute %%main \"main\" %%out\n"
                                  "OpExecutionMode %%main LocalSize 1 1 1 OpSource Slang 1 %s\n%s",
                                  binding, rest));
}

// The simulator needs no binding, but Vulkan does.
TEST(a_driver_gets_only_what_is_valid_for_it) {
    ck_assert_agrees(COMPARE(write_old_assembly("OpDecorate %out Binding 0"), "--grid", "1", "--arg",
                             "int[2]", "--compare", "lavapipe"));
    TestCommand run =
        COMPARE(write_old_assembly(""), "--grid", "1", "--arg", "int[2]", "--compare", "lavapipe");
    ck_assert_status(run, 2);
    ck_assert_problem(run, "the module breaks a rule of Vulkan on this device");
}
