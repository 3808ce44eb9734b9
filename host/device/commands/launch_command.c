// A launch as a command: what it keeps from its submission, and its hazards with other commands.
#include <stdlib.h>

#include "base/clock.h"
#include "base/unwind.h"
#include "host/device/numeric.h"
#include "host/device/state.h"

typedef struct {
    Command command;
    Arena arena;
    Launch launch;
    LaunchPass passes[LAUNCH_BUILD_COUNT];
    double compile_seconds;
    LaunchOutcome outcome;
} LaunchCommand;

static bool run(Command *command, DeviceReport *report, Error *error) {
    LaunchCommand *self = (LaunchCommand *)command;
    const DeviceObserver *observer = &command->device->options.observer;
    report->launch = &self->launch;
    self->launch.pool = device_pool(command->device);
    if (observer->launch_begins)
        observer->launch_begins(observer->context, report);
    if (!launch_run(&self->launch, &self->outcome, error))
        return false;
    self->outcome.compile_seconds += self->compile_seconds;
    report->outcome = &self->outcome;
    report->findings = &self->outcome.result.findings;
    command->duration_us =
        self->outcome.is_timed ? self->outcome.timing.counters.time_us : self->launch.gpu->launch_us;
    return true;
}

static void release(Command *command) {
    LaunchCommand *self = (LaunchCommand *)command;
    launch_outcome_release(&self->outcome);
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
    }
    self->launch.arguments = arguments;
}

// Compiling now lets the submission itself refuse a launch that the GPU cannot hold, and keeps the device
// free.
static void prepare(void *context) {
    Preparation *preparation = context;
    LaunchCommand *self = preparation->self;
    double start = clock_seconds();
    copy_arguments(self);
    preparation->is_prepared = launch_prepare_all(&self->launch, self->passes, preparation->error);
    self->compile_seconds = clock_seconds() - start;
}

static LaunchCommand *create(const DeviceSubmission *submission, const Launch *launch, Error *error) {
    static const CommandKind kind = {run, release};
    LaunchCommand *self = command_create(submission, &kind, sizeof *self, error);
    if (!self)
        return NULL;
    self->launch = *launch;
    self->launch.gpu = launch->gpu ? launch->gpu : device_gpu(self->command.device);
    Preparation preparation = {self, error, false};
    NumericState saved = numeric_enter();
    bool is_prepared = unwind_catch(prepare, &preparation, error) && preparation.is_prepared;
    numeric_leave(&saved);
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
