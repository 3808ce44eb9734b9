#include "host/compare/opencl/program.h"

#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "host/compare/opencl/strip.h"
#include "host/compare/opencl/translate.h"
#include "host/compare/source_text.h"
#include "host/device/signature_text.h"

// Assembly is encoded as 1.6, which adds nothing that kernels need, and which llvm-spirv and drivers refuse.
enum { NEWEST_SPIRV = 0x10400 };

static const struct {
    SpvCapability capability;
    const char *extension, *feature;
} features[] = {
    {SpvCapabilityFloat64, "cl_khr_fp64", "double precision"},
    {SpvCapabilityFloat16, "cl_khr_fp16", "half precision"},
    {SpvCapabilityInt64Atomics, "cl_khr_int64_base_atomics", "64-bit atomics"},
};

static void note_lack(RunResult *result, const char *feature, const char *extension) {
    size_t length = strlen(result->lacks);
    if (!strstr(result->lacks, feature))
        (void)snprintf(result->lacks + length, sizeof result->lacks - length, "%s%s (%s)", length ? ", " : "",
                       feature, extension);
}

// The driver still gets its chance: the feature may be in another kernel of the file, or behind an #ifdef.
static void note_lacks(const OpenclDevice *device, Spirv spirv, Route route, RunResult *result) {
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if (spirv_has_capability(spirv, features[i].capability) &&
            !opencl_has_extension(device, features[i].extension))
            note_lack(result, features[i].feature, features[i].extension);
    }
    if (route != ROUTE_PTX && spirv_uses_sub_groups(spirv) &&
        !opencl_has_extension(device, "cl_khr_subgroups"))
        note_lack(result, "sub-groups", "cl_khr_subgroups");
    if (spirv_has_capability(spirv, SpvCapabilityImageBasic) &&
        !opencl_device_number(device, CL_DEVICE_IMAGE_SUPPORT))
        note_lack(result, "images", "CL_DEVICE_IMAGE_SUPPORT");
}

static bool is_nvidia(const OpenclDevice *device) {
    return opencl_has_extension(device, "cl_nv_device_attribute_query");
}

// The source route, where the device takes nothing compiled.
static Route compiled_route(OpenclPrograms *programs) {
    const OpenclDevice *device = programs->device;
    if (strstr(opencl_device_text(device, CL_DEVICE_IL_VERSION, &programs->arena), "SPIR-V"))
        return ROUTE_SPIRV;
    return is_nvidia(device)                             ? ROUTE_PTX
           : opencl_has_extension(device, "cl_khr_spir") ? ROUTE_BITCODE
                                                         : ROUTE_SOURCE;
}

static bool takes_image(const IsaSignature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (signature->params[i].kind == ISA_PARAM_IMAGE)
            return true;
    }
    return false;
}

// OpenCL C goes as source, unless translation is needed to reach its variables. PTX has no images.
static bool choose_route(OpenclPrograms *programs, const PlanStep *step, Route *route, Error *error) {
    *route = compiled_route(programs);
    if (step->source->language->id != SOURCE_OPENCL_C)
        return *route != ROUTE_SOURCE ||
               error_set(error,
                         "the device takes no SPIR-V (cl_khr_il_program), LLVM bitcode (cl_khr_spir) or PTX, "
                         "so only OpenCL C can be compared on it");
    if (!variables_are_used(programs->run->plan, step) || !opencl_has_svm(programs->device) ||
        (*route == ROUTE_PTX && takes_image(step->signature)))
        *route = ROUTE_SOURCE;
    return true;
}

// A driver that takes SPIR-V gets it as it is, unless it is CUDA's or has variables to move out.
static bool needs_translation(const OpenclPrograms *programs, const PlanStep *step, Route route) {
    return route != ROUTE_SPIRV || step->signature->is_cuda ||
           signature_argument_count(step->signature) < step->signature->param_count ||
           (opencl_has_svm(programs->device) && variables_are_used(programs->run->plan, step));
}

static bool make_valid(Text *code, Arena *arena, Error *error) {
    size_t word_count = code->length / sizeof(uint32_t);
    Spirv spirv = {arena_copy(arena, code->bytes, word_count, sizeof(uint32_t)), word_count};
    text_release(code);
    if (!spirv_make_valid(&spirv, (SpirvRules){0}, arena, error))
        return false;
    text_append(code, (const char *)spirv.words, spirv.word_count * sizeof *spirv.words);
    return true;
}

static bool make_code(OpenclPrograms *programs, const PlanStep *step, Spirv spirv, Route route, Text *code,
                      Text *options, Error *error) {
    if (route == ROUTE_SOURCE)
        return source_text_for_driver(step->source->path, step->source->build_options, code, options, error);
    text_append(code, (const char *)spirv.words, spirv.word_count * sizeof *spirv.words);
    if (needs_translation(programs, step, route) &&
        (!variables_place(&programs->variables, programs->run->plan, step, spirv, error) ||
         !translate_spirv(&(Retargeting){step, route, &programs->variables},
                          opencl_llvm_version(programs->device), code, error)))
        return false;
    return route != ROUTE_SPIRV || make_valid(code, &programs->arena, error);
}

// Of the drivers, only NVIDIA's takes a cap. Returns the one that it is given.
static uint32_t add_register_cap(const OpenclDevice *device, const PlanStep *step, Text *options) {
    uint32_t cap = is_nvidia(device) ? launch_register_cap(&step->launch) : 0;
    if (cap)
        text_format(options, " -cl-nv-maxrregcount=%u", cap);
    return cap;
}

// Before OpenCL 2.1 the call belongs to an extension.
static cl_program create_from_spirv(const OpenclDevice *device, const OpenclProgram *wanted, cl_int *status) {
    clCreateProgramWithILKHR_fn create = device->api.CreateProgramWithIL;
    if (opencl_has_extension(device, "cl_khr_il_program"))
        create = (clCreateProgramWithILKHR_fn)device->api.GetExtensionFunctionAddressForPlatform(
            device->platform, "clCreateProgramWithILKHR");
    *status = CL_INVALID_OPERATION;
    return create ? create(device->context, wanted->code, wanted->code_bytes, status) : NULL;
}

static cl_program build(const OpenclDevice *device, const OpenclProgram *wanted, Route route, Error *error) {
    if (route == ROUTE_SOURCE)
        return opencl_build_source(device, wanted->code, wanted->options, error);
    cl_int status = CL_SUCCESS;
    const unsigned char *binary = (const unsigned char *)wanted->code;
    cl_program program =
        route == ROUTE_SPIRV
            ? create_from_spirv(device, wanted, &status)
            : device->api.CreateProgramWithBinary(device->context, 1, &device->id, &wanted->code_bytes,
                                                  &binary, NULL, &status);
    const char *options = route == ROUTE_BITCODE ? "-x spir -spir-std=1.2" : wanted->options;
    return opencl_check(status, "take the compiled kernel", error) &&
                   opencl_build(device, program, options, error)
               ? program
               : NULL;
}

static cl_program find_or_build(OpenclPrograms *programs, const Text *code, const Text *options, Route route,
                                Error *error) {
    LIST_EACH (built, programs->built) {
        if (built->code_bytes == code->length && memcmp(built->code, text_string(code), code->length) == 0 &&
            strcmp(built->options, text_string(options)) == 0)
            return built->program;
    }
    OpenclProgram made = {.code = arena_copy(&programs->arena, text_string(code), code->length + 1, 1),
                          .code_bytes = code->length,
                          .options = arena_string(&programs->arena, text_string(options))};
    made.program = build(programs->device, &made, route, error);
    LIST_PUSH(&programs->arena, programs->built, made);
    return made.program;
}

cl_program opencl_program_of_step(OpenclPrograms *programs, uint32_t step_index, Error *error) {
    const Plan *plan = programs->run->plan;
    const PlanStep *step = plan->steps.items[step_index];
    RunResult *result = programs->run->result;
    Route *route = &result->steps[step_index].route;
    Spirv spirv = {0};
    if (!choose_route(programs, step, route, error))
        return NULL;
    if (!plan->is_described) {
        if (!spirv_of_step(step, &programs->arena, &spirv, error))
            return NULL;
        strip_debug_information(&spirv);
        spirv_limit_version(spirv, NEWEST_SPIRV);
        note_lacks(programs->device, spirv, *route, result);
    }
    Text code = {0}, options = {0};
    result->steps[step_index].register_cap = add_register_cap(programs->device, step, &options);
    cl_program program = make_code(programs, step, spirv, *route, &code, &options, error)
                             ? find_or_build(programs, &code, &options, *route, error)
                             : NULL;
    text_release(&code);
    text_release(&options);
    return program;
}
