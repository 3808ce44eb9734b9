// The IR holds each 16-bit float in a word of its own. A GPU keeps two in a register: its instructions on
// halves read either half of an operand at no cost, and do both halves at once. This pass comes to the same
// registers and instructions, with the same bits.
//
// Accesses of several halves move whole words, and every way of joining two halves becomes one permutation.
// Where the two come from like operations on the halves of the same words, one operation on pairs replaces
// all three. What is left of taking words apart moves to just before each use, where it takes no time.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

enum { HALF_BITS = 16, LOW_HALF = 0xffff, MAX_DEPTH = 8 };
enum { F16_NEGATIVE_ZERO = 0x8000, F16_MINUS_ONE = 0xbc00, BF16_MINUS_ONE = 0xbf80 };

// One half of a word.
typedef struct {
    IrValue *word;
    bool is_high;
} Half;

static bool works_on_pairs(IsaOp op) {
    switch (op) {
    case OP_ADD_F16X2:
    case OP_FMA_F16X2:
    case OP_MIN_F16X2:
    case OP_MAX_F16X2:
    case OP_ADD_BF16X2:
    case OP_FMA_BF16X2:
    case OP_MIN_BF16X2:
    case OP_MAX_BF16X2: return true;
    default: return false;
    }
}

static bool rounds_to_half(IsaOp op) {
    return op == OP_F32_ROUND_F16 || op == OP_F32_ROUND_BF16;
}

static bool has_halves(const IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (works_on_pairs(instr->op) || rounds_to_half(instr->op) || instr->op == OP_F16_TO_F32)
                return true;
        }
    }
    return false;
}

// The other operand of an instruction with this opcode and constant, or NULL.
static IrValue *operand_of(const IrValue *value, IsaOp op, uint64_t constant) {
    const IrInstr *def = ir_made_by(value, op);
    return def && ir_equals(def->src[1], constant) ? def->src[0] : NULL;
}

// Where the low half of a value comes from.
static Half source_of(IrValue *value) {
    while (operand_of(value, OP_AND32, LOW_HALF))
        value = value->def->src[0];
    IrValue *shifted = operand_of(value, OP_USHR32, HALF_BITS);
    return shifted ? (Half){shifted, true} : (Half){value, false};
}

static IrValue *extract(IrBuilder *b, Half half) {
    return half.is_high ? ir_with(b, OP_USHR32, half.word, HALF_BITS)
                        : ir_with(b, OP_AND32, half.word, LOW_HALF);
}

static uint32_t selector_for(bool first_is_high, bool second_is_high) {
    return (first_is_high ? 0x32U : 0x10U) | (second_is_high ? 0x7600U : 0x5400U);
}

// A word of the low halves of two values.
static IrValue *join(IrBuilder *b, IrValue *low, IrValue *high) {
    Half first = source_of(low), second = source_of(high);
    if (ir_same(first.word, second.word) && !first.is_high && second.is_high)
        return first.word;
    return ir_ternary(b, OP_PERMUTE, first.word, second.word,
                      ir_word(b, selector_for(first.is_high, second.is_high)));
}

static bool joins_low_halves(const IrInstr *instr) {
    return instr->op == OP_PERMUTE && ir_equals(instr->src[2], selector_for(false, false));
}

// ---- Making pairs

static void widen_access(IrFunction *function, IrInstr *access) {
    IrBuilder b = ir_builder_before(function, access);
    uint32_t count = access->access.element_count / 2U;
    access->access.element_bytes = 4;
    access->access.element_count = (uint8_t)count;
    if (access->op == OP_STORE) {
        IrValue **data = access->src + ISA_SRC_DATA;
        for (size_t i = 0; i < count; i++)
            data[i] = join(&b, data[2 * i], data[2 * i + 1]);
        access->src_count = ISA_SRC_DATA + count;
        return;
    }
    IrValue *halves[ISA_MAX_RESULTS];
    for (uint32_t i = 0; i < 2 * count; i++)
        halves[i] = access->dst[i];
    for (access->dst_count = 0; access->dst_count < count;)
        ir_add_result(function, access, IR_WORD);
    b.before = access->next;
    for (uint32_t i = 0; i < 2 * count; i++)
        ir_replace(halves[i], extract(&b, (Half){access->dst[i / 2], i % 2}));
}

static bool moves_pairs(const IrInstr *instr) {
    return (instr->op == OP_LOAD || instr->op == OP_STORE) && instr->access.element_bytes == 2 &&
           instr->access.element_count % 2 == 0 && instr->access.alignment_bytes >= 4;
}

// Single precision has more than twice the digits, so a sum or product that is rounded by way of it comes out
// as if rounded once. NULL unless the instruction is the last step of one.
static IrValue *compute_in_halves(IrBuilder *b, const IrInstr *round) {
    if (round->op != OP_F32_ROUND_F16 || !ir_equals(round->src[1], ISA_TO_NEAREST) ||
        !ir_is_result(round->src[0]))
        return NULL;
    const IrInstr *step = round->src[0]->def;
    if ((step->op != OP_FADD32 && step->op != OP_FSUB32 && step->op != OP_FMUL32) ||
        !ir_made_by(step->src[0], OP_F16_TO_F32) || !ir_made_by(step->src[1], OP_F16_TO_F32))
        return NULL;
    IrValue *x = extract(b, source_of(step->src[0]->def->src[0])),
            *y = extract(b, source_of(step->src[1]->def->src[0]));
    if (step->op == OP_FADD32)
        return ir_binary(b, OP_ADD_F16X2, x, y);
    return step->op == OP_FMUL32 ? ir_ternary(b, OP_FMA_F16X2, x, y, ir_word(b, F16_NEGATIVE_ZERO))
                                 : ir_ternary(b, OP_FMA_F16X2, y, ir_word(b, F16_MINUS_ONE), x);
}

static bool is_narrow(const bool *is_wide, const IrValue *value) {
    return ir_is_result(value) ? !is_wide[value->id] : ir_is_constant(value) && value->bits <= LOW_HALF;
}

static bool gives_narrow(const bool *is_wide, const IrInstr *instr) {
    if (instr->op == OP_AND32)
        return is_narrow(is_wide, instr->src[0]) || is_narrow(is_wide, instr->src[1]);
    bool is_like_sources = works_on_pairs(instr->op) || instr->op == OP_PHI || instr->op == OP_SELECT32 ||
                           instr->op == OP_XOR32 || instr->op == OP_OR32;
    for (uint32_t i = instr->op == OP_SELECT32; i < instr->src_count; i++)
        is_like_sources = is_like_sources && is_narrow(is_wide, instr->src[i]);
    return is_like_sources || rounds_to_half(instr->op) ||
           (instr->op == OP_USHR32 && ir_equals(instr->src[1], HALF_BITS)) ||
           (instr->op == OP_LOAD && instr->access.element_bytes <= 2);
}

// By value: whether its upper half may hold anything.
static const bool *find_wide_values(IrFunction *function) {
    bool *is_wide = ARENA_NEW(&function->scratch, bool, function->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) {
            EACH_INSTR (instr, block) {
                for (uint32_t i = 0; i < instr->dst_count; i++) {
                    if (!is_wide[instr->dst[i]->id] && !gives_narrow(is_wide, instr))
                        changed = is_wide[instr->dst[i]->id] = true;
                }
            }
        }
    }
    return is_wide;
}

// `is_wide` knows only the values that there were before, so nothing is resolved meanwhile.
static IrValue *without_shifts_and_masks(IrBuilder *b, const IrInstr *instr, const bool *is_wide) {
    if (instr->op == OP_AND32 && ir_equals(instr->src[1], LOW_HALF) && is_narrow(is_wide, instr->src[0]))
        return instr->src[0];
    for (unsigned side = 0; instr->op == OP_OR32 && side < 2; side++) {
        IrValue *high = operand_of(instr->src[side], OP_SHL32, HALF_BITS);
        if (high && is_narrow(is_wide, instr->src[!side]))
            return join(b, instr->src[!side], high);
    }
    return NULL;
}

static bool are_like_steps(const IrValue *low, const IrValue *high, const uint32_t *uses) {
    return ir_is_result(low) && works_on_pairs(low->def->op) && ir_made_by(high, low->def->op) &&
           uses[low->id] == 1 && uses[high->id] == 1 && low->def->block == high->def->block;
}

// How many instructions are saved if the two are computed as a pair, and not computed apart and then joined.
static int gain_of_pairing(IrValue *low, IrValue *high, const uint32_t *uses, unsigned depth) {
    Half first = source_of(low), second = source_of(high);
    if (ir_same(first.word, second.word) || (ir_is_constant(low) && ir_is_constant(high)))
        return 1;
    if (!depth || !are_like_steps(low, high, uses))
        return 0;
    int gain = 2;
    for (uint32_t i = 0; i < low->def->src_count; i++)
        gain += gain_of_pairing(low->def->src[i], high->def->src[i], uses, depth - 1) - 1;
    return MAX(gain, 0);
}

static IrValue *compute_as_pair(IrBuilder *b, IrValue *low, IrValue *high, const uint32_t *uses,
                                unsigned depth) {
    if (!depth || !are_like_steps(low, high, uses) || !gain_of_pairing(low, high, uses, depth))
        return join(b, low, high);
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < low->def->src_count; i++)
        operands[i] = compute_as_pair(b, low->def->src[i], high->def->src[i], uses, depth - 1);
    return ir_ternary(b, low->def->op, operands[0], operands[1], operands[2]);
}

static void replace_result(IrInstr *instr, IrValue *value) {
    if (value)
        ir_replace(instr->dst[0], value);
}

static void clean_up(IrFunction *function) {
    ir_resolve_all(function);
    pass_remove_dead(function);
}

static void make_pairs(IrFunction *function) {
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            IrBuilder b = ir_builder_before(function, instr);
            ir_resolve_sources(instr);
            if (moves_pairs(instr))
                widen_access(function, instr);
            else
                replace_result(instr, compute_in_halves(&b, instr));
        }
    }
    clean_up(function);
    const bool *is_wide = find_wide_values(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            IrBuilder b = ir_builder_before(function, instr);
            replace_result(instr, without_shifts_and_masks(&b, instr, is_wide));
        }
    }
    clean_up(function);
    const uint32_t *uses = ir_count_uses(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            IrBuilder b = ir_builder_before(function, instr);
            if (joins_low_halves(instr) && are_like_steps(instr->src[0], instr->src[1], uses) &&
                instr->src[0]->def->block == block)
                replace_result(instr, compute_as_pair(&b, instr->src[0], instr->src[1], uses, MAX_DEPTH));
        }
    }
    clean_up(function);
}

// ---- What hardware does within the instruction that uses it

// A half, or one half twice.
static bool picks_halves(const IrValue *value) {
    const IrInstr *permute = ir_made_by(value, OP_PERMUTE);
    if (permute)
        return ir_same(permute->src[0], permute->src[1]) &&
               (ir_equals(permute->src[2], selector_for(false, false)) ||
                ir_equals(permute->src[2], selector_for(true, true)));
    return operand_of(value, OP_AND32, LOW_HALF) || operand_of(value, OP_USHR32, HALF_BITS);
}

// A bfloat16 becomes a float by a shift, which needs no other step before it.
static void widen_from_word(IrFunction *function, IrInstr *shift) {
    Half half = source_of(shift->src[0]);
    shift->src[0] = half.word;
    if (half.is_high) {
        shift->op = OP_AND32;
        shift->src[1] = ir_constant(function, IR_WORD, ~(uint32_t)LOW_HALF);
    }
}

static void pick_at_use(IrFunction *function, IrInstr *user, uint32_t index) {
    IrValue *picked = user->src[index];
    bool ignores_high_half = user->op == OP_F16_TO_F32 || user->op == OP_STORE;
    if (ignores_high_half && operand_of(picked, OP_AND32, LOW_HALF)) {
        user->src[index] = picked->def->src[0];
    } else if (user->op != OP_STORE && picks_halves(picked)) {
        IrBuilder b = ir_builder_before(function, user);
        IrInstr *copy = ir_append_like(&b, picked->def);
        copy->flags |= ISA_FOLDED;
        copy->is_operand_modifier = true;
        user->src[index] = copy->dst[0];
    }
}

static bool is_product(const IrInstr *instr) {
    const IrValue *addend = instr->op == OP_FMA_F16X2 || instr->op == OP_FMA_BF16X2 ? instr->src[2] : NULL;
    return ir_is_constant(addend) && (addend->bits & LOW_HALF) == F16_NEGATIVE_ZERO;
}

static bool is_sum(const IrInstr *instr) {
    if (instr->op != OP_FMA_F16X2 && instr->op != OP_FMA_BF16X2)
        return instr->op == OP_ADD_F16X2 || instr->op == OP_ADD_BF16X2;
    return ir_is_constant(instr->src[1]) &&
           (instr->src[1]->bits & LOW_HALF) == (instr->op == OP_FMA_F16X2 ? F16_MINUS_ONE : BF16_MINUS_ONE);
}

static bool compares_halves(const IrInstr *instr) {
    bool holds = isa_ops[instr->op].result == ISA_PRED && isa_ops[instr->op].operands[0] == ISA_F32;
    for (uint32_t i = 0; holds && i < 2; i++)
        holds = ir_is_constant(instr->src[i]) || ir_made_by(instr->src[i], OP_F16_TO_F32);
    return holds;
}

// A product and its sum are one instruction there, though we round twice. So are two roundings and their
// joining, and a comparison of halves needs no conversion.
static void fold_into(IrInstr *user, const uint32_t *uses, uint32_t *comparisons) {
    IrInstr *feeders[3] = {0};
    for (uint32_t i = 0; i < MIN(user->src_count, 3); i++) {
        IrValue *source = user->src[i];
        if (ir_is_result(source) && compares_halves(user) && ++comparisons[source->id] == uses[source->id])
            source->def->flags |= ISA_FOLDED;
        if (ir_is_result(source) && uses[source->id] == 1 && source->def->block == user->block)
            feeders[i] = source->def;
    }
    if (joins_low_halves(user) && feeders[0] && feeders[1] && rounds_to_half(feeders[0]->op) &&
        feeders[1]->op == feeders[0]->op) {
        feeders[0]->flags |= ISA_FOLDED;
        user->flags |= ISA_FOLDED;
    }
    for (uint32_t i = 0; is_sum(user) && i < 3; i++) {
        if (feeders[i] && is_product(feeders[i])) {
            feeders[i]->flags |= ISA_FOLDED;
            return;
        }
    }
}

void pass_pack_halves(IrFunction *function) {
    if (!has_halves(function))
        return;
    make_pairs(function);
    pass_share_values(function);
    pass_merge_accesses(function);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            bool stores_halves = instr->op == OP_STORE && instr->access.element_bytes == 2;
            bool reads_halves = stores_halves || works_on_pairs(instr->op) || instr->op == OP_F16_TO_F32;
            for (uint32_t i = stores_halves ? ISA_SRC_DATA : 0; reads_halves && i < instr->src_count; i++)
                pick_at_use(function, instr, i);
            if (instr->op == OP_SHL32 && ir_equals(instr->src[1], HALF_BITS))
                widen_from_word(function, instr);
        }
    }
    pass_remove_dead(function);
    const uint32_t *uses = ir_count_uses(function);
    uint32_t *comparisons = ARENA_NEW(&function->scratch, uint32_t, function->value_count);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            fold_into(instr, uses, comparisons);
    }
}
