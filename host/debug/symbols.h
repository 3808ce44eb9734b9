// The parts of source variables that a program keeps in registers, with their names and types. All of it
// comes from the program's tables of its source: what those do not tell has no type here, and is shown as
// bits.
#pragma once

#include "base/list.h"
#include "isa/program.h"

#define SYMBOL_NO_SLOT UINT32_MAX

// Bytes of one variable that an instruction assigns at once. A recording keeps a value for each slot.
typedef struct {
    uint32_t variable; // index into IsaSource.variables
    uint32_t offset_bytes, size_bytes;
} SymbolSlot;

// A scalar within a slot: a whole variable, an element, a member or a bit-field.
typedef struct {
    const char *name;          // "sum", "m[1][2]" or "p.x"
    const IsaSourceType *type; // without typedefs; NULL where unknown, as in a union
    uint32_t slot;
    uint32_t shift_bits, size_bits; // within the slot
} Symbol;

typedef struct {
    LIST(SymbolSlot) slots;
    LIST(Symbol) list; // by variable, in the order of their declarations, and then by offset
    uint32_t
        *first_assignment; // of each instruction, and one past the last: indices into IsaSource.assignments
    uint32_t *slot_of;     // each assignment's; SYMBOL_NO_SLOT past the limit on slots
} Symbols;

Symbols symbols_make(Arena *arena, const IsaProgram *program);
// The symbol that an instruction's result is the whole of, or NULL.
const Symbol *symbols_of_result(const Symbols *symbols, const IsaProgram *program, uint32_t pc,
                                uint32_t result);
