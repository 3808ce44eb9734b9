// OpExtInst: hands each extended instruction set to the files that know it.
#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

#include "frontend/spirv/debug_instr.h"
#include "frontend/spirv/lower/lower.h"

enum { MAX_FORGOTTEN_SCALARS = 4 };

// A declaration inside a loop makes its variable unset again on each pass. One that names anything but a
// variable which has been lowered is malformed, and ignored.
static void lower_debug_declare(Lowering *lowering) {
    DebugDeclaration declaration = debug_declaration(debug_instr(lowering->module, lowering->instr));
    const SpirvInstr *def = declaration.variable;
    if (!def || def->op != SpvOpVariable || def->word_count > 4 || !lowering->values[def->result].type ||
        declaration.description.operand_count > DEBUG_LOCAL_ARGUMENT)
        return;
    const SpirvId *variable = &lowering->module->ids[def->result];
    Place place = lower_place(lowering, lowering->values[def->result]);
    if (variable->is_declared && place.space == ISA_PRIVATE &&
        place.type->scalar_count <= MAX_FORGOTTEN_SCALARS)
        lower_store(lowering, place, lower_undefined(lowering, place.type, variable->name));
}

static void name_memory(Lowering *lowering) {
    const SpirvInstr *def = debug_declaration(debug_instr(lowering->module, lowering->instr)).variable;
    Value memory = def ? lowering->values[def->result] : (Value){0};
    bool is_pointer = memory.type && memory.type->op == SpvOpTypePointer;
    if (is_pointer && !lowering->module->is_shader)
        scopes_declare(&lowering->scopes, lowering->instr, memory.parts[0]);
}

static bool lower_opencl(Lowering *lowering, uint32_t opcode) {
    if (opcode != OpenCLstd_Printf)
        return lower_geometry(lowering, opcode) || lower_opencl_vector(lowering, opcode) ||
               lower_opencl_integer(lowering, opcode) || lower_opencl_math(lowering, opcode);
    lower_printf(lowering, lower_scalar(lowering, EXT_INST_FIRST_OPERAND), EXT_INST_FIRST_OPERAND + 1);
    return true;
}

// Each call makes one message, so each gets a line of its own.
static void lower_debug_printf(Lowering *lowering) {
    const SpirvModule *module = lowering->module;
    const char *format =
        spirv_string(module, spirv_def(module, lower_word(lowering, EXT_INST_FIRST_OPERAND)), 2);
    bool ends_line = *format && format[strlen(format) - 1] == '\n';
    lower_printf(lowering,
                 build_string(&lowering->builder, arena_format(&lowering->function->arena, "%s%s", format,
                                                               ends_line ? "" : "\n")),
                 EXT_INST_FIRST_OPERAND + 1);
}

static bool lower_in_set(Lowering *lowering, SpirvSet set, uint32_t opcode) {
    switch (set) {
    case SPIRV_SET_OPENCL: return lower_opencl(lowering, opcode);
    case SPIRV_SET_GLSL: return lower_glsl(lowering, opcode);
    case SPIRV_SET_PRINTF: lower_debug_printf(lowering); return true;
    case SPIRV_SET_DEBUG:
    case SPIRV_SET_SHADER_DEBUG:
        if (opcode != OpenCLDebugInfo100DebugDeclare)
            return true;
        name_memory(lowering);
        if (set == SPIRV_SET_DEBUG && !lowering->function->target.optimize)
            lower_debug_declare(lowering);
        return true;
    default: return set != SPIRV_SET_UNKNOWN;
    }
}

void lower_extended(Lowering *lowering) {
    const SpirvModule *module = lowering->module;
    uint32_t opcode = lower_word(lowering, 4);
    if (!lower_in_set(lowering, spirv_instruction_set(module, lowering->instr), opcode))
        lower_unsupported(lowering, "instruction %u of %s", opcode,
                          spirv_string(module, spirv_def(module, lower_word(lowering, 3)), 2));
}
