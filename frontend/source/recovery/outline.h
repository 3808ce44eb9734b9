// The declarations of a unit's namespaces and classes, found from keywords and brackets alone, so that names
// which nothing declares do not matter.
#pragma once

#include "frontend/source/recovery/tokens.h"

// Positions are indices of tokens, or NO_TOKEN.
typedef struct Declaration {
    uint32_t begin, end;
    uint32_t specifiers;       // the first token after any `template <...>`
    uint32_t name_begin, name; // of `a::b::f`, the `a` and the `f`
    uint32_t parameters;       // a function's opening parenthesis
    uint32_t body;             // a function's opening brace, or the colon before its initialisers
    LIST(uint32_t) names;      // all that it declares, such as each enumerator
    const char *scope;         // the names of the namespaces around it, as in "a::b::"
    struct Declaration *owner; // the class that it is a member of, or NULL
    bool is_global;            // it is in no namespace, not even an unnamed one
    bool is_function, is_type, is_template, is_constant, is_virtual;
    bool is_kernel;
    bool is_device; // device code can use it: it is a kernel, __device__, or a constexpr function

    bool is_settled; // for the user of the outline: this round has decided what becomes of it
} Declaration;

// In the order of the text, with a class before its members.
typedef LIST(Declaration *) Outline;

// The brackets must have their partners.
Outline outline_of(Arena *arena, const TokenList *tokens);
// The innermost declaration that holds the token, or NULL.
Declaration *outline_find(const Outline *outline, uint32_t token);
