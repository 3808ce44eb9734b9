// What a launch gives once the checks have found an error.
#include "tests/launch/plans.h"

enum { WORDS = 64 };

static const char racy[] = "kernel void k(global uint *data) {\n"
                           "    uint id = get_global_id(0);\n"
                           "    for (int i = 0; i < 10 + data[0] % 8; i++)\n"
                           "        data[(id + i) % 64] = data[(id + i) % 64] * 31 + id;\n"
                           "    if (id % 1024 == 0) printf(\"%u\\n\", data[1]);\n"
                           "}\n";

static const PlanStep *run_source(const char *text, const char *lines, LaunchOptions options) {
    test_write("k.cl", text);
    const char *path = test_write("k.launch", test_format("format = 1\nsource = k.cl\n%s", lines));
    return test_plan_run(path, &options)->steps.items[0];
}

TEST_TIMES(a_racy_launch_repeats_for_a_given_seed, 2) {
    const char *lines = "global = 8192\nlocal = 32\narg = uint[64]";
    const PlanStep *first = run_source(racy, lines, (LaunchOptions){.seed = _i, .threads = 1});
    ck_assert(findings_have_kind(&first->outcome.result.findings, FINDING_RACE));
    for (uint64_t threads = 2; threads <= 4; threads++) {
        LaunchOptions options = {.seed = _i, .threads = threads, .no_timing = threads == 4};
        const PlanStep *again = run_source(racy, lines, options);
        ck_assert_mem_eq(again->buffers[0]->array.bytes, first->buffers[0]->array.bytes,
                         WORDS * sizeof(uint32_t));
        ck_assert_str_eq(text_string(&again->outcome.result.printed),
                         text_string(&first->outcome.result.printed));
        if (!options.no_timing)
            ck_assert_double_eq(again->outcome.timing.counters.cycles, first->outcome.timing.counters.cycles);
    }
}

// The optimiser forwards the faulty store to the load; as written, the store is dropped and the load gives 0.
TEST(after_an_error_the_results_are_those_of_the_checked_build) {
    const char *text = "global int kept;\n"
                       "kernel void k(global int *data) {\n"
                       "    data[100] = 7;\n"
                       "    kept = data[0] = data[100] + 1;\n"
                       "    printf(\"%d\", kept);\n"
                       "}\n";
    const PlanStep *step =
        run_source(text, "build-options = -cl-std=CL2.0\nglobal = 1\narg = int[1]", (LaunchOptions){0});
    ck_assert(step->outcome.is_timed);
    ck_assert_int_eq(*(const int *)step->buffers[0]->array.bytes, 1);
    const IsaVariable *kept = plan_find_variable(step->program, "kept");
    ck_assert_int_eq(
        *(const int *)memory_variable(step->launch.variables, step->program, kept, &(Error){0})->bytes, 1);
    ck_assert_str_eq(text_string(&step->outcome.result.printed), "1");
}
