#include "frontend/source/recovery/outline.h"

#include <string.h>

#include "base/bits.h"

enum { MAX_NESTING = 256 }; // clang's own limit; what lies deeper counts as part of the declaration around it

// Words that take an operand in parentheses, and so are not the name of a function.
#define OPERATORS                                                                                        \
    "__attribute__ __declspec alignas decltype __decltype typeof __typeof__ noexcept throw asm __asm__ " \
    "requires explicit"
#define TYPE_WORDS "void bool char short int long float double signed unsigned auto const volatile"

typedef struct {
    Arena *arena;
    const TokenList *tokens;
    Outline *outline;
    const char *scope;
    Declaration *owner;
    unsigned depth;
} Parser;

// What has been seen so far of one declaration.
typedef struct {
    Declaration *declaration;
    uint32_t word_begin, word; // the latest name, with its qualifiers
    uint32_t class_key;
    bool is_constexpr, is_past_name, has_indirection;
} Scan;

static void parse_scope(Parser parser, uint32_t at, uint32_t end);

static const Token *token_at(const Parser *parser, uint32_t at) {
    return &parser->tokens->items[MIN(at, parser->tokens->count - 1)];
}

static bool is(const Parser *parser, uint32_t at, const char *words) {
    return token_is_any(token_at(parser, at), words);
}

static void add_name(const Parser *parser, Declaration *declaration, uint32_t name) {
    if (name == NO_TOKEN || (declaration->names.count && LIST_LAST(declaration->names) == name))
        return;
    LIST_PUSH(parser->arena, declaration->names, name);
    declaration->name = declaration->names.items[0];
}

// These are the attributes that __global__, __device__ and their kin stand for.
static void read_attributes(const Parser *parser, Declaration *declaration, uint32_t begin, uint32_t end) {
    for (uint32_t at = begin; at < end; at++) {
        declaration->is_kernel |= is(parser, at, "global");
        declaration->is_device |= is(parser, at, "global device constant shared");
    }
}

static uint32_t read_word(const Parser *parser, Scan *scan, uint32_t at, uint32_t end) {
    Declaration *declaration = scan->declaration;
    if (is(parser, at, OPERATORS) && is(parser, at + 1, "(")) {
        uint32_t after = tokens_skip(parser->tokens, at + 1);
        if (is(parser, at, "__attribute__"))
            read_attributes(parser, declaration, at, after);
        return after;
    }
    if (is(parser, at, "struct class union enum") && scan->class_key == NO_TOKEN)
        scan->class_key = at;
    scan->is_constexpr |= is(parser, at, "constexpr consteval");
    declaration->is_constant |= is(parser, at, "constexpr const") && declaration->parameters == NO_TOKEN;
    declaration->is_type |= is(parser, at, "typedef using");
    declaration->is_virtual |= is(parser, at, "virtual override final");
    if (scan->is_past_name ||
        is(parser, at, TYPE_WORDS " struct class union enum final override noexcept try"))
        return at + 1;
    if (scan->word == NO_TOKEN || !is(parser, at - 1, ":: ~"))
        scan->word_begin = at;
    scan->word = at;
    if (is(parser, at, "operator"))
        return tokens_find(parser->tokens, at + (is(parser, at + 1, "(") ? 3 : 1), end, "( ;");
    uint32_t after = tokens_skip_angles(parser->tokens, at + 1);
    return after == NO_TOKEN ? at + 1 : after;
}

// Of several lists that follow a name the last counts, since the others belong to unknown macros.
static void read_parentheses(const Parser *parser, Scan *scan, uint32_t at) {
    Declaration *declaration = scan->declaration;
    uint32_t close = token_at(parser, at)->partner;
    if (scan->is_past_name)
        return;
    if (is(parser, at + 1, "* &") && is(parser, close + 1, "( [")) {
        scan->word = tokens_find(parser->tokens, at + 1, close, "[ (") - 1;
        scan->is_past_name = true;
    } else if (scan->word != NO_TOKEN && !declaration->is_type) {
        declaration->parameters = at;
        declaration->name = scan->word;
        declaration->name_begin = scan->word_begin;
        scan->word = NO_TOKEN;
    }
}

static void read_type_body(const Parser *parser, Scan *scan, uint32_t open) {
    Declaration *declaration = scan->declaration;
    uint32_t close = token_at(parser, open)->partner;
    declaration->is_type = true;
    declaration->parameters = declaration->name = NO_TOKEN;
    add_name(parser, declaration, scan->word);
    if (!is(parser, scan->class_key, "enum")) {
        Parser members = *parser;
        members.owner = declaration;
        parse_scope(members, open + 1, close);
    } else if (!is(parser, scan->class_key + 1, "class struct")) {
        for (uint32_t at = open + 1; at < close; at = tokens_find(parser->tokens, at, close, ",") + 1)
            add_name(parser, declaration, at);
    }
    *scan = (Scan){declaration, .word = NO_TOKEN, .class_key = NO_TOKEN};
}

// Braces also initialise members, so the body is the first pair that follows a closing bracket.
static uint32_t skip_function_body(const Parser *parser, uint32_t at, uint32_t end) {
    if (is(parser, at, ":")) {
        while (at < end && !is(parser, at, ";") && !(is(parser, at, "{") && is(parser, at - 1, ") } ...")))
            at = tokens_skip(parser->tokens, at);
    }
    at = tokens_skip(parser->tokens, at);
    while (at < end && is(parser, at, "catch") && is(parser, at + 1, "("))
        at = tokens_skip(parser->tokens, tokens_skip(parser->tokens, at + 1));
    return MIN(at, end);
}

// `struct ALIGNED(16) S {` defines a class, and `struct S f() {` a function.
static bool is_in_function(const Scan *scan) {
    return scan->declaration->parameters != NO_TOKEN &&
           (scan->class_key == NO_TOKEN || scan->word == NO_TOKEN);
}

// Reads one piece of a declaration that is outside all brackets, and returns the index after it.
static uint32_t read_piece(const Parser *parser, Scan *scan, uint32_t at, uint32_t end) {
    if (token_is_word(token_at(parser, at)))
        return read_word(parser, scan, at, end);
    if (is(parser, at, "("))
        read_parentheses(parser, scan, at);
    if (is(parser, at, "{") && scan->class_key != NO_TOKEN)
        read_type_body(parser, scan, at);
    scan->has_indirection |= is(parser, at, "* & &&") && scan->declaration->parameters == NO_TOKEN;
    scan->is_past_name |= is(parser, at, ": ->");
    if (is(parser, at, ", =")) {
        add_name(parser, scan->declaration, scan->word);
        scan->word = NO_TOKEN;
    }
    if (is(parser, at, "=")) {
        scan->class_key = NO_TOKEN;
        return tokens_find(parser->tokens, at, end, ", ;");
    }
    return tokens_skip(parser->tokens, at);
}

// Without a body, `const int n(4);` looks like a function, and only a function would return a pointer.
static void finish(const Parser *parser, Scan *scan) {
    Declaration *declaration = scan->declaration;
    bool is_variable = declaration->body == NO_TOKEN && declaration->is_constant && !scan->has_indirection &&
                       !parser->owner && !declaration->is_template;
    declaration->is_function = declaration->parameters != NO_TOKEN && !is_variable;
    declaration->is_device |= declaration->is_function && scan->is_constexpr;
    if (declaration->parameters != NO_TOKEN) {
        declaration->names.count = 0;
        add_name(parser, declaration, declaration->name);
    } else if (!is(parser, declaration->begin + 1, "namespace")) {
        add_name(parser, declaration, scan->word);
    }
}

// An unknown macro with a line to itself may lack a semicolon. It is taken to stand alone only before a
// function, since before a type or a variable it could be an attribute that changes the layout.
static uint32_t end_of_lone_macro(const Parser *parser, const Declaration *declaration) {
    uint32_t begin = declaration->begin;
    if (!declaration->is_function || !is(parser, begin + 1, "(") || is(parser, begin, OPERATORS) ||
        declaration->name == begin)
        return NO_TOKEN;
    uint32_t after = tokens_skip(parser->tokens, begin + 1);
    bool has_own_line = token_at(parser, after)->line != token_at(parser, after - 1)->line;
    return has_own_line && (declaration->is_device || is(parser, after, "template")) ? after : NO_TOKEN;
}

static uint32_t skip_template_headers(const Parser *parser, Declaration *declaration, uint32_t at) {
    for (uint32_t after;
         is(parser, at, "template") && (after = tokens_skip_angles(parser->tokens, at + 1)) != NO_TOKEN;
         at = after)
        declaration->is_template = true;
    return at;
}

static void read_declaration(const Parser *parser, Declaration *declaration, uint32_t begin, uint32_t end) {
    *declaration = (Declaration){.begin = begin,
                                 .name = NO_TOKEN,
                                 .parameters = NO_TOKEN,
                                 .body = NO_TOKEN,
                                 .scope = parser->scope ? parser->scope : "",
                                 .owner = parser->owner,
                                 .is_global = !parser->scope};
    Scan scan = {declaration, .word = NO_TOKEN, .class_key = NO_TOKEN};
    uint32_t at = declaration->specifiers = skip_template_headers(parser, declaration, begin);
    while (at < end && !is(parser, at, ";") && declaration->body == NO_TOKEN) {
        // Neither word can continue a declaration, so an unknown macro came before it.
        bool starts_another = (is(parser, at, "namespace") && !is(parser, at - 1, "using")) ||
                              (is(parser, at, "template") && is(parser, at + 1, "<"));
        if (at > begin && starts_another)
            break;
        if (is(parser, at, "{ :") && is_in_function(&scan))
            declaration->body = at;
        at = declaration->body == at ? skip_function_body(parser, at, end)
                                     : read_piece(parser, &scan, at, end);
    }
    declaration->end = MIN(at + (declaration->body == NO_TOKEN && is(parser, at, ";")), end);
    finish(parser, &scan);
}

static uint32_t parse_declaration(const Parser *parser, uint32_t begin, uint32_t end) {
    Declaration *declaration = ARENA_NEW(parser->arena, Declaration, 1);
    LIST_PUSH(parser->arena, *parser->outline, declaration);
    read_declaration(parser, declaration, begin, end);
    uint32_t macro_end = end_of_lone_macro(parser, declaration);
    if (macro_end != NO_TOKEN)
        read_declaration(parser, declaration, begin, macro_end);
    return declaration->end;
}

// The brace that a namespace or an `extern "C"` block opens with, or NO_TOKEN. `scope` becomes the block's.
static uint32_t find_block(const Parser *parser, uint32_t at, uint32_t end, const char **scope) {
    if (is(parser, at, "extern") && *token_at(parser, at + 1)->text == '"' && is(parser, at + 2, "{"))
        return at + 2;
    at += is(parser, at, "inline");
    uint32_t open = is(parser, at, "namespace") ? tokens_find(parser->tokens, at, end, "{ ;") : end;
    if (open == end || !is(parser, open, "{"))
        return NO_TOKEN;
    *scope = *scope ? *scope : "";
    for (at++; at < open && !is(parser, at, "__attribute__"); at++) {
        if (token_is_word(token_at(parser, at)))
            *scope = arena_format(parser->arena, "%s%s::", *scope, token_at(parser, at)->text);
    }
    return open;
}

static void parse_scope(Parser parser, uint32_t at, uint32_t end) {
    if (++parser.depth > MAX_NESTING)
        return;
    while (at < end) {
        Parser inner = parser;
        uint32_t open = find_block(&parser, at, end, &inner.scope);
        if (open != NO_TOKEN) {
            at = tokens_skip(parser.tokens, open);
            parse_scope(inner, open + 1, at - 1);
        } else if (is(&parser, at, "public protected private") && is(&parser, at + 1, ":")) {
            at += 2;
        } else {
            at = is(&parser, at, ";") ? at + 1 : parse_declaration(&parser, at, end);
        }
    }
}

Outline outline_of(Arena *arena, const TokenList *tokens) {
    Outline outline = {0};
    parse_scope((Parser){.arena = arena, .tokens = tokens, .outline = &outline}, 0, tokens->count - 1);
    return outline;
}

Declaration *outline_find(const Outline *outline, uint32_t token) {
    Declaration *innermost = NULL;
    LIST_EACH (declaration, *outline) {
        if ((*declaration)->begin <= token && token < (*declaration)->end)
            innermost = *declaration;
    }
    return innermost;
}
