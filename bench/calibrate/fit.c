#include "bench/calibrate/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "host/device/kernel_choice.h"
#include "sim/gpus/assign.h"

enum { MAX_TRIALS = 8, SIGNIFICANT_DIGITS = 3 };
#define CLOSE_ENOUGH 0.01 // these are logarithms of ratios
#define FIRST_STEP 0.3
#define LONGEST_STEP 1.0
#define LEAST_EFFECT 0.01

bool fit_begin(Fit *fit, Error *error) {
    SourceRequest request = {.path = "probes.cl", .text = probe_source, .text_bytes = strlen(probe_source)};
    fit->module = launch_module_open(&request, 1U << LAUNCH_OPTIMIZED, NULL, error);
    fit->device = fit->module ? device_create(&(DeviceOptions){.gpu = fit->gpu}, error) : NULL;
    return fit->device;
}

void fit_release(Fit *fit) {
    device_destroy(fit->device);
    launch_module_destroy(fit->module);
}

static bool simulate(const Fit *fit, Probe probe, uint64_t data, double *time_us, Error *error) {
    uint32_t group_size = measurements_group_size(fit->measurements, &probe);
    ExecArgument arguments[] = {{.address = data},
                                {.size_bytes = probe_local_bytes(&probe)},
                                {.bytes = &probe.rounds, .size_bytes = sizeof probe.rounds},
                                {.bytes = &probe.a, .size_bytes = sizeof probe.a},
                                {.bytes = &probe.b, .size_bytes = sizeof probe.b}};
    Launch launch = {.module = fit->module,
                     .gpu = &fit->gpu,
                     .grid = {.dimensions = 1,
                              .global = {(uint64_t)probe.groups * group_size, 1, 1},
                              .local = {group_size, 1, 1}},
                     .arguments = arguments,
                     .settings.no_check = true};
    LaunchOutcome outcome;
    if (!kernel_choose(fit->module, "probes.cl", probe.kernel, &launch.kernel_index, error) ||
        !device_launch(fit->device, &launch, &outcome, error))
        return false;
    *time_us = outcome.timing.counters.time_us;
    const Findings *findings = &outcome.result.findings;
    bool is_clean = !findings->list.count || error_set(error, "%s", findings->list.items[0].message);
    launch_outcome_release(&outcome);
    return is_clean;
}

bool fit_predict(Fit *fit, size_t probe, double *time_us, Error *error) {
    MemoryAllocation *data =
        device_allocate(fit->device, &(MemoryRequest){.size_bytes = probe_data_bytes(&probes[probe])}, error);
    bool has_run = data && simulate(fit, probes[probe], data->address, time_us, error);
    if (data)
        device_free(fit->device, data, NULL);
    return has_run || error_reword(error, "the probe %s: %s", probes[probe].name, error->message);
}

// One number within the text of a setting.
typedef struct {
    size_t setting;
    Text text;
    int start;
    const char *rest;
    double value;
} Number;

static bool find_number(const Gpu *gpu, const Probe *probe, Number *number, Error *error) {
    if (!gpu_find_setting(probe->setting, &number->setting, error))
        return false;
    gpu_format_setting(&number->text, gpu, number->setting);
    char *at = number->text.bytes;
    for (Part part = PART_VALUE; part < probe->part; part++)
        at += strcspn(at, " ") + 1;
    number->start = (int)(at - number->text.bytes);
    number->value = strtod(at, &at);
    number->rest = at;
    return true;
}

static bool write_number(Gpu *gpu, const Number *number, double value) {
    Text text = {0};
    Error refusal;
    Gpu changed = *gpu;
    text_format(&text, "%.*s%.10g%s", number->start, number->text.bytes, value, number->rest);
    bool is_valid = gpu_assign(&changed, number->setting, text.bytes, &refusal);
    if (is_valid)
        *gpu = changed;
    text_release(&text);
    return is_valid;
}

// Sets the nearest value that the setting takes, and returns it; 0 where there is none.
static double set_number(Gpu *gpu, const Number *number, double value) {
    double unit = pow(10, floor(log10(value)) + 1 - SIGNIFICANT_DIGITS), rounded = round(value / unit) * unit;
    if (write_number(gpu, number, rounded))
        return rounded;
    return write_number(gpu, number, round(value)) ? round(value) : 0;
}

typedef struct {
    double value, miss; // the logarithm of predicted over measured time
} Trial;

static bool try_value(Fit *fit, size_t probe, Trial *trial, Error *error) {
    double time_us;
    if (!fit_predict(fit, probe, &time_us, error))
        return false;
    trial->miss = log(time_us / fit->measurements->times_us[probe]);
    return true;
}

// The secant method on logarithms. Where the two times do not differ, it goes the way that the number should
// act.
static double next_value(Trial best, Trial other, bool slows) {
    double slope = (other.miss - best.miss) / log(other.value / best.value);
    double step = (slows ? slope : -slope) > LEAST_EFFECT
                      ? -best.miss / slope
                      : copysign(2 * FIRST_STEP, slows ? -best.miss : best.miss);
    return best.value * exp(fmax(-LONGEST_STEP, fmin(step, LONGEST_STEP)));
}

static bool more_is_slower(const Probe *probe) {
    return probe->part != PART_RATE && !strstr(probe->setting, "_per_") && !strstr(probe->setting, "_bytes");
}

static bool search(Fit *fit, size_t probe, const Number *number, Error *error) {
    bool slows = more_is_slower(&probes[probe]);
    Trial first = {.value = number->value};
    if (!try_value(fit, probe, &first, error))
        return false;
    Trial best = first;
    double value = first.value * exp(copysign(FIRST_STEP, slows ? -first.miss : first.miss)),
           tried = first.value;
    for (int i = 0; i < MAX_TRIALS && fabs(best.miss) > CLOSE_ENOUGH; i++) {
        Trial trial = {.value = set_number(&fit->gpu, number, value)};
        if (!(trial.value > 0) || trial.value == best.value || trial.value == tried)
            break;
        if (!try_value(fit, probe, &trial, error))
            return false;
        tried = trial.value;
        bool is_better = fabs(trial.miss) <= fabs(best.miss);
        value = is_better ? next_value(trial, best, slows) : next_value(best, trial, slows);
        best = is_better ? trial : best;
    }
    // A number that cannot close half the gap is not its cause, and is left alone.
    bool has_gained = fabs(best.miss) < fabs(first.miss) / 2;
    write_number(&fit->gpu, number, has_gained ? best.value : first.value);
    return true;
}

bool fit_number(Fit *fit, size_t probe, Error *error) {
    Number number = {0};
    bool is_fitted =
        find_number(&fit->gpu, &probes[probe], &number, error) && search(fit, probe, &number, error);
    text_release(&number.text);
    return is_fitted;
}
