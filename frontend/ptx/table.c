// Finds an instruction's row, hands out its modifiers, and applies its guard.
#include <string.h>

#include "frontend/ptx/lower.h"

const PtxRow *const ptx_tables[] = {
    ptx_memory_rows,  ptx_integer_rows, ptx_float_rows, ptx_bit_rows,     ptx_compare_rows,
    ptx_convert_rows, ptx_control_rows, ptx_warp_rows,  ptx_sync_rows,    ptx_video_rows,
    ptx_matrix_rows,  ptx_wmma_rows,    ptx_async_rows, ptx_texture_rows, NULL};

// PTX defines what other languages leave open, so it gives NVIDIA's results under every profile.
static const FrontendOpenResults ptx_results = {.clamps_shift_counts = true,
                                                .nan_converts_to_sign_bit = true,
                                                .zero_remainder_is_ones = true,
                                                .fast_divide_flushes = true};

enum { WARP_LANES = 32 };

int ptx_take_any(PtxLowering *l, const char *choices) {
    for (uint32_t i = 0; i < l->modifier_count; i++) {
        const char *choice = choices, *modifier = l->modifiers[i];
        for (int number = 0; modifier && *choice; number++) {
            size_t length = strcspn(choice, " ");
            if (strncmp(choice, modifier, length) == 0 && !modifier[length]) {
                l->modifiers[i] = NULL;
                return number;
            }
            choice += length + (choice[length] == ' ');
        }
    }
    return -1;
}

bool ptx_take(PtxLowering *l, const char *modifier) {
    return ptx_take_any(l, modifier) == 0;
}

int ptx_take_one(PtxLowering *l, const char *choices) {
    int choice = ptx_take_any(l, choices);
    if (choice < 0)
        ptx_fail(l, "the instruction '%s' is not supported: it needs one of the modifiers %s",
                 l->statement->opcode, choices);
    return choice;
}

int ptx_take_rounding(PtxLowering *l) {
    return ptx_take_any(l, "rn rz rp rm");
}

// `modifier_count` if none is left.
static uint32_t next_type_index(const PtxLowering *l) {
    uint32_t i = 0;
    while (i < l->modifier_count && !(l->modifiers[i] && ptx_type_named(l->modifiers[i])))
        i++;
    return i;
}

static PtxType next_type(const PtxLowering *l) {
    uint32_t index = next_type_index(l);
    return index < l->modifier_count ? ptx_type_named(l->modifiers[index]) : PTX_NO_TYPE;
}

PtxType ptx_take_type(PtxLowering *l, uint32_t types) {
    PtxType type = next_type(l);
    if (!type || !(types >> type & 1))
        ptx_refuse(l);
    l->modifiers[next_type_index(l)] = NULL;
    return type;
}

static void split_modifiers(PtxLowering *l) {
    char *rest = arena_string(&l->b->function->scratch, l->statement->opcode);
    strsep(&rest, ".");
    for (l->modifier_count = 0; rest;)
        l->modifiers[l->modifier_count++] = strsep(&rest, ".");
}

static const PtxRow *find_row(const PtxLowering *l) {
    const char *opcode = l->statement->opcode;
    const PtxRow *best = NULL;
    PtxType type = next_type(l);
    for (size_t i = 0; ptx_tables[i]; i++) {
        for (const PtxRow *row = ptx_tables[i]; row->name; row++) {
            if (*row->name != *opcode || (row->types && !(row->types >> type & 1)))
                continue;
            size_t length = strlen(row->name);
            if (strncmp(row->name, opcode, length) == 0 && strchr(".", opcode[length]) &&
                (!best || length > strlen(best->name)))
                best = row;
        }
    }
    return best;
}

static void begin_instruction(PtxLowering *l) {
    split_modifiers(l);
    const PtxRow *row = l->row = find_row(l);
    if (!row || !row->lower)
        ptx_refuse(l);
    uint32_t named_count = 0, count = l->statement->operand_count, lanes = l->b->function->target.warp_size;
    for (const char *dot = strchr(row->name, '.'); dot; dot = strchr(dot + 1, '.'))
        l->modifiers[named_count++] = NULL;
    l->type = row->types ? ptx_take_type(l, row->types) : PTX_NO_TYPE;
    ptx_require_operands(l, MIN(MAX(count, row->least_operands), row->most_operands));
    if (row->traits & PTX_NEEDS_WARP && lanes && lanes < WARP_LANES)
        ptx_fail(l, "'%s' needs warps of %d lanes, and this GPU's have %u", l->statement->opcode, WARP_LANES,
                 lanes);
}

// How much a step stands for the whole instruction.
static unsigned weight_of(const IrInstr *instr) {
    if (isa_has(instr->op, ISA_CROSS_LANE))
        return 4;
    if (!ir_is_pure(instr) || instr->flags & ISA_FOLDED)
        return 0;
    switch (isa_ops[instr->op].cost_class) {
    case ISA_CLASS_MOVE: return 0;
    case ISA_CLASS_SPECIAL:
    case ISA_CLASS_INT:
    case ISA_CLASS_LONG:
    case ISA_CLASS_FLOAT_COMPARE: return 1;
    case ISA_CLASS_CONVERT: return 2;
    default: return 3;
    }
}

static void fold_lesser_steps(IrBlock *block, const IrInstr *mark) {
    IrInstr *dearest = NULL;
    for (IrInstr *instr = block->last; instr != mark; instr = instr->prev) {
        if (weight_of(instr) > (dearest ? weight_of(dearest) : 0))
            dearest = instr;
    }
    for (IrInstr *instr = block->last; instr != mark; instr = instr->prev)
        instr->flags |= instr != dearest && ir_is_pure(instr) ? ISA_FOLDED : 0;
}

static void lower_row(PtxLowering *l) {
    FrontendTarget *target = &l->b->function->target;
    FrontendOpenResults open = target->open;
    IrBlock *block = l->b->block;
    const IrInstr *mark = block->last;
    const PtxRow *row = l->row;
    target->open = ptx_results;
    row->lower(l);
    target->open = open;
    if (row->traits & PTX_SINGLE_STEP && target->optimize && l->b->block == block)
        fold_lesser_steps(block, mark);
}

void ptx_lower_instruction(PtxLowering *l) {
    begin_instruction(l);
    l->guard = NULL;
    IrValue *guard = l->statement->guard ? ptx_read(l, l->statement->guard, PTX_PRED) : NULL;
    IrBlock *after = NULL;
    if (l->row->traits & (PTX_PURE | PTX_GUARDED))
        l->guard = guard;
    else if (guard)
        after = build_begin_if(l->b, guard);
    lower_row(l);
    for (uint32_t i = 0; i < l->modifier_count; i++) {
        if (l->modifiers[i])
            ptx_fail(l, "the instruction '%s' is not supported with .%s", l->statement->opcode,
                     l->modifiers[i]);
    }
    l->guard = NULL;
    if (after)
        build_end_if(l->b, after);
}
