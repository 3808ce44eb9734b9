// The variables that the source can name at an instruction, and values written as their types have them.
#pragma once

#include "host/debug/excerpt.h"

typedef LIST(const Symbol *) SymbolList;

// Those of the innermost call and of the file, without any that an inner declaration hides.
SymbolList values_in_scope(Arena *arena, const Excerpt *excerpt, uint32_t pc);
uint64_t values_bits(const Excerpt *excerpt, const Symbol *symbol, uint32_t lane);
// The type that an instruction itself gives its result, which only floats and predicates have; otherwise
// NULL.
const IsaSourceType *values_result_type(const IsaProgram *program, uint32_t pc, uint32_t result);
// Appends a scalar, of which `size_bits` are given. Pointers, and values with no type, are in hexadecimal.
void values_format(Text *text, const IsaSourceType *type, uint64_t bits, uint32_t size_bits,
                   int float_digits);
