#include "frontend/source/glslang_spec_logic.h"

enum { PHI_OF_TWO_WORDS = 7, FIRST_SPEC_OPERAND_WORD = 4 };

typedef struct {
    uint32_t condition; // not 0 for a phi that becomes a constant
    bool is_written;
} Hoisted;

typedef struct {
    SpirvWriter writer;
    Hoisted *phis; // by id
} Pass;

static bool is_constant(const Pass *pass, uint32_t id) {
    SpvOp op = spirv_def(pass->writer.module, id)->op;
    return (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) || pass->phis[id].condition;
}

// The phi's first value comes straight from the block that branches, when the condition is false. 0 for a phi
// of any other shape.
static uint32_t condition_of(const Pass *pass, const SpirvInstr *phi) {
    const SpirvModule *module = pass->writer.module;
    if (phi->op != SpvOpPhi || phi->word_count != PHI_OF_TWO_WORDS ||
        spirv_def(module, phi->type)->op != SpvOpTypeBool || !is_constant(pass, phi->words[3]) ||
        !is_constant(pass, phi->words[5]))
        return 0;
    const SpirvInstr *label = phi, *branch = spirv_def(module, phi->words[4]) + 1;
    while (label->op != SpvOpLabel)
        label--;
    while (branch < phi && branch->op != SpvOpBranchConditional && branch->op != SpvOpLabel)
        branch++;
    bool is_choice = branch->op == SpvOpBranchConditional && branch->words[3] == label->result &&
                     is_constant(pass, branch->words[1]);
    return is_choice ? branch->words[1] : 0;
}

// Does nothing for any other id. The operands that are no phis came before anything that uses this one.
static void write_hoisted(Pass *pass, uint32_t id) {
    if (id >= pass->writer.module->id_bound || !pass->phis[id].condition || pass->phis[id].is_written)
        return;
    const SpirvInstr *phi = spirv_def(pass->writer.module, id);
    uint32_t operands[] = {pass->phis[id].condition, phi->words[5], phi->words[3]};
    pass->phis[id].is_written = true;
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        write_hoisted(pass, operands[i]);
    SPIRV_WRITE(&pass->writer, SpvOpSpecConstantOp, phi->type, id, SpvOpSelect, operands[0], operands[1],
                operands[2]);
}

// The word after the last that holds an id, in an instruction that makes a constant from others.
static uint32_t end_of_operands(const SpirvInstr *instr) {
    if (instr->op != SpvOpSpecConstantOp)
        return instr->op == SpvOpSpecConstantComposite ? instr->word_count : 0;
    SpvOp operation = instr->words[3];
    return operation == SpvOpCompositeExtract ? FIRST_SPEC_OPERAND_WORD + 1
           : operation == SpvOpCompositeInsert || operation == SpvOpVectorShuffle
               ? FIRST_SPEC_OPERAND_WORD + 2
               : instr->word_count;
}

SpirvCode glslang_hoist_spec_logic(SpirvModule *module) {
    Pass pass = {spirv_writer(module), ARENA_NEW(&module->arena, Hoisted, module->id_bound)};
    LIST_EACH (instr, module->instrs)
        pass.phis[instr->result].condition = condition_of(&pass, instr);
    bool is_in_functions = false;
    LIST_EACH (instr, module->instrs) {
        for (uint32_t id = 1; instr->op == SpvOpFunction && !is_in_functions && id < module->id_bound; id++)
            write_hoisted(&pass, id);
        is_in_functions |= instr->op == SpvOpFunction;
        for (uint32_t at = 3 + (instr->op == SpvOpSpecConstantOp); at < end_of_operands(instr); at++)
            write_hoisted(&pass, instr->words[at]);
        if (!pass.phis[instr->result].condition)
            spirv_write_copy(&pass.writer, instr);
    }
    return spirv_writer_finish(&pass.writer);
}
