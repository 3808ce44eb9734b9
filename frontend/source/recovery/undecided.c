#include "frontend/source/recovery/undecided.h"

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/source/recovery/outline.h"

enum { MAX_MACRO_DEPTH = 4 };

// How the headers of well-known libraries start. Any other header may define any macro.
static const char *const libraries[] = {
    "torch/", "ATen/",  "c10/",  "pybind11/", "Python.h", "thrust/",  "cub/",    "cute/",   "cutlass/",
    "cuda/",  "cublas", "cudnn", "cufft",     "cusparse", "cusolver", "cuda_gl", "cuda_fp", "nvrtc",
    "nvtx3/", "nccl.h", "npp",   "mpi.h",     "GL/",      "GLFW/",    "opencv",  "boost/",  "helper_"};
// How the macros that those libraries define start.
static const char *const library_macros[] = {"TORCH", "AT_", "C10",  "PY", "THRUST", "CU",    "NV",    "NCCL",
                                             "NPP",   "MPI", "OMPI", "GL", "CV_",    "BOOST", "HELPER"};

static bool starts_with_any(const char *name, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (starts_with(name, starts[i]))
            return true;
    }
    return false;
}

static const char *header_that_may_define(const Unit *unit, const char *macro) {
    LIST_EACH (header, unit->missing_headers) {
        if (!starts_with_any(*header, libraries, COUNT_OF(libraries)) ||
            starts_with_any(macro, library_macros, COUNT_OF(library_macros)))
            return *header;
    }
    return NULL;
}

// Whether the macro had no definition where this line tests it. A definition further down the same file is a
// default, as in `#ifndef TILE`, unless it has no value, as the guard of a header has none. Without a file,
// any definition counts.
static bool was_undefined(const Unit *unit, const UnitFile *file, const Token *name) {
    LIST_EACH (macro, unit->macros) {
        if (token_is(name, macro->name) && (!file || macro->file != file || macro->line < name->line))
            return false;
    }
    if (!file)
        return true;
    size_t left = (size_t)(file->written.items + file->written.count - name);
    return left < 5 || !token_is(name + 2, "define") || !token_is(name + 3, name->text) ||
           name[4].line == name[3].line;
}

// Names that start with an underscore belong to the compiler and the system.
static bool could_be_set_by_header(const Token *token) {
    return token_is_word(token) && *token->text != '_' &&
           !token_is_any(token, "defined true false and or not WIN32 WIN64 NDEBUG");
}

static bool is_directive(const UnitFile *file, const Token *token, const char *names) {
    return token > file->written.items && token_is(token - 1, "#") && token_is_any(token, names);
}

// The #endif of the condition that holds this token; NULL if a directive on the way has effects beyond it.
static const Token *end_of_plain_branches(const UnitFile *file, const Token *token) {
    for (unsigned depth = 1; token < file->written.items + file->written.count; token++) {
        if (is_directive(file, token, "define undef include"))
            break;
        depth += is_directive(file, token, "if ifdef ifndef");
        if (is_directive(file, token, "endif") && !--depth)
            return token;
    }
    return NULL;
}

// The function whose body holds all of these lines, or NULL.
static const Declaration *function_around(const Unit *unit, const Outline *outline, const UnitFile *file,
                                          uint32_t first_line, uint32_t last_line) {
    LIST_EACH (each, *outline) {
        if (!(*each)->is_function || (*each)->body == NO_TOKEN)
            continue;
        const Token *open = &unit->tokens.items[(*each)->body],
                    *close = &unit->tokens.items[(*each)->end - 1];
        if (open->file == file->quoted_path && close->file == open->file && open->line < first_line &&
            close->line > last_line)
            return *each;
    }
    return NULL;
}

typedef struct {
    const Unit *unit;
    const StringList *options;
    Outline outline;
    DiagnosticList *in_device_code;
} Search;

static const char *find_undecided(const Search *search, const UnitFile *file, const Token *name,
                                  unsigned depth);

// After `#define FAST USE_X`, a test of FAST's value is one of USE_X's. A macro with parameters is not
// followed.
static const char *find_in_definition(const Search *search, const UnitMacro *macro, unsigned depth) {
    const Token *name = NULL;
    LIST_EACH (token, macro->file->written) {
        if (token->line != macro->line)
            continue;
        if (name && token_is(token, "(") && token->column == name->column + strlen(name->text))
            break;
        const char *found = name ? find_undecided(search, macro->file, token, depth + 1) : NULL;
        if (found)
            return found;
        name = !name && token_is(token, macro->name) ? token : name;
    }
    return NULL;
}

// The undefined macro that this word of a condition depends on, if a missing header may define it; otherwise
// NULL.
static const char *find_undecided(const Search *search, const UnitFile *file, const Token *name,
                                  unsigned depth) {
    const Unit *unit = search->unit;
    if (!could_be_set_by_header(name) ||
        strings_contain(search->options, arena_format(unit->arena, "-U%s", name->text)))
        return NULL;
    if (was_undefined(unit, depth ? NULL : file, name))
        return header_that_may_define(unit, name->text) ? name->text : NULL;
    if (depth == MAX_MACRO_DEPTH || token_is_any(name - 1, "ifdef ifndef defined") ||
        token_is(name - 2, "defined"))
        return NULL;
    LIST_EACH (macro, unit->macros) {
        const char *found =
            macro->file && token_is(name, macro->name) ? find_in_definition(search, macro, depth) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const char *judge_macro(const Search *search, const UnitFile *file, const Token *name) {
    const Unit *unit = search->unit;
    const char *macro = find_undecided(search, file, name, 0);
    if (!macro)
        return NULL;
    const char *message = arena_format(
        unit->arena, "'%s' may be meant to define %s; if it is not, say so with --build-options -U%s",
        header_that_may_define(unit, macro), macro, macro);
    const Token *end = end_of_plain_branches(file, name);
    const Declaration *function =
        end ? function_around(unit, &search->outline, file, name->line, end->line) : NULL;
    Token place = {.file = file->quoted_path, .line = name->line, .column = name->column};
    if (!function)
        return diagnostic_format(unit, &place, message);
    if (function->is_device)
        LIST_PUSH(unit->arena, *search->in_device_code,
                  (Diagnostic){.message = message, .token = function->body, .requester = NO_TOKEN});
    return NULL;
}

static const char *search_file(const Search *search, const UnitFile *file) {
    uint32_t condition_line = 0;
    LIST_EACH (token, file->written) {
        const char *error = NULL;
        if (is_directive(file, token, "if ifdef ifndef elif"))
            condition_line = token->line;
        else if (token->line == condition_line && token_is_any(token, "\\ __has_include"))
            condition_line = token_is(token, "\\") ? condition_line + 1 : 0;
        else if (token->line == condition_line && token->line >= file->first_line_after_missing)
            error = judge_macro(search, file, token);
        if (error)
            return error;
    }
    return NULL;
}

const char *undecided_find(const Unit *unit, const StringList *options, DiagnosticList *in_device_code) {
    Search search = {unit, options, outline_of(unit->arena, &unit->tokens), in_device_code};
    LIST_EACH (file, unit->files) {
        const char *error = (*file)->first_line_after_missing ? search_file(&search, *file) : NULL;
        if (error)
            return error;
    }
    return NULL;
}
