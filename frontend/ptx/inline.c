// A kernel's asm statements are parsed as the parts of one function, in which the operands of each are
// registers called %0, %1 and so on.
#include "frontend/ptx/inline.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefix.h"
#include "frontend/ptx/lower.h"

struct PtxInline {
    PtxModule module;
    PtxFunction function;
    PtxBody body;
    PtxFrame frame;
    PtxLowering lowering;
    uint32_t statement_count;
};

typedef struct {
    PtxOperand operand;
    const char *spelling; // in the text
} Binding;

static PtxInline *create(IrBuilder *b) {
    PtxInline *state = ARENA_NEW(&b->function->arena, PtxInline, 1);
    state->module.arena = &b->function->arena;
    state->body = (PtxBody){&state->function, ptx_add_block(&state->module, PTX_MODULE_BLOCK), 1};
    state->frame.function = &state->function;
    state->lowering = (PtxLowering){.module = &state->module, .frame = &state->frame};
    return state;
}

static Binding declare_operand(PtxInline *state, uint32_t number, unsigned bits) {
    const char *name = arena_format(state->module.arena, "%%%u", number);
    PtxSymbol symbol = {.kind = PTX_REGISTER,
                        .name = name,
                        .block = state->body.block,
                        .type = PTX_B8 + lowest_bit(bits / 8),
                        .vector_length = 1,
                        .is_asm_operand = true};
    return (Binding){{.kind = PTX_NAME,
                      .name = name,
                      .suffix = "",
                      .symbol = ptx_add_symbol(&state->module, &state->function, symbol)},
                     name};
}

// Outputs come first. An input that is tied to one, as "+r" makes it, has that output's number for its
// constraint.
static Binding *bind_operands(PtxInline *state, const PtxInlineStatement *statement) {
    PtxLowering *l = &state->lowering;
    Arena *arena = state->module.arena;
    Binding *bindings = ARENA_NEW(arena, Binding, statement->output_count + statement->input_count);
    char *rest = arena_string(arena, statement->constraints);
    for (uint32_t i = 0; i < statement->output_count + statement->input_count; i++) {
        const char *constraint = strsep(&rest, ",");
        bool is_output = i < statement->output_count;
        PtxInlineOperand operand =
            is_output ? statement->outputs[i] : statement->inputs[i - statement->output_count];
        if (!constraint || (*constraint == '=') != is_output || strchr(constraint, '*'))
            ptx_fail(l, "an operand that is no number or pointer, or that lies in memory, is not supported");
        unsigned long tie = isdigit((unsigned char)*constraint) ? strtoul(constraint, NULL, 10) : ULONG_MAX;
        bindings[i] = tie < statement->output_count ? bindings[tie] : declare_operand(state, i, operand.bits);
        if (is_output)
            continue;
        ptx_write(l, &bindings[i].operand, PTX_B8 + lowest_bit(operand.bits / 8), operand.value);
        // Such a number may stand where no register can: in an offset, or in the instruction's name.
        if (strpbrk(constraint, "ni") && ir_is_constant(operand.value))
            bindings[i].spelling =
                arena_format(arena, "%" PRId64, sign_extend(operand.value->bits, MAX(operand.bits, 32)));
    }
    return bindings;
}

// `at` follows a dollar sign. LLVM writes braces and the bar as $( $) $|, the %= of C as ${:uid}, and %r1 as
// ${1:r}.
static const char *expand_escape(const PtxInline *state, const char **at, const Binding *bindings,
                                 uint32_t count) {
    static const char *const marks[] = {"$", "{", "}", "|"}, escapes[] = "$()|";
    const char *escape = **at ? strchr(escapes, **at) : NULL;
    if (escape) {
        ++*at;
        return marks[escape - escapes];
    }
    if (starts_with(*at, "{:uid}")) {
        *at += strlen("{:uid}");
        return arena_format(state->module.arena, "%u", state->statement_count);
    }
    char *end;
    unsigned long number = strtoul(*at, &end, 10);
    if (end == *at || number >= count)
        ptx_fail(&state->lowering, "an operand with a modifier is not supported; a register's name takes two "
                                   "percent signs, as in %%%%r1");
    *at = end;
    return bindings[number].spelling;
}

static const char *expand(const PtxInline *state, const PtxInlineStatement *statement,
                          const Binding *bindings) {
    LIST(char) text = {0};
    for (const char *at = statement->text; *at;) {
        at += at[0] == '%' && at[1] == '%'; // as a statement without operands keeps it
        char letter[2] = {*at++};
        for (const char *part =
                 *letter == '$'
                     ? expand_escape(state, &at, bindings, statement->output_count + statement->input_count)
                     : letter;
             *part; part++)
            LIST_PUSH(state->module.arena, text, *part);
    }
    LIST_PUSH(state->module.arena, text, '\0');
    return text.items;
}

void ptx_build_inline(PtxInline **state_place, IrBuilder *b, const PtxInlineStatement *statement) {
    PtxInline *state = *state_place = *state_place ? *state_place : create(b);
    PtxLowering *l = &state->lowering;
    uint32_t first = state->function.statements.count, first_symbol = state->module.symbols.count;
    l->b = b;
    l->statement = &(PtxStatement){.opcode = "asm"};
    state->statement_count++;
    const Binding *bindings = bind_operands(state, statement);
    const char *place = arena_format(&b->function->scratch, "%s:%u: in inline PTX",
                                     b->function->files.items[b->location.file], b->location.line);
    ptx_parse_inline(&state->module, b->function->failure, place, &state->body,
                     expand(state, statement, bindings));
    ptx_lower_statements(l, first);
    for (uint32_t i = 0; i < statement->output_count; i++)
        statement->outputs[i].value = ptx_read(l, &bindings[i].operand, bindings[i].operand.symbol->type);
    // The compiler does not know of jumps between statements, so it cannot keep them working.
    for (uint32_t i = first_symbol; i < state->module.symbols.count; i++) {
        PtxSymbol *symbol = state->module.symbols.items[i];
        symbol->kind = symbol->kind == PTX_LABEL ? PTX_OPAQUE : symbol->kind;
    }
    l->statement = NULL;
}
