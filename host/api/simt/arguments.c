// A launch's grid and arguments, from the public structs to the device's.
#include <inttypes.h>

#include "base/bits.h"
#include "host/api/simt/handles.h"
#include "host/device/signature_text.h"
#include "host/launch/options/image.h"

bool api_read_grid(const simt_grid *given, Launch *launch, Error *error) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    bool has_groups = given->groups[0] || given->groups[1] || given->groups[2];
    bool has_global = given->global[0] || given->global[1] || given->global[2];
    bool has_local = given->local[0] || given->local[1] || given->local[2];
    if (has_groups == has_global)
        return error_set(error, "the grid needs `groups` or `global`, and not both");
    if (has_groups && !has_local && !signature->required_local_size[0])
        return error_set(error, "a grid that counts `groups` needs their `local` size");
    ExecGrid *grid = &launch->grid;
    const uint64_t *sizes = has_groups ? given->groups : given->global;
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid->global[axis] = MAX(sizes[axis], 1);
        grid->local[axis] = MAX(given->local[axis], 1);
        grid->offset[axis] = given->offset[axis];
        if (sizes[axis] || given->local[axis] || given->offset[axis])
            grid->dimensions = axis + 1;
    }
    if (!has_local)
        launch_choose_local_size(grid, signature, launch->gpu);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (has_groups && __builtin_mul_overflow(grid->global[axis], grid->local[axis], &grid->global[axis]))
            return error_set_as(error, ERROR_LIMIT, "%" PRIu64 " work-groups are too many", sizes[axis]);
        if (grid->local[axis] > 1)
            grid->dimensions = MAX(grid->dimensions, axis + 1);
    }
    return launch_check_grid(grid, signature, launch->gpu, error);
}

// The image is described as an array of plain bytes, with those of a texel as its last axis.
static bool read_image(const simt_context *context, const simt_argument *given, const IsaParam *param,
                       ExecArgument *argument, Arena *arena, Error *error) {
    ImageFormatChoice choice = {param->image.has_format, param->image.has_format, param->image.format};
    if ((given->format && *image_take_format(arena_format(arena, ":%s", given->format), &choice, arena)) ||
        !choice.has_order || !choice.has_type)
        return error_set(error, "it needs a format such as \"rgba:unorm8\"");
    Array texels = array_of_bytes(0);
    uint32_t axes = MIN(param->image.dimensions + (uint32_t)param->image.is_array, 3);
    for (texels.rank = 0; texels.rank < axes; texels.rank++)
        texels.shape[texels.rank] = given->image_size[axes - 1 - texels.rank];
    texels.shape[texels.rank++] = MAX(isa_texel_bytes(choice.format), 1);
    double size_bytes = array_size_of_shape(&texels);
    if (size_bytes < 1 || size_bytes > UINT32_MAX)
        return error_set(error, "its image_size must have %u sizes above 0, and come to less than 4 GiB",
                         axes);
    texels.size_bytes = (uint64_t)size_bytes;
    IsaImage *image = ARENA_NEW(arena, IsaImage, 1);
    *argument = (ExecArgument){.address = given->address, .image = image};
    MemoryAllocation *allocation = image_describe(&texels, param->image, choice, image, error)
                                       ? api_find_memory(context, given->address, texels.size_bytes, error)
                                       : NULL;
    if (allocation)
        memory_drop(allocation);
    return allocation != NULL;
}

static bool read_argument(const simt_context *context, const simt_argument *given, const IsaParam *param,
                          ExecArgument *argument, Arena *arena, Error *error) {
    switch (param->kind) {
    case ISA_PARAM_IMAGE: return read_image(context, given, param, argument, arena, error);
    case ISA_PARAM_BUFFER:
        argument->address = given->address;
        return !given->value || error_set(error, "it takes an address, not a value");
    case ISA_PARAM_LOCAL:
        argument->size_bytes = given->size_bytes;
        return (given->size_bytes && given->size_bytes <= INT32_MAX && !given->value) ||
               error_set(error, "it takes a size of local memory, from 1 to %d bytes", INT32_MAX);
    case ISA_PARAM_SAMPLER:
        *argument = (ExecArgument){.bytes = ARENA_NEW(arena, uint32_t, 1), .size_bytes = sizeof(uint32_t)};
        return sampler_parse(given->format ? given->format : "nearest", argument->bytes, arena, error);
    default:
        if (!given->value || given->size_bytes != param->layout.size_bytes)
            return error_set(error, "it takes a value of %u bytes (%s), and was given %" PRIu64,
                             param->layout.size_bytes, param->type_name,
                             given->value ? given->size_bytes : 0);
        *argument = (ExecArgument){.bytes = arena_copy(arena, given->value, given->size_bytes, 1),
                                   .size_bytes = given->size_bytes};
        return true;
    }
}

bool api_read_arguments(const simt_context *context, const simt_argument *given, size_t count,
                        uint32_t shared_bytes, Launch *launch, Arena *arena, Error *error) {
    const IsaSignature *signature = launch_kernel(launch->module, launch->kernel_index);
    uint32_t wanted = signature_argument_count(signature);
    if (count != wanted)
        return error_set(error, "%s takes %u argument%s, and got %zu", signature->name, wanted,
                         wanted == 1 ? "" : "s", count);
    ExecArgument *arguments = ARENA_NEW(arena, ExecArgument, signature->param_count);
    launch->arguments = arguments;
    for (uint32_t i = 0; i < wanted; i++) {
        if (!read_argument(context, &given[i], &signature->params[i], &arguments[i], arena, error))
            return error_reword(error, "for '%s' of %s, %s", signature->params[i].name, signature->name,
                                error->message);
    }
    if (wanted < signature->param_count)
        arguments[wanted].size_bytes = shared_bytes;
    return true;
}
