// What the parts of the parser share: tokens (scanner.c), operands (operands.c) and declarations
// (declarations.c).
#pragma once

#include "frontend/ptx/module.h"

typedef enum {
    PTX_TOKEN_END,
    PTX_TOKEN_WORD,   // %r1, ld, $L__BB0_1
    PTX_TOKEN_DOTTED, // .reg, .L2::128B
    PTX_TOKEN_NUMBER,
    PTX_TOKEN_STRING,
    PTX_TOKEN_MARK,
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind;
    const char *start;
    uint32_t length, line;
} PtxToken;

typedef struct {
    PtxModule *module;
    Arena *arena;
    Failure *failure;
    const char *place; // how messages start
    bool is_inline;    // then they have no line, and names may be declared again
    const char *next;
    uint32_t line;
    PtxToken token;         // the one in hand
    uint32_t previous_line; // of the one before it
    uint32_t nesting;       // of brackets
    PtxBody body;           // its function is NULL outside all
    uint32_t loc;           // for the statements that follow
    IrSourceMap latest_locs;
} PtxParser;

__attribute__((format(printf, 3, 4))) _Noreturn void ptx_syntax_error(const PtxParser *p, uint32_t line,
                                                                      const char *problem, ...);
// "expected WHAT, not 'token'"
_Noreturn void ptx_expected(const PtxParser *p, const char *what);

void ptx_advance(PtxParser *p);
bool ptx_at(const PtxParser *p, const char *text);
// These move past the token.
bool ptx_accept(PtxParser *p, const char *text);
void ptx_expect(PtxParser *p, const char *text);
char *ptx_expect_text(PtxParser *p, PtxTokenKind kind, const char *what);
// Without its quotes and escapes.
const char *ptx_expect_string(PtxParser *p);
// A lone integer, no greater than the limit.
uint64_t ptx_expect_count(PtxParser *p, uint64_t limit);
// Around whatever recurses.
void ptx_nest(PtxParser *p);
void ptx_unnest(PtxParser *p);

PtxOperand ptx_parse_number(PtxParser *p);
// A constant expression.
PtxOperand ptx_parse_constant(PtxParser *p);
// Only in a call do parentheses make a list.
PtxOperand ptx_parse_operand(PtxParser *p, bool is_call);
// A constant's bits in the type, as an instruction or an initialiser takes them.
uint64_t ptx_constant_bits(const PtxOperand *constant, PtxType type);

bool ptx_at_declaration(const PtxParser *p);
// From the state space up to the semicolon.
void ptx_parse_declaration(PtxParser *p, bool is_extern);
// (.param .b32 a, .reg .f32 b)
PtxSymbols ptx_parse_params(PtxParser *p);
// Refuses a name that the current block has already.
PtxSymbol *ptx_declare(PtxParser *p, PtxSymbol symbol);
