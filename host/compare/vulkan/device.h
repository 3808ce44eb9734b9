// A real Vulkan device, through the system's loader, which is opened at run time. It is meant for a process
// that ends with its work, so nothing is destroyed.
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "host/compare/device.h"

// clang-format off
#define VULKAN_FUNCTIONS(X) \
    X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceFormatProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(CreateDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueWaitIdle) \
    X(CreateCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(AllocateMemory) X(MapMemory) X(CreateBuffer) X(GetBufferMemoryRequirements) X(BindBufferMemory) \
    X(GetBufferDeviceAddress) X(CreateBufferView) X(CreateImage) X(GetImageMemoryRequirements) \
    X(BindImageMemory) X(CreateImageView) X(CreateSampler) X(CreateShaderModule) X(CreateDescriptorSetLayout) \
    X(CreatePipelineLayout) X(CreateComputePipelines) X(CreateDescriptorPool) X(AllocateDescriptorSets) \
    X(UpdateDescriptorSets) X(CreateQueryPool) X(GetQueryPoolResults) X(CmdResetQueryPool) X(CmdWriteTimestamp) \
    X(CmdPipelineBarrier) X(CmdCopyBuffer) X(CmdFillBuffer) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer) \
    X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch)

// api.CmdDispatch is vkCmdDispatch.
typedef struct {
#define X(name) PFN_vk##name name;
    VULKAN_FUNCTIONS(X)
#undef X
} VulkanApi;
// clang-format on

// All that the device offers is enabled.
typedef struct {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR shared_layout;
} VulkanFeatures;

typedef struct {
    VulkanApi api;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkSubgroupFeatureFlags sub_group_operations;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    VulkanFeatures features;
    bool has_ballot_extension, has_vote_extension; // which are older than the sub-groups of the core
    uint32_t timestamp_bits;                       // 0 where the queue has no clock
    VkDevice handle;
    VkQueue queue;
    VkCommandBuffer commands;
} VulkanDevice;

bool vulkan_list_devices(DeviceList *list, Error *error);
// `wanted` is as for device_choose.
bool vulkan_open(VulkanDevice *device, const char *wanted, Error *error);

// True for VK_SUCCESS. Otherwise the error reads "the driver could not `action`: VK_ERROR_DEVICE_LOST".
bool vulkan_check(VkResult status, const char *action, Error *error);

// Record into device->commands between these. Submitting waits until the commands have run.
bool vulkan_begin(const VulkanDevice *device, Error *error);
bool vulkan_submit(const VulkanDevice *device, const char *action, Error *error);
// All that was recorded before ends, and is seen by all that follows and by the host.
void vulkan_barrier(const VulkanDevice *device);
