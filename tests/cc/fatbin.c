// The format of embedded device code.
#include "frontend/source/fatbin.h"

#include <stdlib.h>

#include "tests/cc/shell.h"

static Text sample(void) {
    Fatbin fatbin = {.kind = FATBIN_RELOCATABLE,
                     .name = "k.cu",
                     .as_written = {"a\0b", 3},
                     .optimized = {"c", 1},
                     .max_registers = 40};
    LIST_PUSH(test_arena(), fatbin.units, "unit");
    LIST_PUSH(test_arena(), fatbin.sources, (SourceHeader){"k.cu", "text"});
    Text image = {0};
    fatbin_write(&fatbin, &image);
    test_defer(free, image.bytes);
    return image;
}

TEST(both_forms_read_back) {
    Text image = sample(), text = {0};
    fatbin_write_text(&image, &text);
    const Text *forms[] = {&image, &text};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Fatbin read;
        ck_assert_uint_eq(fatbin_size(forms[i]->bytes), forms[i]->length);
        ck_assert(fatbin_read(test_arena(), forms[i]->bytes, forms[i]->length, &read, &(Error){0}));
        ck_assert_mem_eq(read.as_written.bytes, "a\0b", 3);
        ck_assert_str_eq(read.sources.items[0].text, "text");
        ck_assert_uint_eq(read.max_registers, 40);
    }
    text_release(&text);
}

TEST(no_changed_or_missing_byte_goes_unnoticed) {
    Text image = sample();
    Fatbin read;
    Error error;
    for (size_t at = 0; at < image.length; at++) {
        ck_assert(!fatbin_read(test_arena(), image.bytes, at, &read, &error));
        image.bytes[at] ^= 1;
        ck_assert(!fatbin_read(test_arena(), image.bytes, image.length, &read, &error));
        image.bytes[at] ^= 1;
    }
    ck_assert_contains(error.message, "damaged");
}

// The stored file is of format 1, which every later release must read. Its source is k.cl within it.
TEST(a_stored_module_runs_and_is_quoted) {
    TestCommand run =
        TEST_SIMT_RUN("tests/cc/programs/stored.fatbin", "--grid", "1", "--block", "5", "--arg", "int[4]");
    ck_assert_status(run, 1);
    ck_assert_contains(run.err, "k.cl:2:");
    ck_assert_contains(run.err, "out[get_local_id(0)] = three;");
}

TEST(the_text_form_is_a_module_too) {
    test_write("k.cu", "__device__ int step = 3;\n__global__ void k(int *out) { *out = step; }\n");
    ck_assert_prints("simt-cc -ptx k.cu; rm k.cu; simt-run k.ptx --grid 1 --block 1 --arg 'int[1]' --expect "
                     "'out=3' --quiet",
                     "");
}
