// Call stacks in findings, cycles by call, and modules that have no lines.
#include "tests/support/command.h"

static const char helpers[] = "float at(global float *p, int i) { return p[i]; }\n"
                              "void put(local float *p, int i) { p[i] = i; }\n"
                              "float get(local float *p, int i) { return p[i]; }\n"
                              "kernel void edges(global float *a, global float *out) {\n"
                              "    int i = get_global_id(0);\n"
                              "    float left = at(a, i - 1);\n"
                              "    float right = at(a, i + 1);\n"
                              "    out[i] = left + right;\n"
                              "}\n"
                              "kernel void racy(global float *a, global float *out) {\n"
                              "    local float tile[64];\n"
                              "    int i = get_local_id(0);\n"
                              "    put(tile, i);\n"
                              "    out[i] = get(tile, 63 - i);\n"
                              "    out[i] += get(tile, i ^ 32);\n"
                              "}\n"
                              "kernel void strided(global float *a, global float *out) {\n"
                              "    int i = get_global_id(0);\n"
                              "    float near = at(a, i);\n"
                              "    out[i] = near + at(a + 64, 32 * i);\n"
                              "}\n";

#define RUN_HELPERS(kernel, buffer, ...)                                                              \
    TEST_SIMT_RUN(test_write("k.cl", helpers), "--kernel", kernel, "--global", "64", "--local", "64", \
                  "--arg", buffer, "--arg", "float[64]", __VA_ARGS__)

static size_t count_of(json_t *root, const char *path) {
    return json_array_size(test_json(root, path));
}

// Without checks, the optimised build finds them, through LLVM's inliner.
TEST_TIMES(two_faults_through_one_helper_are_two_findings, 2) {
    TestCommand run = RUN_HELPERS("edges", "float[64]", _i ? "--no-check" : "--no-timing");
    ck_assert_uint_eq(count_of(run.json, "findings"), 2);
    ck_assert_contains(run.err, ", where edges calls at\n    6 |     float left");
    ck_assert_contains(run.err, ", where edges calls at\n    7 |     float right");
    ck_assert_contains(test_json_string(run.json, "findings.1.message"), "a[64]");
    ck_assert_double_eq(test_json_number(run.json, "findings.1.line"), 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.1.function"), "at");
    ck_assert_uint_eq(count_of(run.json, "findings.1.stack"), 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.1.stack.0.function"), "edges");
    ck_assert_double_eq(test_json_number(run.json, "findings.1.stack.0.line"), 7);
}

TEST(both_sides_of_a_race_have_stacks) {
    TestCommand run = RUN_HELPERS("racy", "float[64]", "--sarif", test_path("k.sarif"));
    ck_assert_uint_eq(count_of(run.json, "findings"), 2);
    ck_assert_contains(run.err, "where racy calls put\n   13 |");
    json_t *results = test_json(test_json_file(test_path("k.sarif")), "runs.0.results");
    for (unsigned i = 0; i < 2; i++) {
        json_t *finding = json_array_get(test_json(run.json, "findings"), i),
               *result = json_array_get(results, i);
        ck_assert_double_eq(test_json_number(finding, "stack.0.line"), 14 + i);
        ck_assert_double_eq(test_json_number(finding, "other.stack.0.line"), 13);
        ck_assert_str_eq(test_json_string(result, "stacks.0.frames.0.location.logicalLocations.0.name"),
                         "get");
        ck_assert_double_eq(
            test_json_number(result, "stacks.0.frames.1.location.physicalLocation.region.startLine"), 14 + i);
        ck_assert_double_eq(
            test_json_number(result, "stacks.1.frames.1.location.physicalLocation.region.startLine"), 13);
    }
}

TEST(a_suppression_names_the_helpers_line_or_one_call) {
    ck_assert_contains(RUN_HELPERS("edges", "float[64]", "--suppress", "out-of-bounds:1").out,
                       "No findings (2 suppressed)");
    TestCommand run = RUN_HELPERS("edges", "float[64]", "--suppress", "out-of-bounds:k.cl:6");
    ck_assert_contains(run.out, "1 error (1 suppressed)");
    ck_assert_double_eq(test_json_number(run.json, "findings.0.stack.0.line"), 7);
}

static unsigned occurrences(const char *text, const char *part) {
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(a_bug_in_a_helper_with_many_callers_does_not_flood_the_report) {
    const char *text = "int past(global int *p) { return p[1]; }\nkernel void k(global int *p) {\n";
    for (int i = 0; i < 40; i++)
        text = test_format("%s    p[0] += past(p);\n", text);
    TestCommand run =
        TEST_SIMT_RUN(test_write("k.cl", test_format("%s}\n", text)), "--global", "1", "--arg", "int[1]");
    ck_assert_uint_eq(occurrences(run.err, "error: "), 3);
    ck_assert_contains(run.err, "note: the same error through 37 more calls, from lines 6, 7, 8,");
    ck_assert_uint_eq(count_of(run.json, "findings"), 40);
}

TEST(a_deep_stack_keeps_its_ends) {
    const char *text = "int f0(global int *p) { return p[1]; }\n";
    for (int i = 1; i < 20; i++)
        text = test_format("%sint f%d(global int *p) { return f%d(p); }\n", text, i, i - 1);
    text = test_format("%skernel void k(global int *p) { *p = f19(p); }\n", text);
    TestCommand run = TEST_SIMT_RUN(test_write("k.cl", text), "--global", "1", "--arg", "int[1]");
    ck_assert_contains(run.err, "where f7 calls f6\n");
    ck_assert_contains(run.err, "= from: 12 more calls\n");
    ck_assert_contains(run.err, "where k calls f19\n");
    ck_assert_uint_eq(count_of(run.json, "findings.0.stack"), 20);
}

TEST(each_call_of_a_helper_has_its_own_cost) {
    TestCommand run = RUN_HELPERS("strided", "float[4096]", "--annotate");
    ck_assert_status(run, 0);
    json_t *launch = test_json(run.json, "launches.0");
    ck_assert_uint_eq(count_of(launch, "calls"), 2);
    ck_assert_str_eq(test_json_string(launch, "calls.0.function"), "at");
    ck_assert_double_eq(test_json_number(launch, "calls.0.line"), 19);
    ck_assert_double_eq(test_json_number(launch, "calls.0.sectors"), 8);
    ck_assert_double_eq(test_json_number(launch, "calls.1.line"), 20);
    ck_assert_double_eq(test_json_number(launch, "calls.1.sectors"), 64);
    ck_assert_double_eq(test_json_number(launch, "lines.0.sectors"), 72);
    ck_assert_contains(run.out, "at, called on line 20: 32 sectors a request, where 4 would do");
    ck_assert_uint_eq(occurrences(run.out, "-> at, in all"), 2);
}

// A race between two functions, in a module that has their names and nothing else of its source.
static const char bare_module[] =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 64 1 1\nOpName %bump \"bump(\"\n"
    "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n"
    "%ptr = OpTypePointer Workgroup %uint\n%count = OpVariable %ptr Workgroup\n"
    "%main = OpFunction %void None %fn\n%1 = OpLabel\nOpStore %count %one\n%2 = OpFunctionCall %void %bump\n"
    "OpReturn\nOpFunctionEnd\n"
    "%bump = OpFunction %void None %fn\n%3 = OpLabel\n%4 = OpLoad %uint %count\n%5 = OpIAdd %uint %4 %one\n"
    "OpStore %count %5\nOpReturn\nOpFunctionEnd\n";

TEST(a_module_without_lines_is_placed_by_instructions_and_calls) {
    ck_assert_status(TEST_COMMAND("spirv-as", "--target-env", "spv1.3", test_write("k.spvasm", bare_module),
                                  "-o", test_path("k.spv")),
                     0);
    TestCommand run = TEST_SIMT_RUN(test_path("k.spv"), "--global", "64", "--annotate", "--disassemble");
    ck_assert_contains(run.err, " at instruction ");
    ck_assert_contains(run.err, "; the module has no line numbers\n");
    ck_assert_contains(run.err, "k.spv, where main calls bump\n");
    ck_assert_contains(run.out, "-> bump, in all");
    const char *all = test_format("%s%s", run.out, run.err);
    ck_assert_msg(!strstr(all, "line 0") && !strstr(all, ":0:"), "%s", all);
}
