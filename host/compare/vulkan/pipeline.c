#include "host/compare/vulkan/pipeline.h"

#include <string.h>

#include "base/bits.h"

typedef struct {
    IsaBinding place;
    VkDescriptorType type;
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
    VkBufferView texels;
} Descriptor;

typedef struct {
    const VulkanDevice *device;
    const PlanStep *step;
    const VkBuffer *buffers;
    Arena *arena;
    VulkanPipeline *pipeline;
    LIST(Descriptor) descriptors;
    VkDescriptorSetLayout *set_layouts;
    Error *error;
} Builder;

VkDescriptorType vulkan_descriptor_type(const IsaParam *param) {
    bool is_storage = param->binding.kind == ISA_BOUND_STORAGE;
    if (param->kind == ISA_PARAM_BUFFER)
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (param->kind == ISA_PARAM_IMAGE && param->image.is_buffer)
        return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    if (param->binding.kind == ISA_BOUND_COMBINED)
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    if (param->kind == ISA_PARAM_SAMPLER)
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    return is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
}

static void add_push_constant(Builder *builder, uint32_t index) {
    const IsaParam *param = &builder->step->signature->params[index];
    ExecArgument value = builder->step->launch.arguments[index];
    VkDeviceAddress address = vulkan_buffer_address(builder->device, builder->buffers[index]) +
                              plan_argument_offset(builder->step, index);
    if (param->kind == ISA_PARAM_BUFFER)
        value = (ExecArgument){.bytes = &address, .size_bytes = sizeof address};
    VulkanPipeline *pipeline = builder->pipeline;
    memcpy(pipeline->push_constants + param->binding.offset_bytes, value.bytes, value.size_bytes);
    pipeline->push_bytes = (uint32_t)MAX(
        pipeline->push_bytes, round_up(param->binding.offset_bytes + value.size_bytes, sizeof(uint32_t)));
}

static bool fill_image(Builder *builder, uint32_t index, Descriptor *descriptor) {
    const IsaParam *param = &builder->step->signature->params[index];
    const IsaImage *texels = builder->step->launch.arguments[index].image;
    VulkanImage image = {.buffer = builder->buffers[index]};
    if (param->image.is_buffer)
        return vulkan_create_texel_view(builder->device, param, texels, image.buffer, &descriptor->texels,
                                        builder->error);
    if (!vulkan_create_image(builder->device, param, texels, &image, builder->error))
        return false;
    LIST_PUSH(builder->arena, builder->pipeline->images, image);
    descriptor->image =
        (VkDescriptorImageInfo){.imageView = image.view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    return true;
}

// A shader may declare one buffer several times, to see it as several types.
static bool is_bound_already(const Builder *builder, uint32_t index) {
    const IsaParam *param = &builder->step->signature->params[index];
    LIST_EACH (bound, builder->descriptors) {
        if (param->kind == ISA_PARAM_BUFFER && bound->buffer.buffer == builder->buffers[index] &&
            bound->buffer.offset == plan_argument_offset(builder->step, index) &&
            bound->type == vulkan_descriptor_type(param) && bound->place.set == param->binding.set &&
            bound->place.binding == param->binding.binding && bound->place.element == param->binding.element)
            return true;
    }
    return false;
}

// A combined sampler joins the descriptor of the image before it.
static bool add_descriptor(Builder *builder, uint32_t index) {
    const IsaParam *param = &builder->step->signature->params[index];
    if (param->kind != ISA_PARAM_SAMPLER || param->binding.kind != ISA_BOUND_COMBINED)
        LIST_PUSH(builder->arena, builder->descriptors,
                  (Descriptor){.place = param->binding, .type = vulkan_descriptor_type(param)});
    Descriptor *descriptor = &LIST_LAST(builder->descriptors);
    builder->pipeline->set_count = MAX(builder->pipeline->set_count, param->binding.set + 1);
    if (param->kind == ISA_PARAM_SAMPLER)
        return vulkan_create_sampler(builder->device,
                                     *(const uint32_t *)builder->step->launch.arguments[index].bytes,
                                     &descriptor->image.sampler, builder->error);
    if (!builder->buffers[index])
        return error_set(builder->error, "Vulkan cannot bind a null pointer to %s", param->name);
    descriptor->buffer = (VkDescriptorBufferInfo){.buffer = builder->buffers[index],
                                                  .offset = plan_argument_offset(builder->step, index),
                                                  .range = VK_WHOLE_SIZE};
    return param->kind == ISA_PARAM_BUFFER || fill_image(builder, index, descriptor);
}

// Parameters come by set and binding, so the elements of an array of descriptors are adjacent.
static bool create_set_layout(Builder *builder, uint32_t set) {
    LIST(VkDescriptorSetLayoutBinding) bindings = {0};
    LIST_EACH (descriptor, builder->descriptors) {
        if (descriptor->place.set != set)
            continue;
        if (!bindings.count || LIST_LAST(bindings).binding != descriptor->place.binding)
            LIST_PUSH(builder->arena, bindings,
                      (VkDescriptorSetLayoutBinding){.binding = descriptor->place.binding,
                                                     .descriptorType = descriptor->type,
                                                     .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT});
        if (LIST_LAST(bindings).descriptorCount > descriptor->place.element)
            return error_set(builder->error,
                             "two parameters have set %u and binding %u, where Vulkan holds one", set,
                             descriptor->place.binding);
        LIST_LAST(bindings).descriptorCount = descriptor->place.element + 1;
    }
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .bindingCount = bindings.count,
                                            .pBindings = bindings.items};
    return vulkan_check(builder->device->api.CreateDescriptorSetLayout(builder->device->handle, &info, NULL,
                                                                       &builder->set_layouts[set]),
                        "lay out a descriptor set", builder->error);
}

static bool create_layout(Builder *builder) {
    VulkanPipeline *pipeline = builder->pipeline;
    builder->set_layouts = ARENA_NEW(builder->arena, VkDescriptorSetLayout, pipeline->set_count);
    for (uint32_t set = 0; set < pipeline->set_count; set++) {
        if (!create_set_layout(builder, set))
            return false;
    }
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, pipeline->push_bytes};
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = pipeline->set_count,
                                       .pSetLayouts = builder->set_layouts,
                                       .pushConstantRangeCount = pipeline->push_bytes > 0,
                                       .pPushConstantRanges = &range};
    return vulkan_check(
        builder->device->api.CreatePipelineLayout(builder->device->handle, &info, NULL, &pipeline->layout),
        "lay out the pipeline", builder->error);
}

static bool create_sets(Builder *builder) {
    const VulkanDevice *device = builder->device;
    VulkanPipeline *pipeline = builder->pipeline;
    VkDescriptorPoolSize *sizes = ARENA_NEW(builder->arena, VkDescriptorPoolSize, builder->descriptors.count);
    for (uint32_t i = 0; i < builder->descriptors.count; i++)
        sizes[i] = (VkDescriptorPoolSize){builder->descriptors.items[i].type, 1};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = pipeline->set_count,
                                       .poolSizeCount = builder->descriptors.count,
                                       .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = pipeline->set_count,
                                        .pSetLayouts = builder->set_layouts};
    pipeline->sets = ARENA_NEW(builder->arena, VkDescriptorSet, pipeline->set_count);
    if (!vulkan_check(device->api.CreateDescriptorPool(device->handle, &pool, NULL, &sets.descriptorPool),
                      "create a descriptor pool", builder->error) ||
        !vulkan_check(device->api.AllocateDescriptorSets(device->handle, &sets, pipeline->sets),
                      "create the descriptor sets", builder->error))
        return false;
    LIST_EACH (descriptor, builder->descriptors) {
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = pipeline->sets[descriptor->place.set],
                                      .dstBinding = descriptor->place.binding,
                                      .dstArrayElement = descriptor->place.element,
                                      .descriptorCount = 1,
                                      .descriptorType = descriptor->type,
                                      .pImageInfo = &descriptor->image,
                                      .pBufferInfo = &descriptor->buffer,
                                      .pTexelBufferView = &descriptor->texels};
        device->api.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    return true;
}

static bool build_shader(const Builder *builder, Spirv spirv) {
    const VulkanDevice *device = builder->device;
    VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = spirv.word_count * sizeof *spirv.words,
                                       .pCode = spirv.words};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = builder->step->signature->symbol},
        .layout = builder->pipeline->layout};
    return vulkan_check(device->api.CreateShaderModule(device->handle, &module, NULL, &info.stage.module),
                        "take the shader", builder->error) &&
           vulkan_check(device->api.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                           &builder->pipeline->handle),
                        "build the shader", builder->error);
}

bool vulkan_create_pipeline(const VulkanDevice *device, const PlanStep *step, Spirv spirv,
                            const VkBuffer *buffers, Arena *arena, VulkanPipeline *pipeline, Error *error) {
    Builder builder = {.device = device,
                       .step = step,
                       .buffers = buffers,
                       .arena = arena,
                       .pipeline = pipeline,
                       .error = error};
    pipeline->push_constants = arena_alloc(arena, device->properties.limits.maxPushConstantsSize, 1);
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        if (step->signature->params[i].binding.kind == ISA_BOUND_PUSH)
            add_push_constant(&builder, i);
        else if (!is_bound_already(&builder, i) && !add_descriptor(&builder, i))
            return false;
    }
    return create_layout(&builder) && (!pipeline->set_count || create_sets(&builder)) &&
           build_shader(&builder, spirv);
}

void vulkan_bind_pipeline(const VulkanDevice *device, const VulkanPipeline *pipeline) {
    const VulkanApi *api = &device->api;
    api->CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    if (pipeline->set_count)
        api->CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0,
                                   pipeline->set_count, pipeline->sets, 0, NULL);
    if (pipeline->push_bytes)
        api->CmdPushConstants(device->commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                              pipeline->push_bytes, pipeline->push_constants);
}
