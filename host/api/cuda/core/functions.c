// Kernels, and what a GPU demands of a launch before it runs.
#include <stdlib.h>

#include "base/alloc.h"
#include "host/api/cuda/core/core.h"
#include "host/device/numeric.h"

// The functions of one module, by the index of each kernel.
typedef struct {
    RegistryModule *module;
    CudaFunction *functions;
} Module;

static LIST(Module) modules;

static CudaFunction fresh_function(RegistryKernel kernel) {
    return (CudaFunction){kernel, .max_dynamic_shared_bytes = -1,
                          .shared_carveout = cudaSharedmemCarveoutDefault};
}

static Module *find_module(const RegistryModule *wanted) {
    LIST_EACH (module, modules) {
        if (module->module == wanted)
            return module;
    }
    return NULL;
}

CudaFunction *cuda_function_of(RegistryKernel kernel) {
    if (!find_module(kernel.module)) {
        CudaFunction *functions = alloc_zeroed(launch_kernel_count(kernel.module->code), sizeof *functions);
        LIST_PUSH(NULL, modules, (Module){kernel.module, functions});
    }
    CudaFunction *function = &find_module(kernel.module)->functions[kernel.kernel_index];
    if (!function->kernel.module) {
        cuda_handle_add("function", function);
        *function = fresh_function(kernel);
    }
    return function;
}

CudaFunction *cuda_function(const void *handle) {
    if (cuda_handle_is("function", handle))
        return (CudaFunction *)handle;
    RegistryKernel kernel;
    Error error;
    if (registry_find_kernel(handle, &kernel, &error)) {
        CudaFunction *function = cuda_function_of(kernel);
        function->host_name = handle;
        return function;
    }
    cuda_fail_for(error.code == ERROR_INVALID && handle ? cudaErrorInvalidResourceHandle
                                                        : cudaErrorInvalidDeviceFunction,
                  &error);
    return NULL;
}

static void destroy_variables(RegistryModule *module, void *unused) {
    (void)unused;
    memory_variables_destroy(module->variables);
    module->variables = NULL;
}

void cuda_forget_module(RegistryModule *module) {
    Module *known = find_module(module);
    destroy_variables(module, NULL);
    if (!known)
        return;
    for (uint32_t i = 0; i < launch_kernel_count(module->code); i++)
        cuda_handle_remove(&known->functions[i]);
    free(known->functions);
    *known = LIST_POP(modules);
}

void cuda_forget_modules(void) {
    while (modules.count)
        cuda_forget_module(LIST_LAST(modules).module);
    registry_each_module(destroy_variables, NULL);
}

const IsaSignature *cuda_function_signature(const CudaFunction *function) {
    return launch_kernel(function->kernel.module->code, function->kernel.kernel_index);
}

uint32_t cuda_argument_count(const CudaFunction *function) {
    const IsaSignature *signature = cuda_function_signature(function);
    uint32_t count = 0;
    for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
         param++)
        count = param->is_dynamic_shared ? count : MAX(count, param->binding.binding + 1);
    return count;
}

size_t cuda_argument_bytes(const CudaFunction *function, uint32_t index) {
    const IsaSignature *signature = cuda_function_signature(function);
    size_t end = 0;
    for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
         param++) {
        size_t size_bytes = isa_param_is_memory(param) ? sizeof(uint64_t) : param->layout.size_bytes;
        if (!param->is_dynamic_shared && param->binding.binding == index)
            end = MAX(end, param->binding.offset_bytes + size_bytes);
    }
    return end;
}

Launch cuda_launch_of(const CudaFunction *function, uint32_t block_size) {
    RegistryModule *module = function->kernel.module;
    if (!module->variables)
        module->variables = memory_variables_create(device_space(cuda_context.device));
    Launch launch = {.module = module->code,
                     .kernel_index = function->kernel.kernel_index,
                     .gpu = cuda_context.gpu,
                     .grid = {1, .global = {block_size, 1, 1}, .local = {block_size, 1, 1}},
                     .variables = module->variables,
                     .settings = cuda_context.monitor.setup.settings};
    if (!launch.settings.max_registers)
        launch.settings.max_registers = module->max_registers;
    return launch;
}

typedef struct {
    const Launch *launch;
    const IsaProgram *program;
    Error error;
} Compiling;

static void compile(void *context) {
    Compiling *job = context;
    job->program = launch_program(job->launch, LAUNCH_OPTIMIZED, &job->error);
}

const IsaProgram *cuda_program(const Launch *launch) {
    Compiling job;
    job.launch = launch;
    job.program = NULL;
    if (!numeric_catch(compile, &job, &job.error) || !job.program)
        cuda_fail_for(cudaErrorNotSupported, &job.error);
    return job.program;
}

size_t cuda_max_dynamic_shared_bytes(const CudaFunction *function, const IsaProgram *program) {
    uint32_t plain_bytes = gpu_max_local_bytes(cuda_context.gpu, false);
    return function->max_dynamic_shared_bytes >= 0 ? (size_t)function->max_dynamic_shared_bytes
                                                   : plain_bytes - MIN(plain_bytes, program->local_bytes);
}

static bool check_resources(const CudaLaunch *described, const Launch *launch) {
    const char *name = cuda_function_signature(described->function)->name;
    const IsaProgram *program = cuda_program(launch);
    if (!program)
        return false;
    size_t limit_bytes = cuda_max_dynamic_shared_bytes(described->function, program);
    if (described->shared_bytes > limit_bytes)
        return CUDA_FAIL(cudaErrorInvalidValue,
                         "%s may have %zu bytes of dynamic shared memory, not %zu; cudaFuncSetAttribute can "
                         "allow a block %u in all",
                         name, limit_bytes, described->shared_bytes, gpu_max_local_bytes(launch->gpu, true));
    GpuOccupancy occupancy;
    Error error;
    if (!gpu_occupancy(launch->gpu, program, exec_group_size(&launch->grid),
                       program->local_bytes + described->shared_bytes, &occupancy, &error))
        return cuda_fail_for(cudaErrorLaunchOutOfResources, &error);
    return CUDA_REQUIRE(!described->is_cooperative ||
                            exec_group_count(&launch->grid) <= occupancy.resident_groups,
                        cudaErrorCooperativeLaunchTooLarge,
                        "all blocks of %s must be resident at once, and %s holds %llu of them", name,
                        launch->gpu->name, (unsigned long long)occupancy.resident_groups);
}

// CUDA 13 gives cudaErrorInvalidValue for a bad shape, where earlier versions gave
// cudaErrorInvalidConfiguration.
bool cuda_prepare_launch(const CudaLaunch *described, Launch *launch) {
    if (!cuda_handle_check("function", described->function))
        return false;
    const IsaSignature *signature = cuda_function_signature(described->function);
    dim3 grid = described->grid, block = described->block;
    if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z)
        return CUDA_FAIL(cudaErrorInvalidValue,
                         "%s is given %u x %u x %u blocks of %u x %u x %u threads, and no size may be 0",
                         signature->name, grid.x, grid.y, grid.z, block.x, block.y, block.z);
    *launch = cuda_launch_of(described->function, 1);
    launch->grid = (ExecGrid){
        .dimensions = grid.z > 1 || block.z > 1   ? 3
                      : grid.y > 1 || block.y > 1 ? 2
                                                  : 1,
        .global = {(uint64_t)grid.x * block.x, (uint64_t)grid.y * block.y, (uint64_t)grid.z * block.z},
        .local = {block.x, block.y, block.z}};
    Error error;
    if (!launch_check_grid(&launch->grid, signature, launch->gpu, &error))
        return CUDA_FAIL(cudaErrorInvalidValue, "%s: %.500s", signature->name, error.message);
    return CUDA_REQUIRE(described->arguments || !cuda_argument_count(described->function),
                        cudaErrorInvalidValue, "%s takes arguments, and is given none", signature->name) &&
           ((!described->shared_bytes && !described->is_cooperative) || check_resources(described, launch));
}
