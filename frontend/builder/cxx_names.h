// C++ names as the source spells them, from the mangled ones that any format may carry. Results are in the
// arena, or are the very text that was given.
#pragma once

#include "base/string_list.h"
#include "isa/signature.h"

bool cxx_is_mangled(const char *name);
// "ns::scale(float*, int)". Any name that is not mangled is unchanged.
const char *cxx_declaration(Arena *arena, const char *symbol);
// Splits at the commas that are outside all brackets.
StringList cxx_split_list(Arena *arena, const char *text);
// The name of the function that a symbol stands for, and the types of its parameters if it is mangled.
const char *cxx_function_name(Arena *arena, const char *symbol, StringList *param_types);
// Whether the text ended so.
bool cxx_cut_suffix(char *text, const char *suffix);
// The scalar and the number of components in a spelling such as "ushort4" or "unsigned long". For any other
// type the scalar is an ISA_INTEGER of no size.
IsaField cxx_spelt_scalar(const char *spelling, uint32_t *count);
