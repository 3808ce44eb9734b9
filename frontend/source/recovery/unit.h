// A translation unit as the preprocessor left it. What the user wrote is held as tokens, which can be edited
// and written out again with the lines and columns that they have in the user's files.
#pragma once

#include "base/string_list.h"
#include "base/text.h"
#include "frontend/source/recovery/tokens.h"

// The file that all tokens belong to in unit_write_numbered's text.
#define UNIT_NUMBERED_FILE "__simt_tokens"

typedef struct {
    const char *quoted_path; // the very pointer that its tokens have
    const char *path;
    const char *text;  // empty where the file cannot be read
    TokenList written; // the text's tokens, before preprocessing
    // The line from which a missing header came before it, or 0 if none did.
    uint32_t first_line_after_missing;
} UnitFile;

// A #define, wherever it was.
typedef struct {
    const char *name;
    const char *directive; // its line, or NULL once an #undef has followed
    const UnitFile *file;  // NULL for a system header
    uint32_t line;
} UnitMacro;

typedef struct {
    Arena *arena;
    TokenList tokens;
    LIST(UnitFile *) files; // the user's
    LIST(UnitMacro) macros;
    StringList missing_headers; // as their #include spells them
} Unit;

// Reads the output of `clang -E -dD -dI -MG`, which lists missing headers among the `dependencies`.
// `main_text` stands for the contents of the file at `main_path`.
void unit_read(Unit *unit, const char *text, const StringList *dependencies, const char *main_path,
               const char *main_text);
const UnitFile *unit_file_of(const Unit *unit, const Token *token);

// Source that compiles as the user's files would, with their places.
void unit_write(const Unit *unit, Text *text);
// The same with token N on line N + 1, so that a compiler's message tells exactly which token it is about.
void unit_write_numbered(const Unit *unit, Text *text);
