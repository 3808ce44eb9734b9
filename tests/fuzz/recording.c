// Any bytes are refused as a recording of one plan, or give a comparison that can be reported.
#include <stdlib.h>

#include "host/compare/compare.h"
#include "tests/fuzz/support/folder.h"

static const LaunchOptions launch_options = {.threads = 1};

// On views, so that the buffers stay the inputs that were recorded.
static bool run_for_times(Plan *plan, Error *error) {
    LIST_EACH (step, plan->steps) {
        Launch launch = (*step)->launch;
        launch.snapshot = memory_snapshot_create(MEMORY_VIEW, NULL);
        (*step)->has_run = device_launch(plan->device, &launch, &(*step)->outcome, error);
        memory_snapshot_destroy(launch.snapshot);
    }
    return plan_is_complete(plan);
}

// The fingerprint reads the source from within the fuzzer's folder, so the path is absolute.
static Plan *load_plan(void) {
    Error error;
    setenv("SIMT_CACHE_MB", "0", 1);
    char *path = realpath("tests/compare/data/pipeline.launch", NULL);
    Plan *plan = path ? plan_load(path, &launch_options, &error) : NULL;
    free(path);
    if (!plan || !run_for_times(plan, &error))
        abort();
    return plan;
}

static void report_on(Comparison *comparison) {
    Report report = {0};
    compare_finish(comparison);
    compare_report(&report, comparison);
    report_release(&report);
    json_t *json = compare_json(comparison);
    if (!json)
        abort();
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    static Plan *plan;
    plan = plan ? plan : load_plan();
    Error error;
    fuzz_folder_enter();
    CompareOptions options = {.replay.text = fuzz_folder_write("fuzzed", bytes, size_bytes)};
    Comparison *comparison = compare_begin(plan, &launch_options, &options, &error);
    if (comparison)
        report_on(comparison);
    compare_destroy(comparison);
    fuzz_folder_leave();
    return 0;
}
