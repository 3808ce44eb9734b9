// LLVM's text is rewritten between its programs. Nothing that a user writes may be taken for an instruction.
#include "tests/support/command.h"

static const char *const builds[] = {"--no-check", "--no-timing"};

#define LOOKALIKES                                                                                    \
    "[0 x i32] undef poison nsw nuw fast = fdiv float unreachable call void asm @llvm.trap() !range " \
    "alloca i8, align 1 @llvm.used section simt.constant. global"

TEST_EACH(strings_and_names_that_look_like_instructions_are_kept, builds) {
    const char *path = test_write("k.cu", "__device__ int undef(int poison) { return poison + 1; }\n"
                                          "extern \"C\" __device__ int nsw(int fast) { return 2 * fast; }\n"
                                          "__global__ void k(int *alloca) {\n"
                                          "    int unreachable = nsw(undef(2)), fdiv = 3;\n"
                                          "    if (unreachable) goto shl;\n"
                                          "    fdiv = 0;\n"
                                          "shl:\n"
                                          "    *alloca = unreachable / fdiv;\n"
                                          "    printf(\"" LOOKALIKES "\\n  \\\"quoted\\\"\\n\");\n"
                                          "}\n");
    TestCommand run = TEST_SIMT_RUN(path, "--grid", "1", "--block", "1", "--arg", "int[1]", "--expect",
                                    "alloca=2", builds[_i]);
    ck_assert_status(run, 0);
    ck_assert_contains(run.out, LOOKALIKES "\n  \"quoted\"\n");
}
