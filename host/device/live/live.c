// A launch normally runs several times: checks repeat it, and timing runs another build. The host must see
// its effects once, in their order, and what the host does meanwhile cannot be repeated. So a live launch
// first runs once, plainly, against the host's memory (mirror.c), and that run gives the results. It logs
// what the host changed. The checked and the timed run then work on private views, and are fed the log
// (signals.c).
//
// They are fed it as early as still gives the live run's results, which trial runs establish. The timed run
// thus sees a host that answers at once, however long the real one took, and even if that had answered before
// the kernel began.
//
// A kernel that polls shared memory has hung only when the host can no longer write there: when the process
// is exiting, or when one of its threads waits for the device and all the others sleep with no time limit.
// Until then the kernel waits, as it would on a GPU. Meanwhile a later command passes it if the host waits
// for that command, if the kernel would otherwise have hung, or if the kernel has been waiting for
// PATIENT_SECONDS.
#include "host/device/live/live.h"

#include <time.h>

#include "base/clock.h"
#include "base/os/os.h"
#include "base/unwind.h"
#include "host/device/state.h"

#define PATIENT_SECONDS 5.0
#define SECONDS_BETWEEN_LOOKS 0.02
#define SETTLING_SECONDS 0.005 // in which the pool's idle workers go to sleep
#define LEAST_NAP_SECONDS 10e-6
enum { MAX_NAP_MULTIPLE = 100, POLLS_PER_LOOP = 8 };

static bool may_be_global(const IsaInstr *instr) {
    return isa_has_address(instr) && instr->access.space != ISA_LOCAL && instr->access.space != ISA_PRIVATE;
}

// Without one of these, a host that used the same bytes during the launch would be racing with it.
static bool synchronizes(const IsaInstr *instr) {
    return instr->op == OP_FENCE ||
           (may_be_global(instr) && (instr->op == OP_ATOMIC || instr->flags & ISA_VOLATILE));
}

static bool may_follow_pointer(const IsaProgram *program, const IsaInstr *instr) {
    if (!may_be_global(instr) || instr->access.param)
        return false;
    IsaRow base = instr->src[ISA_SRC_BASE].high;
    return isa_is_register(base) || program->constants[base - ISA_FIRST_CONSTANT].is_launch_word;
}

static bool leads_to_shared(Device *device, uint64_t address) {
    MemoryAllocation *allocation = memory_find(device->space, address);
    if (!allocation)
        return false;
    pthread_mutex_lock(&device->queue.mutex);
    bool is_shared = allocation_is_shared(allocation);
    pthread_mutex_unlock(&device->queue.mutex);
    memory_drop(allocation);
    return is_shared;
}

bool live_is_needed(Device *device, const Launch *launch, const IsaProgram *program) {
    if (!device->shared_count || launch->snapshot)
        return false;
    bool does_synchronize = false, reaches_shared = false;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        does_synchronize |= synchronizes(instr);
        reaches_shared |= may_follow_pointer(program, instr);
    }
    for (uint32_t i = 0; does_synchronize && !reaches_shared && i < program->signature.param_count; i++)
        reaches_shared = launch_param_takes_buffer(&program->signature.params[i]) &&
                         leads_to_shared(device, launch->arguments[i].address);
    return does_synchronize && reaches_shared;
}

static void nap(double seconds) {
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

// From now on, no call of the host's waits for this kernel unless the program asks it to.
static void announce(Live *live) {
    if (!live->is_announced)
        queue_note_polling(live->mirror.device, true);
    live->is_announced = true;
}

static void before_poll(void *context, const ExecMachine *machine) {
    (void)machine;
    Live *live = context;
    if (live->mirror.is_spinning_on_host)
        announce(live);
}

// The host writes before it waits, so memory is looked at again after the host has been.
static bool let_pass(Live *live, bool only_if_wanted) {
    Device *device = live->mirror.device;
    if (!queue_can_pass(device, only_if_wanted))
        return false;
    if (!mirror_pull(&live->mirror, false)) {
        queue_let_pass(device);
        mirror_pull(&live->mirror, true);
    }
    return true;
}

// Two looks that find the same threads asleep, with none having run in between, show that all slept at once.
static bool is_host_done(Live *live) {
    QueueHost host = queue_look_at_host(live->mirror.device);
    if (host.is_exiting)
        return !mirror_pull(&live->mirror, false);
    if (!host.is_waiting)
        return false;
    nap(SETTLING_SECONDS);
    uint64_t first_stamp, second_stamp;
    return os_other_threads_sleep(&first_stamp) && !mirror_pull(&live->mirror, false) &&
           os_other_threads_sleep(&second_stamp) && first_stamp == second_stamp;
}

static void report_wait(Live *live) {
    const DeviceObserver *observer = &live->mirror.device->options.observer;
    if (!live->was_reported && observer->launch_waits)
        observer->launch_waits(observer->context, live->report);
    live->was_reported = true;
}

// For a kernel that has seen all that the host has written so far.
static bool keeps_waiting(Live *live) {
    double now = clock_seconds();
    bool has_waited_long = now > live->idle_since + PATIENT_SECONDS;
    if (let_pass(live, !has_waited_long))
        return true;
    if (has_waited_long)
        report_wait(live);
    if (now < live->next_look)
        return true;
    live->next_look = now + SECONDS_BETWEEN_LOOKS;
    return !is_host_done(live) || let_pass(live, false);
}

static bool has_polled_host_lately(const Live *live, const ExecMachine *machine) {
    uint64_t warp_count =
        MIN(machine->group_count, machine->launch.resident_groups) * machine->warps_per_group;
    return live->mirror.polls_since_shared <= POLLS_PER_LOOP * warp_count;
}

static bool may_signal(void *context, const ExecGroup *group, bool is_stuck) {
    Live *live = context;
    if (live->has_given_up && live->known_change_count == live->mirror.change_count)
        return false;
    if (!has_polled_host_lately(live, group->machine))
        return false;
    announce(live);
    if (!live->idle_count++ || live->known_change_count != live->mirror.change_count) {
        live->known_change_count = live->mirror.change_count;
        live->idle_count = 1;
        live->idle_since = clock_seconds();
        live->next_look = live->idle_since + SECONDS_BETWEEN_LOOKS;
        live->has_given_up = false;
        return true;
    }
    if (is_stuck)
        nap(LEAST_NAP_SECONDS * (double)MIN(live->idle_count, MAX_NAP_MULTIPLE));
    live->has_given_up = !keeps_waiting(live);
    return !live->has_given_up;
}

static bool run_to_end(const ExecLaunch *exec, Mirror *mirror, ExecResult *result, Error *error) {
    ExecMachine *machine = exec_create(exec, error);
    if (!machine)
        return false;
    Cleanup running;
    cleanup_push(&running, exec_abandon, machine);
    if (mirror)
        mirror_observe(mirror, machine);
    exec_run_all(machine);
    cleanup_pop(&running);
    *result = exec_finish(machine);
    return true;
}

static void destroy_snapshot(void *snapshot) {
    memory_snapshot_destroy(snapshot);
}

// Tries the replay's schedule. The launch was accepted before, so it can be run.
static bool is_repeated(Live *live, ExecLaunch exec, bool is_complete, bool *has_completed) {
    live_prepare_replay(live, &exec);
    exec.snapshot = memory_snapshot_create(MEMORY_VIEW, live->mirror.inputs);
    Cleanup owned;
    cleanup_push(&owned, destroy_snapshot, exec.snapshot);
    ExecResult result = {0};
    run_to_end(&exec, NULL, &result, &(Error){0});
    *has_completed = result.is_complete;
    exec_result_release(&result);
    bool is_same = *has_completed == is_complete && mirror_matches(&live->mirror, exec.snapshot);
    cleanup_run(&owned);
    return is_same;
}

// If no schedule repeats the results, they depend on the host's timing, as a count of spins does. The safest
// that lets the kernel end without spinning through its budget then stands in.
static void choose_schedule(Live *live, const ExecLaunch *exec, bool is_complete) {
    SignalSchedule fallback = SIGNALS_WHEN_STUCK;
    for (SignalSchedule schedule = 0; schedule < SIGNALS_WHEN_STUCK; schedule++) {
        bool has_completed;
        live->replay.schedule = schedule;
        if (is_repeated(live, *exec, is_complete, &has_completed))
            return;
        fallback = has_completed ? schedule : fallback;
    }
    live->replay.schedule = fallback;
}

static void advise(const Live *live, Findings *findings) {
    LIST_EACH (finding, findings->list) {
        if (finding->kind == FINDING_HANG && live->has_given_up)
            finding->advice = "It polls memory that the host can write, but the host was only waiting: "
                              "signal the kernel before waiting for it.";
    }
}

bool live_run(Live *live, Device *device, DeviceReport *report, ExecLaunch exec, ExecResult *result,
              Error *error) {
    live->report = report;
    live->replay.log = &live->mirror.log;
    live->replay_host = signals_replay_host(&live->replay);
    mirror_open(&live->mirror, device);
    ExecHost host = {.context = live, .before_poll = before_poll, .may_signal = may_signal};
    exec.snapshot = live->mirror.view;
    exec.host = &host;
    if (!run_to_end(&exec, &live->mirror, result, error))
        return false;
    queue_note_polling(device, false);
    advise(live, &result->findings);
    const LaunchSettings *settings = &report->launch->settings;
    if (live->mirror.log.count && !(settings->no_check && settings->no_timing))
        choose_schedule(live, &exec, result->is_complete);
    return true;
}

void live_prepare_replay(Live *live, ExecLaunch *exec) {
    exec->host = live->mirror.log.count ? &live->replay_host : NULL;
}

void live_release(Live *live) {
    mirror_release(&live->mirror);
}
