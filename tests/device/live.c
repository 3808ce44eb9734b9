// Kernels that talk with the host while they run.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/device/support.h"

// As in kernels.cl.
typedef struct {
    atomic_int to_host, to_kernel;
    int question, answer;
} Mailbox;

enum { ITEMS = 256, ROUNDS = 20, DELAY_US = 60000 };

typedef struct {
    Device *device;
    DeviceStream *stream;
    MemoryAllocation *shared, *out;
    Mailbox *box;
    LaunchOutcome outcome;
} Conversation;

static void release_outcome(void *outcome) {
    launch_outcome_release(outcome);
}

static Conversation *open_conversation(bool is_eager) {
    Conversation *talk = ARENA_NEW(test_arena(), Conversation, 1);
    talk->device = test_device((DeviceOptions){.thread_count = 2});
    talk->stream = test_stream(talk->device, (DeviceStreamOptions){.is_eager = is_eager});
    talk->shared =
        test_ints(talk->device, sizeof(Mailbox) / sizeof(int), (MemoryTraits){.is_host_visible = true});
    talk->out = test_ints(talk->device, ITEMS, (MemoryTraits){0});
    talk->box = (Mailbox *)talk->shared->bytes;
    test_defer(release_outcome, &talk->outcome);
    return talk;
}

static void keep_outcome(void *context, DeviceReport *report) {
    if (!report->outcome)
        return;
    ((Conversation *)context)->outcome = *report->outcome;
    *report->outcome = (LaunchOutcome){0};
}

static DeviceEvent *start(Conversation *talk, const char *kernel, uint64_t size, LaunchSettings settings) {
    Launch launch = TEST_DEVICE_LAUNCH(kernel, size, talk->shared, talk->out);
    launch.settings = settings;
    launch.settings.l2 = LAUNCH_L2_DEVICE;
    DeviceSubmission submission = {talk->stream, .context = talk, .ran = keep_outcome};
    return test_event(device_submit_launch(&submission, &launch, test_error()));
}

static void finish_clean(Conversation *talk, DeviceEvent *event) {
    DeviceStatus status = device_event_wait(event);
    const Findings *findings = &talk->outcome.result.findings;
    ck_assert_msg(!findings->list.count, "%s", findings->list.count ? findings->list.items->message : "");
    ck_assert_int_eq(status, DEVICE_COMPLETE);
}

static void await_kernel(const Mailbox *box, int value) {
    while (box->to_host != value)
        usleep(50);
}

static void answer(Mailbox *box, int value, int flag) {
    box->answer = value;
    box->to_kernel = flag;
}

static void check_same_times(const Conversation *a, const Conversation *b) {
    ck_assert_mem_eq(&a->outcome.timing.counters, &b->outcome.timing.counters, sizeof(TimingCounters));
}

static const LaunchSettings modes[] = {
    {.seed = 0}, {.no_check = true}, {.no_timing = true}, {.no_check = true, .no_timing = true}, {.seed = 3},
};

TEST_EACH(a_kernel_waits_for_the_host_and_is_timed_as_if_it_had_not, modes) {
    Conversation *early = open_conversation(false), *late = open_conversation(_i % 2);
    answer(early->box, 5, 1);
    finish_clean(early, start(early, "await_host", ITEMS, modes[_i]));
    DeviceEvent *event = start(late, "await_host", ITEMS, modes[_i]);
    usleep(DELAY_US);
    ck_assert_int_eq(device_event_query(event), DEVICE_PENDING);
    answer(late->box, 5, 1);
    finish_clean(late, event);
    ck_assert_int_eq(ints_of(late->out)[ITEMS - 1], 5);
    ck_assert_int_eq(late->outcome.is_timed, !modes[_i].no_timing);
    check_same_times(late, early);
}

// If a later run wrote to the host's memory, the flag or the question would come back.
TEST_EACH(the_host_sees_a_kernels_signal_once, modes) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "tell_host", 1, modes[_i]);
    await_kernel(talk->box, 1);
    ck_assert_int_eq(talk->box->question, 7);
    talk->box->question = -1;
    talk->box->to_host = 2;
    finish_clean(talk, event);
    ck_assert_int_eq(talk->box->question, -1);
    ck_assert_int_eq(talk->box->to_host, 2);
}

static Conversation *play_ping_pong(LaunchSettings settings, unsigned delay_us) {
    Conversation *talk = open_conversation(delay_us);
    DeviceEvent *event = start(talk, "ping_pong", ITEMS, settings);
    for (int round = 1; round <= ROUNDS; round++) {
        await_kernel(talk->box, round);
        usleep(delay_us * (round % 3));
        answer(talk->box, talk->box->question + 1, round);
    }
    finish_clean(talk, event);
    ck_assert_int_eq(*ints_of(talk->out), 10 * ROUNDS * (ROUNDS + 1) / 2 + ROUNDS);
    ck_assert_int_eq(talk->outcome.is_timed, !settings.no_timing);
    return talk;
}

TEST_EACH(a_ping_pong_takes_the_same_time_with_a_fast_host_and_a_slow_one, modes) {
    check_same_times(play_ping_pong(modes[_i], 0), play_ping_pong(modes[_i], 3000));
}

TEST(a_kernel_that_counts_its_spins_outlasts_its_budget) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "count_spins", 1, (LaunchSettings){.instruction_budget = 20000});
    await_kernel(talk->box, 1);
    usleep(DELAY_US);
    answer(talk->box, 0, 1);
    finish_clean(talk, event);
    ck_assert(talk->outcome.is_timed);
}

TEST(the_checks_see_what_the_host_sent) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "await_host_then_overrun", 1, modes[0]);
    await_kernel(talk->box, 1);
    answer(talk->box, ITEMS, 1);
    ck_assert_int_eq(device_event_wait(event), DEVICE_COMPLETE);
    const Findings *findings = &talk->outcome.result.findings;
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_contains(findings->list.items->message, "out[256] is past the end");
}

// The thread sanitizer has a thread of its own, which never sleeps for good.
#ifndef __SANITIZE_THREAD__
TEST_EACH(a_kernel_hangs_once_the_whole_host_only_waits, modes) {
    Conversation *talk = open_conversation(false);
    ck_assert_int_eq(device_event_wait(start(talk, "await_host", ITEMS, modes[_i])), DEVICE_FAILED);
    const Findings *findings = &talk->outcome.result.findings;
    ck_assert_uint_eq(findings->list.count, 1);
    ck_assert_int_eq(findings->list.items->kind, FINDING_HANG);
    ck_assert_contains(findings->list.items->advice, "signal the kernel before waiting");
}
#endif

static void *answer_late(void *box) {
    usleep(5 * DELAY_US);
    answer(box, 5, 1);
    return NULL;
}

static DeviceEvent *fill_int(DeviceStream *stream, MemoryAllocation *allocation, size_t offset_bytes,
                             int value) {
    DevicePlace place = {allocation, .box = box_of_range(offset_bytes, sizeof value)};
    return test_event(
        device_submit_fill(&(DeviceSubmission){.stream = stream}, place, &value, sizeof value, test_error()));
}

TEST(another_thread_may_still_signal_and_nothing_passes_meanwhile) {
    Conversation *talk = open_conversation(false);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, answer_late, talk->box), 0);
    DeviceEvent *event = start(talk, "await_host", 1, modes[0]);
    DeviceEvent *later = fill_int(test_stream(talk->device, (DeviceStreamOptions){0}),
                                  test_ints(talk->device, 1, (MemoryTraits){0}), 0, 1);
    finish_clean(talk, event);
    pthread_join(thread, NULL);
    device_event_wait(later);
    ck_assert_uint_eq(device_event_times(later).start_ns, device_event_times(event).end_ns);
}

TEST(a_command_that_the_host_waits_for_passes_a_waiting_kernel) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "await_host", 1, modes[0]);
    MemoryAllocation *other = test_ints(talk->device, ITEMS, (MemoryTraits){0});
    Launch launch = TEST_DEVICE_LAUNCH("increment", ITEMS, other);
    DeviceSubmission submission = {test_stream(talk->device, (DeviceStreamOptions){0}), .is_blocking = true};
    DeviceEvent *passing = test_event(device_submit_launch(&submission, &launch, test_error()));
    answer(talk->box, *ints_of(other), 1);
    finish_clean(talk, event);
    ck_assert_int_eq(*ints_of(talk->out), 1);
    ck_assert_uint_eq(device_event_times(event).start_ns, device_event_times(passing).end_ns);
}

TEST(a_fill_in_another_stream_can_be_the_signal) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "await_host", 1, modes[0]);
    fill_int(test_stream(talk->device, (DeviceStreamOptions){0}), talk->shared, offsetof(Mailbox, to_kernel),
             1);
    finish_clean(talk, event);
}

TEST(the_hosts_atomics_and_a_kernels_add_up) {
    Conversation *talk = open_conversation(false);
    DeviceEvent *event = start(talk, "add_atomically", ITEMS, modes[0]);
    int added = 0;
    for (; device_event_query(event) == DEVICE_PENDING; added++)
        talk->box->to_host++;
    finish_clean(talk, event);
    ck_assert_int_eq(talk->box->to_host, added + 20 * ITEMS);
}

TEST(a_fork_does_not_wait_for_a_kernel_that_waits_for_the_host) {
    Conversation *talk = open_conversation(true);
    DeviceEvent *event = start(talk, "await_host", 1, modes[0]);
    pid_t child = fork();
    if (!child)
        _exit(device_event_wait(event));
    int status;
    waitpid(child, &status, 0);
    ck_assert_int_eq(WEXITSTATUS(status), DEVICE_FAILED);
    answer(talk->box, 5, 1);
    finish_clean(talk, event);
}
