#include "frontend/source/recovery/summary.h"

enum { MAX_NAMES = 4 };

static const char *join(Arena *arena, const StringList *names, uint32_t most) {
    const char *joined = "";
    for (uint32_t i = 0; i < names->count && i < most; i++)
        joined = arena_format(arena, "%s%s%s", joined, i ? ", " : "", names->items[i]);
    return names->count > most ? arena_format(arena, "%s and %u more", joined, names->count - most) : joined;
}

const char *summary_error(const Unit *unit, const char *error) {
    const StringList *missing = &unit->missing_headers;
    if (!missing->count)
        return error;
    return arena_format(unit->arena, "%s\nIt may need %s that cannot be found: %s. -I FOLDER says where to look.", error,
                        missing->count == 1 ? "a header" : "headers", join(unit->arena, missing, UINT32_MAX));
}

const char *summary_refusal(const Unit *unit, const Omission *omission) {
    return arena_format(unit->arena,
                        omission->kind == OMITTED_KERNEL ? "the kernel %s does not compile:\n%s"
                                                         : "the kernel uses %s, which does not compile:\n%s",
                        omission->name, summary_error(unit, omission->error));
}

// Whether the macro had no definition where this line tests it. A definition further down the same file is a
// default, as in `#ifndef TILE`, unless it has no value, as the guard of a header has none.
static bool was_undefined(const Unit *unit, const UnitFile *file, const Token *name) {
    LIST_EACH (macro, unit->macros) {
        if (token_is(name, macro->name) && (macro->file != file || macro->line < name->line))
            return false;
    }
    size_t left = (size_t)(file->written.items + file->written.count - name);
    return left < 5 || !token_is(name + 2, "define") || !token_is(name + 3, name->text) || name[4].line == name[3].line;
}

// Names that start with an underscore belong to the compiler and the system.
static bool could_be_set_by_header(const Token *token) {
    return token_is_word(token) && *token->text != '_' &&
           !token_is_any(token, "defined true false and or not WIN32 WIN64 NDEBUG");
}

static void find_undecided_macros(const Unit *unit, const UnitFile *file, StringList *names, StringList *places) {
    uint32_t condition_line = 0;
    LIST_EACH (token, file->written) {
        if (token > file->written.items && token_is(token - 1, "#") && token_is_any(token, "if ifdef ifndef elif")) {
            condition_line = token->line;
        } else if (token->line == condition_line && token_is_any(token, "\\ __has_include")) {
            condition_line = token_is(token, "\\") ? condition_line + 1 : 0;
        } else if (token->line == condition_line && token->line >= file->first_line_after_missing &&
                   could_be_set_by_header(token) && !strings_contain(names, token->text) &&
                   was_undefined(unit, file, token)) {
            LIST_PUSH(unit->arena, *names, token->text);
            LIST_PUSH(unit->arena, *places, arena_format(unit->arena, "%s (%s:%u)", token->text, file->path, token->line));
        }
    }
}

static void describe_missing_headers(const Unit *unit, StringList *clauses) {
    Arena *arena = unit->arena;
    StringList names = {0}, places = {0};
    LIST_EACH (file, unit->files) {
        if ((*file)->first_line_after_missing)
            find_undecided_macros(unit, *file, &names, &places);
    }
    const char *headers = join(arena, &unit->missing_headers, MAX_NAMES);
    LIST_PUSH(arena, *clauses,
              arena_format(arena, "%s, which cannot be found%s%s", headers, places.count ? " and may be meant to define " : "",
                           join(arena, &places, 2 * MAX_NAMES)));
}

static void describe_omissions(const Pruning *pruning, bool of_host, StringList *clauses) {
    Arena *arena = pruning->unit->arena;
    StringList names = {0};
    const char *error = NULL;
    LIST_EACH (omission, pruning->omissions) {
        if ((omission->kind == OMITTED_HOST_CODE) != of_host)
            continue;
        strings_add_once(arena, &names, omission->name);
        error = error ? error : omission->error;
    }
    // With a header missing, the errors of host code need no explaining.
    if (error && of_host && pruning->unit->missing_headers.count)
        LIST_PUSH(arena, *clauses, arena_format(arena, "host code in %s", join(arena, &names, MAX_NAMES)));
    else if (error)
        LIST_PUSH(arena, *clauses,
                  arena_format(arena, "%s code in %s (%.*s)", of_host ? "host" : "device", join(arena, &names, MAX_NAMES),
                               (int)strcspn(error, "\n"), error));
}

void summary_note(const Pruning *pruning, const char *path, Text *text) {
    StringList clauses = {0};
    if (pruning->unit->missing_headers.count)
        describe_missing_headers(pruning->unit, &clauses);
    describe_omissions(pruning, true, &clauses);
    describe_omissions(pruning, false, &clauses);
    text_format(text, "note: left out of %s", path);
    LIST_EACH (clause, clauses)
        text_format(text, "%s %s", clause == clauses.items ? ":" : ";", *clause);
    text_format(text, "\n");
}
