// Built-in variables, from special registers and launch words.
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/unknown.h"

static IrValue *vector_component(IrBuilder *b, SpvBuiltIn builtin, uint32_t axis) {
    switch (builtin) {
    case SpvBuiltInGlobalInvocationId: return build_grid_value(b, BUILD_GLOBAL_ID, axis);
    case SpvBuiltInLocalInvocationId: return build_grid_value(b, BUILD_LOCAL_ID, axis);
    case SpvBuiltInWorkgroupId: return build_grid_value(b, BUILD_GROUP_ID, axis);
    case SpvBuiltInNumWorkgroups: return build_grid_value(b, BUILD_GROUP_COUNT, axis);
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInEnqueuedWorkgroupSize: return build_grid_value(b, BUILD_LOCAL_SIZE, axis);
    case SpvBuiltInGlobalSize: return build_grid_value(b, BUILD_GLOBAL_SIZE, axis);
    case SpvBuiltInGlobalOffset: return build_grid_value(b, BUILD_GLOBAL_OFFSET, axis);
    default: return NULL;
    }
}

// Both Vulkan and OpenCL count up to the full size, also in a sub-group that is only partly filled.
static IrValue *mask_word(IrBuilder *b, BuildLanes which, uint32_t index) {
    return index < 2 ? ir_unary(b, index ? OP_HIGH : OP_LOW, build_lane_mask(b, which)) : ir_word(b, 0);
}

static IrValue *component(IrBuilder *b, SpvBuiltIn builtin, uint32_t index) {
    switch (builtin) {
    case SpvBuiltInLocalInvocationIndex: return ir_special(b, ISA_SPECIAL_LOCAL_INDEX);
    case SpvBuiltInGlobalLinearId: return build_global_linear_id(b);
    case SpvBuiltInDeviceIndex: return ir_word(b, 0);
    case SpvBuiltInWorkDim: return ir_launch_word(b->function, IR_WORD, ISA_WORD_DIMENSIONS);
    case SpvBuiltInSubgroupSize: return ir_special(b, ISA_SPECIAL_WARP_LANES);
    case SpvBuiltInSubgroupMaxSize: return build_warp_size(b);
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInNumEnqueuedSubgroups: return build_warp_count(b);
    case SpvBuiltInSubgroupId: return ir_special(b, ISA_SPECIAL_WARP);
    case SpvBuiltInSubgroupLocalInvocationId: return ir_special(b, ISA_SPECIAL_LANE);
    case SpvBuiltInSubgroupEqMask: return mask_word(b, BUILD_LANES_EQ, index);
    case SpvBuiltInSubgroupGeMask: return mask_word(b, BUILD_LANES_GE, index);
    case SpvBuiltInSubgroupGtMask: return mask_word(b, BUILD_LANES_GT, index);
    case SpvBuiltInSubgroupLeMask: return mask_word(b, BUILD_LANES_LE, index);
    case SpvBuiltInSubgroupLtMask: return mask_word(b, BUILD_LANES_LT, index);
    default: return index < 3 ? vector_component(b, builtin, index) : NULL;
    }
}

// A shader's local size is fixed, and its sub-groups count their inactive lanes too.
IrValue *lower_builtin_part(Lowering *lowering, SpvBuiltIn builtin, uint32_t index) {
    IrBuilder *b = &lowering->builder;
    const uint32_t *local_size = lowering->kernel->signature.required_local_size;
    if (lowering->module->is_shader && builtin == SpvBuiltInSubgroupSize)
        return build_warp_size(b);
    if (lowering->module->is_shader && builtin == SpvBuiltInGlobalInvocationId && index < 3 &&
        local_size[index])
        return IR2(b, ADD,
                   ir_with(b, OP_MUL32, ir_special(b, ISA_SPECIAL_GROUP_X + index), local_size[index]),
                   ir_special(b, ISA_SPECIAL_LOCAL_X + index));
    return component(b, builtin, index);
}

uint64_t lower_beyond_axes(const Lowering *lowering, uint32_t vector_id) {
    return spirv_is_size(spirv_loaded_builtin(lowering->module, vector_id));
}

Value lower_builtin(Lowering *lowering, uint32_t variable_id) {
    SpirvModule *module = lowering->module;
    const SpirvInstr *decoration = spirv_decoration(module, variable_id, SpvDecorationBuiltIn);
    if (!decoration)
        return (Value){0};
    SpvBuiltIn builtin = spirv_word(module, decoration, 3);
    Value value = lower_new_value(lowering, spirv_contents(module, spirv_def(module, variable_id)));
    for (uint32_t i = 0; i < value.type->scalar_count; i++) {
        IrValue *part = lower_builtin_part(lowering, builtin, i);
        if (!part)
            lower_unsupported(lowering, "the built-in variable %s",
                              spirv_enumerant_name(module, decoration, 3));
        value.parts[i] = ir_resize(&lowering->builder, part, ir_width_of_bytes(value.type->bits / 8));
    }
    return value;
}
