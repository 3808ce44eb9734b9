#include "base/ini.h"

#include "tests/support/test.h"

// One "LINE[SECTION]KEY=VALUE|" for each entry, or else the error.
static const char *entries_of(const char *text) {
    IniEntries entries = {0};
    Error error;
    if (!ini_read(text, "f", test_arena(), &entries, &error))
        return test_format("%s", error.message);
    const char *listed = "";
    LIST_EACH (entry, entries)
        listed = test_format("%s%u[%s]%s=%s|", listed, entry->line, entry->section,
                             entry->key ? entry->key : "", entry->value);
    return listed;
}

static const struct {
    const char *text, *entries;
} readings[] = {
    {"a = 1\n[ s t ] x\n\n  b c: d = 2  ", "1[]a=1|2[s t]=|4[s t]b c=d = 2|"},
    {"# x \\\n; y\na = 1 # z\nb = 2\t; z\nc =#3;4\nd = # z", "3[]a=1|4[]b=2|5[]c=#3;4|6[]d=|"},
    {"a = 1,\\\n   2 \\\n3\nb = 4\\", "1[]a=1, 2  3|4[]b=4|"},
    {"a = \" 1 \"\nb = \"1\" \"2\"\nc = \"", "1[]a= 1 |2[]b=\"1\" \"2\"|3[]c=\"|"},
    {"\xef\xbb\xbfk\xc2\xa0=\xc2\xa0v\r\n", "1[]k=v|"},
    {"a = 1\\\n2\nword\n", "f:3: expected 'key = value' or '[section]'"},
    {"a # = 1", "f:1: expected 'key = value' or '[section]'"},
    {"[a ; ]", "f:1: expected 'key = value' or '[section]'"},
};

TEST_EACH(text_gives_its_entries, readings) {
    ck_assert_str_eq(entries_of(readings[_i].text), readings[_i].entries);
}

TEST(a_line_may_reach_the_limit_but_not_pass_it) {
    const char *value = test_format("%0*d", INI_MAX_LINE_BYTES - 3, 7);
    ck_assert_str_eq(entries_of(test_format("a=%s", value)), test_format("1[]a=%s|", value));
    ck_assert_str_eq(entries_of(test_format("\na=\\\n%s", value)),
                     "f:2: the line is longer than the limit of 65535 bytes");
}
