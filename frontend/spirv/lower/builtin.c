// Built-in variables, from special registers and launch words.
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/unknown.h"

static IrValue *launch_word(IrBuilder *b, uint32_t word) {
    return ir_launch_word(b->function, IR_WORD, word);
}

static IrValue *launch_long(IrBuilder *b, uint32_t first_word, uint32_t axis) {
    return ir_launch_word(b->function, IR_WIDE, first_word + 2 * axis);
}

static IrValue *global_id(IrBuilder *b, uint32_t axis, IrValue *offset) {
    IrValue *group = ir_special(b, ISA_SPECIAL_GROUP_X + axis);
    IrValue *first = ir_ternary(b, OP_UMAD_WIDE, group, launch_word(b, ISA_WORD_LOCAL_SIZE + axis), offset);
    return IR2(b, ADD, first, ir_resize(b, ir_special(b, ISA_SPECIAL_LOCAL_X + axis), IR_WIDE));
}

IrValue *lower_group_size(IrBuilder *builder) {
    IrValue *plane = IR2(builder, MUL, launch_word(builder, ISA_WORD_LOCAL_SIZE),
                         launch_word(builder, ISA_WORD_LOCAL_SIZE + 1));
    return IR2(builder, MUL, plane, launch_word(builder, ISA_WORD_LOCAL_SIZE + 2));
}

static IrValue *global_linear_id(IrBuilder *b) {
    IrValue *id = ir_wide(b, 0);
    for (uint32_t axis = 3; axis--;)
        id = IR2(b, ADD, IR2(b, MUL, id, launch_long(b, ISA_WORD_GLOBAL_SIZE, axis)),
                 global_id(b, axis, ir_wide(b, 0)));
    return id;
}

// The lanes that compare with this one as `which` says; for SpvBuiltInSubgroupSize, all lanes of the warp.
// Both Vulkan and OpenCL count up to the full size, also in a sub-group that is only partly filled.
IrValue *lower_lane_mask(IrBuilder *builder, SpvBuiltIn which) {
    IrBuilder *b = builder;
    IrValue *own = IR2(b, SHL, ir_wide(b, 1), ir_special(b, ISA_SPECIAL_LANE));
    IrValue *below = IR2(b, SUB, own, ir_wide(b, 1));
    IrValue *all =
        IR2(b, USHR, ir_wide(b, UINT64_MAX), IR2(b, SUB, ir_word(b, 64), launch_word(b, ISA_WORD_WARP_SIZE)));
    switch (which) {
    case SpvBuiltInSubgroupEqMask: return own;
    case SpvBuiltInSubgroupLtMask: return below;
    case SpvBuiltInSubgroupLeMask: return IR2(b, OR, below, own);
    case SpvBuiltInSubgroupGeMask: return IR2(b, XOR, all, below);
    case SpvBuiltInSubgroupGtMask: return IR2(b, XOR, all, IR2(b, OR, below, own));
    default: return all;
    }
}

static IrValue *vector_component(IrBuilder *b, SpvBuiltIn builtin, uint32_t axis) {
    switch (builtin) {
    case SpvBuiltInGlobalInvocationId:
        return global_id(b, axis, launch_long(b, ISA_WORD_GLOBAL_OFFSET, axis));
    case SpvBuiltInLocalInvocationId: return ir_special(b, ISA_SPECIAL_LOCAL_X + axis);
    case SpvBuiltInWorkgroupId: return ir_special(b, ISA_SPECIAL_GROUP_X + axis);
    case SpvBuiltInNumWorkgroups: return launch_word(b, ISA_WORD_GROUP_COUNT + axis);
    case SpvBuiltInWorkgroupSize:
    case SpvBuiltInEnqueuedWorkgroupSize: return launch_word(b, ISA_WORD_LOCAL_SIZE + axis);
    case SpvBuiltInGlobalSize: return launch_long(b, ISA_WORD_GLOBAL_SIZE, axis);
    case SpvBuiltInGlobalOffset: return launch_long(b, ISA_WORD_GLOBAL_OFFSET, axis);
    default: return NULL;
    }
}

static IrValue *component(IrBuilder *b, SpvBuiltIn builtin, uint32_t index) {
    switch (builtin) {
    case SpvBuiltInLocalInvocationIndex: return ir_special(b, ISA_SPECIAL_LOCAL_INDEX);
    case SpvBuiltInGlobalLinearId: return global_linear_id(b);
    case SpvBuiltInDeviceIndex: return ir_word(b, 0);
    case SpvBuiltInWorkDim: return launch_word(b, ISA_WORD_DIMENSIONS);
    case SpvBuiltInSubgroupSize: return ir_special(b, ISA_SPECIAL_WARP_LANES);
    case SpvBuiltInSubgroupMaxSize: return launch_word(b, ISA_WORD_WARP_SIZE);
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInNumEnqueuedSubgroups: return launch_word(b, ISA_WORD_WARP_COUNT);
    case SpvBuiltInSubgroupId: return ir_special(b, ISA_SPECIAL_WARP);
    case SpvBuiltInSubgroupLocalInvocationId: return ir_special(b, ISA_SPECIAL_LANE);
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return index < 2 ? ir_unary(b, index ? OP_HIGH : OP_LOW, lower_lane_mask(b, builtin)) : ir_word(b, 0);
    default: return index < 3 ? vector_component(b, builtin, index) : NULL;
    }
}

// A shader's local size is fixed, and its sub-groups count their inactive lanes too.
IrValue *lower_builtin_part(Lowering *lowering, SpvBuiltIn builtin, uint32_t index) {
    IrBuilder *b = &lowering->builder;
    const uint32_t *local_size = lowering->kernel->signature.required_local_size;
    if (lowering->module->is_shader && builtin == SpvBuiltInSubgroupSize)
        return launch_word(b, ISA_WORD_WARP_SIZE);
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
