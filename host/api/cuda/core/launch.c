// Submits a launch: from the arguments of the source to those of the program.
#include <string.h>

#include "host/api/cuda/core/core.h"

static ExecArgument bind(const CudaLaunch *described, const IsaParam *param) {
    if (param->is_dynamic_shared)
        return (ExecArgument){.size_bytes = described->shared_bytes};
    char *bytes = (char *)described->arguments[param->binding.binding] + param->binding.offset_bytes;
    if (!isa_param_is_memory(param))
        return (ExecArgument){.bytes = bytes, .size_bytes = param->layout.size_bytes};
    ExecArgument argument = {0};
    memcpy(&argument.address, bytes, sizeof argument.address);
    MemoryAllocation *memory = cuda_memory_at(cuda_pointer(argument.address));
    argument.size_bytes = memory ? memory->address + memory->size_bytes - argument.address : 0;
    memory_drop(memory);
    return argument;
}

// From then on the heap's size is fixed. The launch has compiled the program already.
static void note_first_launch(CudaFunction *function, const Launch *launch) {
    const IsaProgram *program =
        launch_program(launch, lowest_bit(launch_builds(&launch->settings)), &(Error){0});
    for (uint32_t i = 0; program && i < program->instr_count; i++)
        cuda_context.has_used_heap |= program->instrs[i].op == OP_MALLOC;
    function->was_launched = true;
}

static void release_arena(void *arena) {
    arena_release(arena);
}

DeviceEvent *cuda_submit_launch(DeviceSubmission submission, const CudaLaunch *described) {
    Launch launch;
    if (!cuda_prepare_launch(described, &launch))
        return NULL;
    const IsaSignature *signature = cuda_function_signature(described->function);
    Arena arena = {0};
    Cleanup owned;
    cleanup_push(&owned, release_arena, &arena);
    ExecArgument *arguments = ARENA_NEW(&arena, ExecArgument, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        arguments[i] = bind(described, &signature->params[i]);
    launch.arguments = arguments;
    launch.settings.covers_reads = cuda_has_several_streams();
    submission.origin = &described->function->kernel.module->source;
    Error error;
    DeviceEvent *end = device_submit_launch(&submission, &launch, &error);
    if (!end)
        cuda_fail_for(error.code == ERROR_LIMIT ? cudaErrorLaunchOutOfResources : cudaErrorNotSupported,
                      &error);
    else if (!described->function->was_launched)
        note_first_launch(described->function, &launch);
    cleanup_run(&owned);
    return end;
}
