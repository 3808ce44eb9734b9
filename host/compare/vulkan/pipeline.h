// One launch on a Vulkan device: its shader, with every argument bound.
#pragma once

#include "host/compare/spirv.h"
#include "host/compare/vulkan/resources.h"

typedef struct {
    VkPipeline handle;
    VkPipelineLayout layout;
    VkDescriptorSet *sets;
    uint32_t set_count;
    uint8_t *push_constants;
    uint32_t push_bytes;
    LIST(VulkanImage) images;
} VulkanPipeline;

// `buffers` go by parameter. The device must support the launch, and the pipeline start zeroed.
bool vulkan_create_pipeline(const VulkanDevice *device, const PlanStep *step, Spirv spirv,
                            const VkBuffer *buffers, Arena *arena, VulkanPipeline *pipeline, Error *error);
// Records the commands that make it the one to dispatch.
void vulkan_bind_pipeline(const VulkanDevice *device, const VulkanPipeline *pipeline);
VkDescriptorType vulkan_descriptor_type(const IsaParam *param);
