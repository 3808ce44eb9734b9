// What runs before the entry point: launch words become its parameters, or a shader's variables.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

uint32_t lower_param_of(const Lowering *lowering, const SpirvInstr *variable) {
    for (uint32_t i = 0; i < lowering->kernel->variables.count; i++) {
        if (lowering->kernel->variables.items[i] == variable)
            return i;
    }
    lower_invalid(lowering, "the variable is not among the entry point's parameters");
}

// The choice folds away once the number is known to be a constant.
IrValue *lower_param_word(Lowering *lowering, IsaParamKind kind, IrValue *param, uint32_t word,
                          IrWidth width) {
    const IsaSignature *signature = &lowering->kernel->signature;
    IrBuilder *b = &lowering->builder;
    IrValue *chosen = ir_constant(lowering->function, width, 0);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (signature->params[i].kind == kind)
            chosen = ir_select(
                b, ir_with(b, OP_EQ32, param, i),
                ir_launch_word(lowering->function, width, signature->params[i].first_word + word), chosen);
    }
    return chosen;
}

// An image's handle has its parameter's number in the low word; a sampler's has its bits in the high word.
static IrValue *handle_of(Lowering *lowering, uint32_t index) {
    IrBuilder *b = &lowering->builder;
    const IsaParam *param = &lowering->kernel->signature.params[index];
    if (param->kind == ISA_PARAM_SAMPLER)
        return ir_binary(b, OP_PACK, ir_word(b, 0), build_argument(&lowering->builder, param, 0, 4));
    bool is_combined = param->binding.kind == ISA_BOUND_COMBINED;
    return ir_binary(b, OP_PACK, ir_word(b, index),
                     is_combined ? build_argument(&lowering->builder, param + 1, 0, 4) : ir_word(b, 0));
}

static void bind_function_param(Lowering *lowering, uint32_t index) {
    const IsaParam *param = &lowering->kernel->signature.params[index];
    lowering->instr = lowering->kernel->variables.items[index];
    if (index && lowering->kernel->variables.items[index - 1] == lowering->instr) { // a struct's later member
        IrValue *whole = lower_value(lowering, lowering->instr->result).parts[0];
        build_copy_argument(&lowering->builder, param,
                            ir_with(&lowering->builder, OP_ADD64, whole, param->binding.offset_bytes));
        return;
    }
    Value value = lower_result(lowering);
    if (param->kind == ISA_PARAM_IMAGE || param->kind == ISA_PARAM_SAMPLER) {
        value.parts[0] = handle_of(lowering, index);
    } else if (value.type->op == SpvOpTypePointer && (param->kind == ISA_PARAM_VALUE || param->is_member)) {
        value.parts[0] = lower_declare(lowering, lowering->instr->result, ISA_PRIVATE,
                                       spirv_pointee(lowering->module, value.type));
        build_copy_argument(&lowering->builder, param, value.parts[0]);
    } else {
        IsaLayout layout = spirv_layout(lowering->module, value.type);
        for (uint32_t i = 0; i < layout.field_count; i++) {
            IrValue *part = build_argument(&lowering->builder, param, layout.fields[i].offset_bytes,
                                           layout.fields[i].size_bytes);
            value.parts[i] =
                layout.fields[i].kind == ISA_BOOL ? ir_with(&lowering->builder, OP_NE32, part, 0) : part;
        }
    }
}

// Push constants, images and samplers are read from private copies, which mostly become registers.
static void bind_variable(Lowering *lowering, uint32_t index) {
    const IsaParam *param = &lowering->kernel->signature.params[index];
    bool is_handle = param->kind == ISA_PARAM_IMAGE ||
                     (param->kind == ISA_PARAM_SAMPLER && param->binding.kind != ISA_BOUND_COMBINED);
    if (!is_handle && param->binding.kind != ISA_BOUND_PUSH)
        return;
    Place place =
        lower_place(lowering, lower_value(lowering, lowering->kernel->variables.items[index]->result));
    uint64_t offset_bytes =
        is_handle ? param->binding.element * sizeof(uint64_t) : param->binding.offset_bytes;
    place.address = ir_with(&lowering->builder, OP_ADD64, place.address, offset_bytes);
    if (is_handle)
        lower_store_bits(lowering, place, sizeof(uint64_t), handle_of(lowering, index));
    else
        build_copy_argument(&lowering->builder, param, place.address);
}

// The work-items share the words out.
static void clear_shared(Lowering *lowering, Place place) {
    IrBuilder *b = &lowering->builder;
    uint32_t unit_bytes = 1U << lowest_bit(place.type->size_bytes | sizeof(uint32_t));
    IrLoop loop = ir_begin_loop(b, ir_special(b, ISA_SPECIAL_LOCAL_INDEX),
                                ir_word(b, (uint32_t)(place.type->size_bytes / unit_bytes)));
    place.address = build_advance(b, place.address, ir_resize(b, loop.index, IR_WIDE), unit_bytes);
    lower_store_bits(lowering, place, unit_bytes, ir_word(b, 0));
    ir_end_loop(b, &loop, build_group_size(b));
    build_barrier(b, (IsaSync){ISA_SCOPE_GROUP, ISA_SCOPE_GROUP,
                               .semantics = ISA_ACQUIRE | ISA_RELEASE | ISA_ORDERS_LOCAL});
}

static void initialize_variable(Lowering *lowering, const SpirvInstr *variable) {
    SpvStorageClass storage = variable->words[3];
    if (variable->word_count <= 4 || !lowering->module->is_shader)
        return;
    if (storage == SpvStorageClassPrivate)
        lower_store(lowering, lower_place(lowering, lower_value(lowering, variable->result)),
                    lower_value(lowering, variable->words[4]));
    if (storage == SpvStorageClassWorkgroup)
        clear_shared(lowering, lower_place(lowering, lower_value(lowering, variable->result)));
}

// Where a variable can carry a pointer between kernels, all of them must number the variables alike.
static void pin_program_variables(Lowering *lowering) {
    const SpirvModule *module = lowering->module;
    bool carries_pointers = false;
    LIST_EACH (variable, module->variables)
        carries_pointers |= spirv_is_program_variable(module, *variable) &&
                            spirv_contents(module, *variable)->holds_pointer &&
                            (*variable)->words[3] == SpvStorageClassCrossWorkgroup;
    LIST_EACH (variable, module->variables) {
        if (carries_pointers && spirv_is_program_variable(module, *variable))
            lower_value(lowering, (*variable)->result).parts[0]->variable->is_pinned = true;
    }
}

void lower_prologue(Lowering *lowering) {
    pin_program_variables(lowering);
    lower_begin_group_copies(lowering);
    for (uint32_t i = 0; i < lowering->kernel->variables.count; i++)
        (lowering->kernel->variables.items[i]->op == SpvOpVariable ? bind_variable
                                                                   : bind_function_param)(lowering, i);
    LIST_EACH (variable, lowering->module->variables)
        initialize_variable(lowering, *variable);
}
