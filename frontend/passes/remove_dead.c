// Dead-code elimination by mark and sweep. Instructions with effects are needed, and so is whatever a needed
// one reads. Starting from the effects, and not from unused results, also removes values that only feed each
// other round a loop.
#include "base/bits.h"
#include "frontend/ir/build.h"
#include "frontend/passes/passes.h"

static bool is_root(const IrInstr *instr) {
    return ir_has_effect(instr) || instr->is_pinned || instr->flags & ISA_VOLATILE;
}

static void need_sources(IrFunction *function, const IrInstr *instr, bool *needed, IrValueList *pending) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        IrValue *value = instr->src[i];
        if (ir_is_result(value) && !needed[value->id]) {
            needed[value->id] = true;
            LIST_PUSH(&function->scratch, *pending, value);
        }
    }
}

// An optimised build reads a vector whole unless one element will do, as hardware does. Otherwise there is
// one load for each run of needed elements: `v[i].x` must not touch another work-item's `v[i].y`.
static void split_load(IrFunction *function, IrInstr *load, const bool *needed) {
    IrBuilder builder = ir_builder_before(function, load);
    for (uint32_t first = 0, count; first < load->dst_count; first += count + 1) {
        for (count = 0; first + count < load->dst_count && needed[load->dst[first + count]->id];)
            count++;
        if (!count)
            continue;
        IrInstr *part = ir_append(&builder, OP_LOAD, ISA_SRC_DATA);
        for (uint32_t i = 0; i < ISA_SRC_DATA; i++)
            part->src[i] = load->src[i];
        for (part->dst_count = 0; part->dst_count < count; part->dst_count++)
            (part->dst[part->dst_count] = load->dst[first + part->dst_count])->def = part;
        uint32_t skipped_bytes = first * load->access.element_bytes;
        part->flags = load->flags;
        part->access = load->access;
        part->access.element_count = (uint8_t)count;
        part->access.offset_bytes += (int32_t)skipped_bytes;
        part->access.alignment_bytes =
            (uint8_t)(1U << lowest_bit(skipped_bytes | load->access.alignment_bytes));
    }
    ir_remove(load);
}

static void sweep(IrFunction *function, IrInstr *instr, const bool *needed) {
    uint32_t needed_count = 0;
    for (uint32_t i = 0; i < instr->dst_count; i++)
        needed_count += needed[instr->dst[i]->id];
    if (instr->op == OP_ATOMIC && !needed_count && instr->atomic != ISA_ATOMIC_LOAD)
        instr->dst_count = 0;
    while (instr->op == OP_TEXTURE && instr->dst_count > 1 && !needed[instr->dst[instr->dst_count - 1]->id])
        instr->dst[--instr->dst_count] = NULL;
    if (is_root(instr))
        return;
    if (!needed_count)
        ir_remove(instr);
    else if (instr->op == OP_LOAD && needed_count < instr->dst_count &&
             (needed_count == 1 || !function->target.optimize))
        split_load(function, instr, needed);
}

void pass_remove_dead(IrFunction *function) {
    bool *needed = ARENA_NEW(&function->scratch, bool, function->value_count);
    IrValueList pending = {0};
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (is_root(instr))
                need_sources(function, instr, needed, &pending);
        }
    }
    while (pending.count) {
        const IrValue *value = LIST_POP(pending);
        need_sources(function, value->def, needed, &pending);
    }
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block)
            sweep(function, instr, needed);
    }
}
