#include "frontend/builder/routine.h"

#include <assert.h>

#include "frontend/ir/cfg.h"

BuildRoutine *build_find_routine(const BuildRoutines *routines, const void *function) {
    LIST_EACH (routine, routines->list) {
        if ((*routine)->function == function)
            return *routine;
    }
    return NULL;
}

BuildRoutine *build_add_routine(IrBuilder *b, BuildRoutines *routines, const void *function,
                                IsaLocation site) {
    BuildRoutine *routine = ARENA_NEW(&b->function->scratch, BuildRoutine, 1);
    *routine = (BuildRoutine){.function = function,
                              .site = site,
                              .number = ++b->function->routine_count,
                              .entry = ir_add_block(b->function)};
    LIST_PUSH(&b->function->scratch, routines->list, routine);
    return routine;
}

BuildRoutine *build_next_routine(IrBuilder *b, BuildRoutines *routines) {
    if (!routines->built_count)
        routines->resumed = *b;
    if (routines->built_count == routines->list.count) {
        routines->built_count = routines->list.count = b->function->routine = 0;
        *b = routines->resumed;
        return NULL;
    }
    BuildRoutine *routine = routines->list.items[routines->built_count++];
    b->function->routine = routine->number;
    b->location = routine->site;
    ir_enter_block(b, routine->entry);
    return routine;
}

// No other call comes between sending and receiving, so one variable serves calls at all depths.
static IrVariable *carrier(IrBuilder *b, BuildRoutine *routine, BuildCarriers *carriers, uint32_t index,
                           IrWidth width) {
    assert(index <= carriers->count);
    if (index == carriers->count) {
        IrVariable *variable = ir_temporary(b->function, width == IR_WIDE ? IR_WIDE : IR_WORD);
        variable->routine = 0;
        variable->is_argument = carriers == &routine->arguments;
        variable->is_result = !variable->is_argument;
        variable->declared.name = variable->is_argument ? "argument" : "result";
        LIST_PUSH(&b->function->scratch, *carriers, variable);
    }
    if (ir_width_of_bytes(carriers->items[index]->declared.size_bytes) !=
        (width == IR_WIDE ? IR_WIDE : IR_WORD))
        build_fail(b, "a call does not fit the function that it calls");
    return carriers->items[index];
}

void build_send(IrBuilder *b, BuildRoutine *routine, BuildCarriers *carriers, uint32_t index,
                IrValue *value) {
    IrVariable *variable = carrier(b, routine, carriers, index, value->width);
    ir_write_temporary(b, variable, value->width == IR_BOOL ? ir_resize(b, value, IR_WORD) : value);
}

IrValue *build_receive(IrBuilder *b, BuildRoutine *routine, BuildCarriers *carriers, uint32_t index,
                       IrWidth width) {
    IrValue *value = ir_read_temporary(b, carrier(b, routine, carriers, index, width));
    return width == IR_BOOL ? ir_with(b, OP_NE32, value, 0) : value;
}

void build_call(IrBuilder *b, const BuildRoutine *routine) {
    IrInstr *call = ir_append(b, OP_CALL, 0);
    call->caller = b->function->routine;
    call->callee = routine->number;
    IrBlock *past = ir_add_block(b->function);
    ir_add_edge(b->function, b->block, routine->entry);
    ir_add_edge(b->function, b->block, past);
    ir_enter_block(b, past);
}

void build_return(IrBuilder *b) {
    ir_append(b, OP_RETURN, 0);
}
