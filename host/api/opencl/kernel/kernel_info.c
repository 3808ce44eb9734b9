// Asking about kernels.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/opencl/device.h"
#include "host/api/opencl/info.h"
#include "host/api/opencl/kernel/kernel.h"
#include "host/api/opencl/simulator.h"
#include "host/device/numeric.h"

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    if (object_check(&call, &kernel_class, kernel)) {
        const Info table[] = {
            INFO_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->signature->name),
            INFO(CL_KERNEL_NUM_ARGS, cl_uint, kernel->signature->param_count),
            INFO(CL_KERNEL_REFERENCE_COUNT, cl_uint, kernel->object.references),
            INFO(CL_KERNEL_CONTEXT, cl_context, kernel->object.context),
            INFO(CL_KERNEL_PROGRAM, cl_program, kernel->program),
            INFO_TEXT(CL_KERNEL_ATTRIBUTES, kernel->signature->attributes),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}

static cl_kernel_arg_address_qualifier address_qualifier(const IsaParam *param) {
    if (!isa_param_is_memory(param))
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    return param->space == ISA_LOCAL      ? CL_KERNEL_ARG_ADDRESS_LOCAL
           : param->space == ISA_CONSTANT ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                          : CL_KERNEL_ARG_ADDRESS_GLOBAL;
}

static cl_kernel_arg_access_qualifier access_qualifier(const IsaParam *param) {
    if (param->kind != ISA_PARAM_IMAGE)
        return CL_KERNEL_ARG_ACCESS_NONE;
    return !param->image.is_writable  ? CL_KERNEL_ARG_ACCESS_READ_ONLY
           : param->image.is_readable ? CL_KERNEL_ARG_ACCESS_READ_WRITE
                                      : CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
}

static void answer_about_param(Call *call, const IsaParam *param, InfoQuery query) {
    bool is_pointer = param->kind == ISA_PARAM_BUFFER || param->kind == ISA_PARAM_LOCAL;
    cl_kernel_arg_type_qualifier qualifiers =
        (param->is_const || param->space == ISA_CONSTANT ? CL_KERNEL_ARG_TYPE_CONST : 0) |
        (param->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
        (param->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
    Text type_name = {0};
    text_format(&type_name, "%s%s", param->type_name, is_pointer ? "*" : "");
    const Info table[] = {
        INFO(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_kernel_arg_address_qualifier, address_qualifier(param)),
        INFO(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_kernel_arg_access_qualifier, access_qualifier(param)),
        INFO(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_kernel_arg_type_qualifier, is_pointer ? qualifiers : 0),
        INFO_TEXT(CL_KERNEL_ARG_TYPE_NAME, text_string(&type_name)),
        INFO_TEXT(CL_KERNEL_ARG_NAME, param->name),
    };
    INFO_ANSWER(call, query, table);
    text_release(&type_name);
}

// The names are always known here, but a program that counts on that would fail on other platforms.
static bool has_argument_info(cl_program program) {
    return program->origin != PROGRAM_FROM_SOURCE ||
           strstr(program->build.binary.options, "-cl-kernel-arg-info");
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room, void *value,
                          size_t *size) {
    Call call = CALL_BEGIN;
    if (kernel_check_index(&call, kernel, index) &&
        REQUIRE(&call, has_argument_info(kernel->program), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                "the program was built without -cl-kernel-arg-info"))
        answer_about_param(&call, &kernel->signature->params[index], (InfoQuery){name, room, value, size});
    return call_end(&call);
}

typedef struct {
    cl_ulong local_bytes, private_bytes;
} MemoryUse;

typedef struct {
    Launch launch;
    const IsaProgram *program;
    Error error;
} Compilation;

static void compile(void *context) {
    Compilation *compilation = context;
    compilation->program = launch_program(&compilation->launch, LAUNCH_OPTIMIZED, &compilation->error);
}

// This compiles the kernel, as a launch of one work-item would.
static bool measure_memory(Call *call, cl_kernel kernel, MemoryUse *use) {
    Compilation compilation = {.launch = kernel_launch(kernel)};
    Launch *launch = &compilation.launch;
    launch->grid = (ExecGrid){.dimensions = 3, .global = {1, 1, 1}};
    launch_choose_local_size(&launch->grid, kernel->signature, launch->gpu);
    if (!numeric_catch(compile, &compilation, &compilation.error) || !compilation.program)
        return call_refuse_for(call, &compilation.error);
    const IsaProgram *program = compilation.program;
    ExecArgument *arguments = alloc_zeroed(kernel->signature->param_count, sizeof *arguments);
    for (uint32_t i = 0; i < kernel->signature->param_count; i++)
        arguments[i].size_bytes = kernel->arguments[i].size_bytes;
    *use = (MemoryUse){exec_local_bytes(program, arguments), program->private_bytes};
    free(arguments);
    return true;
}

// A launch caps a kernel's registers so that its group fits, so they never limit the group's size.
cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                size_t room, void *value, size_t *size) {
    Call call = CALL_BEGIN;
    MemoryUse use = {0};
    bool is_about_memory = name == CL_KERNEL_LOCAL_MEM_SIZE || name == CL_KERNEL_PRIVATE_MEM_SIZE;
    if (object_check(&call, &kernel_class, kernel) && (!device || device_check(&call, device)) &&
        (!is_about_memory || measure_memory(&call, kernel, &use))) {
        const uint32_t *required = kernel->signature->required_local_size;
        const Info table[] = {
            INFO(CL_KERNEL_WORK_GROUP_SIZE, size_t,
                 launch_max_group_size(kernel->signature, &simulator->monitor.setup.gpu)),
            INFO(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, size_t, required[0], required[1], required[2]),
            INFO(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
                 simulator->monitor.setup.gpu.warp_size),
            INFO(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, use.local_bytes),
            INFO(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, use.private_bytes),
        };
        INFO_ANSWER(&call, ((InfoQuery){name, room, value, size}), table);
    }
    return call_end(&call);
}
