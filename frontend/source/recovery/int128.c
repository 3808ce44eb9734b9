#include "frontend/source/recovery/int128.h"

#define NAMES "__int128 __int128_t __uint128_t"
#define SIGNS "signed unsigned"

bool int128_is_used(const Unit *unit) {
    LIST_EACH (token, unit->tokens) {
        if (token_is_any(token, NAMES))
            return true;
    }
    return false;
}

// The sign may stand on either side of the name, and qualifiers may come between.
static uint32_t find_sign(const TokenList *tokens, uint32_t name) {
    uint32_t before = name, after = name + 1;
    while (before && token_is_any(&tokens->items[before - 1], "const volatile"))
        before--;
    while (token_is_any(&tokens->items[after], "const volatile"))
        after++;
    if (before && token_is_any(&tokens->items[before - 1], SIGNS))
        return before - 1;
    return token_is_any(&tokens->items[after], SIGNS) ? after : NO_TOKEN;
}

void int128_rewrite(Unit *unit) {
    TokenList *tokens = &unit->tokens;
    for (uint32_t at = 0; at < tokens->count; at++) {
        Token *name = &tokens->items[at];
        if (!token_is_any(name, NAMES))
            continue;
        uint32_t sign = find_sign(tokens, at);
        bool is_unsigned =
            sign == NO_TOKEN ? token_is(name, "__uint128_t") : token_is(&tokens->items[sign], "unsigned");
        name->text = is_unsigned ? "__simt_uint128" : "__simt_int128";
        name->is_as_written = false;
        if (sign != NO_TOKEN)
            tokens_replace(tokens, sign, sign + 1, NULL);
    }
    tokens_apply_edits(unit->arena, tokens);
}
