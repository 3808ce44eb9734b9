// simt-run and simt-view on a program: building it, and capturing and comparing its launches.
#include <unistd.h>

#include "tests/cc/shell.h"

TEST(a_file_with_a_main_is_built_and_run) {
    TestCommand run = TEST_SIMT_RUN("tests/cc/programs/pointers.cu", "-DBIAS=1", "--", "overrun");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "out-of-bounds");
    ck_assert_contains(run.err, "rows->values[i]; // quoted");
    TestCommand launched = TEST_SIMT_RUN("tests/cc/programs/pointers.cu", "-DBIAS=1", "--kernel", "sum");
    ck_assert_status(launched, 2);
    ck_assert_contains(launched.err, "the launch needs a size");
}

// The source is gone by the time that the program runs.
TEST(captures_and_comparisons_serve_a_whole_program) {
    ck_assert_prints("cp $P/pointers.cu .; simt-cc -DBIAS=1 pointers.cu; rm pointers.cu; ./a.out", "50\n");
    ck_assert_status(shell("simt-run --capture all:2 --capture-dir saved -- ./a.out overrun"), 1);
    ck_assert_str_eq(test_read(test_path("saved/launches.txt"), NULL),
                     "1 1/fill.launch\n2 2/fill.launch\n4 4/sum.launch\n");
    TestCommand again = TEST_SIMT_RUN(test_path("saved/4/sum.launch"));
    ck_assert_status(again, 1);
    ck_assert_contains(again.err, "rows->values[i]; // quoted");
    // Only a stored pointer tells that these are floats.
    ck_assert_status(shell("grep -l \"'descr': '<f4'.*(8,)\" saved/4/*.npy"), 0);

    TestCommand recorded =
        shell("simt-run --capture all:1 --compare pocl --record app.pocl --device-runs 1 -- ./a.out");
    ck_assert_status(recorded, 0);
    ck_assert_contains(recorded.err, "launch 4, sum: agrees");
    ck_assert_contains(recorded.err, "2 launches agree. The program made 2 more");
    ck_assert_status(shell("simt-run --capture all:1 --replay app.pocl --json report.json -- ./a.out"), 0);
    json_t *report = test_json_file(test_path("report.json"));
    ck_assert_str_eq(test_json_string(report, "compare.verdict"), "agree");
    ck_assert_str_eq(test_json_string(report, "compare.compared.1.kernel"), "sum");
    TestCommand other = shell("simt-run --capture sum --replay app.pocl -- ./a.out overrun");
    ck_assert_status(other, 2);
    ck_assert_contains(other.err, "launch 4 in app.pocl is not a recording of this launch");
    TestCommand more = shell("simt-run --replay app.pocl -- ./a.out");
    ck_assert_status(more, 2);
    ck_assert_contains(more.err, "launch 2 could not be compared: the recording does not have it");
    ck_assert_contains(shell("head -c -3 app.pocl >cut; simt-run --replay cut -- ./a.out").err,
                       "cut is damaged");

    if (access(test_built("simt-view"), X_OK) != 0)
        return;
    ck_assert_status(
        shell("simt-view --launch 4 --show source --screenshot shot.png --transcript shown -- ./a.out"), 0);
    ck_assert_contains(test_read(test_path("shown"), NULL), "launch 4 of 4");
    ck_assert_contains(test_read(test_path("shown"), NULL), "// quoted");
}
