#include "tests/property/trial.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/check/check.h"
#include "sim/timing/timing.h"
#include "tests/support/kernel.h"

// The first is the reference, and also runs under the checks. The last also runs under the timing model.
static const FrontendTarget targets[] = {
    {.optimize = false, .max_registers = 255},
    {.optimize = false, .max_registers = 12, .uniform_registers = 63, .indexed_global_access = true},
    {.optimize = true,
     .max_registers = 24,
     .cheap_registers = 24,
     .uniform_registers = 6,
     .habits = {.unroll_factor = 2,
                .simple_unroll_factor = 8,
                .unroll_instructions = 400,
                .guarded_instructions = 30,
                .condition_instructions = 10,
                .schedule_window = 20,
                .unrolls_unknown_counts = true,
                .guards_accesses = true,
                .fuses_multiply_add = true,
                .shuffle_finds_lane = true}},
    {.optimize = true, .max_registers = FRONTEND_MIN_REGISTERS, .indexed_global_access = true},
    {.optimize = true,
     .max_registers = 255,
     .cheap_registers = 64,
     .uniform_registers = 63,
     .indexed_global_access = true},
};

typedef enum { RUN_PLAIN, RUN_CHECKED, RUN_TIMED } Watcher;

typedef struct {
    const IsaProgram *program;
    uint32_t group_size, warp_size;
    bool is_independent;
    Watcher watcher;
    ExecSimd simd;
    Pool *pool;
    uint64_t seed;
} Way;

static const IsaProgram *compile(FrontendModule *module, FrontendTarget target) {
    target.max_warps_per_group = MAX_GROUP_SIZE;
    return test_compile_for(module, "k", &target);
}

static Memory *fresh_memory(void) {
    Memory *memory = ARENA_NEW(test_arena(), Memory, 1);
    for (uint32_t i = 0; i < IN_COUNT; i++)
        memory->in[i] = (uint32_t)hash_mix(1, i) >> (i % 4 * 9);
    return memory;
}

static const ExecResult *run_watched(const ExecLaunch *launch, Watcher watcher) {
    if (watcher == RUN_PLAIN)
        return test_run(launch);
    ExecResult result = {0};
    TimingResult timing = {0};
    Gpu gpu;
    Error error;
    bool has_run = watcher == RUN_CHECKED ? check_run(launch, &result, &error)
                                          : gpu_load(&gpu, "h100", &error) &&
                                                timing_run(launch, &gpu, NULL, &timing, &result, &error);
    ck_assert_msg(has_run, "%s", error.message);
    timing_result_release(&timing);
    return test_keep(result);
}

static const char *run(const Way *way, Memory *memory) {
    const ExecArgument *arguments =
        TEST_ARGS(TEST_BUFFER(memory->out), TEST_BUFFER(memory->own), TEST_BUFFER(memory->counters),
                  TEST_BUFFER(memory->in), TEST_VALUE(int, VALUE_OF_N));
    ExecLaunch launch = test_launch(way->program, GROUP_COUNT * way->group_size, way->group_size, arguments);
    launch.warp_size = way->warp_size;
    launch.is_independent = way->is_independent;
    launch.simd = way->simd;
    launch.seed = way->seed;
    launch.pool = way->pool ? way->pool : launch.pool;
    const ExecResult *result = run_watched(&launch, way->watcher);
    LIST_EACH (finding, result->findings.list) {
        if (!finding->is_warning && finding->kind != FINDING_DIVIDE_BY_ZERO)
            return test_format("line %u: %s", finding->site.location.line, finding->message);
    }
    return NULL;
}

static const char *difference(const Memory *wanted, const Memory *found) {
    for (size_t i = 0; i < COUNT_OF(wanted->out); i++) {
        if (wanted->out[i] != found->out[i])
            return test_format("out[%zu * %d + %zu] is %#" PRIx64 ", not %#" PRIx64, i / OUT_PER_ITEM,
                               OUT_PER_ITEM, i % OUT_PER_ITEM, found->out[i], wanted->out[i]);
    }
    return memcmp(wanted, found, sizeof *wanted) != 0 ? "own or counters differ" : NULL;
}

// The plainest way: as written, a lane at a time.
static const char *run_reference(FrontendModule *as_written, const RandomKernel *kernel, Memory *memory) {
    Way way = {.program = compile(as_written, targets[0]),
               .group_size = kernel->group_size,
               .warp_size = 1,
               .simd = EXEC_SIMD_PORTABLE};
    return run(&way, memory);
}

static const char *try_way(const Way *way, const Memory *wanted) {
    static const char *const watchers[] = {
        [RUN_PLAIN] = "", [RUN_CHECKED] = ", checked", [RUN_TIMED] = ", timed"};
    Memory *memory = fresh_memory();
    const char *fault = run(way, memory);
    fault = fault ? fault : difference(wanted, memory);
    return fault ? test_format("width %u, %s, SIMD path %d, %u threads, seed %" PRIu64 "%s: %s",
                               way->warp_size, way->is_independent ? "independent" : "stack", way->simd,
                               way->pool ? pool_worker_count(way->pool) : 1, way->seed,
                               watchers[way->watcher], fault)
                 : NULL;
}

// Every width under both models. The host's side goes round meanwhile, so that each SIMD path meets narrow
// and wide warps.
static const char *try_program(Way way, Pool *threads, const Memory *wanted, unsigned *turn) {
    for (unsigned machine = 0; machine < 14; machine++, ++*turn) {
        way.warp_size = 1U << machine / 2;
        way.is_independent = machine % 2;
        way.simd = EXEC_SIMD_PORTABLE + *turn % (EXEC_SIMD_COUNT - 1);
        way.simd = exec_simd_is_available(way.simd) ? way.simd : EXEC_SIMD_BEST;
        way.pool = *turn % 5 < 2 ? threads : NULL;
        way.seed = *turn % 5 == 2 ? *turn : 0;
        const char *fault = try_way(&way, wanted);
        if (fault)
            return fault;
    }
    return NULL;
}

const char *trial_machines(const RandomKernel *kernel) {
    const char *text = random_kernel_text(kernel);
    FrontendModule *builds[] = {
        test_load((TestKernel){.text = text, .options = kernel->options}),
        test_load((TestKernel){.text = text, .options = kernel->options, .optimize = true})};
    Memory *wanted = fresh_memory();
    const char *fault = run_reference(builds[0], kernel, wanted);
    Pool *threads = test_pool(GROUP_COUNT);
    unsigned turn = 0;
    for (const FrontendTarget *target = targets; !fault && target < targets + COUNT_OF(targets); target++) {
        Way way = {.program = compile(builds[target->optimize], *target),
                   .group_size = kernel->group_size,
                   .warp_size = 32};
        fault = try_program(way, threads, wanted, &turn);
        way.watcher = target == targets ? RUN_CHECKED : RUN_TIMED;
        if (!fault && (target == targets || target == targets + COUNT_OF(targets) - 1))
            fault = try_way(&way, wanted);
        if (fault)
            fault = test_format("%s, %u registers, %s", target->optimize ? "optimised" : "as written",
                                target->max_registers, fault);
    }
    return fault;
}

const char *trial_pocl(const RandomKernel *kernel) {
    Memory *wanted = fresh_memory(), *found = fresh_memory();
    pocl_run(kernel, wanted);
    FrontendModule *module =
        test_load((TestKernel){.text = random_kernel_text(kernel), .options = kernel->options});
    const char *fault = run_reference(module, kernel, found);
    return fault ? fault : difference(wanted, found);
}

static bool fails_in_child(const RandomKernel *kernel, Trial *trial) {
    pid_t child = check_fork();
    if (child == 0)
        _exit(trial(kernel) != NULL);
    int status = 0;
    return waitpid(child, &status, 0) != child || status != 0;
}

static bool try_removing(RandomKernel *kernel, Trial *trial, Line *first) {
    size_t size_bytes = first->span * sizeof *first;
    const Line *before = arena_copy(test_arena(), first, 1, size_bytes);
    for (uint32_t i = 0; i < first->span; i++)
        first[i].is_removed = true;
    bool still_fails = fails_in_child(kernel, trial);
    if (!still_fails)
        memcpy(first, before, size_bytes);
    return still_fails;
}

void shrink(RandomKernel *kernel, Trial *trial) {
    for (bool has_shrunk = fails_in_child(kernel, trial); has_shrunk;) {
        has_shrunk = false;
        LIST_EACH (line, kernel->lines) {
            if (line->span && !line->is_removed && try_removing(kernel, trial, line))
                has_shrunk = true;
        }
    }
}

unsigned trial_setting(const char *name, unsigned fallback) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : fallback;
}
