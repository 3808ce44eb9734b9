// Parses operands and constant expressions. Expressions are of 64-bit signed integers, with C's operators; a
// float may only be negated.
#include <string.h>

#include "base/bits.h"
#include "frontend/ptx/parser.h"
#include "isa/semantics.h"

enum { WARP_SIZE = 32, SUM_PRECEDENCE = 9 };

static const struct {
    const char *mark;
    unsigned precedence;
    IsaOp op;
    bool swaps, is_logical;
} operators[] = {
    {"||", 1, OP_OR64, false, true},
    {"&&", 2, OP_AND64, false, true},
    {"|", 3, OP_OR64, false, false},
    {"^", 4, OP_XOR64, false, false},
    {"&", 5, OP_AND64, false, false},
    {"==", 6, OP_EQ64, false, false},
    {"!=", 6, OP_NE64, false, false},
    {"<", 7, OP_SLT64, false, false},
    {"<=", 7, OP_SLE64, false, false},
    {">", 7, OP_SLT64, true, false},
    {">=", 7, OP_SLE64, true, false},
    {"<<", 8, OP_SHL64, false, false},
    {">>", 8, OP_SSHR64, false, false},
    {"+", SUM_PRECEDENCE, OP_ADD64, false, false},
    {"-", SUM_PRECEDENCE, OP_SUB64, false, false},
    {"*", 10, OP_MUL64, false, false},
    {"/", 10, OP_SDIV64, false, false},
    {"%", 10, OP_SREM64, false, false},
};

static PtxOperand integer(uint64_t bits) {
    return (PtxOperand){.kind = PTX_INTEGER, .bits = bits, .suffix = ""};
}

static uint64_t integer_bits(const PtxParser *p, PtxOperand operand) {
    if (operand.kind != PTX_INTEGER)
        ptx_syntax_error(p, p->previous_line, "expected an integer, not a float");
    return operand.bits;
}

static PtxOperand negated(PtxOperand number) {
    number.bits = number.kind == PTX_INTEGER
                      ? -number.bits
                      : number.bits ^ UINT64_C(1) << (number.kind == PTX_SINGLE ? 31 : 63);
    return number;
}

static PtxOperand parse_unary(PtxParser *p) {
    PtxOperand result;
    if (p->token.kind == PTX_TOKEN_NUMBER)
        return ptx_parse_number(p);
    ptx_nest(p);
    if (ptx_accept(p, "-")) {
        result = negated(parse_unary(p));
    } else if (ptx_accept(p, "+")) {
        result = parse_unary(p);
    } else if (ptx_accept(p, "~")) {
        result = integer(~integer_bits(p, parse_unary(p)));
    } else if (ptx_accept(p, "!")) {
        result = integer(!integer_bits(p, parse_unary(p)));
    } else if (ptx_accept(p, "WARP_SZ")) {
        result = integer(WARP_SIZE);
    } else if (ptx_accept(p, "(")) {
        result = ptx_parse_constant(p);
        ptx_expect(p, ")");
    } else {
        ptx_expected(p, "an operand");
    }
    ptx_unnest(p);
    return result;
}

// Applies to `left` the operators that follow, as long as they bind at least so tightly.
static PtxOperand parse_operators(PtxParser *p, PtxOperand left, unsigned least_precedence) {
    while (p->token.kind == PTX_TOKEN_MARK && !strchr(",;]}", *p->token.start)) {
        size_t i = 0;
        while (i < COUNT_OF(operators) && !ptx_at(p, operators[i].mark))
            i++;
        if (i == COUNT_OF(operators) || operators[i].precedence < least_precedence)
            break;
        ptx_advance(p);
        uint64_t a = integer_bits(p, left);
        uint64_t b = integer_bits(p, parse_operators(p, parse_unary(p), operators[i].precedence + 1));
        if (isa_divides_integers(operators[i].op) && !b)
            ptx_syntax_error(p, p->previous_line, "a constant is divided by zero");
        left = integer(operators[i].is_logical ? isa_evaluate(operators[i].op, a != 0, b != 0, 0)
                       : operators[i].swaps    ? isa_evaluate(operators[i].op, b, a, 0)
                                               : isa_evaluate(operators[i].op, a, b, 0));
    }
    return left;
}

PtxOperand ptx_parse_constant(PtxParser *p) {
    PtxOperand condition = parse_operators(p, parse_unary(p), 0);
    if (!ptx_accept(p, "?"))
        return condition;
    ptx_nest(p);
    PtxOperand if_true = ptx_parse_constant(p);
    ptx_expect(p, ":");
    PtxOperand if_false = ptx_parse_constant(p);
    ptx_unnest(p);
    return integer_bits(p, condition) ? if_true : if_false;
}

uint64_t ptx_constant_bits(const PtxOperand *constant, PtxType type) {
    uint64_t bits = constant->bits;
    if (constant->kind == PTX_INTEGER && type != PTX_F32 && type != PTX_F64)
        return type == PTX_PRED ? bits != 0 : bits & low_bits(ptx_bits(type));
    if (constant->kind == (ptx_bits(type) == 64 ? PTX_DOUBLE : PTX_SINGLE) && ptx_bits(type) >= 32)
        return bits;
    double number = constant->kind == PTX_INTEGER  ? (double)(int64_t)bits
                    : constant->kind == PTX_SINGLE ? isa_unpack_F32((uint32_t)bits, 0)
                                                   : isa_unpack_F64((uint32_t)bits, (uint32_t)(bits >> 32));
    if (ptx_bits(type) >= 32)
        return ptx_bits(type) == 64 ? isa_bits_F64(number) : isa_bits_F32((float)number);
    return (type == PTX_BF16 ? isa_round_bf16(number, ISA_TO_NEAREST)
                             : isa_round_f16(number, ISA_TO_NEAREST)) &
           low_bits(ptx_bits(type));
}

static PtxOperand parse_group(PtxParser *p, PtxOperandKind kind, const char *close) {
    LIST(PtxOperand) parts = {0};
    ptx_nest(p);
    while (!parts.count ? kind != PTX_LIST || !ptx_at(p, close) : ptx_accept(p, ",")) {
        PtxOperand part = ptx_parse_operand(p, false);
        LIST_PUSH(p->arena, parts, part);
    }
    ptx_unnest(p);
    ptx_expect(p, close);
    return (PtxOperand){.kind = kind, .count = parts.count, .parts = parts.items, .suffix = ""};
}

static PtxOperand parse_name(PtxParser *p) {
    if (ptx_accept(p, "_"))
        return (PtxOperand){.kind = PTX_SINK, .suffix = ""};
    PtxOperand name = {.kind = PTX_NAME, .name = ptx_expect_text(p, PTX_TOKEN_WORD, "a name"), .suffix = ""};
    if (p->token.kind == PTX_TOKEN_DOTTED && p->token.line == p->previous_line)
        name.suffix = ptx_expect_text(p, PTX_TOKEN_DOTTED, "") + 1;
    name.bits = parse_operators(p, integer(0), SUM_PRECEDENCE).bits;
    return name;
}

static bool at_name(const PtxParser *p) {
    return p->token.kind == PTX_TOKEN_WORD && !ptx_at(p, "WARP_SZ");
}

static PtxOperand parse_single(PtxParser *p, bool is_call) {
    if (at_name(p))
        return parse_name(p);
    if (ptx_accept(p, "["))
        return parse_group(p, PTX_ADDRESS, "]");
    if (ptx_accept(p, "{"))
        return parse_group(p, PTX_VECTOR, "}");
    if (is_call && ptx_accept(p, "("))
        return parse_group(p, PTX_LIST, ")");
    PtxParser ahead = *p;
    if (!ptx_accept(&ahead, "!") || !at_name(&ahead))
        return ptx_parse_constant(p);
    ptx_advance(p);
    PtxOperand predicate = parse_name(p);
    predicate.is_negated = true;
    return predicate;
}

PtxOperand ptx_parse_operand(PtxParser *p, bool is_call) {
    PtxOperand pair[2] = {parse_single(p, is_call)};
    if (!ptx_accept(p, "|"))
        return pair[0];
    pair[1] = parse_name(p);
    return (PtxOperand){
        .kind = PTX_PAIR, .count = 2, .parts = arena_copy(p->arena, pair, 2, sizeof *pair), .suffix = ""};
}
