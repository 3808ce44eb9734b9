#include "host/compare/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "base/clock.h"
#include "host/compare/backend.h"
#include "host/compare/pointers.h"

// Slow launches are timed fewer times than asked: once there is a median, timing stops after this long.
enum { TIMING_SECONDS = 3, FEWEST_TIMED = 3 };

const char *const route_names[ROUTE_COUNT] = {"source", "spirv", "bitcode", "ptx"};

static const Backend *const backends[DEVICE_API_COUNT] = {&opencl_backend, &vulkan_backend};

typedef struct {
    Run *run;
    uint64_t *addresses; // of the buffers on the device, where the run uses pointers
    const RunSettings *settings;
    const Backend *backend;
    void *state;
    Isolation *isolation;
    Arena arena;
} DeviceRun;

typedef struct {
    DeviceApi api;
    DeviceList list;
    bool has_answered;
} Listing;

static size_t result_bytes(const Plan *plan) {
    return sizeof(RunResult) + plan->steps.count * sizeof(RunStep);
}

static bool keep_input(RunBuffer *buffer, const Array *array, Error *error) {
    buffer->size_bytes = array->size_bytes;
    buffer->input = isolate_share(array->size_bytes, error);
    buffer->output = isolate_share(array->size_bytes, error);
    if (buffer->input && array->size_bytes)
        memcpy(buffer->input, array->bytes, array->size_bytes);
    return buffer->input && buffer->output;
}

bool run_create(Run *run, const Plan *plan, Error *error) {
    *run = (Run){.plan = plan,
                 .buffers = alloc_zeroed(plan->buffers.count, sizeof *run->buffers),
                 .result = isolate_share(result_bytes(plan), error)};
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        if (!keep_input(&run->buffers[i], &plan->buffers.items[i]->array, error))
            return false;
    }
    return run->result != NULL;
}

void run_release(Run *run) {
    if (!run->plan)
        return;
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        isolate_unshare(run->buffers[i].input, run->buffers[i].size_bytes);
        isolate_unshare(run->buffers[i].output, run->buffers[i].size_bytes);
    }
    isolate_unshare(run->result, result_bytes(run->plan));
    free(run->buffers);
    *run = (Run){0};
}

int run_buffer_index(const Plan *plan, const PlanStep *step, uint32_t param_index) {
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        if (plan->buffers.items[i] == step->buffers[param_index])
            return (int)i;
    }
    return -1;
}

bool backend_check_limit(uint64_t needed, uint64_t allowed, const char *what, Error *error) {
    return needed <= allowed ||
           error_set(error, "the launch needs %" PRIu64 " %s, and the device allows %" PRIu64, needed, what,
                     allowed);
}

uint64_t backend_local_bytes(const PlanStep *step) {
    return step->has_run ? exec_local_bytes(step->outcome.program, step->launch.arguments) : 0;
}

static bool list_work(void *context, Isolation *isolation, Error *error) {
    Listing *listing = context;
    isolate_stage(isolation, "listing the %s devices", device_api_names[listing->api]);
    bool is_listed = backends[listing->api]->list_devices(&listing->list, error);
    listing->has_answered = true;
    return is_listed;
}

bool run_list_devices(DeviceApi api, unsigned limit_seconds, DeviceList *list, bool *is_driver_fault,
                      Error *error) {
    list->count = 0;
    *is_driver_fault = false;
    Listing *listing = isolate_share(sizeof *listing, error);
    if (!listing)
        return false;
    listing->api = api;
    bool is_listed = isolate_run(list_work, listing, limit_seconds, error);
    if (is_listed)
        *list = listing->list;
    *is_driver_fault = !listing->has_answered;
    isolate_unshare(listing, sizeof *listing);
    return is_listed;
}

static bool blame_step(const Plan *plan, uint32_t index, Error *error) {
    return error_reword(error, "%s: %s", plan->steps.items[index]->name, error->message);
}

static bool prepare_steps(const DeviceRun *current, Error *error) {
    const Plan *plan = current->run->plan;
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        isolate_stage(current->isolation, "building %s", plan->steps.items[i]->name);
        if (!current->backend->prepare(current->state, i, error))
            return blame_step(plan, i, error);
    }
    return true;
}

// Every round starts from the inputs, so that each launch does the same work each time.
static bool run_round(const DeviceRun *current, bool has_cold_caches, double *times_us, size_t stride,
                      Error *error) {
    const Plan *plan = current->run->plan;
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        isolate_stage(current->isolation, "writing %s", plan->buffers.items[i]->name);
        if (current->run->buffers[i].size_bytes && !current->backend->write_input(current->state, i, error))
            return false;
    }
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        isolate_stage(current->isolation, "running %s", plan->steps.items[i]->name);
        if (!current->backend->launch(current->state, i, has_cold_caches, &times_us[i * stride], error))
            return blame_step(plan, i, error);
    }
    return true;
}

static bool read_outputs(const DeviceRun *current, Error *error) {
    const Plan *plan = current->run->plan;
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        isolate_stage(current->isolation, "reading %s", plan->buffers.items[i]->name);
        if (current->run->buffers[i].size_bytes && !current->backend->read_output(current->state, i, error))
            return false;
    }
    return true;
}

static int by_value(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static void summarise_times(RunStep *step, double *times_us, uint32_t count) {
    qsort(times_us, count, sizeof *times_us, by_value);
    if (times_us[0] < 0)
        return;
    step->timed_runs = count;
    step->least_us = times_us[0];
    step->median_us = (times_us[(count - 1) / 2] + times_us[count / 2]) / 2;
    step->most_us = times_us[count - 1];
}

// The first round gives the results, and is the warm-up for the timed ones.
static bool run_rounds(DeviceRun *current, Error *error) {
    RunResult *result = current->run->result;
    uint32_t wanted = current->settings->timed_runs, count = 0;
    double *times_us = ARENA_NEW(&current->arena, double, (size_t)wanted * current->run->plan->steps.count);
    if (!run_round(current, false, times_us, wanted, error) || !read_outputs(current, error))
        return false;
    if (current->addresses)
        pointers_receive(current->run, current->addresses);
    double deadline = clock_seconds() + TIMING_SECONDS;
    for (; count < wanted && (count < FEWEST_TIMED || clock_seconds() < deadline); count++) {
        if (!run_round(current, result->has_cold_caches, times_us + count, wanted, error))
            return false;
    }
    for (size_t i = 0; i < current->run->plan->steps.count; i++)
        summarise_times(&result->steps[i], times_us + i * wanted, count);
    return true;
}

static bool send_pointers(DeviceRun *current, Error *error) {
    uint32_t count = current->run->plan->buffers.count;
    if (!current->run->uses_pointers)
        return true;
    current->addresses = ARENA_NEW(&current->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        current->addresses[i] = current->backend->address_of(current->state, i);
    return pointers_send(current->run, current->addresses, &current->arena, error);
}

static bool run_work(void *context, Isolation *isolation, Error *error) {
    DeviceRun *current = context;
    current->isolation = isolation;
    isolate_stage(isolation, "opening the device");
    current->state = current->backend->open(current->run, current->settings->device, &current->arena, error);
    return current->state && send_pointers(current, error) && prepare_steps(current, error) &&
           run_rounds(current, error);
}

bool run_on_device(Run *run, const RunSettings *settings, Error *error) {
    DeviceRun current = {.run = run, .settings = settings, .backend = backends[run->result->device.api]};
    run->uses_pointers = pointers_are_used(run);
    return pointers_check(run, error) && isolate_run(run_work, &current, settings->limit_seconds, error);
}
