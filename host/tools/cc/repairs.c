// Each repair starts from an error and the token that it points at, so code that clang accepts is never
// touched. A repair adds no line, which keeps the line numbers of messages and findings true.
#include "host/tools/cc/repairs.h"

#include <stdlib.h>

#include "base/bits.h"
#include "base/file.h"
#include "base/prefix.h"
#include "frontend/source/recovery/tokens.h"
#include "frontend/source/source.h"

typedef struct RepairedFile {
    const char *path, *text;
    const char *copy; // NULL until it is changed
    TokenList tokens; // of the text, in the round at hand
} RepairedFile;

typedef struct {
    RepairedFile *file; // NULL where the diagnostic is at no token that can be read
    uint32_t at;
    const char *message; // "error: ..." or "note: ..."
} Diagnostic;

static const Token *token_at(const TokenList *tokens, int64_t at) {
    static const Token none = {.text = ""};
    return at >= 0 && at < tokens->count ? &tokens->items[at] : &none;
}

static bool is(const TokenList *tokens, int64_t at, const char *words) {
    return token_is_any(token_at(tokens, at), words);
}

static void replace(TokenList *tokens, uint32_t at, const char *text) {
    tokens->items[at].insertion = text;
    tokens->items[at].is_dropped = true;
}

// The token that closes a bracket, or the number of tokens.
static uint32_t find_closer(const TokenList *tokens, uint32_t at, const char *opener, const char *closer) {
    for (int depth = 0; at < tokens->count; at++) {
        depth += is(tokens, at, opener) - is(tokens, at, closer);
        if (!depth)
            break;
    }
    return at;
}

// The repairs

// `kernel << <grid, block>> >(...)`, as Visual Studio formats a launch. All in the file are joined at once.
static void join_chevrons(TokenList *tokens) {
    for (uint32_t i = 0; i + 1 < tokens->count; i++) {
        if (!is(tokens, i, "<<") || !is(tokens, i + 1, "<") || is(tokens, (int64_t)i - 1, "operator"))
            continue;
        replace(tokens, i, "<<<");
        replace(tokens, i + 1, "");
        while (i < tokens->count && !is(tokens, i, "; >>>") &&
               !(is(tokens, i, ">>") && is(tokens, i + 1, ">") && is(tokens, i + 2, "(")))
            i++;
        if (is(tokens, i, ">>")) {
            replace(tokens, i, ">>>");
            replace(tokens, i + 1, "");
        }
    }
}

// `kernel<<<{4, 4}, 32>>>`.
static bool is_launch_size(const TokenList *tokens, uint32_t at) {
    int64_t before = (int64_t)at - 1;
    while (before >= 0 && !is(tokens, before, "<<< >>> ;"))
        before--;
    return is(tokens, at, "{") && is(tokens, (int64_t)at - 1, "<<< ,") && is(tokens, before, "<<<");
}

static void repair_expression(TokenList *tokens, uint32_t at) {
    if (is_launch_size(tokens, at))
        tokens->items[at].insertion = "dim3";
    else if (is(tokens, at, "< >"))
        join_chevrons(tokens);
}

// To nvcc a function has the qualifiers of all its declarations together, and to clang each set of them makes
// another function. The qualifiers go just before the name, with its classes.
static void add_qualifiers(TokenList *tokens, uint32_t name, const char *qualifiers) {
    int64_t at = name - is(tokens, (int64_t)name - 1, "~");
    while (is(tokens, at - 1, "::")) {
        int depth = 0;
        for (at -= 2; at >= 0 && (depth += is(tokens, at, ">") + 2 * is(tokens, at, ">>")) > 0; at--)
            depth -= is(tokens, at, "<");
    }
    if (at >= 0 && !is(tokens, at - 1, "__simt_declared"))
        tokens->items[at].insertion = qualifiers;
}

// `int row[n] = {0};`
static void repair_array(Arena *arena, TokenList *tokens, uint32_t name) {
    uint32_t first = name + 1;
    while (is(tokens, first, "["))
        first = find_closer(tokens, first, "[", "]") + 1;
    uint32_t end = first + is(tokens, first, "=");
    while (is(tokens, end, "{ } 0 0.0 0.0f 0.f 0. false NULL nullptr '\\0'"))
        end++;
    if (end < first + 2 || !is(tokens, end, ";"))
        return;
    for (uint32_t i = first; i < end; i++)
        replace(tokens, i, "");
    const char *array = tokens->items[name].text;
    replace(tokens, first, arena_format(arena, "; __builtin_memset(%s, 0, sizeof %s)", array, array));
}

// GCC counts a pointer to void in bytes; see __simt_bytes in simt/simt.cuh.
static void repair_void_pointer(Arena *arena, TokenList *tokens, uint32_t at) {
    const char *sign = tokens->items[at].text;
    if (is(tokens, at, "+ -") && !is(tokens, at + 1, "__simt_bytes"))
        replace(tokens, at, arena_format(arena, "+ __simt_bytes() %s", sign));
    else if (is(tokens, at, "+= -=") && !is(tokens, at + 1, "__simt_bytes"))
        replace(tokens, at, arena_format(arena, "%s __simt_bytes() +", sign));
}

// nvcc ignores a `#pragma unroll` that has no loop after it, or a count below 1.
static void drop_pragma(TokenList *tokens, uint32_t at) {
    int64_t unroll = (int64_t)at - 1;
    while (unroll > 0 && token_at(tokens, unroll - 1)->line == token_at(tokens, unroll)->line &&
           !is(tokens, unroll, "unroll"))
        unroll--;
    if (is(tokens, unroll, "unroll") && is(tokens, unroll - 2, "#"))
        tokens->items[unroll - 2].insertion = "//";
}

// A `__shared__` object whose type has a constructor; see __simt_shared_object in simt/simt.cuh.
static void repair_shared_object(TokenList *tokens, uint32_t name) {
    int64_t at = name;
    while (at >= 0 && !is(tokens, at, "__shared__ ; { }"))
        at--;
    if (is(tokens, at, "__shared__"))
        replace(tokens, (uint32_t)at, "__simt_shared_object");
}

// `note` is the diagnostic that follows.
static void repair(Arena *arena, Diagnostic error, Diagnostic note) {
    static const char both[] = "__host__ __device__ __simt_declared ";
    TokenList *tokens = &error.file->tokens;
    const char *message = error.message;
    if (starts_with(message, "error: expected expression")) {
        repair_expression(tokens, error.at);
    } else if (strstr(message, " cannot overload __") && !strstr(message, "__global__") && note.file) {
        add_qualifiers(tokens, error.at, both);
        add_qualifiers(&note.file->tokens, note.at, both);
    } else if (starts_with(message, "error: out-of-line definition of ")) {
        add_qualifiers(tokens, error.at, "__device__ __simt_declared ");
    } else if (starts_with(message, "error: variable-sized object may not be initialized")) {
        repair_array(arena, tokens, error.at - is(tokens, (int64_t)error.at - 1, "[") * 2);
    } else if (starts_with(message, "error: initialization is not supported for __shared__")) {
        repair_shared_object(tokens, error.at);
    } else if (strstr(message, "attribute list cannot appear here") && is(tokens, error.at, "alignas")) {
        replace(tokens, error.at, "_Alignas"); // which may follow __shared__
    } else if (strstr(message, "arithmetic on a pointer to void")) {
        repair_void_pointer(arena, tokens, error.at);
    } else if (strstr(message, "loop to follow '#pragma unroll") || strstr(message, "'; must be positive")) {
        drop_pragma(tokens, error.at);
    }
}

// Files

static RepairedFile *open_file(Repairs *repairs, const char *path) {
    LIST_EACH (known, repairs->files) {
        if (strcmp((*known)->path, path) == 0)
            return *known;
    }
    Text text = {0};
    RepairedFile *file = ARENA_NEW(&repairs->arena, RepairedFile, 1);
    bool is_read = !strchr(path, ';') && file_read(path, SOURCE_MAX_BYTES, &text, &(Error){0});
    *file = (RepairedFile){.path = path,
                           .text = arena_string(&repairs->arena, is_read ? text_string(&text) : "")};
    text_release(&text);
    LIST_PUSH(&repairs->arena, repairs->files, file);
    return file;
}

// "PATH:LINE:COLUMN: MESSAGE". The message is NULL for any other line.
static Diagnostic read_diagnostic(Repairs *repairs, char *text) {
    char *message = strstr(text, ": error: ");
    message = message ? message : strstr(text, ": note: ");
    if (!message)
        return (Diagnostic){0};
    Diagnostic diagnostic = {.message = message + 2};
    *message = '\0';
    char *column = strrchr(text, ':'), *line = column ? memrchr(text, ':', (size_t)(column - text)) : NULL;
    if (!line)
        return diagnostic;
    *line = '\0';
    RepairedFile *file = open_file(repairs, text);
    if (!file->tokens.count)
        tokens_scan(&repairs->arena, file->text, &file->tokens);
    unsigned long line_number = strtoul(line + 1, NULL, 10), column_number = strtoul(column + 1, NULL, 10);
    LIST_EACH (token, file->tokens) {
        if (token->line == line_number && token->column <= column_number)
            diagnostic = (Diagnostic){file, (uint32_t)(token - file->tokens.items), diagnostic.message};
    }
    return diagnostic;
}

static bool apply_edits(Repairs *repairs, RepairedFile *file) {
    Text text = {0};
    const char *copied = file->text, *line_start = file->text;
    uint32_t line = 1;
    LIST_EACH (token, file->tokens) {
        for (; line < token->line; line++)
            line_start = strchr(line_start, '\n') + 1;
        if (!token->insertion)
            continue;
        const char *start = line_start + token->column - 1;
        text_format(&text, "%.*s%s", (int)(start - copied), copied, token->insertion);
        copied = start + (token->is_dropped ? strlen(token->text) : 0);
    }
    file->tokens = (TokenList){0};
    if (!text.length)
        return false;
    text_format(&text, "%s", copied);
    file->text = arena_string(&repairs->arena, text.bytes);
    if (!file->copy) {
        file->copy = arena_format(&repairs->arena, "%s.repaired-%u", repairs->stem, repairs->remaps.count);
        LIST_PUSH(&repairs->arena, repairs->remaps,
                  arena_format(&repairs->arena, "%s;%s", file->path, file->copy));
    }
    bool is_written = file_write(file->copy, text.bytes, text.length, &(Error){0});
    text_release(&text);
    return is_written;
}

bool repairs_apply(Repairs *repairs, const char *log) {
    LIST(Diagnostic) diagnostics = {0};
    for (char *rest = arena_string(&repairs->arena, log), *line; (line = strsep(&rest, "\n"));) {
        Diagnostic diagnostic = read_diagnostic(repairs, line);
        // What a macro holds is repaired in the macro.
        if (diagnostic.message && diagnostics.count &&
            starts_with(diagnostic.message, "note: expanded from macro"))
            LIST_LAST(diagnostics) =
                (Diagnostic){diagnostic.file, diagnostic.at, LIST_LAST(diagnostics).message};
        else if (diagnostic.message)
            LIST_PUSH(&repairs->arena, diagnostics, diagnostic);
    }
    for (uint32_t i = 0; i < diagnostics.count; i++) {
        if (diagnostics.items[i].file && starts_with(diagnostics.items[i].message, "error: "))
            repair(&repairs->arena, diagnostics.items[i],
                   i + 1 < diagnostics.count ? diagnostics.items[i + 1] : (Diagnostic){0});
    }
    bool has_changed = false;
    LIST_EACH (file, repairs->files)
        has_changed |= apply_edits(repairs, *file);
    return has_changed;
}
