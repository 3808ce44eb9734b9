#include "frontend/spirv/debug.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bits.h"
#include "frontend/spirv/debug_instr.h"
#include "frontend/spirv/debug_types.h"
#include "frontend/spirv/names.h"
#include "isa/library_files.h"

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
    if (index == module->files.count) {
        LIST_PUSH(&module->arena, module->files, path);
        LIST_PUSH(&module->arena, module->is_library_file, isa_is_library_file(path));
    }
    string->is_declared = true;
    string->declared_at.file = (uint16_t)index;
    return (uint16_t)index;
}

// They lie in the scratch folder of the compilation; see frontend/source/cuda_headers.c.
bool spirv_is_own_header(const SpirvModule *module, uint16_t file) {
    return file && strstr(module->files.items[file], "/toolkit/simt/");
}

bool spirv_is_library_file(const SpirvModule *module, uint16_t file) {
    return file && module->is_library_file.items[file - 1];
}

static uint16_t source_file(SpirvModule *module, DebugInstr source) {
    bool is_named = source.opcode == OpenCLDebugInfo100DebugSource && *debug_string(source, 0);
    return is_named ? file_index(module, source.operands[0]) : 0;
}

uint16_t spirv_debug_file(SpirvModule *module, DebugInstr described) {
    switch (described.opcode) {
    case OpenCLDebugInfo100DebugLexicalBlock:
    case OpenCLDebugInfo100DebugLexicalBlockDiscriminator:
        return source_file(module, debug_child(described, 0));
    case OpenCLDebugInfo100DebugTypeTemplate:
        return source_file(module, debug_child(debug_child(described, 0), DEBUG_VARIABLE_SOURCE));
    case OpenCLDebugInfo100DebugFunction:
    case OpenCLDebugInfo100DebugLocalVariable:
    case OpenCLDebugInfo100DebugGlobalVariable:
        return source_file(module, debug_child(described, DEBUG_VARIABLE_SOURCE));
    default: return 0;
    }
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

// A line and a scope each hold until the next, across blocks too: translators do not repeat them. Line 0 and
// DebugNoScope mark what a compiler made. That keeps the line of the last instruction before it, and with it
// that instruction's scope, since a line means nothing in another function's.
static void read_lines(SpirvModule *module) {
    IsaLocation stated = {0}, held = {0};
    uint32_t stated_scope = 0, held_scope = 0;
    bool is_outside_scopes = false;
    LIST_EACH (instr, module->instrs) {
        DebugInstr debug = debug_instr(module, instr);
        IsaLocation location = stated_location(module, instr);
        if (location.line || instr->op == SpvOpLine)
            stated = location;
        if (debug.opcode == OpenCLDebugInfo100DebugScope)
            stated_scope = debug.id;
        if (debug.opcode == OpenCLDebugInfo100DebugScope || debug.opcode == OpenCLDebugInfo100DebugNoScope)
            is_outside_scopes = debug.opcode == OpenCLDebugInfo100DebugNoScope;
        if (instr->op == SpvOpFunctionEnd) {
            stated = held = (IsaLocation){0};
            stated_scope = held_scope = 0;
            is_outside_scopes = false;
        }
        bool is_declaration = debug.opcode == OpenCLDebugInfo100DebugDeclare;
        bool is_code = is_declaration || !spirv_is_debug_note(module, instr);
        if (is_code && stated.line && !is_outside_scopes) {
            held = stated;
            held_scope = stated_scope;
        }
        // What describes a variable makes no code, and needs the scope that it is really in.
        bool is_placed = is_code && (!is_declaration || stated.line);
        instr->location = is_placed ? held : (IsaLocation){0};
        instr->debug_scope = is_placed ? held_scope : stated_scope;
        module->has_lines |= held.line;
    }
    if (module->has_lines)
        return;
    LIST_EACH (instr, module->instrs) {
        instr->location.line = instr->text_line;
        module->has_lines |= instr->text_line;
    }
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
    if (!variable->name || !cxx_is_mangled(variable->name)) // which also tells the namespace
        variable->name = name;
    variable->is_declared = module->has_debug_variables = true;
    variable->declared_at.line = debug_number(description, DEBUG_VARIABLE_LINE);
    variable->declared_at.file = spirv_debug_file(module, description);
}

void spirv_read_debug_information(SpirvModule *module, const SpirvTextNote *notes, size_t note_count) {
    for (size_t i = 0; i < MIN(note_count, module->instrs.count); i++)
        read_note(module, &module->instrs.items[i], notes[i]);
    read_lines(module);
    LIST_EACH (instr, module->instrs) {
        DebugInstr debug = debug_instr(module, instr);
        declare_variable(module, debug_declaration(debug));
        spirv_debug_file(module, debug); // so that the list of files is whole before any kernel is built
    }
    spirv_read_debug_types(module);
}
