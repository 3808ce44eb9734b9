// Numbers, fills and tolerances as people spell them.
#include "host/launch/data/difference.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/options/value.h"
#include "tests/support/test.h"

static bool read_array(const char *text, const char *name, Array *array, Error *error) {
    ArrayStore store = {.arena = test_arena(), .limit_bytes = 1 << 20};
    return value_read_array(&(ValueSpelling){.text = text, .origin = &(OptionValue){0}, .name = name}, &store,
                            array, error);
}

static Array array_of(const char *text, const char *name) {
    Array array;
    Error error = {0};
    ck_assert_msg(read_array(text, name, &array, &error), "%s", error.message);
    return array;
}

static const char *spell(Array array) {
    Text text = {0};
    array_format_type(&text, &array);
    for (uint64_t i = 0; i < array_scalar_count(&array); i++) {
        IsaField type;
        const uint8_t *bytes = array_scalar(&array, i, &type);
        text_format(&text, " ");
        scalar_format(&text, type, bytes, 0);
    }
    const char *spelled = test_format("%s", text.bytes);
    text_release(&text);
    array_release(&array);
    return spelled;
}

static const char *const arrays[][2] = {
    {"float[3]", "float[3] 0 0 0"},
    {"INT[ 2, 2 ] = 7", "int[2,2] 7 7 7 7"},
    {"short[6]=1, -2", "short[6] 1 -2 1 -2 1 -2"},
    {"int[3]=0xffffffff,+010,-2147483648", "int[3] -1 10 -2147483648"},
    {"ulong[1]=18446744073709551615", "ulong[1] 18446744073709551615"},
    {"uchar[3]=iota:254", "uchar[3] 254 255 0"},
    {"int[3]=iota:1:-2", "int[3] 1 -1 -3"},
    {"float[4]=0.1f,1e-45,-inf,nan", "float[4] 0.1 1.4013e-45 -inf nan"},
    {"double[2]=0.1,123456789.125", "double[2] 0.1 123456789.125"},
    {"half[2]=0.5,65504", "half[2] 0.5 6.55e+04"},
    {"float2[2]=iota:0:0.5", "float[2,2] 0 0.5 1 1.5"},
    {"int3[2]=1,2", "record[2] 1 2 1 2 1 2"},
    {"byte[2]=255", "byte[2] 255 255"},
    {"float[0]=iota", "float[0]"},
};

TEST_EACH(arrays_hold_what_they_spell, arrays) {
    ck_assert_str_eq(spell(array_of(arrays[_i][0], "x")), arrays[_i][1]);
}

static const char *const refusals[][2] = {
    {"flot[4]", "unknown type 'flot'"},
    {"float5[4]", "unknown type"},
    {"float[4", "expected TYPE[COUNT]"},
    {"float[-4]", "'-4' is not a number of elements"},
    {"float[4]=", "'' is not a number"},
    {"float[4]=1,2,3", "3 values do not fill 4"},
    {"int[4]=2.5", "'2.5' is not a whole number"},
    {"char[1]=128", "outside the range of char, -128 to 127"},
    {"uint[1]=-1", "outside the range of uint, 0 to 4294967295"},
    {"long[1]=99999999999999999999", "outside the range"},
    {"float[1]=1e39", "too large for a float"},
    {"half[1]=70000", "too large for a half"},
    {"int[4]=random:5:5", "LOW below HIGH"},
    {"float[1,024]", "write 1,024 as 1024"},
    {"float[4]=0,05", "0,05 as 0.05"},
    {"float[4]=iota:inf", "'inf' is not a finite number"},
    {"float[4]=random:nan:1", "'nan' is not a finite number"},
    {"float[1000000]", "4000000 bytes, past the limit of 1 MiB"},
    {"double[4294967296,4294967296]", "past the limit of 1 MiB"},
    {"@missing.npy", "cannot read missing.npy: No such file"},
};

TEST_EACH(bad_arrays_are_refused_with_the_cause, refusals) {
    Array array;
    Error error = {0};
    ck_assert(!read_array(refusals[_i][0], "x", &array, &error));
    ck_assert_contains(error.message, refusals[_i][1]);
}

TEST(random_values_depend_on_the_name_and_the_seed_alone) {
    const char *first = spell(array_of("float[8]=random", "x"));
    ck_assert_str_eq(first, spell(array_of("float[8]=random:0:1", "x")));
    ck_assert_str_ne(first, spell(array_of("float[8]=random", "y")));
    ck_assert_str_ne(first, spell(array_of("float[8]=random:0:1:7", "x")));
}

TEST(a_large_array_is_filled_last) {
    ArrayStore store = {.arena = test_arena(), .limit_bytes = 4 << 20};
    Array array;
    ck_assert(value_read_array(
        &(ValueSpelling){.text = "int[300000]=iota:1", .origin = &(OptionValue){0}, .name = "x"}, &store,
        &array, &(Error){0}));
    const int *numbers = (const int *)array.bytes;
    ck_assert_int_eq(numbers[299999], 0);
    fill_finish(&store);
    ck_assert_int_eq(numbers[299999], 300000);
    array_release(&array);
}

TEST(random_integers_cover_their_range_and_no_more) {
    Array array = array_of("char[4096]=random:-2:2", "x");
    uint64_t seen = 0;
    for (size_t i = 0; i < array.size_bytes; i++)
        seen |= UINT64_C(1) << ((array.bytes[i] + 8) % 64);
    ck_assert_uint_eq(seen, 0xf << 6);
    array_release(&array);
}

static const struct {
    const char *actual, *expected, *tolerance;
    uint64_t count;
} comparisons[] = {
    {"float[2]=0,nan", "float[2]=-0,nan", "0", 0},
    {"float[2]=1,nan", "float[2]=nan,1", "1e30,100%", 2},
    {"float[1]=1", "float[1]=inf", "100%", 1},
    {"float[2]=1.0000001,1.0000004", "float[2]=1", "2 ulp", 1},
    {"double[2]=100.05,1.05", "double[2]=100,1", "0.1%", 1},
    {"double[2]=100.05,1.05", "double[2]=100,1", "0.06, 1ULP", 0},
    {"int[2]=5,6", "int[2]=5", "10", 1},
};

TEST_EACH(tolerances_decide_what_differs, comparisons) {
    Array actual = array_of(comparisons[_i].actual, "x"), expected = array_of(comparisons[_i].expected, "x");
    Tolerance tolerance;
    ck_assert(tolerance_parse(comparisons[_i].tolerance, &tolerance, &(Error){0}));
    ck_assert_uint_eq(array_compare(&actual, expected.bytes, tolerance).count, comparisons[_i].count);
    array_release(&actual);
    array_release(&expected);
}

static const char *const bad_tolerances[] = {"", "-1", "0,001", "1,5", "4 ups", "nan"};

TEST_EACH(bad_tolerances_are_refused, bad_tolerances) {
    ck_assert(!tolerance_parse(bad_tolerances[_i], &(Tolerance){0}, &(Error){0}));
}
