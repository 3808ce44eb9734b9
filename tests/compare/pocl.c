// A real OpenCL driver.
#include <stdlib.h>

#include "tests/compare/common.h"

#define BUILTINS "tests/compare/data/builtins.cl"

// PoCL 3 takes bitcode, and PoCL 6 SPIR-V.
static void require_compiled_route(TestCommand run) {
    const char *route = test_json_string(run.json, "compare.launches.0.route");
    ck_assert_msg(strcmp(route, "bitcode") == 0 || strcmp(route, "spirv") == 0, "the route is %s", route);
}

TEST(devices_are_listed_with_their_kinds) {
    TestCommand run = TEST_COMMAND(test_built("simt-run"), "--list-devices");
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, "(CPU; OpenCL on Portable Computing Language");
    ck_assert_contains(run.out, "(CPU; Vulkan on lavapipe");
}

TEST(a_launch_file_agrees_from_source) {
    TestCommand run = COMPARE("tests/compare/data/pipeline.launch", "--compare", "POCL");
    ck_assert_agrees(run);
    ck_assert_json_eq(run, "compare.device.kind", "CPU");
    ck_assert_json_eq(run, "compare.launches.1.route", "source");
    ck_assert_json_is(run, "compare.buffers.1.values", 16);
    ck_assert_contains(run.out, "time is not compared");
}

// Only our own compiler defines __SPIR__.
TEST(the_device_compiles_the_source_with_its_headers_and_options) {
    test_write("my kernels/near.h", "#define NEAR 100\n");
    test_write("other headers/far.h", "#define FAR 20\n");
    const char *path =
        test_write("my kernels/k.cl", "\xef\xbb\xbf#include \"near.h\"\r\n#include <far.h>\r\n"
                                      "kernel void k(global int *out) {\r\n"
                                      "    out[0] = NEAR + FAR + SUM;\r\n"
                                      "#ifdef __SPIR__\r\n    out[1] = out[0];\r\n#endif\r\n}");
    const char *options = test_format("-D 'SUM=1 + 2' -I '%s' -O3 -Wall", test_path("other headers"));
    TestCommand run =
        COMPARE(path, "--global", "1", "--arg", "int[2]", "--build-options", options, "--compare", "pocl");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "1 of 2 values differs\n    out[1]: simulator 123, device 0\n");
}

TEST(spirv_alone_agrees) {
    TestCommand run =
        COMPARE(spirv_file(BUILTINS, "-cl-std=CL2.0 -DNO_SUB_GROUPS"), "--kernel", "memory", "--global", "64",
                "--local", "32", "--offset", "5", "--arg", "int[68]=0,1,7,3", "--arg", "ulong[1]", "--arg",
                "float[4]=0.375", "--arg", "float[64]", "--compare", "pocl");
    ck_assert_agrees(run);
    require_compiled_route(run);
}

TEST(images_and_samplers_agree) {
    const char *path = test_write(
        "k.cl", "kernel void k(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {\n"
                "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                "    write_imagef(out, at, read_imagef(in, sampler, at + 1));\n}\n");
    TestCommand run = COMPARE(path, "--global", "8,4", "--arg", "uchar[4,8,4]=iota", "--arg",
                              "nearest,clamp-to-edge", "--arg", "float[4,8,4]", "--compare", "pocl");
    ck_assert_agrees(run);
}

TEST(recording_needs_no_compiler) {
    const char *path =
        test_write("k.cl", "typedef float real;\ntypedef struct { int a; real b; } Pair;\n"
                           "__attribute__((reqd_work_group_size(4, 1, 1)))\n"
                           "kernel void k(global Pair *out, real scale, short2 shift, local real *spare) {\n"
                           "    out[get_global_id(0)] = (Pair){get_local_id(0) + shift.y, scale};\n}\n");
#define LAUNCH \
    path, "--global", "16", "--arg", "int[32]", "--arg", "2.5", "--arg", "1,-2", "--arg", "local:16"
    setenv("SIMT_LLVM_VERSION", "999", 1);
    TestCommand run = COMPARE(LAUNCH, "--compare", "pocl", "--record", test_path("recording"));
    ck_assert_status(run, 0);
    ck_assert_json_eq(run, "compare.verdict", "recorded");
    unsetenv("SIMT_LLVM_VERSION");
    use_mock_driver();
    run = COMPARE(LAUNCH, "--replay", test_path("recording"));
    ck_assert_agrees(run);
    ck_assert_json_eq(run, "compare.device.platform", "Portable Computing Language");
}

TEST(cuda_agrees_with_its_variables_and_dynamic_shared_memory) {
    TestCommand run =
        COMPARE("tests/compare/data/blocks.cu", "--kernel", "smooth<float>", "--grid", "2", "--block", "32",
                "--shared", "128", "--variable", "weights=1,2,3,4", "--variable", "cap=5", "--arg",
                "float[64]=iota", "--arg", "int[8]", "--arg", "1.5,2", "--compare", "pocl");
    ck_assert_agrees(run);
    require_compiled_route(run);
}

TEST(empty_arrays_take_no_room_on_a_device) {
    const char *path =
        test_write("k.cu", "struct Packet { int size; char none[0]; int last; short data[]; };\n"
                           "__global__ void k(Packet *p, long long *length) {\n"
                           "    p[threadIdx.x + 1].last = 7; p[3].data[threadIdx.x] = 1;\n"
                           "    *length = 4611686018427387904 + sizeof *p; }\n");
    ck_assert_agrees(COMPARE(path, "--grid", "1", "--block", "1", "--arg", "byte[40]", "--arg", "long[1]",
                             "--expect", "length=4611686018427387912", "--compare", "pocl"));
}

TEST(assembly_agrees) {
    const char *path = test_write(
        "k.spvasm", "OpCapability Addresses\nOpCapability Kernel\n"
                    "OpMemoryModel Physical64 OpenCL\nOpEntryPoint Kernel %k \"k\"\n"
                    "%void = OpTypeVoid\n%int = OpTypeInt 32 0\n%seven = OpConstant %int 7\n"
                    "%pointer = OpTypePointer CrossWorkgroup %int\n%type = OpTypeFunction %void %pointer\n"
                    "%k = OpFunction %void None %type\n%out = OpFunctionParameter %pointer\n"
                    "%entry = OpLabel\nOpStore %out %seven\nOpReturn\nOpFunctionEnd\n");
    ck_assert_agrees(COMPARE(path, "--global", "1", "--arg", "int[1]", "--compare", "pocl"));
}
