// Whole launches. Every kernel takes two buffers and a number.
#include "tests/timing/support.h"

enum { WORDS = 1 << 15 };
static int in[WORDS], out[WORDS];

static ExecLaunch launch_of(const Gpu *gpu, const char *kernel, uint64_t global, uint32_t local, int number) {
    memset(in, 0, sizeof in);
    memset(out, 0, sizeof out);
    ExecArgument arguments[] = {
        TEST_BUFFER(in),
        TEST_BUFFER(out),
        {.bytes = arena_copy(test_arena(), &number, 1, sizeof number), .size_bytes = sizeof number}};
    return test_launch(timed_kernel(gpu, kernel), global, local,
                       arena_copy(test_arena(), arguments, 1, sizeof arguments));
}

static const TimingResult *run(const Gpu *gpu, const char *kernel, uint64_t global, uint32_t local,
                               int number) {
    ExecLaunch launch = launch_of(gpu, kernel, global, local, number);
    return run_timed_clean(&launch, gpu);
}

TEST(a_stride_wastes_sectors_and_the_load_takes_the_blame) {
    const Gpu *gpu = gpu_with("h100", "");
    const TimingResult *result = run(gpu, "copy", 4096, 256, 8);
    ck_assert_double_eq(result->counters.global_load_requests, 128);
    ck_assert_double_eq(result->counters.global_load_sectors, 4096);
    ck_assert_double_eq(result->counters.global_store_sectors, 512);
    ck_assert_double_eq(result->counters.dram_read_bytes, sizeof in);
    ck_assert_double_eq(result->counters.lanes_per_instruction, 32);
    const TimingStats *load = result->instrs;
    while (!load->loaded_sectors)
        load++;
    ck_assert(load->executions == 128 && load->ideal_sectors == 512 && !load->l1_hits);
    ck_assert_uint_eq(load->cycles[TIMING_GLOBAL_MEMORY], result->total.cycles[TIMING_GLOBAL_MEMORY]);
    ck_assert_uint_gt(2 * load->cycles[TIMING_GLOBAL_MEMORY], timing_stats_cycles(&result->total));
    ck_assert_double_eq((double)result->total.cycles[TIMING_ISSUED], result->counters.warp_instructions);
}

TEST(bank_conflicts_are_counted_and_take_time) {
    const Gpu *gpu = gpu_with("h100", "");
    const TimingResult *spread = run(gpu, "banked", 32, 32, 1), *crowded = run(gpu, "banked", 32, 32, 32);
    ck_assert(spread->counters.local_load_passes == 1 && crowded->counters.local_load_passes == 32);
    ck_assert(crowded->counters.local_store_passes == 32 && crowded->total.ideal_passes == 2);
    ck_assert_double_ge(crowded->counters.cycles, spread->counters.cycles + 31);
}

TEST(private_arrays_are_interleaved) {
    const TimingResult *result = run(gpu_with("h100", ""), "private_array", 64, 64, 10);
    ck_assert_double_eq(result->counters.private_store_sectors, 2 * 10 * 4);
    ck_assert_double_eq(result->counters.private_load_sectors, 2 * 4);
    ck_assert_double_eq(result->counters.l1_hit_percent, 100);
}

// A setting, its change, and the cycles that this adds to 100 steps of one warp.
static const struct {
    const char *kernel, *before, *after;
    int cycles;
} sensitivities[] = {
    {"chase", "l1_latency=30", "l1_latency=40", 99 * 10},
    {"chase", "l1_bytes=0,l2_latency=30", "l1_bytes=0,l2_latency=40", 99 * 10},
    {"chase", "l1_bytes=0,l2_bytes=0", "l1_bytes=0,l2_bytes=0,dram_latency=60", 100 * 10},
    {"divide", "int_divide_again_cost=int 1 8 20", "int_divide_again_cost=int 1 8 30", 100 * 10},
    {"divide", "int_divide_cost=int 1 8 20", "int_divide_cost=int 1 8 30", 10},
    {"chain", "float_cost=float 1 8 40", "float_cost=float 1 8 50", 100 * 10},
};

TEST_EACH(a_latency_shows_once_in_each_dependent_step, sensitivities) {
    double before =
        run(gpu_with("tiny", sensitivities[_i].before), sensitivities[_i].kernel, 8, 8, 100)->counters.cycles;
    double after =
        run(gpu_with("tiny", sensitivities[_i].after), sensitivities[_i].kernel, 8, 8, 100)->counters.cycles;
    ck_assert_double_eq_tol(after - before, sensitivities[_i].cycles, 0.5);
}

TEST(a_signed_division_takes_three_instructions_more) {
    const Gpu *gpu = gpu_with("h100", "");
    double without_signs = run(gpu, "divide", 32, 32, 100)->counters.warp_instructions;
    ck_assert_double_eq(run(gpu, "divide_signed", 32, 32, 100)->counters.warp_instructions,
                        without_signs + 3 * 100);
}

TEST(more_warps_hide_latency_until_the_scheduler_is_full) {
    const Gpu *gpu = gpu_with("tiny", "float_cost=float 1 8 8");
    const TimingResult *one = run(gpu, "chain", 8, 8, 1000), *four = run(gpu, "chain", 32, 32, 1000);
    const TimingResult *many = run(gpu, "chain", 64, 64, 1000);
    ck_assert_double_lt(four->counters.cycles, 1.1 * one->counters.cycles);
    ck_assert_double_eq_tol(many->counters.cycles / many->counters.warp_instructions, 1.05, 0.051);
}

TEST(a_stream_runs_at_the_bandwidth_of_dram) {
    const TimingResult *result =
        run(gpu_with("tiny", "dram_read_gb_per_s=1,dram_write_gb_per_s=1"), "copy", 8192, 32, 1);
    double bytes = result->counters.dram_read_bytes + result->counters.dram_write_bytes;
    ck_assert_double_eq_tol(bytes / result->counters.cycles, 0.99, 0.02);
}

TEST(atomics_on_few_addresses_are_slow) {
    const Gpu *gpu = gpu_with("h100", "");
    ck_assert_double_gt(run(gpu, "histogram", 16384, 256, 1)->counters.active_cycles,
                        16384 * gpu->atomic_cycles * 0.98);
    ck_assert_double_lt(run(gpu, "histogram", 16384, 256, 2048)->counters.active_cycles, 4096);
}

static const char *const machines[][2] = {
    {"h100", ""},
    {"h100", "warp_size=1,compute_units=3"},
    {"h100", "scheduler=round-robin,schedulers=3"},
    {"g80", ""},
    {"gcn", ""},
    {"rdna", ""},
    {"xe", ""},
    {"tiny", ""},
};

static bool same_figures(const TimingResult *a, const TimingResult *b) {
    bool same = !memcmp(a->instrs, b->instrs, a->instr_count * sizeof *a->instrs);
    for (size_t i = 0; i < TIMING_COUNTER_COUNT; i++)
        same &= timing_counter(&a->counters, i) == timing_counter(&b->counters, i);
    return same;
}

TEST_EACH(threads_change_no_figure_and_timing_no_result, machines) {
    static int wanted[WORDS];
    const Gpu *gpu = gpu_with(machines[_i][0], machines[_i][1]);
    ExecLaunch launch = launch_of(gpu, "mixed", (uint64_t)40 * 50, 50, 8);
    for (int i = 0; i < WORDS; i++)
        in[i] = (int)hash_mix(0, i);
    test_run_clean(&launch);
    memcpy(wanted, out, sizeof out);
    const TimingResult *alone = run_timed_clean(&launch, gpu);
    memset(out, 0, sizeof out);
    launch.pool = test_pool(3);
    ck_assert(same_figures(alone, run_timed_clean(&launch, gpu)));
    ck_assert_mem_eq(out, wanted, sizeof out);
}

// Takes each of these values wherever a setting allows it, so that no profile can stall or break the model.
TEST_TIMES(any_profile_that_holds_the_launch_runs_it, 24) {
    static const char *const values[] = {"0",
                                         "1",
                                         "2",
                                         "3",
                                         "16",
                                         "64",
                                         "0.01",
                                         "256",
                                         "1000",
                                         "yes",
                                         "no",
                                         "memory 3 0.5 9",
                                         "branch 1 100000 1"};
    Gpu gpu = *gpu_with("tiny", "");
    ExecLaunch launch = launch_of(&gpu, _i % 4 ? "mixed" : "tickets", (uint64_t)12 * 20, 20, 2);
    for (uint64_t trial = 0; trial < 400; trial++) {
        uint64_t random = hash_mix(_i + 1, trial << 8);
        Gpu changed = gpu;
        GpuOccupancy occupancy;
        Error error;
        if (gpu_set(&changed,
                    test_format("%s=%s", gpu_setting_key(random % gpu_setting_count()),
                                values[(random >> 32) % COUNT_OF(values)]),
                    &error) &&
            gpu_occupancy(&changed, launch.program, 20, launch.program->local_bytes, &occupancy, &error))
            gpu = changed;
    }
    const TimingResult *alone = run_timed_clean(&launch, &gpu);
    ck_assert_double_eq((double)alone->total.cycles[TIMING_ISSUED], alone->counters.warp_instructions);
    memset(in, 0, sizeof in);
    launch.pool = test_pool(3);
    ck_assert(same_figures(alone, run_timed_clean(&launch, &gpu)));
}

TEST(tickets_go_to_the_same_work_items_on_any_number_of_threads) {
    static int first[WORDS];
    const Gpu *gpu = gpu_with("h100", "compute_units=4");
    const TimingResult *alone = run(gpu, "tickets", WORDS, 64, 3);
    memcpy(first, out, sizeof out);
    ExecLaunch launch = launch_of(gpu, "tickets", WORDS, 64, 3);
    launch.pool = test_pool(4);
    ck_assert(same_figures(alone, run_timed_clean(&launch, gpu)));
    ck_assert_mem_eq(out, first, sizeof out);
    ck_assert_int_eq(in[0], (intmax_t)3 * WORDS);
}

enum { GROUPS = 20, GROUP_WARPS = 3 };

typedef struct {
    TimingGroupSpan groups[GROUPS];
    uint64_t ends[GROUPS][GROUP_WARPS], cycles[TIMING_STALL_COUNT];
    uint32_t gaps;
} Heard;

static void hear_group(void *context, const TimingGroupSpan *span) {
    ((Heard *)context)->groups[span->group] = *span;
}

static void hear_warp(void *context, const TimingWarpSpan *span) {
    Heard *heard = context;
    uint64_t *end = &heard->ends[span->group][span->warp];
    heard->gaps += (*end && *end != span->start_cycle) || span->end_cycle <= span->start_cycle;
    *end = span->end_cycle;
    heard->cycles[span->reason] += span->end_cycle - span->start_cycle;
}

TEST(a_listener_hears_every_cycle_of_every_warp_once) {
    const Gpu *gpu = gpu_with("tiny", "compute_units=1");
    ExecLaunch launch = launch_of(gpu, "mixed", (uint64_t)GROUPS * 20, 20, 3);
    Heard heard = {0};
    const TimingResult *result =
        &run_timed(&launch, gpu, &(TimingListener){&heard, hear_group, 0, hear_warp})->timing;
    ck_assert_uint_eq(heard.gaps, 0);
    ck_assert_mem_eq(heard.cycles, result->total.cycles, sizeof heard.cycles);
    ck_assert_uint_gt(heard.cycles[TIMING_BARRIER], 0);
    uint64_t slot_ends[GROUPS] = {0};
    for (const TimingGroupSpan *span = heard.groups; span < heard.groups + GROUPS; span++) {
        const uint64_t *ends = heard.ends[span->group];
        ck_assert(span->slot < result->occupancy.groups && span->start_cycle >= slot_ends[span->slot]);
        ck_assert_uint_eq(span->end_cycle, MAX(ends[0], MAX(ends[1], ends[2])));
        slot_ends[span->slot] = span->end_cycle;
    }
}

// What a kernel that waits should come to: out[0], or a hang.
static const struct {
    const char *gpu, *kernel;
    uint32_t groups, group_size;
    int number, result;
    const char *hang;
} waits[] = {
    {"tiny", "rendezvous", 8, 16, 8, 1, NULL},
    {"tiny", "rendezvous", 9, 1, 9, 0, "1 more cannot start, since the GPU holds 8"},
    {"h100", "rendezvous", 300, 64, 300, 1, NULL},
    {"h100", "lock", 4, 64, 2, 512, NULL},
    {"tiny", "lock", 4, 16, 2, 0, "deadlock"},
    {"h100", "local_flag", 3, 256, 7, 1, NULL},
    {"h100", "local_flag", 3, 256, 8, 0, "deadlock"},
    {"h100", "counting_wait", 4, 64, 0, 0, "loop"},
    {"h100", "endless", 1, 64, 1, 0, "still running"},
    {"h100", "endless", 512, 64, 1, 0, "still running"},
};

TEST_EACH(waiting_ends_or_is_reported, waits) {
    const Gpu *gpu = gpu_with(waits[_i].gpu, "");
    ExecLaunch launch = launch_of(gpu, waits[_i].kernel, (uint64_t)waits[_i].groups * waits[_i].group_size,
                                  waits[_i].group_size, waits[_i].number);
    launch.instruction_budget = 200000;
    const ExecResult *executed = run_timed(&launch, gpu, NULL)->executed;
    ck_assert_int_eq(executed->is_complete, !waits[_i].hang);
    ck_assert_uint_lt(executed->warp_instructions, 10 * launch.instruction_budget);
    if (waits[_i].hang)
        ck_assert_contains(executed->findings.list.items[0].message, waits[_i].hang);
    else
        ck_assert_int_eq(out[0], waits[_i].result);
}

TEST(a_long_launch_that_looks_endless_keeps_its_counts_and_time) {
    const Gpu *gpu = gpu_with("tiny", "compute_units=16");
    ExecLaunch launch = launch_of(gpu, "mixed", (uint64_t)32 * 32, 32, 20);
    const TimingResult *whole = run_timed_clean(&launch, gpu);
    launch.instruction_budget = whole->total.executions / 8;
    const TimingResult *hurried = run_timed_clean(&launch, gpu);
    ck_assert_double_eq(hurried->counters.warp_instructions, whole->counters.warp_instructions);
    ck_assert_uint_eq(hurried->total.cycles[TIMING_ISSUED], whole->total.cycles[TIMING_ISSUED]);
    ck_assert_double_eq(hurried->counters.cycles, whole->counters.cycles);
}

TEST(a_cancelled_launch_stops) {
    const Gpu *gpu = gpu_with("h100", "");
    ExecLaunch launch = launch_of(gpu, "endless", UINT64_C(1) << 36, 256, 1);
    launch.progress = &(ExecProgress){.is_cancelled = true};
    ck_assert(!run_timed(&launch, gpu, NULL)->executed->is_complete);
}
