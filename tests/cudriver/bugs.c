// Each bug of programs/bugs.cu is found at its line, and its correct twin has no finding.
#include <dlfcn.h>
#include <stdlib.h>

#include "tests/support/command.h"

static const struct {
    const char *part, *kind, *words;
    const char *mark; // the comment on the finding's own line
} bugs[] = {
    {"missing_edge", "race", "with no order after cudaGraphAddMemsetNode", "// bug"},
    {"early_fork", "race", "with no order after set", "// bug"},
    {"unset_in_graph", "uninitialized", "total[0]", "// in count"},
    {"freed_by_graph", "use-after-free", "bugs.cu:", "// in set"},
    {"long_copy", "api", "cuMemcpyHtoD ", "// bug"},
    {"double_free", "api", "double free", "// bug"},
    {"past_the_mapping", "out-of-bounds", "values", "// in set"},
    {"compiled_overrun", "out-of-bounds", "span.start", "// compiled"},
};

static const char *program(void) {
    return test_built("tests/cudriver-bugs");
}

TEST_EACH(a_bug_is_found_at_its_line, bugs) {
    TestCommand run = TEST_SIMT_RUN("--", program(), bugs[_i].part, "bug");
    ck_assert_status(run, 1);
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 1, "%s", run.err);
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), bugs[_i].kind);
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), bugs[_i].words);
    ck_assert_contains(test_json_string(run.json, "findings.0.source"), bugs[_i].mark);
}

TEST_EACH(its_twin_has_no_finding, bugs) {
    TestCommand run = TEST_SIMT_RUN("--", program(), bugs[_i].part);
    ck_assert_status(run, 0);
    ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 0, "%s", run.err);
    ck_assert_lacks(run.err, " failed");
    ck_assert_str_eq(run.out, strcmp(bugs[_i].part, "compiled_overrun") == 0 ? "22\n" : "");
}

TEST(what_we_lack_is_refused_by_name) {
    TestCommand run = TEST_COMMAND(program(), "lacking");
    ck_assert_str_eq(run.out, "801 801 801 209\n");
    ck_assert_contains(run.err,
                       "cudaGraphAddNode: cudaErrorNotSupported: simt does not have conditional nodes");
    ck_assert_contains(run.err, "does not have launches of graphs from the device");
    ck_assert_contains(run.err, "cuIpcGetMemHandle: CUDA_ERROR_NOT_SUPPORTED");
    ck_assert_contains(run.err, "CUDA_ERROR_NO_BINARY_FOR_GPU: this is a GPU's machine code");
}

TEST(a_graph_is_drawn_with_its_lines) {
    const char *path = test_write("graph.dot", "");
    setenv("OUTPUT", path, true);
    ck_assert_status(TEST_COMMAND(program(), "dot"), 0);
    const char *dot = test_read(path, NULL);
    ck_assert_contains(dot, "1: KERNEL\\nset\\n<<<(1,1,1), (32,1,1), 0>>>");
    ck_assert_contains(dot, "\\ntests/cudriver/programs/bugs.cu:");
    ck_assert_contains(dot, "node_1 -> node_2;");
}

TEST(relocatable_code_from_nvrtc_links) {
    TestCommand run = TEST_COMMAND(program(), "linked_units");
    ck_assert_str_eq(run.out, "42\n");
    ck_assert_contains(run.err, "the module calls that kernel '_Z3askPi'");
}

TEST(the_driver_reads_bytes_of_a_texture_as_fractions) {
    TestCommand run = TEST_COMMAND(program(), "byte_texture");
    ck_assert_str_eq(run.out, "0.20 in 2 rows of format 1\n");
    ck_assert_str_eq(run.err, "");
}

TEST(a_program_that_loads_the_driver_finds_each_version) {
    void *driver = dlopen(test_built("cuda/lib64/libcuda.so.1"), RTLD_NOW);
    ck_assert_ptr_nonnull(driver);
    static const char *const symbols[] = {"cuCtxDestroy", "cuCtxDestroy_v2", "cuMemAlloc_v2", "cuLaunchGrid"};
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        ck_assert_msg(dlsym(driver, symbols[i]), "%s", symbols[i]);
    ck_assert_ptr_null(dlsym(driver, "cuMemAlloc"));
}

TEST(early_ptx_needs_no_address_size) {
    const char *path = test_write("early.ptx", ".version 1.4\n.target sm_10\n.entry k() { ret; }\n");
    ck_assert_status(TEST_SIMT_RUN(path, "--grid", "1", "--block", "1"), 0);
}

TEST(the_host_reaches_a_managed_variable_of_a_loaded_module) {
    TestCommand run = TEST_COMMAND(program(), "managed_variable");
    ck_assert_str_eq(run.out, "42\n");
    ck_assert_str_eq(run.err, "");
}
