// Variables are shown by their source types, and by the scope in hand.
#include "host/debug/values.h"
#include "host/debug/profile.h"
#include "tests/viz/settled.h"

static const char *shown(const Session *session, const char *name, uint32_t lane) {
    uint64_t bits = settled_variable(session, name, lane);
    const Symbol *symbol = settled_symbol(session, name);
    Text text = {0};
    values_format(&text, symbol->type, bits, symbol->size_bits, 0);
    const char *kept = test_format("%s", text_string(&text));
    text_release(&text);
    return kept;
}

TEST(a_value_has_the_type_that_the_source_gives_it) {
    Session *session = settled_session(
        "typedef enum { IDLE, BUSY = 7 } State;\n"
        "typedef struct { float weight; short at[2]; State state; } Cell;\n"
        "kernel void k(global int *in, global int *out) {\n"
        "    uint big = in[0] - 8;\n"
        "    int small = in[1] - 8;\n"
        "    char tiny = in[2] - 9;\n"
        "    float bits = as_float(in[3] << 27);\n"
        "    Cell cell; cell.weight = in[5]; cell.at[0] = in[6]; cell.at[1] = -in[7]; cell.state = in[8];\n"
        "    int m[2][3]; m[1][2] = in[9] * 2;\n"
        "    union { int i; float f; } u; u.i = in[10] + 9;\n"
        "    out[0] = big + small + tiny + as_int(bits) + cell.weight + cell.at[0] + cell.at[1] +\n"
        "             cell.state + m[1][2] + u.i;\n"
        "}\n",
        "--global 1 --arg int[11]=7 --arg int[1]");
    static const char *const wanted[][2] = {
        {"big", "4294967295"},     {"small", "-1"},      {"tiny", "-2"},
        {"bits", "3.0517578e-05"}, {"cell.weight", "7"}, {"cell.at[1]", "-7"},
        {"cell.state", "BUSY"},    {"m[1][2]", "14"},    {"u", "0x10"}};
    settled_at(session, "end");
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_str_eq(shown(session, wanted[i][0], 0), wanted[i][1]);
}

static const char scoped[] = "float halve(float x, int n) {\n"
                             "    return x / 2 + n;\n"
                             "}\n"
                             "kernel void k(global int *data) {\n"
                             "    int x = data[0] * 2, mine = data[1] + 1;\n"
                             "    data[2] = halve(x + 1, mine);\n"
                             "    if (x) {\n"
                             "        uint x = data[3] - 8;\n"
                             "        data[4] = x;\n"
                             "    }\n"
                             "    data[5] = x;\n"
                             "}\n";

TEST(a_name_means_the_variable_of_the_scope_in_hand) {
    Session *session = settled_session(scoped, "--global 1 --arg int[6]=7");
    settled_at(session, "line:2");
    ck_assert_str_eq(shown(session, "x", 0), "15");
    ck_assert_str_eq(settled_symbol(session, "x")->type->name, "float");
    ck_assert_str_eq(shown(session, "n", 0), "8");
    ck_assert_ptr_null(settled_symbol(session, "mine"));
    settled_at(session, "line:9");
    ck_assert_str_eq(shown(session, "x", 0), "4294967295");
    settled_at(session, "line:11");
    ck_assert_str_eq(shown(session, "x", 0), "14");
    ck_assert_ptr_null(settled_symbol(session, "n"));
}

TEST(a_line_costs_what_its_calls_do_too) {
    const Profile *profile = settled_session(scoped, "--global 32 --arg int[6]=7")->profile;
    enum { HELPER_ROW = 1, CALL_ROW = 5 };
    ck_assert_uint_gt(profile->rows[HELPER_ROW].executions, 0);
    ck_assert_uint_eq(profile->rows_with_calls[CALL_ROW].executions,
                      profile->rows[CALL_ROW].executions + profile->rows[HELPER_ROW].executions);
}

TEST(each_recursive_call_has_its_own_variables) {
    Session *session =
        settled_session("__device__ int walk(int n, int at) {\n"
                        "    int twice = 2 * n, own[2];\n"
                        "    own[at] = n + 10;\n"
                        "    int below = n ? walk(n - 1, at) : 0;\n"
                        "    return below + own[at];\n"
                        "}\n"
                        "__global__ void k(int *data) { data[0] = walk(data[0], data[0] - 3); }\n",
                        "--grid 1 --block 1 --arg int[1]=3");
    for (int n = 0; n <= 3; n++) {
        const Excerpt *state = settled_at(session, test_format("line:5:%d", n + 1));
        const ExecRegion *own = NULL;
        for (uint32_t i = 0; i < state->replay.region_count; i++) {
            const ExecRegion *region = &state->replay.regions[i];
            own = strcmp(region->name, "own") == 0 && region->is_in_frame == (n < 3) ? region : own;
        }
        int first = 0;
        excerpt_read(state, own, 0, 0, &first, sizeof first);
        ck_assert_int_eq(first, n + 10);
        ck_assert_str_eq(shown(session, "n", 0), test_format("%d", n));
    }
}
