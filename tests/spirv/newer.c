// Modules from compilers that are newer than the installed SPIRV-Tools. The numbers and names here are
// unassigned, or as new as possible, so that the tests mean the same with any version.
#include "tests/support/command.h"
#include "tests/support/kernel.h"

// What is added to a shader whose entry point `main` stores 7.
typedef struct {
    const char *preamble, *entry_points, *modes, *debug, *annotations, *declarations, *functions, *body;
} Additions;

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static const char *shader_with(Additions added) {
    return test_format(
        "OpCapability Shader %s\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %%main \"main\" %s\n"
        "OpExecutionMode %%main LocalSize 1 1 1 %s\n%s OpName %%out \"out\"\n"
        "OpDecorate %%block Block OpMemberDecorate %%block 0 Offset 0 %s\n"
        "%%void = OpTypeVoid %%signature = OpTypeFunction %%void %%int = OpTypeInt 32 1 "
        "%%block = OpTypeStruct %%int %%to_block = OpTypePointer StorageBuffer %%block "
        "%%to_int = OpTypePointer StorageBuffer %%int %%out = OpVariable %%to_block StorageBuffer "
        "%%zero = OpConstant %%int 0 %%seven = OpConstant %%int 7 %s\n%s\n"
        "%%main = OpFunction %%void None %%signature %%entry = OpLabel %%at = OpAccessChain %%to_int %%out "
        "%%zero\n"
        "%s\nOpStore %%at %%seven OpReturn OpFunctionEnd\n",
        or_empty(added.preamble), or_empty(added.entry_points), or_empty(added.modes), or_empty(added.debug),
        or_empty(added.annotations), or_empty(added.declarations), or_empty(added.functions),
        or_empty(added.body));
}

static TestCommand run_kernel(const char *path, const char *kernel) {
    return TEST_SIMT_RUN(path, "--kernel", kernel, "--grid", "1", "--arg", "int[1]", "--expect", "out=7");
}

static TestCommand run_main(Additions added) {
    return run_kernel(test_write("k.spvasm", shader_with(added)), "main");
}

#define FUNCTION(name, body)                                                                    \
    "%" name " = OpFunction %void None %signature %" name "_entry = OpLabel " body " OpReturn " \
    "OpFunctionEnd "

// A word after ! is taken as it is; 0x3ea60 starts an instruction of three words with the opcode 60000.
static const Additions harmless[] = {
    {.debug = "OpSource Slang 1"},
    {.debug = "OpSource Klingon 1"},
    {.debug = "OpSource !9000 1"},
    {.preamble = "OpCapability TelepathyKHR OpCapability !9000 OpExtension \"SPV_KHR_telepathy\""},
    {.preamble = "OpCapability FloatControls2 OpExtension \"SPV_KHR_float_controls2\"",
     .modes = "OpExecutionMode %main MaximallyReconvergesKHR OpExecutionModeId %main !6028 %int %zero",
     .annotations = "OpDecorate %at FPFastMathMode AllowTransform OpDecorate %at !6442 0 0"},
    {.preamble = "OpCapability !5288 OpExtension \"SPV_KHR_compute_shader_derivatives\""},
    {.preamble = "%set = OpExtInstImport \"NonSemantic.Future\"",
     .debug = "OpName %note \"note\"",
     .body = "%note = OpExtInstWithForwardRefsKHR %void %set 7 %later %later = OpExtInst %void %set 8"},
    {.preamble = "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"",
     .body = "%a = OpExtInst %void %set DebugFuture %zero %b = OpExtInst %void %set 9000 %a"},
    {.preamble = "%set = OpExtInstImport \"Future.std\"",
     .functions = FUNCTION("f", "%r = OpExtInst %int %set Guess %zero")},
    {.body = "OpSelectionMerge %next !0x4000 OpSwitch %zero %next %next = OpLabel"},
    {.body = "OpBranch %loop %loop = OpLabel OpLoopMerge %next %again Hurry 3 OpBranch %next "
             "%again = OpLabel OpBranch %loop %next = OpLabel"},
    {.debug = "OpName %r \"r\" OpName %f \"f\"",
     .functions =
         FUNCTION("f", "%r = OpGuess %int Wildly %s = OpIAdd %int %r %r OpSwitch %r %x 1 %x %x = OpLabel")
             FUNCTION("g", "%c = OpFunctionCall %void %f")},
    {.debug = "OpName %r \"r\"", .functions = FUNCTION("f", "!0x3ea60 %int %r %s = OpIAdd %int %r %r")},
    {.annotations = "OpDecorate %v BuiltIn Weather OpDecorate %t ArrayStride 4",
     .declarations =
         "%t = OpTypeTensorKHR %int %p = OpTypePointer Private %t %u = OpVariable %p Private "
         "%c = OpConstantGuess %int %d = OpSpecConstantOp %int IAdd %c %c %a = OpTypeArray %int %d "
         "%f8 = OpTypeFloat 8 Float8E9M9 %one = OpConstant %f8 1 %two = OpTypeVector %f8 2 "
         "%q = OpTypePointer Cloud %int %i = OpTypePointer Input %int %v = OpVariable %i Input"},
    {.declarations = "!0x3ea60 %t %int %p = OpTypePointer Private %t %u = OpVariable %p Private"},
    {.entry_points = "OpEntryPoint WeatherKHR %f \"f\"",
     .modes = "OpExecutionMode %f OriginUpperLeft",
     .functions = FUNCTION("f", "")},
    {.modes = "OpExecutionMode %main RoundingModeRTZ 16"},
};

TEST_EACH(what_has_no_bearing_is_passed_over, harmless) {
    TestCommand run = run_main(harmless[_i]);
    ck_assert_status(run, 0);
    ck_assert_lacks(run.err, "warning");
}

static const struct {
    const char *message;
    Additions added;
} lacked[] = {
    {"10: OpGuess is not supported", {.body = "%r = OpGuess %int"}},
    {"the opcode 60000 is not supported; the module uses SPV_KHR_telepathy",
     {.preamble = "OpExtension \"SPV_KHR_telepathy\"", .body = "OpNop !0x3ea60 %int %r"}},
    {"8: OpWait is not supported",
     {.functions = FUNCTION("f", "OpWait"), .body = "%c = OpFunctionCall %void %f"}},
    {"OpTypeTensorKHR is not supported",
     {.declarations = "%t = OpTypeTensorKHR %int", .body = "%u = OpUndef %t"}},
    {"BFloat16KHR is not supported",
     {.declarations = "%t = OpTypeFloat 16 BFloat16KHR", .body = "%u = OpUndef %t"}},
    {"Gently is not supported", {.body = "%r = OpLoad %int %at Gently"}},
    {"the storage class 9000 is not supported",
     {.declarations = "%p = OpTypePointer !9000 %int", .body = "%u = OpUndef %p"}},
    {"instruction 9000 of GLSL.std.450 is not supported",
     {.preamble = "%set = OpExtInstImport \"GLSL.std.450\"", .body = "%r = OpExtInst %int %set !9000 %zero"}},
    {"Future.std", {"%set = OpExtInstImport \"Future.std\"", .body = "%r = OpExtInst %int %set 1 %zero"}},
    {"the built-in 9000 is not supported",
     {.annotations = "OpDecorate %v BuiltIn !9000",
      .declarations = "%i = OpTypePointer Input %int %v = OpVariable %i Input",
      .body = "%r = OpLoad %int %v"}},
    {"the built-in variable FragCoord is not supported",
     {.annotations = "OpDecorate %v BuiltIn FragCoord",
      .declarations = "%i = OpTypePointer Input %int %v = OpVariable %i Input",
      .body = "%r = OpLoad %int %v"}},
    {"the execution mode DenormFlushToZero is not supported",
     {.modes = "OpExecutionMode %main DenormFlushToZero 32", .declarations = "%float = OpTypeFloat 32"}},
    {"the decoration ArrayStrideIdEXT is not supported", {.annotations = "OpDecorateId %block !5124 %seven"}},
};

TEST_EACH(what_is_lacked_is_named, lacked) {
    TestCommand run = run_main(lacked[_i].added);
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, lacked[_i].message);
    ck_assert_lacks(run.err, "nvalid");
}

TEST(what_may_bear_on_results_is_ignored_with_a_warning) {
    TestCommand run = run_main((Additions){.annotations = "OpDecorate %out Sparkling"});
    ck_assert_status(run, 0);
    ck_assert_contains(run.err, "warning: the decoration Sparkling is not supported, and is ignored");
}

TEST(a_fault_beside_what_is_new_is_still_found) {
    TestCommand run =
        run_main((Additions){.debug = "OpSource Klingon 1", .body = "%r = OpFAdd %int %zero %zero"});
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "line 10: invalid SPIR-V");
    run = run_main((Additions){.preamble = "OpCapability !9000", .body = "%r = OpFAdd %int %zero %zero"});
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "FAdd");
}

static const char *binary_of_version(uint32_t version) {
    SourceOutput output = {0};
    Error error;
    frontend_module_destroy(source_load(
        &(SourceRequest){.path = test_write("k.spvasm", shader_with((Additions){0}))}, &output, &error));
    memcpy(output.code.bytes + sizeof version, (uint32_t[]){version, 0x7fff0001}, sizeof(uint32_t[2]));
    const char *path = test_write_bytes("k.spv", output.code.bytes, output.code.length);
    source_output_release(&output);
    return path;
}

TEST(a_later_minor_version_from_any_generator_runs) {
    ck_assert_status(run_kernel(binary_of_version(0x10900), "main"), 0);
    ck_assert_contains(run_kernel(binary_of_version(0x20000), "main").err, "SPIR-V 2.0 is not supported");
}
