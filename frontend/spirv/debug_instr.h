// Reads the instructions of OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo.100, which number theirs
// alike. Debug information is often malformed and a kernel can run without it, so nothing here fails: what is
// missing or of the wrong kind reads as 0, an empty string or DebugInfoNone.
#pragma once

#include <spirv/unified1/OpenCLDebugInfo100.h>

#include "frontend/spirv/module.h"

typedef struct {
    const SpirvModule *module;
    uint32_t id;
    uint32_t opcode; // as in OpenCLDebugInfo100Instructions
    const uint32_t *operands;
    uint32_t operand_count;
    bool is_non_semantic; // that set gives numbers as the ids of constants, and leaves some operands out
} DebugInstr;

DebugInstr debug_instr(const SpirvModule *module, const SpirvInstr *instr);
// The instruction that defines the id in an operand, or NULL.
const SpirvInstr *debug_def(DebugInstr instr, uint32_t operand);
// The same, as debug information.
DebugInstr debug_child(DebugInstr instr, uint32_t operand);
const char *debug_string(DebugInstr instr, uint32_t operand);
// Of an operand that names a constant in both sets, as sizes do.
uint64_t debug_constant(DebugInstr instr, uint32_t operand);
// Of one that OpenCL.DebugInfo.100 gives as a literal, as it does lines and flags.
uint32_t debug_number(DebugInstr instr, uint32_t operand);

// The operands of DebugLocalVariable and DebugGlobalVariable.
enum {
    DEBUG_VARIABLE_NAME,
    DEBUG_VARIABLE_TYPE,
    DEBUG_VARIABLE_SOURCE,
    DEBUG_VARIABLE_LINE,
    DEBUG_VARIABLE_SCOPE = 5,
    DEBUG_LOCAL_ARGUMENT = 7, // counted from 1; only parameters have it
    DEBUG_GLOBAL_VARIABLE = 7,
};

// A DebugDeclare or DebugGlobalVariable ties a description to the memory that holds the variable.
typedef struct {
    DebugInstr description;
    const SpirvInstr *variable; // an OpVariable or OpFunctionParameter; NULL if this declares none
} DebugDeclaration;

DebugDeclaration debug_declaration(DebugInstr instr);
