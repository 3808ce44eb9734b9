// A launch as a command: what it keeps from its submission, and its hazards with other commands.
#include "base/clock.h"
#include "host/device/live/live.h"
#include "host/device/numeric.h"
#include "host/device/repeats.h"
#include "host/device/state.h"

typedef struct {
    Command command;
    Arena arena;
    Launch launch;
    LaunchRuns runs;
    MemoryVariables *own_variables; // where the launch brings none
    double compile_seconds;
    LaunchOutcome outcome;
    ExecProgress own_progress; // where it brings none, for an observer that wants findings as they come
} LaunchCommand;

static HazardAccess access_of(const ExecTouch *touch, bool is_write) {
    ExecCoverage coverage = is_write ? touch->written_coverage : touch->read_coverage;
    return (HazardAccess){
        touch->allocation,    is_write ? touch->written : touch->read, .is_dense = coverage.is_dense,
        .is_write = is_write, .param_name = touch->param_name,         .synchronizes = touch->has_atomics,
        .bits = coverage.bits};
}

// What a program may do to order its plain accesses with those of another kernel, or of the host.
typedef struct {
    bool has_fence, includes_host;
} Synchronization;

static Synchronization synchronization_of(const IsaProgram *program) {
    Synchronization found = {0};
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if ((instr->op != OP_FENCE && instr->op != OP_ATOMIC) || instr->sync.memory_scope != ISA_SCOPE_DEVICE)
            continue;
        found.has_fence |= instr->op == OP_FENCE || instr->sync.semantics & (ISA_ACQUIRE | ISA_RELEASE);
        found.includes_host |= instr->sync.includes_host;
    }
    return found;
}

// A kernel's own checks see through windows, but OpenCL forbids the use of two that overlap.
static void check_aliases(const HazardScan *scan, const ExecTouch *touch, const ExecResult *result) {
    LIST_EACH (other, result->touches) {
        if (!other->param_name || other->allocation == touch->allocation)
            continue;
        hazard_check_aliases(scan, access_of(touch, true), access_of(other, false));
        if (other > touch)
            hazard_check_aliases(scan, access_of(touch, true), access_of(other, true));
    }
}

static void check_hazards(LaunchCommand *self) {
    ExecResult *result = &self->outcome.result;
    HazardScan scan = {&self->command, launch_kernel(self->launch.module, self->launch.kernel_index)->name};
    bool is_cuda = self->command.device->options.serves_cuda;
    Synchronization sync = is_cuda ? synchronization_of(self->outcome.program) : (Synchronization){0};
    LIST_EACH (touch, result->touches) {
        for (int is_write = 0; is_write < 2; is_write++) {
            HazardAccess access = access_of(touch, is_write);
            access.synchronizes |= sync.has_fence;
            hazard_check_use(&scan, access);
        }
        self->command.signals_host |=
            is_cuda && touch->allocation->traits.is_host_visible &&
            (sync.includes_host || touch->has_volatile_stores ||
             (touch->has_atomics && (sync.has_fence || memory_span_is_empty(touch->written))));
        if (touch->param_name && !is_cuda)
            check_aliases(&scan, touch, result);
    }
    if (self->command.findings.list.count)
        findings_merge(&result->findings, &self->command.findings);
}

static void pass_on_finding(void *context, const Finding *finding) {
    const LaunchCommand *self = context;
    const DeviceObserver *observer = &self->command.device->options.observer;
    observer->finding_so_far(observer->context, self->runs.report, finding);
}

static bool run(Command *command, DeviceReport *report, Error *error) {
    LaunchCommand *self = (LaunchCommand *)command;
    const DeviceOptions *options = &command->device->options;
    report->launch = &self->launch;
    self->runs.report = report;
    self->launch.pool = device_pool(command->device);
    if (options->observer.finding_so_far && !self->launch.progress) {
        self->own_progress = (ExecProgress){.on_finding = pass_on_finding, .context = self};
        self->runs.passes[LAUNCH_AS_WRITTEN].exec.progress = &self->own_progress;
    }
    if (options->observer.launch_begins)
        options->observer.launch_begins(options->observer.context, report);
    RepeatTrial trial;
    if (!repeats_reuse(&self->runs, &trial, &self->outcome)) {
        if (!launch_run_all(&self->runs, &self->outcome, error))
            return false;
        repeats_keep(&self->runs, &trial, &self->outcome);
    }
    if (options->checks_commands)
        check_hazards(self);
    self->outcome.compile_seconds = self->compile_seconds;
    report->outcome = &self->outcome;
    report->findings = &self->outcome.result.findings;
    command->duration_us =
        self->outcome.is_timed ? self->outcome.timing.counters.time_us : self->launch.gpu->launch_us;
    return true;
}

static void release(Command *command) {
    LaunchCommand *self = (LaunchCommand *)command;
    launch_outcome_release(&self->outcome);
    if (self->own_variables)
        memory_variables_destroy(self->own_variables);
    arena_release(&self->arena);
}

typedef struct {
    LaunchCommand *self;
    Error *error;
    bool is_prepared;
} Preparation;

static void copy_arguments(LaunchCommand *self) {
    const IsaSignature *signature = launch_kernel(self->launch.module, self->launch.kernel_index);
    ExecArgument *arguments =
        arena_copy(&self->arena, self->launch.arguments, signature->param_count, sizeof *arguments);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (!isa_param_is_memory(&signature->params[i]))
            arguments[i].bytes = arena_copy(&self->arena, arguments[i].bytes, arguments[i].size_bytes, 1);
        if (arguments[i].image)
            arguments[i].image = arena_copy(&self->arena, arguments[i].image, 1, sizeof(IsaImage));
    }
    self->launch.arguments = arguments;
}

// Now, so that their addresses do not depend on when the launch runs.
static bool allocate_variables(const LaunchCommand *self, Error *error) {
    for (const LaunchPass *pass = self->runs.passes; pass < self->runs.passes + LAUNCH_BUILD_COUNT; pass++) {
        if (pass->exec.program &&
            !memory_variables_bind(self->launch.variables, pass->exec.program, NULL, error))
            return false;
    }
    return true;
}

// Compiling now lets the submission itself refuse a launch that the GPU cannot hold, and keeps the device
// free.
static void prepare(void *context) {
    Preparation *preparation = context;
    LaunchCommand *self = preparation->self;
    Launch *launch = &self->launch;
    Device *device = self->runs.device = self->command.device;
    double start = clock_seconds();
    copy_arguments(self);
    launch->memory = device->space;
    launch->number = ++device->launch_count;
    if (!launch->variables)
        launch->variables = self->own_variables = memory_variables_create(device->space);
    if (!launch_prepare_all(launch, self->runs.passes, preparation->error) ||
        !allocate_variables(self, preparation->error))
        return;
    const IsaProgram *program = self->runs.passes[lowest_bit(launch_builds(&launch->settings))].exec.program;
    self->command.is_live = self->runs.is_live = live_is_needed(device, launch, program);
    self->compile_seconds = clock_seconds() - start;
    preparation->is_prepared = true;
}

static LaunchCommand *create(const DeviceSubmission *submission, const Launch *launch, Error *error) {
    static const CommandKind kind = {run, release};
    LaunchCommand *self = command_create(submission, &kind, sizeof *self, error);
    if (!self)
        return NULL;
    self->launch = *launch;
    self->launch.gpu = launch->gpu ? launch->gpu : device_gpu(self->command.device);
    Preparation preparation = {self, error, false};
    bool is_prepared = numeric_catch(prepare, &preparation, error) && preparation.is_prepared;
    if (is_prepared)
        return self;
    command_discard(&self->command);
    return NULL;
}

DeviceEvent *device_submit_launch(const DeviceSubmission *submission, const Launch *launch, Error *error) {
    LaunchCommand *self = create(submission, launch, error);
    return self ? command_submit(submission, &self->command, error) : NULL;
}

typedef struct {
    LaunchOutcome *outcome;
    Error *error;
    bool has_run;
} Collector;

static void collect(void *context, DeviceReport *report) {
    Collector *collector = context;
    collector->has_run = !report->error;
    if (report->error) {
        *collector->error = *report->error;
    } else {
        *collector->outcome = *report->outcome;
        *report->outcome = (LaunchOutcome){0};
    }
}

bool device_launch(Device *device, const Launch *launch, LaunchOutcome *outcome, Error *error) {
    *outcome = (LaunchOutcome){0};
    Collector collector = {outcome, error, false};
    DeviceSubmission submission = {.stream = device_stream_create(device, (DeviceStreamOptions){0}, error),
                                   .is_blocking = true,
                                   .context = &collector,
                                   .ran = collect};
    LaunchCommand *self = submission.stream ? create(&submission, launch, error) : NULL;
    if (self) {
        self->command.follows_device = true;
        device_event_release(command_submit(&submission, &self->command, error));
    }
    device_stream_release(submission.stream);
    return collector.has_run;
}
