// The shape of a launch: choosing a local size, and refusing a grid that cannot run.
#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "host/device/launch.h"

enum { PREFERRED_GROUP_SIZE = 256, PREFERRED_TILE_WIDTH = 32 };
enum { VULKAN_LEAST_GRID_LIMIT = 65535 }; // what every device must allow along each axis
#define MAX_WORK_ITEMS (UINT64_C(1) << 36)

// The largest divisor up to `most`; one that is a multiple of `unit`, if there is such.
static uint32_t best_divisor(uint64_t size, uint32_t most, uint32_t unit) {
    uint32_t best = 1;
    for (uint32_t divisor = 2; divisor <= most; divisor++) {
        if (size % divisor == 0 && (divisor % unit == 0 || best % unit != 0))
            best = divisor;
    }
    return best;
}

uint32_t launch_max_group_size(const IsaSignature *signature, const Gpu *gpu) {
    return MIN(signature->max_group_size ? signature->max_group_size : UINT32_MAX, gpu_max_group_size(gpu));
}

void launch_choose_local_size(ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu) {
    if (signature->required_local_size[0]) {
        memcpy(grid->local, signature->required_local_size, sizeof grid->local);
        return;
    }
    uint32_t room = MAX(MIN(PREFERRED_GROUP_SIZE, launch_max_group_size(signature, gpu)), 1);
    uint32_t width = MIN(room, MAX(PREFERRED_TILE_WIDTH, gpu->warp_size));
    // Rows of one warp make the squarest tile that still coalesces. What y and z leave over goes back to x.
    uint32_t rows = room / best_divisor(grid->global[0], width, gpu->warp_size);
    grid->local[1] = best_divisor(grid->global[1], MIN(rows, gpu_max_group_axis(gpu, 1)), 1);
    grid->local[2] = best_divisor(grid->global[2], MIN(rows / grid->local[1], gpu_max_group_axis(gpu, 2)), 1);
    room = MIN(room / grid->local[1] / grid->local[2], gpu_max_group_axis(gpu, 0));
    grid->local[0] = best_divisor(grid->global[0], room, gpu->warp_size);
}

static bool check_axis(const ExecGrid *grid, unsigned axis, Error *error) {
    uint64_t global = grid->global[axis];
    uint32_t local = grid->local[axis];
    const char *along =
        grid->dimensions == 1 ? "" : (const char *[]){" along x", " along y", " along z"}[axis];
    if (!global || !local)
        return error_set(error, "the %s size%s is 0; it must be at least 1", global ? "local" : "global",
                         along);
    if (global % local)
        return error_set(error,
                         "the local size%s, %u, does not divide the global size, %" PRIu64
                         "; round the global size up to %" PRIu64 " and guard the extra work-items",
                         along, local, global, round_up(global, local));
    if (grid->offset[axis] > UINT64_MAX - global)
        return error_set(error, "the global offset%s and the global size add up to more than 64 bits", along);
    return true;
}

bool launch_check_global_size(const ExecGrid *grid, Error *error) {
    double items = (double)grid->global[0] * (double)grid->global[1] * (double)grid->global[2];
    if (items > (double)MAX_WORK_ITEMS)
        return error_set_as(error, ERROR_LIMIT, "the grid has %.0f work-items; the limit is %" PRIu64, items,
                            MAX_WORK_ITEMS);
    return true;
}

// OpenCL has no limit on the number of groups, and NVIDIA's driver runs grids that CUDA refuses.
static uint32_t max_group_count(const IsaSignature *signature, const Gpu *gpu, unsigned axis) {
    uint32_t limit = (const uint32_t[]){gpu->max_grid_x, gpu->max_grid_y, gpu->max_grid_z}[axis];
    return signature->is_cuda     ? limit
           : signature->is_shader ? MAX(limit, VULKAN_LEAST_GRID_LIMIT)
                                  : UINT32_MAX;
}

bool launch_check_group_counts(const ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu,
                               Error *error) {
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t count = grid->global[axis] / MAX(grid->local[axis], 1);
        if (count > max_group_count(signature, gpu, axis))
            return error_set_as(error, ERROR_LIMIT,
                                "the grid has %" PRIu64 " %s along %c; the limit is %u on %s", count,
                                signature->is_cuda ? "blocks" : "work-groups", "xyz"[axis],
                                max_group_count(signature, gpu, axis), gpu -> name);
    }
    return true;
}

static bool check_group(const ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu, Error *error) {
    const char *group = signature->is_cuda ? "block" : "work-group";
    const char *items = signature->is_cuda ? "threads" : "work-items";
    const uint32_t *required = signature->required_local_size, *local = grid->local;
    if (required[0] && memcmp(required, local, sizeof grid->local) != 0)
        return error_set(error, "%s requires the local size %u,%u,%u, not %u,%u,%u", signature->name,
                         required[0], required[1], required[2], local[0], local[1], local[2]);
    double group_size = (double)local[0] * local[1] * local[2];
    if (group_size > gpu_max_group_size(gpu))
        return error_set_as(error, ERROR_LIMIT, "a %s of %u x %u x %u = %.0f %s is too large: %s allows %u",
                            group, local[0], local[1], local[2], group_size, items, gpu->name,
                            gpu_max_group_size(gpu));
    if (group_size > launch_max_group_size(signature, gpu))
        return error_set_as(error, ERROR_LIMIT,
                            "a block of %.0f threads is too large: the __launch_bounds__ of %s allow %u",
                            group_size, signature->name, signature->max_group_size);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (local[axis] > gpu_max_group_axis(gpu, axis))
            return error_set_as(error, ERROR_LIMIT, "a %s of %u %s along %c is too large: %s allows %u",
                                group, local[axis], items, "xyz"[axis], gpu -> name,
                                gpu_max_group_axis(gpu, axis));
    }
    return true;
}

bool launch_check_grid(const ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu, Error *error) {
    return check_group(grid, signature, gpu, error) && check_axis(grid, 0, error) &&
           check_axis(grid, 1, error) && check_axis(grid, 2, error) &&
           launch_check_group_counts(grid, signature, gpu, error) && launch_check_global_size(grid, error);
}
