// Streams, events and the clock.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/device/support.h"

enum { COUNT = 256 };

static DeviceEvent *launch_on(DeviceStream *stream, Launch launch, DeviceEvent *awaited) {
    DeviceSubmission submission = {stream, &awaited, .wait_count = awaited != NULL};
    return test_event(device_submit_launch(&submission, &launch, test_error()));
}

TEST(a_launch_has_its_effects_once) {
    Device *device = test_device((DeviceOptions){0});
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    const LaunchOutcome *outcome = test_device_run(device, TEST_DEVICE_LAUNCH("increment", COUNT, values));
    ck_assert(outcome->is_checked && outcome->is_timed);
    ck_assert_int_eq(ints_of(values)[COUNT - 1], 1);
}

TEST_TIMES(commands_run_in_the_order_in_which_nothing_held_them_back, 2) {
    Device *device = test_device((DeviceOptions){0});
    DeviceStreamOptions options = {.is_eager = _i};
    DeviceStream *held = test_stream(device, options), *other = test_stream(device, options);
    Launch launch = TEST_DEVICE_LAUNCH("increment", COUNT, test_ints(device, COUNT, (MemoryTraits){0}));
    DeviceEvent *gate = test_event(device_host_event_create(device, test_error()));
    DeviceEvent *order[4];
    order[1] = launch_on(held, launch, gate);
    order[2] = launch_on(held, launch, NULL);
    order[0] = launch_on(other, launch, NULL);
    ck_assert_int_eq(device_event_query(order[1]), DEVICE_PENDING);
    device_host_event_end(gate, false);
    order[3] = launch_on(other, launch, NULL);
    ck_assert_int_eq(device_event_wait(order[3]), DEVICE_COMPLETE);
    for (unsigned i = 1; i < COUNT_OF(order); i++)
        ck_assert_uint_eq(device_event_times(order[i]).start_ns, device_event_times(order[i - 1]).end_ns);
}

static void note_order(void *context, DeviceReport *report) {
    *(const char **)context = test_format("%s%s ", *(const char **)context, report->call_name);
}

TEST(a_failed_host_event_skips_only_the_commands_that_name_it) {
    const char *order = "";
    Device *device = test_device((DeviceOptions){.observer = {.context = &order, .command_ran = note_order}});
    DeviceStream *stream = test_stream(device, (DeviceStreamOptions){.is_eager = true});
    DeviceEvent *gate = test_event(device_host_event_create(device, test_error()));
    DeviceEvent *named = test_event(device_submit_marker(
        &(DeviceSubmission){stream, &gate, 1, .call_name = "named"}, DEVICE_MARKER_ALONE, test_error()));
    DeviceEvent *next = test_event(device_submit_marker(&(DeviceSubmission){stream, .call_name = "next"},
                                                        DEVICE_MARKER_ALONE, test_error()));
    device_host_event_end(gate, true);
    ck_assert_int_eq(device_event_query(named), DEVICE_SKIPPED);
    ck_assert_int_eq(device_event_query(next), DEVICE_COMPLETE);
    ck_assert_str_eq(order, "next ");
}

static void set_flag(void *flag) {
    *(atomic_bool *)flag = true;
}

TEST(a_stream_runs_with_nobody_waiting) {
    Device *device = test_device((DeviceOptions){0});
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    Launch launch = TEST_DEVICE_LAUNCH("increment", COUNT, values);
    static atomic_bool has_ended;
    DeviceSubmission submission = {test_stream(device, (DeviceStreamOptions){0}), .context = &has_ended,
                                   .ended = set_flag};
    test_event(device_submit_launch(&submission, &launch, test_error()));
    while (!has_ended)
        usleep(100);
    ck_assert_int_eq(ints_of(values)[0], 1);
}

TEST(a_free_takes_effect_between_the_launches_around_it) {
    Device *device = test_device((DeviceOptions){0});
    DeviceStream *stream = test_stream(device, (DeviceStreamOptions){0});
    MemoryAllocation *table = test_ints(device, 2, (MemoryTraits){0});
    MemoryAllocation *target = memory_hold(test_ints(device, 1, (MemoryTraits){.name = "target"}));
    Launch use = TEST_DEVICE_LAUNCH("write_through_pointer", 1, table);
    launch_on(stream, TEST_DEVICE_LAUNCH("keep_pointer", 1, table, target), NULL);
    launch_on(stream, use, NULL);
    device_free(device, target, "main.c:9");
    const Findings *findings = &test_device_run(device, use)->result.findings;
    ck_assert_int_eq(*ints_of(target), 42);
    memory_drop(target);
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(findings->list.items->message, "freed at main.c:9");
}

static void note_findings(void *context, DeviceReport *report) {
    LIST_EACH (finding, report->findings->list)
        *(const char **)context = test_format("%s%s", *(const char **)context, finding->message);
}

TEST_TIMES(a_hazard_is_found_through_a_stored_pointer, 2) {
    const char *messages = "";
    Device *device = test_device((DeviceOptions){
        .checks_commands = true, .observer = {.context = &messages, .command_ran = note_findings}});
    MemoryAllocation *table = test_ints(device, 2, (MemoryTraits){0});
    MemoryAllocation *target = test_ints(device, 1, (MemoryTraits){.name = "target"});
    test_device_run(device, TEST_DEVICE_LAUNCH("keep_pointer", 1, table, target));
    DeviceStreamOptions eager = {.is_eager = true};
    DeviceEvent *written =
        launch_on(test_stream(device, eager), TEST_DEVICE_LAUNCH("write_through_pointer", 1, table), NULL);
    int value = 0;
    DeviceSubmission reading = {test_stream(device, eager), &written, (uint32_t)_i, .call_name = "copy"};
    test_event(device_submit_copy(&reading,
                                  (DevicePlace){.host_bytes = &value, .box = box_of_range(0, sizeof value)},
                                  whole(target), test_error()));
    ck_assert_int_eq(value, 42);
    ck_assert_str_eq(
        messages,
        _i ? "" : "copy reads target with no order after write_through_pointer, which writes the same bytes");
}

TEST(a_copy_past_the_end_and_an_allocation_past_the_limit_are_refused) {
    Device *device = test_device((DeviceOptions){.memory_bytes = 1024});
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    DeviceSubmission submission = {.stream = test_stream(device, (DeviceStreamOptions){0})};
    DevicePlace past = {values, .box = box_of_range(4, 1024)};
    ck_assert_ptr_null(device_submit_fill(&submission, past, "", 1, test_error()));
    ck_assert_int_eq(test_error()->code, ERROR_INVALID);
    ck_assert_ptr_null(device_allocate(device, &(MemoryRequest){.size_bytes = 1}, test_error()));
    ck_assert_int_eq(test_error()->code, ERROR_OUT_OF_MEMORY);
    device_free(device, values, NULL);
    test_ints(device, COUNT, (MemoryTraits){0});
}

enum { THREADS = 4, ROUNDS = 50 };

typedef struct {
    Device *device;
    Launch launch;
    DeviceStream *stream;
} Submitter;

static void *submit_rounds(void *context) {
    const Submitter *submitter = context;
    for (int round = 0; round < ROUNDS; round++) {
        DeviceSubmission submission = {submitter->stream, .is_blocking = round % 7 == 0};
        device_event_release(device_submit_launch(&submission, &submitter->launch, &(Error){0}));
    }
    return NULL;
}

TEST(threads_share_two_devices) {
    Submitter submitters[THREADS];
    MemoryAllocation *values[2];
    for (unsigned i = 0; i < THREADS; i++) {
        Device *device = i < 2 ? test_device((DeviceOptions){0}) : submitters[i - 2].device;
        values[i % 2] = i < 2 ? test_ints(device, COUNT, (MemoryTraits){0}) : values[i % 2];
        submitters[i] = (Submitter){device, TEST_DEVICE_LAUNCH("increment", COUNT, values[i % 2]),
                                    test_stream(device, (DeviceStreamOptions){.is_eager = i == 2})};
    }
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, submit_rounds, &submitters[i]), 0);
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (unsigned i = 0; i < 2; i++) {
        device_synchronize(submitters[i].device);
        ck_assert_int_eq(ints_of(values[i])[COUNT - 1], THREADS / 2 * ROUNDS);
    }
}

TEST(a_forked_child_goes_on_with_what_was_queued) {
    Device *device = test_device((DeviceOptions){.thread_count = 2});
    DeviceStream *stream = test_stream(device, (DeviceStreamOptions){0});
    MemoryAllocation *values = test_ints(device, COUNT, (MemoryTraits){0});
    Launch launch = TEST_DEVICE_LAUNCH("increment", COUNT, values);
    for (int round = 0; round < ROUNDS; round++)
        launch_on(stream, launch, NULL);
    pid_t child = fork();
    device_event_wait(launch_on(stream, launch, NULL));
    if (!child)
        _exit(ints_of(values)[0]);
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(WEXITSTATUS(status), ROUNDS + 1);
    ck_assert_int_eq(ints_of(values)[0], ROUNDS + 1);
}
