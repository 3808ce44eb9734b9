#include "host/api/opencl/program/build.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/pool.h"
#include "host/api/opencl/simulator.h"
#include "host/device/numeric.h"

typedef struct Work Work;

// The making of one of the two builds.
typedef struct {
    const Work *work;
    LaunchBuild which;
    SourceOutput output;
    FrontendModule *module;
    bool has_failed;
    Error error;
} Half;

struct Work {
    bool (*make)(const Work *work, Half *half);
    unsigned half_count;
    SourceRequest request;
    const Binary *inputs;
    uint32_t input_count;
    Binary *binary; // with all but its code
    Half halves[LAUNCH_BUILD_COUNT];
};

static bool check_module(FrontendModule *module, Error *error) {
    if (frontend_kernel_count(module) && frontend_kernel(module, 0)->is_shader)
        return error_set(error,
                         "the module is a Vulkan shader; OpenCL takes only the Kernel flavour of SPIR-V");
    return frontend_check_kernels(module, error);
}

static void try_to_make(void *context) {
    Half *half = context;
    half->has_failed =
        !half->work->make(half->work, half) || (half->module && !check_module(half->module, &half->error));
}

static void make_half(void *context, uint64_t index, unsigned worker) {
    (void)worker;
    Work *work = context;
    Half *half = &work->halves[index];
    half->which = (LaunchBuild)index;
    half->work = work;
    half->has_failed = true;
    numeric_catch(try_to_make, half, &half->error);
}

// An error's message quotes the compiler, but only its start.
static void write_log(Text *log, const Half *half) {
    const Text *said = &half->output.log;
    text_append(log, text_string(said), said->length);
    if (half->has_failed && !strstr(text_string(said), "error"))
        text_format(log, "error: %s\n", half->error.message);
}

static bool ran_out(const Half *half) {
    return half->has_failed && half->error.code == ERROR_OUT_OF_MEMORY;
}

static void load(Build *build, FrontendModule *as_written, FrontendModule *optimized) {
    build->module = launch_module_adopt(as_written, optimized);
    build->variables = memory_variables_create(device_space(simulator->monitor.device));
}

static bool make_both(Build *build, Work *work) {
    work->binary = &build->binary;
    double start = clock_seconds();
    Pool *pool = pool_create(work->half_count);
    pool_for_each(pool, work->half_count, 1, make_half, work);
    pool_destroy(pool);
    monitor_note_build(&simulator->monitor, start);
    Half *as_written = &work->halves[LAUNCH_AS_WRITTEN], *optimized = &work->halves[LAUNCH_OPTIMIZED];
    bool is_made = !as_written->has_failed && !optimized->has_failed;
    write_log(&build->log, optimized->has_failed && !as_written->has_failed ? optimized : as_written);
    for (Half *half = work->halves; half < work->halves + work->half_count; half++) {
        build->binary.code[half->which] = half->output.code;
        half->output.code = (Text){0};
        source_output_release(&half->output);
        if (!is_made)
            frontend_module_destroy(half->module);
    }
    build->lacks_memory = ran_out(as_written) || ran_out(optimized);
    if (!is_made)
        binary_release(&build->binary);
    else if (as_written->module)
        load(build, as_written->module, optimized->module);
    return is_made;
}

static bool compile(const Work *work, Half *half) {
    SourceRequest request = work->request;
    request.optimize = half->which == LAUNCH_OPTIMIZED;
    if (work->binary->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
        return source_compile_object(&request, &half->output, &half->error);
    half->module = source_load(&request, &half->output, &half->error);
    return half->module != NULL;
}

static Work compilation(SourceHeader source, const char *options) {
    return (Work){
        .make = compile,
        .half_count = strstr(options, "-cl-opt-disable") ? 1 : LAUNCH_BUILD_COUNT,
        .request = {
            .path = source.name, .text = source.text, .text_bytes = strlen(source.text), .options = options}};
}

bool build_executable(Build *build, SourceHeader source, const char *options) {
    Binary *binary = &build->binary;
    binary->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    binary->options = arena_string(&binary->arena, options);
    binary_add_source(binary, source);
    Work work = compilation(source, options);
    return make_both(build, &work);
}

bool build_object(Build *build, SourceHeader source, const char *options, const SourceHeader *headers,
                  uint32_t header_count) {
    build->binary.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    binary_add_source(&build->binary, source);
    for (uint32_t i = 0; i < header_count; i++)
        binary_add_source(&build->binary, headers[i]);
    Work work = compilation(source, options);
    work.request.headers = headers;
    work.request.header_count = header_count;
    return make_both(build, &work);
}

static bool load_spirv(const Work *work, Half *half) {
    if (work->input_count > 1)
        return error_set(&half->error,
                         "a SPIR-V module cannot be linked with other programs; join them with spirv-link");
    const Text *code = &work->inputs->code[half->which];
    text_append(&half->output.code, code->bytes, code->length);
    if (work->binary->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
        return true;
    FrontendSpirv spirv = {
        .bytes = code->bytes, .size_bytes = code->length, .path = binary_name(work->binary)};
    half->module = frontend_load(&spirv, &half->error);
    return half->module != NULL;
}

static bool link_objects(const Work *work, Half *half) {
    Text *objects = alloc_zeroed(work->input_count, sizeof *objects);
    for (uint32_t i = 0; i < work->input_count; i++)
        objects[i] = work->inputs[i].code[half->which];
    bool is_linked = source_link_objects(objects, work->input_count, &half->output, &half->error);
    free(objects);
    if (!is_linked || work->binary->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
        return is_linked;
    SourceOutput linked = half->output;
    half->output = (SourceOutput){0};
    half->module = source_load_object(&linked.code, binary_name(work->binary),
                                      half->which == LAUNCH_OPTIMIZED, &half->output, &half->error);
    source_output_release(&linked);
    return half->module != NULL;
}

bool build_link(Build *build, const Binary *inputs, uint32_t input_count, bool makes_library) {
    Binary *binary = &build->binary;
    binary->type = makes_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    binary->options = inputs->options ? arena_string(&binary->arena, inputs->options) : NULL;
    Work work = {
        .make = link_objects, .half_count = LAUNCH_BUILD_COUNT, .inputs = inputs, .input_count = input_count};
    for (const Binary *input = inputs; input < inputs + input_count; input++) {
        const Text *code = &input->code[LAUNCH_AS_WRITTEN];
        LIST_EACH (source, input->sources)
            binary_add_source(binary, *source);
        if (!input->code[LAUNCH_OPTIMIZED].length)
            work.half_count = 1;
        if (binary_is_spirv(code->bytes, code->length))
            work.make = load_spirv;
    }
    return make_both(build, &work);
}

void build_release(Build *build) {
    binary_release(&build->binary);
    if (build->variables)
        memory_variables_destroy(build->variables);
    launch_module_destroy(build->module);
    text_release(&build->log);
    *build = (Build){0};
}
