// The source variables that a program keeps in registers, and the likely type of every result. Registers have
// no types, so these are inferred from the instructions that write and read them.
#pragma once

#include "base/list.h"
#include "isa/program.h"

#define SYMBOL_NONE UINT32_MAX

typedef struct {
    const char *name;
    IsaField type;
} Symbol;

typedef struct {
    uint32_t symbol;
    IsaField type;
} SymbolResult;

typedef struct {
    LIST(Symbol) list;                        // in the order of the program
    SymbolResult (*results)[ISA_MAX_RESULTS]; // by instruction
} Symbols;

Symbols symbols_make(Arena *arena, const IsaProgram *program);
