#include "frontend/source/recovery/shift_counts.h"

#include "base/prefix.h"
#include "frontend/source/recovery/diagnostics.h"

bool shift_counts_are_hushed(const StringList *options) {
    LIST_EACH (option, *options) {
        if (strcmp(*option, "-w") == 0 || strcmp(*option, "-Wno-everything") == 0 ||
            starts_with(*option, "-Wno-shift-count-"))
            return true;
    }
    return false;
}

void shift_counts_force_warnings(Arena *arena, StringList *options) {
    if (!shift_counts_are_hushed(options))
        return;
    StringList forced = {0};
    LIST_EACH (option, *options) {
        if (strcmp(*option, "-w") != 0)
            LIST_PUSH(arena, forced, *option);
    }
    // Nothing can turn a warning back on after -w.
    if (forced.count < options->count)
        LIST_PUSH(arena, forced, "-Wno-everything");
    LIST_PUSH(arena, forced, "-Wshift-count-overflow");
    LIST_PUSH(arena, forced, "-Wshift-count-negative");
    LIST_PUSH(arena, forced, "-Wno-error=shift-count-overflow");
    LIST_PUSH(arena, forced, "-Wno-error=shift-count-negative");
    *options = forced;
}

bool shift_counts_are_in_log(const char *log) {
    return strstr(log, "[-Wshift-count-") != NULL;
}

// The left operand of <<= and >>= is never a constant, so clang leaves those to our passes.
bool shift_counts_rewrite(Unit *unit, const char *log) {
    char *rest = arena_string(unit->arena, log);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        uint32_t at = shift_counts_are_in_log(line) ? diagnostic_token(unit, line) : NO_TOKEN;
        if (at != NO_TOKEN && token_is_any(&unit->tokens.items[at], "<< >>"))
            tokens_replace(&unit->tokens, at + 1, at + 1, "__simt_count{0} +");
    }
    return tokens_apply_edits(unit->arena, &unit->tokens) && tokens_match_brackets(&unit->tokens);
}
