// Runs of bit-fields whose width SPIR-V has no integer for. The host's compiler runs the same text.
#include "tests/support/kernel.h"

#define ON_BOTH(name, ...) __VA_ARGS__ static const char name[] = #__VA_ARGS__

// clang-format off
ON_BOTH(types,
    typedef struct { unsigned a : 10; int b : 13; unsigned char after; } Three;
    typedef struct __attribute__((packed)) { unsigned long a : 3; long b : 36; unsigned char after; } Five;
    typedef struct { unsigned long a : 30; long b : 17; short after; } Six;
    typedef struct __attribute__((packed)) { unsigned long a : 50; long b : 22; unsigned char after; } Nine;
    typedef struct __attribute__((packed)) { unsigned long a : 63; long b : 64; long after : 60; } Many;
);

#define STEPS(Type) ON_BOTH(steps_##Type,                              \
    static void step_##Type(Type *items, const long *in, long *out) {  \
        Type own = items[0];                                           \
        for (int i = 0; i < in[2]; i++) {                              \
            own.a += in[0];                                            \
            if (own.a & 1)                                             \
                own.b ^= in[1] >> i;                                   \
        }                                                              \
        items[1].b = own.b;                                            \
        items[2] = own;                                                \
        items[2].a--;                                                  \
        out[0] = own.a, out[1] = own.b, out[2] = items[1].after;       \
    })
STEPS(Three); STEPS(Five); STEPS(Six); STEPS(Nine); STEPS(Many);
// clang-format on

static const long inputs[] = {0x123456789abcdef, -0x7edcba987654321, 5};

static void run(const char *type, const char *steps, bool optimize, const ExecArgument *arguments) {
    const char *text = test_format("%s __device__ %s\n"
                                   "__global__ void k(%s *items, const long *in, long *out) {\n"
                                   "    step_%s(items, in, out);\n"
                                   "}\n",
                                   types, steps, type, type);
    ExecLaunch launch = test_launch(
        test_compile((TestKernel){.path = "k.cu", .text = text, .optimize = optimize}), 1, 1, arguments);
    test_run_clean(&launch);
}

#define COMPARE(Type)                                                                             \
    for (int optimize = 0; optimize < 2; optimize++) {                                            \
        Type items[3], wanted_items[3];                                                           \
        long out[3], wanted[3];                                                                   \
        memset(items, 0xa7, sizeof items);                                                        \
        memset(wanted_items, 0xa7, sizeof wanted_items);                                          \
        step_##Type(wanted_items, inputs, wanted);                                                \
        run(#Type, steps_##Type, optimize,                                                        \
            TEST_ARGS(TEST_BUFFER(items), {.bytes = (void *)inputs, .size_bytes = sizeof inputs}, \
                      TEST_BUFFER(out)));                                                         \
        ck_assert_mem_eq(out, wanted, sizeof out);                                                \
        ck_assert_mem_eq(items, wanted_items, sizeof items);                                      \
    }

TEST(runs_within_a_word_match_the_host){COMPARE(Three) COMPARE(Five) COMPARE(Six)}

TEST(runs_over_several_words_match_the_host) {
    COMPARE(Nine)
    COMPARE(Many)
}
