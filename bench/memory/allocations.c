// What a launch costs beside many allocations, in a list of them, and in a very large one. Times are CPU time
// on one thread, and the least of several trials.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/bits.h"
#include "frontend/source/source.h"
#include "sim/check/check.h"
#include "sim/timing/timing.h"

enum { TRIALS = 5, SHORT_TRIALS = 500 };
typedef enum { MODE_PLAIN, MODE_CHECKED, MODE_TIMED, MODE_COUNT } Mode;

// Each node is the address of the next, and a counter.
static const char source[] = "kernel void walk(global ulong *node) {\n"
                             "    for (; node; node = (global ulong *)node[0]) node[1]++;\n"
                             "}\n";

typedef struct {
    const char *title;
    uint32_t allocation_count, walked_count;
    uint64_t size_bytes;
} Case;

static const Case cases[] = {
    {"1 allocation", 1, 1, 16},
    {"1 of 100,000", 100000, 1, 16},
    {"a list of 10,000", 10000, 10000, 16},
    {"a list of 100,000", 100000, 100000, 16},
    {"16 bytes of 8 GiB", 1, 1, UINT64_C(8) << 30},
};

static Error error;

static void require(bool has_succeeded) {
    if (has_succeeded)
        return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double time_launch(const ExecLaunch *launch, const Gpu *gpu, Mode mode) {
    ExecResult result;
    TimingResult timing = {0};
    double start = cpu_ms();
    if (mode == MODE_PLAIN) {
        ExecMachine *machine = exec_create(launch, &error);
        require(machine);
        exec_run_all(machine);
        result = exec_finish(machine);
    } else {
        require(mode == MODE_CHECKED ? check_run(launch, &result, &error)
                                     : timing_run(launch, gpu, NULL, &timing, &result, &error));
    }
    require(!result.findings.list.count || error_set(&error, "%s", result.findings.list.items->message));
    exec_result_release(&result);
    timing_result_release(&timing);
    return cpu_ms() - start;
}

// Returns the head.
static uint64_t make_list(MemorySpace *space, const Case *own) {
    uint64_t head = 0;
    for (uint32_t i = 0; i < own->allocation_count; i++) {
        MemoryAllocation *node =
            memory_allocate(space, &(MemoryRequest){.size_bytes = own->size_bytes}, &error);
        require(node);
        if (i < own->walked_count) {
            memcpy(node->bytes, &head, sizeof head);
            head = node->address;
        }
    }
    return head;
}

static void measure(ExecLaunch launch, const Gpu *gpu, const Case *own) {
    launch.memory = memory_space_create();
    launch.variables = memory_variables_create(launch.memory);
    double start = cpu_ms();
    launch.arguments = &(ExecArgument){.address = make_list(launch.memory, own)};
    printf("%-20s %10.3f", own->title, cpu_ms() - start);
    for (Mode mode = 0; mode < MODE_COUNT; mode++) {
        double least_ms = time_launch(&launch, gpu, mode);
        for (int i = 1; i < (least_ms < 1 ? SHORT_TRIALS : TRIALS); i++) {
            double ms = time_launch(&launch, gpu, mode);
            least_ms = MIN(least_ms, ms);
        }
        printf(" %10.3f", least_ms);
    }
    printf("\n");
    memory_variables_destroy(launch.variables);
    memory_space_destroy(launch.memory);
}

int main(void) {
    Gpu gpu;
    require(gpu_load(&gpu, "h100", &error));
    FrontendModule *module = source_load(
        &(SourceRequest){.path = "walk.cl", .text = source, .text_bytes = strlen(source)}, NULL, &error);
    require(module);
    IsaProgram *program = frontend_compile(module, 0, &(FrontendTarget){.max_registers = 255}, &error);
    require(program);
    ExecLaunch launch = {.program = program,
                         .grid = {.dimensions = 1, .global = {1, 1, 1}, .local = {1, 1, 1}},
                         .warp_size = gpu.warp_size,
                         .resident_groups = 1,
                         .pool = pool_create(1)};
    printf("%-20s %10s %10s %10s %10s\n", "ms", "allocating", "plain", "checked", "timed");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        measure(launch, &gpu, &cases[i]);
    pool_destroy(launch.pool);
    isa_program_destroy(program);
    frontend_module_destroy(module);
    return 0;
}
