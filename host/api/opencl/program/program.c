#include "host/api/opencl/program/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

#include "host/api/opencl/context.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/lock.h"

static void destroy(void *object) {
    cl_program program = object;
    binary_release(&program->given);
    free(program->options);
    build_release(&program->build);
}

ObjectClass program_class = OBJECT_CLASS("program", cl_program, destroy, CL_INVALID_PROGRAM);

cl_program program_create(cl_context context, ProgramOrigin origin, Binary given) {
    cl_program program = object_create(&program_class, context);
    program->origin = origin;
    program->given = given;
    program->status = CL_BUILD_NONE;
    return program;
}

const Binary *program_binary(cl_program program) {
    return program->status == CL_BUILD_SUCCESS ? &program->build.binary : &program->given;
}

static bool check_executable(Call *call, cl_program program) {
    return REQUIRE(call, program->status == CL_BUILD_SUCCESS && program->build.module,
                   CL_INVALID_PROGRAM_EXECUTABLE, "the program %s",
                   program->status == CL_BUILD_ERROR ? "failed to build" : "has no executable yet");
}

bool program_attach_kernel(Call *call, cl_program program) {
    state_lock();
    bool is_executable = check_executable(call, program);
    program->kernel_count += is_executable;
    state_unlock();
    return is_executable && object_hold(program);
}

void program_detach_kernel(cl_program program) {
    state_lock();
    program->kernel_count--;
    state_unlock();
    object_drop(program);
}

// A source has no file. A name from its text is the same in every process and in every cached binary.
static Binary name_source(const Text *text) {
    char name[32];
    snprintf(name, sizeof name, "program-%06x.cl", (unsigned)(XXH3_64bits(text->bytes, text->length) >> 40));
    Binary given = {0};
    binary_add_source(&given, (SourceHeader){name, text_string(text)});
    return given;
}

// A length of 0 means that the string is terminated.
static bool take_string(Call *call, const char *string, size_t length, Text *text) {
    length = strnlen(string, length ? length : SOURCE_MAX_BYTES + 1);
    if (!call_check_size(call, text->length + length, SOURCE_MAX_BYTES, "the source"))
        return false;
    text_append(text, string, length);
    return true;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status) {
    Call call = CALL_BEGIN;
    Text text = {0};
    bool is_valid = object_check(&call, &context_class, context) &&
                    REQUIRE(&call, count && strings, CL_INVALID_VALUE, "no string is given");
    for (cl_uint i = 0; is_valid && i < count; i++)
        is_valid = REQUIRE(&call, strings[i], CL_INVALID_VALUE, "string %u is NULL", i) &&
                   take_string(&call, strings[i], lengths ? lengths[i] : 0, &text);
    cl_program program = is_valid ? program_create(context, PROGRAM_FROM_SOURCE, name_source(&text)) : NULL;
    text_release(&text);
    return call_end_with(&call, program, status);
}

static bool check_il(Call *call, const void *il, size_t size_bytes) {
    if (!REQUIRE(call, il && binary_is_spirv(il, size_bytes), CL_INVALID_VALUE,
                 "what is given is not SPIR-V"))
        return false;
    Error error;
    FrontendModule *module = frontend_load(&(FrontendSpirv){il, size_bytes, .path = "the IL"}, &error);
    bool is_valid = module != NULL;
    frontend_module_destroy(module);
    return REQUIRE(call, is_valid, CL_INVALID_VALUE, "%.300s", error.message);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t size_bytes, cl_int *status) {
    Call call = CALL_BEGIN;
    cl_program program = NULL;
    if (object_check(&call, &context_class, context) && check_il(&call, il, size_bytes))
        program = program_create(context, PROGRAM_FROM_IL,
                                 binary_of_spirv(il, size_bytes, CL_PROGRAM_BINARY_TYPE_NONE));
    return call_end_with(&call, program, status);
}

static bool take_binary(Call *call, const void *bytes, size_t size_bytes, Binary *binary) {
    Error error;
    return REQUIRE(call, bytes && size_bytes, CL_INVALID_VALUE, "the binary is NULL or empty") &&
           call_check_size(call, size_bytes, BINARY_MAX_BYTES, "the binary") &&
           REQUIRE(call, binary_read(bytes, size_bytes, binary, &error), CL_INVALID_BINARY,
                   "the binary cannot be used: %.200s", error.message);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status) {
    Call call = CALL_BEGIN;
    cl_program program = NULL;
    if (object_check(&call, &context_class, context) && device_check_list(&call, count, devices) &&
        REQUIRE(&call, count && sizes && binaries, CL_INVALID_VALUE, "no binary is given")) {
        Binary given;
        if (take_binary(&call, binaries[0], sizes[0], &given))
            program = program_create(context, PROGRAM_FROM_BINARY, given);
        for (cl_uint i = 0; statuses && i < count; i++)
            statuses[i] = call.status;
    }
    return call_end_with(&call, program, status);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count, const cl_device_id *devices,
                                             const char *names, cl_int *status) {
    (void)names;
    Call call = CALL_BEGIN;
    if (object_check(&call, &context_class, context) && device_check_list(&call, count, devices))
        (void)REFUSE(&call, CL_INVALID_VALUE, "the device has no built-in kernels");
    return call_end_with(&call, NULL, status);
}

cl_int clRetainProgram(cl_program program) {
    return object_retain(__func__, &program_class, program);
}

cl_int clReleaseProgram(cl_program program) {
    return object_release(__func__, &program_class, program);
}

static void answer_about_kernels(Call *call, const LaunchModule *module, InfoQuery query) {
    Text names = {0};
    for (uint32_t i = 0; i < launch_kernel_count(module); i++)
        text_format(&names, "%s%s", i ? ";" : "", launch_kernel(module, i)->name);
    const Info table[] = {
        INFO(CL_PROGRAM_NUM_KERNELS, size_t, launch_kernel_count(module)),
        INFO_TEXT(CL_PROGRAM_KERNEL_NAMES, text_string(&names)),
    };
    INFO_ANSWER(call, query, table);
    text_release(&names);
}

// For CL_PROGRAM_BINARIES the value is an array of pointers that the program has set.
static void answer_about_binary(Call *call, const Binary *binary, InfoQuery query) {
    Text bytes = {0};
    binary_write(binary, &bytes);
    const Info table[] = {
        INFO(CL_PROGRAM_BINARY_SIZES, size_t, bytes.length),
        {CL_PROGRAM_BINARIES, NULL, sizeof(char *)},
    };
    char **places = query.name == CL_PROGRAM_BINARIES ? query.value : NULL;
    if (INFO_ANSWER(call, query, table) && places && places[0])
        memcpy(places[0], text_string(&bytes), bytes.length);
    text_release(&bytes);
}

static void answer(Call *call, cl_program program, InfoQuery query) {
    const Binary *given = &program->given;
    const Text *il = &given->code[LAUNCH_AS_WRITTEN];
    const Info table[] = {
        INFO(CL_PROGRAM_REFERENCE_COUNT, cl_uint, program->object.references),
        INFO(CL_PROGRAM_CONTEXT, cl_context, program->object.context),
        INFO(CL_PROGRAM_NUM_DEVICES, cl_uint, 1),
        INFO(CL_PROGRAM_DEVICES, cl_device_id, &icd_device),
        INFO_TEXT(CL_PROGRAM_SOURCE,
                  program->origin == PROGRAM_FROM_SOURCE ? given->sources.items[0].text : ""),
        INFO_ARRAY(CL_PROGRAM_IL_KHR, il->bytes, program->origin == PROGRAM_FROM_IL ? il->length : 0),
    };
    if (query.name == CL_PROGRAM_BINARY_SIZES || query.name == CL_PROGRAM_BINARIES)
        answer_about_binary(call, program_binary(program), query);
    else if (query.name != CL_PROGRAM_NUM_KERNELS && query.name != CL_PROGRAM_KERNEL_NAMES)
        INFO_ANSWER(call, query, table);
    else if (check_executable(call, program))
        answer_about_kernels(call, program->build.module, query);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &program_class, program)) {
        state_lock();
        answer(&call, program, (InfoQuery){name, room, value, size});
        state_unlock();
    }
    return call_end(&call);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                             void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &program_class, program) && device_check(&call, device)) {
        state_lock();
        const Info table[] = {
            INFO(CL_PROGRAM_BUILD_STATUS, cl_build_status, program->status),
            INFO_TEXT(CL_PROGRAM_BUILD_OPTIONS, program->options ? program->options : ""),
            INFO_TEXT(CL_PROGRAM_BUILD_LOG, text_string(&program->build.log)),
            INFO(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, program_binary(program)->type),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
        state_unlock();
    }
    return call_end(&call);
}
