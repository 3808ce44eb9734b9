#include "host/api/opencl/kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/unwind.h"
#include "host/api/opencl/memory/buffer.h"
#include "host/api/opencl/memory/image.h"
#include "host/api/opencl/memory/sampler.h"
#include "host/api/opencl/simulator.h"

static void destroy(void *object) {
    cl_kernel kernel = object;
    free(kernel->arguments);
    free(kernel->values);
    program_detach_kernel(kernel->program);
}

ObjectClass kernel_class = OBJECT_CLASS("kernel", cl_kernel, destroy, CL_INVALID_KERNEL);

Launch kernel_launch(cl_kernel kernel) {
    return (Launch){.module = kernel->program->build.module,
                    .kernel_index = kernel->index,
                    .gpu = &simulator->monitor.setup.gpu,
                    .variables = kernel->program->build.variables,
                    .settings = simulator->monitor.setup.settings};
}

static void release(void *kernel) {
    clReleaseKernel(kernel);
}

static void detach(void *program) {
    program_detach_kernel(program);
}

// The program is attached already, so attaching it again cannot fail.
static cl_kernel create(Call *call, cl_program program, uint32_t index) {
    cl_kernel kernel = object_create(&kernel_class, program->object.context);
    program_attach_kernel(call, program);
    const IsaSignature *signature = launch_kernel(program->build.module, index);
    kernel->program = program;
    kernel->index = index;
    kernel->signature = signature;
    const Binary *binary = &program->build.binary;
    kernel->source = (MonitorSource){binary_name(binary), binary->sources.items, binary->sources.count,
                                     binary->options, &binary->code[LAUNCH_AS_WRITTEN]};
    Cleanup owned;
    cleanup_push(&owned, release, kernel);
    kernel->arguments = alloc_zeroed(signature->param_count, sizeof *kernel->arguments);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        if (isa_param_is_memory(param))
            continue;
        size_t size_bytes = param->kind == ISA_PARAM_SAMPLER ? sizeof(uint32_t) : param->layout.size_bytes;
        kernel->arguments[i] =
            (KernelArgument){.size_bytes = size_bytes, .value_offset = kernel->value_bytes};
        kernel->value_bytes += size_bytes;
    }
    kernel->values = alloc_zeroed(kernel->value_bytes, 1);
    cleanup_pop(&owned);
    return kernel;
}

static cl_kernel create_by_name(Call *call, cl_program program, const char *name) {
    const LaunchModule *module = program->build.module;
    if (!REQUIRE(call, name, CL_INVALID_VALUE, "the name is NULL"))
        return NULL;
    for (uint32_t i = 0; i < launch_kernel_count(module); i++) {
        if (strcmp(launch_kernel(module, i)->name, name) == 0 ||
            strcmp(launch_kernel(module, i)->symbol, name) == 0)
            return create(call, program, i);
    }
    (void)REFUSE(call, CL_INVALID_KERNEL_NAME, "the program has no kernel '%s'", name);
    return NULL;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status) {
    Call call = CALL_BEGIN;
    cl_kernel kernel = NULL;
    if (object_check(&call, &program_class, program) && program_attach_kernel(&call, program)) {
        Cleanup attached;
        cleanup_push(&attached, detach, program);
        kernel = create_by_name(&call, program, name);
        cleanup_run(&attached);
    }
    return call_end_with(&call, kernel, status);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
    Call call = CALL_BEGIN;
    if (!object_check(&call, &program_class, program) || !program_attach_kernel(&call, program))
        return call_end(&call);
    Cleanup attached;
    cleanup_push(&attached, detach, program);
    uint32_t kernel_count = launch_kernel_count(program->build.module);
    if (REQUIRE(&call, !kernels || room >= kernel_count, CL_INVALID_VALUE,
                "the program has %u kernels, but there is room for %u", kernel_count, room)) {
        for (uint32_t i = 0; kernels && i < kernel_count; i++)
            kernels[i] = create(&call, program, i);
        if (count)
            *count = kernel_count;
    }
    cleanup_run(&attached);
    return call_end(&call);
}

cl_int clRetainKernel(cl_kernel kernel) {
    return object_retain(__func__, &kernel_class, kernel);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return object_release(__func__, &kernel_class, kernel);
}

// One call of clSetKernelArg.
typedef struct {
    Call *call;
    cl_kernel kernel;
    const IsaParam *param;
    KernelArgument *argument;
    size_t size_bytes;
    const void *value;
} Setting;

static bool read_value(const Setting *setting, void *bytes, size_t size_bytes) {
    const char *name = setting->param->name;
    if (!REQUIRE(setting->call, setting->value, CL_INVALID_ARG_VALUE, "the value for '%s' is NULL", name) ||
        !REQUIRE(setting->call, setting->size_bytes == size_bytes, CL_INVALID_ARG_SIZE,
                 "'%s' of %s takes %zu bytes, not %zu", name, setting->kernel->signature->name, size_bytes,
                 setting->size_bytes))
        return false;
    memcpy(bytes, setting->value, size_bytes);
    return true;
}

static bool set_value(const Setting *setting) {
    return read_value(setting, setting->kernel->values + setting->argument->value_offset,
                      setting->argument->size_bytes);
}

static bool set_local(const Setting *setting) {
    const char *name = setting->param->name;
    if (!REQUIRE(setting->call, !setting->value, CL_INVALID_ARG_VALUE,
                 "'%s' is local memory, so its value must be NULL", name) ||
        !REQUIRE(setting->call, setting->size_bytes, CL_INVALID_ARG_SIZE,
                 "the local memory for '%s' has 0 bytes", name))
        return false;
    setting->argument->size_bytes = setting->size_bytes;
    return true;
}

static bool set_sampler(const Setting *setting) {
    cl_sampler sampler;
    if (!read_value(setting, &sampler, sizeof sampler) ||
        !object_check(setting->call, &sampler_class, sampler))
        return false;
    uint32_t word = sampler_word(sampler);
    memcpy(setting->kernel->values + setting->argument->value_offset, &word, sizeof word);
    return true;
}

static bool keep_memory(const Setting *setting, cl_mem memory) {
    setting->argument->memory = memory;
    setting->argument->memory_number = memory ? memory->object.number : 0;
    return true;
}

static bool set_buffer(const Setting *setting) {
    Setting given = *setting;
    cl_mem buffer = NULL, none = NULL;
    given.value = given.value ? given.value : &none;
    return read_value(&given, &buffer, sizeof buffer) && (!buffer || buffer_check(setting->call, buffer)) &&
           keep_memory(setting, buffer);
}

static bool set_image(const Setting *setting) {
    cl_mem image;
    if (!read_value(setting, &image, sizeof image) || !image_check(setting->call, image))
        return false;
    const ImageKind *kind = image_kind(image->type);
    const IsaImageType *wanted = &setting->param->image;
    const char *name = setting->param->name;
    return REQUIRE(setting->call,
                   kind->dimensions == wanted->dimensions && kind->is_array == wanted->is_array &&
                       kind->is_buffer == wanted->is_buffer,
                   CL_INVALID_ARG_VALUE, "'%s' is an %s, not an %s", name, setting->param->type_name,
                   kind->name) &&
           REQUIRE(setting->call, !wanted->is_readable || !(image->flags & CL_MEM_WRITE_ONLY),
                   CL_INVALID_ARG_VALUE, "the kernel reads '%s', but the image is CL_MEM_WRITE_ONLY", name) &&
           REQUIRE(setting->call, !wanted->is_writable || !(image->flags & CL_MEM_READ_ONLY),
                   CL_INVALID_ARG_VALUE, "the kernel writes '%s', but the image is CL_MEM_READ_ONLY", name) &&
           keep_memory(setting, image);
}

bool kernel_check_index(Call *call, cl_kernel kernel, cl_uint index) {
    return object_check(call, &kernel_class, kernel) &&
           REQUIRE(call, index < kernel->signature->param_count, CL_INVALID_ARG_INDEX,
                   "%s has %u parameters, so none has the index %u", kernel->signature->name,
                   kernel->signature->param_count, index);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size_bytes, const void *value) {
    static bool (*const setters[])(const Setting *) = {[ISA_PARAM_VALUE] = set_value,
                                                       [ISA_PARAM_BUFFER] = set_buffer,
                                                       [ISA_PARAM_LOCAL] = set_local,
                                                       [ISA_PARAM_IMAGE] = set_image,
                                                       [ISA_PARAM_SAMPLER] = set_sampler};
    Call call = CALL_BEGIN;
    if (kernel_check_index(&call, kernel, index)) {
        Setting setting = {&call,      kernel, &kernel->signature->params[index], &kernel->arguments[index],
                           size_bytes, value};
        if (setters[setting.param->kind](&setting))
            setting.argument->is_set = true;
    }
    return call_end(&call);
}
