// Each file in cases/ gives some IR to passes, and has what must come out:
//
//     ; what it shows
//     run predicate remove_dead guards_accesses=no     <- passes, and settings on top of h100's
//     (the input)
//     ----
//     (the output)
//
// The words `as_written` and `registers=N` change the target. A failure leaves the file as it would have to
// be.
#include <glob.h>
#include <stdlib.h>

#include "frontend/ir/print.h"
#include "frontend/ir/verify.h"
#include "frontend/passes/passes.h"
#include "frontend/regalloc/regalloc.h"
#include "host/device/habits.h"
#include "tests/passes/parse.h"
#include "tests/support/test.h"

static void promote(IrFunction *function) {
    pass_promote_variables(function);
}

static void unroll_fully(IrFunction *function) {
    pass_unroll_fully(function);
}

#define PASS(name) \
    { #name, pass_##name }
static const struct {
    const char *name;
    void (*run)(IrFunction *function);
} passes[] = {
    // clang-format off
    PASS(tidy_blocks), PASS(remove_dead), PASS(simplify), {"promote_variables", promote}, PASS(predicate),
    PASS(unroll), PASS(trace_pointers), PASS(fold_addresses), PASS(share_values), PASS(hoist_invariants),
    PASS(fuse), PASS(mark_folded), PASS(merge_accesses), PASS(choose_files), PASS(schedule),
    PASS(find_reconvergence), PASS(find_uniforms), PASS(mark_ordered), PASS(mark_loop_tests),
    {"unroll_fully", unroll_fully}, PASS(narrow), PASS(rematerialize),
    {"copy_elements", regalloc_copy_elements}, {"spill", regalloc_spill},
    // clang-format on
};

static const glob_t *cases(void) {
    static glob_t found;
    if (!found.gl_pathc)
        glob("tests/passes/cases/*.ir", 0, NULL, &found);
    return &found;
}

static FrontendTarget target_of(const char *command) {
    FrontendTarget target = {
        .optimize = true, .max_registers = 255, .uniform_registers = 63, .cheap_registers = 28};
    Gpu gpu;
    Error error;
    ck_assert(gpu_load(&gpu, "h100", &error));
    for (char *rest = test_format("%s", command), *word; (word = strsep(&rest, " "));) {
        if (strcmp(word, "as_written") == 0)
            target.optimize = false;
        else if (strncmp(word, "registers=", strlen("registers=")) == 0)
            target.max_registers = target.cheap_registers =
                (uint32_t)strtoul(strchr(word, '=') + 1, NULL, 10);
        else if (strchr(word, '='))
            ck_assert_msg(gpu_set(&gpu, word, &error), "%s", error.message);
    }
    target.habits = device_compiler_habits(&gpu);
    target.indexed_global_access = gpu.indexed_global_access;
    return target;
}

static void run_passes(IrFunction *function, const char *command) {
    ir_verify(function, "parsing");
    for (char *rest = test_format("%s", command), *word; (word = strsep(&rest, " "));) {
        size_t i = 0;
        while (i < COUNT_OF(passes) && strcmp(passes[i].name, word) != 0)
            i++;
        if (i < COUNT_OF(passes)) {
            passes[i].run(function);
            ir_verify(function, word);
        } else {
            ck_assert_msg(strchr(word, '=') || strcmp(word, "as_written") == 0, "no pass is called %s", word);
        }
    }
}

TEST_TIMES(a_pass_gives_what_its_case_says, cases()->gl_pathc) {
    static Error error;
    static Failure failure = {.error = &error};
    const char *path = cases()->gl_pathv[_i], *whole = test_read(path, NULL);
    const char *run = strstr(whole, "\nrun "), *line = strstr(whole, "----\n");
    ck_assert_msg(run && line, "%s needs a line 'run ...' and a line '----'", path);
    run += strlen("\nrun ");
    const char *input = strchr(run, '\n'), *command = test_format("%.*s", (int)(input - run), run);
    if (setjmp(failure.exit))
        ck_abort_msg("%s: %s", cases()->gl_pathv[_i], error.message);
    IrFunction *function =
        parse_function(test_format("%.*s", (int)(line - input), input), target_of(command), &failure);
    run_passes(function, command);
    Text found = {0};
    text_format(&found, "%.*s----\n", (int)(line - whole), whole);
    ir_print(function, &found);
    const char *saved = test_write("found.ir", text_string(&found));
    text_release(&found);
    ck_assert_msg(strcmp(test_read(saved, NULL), whole) == 0, "diff %s %s", saved, path);
}

TEST(every_pass_has_a_case) {
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        size_t at = 0;
        while (at < cases()->gl_pathc && !strstr(cases()->gl_pathv[at], passes[i].name))
            at++;
        ck_assert_msg(at < cases()->gl_pathc, "no file in tests/passes/cases is named after %s",
                      passes[i].name);
    }
}
