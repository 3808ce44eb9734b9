// simt-run -- PROGRAM
#include <signal.h>
#include <stdlib.h>

#include "tests/support/command.h"

#define CLIENT test_built("tests/icd-client")

TEST(a_clean_program_gets_its_output_and_a_table) {
    TestCommand run = TEST_SIMT_RUN("--gpu", "tiny", "--", CLIENT, "good", "good", "talk");
    ck_assert_status(run, 0);
    ck_assert_str_eq(run.out, "x 10.0\n");
    ck_assert_contains(run.err, "simt: 3 launches on tiny");
    ck_assert_contains(run.err, "good           2    4096     64");
    ck_assert_contains(run.err, "No findings.");
    ck_assert_str_eq(test_json_string(run.json, "launches.2.kernel"), "talk");
    ck_assert_double_eq(test_json_number(run.json, "kernels.0.launches"), 2);
    double first_us = test_json_number(run.json, "launches.0.counters.time_us");
    double second_us = test_json_number(run.json, "launches.1.counters.time_us");
    ck_assert_double_eq_tol(test_json_number(run.json, "kernels.0.time_us"), first_us + second_us, 1e-6);
    ck_assert_double_gt(test_json_number(run.json, "counters.time_us"),
                        test_json_number(run.json, "kernels.0.time_us"));
}

TEST(a_launch_finds_in_l2_what_the_one_before_left) {
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "good", "good");
    ck_assert_double_eq(test_json_number(run.json, "launches.0.counters.dram_read_bytes"), 16384);
    ck_assert_double_eq(test_json_number(run.json, "launches.1.counters.dram_read_bytes"), 0);
}

TEST(an_error_is_printed_once_counted_every_time_and_sets_the_status) {
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "good", "bad", "bad", "fail");
    ck_assert_status(run, 1);
    const char *first = strstr(run.err, "simt: in launch 2, of bad:");
    ck_assert_ptr_nonnull(first);
    ck_assert_contains(first, "2 | kernel void bad(");
    ck_assert_lacks(first, "in launch 3");
    ck_assert_contains(first, "1 error; the program exited with status 7.");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "out-of-bounds");
    ck_assert_double_eq(test_json_number(run.json, "findings.0.count"), 2);
    ck_assert_ptr_null(test_json(run.json, "findings.1"));
}

TEST(the_log_tells_two_faults_through_one_helper_apart) {
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "edges", "edges");
    ck_assert_contains(run.err, "where edges calls at\n    6 | kernel void edges(");
    ck_assert_contains(run.err, "where edges calls at\n    7 |");
    ck_assert_double_eq(test_json_number(run.json, "findings.1.stack.0.line"), 7);
    ck_assert_ptr_null(test_json(run.json, "findings.2"));
}

TEST(in_sarif_a_finding_quotes_the_source_that_has_no_file) {
    ck_assert_status(TEST_SIMT_RUN("--sarif", test_path("out.sarif"), "--", CLIENT, "bad"), 1);
    json_t *run = test_json(test_json_file(test_path("out.sarif")), "runs.0");
    json_t *place = test_json(run, "results.0.locations.0.physicalLocation");
    ck_assert_contains(test_json_string(run, "automationDetails.id"), "tests/icd-client bad/");
    ck_assert_double_eq(test_json_number(place, "region.startLine"), 2);
    ck_assert_contains(test_json_string(place, "contextRegion.snippet.text"), "kernel void bad(");
}

TEST(a_launch_that_hangs_is_listed_without_a_time) {
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "good", "stuck");
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "stuck          1    4096     64  1 error");
    ck_assert_ptr_nonnull(test_json(run.json, "kernels.0.time_us"));
    ck_assert_ptr_null(test_json(run.json, "kernels.1.time_us"));
}

TEST(a_program_that_exits_without_waiting_gets_its_findings) {
    ck_assert_status(TEST_SIMT_RUN("--", CLIENT, "&bad"), 1);
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "share", "&stuck", "&bad", "fail");
    ck_assert_status(run, 1);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "hang");
    ck_assert_str_eq(test_json_string(run.json, "findings.1.kind"), "out-of-bounds");
}

TEST(without_an_error_the_status_is_the_programs) {
    ck_assert_status(TEST_SIMT_RUN("--suppress", "out-of-bounds:2", "--", CLIENT, "bad", "fail"), 7);
    TestCommand killed = TEST_SIMT_RUN("--no-timing", "--", CLIENT, "good", "die");
    ck_assert_status(killed, 128 + SIGKILL);
    ck_assert_double_eq(test_json_number(killed.json, "program.launches"), 1);
}

TEST(forks_and_child_programs_share_one_report) {
    TestCommand run = TEST_SIMT_RUN("--threads", "2", "--", "sh", "-c",
                                    "cd / && \"$0\" good fork good && \"$0\" bad; true", CLIENT);
    ck_assert_status(run, 1);
    ck_assert_double_eq(test_json_number(run.json, "program.launches"), 4);
    ck_assert_double_ne(test_json_number(run.json, "launches.0.process"),
                        test_json_number(run.json, "launches.1.process"));
    ck_assert_double_eq(test_json_number(run.json, "findings.0.launch_number"), 4);
}

TEST(a_signal_to_end_reaches_the_program_and_leaves_a_report) {
    TestCommand run = TEST_SIMT_RUN("--", "sh", "-c", "\"$0\" good; kill -TERM $PPID; exec sleep 20", CLIENT);
    ck_assert_status(run, 128 + SIGTERM);
    ck_assert_contains(run.err, "simt: 1 launch on h100");
}

TEST(a_captured_launch_runs_again_with_the_buffers_of_that_moment) {
    const char *folder = test_path("captured");
    ck_assert_status(TEST_SIMT_RUN("--capture", "talk:2", "--capture-dir", folder, "--", CLIENT, "talk",
                                   "good", "talk", "good"),
                     0);
    TestCommand again = TEST_SIMT_RUN(test_path("captured/talk.launch"));
    ck_assert_status(again, 0);
    ck_assert_contains(again.out, "x 5.0\n");
    TestCommand missed = TEST_SIMT_RUN("--capture", "2", "--capture-dir", folder, "--", CLIENT, "good");
    ck_assert_status(missed, 2);
    ck_assert_contains(missed.err, "No launch was captured for --capture 2");
}

// localedef warns of the categories that are left out, but still writes this one.
TEST(the_programs_locale_changes_only_its_own_numbers) {
    const char *definition = test_write(
        "definition", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    const char *characters =
        test_write("characters", "<code_set_name> ASCII\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    TEST_COMMAND("localedef", "-c", "-f", characters, "-i", definition, test_path("comma"));
    setenv("LOCPATH", test_path("."), true);
    setenv("LC_NUMERIC", "comma", true);
    unsetenv("LC_ALL");
    TestCommand run = TEST_SIMT_RUN("--", CLIENT, "talk", "half");
    ck_assert_status(run, 0);
    ck_assert_str_eq(run.out, "x 0.0\n0,5\n");
}

TEST(the_library_is_found_where_it_is_installed) {
    const char *script =
        "mkdir -p \"$0/bin\" \"$0/lib/simt\" && cp \"$1\" \"$0/bin\" && ln -s \"$2\" \"$0/lib/simt\"";
    ck_assert_status(TEST_COMMAND("sh", "-c", script, test_path("."), test_built("simt-run"),
                                  test_built("libsimt-icd.so")),
                     0);
    ck_assert_status(TEST_COMMAND(test_path("bin/simt-run"), "--", CLIENT, "bad"), 1);
}

static const struct {
    const char *words[4], *message;
} refusals[] = {
    {{"--", "no-such-program"}, "cannot run no-such-program"},
    {{"--"}, "'--' needs a program"},
    {{"--global", "64", "--", "true"}, "--global does not go with '-- PROGRAM'"},
    {{"--set", "warp_size=3", "--", "true"}, "--set warp_size=3"},
    {{"--capture", "good:0", "--", "true"}, "launches count from 1"},
};

TEST_EACH(what_cannot_run_is_refused_before_it_starts, refusals) {
    const char *const *words = refusals[_i].words;
    TestCommand run = TEST_SIMT_RUN(words[0], words[1], words[2], words[3]);
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, refusals[_i].message);
}
