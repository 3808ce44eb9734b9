// Calls. Each is inlined unless it recurses; one through a pointer tries every function whose address is
// taken.
#include <assert.h>
#include <string.h>

#include "frontend/builder/cxx_names.h"
#include "frontend/ptx/lower.h"

typedef struct {
    PtxOperand results, arguments; // lists
} Call;

static PtxOperand operand_for(PtxSymbol *symbol) {
    return (PtxOperand){.kind = PTX_NAME, .name = symbol->name, .suffix = "", .symbol = symbol};
}

static bool is_param(const PtxOperand *operand) {
    return operand->symbol && operand->symbol->kind == PTX_PARAM;
}

static BuildPointer pointer_to(PtxLowering *l, const PtxOperand *param, PtxType type) {
    if (param->symbol->size_bytes < ptx_bits(type) / 8 || type == PTX_PRED)
        ptx_fail(l, "the parameter '%s' cannot hold a .%s", param->name, ptx_types[type].name);
    return (BuildPointer){ptx_symbol_address(l, param->symbol), ISA_PRIVATE, .alignment_bytes = 1};
}

// An argument or a result may be in a .param variable or in a register.
static IrValue *read_passed(PtxLowering *l, const PtxOperand *operand, PtxType type) {
    if (!is_param(operand))
        return ptx_read(l, operand, type);
    int index = ptx_kernel_param_index(l, operand->symbol);
    if (index >= 0 && type != PTX_PRED)
        return ptx_read_argument(l, (uint32_t)index, 0, ptx_bits(type) / 8);
    IrValue *value;
    build_load(l->b, pointer_to(l, operand, type), &(IsaField){.size_bytes = (uint8_t)(ptx_bits(type) / 8)},
               1, &value);
    return value;
}

static void write_passed(PtxLowering *l, const PtxOperand *operand, PtxType type, IrValue *value) {
    if (is_param(operand))
        build_store_bits(l->b, pointer_to(l, operand, type), ptx_bits(type) / 8, value);
    else
        ptx_write(l, operand, type, value);
}

// Then caller and callee use one variable.
static bool is_shared_with_callee(const PtxLowering *l, const PtxOperand *given, const PtxSymbol *formal) {
    assert(given); // the lists fit
    return is_param(given) && formal->kind == PTX_PARAM && ptx_kernel_param_index(l, given->symbol) < 0;
}

static void pass(PtxLowering *l, PtxFrame *callee, const PtxOperand *given, PtxSymbol *formal,
                 bool is_result) {
    bool is_shared = is_shared_with_callee(l, given, formal);
    IrValue *value = is_shared   ? ptx_symbol_address(l, given->symbol)
                     : is_result ? NULL
                                 : read_passed(l, given, formal->type);
    PtxOperand own = operand_for(formal);
    if (!is_shared && (formal->is_array || formal->vector_length > 1))
        ptx_fail(l, "'%s' must be passed in a .param variable of the call", formal->name);
    l->frame = callee;
    if (is_shared)
        ptx_slot(l, formal, 0)->variable = value->variable;
    else if (value)
        write_passed(l, &own, formal->type, value);
    l->frame = callee->caller;
}

static void take_result(PtxLowering *l, PtxFrame *callee, const PtxOperand *given, PtxSymbol *formal) {
    if (is_shared_with_callee(l, given, formal))
        return;
    PtxOperand own = operand_for(formal);
    l->frame = callee;
    IrValue *value = read_passed(l, &own, formal->type);
    l->frame = callee->caller;
    write_passed(l, given, formal->type, value);
}

static bool lists_fit(const PtxOperand *given, const PtxSymbols *formals) {
    if (given->count != formals->count)
        return false;
    for (uint32_t i = 0; i < given->count; i++) {
        if (is_param(&given->parts[i]) && given->parts[i].symbol->size_bytes != formals->items[i]->size_bytes)
            return false;
    }
    return true;
}

static bool fits(const Call *call, const PtxFunction *function) {
    return lists_fit(&call->arguments, &function->params) && lists_fit(&call->results, &function->results);
}

static PtxFrame begin_frame(PtxLowering *l, const PtxFunction *function) {
    PtxFrame callee = {.function = function,
                       .caller = l->frame,
                       .after_call = ir_add_block(l->b->function),
                       .site = l->b->location,
                       .depth = l->frame->depth + 1};
    if (callee.depth > FRONTEND_MAX_CALL_DEPTH)
        ptx_fail(l, "calls nest deeper than the limit of %d", FRONTEND_MAX_CALL_DEPTH);
    callee.scope = ptx_add_call_scope(l, function->symbol->name, l->b->location);
    return callee;
}

// The frame must be the lowering's.
static void lower_body(PtxLowering *l) {
    const PtxStatement *statement = l->statement;
    ptx_lower_statements(l, 0);
    build_end_if(l->b, l->frame->after_call);
    l->statement = statement;
    l->b->location = l->frame->site;
}

// One side of a real call, for its arguments or its results.
typedef struct {
    BuildRoutine *routine;
    BuildCarriers *carriers;
    bool sends;
    uint32_t count; // of the scalars so far
} Transfer;

static void transfer_scalar(PtxLowering *l, Transfer *transfer, const PtxOperand *operand, PtxType type) {
    IrWidth width = type == PTX_PRED ? IR_BOOL : ir_width_of_bytes(ptx_bits(type) / 8);
    uint32_t index = transfer->count++;
    if (transfer->sends)
        build_send(l->b, transfer->routine, transfer->carriers, index, read_passed(l, operand, type));
    else
        write_passed(l, operand, type,
                     build_receive(l->b, transfer->routine, transfer->carriers, index, width));
}

// In pieces as large as its size allows, which keeps the pointers in a struct whole.
static void transfer_bytes(PtxLowering *l, Transfer *transfer, const PtxSymbol *param) {
    IsaField piece = {.size_bytes = (uint8_t)(1U << lowest_bit(param->size_bytes | sizeof(uint64_t)))};
    BuildPointer place = {ptx_symbol_address(l, param), ISA_PRIVATE, .alignment_bytes = 1};
    for (; piece.offset_bytes < param->size_bytes; piece.offset_bytes += piece.size_bytes) {
        IrValue *value;
        if (transfer->sends) {
            build_load(l->b, place, &piece, 1, &value);
            build_send(l->b, transfer->routine, transfer->carriers, transfer->count++, value);
        } else {
            value = build_receive(l->b, transfer->routine, transfer->carriers, transfer->count++,
                                  ir_width_of_bytes(piece.size_bytes));
            build_store(l->b, place, &piece, 1, &value);
        }
    }
}

// `given` is the call's list, or NULL within the routine.
static void transfer_all(PtxLowering *l, Transfer transfer, const PtxSymbols *formals,
                         const PtxOperand *given) {
    for (uint32_t i = 0; i < formals->count; i++) {
        PtxSymbol *formal = formals->items[i];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the call fits, so it has as many.
        PtxOperand operand = given ? given->parts[i] : operand_for(formal);
        if (!formal->is_array && formal->vector_length <= 1)
            transfer_scalar(l, &transfer, &operand, formal->type);
        else if (is_shared_with_callee(l, &operand, formal))
            transfer_bytes(l, &transfer, operand.symbol);
        else
            ptx_fail(l, "'%s' must be passed in a .param variable of the call", formal->name);
    }
}

static void build_routine(PtxLowering *l, BuildRoutine *routine) {
    const PtxFunction *function = routine->function;
    PtxFrame callee = begin_frame(l, function);
    l->frame = &callee;
    transfer_all(l, (Transfer){routine, &routine->arguments, .sends = false}, &function->params, NULL);
    lower_body(l);
    transfer_all(l, (Transfer){routine, &routine->results, .sends = true}, &function->results, NULL);
    build_return(l->b);
    l->frame = callee.caller;
}

static void call_routine(PtxLowering *l, const Call *call, BuildRoutine *routine) {
    const PtxFunction *function = routine->function;
    transfer_all(l, (Transfer){routine, &routine->arguments, .sends = true}, &function->params,
                 &call->arguments);
    build_call(l->b, routine);
    transfer_all(l, (Transfer){routine, &routine->results, .sends = false}, &function->results,
                 &call->results);
}

static void build_due_routines(PtxLowering *l) {
    for (const PtxFrame *frame = l->frame; frame; frame = frame->caller) {
        if (build_find_routine(&l->routines, frame->function))
            return;
    }
    for (BuildRoutine *routine; (routine = build_next_routine(l->b, &l->routines));)
        build_routine(l, routine);
}

static void inline_call(PtxLowering *l, const Call *call, const PtxFunction *function) {
    PtxFrame callee = begin_frame(l, function);
    for (uint32_t i = 0; i < function->params.count; i++)
        pass(l, &callee, &call->arguments.parts[i], function->params.items[i], false);
    for (uint32_t i = 0; i < function->results.count; i++)
        pass(l, &callee, &call->results.parts[i], function->results.items[i], true);
    l->frame = &callee;
    lower_body(l);
    l->frame = callee.caller;
    for (uint32_t i = 0; i < function->results.count; i++)
        take_result(l, &callee, &call->results.parts[i], function->results.items[i]);
    build_due_routines(l);
}

static void call_function(PtxLowering *l, const Call *call, const PtxFunction *function) {
    BuildRoutine *routine = build_find_routine(&l->routines, function);
    const PtxFrame *frame = l->frame;
    while (frame->function != function && frame->caller)
        frame = frame->caller;
    if (!routine && frame->function == function)
        routine = build_add_routine(l->b, &l->routines, function, frame->site);
    if (routine)
        call_routine(l, call, routine);
    else
        inline_call(l, call, function);
}

// What the driver would supply.
static void call_external(PtxLowering *l, const Call *call, const char *name) {
    const PtxOperand *arguments = call->arguments.parts;
    if (strcmp(name, "vprintf") == 0 && call->arguments.count == 2) {
        IrValue *format = read_passed(l, &arguments[0], PTX_B64);
        build_packed_printf(l->b, format, read_passed(l, &arguments[1], PTX_B64));
        if (call->results.count)
            write_passed(l, call->results.parts, PTX_B32, ir_word(l->b, 0));
    } else if (strcmp(name, "__assertfail") == 0 && call->arguments.count) {
        build_trap(l->b, read_passed(l, arguments, PTX_B64));
        ptx_begin_unreachable(l);
    } else if (strcmp(name, "free") == 0 && call->arguments.count == 1) {
        build_free(l->b, read_passed(l, arguments, PTX_B64));
    } else if (strcmp(name, "malloc") == 0 && call->arguments.count == 1 && call->results.count == 1) {
        write_passed(l, call->results.parts, PTX_B64, build_malloc(l->b, read_passed(l, arguments, PTX_B64)));
    } else {
        ptx_fail(l, "a call to '%s', which is declared but not defined, is not supported",
                 cxx_declaration(&l->b->function->scratch, name));
    }
}

static void call_directly(PtxLowering *l, const Call *call, const PtxFunction *function) {
    const char *name = function->symbol->name;
    if (!function->is_defined)
        call_external(l, call, name);
    else if (function->is_kernel || !fits(call, function))
        ptx_fail(l, "the call does not fit the declaration of '%s' on line %u", name, function->symbol->line);
    else
        call_function(l, call, function);
}

static void call_indirectly(PtxLowering *l, const Call *call, IrValue *pointer) {
    IrBuilder *b = l->b;
    IrBlock *done = ir_add_block(b->function);
    LIST_EACH (each, l->module->functions) {
        const PtxFunction *function = *each;
        if (!function->symbol->is_address_taken || !function->is_defined || function->is_kernel ||
            !fits(call, function))
            continue;
        IrBlock *otherwise = build_begin_if(b, ir_with(b, OP_EQ64, pointer, ptx_function_number(function)));
        call_function(l, call, function);
        ir_jump(b, done);
        ir_enter_block(b, otherwise);
    }
    build_trap(b, build_string(b, "a call through a pointer must reach a function of its type"));
    ir_enter_block(b, done);
}

// call (results), function, (arguments), prototype;
void ptx_lower_call(PtxLowering *l) {
    Call call = {0};
    uint32_t index = 0;
    ptx_take(l, "uni");
    if (l->modifier_count > 1 || (l->modifier_count && l->modifiers[0]))
        ptx_refuse(l);
    if (ptx_operand(l, 0)->kind == PTX_LIST)
        call.results = *ptx_operand(l, index++);
    const PtxOperand *target = ptx_operand(l, index++);
    if (index < l->statement->operand_count && ptx_operand(l, index)->kind == PTX_LIST)
        call.arguments = *ptx_operand(l, index);
    if (target->symbol && target->symbol->kind == PTX_FUNCTION)
        call_directly(l, &call, target->symbol->function);
    else
        call_indirectly(l, &call, ptx_read(l, target, PTX_U64));
}
