// Brings the register pressure, which is the number of words that are live at once, under each file's cap.
// Wherever it is over, the value that is used least for how long it lives moves to the next file for its
// whole life: a uniform value to a vector register, and a vector one to a spill slot. A spilled value is
// stored after its definition, and filled into a register of its own before each use. That never raises the
// pressure at another point, so one walk over the function is enough.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/ir/liveness.h"
#include "frontend/regalloc/regalloc.h"

enum { LOOP_WEIGHT_BITS = 3, MAX_WEIGHED_DEPTH = 6 };

typedef struct {
    uint64_t uses; // weighted by loop depth
    uint32_t first, last;
} Lifetime;

typedef struct {
    Lifetime *lifetimes;
    LiveSet live;
    LiveSet resident; // those of the live values that are in the file
    IsaFile file, overflow_file;
    uint32_t cap;
} Eviction;

static void touch(Lifetime *lifetimes, const IrValue *value, uint32_t position, uint64_t weight) {
    if (!ir_is_result(value))
        return;
    Lifetime *lifetime = &lifetimes[value->id];
    lifetime->first = lifetime->first ? lifetime->first : position;
    lifetime->last = position;
    lifetime->uses += weight;
}

static Lifetime *measure_lifetimes(IrFunction *function) {
    Lifetime *lifetimes = ARENA_NEW(&function->scratch, Lifetime, function->value_count);
    uint32_t position = 0;
    EACH_BLOCK (block, function) {
        uint64_t weight = UINT64_C(1) << LOOP_WEIGHT_BITS * MIN(block->loop_depth, MAX_WEIGHED_DEPTH);
        EACH_INSTR (instr, block) {
            position++;
            for (uint32_t i = 0; i < instr->dst_count; i++)
                touch(lifetimes, instr->dst[i], position, weight);
            for (uint32_t i = 0; i < instr->src_count && instr->op != OP_PHI; i++)
                touch(lifetimes, instr->src[i], position, weight);
        }
        LIST_EACH (value, block->live_out)
            touch(lifetimes, *value, position, 0);
    }
    return lifetimes;
}

static bool is_cheaper(const Lifetime *a, const Lifetime *b) {
    return (double)a->uses * (b->last - b->first + 1) < (double)b->uses * (a->last - a->first + 1);
}

static bool is_among(const IrValue *value, IrValue *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] == value)
            return true;
    }
    return false;
}

static void set_live(Eviction *eviction, IrValue *value, bool is_live) {
    if (!is_live) {
        live_set_remove(&eviction->live, value);
        live_set_remove(&eviction->resident, value);
    } else if (live_set_add(&eviction->live, value) && value->file == eviction->file) {
        live_set_add(&eviction->resident, value);
    }
}

// Of two that cost the same, the one that comes first in the live set.
static bool is_better_victim(const Eviction *eviction, const IrValue *a, const IrValue *b) {
    const Lifetime *first = &eviction->lifetimes[a->id], *second = &eviction->lifetimes[b->id];
    return is_cheaper(first, second) ||
           (!is_cheaper(second, first) && eviction->live.slots[a->id] < eviction->live.slots[b->id]);
}

// The operands are in the live set. They need registers even when spilled, so evicting one gains nothing.
static void relieve(Eviction *eviction, IrValue *const *operands, uint32_t operand_count) {
    const LiveSet *resident = &eviction->resident;
    uint32_t borrowed = 0;
    for (uint32_t i = 0; i < operand_count && eviction->overflow_file == ISA_FILE_SPILL; i++) {
        if (ir_is_result(operands[i]) && operands[i]->file == ISA_FILE_SPILL &&
            !is_among(operands[i], operands, i))
            borrowed += ir_words(operands[i]);
    }
    while (resident->words[eviction->file] + borrowed > eviction->cap) {
        IrValue *victim = NULL;
        for (uint32_t i = 0; i < resident->count; i++) {
            IrValue *value = resident->members[i];
            if (!is_among(value, operands, operand_count) &&
                (!victim || is_better_victim(eviction, value, victim)))
                victim = value;
        }
        if (!victim)
            return;
        set_live(eviction, victim, false);
        victim->file = eviction->overflow_file;
        set_live(eviction, victim, true);
    }
}

// A tuple that lives on in part leaves gaps that no result fits, so there must be room for all operands at
// once.
static void relieve_all_operands(Eviction *eviction, const IrInstr *instr) {
    IrValue *operands[ISA_MAX_RESULTS + ISA_MAX_SOURCES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < instr->dst_count; i++)
        operands[count++] = instr->dst[i];
    for (uint32_t i = 0; i < instr->src_count; i++)
        set_live(eviction, operands[count++] = instr->src[i], true);
    relieve(eviction, operands, count);
}

static void relieve_block(Eviction *eviction, const IrBlock *block) {
    live_set_reset(&eviction->live, &(IrValueList){0});
    live_set_reset(&eviction->resident, &(IrValueList){0});
    LIST_EACH (value, block->live_out)
        set_live(eviction, *value, true);
    for (IrInstr *instr = block->last; instr && instr->op != OP_PHI; instr = instr->prev) {
        for (uint32_t i = 0; i < instr->dst_count; i++)
            set_live(eviction, instr->dst[i], true);
        if (instr->dst_count && ir_tuples(instr).src)
            relieve_all_operands(eviction, instr);
        else
            relieve(eviction, instr->dst, instr->dst_count);
        for (uint32_t i = 0; i < instr->dst_count; i++)
            set_live(eviction, instr->dst[i], false);
        for (uint32_t i = 0; i < instr->src_count; i++)
            set_live(eviction, instr->src[i], true);
        relieve(eviction, instr->src, instr->src_count);
    }
}

// Returns the register side of the transfer; `spilled` is the slot's side.
static IrValue *add_transfer(IrFunction *function, IrInstr *user, IsaOp op, IrValue *spilled) {
    IrBuilder builder = ir_builder_before(function, user);
    builder.before = op == OP_FILL ? user : user->next;
    IrInstr *transfer = ir_append(&builder, op, 1);
    IrValue *in_register = ir_add_result(function, transfer, spilled->width);
    in_register->name = spilled->name;
    in_register->holders = spilled->holders;
    transfer->src[0] = spilled;
    if (op == OP_SPILL) {
        transfer->src[0] = in_register;
        transfer->dst[0] = spilled;
        spilled->def = transfer;
        in_register->def = user;
    }
    return in_register;
}

static void insert_transfers(IrFunction *function, IrInstr *instr) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        IrValue *spilled = instr->src[i];
        if (!ir_is_result(spilled) || spilled->file != ISA_FILE_SPILL)
            continue;
        IrValue *filled = add_transfer(function, instr, OP_FILL, spilled);
        for (uint32_t same = i; same < instr->src_count; same++)
            instr->src[same] = instr->src[same] == spilled ? filled : instr->src[same];
    }
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        if (instr->dst[i]->file == ISA_FILE_SPILL)
            instr->dst[i] = add_transfer(function, instr, OP_SPILL, instr->dst[i]);
    }
}

void regalloc_spill(IrFunction *function) {
    assert(function->knows & IR_KNOWS_ELEMENTS);
    ir_find_liveness(function);
    Eviction eviction = {measure_lifetimes(function),
                         live_set_create(function),
                         live_set_create(function),
                         ISA_FILE_UNIFORM,
                         ISA_FILE_VECTOR,
                         function->target.uniform_registers};
    EACH_BLOCK (block, function)
        relieve_block(&eviction, block);
    eviction.file = ISA_FILE_VECTOR;
    eviction.overflow_file = ISA_FILE_SPILL;
    eviction.cap = function->target.max_registers;
    EACH_BLOCK (block, function)
        relieve_block(&eviction, block);
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (instr->op != OP_PHI)
                insert_transfers(function, instr);
        }
    }
    function->knows |= IR_KNOWS_SPILLS;
}
