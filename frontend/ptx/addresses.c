// Variables, parameters and the operands that point at them. An address in global, constant or local memory
// is the generic pointer itself. One in shared memory has 32 bits; see build_to_window. Triton cuts those of
// local memory to 32 bits too.
#include "frontend/ptx/lower.h"

enum { FUNCTION_SPACING = 16, LEAST_REUSED_BYTES = 1024 };

// Each block is a cluster of its own.
IsaSpace ptx_take_space(PtxLowering *l) {
    static const IsaSpace spaces[] = {ISA_GENERIC, ISA_GLOBAL,  ISA_CONSTANT, ISA_LOCAL,   ISA_LOCAL,
                                      ISA_LOCAL,   ISA_PRIVATE, ISA_PRIVATE,  ISA_PRIVATE, ISA_PRIVATE};
    return spaces
        [1 + ptx_take_any(
                 l, "global const shared shared::cta shared::cluster local param param::entry param::func")];
}

uint64_t ptx_function_number(const PtxFunction *function) {
    return FUNCTION_SPACING * (function->symbol->slot + UINT64_C(1));
}

static IrVariable **variable_place(PtxLowering *l, const PtxSymbol *symbol) {
    while (l->variables.count <= symbol->slot)
        LIST_PUSH(&l->b->function->scratch, l->variables, NULL);
    return &l->variables.items[symbol->slot];
}

static IrVariable *declare(PtxLowering *l, const PtxSymbol *symbol) {
    IrFunction *function = l->b->function;
    if (symbol->is_extern)
        ptx_fail(l, "the variable '%s', which is declared but not defined, is not supported", symbol->name);
    if (symbol->size_bytes > FRONTEND_MAX_VARIABLE_BYTES)
        ptx_fail(l, "'%s' has more than the limit of %d bytes", symbol->name, FRONTEND_MAX_VARIABLE_BYTES);
    IsaVariable declared = {.name = ptx_variable_name(&function->arena, symbol),
                            .space = symbol->space,
                            .element = ptx_element_layout(&function->arena, symbol)};
    if (symbol->initial)
        declared.initial = symbol->initial_addresses.count
                               ? arena_copy(&function->arena, symbol->initial, symbol->size_bytes, 1)
                               : symbol->initial;
    IrVariable *variable = build_variable(function, declared, symbol->size_bytes);
    l->uses_untyped_global |= symbol->space == ISA_GLOBAL && symbol->type == PTX_B8 && !symbol->initial;
    variable->is_settable = symbol->space <= ISA_CONSTANT;
    variable->is_temporary = symbol->kind == PTX_PARAM;
    return variable;
}

// Also those that its initial value points at, and so on.
static IrVariable *declare_with_targets(PtxLowering *l, const PtxSymbol *first) {
    LIST(const PtxSymbol *) pending = {0};
    *variable_place(l, first) = declare(l, first);
    LIST_PUSH(&l->b->function->scratch, pending, first);
    while (pending.count) {
        const PtxSymbol *symbol = LIST_POP(pending);
        LIST_EACH (address, symbol->initial_addresses) {
            const PtxSymbol *target = address->target.symbol;
            if (!target || (target->kind != PTX_FUNCTION &&
                            (target->kind != PTX_VARIABLE || target->space > ISA_CONSTANT)))
                ptx_fail(
                    l, "the initial value of '%s' names '%s', which is no function or variable of the module",
                    symbol->name, address->target.name);
            if (target->kind == PTX_VARIABLE && !*variable_place(l, target)) {
                *variable_place(l, target) = declare(l, target);
                LIST_PUSH(&l->b->function->scratch, pending, target);
            }
            build_set_initial(l->b, *variable_place(l, symbol), address->offset_bytes, address->size_bytes,
                              ir_with(l->b, OP_ADD64, ptx_symbol_address(l, target), address->target.bits));
        }
    }
    return *variable_place(l, first);
}

// Each inlined copy of a function has its own small arrays, which may then become registers. The copies never
// run at once, so they share the large ones, except in a routine.
static IrVariable *variable_of(PtxLowering *l, const PtxSymbol *symbol) {
    if (symbol->space == ISA_PRIVATE &&
        (symbol->size_bytes < LEAST_REUSED_BYTES || l->b->function->routine)) {
        uint32_t *number = ir_source_map_slot(&l->b->function->scratch, &l->frame->locals, symbol->slot);
        *number = *number ? *number : declare(l, symbol)->id + 1;
        return l->b->function->variables.items[*number - 1];
    }
    return *variable_place(l, symbol) ? *variable_place(l, symbol) : declare_with_targets(l, symbol);
}

static IrValue *dynamic_shared_address(PtxLowering *l, const PtxSymbol *symbol) {
    const IsaSignature *signature = l->b->function->signature;
    const IsaParam *last = signature->param_count ? &signature->params[signature->param_count - 1] : NULL;
    if (!last || !last->is_dynamic_shared)
        ptx_fail(l, "the variable '%s', which is declared but not defined, is not supported", symbol->name);
    return ir_launch_word(l->b->function, IR_WIDE, last->first_word + ISA_MEMORY_POINTER);
}

IrValue *ptx_symbol_address(PtxLowering *l, const PtxSymbol *symbol) {
    if (symbol->kind == PTX_FUNCTION)
        return ir_wide(l->b, ptx_function_number(symbol->function));
    if (ptx_is_dynamic_shared(symbol))
        return dynamic_shared_address(l, symbol);
    if (symbol->kind == PTX_VARIABLE)
        return ir_address(l->b->function, variable_of(l, symbol), 0);
    if (symbol->kind != PTX_PARAM)
        ptx_fail(l,
                 "'%s' is no register or variable; labels, textures and surfaces are not supported as values",
                 symbol->name);
    PtxSlot *slot = ptx_slot(l, symbol, 0);
    slot->variable = slot->variable ? slot->variable : declare(l, symbol);
    return ir_address(l->b->function, slot->variable, 0);
}

BuildPointer ptx_pointer(PtxLowering *l, const PtxOperand *operand, IsaSpace space,
                         uint32_t alignment_bytes) {
    if (operand->kind != PTX_ADDRESS || operand->count != 1)
        ptx_fail(l, "'%s' takes an address in brackets", l->statement->opcode);
    const PtxOperand *inner = operand->parts;
    const PtxSymbol *symbol = inner->symbol;
    BuildPointer pointer = {.space = space, .alignment_bytes = alignment_bytes};
    if (symbol && symbol->kind != PTX_REGISTER) {
        if (symbol->kind == PTX_VARIABLE && space != ISA_GENERIC && space != symbol->space)
            ptx_fail(l, "'%s' is not in the state space of '%s'", symbol->name, l->statement->opcode);
        pointer.address = ir_with(l->b, OP_ADD64, ptx_symbol_address(l, symbol), inner->bits);
    } else {
        bool is_short =
            space == ISA_LOCAL || (space == ISA_PRIVATE && symbol && ptx_bits(symbol->type) == 32);
        pointer.address = is_short ? build_from_window(l->b, ptx_read(l, inner, PTX_U32), space)
                                   : ptx_read(l, inner, PTX_U64);
    }
    return pointer;
}

int ptx_kernel_param_index(const PtxLowering *l, const PtxSymbol *symbol) {
    if (!l->kernel || !symbol || symbol->kind != PTX_PARAM || l->frame->caller)
        return -1;
    const PtxSymbols *params = &l->kernel->function->params;
    return symbol->slot < params->count && params->items[symbol->slot] == symbol ? (int)symbol->slot : -1;
}

IrValue *ptx_read_argument(PtxLowering *l, uint32_t index, uint64_t offset_bytes, uint32_t size_bytes) {
    const PtxSymbol *symbol = l->kernel->function->params.items[index];
    if (offset_bytes > symbol->size_bytes || offset_bytes + size_bytes > symbol->size_bytes)
        ptx_fail(l, "'%s' reads outside '%s'", l->statement->opcode, symbol->name);
    PtxParamRange range = l->kernel->ranges[index];
    const IsaParam *param = &l->b->function->signature->params[range.first + range.count - 1];
    while (param->binding.offset_bytes > offset_bytes)
        param--;
    uint32_t within = (uint32_t)offset_bytes - param->binding.offset_bytes;
    if (within + size_bytes <= (isa_param_is_memory(param) ? sizeof(uint64_t) : param->layout.size_bytes))
        return build_argument(l->b, param, within, size_bytes);
    IrValue *whole = NULL;
    for (uint32_t at = 0; at < size_bytes; at++)
        whole = ir_deposit_bytes(l->b, whole, ir_width_of_bytes(size_bytes), at,
                                 ptx_read_argument(l, index, offset_bytes + at, 1));
    return whole;
}

void ptx_guard_accesses(PtxLowering *l, const IrInstr *mark) {
    for (IrInstr *instr = l->b->block->last; l->guard && instr != mark; instr = instr->prev) {
        if (ir_has_address(instr))
            instr->src[ISA_SRC_GUARD] = l->guard;
    }
}
