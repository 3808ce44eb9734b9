// A routine may overwrite any register, so the caller stores those that it still needs before the call, and
// loads them back after it. They are ordinary accesses to a private variable, in the caller's frame if that
// is a routine. So they are timed, and values that were never set stay so.
#include <assert.h>

#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/regalloc/regalloc.h"

// The two words of a value need not be neighbours here, so each goes by itself.
static void save_word(IrFunction *function, IrBlock *call, const IrValue *value, uint32_t word,
                      IrValue *slot) {
    IsaAccess access = {.space = ISA_PRIVATE, .element_bytes = 4, .element_count = 1, .alignment_bytes = 4};
    IrBuilder builder = ir_builder_before(function, call->last);
    builder.block = call->succs[IR_PAST_CALL];
    builder.before = builder.block->first;
    IrInstr *load = ir_load(&builder, slot, access);
    load->dst[0]->file = value->file;
    load->dst[0]->registers[0] = value->registers[word];
    load->dst[0]->name = value->width == IR_WIDE ? NULL : value->name;
    load->is_high_word = word;
    builder = ir_builder_before(function, call->last);
    IrInstr *store = ir_store(&builder, slot, access, load->dst);
    store->live_registers = load->live_registers = call->last->live_registers;
}

static void save_around(IrFunction *function, IrBlock *call, IrVariable *slots) {
    const IrBlock *past = call->succs[IR_PAST_CALL];
    assert(past->preds.count == 1 && past->first->op != OP_PHI);
    uint32_t used_bytes = 0;
    LIST_EACH (value, past->live_in) {
        for (uint32_t word = 0; word < ir_words(*value); word++, used_bytes += 4)
            save_word(function, call, *value, word, ir_address(function, slots, used_bytes));
    }
    slots->declared.size_bytes = MAX(slots->declared.size_bytes, used_bytes);
}

void regalloc_save_registers(IrFunction *function) {
    assert(function->knows & IR_KNOWS_REGISTERS);
    IrVariable **slots = ARENA_NEW(&function->scratch, IrVariable *, function->routine_count + 1);
    EACH_BLOCK (block, function) {
        if (!ir_ends_in(block, OP_CALL))
            continue;
        IrVariable **own = &slots[block->last->caller];
        if (!*own) {
            *own = ir_add_variable(function, (IsaVariable){.name = "saved registers", .space = ISA_PRIVATE});
            (*own)->routine = block->last->caller;
        }
        save_around(function, block, *own);
    }
}
