// Whole kernels, run as a user would: PTX files, and inline assembly.
#include "tests/support/command.h"

#define PROGRAMS "tests/ptx/kernels/programs.ptx"
#define RUN(kernel, threads, ...) \
    TEST_SIMT_RUN(PROGRAMS, "--kernel", kernel, "--grid", "1", "--block", threads, __VA_ARGS__)

static int line_of(const char *mark) {
    const char *text = test_read(PROGRAMS, NULL), *found = strstr(text, mark);
    int line = 1;
    ck_assert_ptr_nonnull(found);
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

TEST(calls_are_direct_or_through_pointers) {
    ck_assert_status(RUN("calls", "6", "--arg", "int[6]", "--expect", "arg0=10,21,34,17,27,37"), 0);
}

TEST(a_block_must_have_the_required_size) {
    ck_assert_status(RUN("calls", "5", "--arg", "int[6]"), 2);
    ck_assert_status(RUN("ns::mirror", "64", "--arg", "float[64]", "--arg", "0", "--shared", "256"), 2);
}

TEST(variables_have_their_initial_values_and_a_b64_takes_a_number) {
    ck_assert_status(
        RUN("variables", "1", "--arg", "int[6]", "--arg", "-4294967293", "--expect", "out=5,2,9,-2,3,-1"), 0);
}

TEST(a_struct_is_cut_at_its_pointers_and_can_be_indexed) {
    ck_assert_status(
        RUN("members", "1", "--arg", "int[1]", "--arg", "100,3,-4", "--arg", "1", "--expect", "arg0_0=96"),
        0);
}

TEST(printf_and_assert) {
    TestCommand run = RUN("prints", "2", "--no-timing");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "-7 0.38 123456789a x>0\n");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "assertion");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "x>0");
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), line_of("// assertion"));
}

static const char *const names[] = {"ns::mirror<32>", "_ZN2ns6mirrorILi32EEEvPfj"};

TEST_EACH(a_kernel_goes_by_either_name, names) {
    ck_assert_status(
        RUN(names[_i], "32", "--arg", "float[32]=iota", "--arg", "0", "--shared", "128", "--expect",
            "arg0=31,30,29,28,27,26,25,24,23,22,21,20,19,18,17,16,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1,0"),
        0);
}

TEST(a_mangled_name_gives_the_types) {
    ck_assert_contains(RUN("ns::mirror", "32", "--arg", "int[32]", "--arg", "0").err,
                       "would misread as float");
}

// The second is far enough to lie in the window of the dynamic array.
static const char *const slips[] = {"4", "262144"};

TEST_EACH(an_overrun_of_a_shared_address_names_its_variable, slips) {
    TestCommand run = RUN("ns::mirror", "32", "--arg", "float[32]", "--arg", slips[_i], "--shared", "128");
    ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), "out-of-bounds");
    ck_assert_contains(test_json_string(run.json, "findings.0.message"), "'tile'");
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), line_of("// slip"));
}

TEST(a_launch_has_memory_for_a_grid_barrier) {
    ck_assert_status(TEST_SIMT_RUN(PROGRAMS, "--kernel", "last_block", "--grid", "3", "--block", "1", "--arg",
                                   "int[1]", "--expect", "out=3"),
                     0);
}

TEST(blocks_take_the_sms_in_turn) {
    ck_assert_status(TEST_SIMT_RUN(PROGRAMS, "--kernel", "places", "--grid", "5", "--block", "1", "--set",
                                   "compute_units=3", "--arg", "int[5]", "--expect",
                                   "out=130,131,132,130,131"),
                     0);
}

TEST(the_drivers_shared_memory_is_there_and_has_no_races) {
    ck_assert_status(RUN("reserved", "32", "--arg", "int[1]=0", "--expect", "out=224", "--finding", "none"),
                     0);
}

TEST_TIMES(a_trap_or_a_breakpoint_fails_the_launch, 2) {
    TestCommand run = RUN("stops", "1", "--arg", _i ? "1" : "0");
    ck_assert_status(run, 1);
    ck_assert_int_eq(test_json_number(run.json, "findings.0.line"), line_of(_i ? "// broken" : "// trapped"));
}

TEST(a_name_loses_its_tags_and_a_null_pointer_can_be_freed) {
    ck_assert_status(RUN("__main__::tagged", "1", "--no-timing"), 0);
}

TEST_TIMES(unset_bytes_may_be_copied_but_not_used, 2) {
    TestCommand run = RUN("partly_set", "1", "--arg", "int[1]", "--arg", _i ? "1" : "0");
    ck_assert_status(run, _i);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), _i);
}

TEST(a_real_device_takes_no_ptx) {
    ck_assert_contains(RUN("calls", "6", "--arg", "int[6]", "--compare", "cpu").err,
                       "PTX cannot be run on a real device");
}

TEST(a_missing_instruction_refuses_only_its_kernel) {
    TestCommand run = RUN("hopper", "1", "--no-timing");
    ck_assert_status(run, 2);
    ck_assert_contains(
        run.err, test_format("programs.ptx:%d: the instruction 'wgmma.fence.sync.aligned' is not supported",
                             line_of("// refused")));
}

TEST(findings_have_the_sources_lines_and_calls) {
    TestCommand run = RUN("located", "1", "--arg", "int[1]");
    ck_assert_status(run, 1);
    const char *said = test_format("%s%s", run.out, run.err);
    ck_assert_contains(said, "located.cu:2:3: error");
    ck_assert_contains(said, "located.cu:5:12, where outer calls inner");
    ck_assert_contains(said, "located.cu:10:5, where located calls outer");
}

TEST(a_file_may_have_a_mark_crlf_and_a_terminator) {
    static const char text[] =
        "\xef\xbb\xbf.version 8.0\r\n.target sm_80\r\n\r\n.address_size 64\r\n.entry k() {\r\nret;\r\n}\r\n";
    ck_assert_status(
        TEST_SIMT_RUN(test_write_bytes("K.PTX", text, sizeof text), "--grid", "1", "--block", "1"), 0);
}

static const char *const inline_kernels[] = {"constraints", "special_registers", "blocks_and_labels",
                                             "carry_chain", "vectors",           "shared_addresses",
                                             "warps"};

TEST_TIMES(inline_assembly_checks_itself_in_both_builds, 2 * COUNT_OF(inline_kernels)) {
    TestCommand run = TEST_SIMT_RUN("tests/ptx/kernels/inline.cu", "--kernel", inline_kernels[_i / 2],
                                    "--grid", "1", "--block", "64", "--arg", "int[1]", "--expect", "wrong=0",
                                    _i % 2 ? "--no-check" : "--no-timing");
    ck_assert_status(run, 0);
    ck_assert_uint_eq(json_array_size(test_json(run.json, "findings")), 0);
}
