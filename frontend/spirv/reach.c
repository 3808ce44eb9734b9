// Finds what an entry point uses. Its interface cannot tell: before SPIR-V 1.4 that lists only inputs.
#include "frontend/spirv/reach.h"

#include "base/bits.h"
#include "frontend/target.h"

typedef struct {
    SpirvModule *module;
    LIST(const SpirvInstr *) pending;
} Search;

typedef struct {
    uint32_t first, end;
} Words;

// The operands that can name a function, a variable or a constant made from one.
static Words id_operands(const SpirvInstr *instr) {
    switch (instr->op) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: return (Words){1, 3};
    case SpvOpAtomicStore:
    case SpvOpAtomicFlagClear:
    case SpvOpReturnValue: return (Words){1, 2};
    case SpvOpLoad:
    case SpvOpArrayLength:
    case SpvOpCompositeInsert: return (Words){3, 4};
    case SpvOpVariable:
    case SpvOpSpecConstantOp: return (Words){4, instr->word_count};
    case SpvOpExtInst: return (Words){5, instr->word_count};
    case SpvOpConstant:
    case SpvOpSpecConstant:
    case SpvOpCompositeExtract:
    case SpvOpVectorShuffle: return (Words){0};
    default: return (Words){3, instr->type ? instr->word_count : 0};
    }
}

static void reach(Search *search, uint32_t id) {
    SpirvId *entry = id < search->module->id_bound ? &search->module->ids[id] : NULL;
    if (!entry || !entry->def || entry->is_reached)
        return;
    entry->is_reached = true;
    LIST_PUSH(&search->module->arena, search->pending, entry->def);
}

static void reach_operands(Search *search, const SpirvInstr *instr) {
    Words words = spirv_is_debug_note(search->module, instr) ? (Words){0} : id_operands(instr);
    for (uint32_t i = words.first; i < MIN(words.end, instr->word_count); i++)
        reach(search, instr->words[i]);
}

void spirv_mark_reached(SpirvModule *module, const SpirvInstr *entry_point) {
    Search search = {.module = module};
    LIST_EACH (instr, module->instrs)
        module->ids[instr->result].is_reached = false;
    reach(&search, spirv_word(module, entry_point, 2));
    LIST_EACH (refusal, module->refusals) {
        for (uint32_t i = 0; refusal->function == entry_point->words[2] && i < refusal->variables.count; i++)
            reach(&search, refusal->variables.items[i]);
    }
    while (search.pending.count) {
        const SpirvInstr *def = LIST_POP(search.pending);
        if (def->op != SpvOpFunction)
            reach_operands(&search, def);
        for (const SpirvInstr *instr = def + 1; def->op == SpvOpFunction && instr->op != SpvOpFunctionEnd;
             instr++)
            reach_operands(&search, instr);
    }
}

// Lowering refuses calls deeper than the limit, so they need not be followed here.
static uint64_t inlined_size(SpirvModule *module, uint32_t function_id, unsigned depth) {
    SpirvFunction *function = spirv_id(module, function_id)->function;
    if (!function || function->inlined_size || depth > FRONTEND_MAX_CALL_DEPTH)
        return function ? function->inlined_size : 0;
    uint64_t size = function->inlined_size = 1;
    for (uint32_t i = 0; i < function->reachable_count; i++) {
        for (const SpirvInstr *instr = function->blocks.items[i].first;
             instr < function->blocks.items[i].last; instr++)
            size += instr->op == SpvOpFunctionCall
                        ? inlined_size(module, spirv_word(module, instr, 3), depth + 1)
                        : instr->op != SpvOpLine;
    }
    return function->inlined_size = MIN(size, UINT32_MAX);
}

uint64_t spirv_inlined_size(SpirvModule *module, uint32_t function_id) {
    return inlined_size(module, function_id, 0);
}
