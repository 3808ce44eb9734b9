#include "host/compare/vulkan/resources.h"

#include "base/bits.h"

// clang-format off
#define BY_CHANNELS(type, bits, suffix) \
    {{ISA_ORDER_R, ISA_CHANNEL_##type}, VK_FORMAT_R##bits##_##suffix}, \
    {{ISA_ORDER_RG, ISA_CHANNEL_##type}, VK_FORMAT_R##bits##G##bits##_##suffix}, \
    {{ISA_ORDER_RGBA, ISA_CHANNEL_##type}, VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##suffix}
static const struct {
    IsaImageFormat ours;
    VkFormat theirs;
} formats[] = {
    BY_CHANNELS(UNORM8, 8, UNORM), BY_CHANNELS(SNORM8, 8, SNORM), BY_CHANNELS(UINT8, 8, UINT), BY_CHANNELS(SINT8, 8, SINT),
    BY_CHANNELS(UNORM16, 16, UNORM), BY_CHANNELS(SNORM16, 16, SNORM), BY_CHANNELS(UINT16, 16, UINT),
    BY_CHANNELS(SINT16, 16, SINT), BY_CHANNELS(HALF, 16, SFLOAT),
    BY_CHANNELS(UINT32, 32, UINT), BY_CHANNELS(SINT32, 32, SINT), BY_CHANNELS(FLOAT, 32, SFLOAT),
    {{ISA_ORDER_BGRA, ISA_CHANNEL_UNORM8}, VK_FORMAT_B8G8R8A8_UNORM},
    {{ISA_ORDER_RGBA, ISA_CHANNEL_UNORM1010102}, VK_FORMAT_A2B10G10R10_UNORM_PACK32},
    {{ISA_ORDER_RGBA, ISA_CHANNEL_UINT1010102}, VK_FORMAT_A2B10G10R10_UINT_PACK32},
    {{ISA_ORDER_RGB, ISA_CHANNEL_FLOAT111110}, VK_FORMAT_B10G11R11_UFLOAT_PACK32},
};
// clang-format on

// Memory types come in the driver's order of preference.
static bool allocate(const VulkanDevice *device, VkMemoryRequirements needs, VkMemoryPropertyFlags wanted,
                     VkDeviceMemory *memory, Error *error) {
    VkPhysicalDeviceMemoryProperties offers;
    device->api.GetPhysicalDeviceMemoryProperties(device->physical, &offers);
    VkMemoryAllocateFlagsInfo flags = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = device->features.v12.bufferDeviceAddress ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0};
    for (uint32_t type = 0; type < offers.memoryTypeCount; type++) {
        VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type};
        if ((needs.memoryTypeBits >> type & 1) && (offers.memoryTypes[type].propertyFlags & wanted) == wanted)
            return vulkan_check(device->api.AllocateMemory(device->handle, &info, NULL, memory),
                                "allocate memory", error);
    }
    return error_set_as(error, ERROR_OUT_OF_MEMORY, "the device has no memory of the kind that is needed");
}

bool vulkan_create_buffer(const VulkanDevice *device, uint64_t size_bytes, void **mapped, VkBuffer *buffer,
                          Error *error) {
    const VulkanApi *api = &device->api;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = MAX(size_bytes, 1),
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT};
    if (device->features.v12.bufferDeviceAddress)
        info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (!vulkan_check(api->CreateBuffer(device->handle, &info, NULL, buffer), "create a buffer", error))
        return false;
    VkMemoryRequirements needs;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkMemoryPropertyFlags wanted =
        mapped ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
               : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    api->GetBufferMemoryRequirements(device->handle, *buffer, &needs);
    return allocate(device, needs, wanted, &memory, error) &&
           vulkan_check(api->BindBufferMemory(device->handle, *buffer, memory, 0), "bind memory", error) &&
           (!mapped || vulkan_check(api->MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, mapped),
                                    "map memory", error));
}

VkDeviceAddress vulkan_buffer_address(const VulkanDevice *device, VkBuffer buffer) {
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = buffer};
    return buffer && device->features.v12.bufferDeviceAddress
               ? device->api.GetBufferDeviceAddress(device->handle, &info)
               : 0;
}

static bool find_format(const VulkanDevice *device, const IsaParam *param, IsaImageFormat ours,
                        VkFormat *format, Error *error) {
    VkFormatProperties offers = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].ours.order == ours.order && formats[i].ours.type == ours.type) {
            *format = formats[i].theirs;
            device->api.GetPhysicalDeviceFormatProperties(device->physical, *format, &offers);
        }
    }
    bool is_storage = param->binding.kind == ISA_BOUND_STORAGE;
    bool is_offered = param->image.is_buffer
                          ? offers.bufferFeatures & (is_storage ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                                                                : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)
                          : offers.optimalTilingFeatures & (is_storage ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
                                                                       : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
    return is_offered ||
           error_set(error, "%s needs the image format %s %s, which the device lacks", param->name,
                     isa_channel_order_name(ours.order), isa_channel_type_name(ours.type));
}

static bool create_view(const VulkanDevice *device, const IsaImageType *type, const VkImageCreateInfo *info,
                        VulkanImage *image, Error *error) {
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, info->arrayLayers};
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->image,
                                  .viewType =
                                      (type->is_array ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D) +
                                      type->dimensions - 1,
                                  .format = info->format,
                                  .subresourceRange = all};
    VkImageMemoryBarrier to_general = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image->image,
                                       .subresourceRange = all};
    if (!vulkan_check(device->api.CreateImageView(device->handle, &view, NULL, &image->view),
                      "create an image's view", error) ||
        !vulkan_begin(device, error))
        return false;
    device->api.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &to_general);
    return vulkan_submit(device, "lay out an image", error);
}

bool vulkan_create_image(const VulkanDevice *device, const IsaParam *param, const IsaImage *texels,
                         VulkanImage *image, Error *error) {
    const IsaImageType *type = &param->image;
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_1D + type->dimensions - 1,
                              .extent = {texels->size[0], type->dimensions > 1 ? texels->size[1] : 1,
                                         type->dimensions > 2 ? texels->size[2] : 1},
                              .mipLevels = 1,
                              .arrayLayers = type->is_array ? texels->size[type->dimensions] : 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage =
                                  VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                  (param->binding.kind == ISA_BOUND_STORAGE ? VK_IMAGE_USAGE_STORAGE_BIT
                                                                            : VK_IMAGE_USAGE_SAMPLED_BIT)};
    if (!find_format(device, param, texels->format, &info.format, error) ||
        !vulkan_check(device->api.CreateImage(device->handle, &info, NULL, &image->image), "create an image",
                      error))
        return false;
    image->region = (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, info.arrayLayers}, .imageExtent = info.extent};
    VkMemoryRequirements needs;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    device->api.GetImageMemoryRequirements(device->handle, image->image, &needs);
    return allocate(device, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &memory, error) &&
           vulkan_check(device->api.BindImageMemory(device->handle, image->image, memory, 0), "bind memory",
                        error) &&
           create_view(device, type, &info, image, error);
}

bool vulkan_create_texel_view(const VulkanDevice *device, const IsaParam *param, const IsaImage *texels,
                              VkBuffer buffer, VkBufferView *view, Error *error) {
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = buffer, .range = VK_WHOLE_SIZE};
    return find_format(device, param, texels->format, &info.format, error) &&
           vulkan_check(device->api.CreateBufferView(device->handle, &info, NULL, view),
                        "create a buffer's view", error);
}

static VkSamplerAddressMode address_mode_of(uint32_t word) {
    switch (word & ISA_ADDRESS_MASK) {
    case ISA_ADDRESS_CLAMP: return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    case ISA_ADDRESS_REPEAT: return VK_SAMPLER_ADDRESS_MODE_REPEAT;
    case ISA_ADDRESS_MIRRORED_REPEAT: return VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
    default: return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    }
}

bool vulkan_create_sampler(const VulkanDevice *device, uint32_t word, VkSampler *sampler, Error *error) {
    VkFilter filter = word & ISA_SAMPLER_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerAddressMode mode = address_mode_of(word);
    VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .magFilter = filter,
                                .minFilter = filter,
                                .addressModeU = mode,
                                .addressModeV = mode,
                                .addressModeW = mode,
                                .unnormalizedCoordinates = !(word & ISA_SAMPLER_NORMALIZED)};
    return vulkan_check(device->api.CreateSampler(device->handle, &info, NULL, sampler), "create a sampler",
                        error);
}
