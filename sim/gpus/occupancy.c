// How many work-groups a compute unit holds at once.
#include <inttypes.h>

#include "base/bits.h"
#include "sim/gpus/gpu.h"

const char *const gpu_limit_names[GPU_LIMIT_COUNT] = {
#define X(name, text) text,
    GPU_LIMITS(X)
#undef X
};

uint32_t gpu_register_budget(const Gpu *gpu, uint32_t cap) {
    uint32_t registers = cap ? MIN(cap, gpu->max_registers) : gpu->max_registers;
    return registers - MIN(registers, gpu->reserved_registers);
}

uint32_t gpu_cheap_registers(const Gpu *gpu) {
    uint32_t registers = gpu->unit_registers / gpu->unit_work_items / gpu->register_step * gpu->register_step;
    return gpu_register_budget(gpu, MAX(registers, 1));
}

uint32_t gpu_max_warps_per_group(const Gpu *gpu) {
    return (uint32_t)divide_up(gpu->max_group_size, gpu->warp_size);
}

static uint64_t warp_registers(const Gpu *gpu, uint32_t registers) {
    return round_up(MAX(registers, 1), gpu->register_step) * gpu->warp_size;
}

// Each scheduler has its own part of the register file, and a warp lies within one part.
static uint32_t warps_by_registers(const Gpu *gpu, uint32_t registers) {
    return (uint32_t)(gpu->unit_registers / gpu->schedulers / warp_registers(gpu, registers)) *
           gpu->schedulers;
}

static bool refuse_registers(const Gpu *gpu, const GpuOccupancy *occupancy, Error *error) {
    uint64_t warps = round_up(occupancy->warps_per_group, gpu->schedulers);
    return error_set_as(
        error, ERROR_LIMIT,
        "a work-group needs %" PRIu64 " registers (%" PRIu64 " work-items x %" PRIu64
        " each, as they are allotted), and a compute unit of %s has %u; use smaller work-groups "
        "or cap the registers",
        warps * warp_registers(gpu, occupancy->registers), warps * gpu->warp_size,
        warp_registers(gpu, occupancy->registers) / gpu->warp_size, gpu->name, gpu->unit_registers);
}

uint32_t gpu_fitting_registers(const Gpu *gpu, uint64_t group_size, uint32_t group_count) {
    uint64_t warps = round_up(divide_up(group_size, gpu->warp_size) * group_count, gpu->schedulers);
    uint64_t registers = gpu->unit_registers / (warps * gpu->warp_size);
    return (uint32_t)MAX(registers / gpu->register_step * gpu->register_step, 1);
}

uint32_t gpu_max_group_size(const Gpu *gpu) {
    return MIN(gpu->max_group_size, gpu->unit_work_items / gpu->warp_size * gpu->warp_size);
}

uint32_t gpu_max_group_axis(const Gpu *gpu, unsigned axis) {
    uint32_t limit = (const uint32_t[]){gpu->max_group_x, gpu->max_group_y, gpu->max_group_z}[axis];
    return MIN(limit ? limit : UINT32_MAX, gpu_max_group_size(gpu));
}

uint32_t gpu_max_local_bytes(const Gpu *gpu, bool opts_in) {
    uint32_t usable_bytes = gpu->unit_local_bytes / gpu->local_step_bytes * gpu->local_step_bytes;
    return MIN(MAX(gpu->max_local_bytes, opts_in ? gpu->max_opt_in_local_bytes : 0),
               usable_bytes - MIN(usable_bytes, gpu->reserved_local_bytes));
}

static bool check_shared_memory(const Gpu *gpu, const IsaProgram *program, uint64_t size_bytes,
                                Error *error) {
    uint32_t static_bytes = program->local_bytes - program->reserved_local_bytes;
    if (static_bytes > gpu_max_local_bytes(gpu, false))
        return error_set_as(error, ERROR_LIMIT,
                            "a block needs %u bytes of static shared memory, and the limit of %s is %u%s",
                            static_bytes, gpu->name, gpu_max_local_bytes(gpu, false),
                            gpu_max_local_bytes(gpu, true) > gpu_max_local_bytes(gpu, false)
                                ? "; only extern __shared__ memory may take more"
                                : "");
    return size_bytes <= gpu_max_local_bytes(gpu, true) ||
           error_set_as(error, ERROR_LIMIT,
                        "a block needs %" PRIu64 " bytes of shared memory (%u static + %" PRIu64
                        " dynamic), and the limit of %s is %u",
                        size_bytes, static_bytes, size_bytes - static_bytes, gpu->name,
                        gpu_max_local_bytes(gpu, true));
}

static bool check_limits(const Gpu *gpu, const IsaProgram *program, uint64_t group_size, uint64_t local_bytes,
                         Error *error) {
    if (!group_size || group_size > gpu_max_group_size(gpu))
        return error_set_as(error, ERROR_LIMIT,
                            "a work-group has %" PRIu64 " work-items, and the limit of %s is %u", group_size,
                            gpu->name, gpu_max_group_size(gpu));
    if (program->signature.is_cuda)
        return check_shared_memory(gpu, program, local_bytes, error);
    if (local_bytes > gpu_max_local_bytes(gpu, false))
        return error_set_as(error, ERROR_LIMIT,
                            "a work-group needs %" PRIu64 " bytes of local memory (%u in variables + %" PRIu64
                            " in arguments), and the limit of %s is %u",
                            local_bytes, program->local_bytes, local_bytes - program->local_bytes, gpu->name,
                            gpu_max_local_bytes(gpu, false));
    return true;
}

bool gpu_occupancy(const Gpu *gpu, const IsaProgram *program, uint64_t group_size, uint64_t local_bytes,
                   GpuOccupancy *occupancy, Error *error) {
    local_bytes -= program->signature.is_cuda ? MIN(program->reserved_local_bytes, local_bytes) : 0;
    if (!check_limits(gpu, program, group_size, local_bytes, error))
        return false;
    uint32_t registers =
        MAX(isa_file_size(program, ISA_FILE_VECTOR) + gpu->reserved_registers, gpu->min_registers);
    uint32_t warps = (uint32_t)divide_up(group_size, gpu->warp_size);
    uint32_t allotted_bytes =
        local_bytes ? (uint32_t)round_up(local_bytes + gpu->reserved_local_bytes, gpu->local_step_bytes) : 0;
    *occupancy = (GpuOccupancy){.registers = registers,
                                .warps_per_group = warps,
                                .max_warps = gpu->unit_work_items / gpu->warp_size,
                                .group_registers = (uint32_t)(warps * warp_registers(gpu, registers)),
                                .group_local_bytes = allotted_bytes};
    uint32_t *allowed = occupancy->groups_allowed;
    allowed[GPU_LIMIT_WARPS] = occupancy->max_warps / warps;
    allowed[GPU_LIMIT_GROUPS] = gpu->unit_groups;
    allowed[GPU_LIMIT_REGISTERS] = warps_by_registers(gpu, registers) / warps;
    allowed[GPU_LIMIT_LOCAL_MEMORY] = allotted_bytes ? gpu->unit_local_bytes / allotted_bytes : UINT32_MAX;
    for (GpuLimit limit = 0; limit < GPU_LIMIT_COUNT; limit++) {
        if (allowed[limit] < allowed[occupancy->limit])
            occupancy->limit = limit;
    }
    occupancy->groups = allowed[occupancy->limit];
    occupancy->warps = occupancy->groups * warps;
    occupancy->resident_groups = (uint64_t)occupancy->groups * gpu->compute_units;
    return occupancy->groups || refuse_registers(gpu, occupancy, error);
}
