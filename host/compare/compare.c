#include "host/compare/compare.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"
#include "host/compare/comparison.h"
#include "host/compare/fingerprint.h"
#include "host/compare/opencl/describe.h"
#include "host/compare/pointers.h"
#include "host/compare/recording.h"
#include "host/compare/spirv.h"

// On hardware these corrupt memory or never end.
static const FindingKind unsafe_kinds[] = {FINDING_OUT_OF_BOUNDS, FINDING_HANG, FINDING_BARRIER_DIVERGENCE};

bool compare_list_devices(const CompareOptions *options, Text *text, Error *error) {
    static const char *const uses[DEVICE_API_COUNT] = {"kernels", "shaders"};
    bool has_fault = false;
    for (DeviceApi api = 0; api < DEVICE_API_COUNT; api++) {
        DeviceList list;
        Error cause;
        bool is_driver_fault = false;
        text_format(text, "%s devices, for %s:\n", device_api_names[api], uses[api]);
        bool is_listed = run_list_devices(api, compare_run_settings(options).limit_seconds, &list,
                                          &is_driver_fault, &cause);
        if (!list.count)
            text_format(text, "  none: %s\n", is_listed ? "no driver offers any" : cause.message);
        for (uint32_t i = 0; i < list.count; i++) {
            text_format(text, "  ");
            device_format(text, &list.devices[i]);
            text_format(text, "\n");
        }
        if (is_driver_fault)
            *error = cause;
        has_fault |= is_driver_fault;
    }
    return !has_fault;
}

static LaunchModule *describe_by_device(void *settings, const SourceRequest *request, Error *error) {
    const SourceLanguage *language = source_language_of(request->path);
    if (language && language->id == SOURCE_OPENCL_C)
        return opencl_describe(request, settings, error);
    return launch_module_open(request, 0, NULL, error);
}

static bool has_opencl_source(const Plan *plan) {
    LIST_EACH (source, plan->sources) {
        if ((*source)->language->id == SOURCE_OPENCL_C)
            return true;
    }
    return false;
}

static Plan *load_plan(const char *path, const LaunchOptions *launch_options, const CompareOptions *options,
                       Error *error) {
    if (!options->record.text || source_language_available(source_language(SOURCE_OPENCL_C), error))
        return plan_load(path, launch_options, error);
    RunSettings settings = compare_run_settings(options);
    Plan *plan = plan_load_described(path, launch_options, describe_by_device, &settings, error);
    if (!plan || has_opencl_source(plan))
        return plan;
    plan_destroy(plan);
    return plan_load(path, launch_options, error);
}

Plan *compare_load_plan(const char *path, const LaunchOptions *launch_options, const CompareOptions *options,
                        Error *error) {
    Plan *plan = load_plan(path, launch_options, options, error);
    bool uses_device = options->device.text || options->record.text;
    for (uint32_t i = 0; plan && uses_device && i < plan->sources.count; i++) {
        if (plan->sources.items[i]->language->id == SOURCE_PTX && !plan->sources.items[i]->file_count) {
            error_set(error, "%s: PTX cannot be run on a real device; give its CUDA source",
                      plan->sources.items[i]->path);
            plan_destroy(plan);
            return NULL;
        }
    }
    return plan;
}

// A profile that has been changed is of no device.
static bool profile_is_of_device(const Comparison *comparison, const PlanStep *step) {
    const RealDevice *device = &comparison->run.result->device;
    return device->kind != DEVICE_SIMULATOR && step->gpu.device[0] &&
           strcmp(step->gpu.device, device->name) == 0;
}

static const char *cap_phrase(Arena *arena, uint32_t cap) {
    return cap ? arena_format(arena, "a cap of %u registers", cap) : "no cap on registers";
}

const char *comparison_time_obstacle(const Comparison *comparison, uint32_t step_index, Arena *arena) {
    const PlanStep *step = comparison->plan->steps.items[step_index];
    const RunResult *result = comparison->run.result;
    uint32_t cap = launch_register_cap(&step->launch), device_cap = result->steps[step_index].register_cap;
    if (!result->has_cold_caches || !profile_is_of_device(comparison, step))
        return arena_format(arena, "the simulated GPU, %s, is not this device", step->gpu.name);
    if (step->launch.settings.l2 == LAUNCH_L2_WARM)
        return "the prediction is for warm caches, and the device is timed with cold ones";
    if (cap != device_cap)
        return arena_format(arena, "the prediction is for %s, and the device was given %s",
                            cap_phrase(arena, cap), cap_phrase(arena, device_cap));
    return NULL;
}

bool comparison_time_error(const Comparison *comparison, uint32_t step_index, double *share) {
    const LaunchOutcome *outcome = &comparison->plan->steps.items[step_index]->outcome;
    double measured_us = comparison->run.result->steps[step_index].median_us;
    Arena arena = {0};
    bool is_compared =
        outcome->is_timed && measured_us > 0 && !comparison_time_obstacle(comparison, step_index, &arena);
    arena_release(&arena);
    *share = is_compared ? outcome->timing.counters.time_us / measured_us - 1 : 0;
    return is_compared;
}

static bool choose_api(const Plan *plan, DeviceApi *api, Error *error) {
    bool is_shader = plan->steps.items[0]->signature->is_shader;
    *api = is_shader ? DEVICE_VULKAN : DEVICE_OPENCL;
    LIST_EACH (step, plan->steps) {
        if ((*step)->signature->is_shader != is_shader)
            return error_set(error, "%s has both shaders and kernels, which no one device runs together",
                             plan->path);
    }
    return true;
}

static CompareVerdict give_up(Comparison *comparison, CompareVerdict verdict, const char *problem) {
    comparison->problem = arena_string(&comparison->arena, problem);
    return verdict;
}

// A driver that dies here does not stop the simulation: its death is reported with the results.
static bool choose_device(Comparison *comparison, Error *error) {
    RunSettings settings = compare_run_settings(comparison->options);
    RunResult *result = comparison->run.result;
    DeviceApi api = DEVICE_OPENCL;
    DeviceList list;
    bool is_driver_fault = false;
    uint32_t index = 0;
    if (!choose_api(comparison->plan, &api, error))
        return false;
    if (!run_list_devices(api, settings.limit_seconds, &list, &is_driver_fault, error)) {
        comparison->verdict = give_up(comparison, COMPARE_FAILED, error->message);
        return is_driver_fault;
    }
    if (!device_choose(&list, settings.device, &index, error))
        return false;
    result->device = list.devices[index];
    comparison->has_device = true;
    result->has_cold_caches = result->device.kind == DEVICE_GPU;
    LIST_EACH (step, comparison->plan->steps)
        result->has_cold_caches |= profile_is_of_device(comparison, *step);
    return true;
}

static bool find_other_side(Comparison *comparison, Error *error) {
    const CompareOptions *options = comparison->options;
    if (options->record.text || options->replay.text) {
        comparison->fingerprint = fingerprint_of(&comparison->run, error);
        if (!comparison->fingerprint)
            return false;
    }
    if (!options->replay.text)
        return choose_device(comparison, error);
    comparison->has_device =
        recording_read(options->replay.text, &comparison->run, comparison->fingerprint, error);
    comparison->has_results = comparison->has_device;
    return comparison->has_device;
}

static bool sets_warp_size(const LaunchOptions *launch_options) {
    LIST_EACH (setting, launch_options->gpu_settings) {
        if (strcasestr(setting->text, "warp_size"))
            return true;
    }
    return false;
}

// The results of sub-group operations depend on their width, so the simulator takes the device's, unless the
// command line sets one.
static bool match_sub_groups(Comparison *comparison, PlanStep *step, const LaunchOptions *launch_options,
                             Error *error) {
    Arena *arena = &comparison->arena;
    uint32_t width = comparison->run.result->device.sub_group_size, own = step->gpu.warp_size;
    Spirv spirv = {0};
    if (!width || width == own || comparison->plan->is_described)
        return true;
    if (!spirv_of_step(step, arena, &spirv, error))
        return false;
    if (!spirv_uses_sub_groups(spirv))
        return true;
    bool is_set = sets_warp_size(launch_options);
    LIST_PUSH(
        arena, comparison->notes,
        is_set
            ? arena_format(arena,
                           "%s uses sub-groups, which have %u lanes on the device but %u in the simulator",
                           step->name, width, own)
            : arena_format(arena, "%s uses sub-groups, so it was simulated with the device's warp_size of %u",
                           step->name, width));
    return is_set || gpu_set(&step->gpu, arena_format(arena, "warp_size=%u", width), error);
}

Comparison *compare_begin(Plan *plan, const LaunchOptions *launch_options, const CompareOptions *options,
                          Error *error) {
    Comparison *comparison = alloc_zeroed(1, sizeof *comparison);
    *comparison = (Comparison){.plan = plan, .options = options};
    bool is_ready = compare_tolerance(options, launch_options, &comparison->tolerance, error) &&
                    run_create(&comparison->run, plan, error) && find_other_side(comparison, error);
    for (uint32_t i = 0; is_ready && i < plan->steps.count; i++)
        is_ready = match_sub_groups(comparison, plan->steps.items[i], launch_options, error);
    if (is_ready)
        return comparison;
    compare_destroy(comparison);
    return NULL;
}

// A finding that is suppressed has still happened.
static bool may_have_finding(const PlanStep *step, FindingKind kind) {
    LIST_EACH (suppression, step->suppressions) {
        if (step->suppressed_count && suppression->kind == kind)
            return true;
    }
    LIST_EACH (finding, step->outcome.result.findings.list) {
        if (finding->kind == kind && !finding->is_warning)
            return true;
    }
    return false;
}

static bool check_is_safe(const Plan *plan, Error *error) {
    LIST_EACH (each, plan->steps) {
        const PlanStep *step = *each;
        for (size_t i = 0; i < COUNT_OF(unsafe_kinds); i++) {
            if (may_have_finding(step, unsafe_kinds[i]))
                return error_set(error,
                                 "%s has a finding (%s) that can corrupt or hang a real device; --force "
                                 "sends it all the same",
                                 step->name, finding_kind_names[unsafe_kinds[i]]);
        }
        if (!step->has_run || !step->outcome.result.is_complete)
            return error_set(error, "the simulation of %s did not finish; --force sends it all the same",
                             step->name);
    }
    return true;
}

static CompareVerdict compare_buffers(Comparison *comparison) {
    const Plan *plan = comparison->plan;
    CompareVerdict verdict = COMPARE_AGREES;
    comparison->differences = ARENA_NEW(&comparison->arena, Difference, plan->buffers.count);
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        comparison->differences[i] = array_compare(&plan->buffers.items[i]->array,
                                                   comparison->run.buffers[i].output, comparison->tolerance);
        if (comparison->differences[i].count)
            verdict = COMPARE_DIFFERS;
    }
    return verdict;
}

// With nothing simulated, the device's results are the ones to save.
static CompareVerdict adopt_outputs(const Comparison *comparison) {
    for (uint32_t i = 0; i < comparison->plan->buffers.count; i++) {
        const RunBuffer *buffer = &comparison->run.buffers[i];
        if (buffer->size_bytes)
            memcpy(comparison->plan->buffers.items[i]->array.bytes, buffer->output, buffer->size_bytes);
    }
    return COMPARE_RECORDED;
}

static CompareVerdict judge(Comparison *comparison) {
    if (comparison->plan->is_described)
        return adopt_outputs(comparison);
    if (!plan_is_complete(comparison->plan))
        return give_up(comparison, COMPARE_DIFFERS, "the device finished, and the simulation did not");
    Error error;
    if (!pointers_check_results(&comparison->run, &error))
        return give_up(comparison, COMPARE_FAILED, error.message);
    return compare_buffers(comparison);
}

static CompareVerdict reach_verdict(Comparison *comparison) {
    const CompareOptions *options = comparison->options;
    const Plan *plan = comparison->plan;
    RunSettings settings = compare_run_settings(options);
    Error error;
    if (!options->replay.text) {
        if (!options->force && !plan->is_described && !check_is_safe(plan, &error))
            return give_up(comparison, COMPARE_WITHHELD, error.message);
        comparison->has_results = run_on_device(&comparison->run, &settings, &error);
        if (!comparison->has_results)
            return give_up(comparison, COMPARE_FAILED, error.message);
    }
    return judge(comparison);
}

static void note_likely_causes(Comparison *comparison) {
    Arena *arena = &comparison->arena;
    const char *lacks = comparison->run.result->lacks;
    if (lacks[0])
        LIST_PUSH(arena, comparison->notes,
                  arena_format(arena, "the source uses %s, which the device lacks", lacks));
}

void compare_finish(Comparison *comparison) {
    if (comparison->has_device)
        comparison->verdict = reach_verdict(comparison);
    if (comparison->verdict != COMPARE_AGREES)
        note_likely_causes(comparison);
}

CompareVerdict compare_record(Comparison *comparison) {
    const char *path = comparison->options->record.text;
    Error error;
    if (!path || !comparison->has_results)
        return comparison->verdict;
    comparison->is_recorded = recording_write(path, &comparison->run, comparison->fingerprint, &error);
    if (!comparison->is_recorded)
        comparison->verdict = give_up(comparison, COMPARE_FAILED, error.message);
    return comparison->verdict;
}

void compare_destroy(Comparison *comparison) {
    if (!comparison)
        return;
    run_release(&comparison->run);
    json_decref(comparison->fingerprint);
    arena_release(&comparison->arena);
    free(comparison);
}
