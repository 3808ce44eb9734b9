// Follows each address back to the variable or parameter that it comes from. That gives a generic access its
// space, and tells accesses to different objects apart.
#include "frontend/passes/passes.h"

typedef struct {
    bool is_known; // false until a definition has been seen, so that a loop's phi takes after its entry
    bool is_exclusive;
    IsaSpace space;  // ISA_GENERIC for an integer, or where it varies
    uint32_t object; // 0 likewise
} Origin;

static const Origin anywhere = {.is_known = true, .space = ISA_GENERIC};

static Origin origin_of(const IrFunction *function, const Origin *origins, const IrValue *value) {
    if (value->kind == IR_RESULT)
        return origins[value->id];
    if (value->kind == IR_ADDRESS)
        return (Origin){true, true, value->variable->declared.space, value->variable->id + 1};
    for (uint32_t i = 0; value->kind == IR_LAUNCH && i < function->signature->param_count; i++) {
        const IsaParam *param = &function->signature->params[i];
        if (param->first_word == value->bits && isa_param_is_memory(param))
            return (Origin){true,
                            (param->is_restrict && !function->target.ignores_restrict) ||
                                param->kind == ISA_PARAM_LOCAL,
                            param->space, function->variables.count + i + 1};
    }
    return anywhere;
}

static Origin either(Origin a, Origin b) {
    if (!a.is_known || !b.is_known)
        return a.is_known ? a : b;
    return a.object == b.object && a.space == b.space
               ? a
               : (Origin){.is_known = true, .space = a.space == b.space ? a.space : ISA_GENERIC};
}

static Origin derive(const IrFunction *function, const Origin *origins, const IrInstr *instr) {
    Origin origin = {0};
    if (instr->op == OP_PHI || instr->op == OP_SELECT64) {
        for (uint32_t i = instr->op == OP_SELECT64; i < instr->src_count; i++)
            origin = either(origin, origin_of(function, origins, instr->src[i]));
        return origin;
    }
    if (instr->op == OP_MALLOC)
        return (Origin){.is_known = true, .space = ISA_GLOBAL};
    if (instr->op == OP_FRAME)
        return origin_of(function, origins, instr->src[0]);
    if (instr->op == OP_UMAD_WIDE || instr->op == OP_SMAD_WIDE)
        return origin_of(function, origins, instr->src[2]);
    if (instr->op != OP_ADD64 && instr->op != OP_SUB64)
        return anywhere;
    Origin a = origin_of(function, origins, instr->src[0]), b = origin_of(function, origins, instr->src[1]);
    if (b.space == ISA_GENERIC)
        return a;
    return instr->op == OP_ADD64 && a.space == ISA_GENERIC ? b : anywhere;
}

// Returns whether anything changed. An origin only ever gets vaguer, so this ends.
static bool propagate(const IrFunction *function, Origin *origins) {
    bool changed = false;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->dst_count; i++) {
                Origin *known = &origins[instr->dst[i]->id],
                       next = either(*known, derive(function, origins, instr));
                changed |= next.is_known != known->is_known || next.space != known->space ||
                           next.object != known->object;
                *known = next;
            }
        }
    }
    return changed;
}

void pass_trace_pointers(IrFunction *function) {
    Origin *origins = ARENA_NEW(&function->scratch, Origin, function->value_count);
    while (propagate(function, origins))
        continue;
    EACH_BLOCK (block, function) {
        EACH_INSTR (instr, block) {
            if (!ir_has_address(instr))
                continue;
            Origin origin = origin_of(function, origins, instr->src[ISA_SRC_BASE]);
            instr->object = origin.object;
            if (origin.object > function->variables.count)
                instr->access.param = (uint16_t)(origin.object - function->variables.count);
            instr->is_exclusive = origin.is_exclusive;
            if (instr->access.space == ISA_GENERIC)
                instr->access.space = (uint8_t)origin.space;
        }
    }
    function->knows |= IR_KNOWS_OBJECTS;
}
