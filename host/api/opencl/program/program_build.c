// clBuildProgram, clCompileProgram and clLinkProgram. Each finishes before it returns, callback or not.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/unwind.h"
#include "host/api/opencl/context.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/lock.h"
#include "host/api/opencl/program/program.h"
#include "host/api/opencl/simulator.h"

enum { MAX_OPTIONS_BYTES = 1 << 20 };

typedef void ProgramCallback(cl_program program, void *user_data);

// The parameters that the three calls share.
typedef struct {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    ProgramCallback *callback;
    void *user_data;
} BuildRequest;

static const char *const link_options[] = {
    "-create-library",      "-enable-link-options", "-cl-denorms-are-zero",          "-cl-no-signed-zeros",
    "-cl-no-signed-zeroes", "-cl-finite-math-only", "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math",
};

static bool check_request(Call *call, BuildRequest *request) {
    request->options = request->options ? request->options : "";
    return device_check_list(call, request->device_count, request->devices) &&
           call_check_callback(call, request->callback, request->user_data) &&
           call_check_size(call, strlen(request->options), MAX_OPTIONS_BYTES, "the options");
}

static bool check_compiler(Call *call, cl_program program, const char *options) {
    const SourceLanguage *language = source_language(SOURCE_OPENCL_C);
    Error error;
    return REQUIRE(call,
                   program->origin != PROGRAM_FROM_SOURCE || source_language_available(language, &error),
                   CL_COMPILER_NOT_AVAILABLE, "%.300s", error.message) &&
           REQUIRE(call, source_check_options(language, options, &error), CL_INVALID_BUILD_OPTIONS, "%.300s",
                   error.message);
}

static void abandon(void *program) {
    state_lock();
    ((cl_program)program)->status = CL_BUILD_ERROR;
    state_unlock();
}

// If it succeeds, the caller pops the cleanup once the build is finished.
static bool begin(Call *call, cl_program program, Cleanup *begun) {
    state_lock();
    bool is_free =
        REQUIRE(call, program->status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
                "the program is being built on another thread") &&
        REQUIRE(call, !program->kernel_count, CL_INVALID_OPERATION, "the program still has kernels");
    if (is_free)
        program->status = CL_BUILD_IN_PROGRESS;
    state_unlock();
    if (is_free)
        cleanup_push(begun, abandon, program);
    return is_free;
}

// Takes over the build.
static void finish(cl_program program, const BuildRequest *request, Build build) {
    char *options = alloc_string(request->options);
    state_lock();
    Build earlier = program->build;
    program->build = build;
    program->status = build.binary.type == CL_PROGRAM_BINARY_TYPE_NONE ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    free(program->options);
    program->options = options;
    state_unlock();
    build_release(&earlier);
    if (request->callback)
        request->callback(program, request->user_data);
}

#define REFUSE_WITH_LOG(call, status, build) refuse_with_log(call, status, #status, build)
static void refuse_with_log(Call *call, cl_int status, const char *status_name, const Build *build) {
    const char *log = text_string(&build->log), *line = strstr(log, "error");
    line = line ? line : log;
    while (line > log && line[-1] != '\n')
        line--;
    call_refuse(call, build->lacks_memory ? CL_OUT_OF_HOST_MEMORY : status,
                build->lacks_memory ? "CL_OUT_OF_HOST_MEMORY" : status_name, "%.*s", (int)strcspn(line, "\n"),
                line);
}

// The caller frees them.
static char *with_users_options(const char *options) {
    const char *added = simulator->monitor.setup.options.launch.build_options.text;
    Text all = {0};
    text_format(&all, "%s%s%s", options, added ? " " : "", added ? added : "");
    return all.bytes;
}

static void build_program(Call *call, cl_program program, const BuildRequest *request) {
    Build build = {0};
    char *options = with_users_options(request->options);
    if (program->origin == PROGRAM_FROM_SOURCE
            ? !build_executable(&build, program->given.sources.items[0], options)
            : !build_link(&build, &program->given, 1, false))
        REFUSE_WITH_LOG(call, CL_BUILD_PROGRAM_FAILURE, &build);
    free(options);
    finish(program, request, build);
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, ProgramCallback *callback, void *user_data) {
    Call call = CALL_BEGIN;
    BuildRequest request = {device_count, devices, options, callback, user_data};
    Cleanup begun;
    if (object_check(&call, &program_class, program) && check_request(&call, &request) &&
        REQUIRE(&call, program->origin != PROGRAM_FROM_LINK, CL_INVALID_OPERATION,
                "the program comes from clLinkProgram") &&
        check_compiler(&call, program, request.options) && begin(&call, program, &begun)) {
        build_program(&call, program, &request);
        cleanup_pop(&begun);
    }
    return call_end(&call);
}

typedef LIST(SourceHeader) Headers;

static bool take_headers(Call *call, cl_uint count, const cl_program *programs, const char **names,
                         Headers *headers) {
    size_t total_bytes = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_check(call, &program_class, programs[i]) ||
            !REQUIRE(call, names[i], CL_INVALID_VALUE, "the name of header %u is NULL", i) ||
            !REQUIRE(call, programs[i]->origin == PROGRAM_FROM_SOURCE, CL_INVALID_OPERATION,
                     "header %u has no source", i))
            return false;
        total_bytes += strlen(names[i]) + binary_size(&programs[i]->given);
        if (!call_check_size(call, total_bytes, SOURCE_MAX_BYTES, "the headers"))
            return false;
        LIST_PUSH(NULL, *headers, (SourceHeader){names[i], programs[i]->given.sources.items[0].text});
    }
    return true;
}

static void compile_program(Call *call, cl_program program, const BuildRequest *request, Headers headers) {
    Build build = {0};
    char *options = with_users_options(request->options);
    if (program->origin == PROGRAM_FROM_IL) {
        build.binary = binary_copy(&program->given);
        build.binary.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    } else if (!build_object(&build, program->given.sources.items[0], options, headers.items,
                             headers.count)) {
        REFUSE_WITH_LOG(call, CL_COMPILE_PROGRAM_FAILURE, &build);
    }
    free(options);
    finish(program, request, build);
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint header_count, const cl_program *header_programs,
                        const char **header_names, ProgramCallback *callback, void *user_data) {
    Call call = CALL_BEGIN;
    BuildRequest request = {device_count, devices, options, callback, user_data};
    if (!object_check(&call, &program_class, program) || !check_request(&call, &request) ||
        !call_check_list(&call, header_count, header_programs, "headers") ||
        !call_check_list(&call, header_count, header_names, "header names"))
        return call_end(&call);
    Headers headers = {0};
    Cleanup begun;
    if (take_headers(&call, header_count, header_programs, header_names, &headers) &&
        REQUIRE(&call, program->origin <= PROGRAM_FROM_IL, CL_INVALID_OPERATION,
                "the program has neither source nor IL") &&
        check_compiler(&call, program, request.options) && begin(&call, program, &begun)) {
        compile_program(&call, program, &request, headers);
        cleanup_pop(&begun);
    }
    if (call.status == CL_INVALID_BUILD_OPTIONS)
        (void)CALL_CHANGE_STATUS(&call, CL_INVALID_COMPILER_OPTIONS);
    free(headers.items);
    return call_end(&call);
}

static bool is_link_option(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(link_options); i++) {
        if (strlen(link_options[i]) == length && memcmp(word, link_options[i], length) == 0)
            return true;
    }
    return false;
}

// The options for math only permit things, so they need no action.
static bool check_link_options(Call *call, const char *options) {
    static const char spaces[] = " \t\r\n";
    for (const char *word = options; *(word += strspn(word, spaces)); word += strcspn(word, spaces)) {
        if (!is_link_option(word, strcspn(word, spaces)))
            return REFUSE(call, CL_INVALID_LINKER_OPTIONS, "'%.*s' is not a linker option",
                          (int)strcspn(word, spaces), word);
    }
    return REQUIRE(call, strstr(options, "-create-library") || !strstr(options, "-enable-link-options"),
                   CL_INVALID_LINKER_OPTIONS, "-enable-link-options needs -create-library");
}

// Copies, since another thread may compile a program again meanwhile.
typedef struct {
    LIST(Binary) binaries;
    size_t total_bytes;
} LinkInputs;

static bool take_input(Call *call, cl_program program, LinkInputs *inputs) {
    if (!object_check(call, &program_class, program))
        return false;
    state_lock();
    const Binary *binary = program_binary(program);
    inputs->total_bytes += binary_size(binary);
    bool is_valid =
        REQUIRE(call,
                binary->type & (CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT | CL_PROGRAM_BINARY_TYPE_LIBRARY),
                CL_INVALID_OPERATION, "program %u of the list is neither a compiled object nor a library",
                inputs->binaries.count) &&
        call_check_size(call, inputs->total_bytes, BINARY_MAX_BYTES, "the programs to link");
    if (is_valid)
        LIST_PUSH(NULL, inputs->binaries, binary_copy(binary));
    state_unlock();
    return is_valid;
}

// A link that fails still gives a program, for its log.
static cl_program link_program(Call *call, const BuildRequest *request, const LinkInputs *inputs) {
    Build build = {0};
    if (!build_link(&build, inputs->binaries.items, inputs->binaries.count,
                    strstr(request->options, "-create-library"))) {
        REFUSE_WITH_LOG(call, CL_LINK_PROGRAM_FAILURE, &build);
    }
    cl_program program = program_create(call->context, PROGRAM_FROM_LINK, (Binary){0});
    finish(program, request, build);
    return program;
}

cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *options, cl_uint input_count, const cl_program *programs,
                         ProgramCallback *callback, void *user_data, cl_int *status) {
    Call call = CALL_BEGIN;
    BuildRequest request = {device_count, devices, options, callback, user_data};
    if (!object_check(&call, &context_class, context) || !check_request(&call, &request) ||
        !REQUIRE(&call, input_count && programs, CL_INVALID_VALUE, "no program is given") ||
        !check_link_options(&call, request.options))
        return call_end_with(&call, NULL, status);
    LinkInputs inputs = {0};
    bool is_valid = true;
    for (cl_uint i = 0; is_valid && i < input_count; i++)
        is_valid = take_input(&call, programs[i], &inputs);
    cl_program program = is_valid ? link_program(&call, &request, &inputs) : NULL;
    LIST_EACH (binary, inputs.binaries)
        binary_release(binary);
    free(inputs.binaries.items);
    return call_end_with(&call, program, status);
}
