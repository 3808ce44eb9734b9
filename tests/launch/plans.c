#include "tests/launch/plans.h"

#include <stdlib.h>

const char *test_launch_file(const char *lines) {
    char *source = realpath(PLAN_KERNELS, NULL);
    const char *text = test_format("format = 1\nsource = %s\n%s\n", source, lines);
    free(source);
    return test_write("test.launch", text);
}

static void destroy(void *plan) {
    plan_destroy(plan);
}

Plan *test_plan(const char *path, const LaunchOptions *options) {
    static const LaunchOptions none;
    Error error = {0};
    Plan *plan = plan_load(path, options ? options : &none, &error);
    ck_assert_msg(plan, "%s", error.message);
    test_defer(destroy, plan);
    return plan;
}

Plan *test_plan_run(const char *path, const LaunchOptions *options) {
    Plan *plan = test_plan(path, options);
    Error error = {0};
    ck_assert_msg(plan_run(plan, NULL, &error), "%s", error.message);
    return plan;
}

Plan *test_plan_pass(const char *path, const LaunchOptions *options) {
    Plan *plan = test_plan_run(path, options);
    LIST_EACH (step, plan->steps) {
        LIST_EACH (finding, (*step)->outcome.result.findings.list)
            ck_assert_msg(finding->is_warning, "line %u: %s", finding->site.location.line, finding->message);
        LIST_EACH (verdict, (*step)->verdicts)
            ck_assert_msg(verdict->holds, "%s", verdict->message);
    }
    ck_assert_uint_gt(plan_totals(plan).held, 0);
    return plan;
}

const char *test_plan_error(const char *path) {
    Error error = {0};
    ck_assert_ptr_null(plan_load(path, &(LaunchOptions){0}, &error));
    return test_format("%s", error.message);
}
