// Whole programs, built with simt-cc.
#include "tests/cuda/marked.h"
#include "tests/support/command.h"

#define FOLDER "tests/textures/programs/"

static TestCommand compile(const char *source, const char **program) {
    *program = test_write("program", "");
    return TEST_COMMAND(test_built("simt-cc"), source, "-o", *program);
}

static const char *build(const char *name) {
    const char *program;
    ck_assert_status(compile(test_format(FOLDER "%s.cu", name), &program), 0);
    return program;
}

static const char *const recorded[] = {"sampling", "surfaces", "instructions", "calls"};

TEST_EACH(a_program_prints_what_it_does_on_an_h100, recorded) {
    TestCommand run = TEST_SIMT_RUN("--", build(recorded[_i]));
    const char *printed = run.out;
    for (const char *line = test_read(test_format(FOLDER "%s.out", recorded[_i]), NULL); *line;) {
        int length = (int)strcspn(line, "\n") + 1;
        ck_assert_msg(strncmp(printed, line, (size_t)length) == 0,
                      "the GPU printed %.*sand simt %.200s\n%.2000s", length, line, printed, run.err);
        line += length;
        printed += length;
    }
    if (strcmp(recorded[_i], "calls") != 0)
        ck_assert_msg(!json_array_size(test_json(run.json, "findings")), "%.3000s", run.err);
}

static const struct {
    const char *name, *kind, *mark, *words, *status;
} bugs[] = {
    {"destroyed", "use-after-free", "sample", "which was destroyed at", "cudaSuccess"},
    {"freed", "use-after-free", "sample", "which was freed at", "cudaErrorIllegalAddress"},
    {"outside", "out-of-bounds", "paint", "byte (4, 4) is outside the surface object from",
     "cudaErrorIllegalAddress"},
    {"short memory", "out-of-bounds", "fetch", "is past the end of", "cudaSuccess"},
    {"unset", "uninitialized", "sample", "array[5]", "cudaSuccess"},
    {"streams", "race", "launch", "array", "cudaSuccess"},
    {"long copy", "api", "copy", "past the end of the array from", "cudaSuccess"},
    {"freed twice", "api", "free", "double free", "cudaSuccess"},
    {"leak", "leak", "allocate", "64 bytes", "cudaSuccess"},
};

TEST(each_bug_is_one_finding) {
    const char *program = build("bugs");
    ck_assert_int_eq(json_array_size(test_json(TEST_SIMT_RUN("--", program, "none").json, "findings")), 0);
    for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++) {
        TestCommand run = TEST_SIMT_RUN("--", program, bugs[i].name);
        ck_assert_msg(json_array_size(test_json(run.json, "findings")) == 1, "%s: %s", bugs[i].name, run.err);
        ck_assert_str_eq(test_json_string(run.json, "findings.0.kind"), bugs[i].kind);
        ck_assert_contains(test_json_string(run.json, "findings.0.message"), bugs[i].words);
        ck_assert_int_eq(test_json_number(run.json, "findings.0.line"),
                         marked_line(FOLDER "bugs.cu", bugs[i].mark));
        ck_assert_contains(run.out, bugs[i].status);
    }
}

TEST(a_texture_reference_is_refused_with_what_to_write) {
    const char *program;
    TestCommand built =
        compile(test_write("old.cu", "texture<float, 1> t;\n"
                                     "__global__ void k(float *p) { *p = tex1Dfetch(t, 0); }\n"
                                     "int main() { cudaBindTexture(0, t, (float *)0, 4); }\n"),
                &program);
    ck_assert_int_ne(built.status, 0);
    ck_assert_contains(built.err, "old.cu:3");
    ck_assert_contains(built.err, "pass the kernel a cudaTextureObject_t");
}

TEST(a_program_may_have_its_own_texture_and_surface) {
    const char *program;
    ck_assert_status(compile(test_write("own.cu", "class texture {};\nint surface(texture) { return 0; }\n"
                                                  "int main() { return surface(texture()); }\n"),
                             &program),
                     0);
}
