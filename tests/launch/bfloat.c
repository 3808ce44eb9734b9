// bfloat16 buffers are numbers wherever a float's would be.
#include "host/launch/data/npy.h"
#include "host/launch/data/scalar.h"
#include "tests/support/command.h"

static const IsaField bfloat = {.size_bytes = 2, .kind = ISA_BFLOAT};

static const struct {
    const char *text;
    uint16_t bits;
    const char *printed;
} numbers[] = {
    {"1", 0x3f80, "1"},
    {"-0", 0x8000, "-0"},
    {"0.1", 0x3dcd, "0.1"},
    {"300", 0x4396, "300"},
    {"257", 0x4380, "256"},          // a tie goes to the even neighbour
    {"257.000001", 0x4381, "258"},   // by way of a float this would be that tie
    {"9.2e-41", 0x0001, "9e-41"},    // the least denormal
    {"3.39e38", 0x7f7f, "3.39e+38"}, // the largest
    {"-inf", 0xff80, "-inf"},
    {"nan", 0x7fc0, "nan"},
};

TEST_EACH(numbers_are_rounded_once_and_printed_briefly, numbers) {
    uint16_t bits = 0;
    Error error;
    Text text = {0};
    ck_assert(scalar_parse(numbers[_i].text, bfloat, &bits, &error));
    ck_assert_uint_eq(bits, numbers[_i].bits);
    scalar_format(&text, bfloat, &bits, 0);
    ck_assert_str_eq(text_string(&text), numbers[_i].printed);
    text_release(&text);
}

static const char *kernels(void) {
    return test_write(
        "k.cu", "#include <cuda_bf16.h>\n"
                "__global__ void twice(__nv_bfloat16 *p) { p[threadIdx.x] = 2 * float(p[threadIdx.x]); }\n"
                "__global__ void swap(__nv_bfloat162 *p, __nv_bfloat16 y) { p->x = p->y; p->y = y; }\n");
}

#define TWICE(...) TEST_SIMT_RUN(kernels(), "--kernel", "twice", "--grid", "1", "--block", "2", __VA_ARGS__)

TEST(tolerances_count_its_own_last_place) {
    TestCommand run = TWICE("--arg", "bfloat16[2]=0.5,64", "--expect", "p=1,130", "--tolerance", "1ulp");
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "p[1] is 128, not 130");
    ck_assert_status(TWICE("--arg", "bfloat16[2]=0.5,64", "--expect", "p=1,130", "--tolerance", "2ulp"), 0);
}

TEST(pairs_and_values_are_numbers_too) {
    ck_assert_status(TEST_SIMT_RUN(kernels(), "--kernel", "swap", "--grid", "1", "--block", "1", "--arg",
                                   "__nv_bfloat162[1]=iota:0.5", "--arg", "-2.5", "--expect", "p=1.5,-2.5"),
                     0);
}

TEST(a_saved_buffer_loads_again) {
    ck_assert_status(TWICE("--arg", "__nv_bfloat16[2]=1.5,-3", "--save", test_path("out")), 0);
    ck_assert_contains(test_read(test_path("out/arg0.npy"), NULL) + 10, "'descr': '<V2'");
    ck_assert_status(TWICE("--arg", test_format("@%s", test_path("out/arg0.npy")), "--expect", "p=6,-12"), 0);
}

static const struct {
    const char *descr;
    int status;
} files[] = {{"'<u2'", 0}, {"'<i2'", 0}, {"'|V2'", 0}, {"'<f2'", 2}};

TEST_EACH(a_file_may_hold_the_bits_but_not_halves, files) {
    Array array = array_of_scalars(bfloat, 2, test_arena());
    array.descr = files[_i].descr;
    array.bytes = (uint8_t *)(uint16_t[]){0x3fc0, 0xc040};
    array.size_bytes = 4;
    Error error;
    ck_assert(npy_write(test_path("in.npy"), &array, &error));
    ck_assert_status(TWICE("--arg", test_format("@%s", test_path("in.npy")), "--expect", "p=3,-6"),
                     files[_i].status);
}
