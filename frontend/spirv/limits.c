#include "frontend/spirv/limits.h"
#include "base/bits.h"
#include "frontend/target.h"

typedef struct {
    uint32_t depth, part_count;
} Tree;

// The words of a type that name other types.
static uint32_t end_of_parts(const SpirvInstr *instr, uint32_t *first) {
    *first = instr->op == SpvOpTypePointer ? 3 : 2;
    switch (instr->op) {
    case SpvOpTypeStruct:
    case SpvOpTypeFunction: return instr->word_count;
    case SpvOpTypePointer:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return MIN(*first + 1, instr->word_count);
    default: return 0;
    }
}

void spirv_check_type_limits(SpirvModule *module) {
    Tree *trees = ARENA_NEW(&module->arena, Tree, module->id_bound);
    LIST_EACH (instr, module->instrs) {
        Tree *tree = &trees[instr->result];
        for (uint32_t word, end = end_of_parts(instr, &word); word < end; word++) {
            Tree part = trees[spirv_id(module, instr->words[word]) - module->ids];
            tree->depth = MAX(tree->depth, part.depth + 1);
            tree->part_count += instr->op == SpvOpTypePointer ? 0 : part.part_count + 1;
            if (tree->depth > FRONTEND_MAX_TYPE_DEPTH)
                FAIL(module->failure, "a type is nested deeper than the limit of %d",
                     FRONTEND_MAX_TYPE_DEPTH);
            if (tree->part_count > FRONTEND_MAX_TYPE_PARTS)
                FAIL(module->failure,
                     "a type has more than the limit of %d members, with those of its members",
                     FRONTEND_MAX_TYPE_PARTS);
        }
    }
}
