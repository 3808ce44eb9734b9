#include "frontend/source/recovery/diagnostics.h"

#include <stdlib.h>

#include "base/prefix.h"

enum { MAX_QUOTED_BYTES = 400 };

uint32_t diagnostic_token(const Unit *unit, const char *line) {
    if (!starts_with(line, UNIT_NUMBERED_FILE ":"))
        return NO_TOKEN;
    unsigned long number = strtoul(line + strlen(UNIT_NUMBERED_FILE ":"), NULL, 10);
    return number && number < unit->tokens.count ? (uint32_t)number - 1 : NO_TOKEN;
}

bool diagnostic_is_about(const Unit *unit, const char *line, uint32_t token) {
    const Token *at = &unit->tokens.items[token];
    return diagnostic_token(unit, line) == token ||
           starts_with(line, arena_format(unit->arena, "%s:%u:%u:", unit_file_of(unit, at)->path, at->line,
                                          at->column));
}

// The notes of an error trace its instantiation outwards.
static void read_note(const Unit *unit, const char *line, const char *note, Diagnostic *diagnostic) {
    if (!starts_with(note, "in ") && !starts_with(note, "while "))
        return;
    uint32_t token = diagnostic_token(unit, line);
    const char *quote = strchr(note, '\''), *last_quote = strrchr(note, '\'');
    if (strstr(note, "function template specialization") && quote < last_quote)
        LIST_PUSH(unit->arena, diagnostic->instances,
                  arena_format(unit->arena, "%.*s", (int)(last_quote - quote - 1), quote + 1));
    if (token != NO_TOKEN)
        diagnostic->requester = token;
    if (diagnostic->token == NO_TOKEN)
        diagnostic->token = token;
}

DiagnosticList diagnostics_read(const Unit *unit, const char *log) {
    DiagnosticList diagnostics = {0};
    char *rest = arena_string(unit->arena, log);
    bool is_after_error = false;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *error = strstr(line, " error: "), *note = strstr(line, ": note: ");
        if (note && (!error || note < error)) {
            if (is_after_error)
                read_note(unit, line, note + strlen(": note: "), &LIST_LAST(diagnostics));
        } else if (error) {
            LIST_PUSH(unit->arena, diagnostics,
                      (Diagnostic){.message = error + strlen(" error: "),
                                   .token = diagnostic_token(unit, line),
                                   .requester = NO_TOKEN});
            is_after_error = true;
        } else if (strstr(line, ": warning: ")) {
            is_after_error = false;
        }
    }
    return diagnostics;
}

const char *diagnostic_format(const Unit *unit, const Token *token, const char *message) {
    const UnitFile *file = unit_file_of(unit, token);
    const char *heading =
        arena_format(unit->arena, "%s:%u:%u: error: %s", file->path, token->line, token->column, message);
    const char *line = file->text;
    for (uint32_t number = 1; number < token->line && *line; line++)
        number += *line == '\n';
    size_t length = strcspn(line, "\n");
    if (length < token->column || length > MAX_QUOTED_BYTES)
        return heading;
    char *indent = arena_format(unit->arena, "%.*s", (int)token->column - 1, line);
    for (char *letter = indent; *letter; letter++)
        *letter = *letter == '\t' ? '\t' : ' ';
    return arena_format(unit->arena, "%s\n%.*s\n%s^", heading, (int)length, line, indent);
}
