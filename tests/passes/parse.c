#include "tests/passes/parse.h"

#include <stdlib.h>

#include "frontend/builder/builder.h"
#include "frontend/ir/cfg.h"
#include "frontend/ir/print.h"
#include "isa/disassemble.h"
#include "isa/semantics.h"
#include "tests/support/test.h"

enum { MAX_BLOCKS = 16 };

typedef struct {
    const char *name;
    IrValue *stand_in; // replaced when the definition is read
} Name;

typedef struct {
    IrInstr *phi;
    IrValue *value;
    IrBlock *from;
} PhiSource;

typedef struct {
    IrBuilder builder;
    IrBlock *blocks[MAX_BLOCKS];
    LIST(Name) names;
    LIST(PhiSource) phi_sources;
    char *rest, *token; // of the line; the token is NULL at its end
} Parser;

static char *take(Parser *parser) {
    char *taken = parser->token;
    do
        parser->token = strsep(&parser->rest, " ,{}[])");
    while (parser->token && !*parser->token);
    return taken;
}

static bool takes(Parser *parser, const char *word) {
    return parser->token && strcmp(parser->token, word) == 0 && take(parser);
}

static bool has_operand(const Parser *parser) {
    return parser->token && parser->token[0] != '(' && strcmp(parser->token, "if") != 0;
}

static uint32_t number_at(const char *text) {
    return text ? (uint32_t)strtol(text, NULL, 0) : 0;
}

static IrBlock *block_named(Parser *parser, const char *name) {
    ck_assert_ptr_nonnull(name);
    uint32_t index = number_at(name + strlen("block"));
    ck_assert_uint_lt(index, MAX_BLOCKS);
    if (!parser->blocks[index])
        parser->blocks[index] = ir_add_block(parser->builder.function);
    return parser->blocks[index];
}

static IrValue *value_named(Parser *parser, const char *name) {
    LIST_EACH (known, parser->names) {
        if (strcmp(known->name, name) == 0)
            return known->stand_in;
    }
    IrValue *stand_in = ARENA_NEW(test_arena(), IrValue, 1);
    stand_in->width = name[1] == 'p' ? IR_BOOL : name[1] == 'd' ? IR_WIDE : IR_WORD;
    LIST_PUSH(test_arena(), parser->names, (Name){name, stand_in});
    return stand_in;
}

static IrValue *value_of(Parser *parser, char *token, IsaType type) {
    IrFunction *function = parser->builder.function;
    const char *name = strsep(&token, ":");
    IrWidth width = token ? IR_WIDE : IR_WORD;
    if (name[0] == '%')
        return value_named(parser, name);
    if (name[0] == '&')
        return ir_address(function, function->variables.items[strcmp(name, "&cell") == 0], 0);
    for (uint32_t i = 0; name[0] == '$' && i < function->signature->param_count; i++) {
        if (strcmp(function->signature->params[i].name, name + 1) == 0)
            return ir_launch_word(function, width, function->signature->params[i].first_word);
    }
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        return ir_constant(function, IR_BOOL, name[0] == 't');
    return ir_constant(function, width,
                       type == ISA_F32 ? isa_bits_F32(strtof(name, NULL)) : strtoull(name, NULL, 0));
}

// load.global.32x2 [base + index*scale + offset]; an atomic has its kind after the first dot.
static void parse_address(Parser *parser, IrInstr *instr, const char *mnemonic) {
    const char *size = strrchr(mnemonic, '.') + 1, *count = strchr(size, 'x');
    IsaAccess *access = &instr->access;
    while (!strstr(mnemonic, isa_space_name(access->space)))
        access->space++;
    access->element_bytes = (uint8_t)(number_at(size) / 8);
    access->element_count = count ? (uint8_t)number_at(count + 1) : 1;
    access->alignment_bytes = (uint8_t)(access->element_bytes * access->element_count);
    if (instr->op == OP_ATOMIC)
        instr->atomic = strstr(mnemonic, ".add.") ? ISA_ATOMIC_ADD : ISA_ATOMIC_UMAX;
    instr->src[ISA_SRC_BASE] = value_of(parser, take(parser), ISA_U64);
    instr->src_count = ISA_SRC_DATA;
    while (takes(parser, "+")) {
        char *scale = take(parser), *term = strsep(&scale, "*");
        if (scale) {
            instr->src[ISA_SRC_INDEX] = value_of(parser, term, ISA_S32);
            access->scale_bytes = number_at(scale);
        } else {
            access->offset_bytes = (int32_t)number_at(term);
        }
    }
}

static IsaOp op_named(const char *mnemonic) {
    for (IsaOp op = 0; op < OP_COUNT; op++) {
        size_t length = strlen(isa_ops[op].mnemonic);
        bool has_suffix = !isa_has(op, ISA_ARITHMETIC) && mnemonic[strcspn(mnemonic, ".")] &&
                          strcspn(mnemonic, ".") == length;
        if (has_suffix ? strncmp(mnemonic, isa_ops[op].mnemonic, length) == 0
                       : strcmp(mnemonic, isa_ops[op].mnemonic) == 0)
            return op;
    }
    ck_abort_msg("no instruction is called %s", mnemonic);
    return OP_COUNT;
}

static void parse_operands(Parser *parser, IrInstr *instr) {
    while (has_operand(parser)) {
        char *token = take(parser);
        if (instr->op == OP_SPECIAL) {
            while (strcmp(isa_special_names[instr->special], token) != 0)
                instr->special++;
        } else if (strncmp(token, "block", strlen("block")) == 0) {
            ir_add_edge(parser->builder.function, instr->block, block_named(parser, token));
        } else if (instr->op == OP_PHI) {
            PhiSource source = {instr, value_of(parser, token, ISA_NONE), block_named(parser, take(parser))};
            LIST_PUSH(test_arena(), parser->phi_sources, source);
            instr->src_count++;
        } else {
            IsaType type = instr->src_count < 3 ? isa_ops[instr->op].operands[instr->src_count] : ISA_NONE;
            instr->src[instr->src_count++] = value_of(parser, token, type);
        }
    }
}

static void parse_instr(Parser *parser) {
    IrInstr *instr = ir_append(&parser->builder, OP_COUNT, ISA_MAX_SOURCES);
    instr->src_count = 0;
    while (parser->token[0] == '%') {
        IrValue *stand_in = value_named(parser, take(parser));
        ir_replace(stand_in, ir_add_result(parser->builder.function, instr, stand_in->width));
    }
    takes(parser, "=");
    const char *mnemonic = take(parser);
    instr->op = op_named(mnemonic);
    if (instr->op == OP_BARRIER)
        instr->sync.execution_scope = ISA_SCOPE_GROUP;
    if (ir_has_address(instr))
        parse_address(parser, instr, mnemonic);
    parse_operands(parser, instr);
    if (takes(parser, "if"))
        instr->src[ISA_SRC_GUARD] = value_of(parser, take(parser), ISA_PRED);
    for (const char *word; (word = take(parser));) {
        for (const IrFlagName *each = ir_flag_names; each->name; each++)
            instr->flags |= strcmp(word + (*word == '('), each->name) == 0 ? each->flag : 0;
    }
}

static void release_function(void *context) {
    IrFunction *function = context;
    arena_release(&function->arena);
    arena_release(&function->scratch);
}

static IrFunction *new_function(FrontendTarget target, Failure *failure) {
    static const IsaField word = {.size_bytes = 4, .kind = ISA_UNSIGNED};
    IsaLayout layout = {.size_bytes = 4, .field_count = 1, .fields = &word};
    IrFunction *function = ARENA_NEW(test_arena(), IrFunction, 1);
    IsaSignature *signature = ARENA_NEW(test_arena(), IsaSignature, 1);
    BuildParams params = {0};
    *signature = build_signature("k", "k");
    *function = (IrFunction){.failure = failure, .target = target, .signature = signature};
    test_defer(release_function, function);
    static const char *const names[] = {"in", "out", "n"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        build_add_param(test_arena(), failure, signature, &params,
                        (IsaParam){.name = names[i],
                                   .type_name = "uint",
                                   .kind = i < 2 ? ISA_PARAM_BUFFER : ISA_PARAM_VALUE,
                                   .layout = layout});
    build_add_file(function, "k.ir");
    build_variable(function, (IsaVariable){.name = "tile", .space = ISA_LOCAL, .element = layout}, 256);
    build_variable(function, (IsaVariable){.name = "cell", .space = ISA_PRIVATE, .element = layout}, 8);
    return function;
}

IrFunction *parse_function(const char *text, FrontendTarget target, Failure *failure) {
    IrFunction *function = new_function(target, failure);
    Parser parser = {.builder.function = function};
    for (char *lines = test_format("%s", text); (parser.rest = strsep(&lines, "\n"));) {
        take(&parser);
        if (parser.token && strncmp(parser.token, "block", strlen("block")) == 0)
            ir_enter_block(&parser.builder, block_named(&parser, parser.token));
        else if (parser.token)
            parse_instr(&parser);
    }
    LIST_EACH (source, parser.phi_sources)
        source->phi->src[ir_pred_index(source->phi->block, source->from)] = source->value;
    ir_resolve_all(function);
    return function;
}
