// Tells of the limits that a launch passes although it can run: a real program would have to do more, or
// could not count on every driver.
#include <inttypes.h>

#include "base/bits.h"
#include "host/launch/plan/draft.h"

static void warn_of_register_cap(Plan *plan, const Launch *launch, const LaunchPass *optimized) {
    uint32_t cap = launch->settings.max_registers;
    if (cap && optimized->occupancy.registers > cap)
        plan_warn(plan, "a work-item of %s takes at least %u registers, so the cap of %u is not met",
                  launch->gpu->name, optimized->occupancy.registers, cap);
}

// NVIDIA's OpenCL states the limit, and runs the launch all the same.
static void warn_of_constant_buffers(Plan *plan, const PlanStep *step) {
    for (uint32_t i = 0; !step->signature->is_shader && i < step->signature->param_count; i++) {
        const IsaParam *param = &step->signature->params[i];
        uint64_t size_bytes =
            step->buffers[i] ? step->buffers[i]->array.size_bytes - plan_argument_offset(step, i) : 0;
        if (param->kind == ISA_PARAM_BUFFER && param->space == ISA_CONSTANT &&
            size_bytes > step->gpu.max_constant_bytes)
            plan_warn(plan,
                      "the constant buffer '%s' has %" PRIu64
                      " bytes, and the limit of %s is %u; a driver may "
                      "refuse it",
                      param->name, size_bytes, step->gpu.name, step->gpu.max_constant_bytes);
    }
}

// CUDA counts what a launch asks for, whether or not the kernel declares an extern __shared__ array.
static bool check_shared_memory(StepDraft *draft, const IsaProgram *program) {
    const PlanStep *step = draft->step;
    uint64_t size_bytes = program->local_bytes + draft->options->shared_bytes;
    GpuOccupancy occupancy;
    if (size_bytes - program->reserved_local_bytes <= gpu_max_local_bytes(&step->gpu, false))
        return true;
    if (!gpu_occupancy(&step->gpu, program, 1, size_bytes, &occupancy, draft->error))
        return false;
    plan_warn(draft->plan,
              "a block of %s takes more than %u bytes of shared memory, so a host program must ask for it: "
              "cudaFuncSetAttribute(%s, cudaFuncAttributeMaxDynamicSharedMemorySize, %" PRIu64 ")",
              step->signature->name, gpu_max_local_bytes(&step->gpu, false), step->signature->name,
              draft->options->shared_bytes);
    return true;
}

bool plan_check_limits(StepDraft *draft, const LaunchPass passes[LAUNCH_BUILD_COUNT]) {
    const Launch *launch = &draft->step->launch;
    if (!launch->settings.no_timing)
        warn_of_register_cap(draft->plan, launch, &passes[LAUNCH_OPTIMIZED]);
    warn_of_constant_buffers(draft->plan, draft->step);
    return !draft->step->signature->is_cuda ||
           check_shared_memory(draft, passes[lowest_bit(launch_builds(&launch->settings))].exec.program);
}
