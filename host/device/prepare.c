// From a launch to what the executor takes: the compiler's target, the program, and its place on the GPU.
#include <inttypes.h>

#include "base/bits.h"
#include "host/device/habits.h"
#include "host/device/launch.h"

enum { UNLIMITED_REGISTERS = 1 << 30, DOUBTFUL_REGISTERS_PERCENT = 25 };

LaunchBuilds launch_builds(const LaunchSettings *settings) {
    LaunchBuilds builds = settings->no_check ? 0 : 1U << LAUNCH_AS_WRITTEN;
    return settings->no_check || !settings->no_timing ? builds | 1U << LAUNCH_OPTIMIZED : builds;
}

// The most that each work-item of a group can have, when the group has a compute unit to itself.
static uint32_t fitting_registers(const Launch *launch) {
    return gpu_fitting_registers(launch->gpu, exec_group_size(&launch->grid), 1);
}

// As ptxas does, this ignores a number of blocks that a compute unit could not hold whatever their registers.
static uint32_t registers_within_bounds(const IsaSignature *signature, const Gpu *gpu) {
    uint32_t groups = MAX(signature->min_unit_groups, 1);
    uint64_t group_lanes = round_up(signature->max_group_size, gpu->warp_size);
    if (groups > gpu->unit_groups || groups * group_lanes > gpu->unit_work_items)
        groups = 1;
    return gpu_fitting_registers(gpu, MIN(signature->max_group_size, gpu->unit_work_items), groups);
}

uint32_t launch_register_cap(const Launch *launch) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    uint32_t cap = launch->settings.max_registers ? launch->settings.max_registers : UINT32_MAX;
    if (signature->max_registers)
        cap = MIN(cap, MAX(signature->max_registers, FRONTEND_MIN_REGISTERS));
    if (signature->max_group_size)
        cap = MIN(cap, registers_within_bounds(signature, launch->gpu));
    return cap < launch->gpu->max_registers ? cap : 0;
}

static FrontendOpenResults open_results(const Gpu *gpu) {
    return (FrontendOpenResults){.clamps_shift_counts = gpu->clamps_shift_counts,
                                 .wraps_narrow_conversions = gpu->wraps_narrow_conversions,
                                 .nan_converts_to_sign_bit = gpu->nan_converts_to_sign_bit,
                                 .zero_remainder_is_ones = gpu->zero_remainder_is_ones,
                                 .ilogb_of_nan_is_least = gpu->ilogb_of_nan_is_least,
                                 .fast_pow_takes_logarithm = gpu->fast_pow_takes_logarithm,
                                 .fast_divide_flushes = gpu->fast_divide_flushes};
}

static uint64_t start_of(const ExecArgument *buffer) {
    return buffer->bytes ? (uintptr_t)buffer->bytes : buffer->address;
}

// Whether a `restrict` parameter shares its bytes with another, and one of the two may be written.
static bool breaks_restrict(const Launch *launch) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    for (uint32_t i = 0; launch->arguments && i < signature->param_count; i++) {
        for (uint32_t j = 0; j < signature->param_count; j++) {
            const IsaParam *a = &signature->params[i], *b = &signature->params[j];
            uint64_t start = start_of(&launch->arguments[i]);
            if (i != j && a->kind == ISA_PARAM_BUFFER && b->kind == ISA_PARAM_BUFFER &&
                (a->is_restrict || b->is_restrict) && !(a->is_const && b->is_const) && start &&
                start_of(&launch->arguments[j]) - start < MAX(launch->arguments[i].size_bytes, 1))
                return true;
        }
    }
    return false;
}

static FrontendTarget target_for(const Launch *launch, LaunchBuild build) {
    const Gpu *gpu = launch->gpu;
    bool is_timed = build == LAUNCH_OPTIMIZED && !launch->settings.no_timing;
    uint32_t cap = build == LAUNCH_OPTIMIZED ? launch_register_cap(launch) : launch->settings.max_registers;
    // A compiler that knows the group's size keeps the kernel launchable.
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    bool knows_size =
        signature->required_local_size[0] || (launch->settings.fits_registers && !signature->is_cuda);
    if (build == LAUNCH_OPTIMIZED && knows_size)
        cap = MIN(cap ? cap : UINT32_MAX, fitting_registers(launch));
    FrontendHabits habits = device_compiler_habits(gpu);
    if (!is_timed) // the order of instructions shows only in their time
        habits.schedule_window = 0;
    return (FrontendTarget){.open = open_results(gpu),
                            .habits = habits,
                            .optimize = build == LAUNCH_OPTIMIZED,
                            .ignores_restrict = build == LAUNCH_OPTIMIZED && breaks_restrict(launch),
                            .lacks_matrix_units = !gpu->matrix_units,
                            .indexed_global_access = !is_timed || gpu->indexed_global_access,
                            .max_registers = MAX(gpu_register_budget(gpu, cap), FRONTEND_MIN_REGISTERS),
                            .warp_size = gpu->warp_size,
                            .uniform_registers = gpu->uniform_registers,
                            .max_warps_per_group = gpu_max_warps_per_group(gpu),
                            .cheap_registers = gpu_cheap_registers(gpu),
                            .register_step = gpu->register_step};
}

// Our count of registers is an estimate of the vendor's, and must not refuse a launch that would run. So a
// kernel that is too large for its group is built again to fit. If that spills more than the estimate could
// be wrong by, `excessive_registers` gets what it first took.
static const IsaProgram *fit_to_group(const Launch *launch, FrontendTarget *target,
                                      uint32_t *excessive_registers, Error *error) {
    *excessive_registers = 0;
    const IsaProgram *program = launch_module_program(launch->module, launch->kernel_index, target, error);
    if (!program || !target->optimize || !exec_group_size(&launch->grid))
        return program;
    uint32_t registers = fitting_registers(launch);
    FrontendTarget capped = *target;
    capped.max_registers = MAX(gpu_register_budget(launch->gpu, registers), FRONTEND_MIN_REGISTERS);
    if (isa_file_size(program, ISA_FILE_VECTOR) <= capped.max_registers)
        return program;
    const IsaProgram *fitted =
        launch_module_program(launch->module, launch->kernel_index, &capped, &(Error){0});
    if (!fitted)
        return program;
    if (isa_file_size(fitted, ISA_FILE_SPILL) > registers * DOUBTFUL_REGISTERS_PERCENT / 100)
        *excessive_registers = isa_file_size(program, ISA_FILE_VECTOR) + launch->gpu->reserved_registers;
    *target = capped;
    return fitted;
}

const IsaProgram *launch_program(const Launch *launch, LaunchBuild build, Error *error) {
    FrontendTarget target = target_for(launch, build);
    return fit_to_group(launch, &target, &(uint32_t){0}, error);
}

bool launch_dump_ir(const Launch *launch, LaunchBuild build, const char *after, Text *text, Error *error) {
    FrontendTarget target = target_for(launch, build);
    // A kernel that fails to compile is dumped too, as far as it gets.
    fit_to_group(launch, &target, &(uint32_t){0}, &(Error){0});
    return launch_module_dump_ir(launch->module, launch->kernel_index, &target, after, text, error);
}

// No GPU would run the build as written, so its registers keep no group out.
static bool place_groups(const Launch *launch, LaunchBuild build, LaunchPass *pass, Error *error) {
    const IsaProgram *program = pass->exec.program;
    uint64_t group_size = exec_group_size(&launch->grid);
    uint64_t local_bytes = exec_local_bytes(program, launch->arguments);
    Gpu gpu = *launch->gpu;
    if (build == LAUNCH_AS_WRITTEN)
        gpu.unit_registers = UNLIMITED_REGISTERS;
    return gpu_occupancy(&gpu, program, group_size, local_bytes, &pass->occupancy, error);
}

static bool check_launch(const Launch *launch, Error *error) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    const Gpu *gpu = launch->gpu;
    if (signature->constant_bytes > gpu->max_constant_bytes)
        return error_set_as(error, ERROR_LIMIT,
                            "the source's variables take %" PRIu64
                            " bytes of constant memory, and the limit of %s "
                            "is %u; keep large tables in global memory",
                            signature->constant_bytes, gpu->name, gpu->max_constant_bytes);
    return launch_check_grid(&launch->grid, signature, gpu, error);
}

bool launch_prepare(const Launch *launch, LaunchBuild build, LaunchPass *pass, Error *error) {
    const Gpu *gpu = launch->gpu;
    if (!check_launch(launch, error))
        return false;
    FrontendTarget target = target_for(launch, build);
    pass->exec = (ExecLaunch){.program = fit_to_group(launch, &target, &pass->excessive_registers, error),
                              .grid = launch->grid,
                              .arguments = launch->arguments,
                              .memory = launch->memory,
                              .variables = launch->variables,
                              .snapshot = launch->snapshot,
                              .covers_reads = launch->settings.covers_reads,
                              .is_rehearsal = memory_snapshot_is_private(launch->snapshot),
                              .warp_size = gpu->warp_size,
                              .is_independent = gpu->reconvergence == GPU_INDEPENDENT,
                              .flushes_global_sums = gpu->flushes_global_sums,
                              .heap_bytes = gpu->heap_bytes,
                              .compute_units = gpu->compute_units,
                              .number = launch->number,
                              .stack_bytes = gpu->stack_bytes,
                              .instruction_budget = launch->settings.instruction_budget,
                              .seed = launch->settings.seed,
                              .simd = launch->settings.simd,
                              .pool = launch->pool,
                              .progress = launch->progress};
    if (!pass->exec.program || !place_groups(launch, build, pass, error))
        return false;
    pass->exec.resident_groups = pass->occupancy.resident_groups;
    pass->exec.barrier_skips_exited = gpu->barrier_skips_exited && pass->exec.program->signature.is_cuda;
    return true;
}

bool launch_prepare_all(const Launch *launch, LaunchPass passes[LAUNCH_BUILD_COUNT], Error *error) {
    LaunchBuilds builds = launch_builds(&launch->settings);
    if (count_bits(builds) == 1)
        return launch_prepare(launch, lowest_bit(builds), &passes[lowest_bit(builds)], error);
    if (!check_launch(launch, error))
        return false;
    FrontendTarget targets[] = {target_for(launch, LAUNCH_AS_WRITTEN), target_for(launch, LAUNCH_OPTIMIZED)};
    LaunchPass *checked = &passes[LAUNCH_AS_WRITTEN], *timed = &passes[LAUNCH_OPTIMIZED];
    if (!launch_module_compile_both(launch->module, launch->kernel_index, targets, error) ||
        !launch_prepare(launch, LAUNCH_OPTIMIZED, timed, error) ||
        !launch_prepare(launch, LAUNCH_AS_WRITTEN, checked, error))
        return false;
    checked->exec.resident_groups = timed->exec.resident_groups;
    return true;
}
