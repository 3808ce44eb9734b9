#include "host/compare/vulkan/support.h"

#include <inttypes.h>

#include "host/compare/backend.h"
#include "host/compare/vulkan/pipeline.h"

typedef struct {
    const VulkanDevice *device;
    Error *error;
} Check;

static bool check_limit(const Check *check, uint64_t needed, uint64_t allowed, const char *what,
                        const char *name) {
    return backend_check_limit(needed, allowed, what, check->error) ||
           error_reword(check->error, "%s (%s)", check->error->message, name);
}

#define WITHIN(check, needed, limit, what) \
    check_limit(check, needed, (check)->device->properties.limits.limit, what, #limit)

static bool check_grid(const Check *check, const ExecGrid *grid) {
    const VkPhysicalDeviceLimits *limits = &check->device->properties.limits;
    for (int axis = 0; axis < 3; axis++) {
        if (grid->offset[axis])
            return error_set_as(check->error, ERROR_LIMIT, "Vulkan has no global offset");
        if (!check_limit(check, grid->local[axis], limits->maxComputeWorkGroupSize[axis],
                         "invocations along one axis of a group", "maxComputeWorkGroupSize") ||
            !check_limit(check, grid->global[axis] / grid->local[axis],
                         limits->maxComputeWorkGroupCount[axis], "groups along one axis",
                         "maxComputeWorkGroupCount"))
            return false;
    }
    return WITHIN(check, exec_group_size(grid), maxComputeWorkGroupInvocations, "invocations in a group");
}

static bool check_image(const Check *check, const IsaImageType *type, const IsaImage *image) {
    static const char what[] = "texels along one axis of an image";
    if (type->is_buffer)
        return WITHIN(check, image->size[0], maxTexelBufferElements, "texels in a buffer");
    for (unsigned axis = 0; axis < type->dimensions; axis++) {
        if (!(type->dimensions == 1   ? WITHIN(check, image->size[axis], maxImageDimension1D, what)
              : type->dimensions == 2 ? WITHIN(check, image->size[axis], maxImageDimension2D, what)
                                      : WITHIN(check, image->size[axis], maxImageDimension3D, what)))
            return false;
    }
    return !type->is_array ||
           WITHIN(check, image->size[type->dimensions], maxImageArrayLayers, "layers in an image");
}

static bool check_offset(const Check *check, const IsaParam *param, uint64_t offset_bytes,
                         uint64_t left_bytes) {
    const VkPhysicalDeviceLimits *limits = &check->device->properties.limits;
    uint64_t unit_bytes = param->binding.kind == ISA_BOUND_UNIFORM ? limits->minUniformBufferOffsetAlignment
                                                                   : limits->minStorageBufferOffsetAlignment;
    return !offset_bytes || (offset_bytes % unit_bytes == 0 && left_bytes) ||
           error_set_as(
               check->error, ERROR_LIMIT,
               "'%s' points %" PRIu64
               " bytes into its buffer, and the device binds a buffer only from a multiple of %" PRIu64
               " within it",
               param->name, offset_bytes, unit_bytes);
}

static bool check_param(const Check *check, const PlanStep *step, uint32_t index) {
    const IsaParam *param = &step->signature->params[index];
    const ExecArgument *argument = &step->launch.arguments[index];
    const IsaBinding *binding = &param->binding;
    uint64_t offset_bytes = plan_argument_offset(step, index);
    uint64_t size_bytes =
        step->buffers[index] ? step->buffers[index]->array.size_bytes - offset_bytes : argument->size_bytes;
    if (binding->kind == ISA_BOUND_PUSH)
        return WITHIN(check,
                      binding->offset_bytes +
                          (param->kind == ISA_PARAM_BUFFER ? sizeof(VkDeviceAddress) : size_bytes),
                      maxPushConstantsSize, "bytes of push constants");
    if (!WITHIN(check, (uint64_t)binding->set + 1, maxBoundDescriptorSets, "descriptor sets"))
        return false;
    if (param->kind != ISA_PARAM_BUFFER)
        return param->kind != ISA_PARAM_IMAGE || !argument->image ||
               check_image(check, &param->image, argument->image);
    if (!check_offset(check, param, offset_bytes, size_bytes))
        return false;
    return binding->kind == ISA_BOUND_UNIFORM
               ? WITHIN(check, size_bytes, maxUniformBufferRange, "bytes in a uniform buffer")
               : WITHIN(check, size_bytes, maxStorageBufferRange, "bytes in a storage buffer");
}

// With one stage, a pipeline's limits for all its sets are never lower than those of the stage.
static bool check_descriptor_counts(const Check *check, const IsaSignature *signature) {
    uint64_t counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1] = {0}, samplers = 0, resources = 0;
    for (const IsaParam *param = signature->params; param < signature->params + signature->param_count;
         param++) {
        if (param->kind == ISA_PARAM_SAMPLER) {
            samplers++;
        } else if (param->binding.kind != ISA_BOUND_PUSH) {
            counts[vulkan_descriptor_type(param)]++;
            resources++;
        }
    }
    uint64_t sampled_images = counts[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] +
                              counts[VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] +
                              counts[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER];
    uint64_t storage_images =
        counts[VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] + counts[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER];
    return WITHIN(check, counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER], maxPerStageDescriptorStorageBuffers,
                  "storage buffers") &&
           WITHIN(check, counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER], maxPerStageDescriptorUniformBuffers,
                  "uniform buffers") &&
           WITHIN(check, sampled_images, maxPerStageDescriptorSampledImages, "sampled images") &&
           WITHIN(check, storage_images, maxPerStageDescriptorStorageImages, "storage images") &&
           WITHIN(check, samplers, maxPerStageDescriptorSamplers, "samplers") &&
           WITHIN(check, resources, maxPerStageResources, "buffers and images");
}

static bool check_step(const Check *check, const PlanStep *step) {
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        if (!check_param(check, step, i))
            return false;
    }
    return check_grid(check, &step->launch.grid) && check_descriptor_counts(check, step->signature) &&
           WITHIN(check, backend_local_bytes(step), maxComputeSharedMemorySize, "bytes of shared memory");
}

bool vulkan_check_limits(const VulkanDevice *device, const Plan *plan, Error *error) {
    LIST_EACH (step, plan->steps) {
        if (!check_step(&(Check){device, error}, *step))
            return false;
    }
    return true;
}
