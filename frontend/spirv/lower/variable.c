// Variables, their names and their initial contents.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/source_types.h"

enum { LEAST_REUSED_BYTES = 1024 };

IrValue *lower_declare(Lowering *lowering, uint32_t id, IsaSpace space, const SpirvType *type) {
    const SpirvId *entry = spirv_id(lowering->module, id);
    const char *name = spirv_variable_name(lowering->module, id, space);
    IsaVariable declared = {.name = name ? name : arena_format(&lowering->function->arena, "%%%u", id),
                            .space = space,
                            .spirv_id = id,
                            .element = spirv_variable_element(lowering->module, id, type),
                            .location = entry->is_declared ? entry->declared_at : (IsaLocation){0}};
    IrVariable *variable = build_variable(lowering->function, declared, type->size_bytes);
    variable->is_temporary = !entry->is_declared && (lowering->module->has_debug_variables || !name);
    variable->alignment_bytes = spirv_decoration_value(lowering->module, id, SpvDecorationAlignment, 0);
    scopes_add_variable(&lowering->scopes, variable, id, type);
    return ir_address(lowering->function, variable, 0);
}

// Follows the constant's tree, so that a large table is never handled as one value.
static void write_initial(Lowering *lowering, IrVariable *variable, uint64_t offset_bytes,
                          const SpirvType *type, uint32_t id) {
    const SpirvInstr *constant = spirv_def(lowering->module, id);
    if (constant->op == SpvOpConstantNull || constant->op == SpvOpUndef || !type->size_bytes)
        return;
    if (spirv_type(lowering->module, constant->type)->size_bytes != type->size_bytes)
        lower_invalid(lowering, "the initial value has the wrong type");
    if (constant->op == SpvOpConstantComposite || constant->op == SpvOpSpecConstantComposite) {
        for (uint32_t i = 0; i + 3 < constant->word_count; i++) {
            uint64_t at = offset_bytes, first_scalar = 0;
            const SpirvType *part = spirv_part(lowering->module, type, i, &at, &first_scalar);
            write_initial(lowering, variable, at, part, constant->words[3 + i]);
        }
        return;
    }
    Value value = lower_value(lowering, id);
    IsaLayout layout = spirv_layout(lowering->module, value.type);
    for (uint32_t i = 0; i < layout.field_count; i++)
        build_set_initial(&lowering->builder, variable,
                          (uint32_t)offset_bytes + layout.fields[i].offset_bytes, layout.fields[i].size_bytes,
                          value.parts[i]);
}

// The start of the variable in hand, but for the address.
static Place place_of_variable(const Lowering *lowering) {
    return (Place){.type = spirv_contents(lowering->module, lowering->instr),
                   .space = spirv_space(lower_word(lowering, 3)),
                   .alignment_bytes = ISA_MAX_ACCESS_BYTES};
}

// The inlined copies of a function within one routine never run at once, so they share its large arrays.
void lower_function_variable(Lowering *lowering) {
    uint32_t id = lowering->instr->result;
    Place place = place_of_variable(lowering);
    bool is_reused = lowering->values[id].type && place.type->size_bytes >= LEAST_REUSED_BYTES &&
                     lowering->values[id].parts[0]->variable->routine == lowering->function->routine;
    place.address =
        is_reused ? lowering->values[id].parts[0] : lower_declare(lowering, id, ISA_PRIVATE, place.type);
    place.address->variable->birth = is_reused ? 0 : lowering->function->instrs_made;
    lower_set_pointer(lowering, place);
    if (lowering->instr->word_count > 4)
        lower_store(lowering, lower_place(lowering, lowering->values[id]), lower_operand(lowering, 4));
}

void lower_end_variables(Lowering *lowering, const SpirvFunction *function) {
    const SpirvBlock *entry = function->blocks.items;
    for (const SpirvInstr *instr = entry->first; instr < entry->last; instr++) {
        IrVariable *variable =
            instr->op == SpvOpVariable ? lowering->values[instr->result].parts[0]->variable : NULL;
        if (variable)
            variable->death = variable->birth ? lowering->function->instrs_made : 0;
    }
}

static void bind_to_param(Lowering *lowering, Place place, uint32_t index) {
    const IsaParam *param = &lowering->kernel->signature.params[index];
    place.address = ir_launch_word(lowering->function, IR_WIDE, param->first_word + ISA_MEMORY_POINTER);
    place.space = param->space;
    place.flags = param->is_volatile ? ISA_VOLATILE : 0;
    place.param = ir_word(&lowering->builder, index);
    lower_set_pointer(lowering, place);
}

static void bind_import(Lowering *lowering, Place place, const char *symbol) {
    const IsaSignature *signature = &lowering->kernel->signature;
    if (place.space != ISA_LOCAL || !signature->param_count ||
        !signature->params[signature->param_count - 1].is_dynamic_shared)
        lower_unsupported(lowering, "the variable '%s', which is declared but not defined,",
                          cxx_declaration(&lowering->module->arena, symbol));
    bind_to_param(lowering, place, signature->param_count - 1);
}

// Shared variables that are blocks all name the same memory.
static void bind_shared_block(Lowering *lowering, Place place) {
    if (!lowering->aliased_shared)
        lowering->aliased_shared = lower_declare(lowering, lowering->instr->result, ISA_LOCAL, place.type);
    IsaVariable *declared = &lowering->aliased_shared->variable->declared;
    declared->size_bytes =
        (uint32_t)MAX(declared->size_bytes, MIN(place.type->size_bytes, FRONTEND_MAX_VARIABLE_BYTES));
    place.address = lowering->aliased_shared;
    lower_set_pointer(lowering, place);
}

// A built-in variable that is reached through a pointer, rather than loaded whole, is a private copy.
static void copy_builtin(Lowering *lowering, Place place) {
    uint32_t id = lowering->instr->result;
    Value builtin = lower_builtin(lowering, id);
    place.space = ISA_PRIVATE;
    place.address = lower_declare(lowering, id, ISA_PRIVATE, place.type);
    lower_store(lowering, place, builtin);
    lower_set_pointer(lowering, place);
}

static void define_variable(Lowering *lowering, Place place) {
    const SpirvInstr *instr = lowering->instr;
    SpvStorageClass storage = instr->words[3];
    bool is_private = storage == SpvStorageClassPrivate || storage == SpvStorageClassPushConstant ||
                      storage == SpvStorageClassUniformConstant;
    if (lowering->module->is_shader && is_private)
        place.space = ISA_PRIVATE;
    else if (spirv_is_class_table(lowering->module, instr))
        place.space = ISA_CONSTANT; // so that it has one address in all kernels, and objects outlive them
    else if (place.space == ISA_PRIVATE || place.space == ISA_GENERIC)
        lower_unsupported(lowering, "a variable of storage class %u outside a function", storage);
    if (place.space == ISA_GLOBAL && spirv_decoration(lowering->module, instr->result, SpvDecorationConstant))
        place.space = ISA_CONSTANT; // as CUDA's __constant__ arrives
    place.address = lower_declare(lowering, instr->result, place.space, place.type);
    place.address->variable->is_settable =
        storage == SpvStorageClassCrossWorkgroup &&
        spirv_decoration(lowering->module, instr->result, SpvDecorationLinkageAttributes);
    lower_set_pointer(lowering, place);
    if (instr->word_count <= 4 || place.space > ISA_CONSTANT ||
        spirv_def(lowering->module, instr->words[4])->op == SpvOpConstantNull)
        return;
    write_initial(lowering, place.address->variable, 0, place.type, instr->words[4]);
}

void lower_global_variable(Lowering *lowering) {
    const SpirvModule *module = lowering->module;
    Place place = place_of_variable(lowering);
    const char *import = spirv_import_name(module, lowering->instr->result);
    if (spirv_decoration(module, lowering->instr->result, SpvDecorationBuiltIn))
        copy_builtin(lowering, place);
    else if (import)
        bind_import(lowering, place, import);
    else if (module->is_shader && place.space == ISA_GLOBAL)
        bind_to_param(lowering, place, lower_param_of(lowering, lowering->instr));
    else if (place.space == ISA_LOCAL && spirv_decoration(module, place.type->id, SpvDecorationBlock))
        bind_shared_block(lowering, place);
    else
        define_variable(lowering, place);
}
