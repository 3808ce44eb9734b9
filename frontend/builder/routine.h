// Recursion. A reader inlines every call until it meets one to a function that it is in the middle of. That
// function then gets a routine: one more copy of its body, which this call and all later ones really call.
// When the reader has left the outermost function that has a routine, it builds the routines' bodies and
// forgets them. So each way into a recursion has routines of its own, and with them its own call stack in
// findings; and a cycle of functions takes one real call, or little more.
//
// Arguments and results are lists of scalars, which both sides must send and receive in the same order.
#pragma once

#include "frontend/builder/builder.h"

// The variables that carry scalars one way across a call.
typedef LIST(IrVariable *) BuildCarriers;

typedef struct {
    const void *function; // the reader's
    IsaLocation site;     // of the call that it was inlined at
    uint32_t number;
    IrBlock *entry;
    BuildCarriers arguments, results;
} BuildRoutine;

// Zeroed, it is empty.
typedef struct {
    LIST(BuildRoutine *) list;
    uint32_t built_count;
    IrBuilder resumed; // where the kernel was when the bodies began
} BuildRoutines;

// NULL if the function has none.
BuildRoutine *build_find_routine(const BuildRoutines *routines, const void *function);
BuildRoutine *build_add_routine(IrBuilder *b, BuildRoutines *routines, const void *function,
                                IsaLocation site);
// Moves the builder to the start of a routine that has no body yet. When none is left, it forgets them all,
// moves the builder back, and gives NULL.
BuildRoutine *build_next_routine(IrBuilder *b, BuildRoutines *routines);

// Just before a call or a return, and just after one.
void build_send(IrBuilder *b, BuildRoutine *routine, BuildCarriers *carriers, uint32_t index, IrValue *value);
IrValue *build_receive(IrBuilder *b, BuildRoutine *routine, BuildCarriers *carriers, uint32_t index,
                       IrWidth width);
void build_call(IrBuilder *b, const BuildRoutine *routine);
// Ends the block, and the routine's body.
void build_return(IrBuilder *b);
