// Gives instructions their places in the source, and fills the function's tables of calls, scopes and
// variables as lowering meets them.
#pragma once

#include "frontend/ir/build.h"
#include "frontend/spirv/debug_instr.h"

// One copy of a SPIR-V function, while it is being inlined.
typedef struct {
    const SpirvFunction *function;
    IsaLocation call_site;
    uint32_t number; // tells it from every other copy
    uint32_t body;   // its scope; 0 until something needs that
} ScopesCopy;

// Zeroed but for the first three, it is ready.
typedef struct {
    SpirvModule *module;
    IrBuilder *builder;
    const char *kernel_name;
    LIST(ScopesCopy) copies; // the innermost is last
    uint32_t copies_made, depth;
    IrSourceMap known; // scopes and variables, by copy and by the debug instructions that describe them
} Scopes;

// Around each inlined copy. The builder's location is that of the call, before and after.
void scopes_enter_function(Scopes *scopes, const SpirvFunction *function);
void scopes_leave_function(Scopes *scopes);
// Moves the builder's location to the instruction. One that a compiler made leaves it where it is.
void scopes_locate(Scopes *scopes, const SpirvInstr *instr);
// For a DebugDeclare, which ties the memory at an address to a variable of the source.
void scopes_declare(Scopes *scopes, const SpirvInstr *declare, const IrValue *address);
// For each new variable of the source. One that a DebugDeclare will describe waits for that.
void scopes_add_variable(Scopes *scopes, IrVariable *variable, uint32_t id, const SpirvType *type);
// For each parameter of the function just entered.
void scopes_pass_argument(Scopes *scopes, uint32_t param_index, const IrValue *argument);
