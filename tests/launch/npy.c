// The headers here are as NumPy writes them.
#include "host/launch/data/npy.h"

#include "tests/support/test.h"

static const char *write_npy(const char *descr, const char *rest, size_t data_bytes) {
    const char *header = test_format("{'descr': %s, 'fortran_order': %s, }\n", descr, rest);
    size_t length = strlen(header);
    char *bytes = test_format("\x93NUMPY\x01.%c.%s%*s", (char)length, header, (int)data_bytes, "");
    bytes[7] = bytes[9] = 0;
    return test_write_bytes("array.npy", bytes, 10 + length + data_bytes);
}

static bool read_npy(const char *path, Array *array, Error *error) {
    return npy_read(path, &(ArrayStore){.arena = test_arena(), .limit_bytes = 1 << 20}, array, error);
}

static const struct {
    const char *descr, *rest;
    size_t data_bytes;
    uint32_t element_bytes, field_count, last_offset;
} readable[] = {
    {"'<f4'", "False, 'shape': (2, 3)", 24, 4, 1, 0},
    {"'|u1'", "False, 'shape': (5,)", 5, 1, 1, 0},
    {"'<i8'", "False, 'shape': ()", 8, 8, 1, 0},
    {"'<f2'", "True, 'shape': (1, 4)", 8, 2, 1, 0},
    {"'<c8'", "False, 'shape': (2,)", 16, 8, 2, 4},
    {"'|b1'", "False, 'shape': (0,)", 0, 1, 1, 0},
    {"[('a', '|i1'), ('', '|V3'), ('b', '<f4', (3,))]", "False, 'shape': (2,)", 32, 16, 4, 12},
    {"[('none', [], (99999999999,)), ('p', [('x', '|u1', (2,)), ('', '|V1')], (3,))]", "False, 'shape': ()",
     9, 9, 6, 7},
    {"[('p', [('x', '<f4'), ('y', '<f4')], (2,))]", "False, 'shape': (1,)", 16, 16, 4, 12},
    {"[(('a (title', 'x'), '<f4'), (((1, b')'), u'y'), '<i4')]", "False, 'shape': (1,)", 8, 8, 2, 4},
    {"[('it\\'s \"', '<f4'), ('\\\\', '<V2'), ('z', '<f8', (0,))]", "False, 'shape': (1,)", 6, 6, 2, 4},
};

TEST_EACH(arrays_are_read_and_written_back_alike, readable) {
    const char *path = write_npy(readable[_i].descr, readable[_i].rest, readable[_i].data_bytes);
    for (int round = 0; round < 2; round++) {
        Array array;
        Error error = {0};
        ck_assert_msg(read_npy(path, &array, &error), "%s", error.message);
        ck_assert_uint_eq(array.size_bytes, readable[_i].data_bytes);
        ck_assert_uint_eq(array.element.size_bytes, readable[_i].element_bytes);
        ck_assert_uint_eq(array.element.field_count, readable[_i].field_count);
        ck_assert_uint_eq(array.element.fields[array.element.field_count - 1].offset_bytes,
                          readable[_i].last_offset);
        ck_assert_str_eq(array.descr, readable[_i].descr);
        ck_assert(npy_write(path, &array, &error));
        array_release(&array);
    }
}

// The version tells NumPy how to decode the names: Latin-1 up to 2, and UTF-8 in 3.
TEST(names_keep_their_encoding) {
    Array array;
    Error error;
    const char *path = write_npy("[('caf\xe9', '<f4'), ('b', '<i4')]", "False, 'shape': (1,)", 8);
    ck_assert(read_npy(path, &array, &error) && npy_write(path, &array, &error));
    ck_assert_int_eq(test_read(path, NULL)[6], 1);
    ck_assert_contains(test_read(path, NULL) + 10, "'caf\xe9'");
    array_release(&array);
    ck_assert(read_npy("tests/fuzz/inputs/version3.npy", &array, &error) && npy_write(path, &array, &error));
    ck_assert_int_eq(test_read(path, NULL)[6], 3);
    array_release(&array);
}

static const struct {
    const char *descr, *rest;
    size_t data_bytes;
    const char *cause;
} unreadable[] = {
    {"'>f4'", "False, 'shape': (2,)", 8, "big-endian ('>f4'); save array.astype('<f4')"},
    {"'<f4'", "True, 'shape': (2, 2)", 16, "Fortran's order"},
    {"'|O'", "False, 'shape': (2,)", 16, "'|O', is no number"},
    {"'<U3'", "False, 'shape': (2,)", 24, "is no number"},
    {"'<f16'", "False, 'shape': (1,)", 16, "is no number"},
    {"'<f4'", "False, 'shape': (4,)", 15, "holds 15 of its array's 16 bytes"},
    {"'<f4'", "False, 'shape': (4,)", 17, "goes on after"},
    {"'<f4'", "False, 'shape': (99999999999, 99999999999)", 0, "past the limit"},
    {"'<f4'", "False, 'shape': (-1,)", 0, "damaged"},
    {"'<f4'", "False", 4, "damaged"},
    {"[('a', '<f4', (99999999999,))]", "False, 'shape': (1,)", 0, "records are larger"},
};

TEST_EACH(arrays_that_would_be_misread_are_refused, unreadable) {
    Array array;
    Error error = {0};
    ck_assert(!read_npy(write_npy(unreadable[_i].descr, unreadable[_i].rest, unreadable[_i].data_bytes),
                        &array, &error));
    ck_assert_contains(error.message, "array.npy");
    ck_assert_contains(error.message, unreadable[_i].cause);
}

TEST(elements_without_numbers_are_plain_bytes) {
    Array array;
    ck_assert(read_npy(write_npy("'|V2'", "False, 'shape': (3,)", 6), &array, &(Error){0}));
    ck_assert_uint_eq(array.element.size_bytes, 1);
    ck_assert_uint_eq(array.rank, 2);
    ck_assert_uint_eq(array.shape[1], 2);
    array_release(&array);
}

TEST(other_files_are_named_for_what_they_are) {
    Array array;
    Error error = {0};
    ck_assert(!read_npy(test_write("a.npz", "PK\3\4 and more"), &array, &error));
    ck_assert_contains(error.message, "numpy.savez");
    ck_assert(!read_npy(test_write("a.csv", "1,2,3\n4,5,6\n"), &array, &error));
    ck_assert_contains(error.message, "not a .npy file");
}

TEST(a_struct_is_written_with_its_padding) {
    static const IsaField fields[] = {{0, 1, ISA_SIGNED}, {4, 4, ISA_FLOAT}};
    uint8_t bytes[24] = {0};
    Array array = array_view(bytes, sizeof bytes,
                             (IsaLayout){.size_bytes = 12, .field_count = 2, .fields = fields}, test_arena());
    ck_assert(npy_write(test_path("out.npy"), &array, &(Error){0}));
    size_t size_bytes = 0;
    const char *header = test_read(test_path("out.npy"), &size_bytes) + 10;
    ck_assert_contains(header, "[('f0', '|i1'), ('', '|V3'), ('f1', '<f4'), ('', '|V4'), ]");
    ck_assert_contains(header, "'shape': (2,)");
    ck_assert_uint_eq(size_bytes % 64, sizeof bytes);
}
