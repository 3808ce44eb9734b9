// Clang's errors about the text of unit_write_numbered, tied to the unit's tokens.
#pragma once

#include "frontend/source/recovery/unit.h"

typedef struct {
    const char *message; // what follows "error: "
    // Where it is. For an error within a system header, this is the nearest place in the user's code that led
    // there; NO_TOKEN if there is none.
    uint32_t token;
    // For an error in an instance of a template: the place outside all templates that asked for it, or
    // NO_TOKEN.
    uint32_t requester;
    StringList instances; // the functions on the way from there, as in "ns::k<float>", innermost first
} Diagnostic;

typedef LIST(Diagnostic) DiagnosticList;

DiagnosticList diagnostics_read(const Unit *unit, const char *log);
// The token that a line of the log is about, or NO_TOKEN.
uint32_t diagnostic_token(const Unit *unit, const char *line);
// Whether the message is at that token, in the text of unit_write or of unit_write_numbered.
bool diagnostic_is_about(const Unit *unit, const char *line, uint32_t token);
// The error as clang would print it for the user's file, with the line quoted. It has no final newline.
const char *diagnostic_format(const Unit *unit, const Token *token, const char *message);
