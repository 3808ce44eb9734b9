#include "host/api/opencl/kernel/kernel_run.h"

#include "base/unwind.h"
#include "host/api/opencl/kernel/kernel.h"
#include "host/api/opencl/kernel/limits.h"
#include "host/api/opencl/memory/memory.h"

// A kernel's arguments as they are at one call.
typedef struct {
    Arena arena;
    ExecArgument *arguments;
    void **objects; // held: the memory object of each argument that has one, and then the kernel
    uint32_t object_count;
} Binding;

static void release(void *context) {
    Binding *binding = context;
    for (uint32_t i = 0; i < binding->object_count; i++)
        object_drop(binding->objects[i]);
    arena_release(&binding->arena);
}

static bool bind(Call *call, cl_kernel kernel, uint32_t index, Binding *binding) {
    const KernelArgument *given = &kernel->arguments[index];
    const IsaSignature *signature = kernel->signature;
    const IsaParam *param = &signature->params[index];
    cl_mem memory = given->memory;
    if (!REQUIRE(call, given->is_set, CL_INVALID_KERNEL_ARGS, "argument %u of %s, '%s', was not set", index,
                 signature->name, param->name) ||
        !REQUIRE(call, !memory || object_hold_if_same(memory, given->memory_number), CL_INVALID_KERNEL_ARGS,
                 "the memory object for '%s' of %s was released after clSetKernelArg", param->name,
                 signature->name))
        return false;
    binding->objects[binding->object_count++] = memory;
    if (memory)
        binding->arguments[index] = (ExecArgument){.address = memory->allocation->address,
                                                   .size_bytes = memory->size_bytes,
                                                   .image = memory_is_image(memory) ? &memory->image : NULL};
    else
        binding->arguments[index] =
            (ExecArgument){.bytes = isa_param_is_memory(param) ? NULL : kernel->values + given->value_offset,
                           .size_bytes = given->size_bytes};
    return true;
}

static DeviceEvent *submit(const DeviceSubmission *submission, void *launch, Error *error) {
    return device_submit_launch(submission, launch, error);
}

void kernel_run_submit(Call *call, const Submission *submission, cl_kernel kernel, const ExecGrid *grid) {
    uint32_t count = kernel->signature->param_count;
    Binding binding = {0};
    Cleanup bound;
    cleanup_push(&bound, release, &binding);
    binding.arguments = ARENA_NEW(&binding.arena, ExecArgument, count);
    binding.objects = ARENA_NEW(&binding.arena, void *, count + 1);
    bool is_bound = true;
    for (uint32_t i = 0; is_bound && i < count; i++)
        is_bound = bind(call, kernel, i, &binding);
    binding.objects[binding.object_count++] = object_hold(kernel);
    Launch launch = kernel_launch(kernel);
    launch.grid = *grid;
    launch.arguments = binding.arguments;
    if (is_bound && limits_check_arguments(call, kernel->signature, binding.arguments))
        command_enqueue(call, submission,
                        (Command){submit, &launch, binding.objects, binding.object_count, &kernel->source});
    cleanup_run(&bound);
}
