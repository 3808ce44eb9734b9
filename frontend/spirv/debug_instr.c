#include "frontend/spirv/debug_instr.h"

#include <string.h>

enum { FIRST_OPERAND_WORD = 5 };

DebugInstr debug_instr(const SpirvModule *module, const SpirvInstr *instr) {
    bool is_extended = instr && instr->op == SpvOpExtInst && instr->word_count >= FIRST_OPERAND_WORD;
    SpirvSet set = is_extended ? spirv_instruction_set(module, instr) : SPIRV_SET_UNKNOWN;
    if (set != SPIRV_SET_DEBUG && set != SPIRV_SET_SHADER_DEBUG)
        return (DebugInstr){.module = module, .opcode = OpenCLDebugInfo100DebugInfoNone};
    return (DebugInstr){.module = module,
                        .id = instr->result,
                        .opcode = instr->words[4],
                        .operands = instr->words + FIRST_OPERAND_WORD,
                        .operand_count = instr->word_count - FIRST_OPERAND_WORD,
                        .is_non_semantic = set == SPIRV_SET_SHADER_DEBUG};
}

static uint32_t word_of(DebugInstr instr, uint32_t operand) {
    return operand < instr.operand_count ? instr.operands[operand] : 0;
}

const SpirvInstr *debug_def(DebugInstr instr, uint32_t operand) {
    uint32_t id = word_of(instr, operand);
    return id < instr.module->id_bound ? instr.module->ids[id].def : NULL;
}

DebugInstr debug_child(DebugInstr instr, uint32_t operand) {
    return debug_instr(instr.module, debug_def(instr, operand));
}

const char *debug_string(DebugInstr instr, uint32_t operand) {
    const SpirvInstr *def = debug_def(instr, operand);
    bool is_string =
        def && def->op == SpvOpString && memchr(def->words + 2, 0, 4 * (size_t)(def->word_count - 2));
    return is_string ? (const char *)(def->words + 2) : "";
}

uint64_t debug_constant(DebugInstr instr, uint32_t operand) {
    const SpirvInstr *def = debug_def(instr, operand);
    if (!def || def->op != SpvOpConstant || def->word_count < 4)
        return 0;
    return def->words[3] | (def->word_count > 4 ? (uint64_t)def->words[4] << 32 : 0);
}

uint32_t debug_number(DebugInstr instr, uint32_t operand) {
    return instr.is_non_semantic ? (uint32_t)debug_constant(instr, operand) : word_of(instr, operand);
}

DebugDeclaration debug_declaration(DebugInstr instr) {
    DebugDeclaration declaration = {.description = instr};
    if (instr.opcode == OpenCLDebugInfo100DebugGlobalVariable)
        declaration.variable = debug_def(instr, DEBUG_GLOBAL_VARIABLE);
    if (instr.opcode == OpenCLDebugInfo100DebugDeclare) {
        declaration.description = debug_child(instr, 0);
        if (declaration.description.opcode == OpenCLDebugInfo100DebugLocalVariable)
            declaration.variable = debug_def(instr, 1);
    }
    if (declaration.variable && declaration.variable->op != SpvOpVariable &&
        declaration.variable->op != SpvOpFunctionParameter)
        declaration.variable = NULL;
    return declaration;
}
