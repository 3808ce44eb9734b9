// Whether a device can run a launch. Vulkan leaves that to its caller, and a driver need not notice.
#pragma once

#include "host/compare/spirv.h"
#include "host/compare/vulkan/device.h"

// The errors name the limit or the feature, as Vulkan does.
bool vulkan_check_limits(const VulkanDevice *device, const Plan *plan, Error *error);
// Makes the module valid for the device, and checks that the device has all that it asks for.
bool vulkan_prepare_spirv(const VulkanDevice *device, Spirv *spirv, Arena *arena, Error *error);
