// Launches and their results. A launch is kept as a plan of one step, so that its reports are simt-run's own.
#include <string.h>

#include "base/bits.h"
#include "base/thread.h"
#include "host/api/simt/handles.h"
#include "host/report/faults.h"
#include "host/report/json.h"

struct simt_launch {
    Completion completion;
    simt_module *module;
    ExecProgress progress;
    PlanSource source;
    PlanStep step;
    Error *failure; // its code is 0 unless the device could not run the launch

    pthread_mutex_t lock; // guards the rest
    Report report;        // whose arena holds all that the result points at
    const simt_result *result;
};

static void destroy_launch(Handle *handle) {
    simt_launch *launch = (simt_launch *)handle;
    device_event_release(launch->completion.event);
    launch_outcome_release(&launch->step.outcome);
    report_release(&launch->report);
    pthread_mutex_destroy(&launch->lock);
    handle_drop(launch->module);
}

static void keep_outcome(void *context, DeviceReport *report) {
    simt_launch *launch = context;
    if (report->error)
        *launch->failure = *report->error;
    if (!report->outcome || report->error)
        return;
    launch->step.outcome = *report->outcome;
    *report->outcome = (LaunchOutcome){0};
    launch->step.has_run = true;
    launch->step.suppressed_count = findings_suppress(&launch->step.outcome.result.findings,
                                                      &launch->completion.handle.context->suppressions);
}

typedef struct {
    simt_stream *stream;
    simt_kernel *kernel;
    const simt_grid *grid;
    const simt_argument *arguments;
    size_t argument_count;
    simt_launch *launch;
} Enqueuing;

static bool enqueue(void *arguments, Error *error) {
    Enqueuing *call = arguments;
    simt_module *module = call->kernel->owner;
    simt_context *context = module->handle.context;
    if (call->stream->handle.context != context)
        return error_set(error, "the stream and the kernel are of different contexts");
    simt_launch *launch = call->launch = handle_create(context, sizeof *launch, destroy_launch);
    pthread_mutex_init(&launch->lock, NULL);
    handle_hold(&module->handle);
    launch->module = module;
    pthread_mutex_lock(&context->lock);
    launch->completion.handle.progress = &launch->progress;
    pthread_mutex_unlock(&context->lock);
    launch->failure = ARENA_NEW(&launch->report.arena, Error, 1);
    launch->source = (PlanSource){.path = module->request.path, .language = module->language};
    PlanStep *step = &launch->step;
    *step = (PlanStep){.name = call->kernel->signature->name,
                       .source = &launch->source,
                       .signature = call->kernel->signature,
                       .launch = api_launch_of(module, call->kernel->module, call->kernel->index)};
    step->launch.progress = &launch->progress;
    if (!api_read_grid(call->grid, &step->launch, error) ||
        !api_read_arguments(context, call->arguments, call->argument_count, call->grid->shared_bytes,
                            &step->launch, &launch->report.arena, error))
        return false;
    DeviceSubmission submission = completion_begin(&launch->completion, call->stream, "simt_launch_kernel");
    submission.ran = keep_outcome;
    return completion_adopt(&launch->completion, device_submit_launch(&submission, &step->launch, error));
}

simt_status simt_launch_kernel(simt_stream *stream, simt_kernel *kernel, const simt_grid *grid,
                               const simt_argument *arguments, size_t argument_count, simt_launch **launch) {
    if (!stream || !kernel || !grid || (!arguments && argument_count) || !launch)
        return API_REFUSE_NULL();
    Enqueuing call = {stream, kernel, grid, arguments, argument_count, NULL};
    simt_status status = api_run(enqueue, &call);
    if (status != SIMT_OK)
        handle_drop(call.launch);
    *launch = status == SIMT_OK ? call.launch : NULL;
    return status;
}

simt_status simt_launch_wait(simt_launch *launch, double timeout_seconds) {
    if (!launch)
        return API_REFUSE_NULL();
    simt_status status = completion_wait(&launch->completion, timeout_seconds);
    const ExecResult *result = &launch->step.outcome.result;
    if (status != SIMT_OK || launch->failure->code)
        return status != SIMT_OK ? status : api_fail(launch->failure);
    if (!result->is_complete && !findings_have_kind(&result->findings, FINDING_HANG) &&
        (launch->progress.is_cancelled || !launch->step.has_run))
        return api_refuse(SIMT_ERROR_CANCELLED, "the launch of %s was cancelled", launch->step.name);
    return SIMT_OK;
}

void simt_launch_cancel(simt_launch *launch) {
    if (launch)
        launch->progress.is_cancelled = true;
}

double simt_launch_progress(const simt_launch *launch) {
    if (!launch)
        return 0;
    const Launch *run = &launch->step.launch;
    double total = (double)exec_group_count(&run->grid) * launch_pass_count(&run->settings);
    return device_event_peek(launch->completion.event) != DEVICE_PENDING
               ? 1
               : MIN((double)launch->progress.groups_done / total, 1);
}

void simt_launch_release(simt_launch *launch) {
    handle_drop(launch);
}

static simt_site describe_site(const FindingSite *site) {
    return (simt_site){site->file,
                       site->location.line,
                       site->location.column,
                       {site->global_id[0], site->global_id[1], site->global_id[2]}};
}

static const char *in_source_terms(Report *report, const char *text) {
    return text ? report_words(report, "%s", text) : NULL;
}

static void describe_findings(Report *report, const Findings *findings, simt_result *result) {
    const simt_finding **described = ARENA_NEW(&report->arena, const simt_finding *, findings->list.count);
    result->findings = described;
    LIST_EACH (finding, findings->list) {
        simt_finding public = {.kind = finding_kind_names[finding->kind],
                               .is_error = !finding->is_warning,
                               .message = in_source_terms(report, finding->message),
                               .advice = in_source_terms(report, finding->advice),
                               .variable = finding->variable,
                               .count = finding->count,
                               .site = describe_site(&finding->site),
                               .other = describe_site(&finding->other),
                               .other_message = in_source_terms(report, finding->other_note)};
        described[result->finding_count++] = arena_copy(&report->arena, &public, 1, sizeof public);
        result->error_count += public.is_error;
    }
}

static void release_json(void *json) {
    json_decref(json);
}

static bool describe_reports(simt_launch *launch, simt_result *result, Error *error) {
    Report *report = &launch->report;
    PlanStep *step = &launch->step;
    Plan plan = {.path = launch->source.path, .steps = {&step, 1, 1}};
    const SourceRequest *request = &launch->module->request;
    if (request->text && launch->source.language->id != SOURCE_SPIRV)
        report_add_source(report, request->path, request->text);
    text_release(&report->text);
    report->shown_findings.count = 0;
    report_faults(report, &plan);
    result->text = report_keep(report, &report->text);
    result->text += strspn(result->text, "\n");
    json_t *json = report_json(report, &plan);
    if (!json)
        return error_set_as(error, ERROR_OUT_OF_MEMORY, "there is no memory for the report");
    Cleanup releases_json;
    cleanup_push(&releases_json, release_json, json);
    report_json_format(&report->text, json);
    cleanup_run(&releases_json);
    result->json = report_keep(report, &report->text);
    return true;
}

static bool describe(simt_launch *launch, Error *error) {
    const LaunchOutcome *outcome = &launch->step.outcome;
    Report *report = &launch->report;
    double *counters = ARENA_NEW(&report->arena, double, TIMING_COUNTER_COUNT);
    simt_result *result = ARENA_NEW(&report->arena, simt_result, 1);
    *result = (simt_result){.is_complete = outcome->result.is_complete,
                            .is_timed = outcome->is_timed,
                            .counter_count = outcome->is_timed ? TIMING_COUNTER_COUNT : 0,
                            .counters = counters,
                            .printed = text_string(&outcome->result.printed)};
    for (size_t i = 0; i < result->counter_count; i++)
        counters[i] = timing_counter(&outcome->timing.counters, i);
    report->has_cuda_terms = launch->source.language->has_cuda_terms;
    describe_findings(report, &outcome->result.findings, result);
    if (!describe_reports(launch, result, error))
        return false;
    launch->result = result;
    return true;
}

static bool describe_once(void *arguments, Error *error) {
    simt_launch *launch = arguments;
    Cleanup held;
    thread_lock(&launch->lock, &held);
    bool is_described = launch->result || describe(launch, error);
    cleanup_run(&held);
    return is_described;
}

simt_status simt_launch_result(simt_launch *launch, const simt_result **result) {
    if (!launch || !result)
        return API_REFUSE_NULL();
    simt_status status = simt_launch_wait(launch, SIMT_FOREVER);
    if (status == SIMT_OK)
        status = api_run(describe_once, launch);
    *result = status == SIMT_OK ? launch->result : NULL;
    return status;
}

simt_status simt_launch_counter(simt_launch *launch, const char *name, double *value) {
    if (!launch || !name || !value)
        return API_REFUSE_NULL();
    size_t index = 0;
    while (index < TIMING_COUNTER_COUNT && strcmp(timing_counters[index].name, name) != 0)
        index++;
    if (index == TIMING_COUNTER_COUNT)
        return api_refuse(SIMT_ERROR_INVALID, "'%s' is no counter; simt_counter_name lists them", name);
    simt_status status = simt_launch_wait(launch, SIMT_FOREVER);
    if (status != SIMT_OK)
        return status;
    if (!launch->step.outcome.is_timed)
        return api_refuse(SIMT_ERROR_INVALID, "the launch of %s was not timed, so it has no counters",
                          launch->step.name);
    *value = timing_counter(&launch->step.outcome.timing.counters, index);
    return SIMT_OK;
}

const char *simt_counter_name(size_t index) {
    return index < TIMING_COUNTER_COUNT ? timing_counters[index].name : NULL;
}
