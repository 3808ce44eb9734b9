// Nothing here may change what a kernel that still runs computes. Each error is laid on one declaration:
//
// - A host function is repaired or removed. Device code cannot call it, so no kernel can tell.
// - A device function or a kernel with an error in its body keeps its signature, so that calls still choose
// it,
//   and gets a body that refuses any kernel that reaches it.
// - Anything else is removed. If uses of its name could then find something else, such as another overload,
// the
//   primary template or a constant of an outer scope, every mention of the name counts as an error in turn.
// - A class goes as a whole if its layout or what device code sees of it would change.
// - An error in just one instance of a template is laid on the code that asked for that instance.
#include "frontend/source/recovery/pruning.h"

#include <ctype.h>

#include "base/prefix.h"
#include "frontend/source/llvm_ir/rewrite.h"
#include "frontend/source/recovery/host_code.h"

// Clang reports an instance once, for its first user. After this many, the template itself takes the blame.
enum { MAX_BLAME_COUNT = 3 };

// One application of a list of errors.
typedef struct {
    Pruning *pruning;
    Arena *arena;
    TokenList *tokens;
    Outline outline;
    StringList templates, unknown; // as host_code_repair takes them
    const char **errors;           // for each token, or NULL
    bool may_be_misparsed;         // after an error outside a body, clang can misread the code that follows
} Round;

static const Token *token_at(const Round *round, uint32_t at) {
    return &round->tokens->items[at];
}

static const char *name_of(const Round *round, const Declaration *declaration) {
    uint32_t name = declaration->name == NO_TOKEN ? declaration->begin : declaration->name;
    const Token *token = token_at(round, name);
    return arena_format(round->arena, "%s%s%s", declaration->scope, token->text,
                        token_is(token, "operator") ? token[1].text : "");
}

static void omit(Round *round, OmissionKind kind, const char *name, const char *error) {
    LIST_EACH (omission, round->pruning->omissions) {
        if (omission->kind == kind && strcmp(omission->name, name) == 0)
            return;
    }
    LIST_PUSH(round->arena, round->pruning->omissions, (Omission){kind, name, error});
}

static void omit_declaration(Round *round, const Declaration *declaration, const char *error) {
    OmissionKind kind = declaration->is_kernel   ? OMITTED_KERNEL
                        : declaration->is_device ? OMITTED_DEVICE_CODE
                                                 : OMITTED_HOST_CODE;
    omit(round, kind, name_of(round, declaration), error);
}

static void mark(Round *round, uint32_t token, const char *error) {
    round->tokens->items[token].is_faulty = true;
    round->errors[token] = round->errors[token] ? round->errors[token] : error;
}

static bool is_host_function(const Declaration *declaration) {
    return declaration->is_function && !declaration->is_device;
}

// Lost names

static const LostName *find_lost(const Round *round, const Token *token) {
    const LostName *widest = NULL;
    LIST_EACH (lost, round->pruning->lost_names) {
        if (token_is(token, lost->name) && (!widest || lost->spread > widest->spread))
            widest = lost;
    }
    return widest;
}

static void lose_name(Round *round, uint32_t name, Spread spread, const char *error) {
    LIST_PUSH(round->arena, round->pruning->lost_names,
              (LostName){token_at(round, name)->text, error, spread});
}

static void mark_mentions(Round *round, const Declaration *declaration) {
    for (uint32_t at = declaration->begin; at < declaration->end; at++) {
        const Token *token = token_at(round, at);
        const LostName *lost = find_lost(round, token);
        if (!lost || (at && token_is_any(token - 1, ". ->")))
            continue;
        const Declaration *user = outline_find(&round->outline, at);
        if (lost->spread == SPREADS_EVERYWHERE || (is_host_function(user) && at > user->body) ||
            (lost->spread == SPREADS_AS_TYPE && token_is_word(token + 1)))
            mark(round, at, lost->error);
    }
}

// An operator is used without being named, so the classes that it is for go with it.
static void lose_operand_types(Round *round, const Declaration *function, const char *error) {
    uint32_t close = token_at(round, function->parameters)->partner;
    LIST_EACH (type, round->outline) {
        for (uint32_t at = function->parameters; (*type)->is_type && (*type)->name != NO_TOKEN && at < close;
             at++) {
            if (token_is(token_at(round, at), token_at(round, (*type)->name)->text))
                lose_name(round, at, SPREADS_EVERYWHERE, error);
        }
    }
}

static Spread spread_of(const Round *round, const Declaration *declaration, uint32_t name) {
    // An error at the name itself is a clash with another declaration of it.
    if (token_at(round, name)->is_faulty && (declaration->is_type || declaration->is_constant))
        return SPREADS_EVERYWHERE;
    if (declaration->is_template || (declaration->is_device && !declaration->is_kernel) ||
        (!declaration->is_global && (declaration->is_type || declaration->is_constant)))
        return SPREADS_EVERYWHERE;
    // A using-declaration may have brought in overloads.
    if (token_is(token_at(round, declaration->begin), "using") && token_is(token_at(round, name - 1), "::"))
        return SPREADS_EVERYWHERE;
    return declaration->is_type ? SPREADS_AS_TYPE : SPREADS_IN_HOST_CODE;
}

// Edits

static void settle(Round *round, Declaration *declaration) {
    LIST_EACH (inner, round->outline)
        (*inner)->is_settled |= (*inner)->begin >= declaration->begin && (*inner)->end <= declaration->end;
}

// An operator for a type that is gone already cannot have been chosen for any other.
static bool could_match_live_types(const Round *round, const Declaration *declaration, uint32_t fault) {
    const LostName *lost = find_lost(round, token_at(round, fault));
    return !lost || fault < declaration->parameters ||
           fault > token_at(round, declaration->parameters)->partner;
}

static void remove_declaration(Round *round, Declaration *declaration, uint32_t fault) {
    const char *error = round->errors[fault];
    bool is_separable = is_host_function(declaration) && !declaration->is_virtual;
    while (declaration->owner && !is_separable)
        declaration = declaration->owner;
    LIST_EACH (inner, round->outline) {
        if ((*inner)->is_kernel && (*inner)->begin >= declaration->begin && (*inner)->end <= declaration->end)
            omit_declaration(round, *inner, error);
    }
    omit_declaration(round, declaration, error);
    if (declaration->is_function && token_is(token_at(round, declaration->name), "operator")) {
        if (declaration->is_device && could_match_live_types(round, declaration, fault))
            lose_operand_types(round, declaration, error);
    } else if (!is_separable) {
        LIST_EACH (name, declaration->names)
            lose_name(round, *name, spread_of(round, declaration, *name), error);
    }
    tokens_replace(round->tokens, declaration->begin, declaration->end, NULL);
    settle(round, declaration);
}

// The body decides the type of an `auto` function and the value of a constexpr one, so those cannot keep
// theirs.
static bool replace_device_body(Round *round, const Declaration *function, const char *error) {
    if (token_at(round, function->body)->is_inserted ||
        tokens_find(round->tokens, function->specifiers, function->name, "auto constexpr consteval") <
            function->name)
        return false;
    Pruning *pruning = round->pruning;
    tokens_replace(round->tokens, function->body, function->end,
                   arena_format(round->arena, "{ __simt_error_%u(); }", pruning->stubs.count));
    LIST_PUSH(round->arena, pruning->stubs,
              (Omission){function->is_kernel ? OMITTED_KERNEL : OMITTED_DEVICE_CODE, name_of(round, function),
                         error});
    return true;
}

static bool is_in_capitals(const char *word) {
    while (*word && !islower((unsigned char)*word))
        word++;
    return !*word;
}

// An unknown macro before a function's name may stand for __device__.
static bool may_be_device_function(const Round *round, const Declaration *function, uint32_t fault) {
    for (uint32_t at = function->specifiers; at <= fault + 1 && at < function->name_begin; at++) {
        const Token *token = token_at(round, at);
        bool is_unknown = token_is_word(token) && strings_contain(&round->unknown, token->text);
        if (is_unknown && token_is_word(token + 1) &&
            (at + 1 < function->name_begin || (function->owner && is_in_capitals(token->text))))
            return true;
    }
    return false;
}

static void resolve(Round *round, Declaration *declaration, uint32_t fault) {
    bool is_in_body = declaration->is_function && declaration->body != NO_TOKEN && fault >= declaration->body;
    // An error in the instance that the user asked for ends the attempt.
    if (declaration->name != NO_TOKEN && token_is(token_at(round, declaration->name), LLVM_WANTED_KERNEL))
        round->pruning->fatal_error = round->errors[fault];
    if (is_host_function(declaration) && !is_in_body)
        declaration->is_device = may_be_device_function(round, declaration, fault);
    bool is_kept =
        is_host_function(declaration)
            ? host_code_repair(round->arena, round->tokens, declaration, &round->templates, &round->unknown)
            : is_in_body && replace_device_body(round, declaration, round->errors[fault]);
    if (!is_kept) {
        remove_declaration(round, declaration, fault);
        return;
    }
    omit_declaration(round, declaration, round->errors[fault]);
    declaration->is_settled = true;
}

static void resolve_marked(Round *round) {
    for (uint32_t at = 0; at < round->tokens->count; at++) {
        Declaration *declaration = token_at(round, at)->is_faulty ? outline_find(&round->outline, at) : NULL;
        if (declaration && !declaration->is_settled && round->errors[at])
            resolve(round, declaration, at);
    }
}

// Blame

static void note_unknown_name(Round *round, const Diagnostic *diagnostic) {
    const char *message = diagnostic->message, *quote = strchr(message, '\'');
    if (quote &&
        (starts_with(message, "use of undeclared identifier") || starts_with(message, "unknown type name")))
        strings_add_once(round->arena, &round->unknown,
                         arena_format(round->arena, "%.*s", (int)strcspn(quote + 1, "'"), quote + 1));
}

static bool is_instance_of(const char *instance, const char *name) {
    return starts_with(instance, name) && instance[strlen(name)] == '<';
}

static void omit_instances(Round *round, const Diagnostic *diagnostic, const char *error) {
    LIST_EACH (instance, diagnostic->instances) {
        LIST_EACH (kernel, round->outline) {
            if ((*kernel)->is_kernel && is_instance_of(*instance, name_of(round, *kernel)))
                omit(round, OMITTED_KERNEL, *instance, error);
        }
    }
}

static void blame(Round *round, const Diagnostic *diagnostic, const Declaration *declaration) {
    Token *token = &round->tokens->items[diagnostic->token];
    const LostName *lost = find_lost(round, token);
    const char *error =
        lost ? lost->error : diagnostic_format(round->pruning->unit, token, diagnostic->message);
    bool is_assertion = strstr(diagnostic->message, "static_assert failed") ||
                        strstr(diagnostic->message, "static assertion failed");
    if (diagnostic->requester != NO_TOKEN && !is_host_function(declaration) &&
        token->blame_count < MAX_BLAME_COUNT) {
        omit_instances(round, diagnostic, error);
        mark(round, diagnostic->requester, error);
        token->is_faulty = true;
    } else if (is_assertion && !declaration->is_function && !declaration->owner) {
        round->pruning->fatal_error = error;
    } else if (!declaration->is_device || !round->may_be_misparsed) {
        mark(round, diagnostic->token, error);
    }
}

static void blame_all(Round *round, const DiagnosticList *diagnostics) {
    const Declaration *last = NULL;
    uint32_t last_requester = NO_TOKEN;
    LIST_EACH (given, *diagnostics) {
        Diagnostic diagnostic = *given;
        const Declaration *declaration = outline_find(&round->outline, diagnostic.token);
        if (!declaration)
            continue;
        // Only the first of the errors in one instance comes with its notes.
        if (diagnostic.requester == NO_TOKEN && declaration == last)
            diagnostic.requester = last_requester;
        last = declaration;
        last_requester = diagnostic.requester;
        note_unknown_name(round, &diagnostic);
        blame(round, &diagnostic, declaration);
        round->may_be_misparsed |= !declaration->is_device && diagnostic.requester == NO_TOKEN &&
                                   (!declaration->is_function || diagnostic.token < declaration->body);
    }
    // A token that is marked without an error of its own has passed the blame on.
    for (uint32_t at = 0; at < round->tokens->count; at++) {
        Token *token = &round->tokens->items[at];
        token->blame_count += token->is_faulty && !round->errors[at];
        token->is_faulty = round->errors[at] != NULL;
    }
}

static Round begin_round(Pruning *pruning) {
    Unit *unit = pruning->unit;
    Round round = {.pruning = pruning,
                   .arena = unit->arena,
                   .tokens = &unit->tokens,
                   .outline = outline_of(unit->arena, &unit->tokens),
                   .errors = ARENA_NEW(unit->arena, const char *, unit->tokens.count)};
    LIST_EACH (each, round.outline) {
        const Declaration *declaration = *each;
        bool is_template = declaration->is_template && declaration->name != NO_TOKEN;
        if (is_template && (declaration->is_kernel || !declaration->is_device))
            strings_add_once(round.arena, &round.templates, token_at(&round, declaration->name)->text);
    }
    return round;
}

static bool finish_round(Round *round, bool *has_edits) {
    resolve_marked(round);
    *has_edits = tokens_apply_edits(round->arena, round->tokens);
    return !round->pruning->fatal_error && tokens_match_brackets(round->tokens);
}

bool pruning_apply(Pruning *pruning, const DiagnosticList *diagnostics) {
    Round round = begin_round(pruning);
    blame_all(&round, diagnostics);
    bool has_edits = false;
    if (!finish_round(&round, &has_edits) || !has_edits)
        return false;
    // Each pass removes mentions, so this ends.
    while (has_edits) {
        round = begin_round(pruning);
        LIST_EACH (declaration, round.outline) {
            if (!(*declaration)->owner)
                mark_mentions(&round, *declaration);
        }
        if (!finish_round(&round, &has_edits))
            return false;
    }
    return true;
}
