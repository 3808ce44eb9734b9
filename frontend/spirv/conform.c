// Puts a module's instructions into the order that SPIR-V demands, under the version that they need. repair.c
// writes each one.
#include "frontend/spirv/conform.h"

#include "base/bits.h"
#include "frontend/spirv/repair.h"
#include "frontend/target.h"

static void append_variables(ConformingCopy *copy, const SpirvFunction *function) {
    LIST_EACH (block, function->blocks) {
        for (const SpirvInstr *instr = block->first; instr <= block->last; instr++) {
            if (instr->op == SpvOpVariable)
                repair_append(copy, instr);
        }
    }
}

// Variables go first, and blocks after their dominators. Returns the last instruction before OpFunctionEnd.
static const SpirvInstr *append_blocks(ConformingCopy *copy, const SpirvFunction *function) {
    const SpirvInstr *end = function->blocks.items[0].first;
    LIST_EACH (block, function->blocks) {
        repair_append(copy, block->first);
        if (block == function->blocks.items)
            append_variables(copy, function);
        for (const SpirvInstr *instr = block->first + 1; instr <= block->last; instr++) {
            if (instr->op != SpvOpVariable)
                repair_append(copy, instr);
        }
        end = MAX(end, block->last);
    }
    return end;
}

// The translator may put a constant expression before the constants that it is made from.
static bool comes_too_early(const ConformingCopy *copy, const SpirvInstr *instr) {
    uint32_t first = 3, end = instr->word_count;
    if (instr->op == SpvOpVariable || instr->op == SpvOpSpecConstantOp)
        first = 4;
    else if (instr->op != SpvOpConstantComposite && instr->op != SpvOpSpecConstantComposite)
        return false;
    SpvOp inner = instr->op == SpvOpSpecConstantOp ? spirv_word(copy->module, instr, 3) : SpvOpNop;
    if (inner == SpvOpCompositeExtract || inner == SpvOpCompositeInsert || inner == SpvOpVectorShuffle)
        end = MIN(end, inner == SpvOpCompositeExtract ? 5 : 6); // literals follow
    for (uint32_t at = first; at < end; at++) {
        if (instr->words[at] < copy->module->id_bound && !copy->is_appended[instr->words[at]])
            return true;
    }
    return false;
}

// What is still too early after so many rounds is left for the validator to refuse.
static void append_held_back(ConformingCopy *copy) {
    for (uint32_t round = 0; copy->held_back.count; round++) {
        uint32_t kept = 0;
        LIST_EACH (instr, copy->held_back) {
            if (round < FRONTEND_MAX_TYPE_DEPTH && comes_too_early(copy, *instr))
                copy->held_back.items[kept++] = *instr;
            else
                repair_append(copy, *instr);
        }
        copy->held_back.count = kept;
    }
}

static const SpirvInstr *end_of(const SpirvInstr *function) {
    while (function->op != SpvOpFunctionEnd)
        function++;
    return function;
}

// The translator defines the functions of a virtual table before it has declared all imports.
static void append_declarations(ConformingCopy *copy) {
    LIST_EACH (header, copy->module->instrs) {
        if (header->op != SpvOpFunction || spirv_function(copy->module, header->result)->blocks.count)
            continue;
        for (const SpirvInstr *instr = header, *end = end_of(header); instr <= end; instr++)
            repair_append(copy, instr);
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
static uint32_t version_needed(const SpirvModule *module, SpirvConsumer consumer) {
    uint32_t version = module->header[SPIRV_VERSION_WORD];
    bool is_raised = !module->is_shader && consumer == SPIRV_FOR_VALIDATOR;
    LIST_EACH (instr, module->instrs) {
        if (consumer == SPIRV_FOR_DRIVER && repair_is_buffer_block(instr))
            return MIN(version, SPIRV_1_3);
        is_raised = is_raised || needs_1_4(module, instr);
    }
    return is_raised ? MAX(version, SPIRV_1_4) : version;
}

SpirvCode spirv_conforming_copy(SpirvModule *module, SpirvConsumer consumer) {
    ConformingCopy copy = {.module = module,
                           .writer = spirv_writer(module),
                           .consumer = consumer,
                           .version = version_needed(module, consumer),
                           .is_appended = ARENA_NEW(&module->arena, bool, module->id_bound + 1),
                           .is_specialized = ARENA_NEW(&module->arena, bool, module->id_bound + 1),
                           .last_arrival = ARENA_NEW(&module->arena, const uint32_t *, module->id_bound)};
    const SpirvFunction *function = NULL;
    bool has_extensions = false;
    copy.writer.code.words.items[SPIRV_VERSION_WORD] = copy.version;
    for (uint32_t i = 0; i < module->instrs.count; i++) {
        const SpirvInstr *instr = &module->instrs.items[i];
        if (!has_extensions && instr->op != SpvOpCapability)
            repair_append_extensions(&copy);
        has_extensions |= instr->op != SpvOpCapability;
        if (instr->op == SpvOpFunction && !function) {
            append_held_back(&copy);
            append_declarations(&copy);
        }
        if (instr->op == SpvOpFunction)
            function = spirv_function(module, instr->result);
        if (instr->op == SpvOpFunction && !function->blocks.count)
            i = (uint32_t)(end_of(instr) - module->instrs.items);
        else if (function && function->blocks.count && instr == function->blocks.items[0].first)
            i = (uint32_t)(append_blocks(&copy, function) - module->instrs.items);
        else if (comes_too_early(&copy, instr))
            LIST_PUSH(&module->arena, copy.held_back, instr);
        else
            repair_append(&copy, instr);
    }
    append_held_back(&copy);
    return spirv_writer_finish(&copy.writer);
}
