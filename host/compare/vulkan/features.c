#include "host/compare/vulkan/support.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/unknown.h"

// clang-format off
#define X(capability, group, name) {SpvCapability##capability, offsetof(VulkanFeatures, group.name), #name},
static const struct {
    SpvCapability capability;
    size_t offset;
    const char *name;
} features[] = {
    X(Float64, core.features, shaderFloat64) X(Int64, core.features, shaderInt64) X(Int16, core.features, shaderInt16)
    X(StorageImageExtendedFormats, core.features, shaderStorageImageExtendedFormats)
    X(StorageImageReadWithoutFormat, core.features, shaderStorageImageReadWithoutFormat)
    X(StorageImageWriteWithoutFormat, core.features, shaderStorageImageWriteWithoutFormat)
    X(StorageBuffer16BitAccess, v11, storageBuffer16BitAccess) X(StoragePushConstant16, v11, storagePushConstant16)
    X(UniformAndStorageBuffer16BitAccess, v11, uniformAndStorageBuffer16BitAccess)
    X(VariablePointers, v11, variablePointers) X(VariablePointersStorageBuffer, v11, variablePointersStorageBuffer)
    X(Float16, v12, shaderFloat16) X(Int8, v12, shaderInt8) X(Int64Atomics, v12, shaderBufferInt64Atomics)
    X(StorageBuffer8BitAccess, v12, storageBuffer8BitAccess) X(StoragePushConstant8, v12, storagePushConstant8)
    X(UniformAndStorageBuffer8BitAccess, v12, uniformAndStorageBuffer8BitAccess)
    X(PhysicalStorageBufferAddresses, v12, bufferDeviceAddress) X(VulkanMemoryModel, v12, vulkanMemoryModel)
    X(RuntimeDescriptorArray, v12, runtimeDescriptorArray) X(DotProduct, v13, shaderIntegerDotProduct)
    X(AtomicFloat32AddEXT, atomic_float, shaderBufferFloat32AtomicAdd)
    X(AtomicFloat64AddEXT, atomic_float, shaderBufferFloat64AtomicAdd)
    X(AtomicFloat32MinMaxEXT, atomic_float2, shaderBufferFloat32AtomicMinMax)
    X(AtomicFloat64MinMaxEXT, atomic_float2, shaderBufferFloat64AtomicMinMax)
    X(AtomicFloat16AddEXT, atomic_float2, shaderBufferFloat16AtomicAdd)
    X(AtomicFloat16MinMaxEXT, atomic_float2, shaderBufferFloat16AtomicMinMax)
    X(WorkgroupMemoryExplicitLayoutKHR, shared_layout, workgroupMemoryExplicitLayout)
    X(WorkgroupMemoryExplicitLayout8BitAccessKHR, shared_layout, workgroupMemoryExplicitLayout8BitAccess)
    X(WorkgroupMemoryExplicitLayout16BitAccessKHR, shared_layout, workgroupMemoryExplicitLayout16BitAccess)
    X(VulkanMemoryModelDeviceScope, v12, vulkanMemoryModelDeviceScope)
    X(ImageGatherExtended, core.features, shaderImageGatherExtended) X(ImageCubeArray, core.features, imageCubeArray)
    X(SampledCubeArray, core.features, imageCubeArray) X(MinLod, core.features, shaderResourceMinLod)
    X(UniformBufferArrayDynamicIndexing, core.features, shaderUniformBufferArrayDynamicIndexing)
    X(StorageBufferArrayDynamicIndexing, core.features, shaderStorageBufferArrayDynamicIndexing)
    X(SampledImageArrayDynamicIndexing, core.features, shaderSampledImageArrayDynamicIndexing)
    X(StorageImageArrayDynamicIndexing, core.features, shaderStorageImageArrayDynamicIndexing)
    X(UniformTexelBufferArrayDynamicIndexing, v12, shaderUniformTexelBufferArrayDynamicIndexing)
    X(StorageTexelBufferArrayDynamicIndexing, v12, shaderStorageTexelBufferArrayDynamicIndexing)
    X(UniformBufferArrayNonUniformIndexing, v12, shaderUniformBufferArrayNonUniformIndexing)
    X(StorageBufferArrayNonUniformIndexing, v12, shaderStorageBufferArrayNonUniformIndexing)
    X(SampledImageArrayNonUniformIndexing, v12, shaderSampledImageArrayNonUniformIndexing)
    X(StorageImageArrayNonUniformIndexing, v12, shaderStorageImageArrayNonUniformIndexing)
    X(UniformTexelBufferArrayNonUniformIndexing, v12, shaderUniformTexelBufferArrayNonUniformIndexing)
    X(StorageTexelBufferArrayNonUniformIndexing, v12, shaderStorageTexelBufferArrayNonUniformIndexing)
    X(DotProductInputAll, v13, shaderIntegerDotProduct) X(DotProductInput4x8Bit, v13, shaderIntegerDotProduct)
    X(DotProductInput4x8BitPacked, v13, shaderIntegerDotProduct)
};
#undef X
// clang-format on

// In the order of both SPIR-V's capabilities and Vulkan's flags.
static const char *const sub_group_operations[] = {
    "basic", "vote", "arithmetic", "ballot", "shuffle", "relative shuffle", "clustered", "quad"};

// Every device of Vulkan 1.2 has these.
static const SpvCapability core_capabilities[] = {SpvCapabilityMatrix,         SpvCapabilityShader,
                                                  SpvCapabilitySampled1D,      SpvCapabilityImage1D,
                                                  SpvCapabilitySampledBuffer,  SpvCapabilityImageBuffer,
                                                  SpvCapabilityImageQuery,     SpvCapabilityDerivativeControl,
                                                  SpvCapabilityDeviceGroup,    SpvCapabilityShaderNonUniform,
                                                  SpvCapabilityInputAttachment};

static bool require_feature(bool is_offered, const char *name, Error *error) {
    return is_offered || error_set(error, "the shader needs the feature %s, which the device lacks", name);
}

static bool refuse_capability(Spirv spirv, const uint32_t *words, Error *error) {
    SpirvModule module = {.header = spirv.words};
    error_set(error, "the shader needs the capability %s, which the device is not known to have",
              spirv_enumerant_name(&module, &(SpirvInstr){.words = words, .word_count = 2}, 1));
    arena_release(&module.arena);
    return false;
}

static bool check_capability(const VulkanDevice *device, Spirv spirv, const uint32_t *words, Error *error) {
    uint32_t capability = words[1], operations = capability - SpvCapabilityGroupNonUniform;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        VkBool32 is_offered = VK_FALSE;
        memcpy(&is_offered, (const char *)&device->features + features[i].offset, sizeof is_offered);
        if (features[i].capability == capability)
            return require_feature(is_offered, features[i].name, error);
    }
    if (operations < COUNT_OF(sub_group_operations))
        return device->sub_group_operations >> operations & 1 ||
               error_set(error, "the shader needs %s sub-group operations, which the device lacks",
                         sub_group_operations[operations]);
    bool is_offered =
        capability == SpvCapabilitySubgroupBallotKHR ? device->has_ballot_extension
        : capability == SpvCapabilitySubgroupVoteKHR
            ? device->has_vote_extension
            : capability >= SpvCapabilityDenormPreserve && capability <= SpvCapabilityRoundingModeRTZ;
    for (size_t i = 0; i < COUNT_OF(core_capabilities); i++)
        is_offered |= core_capabilities[i] == capability;
    return is_offered || refuse_capability(spirv, words, error);
}

// A device has each of the float controls for some widths only.
static bool check_execution_mode(const VulkanDevice *device, const uint32_t *words, Error *error) {
    const VkPhysicalDeviceFloatControlsProperties *has = &device->float_controls;
#define ROW(mode)                                                                              \
    {                                                                                          \
        SpvExecutionMode##mode, #mode, {                                                       \
            has->shader##mode##Float16, has->shader##mode##Float32, has->shader##mode##Float64 \
        }                                                                                      \
    }
    const struct {
        SpvExecutionMode mode;
        const char *name;
        VkBool32 by_width[3];
    } controls[] = {ROW(DenormPreserve), ROW(SignedZeroInfNanPreserve), ROW(RoundingModeRTE)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        if (controls[i].mode == words[2] && !controls[i].by_width[MIN(words[3] / 32, 2)])
            return error_set(error, "the shader needs the property shader%sFloat%u, which the device lacks",
                             controls[i].name, words[3]);
    }
    return true;
}

static bool check_features(const VulkanDevice *device, Spirv spirv, Error *error) {
    const uint32_t *at = NULL;
    while ((at = spirv_find(spirv, SpvOpCapability, at))) {
        if (!check_capability(device, spirv, at, error))
            return false;
    }
    while ((at = spirv_find(spirv, SpvOpExecutionMode, at))) {
        if (!check_execution_mode(device, at, error))
            return false;
    }
    while ((at = spirv_find(spirv, SpvOpVariable, at))) {
        if (at[3] == SpvStorageClassWorkgroup && *at >> SpvWordCountShift > 4 &&
            !require_feature(device->features.v13.shaderZeroInitializeWorkgroupMemory,
                             "shaderZeroInitializeWorkgroupMemory", error))
            return false;
    }
    return true;
}

bool vulkan_prepare_spirv(const VulkanDevice *device, Spirv *spirv, Arena *arena, Error *error) {
    SpirvRules rules = {.is_vulkan = true,
                        .has_vulkan_1_3 = device->properties.apiVersion >= VK_API_VERSION_1_3,
                        .has_scalar_layout = device->features.v12.scalarBlockLayout,
                        .has_standard_uniform_layout = device->features.v12.uniformBufferStandardLayout};
    if (spirv->words[SPIRV_VERSION_WORD] >= SPIRV_1_6 && !rules.has_vulkan_1_3)
        return error_set(error, "SPIR-V 1.6 needs Vulkan 1.3, which the device lacks");
    return spirv_make_valid(spirv, rules, arena, error) && check_features(device, *spirv, error);
}
