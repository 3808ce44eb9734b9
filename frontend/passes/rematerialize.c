// Rematerialisation. Hoisting gives each index of an unrolled loop a register for the whole loop. Where that
// takes a block over the cap, an instruction or two before each use cost less than a spill. Only as many
// values are recomputed as the block is over by, and only from values that several others come from too, so
// that keeping those alive instead is a gain.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/liveness.h"
#include "frontend/ir/uses.h"
#include "frontend/passes/passes.h"

enum { MAX_DEPTH = 3, MIN_SHARED_USES = 3 };

typedef struct {
    const uint32_t *uses; // by value
    bool *is_chosen;      // by value
} Choice;

static bool is_vector(const IrValue *value) {
    return ir_is_result(value) && value->file == ISA_FILE_VECTOR;
}

// Whether a recomputation reads the value as it is.
static bool is_kept(const Choice *choice, const IrValue *value) {
    return !is_vector(value) || choice->uses[value->id] >= MIN_SHARED_USES;
}

static bool is_cheap(const Choice *choice, const IrValue *value, unsigned depth) {
    const IrInstr *def = value->def;
    IsaClass class = isa_ops[def->op].cost_class;
    bool is_integer = class == ISA_CLASS_INT || class == ISA_CLASS_INT_MULTIPLY || class == ISA_CLASS_LONG;
    if (!depth || !ir_is_pure(def) || !is_integer)
        return false;
    for (uint32_t i = 0; i < def->src_count; i++) {
        const IrValue *source = def->src[i];
        if (source->width == IR_BOOL || (!is_kept(choice, source) && !is_cheap(choice, source, depth - 1)))
            return false;
    }
    return true;
}

// It is made before a loop that holds the block, and not in a loop that has ended, where lanes may have left
// at different times.
static bool is_hoisted_from(const IrValue *value, const IrBlock *block) {
    const IrBlock *home = value->def->block;
    return home->loop_depth < block->loop_depth && (!home->loop || ir_in_loop(block, home->loop));
}

static uint32_t greatest_pressure(LiveSet *live, const IrBlock *block) {
    live_set_reset(live, &block->live_out);
    uint32_t greatest = live->words[ISA_FILE_VECTOR];
    for (const IrInstr *instr = block->last; instr && instr->op != OP_PHI; instr = instr->prev) {
        for (uint32_t i = 0; i < instr->dst_count; i++)
            live_set_remove(live, instr->dst[i]);
        for (uint32_t i = 0; i < instr->src_count; i++)
            live_set_add(live, instr->src[i]);
        greatest = MAX(greatest, live->words[ISA_FILE_VECTOR]);
    }
    return greatest;
}

// A few more than the excess, since the values that they come from now live on.
static bool choose(Choice *choice, const IrBlock *block, int64_t excess) {
    bool has_chosen = false;
    excess += MIN_SHARED_USES;
    LIST_EACH (each, block->live_in) {
        const IrValue *value = *each;
        if (excess > 0 && !is_kept(choice, value) && is_hoisted_from(value, block) &&
            is_cheap(choice, value, MAX_DEPTH)) {
            choice->is_chosen[value->id] = has_chosen = true;
            excess -= ir_words(value);
        }
    }
    return has_chosen;
}

static IrValue *recompute(const Choice *choice, IrFunction *function, IrInstr *user, const IrValue *value) {
    IrBuilder builder = ir_builder_before(function, user);
    IrInstr *copy = ir_append_like(&builder, value->def);
    copy->dst[0]->file = value->file;
    copy->dst[0]->is_divergent = value->is_divergent;
    for (uint32_t i = 0; i < copy->src_count; i++) {
        if (!is_kept(choice, copy->src[i]))
            copy->src[i] = recompute(choice, function, copy, copy->src[i]);
    }
    return copy->dst[0];
}

void pass_rematerialize(IrFunction *function) {
    assert(function->knows & IR_KNOWS_FILES);
    ir_find_liveness(function);
    LiveSet live = live_set_create(function);
    Choice choice = {ir_count_uses(function), ARENA_NEW(&function->scratch, bool, function->value_count)};
    bool has_chosen = false;
    EACH_BLOCK (block, function) {
        int64_t excess = (int64_t)greatest_pressure(&live, block) - function->target.max_registers;
        has_chosen |= excess > 0 && choose(&choice, block, excess);
    }
    if (!has_chosen)
        return;
    // Last block first: a value is then copied before any of its own sources is replaced by a copy.
    for (uint32_t index = function->blocks.count; index--;) {
        IrBlock *block = function->blocks.items[index];
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->src_count && instr->op != OP_PHI; i++) {
                const IrValue *value = instr->src[i];
                if (ir_is_result(value) && choice.is_chosen[value->id] && is_hoisted_from(value, block))
                    instr->src[i] = recompute(&choice, function, instr, value);
            }
        }
    }
    pass_remove_dead(function);
}
