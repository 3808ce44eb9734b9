// SARIF as GitHub's code scanning needs it, from every kind of run.
#include "sim/findings.h"
#include "tests/support/command.h"

static json_t *rule_named(json_t *run, const char *id) {
    json_t *rules = test_json(run, "tool.driver.rules");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        if (strcmp(test_json_string(json_array_get(rules, i), "id"), id) == 0)
            return json_array_get(rules, i);
    }
    ck_abort_msg("host/report/sarif_rules.c has no rule %s", id);
}

// One "RULE URI:LINE" for each result, after checking what every file must have.
static const char *results_of(json_t *run) {
    const char *id = test_json_string(run, "automationDetails.id"), *listed = "";
    ck_assert(strlen(id) > 1 && id[strlen(id) - 1] == '/');
    for (size_t i = 0; i < json_array_size(test_json(run, "results")); i++) {
        json_t *result = json_array_get(test_json(run, "results"), i);
        json_t *place = test_json(result, "locations.0.physicalLocation");
        ck_assert_str_ne(test_json_string(rule_named(run, test_json_string(result, "ruleId")), "help.text"),
                         "");
        ck_assert_double_gt(test_json_number(place, "region.endColumn"),
                            test_json_number(place, "region.startColumn"));
        listed = test_format("%s%s %s:%g\n", listed, test_json_string(result, "ruleId"),
                             test_json_string(place, "artifactLocation.uri"),
                             test_json_number(place, "region.startLine"));
    }
    return listed;
}

// In the test's own folder, as if that were a repository's root.
static json_t *run_in_folder(const char *words) {
    TEST_COMMAND("sh", "-c", test_format("cd \"$1\" && exec \"$0\" --sarif out.sarif %s", words),
                 test_built("simt-run"), test_path(""));
    return test_json(test_json_file(test_path("out.sarif")), "runs.0");
}

TEST(every_kind_of_finding_has_a_described_rule) {
    test_write("k.cl", "kernel void k() {}");
    json_t *run = run_in_folder("./k.cl --global 1 --kernel k");
    ck_assert_str_eq(results_of(run), "");
    ck_assert_str_eq(test_json_string(run, "automationDetails.id"), "simt/k.cl kernel=k/");
    for (unsigned kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        json_t *rule = rule_named(run, finding_kind_names[kind]);
        ck_assert_str_ne(test_json_string(rule, "shortDescription.text"), "");
        ck_assert_str_ne(test_json_string(rule, "fullDescription.text"), "");
    }
    run = run_in_folder("k.cl --global 1 --sarif-category mine");
    ck_assert_str_eq(test_json_string(run, "automationDetails.id"), "mine/");
}

TEST(failed_expectations_point_at_their_lines_and_repeats_are_merged) {
    test_write("src/k.cl", "kernel void k(global int *a) {\n a[1] = 0;\n}");
    test_write("tests/k.launch", "format = 1\nsource = ../src/k.cl\nglobal = 1\narg = int[1]\n"
                                 "[launch]\nexpect a = 1\nbound = cycles < 1\n[launch]\nfinding = none\n");
    json_t *run = run_in_folder("\"$PWD/tests/k.launch\" --expect a=2");
    ck_assert_str_eq(results_of(run), "out-of-bounds src/k.cl:2\nfailed-expectation tests/k.launch:6\n"
                                      "failed-bound tests/k.launch:7\nfailed-expectation tests/k.launch:9\n"
                                      "failed-expectation tests/k.launch:1\n");
    ck_assert_double_eq(test_json_number(run, "results.0.occurrenceCount"), 2);
}

TEST(a_sweep_reports_rows_that_differ_or_cannot_run) {
    test_write("k.cl", "kernel void k(global int *a) { *a = N; }");
    json_t *run = run_in_folder("k.cl --global 1 --arg 'int[1]' --expect a=1 --sweep -DN=1,2,x");
    ck_assert_str_eq(results_of(run), "failed-expectation k.cl:1\nsweep-differs k.cl:1\nnot-run k.cl:1\n");
    ck_assert_contains(test_json_string(run, "results.1.message.text"), "With -DN=2, ");
}

TEST(a_comparison_reports_buffers_that_differ) {
    test_write("k.cl", "kernel void k(global int *a) { *a = __OPENCL_VERSION__; }");
    test_write("k.launch", "format = 1\nsource = k.cl\nglobal = 1\narg = int[1]\n");
    json_t *run = run_in_folder("k.launch --compare pocl --device-runs 1");
    ck_assert_str_eq(results_of(run), "device-differs k.launch:1\n");
    ck_assert_contains(test_json_string(run, "results.0.message.text"), "a[0] is 120 in the simulator");
}
