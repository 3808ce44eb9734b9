// Kernels on the address space: pointers that last, windows, large buffers, and runs through a snapshot.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/unwind.h"
#include "sim/check/check.h"
#include "sim/memory/marks.h"
#include "sim/timing/timing.h"
#include "tests/memory/support.h"

#define GIB (INT64_C(1) << 30)

typedef struct {
    uint64_t next;
    int32_t value;
} Node;

// The first launch of a test makes these, and the later ones share them.
static MemorySpace *space;
static MemoryVariables *variables;

static void forget_space(void *unused) {
    (void)unused;
    space = NULL;
    variables = NULL;
}

static MemoryAllocation *buffer_with(uint64_t size_bytes, MemoryTraits traits) {
    if (!space) {
        space = test_space();
        test_defer(forget_space, NULL);
    }
    return test_allocate(space, (MemoryRequest){.size_bytes = size_bytes, .traits = traits});
}

static MemoryAllocation *ints(const char *name, uint64_t count) {
    return buffer_with(count * sizeof(int), (MemoryTraits){.name = name, .element_bytes = sizeof(int)});
}

static int *ints_of(const MemoryAllocation *allocation) {
    return (int *)allocation->bytes;
}

static MemoryAllocation *table_of(uint64_t first, uint64_t second) {
    MemoryAllocation *table = ints("table", 4);
    memcpy(table->bytes, (uint64_t[]){first, second}, 2 * sizeof first);
    return table;
}

static ExecLaunch launch_of(const char *kernel, bool optimize, uint64_t global, uint32_t local,
                            const ExecArgument *arguments) {
    const IsaProgram *program =
        test_compile((TestKernel){.path = "tests/memory/kernels.cu", .kernel = kernel, .optimize = optimize});
    ExecLaunch launch = test_launch_in(space, program, global, local, arguments);
    launch.variables = variables = variables ? variables : launch.variables;
    return launch;
}

static const ExecResult *checked(ExecLaunch launch) {
    ExecResult result;
    Error error;
    if (!check_run(&launch, &result, &error))
        ck_abort_msg("%s", error.message);
    return test_keep(result);
}

static const char *findings_of(const ExecResult *result) {
    const char *all = "";
    LIST_EACH (finding, result->findings.list)
        all = test_format("%s%s%s x%d, item %d: %s\n", all, finding_kind_names[finding->kind],
                          finding->is_warning ? " warning" : "", (int)finding->count,
                          (int)finding->site.global_id[0], finding->message);
    return all;
}

// Checks one work-item of the kernel as written.
#define CHECK_ONE(kernel, ...) findings_of(checked(launch_of(kernel, false, 1, 1, TEST_ARGS(__VA_ARGS__))))
#define WHOLE(allocation) TEST_POINTER(allocation, 0)

static void release_timing(void *timing) {
    timing_result_release(timing);
}

static const TimingResult *timed(ExecLaunch launch) {
    Gpu gpu;
    Error error;
    ExecResult result;
    TimingResult *timing = ARENA_NEW(test_arena(), TimingResult, 1);
    if (!gpu_load(&gpu, "h100", &error) || !timing_run(&launch, &gpu, NULL, timing, &result, &error))
        ck_abort_msg("%s", error.message);
    ck_assert_str_eq(findings_of(test_keep(result)), "");
    test_defer(release_timing, timing);
    return timing;
}

TEST_TIMES(a_stored_pointer_means_the_same_in_the_next_launch, 2) {
    MemoryAllocation *a = ints("a", 4), *table = table_of(0, 0);
    ck_assert_str_eq(CHECK_ONE("keep", WHOLE(table), TEST_POINTER(a, 4)), "");
    const ExecResult *result =
        checked(launch_of("poke", _i, 1, 1, TEST_ARGS(WHOLE(table), TEST_VALUE(int64_t, 2))));
    ck_assert_int_eq(ints_of(a)[3], 42);
    const ExecTouch *touches = result->touches.items;
    ck_assert_uint_eq(result->touches.count, 2);
    ck_assert_str_eq(touches[0].param_name, "table");
    ck_assert(touches[1].allocation == a && !touches[1].param_name);
    ck_assert(touches[1].written.begin == 12 && touches[1].written.end == 16);
}

static const int64_t overruns[] = {4, -1, INT32_MAX, INT32_MIN};

TEST_EACH(an_overrun_through_a_stored_pointer_names_its_buffer, overruns) {
    ints("before", 4);
    MemoryAllocation *table = table_of(ints("a", 4)->address, 0);
    const char *wanted =
        test_format("write to a[%d] is %s of global 'a', which has 4 elements", (int)overruns[_i],
                    overruns[_i] < 0 ? "before the start" : "past the end");
    ck_assert_contains(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, overruns[_i])), wanted);
    ck_assert_contains(CHECK_ONE("poke_near", WHOLE(table), TEST_VALUE(int, (int)overruns[_i])), wanted);
}

static const int64_t far_overruns[] = {16 * GIB, -16 * GIB, 4096 * GIB, -16384 * GIB};

TEST_EACH(an_overrun_beyond_any_gap_names_its_parameter, far_overruns) {
    ints("before", 4);
    MemoryAllocation *first = ints("first", 4), *second = ints("second", 4);
    ck_assert_contains(
        CHECK_ONE("poke_far", WHOLE(first), WHOLE(second), TEST_VALUE(int64_t, far_overruns[_i])),
        test_format("write to a[%lld] is", (long long)far_overruns[_i]));
}

// Batched libraries take the distance between two buffers as a stride.
TEST(the_difference_of_two_pointers_leads_from_one_to_the_other) {
    MemoryAllocation *a = ints("a", 4), *b = ints("b", 4);
    int64_t index = (int64_t)(b->address - a->address) / 4;
    ck_assert_str_eq(CHECK_ONE("poke_far", WHOLE(a), WHOLE(b), TEST_VALUE(int64_t, index)), "");
    ck_assert_int_eq(ints_of(b)[0], 1);
}

TEST(a_use_after_free_names_the_allocation) {
    MemoryAllocation *old = buffer_with(16, (MemoryTraits){.name = "old", .origin = "main.cu:3"});
    MemoryAllocation *table = table_of(old->address, 0);
    memory_free(space, old, "main.cu:9");
    ints("new", 4);
    ck_assert_str_eq(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 1)),
                     "use-after-free x1, item 0: write to byte 4 of old, in the buffer 'old' from main.cu:3 "
                     "(16 bytes), which was freed at main.cu:9\n");
    ck_assert_contains(CHECK_ONE("shift", WHOLE(old), WHOLE(table)), "read of from[0], in the buffer 'old'");
}

TEST(a_pointer_to_the_hosts_own_memory_is_never_followed) {
    int own = 0;
    ints("other", 1);
    MemoryAllocation *table = table_of((uintptr_t)&own, 0);
    ck_assert_contains(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 0)), "through a host pointer");
    ck_assert_int_eq(own, 0);
}

TEST(registered_memory_may_adjoin_other_such_memory) {
    static int own[8];
    ints("other", 1);
    for (int i = 0; i < 8; i += 4)
        test_allocate(
            space, (MemoryRequest){.size_bytes = 16, .host_bytes = own + i, .traits.is_host_visible = true});
    MemoryAllocation *table = table_of((uintptr_t)(own + 4), 0);
    ck_assert_str_eq(CHECK_ONE("poke_near", WHOLE(table), TEST_VALUE(int, -1)), "");
    ck_assert_int_eq(own[3], 42);
    ck_assert_contains(CHECK_ONE("poke_near", WHOLE(table), TEST_VALUE(int, 4)), "past the end");
}

TEST_TIMES(a_pointer_into_a_buffer_has_the_bounds_of_the_whole, 2) {
    MemoryAllocation *in = ints("all", 10), *out = ints("out", 9);
    ints_of(in)[0] = 7;
    const ExecResult *result =
        checked(launch_of("halo", _i, 9, 9, TEST_ARGS(TEST_POINTER(in, 4), WHOLE(out))));
    ck_assert_int_eq(ints_of(out)[0], 7);
    ck_assert_str_eq(findings_of(result),
                     "out-of-bounds x1, item 8: read of in[9] is past the end of the buffer that "
                     "global 'in' points 4 bytes into, which has 10 elements (40 bytes)\n");
}

TEST(two_pointers_into_one_buffer_keep_their_names_and_can_race) {
    MemoryAllocation *pool = ints("pool", 128);
    ExecLaunch apart = launch_of("shift", false, 64, 64, TEST_ARGS(WHOLE(pool), TEST_POINTER(pool, 256)));
    ck_assert_str_eq(findings_of(checked(apart)), "");
    test_set_arguments(&apart, TEST_ARGS(WHOLE(pool), TEST_POINTER(pool, 252)));
    ck_assert_contains(findings_of(checked(apart)), "race x1");
    test_set_arguments(&apart, TEST_ARGS(WHOLE(pool), TEST_POINTER(pool, 260)));
    ck_assert_contains(findings_of(checked(apart)), "write to to[63] is past the end");
}

TEST(a_window_has_its_own_bounds_and_access) {
    MemoryAllocation *parent = ints("parent", 64);
    MemoryAllocation *window =
        window_on(space, parent, (MemorySpan){128, 144}, (MemoryTraits){.name = "part"});
    MemoryAllocation *locked =
        window_on(space, parent, (MemorySpan){0, 16}, (MemoryTraits){.is_read_only = true});
    MemoryAllocation *table = table_of(window->address, 0);
    ck_assert_str_eq(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 3)), "");
    ck_assert_int_eq(ints_of(parent)[35], 42);
    ck_assert_contains(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 4)),
                       "past the end of global 'part'");
    ck_assert_contains(CHECK_ONE("shift", WHOLE(parent), WHOLE(locked)),
                       "write to to[0], which is read-only");
}

// Through a pointer to the buffer itself, and to a window on it that splits the screen's cells.
TEST_TIMES(a_stored_pointer_races_with_a_parameter, 2) {
    MemoryAllocation *parent = ints("parent", 4);
    MemoryAllocation *window = window_on(space, parent, (MemorySpan){4, 8}, (MemoryTraits){0});
    MemoryAllocation *table = table_of(_i ? window->address : parent->address + 4, 0);
    ExecLaunch launch = launch_of("collide", false, 2, 1, TEST_ARGS(WHOLE(table), TEST_POINTER(parent, 4)));
    ck_assert_contains(findings_of(checked(launch)), "race x1");
    test_set_arguments(&launch, TEST_ARGS(WHOLE(table), WHOLE(parent)));
    ck_assert_str_eq(findings_of(checked(launch)), "");
}

TEST(races_in_buffers_that_no_parameter_names_are_found_for_each) {
    uint64_t first = ints("first", 1)->address;
    MemoryAllocation *table = table_of(first, ints("second", 1)->address);
    ExecLaunch launch = launch_of("collide_afar", false, 64, 1, TEST_ARGS(WHOLE(table)));
    const char *findings = findings_of(checked(launch));
    ck_assert_contains(findings, "write to first[0], in global 'first'");
    ck_assert_contains(findings, "write to second[0], in global 'second'");
    launch.pool = test_pool(4);
    ck_assert_str_eq(findings_of(checked(launch)), findings);
}

TEST(one_fault_in_many_allocations_is_one_finding_on_any_threads) {
    enum { COUNT = 4096 };
    MemoryAllocation *table = ints("table", UINT64_C(2) * COUNT);
    for (int i = 0; i < COUNT; i++)
        ((uint64_t *)table->bytes)[i] =
            buffer_with(i % 4 == 3 ? 4 : 8, (MemoryTraits){.origin = "main.cu:5"})->address;
    ExecLaunch launch = launch_of("spread", false, COUNT, 32, TEST_ARGS(WHOLE(table)));
    const char *findings = findings_of(checked(launch));
    ck_assert_contains(findings, "out-of-bounds x1024, item 3: 4-byte write to byte 4 of 0x");
    ck_assert_contains(findings, "from main.cu:5, which has 4 bytes");
    launch.pool = test_pool(4);
    const ExecResult *result = checked(launch);
    ck_assert_str_eq(findings_of(result), findings);
    ck_assert_uint_eq(result->touches.count, 1 + COUNT / 4 * 3);
}

TEST(a_warp_that_reaches_many_allocations_takes_the_same_time_on_any_threads) {
    enum { COUNT = 4096 };
    MemoryAllocation *table = ints("table", UINT64_C(2) * COUNT);
    for (int i = 0; i < COUNT; i++)
        ((uint64_t *)table->bytes)[i] = ints(NULL, 2)->address;
    ExecLaunch launch = launch_of("spread", true, COUNT, 64, TEST_ARGS(WHOLE(table)));
    const TimingCounters *alone = &timed(launch)->counters;
    ck_assert_uint_eq(alone->global_store_sectors, COUNT);
    launch.pool = test_pool(4);
    ck_assert_double_eq(timed(launch)->counters.time_us, alone->time_us);
}

TEST(a_list_of_many_allocations_is_walked_checked_and_timed) {
    enum { COUNT = 20000 };
    MemoryAllocation *sum = ints("sum", 1);
    uint64_t head = 0;
    for (int i = 0; i < COUNT; i++) {
        MemoryAllocation *node = buffer_with(sizeof(Node), (MemoryTraits){0});
        *(Node *)node->bytes = (Node){head, 1};
        head = node->address;
    }
    ck_assert_str_eq(CHECK_ONE("walk", {.address = head}, WHOLE(sum)), "");
    const TimingResult *timing =
        timed(launch_of("walk", true, 1, 1, TEST_ARGS({.address = head}, WHOLE(sum))));
    ck_assert_int_eq(ints_of(sum)[0], 3LL * COUNT);
    ck_assert_uint_ge(timing->counters.global_load_sectors, UINT64_C(2) * COUNT);
}

TEST(a_launch_knows_nothing_of_allocations_that_it_does_not_touch) {
    MemoryAllocation *a = ints("a", 1), *table = table_of(a->address, 0);
    for (int i = 0; i < 1000; i++)
        ints(NULL, 1);
    ExecLaunch launch = launch_of("poke", false, 1, 1, TEST_ARGS(WHOLE(table), TEST_VALUE(int64_t, 0)));
    launch.snapshot = new_snapshot(MEMORY_VIEW, NULL);
    checked(launch);
    uint32_t count = 0;
    for (const MemoryAllocation *met; (met = memory_snapshot_allocation(launch.snapshot, count)); count++)
        ck_assert(met == a || met == table || memory_is_variable(variables, met));
    ck_assert_uint_ge(count, 2);
}

TEST(unset_bytes_are_found_through_stored_pointers_and_stay_set_once_written) {
    MemoryAllocation *fresh = buffer_with(8, (MemoryTraits){.name = "fresh", .starts_unset = true});
    MemoryAllocation *table = table_of(fresh->address, 0), *out = ints("out", 1);
    ExecLaunch poke = launch_of("poke", false, 1, 1, TEST_ARGS(WHOLE(table), TEST_VALUE(int64_t, 0)));
    poke.is_rehearsal = true;
    checked(poke);
    ck_assert_contains(CHECK_ONE("peek", WHOLE(table), WHOLE(out)), "it comes from byte 0 of fresh");
    poke.is_rehearsal = false;
    checked(poke);
    ck_assert_str_eq(CHECK_ONE("peek", WHOLE(table), WHOLE(out)), "");
}

TEST(an_unset_member_is_found_in_a_later_node_of_a_list) {
    MemoryAllocation *last = buffer_with(sizeof(Node), (MemoryTraits){.name = "last", .starts_unset = true});
    memory_mark_set(last, (MemorySpan){0, 8});
    MemoryAllocation *head = table_of(last->address, 0);
    ck_assert_contains(CHECK_ONE("walk", WHOLE(head), WHOLE(ints("sum", 1))), "it comes from byte 8 of last");
}

TEST(sound_code_draws_no_finding_where_no_type_is_known) {
    MemoryAllocation *nodes = ints("nodes", 8);
    ((Node *)nodes->bytes)->next = nodes->address + sizeof(Node);
    ck_assert_str_eq(CHECK_ONE("bump_next", WHOLE(nodes)), "");
    ck_assert_str_eq(CHECK_ONE("pack", WHOLE(table_of(ints("padded", 2)->address, 0))), "");
}

TEST_TIMES(pointers_to_variables_last_and_may_be_initial_values, 2) {
    MemoryAllocation *table = table_of(0, 0), *out = ints("out", 2);
    checked(launch_of("keep_counter", _i, 1, 1, TEST_ARGS(WHOLE(table))));
    checked(launch_of("follow_variables", !_i, 1, 1, TEST_ARGS(WHOLE(out))));
    ck_assert(ints_of(out)[0] == 11 && ints_of(out)[1] == 1);
    ck_assert_str_eq(CHECK_ONE("peek", WHOLE(table), WHOLE(out)), "");
    ck_assert_int_eq(ints_of(out)[0], 6);
    ck_assert_contains(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 1)),
                       "past the end of global 'counter'");
}

TEST(a_stored_string_prints_in_a_later_launch_on_a_view) {
    MemoryAllocation *table = table_of(0, 0);
    ck_assert_str_eq(CHECK_ONE("keep_text", WHOLE(table)), "");
    ExecLaunch launch = launch_of("print_text", true, 1, 1, TEST_ARGS(WHOLE(table)));
    launch.snapshot = new_snapshot(MEMORY_VIEW, NULL);
    ck_assert_str_eq(text_string(&test_run_clean(&launch)->printed), "kept here\n");
    ck_assert_contains(CHECK_ONE("poke", WHOLE(table), TEST_VALUE(int64_t, 0)), "which is read-only");
}

// In ints: across the edge of a part, across 2^32 bytes, and at the very end.
static const int64_t firsts[] = {GIB / 4 - 5, GIB - 40, 6 * GIB / 4 - 64};

TEST_EACH(a_buffer_may_exceed_four_gibibytes, firsts) {
    MemoryAllocation *data = buffer_with(6 * GIB, (MemoryTraits){.starts_unset = true}),
                     *sum = ints("sum", 1);
    const ExecArgument *arguments = TEST_ARGS(WHOLE(data), TEST_VALUE(int64_t, firsts[_i]), WHOLE(sum));
    const ExecResult *result = checked(launch_of("straddle", false, 64, 64, arguments));
    ck_assert_str_eq(findings_of(result), "");
    ck_assert_uint_eq(result->touches.items[0].written.begin, 4 * firsts[_i]);
    ck_assert_uint_eq(result->touches.items[0].written.end, 4 * (firsts[_i] + 64));
    ck_assert_uint_eq(memory_unset_bytes(data, 4 * firsts[_i] - 1, 2), 1);
    timed(launch_of("straddle", true, 64, 64, arguments));
    ck_assert_int_eq(ints_of(data)[firsts[_i] + 63], 64);
    ck_assert_int_eq(ints_of(sum)[0], 64LL * 65);
}

TEST(findings_in_a_large_buffer_count_from_its_start) {
    MemoryAllocation *data = ints("large", 6 * GIB / 4);
    ExecLaunch launch = launch_of("smear", false, 2, 2, TEST_ARGS(WHOLE(data), TEST_VALUE(int64_t, GIB + 7)));
    ck_assert_contains(findings_of(checked(launch)),
                       "write to data[1073741831], in global 'data' (1610612736 elements), races");
    ck_assert_contains(CHECK_ONE("smear", WHOLE(data), TEST_VALUE(int64_t, 6 * GIB / 4)),
                       "data[1610612736] is past the end");
}

TEST(a_run_that_repeats_on_a_view_leaves_the_real_bytes_alone) {
    MemoryAllocation *first = ints("first", 1);
    MemoryAllocation *table = table_of(first->address, first->address);
    ExecLaunch launch = launch_of("collide_afar", false, 8, 1, TEST_ARGS(WHOLE(table)));
    launch.snapshot = new_snapshot(MEMORY_VIEW, NULL);
    ck_assert_contains(findings_of(checked(launch)), "race");
    ck_assert_int_eq(ints_of(first)[0], 0);
    memory_snapshot_commit(launch.snapshot);
    ck_assert_int_eq(ints_of(first)[0], 7);
}

// Each thread's replica must start from the real values, also of pages that it has yet to touch.
TEST(replicas_work_on_a_view) {
    MemoryAllocation *data = ints("data", 2048);
    for (int i = 0; i < 2048; i++)
        ints_of(data)[i] = i;
    ExecLaunch launch =
        launch_of("least", true, UINT64_C(8) * 1024, 1024, TEST_ARGS(TEST_POINTER(data, 2048)));
    launch.snapshot = new_snapshot(MEMORY_VIEW, NULL);
    launch.pool = test_pool(2);
    test_run_clean(&launch);
    memory_snapshot_commit(launch.snapshot);
    for (int i = 0; i < 2048; i++)
        ck_assert_int_eq(ints_of(data)[i], i >= 512 && i < 1536 ? 3 : i);
}

// The sanitizers need more address space than a limit leaves.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static int64_t mapped_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(line, sizeof line, file) && !fclose(file));
    return strtoll(line, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void lift_limit(void *old) {
    setrlimit(RLIMIT_AS, old);
}

static void limit_address_space(int64_t further_bytes) {
    struct rlimit *old = ARENA_NEW(test_arena(), struct rlimit, 1);
    ck_assert(!getrlimit(RLIMIT_AS, old));
    test_defer(lift_limit, old);
    ck_assert(!setrlimit(RLIMIT_AS, &(struct rlimit){mapped_bytes() + further_bytes, old->rlim_max}));
}

static void check_in_catch(void *launch) {
    checked(*(ExecLaunch *)launch);
}

// The shadows of the second buffer do not fit, and by then the first has been written.
TEST(running_out_of_memory_in_a_launch_loses_and_keeps_nothing) {
    MemoryAllocation *small = ints("small", 1), *large = ints("large", GIB / 4);
    ints_of(small)[0] = 9;
    ExecLaunch launch =
        launch_of("collide_afar", false, 2, 1, TEST_ARGS(WHOLE(table_of(small->address, large->address))));
    limit_address_space(2 * GIB);
    int64_t before = mapped_bytes();
    Error error;
    ck_assert(!unwind_catch(check_in_catch, &launch, &error));
    ck_assert_int_eq(error.code, ERROR_OUT_OF_MEMORY);
    ck_assert_int_eq(ints_of(small)[0], 9);
    memory_free(space, large, NULL);
    ck_assert_int_lt(mapped_bytes(), before - GIB + (1 << 20));
}

TEST(host_visible_memory_does_without_the_fixed_range) {
    limit_address_space(GIB);
    MemoryAllocation *managed = buffer_with(8, (MemoryTraits){.is_host_visible = true});
    ck_assert_uint_eq(managed->address, (uintptr_t)managed->bytes);
    ck_assert_str_eq(CHECK_ONE("shift", WHOLE(managed), TEST_POINTER(managed, 4)), "");
    ck_assert_int_eq(ints_of(managed)[1], 1);
}
#endif
