// Runs the kernels of linked.cu, which take structs and pointers, in one block.
#pragma once

#include "tests/support/command.h"

#define LINKED "tests/launch/linked.cu"
#define RUN_LINKED(kernel, threads, ...) \
    TEST_SIMT_RUN(LINKED, "--gpu", "tiny", "--kernel", kernel, "--grid", "1", "--block", threads, __VA_ARGS__)
// There are expectations, all hold, and nothing is found.
#define ck_assert_holds(command)                                       \
    do {                                                               \
        TestCommand held = command;                                    \
        ck_assert_status(held, 0);                                     \
        ck_assert_ptr_nonnull(test_json(held.json, "expectations.0")); \
        ck_assert_ptr_null(test_json(held.json, "findings.0"));        \
    } while (0)
