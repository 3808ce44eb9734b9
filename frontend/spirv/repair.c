#include "frontend/spirv/repair.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/cooperative.h"
#include "frontend/spirv/reach.h"

// Only one for each predecessor.
static void append_phi(ConformingCopy *copy, const SpirvInstr *phi) {
    SPIRV_WRITE(&copy->writer, SpvOpPhi, phi->type, phi->result);
    for (uint32_t at = 3; at < phi->word_count; at += 2) {
        const SpirvId *label = spirv_id(copy->module, spirv_word(copy->module, phi, at + 1));
        const uint32_t *pair = phi->words + at, **last = &copy->last_arrival[label - copy->module->ids];
        if (!*last || *last < phi->words || *last > pair || **last != *pair)
            spirv_write_more(&copy->writer, pair, 2);
        *last = pair;
    }
}

// From SPIR-V 1.4 on an entry point lists all the variables that it uses, and before that only its inputs
// and outputs.
static void append_entry_point(ConformingCopy *copy, const SpirvInstr *entry_point) {
    SpirvModule *module = copy->module;
    uint32_t count = spirv_interface_start(module, entry_point);
    spirv_write(&copy->writer, SpvOpEntryPoint, entry_point->words + 1, count - 1);
    bool is_exact = module->is_shader && copy->consumer == SPIRV_FOR_DRIVER;
    if (is_exact)
        spirv_mark_reached(module, entry_point);
    for (uint32_t at = count; is_exact && at < entry_point->word_count; at++)
        spirv_id(module, entry_point->words[at])->is_reached = true;
    LIST_EACH (variable, module->variables) {
        uint32_t storage = spirv_word(module, *variable, 3), id = (*variable)->result;
        bool is_listed =
            copy->version >= SPIRV_1_4 || storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
        if (is_listed && (!is_exact || module->ids[id].is_reached) &&
            !spirv_is_class_table(module, *variable) && count++ < SPIRV_MAX_INSTRUCTION_WORDS)
            spirv_write_more(&copy->writer, &id, 1);
    }
}

// With opaque pointers, the translator passes printf the whole array of its format.
static void append_printf(ConformingCopy *copy, const SpirvInstr *call) {
    const SpirvModule *module = copy->module;
    uint32_t format = spirv_word(module, call, 5), type = spirv_def(module, format)->type;
    const SpirvInstr *pointer = type ? spirv_def(module, type) : call;
    const SpirvInstr *text =
        pointer->op == SpvOpTypePointer ? spirv_def(module, spirv_word(module, pointer, 3)) : call;
    if (text->op == SpvOpTypeArray) {
        type = spirv_declare(&copy->writer, SpvOpTypePointer, 0,
                             SPIRV_OPERANDS(pointer->words[2], spirv_word(module, text, 2)));
        format = SPIRV_VALUE(&copy->writer, SpvOpBitcast, type, format);
    }
    spirv_write_copy(&copy->writer, call)[5] = format;
}

static bool is_pointer_to_function(const SpirvModule *module, const SpirvInstr *type) {
    return type->op == SpvOpTypePointer &&
           spirv_def(module, spirv_word(module, type, 3))->op == SpvOpTypeFunction;
}

// As for `(void *)function`.
static bool casts_function_pointer(const SpirvModule *module, const SpirvInstr *instr) {
    uint32_t op_at = instr->op == SpvOpSpecConstantOp ? 3 : 0;
    SpvOp op = op_at ? spirv_word(module, instr, op_at) : instr->op;
    return (op == SpvOpPtrCastToGeneric || op == SpvOpGenericCastToPtr) &&
           is_pointer_to_function(module, spirv_def(module, instr->type));
}

// The validator does not know pointers to functions. It is shown pointers to empty structs, and their values
// and tables are undefined.
static bool append_function_pointer(ConformingCopy *copy, const SpirvInstr *instr) {
    const SpirvModule *module = copy->module;
    if (spirv_takes_function_address(module, instr) || spirv_is_class_table(module, instr) ||
        casts_function_pointer(module, instr)) {
        SPIRV_WRITE(&copy->writer, SpvOpUndef, instr->type, instr->result);
        return true;
    }
    if (!is_pointer_to_function(module, instr))
        return false;
    uint32_t empty = spirv_write_value(&copy->writer, SpvOpTypeStruct, 0, NULL, 0);
    spirv_write_copy(&copy->writer, instr)[3] = empty;
    return true;
}

static bool is_matrix_capability(const SpirvModule *module, const SpirvInstr *instr) {
    return instr->op == SpvOpCapability && spirv_word(module, instr, 1) == SPIRV_MATRIX_CAPABILITY;
}

// The validator may know only NVIDIA's older cooperative matrices, which have no use and no elementwise
// product. It is shown those types. Of the extension's operations it sees only that their operands are
// defined in time.
static bool append_cooperative_matrix(ConformingCopy *copy, const SpirvInstr *instr) {
    const SpirvModule *module = copy->module;
    SpirvWriter *writer = &copy->writer;
    const SpirvMatrixSyntax *syntax = spirv_matrix_syntax(instr->op);
    if (is_matrix_capability(module, instr)) {
        SPIRV_WRITE(writer, SpvOpCapability, SpvCapabilityCooperativeMatrixNV);
    } else if (instr->op == SPIRV_OP_MATRIX_TYPE) {
        spirv_word(module, instr, SPIRV_MATRIX_USE);
        spirv_write(writer, SpvOpTypeCooperativeMatrixNV, instr->words + 1, SPIRV_MATRIX_COLUMNS);
    } else if (instr->op == SPIRV_OP_MATRIX_LENGTH) {
        SPIRV_WRITE(writer, SpvOpCooperativeMatrixLengthNV, instr->type, instr->result,
                    spirv_word(module, instr, 3));
    } else if (instr->op == SpvOpSpecConstantOp && spirv_word(module, instr, 3) == SPIRV_OP_MATRIX_LENGTH) {
        spirv_write_copy(writer, instr)[3] = SpvOpCooperativeMatrixLengthNV;
    } else if ((instr->op == SpvOpFMul || instr->op == SpvOpIMul) &&
               spirv_def(module, instr->type)->op == SPIRV_OP_MATRIX_TYPE) {
        spirv_write(writer, instr->op == SpvOpFMul ? SpvOpFAdd : SpvOpIAdd, instr->words + 1,
                    instr->word_count - 1);
    } else if (syntax) {
        uint32_t first = instr->result ? 3 : 1;
        for (uint32_t word = first; word < MIN(first + syntax->id_count, instr->word_count); word++)
            SPIRV_VALUE(writer, SpvOpCopyObject, spirv_def(module, instr->words[word])->type,
                        instr->words[word]);
        if (instr->result)
            SPIRV_WRITE(writer, SpvOpUndef, instr->type, instr->result);
    } else {
        return false;
    }
    return true;
}

// OpenCL C lets convert_int_rte take an integer, and the translator keeps the rounding mode.
static bool rounds_an_integer(const SpirvInstr *decoration, const SpirvInstr *target) {
    return decoration->op == SpvOpDecorate && decoration->word_count > 2 &&
           decoration->words[2] == SpvDecorationFPRoundingMode &&
           (target->op == SpvOpSConvert || target->op == SpvOpUConvert || target->op == SpvOpSatConvertSToU ||
            target->op == SpvOpSatConvertUToS);
}

// Debug information is malformed, or follows later rules than the validator's. A kernel's merge hints are
// malformed too, and an empty struct is copied with a size of zero.
static bool is_dropped(const ConformingCopy *copy, const SpirvInstr *instr) {
    const SpirvModule *module = copy->module;
    if (instr->op == SpvOpName || instr->op == SpvOpDecorate) {
        const SpirvInstr *target = spirv_id(module, spirv_word(module, instr, 1))->def;
        return target && (spirv_is_non_semantic(module, target) || rounds_an_integer(instr, target) ||
                          (copy->consumer == SPIRV_FOR_VALIDATOR && instr->op == SpvOpDecorate &&
                           spirv_is_class_table(module, target)));
    }
    if (instr->op == SpvOpCopyMemorySized) {
        const SpirvInstr *size = spirv_def(module, spirv_word(module, instr, 3));
        return size->op == SpvOpConstantNull || (size->op == SpvOpConstant && !spirv_word(module, size, 3) &&
                                                 !size->words[size->word_count - 1]);
    }
    return spirv_is_non_semantic(module, instr) ||
           (!module->is_shader && (instr->op == SpvOpLoopMerge || instr->op == SpvOpSelectionMerge));
}

// The translator declares Shader for the sake of OpBitReverse, and the validator would then hold the kernel
// to a shader's rules. The copy declares BitInstructions in its place.
static bool is_stray_shader_capability(const SpirvModule *module, const SpirvInstr *instr) {
    return !module->is_shader && instr->op == SpvOpCapability && instr->words[1] == SpvCapabilityShader;
}

static void append_extension(ConformingCopy *copy, const char *name) {
    spirv_write(&copy->writer, SpvOpExtension, NULL, 0);
    spirv_write_string(&copy->writer, name);
}

// An extension that is promoted keeps its numbers, which an older validator knows under the former name.
void repair_append_extensions(ConformingCopy *copy) {
    static const char *const former_names[][2] = {
        {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"},
        {"SPV_EXT_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
        {"SPV_EXT_optnone", "SPV_INTEL_optnone"},
        {"SPV_INTEL_long_composites", "SPV_INTEL_long_constant_composite"},
    };
    LIST_EACH (instr, copy->module->instrs) {
        if (is_stray_shader_capability(copy->module, instr))
            append_extension(copy, "SPV_KHR_bit_instructions");
        if (copy->consumer == SPIRV_FOR_VALIDATOR && is_matrix_capability(copy->module, instr)) {
            append_extension(copy, "SPV_NV_cooperative_matrix");
            append_extension(copy,
                             "SPV_VALIDATOR_ignore_type_decl_unique"); // types that differed only in use
        }
        for (size_t i = 0; instr->op == SpvOpExtension && i < COUNT_OF(former_names); i++) {
            if (strcmp(spirv_string(copy->module, instr, 1), former_names[i][0]) == 0)
                append_extension(copy, former_names[i][1]);
        }
    }
}

bool repair_is_buffer_block(const SpirvInstr *instr) {
    return instr->op == SpvOpDecorate && instr->word_count == 3 &&
           instr->words[2] == SpvDecorationBufferBlock;
}

// The translator puts addresses, which are constant expressions, into plain composites.
static bool holds_constant_expression(const ConformingCopy *copy, const SpirvInstr *instr) {
    for (uint32_t at = 3; instr->op == SpvOpConstantComposite && at < instr->word_count; at++) {
        if (!copy->module->is_shader && instr->words[at] < copy->module->id_bound &&
            copy->is_specialized[instr->words[at]])
            return true;
    }
    return false;
}

// Changes single words of the instruction's copy. The first two cases are what SPIR-V 1.4 retired.
static void repair_words(const ConformingCopy *copy, const SpirvInstr *instr, uint32_t *words) {
    if (instr->op == SpvOpAtomicCompareExchangeWeak)
        words[0] = instr->word_count << SpvWordCountShift | SpvOpAtomicCompareExchange;
    else if (repair_is_buffer_block(instr) && copy->consumer == SPIRV_FOR_VALIDATOR)
        words[2] = SpvDecorationBlock;
    else if (is_stray_shader_capability(copy->module, instr))
        words[1] = SpvCapabilityBitInstructions;
    else if (holds_constant_expression(copy, instr))
        words[0] = instr->word_count << SpvWordCountShift | SpvOpSpecConstantComposite;
}

// The translator makes get_global_id(3) a component past the last. OpenCL C gives it a value.
static void append_beyond_axes(ConformingCopy *copy, const SpirvInstr *instr) {
    uint32_t words[] = {spirv_is_size(spirv_loaded_builtin(copy->module, instr->words[3])), 0};
    bool is_wide = spirv_word(copy->module, spirv_def(copy->module, instr->type), 2) > 32;
    SPIRV_WRITE(&copy->writer, SpvOpCopyObject, instr->type, instr->result,
                spirv_declare(&copy->writer, SpvOpConstant, instr->type, words, 1 + is_wide));
    // The validator must still see that the vector is defined in time.
    SPIRV_VALUE(&copy->writer, SpvOpCompositeExtract, instr->type, instr->words[3], 0);
}

// With opaque pointers, the translator changes a constant address's pointee while it casts it to a generic
// pointer or adds bytes to it. This gives the address's type then, and otherwise NULL.
static const SpirvInstr *retyped_pointer(const SpirvModule *module, const SpirvInstr *instr) {
    SpvOp op = instr->op == SpvOpSpecConstantOp ? spirv_word(module, instr, 3) : SpvOpNop;
    bool adds = (op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain) && instr->word_count == 6;
    if (op != SpvOpPtrCastToGeneric && !adds)
        return NULL;
    uint32_t type = spirv_def(module, spirv_word(module, instr, 4))->type;
    const SpirvInstr *from = type ? spirv_def(module, type) : instr, *to = spirv_def(module, instr->type);
    bool are_pointers = from->op == SpvOpTypePointer && to->op == SpvOpTypePointer;
    return are_pointers && spirv_word(module, from, 3) != spirv_word(module, to, 3) ? from : NULL;
}

static void append_after_bitcast(ConformingCopy *copy, const SpirvInstr *instr) {
    const uint32_t *result = spirv_def(copy->module, instr->type)->words;
    uint32_t storage = retyped_pointer(copy->module, instr)->words[2];
    uint32_t type = storage == result[2]
                        ? instr->type
                        : SPIRV_VALUE(&copy->writer, SpvOpTypePointer, 0, storage, result[3]);
    uint32_t address = SPIRV_VALUE(&copy->writer, SpvOpSpecConstantOp, type, SpvOpBitcast, instr->words[4]);
    spirv_write_copy(&copy->writer, instr)[4] = address;
}

void repair_append(ConformingCopy *copy, const SpirvInstr *instr) {
    const SpirvModule *module = copy->module;
    copy->is_appended[instr->result] = true;
    copy->is_specialized[instr->result] = instr->op == SpvOpSpecConstantOp ||
                                          instr->op == SpvOpSpecConstantComposite ||
                                          holds_constant_expression(copy, instr);
    spirv_writer_follow(&copy->writer, instr);
    if (is_dropped(copy, instr) ||
        (copy->consumer == SPIRV_FOR_VALIDATOR &&
         (append_function_pointer(copy, instr) || append_cooperative_matrix(copy, instr))))
        return;
    if (!module->is_shader && instr->op == SpvOpPhi)
        append_phi(copy, instr);
    else if (!module->is_shader && spirv_is_beyond_axes(module, instr))
        append_beyond_axes(copy, instr);
    else if (instr->op == SpvOpEntryPoint &&
             MAX(copy->version, module->header[SPIRV_VERSION_WORD]) >= SPIRV_1_4)
        append_entry_point(copy, instr);
    else if (instr->op == SpvOpExtInst && spirv_instruction_set(module, instr) == SPIRV_SET_OPENCL &&
             spirv_word(module, instr, 4) == OpenCLstd_Printf)
        append_printf(copy, instr);
    else if (retyped_pointer(module, instr))
        append_after_bitcast(copy, instr);
    else
        repair_words(copy, instr, spirv_write_copy(&copy->writer, instr));
}
