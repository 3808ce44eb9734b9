// Files and streams, when all goes well and when it does not.
#include <unistd.h>

#include "base/text.h"
#include "tests/support/command.h"

#define SMALL_DEMO "kernels/demo.cl --global 4 --arg 'uint[2,2]=iota:1' --arg 'uint[4]'"

// The script finds simt-run in $0, and the test's folder in $1.
static TestCommand shell(const char *script) {
    return TEST_COMMAND("sh", "-c", script, test_built("simt-run"), test_path(""));
}

TEST(buffers_are_saved_by_position_with_their_shapes) {
    ck_assert_status(shell("\"$0\" " SMALL_DEMO " --save \"$1/new/out\""), 0);
    size_t size_bytes = 0;
    const char *steps = test_read(test_path("new/out/arg1.npy"), &size_bytes);
    ck_assert(memcmp(steps + size_bytes - 16, ((uint32_t[]){0, 1, 7, 2}), 16) == 0);
    ck_assert_contains(test_read(test_path("new/out/arg0.npy"), NULL) + 10,
                       "{'descr': '<u4', 'fortran_order': False, 'shape': (2, 2), }");
}

TEST(an_input_is_never_overwritten) {
    shell("\"$0\" " SMALL_DEMO " --save \"$1\"");
    TestCommand run = shell("\"$0\" " SMALL_DEMO " --arg \"start=@$1/arg0.npy\" --save \"$1\"");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "arg0.npy is an input of this run");
}

TEST(a_profile_is_an_input_too) {
    const char *profile = test_write("my.ini", "format = 1\nbase = tiny\n");
    test_write("k.cl", "kernel void k(void) {}");
    const char *launch = test_write("k.launch", "format = 1\nsource = k.cl\nglobal = 1\ngpu = my.ini\n");
    ck_assert_contains(TEST_SIMT_RUN(launch, "--sarif", profile).err, "my.ini is an input of this run");
}

TEST(a_trace_on_standard_output_has_it_alone) {
    TestCommand run = shell("\"$0\" " SMALL_DEMO " --trace -");
    json_t *trace = test_json_file(test_write("out.json", run.out));
    ck_assert_double_eq(test_json_number(trace, "otherData.format"), 1);
}

TEST(json_on_standard_output_has_it_alone) {
    TestCommand run = shell("\"$0\" " SMALL_DEMO " --json -");
    ck_assert_double_eq(test_json_number(test_json_file(test_write("out.json", run.out)), "format"), 1);
    ck_assert_contains(run.err, "No findings");
}

TEST(a_full_disk_is_an_error) {
    TestCommand run = shell("\"$0\" " SMALL_DEMO " >/dev/full");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "cannot write to standard output: No space left");
}

TEST(a_file_that_cannot_be_finished_leaves_the_old_one) {
    shell("\"$0\" " SMALL_DEMO);
    test_write("out/arg1.npy", "old");
    TestCommand run =
        shell("ulimit -f 8; \"$0\" " SMALL_DEMO " --arg 'steps=uint[100000]' --save \"$1/out\"");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "arg1.npy: File too large");
    ck_assert_str_eq(test_read(test_path("out/arg1.npy"), NULL), "old");
    ck_assert_str_eq(shell("ls -A \"$1/out\"").out, "arg0.npy\narg1.npy\n");
}

// Each is longer than the 512 bytes that the limit allows.
static const char *const written[] = {"--json", "--sarif", "--trace"};

TEST_EACH(an_output_that_cannot_be_finished_leaves_nothing, written) {
    shell("\"$0\" " SMALL_DEMO "; mkdir \"$1/out\"");
    TestCommand run =
        shell(test_format("ulimit -f 1; \"$0\" " SMALL_DEMO " --quiet %s \"$1/out/f\"", written[_i]));
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "out/f: File too large");
    ck_assert_str_eq(shell("ls -A \"$1/out\"").out, "");
}

// Under the limit, the compilers' other files fit. The SPIR-V, with a word for each letter, does not.
TEST(a_kernel_cut_short_by_a_full_disk_is_not_cached) {
    test_write("k.cl", test_format("constant char text[] = \"%030000d\";\n"
                                   "kernel void k(global int *p) { p[0] = text[p[1]]; }\n",
                                   0));
    const char *list = "SIMT_CACHE_DIR=\"$1/cache\" \"$0\" \"$1/k.cl\" --list --no-timing";
    TestCommand run = shell(test_format("ulimit -f 128; %s", list));
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, ".spv: File too large");
    ck_assert_status(shell(list), 0);
}

TEST(a_replaced_file_keeps_its_permissions) {
    test_write("r.json", "old");
    TestCommand run = shell("chmod 600 \"$1/r.json\"; \"$0\" " SMALL_DEMO " --quiet --json \"$1/r.json\" && "
                            "stat -c %a \"$1/r.json\"");
    ck_assert_str_eq(run.out, "600\n");
}

TEST(a_closed_pipe_is_an_error_that_loses_no_file) {
    test_write("k.cl", "kernel void k(void) { printf(\"%200d\\n\", 1); }");
    TestCommand run =
        shell("{ \"$0\" \"$1/k.cl\" --global 4096 --json \"$1/r.json\"; echo $? >&2; } | head -c 1");
    ck_assert_str_eq(run.err, "simt-run: cannot write to standard output: Broken pipe\n2\n");
    ck_assert_double_eq(test_json_number(test_json_file(test_path("r.json")), "format"), 1);
}

#define ENDLESS "kernels/demo.cl --global 4096 --arg 'uint[4096]=0' --arg 'uint[4096]' --budget 1000000000000"

static const char *const modes[] = {"", "--no-check", "--no-check --no-timing"};

TEST_EACH(ctrl_c_ends_a_long_run_and_writes_nothing, modes) {
    TestCommand run = shell(test_format(
        "timeout --foreground --preserve-status -k 20 -s INT 0.5 \"$0\" " ENDLESS " %s --json \"$1/r.json\"",
        modes[_i]));
    ck_assert_status(run, 130);
    ck_assert_int_ne(access(test_path("r.json"), F_OK), 0);
}

// `script` gives it a terminal.
static const char *on_terminal(const char *settings, const char *command) {
    return shell(test_format("export SIMT=\"$0\" TERM=xterm %s; script -qec \"%s\" /dev/null", settings,
                             command))
        .out;
}

TEST(colour_is_for_terminals_and_obeys_no_color) {
    ck_assert_contains(on_terminal("NO_COLOR=", "\\$SIMT " SMALL_DEMO), "\033[32mNo findings");
    ck_assert_lacks(on_terminal("NO_COLOR=1", "\\$SIMT " SMALL_DEMO), "\033");
    ck_assert_lacks(shell("\"$0\" " SMALL_DEMO).out, "\033");
}

TEST(a_long_run_on_a_terminal_shows_progress) {
    shell("\"$0\" " SMALL_DEMO);
    const char *wait =
        "\\$SIMT " ENDLESS
        " --threads 1 & until grep -q 'sim[u]lating' '$1/seen'; do sleep 0.1; done; kill \\$!; wait";
    shell(test_format("export SIMT=\"$0\"; script -qfec \"%s\" \"$1/seen\"", wait));
    ck_assert_contains(test_read(test_path("seen"), NULL), "   0% ");
}

TEST(a_trace_leaves_the_results_as_they_were) {
    ck_assert_status(shell("\"$0\" " SMALL_DEMO " --expect steps=0,1,7,2 --trace \"$1/trace.json\""), 0);
    ck_assert_uint_gt(json_array_size(test_json(test_json_file(test_path("trace.json")), "traceEvents")), 10);
}

// Perfetto's importer keeps whole nanoseconds, and drops a slice that overlaps the one before it.
TEST(a_traces_slices_meet_exactly_once_truncated) {
    shell("\"$0\" " SMALL_DEMO " --arg 'start=uint[4]=27' --trace \"$1/trace.json\"");
    json_t *events = test_json(test_json_file(test_path("trace.json")), "traceEvents"), *event;
    int64_t end_ns = 0;
    size_t index;
    json_array_foreach(events, index, event) {
        if (!test_json(event, "args.instruction"))
            continue;
        ck_assert_int_eq((int64_t)(test_json_number(event, "ts") * 1000), end_ns);
        end_ns += (int64_t)(test_json_number(event, "dur") * 1000);
    }
    ck_assert_int_gt(end_ns, 2000);
}

TEST(a_trace_that_fails_loses_no_other_file) {
    TestCommand run = shell("\"$0\" " SMALL_DEMO " --trace /dev/full --json \"$1/r.json\"");
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, "cannot write /dev/full: No space left");
    ck_assert_double_eq(test_json_number(test_json_file(test_path("r.json")), "format"), 1);
}

TEST(a_hang_says_why_there_is_no_trace) {
    TestCommand run =
        shell("\"$0\" " SMALL_DEMO " --arg 'start=uint[4]' --budget 1000 --trace \"$1/t.json\"");
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "there is no trace");
}
