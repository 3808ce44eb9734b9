#include "frontend/spirv/debug.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bits.h"
#include "frontend/spirv/debug_instr.h"
#include "frontend/spirv/debug_types.h"
#include "frontend/spirv/names.h"

bool spirv_is_debug_note(const SpirvModule *module, const SpirvInstr *instr) {
    if (instr->op != SpvOpExtInst)
        return instr->op == SpvOpLine || instr->op == SpvOpNoLine;
    SpirvSet set = spirv_instruction_set(module, instr);
    return set == SPIRV_SET_DEBUG || set == SPIRV_SET_SHADER_DEBUG || set == SPIRV_SET_NON_SEMANTIC;
}

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return strcmp(a, b) == 0 || (!stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
                                 first.st_ino == second.st_ino);
}

// The OpString's own entry remembers which file it is, so that paths are compared once.
static uint16_t file_index(SpirvModule *module, uint32_t string_id) {
    SpirvId *string = spirv_id(module, string_id);
    if (string->is_declared)
        return string->declared_at.file;
    const char *path = spirv_string(module, spirv_def(module, string_id), 2);
    uint32_t index = 0;
    while (index < module->files.count && !same_file(module->files.items[index], path))
        index++;
    if (index > UINT16_MAX)
        FAIL(module->failure, "the module names more than %d source files", UINT16_MAX);
    if (index == module->files.count)
        LIST_PUSH(&module->arena, module->files, path);
    string->is_declared = true;
    string->declared_at.file = (uint16_t)index;
    return (uint16_t)index;
}

// Where a DebugSource is malformed, the module's own file stands in.
static uint16_t source_file(SpirvModule *module, DebugInstr source) {
    bool is_named = source.opcode == OpenCLDebugInfo100DebugSource && *debug_string(source, 0);
    return is_named ? file_index(module, source.operands[0]) : 0;
}

// Line 0 if the instruction states none.
static IsaLocation stated_location(SpirvModule *module, const SpirvInstr *instr) {
    enum { SOURCE, FIRST_LINE, LAST_LINE, FIRST_COLUMN };
    if (instr->op == SpvOpLine && spirv_word(module, instr, 2))
        return (IsaLocation){.line = instr->words[2],
                             .column = (uint16_t)MIN(spirv_word(module, instr, 3), UINT16_MAX),
                             .file = file_index(module, instr->words[1])};
    DebugInstr debug = debug_instr(module, instr);
    if (!debug.is_non_semantic || debug.opcode != NonSemanticShaderDebugInfo100DebugLine ||
        !debug_number(debug, FIRST_LINE))
        return (IsaLocation){0};
    return (IsaLocation){.line = debug_number(debug, FIRST_LINE),
                         .column = (uint16_t)MIN(debug_number(debug, FIRST_COLUMN), UINT16_MAX),
                         .file = source_file(module, debug_child(debug, SOURCE))};
}

// A line holds until the next, across blocks too: translators do not repeat it.
static void read_lines(SpirvModule *module) {
    IsaLocation current = {0};
    bool has_own_lines = false;
    LIST_EACH (instr, module->instrs) {
        IsaLocation stated = stated_location(module, instr);
        if (stated.line) {
            current = stated;
            has_own_lines = true;
        }
        if (instr->op == SpvOpFunctionEnd)
            current = (IsaLocation){0};
        instr->location = current;
    }
    for (uint32_t i = 0; !has_own_lines && i < module->instrs.count; i++)
        module->instrs.items[i].location.line = module->instrs.items[i].text_line;
}

static void read_note(SpirvModule *module, SpirvInstr *instr, SpirvTextNote note) {
    SpirvId *result = &module->ids[instr->result];
    instr->text_line = note.line;
    if (note.name && !result->name && (instr->op == SpvOpVariable || instr->op == SpvOpFunctionParameter))
        result->name = arena_string(&module->arena, note.name);
}

static void declare_variable(SpirvModule *module, DebugDeclaration declaration) {
    DebugInstr description = declaration.description;
    const char *name = debug_string(description, DEBUG_VARIABLE_NAME);
    if (!declaration.variable || !*name || (module->is_shader && description.is_non_semantic))
        return;
    SpirvId *variable = &module->ids[declaration.variable->result];
    if (!variable->name || !spirv_is_mangled(variable->name)) // which also tells the namespace
        variable->name = name;
    variable->is_declared = module->has_debug_variables = true;
    variable->declared_at.line = debug_number(description, DEBUG_VARIABLE_LINE);
    variable->declared_at.file = source_file(module, debug_child(description, DEBUG_VARIABLE_SOURCE));
}

void spirv_read_debug_information(SpirvModule *module, const SpirvTextNote *notes, size_t note_count) {
    for (size_t i = 0; i < MIN(note_count, module->instrs.count); i++)
        read_note(module, &module->instrs.items[i], notes[i]);
    read_lines(module);
    LIST_EACH (instr, module->instrs)
        declare_variable(module, debug_declaration(debug_instr(module, instr)));
    spirv_read_debug_types(module);
}
