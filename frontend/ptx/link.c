// Linking joins the units' texts, so that the result is PTX again, as a program that caches it expects. Each
// unit is cut into items: its header, and then each function, declaration or section. An item is left out
// where another defines its name: an `.extern`, or a `.weak` that is not chosen. A name that is private to a
// unit gets a suffix if another unit has it too, and the numbers of files move up. Nothing else changes.
#include "frontend/ptx/link.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/bits.h"
#include "base/string_list.h"
#include "base/unwind.h"
#include "frontend/ptx/parser.h"

typedef enum { PRIVATE, EXTERN, WEAK, STRONG } Linkage; // of the last three, the later prevails

typedef struct {
    uint32_t unit, first, end; // its tokens
    Linkage linkage;
    bool is_variable, is_constant, is_shared;
    LIST(const char *) names;
} Item;

typedef struct {
    const char *text;
    const Item *chosen;    // among those that are not private; NULL if none is
    uint32_t unit_count;   // that declare it
    uint32_t last_unit;    // of those, plus one
    uint32_t private_unit; // plus one, while the unit that is being written has its own
} Name;

typedef struct {
    const PtxUnit *units;
    size_t unit_count;
    const char *prefix;
    Text *out;
    uint32_t max_registers;
    Failure failure;
    Arena arena;
    LIST(PtxToken) tokens;
    LIST(Item *) items;
    LIST(Name) names;
    IrSourceMap by_text; // to their indices, plus one
} Linker;

static bool is(const PtxToken *token, const char *text) {
    return strncmp(token->start, text, token->length) == 0 && !text[token->length];
}

static char *text_of(Linker *l, const PtxToken *token) {
    return memcpy(arena_alloc(&l->arena, token->length + 1, 1), token->start, token->length);
}

static uint32_t *entry_of(Linker *l, const char *text, size_t length) {
    for (uint64_t key = XXH64(text, length, 0);; key++) {
        uint32_t *entry = ir_source_map_slot(&l->arena, &l->by_text, key);
        const char *other = *entry ? l->names.items[*entry - 1].text : NULL;
        if (!other || (strncmp(other, text, length) == 0 && !other[length]))
            return entry;
    }
}

static Name *name_of(Linker *l, const char *text) {
    uint32_t *entry = entry_of(l, text, strlen(text));
    if (!*entry) {
        LIST_PUSH(&l->arena, l->names, (Name){.text = text});
        *entry = l->names.count;
    }
    return &l->names.items[*entry - 1];
}

static void take(Linker *l, PtxParser *p) {
    LIST_PUSH(&l->arena, l->tokens, p->token);
    ptx_advance(p);
}

// These have no semicolon: they run up to the next directive.
static bool at_open_directive(const PtxParser *p) {
    return ptx_at(p, ".version") || ptx_at(p, ".target") || ptx_at(p, ".address_size") || ptx_at(p, ".file");
}

// The names of an item are its words outside all brackets, and the labels of a section.
static void read_item(Linker *l, PtxParser *p, Item *item) {
    bool is_section = ptx_at(p, ".section"), has_value = false;
    item->linkage = ptx_at(p, ".extern")                           ? EXTERN
                    : ptx_at(p, ".visible") || ptx_at(p, ".entry") ? STRONG
                    : ptx_at(p, ".weak") || ptx_at(p, ".common")   ? WEAK
                                                                   : PRIVATE;
    bool declares = !ptx_at(p, ".alias");
    for (int depth = 0; p->token.kind != PTX_TOKEN_END;) {
        bool is_outside = !depth && !has_value;
        item->is_variable |= is_outside && (ptx_at(p, ".global") || ptx_at(p, ".const"));
        item->is_constant |= is_outside && ptx_at(p, ".const");
        declares &= !ptx_at(p, ".texref") && !ptx_at(p, ".samplerref") && !ptx_at(p, ".surfref");
        item->is_shared |= is_outside && ptx_at(p, ".shared");
        if (declares && p->token.kind == PTX_TOKEN_WORD && (is_section ? *p->next == ':' : is_outside))
            LIST_PUSH(&l->arena, item->names, text_of(l, &p->token));
        depth += (ptx_at(p, "{") || ptx_at(p, "(") || ptx_at(p, "[")) -
                 (ptx_at(p, "}") || ptx_at(p, ")") || ptx_at(p, "]"));
        has_value = depth ? has_value : ptx_at(p, "=") || (has_value && !ptx_at(p, ","));
        bool ends = !depth && (ptx_at(p, ";") || (ptx_at(p, "}") && !has_value));
        // A prototype that is visible promises a definition, and is none.
        if (ends && ptx_at(p, ";") && !item->is_variable && !item->is_shared && item->linkage != PRIVATE)
            item->linkage = EXTERN;
        take(l, p);
        if (ends)
            return;
    }
}

static void read_unit(Linker *l, uint32_t unit) {
    PtxParser parser = {.arena = &l->arena,
                        .failure = &l->failure,
                        .place = l->units[unit].name,
                        .next = l->units[unit].text,
                        .line = 1};
    for (ptx_advance(&parser); parser.token.kind != PTX_TOKEN_END;) {
        Item *item = ARENA_NEW(&l->arena, Item, 1);
        *item = (Item){unit, .first = l->tokens.count};
        if (at_open_directive(&parser)) {
            do
                take(l, &parser);
            while (parser.token.kind != PTX_TOKEN_DOTTED && parser.token.kind != PTX_TOKEN_END);
        } else {
            read_item(l, &parser, item);
        }
        item->end = l->tokens.count;
        LIST_PUSH(&l->arena, l->items, item);
    }
}

static void declare(Linker *l, const Item *item, Name *name) {
    name->unit_count += name->last_unit != item->unit + 1;
    name->last_unit = item->unit + 1;
    if (item->linkage == STRONG && name->chosen && name->chosen->linkage == STRONG)
        FAIL(&l->failure, "'%s' is defined in both %s and %s", name->text, l->units[name->chosen->unit].name,
             l->units[item->unit].name);
    if (item->linkage != PRIVATE && (!name->chosen || item->linkage > name->chosen->linkage))
        name->chosen = item;
}

static bool is_left_out(Linker *l, const Item *item) {
    const PtxToken *first = &l->tokens.items[item->first];
    if (is(first, ".version") || is(first, ".target") || is(first, ".address_size"))
        return item->unit > 0;
    return item->linkage != PRIVATE && item->names.count == 1 &&
           name_of(l, item->names.items[0])->chosen != item;
}

static bool is_built_in(const char *name) {
    static const char *const names[] = {"vprintf", "malloc", "free", "__assertfail"};
    return strings_contain(&(StringList){(const char **)names, COUNT_OF(names), 0}, name);
}

static void write_word(Linker *l, const Item *item, const PtxToken *token) {
    uint32_t entry = *entry_of(l, token->start, token->length);
    const Name *name = entry ? &l->names.items[entry - 1] : NULL;
    if (name && name->private_unit == item->unit + 1) {
        if (name->unit_count > 1)
            text_format(l->out, "$%u", item->unit);
    } else if (name && name->chosen && name->chosen->linkage == EXTERN && item->linkage != EXTERN &&
               !name->chosen->is_shared && !is_built_in(name->text)) {
        FAIL(&l->failure, "%s:%u: '%s' is used, and no unit defines it", l->units[item->unit].name,
             token->line, name->text);
    }
}

// Returns the highest number of a file that it has met, or else `last_file`.
static uint32_t write_item(Linker *l, const Item *item, uint32_t first_file, uint32_t last_file) {
    bool lacks_cap = false;
    for (const PtxToken *token = l->tokens.items + item->first; token < l->tokens.items + item->end;
         token++) {
        const PtxToken *before = token > l->tokens.items + item->first ? token - 1 : NULL;
        if (before)
            text_append(l->out, before->start + before->length,
                        (size_t)(token->start - before->start) - before->length);
        if (before && (is(before, ".file") || is(before, ".loc") || is(before, "inlined_at"))) {
            uint32_t file = first_file + (uint32_t)strtoul(token->start, NULL, 0);
            last_file = MAX(last_file, file);
            text_format(l->out, "%u", file);
            continue;
        }
        if (lacks_cap && l->max_registers && is(token, "{"))
            text_format(l->out, ".maxnreg %u ", l->max_registers);
        lacks_cap = is(token, ".entry") || (lacks_cap && !is(token, ".maxnreg") && !is(token, "{"));
        text_append(l->out, token->start, token->length);
        if (token->kind == PTX_TOKEN_WORD)
            write_word(l, item, token);
    }
    text_format(l->out, "\n");
    return last_file;
}

static void link_units(void *context) {
    Linker *l = context;
    for (uint32_t unit = 0; unit < l->unit_count; unit++)
        read_unit(l, unit);
    LIST_EACH (item, l->items) {
        LIST_EACH (text, (*item)->names)
            declare(l, *item, name_of(l, *text));
    }
    uint32_t last_file = 0;
    for (uint32_t first = 0, end = 0; first < l->items.count; first = end) {
        uint32_t unit = l->items.items[first]->unit, first_file = first ? last_file + 1 : 0;
        for (; end < l->items.count && l->items.items[end]->unit == unit; end++) {
            const Item *item = l->items.items[end];
            for (uint32_t i = 0; item->linkage == PRIVATE && i < item->names.count; i++)
                name_of(l, item->names.items[i])->private_unit = unit + 1;
        }
        for (uint32_t i = first; i < end; i++) {
            if (!is_left_out(l, l->items.items[i]))
                last_file = write_item(l, l->items.items[i], first_file, last_file);
        }
    }
}

static void expose(void *context) {
    Linker *l = context;
    read_unit(l, 0);
    text_format(l->out, "%s\n", l->units->text);
    LIST_EACH (item, l->items) {
        for (uint32_t i = 0; (*item)->is_variable && (*item)->linkage != EXTERN && i < (*item)->names.count;
             i++)
            text_format(l->out,
                        ".entry %s%s(.param .u64 __place) { .reg .u64 %%a, %%b; ld.param.u64 %%a, [__place]; "
                        "cvta.%s.u64 %%b, %s; st.u64 [%%a], %%b; ret; }\n",
                        l->prefix, (*item)->names.items[i], (*item)->is_constant ? "const" : "global",
                        (*item)->names.items[i]);
    }
}

static void release(void *context) {
    arena_release(&((Linker *)context)->arena);
}

static bool run(Linker linker, void (*work)(void *context)) {
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &linker);
    bool succeeded = failure_catch(&linker.failure, work, &linker);
    cleanup_run(&cleanup);
    return succeeded;
}

bool ptx_link(const PtxUnit *units, size_t count, uint32_t max_registers, Text *linked, Error *error) {
    return run((Linker){units, count, .max_registers = max_registers, .out = linked, .failure.error = error},
               link_units);
}

bool ptx_expose_variables(PtxUnit unit, const char *prefix, Text *exposed, Error *error) {
    return run((Linker){&unit, 1, prefix, exposed, .failure.error = error}, expose);
}
