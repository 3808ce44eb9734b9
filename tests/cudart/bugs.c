// Each bug of programs/bugs.cu is found at its lines, and its correct twin has no finding.
#include <signal.h>

#include "tests/support/command.h"

#define SOURCE "tests/cudart/programs/bugs.cu"

static const struct {
    const char *part, *kind, *words;
    const char *mark; // the comment on the finding's own line
    bool has_other;   // a note is on the line that is marked "other"
} bugs[] = {
    {"host_pointer", "out-of-bounds", "'values', which is a host pointer", "// in set", true},
    {"device_pointer", "api", "dereferences a device pointer: it reads byte 12", "// bug", true},
    {"long_copy", "api", "256 bytes at offset 4, which runs past the end", "// bug", true},
    {"long_fill", "api", "272 bytes at offset 0", "// bug", true},
    {"wild_host_pointer", "api", "256 bytes of host memory", "// bug", false},
    {"long_symbol", "api", "the variable 'table'", "// bug", false},
    {"wrong_direction", "api", "is given cudaMemcpyDeviceToHost", "// bug", true},
    {"variable_as_pointer", "api", "the device variable 'table'", "// bug", false},
    {"overlap", "api", "overlap", "// bug", true},
    {"freed_in_copy", "api", "use after free", "// bug", true},
    {"freed_in_kernel", "use-after-free", "which was freed at " SOURCE, "// in set", true},
    {"freed_on_host", "api", "use after free", "// bug", true},
    {"double_free", "api", "double free", "// bug", true},
    {"wrong_free", "api", "came from cudaMallocHost", "// bug", true},
    {"leak", "leak", "768 bytes from cudaMalloc, in 3 allocations", "// bug", false},
    {"forgotten_memset", "uninitialized", "total[0]", "// in count", true},
    {"unread_error", "api", "2048 threads is too large", "// bug", false},
    {"unread_error_then_abort", "api", "never read the error", "// bug", false},
    {"two_streams", "race", "with no order after set", "// bug", true},
    {"default_stream", "race", "copy reads 'from'", "// bug", true},
    {"two_kernels", "race", "set writes 'values'", "// bug", true},
    {"within_a_read", "race", "after copy in another stream, which reads", "// bug", true},
    {"racing_variable", "race", "table", "// bug", true},
    {"early_read", "race", "reads byte 20", "// bug", true},
    {"early_sum", "race", "before it has waited for count", "// bug", true},
    {"early_variable", "race", "the variable 'shared_total'", "// bug", true},
    {"early_write", "race", "byte 36 of the 256 bytes of pinned memory", "// bug", true},
    {"early_input", "race", "byte 36", "// bug", true},
    {"wrong_stream", "race", "before it has waited for cudaMemcpyAsync", "// bug", true},
    {"other_bytes", "race", "byte 40", "// bug", true},
    {"system_calls", "race", "reads byte 0", "// bug", true},
};

static const char *program(void) {
    return test_built("tests/cudart-bugs");
}

static bool has_note_on(json_t *finding, const char *mark) {
    bool is_found = false;
    for (size_t i = 0; i < json_array_size(test_json(finding, "notes")); i++)
        is_found |= strstr(test_json_string(finding, test_format("notes.%zu.source", i)), mark) != NULL;
    return is_found;
}

TEST_EACH(a_bug_is_found_at_its_lines, bugs) {
    TestCommand run = TEST_SIMT_RUN("--", program(), bugs[_i].part, "bug");
    bool is_leak = strcmp(bugs[_i].kind, "leak") == 0;
    ck_assert_status(run, !is_leak);
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 1, "%s", run.err);
    json_t *finding = test_json(run.json, "findings.0");
    ck_assert_str_eq(test_json_string(finding, "kind"), bugs[_i].kind);
    ck_assert_str_eq(test_json_string(finding, "severity"), is_leak ? "warning" : "error");
    ck_assert_str_eq(test_json_string(finding, "file"), SOURCE);
    ck_assert_contains(test_json_string(finding, "message"), bugs[_i].words);
    ck_assert_contains(test_json_string(finding, "source"), bugs[_i].mark);
    ck_assert_contains(run.err, test_format("= fix: %s\n", test_json_string(finding, "advice")));
    ck_assert_msg(!bugs[_i].has_other || has_note_on(finding, "other"), "%s", run.err);
    ck_assert_lacks(run.out, "simt");
}

static TestCommand run_cleanly(const char *part) {
    TestCommand run = TEST_SIMT_RUN("--", program(), part);
    ck_assert_status(run, 0);
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 0, "%s", run.err);
    ck_assert_lacks(run.out, "cudaError");
    return run;
}

TEST_EACH(its_twin_has_no_finding, bugs) {
    run_cleanly(bugs[_i].part);
}

static const char *const correct_parts[] = {"polling", "told_by_host_function", "own_signal_handler",
                                            "reused_source"};

TEST_EACH(a_host_may_share_memory_without_a_wait, correct_parts) {
    ck_assert_contains(run_cleanly(correct_parts[_i]).out, " = 7\n");
}

TEST(a_program_prints_its_findings_by_itself_and_keeps_its_status) {
    TestCommand run = TEST_COMMAND(program(), "early_read", "bug");
    ck_assert_status(run, 0);
    ck_assert_str_eq(run.out, "values[5] = 7\n");
    ck_assert_contains(run.err,
                       "error: the host reads byte 20 of the 256 bytes of managed memory from " SOURCE);
#ifndef __SANITIZE_ADDRESS__ // whose handler exits
    ck_assert_status(TEST_COMMAND(program(), "device_pointer", "bug"), 128 + SIGSEGV);
#endif
}

TEST(a_fault_hides_no_later_finding) {
    TestCommand run = TEST_SIMT_RUN("--", program(), "after_fault");
    ck_assert_str_eq(run.out, "cudaDeviceSynchronize(): cudaErrorIllegalAddress\n");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "null pointer");
    ck_assert_contains(test_json_string(run.json, "findings.1.message"), "past the end");
    ck_assert_str_eq(test_json_string(run.json, "findings.2.kind"), "uninitialized");
}

TEST(a_warm_up_on_unset_memory_is_only_a_warning) {
    TestCommand run = TEST_SIMT_RUN("--", program(), "warm_up");
    ck_assert_status(run, 0);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "uninitialized");
}

TEST(sarif_has_the_host_lines) {
    const char *path = test_path("report.sarif");
    TestCommand run = TEST_SIMT_RUN("--sarif", path, "--", program(), "double_free", "bug");
    json_t *result = test_json(test_json_file(path), "runs.0.results.0");
    ck_assert_str_eq(test_json_string(result, "ruleId"), "api");
    ck_assert_str_eq(test_json_string(result, "locations.0.physicalLocation.artifactLocation.uri"), SOURCE);
    double line = test_json_number(run.json, "findings.0.line");
    ck_assert_double_eq(test_json_number(result, "locations.0.physicalLocation.region.startLine"), line);
    ck_assert_double_eq(test_json_number(result, "relatedLocations.0.physicalLocation.region.startLine"),
                        line - 2);
    ck_assert_double_eq(test_json_number(result, "relatedLocations.1.physicalLocation.region.startLine"),
                        line - 1);
}

TEST(a_host_finding_can_be_suppressed) {
    TestCommand run = TEST_SIMT_RUN("--suppress", "api", "--", program(), "double_free", "bug");
    ck_assert_status(run, 0);
    ck_assert_double_eq(test_json_number(run.json, "suppressed"), 1);
}

TEST(a_call_that_is_lacking_names_itself) {
    TestCommand run = TEST_COMMAND(program(), "lacking");
    ck_assert_contains(run.out, ": cudaErrorNotSupported\n");
    ck_assert_contains(run.err, "cudaIpcGetMemHandle: cudaErrorNotSupported: simt does not have this call");
}

// 4 MiB at 55 GB/s, and the 3 us of any command.
TEST(copies_overlap_in_different_streams) {
    ck_assert_str_eq(run_cleanly("overlapping_copies").out, "159 us\n79 us\n");
}
