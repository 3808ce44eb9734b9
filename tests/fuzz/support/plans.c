#include "tests/fuzz/support/plans.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/bits.h"
#include "host/launch/data/npy.h"
#include "host/launch/plan/draft.h"
#include "host/report/dump.h"
#include "host/report/faults.h"
#include "host/report/json.h"
#include "host/report/summary.h"
#include "tests/fuzz/support/folder.h"

enum { MAX_RUN_STEPS = 4, MAX_RUN_WORK_ITEMS = 256, MAX_RUN_BYTES = 1 << 14 };

static const char *const paths[] = {"tests/fuzz/inputs/kernels.cl", "tests/fuzz/inputs/kernels.cu",
                                    "tests/fuzz/inputs/kernels.comp"};
static LaunchModule *modules[SOURCE_LANGUAGE_COUNT];

LaunchModule *fuzz_module(const char *path) {
    Error error;
    setenv("SIMT_CACHE_MB", "0", 1);
    FrontendModule *module = source_load(&(SourceRequest){.path = path}, NULL, &error);
    if (module)
        return launch_module_adopt(module, NULL);
    (void)fprintf(stderr, "%s\n", error.message);
    abort();
}

// What `@in.npy` and `@in.bin` read.
static void write_arrays(void) {
    static const IsaField fields[] = {{0, 4, ISA_FLOAT}, {4, 1, ISA_SIGNED}, {8, 8, ISA_UNSIGNED}};
    uint8_t bytes[64] = {1, 2, 3};
    Arena arena = {0};
    Array floats = array_view(bytes, sizeof bytes,
                              (IsaLayout){.size_bytes = 4, .field_count = 1, .fields = fields}, &arena);
    Array records = array_view(bytes, sizeof bytes,
                               (IsaLayout){.size_bytes = 16, .field_count = 3, .fields = fields}, &arena);
    Error error;
    fuzz_folder_enter();
    fuzz_folder_write("in.bin", bytes, sizeof bytes);
    if (!npy_write("in.npy", &floats, &error) || !npy_write("items.npy", &records, &error))
        abort();
    fuzz_folder_leave();
    arena_release(&arena);
}

static LaunchModule *describe(void *context, const SourceRequest *request, Error *error) {
    (void)context;
    const SourceLanguage *language = source_language_of(request->path);
    const LaunchModule *module = language ? modules[language->id] : NULL;
    if (module)
        return launch_module_describe(launch_kernel(module, 0), launch_kernel_count(module));
    error_set(error, "there is no such source");
    return NULL;
}

// Swaps in the module that can run, and fills the program's variables as plan_load would.
static bool run_step(Plan *plan, PlanStep *step, Error *error) {
    Launch *launch = &step->launch;
    launch->module = modules[step->source->language->id];
    launch->settings = (LaunchSettings){.no_check = true, .no_timing = true};
    if (exec_group_count(&launch->grid) * exec_group_size(&launch->grid) > MAX_RUN_WORK_ITEMS)
        return false;
    const IsaProgram *program = launch_program(launch, LAUNCH_OPTIMIZED, error);
    StepDraft draft = {.plan = plan, .step = step, .options = step->options, .error = error};
    return program && plan_assign_variables(&draft, program) && plan_run_step(plan, step, NULL, error);
}

static void run_and_report(Plan *plan) {
    Error error;
    LIST_EACH (step, plan->steps) {
        if (!run_step(plan, *step, &error))
            return;
    }
    Report report = {0};
    report_summary(&report, plan, &(ReportOptions){0});
    report_faults(&report, plan);
    report_dumps(&report, plan);
    json_decref(report_json(&report, plan));
    report_release(&report);
}

static void prepare(void) {
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        modules[source_language_of(paths[i])->id] = fuzz_module(paths[i]);
    write_arrays();
}

void fuzz_plan(const char *name, const uint8_t *bytes, size_t size_bytes) {
    if (!modules[SOURCE_OPENCL_C])
        prepare();
    if (!fuzz_folder_confines(bytes, size_bytes))
        return;
    Error error;
    LaunchOptions options = {.threads = 1, .max_memory_mib = 1};
    fuzz_folder_enter();
    Plan *plan =
        plan_load_described(fuzz_folder_write(name, bytes, size_bytes), &options, describe, NULL, &error);
    if (plan && plan->steps.count <= MAX_RUN_STEPS && plan->store.used_bytes <= MAX_RUN_BYTES)
        run_and_report(plan);
    plan_destroy(plan);
    fuzz_folder_leave();
}
