// glslang follows HLSL before 2021: it computes the condition, then both arms, and then joins them with
// OpSelect, OpLogicalAnd or OpLogicalOr, or for a struct or a matrix with an `if` that stores one of them.
// This puts each arm behind a branch.
//
// Nothing marks where an arm starts, but glslang writes an expression's instructions in one run, and never
// uses a value in two expressions. So an operand ends with the last instruction that depends on its value,
// such as the store of `i++`, and the next operand starts there. A constant has no instructions, and so no
// end. What follows it starts with the first instruction that its own value depends on.
#include "frontend/source/hlsl_passes.h"

#include <stdlib.h>
#include <string.h>

#include "frontend/spirv/tools.h"

typedef const SpirvInstr *Position;

// The first arm is from `start` up to `split`, and the second from there up to `join`.
typedef struct {
    Position start, split, join;
    uint32_t condition, first, second; // the ids of the operands' values
    bool is_unclear;                   // there is a side effect that may belong to either arm
} Choice;

typedef struct {
    Position first_use, last_use;
    uint32_t mark; // equal to the pass's while the id is in the set at hand
} Uses;

typedef struct {
    SpirvModule *module;
    bool *is_id; // by word of the module: whether it is an operand that names an id
    size_t parsed_words;
    Uses *uses; // by id
    uint32_t mark;
    LIST(Choice) choices; // by start, and the outer one first
    uint32_t written_choices, label;
    SpirvWriter writer;
} Pass;

#define EACH_USED_ID(id, pass, instr)                                                          \
    for (const uint32_t *id = (instr)->words; id < (instr)->words + (instr)->word_count; id++) \
        if ((pass)->is_id[id - (pass)->module->header] && *id < (pass)->module->id_bound)

static spv_result_t mark_ids(void *context, const spv_parsed_instruction_t *parsed) {
    Pass *pass = context;
    for (uint32_t i = 0; i < parsed->num_operands; i++)
        pass->is_id[pass->parsed_words + parsed->operands[i].offset] =
            parsed->operands[i].type == SPV_OPERAND_TYPE_ID;
    pass->parsed_words += parsed->num_words;
    return SPV_SUCCESS;
}

static void find_uses(Pass *pass) {
    SpirvModule *module = pass->module;
    size_t word_count =
        (size_t)(LIST_LAST(module->instrs).words - module->header) + LIST_LAST(module->instrs).word_count;
    pass->is_id = ARENA_NEW(&module->arena, bool, word_count);
    pass->uses = ARENA_NEW(&module->arena, Uses, module->id_bound);
    pass->parsed_words = SPIRV_HEADER_WORDS;
    if (!spirv_tools_parse((spv_const_binary_t){module->header, word_count}, mark_ids, pass, NULL))
        FAIL(module->failure, "glslang wrote a malformed module");
    bool is_in_function = false;
    LIST_EACH (instr, module->instrs) {
        is_in_function |= instr->op == SpvOpFunction;
        EACH_USED_ID(id, pass, instr) {
            Uses *uses = &pass->uses[*id];
            uses->first_use = uses->first_use || !is_in_function ? uses->first_use : instr;
            uses->last_use = is_in_function ? instr : NULL;
        }
    }
}

// The instruction that computes the value in the function. NULL for a constant, a variable or a parameter.
static Position computation_of(const Pass *pass, Position function, uint32_t id) {
    Position def = spirv_def(pass->module, id);
    bool is_computed = def > function && def->type && def->op != SpvOpVariable &&
                       def->op != SpvOpFunctionParameter && def->op != SpvOpFunction;
    return is_computed ? def : NULL;
}

static bool is_local_variable(const Pass *pass, uint32_t id) {
    Position def = spirv_def(pass->module, id);
    return def->op == SpvOpVariable && def->words[3] == SpvStorageClassFunction;
}

// Whether glslang made the variable for the inside of one expression.
static bool is_temporary(const Pass *pass, uint32_t id) {
    static const char *const names[] = {
        "",          "param",     "tempArg",      "tempReturn",    "indexable",
        "coordTemp", "storeTemp", "byteAddrTemp", "sizeQueryTemp", "scalarCopy"};
    const char *name = pass->module->ids[id].name;
    bool has_such_name = !name || *name == '@';
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        has_such_name |= strcmp(name, names[i]) == 0;
    return has_such_name && is_local_variable(pass, id);
}

// The copy of a scalar condition for each component, which comes just before the OpSelect of vectors.
static bool is_spread_condition(Position instr) {
    bool is_spread = instr->op == SpvOpCompositeConstruct && instr[1].op == SpvOpSelect &&
                     instr[1].words[3] == instr->result && instr->word_count > 4;
    for (uint32_t at = 4; is_spread && at < instr->word_count; at++)
        is_spread = instr->words[at] == instr->words[3];
    return is_spread;
}

// Past the last instruction that depends on the value, or on what a call left in its arguments.
static Position end_of_operand(Pass *pass, Position value, Position join) {
    Position end = value + 1;
    pass->uses[value->result].mark = ++pass->mark;
    for (uint32_t at = 4; value->op == SpvOpFunctionCall && at < value->word_count; at++) {
        if (is_temporary(pass, value->words[at]))
            pass->uses[value->words[at]].mark = pass->mark;
    }
    for (Position instr = end; instr < join && !(instr + 1 == join && is_spread_condition(instr)); instr++) {
        EACH_USED_ID(id, pass, instr)
        end = pass->uses[*id].mark == pass->mark ? instr + 1 : end;
        if (end > instr && instr->result)
            pass->uses[instr->result].mark = pass->mark;
    }
    return end;
}

// The first instruction that the value depends on. A variable that only the choice uses is part of it too.
static Position start_of_operand(const Pass *pass, Position function, Position value, const Choice *choice) {
    Position start = value;
    for (Position instr = value; instr >= start; instr--) {
        EACH_USED_ID(id, pass, instr) {
            const Uses *uses = &pass->uses[*id];
            Position needed = computation_of(pass, function, *id);
            bool is_inside = choice->start ? uses->first_use >= choice->start && is_local_variable(pass, *id)
                                           : is_temporary(pass, *id);
            if (is_inside && uses->last_use < choice->join)
                needed = uses->first_use;
            start = needed ? MIN(start, needed) : start;
        }
    }
    return start;
}

static bool has_side_effect(Position instr) {
    return instr->op == SpvOpStore || instr->op == SpvOpFunctionCall || instr->op == SpvOpImageWrite ||
           (instr->op >= SpvOpControlBarrier && instr->op <= SpvOpAtomicXor);
}

// Where the first arm is a constant, it has instructions only if it assigns that constant.
static void split_after_constant(Choice *choice, Position second_start) {
    Position last_effect = NULL;
    choice->split = choice->start;
    for (Position instr = choice->start; instr < second_start; instr++) {
        if (instr->op == SpvOpStore && instr->words[2] == choice->first && choice->first != choice->second) {
            choice->split = instr + 1;
            return;
        }
        last_effect = has_side_effect(instr) ? instr : last_effect;
    }
    choice->is_unclear =
        last_effect && (last_effect->op != SpvOpStore || last_effect->words[2] != choice->second ||
                        choice->first == choice->second);
}

// Other instructions than ?: have the same opcodes, but their operands come in another order.
static bool find_arms(Pass *pass, Position function, Choice *choice) {
    Position condition = computation_of(pass, function, choice->condition);
    Position first = computation_of(pass, function, choice->first);
    Position second = choice->second ? computation_of(pass, function, choice->second) : NULL;
    Position earliest = first ? first : second;
    if ((earliest ? condition && earliest <= condition : !condition) || (first && second && second <= first))
        return false;
    choice->start = condition ? end_of_operand(pass, condition, choice->join)
                              : start_of_operand(pass, function, earliest, choice);
    if (!choice->second)
        choice->split = choice->join;
    else if (first)
        choice->split = end_of_operand(pass, first, choice->join);
    else
        split_after_constant(choice,
                             second ? start_of_operand(pass, function, second, choice) : choice->join);
    return !earliest || choice->start <= earliest;
}

// Reading a local variable does no harm, and a value that is used outside its arm shows that this is no arm.
static bool needs_branch(const Pass *pass, const Choice *choice) {
    bool does_work = false;
    for (Position instr = choice->start; instr < choice->join; instr++) {
        Position limit = instr < choice->split ? choice->split : choice->join;
        bool is_value = instr->result == choice->first || instr->result == choice->second;
        if (instr->op == SpvOpLine || is_spread_condition(instr))
            continue;
        if (instr->type && !is_value && pass->uses[instr->result].last_use >= limit)
            return false;
        does_work |= instr->op != SpvOpLoad || !is_local_variable(pass, instr->words[3]) || !choice->second;
    }
    return does_work;
}

// The value from before the `if` that its branch stores, or else the constant. 0 if it stores nothing.
static uint32_t stored_value(const Pass *pass, Position function, Position join, Position label) {
    for (Position instr = label + 1; instr->op != SpvOpLabel && instr->op != SpvOpFunctionEnd; instr++) {
        EACH_USED_ID(id, pass, instr) {
            Position def = computation_of(pass, function, *id);
            if (def && def < join)
                return *id;
        }
        if (instr->op == SpvOpStore)
            return instr->words[2];
    }
    return 0;
}

static bool is_scalar_bool(const Pass *pass, uint32_t type) {
    return type && spirv_def(pass->module, type)->op == SpvOpTypeBool;
}

static bool read_if(const Pass *pass, Position function, Choice *choice) {
    const SpirvModule *module = pass->module;
    Position join = choice->join, branch = join + 1;
    if (branch->op != SpvOpBranchConditional || branch->words[3] == join->words[1] ||
        spirv_def(module, branch->words[2]) != branch + 1)
        return false;
    choice->condition = branch->words[1];
    choice->first = stored_value(pass, function, join, branch + 1);
    choice->second = stored_value(pass, function, join, spirv_def(module, branch->words[3]));
    if (!choice->first || !choice->second)
        return false;
    Position first = computation_of(pass, function, choice->first);
    Position second = computation_of(pass, function, choice->second);
    return (first || second) && (!first || first < join) && (!second || second < join);
}

static bool read_choice(const Pass *pass, Position function, Choice *choice) {
    Position join = choice->join;
    if (join->op == SpvOpSelectionMerge)
        return read_if(pass, function, choice);
    if (join->op != SpvOpSelect && join->op != SpvOpLogicalAnd && join->op != SpvOpLogicalOr)
        return false;
    choice->condition = is_spread_condition(join - 1) ? join[-1].words[3] : join->words[3];
    choice->first = join->words[4];
    choice->second = join->op == SpvOpSelect ? join->words[5] : 0;
    return is_scalar_bool(pass, spirv_def(pass->module, choice->condition)->type);
}

// Of `c ? f() : g()` without a value, all that shows is a condition that nothing uses.
static bool is_choice_of_calls(const Pass *pass, Position instr) {
    if (!is_scalar_bool(pass, instr->type) || pass->uses[instr->result].last_use ||
        instr->op == SpvOpFunctionCall || instr->op == SpvOpFunctionParameter || instr->op == SpvOpFunction)
        return false;
    unsigned calls = 0;
    for (Position at = instr;
         at->op != SpvOpLabel && at->location.line == instr->location.line && at->op != SpvOpFunctionEnd;
         at++)
        calls += at->op == SpvOpFunctionCall && spirv_def(pass->module, at->type)->op == SpvOpTypeVoid;
    return calls > 1;
}

static int by_start(const void *left, const void *right) {
    const Choice *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->join < b->join) - (a->join > b->join);
}

static void find_choices(Pass *pass) {
    Position function = NULL;
    LIST_EACH (instr, pass->module->instrs) {
        Choice choice = {.join = instr};
        function = instr->op == SpvOpFunction ? instr : function;
        if (function && is_choice_of_calls(pass, instr))
            LIST_PUSH(&pass->module->arena, pass->choices,
                      (Choice){.start = instr, .join = instr, .is_unclear = true});
        else if (function && read_choice(pass, function, &choice) && find_arms(pass, function, &choice) &&
                 needs_branch(pass, &choice))
            LIST_PUSH(&pass->module->arena, pass->choices, choice);
    }
    if (pass->choices.count)
        qsort(pass->choices.items, pass->choices.count, sizeof(Choice), by_start);
}

static void write_range(Pass *pass, Position from, Position to);

static void write_label(Pass *pass, uint32_t label) {
    SPIRV_WRITE(&pass->writer, SpvOpLabel, label);
    pass->label = label;
}

// Returns the block that the arm ends in.
static uint32_t write_arm(Pass *pass, uint32_t label, Position from, Position to, uint32_t merge) {
    write_label(pass, label);
    write_range(pass, from, to);
    SPIRV_WRITE(&pass->writer, SpvOpBranch, merge);
    return pass->label;
}

// These two return the position after the choice.
static Position write_with_phi(Pass *pass, const Choice *choice) {
    SpirvWriter *writer = &pass->writer;
    Position join = choice->join, end = is_spread_condition(join - 1) ? join - 1 : join;
    uint32_t first = spirv_new_id(writer), second = spirv_new_id(writer), merge = spirv_new_id(writer);
    bool is_or = join->op == SpvOpLogicalOr;
    SPIRV_WRITE(writer, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    SPIRV_WRITE(writer, SpvOpBranchConditional, choice->condition, is_or ? second : first,
                is_or ? first : second);
    first = write_arm(pass, first, choice->start, choice->split, merge);
    second = write_arm(pass, second, choice->split, end, merge);
    write_label(pass, merge);
    SPIRV_WRITE(writer, SpvOpPhi, join->type, join->result, choice->first, first,
                choice->second ? choice->second : choice->condition, second);
    return join + 1;
}

static Position write_inside_if(Pass *pass, const Choice *choice) {
    Position join = choice->join, otherwise = spirv_def(pass->module, join[1].words[3]);
    spirv_write_copy(&pass->writer, join);
    spirv_write_copy(&pass->writer, join + 1);
    write_label(pass, join[2].result);
    write_range(pass, choice->start, choice->split);
    write_range(pass, join + 3, otherwise + 1);
    write_range(pass, choice->split, join);
    return otherwise + 1;
}

static void write_range(Pass *pass, Position from, Position to) {
    while (from < to) {
        const Choice *choice =
            pass->written_choices < pass->choices.count ? &pass->choices.items[pass->written_choices] : NULL;
        if (!choice || choice->start > from) {
            pass->label = from->op == SpvOpLabel ? from->result : pass->label;
            spirv_write_copy(&pass->writer, from++);
            continue;
        }
        pass->written_choices++;
        if (choice->is_unclear || choice->start < from)
            spirv_write_refusal(&pass->writer,
                                "a ?: with side effects in an arm whose value is constant or void");
        else
            from = (choice->join->op == SpvOpSelectionMerge ? write_inside_if : write_with_phi)(pass, choice);
    }
}

SpirvCode hlsl_short_circuit(SpirvModule *module) {
    Pass pass = {.module = module, .writer = spirv_writer(module)};
    find_uses(&pass);
    find_choices(&pass);
    write_range(&pass, module->instrs.items, module->instrs.items + module->instrs.count);
    return spirv_writer_finish(&pass.writer);
}
