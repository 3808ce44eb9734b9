#include "host/compare/opencl/describe.h"

#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "host/compare/isolate.h"
#include "host/compare/opencl/device.h"
#include "host/compare/source_text.h"
#include "host/launch/data/scalar.h"

enum { MAX_KERNELS = 1024, MAX_PARAMS = 16384 };

// The driver's answers, in shared pages. Each kernel's parameters follow those of the one before.
typedef struct {
    char name[DEVICE_NAME_BYTES], type[DEVICE_NAME_BYTES];
    char plain_type[sizeof "double16"]; // the scalar or vector that the type stands for; "" for a struct
    cl_uint size_bytes;
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access;
} Param;

typedef struct {
    char name[DEVICE_NAME_BYTES];
    cl_uint param_count;
    size_t required_local_size[3];
} Kernel;

typedef struct {
    Kernel kernels[MAX_KERNELS];
    Param params[MAX_PARAMS];
    uint32_t kernel_count, param_count;
} Answers;

typedef struct {
    const char *wanted;
    Text source, options;
    OpenclDevice device;
    Arena arena;
    Answers *answers;
} Query;

static const char *const scalar_names[] = {"char", "uchar", "short", "ushort", "int",
                                           "uint", "long",  "ulong", "float",  "double"};
static const char *const widths[] = {"", "2", "3", "4", "8", "16"};

static bool is_opaque(const Param *param) {
    return param->access != CL_KERNEL_ARG_ACCESS_NONE || strcmp(param->type, "sampler_t") == 0 ||
           strcmp(param->type, "void") == 0;
}

static bool ask_param(const OpenclApi *api, cl_kernel kernel, cl_uint index, Param *param, Error *error) {
    const struct {
        cl_kernel_arg_info key;
        size_t size_bytes;
        void *answer;
    } questions[] = {{CL_KERNEL_ARG_NAME, sizeof param->name, param->name},
                     {CL_KERNEL_ARG_TYPE_NAME, sizeof param->type, param->type},
                     {CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof param->space, &param->space},
                     {CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof param->access, &param->access}};
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        if (!opencl_check(api->GetKernelArgInfo(kernel, index, questions[i].key, questions[i].size_bytes,
                                                questions[i].answer, NULL),
                          "describe a parameter", error))
            return false;
    }
    param->type[strcspn(param->type, "*")] = '\0';
    return true;
}

static bool ask_kernel(Query *query, cl_program program, const char *name, Error *error) {
    const OpenclApi *api = &query->device.api;
    Answers *answers = query->answers;
    if (answers->kernel_count == MAX_KERNELS)
        return error_set(error, "the source has more than %d kernels", MAX_KERNELS);
    Kernel *answer = &answers->kernels[answers->kernel_count++];
    device_set_name(answer->name, name);
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = api->CreateKernel(program, name, &status);
    if (!opencl_check(status, "find a kernel", error))
        return false;
    api->GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof answer->param_count, &answer->param_count, NULL);
    api->GetKernelWorkGroupInfo(kernel, query->device.id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                sizeof answer->required_local_size, answer->required_local_size, NULL);
    if (answer->param_count > MAX_PARAMS - answers->param_count)
        return error_set(error, "the source's kernels have more than %d parameters", MAX_PARAMS);
    for (cl_uint i = 0; i < answer->param_count; i++) {
        if (!ask_param(api, kernel, i, &answers->params[answers->param_count++], error))
            return false;
    }
    return true;
}

static bool ask_kernels(Query *query, Error *error) {
    const OpenclDevice *device = &query->device;
    cl_program program = opencl_build_source(device, query->source.bytes, query->options.bytes, error);
    size_t length = 0;
    if (!program ||
        !opencl_check(device->api.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &length),
                      "list the kernels", error))
        return false;
    char *names = arena_alloc(&query->arena, length + 1, 1);
    device->api.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, length, names, NULL);
    for (const char *name; (name = strsep(&names, ";")) && *name;) {
        if (!ask_kernel(query, program, name, error))
            return false;
    }
    return true;
}

static bool needs_probe(const Param *param) {
    IsaField type;
    uint32_t component_count = 0;
    return !is_opaque(param) && !scalar_parse_type(param->type, &type, &component_count);
}

// The probe writes two words for each parameter: its type's size, and which plain type it is, counted from 1.
static void write_probe(Text *source, const Answers *answers) {
    text_format(source, "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n"
                        "kernel void simt_probe(global uint *simt_out) {\n");
    for (uint32_t i = 0; i < answers->param_count; i++) {
        const char *type = answers->params[i].type;
        if (!needs_probe(&answers->params[i]))
            continue;
        text_format(source, "simt_out[%u] = sizeof(%s);\nsimt_out[%u] = 0\n", 2 * i, type, 2 * i + 1);
        for (size_t plain = 0; plain < COUNT_OF(scalar_names) * COUNT_OF(widths); plain++) {
            const char *scalar = scalar_names[plain / COUNT_OF(widths)];
            text_format(source, "#if %s\n+ %zu * __builtin_types_compatible_p(%s, %s%s)\n#endif\n",
                        strcmp(scalar, "double") == 0 ? "defined(cl_khr_fp64)" : "1", plain + 1, type, scalar,
                        widths[plain % COUNT_OF(widths)]);
        }
        text_format(source, ";\n");
    }
    text_format(source, "}\n");
}

static bool run_probe(const OpenclDevice *device, cl_program program, cl_uint *words, size_t size_bytes,
                      Error *error) {
    const OpenclApi *api = &device->api;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = api->CreateKernel(program, "simt_probe", &status);
    cl_mem out =
        kernel ? api->CreateBuffer(device->context, CL_MEM_COPY_HOST_PTR, size_bytes, words, &status) : NULL;
    if (status == CL_SUCCESS)
        status = api->SetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    if (status == CL_SUCCESS)
        status = api->EnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = api->EnqueueReadBuffer(device->queue, out, CL_TRUE, 0, size_bytes, words, 0, NULL, NULL);
    return opencl_check(status, "tell what the source's own types are", error);
}

// A driver gives a typedef's or a struct's name and no more, so its compiler is asked what that stands for.
static bool resolve_types(Query *query, Error *error) {
    Answers *answers = query->answers;
    bool is_needed = false;
    for (uint32_t i = 0; i < answers->param_count; i++)
        is_needed |= needs_probe(&answers->params[i]);
    if (!is_needed)
        return true;
    write_probe(&query->source, answers);
    cl_uint(*words)[2] = arena_alloc(&query->arena, answers->param_count, sizeof *words);
    cl_program program =
        opencl_build_source(&query->device, query->source.bytes, query->options.bytes, error);
    if (!program || !run_probe(&query->device, program, *words, answers->param_count * sizeof *words, error))
        return false;
    for (uint32_t i = 0; i < answers->param_count; i++) {
        cl_uint plain = words[i][1] - 1;
        answers->params[i].size_bytes = words[i][0];
        if (plain < COUNT_OF(scalar_names) * COUNT_OF(widths))
            (void)snprintf(answers->params[i].plain_type, sizeof answers->params[i].plain_type, "%s%s",
                           scalar_names[plain / COUNT_OF(widths)], widths[plain % COUNT_OF(widths)]);
    }
    return true;
}

static bool inquire(void *context, Isolation *isolation, Error *error) {
    Query *query = context;
    isolate_stage(isolation, "describing the kernels");
    return opencl_open(&query->device, query->wanted, error) && ask_kernels(query, error) &&
           resolve_types(query, error);
}

static IsaLayout layout_of(const Param *param, Arena *arena) {
    IsaField type;
    uint32_t count = 0;
    if (!scalar_parse_type(param->plain_type[0] ? param->plain_type : param->type, &type, &count))
        return (IsaLayout){.size_bytes = param->size_bytes};
    return layout_of_vector(type, count, arena);
}

static IsaImageType image_type_of(const Param *param) {
    return (IsaImageType){.dimensions = strstr(param->type, "3d")   ? 3
                                        : strstr(param->type, "2d") ? 2
                                                                    : 1,
                          .is_array = strstr(param->type, "array") != NULL,
                          .is_buffer = strstr(param->type, "buffer") != NULL,
                          .is_readable = param->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                          .is_writable = param->access != CL_KERNEL_ARG_ACCESS_READ_ONLY};
}

static IsaParam param_of(const Param *answer, Arena *arena) {
    IsaParam param = {.name = answer->name, .type_name = answer->type, .layout = layout_of(answer, arena)};
    if (answer->access != CL_KERNEL_ARG_ACCESS_NONE) {
        param.kind = ISA_PARAM_IMAGE;
        param.image = image_type_of(answer);
    } else if (strcmp(answer->type, "sampler_t") == 0) {
        param.kind = ISA_PARAM_SAMPLER;
        param.layout = isa_sampler_layout();
    } else if (answer->space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        param.kind = ISA_PARAM_LOCAL;
        param.space = ISA_LOCAL;
    } else if (answer->space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        param.kind = ISA_PARAM_BUFFER;
        param.space = answer->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? ISA_CONSTANT : ISA_GLOBAL;
    }
    return param;
}

static LaunchModule *module_of(const Answers *answers, Arena *arena) {
    IsaSignature *signatures = ARENA_NEW(arena, IsaSignature, answers->kernel_count);
    IsaParam *params = ARENA_NEW(arena, IsaParam, answers->param_count);
    for (uint32_t i = 0; i < answers->param_count; i++)
        params[i] = param_of(&answers->params[i], arena);
    for (uint32_t i = 0; i < answers->kernel_count; i++) {
        const Kernel *kernel = &answers->kernels[i];
        signatures[i] = (IsaSignature){.name = kernel->name,
                                       .symbol = kernel->name,
                                       .attributes = "",
                                       .params = params,
                                       .param_count = kernel->param_count};
        for (int axis = 0; axis < 3; axis++)
            signatures[i].required_local_size[axis] = (uint32_t)kernel->required_local_size[axis];
        params += kernel->param_count;
    }
    return launch_module_describe(signatures, answers->kernel_count);
}

LaunchModule *opencl_describe(const SourceRequest *request, const RunSettings *settings, Error *error) {
    Query query = {.wanted = settings->device, .answers = isolate_share(sizeof(Answers), error)};
    text_format(&query.options, "-cl-kernel-arg-info");
    bool is_answered =
        query.answers && source_check_options(source_language(SOURCE_OPENCL_C), request->options, error) &&
        source_text_for_driver(request->path, request->options, &query.source, &query.options, error) &&
        isolate_run(inquire, &query, settings->limit_seconds, error);
    LaunchModule *module = is_answered ? module_of(query.answers, &query.arena) : NULL;
    isolate_unshare(query.answers, sizeof(Answers));
    text_release(&query.source);
    text_release(&query.options);
    arena_release(&query.arena);
    return module;
}
