#include "frontend/spirv/module.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/cooperative.h"
#include "frontend/spirv/tools.h"

const char *spirv_op_name(SpvOp op) {
    return spirv_matrix_syntax(op) ? spirv_matrix_syntax(op)->name : spvOpcodeString(op);
}

uint32_t spirv_word(const SpirvModule *module, const SpirvInstr *instr, uint32_t index) {
    if (index >= instr->word_count)
        SPIRV_BROKEN(module, "Op%s has too few operands", spirv_op_name(instr->op));
    return instr->words[index];
}

const char *spirv_string(const SpirvModule *module, const SpirvInstr *instr, uint32_t index) {
    if (index >= instr->word_count ||
        !memchr(instr->words + index, 0, 4 * (size_t)(instr->word_count - index)))
        SPIRV_BROKEN(module, "a string in Op%s has no end", spirv_op_name(instr->op));
    return (const char *)(instr->words + index);
}

SpirvId *spirv_id(const SpirvModule *module, uint32_t id) {
    if (!id || id >= module->id_bound)
        SPIRV_BROKEN(module, "id %u is outside the module's bound of %u", id, module->id_bound);
    return &module->ids[id];
}

const SpirvInstr *spirv_def(const SpirvModule *module, uint32_t id) {
    if (!spirv_id(module, id)->def)
        SPIRV_BROKEN(module, "id %u is used but never defined", id);
    return module->ids[id].def;
}

const SpirvFunction *spirv_function(const SpirvModule *module, uint32_t id) {
    if (!spirv_id(module, id)->function)
        SPIRV_BROKEN(module, "id %u is not a function", id);
    return module->ids[id].function;
}

const SpirvInstr *spirv_decoration(const SpirvModule *module, uint32_t id, SpvDecoration decoration) {
    LIST_EACH (instr, spirv_id(module, id)->decorations) {
        if (spirv_word(module, *instr, 2) == decoration)
            return *instr;
    }
    return NULL;
}

uint32_t spirv_decoration_value(const SpirvModule *module, uint32_t id, SpvDecoration decoration,
                                uint32_t otherwise) {
    const SpirvInstr *instr = spirv_decoration(module, id, decoration);
    return instr ? spirv_word(module, instr, 3) : otherwise;
}

const SpirvInstr *spirv_member_decoration(const SpirvModule *module, uint32_t struct_id, uint32_t member,
                                          SpvDecoration decoration) {
    LIST_EACH (note, spirv_id(module, struct_id)->member_notes) {
        if ((*note)->op == SpvOpMemberDecorate && spirv_word(module, *note, 3) == decoration &&
            (*note)->words[2] == member)
            return *note;
    }
    return NULL;
}

bool spirv_is_block(const SpirvModule *module, uint32_t type_id) {
    return spirv_decoration(module, type_id, SpvDecorationBlock) ||
           spirv_decoration(module, type_id, SpvDecorationBufferBlock);
}

const char *spirv_member_name(const SpirvModule *module, uint32_t struct_id, uint32_t member) {
    LIST_EACH (note, spirv_id(module, struct_id)->member_notes) {
        if ((*note)->op == SpvOpMemberName && spirv_word(module, *note, 2) == member)
            return spirv_string(module, *note, 3);
    }
    return NULL;
}

const char *spirv_import_name(const SpirvModule *module, uint32_t id) {
    const SpirvInstr *linkage = spirv_decoration(module, id, SpvDecorationLinkageAttributes);
    bool is_import = linkage && linkage->words[linkage->word_count - 1] == SpvLinkageTypeImport;
    return is_import ? spirv_string(module, linkage, 3) : NULL;
}

bool spirv_is_program_variable(const SpirvModule *module, const SpirvInstr *variable) {
    return !module->is_shader && spirv_space(spirv_word(module, variable, 3)) <= ISA_CONSTANT &&
           !spirv_import_name(module, variable->result) &&
           !spirv_decoration(module, variable->result, SpvDecorationBuiltIn);
}

bool spirv_takes_function_address(const SpirvModule *module, const SpirvInstr *instr) {
    return instr->op == SpvOpConstantFunctionPointerINTEL ||
           (instr->op == SpvOpConvertPtrToU &&
            spirv_def(module, spirv_word(module, instr, 3))->op == SpvOpFunction);
}

bool spirv_is_class_table(const SpirvModule *module, const SpirvInstr *instr) {
    if (module->is_shader || instr->op != SpvOpVariable || instr->word_count != 5 ||
        instr->words[3] != SpvStorageClassFunction || !module->variables.count ||
        instr > LIST_LAST(module->variables))
        return false;
    const SpirvInstr *table = spirv_def(module, instr->words[4]), *pointer = spirv_def(module, instr->type);
    return (table->op == SpvOpConstantComposite || table->op == SpvOpSpecConstantComposite) &&
           pointer->op == SpvOpTypePointer && spirv_word(module, pointer, 2) == SpvStorageClassFunction &&
           spirv_word(module, pointer, 3) == table->type;
}

SpvBuiltIn spirv_loaded_builtin(const SpirvModule *module, uint32_t id) {
    const SpirvInstr *load = spirv_def(module, id);
    return load->op == SpvOpLoad ? spirv_decoration_value(module, spirv_word(module, load, 3),
                                                          SpvDecorationBuiltIn, SpvBuiltInMax)
                                 : SpvBuiltInMax;
}

bool spirv_is_size(SpvBuiltIn builtin) {
    return builtin == SpvBuiltInGlobalSize || builtin == SpvBuiltInWorkgroupSize ||
           builtin == SpvBuiltInEnqueuedWorkgroupSize || builtin == SpvBuiltInNumWorkgroups;
}

bool spirv_is_beyond_axes(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpCompositeExtract || instr->word_count != 5 || instr->words[4] < 3)
        return false;
    SpvBuiltIn builtin = spirv_loaded_builtin(module, instr->words[3]);
    return builtin >= SpvBuiltInNumWorkgroups && builtin <= SpvBuiltInGlobalOffset;
}

bool spirv_param_has(const SpirvModule *module, uint32_t id, SpvFunctionParameterAttribute attribute) {
    LIST_EACH (instr, spirv_id(module, id)->decorations) {
        if (spirv_word(module, *instr, 2) == SpvDecorationFuncParamAttr &&
            spirv_word(module, *instr, 3) == attribute)
            return true;
    }
    return false;
}

void spirv_specialize(SpirvModule *module, uint32_t spec_id, uint64_t bits) {
    LIST_EACH (instr, module->instrs) {
        uint32_t id = instr->result;
        if (id && spirv_decoration_value(module, id, SpvDecorationSpecId, ~spec_id) == spec_id) {
            module->ids[id].is_specialized = true;
            module->ids[id].specialized_bits = bits;
        }
    }
}

static SpirvSet imported_set(const SpirvModule *module, const SpirvInstr *import) {
    static const struct {
        const char *name;
        SpirvSet set;
    } sets[] = {
        {"OpenCL.std", SPIRV_SET_OPENCL},
        {"GLSL.std.450", SPIRV_SET_GLSL},
        {"OpenCL.DebugInfo.100", SPIRV_SET_DEBUG},
        {"NonSemantic.Shader.DebugInfo.100", SPIRV_SET_SHADER_DEBUG},
        {"NonSemantic.DebugPrintf", SPIRV_SET_PRINTF},
        {"DebugInfo", SPIRV_SET_NON_SEMANTIC},
        {"SPIRV.debug", SPIRV_SET_NON_SEMANTIC},
    };
    const char *name = import->op == SpvOpExtInstImport ? spirv_string(module, import, 2) : "";
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (strcmp(name, sets[i].name) == 0)
            return sets[i].set;
    }
    return strstr(name, "NonSemantic.") == name ? SPIRV_SET_NON_SEMANTIC : SPIRV_SET_UNKNOWN;
}

SpirvSet spirv_instruction_set(const SpirvModule *module, const SpirvInstr *ext_inst) {
    return imported_set(module, spirv_def(module, spirv_word(module, ext_inst, 3)));
}

bool spirv_is_non_semantic(const SpirvModule *module, const SpirvInstr *instr) {
    SpirvSet set =
        instr->op == SpvOpExtInst ? spirv_instruction_set(module, instr) : imported_set(module, instr);
    return set == SPIRV_SET_DEBUG || set == SPIRV_SET_SHADER_DEBUG || set == SPIRV_SET_NON_SEMANTIC;
}

uint32_t spirv_interface_start(const SpirvModule *module, const SpirvInstr *entry_point) {
    return 3 + (uint32_t)strlen(spirv_string(module, entry_point, 3)) / 4 + 1;
}

uint32_t spirv_case_words(const SpirvModule *module, const SpirvInstr *op_switch) {
    const SpirvInstr *type = spirv_def(module, spirv_def(module, spirv_word(module, op_switch, 1))->type);
    return spirv_word(module, type, 2) > 32 ? 3 : 2;
}

bool spirv_is_debug_note(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpExtInst)
        return instr->op == SpvOpLine || instr->op == SpvOpNoLine;
    SpirvSet set = spirv_instruction_set(module, instr);
    return set == SPIRV_SET_DEBUG || set == SPIRV_SET_SHADER_DEBUG || set == SPIRV_SET_NON_SEMANTIC;
}

IsaSpace spirv_space(SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassUniform:
    case SpvStorageClassImage:
    case SpvStorageClassCrossWorkgroup: return ISA_GLOBAL;
    case SpvStorageClassUniformConstant: return ISA_CONSTANT;
    case SpvStorageClassWorkgroup: return ISA_LOCAL;
    case SpvStorageClassGeneric: return ISA_GENERIC;
    default: return ISA_PRIVATE;
    }
}
