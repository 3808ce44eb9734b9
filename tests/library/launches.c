// Memory, launches, streams and results through simt.h.
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tests/library/support.h"
#include "tests/support/scarcity.h"

static const char kernels[] =
    "__global__ void add(int *x, int n) { x[blockIdx.x * blockDim.x + threadIdx.x] += n; }\n"
    "__global__ void keep(int **table, int *a) { *table = a; }\n"
    "__global__ void use(int **table) { **table = 42; }\n"
    "__global__ void clash(int *x) { *x = threadIdx.x; printf(\"%d\", 7); }\n"
    "__global__ void await(volatile int *flag) { while (!*flag) {} flag[1] = 5; }\n"
    "__global__ void spin(unsigned long long *x) { while (x[0] != 1) x[0] += 2; }\n"
    "__global__ void third(float *x) { *x /= 3; }\n";

static simt_kernel *kernel_of(Client client, const char *name) {
    return client_kernel(client_compile(client, "kernels.cu", kernels), name);
}

TEST(memory_is_written_copied_and_read_in_order) {
    Client client = client_open("tiny", NULL);
    simt_address a, b;
    int numbers[4] = {1, 2, 3, 4};
    ck_assert_ok(simt_allocate(client.context, sizeof numbers, "a", &a));
    ck_assert_ok(simt_allocate(client.context, sizeof numbers, NULL, &b));
    ck_assert_ok(simt_write(client.stream, a, numbers, sizeof numbers));
    simt_launch_release(LAUNCH(client.stream, kernel_of(client, "add"), 2, BUFFER(a + 4), VALUE(int, 10)));
    ck_assert_ok(simt_fill(client.stream, b, 0xff, sizeof numbers));
    ck_assert_ok(simt_copy(client.stream, b, a, 12));
    ck_assert_ok(simt_read(client.stream, numbers, b, sizeof numbers));
    ck_assert_mem_eq(numbers, ((int[]){1, 12, 13, -1}), sizeof numbers);

    ck_assert_fails(simt_read(client.stream, numbers, a + 4, 16), SIMT_ERROR_INVALID,
                    "16 bytes at offset 4 are not within a, which has 16");
    ck_assert_fails(simt_copy(client.stream, a, a + 4, 8), SIMT_ERROR_INVALID, "overlap");
    ck_assert_fails(simt_free(client.context, a + 4), SIMT_ERROR_INVALID, "is not an address that");
    ck_assert_ok(simt_free(client.context, a));
    ck_assert_fails(simt_free(client.context, a), SIMT_ERROR_INVALID, "has been freed");
    ck_assert_fails(simt_fill(client.stream, 64, 0, 1), SIMT_ERROR_INVALID, "in no allocation");
    ck_assert_fails(simt_allocate(client.context, UINT64_MAX, NULL, &a), SIMT_ERROR_OUT_OF_MEMORY, "");
}

TEST(an_address_lasts_until_it_is_freed) {
    Client client = client_open("tiny", NULL);
    simt_module *module = client_compile(client, "kernels.cu", kernels);
    uint64_t table = 0;
    int number = 0;
    simt_address at = client_wrap(client, &table, sizeof table, 0),
                 target = client_wrap(client, &number, sizeof number, 0);
    LAUNCH(client.stream, client_kernel(module, "keep"), 1, BUFFER(at), BUFFER(target));
    ck_assert_uint_eq(
        client_result(LAUNCH(client.stream, client_kernel(module, "use"), 1, BUFFER(at)))->finding_count, 0);
    ck_assert_uint_eq(table, target);
    ck_assert_int_eq(number, 42);
    ck_assert_ok(simt_free(client.context, target));
    const simt_result *result =
        client_result(LAUNCH(client.stream, client_kernel(module, "use"), 1, BUFFER(at)));
    ck_assert_uint_eq(result->error_count, 1);
    ck_assert_contains(result->findings[0]->message, "'wrapped'");
}

TEST(fresh_memory_is_unset_and_read_only_memory_is_kept) {
    Client client = client_open("tiny", NULL);
    simt_kernel *add = kernel_of(client, "add");
    static const int fixed = 3;
    simt_address fresh, kept = client_wrap(client, (void *)&fixed, sizeof fixed, SIMT_READ_ONLY);
    ck_assert_ok(simt_allocate(client.context, sizeof(int), NULL, &fresh));
    ck_assert_str_eq(
        client_result(LAUNCH(client.stream, add, 1, BUFFER(fresh), VALUE(int, 1)))->findings[0]->kind,
        "uninitialized");
    ck_assert_str_eq(
        client_result(LAUNCH(client.stream, add, 1, BUFFER(kept), VALUE(int, 1)))->findings[0]->kind,
        "read-only");
    ck_assert_fails(simt_fill(client.stream, kept, 0, 4), SIMT_ERROR_INVALID, "read-only");
}

TEST(a_result_is_the_same_as_values_as_text_and_as_json) {
    Client client = client_open(NULL, NULL);
    int x = 0;
    simt_launch *launch =
        LAUNCH(client.stream, kernel_of(client, "clash"), 2, BUFFER(client_wrap(client, &x, sizeof x, 0)));
    const simt_result *result = client_result(launch);
    ck_assert(result->is_complete && result->is_timed);
    ck_assert_uint_eq(result->error_count, 1);
    const simt_finding *race = result->findings[0];
    ck_assert_str_eq(race->kind, "race");
    ck_assert_str_eq(race->site.file, "kernels.cu");
    ck_assert_uint_eq(race->site.line, 4);
    ck_assert_uint_eq(race->site.work_item[0] + race->other.work_item[0], 1);
    ck_assert_str_eq(result->printed, "77");
    ck_assert_contains(result->text, "*x = threadIdx.x;");
    json_t *json = test_json_file(test_write("report.json", result->json));
    ck_assert_str_eq(test_json_string(json, "findings.0.message"), race->message);
    ck_assert_ptr_null(simt_counter_name(result->counter_count));
    for (size_t i = 0; i < result->counter_count; i++) {
        double value, reported = test_json_number(json, test_format("counters.%s", simt_counter_name(i)));
        ck_assert_ok(simt_launch_counter(launch, simt_counter_name(i), &value));
        ck_assert_double_eq(value, result->counters[i]);
        ck_assert_double_eq_tol(value, reported, 0.51);
    }
    ck_assert_fails(simt_launch_counter(launch, "speed", &(double){0}), SIMT_ERROR_INVALID,
                    "'speed' is no counter");
}

TEST(settings_are_simt_runs_options) {
    Client client = client_open("tiny", SETTINGS("no-timing", "suppress = race", "set=warp_size=2"));
    int x = 0;
    simt_launch *launch =
        LAUNCH(client.stream, kernel_of(client, "clash"), 2, BUFFER(client_wrap(client, &x, sizeof x, 0)));
    ck_assert_uint_eq(client_result(launch)->finding_count, 0);
    ck_assert_contains(client_result(launch)->json, "\"suppressed\": 1");
    ck_assert_fails(simt_launch_counter(launch, "cycles", &(double){0}), SIMT_ERROR_INVALID, "was not timed");
    simt_context *context;
    ck_assert_fails(simt_context_create(NULL, SETTINGS("arg=1"), &context), SIMT_ERROR_INVALID,
                    "'arg' is not a setting");
    ck_assert_fails(simt_context_create(NULL, SETTINGS("seed"), &context), SIMT_ERROR_INVALID, "needs '='");
    ck_assert_fails(simt_context_create("h1000", NULL, &context), SIMT_ERROR_INVALID, "h1000");
    ck_assert_ptr_null(context);
}

TEST(a_launch_that_cannot_be_made_is_refused_at_once) {
    Client client = client_open(NULL, NULL);
    simt_kernel *add = kernel_of(client, "add");
    simt_argument good[] = {BUFFER(0), VALUE(int, 1)}, wide[] = {BUFFER(0), VALUE(long, 1)};
    simt_grid grid = {.global = {1}};
    simt_launch *launch;
    ck_assert_fails(simt_launch_kernel(client.stream, add, &grid, good, 1, &launch), SIMT_ERROR_INVALID,
                    "add takes 2 arguments, and got 1");
    ck_assert_fails(simt_launch_kernel(client.stream, add, &grid, wide, 2, &launch), SIMT_ERROR_INVALID,
                    "for 'n' of add, it takes a value of 4 bytes");
    ck_assert_fails(simt_launch_kernel(client.stream, add, &(simt_grid){0}, good, 2, &launch),
                    SIMT_ERROR_INVALID, "`groups` or `global`");
    ck_assert_fails(simt_launch_kernel(client.stream, add, &(simt_grid){.groups = {1, 70000}, .local = {1}},
                                       good, 2, &launch),
                    SIMT_ERROR_LIMIT, "65535");
    ck_assert_fails(simt_launch_kernel(client_open(NULL, NULL).stream, add, &grid, good, 2, &launch),
                    SIMT_ERROR_INVALID, "different contexts");
    ck_assert_fails(simt_launch_kernel(NULL, add, &grid, good, 2, &launch), SIMT_ERROR_INVALID,
                    "null pointer");
}

static double time_of_event(simt_stream *stream) {
    simt_event *event;
    double time_us;
    ck_assert_ok(simt_event_record(stream, &event));
    ck_assert_ok(simt_event_wait(event, SIMT_FOREVER, &time_us));
    simt_event_release(event);
    return time_us;
}

TEST(events_give_simulated_time_and_a_second_launch_finds_l2_warm) {
    Client client = client_open(NULL, NULL);
    simt_kernel *add = kernel_of(client, "add");
    static int x[65536];
    simt_address address = client_wrap(client, x, sizeof x, 0);
    double start_us = time_of_event(client.stream), first_us, second_us;
    ck_assert_ok(simt_launch_counter(LAUNCH(client.stream, add, COUNT_OF(x), BUFFER(address), VALUE(int, 1)),
                                     "time_us", &first_us));
    ck_assert_ok(simt_launch_counter(LAUNCH(client.stream, add, COUNT_OF(x), BUFFER(address), VALUE(int, 1)),
                                     "time_us", &second_us));
    ck_assert_double_lt(second_us, first_us);
    ck_assert_double_eq_tol(time_of_event(client.stream) - start_us, first_us + second_us, 0.01);
}

TEST_TIMES(two_streams_race_unless_an_event_orders_them, 2) {
    Client client = client_open("tiny", NULL);
    simt_kernel *add = kernel_of(client, "add");
    simt_stream *other;
    simt_event *event;
    int x = 0;
    simt_address address = client_wrap(client, &x, sizeof x, 0);
    ck_assert_ok(simt_stream_create(client.context, &other));
    LAUNCH(client.stream, add, 1, BUFFER(address), VALUE(int, 1));
    ck_assert_ok(simt_event_record(client.stream, &event));
    if (_i)
        ck_assert_ok(simt_stream_wait_event(other, event));
    ck_assert_uint_eq(client_result(LAUNCH(other, add, 1, BUFFER(address), VALUE(int, 2)))->finding_count,
                      !_i);
    ck_assert_int_eq(x, 3);
}

TEST(the_host_signals_a_running_kernel) {
    Client client = client_open("tiny", NULL);
    atomic_int flag[2] = {0};
    simt_launch *launch = LAUNCH(client.stream, kernel_of(client, "await"), 1,
                                 BUFFER(client_wrap(client, flag, sizeof flag, SIMT_SHARED)));
    ck_assert_fails(simt_stream_wait(client.stream, 0.05), SIMT_ERROR_TIMEOUT, "has not ended");
    flag[0] = 1;
    ck_assert_uint_eq(client_result(launch)->finding_count, 0);
    ck_assert_int_eq(flag[1], 5);
}

TEST(a_kernel_that_waits_for_nobody_has_hung) {
    Client client = client_open("tiny", NULL);
    int flag[2] = {0};
    const simt_result *result = client_result(LAUNCH(client.stream, kernel_of(client, "await"), 1,
                                                     BUFFER(client_wrap(client, flag, sizeof flag, 0))));
    ck_assert(!result->is_complete);
    ck_assert_str_eq(result->findings[0]->kind, "hang");
}

TEST(a_launch_is_cancelled_and_its_stream_goes_on) {
    Client client = client_open("tiny", SETTINGS("budget=1000000000000"));
    simt_module *module = client_compile(client, "kernels.cu", kernels);
    static uint64_t counter;
    int x = 0;
    simt_address endless = client_wrap(client, &counter, sizeof counter, 0);
    simt_launch *launch = LAUNCH(client.stream, client_kernel(module, "spin"), 1, BUFFER(endless));
    simt_launch *next = LAUNCH(client.stream, client_kernel(module, "add"), 1,
                               BUFFER(client_wrap(client, &x, sizeof x, 0)), VALUE(int, 1));
    ck_assert_fails(simt_launch_wait(launch, 0.02), SIMT_ERROR_TIMEOUT, "");
    ck_assert_double_lt(simt_launch_progress(launch), 1);
    simt_launch_cancel(launch);
    ck_assert_fails(simt_launch_wait(launch, SIMT_FOREVER), SIMT_ERROR_CANCELLED, "spin was cancelled");
    ck_assert_ok(simt_launch_wait(next, 100));
    ck_assert_int_eq(x, 1);
    // This one is left for the context to stop, after its module has been released.
    simt_launch_release(LAUNCH(client.stream, client_kernel(module, "spin"), 1, BUFFER(endless)));
    simt_module_release(module);
}

TEST(the_callers_rounding_mode_neither_counts_nor_changes) {
    fesetround(FE_DOWNWARD);
    Client client = client_open("tiny", NULL);
    float x = 1;
    client_result(
        LAUNCH(client.stream, kernel_of(client, "third"), 1, BUFFER(client_wrap(client, &x, sizeof x, 0))));
    ck_assert_int_eq(fegetround(), FE_DOWNWARD);
    ck_assert_float_eq(x, 0x1.555556p-2F);
}

// Each attempt has more room than the last, and so gets further before it fails.
TEST_TIMES(running_out_of_memory_is_an_error_and_the_context_goes_on, TEST_CAN_LIMIT_MEMORY) {
    Client client = client_open("tiny", NULL);
    simt_kernel *add = kernel_of(client, "add");
    static int x[1 << 16];
    simt_argument arguments[] = {BUFFER(client_wrap(client, x, sizeof x, 0)), VALUE(int, 1)};
    simt_status status = SIMT_ERROR_OUT_OF_MEMORY;
    unsigned attempt_count = 0;
    for (size_t spare_bytes = 16 << 10; status == SIMT_ERROR_OUT_OF_MEMORY;
         spare_bytes *= 2, attempt_count++) {
        simt_launch *launch = NULL;
        const simt_result *result;
        test_limit_memory(spare_bytes);
        status = simt_launch_kernel(client.stream, add, &(simt_grid){.global = {COUNT_OF(x)}}, arguments, 2,
                                    &launch);
        status = status == SIMT_OK ? simt_launch_result(launch, &result) : status;
        simt_launch_release(launch);
        test_lift_memory_limit();
    }
    ck_assert_ok(status);
    ck_assert_uint_gt(attempt_count, 1);
    ck_assert_int_ge(x[COUNT_OF(x) - 1], 1);
}

typedef struct {
    simt_context *context;
    simt_module *module;
    int x[8];
    size_t fault_count;
} Worker;

enum { ROUNDS = 25 };

static void *launch_repeatedly(void *context) {
    Worker *worker = context;
    for (int round = 0; round < ROUNDS; round++) {
        simt_stream *stream = NULL;
        simt_kernel *add = NULL;
        simt_launch *launch = NULL;
        simt_address x = 0;
        const simt_result *result;
        bool has_failed = simt_stream_create(worker->context, &stream) ||
                          simt_module_kernel(worker->module, "add", &add) ||
                          simt_wrap(worker->context, worker->x, sizeof worker->x, 0, NULL, &x) ||
                          simt_launch_kernel(stream, add, &(simt_grid){.global = {8}},
                                             (simt_argument[]){BUFFER(x), VALUE(int, 1)}, 2, &launch) ||
                          simt_launch_result(launch, &result) || simt_free(worker->context, x);
        worker->fault_count += has_failed || result->finding_count;
        simt_launch_release(launch);
        simt_stream_release(stream);
    }
    return NULL;
}

TEST(threads_share_a_context_and_a_module) {
    Client client = client_open("tiny", NULL);
    simt_module *module = client_compile(client, "kernels.cu", kernels);
    Worker workers[4];
    pthread_t threads[COUNT_OF(workers)];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (Worker){.context = client.context, .module = module};
        pthread_create(&threads[i], NULL, launch_repeatedly, &workers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(workers[i].fault_count, 0);
        ck_assert_int_eq(workers[i].x[7], ROUNDS);
    }
}
