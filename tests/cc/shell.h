// What this folder's tests share.
#pragma once

#include "tests/support/command.h"

// Runs shell text in the test's folder, with the build's programs and the toolkit's first on PATH. $P is the
// folder of test programs.
static inline TestCommand shell(const char *script) {
    const char *text =
        test_format("set -e; P=$PWD/tests/cc/programs; PATH=$1/cuda/bin:$1:$PATH; cd \"$0\"; %s", script);
    return TEST_COMMAND("bash", "-c", text, test_path("."), test_built("."));
}

#define ck_assert_prints(script, wanted)   \
    do {                                   \
        TestCommand ran = shell(script);   \
        ck_assert_status(ran, 0);          \
        ck_assert_str_eq(ran.out, wanted); \
        ck_assert_str_eq(ran.err, "");     \
    } while (0)
