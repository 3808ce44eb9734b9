#include "host/compare/vulkan/device.h"

#include <dlfcn.h>
#include <string.h>

#include "base/arena.h"
#include "base/bits.h"

#define LOADER "libvulkan.so.1"
enum { MAX_QUEUE_FAMILIES = 32, MAX_EXTENSIONS = 5 };

typedef struct {
    DeviceList list;
    VkPhysicalDevice physical[DEVICE_MAX_COUNT];
} Census;

// clang-format off
#define X(name) {VK_ERROR_##name, "VK_ERROR_" #name},
static const struct {
    VkResult status;
    const char *name;
} status_names[] = {
    X(OUT_OF_HOST_MEMORY) X(OUT_OF_DEVICE_MEMORY) X(INITIALIZATION_FAILED) X(DEVICE_LOST) X(MEMORY_MAP_FAILED)
    X(EXTENSION_NOT_PRESENT) X(FEATURE_NOT_PRESENT) X(INCOMPATIBLE_DRIVER) X(TOO_MANY_OBJECTS)
    X(FORMAT_NOT_SUPPORTED) X(UNKNOWN) X(INVALID_SHADER_NV)
};
#undef X
// clang-format on

bool vulkan_check(VkResult status, const char *action, Error *error) {
    if (status == VK_SUCCESS)
        return true;
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (status_names[i].status == status)
            return error_set(error, "the driver could not %s: %s", action, status_names[i].name);
    }
    return error_set(error, "the driver could not %s: Vulkan error %d", action, status);
}

// The instance stays NULL where no driver is installed.
static bool create_instance(VulkanApi *api, VkInstance *instance, Error *error) {
    void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    PFN_vkGetInstanceProcAddr find =
        loader ? (PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!find)
        return error_set(error,
                         "cannot open " LOADER "; on Debian or Ubuntu: sudo apt install libvulkan1, and a "
                         "driver such as mesa-vulkan-drivers");
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkResult status = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, instance);
    if (status != VK_SUCCESS) {
        *instance = NULL;
        return status == VK_ERROR_INCOMPATIBLE_DRIVER || vulkan_check(status, "start", error);
    }
#define X(name) api->name = (PFN_vk##name)find(*instance, "vk" #name);
    VULKAN_FUNCTIONS(X)
#undef X
    return true;
}

static DeviceKind kind_of(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return DEVICE_CPU;
    return type == VK_PHYSICAL_DEVICE_TYPE_OTHER ? DEVICE_ACCELERATOR : DEVICE_GPU;
}

static RealDevice describe(VulkanDevice *device) {
    device->float_controls = (VkPhysicalDeviceFloatControlsProperties){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                                               .pNext = &device->float_controls};
    VkPhysicalDeviceSubgroupProperties sub_group = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &driver};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sub_group};
    device->api.GetPhysicalDeviceProperties2(device->physical, &all);
    device->properties = all.properties;
    device->sub_group_operations = sub_group.supportedOperations;
    RealDevice info = {.api = DEVICE_VULKAN,
                       .kind = kind_of(all.properties.deviceType),
                       .sub_group_size = sub_group.subgroupSize};
    device_set_name(info.name, all.properties.deviceName);
    // The driver gives only the name of the rasteriser that it is built on.
    device_set_name(info.platform,
                    driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE ? "lavapipe" : driver.driverName);
    device_set_name(info.driver, driver.driverInfo);
    return info;
}

static bool take_census(Census *census, VulkanDevice *device, Error *error) {
    VkInstance instance = NULL;
    uint32_t count = DEVICE_MAX_COUNT;
    if (!create_instance(&device->api, &instance, error))
        return false;
    if (!instance || device->api.EnumeratePhysicalDevices(instance, &count, census->physical) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        device->physical = census->physical[i];
        census->list.devices[i] = describe(device);
    }
    census->list.count = count;
    return true;
}

bool vulkan_list_devices(DeviceList *list, Error *error) {
    Census census = {0};
    bool is_taken = take_census(&census, &(VulkanDevice){0}, error);
    *list = census.list;
    return is_taken;
}

static bool has_extension(const VulkanDevice *device, const char *name) {
    Arena arena = {0};
    uint32_t count = 0;
    device->api.EnumerateDeviceExtensionProperties(device->physical, NULL, &count, NULL);
    VkExtensionProperties *extensions = ARENA_NEW(&arena, VkExtensionProperties, count);
    device->api.EnumerateDeviceExtensionProperties(device->physical, NULL, &count, extensions);
    bool has_it = false;
    for (uint32_t i = 0; i < count; i++)
        has_it |= strcmp(extensions[i].extensionName, name) == 0;
    arena_release(&arena);
    return has_it;
}

static void chain_feature(VulkanFeatures *features, void *feature, VkStructureType type) {
    memcpy(feature, &(VkBaseOutStructure){.sType = type, .pNext = features->core.pNext},
           sizeof(VkBaseOutStructure));
    features->core.pNext = feature;
}

// Returns how many extensions it has listed. Robust access is left off, since it costs time.
static uint32_t gather_features(VulkanDevice *device, const char **extensions) {
    VulkanFeatures *features = &device->features;
    const struct {
        const char *name;
        void *feature;
        VkStructureType type;
    } optional[] = {
        {VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, &features->atomic_float,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
        {VK_EXT_SHADER_ATOMIC_FLOAT_2_EXTENSION_NAME, &features->atomic_float2,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
        {VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, &features->shared_layout,
         VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR},
    };
    uint32_t count = 0;
    features->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    chain_feature(features, &features->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    chain_feature(features, &features->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    if (device->properties.apiVersion >= VK_API_VERSION_1_3)
        chain_feature(features, &features->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        if (has_extension(device, optional[i].name)) {
            chain_feature(features, optional[i].feature, optional[i].type);
            extensions[count++] = optional[i].name;
        }
    }
    device->has_ballot_extension = has_extension(device, VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME);
    device->has_vote_extension = has_extension(device, VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME);
    if (device->has_ballot_extension)
        extensions[count++] = VK_EXT_SHADER_SUBGROUP_BALLOT_EXTENSION_NAME;
    if (device->has_vote_extension)
        extensions[count++] = VK_EXT_SHADER_SUBGROUP_VOTE_EXTENSION_NAME;
    device->api.GetPhysicalDeviceFeatures2(device->physical, &features->core);
    features->core.features.robustBufferAccess = features->v13.robustImageAccess = VK_FALSE;
    return count;
}

static bool find_queue_family(VulkanDevice *device, uint32_t *family, Error *error) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    device->api.GetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (*family = 0; *family < count; ++*family) {
        device->timestamp_bits = families[*family].timestampValidBits;
        if (families[*family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    }
    return error_set(error, "the device has no queue for compute shaders");
}

static bool create_device(VulkanDevice *device, uint32_t family, Error *error) {
    const char *extensions[MAX_EXTENSIONS];
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &device->features.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = gather_features(device, extensions),
                               .ppEnabledExtensionNames = extensions};
    return vulkan_check(device->api.CreateDevice(device->physical, &info, NULL, &device->handle),
                        "open the device", error);
}

static bool create_commands(VulkanDevice *device, uint32_t family, Error *error) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = family};
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    device->api.GetDeviceQueue(device->handle, family, 0, &device->queue);
    return vulkan_check(device->api.CreateCommandPool(device->handle, &pool, NULL, &commands.commandPool),
                        "create a command pool", error) &&
           vulkan_check(device->api.AllocateCommandBuffers(device->handle, &commands, &device->commands),
                        "create a command buffer", error);
}

bool vulkan_open(VulkanDevice *device, const char *wanted, Error *error) {
    Census census = {0};
    uint32_t index = 0, family = 0;
    *device = (VulkanDevice){0};
    if (!take_census(&census, device, error) || !device_choose(&census.list, wanted, &index, error))
        return false;
    device->physical = census.physical[index];
    describe(device);
    if (device->properties.apiVersion < VK_API_VERSION_1_2)
        return error_set(error, "the device lacks Vulkan 1.2");
    return find_queue_family(device, &family, error) && create_device(device, family, error) &&
           create_commands(device, family, error);
}

bool vulkan_begin(const VulkanDevice *device, Error *error) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return vulkan_check(device->api.BeginCommandBuffer(device->commands, &info), "record commands", error);
}

void vulkan_barrier(const VulkanDevice *device) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT |
                                                VK_ACCESS_HOST_READ_BIT};
    device->api.CmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                   &barrier, 0, NULL, 0, NULL);
}

bool vulkan_submit(const VulkanDevice *device, const char *action, Error *error) {
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &device->commands};
    vulkan_barrier(device);
    return vulkan_check(device->api.EndCommandBuffer(device->commands), action, error) &&
           vulkan_check(device->api.QueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE), action, error) &&
           vulkan_check(device->api.QueueWaitIdle(device->queue), action, error);
}
