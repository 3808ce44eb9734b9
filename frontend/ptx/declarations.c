// Parses the declarations of registers, variables and parameters, with their initial values.
#include <assert.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/ptx/parser.h"
#include "frontend/target.h"

enum { MAX_DIMENSIONS = 8 };

static const struct {
    const char *directive;
    PtxSymbolKind kind;
    IsaSpace space;
} state_spaces[] = {{".reg", PTX_REGISTER, ISA_PRIVATE},   {".param", PTX_PARAM, ISA_PRIVATE},
                    {".global", PTX_VARIABLE, ISA_GLOBAL}, {".const", PTX_VARIABLE, ISA_CONSTANT},
                    {".shared", PTX_VARIABLE, ISA_LOCAL},  {".local", PTX_VARIABLE, ISA_PRIVATE},
                    {".tex", PTX_OPAQUE, ISA_GLOBAL}};

static size_t state_space_at(const PtxParser *p) {
    size_t i = 0;
    while (i < COUNT_OF(state_spaces) && !ptx_at(p, state_spaces[i].directive))
        i++;
    return i;
}

bool ptx_at_declaration(const PtxParser *p) {
    return state_space_at(p) < COUNT_OF(state_spaces);
}

PtxSymbol *ptx_declare(PtxParser *p, PtxSymbol symbol) {
    symbol.block = p->body.block;
    const PtxSymbol *earlier = symbol.range ? NULL : ptx_symbol_in(p->module, symbol.block, symbol.name);
    if (earlier && !earlier->is_extern && !p->is_inline)
        ptx_syntax_error(p, symbol.line, "'%s' is already declared, on line %u", symbol.name, earlier->line);
    return ptx_add_symbol(p->module, p->body.function, symbol);
}

static void parse_attribute(PtxParser *p, PtxSymbol *symbol) {
    if (ptx_accept(p, ".align")) {
        symbol->alignment_bytes = (uint32_t)ptx_expect_count(p, UINT32_MAX);
    } else if (ptx_accept(p, ".attribute")) {
        while (p->token.kind != PTX_TOKEN_END && !ptx_accept(p, ")"))
            ptx_advance(p);
    } else if (ptx_at(p, ".v2") || ptx_at(p, ".v4")) {
        symbol->vector_length = ptx_at(p, ".v2") ? 2 : 4;
        ptx_advance(p);
    } else if (ptx_accept(p, ".texref") || ptx_accept(p, ".samplerref") || ptx_accept(p, ".surfref")) {
        symbol->kind = PTX_OPAQUE;
        symbol->type = PTX_B64;
    } else if (ptx_accept(p, ".ptr")) {
        if (ptx_at_declaration(p))
            ptx_advance(p);
        if (ptx_accept(p, ".align")) // that of what it points to
            ptx_expect_count(p, UINT32_MAX);
    } else {
        const char *word = ptx_expect_text(p, PTX_TOKEN_DOTTED, "a type");
        symbol->type = ptx_type_named(word + 1);
        if (!symbol->type)
            ptx_syntax_error(p, p->previous_line, "'%s' is no type", word);
    }
}

// All that comes before the name.
static PtxSymbol parse_head(PtxParser *p) {
    size_t i = state_space_at(p);
    if (i == COUNT_OF(state_spaces))
        ptx_expected(p, "'.param' or '.reg'");
    PtxSymbol symbol = {.kind = state_spaces[i].kind,
                        .space = state_spaces[i].space,
                        .vector_length = 1,
                        .line = p->token.line};
    ptx_advance(p);
    while (p->token.kind == PTX_TOKEN_DOTTED || !symbol.type)
        parse_attribute(p, &symbol);
    if (symbol.type == PTX_B128 && symbol.vector_length == 1) {
        symbol.type = PTX_B64;
        symbol.vector_length = 2;
    }
    if ((symbol.type == PTX_PRED && symbol.kind != PTX_REGISTER) || symbol.type == PTX_B128)
        ptx_syntax_error(p, symbol.line, "the type .%s cannot be used here", ptx_types[symbol.type].name);
    if (!p->body.function && (symbol.kind == PTX_REGISTER || symbol.kind == PTX_PARAM))
        ptx_syntax_error(p, symbol.line, "%s can only be declared in a function", state_spaces[i].directive);
    symbol.size_bytes = ptx_bits(symbol.type) / 8ULL * symbol.vector_length;
    return symbol;
}

typedef struct {
    uint64_t lengths[MAX_DIMENSIONS + 1]; // a vector's is the last
    uint32_t count;
    bool is_open; // the first length is left out
} Shape;

static Shape parse_name_and_shape(PtxParser *p, PtxSymbol *symbol) {
    Shape shape = {0};
    symbol->name = ptx_expect_text(p, PTX_TOKEN_WORD, "a name");
    if (symbol->kind == PTX_REGISTER && ptx_accept(p, "<")) {
        uint64_t range = ptx_expect_count(p, UINT32_MAX);
        symbol->range = (uint32_t)MAX(range, 1);
        ptx_expect(p, ">");
    }
    while (symbol->kind != PTX_REGISTER && ptx_accept(p, "[")) {
        bool is_open = !shape.count && ptx_at(p, "]");
        uint64_t length = is_open ? 1 : ptx_parse_constant(p).bits;
        if (shape.count == MAX_DIMENSIONS || length > UINT32_MAX || length * symbol->size_bytes > UINT32_MAX)
            ptx_syntax_error(p, symbol->line, "'%s' is past the limit of %d dimensions or 4 GiB",
                             symbol->name, MAX_DIMENSIONS);
        shape.is_open |= is_open;
        shape.lengths[shape.count++] = length;
        symbol->size_bytes *= length;
        symbol->is_array = true;
        ptx_expect(p, "]");
    }
    if (symbol->vector_length > 1)
        shape.lengths[shape.count++] = symbol->vector_length;
    return shape;
}

typedef struct {
    PtxSymbol *symbol;
    Shape shape;
    LIST(uint8_t) bytes; // up to the last that is given
} Initializer;

static bool at_byte_mask(const PtxParser *p) {
    return p->token.kind == PTX_TOKEN_NUMBER && *p->next == '(';
}

// In an array of bytes, a pointer is spelled 0xFF(x), 0xFF00(x) and so on. The first stands for all eight.
static void parse_initial_scalar(PtxParser *p, Initializer *initializer, uint64_t offset_bytes) {
    PtxSymbol *symbol = initializer->symbol;
    uint32_t size_bytes = ptx_bits(symbol->type) / 8;
    uint64_t mask = at_byte_mask(p) ? ptx_expect_count(p, UINT64_MAX) : 0;
    unsigned open_count = mask && ptx_accept(p, "(");
    if (ptx_accept(p, "generic")) {
        ptx_expect(p, "(");
        open_count++;
    }
    PtxOperand value = ptx_parse_operand(p, false);
    for (; open_count; open_count--) {
        ptx_expect(p, ")");
        value.bits += ptx_at(p, "+") || ptx_at(p, "-") ? ptx_parse_constant(p).bits : 0;
    }
    if (value.kind > PTX_DOUBLE)
        ptx_syntax_error(p, p->previous_line, "an initial value must be a number or an address");
    if (offset_bytes + size_bytes > FRONTEND_MAX_VARIABLE_BYTES)
        ptx_syntax_error(p, p->previous_line, "'%s' has more than the limit of %d bytes", symbol->name,
                         FRONTEND_MAX_VARIABLE_BYTES);
    if (value.kind == PTX_NAME && mask <= UINT8_MAX)
        LIST_PUSH(p->arena, symbol->initial_addresses,
                  (PtxInitialAddress){(uint32_t)offset_bytes, mask ? 8 : size_bytes, value});
    uint64_t bits = value.kind == PTX_NAME ? 0
                    : mask                 ? (value.bits & mask) >> lowest_bit(mask)
                                           : ptx_constant_bits(&value, symbol->type);
    while (initializer->bytes.count < offset_bytes + size_bytes)
        LIST_PUSH(p->arena, initializer->bytes, 0);
    assert(initializer->bytes.items);
    memcpy(initializer->bytes.items + offset_bytes, &bits, size_bytes);
}

// Returns how many elements the braces hold.
static uint64_t parse_initial(PtxParser *p, Initializer *initializer, uint32_t dimension,
                              uint64_t offset_bytes) {
    const Shape *shape = &initializer->shape;
    if (dimension == shape->count) {
        parse_initial_scalar(p, initializer, offset_bytes);
        return 1;
    }
    uint64_t stride_bytes = ptx_bits(initializer->symbol->type) / 8, count = 0;
    for (uint32_t inner = dimension + 1; inner < shape->count; inner++)
        stride_bytes *= shape->lengths[inner];
    ptx_expect(p, "{");
    for (; count ? ptx_accept(p, ",") : !ptx_at(p, "}"); count++) {
        if (count >= shape->lengths[dimension] && (dimension || !shape->is_open))
            ptx_syntax_error(p, p->token.line, "'%s' has too many initial values", initializer->symbol->name);
        parse_initial(p, initializer, dimension + 1, offset_bytes + count * stride_bytes);
    }
    ptx_expect(p, "}");
    return count;
}

static void parse_initializer(PtxParser *p, PtxSymbol *symbol, Shape shape) {
    if (symbol->kind == PTX_OPAQUE) {
        while (p->token.kind != PTX_TOKEN_END && !ptx_at(p, ";"))
            ptx_advance(p);
        return;
    }
    if (symbol->kind != PTX_VARIABLE || symbol->space > ISA_CONSTANT)
        ptx_syntax_error(p, symbol->line, "only .global and .const variables can have initial values");
    Initializer initializer = {.symbol = symbol, .shape = shape};
    uint64_t count = parse_initial(p, &initializer, 0, 0);
    symbol->size_bytes *= shape.is_open ? count : 1;
    if (initializer.bytes.count && symbol->size_bytes <= FRONTEND_MAX_VARIABLE_BYTES)
        symbol->initial = memcpy(arena_alloc(p->arena, symbol->size_bytes, 1), initializer.bytes.items,
                                 initializer.bytes.count);
}

void ptx_parse_declaration(PtxParser *p, bool is_extern) {
    PtxSymbol head = parse_head(p);
    head.is_extern = is_extern;
    do {
        PtxSymbol symbol = head;
        Shape shape = parse_name_and_shape(p, &symbol);
        if (ptx_accept(p, "="))
            parse_initializer(p, &symbol, shape);
        if (symbol.kind == PTX_VARIABLE && symbol.space == ISA_CONSTANT && !is_extern)
            p->module->constant_bytes += symbol.size_bytes;
        ptx_declare(p, symbol);
    } while (ptx_accept(p, ","));
    ptx_expect(p, ";");
}

PtxSymbols ptx_parse_params(PtxParser *p) {
    PtxSymbols params = {0};
    if (!ptx_accept(p, "("))
        return params;
    while (params.count ? ptx_accept(p, ",") : !ptx_at(p, ")")) {
        if (!ptx_at(p, ".param") && !ptx_at(p, ".reg"))
            ptx_expected(p, "'.param' or '.reg'");
        PtxSymbol symbol = parse_head(p);
        parse_name_and_shape(p, &symbol);
        PtxSymbol *param = ptx_declare(p, symbol);
        LIST_PUSH(p->arena, params, param);
    }
    ptx_expect(p, ")");
    return params;
}
