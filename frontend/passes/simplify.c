// The builder simplifies each operation as it is made, but cannot see through variables. Once those are
// promoted, this applies the same rules again until nothing changes.
#include <string.h>

#include "frontend/ir/rewrite.h"
#include "frontend/passes/passes.h"

// The one value that a phi can take, apart from its own.
static IrValue *only_choice(const IrInstr *phi) {
    IrValue *choice = NULL;
    for (uint32_t i = 0; i < phi->src_count; i++) {
        if (phi->src[i] == phi->dst[0])
            continue;
        if (choice && !ir_same(choice, phi->src[i]))
            return NULL;
        choice = phi->src[i];
    }
    return choice;
}

static bool read_constant_memory(IrFunction *function, IrInstr *load) {
    const IrValue *base = load->src[ISA_SRC_BASE];
    if (base->kind != IR_ADDRESS || load->src[ISA_SRC_INDEX] || load->src[ISA_SRC_GUARD])
        return false;
    const IsaVariable *variable = &base->variable->declared;
    uint64_t offset = base->bits + (uint64_t)load->access.offset_bytes, size = load->access.element_bytes;
    if (variable->space != ISA_CONSTANT || base->variable->is_settable ||
        base->variable->initial_pointers.count || offset > variable->size_bytes ||
        offset + size * load->dst_count > variable->size_bytes || offset % load->access.alignment_bytes)
        return false;
    for (uint32_t i = 0; i < load->dst_count; i++) {
        uint64_t bits = 0;
        if (variable->initial)
            memcpy(&bits, variable->initial + offset + i * size, size);
        ir_replace(load->dst[i], ir_constant(function, load->dst[i]->width, bits));
    }
    return true;
}

static bool reads_within(const IrInstr *load, const IrValue *base) {
    if (base->kind != IR_ADDRESS || base->variable->declared.space != ISA_PRIVATE)
        return false;
    uint64_t offset = base->bits + (uint64_t)load->access.offset_bytes,
             size = base->variable->declared.size_bytes;
    return offset < size && offset + (uint64_t)load->access.element_bytes * load->dst_count <= size;
}

// `c ? x : y` of structs chooses between their addresses, which would keep both in memory.
static bool read_both_choices(IrFunction *function, IrInstr *load) {
    const IrInstr *choice = ir_made_by(load->src[ISA_SRC_BASE], OP_SELECT64);
    if (!choice || !function->target.optimize || load->flags || load->src[ISA_SRC_INDEX] ||
        !reads_within(load, choice->src[1]) || !reads_within(load, choice->src[2]))
        return false;
    IrBuilder builder = ir_builder_before(function, load);
    IrInstr *sides[2];
    for (unsigned side = 0; side < 2; side++) {
        sides[side] = ir_append_like(&builder, load);
        sides[side]->src[ISA_SRC_BASE] = choice->src[1 + side];
    }
    for (uint32_t i = 0; i < load->dst_count; i++)
        ir_replace(load->dst[i], ir_select(&builder, choice->src[0], sides[0]->dst[i], sides[1]->dst[i]));
    return true;
}

// An increment that wraps only where any integer does is a sum, which NVIDIA's compiler can merge over a
// warp.
static void simplify_atomic(IrFunction *function, IrInstr *atomic) {
    if (atomic->atomic != ISA_ATOMIC_INCREMENT || !ir_equals(atomic->src[ISA_SRC_DATA], UINT32_MAX))
        return;
    atomic->atomic = ISA_ATOMIC_ADD;
    atomic->src[ISA_SRC_DATA] = ir_constant(function, IR_WORD, 1);
}

static bool simplify(IrFunction *function, IrInstr *instr) {
    if (instr->op == OP_LOAD)
        return read_constant_memory(function, instr) || read_both_choices(function, instr);
    if (instr->op == OP_ATOMIC)
        simplify_atomic(function, instr);
    IrBuilder builder = ir_builder_before(function, instr);
    IrValue *simpler = NULL;
    if (instr->op == OP_PHI)
        simpler = only_choice(instr);
    else if (isa_has(instr->op, ISA_ARITHMETIC))
        simpler = ir_rewrite(&builder, instr->op, instr->src, instr->dst[0]->width, instr->flags);
    if (simpler)
        ir_replace(instr->dst[0], simpler);
    return simpler != NULL;
}

void pass_simplify(IrFunction *function) {
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, function) {
            EACH_INSTR (instr, block) {
                ir_resolve_sources(instr);
                if (simplify(function, instr)) {
                    ir_remove(instr);
                    changed = true;
                }
            }
        }
    }
}
