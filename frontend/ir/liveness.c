// Each value is traced from its uses back to its definition, which takes time in proportion to the result.
#include "frontend/ir/liveness.h"

typedef struct {
    IrBlock *block;
    bool at_end; // a phi's use, on the edge that leaves the block
} Use;

typedef LIST(Use) UseList;

// Values are handled one at a time, so a list's last entry tells whether this one is in it.
static bool add_once(IrFunction *function, IrValueList *list, IrValue *value) {
    if (list->count && LIST_LAST(*list) == value)
        return false;
    LIST_PUSH(&function->arena, *list, value);
    return true;
}

static void trace_to_definition(IrFunction *function, IrValue *value, UseList *pending) {
    while (pending->count) {
        Use use = LIST_POP(*pending);
        if (use.at_end)
            add_once(function, &use.block->live_out, value);
        if (use.block == value->def->block || !add_once(function, &use.block->live_in, value))
            continue;
        LIST_EACH (pred, use.block->preds)
            LIST_PUSH(&function->scratch, *pending, (Use){*pred, true});
    }
}

void ir_find_liveness(IrFunction *function) {
    UseList *uses = ARENA_NEW(&function->scratch, UseList, function->value_count);
    EACH_BLOCK (block, function) {
        block->live_in.count = block->live_out.count = 0;
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->src_count; i++) {
                Use use = instr->op == OP_PHI ? (Use){block->preds.items[i], true} : (Use){block, false};
                if (ir_is_result(instr->src[i]))
                    LIST_PUSH(&function->scratch, uses[instr->src[i]->id], use);
            }
        }
    }
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->dst_count; i++)
                trace_to_definition(function, instr->dst[i], &uses[instr->dst[i]->id]);
        }
    }
}

LiveSet live_set_create(IrFunction *function) {
    return (LiveSet){.members = ARENA_NEW(&function->scratch, IrValue *, function->value_count),
                     .slots = ARENA_NEW(&function->scratch, uint32_t, function->value_count)};
}

void live_set_reset(LiveSet *set, const IrValueList *values) {
    while (set->count)
        live_set_remove(set, set->members[0]);
    LIST_EACH (value, *values)
        live_set_add(set, *value);
}

bool live_set_add(LiveSet *set, IrValue *value) {
    if (!ir_is_result(value) || set->slots[value->id])
        return false;
    set->members[set->count++] = value;
    set->slots[value->id] = set->count;
    set->words[value->file] += ir_words(value);
    return true;
}

bool live_set_remove(LiveSet *set, const IrValue *value) {
    if (!ir_is_result(value) || !set->slots[value->id])
        return false;
    IrValue *last = set->members[--set->count];
    set->members[set->slots[value->id] - 1] = last;
    set->slots[last->id] = set->slots[value->id];
    set->slots[value->id] = 0;
    set->words[value->file] -= ir_words(value);
    return true;
}
