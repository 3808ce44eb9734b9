// Random CUDA kernels of arithmetic that C++ leaves undefined. OpenCL C cannot say most of it, since it masks
// a shift's count. A value must not depend on the build, or on whether the compiler knows the operands.
#include <inttypes.h>

#include "base/text.h"
#include "tests/property/trial.h"
#include "tests/property/writer.h"
#include "tests/support/kernel.h"

enum { EXPRESSION_COUNT = 40, ROUNDS = 3, DEPTH = 3 };

// clang-format off
static const char *const integer_types[] = {"signed char", "unsigned char", "short", "unsigned short", "int",
                                            "unsigned", "long long", "unsigned long long"};
static const char *const integers[] = {"0", "1", "-1", "7", "31", "32", "33", "63", "64", "255", "256", "0x7fffffff",
                                       "(-0x7fffffff - 1)", "0xffffffffu", "(1ll << 32)", "(-0x7fffffffffffffffll - 1)"};
static const char *const floats[] = {"0.0", "-0.0", "-1.5", "300.0", "-300.0", "70000.0", "3e9", "-3e9", "1e19", "1e30",
                                     "__builtin_inf()", "-__builtin_inf()", "__builtin_nan(\"\")"};
static const char *const integer_operators[] = {"<<", "<<", ">>", ">>", "/", "%", "+", "-", "*", "<"};
static const char *const float_operators[] = {"+", "-", "*", "/"};
// clang-format on

// given() hides a value from clang's front end, and under -DHIDDEN from the optimiser too.
static const char preamble[] = "template <class T> __device__ T given(T x) {\n"
                               "#ifdef HIDDEN\n"
                               "    volatile T hidden = x; return hidden;\n"
                               "#endif\n"
                               "    return x;\n"
                               "}\n"
                               "__global__ void k(unsigned long long *out) {\n";

static const char *float_expression(Writer *writer, unsigned depth) {
    const char *type = random_below(writer, 2) ? "float" : "double";
    if (!depth || random_below(writer, 2))
        return test_format("given((%s)%s)", type, RANDOM_OF(writer, floats));
    const char *left = float_expression(writer, depth - 1), *symbol = RANDOM_OF(writer, float_operators);
    return test_format("(%s)(%s %s %s)", type, left, symbol, float_expression(writer, depth - 1));
}

static const char *integer_expression(Writer *writer, unsigned depth) {
    const char *type = RANDOM_OF(writer, integer_types);
    unsigned choice = random_below(writer, 8);
    if (choice == 0)
        return test_format("(%s)(31 + round)", type);
    if (choice == 1)
        return test_format("(%s)%s", type, float_expression(writer, depth));
    if (!depth || choice == 2)
        return test_format("given((%s)%s)", type, RANDOM_OF(writer, integers));
    const char *left = integer_expression(writer, depth - 1), *symbol = RANDOM_OF(writer, integer_operators);
    return test_format("(%s)(%s %s %s)", type, left, symbol, integer_expression(writer, depth - 1));
}

static const char *random_source(uint64_t seed) {
    Writer writer = {.random_state = hash_mix(seed, 2)};
    const char *text = test_format("%sfor (int round = 0; round < %d; round++) {\n", preamble, ROUNDS);
    for (unsigned i = 0; i < EXPRESSION_COUNT; i++)
        text = test_format("%sout[%u * %d + round] = %s;\n", text, i, ROUNDS,
                           integer_expression(&writer, DEPTH));
    return test_format("%s}\n}\n", text);
}

typedef struct {
    uint64_t values[EXPRESSION_COUNT * ROUNDS];
} Results;

static Results run(TestKernel kernel, bool is_nvidia) {
    FrontendTarget target = {.optimize = kernel.optimize,
                             .max_registers = 255,
                             .open = {.clamps_shift_counts = is_nvidia,
                                      .wraps_narrow_conversions = is_nvidia,
                                      .nan_converts_to_sign_bit = is_nvidia,
                                      .zero_remainder_is_ones = is_nvidia}};
    Results results = {0};
    const IsaProgram *program = test_compile_for(test_load(kernel), "k", &target);
    ExecLaunch launch = test_launch(program, 1, 1, TEST_ARGS(TEST_BUFFER(results.values)));
    test_run(&launch);
    return results;
}

TEST_TIMES(undefined_arithmetic_gives_the_same_bits_in_every_build, trial_setting("SIMT_TEST_SEEDS", 4)) {
    unsigned seed = trial_setting("SIMT_TEST_FIRST_SEED", 0) + (unsigned)_i;
    const char *path = test_write("kernel.cu", random_source(seed));
    Results wanted = run((TestKernel){.path = path, .options = "-w -DHIDDEN"}, seed % 2);
    for (int optimize = 0; optimize < 2; optimize++) {
        Results found = run((TestKernel){.path = path, .options = "-w", .optimize = optimize}, seed % 2);
        for (size_t i = 0; i < COUNT_OF(found.values); i++) {
            ck_assert_msg(found.values[i] == wanted.values[i],
                          "seed %u, %s, %s: out[%zu * %d + %zu] is %#" PRIx64 ", not %#" PRIx64, seed, path,
                          optimize ? "optimised" : "as written", i / ROUNDS, ROUNDS, i % ROUNDS,
                          found.values[i], wanted.values[i]);
        }
    }
}
