// cuBLAS, cuFFT and cuRAND, through whole programs. Each NAME.txt is what NAME.cu printed on an H100.
#include "tests/support/command.h"

static const char *build(const char *name) {
    const char *program = test_write(name, "");
    ck_assert_status(TEST_COMMAND(test_built("simt-cc"), test_format("tests/cudalibs/programs/%s.cu", name),
                                  "-o", program, "-lcublas", "-lcublasLt", "-lcufft", "-lcurand"),
                     0);
    return program;
}

static const char *const names[] = {"blas", "fft", "rand"};

TEST_EACH(a_program_prints_what_a_gpu_does, names) {
    TestCommand run = TEST_SIMT_RUN("--", build(names[_i]));
    ck_assert_status(run, 0);
    ck_assert_str_eq(run.out, test_read(test_format("tests/cudalibs/programs/%s.txt", names[_i]), NULL));
    ck_assert_msg(!json_array_size(test_json(run.json, "findings")), "%s", run.err);
}

TEST(calls_take_part_in_the_checks) {
    static const struct {
        const char *name, *kind, *phrase;
    } bugs[] = {{"unset", "uninitialized", "cublasSgemm"},
                {"host", "api", "cublasSasum"},
                {"overrun", "api", "curandGenerateUniform"},
                {"race", "race", "cufftExecC2C"}};
    const char *program = build("bugs");
    TestCommand run = TEST_SIMT_RUN("--", program, "none");
    ck_assert_status(run, 0);
    ck_assert_msg(!json_array_size(test_json(run.json, "findings")), "%s", run.err);
    ck_assert_contains(run.err, "estimate");
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        run = TEST_SIMT_RUN("--", program, bugs[i].name);
        ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), bugs[i].kind);
        ck_assert_contains(run.err, bugs[i].phrase);
        ck_assert_contains(run.err, test_format("// %s", bugs[i].name));
    }
    run = TEST_COMMAND(program, "lacking");
    ck_assert_status(run, 15);
    ck_assert_contains(run.err, "cublasStrsv: simt does not have this call");
}
