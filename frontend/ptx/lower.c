// Walks a function's statements.
#include <stdarg.h>
#include <stdio.h>

#include "frontend/ptx/lower.h"

void ptx_fail(const PtxLowering *l, const char *problem, ...) {
    char text[sizeof(Error) / 4];
    va_list arguments;
    va_start(arguments, problem);
    (void)vsnprintf(text, sizeof text, problem, arguments);
    va_end(arguments);
    if (!l->path)
        build_fail(l->b, "in inline PTX: %s", text);
    FAIL(l->b->function->failure, "%s:%u: %s", l->path,
         l->statement ? l->statement->line : l->frame->function->symbol->line, text);
}

void ptx_refuse(const PtxLowering *l) {
    ptx_fail(l, "the instruction '%s' is not supported", l->statement->opcode);
}

PtxSlot *ptx_slot(PtxLowering *l, const PtxSymbol *symbol, uint32_t element) {
    while (l->frame->slots.count <= symbol->slot + element)
        LIST_PUSH(&l->b->function->scratch, l->frame->slots, (PtxSlot){0});
    return &l->frame->slots.items[symbol->slot + element];
}

void ptx_begin_unreachable(PtxLowering *l) {
    ir_enter_block(l->b, ir_add_block(l->b->function));
}

void ptx_lower_nothing(PtxLowering *l) {
    l->modifier_count = 0;
}

static void enter_label(PtxLowering *l, const PtxSymbol *label) {
    if (!label->is_used)
        return;
    PtxSlot *slot = ptx_slot(l, label, 0);
    slot->block = slot->block ? slot->block : ir_add_block(l->b->function);
    ir_jump(l->b, slot->block);
    ir_enter_block(l->b, slot->block);
}

void ptx_lower_statements(PtxLowering *l, uint32_t first) {
    const PtxFunction *function = l->frame->function;
    for (uint32_t index = first; index < function->statements.count; index++) {
        l->statement = &function->statements.items[index];
        if (l->statement->kind == PTX_LABEL_HERE) {
            enter_label(l, l->statement->label);
        } else if (l->statement->kind == PTX_NO_UNROLL) {
            l->b->block->keeps_rolled = true;
        } else {
            if (l->path)
                ptx_locate(l);
            ptx_lower_instruction(l);
        }
    }
}

// A parameter whose address is taken gets a copy in private memory.
static void copy_addressed_params(PtxLowering *l) {
    const PtxSymbols *params = &l->kernel->function->params;
    for (uint32_t i = 0; i < params->count; i++) {
        PtxParamRange range = l->kernel->ranges[i];
        for (uint32_t part = 0; params->items[i]->is_address_taken && part < range.count; part++) {
            const IsaParam *param = &l->b->function->signature->params[range.first + part];
            build_copy_argument(l->b, param,
                                ir_with(l->b, OP_ADD64, ptx_symbol_address(l, params->items[i]),
                                        param->binding.offset_bytes));
        }
    }
}

void ptx_lower_kernel(PtxLowering *l) {
    const PtxFunction *function = l->kernel->function;
    PtxFrame frame = {.function = function};
    l->frame = &frame;
    build_add_file(l->b->function, l->path);
    frame.scope = ptx_add_call_scope(l, function->symbol->name, (IsaLocation){0});
    l->b->location.scope = frame.scope;
    if (function->needs_cluster)
        ptx_fail(l, "a cluster of blocks (.reqnctapercluster) is not supported");
    copy_addressed_params(l);
    ptx_lower_statements(l, 0);
    build_exit(l->b);
    l->frame = NULL;
}
