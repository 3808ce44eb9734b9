#include "host/tools/run/probe.h"

#include <string.h>

#include "frontend/source/process.h"
#include "host/device/allocation.h"

enum { ITEMS = 4, VERSION_SECONDS = 20 };

// Each kernel has one group of four, which replaces the numbers in its buffer by their square roots. Those in
// a source language pass them through local memory, and use what versions of LLVM have differed over: a typed
// pointer, a vector of three and printf.
static const char opencl_kernel[] = "kernel void probe(global float *x) {\n"
                                    "    local float3 s[4];\n"
                                    "    size_t i = get_local_id(0);\n"
                                    "    s[3 - i] = x[3 - i];\n"
                                    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
                                    "    x[i] = sqrt(s[i].z);\n"
                                    "    printf(\"%d\", (int)i);\n"
                                    "}\n";
static const char cuda_kernel[] = "__global__ void probe(float *x) {\n"
                                  "    __shared__ float3 s[4];\n"
                                  "    int i = threadIdx.x;\n"
                                  "    s[3 - i] = make_float3(0, 0, x[3 - i]);\n"
                                  "    __syncthreads();\n"
                                  "    x[i] = sqrtf(s[i].z);\n"
                                  "    printf(\"%d\", i);\n"
                                  "}\n";
static const char ptx_kernel[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                                 ".entry _Z5probePf(.param .u64 x) {\n"
                                 "    .reg .b64 at; .reg .b32 i; .reg .f32 v;\n"
                                 "    ld.param.u64 at, [x]; mov.u32 i, %tid.x; mad.wide.u32 at, i, 4, at;\n"
                                 "    ld.f32 v, [at]; sqrt.rn.f32 v, v; st.f32 [at], v;\n"
                                 "}\n";
static const char glsl_kernel[] = "#version 450\n"
                                  "layout(local_size_x = 4) in;\n"
                                  "layout(binding = 0) buffer Numbers { float x[]; };\n"
                                  "shared float s[4];\n"
                                  "void main() {\n"
                                  "    uint i = gl_LocalInvocationID.x;\n"
                                  "    s[i ^ 1] = sqrt(x[i]);\n"
                                  "    barrier();\n"
                                  "    x[i] = s[i ^ 1];\n"
                                  "}\n";
static const char hlsl_kernel[] = "RWStructuredBuffer<float> x;\n"
                                  "groupshared float s[4];\n"
                                  "[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                                  "    s[i ^ 1] = sqrt(x[i]);\n"
                                  "    GroupMemoryBarrierWithGroupSync();\n"
                                  "    x[i] = s[i ^ 1];\n"
                                  "}\n";
static const char assembly_kernel[] = "OpCapability Addresses\nOpCapability Kernel\nOpCapability Int64\n"
                                      "%math = OpExtInstImport \"OpenCL.std\"\n"
                                      "OpMemoryModel Physical64 OpenCL\n"
                                      "OpEntryPoint Kernel %probe \"probe\" %ids\n"
                                      "OpDecorate %ids BuiltIn LocalInvocationId\n"
                                      "%void = OpTypeVoid\n%float = OpTypeFloat 32\n%ulong = OpTypeInt 64 0\n"
                                      "%ulong3 = OpTypeVector %ulong 3\n"
                                      "%input = OpTypePointer Input %ulong3\n"
                                      "%floats = OpTypePointer CrossWorkgroup %float\n"
                                      "%type = OpTypeFunction %void %floats\n"
                                      "%ids = OpVariable %input Input\n"
                                      "%probe = OpFunction %void None %type\n"
                                      "%x = OpFunctionParameter %floats\n"
                                      "%entry = OpLabel\n"
                                      "%id = OpLoad %ulong3 %ids\n"
                                      "%i = OpCompositeExtract %ulong %id 0\n"
                                      "%place = OpPtrAccessChain %floats %x %i\n"
                                      "%square = OpLoad %float %place\n"
                                      "%root = OpExtInst %float %math sqrt %square\n"
                                      "OpStore %place %root\n"
                                      "OpReturn\nOpFunctionEnd\n";

static const char *const kernels[SOURCE_LANGUAGE_COUNT] = {
    [SOURCE_PTX] = ptx_kernel,         [SOURCE_SPIRV_ASSEMBLY] = assembly_kernel,
    [SOURCE_OPENCL_C] = opencl_kernel, [SOURCE_OPENCL_CPP] = opencl_kernel,
    [SOURCE_CUDA] = cuda_kernel,       [SOURCE_HIP] = cuda_kernel,
    [SOURCE_GLSL] = glsl_kernel,       [SOURCE_HLSL] = hlsl_kernel,
};

static bool check_outcome(const LaunchOutcome *outcome, const float *roots, Error *error) {
    if (outcome->result.findings.list.count)
        return error_set(error, "a correct kernel has a finding: %s",
                         outcome->result.findings.list.items->message);
    for (int i = 0; i < ITEMS; i++) {
        if (roots[i] != (float)(i + 2))
            return error_set(error, "the kernel gives %g in place of %d", roots[i], i + 2);
    }
    return true;
}

static bool takes_floats(const IsaSignature *signature) {
    return signature->param_count == 1 && signature->params->layout.field_count &&
           signature->params->layout.fields->kind == ISA_FLOAT;
}

static bool run_kernel(LaunchModule *module, Error *error) {
    if (launch_kernel_count(module) != 1 || !takes_floats(launch_kernel(module, 0)))
        return error_set(error, "the compiled kernel has lost the type of its parameter");
    DeviceOptions options = {.thread_count = 1};
    Device *device = gpu_load(&options.gpu, GPU_DEFAULT, error) ? device_create(&options, error) : NULL;
    if (!device)
        return false;
    float numbers[ITEMS] = {4, 9, 16, 25};
    const MemoryAllocation *buffer =
        device_allocate(device, &(MemoryRequest){.size_bytes = sizeof numbers, .host_bytes = numbers}, error);
    Launch launch = {.module = module,
                     .grid = {.dimensions = 1, .global = {ITEMS, 1, 1}, .local = {ITEMS, 1, 1}},
                     .arguments = &(ExecArgument){.address = buffer ? buffer->address : 0}};
    LaunchOutcome outcome = {0};
    bool is_right =
        buffer && device_launch(device, &launch, &outcome, error) && check_outcome(&outcome, numbers, error);
    launch_outcome_release(&outcome);
    device_destroy(device);
    return is_right;
}

// `output` may be NULL.
static bool try_source(const SourceLanguage *language, const void *text, size_t size_bytes,
                       SourceOutput *output, Error *error) {
    Text path = {0};
    text_format(&path, "probe%s", language->ending);
    SourceRequest request = {.path = text_string(&path), .text = text, .text_bytes = size_bytes};
    LaunchModule *module = launch_module_open(&request, launch_builds(&(LaunchSettings){0}), output, error);
    bool is_right = module && run_kernel(module, error);
    launch_module_destroy(module);
    text_release(&path);
    return is_right;
}

bool probe_language(const SourceLanguage *language, Error *error) {
    if (language->id != SOURCE_SPIRV)
        return try_source(language, kernels[language->id], strlen(kernels[language->id]), NULL, error);
    SourceOutput binary = {0};
    bool is_right = try_source(source_language(SOURCE_SPIRV_ASSEMBLY), assembly_kernel,
                               strlen(assembly_kernel), &binary, error) &&
                    try_source(language, binary.code.bytes, binary.code.length, NULL, error);
    source_output_release(&binary);
    return is_right;
}

const char *probe_version(const char *tool_path, Arena *arena) {
    Process process = {.arguments = (const char *[]){tool_path, "--version", NULL},
                       .limit_seconds = VERSION_SECONDS};
    Text log = {0};
    ProcessEnd end;
    Error error;
    char *rest =
        arena_string(arena, process_run(&process, &log, &end, &error) ? text_string(&log) : error.message);
    const char *first = rest;
    text_release(&log);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (strcasestr(line, "version"))
            return line + strspn(line, " ");
    }
    return first && *first ? first : "it states no version";
}
