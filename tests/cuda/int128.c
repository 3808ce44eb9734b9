// 128-bit integers in a kernel, against the host's.
#include "base/bits.h"
#include "tests/support/command.h"

typedef unsigned __int128 Wide;
typedef __int128 Signed;

// Each is an expression of a and b, which are unsigned, and x and y, which are the same bits with a sign.
// clang-format off
#define EXPRESSIONS(X) \
    X(a + b) X(a - b) X(a * b) X(a / b) X(a % b) X(x / y) X(x % y) X(-x) X(~a ^ (b & 0xff0)) \
    X(a << b % 128) X(a >> b % 128) X(x >> b % 128) X(a >> 64) X(x >> 3) X(a ? b : 7) X((long)x) \
    X((double)a) X((Signed)(float)x) X((Signed)((double)x / 3)) \
    X((a < b) + 2 * (a <= b) + 4 * (a > b) + 8 * (a >= b) + 16 * (a == b)) \
    X((x < y) + 2 * (x <= y) + 4 * (x > y) + 8 * (x >= y) + 16 * (x != y))
// clang-format on

#define WIDE(high, low) ((Wide)(high) << 64 | (low))
static const Wide operands[][2] = {{WIDE(0x7edcba9876543210, 0xffffffffffffffff), 0xfffffffb},
                                   {WIDE(0x8123456789abcdef, 5), WIDE(3, 0xfedcba9876543247)},
                                   {WIDE(1, 0x801), -(Wide)64},
                                   {0, WIDE(1, 0)},
                                   {1000, 1000}};
static const char *const builds[] = {"--no-check", "--no-timing"};

static const char *with_limbs(const char *list, Wide value) {
    return test_format("%s%s%lu,%lu", list, *list ? "," : "", (uint64_t)value, (uint64_t)(value >> 64));
}

TEST_EACH(int128_computes_as_on_the_host, builds) {
    const char *given = "", *wanted = "";
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        Wide a = operands[i][0], b = operands[i][1];
        Signed x = (Signed)a, y = (Signed)b;
        given = with_limbs(with_limbs(given, a), b);
#define X(expression) wanted = with_limbs(wanted, (Wide)(expression)), count++;
        EXPRESSIONS(X)
#undef X
    }
#define X(expression) "*o++ = " #expression ";\n"
    const char *path = test_write(
        "k.cu", "typedef unsigned __int128 Wide;\n"
                "typedef __int128_t Signed;\n"
                "__global__ void k(const __uint128_t *in, Wide *o) { for (int i = 0; i < 5; i++) {\n"
                "__int128 unsigned a = *in++, b = *in++; const signed __int128 x = a, y = b;\n" EXPRESSIONS(
                    X) "} }\n");
#undef X
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg",
                                   test_format("ulong[20]=%s", given), "--arg",
                                   test_format("ulong[%u]", 2 * count), "--expect",
                                   test_format("o=%s", wanted), builds[_i]),
                     0);
}

TEST_EACH(int128_lies_in_structs_and_variables, builds) {
    const char *path = test_write(
        "k.cu", "struct S { int tag; __int128 v; }; __device__ S s[] = {{1, -2}, {3, (__int128)5 << 64}};\n"
                "__device__ __int128 zero, one = 1;\n"
                "__device__ __noinline__ __int128 sum(S a, __int128 b) { return a.v + b; }\n"
                "__global__ void k(long *o) { __shared__ __int128 t; t = sum(s[0], s[1].v) + zero;\n"
                "    t += one; o[0] = t; o[1] = t >> 64; o[2] = sizeof(S); }\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "long[3]", "--expect",
                                   "o=-1,4,32", builds[_i]),
                     0);
}

TEST(int128_division_by_zero_is_found_on_its_line) {
    const char *path =
        test_write("k.cu", "__global__ void k(long *o) {\n *o = ((__int128)1 << 99) / *o; }\n");
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "long[1]");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "divide-by-zero");
    ck_assert_contains(run.err, "k.cu:2:");
}
