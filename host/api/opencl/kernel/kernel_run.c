#include "host/api/opencl/kernel/kernel_run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "host/api/opencl/kernel/headroom.h"
#include "host/api/opencl/kernel/kernel.h"
#include "host/api/opencl/kernel/limits.h"
#include "host/api/opencl/log.h"
#include "host/api/opencl/memory/memory.h"
#include "host/api/opencl/simulator.h"
#include "host/device/numeric.h"

typedef struct {
    cl_mem memory; // held; NULL where the argument is none
    ExecHistory history;
} Binding;

typedef struct {
    Command command;
    cl_kernel kernel; // held
    Launch launch;
    uint32_t argument_count;
    ExecArgument *arguments;
    Binding *bindings;
    uint8_t *values;
} KernelRun;

// Arguments that are the same bytes are one region to the executor, and so have one history.
static void attach_history(KernelRun *run, uint32_t index) {
    Binding *binding = &run->bindings[index];
    ExecArgument *argument = &run->arguments[index];
    cl_mem memory = binding->memory;
    bool is_write_only = memory->flags & CL_MEM_WRITE_ONLY;
    for (const ExecArgument *earlier = run->arguments; earlier < argument; earlier++) {
        if (earlier->history && earlier->bytes == argument->bytes &&
            earlier->size_bytes == argument->size_bytes) {
            argument->history = earlier->history;
            argument->history->is_write_only &= is_write_only;
            return;
        }
    }
    uint8_t *is_set = memory->storage->is_set;
    binding->history =
        (ExecHistory){is_set ? is_set + memory->offset_bytes : NULL, .is_write_only = is_write_only};
    argument->history = &binding->history;
}

static HazardAccess access_of(const KernelRun *run, uint32_t index, bool is_write) {
    const Binding *binding = &run->bindings[index];
    ExecSpan span = is_write ? binding->history.written : binding->history.read;
    size_t offset = binding->memory->offset_bytes;
    return (HazardAccess){.memory = binding->memory,
                          .span = span.begin < span.end ? (ExecSpan){offset + span.begin, offset + span.end}
                                                        : (ExecSpan){0},
                          .is_write = is_write,
                          .param_name = run->kernel->signature->params[index].name};
}

static void check_memory(const KernelRun *run, uint32_t index, HazardScan *scan) {
    HazardAccess written = access_of(run, index, true);
    hazard_check_use(scan, access_of(run, index, false));
    hazard_check_use(scan, written);
    for (uint32_t other = 0; other < run->argument_count; other++) {
        if (other == index || !run->bindings[other].memory)
            continue;
        hazard_check_aliases(scan, written, access_of(run, other, false));
        if (other > index)
            hazard_check_aliases(scan, written, access_of(run, other, true));
    }
    storage_settle_marks(run->bindings[index].memory->storage);
}

static void add_hazards(const KernelRun *run, Findings *findings) {
    HazardScan scan = {.command = &run->command, .kernel_name = run->kernel->signature->name};
    for (uint32_t i = 0; i < run->argument_count; i++) {
        if (run->bindings[i].memory)
            check_memory(run, i, &scan);
    }
    findings_merge(findings, &scan.findings);
    findings_release(&scan.findings);
}

static void print(const Text *printed) {
    if (printed->length && fwrite(printed->bytes, 1, printed->length, stdout))
        fflush(stdout);
}

static cl_int execute(Command *command) {
    KernelRun *run = (KernelRun *)command;
    const Binary *binary = &run->kernel->program->build.binary;
    for (uint32_t i = 0; i < run->argument_count; i++) {
        if (run->bindings[i].memory)
            attach_history(run, i);
    }
    run->launch.pool = simulator_pool();
    uint64_t number = log_begin_launch(&run->launch, binary);
    LaunchOutcome outcome;
    Error error;
    if (!launch_run(&run->launch, &outcome, &error)) {
        simulator->journal.counts->failed_launches++;
        log_line("launch %llu could not be run: %s", (unsigned long long)number, error.message);
        return CL_OUT_OF_RESOURCES;
    }
    if (outcome.is_checked)
        add_hazards(run, &outcome.result.findings);
    print(&outcome.result.printed);
    log_end_launch(number, &run->launch, binary, &outcome);
    command->duration_us =
        outcome.is_timed ? outcome.timing.counters.time_us : simulator->setup.gpu.launch_us;
    cl_int status = outcome.result.is_complete ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
    launch_outcome_release(&outcome);
    return status;
}

static void release(Command *command) {
    KernelRun *run = (KernelRun *)command;
    for (uint32_t i = 0; i < run->argument_count; i++)
        object_drop(run->bindings[i].memory);
    object_drop(run->kernel);
    free(run->arguments);
    free(run->bindings);
    free(run->values);
}

static bool bind(Call *call, KernelRun *run, uint32_t index) {
    const KernelArgument *given = &run->kernel->arguments[index];
    const IsaSignature *signature = run->kernel->signature;
    const IsaParam *param = &signature->params[index];
    cl_mem memory = given->memory;
    if (!REQUIRE(call, given->is_set, CL_INVALID_KERNEL_ARGS, "argument %u of %s, '%s', was not set", index,
                 signature->name, param->name) ||
        !REQUIRE(call, !memory || object_hold_if_same(memory, given->memory_number), CL_INVALID_KERNEL_ARGS,
                 "the memory object for '%s' of %s was released after clSetKernelArg", param->name,
                 signature->name))
        return false;
    run->bindings[index].memory = memory;
    if (memory)
        run->arguments[index] = (ExecArgument){.bytes = memory_bytes(memory),
                                               .size_bytes = memory->size_bytes,
                                               .is_read_only = memory->flags & CL_MEM_READ_ONLY,
                                               .image = memory_is_image(memory) ? &memory->image : NULL};
    else
        run->arguments[index] =
            (ExecArgument){.bytes = isa_param_is_memory(param) ? NULL : run->values + given->value_offset,
                           .size_bytes = given->size_bytes};
    return true;
}

static KernelRun *create(cl_kernel kernel, const ExecGrid *grid) {
    KernelRun *run = command_create(sizeof *run, execute, release);
    run->kernel = object_hold(kernel);
    run->argument_count = kernel->signature->param_count;
    run->arguments = alloc_zeroed(run->argument_count, sizeof *run->arguments);
    run->bindings = alloc_zeroed(run->argument_count, sizeof *run->bindings);
    run->values = memcpy(alloc_zeroed(kernel->value_bytes, 1), kernel->values, kernel->value_bytes);
    run->launch = kernel_launch(kernel);
    run->launch.grid = *grid;
    run->launch.arguments = run->arguments;
    return run;
}

// Compiling now lets the call itself refuse a launch that the GPU cannot hold, and keeps the device free.
static bool prepare(Call *call, const Launch *launch) {
    LaunchPass passes[LAUNCH_BUILD_COUNT] = {0};
    Error error;
    double start = clock_seconds();
    NumericState saved = numeric_enter();
    bool is_prepared = launch_prepare_all(launch, passes, &error);
    numeric_leave(&saved);
    log_compile_time(start);
    return REQUIRE(call, is_prepared, CL_OUT_OF_RESOURCES, "%.300s", error.message) &&
           headroom_check(call, passes);
}

void kernel_run_submit(Call *call, const Submission *submission, cl_kernel kernel, const ExecGrid *grid) {
    KernelRun *run = create(kernel, grid);
    bool is_bound = true;
    for (uint32_t i = 0; is_bound && i < run->argument_count; i++)
        is_bound = bind(call, run, i);
    if (is_bound && limits_check_arguments(call, kernel->signature, run->arguments) &&
        prepare(call, &run->launch)) {
        command_submit(call, submission, &run->command);
    } else {
        release(&run->command);
        free(run);
    }
}
