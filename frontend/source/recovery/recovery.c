// When the plain compilation fails, the file is preprocessed with its missing headers passed over. Then clang
// checks the result, pruning.c removes what it objects to, and so on until it objects to nothing. What
// remains is compiled in the usual way, with the places that it has in the user's files. If that leaves no
// kernel, or makes no progress, the user gets the compiler's errors. A file with a shift that clang would
// make poison of, with __int128, or with asm in nvcc's dialect takes the same path, since its tokens must be
// edited too.
#include "frontend/source/recovery/recovery.h"

#include <ctype.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "frontend/source/cccl.h"
#include "frontend/source/recovery/asm_statements.h"
#include "frontend/source/recovery/host_code.h"
#include "frontend/source/recovery/int128.h"
#include "frontend/source/recovery/shared_objects.h"
#include "frontend/source/recovery/shift_counts.h"
#include "frontend/source/recovery/summary.h"
#include "frontend/source/recovery/undecided.h"

enum { MAX_ROUNDS = 24 };

typedef struct {
    const Compilation *compilation;
    RecoveryPlanner *plan;
} Context;

typedef struct {
    const Context *context;
    Recipe *plain;
    Arena *arena; // the plain recipe's
    Unit unit;
    Pruning pruning;
    bool has_int128, has_corrected_asm, has_cub;
} Recovery;

// A trial is a compilation of tokens that no check has seen.
typedef enum { STAGE_PREPROCESS, STAGE_CHECK, STAGE_TRIAL, STAGE_COMPILE } Stage;

// -MG passes over missing headers. The warnings that are turned off are those that clang holds back within
// macros, which it can no longer see.
static void plan_stage(Recipe *recipe, Stage stage) {
    uint32_t step_count = recipe->steps.count;
    recipe->steps.count = 1; // so that the arguments go to clang
    if (stage == STAGE_PREPROCESS)
        RECIPE_ADD(recipe, "-E", "-dD", "-dI", "-Xclang", "-MG", "-w");
    else
        RECIPE_ADD(recipe, "-fno-caret-diagnostics", "-Wno-parentheses-equality", "-Wno-unused-value",
                   "-Wno-tautological-compare", "-Wno-constant-logical-operand", "-Wno-gnu-line-marker");
    if (stage == STAGE_CHECK)
        RECIPE_ADD(recipe, "-fsyntax-only", "-ferror-limit=0", "-ftemplate-backtrace-limit=0",
                   "-fno-spell-checking");
    // The shifts are corrected by now, and their warnings may have been turned on against the user's wish.
    if (stage == STAGE_COMPILE)
        RECIPE_ADD(recipe, "-Wno-shift-count-overflow", "-Wno-shift-count-negative");
    if (stage >= STAGE_TRIAL)
        recipe->steps.count = step_count;
}

static void copy_strings(Arena *arena, const StringList *from, StringList *to) {
    *to = (StringList){0};
    LIST_EACH (string, *from)
        LIST_PUSH(arena, *to, arena_string(arena, *string));
}

// `inputs` may be NULL.
static bool run_stage(const Recovery *recovery, const Compilation *compilation, Stage stage,
                      SourceOutput *output, RecipeInputs *inputs, Error *error) {
    Recipe recipe = {.name = recovery->plain->name, .has_deep_calls = recovery->has_cub};
    RecipeInputs found = {0};
    memcpy(recipe.tool_paths, recovery->plain->tool_paths, sizeof recipe.tool_paths);
    copy_strings(&recipe.arena, &recovery->plain->include_folders, &recipe.include_folders);
    bool is_made = recovery->context->plan(compilation, stage != STAGE_PREPROCESS, &recipe, error);
    if (is_made) {
        plan_stage(&recipe, stage);
        is_made = recipe_run_steps(&recipe, output, &found, error);
    }
    if (inputs) {
        copy_strings(recovery->arena, &found.headers, &inputs->headers);
        copy_strings(recovery->arena, &found.system_folders, &inputs->system_folders);
    }
    arena_release(&recipe.arena);
    return is_made;
}

// Preprocessing

// What comes in place of a missing header, by how its name starts. NVIDIA's libraries bring the half types
// along.
static const struct {
    const char *start, *option;
} stand_ins[] = {
    {"", "--include=simt/stand_in.cuh"},   {"torch/", "--include=simt/torch.cuh"},
    {"ATen/", "--include=simt/torch.cuh"}, {"c10/", "--include=simt/torch.cuh"},
    {"cu", "--include=cuda_fp16.h"},       {"cu", "--include=cuda_bf16.h"},
};

static bool preprocess(Recovery *recovery, const Compilation *compilation, RecipeInputs *inputs,
                       Error *error) {
    SourceOutput output = {0};
    bool is_made = run_stage(recovery, compilation, STAGE_PREPROCESS, &output, inputs, error);
    recovery->unit = (Unit){.arena = recovery->arena};
    Text corrected = {0};
    recovery->has_corrected_asm = asm_statements_correct(text_string(&output.code), &corrected);
    if (is_made)
        unit_read(&recovery->unit, text_string(&corrected), &inputs->headers, compilation->request->path,
                  text_string(&compilation->text));
    text_release(&corrected);
    source_output_release(&output);
    return is_made;
}

// Clang lists a missing header as though it had read it.
static void separate_missing(const Recovery *recovery, RecipeInputs *inputs) {
    StringList listed = inputs->headers;
    inputs->headers = (StringList){0};
    inputs->missing_headers = recovery->unit.missing_headers;
    LIST_EACH (header, listed) {
        if (!strings_contain(&inputs->missing_headers, *header))
            LIST_PUSH(recovery->arena, inputs->headers, *header);
    }
}

static bool read_unit(Recovery *recovery, bool wants_stand_ins, RecipeInputs *inputs, Error *error) {
    const Compilation *given = recovery->context->compilation;
    if (!preprocess(recovery, given, inputs, error))
        return false;
    Compilation compilation = *given;
    copy_strings(recovery->arena, &given->options, &compilation.options);
    LIST_EACH (header, recovery->unit.missing_headers) {
        for (size_t i = 0; wants_stand_ins && i < COUNT_OF(stand_ins); i++) {
            if (starts_with(*header, stand_ins[i].start))
                strings_add_once(recovery->arena, &compilation.options, stand_ins[i].option);
        }
    }
    recovery->has_int128 = int128_is_used(&recovery->unit);
    if (recovery->has_int128)
        LIST_PUSH(recovery->arena, compilation.options, INT128_HEADER_OPTION);
    if (compilation.options.count > given->options.count &&
        !preprocess(recovery, &compilation, inputs, error))
        return false;
    int128_rewrite(&recovery->unit);
    separate_missing(recovery, inputs);
    LIST_EACH (header, inputs->headers)
        recovery->has_cub |= strstr(*header, "cub/util_") != NULL;
    return true;
}

// Compiling what remains

// The frontend refuses a kernel that calls such a symbol, with the rest of its name as the message.
static void write_prelude(const Recovery *recovery, Text *text) {
    text_format(text, "# 1 \"<built-in>\" 3\n" HOST_CODE_PRELUDE);
    for (uint32_t i = 0; i < recovery->pruning.stubs.count; i++) {
        text_format(
            text,
            "__attribute__((host, device, noreturn)) void __simt_error_%u() __asm__(\"__simt_error:", i);
        const char *message = summary_refusal(&recovery->unit, &recovery->pruning.stubs.items[i]);
        for (const unsigned char *letter = (const unsigned char *)message; *letter; letter++)
            text_format(text, iscntrl(*letter) || strchr("\"\\?", *letter) ? "\\%03o" : "%c", *letter);
        text_format(text, "\");\n");
    }
}

static bool compile_unit(const Recovery *recovery, Stage stage, SourceOutput *output, Error *error) {
    const Compilation *given = recovery->context->compilation;
    SourceRequest request = {.path = given->request->path,
                             .text = "",
                             .entry = cccl_owns_kernel(given->request->entry) ? given->request->entry : NULL,
                             .optimize = given->request->optimize};
    Compilation compilation = {.request = &request,
                               .language = given->language,
                               .is_for_fatbin = given->is_for_fatbin,
                               .unit = given->unit};
    LIST_EACH (option, given->options) {
        if (!starts_with(*option, "-D") && !starts_with(*option, "--include="))
            LIST_PUSH(recovery->arena, compilation.options, *option);
    }
    write_prelude(recovery, &compilation.text);
    (stage == STAGE_CHECK ? unit_write_numbered : unit_write)(&recovery->unit, &compilation.text);
    bool is_made = run_stage(recovery, &compilation, stage, output, NULL, error);
    text_release(&compilation.text);
    return is_made;
}

// Returns what clang said.
static const char *check(const Recovery *recovery) {
    SourceOutput output = {0};
    Error ignored; // a check makes no file, and whatever else is wrong shows again in the real compilation
    (void)compile_unit(recovery, STAGE_CHECK, &output, &ignored);
    const char *log = arena_string(recovery->arena, text_string(&output.log));
    source_output_release(&output);
    return log;
}

static bool prune(Recovery *recovery) {
    Unit *unit = &recovery->unit;
    recovery->pruning = (Pruning){.unit = unit};
    DiagnosticList undecided = {0};
    recovery->pruning.fatal_error =
        undecided_find(unit, &recovery->context->compilation->options, &undecided);
    if (recovery->pruning.fatal_error || (undecided.count && !pruning_apply(&recovery->pruning, &undecided)))
        return false;
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        const char *log = check(recovery);
        if (shift_counts_rewrite(unit, log) || shared_objects_rewrite(unit, log))
            continue;
        DiagnosticList diagnostics = diagnostics_read(unit, log);
        if (!diagnostics.count)
            return round || recovery->has_int128 || recovery->has_corrected_asm ||
                   unit->missing_headers.count || !recovery->plain->is_rejected;
        if (!pruning_apply(&recovery->pruning, &diagnostics))
            return false;
    }
    return false;
}

// A file without any kernel is told so, unless the plain compilation's errors may be the reason.
static bool is_worth_compiling(const Recovery *recovery) {
    const TokenList *tokens = &recovery->unit.tokens;
    bool has_lost_kernel = false;
    LIST_EACH (omission, recovery->pruning.omissions)
        has_lost_kernel |= omission->kind == OMITTED_KERNEL;
    if (recovery->has_corrected_asm && !has_lost_kernel)
        return true;
    Outline outline = outline_of(recovery->arena, tokens);
    LIST_EACH (kernel, outline) {
        if ((*kernel)->is_kernel && (*kernel)->body != NO_TOKEN &&
            !tokens->items[(*kernel)->body].is_inserted)
            return true;
    }
    return false;
}

// The plain compilation's errors are the best account of what is wrong, unless a missing header cut them
// short or they may be about other code.
static bool report_failure(const Recovery *recovery, Error *error) {
    const Pruning *pruning = &recovery->pruning;
    const char *cause = pruning->fatal_error;
    bool concerns_host = false;
    LIST_EACH (omission, pruning->omissions) {
        concerns_host |= omission->kind == OMITTED_HOST_CODE;
        cause = !cause && omission->kind == OMITTED_KERNEL ? omission->error : cause;
    }
    if (cause && (concerns_host || recovery->has_corrected_asm || recovery->unit.missing_headers.count))
        error_set_as(error, ERROR_COMPILE, "%s does not compile:\n%s", recovery->plain->name,
                     summary_error(&recovery->unit, cause));
    return false;
}

static void list_left_out(const Recovery *recovery, Text *left_out) {
    LIST_EACH (omission, recovery->pruning.omissions) {
        if (omission->kind != OMITTED_KERNEL)
            continue;
        const char *message = summary_refusal(&recovery->unit, omission);
        text_append(left_out, omission->name, strlen(omission->name) + 1);
        text_append(left_out, message, strlen(message) + 1);
    }
}

static bool deserves_trial(const Recovery *recovery) {
    return !recovery->unit.missing_headers.count && (recovery->has_corrected_asm || recovery->has_int128);
}

// Where asm statements or __int128 were all that was wrong, this saves the check. Otherwise its
// errors take the place of the plain compilation's, which were mostly about what is now corrected.
static bool passes_trial(Recovery *recovery, SourceOutput *output, Error *error) {
    SourceOutput trial = {0};
    bool passes = compile_unit(recovery, STAGE_TRIAL, &trial, error) &&
                  !shift_counts_are_in_log(text_string(&trial.log));
    bool is_repaired = !passes && shared_objects_rewrite(&recovery->unit, text_string(&trial.log));
    source_output_release(passes ? output : &trial);
    if (passes)
        *output = trial;
    return passes || (is_repaired && passes_trial(recovery, output, error));
}

// `error` holds that of the plain compilation, unless there will be a trial.
static bool recover(Recovery *recovery, SourceOutput *output, Error *error) {
    bool are_brackets_matched = tokens_match_brackets(&recovery->unit.tokens);
    if (deserves_trial(recovery) && passes_trial(recovery, output, error))
        return true;
    if (!are_brackets_matched)
        return false;
    if (!prune(recovery) || !(recovery->context->compilation->is_for_fatbin || is_worth_compiling(recovery)))
        return report_failure(recovery, error);
    source_output_release(output);
    if (!compile_unit(recovery, STAGE_COMPILE, output, error))
        return false;
    summary_note(&recovery->pruning, recovery->plain->name, &output->log);
    list_left_out(recovery, &output->left_out);
    return true;
}

// The plain compilation succeeded, but may have poison in place of a shift. Its warnings are the ones to
// show, unless the user turned them off.
static bool redo_shifts(Recovery *recovery, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    const char *warnings = arena_string(recovery->arena, text_string(&output->log));
    if (!read_unit(recovery, false, inputs, error))
        return false;
    if (!tokens_match_brackets(&recovery->unit.tokens) || !prune(recovery))
        return error_set(error, "%s has a shift whose count is out of range:\n%s", recovery->plain->name,
                         warnings);
    source_output_release(output);
    if (!compile_unit(recovery, STAGE_COMPILE, output, error))
        return false;
    text_release(&output->log);
    if (!shift_counts_are_hushed(&recovery->context->compilation->options))
        text_format(&output->log, "%s", warnings);
    list_left_out(recovery, &output->left_out);
    return true;
}

static bool run(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    Recovery recovery = {.context = recipe->run_context, .plain = recipe, .arena = &recipe->arena};
    // CUB and libcu++ are full of asm statements, so their plain compilation would be a long way to an error.
    if (cccl_is_named(text_string(&recovery.context->compilation->text)) &&
        read_unit(&recovery, true, inputs, error) && deserves_trial(&recovery))
        return recover(&recovery, output, error);
    *inputs = (RecipeInputs){0};
    if (recipe_run_steps(recipe, output, inputs, error))
        return !(shift_counts_are_in_log(text_string(&output->log)) ||
                 shift_counts_may_be_hushed(text_string(&recovery.context->compilation->text),
                                            &inputs->headers)) ||
               redo_shifts(&recovery, output, inputs, error);
    return recipe->is_rejected && read_unit(&recovery, true, inputs, error) &&
           recover(&recovery, output, error);
}

static bool plan_with(RecipeRunner *runner, Context context, Recipe *recipe, Error *error) {
    recipe->run = runner;
    recipe->run_context = arena_copy(&recipe->arena, &context, 1, sizeof context);
    return context.plan(context.compilation, false, recipe, error);
}

bool recovery_plan(const Compilation *compilation, RecoveryPlanner *plan, Recipe *recipe, Error *error) {
    return plan_with(run, (Context){compilation, plan}, recipe, error);
}

// Listing templates

static void list_template(const TokenList *tokens, const Declaration *kernel, Text *lines) {
    text_format(lines, "%s%s", kernel->scope, tokens->items[kernel->name].text);
    for (const Token *token = &tokens->items[kernel->begin + 1]; token < &tokens->items[kernel->specifiers];
         token++) {
        bool touches = token_is_any(token, "< > >> , :: ( ) ...") || token_is_any(token - 1, "< :: (");
        text_format(lines, "%s%s", touches ? "" : " ", token->text);
    }
    text_format(lines, "\n");
}

static bool run_template_list(Recipe *recipe, SourceOutput *output, RecipeInputs *inputs, Error *error) {
    Recovery recovery = {.context = recipe->run_context, .plain = recipe, .arena = &recipe->arena};
    TokenList *tokens = &recovery.unit.tokens;
    if (!read_unit(&recovery, false, inputs, error))
        return false;
    Outline outline = tokens_match_brackets(tokens) ? outline_of(&recipe->arena, tokens) : (Outline){0};
    LIST_EACH (each, outline) {
        const Declaration *kernel = *each;
        bool is_primary = kernel->is_template && kernel->specifiers > kernel->begin + 3; // not `template <>`
        if (kernel->is_kernel && kernel->body != NO_TOKEN && is_primary)
            list_template(tokens, kernel, &output->code);
    }
    return true;
}

bool recovery_plan_template_list(const Compilation *compilation, RecoveryPlanner *plan, Recipe *recipe,
                                 Error *error) {
    if (!plan_with(run_template_list, (Context){compilation, plan}, recipe, error))
        return false;
    plan_stage(recipe, STAGE_PREPROCESS); // which gives it a key of its own in the cache
    return true;
}
