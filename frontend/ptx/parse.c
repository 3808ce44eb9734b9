// Parses a module's directives, and the statements of its functions.
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/ptx/parser.h"

enum { MAX_THREADS = 1 << 16 };

static void add_statement(PtxParser *p, PtxStatement statement) {
    statement.block = p->body.block;
    statement.loc = p->loc;
    LIST_PUSH(p->arena, p->body.function->statements, statement);
}

static void skip_past(PtxParser *p, const char *mark) {
    while (!ptx_at(p, mark) && p->token.kind != PTX_TOKEN_END)
        ptx_advance(p);
    ptx_expect(p, mark);
}

// ---- Lines of the source

static PtxLoc parse_place(PtxParser *p) {
    PtxLoc loc = {.file = (uint32_t)ptx_expect_count(p, UINT32_MAX)};
    loc.line = (uint32_t)ptx_expect_count(p, UINT32_MAX);
    loc.column = (uint32_t)ptx_expect_count(p, UINT32_MAX);
    return loc;
}

static uint32_t *latest_at(PtxParser *p, PtxLoc loc) {
    return ir_source_map_slot(p->arena, &p->latest_locs, hash_mix(hash_mix(loc.file, loc.line), loc.column));
}

static uint32_t add_loc(PtxParser *p, PtxLoc loc) {
    LIST_PUSH(p->arena, p->body.function->locs, loc);
    return *latest_at(p, loc) = p->body.function->locs.count;
}

// `inlined_at` gives only the place of the call. The latest .loc for that place tells what it lies in.
static void parse_loc(PtxParser *p) {
    PtxLoc loc = parse_place(p);
    while (ptx_accept(p, ",")) {
        if (ptx_accept(p, "inlined_at")) {
            PtxLoc site = parse_place(p);
            loc.inlined_at = *latest_at(p, site);
            loc.inlined_at = loc.inlined_at ? loc.inlined_at : add_loc(p, site);
            continue;
        }
        ptx_expect(p, "function_name");
        loc.function_name = ptx_expect_text(
            p, p->token.kind == PTX_TOKEN_DOTTED ? PTX_TOKEN_DOTTED : PTX_TOKEN_WORD, "a label");
        if (ptx_accept(p, "+"))
            ptx_expect_count(p, UINT32_MAX);
    }
    uint32_t number = add_loc(p, loc);
    p->loc = loc.line ? number : p->loc;
}

// clang gives the folder and the name apart.
static void parse_file(PtxParser *p) {
    PtxFile file = {.number = (uint32_t)ptx_expect_count(p, UINT32_MAX)};
    file.path = ptx_expect_string(p);
    if (p->token.kind == PTX_TOKEN_STRING) {
        const char *name = ptx_expect_string(p);
        file.path = *name == '/' || !*file.path ? name : arena_format(p->arena, "%s/%s", file.path, name);
    }
    while (ptx_accept(p, ","))
        ptx_expect_count(p, UINT64_MAX);
    LIST_PUSH(p->arena, p->module->files, file);
}

static void parse_debug_string(PtxParser *p) {
    PtxModule *module = p->module;
    const char *label = ptx_expect_text(p, PTX_TOKEN_WORD, "a label");
    LIST(char) text = {0};
    ptx_expect(p, ":");
    while (ptx_accept(p, ".b8") || ptx_accept(p, ",")) {
        char letter = (char)ptx_expect_count(p, UINT8_MAX);
        LIST_PUSH(p->arena, text, letter);
    }
    LIST_PUSH(p->arena, text, '\0');
    LIST_PUSH(p->arena, module->debug_strings, (PtxDebugString){label, text.items});
    *ir_source_map_slot(p->arena, &module->by_label, ptx_hash_name(label, 0)) = module->debug_strings.count;
}

// Of DWARF's sections only the names of inlined functions are kept.
static void parse_section(PtxParser *p) {
    bool has_strings = ptx_at(p, ".debug_str");
    skip_past(p, "{");
    while (has_strings && p->token.kind == PTX_TOKEN_WORD)
        parse_debug_string(p);
    skip_past(p, "}");
}

// ---- Statements

static void parse_pragma(PtxParser *p) {
    do {
        if (strcmp(ptx_expect_string(p), "nounroll") == 0 && p->body.depth)
            add_statement(p, (PtxStatement){.kind = PTX_NO_UNROLL, .line = p->previous_line});
    } while (ptx_accept(p, ","));
    ptx_expect(p, ";");
}

static void parse_label(PtxParser *p, const char *name) {
    PtxSymbol label = {.kind = PTX_LABEL, .name = name, .line = p->previous_line};
    if (ptx_accept(p, ".callprototype") || ptx_accept(p, ".calltargets")) {
        label.kind = PTX_OPAQUE;
        skip_past(p, ";");
    } else if (ptx_accept(p, ".branchtargets")) {
        LIST(PtxOperand) targets = {0};
        do {
            PtxOperand target = {.name = ptx_expect_text(p, PTX_TOKEN_WORD, "a label"), .suffix = ""};
            LIST_PUSH(p->arena, targets, target);
        } while (ptx_accept(p, ","));
        ptx_expect(p, ";");
        label.kind = PTX_TARGETS;
        label.targets = (PtxOperand){.kind = PTX_LIST, .count = targets.count, .parts = targets.items};
    }
    PtxSymbol *symbol = ptx_declare(p, label);
    if (label.kind == PTX_LABEL)
        add_statement(p, (PtxStatement){.kind = PTX_LABEL_HERE, .line = label.line, .label = symbol});
}

static const char *parse_modifiers(PtxParser *p, const char *name) {
    PtxToken modifiers[PTX_MAX_MODIFIERS];
    size_t count = 0, length = strlen(name);
    for (; p->token.kind == PTX_TOKEN_DOTTED && p->token.line == p->previous_line; ptx_advance(p)) {
        if (count == PTX_MAX_MODIFIERS)
            ptx_syntax_error(p, p->token.line, "'%s' has more than the limit of %d modifiers", name,
                             PTX_MAX_MODIFIERS);
        modifiers[count++] = p->token;
        length += p->token.length;
    }
    char *opcode = arena_alloc(p->arena, length + 1, 1), *end = stpcpy(opcode, name);
    for (size_t i = 0; i < count; end += modifiers[i++].length)
        memcpy(end, modifiers[i].start, modifiers[i].length);
    return opcode;
}

static void parse_instruction_or_label(PtxParser *p) {
    PtxStatement statement = {.kind = PTX_INSTRUCTION, .line = p->token.line};
    if (ptx_accept(p, "@")) {
        statement.guard = ARENA_NEW(p->arena, PtxOperand, 1);
        statement.guard->suffix = "";
        statement.guard->is_negated = ptx_accept(p, "!");
        statement.guard->name = ptx_expect_text(p, PTX_TOKEN_WORD, "a predicate");
    }
    const char *name = ptx_expect_text(p, PTX_TOKEN_WORD, "an instruction");
    if (!statement.guard && ptx_accept(p, ":")) {
        parse_label(p, name);
        return;
    }
    statement.opcode = parse_modifiers(p, name);
    LIST(PtxOperand) operands = {0};
    while (operands.count ? ptx_accept(p, ",") : !ptx_at(p, ";")) {
        PtxOperand operand = ptx_parse_operand(p, strcmp(name, "call") == 0);
        LIST_PUSH(p->arena, operands, operand);
    }
    ptx_expect(p, ";");
    statement.operands = operands.items;
    statement.operand_count = operands.count;
    add_statement(p, statement);
}

static void open_block(PtxParser *p) {
    if (++p->body.depth > PTX_MAX_NESTING)
        ptx_syntax_error(p, p->previous_line, "blocks nest deeper than the limit of %d", PTX_MAX_NESTING);
    p->body.block = ptx_add_block(p->module, p->body.block);
}

static void parse_statement(PtxParser *p) {
    bool is_extern = ptx_accept(p, ".extern");
    if (is_extern || ptx_at_declaration(p)) {
        ptx_parse_declaration(p, is_extern);
    } else if (ptx_accept(p, "{")) {
        open_block(p);
    } else if (p->body.depth > p->is_inline && ptx_accept(p, "}")) {
        p->body.block = p->module->blocks.items[p->body.block];
        p->body.depth--;
    } else if (ptx_accept(p, ".loc")) {
        parse_loc(p);
    } else if (ptx_accept(p, ".file")) {
        parse_file(p);
    } else if (ptx_accept(p, ".pragma")) {
        parse_pragma(p);
    } else if (!ptx_accept(p, ";")) {
        parse_instruction_or_label(p);
    }
}

// ---- Functions

// Returns their product.
static uint32_t parse_sizes(PtxParser *p, uint32_t sizes[3]) {
    uint64_t product = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        sizes[axis] = !axis || ptx_accept(p, ",") ? (uint32_t)ptx_expect_count(p, MAX_THREADS) : 1;
        product *= sizes[axis];
    }
    if (!product)
        ptx_syntax_error(p, p->previous_line, "a size cannot be 0");
    return (uint32_t)MIN(product, MAX_THREADS);
}

static void parse_function_directive(PtxParser *p, PtxFunction *function) {
    uint32_t sizes[3];
    if (ptx_accept(p, ".maxntid"))
        function->max_threads = parse_sizes(p, sizes);
    else if (ptx_accept(p, ".reqntid"))
        function->max_threads = parse_sizes(p, function->required_threads);
    else if (ptx_accept(p, ".minnctapersm") || ptx_accept(p, ".maxnctapersm"))
        function->min_blocks = (uint32_t)ptx_expect_count(p, MAX_THREADS);
    else if (ptx_accept(p, ".maxnreg"))
        function->max_registers = (uint32_t)ptx_expect_count(p, MAX_THREADS);
    else if (ptx_accept(p, ".reqnctapercluster"))
        function->needs_cluster = parse_sizes(p, sizes) > 1;
    else if (ptx_accept(p, ".maxclusterrank") || ptx_accept(p, ".abi_preserve") ||
             ptx_accept(p, ".abi_preserve_control"))
        ptx_expect_count(p, MAX_THREADS);
    else if (ptx_accept(p, ".pragma"))
        parse_pragma(p);
    else if (!ptx_accept(p, ".noreturn") && !ptx_accept(p, ".explicitcluster") &&
             !ptx_accept(p, ".blocksareclusters"))
        ptx_expected(p, "'{' or ';'");
}

// A definition takes the place of the prototypes before it.
static void declare_function(PtxParser *p, PtxFunction *function, const char *name, uint32_t line) {
    PtxModule *module = p->module;
    PtxSymbol *symbol = ptx_symbol_in(module, PTX_MODULE_BLOCK, name);
    if (symbol && (symbol->kind != PTX_FUNCTION || (symbol->function->is_defined && function->is_defined)))
        ptx_syntax_error(p, line, "'%s' is already declared, on line %u", name, symbol->line);
    if (symbol && !function->is_defined)
        return;
    function->symbol = ptx_add_symbol(module, NULL,
                                      (PtxSymbol){.kind = PTX_FUNCTION,
                                                  .name = name,
                                                  .line = line,
                                                  .slot = module->functions.count,
                                                  .function = function});
    LIST_PUSH(p->arena, module->functions, function);
}

static void parse_function(PtxParser *p, bool is_kernel) {
    PtxFunction *function = ARENA_NEW(p->arena, PtxFunction, 1);
    uint32_t line = p->previous_line;
    function->is_kernel = is_kernel;
    p->body = (PtxBody){function, ptx_add_block(p->module, PTX_MODULE_BLOCK), 0};
    p->loc = 0;
    p->latest_locs = (IrSourceMap){0};
    if (ptx_accept(p, ".attribute"))
        skip_past(p, ")");
    if (!is_kernel)
        function->results = ptx_parse_params(p);
    const char *name = ptx_expect_text(p, PTX_TOKEN_WORD, "the function's name");
    function->params = ptx_parse_params(p);
    while (!ptx_at(p, "{") && !ptx_at(p, ";"))
        parse_function_directive(p, function);
    function->is_defined = ptx_at(p, "{");
    declare_function(p, function, name, line);
    ptx_advance(p);
    for (p->body.depth = function->is_defined; p->body.depth;) {
        if (p->token.kind == PTX_TOKEN_END)
            ptx_syntax_error(p, p->previous_line, "the text ends within '%s', which starts on line %u", name,
                             line);
        parse_statement(p);
    }
    p->body = (PtxBody){0};
}

// ---- The module

static void parse_header(PtxParser *p) {
    if (!ptx_accept(p, ".version"))
        ptx_expected(p, "'.version', with which PTX starts");
    // Before 2.3 there is no .address_size, and addresses are as wide as the host's.
    bool is_early = p->token.length == 3 && strncmp(p->token.start, "2.3", 3) < 0;
    ptx_parse_number(p);
    ptx_expect(p, ".target");
    do
        ptx_expect_text(p, PTX_TOKEN_WORD, "a target, such as sm_80");
    while (ptx_accept(p, ","));
    if (ptx_accept(p, ".address_size") ? ptx_expect_count(p, 64) != 64 : !is_early)
        ptx_syntax_error(p, p->previous_line, "only PTX with '.address_size 64' is supported");
}

// .alias new, old;
static void parse_alias(PtxParser *p) {
    PtxSymbol *alias =
        ptx_symbol_in(p->module, PTX_MODULE_BLOCK, ptx_expect_text(p, PTX_TOKEN_WORD, "a name"));
    ptx_expect(p, ",");
    const PtxSymbol *target =
        ptx_symbol_in(p->module, PTX_MODULE_BLOCK, ptx_expect_text(p, PTX_TOKEN_WORD, "a name"));
    if (!alias || !target || alias->kind != PTX_FUNCTION || target->kind != PTX_FUNCTION)
        ptx_syntax_error(p, p->previous_line, "'.alias' takes two functions that are declared");
    alias->function = target->function;
    ptx_expect(p, ";");
}

static void parse_directive(PtxParser *p) {
    bool is_extern = ptx_accept(p, ".extern");
    while (ptx_accept(p, ".visible") || ptx_accept(p, ".weak") || ptx_accept(p, ".common"))
        continue;
    if (ptx_at_declaration(p))
        ptx_parse_declaration(p, is_extern);
    else if (ptx_accept(p, ".entry"))
        parse_function(p, true);
    else if (ptx_accept(p, ".func"))
        parse_function(p, false);
    else if (ptx_accept(p, ".file"))
        parse_file(p);
    else if (ptx_accept(p, ".section"))
        parse_section(p);
    else if (ptx_accept(p, ".pragma"))
        parse_pragma(p);
    else if (ptx_accept(p, ".alias"))
        parse_alias(p);
    else
        ptx_expected(p, "a function, a variable or a directive");
}

static PtxParser begin(PtxModule *module, Failure *failure, const char *place, const char *text,
                       bool is_inline) {
    PtxParser parser = {.module = module,
                        .arena = module->arena,
                        .failure = failure,
                        .place = place,
                        .is_inline = is_inline,
                        .next = text,
                        .line = 1};
    ptx_advance(&parser);
    return parser;
}

void ptx_parse_module(PtxModule *module, Failure *failure, const char *path, const char *text) {
    PtxParser parser = begin(module, failure, path, text, false);
    parse_header(&parser);
    while (parser.token.kind != PTX_TOKEN_END)
        parse_directive(&parser);
    ptx_resolve_module(module);
}

void ptx_parse_inline(PtxModule *module, Failure *failure, const char *place, PtxBody *body,
                      const char *text) {
    PtxParser parser = begin(module, failure, place, text, true);
    uint32_t first = body->function->statements.count;
    parser.body = *body;
    while (parser.token.kind != PTX_TOKEN_END)
        parse_statement(&parser);
    *body = parser.body;
    ptx_resolve_statements(module, body->function, first);
}
