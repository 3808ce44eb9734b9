#include "frontend/source/recovery/shift_counts.h"

#include "base/bits.h"
#include "base/prefix.h"
#include "base/text_file.h"
#include "frontend/source/recovery/diagnostics.h"
#include "frontend/source/source.h"

#define SHIFT_WARNING "[-Wshift-count-"
// Newer versions of clang make this an error.
#define FOLDING_WARNING "initializer for static data member is not a constant expression"

bool shift_counts_are_hushed(const StringList *options) {
    LIST_EACH (option, *options) {
        if (strcmp(*option, "-w") == 0 || strcmp(*option, "-Wno-everything") == 0 ||
            starts_with(*option, "-Wno-shift-count-"))
            return true;
    }
    return false;
}

void shift_counts_force_warnings(Arena *arena, StringList *options) {
    static const char *const warnings[] = {"gnu-folding-constant", "shift-count-overflow",
                                           "shift-count-negative"};
    StringList forced = {0};
    LIST_EACH (option, *options) {
        if (strcmp(*option, "-w") != 0)
            LIST_PUSH(arena, forced, *option);
    }
    // Nothing can turn a warning back on after -w.
    if (forced.count < options->count)
        LIST_PUSH(arena, forced, "-Wno-everything");
    // Only the first is off by default.
    for (size_t i = 0; i < (shift_counts_are_hushed(options) ? COUNT_OF(warnings) : 1); i++) {
        LIST_PUSH(arena, forced, arena_format(arena, "-W%s", warnings[i]));
        LIST_PUSH(arena, forced, arena_format(arena, "-Wno-error=%s", warnings[i]));
    }
    *options = forced;
}

bool shift_counts_are_in_log(const char *log) {
    return strstr(log, SHIFT_WARNING) || strstr(log, FOLDING_WARNING);
}

bool shift_counts_are_named(const char *text, size_t length) {
    static const char *const names[] = {"-Wshift-count-", "-Weverything"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (memmem(text, length, names[i], strlen(names[i])))
            return true;
    }
    return false;
}

bool shift_counts_may_be_hushed(const char *text, const StringList *headers) {
    bool is_named = shift_counts_are_named(text, strlen(text));
    LIST_EACH (path, *headers) {
        Text header = {0};
        Error ignored;
        is_named = is_named || (text_file_read(*path, SOURCE_MAX_BYTES, &header, &ignored) &&
                                shift_counts_are_named(text_string(&header), header.length));
        text_release(&header);
    }
    return is_named;
}

// The left operand of <<= and >>= is never a constant, so clang leaves those to our passes.
static void rewrite(TokenList *tokens, uint32_t at, const char *operators) {
    if (token_is_any(&tokens->items[at], operators) && !tokens->items[at + 1].is_inserted)
        tokens_replace(tokens, at + 1, at + 1, "__simt_count{0} +");
}

// Of a static member's initialiser, clang does not say which part is no constant. After a `<`, a `>>` may be
// the end of template arguments.
static void rewrite_initializer(TokenList *tokens, uint32_t at) {
    while (at && !token_is(&tokens->items[at], "="))
        at--;
    const char *operators = "<< >>";
    for (uint32_t end = tokens_find(tokens, at, tokens->count - 1, ";"); at < end; at++) {
        operators = token_is(&tokens->items[at], "<") ? "<<" : operators;
        rewrite(tokens, at, operators);
    }
}

bool shift_counts_rewrite(Unit *unit, const char *log) {
    char *rest = arena_string(unit->arena, log);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        uint32_t at = diagnostic_token(unit, line);
        if (at == NO_TOKEN)
            continue;
        // The notes explain why an expression that must be constant is not. nvcc accepts it.
        if (strstr(line, SHIFT_WARNING) || strstr(line, "note: shift count") ||
            strstr(line, "note: negative shift count"))
            rewrite(&unit->tokens, at, "<< >>");
        else if (strstr(line, FOLDING_WARNING))
            rewrite_initializer(&unit->tokens, at);
    }
    return tokens_apply_edits(unit->arena, &unit->tokens) && tokens_match_brackets(&unit->tokens);
}
