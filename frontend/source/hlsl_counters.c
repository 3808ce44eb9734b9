// A writable structured buffer `b` has a hidden counter, a buffer of its own called `b@count`, and a function
// that takes the buffer has a second parameter for that. But glslang passes a variable of that name which it
// makes up on the spot, or nothing if the buffer is the only argument. It gives the parameter a type without
// a layout, and declares counters that nothing uses. So all its counter variables are replaced by new ones.
#include "frontend/source/hlsl_passes.h"

#include <string.h>

enum { FIRST_ARGUMENT_WORD = 4 };

static const char suffix[] = "@count";

typedef struct {
    uint32_t buffer;  // for a counter: the variable or parameter that it counts for
    uint32_t counter; // for a buffer: its true counter
    uint32_t binding; // of that counter, or 0 if glslang gave it none
    bool is_counted;  // for a buffer: the counter is used
} Link;

typedef struct {
    SpirvModule *module;
    Link *links; // by id
    const SpirvInstr *param_type;
    uint32_t next_binding;
    SpirvWriter writer;
} Pass;

static bool is_counter(const Pass *pass, uint32_t id) {
    const SpirvId *entry = spirv_id(pass->module, id);
    const char *at = entry->name ? strchr(entry->name, '@') : NULL;
    return at && strcmp(at, suffix) == 0 && entry->def && entry->def->type;
}

static void link_variables(Pass *pass) {
    const SpirvModule *module = pass->module;
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result,
                 binding = spirv_decoration_value(module, id, SpvDecorationBinding, 0);
        pass->next_binding = MAX(pass->next_binding, binding + 1);
        if (!is_counter(pass, id))
            continue;
        size_t length = strlen(module->ids[id].name) - strlen(suffix);
        LIST_EACH (buffer, module->variables) {
            const char *name = module->ids[(*buffer)->result].name;
            if (!name || strlen(name) != length || strncmp(name, module->ids[id].name, length) != 0)
                continue;
            pass->links[id].buffer = (*buffer)->result;
            pass->links[(*buffer)->result].binding = MAX(pass->links[(*buffer)->result].binding, binding);
        }
    }
}

static const SpirvFunction *callee_of(const Pass *pass, const SpirvInstr *call) {
    return spirv_function(pass->module, spirv_word(pass->module, call, 3));
}

// One for each parameter, and 0 for those that are counters.
static uint32_t *arguments_of(const Pass *pass, const SpirvInstr *call) {
    const SpirvFunction *callee = callee_of(pass, call);
    uint32_t *arguments = ARENA_NEW(&pass->module->arena, uint32_t, callee->params.count);
    for (uint32_t i = 0, at = FIRST_ARGUMENT_WORD; i < callee->params.count; i++) {
        if (is_counter(pass, callee->params.items[i]->result))
            at += call->word_count - FIRST_ARGUMENT_WORD == callee->params.count;
        else
            arguments[i] = spirv_def(pass->module, spirv_word(pass->module, call, at++))->result;
    }
    return arguments;
}

// Returns whether that is news.
static bool mark_counted(Pass *pass, uint32_t buffer) {
    Link *link = &pass->links[buffer];
    bool is_news = !link->is_counted;
    link->is_counted = true;
    return is_news;
}

static void find_counted(Pass *pass) {
    for (bool has_news = true; has_news;) {
        has_news = false;
        LIST_EACH (instr, pass->module->instrs) {
            if (instr->op == SpvOpAccessChain && is_counter(pass, instr->words[3]))
                has_news |= mark_counted(pass, pass->links[instr->words[3]].buffer);
            if (instr->op != SpvOpFunctionCall)
                continue;
            const uint32_t *argument = arguments_of(pass, instr);
            LIST_EACH (param, callee_of(pass, instr)->params) {
                if (pass->links[(*param)->result].is_counted)
                    has_news |= mark_counted(pass, *argument);
                argument++;
            }
        }
    }
}

static void declare_counters(Pass *pass) {
    LIST_EACH (variable, pass->module->variables) {
        Link *link = &pass->links[(*variable)->result];
        if (!link->is_counted)
            continue;
        link->counter = spirv_declare(&pass->writer, SpvOpVariable, pass->param_type->result,
                                      SPIRV_OPERANDS(pass->param_type->words[2]));
        link->binding = link->binding ? link->binding : pass->next_binding++;
    }
}

static void write_call(Pass *pass, const SpirvInstr *call) {
    const SpirvFunction *callee = callee_of(pass, call);
    uint32_t *arguments = arguments_of(pass, call);
    for (uint32_t i = callee->params.count; i--;) {
        const SpirvInstr *param = callee->params.items[i];
        uint32_t counter =
            i && pass->links[param[-1].result].is_counted ? pass->links[arguments[i - 1]].counter : 0;
        if (!arguments[i])
            arguments[i] = counter ? counter : spirv_declare(&pass->writer, SpvOpUndef, param->type, NULL, 0);
    }
    spirv_writer_follow(&pass->writer, call);
    // In place of such an element, glslang passes a local variable that it never sets.
    for (uint32_t at = FIRST_ARGUMENT_WORD; at < call->word_count; at++) {
        const SpirvInstr *type = spirv_def(pass->module, spirv_def(pass->module, call->words[at])->type);
        if (type->op == SpvOpTypePointer && type->words[2] == SpvStorageClassFunction &&
            spirv_is_block(pass->module, type->words[3]))
            spirv_write_refusal(&pass->writer, "an element of an array of buffers as a function's argument");
    }
    spirv_write(&pass->writer, SpvOpFunctionCall, call->words + 1, FIRST_ARGUMENT_WORD - 1);
    spirv_write_more(&pass->writer, arguments, callee->params.count);
}

// A counter's name and decorations follow those of its buffer.
static void write_annotation(Pass *pass, const SpirvInstr *instr) {
    SpirvModule *module = pass->module;
    SpirvWriter *writer = &pass->writer;
    uint32_t subject = instr->words[1];
    const Link *link = &pass->links[subject];
    if (subject == pass->param_type->words[3] && instr->op == SpvOpDecorate &&
        !spirv_member_decoration(module, subject, 0, SpvDecorationOffset))
        SPIRV_WRITE(writer, SpvOpMemberDecorate, subject, 0, SpvDecorationOffset, 0);
    if (!link->counter || spirv_def(module, subject)->op != SpvOpVariable)
        return;
    if (instr->op == SpvOpName) {
        SPIRV_WRITE(writer, SpvOpName, link->counter);
        spirv_write_string(writer, arena_format(&module->arena, "%s%s", module->ids[subject].name, suffix));
    } else if (instr->words[2] == SpvDecorationBinding) {
        SPIRV_WRITE(writer, SpvOpDecorate, link->counter, SpvDecorationBinding, link->binding);
        SPIRV_WRITE(writer, SpvOpDecorate, link->counter, SpvDecorationDescriptorSet,
                    spirv_decoration_value(module, subject, SpvDecorationDescriptorSet, 0));
    }
}

static void write_instruction(Pass *pass, const SpirvInstr *instr) {
    bool is_annotation = instr->op == SpvOpName || instr->op == SpvOpDecorate;
    uint32_t subject = is_annotation ? instr->words[1] : instr->result;
    if (subject && is_counter(pass, subject) && spirv_def(pass->module, subject)->op == SpvOpVariable)
        return;
    if (instr->op == SpvOpFunctionCall) {
        write_call(pass, instr);
        return;
    }
    uint32_t *words = spirv_write_copy(&pass->writer, instr);
    if (instr->op == SpvOpAccessChain && is_counter(pass, words[3]))
        words[3] = pass->links[pass->links[words[3]].buffer].counter;
    if (is_annotation)
        write_annotation(pass, instr);
}

SpirvCode hlsl_connect_counters(SpirvModule *module) {
    Pass pass = {.module = module,
                 .links = ARENA_NEW(&module->arena, Link, module->id_bound),
                 .writer = spirv_writer(module)};
    LIST_EACH (instr, module->instrs) {
        if (instr->op != SpvOpFunctionParameter || !is_counter(&pass, instr->result))
            continue;
        pass.param_type = spirv_def(module, instr->type);
        pass.links[instr->result].buffer = instr[-1].result;
        pass.links[instr[-1].result].counter = instr->result;
    }
    if (pass.param_type) {
        link_variables(&pass);
        find_counted(&pass);
        declare_counters(&pass);
    }
    LIST_EACH (instr, module->instrs) {
        if (pass.param_type)
            write_instruction(&pass, instr);
        else
            spirv_write_copy(&pass.writer, instr);
    }
    return spirv_writer_finish(&pass.writer);
}
