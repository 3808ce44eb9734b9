// Buffers, images and samplers on a Vulkan device.
#pragma once

#include "host/compare/vulkan/device.h"
#include "isa/signature.h"

// An image beside the buffer that holds its texels between launches. Its layout is always the general one.
typedef struct {
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    VkBufferImageCopy region;
} VulkanImage;

// Good for every use. With `mapped` it lies where the host can reach it, and otherwise on the device.
bool vulkan_create_buffer(const VulkanDevice *device, uint64_t size_bytes, void **mapped, VkBuffer *buffer,
                          Error *error);
// Fills in all of the image but its buffer.
bool vulkan_create_image(const VulkanDevice *device, const IsaParam *param, const IsaImage *texels,
                         VulkanImage *image, Error *error);
bool vulkan_create_texel_view(const VulkanDevice *device, const IsaParam *param, const IsaImage *texels,
                              VkBuffer buffer, VkBufferView *view, Error *error);
// `word` is as isa/image.h describes it.
bool vulkan_create_sampler(const VulkanDevice *device, uint32_t word, VkSampler *sampler, Error *error);
// 0 for no buffer, and on a device that gives no addresses.
VkDeviceAddress vulkan_buffer_address(const VulkanDevice *device, VkBuffer buffer);
