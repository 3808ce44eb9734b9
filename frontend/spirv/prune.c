// The units are the functions, and the types, constants and variables outside them. A unit is lacked if it
// holds a lacked instruction, or uses a lacked unit. Such units go, with their names and decorations. There
// are two exceptions, which let a refused kernel keep its parameters: an entry point's function stays, with
// an empty body, and a type stays, as an empty struct.
#include "frontend/spirv/prune.h"

#include <string.h>

#include "frontend/spirv/writer.h"

enum { MAX_WARNINGS = 8, MAX_NAMED_EXTENSIONS = 4 };

typedef LIST(uint32_t) IdList;

typedef struct {
    IdList uses, users;
    const SpirvInstr *cause; // the lacked instruction that it depends on, or NULL
    uint32_t function;       // the one that holds the id, or 0
    uint32_t visitor;        // see list_variables
    bool is_entry_point;
} Unit;

typedef struct {
    SpirvModule *module;
    const SpirvAssessment *assessments;
    Unit *units; // by id; the first stands for what has none
    IdList pending;
    SpirvWriter writer;
} Pruner;

static const SpirvAssessment *assessment_of(const Pruner *pruner, const SpirvInstr *instr) {
    return &pruner->assessments[instr - pruner->module->instrs.items];
}

static Unit *unit_of(const Pruner *pruner, uint32_t id) {
    return &pruner->units[id < pruner->module->id_bound ? id : 0];
}

// By the last OpLine of its function, or else by its line of assembly.
static const char *place_of(SpirvModule *module, const SpirvInstr *instr, bool names_module) {
    for (const SpirvInstr *at = instr; at > module->instrs.items && at[-1].op != SpvOpFunctionEnd; at--) {
        if (at->op == SpvOpLine)
            return arena_format(&module->arena, "%s:%u: ",
                                spirv_string(module, spirv_def(module, spirv_word(module, at, 1)), 2),
                                spirv_word(module, at, 2));
    }
    size_t index = (size_t)(instr - module->instrs.items);
    const char *path = module->files.items[0];
    if (index >= module->note_count)
        return names_module ? arena_format(&module->arena, "%s: ", path) : "";
    return arena_format(&module->arena, "%s%s%u: ", names_module ? path : "line", names_module ? ":" : " ",
                        module->notes[index].line);
}

// A bare number says little, but the extension that it comes from has a name.
static const char *refusal_for(const Pruner *pruner, const SpirvInstr *cause, bool names_module) {
    SpirvModule *module = pruner->module;
    const char *name = assessment_of(pruner, cause)->name, *extensions = "";
    unsigned count = 0;
    LIST_EACH (instr, module->instrs) {
        if (instr->op == SpvOpMemoryModel)
            break;
        if (instr->op == SpvOpExtension && count < MAX_NAMED_EXTENSIONS)
            extensions = arena_format(&module->arena, "%s%s %s", extensions,
                                      count++ ? "," : "; the module uses", spirv_string(module, instr, 1));
    }
    bool is_number = *name && strchr("0123456789", name[strlen(name) - 1]);
    return arena_format(&module->arena, "%s%s is not supported%s", place_of(module, cause, names_module),
                        name, is_number ? extensions : "");
}

_Noreturn static void refuse_module(const Pruner *pruner, const SpirvInstr *cause) {
    FAIL(pruner->module->failure, "%s", refusal_for(pruner, cause, false));
}

static void mark_lacked(Pruner *pruner, uint32_t id, const SpirvInstr *cause) {
    if (!id)
        refuse_module(pruner, cause);
    if (!unit_of(pruner, id)->cause)
        LIST_PUSH(&pruner->module->arena, pruner->pending, id);
    unit_of(pruner, id)->cause = unit_of(pruner, id)->cause ? unit_of(pruner, id)->cause : cause;
}

// Decorations and modes that take ids make their target depend on those.
static uint32_t user_of(const SpirvModule *module, const SpirvInstr *instr) {
    bool has_ids = instr->op == SpvOpDecorateId || instr->op == SpvOpExecutionModeId;
    return has_ids ? spirv_word(module, instr, 1) : instr->result;
}

static void find_units(Pruner *pruner) {
    SpirvModule *module = pruner->module;
    uint32_t function = 0;
    LIST_EACH (instr, module->instrs) {
        const SpirvAssessment *assessment = assessment_of(pruner, instr);
        function = instr->op == SpvOpFunction ? instr->result : function;
        uint32_t user = function ? function : user_of(module, instr);
        uint32_t defined = instr->result ? instr->result : assessment->subject;
        if (defined && module->ids[defined].def == instr)
            unit_of(pruner, defined)->function = function;
        LIST_EACH (used, assessment->used_ids) {
            if (!user || user >= module->id_bound || *used >= module->id_bound)
                continue;
            LIST_PUSH(&module->arena, pruner->units[user].uses, *used);
            LIST_PUSH(&module->arena, pruner->units[*used].users, user);
        }
        if (assessment->support == SPIRV_LACKED)
            mark_lacked(pruner, function ? function : assessment->subject, instr);
        else if (instr->op == SpvOpEntryPoint)
            unit_of(pruner, spirv_word(module, instr, 2))->is_entry_point = true;
        function = instr->op == SpvOpFunctionEnd ? 0 : function;
    }
}

static void spread(Pruner *pruner) {
    for (uint32_t i = 0; i < pruner->pending.count; i++) {
        const Unit *unit = unit_of(pruner, pruner->pending.items[i]);
        if (unit->function)
            mark_lacked(pruner, unit->function, unit->cause);
        LIST_EACH (user, unit->users)
            mark_lacked(pruner, *user, unit->cause);
    }
}

// A refused kernel still lists as its parameters the variables that it used.
static void list_variables(Pruner *pruner, SpirvRefusal *refusal) {
    SpirvModule *module = pruner->module;
    LIST_PUSH(&module->arena, pruner->pending, refusal->function);
    while (pruner->pending.count) {
        const Unit *unit = unit_of(pruner, LIST_POP(pruner->pending));
        LIST_EACH (id, unit->uses) {
            Unit *used = unit_of(pruner, *id);
            const SpirvInstr *def = module->ids[*id].def;
            if (!def || used->visitor == refusal->function)
                continue;
            used->visitor = refusal->function;
            if (def->op == SpvOpFunction)
                LIST_PUSH(&module->arena, pruner->pending, *id);
            else if (def->op == SpvOpVariable && !used->function && !used->cause)
                LIST_PUSH(&module->arena, refusal->variables, *id);
        }
    }
}

static void list_refusals(Pruner *pruner) {
    SpirvModule *module = pruner->module;
    const SpirvInstr *first_cause = NULL;
    bool has_kernel = false;
    pruner->pending.count = 0;
    LIST_EACH (instr, module->instrs) {
        bool is_lacked = assessment_of(pruner, instr)->support == SPIRV_LACKED;
        first_cause = !first_cause && is_lacked && instr->op == SpvOpEntryPoint ? instr : first_cause;
        if (instr->op != SpvOpEntryPoint || is_lacked ||
            (instr->words[1] != SpvExecutionModelGLCompute && instr->words[1] != SpvExecutionModelKernel))
            continue;
        const SpirvInstr *cause = unit_of(pruner, instr->words[2])->cause;
        has_kernel |= !cause;
        if (!cause)
            continue;
        first_cause = module->refusals.count ? first_cause : cause;
        SpirvRefusal refusal = {.function = instr->words[2], .message = refusal_for(pruner, cause, true)};
        list_variables(pruner, &refusal);
        LIST_PUSH(&module->arena, module->refusals, refusal);
    }
    if (!has_kernel && first_cause)
        refuse_module(pruner, first_cause);
}

// Whether names and decorations of the id must go.
static bool is_gone(const Pruner *pruner, uint32_t id) {
    const Unit *unit = unit_of(pruner, id), *function = unit_of(pruner, unit->function);
    if (!unit->function || !function->cause)
        return unit->cause;
    SpvOp op = pruner->module->ids[id].def->op;
    return !function->is_entry_point || (op != SpvOpFunction && op != SpvOpFunctionParameter);
}

// Copies the first words, and of the ids after them those that stay.
static void write_list(Pruner *pruner, const SpirvInstr *instr, uint32_t first_id) {
    spirv_write(&pruner->writer, instr->op, instr->words + 1, MIN(first_id, instr->word_count) - 1);
    for (uint32_t at = first_id; at < instr->word_count; at++) {
        if (!is_gone(pruner, instr->words[at]))
            spirv_write_more(&pruner->writer, instr->words + at, 1);
    }
}

static void warn_of(SpirvModule *module, const char *name) {
    LIST_EACH (warning, module->warnings) {
        if (strcmp(*warning, name) == 0)
            return;
    }
    if (module->warnings.count < MAX_WARNINGS)
        LIST_PUSH(&module->arena, module->warnings, name);
}

static void write_global(Pruner *pruner, const SpirvInstr *instr) {
    SpirvModule *module = pruner->module;
    const SpirvAssessment *assessment = assessment_of(pruner, instr);
    bool uses_what_is_gone = instr->result && is_gone(pruner, instr->result);
    LIST_EACH (id, assessment->used_ids)
        uses_what_is_gone |= is_gone(pruner, *id);
    if (assessment->support == SPIRV_DOUBTFUL)
        warn_of(module, assessment->name);
    if (assessment->support != SPIRV_UNDERSTOOD) {
        if (assessment->is_type)
            SPIRV_WRITE(&pruner->writer, SpvOpTypeStruct, assessment->subject);
    } else if (instr->op == SpvOpEntryPoint) {
        write_list(pruner, instr, spirv_interface_start(module, instr));
    } else if (instr->op == SpvOpGroupDecorate) {
        write_list(pruner, instr, 2);
    } else if (!uses_what_is_gone || instr->op == SpvOpTypePointer || instr->op == SpvOpTypeFunction) {
        spirv_write_copy(&pruner->writer, instr);
    } else if (instr->result && !instr->type) {
        SPIRV_WRITE(&pruner->writer, SpvOpTypeStruct, instr->result);
    }
}

static void write_of_function(Pruner *pruner, const Unit *function, const SpirvInstr *instr) {
    if (function->cause && !function->is_entry_point)
        return;
    if (function->cause && instr->op == SpvOpFunctionEnd) {
        spirv_write_value(&pruner->writer, SpvOpLabel, 0, NULL, 0);
        spirv_write(&pruner->writer, SpvOpReturn, NULL, 0);
    }
    if (!function->cause || instr->op == SpvOpFunction || instr->op == SpvOpFunctionParameter ||
        instr->op == SpvOpFunctionEnd)
        spirv_write_copy(&pruner->writer, instr);
}

SpirvCode spirv_prune(SpirvModule *module, const SpirvAssessment *assessments) {
    Pruner pruner = {.module = module,
                     .assessments = assessments,
                     .units = ARENA_NEW(&module->arena, Unit, module->id_bound + 1),
                     .writer = spirv_writer(module)};
    find_units(&pruner);
    spread(&pruner);
    list_refusals(&pruner);
    const Unit *function = NULL;
    LIST_EACH (instr, module->instrs) {
        spirv_writer_follow(&pruner.writer, instr);
        function = instr->op == SpvOpFunction ? unit_of(&pruner, instr->result) : function;
        if (function)
            write_of_function(&pruner, function, instr);
        else
            write_global(&pruner, instr);
        function = instr->op == SpvOpFunctionEnd ? NULL : function;
    }
    return spirv_writer_finish(&pruner.writer);
}

void spirv_require_known(const SpirvModule *module, const SpirvInstr *entry_point) {
    LIST_EACH (refusal, module->refusals) {
        if (refusal->function == entry_point->words[2])
            FAIL(module->failure, "%s", refusal->message);
    }
}

void spirv_list_warnings(const SpirvModule *module, Text *log) {
    LIST_EACH (name, module->warnings)
        text_format(log, "%s: warning: %s is not supported, and is ignored\n", module->files.items[0], *name);
}
