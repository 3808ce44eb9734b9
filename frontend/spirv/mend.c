#include "frontend/spirv/mend.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

#include "frontend/spirv/writer.h"
#include "frontend/target.h"

typedef struct {
    SpirvModule *module;
    SpirvWriter writer;
    SpirvReader reader;
    uint32_t version;              // of the copy
    bool *is_appended;             // by id
    bool *is_specialized;          // by id: a constant that the copy makes with an OpSpecConstant...
    const uint32_t **last_arrival; // by label: the value and label in a phi that last named it
    LIST(const SpirvInstr *) held_back;
} Mended;

// Only one for each predecessor.
static void append_phi(Mended *mended, const SpirvInstr *phi) {
    SPIRV_WRITE(&mended->writer, SpvOpPhi, phi->type, phi->result);
    for (uint32_t at = 3; at < phi->word_count; at += 2) {
        const SpirvId *label = spirv_id(mended->module, spirv_word(mended->module, phi, at + 1));
        const uint32_t *pair = phi->words + at, **last = &mended->last_arrival[label - mended->module->ids];
        if (!*last || *last < phi->words || *last > pair || **last != *pair)
            spirv_write_more(&mended->writer, pair, 2);
        *last = pair;
    }
}

// From SPIR-V 1.4 on an entry point lists all the variables that it uses, and before that only its inputs
// and outputs.
static void append_entry_point(Mended *mended, const SpirvInstr *entry_point) {
    SpirvModule *module = mended->module;
    uint32_t count = spirv_interface_start(module, entry_point);
    spirv_write(&mended->writer, SpvOpEntryPoint, entry_point->words + 1, count - 1);
    bool is_exact = module->is_shader && mended->reader == SPIRV_FOR_DRIVER;
    if (is_exact)
        spirv_mark_reached(module, entry_point);
    for (uint32_t at = count; is_exact && at < entry_point->word_count; at++)
        spirv_id(module, entry_point->words[at])->is_reached = true;
    LIST_EACH (variable, module->variables) {
        uint32_t storage = spirv_word(module, *variable, 3), id = (*variable)->result;
        bool is_listed = mended->version >= SPIRV_1_4 || storage == SpvStorageClassInput ||
                         storage == SpvStorageClassOutput;
        if (is_listed && (!is_exact || module->ids[id].is_reached) &&
            !spirv_is_class_table(module, *variable) && count++ < SPIRV_MAX_INSTRUCTION_WORDS)
            spirv_write_more(&mended->writer, &id, 1);
    }
}

// With opaque pointers, the translator passes printf the whole array of its format.
static void append_printf(Mended *mended, const SpirvInstr *call) {
    const SpirvModule *module = mended->module;
    uint32_t format = spirv_word(module, call, 5), type = spirv_def(module, format)->type;
    const SpirvInstr *pointer = type ? spirv_def(module, type) : call;
    const SpirvInstr *text =
        pointer->op == SpvOpTypePointer ? spirv_def(module, spirv_word(module, pointer, 3)) : call;
    if (text->op == SpvOpTypeArray) {
        type = spirv_declare(&mended->writer, SpvOpTypePointer, 0,
                             SPIRV_OPERANDS(pointer->words[2], spirv_word(module, text, 2)));
        format = SPIRV_VALUE(&mended->writer, SpvOpBitcast, type, format);
    }
    spirv_write_copy(&mended->writer, call)[5] = format;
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
static bool append_function_pointer(Mended *mended, const SpirvInstr *instr) {
    const SpirvModule *module = mended->module;
    if (spirv_takes_function_address(module, instr) || spirv_is_class_table(module, instr) ||
        casts_function_pointer(module, instr)) {
        SPIRV_WRITE(&mended->writer, SpvOpUndef, instr->type, instr->result);
        return true;
    }
    if (!is_pointer_to_function(module, instr))
        return false;
    uint32_t empty = spirv_write_value(&mended->writer, SpvOpTypeStruct, 0, NULL, 0);
    spirv_write_copy(&mended->writer, instr)[3] = empty;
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
static bool is_dropped(const Mended *mended, const SpirvInstr *instr) {
    const SpirvModule *module = mended->module;
    if (instr->op == SpvOpName || instr->op == SpvOpDecorate) {
        const SpirvInstr *target = spirv_id(module, spirv_word(module, instr, 1))->def;
        return target && (spirv_is_non_semantic(module, target) || rounds_an_integer(instr, target) ||
                          (mended->reader == SPIRV_FOR_VALIDATOR && instr->op == SpvOpDecorate &&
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

static void append_extension(Mended *mended, const char *name) {
    spirv_write(&mended->writer, SpvOpExtension, NULL, 0);
    spirv_write_string(&mended->writer, name);
}

// An extension that is promoted keeps its numbers, which an older validator knows under the former name.
static void append_implied_extensions(Mended *mended) {
    static const char *const former_names[][2] = {
        {"SPV_KHR_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives"},
        {"SPV_EXT_shader_subgroup_partitioned", "SPV_NV_shader_subgroup_partitioned"},
        {"SPV_EXT_optnone", "SPV_INTEL_optnone"},
        {"SPV_INTEL_long_composites", "SPV_INTEL_long_constant_composite"},
    };
    LIST_EACH (instr, mended->module->instrs) {
        if (is_stray_shader_capability(mended->module, instr))
            append_extension(mended, "SPV_KHR_bit_instructions");
        for (size_t i = 0; instr->op == SpvOpExtension && i < COUNT_OF(former_names); i++) {
            if (strcmp(spirv_string(mended->module, instr, 1), former_names[i][0]) == 0)
                append_extension(mended, former_names[i][1]);
        }
    }
}

static bool is_buffer_block(const SpirvInstr *instr) {
    return instr->op == SpvOpDecorate && instr->word_count == 3 &&
           instr->words[2] == SpvDecorationBufferBlock;
}

// The translator puts addresses, which are constant expressions, into plain composites.
static bool holds_constant_expression(const Mended *mended, const SpirvInstr *instr) {
    for (uint32_t at = 3; instr->op == SpvOpConstantComposite && at < instr->word_count; at++) {
        if (!mended->module->is_shader && instr->words[at] < mended->module->id_bound &&
            mended->is_specialized[instr->words[at]])
            return true;
    }
    return false;
}

// Changes single words of the instruction's copy. The first two cases are what SPIR-V 1.4 retired.
static void mend_words(const Mended *mended, const SpirvInstr *instr, uint32_t *words) {
    if (instr->op == SpvOpAtomicCompareExchangeWeak)
        words[0] = instr->word_count << SpvWordCountShift | SpvOpAtomicCompareExchange;
    else if (is_buffer_block(instr) && mended->reader == SPIRV_FOR_VALIDATOR)
        words[2] = SpvDecorationBlock;
    else if (is_stray_shader_capability(mended->module, instr))
        words[1] = SpvCapabilityBitInstructions;
    else if (holds_constant_expression(mended, instr))
        words[0] = instr->word_count << SpvWordCountShift | SpvOpSpecConstantComposite;
}

// The translator makes get_global_id(3) a component past the last. OpenCL C gives it a value.
static void append_beyond_axes(Mended *mended, const SpirvInstr *instr) {
    uint32_t words[] = {spirv_is_size(spirv_loaded_builtin(mended->module, instr->words[3])), 0};
    bool is_wide = spirv_word(mended->module, spirv_def(mended->module, instr->type), 2) > 32;
    SPIRV_WRITE(&mended->writer, SpvOpCopyObject, instr->type, instr->result,
                spirv_declare(&mended->writer, SpvOpConstant, instr->type, words, 1 + is_wide));
    // The validator must still see that the vector is defined in time.
    SPIRV_VALUE(&mended->writer, SpvOpCompositeExtract, instr->type, instr->words[3], 0);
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

static void append_after_bitcast(Mended *mended, const SpirvInstr *instr) {
    const uint32_t *result = spirv_def(mended->module, instr->type)->words;
    uint32_t storage = retyped_pointer(mended->module, instr)->words[2];
    uint32_t type = storage == result[2]
                        ? instr->type
                        : SPIRV_VALUE(&mended->writer, SpvOpTypePointer, 0, storage, result[3]);
    uint32_t address = SPIRV_VALUE(&mended->writer, SpvOpSpecConstantOp, type, SpvOpBitcast, instr->words[4]);
    spirv_write_copy(&mended->writer, instr)[4] = address;
}

static void append_instruction(Mended *mended, const SpirvInstr *instr) {
    const SpirvModule *module = mended->module;
    mended->is_appended[instr->result] = true;
    mended->is_specialized[instr->result] = instr->op == SpvOpSpecConstantOp ||
                                            instr->op == SpvOpSpecConstantComposite ||
                                            holds_constant_expression(mended, instr);
    spirv_writer_follow(&mended->writer, instr);
    if (is_dropped(mended, instr) ||
        (mended->reader == SPIRV_FOR_VALIDATOR && append_function_pointer(mended, instr)))
        return;
    if (!module->is_shader && instr->op == SpvOpPhi)
        append_phi(mended, instr);
    else if (!module->is_shader && spirv_is_beyond_axes(module, instr))
        append_beyond_axes(mended, instr);
    else if (instr->op == SpvOpEntryPoint &&
             MAX(mended->version, module->header[SPIRV_VERSION_WORD]) >= SPIRV_1_4)
        append_entry_point(mended, instr);
    else if (instr->op == SpvOpExtInst && spirv_instruction_set(module, instr) == SPIRV_SET_OPENCL &&
             spirv_word(module, instr, 4) == OpenCLstd_Printf)
        append_printf(mended, instr);
    else if (retyped_pointer(module, instr))
        append_after_bitcast(mended, instr);
    else
        mend_words(mended, instr, spirv_write_copy(&mended->writer, instr));
}

static void append_variables(Mended *mended, const SpirvFunction *function) {
    LIST_EACH (block, function->blocks) {
        for (const SpirvInstr *instr = block->first; instr <= block->last; instr++) {
            if (instr->op == SpvOpVariable)
                append_instruction(mended, instr);
        }
    }
}

// Variables go first, and blocks after their dominators. Returns the last instruction before OpFunctionEnd.
static const SpirvInstr *append_blocks(Mended *mended, const SpirvFunction *function) {
    const SpirvInstr *end = function->blocks.items[0].first;
    LIST_EACH (block, function->blocks) {
        append_instruction(mended, block->first);
        if (block == function->blocks.items)
            append_variables(mended, function);
        for (const SpirvInstr *instr = block->first + 1; instr <= block->last; instr++) {
            if (instr->op != SpvOpVariable)
                append_instruction(mended, instr);
        }
        end = MAX(end, block->last);
    }
    return end;
}

// The translator may put a constant expression before the constants that it is made from.
static bool comes_too_early(const Mended *mended, const SpirvInstr *instr) {
    uint32_t first = 3, end = instr->word_count;
    if (instr->op == SpvOpVariable || instr->op == SpvOpSpecConstantOp)
        first = 4;
    else if (instr->op != SpvOpConstantComposite && instr->op != SpvOpSpecConstantComposite)
        return false;
    SpvOp inner = instr->op == SpvOpSpecConstantOp ? spirv_word(mended->module, instr, 3) : SpvOpNop;
    if (inner == SpvOpCompositeExtract || inner == SpvOpCompositeInsert || inner == SpvOpVectorShuffle)
        end = MIN(end, inner == SpvOpCompositeExtract ? 5 : 6); // literals follow
    for (uint32_t at = first; at < end; at++) {
        if (instr->words[at] < mended->module->id_bound && !mended->is_appended[instr->words[at]])
            return true;
    }
    return false;
}

// What is still too early after so many rounds is left for the validator to refuse.
static void append_held_back(Mended *mended) {
    for (uint32_t round = 0; mended->held_back.count; round++) {
        uint32_t kept = 0;
        LIST_EACH (instr, mended->held_back) {
            if (round < FRONTEND_MAX_TYPE_DEPTH && comes_too_early(mended, *instr))
                mended->held_back.items[kept++] = *instr;
            else
                append_instruction(mended, *instr);
        }
        mended->held_back.count = kept;
    }
}

static const SpirvInstr *end_of(const SpirvInstr *function) {
    while (function->op != SpvOpFunctionEnd)
        function++;
    return function;
}

// The translator defines the functions of a virtual table before it has declared all imports.
static void append_declarations(Mended *mended) {
    LIST_EACH (header, mended->module->instrs) {
        if (header->op != SpvOpFunction || spirv_function(mended->module, header->result)->blocks.count)
            continue;
        for (const SpirvInstr *instr = header, *end = end_of(header); instr <= end; instr++)
            append_instruction(mended, instr);
    }
}

// Compilers use what came with 1.4 without declaring it: the translator one condition to select a vector,
// and glslang the unsigned conversion of a specialisation constant.
static bool needs_1_4(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op == SpvOpSpecConstantOp)
        return module->is_shader && spirv_word(module, instr, 3) == SpvOpUConvert;
    if (instr->op != SpvOpSelect || module->is_shader)
        return false;
    SpvOp result = spirv_def(module, instr->type)->op;
    uint32_t condition = spirv_def(module, spirv_word(module, instr, 3))->type;
    return (result == SpvOpTypeVector || result == SpvOpTypeStruct || result == SpvOpTypeArray) &&
           condition && spirv_def(module, condition)->op == SpvOpTypeBool;
}

// A driver gets the lowest version that will do. Assembly that states no version is 1.6, even if it has the
// storage buffers that ended with 1.3.
static uint32_t version_needed(const SpirvModule *module, SpirvReader reader) {
    uint32_t version = module->header[SPIRV_VERSION_WORD];
    bool is_raised = !module->is_shader && reader == SPIRV_FOR_VALIDATOR;
    LIST_EACH (instr, module->instrs) {
        if (reader == SPIRV_FOR_DRIVER && is_buffer_block(instr))
            return MIN(version, SPIRV_1_3);
        is_raised = is_raised || needs_1_4(module, instr);
    }
    return is_raised ? MAX(version, SPIRV_1_4) : version;
}

SpirvCode spirv_mended_copy(SpirvModule *module, SpirvReader reader) {
    Mended mended = {.module = module,
                     .writer = spirv_writer(module),
                     .reader = reader,
                     .version = version_needed(module, reader),
                     .is_appended = ARENA_NEW(&module->arena, bool, module->id_bound + 1),
                     .is_specialized = ARENA_NEW(&module->arena, bool, module->id_bound + 1),
                     .last_arrival = ARENA_NEW(&module->arena, const uint32_t *, module->id_bound)};
    const SpirvFunction *function = NULL;
    bool has_extensions = false;
    mended.writer.code.words.items[SPIRV_VERSION_WORD] = mended.version;
    for (uint32_t i = 0; i < module->instrs.count; i++) {
        const SpirvInstr *instr = &module->instrs.items[i];
        if (!has_extensions && instr->op != SpvOpCapability)
            append_implied_extensions(&mended);
        has_extensions |= instr->op != SpvOpCapability;
        if (instr->op == SpvOpFunction && !function) {
            append_held_back(&mended);
            append_declarations(&mended);
        }
        if (instr->op == SpvOpFunction)
            function = spirv_function(module, instr->result);
        if (instr->op == SpvOpFunction && !function->blocks.count)
            i = (uint32_t)(end_of(instr) - module->instrs.items);
        else if (function && function->blocks.count && instr == function->blocks.items[0].first)
            i = (uint32_t)(append_blocks(&mended, function) - module->instrs.items);
        else if (comes_too_early(&mended, instr))
            LIST_PUSH(&module->arena, mended.held_back, instr);
        else
            append_instruction(&mended, instr);
    }
    append_held_back(&mended);
    return spirv_writer_finish(&mended.writer);
}
