#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/command.h"

// What follows the ending on its row.
static const char *answer(TestCommand doctor, const char *ending) {
    const char *row = strstr(doctor.out, test_format(" %s ", ending));
    ck_assert_ptr_nonnull(row);
    row += strlen(ending) + 1;
    row += strspn(row, " ");
    return test_format("%.*s", (int)strcspn(row, " \n"), row);
}

TEST(every_language_works_and_its_compiler_is_named) {
    TestCommand doctor = TEST_COMMAND(test_built("simt-run"), "--doctor");
    const char *const endings[] = {".spv", ".spvasm", ".cl", ".clcpp", ".cu", ".hip", ".comp", ".hlsl"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        ck_assert_msg(strcmp(answer(doctor, endings[i]), "yes") == 0, "%s", doctor.out);
    ck_assert_contains(doctor.out, "clang version");
    ck_assert_contains(doctor.out, "Glslang Version");
}

TEST(compilers_that_are_there_but_fail_are_a_no) {
    const char *const tools[] = {"clang", "opt", "llvm-link", "llc", "llvm-spirv"};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        chmod(test_write(test_format("bin/%s-29", tools[i]),
                         "#!/bin/sh\n[ \"$1\" = --version ] && echo 'LLVM version 29.1' && exit\n"
                         "echo 'error: unknown argument' >&2; exit 1\n"),
              0755);
    setenv("PATH", test_format("%s:%s", test_path("bin"), getenv("PATH")), true);
    setenv("SIMT_LLVM_VERSION", "29", true);
    TestCommand doctor = TEST_COMMAND(test_built("simt-run"), "--doctor");
    ck_assert_str_eq(answer(doctor, ".cl"), "no");
    ck_assert_str_eq(answer(doctor, ".cu"), "no");
    ck_assert_str_eq(answer(doctor, ".spv"), "yes");
    ck_assert_contains(doctor.out, "error: unknown argument");
    ck_assert_contains(doctor.out, "LLVM version 29.1");
}
