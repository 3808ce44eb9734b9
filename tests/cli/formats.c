// Files that a release has written or read stay usable. Those in format1/ are never edited; the recording of
// that format is tests/compare/data/pipeline.h100.
#include <unistd.h>

#include "tests/support/command.h"

#define SAMPLE "tests/cli/format1/sample"

TEST(a_launch_file_a_profile_and_an_array_of_format_1_still_run) {
    TestCommand run = TEST_SIMT_RUN(SAMPLE ".launch");
    ck_assert_status(run, 1);
    ck_assert_contains(run.out, "1 error. 4 expectations held.");
    ck_assert_str_eq(test_json_string(run.json, "launches.0.gpu"), "sample");
}

// The release knew a struct's members only by their numbers, and drew random values by those names.
TEST(numbered_members_still_name_their_arguments_and_buffers) {
    TestCommand run = TEST_SIMT_RUN("tests/cli/format1/members.launch", "--save", test_path("out"));
    ck_assert_contains(run.out, "No findings. 1 expectation held.");
    ck_assert_int_eq(access(test_path("out/view_1.npy"), F_OK), 0);
}

// An array stands for its first item, since their lengths may change.
static void check_keys_are_kept(json_t *then, json_t *now, const char *path) {
    ck_assert_msg(
        now && (json_typeof(now) == json_typeof(then) || (json_is_boolean(now) && json_is_boolean(then))),
        "%s is gone, or has another type", path);
    if (json_array_size(then))
        check_keys_are_kept(json_array_get(then, 0), json_array_get(now, 0), test_format("%s[]", path));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(then, key, value)
        check_keys_are_kept(value, json_object_get(now, key), test_format("%s.%s", path, key));
}

TEST(a_report_keeps_every_key_of_format_1) {
    check_keys_are_kept(test_json_file(SAMPLE ".json"), TEST_SIMT_RUN(SAMPLE ".launch").json, "report");
}

static const char *const later[][2] = {{"later.launch", "launch files of format 1, not '2'"},
                                       {"later.ini", "profiles of format 1, not '2'"}};

TEST_EACH(a_later_format_is_refused_before_its_new_keys, later) {
    const char *path = test_write(later[_i][0], "format = 2\nnovelty = 1\n");
    TestCommand run = _i ? TEST_SIMT_RUN(SAMPLE ".launch", "--gpu", path) : TEST_SIMT_RUN(path);
    ck_assert_status(run, 2);
    ck_assert_contains(run.err, later[_i][1]);
}
