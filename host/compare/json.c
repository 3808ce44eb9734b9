// A comparison, for programs.
#include "host/report/json.h"

#include "base/bits.h"
#include "host/compare/comparison.h"
#include "host/compare/recording.h"
#include "host/launch/data/members.h"

const char *const comparison_verdict_names[] = {[COMPARE_AGREES] = "agree",
                                                [COMPARE_DIFFERS] = "differ",
                                                [COMPARE_WITHHELD] = "withheld",
                                                [COMPARE_FAILED] = "failed",
                                                [COMPARE_RECORDED] = "recorded"};

// As text, since JSON's numbers hold neither NaN nor every 64-bit integer.
static json_t *value_json(const Array *array, const uint8_t *bytes, uint64_t index) {
    Text text = {0};
    array_format_scalar(&text, array, bytes, index, 0);
    json_t *json = json_string(text_string(&text));
    text_release(&text);
    return json;
}

static json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static json_t *buffer_json(const PlanBuffer *buffer, const uint8_t *device_bytes,
                           const Difference *difference) {
    json_t *first = json_array();
    for (uint64_t i = 0; i < MIN(difference->count, DIFFERENCE_MAX_LISTED); i++) {
        const Array *array = &buffer->array;
        uint64_t index = difference->listed[i];
        json_array_append_new(first, json_pack("{so,so,so}", "index", count_json(index), "simulator",
                                               value_json(array, array->bytes, index), "device",
                                               value_json(array, device_bytes, index)));
    }
    return json_pack("{so,so,so,so,so,so}", "name", report_json_text(buffer->name), "values",
                     count_json(difference->scalar_count), "differences", count_json(difference->count),
                     "first", first, "worst_ulps", count_json(difference->worst_ulps), "worst_index",
                     difference->worst_ulps ? count_json(difference->worst_index) : json_null());
}

static json_t *launch_json(const Comparison *comparison, uint32_t index) {
    const PlanStep *step = comparison->plan->steps.items[index];
    const RunResult *result = comparison->run.result;
    const RunStep *measured = &result->steps[index];
    json_t *json =
        json_pack("{so,ss}", "name", report_json_text(step->name), "route", route_names[measured->route]);
    if (measured->timed_runs)
        json_object_update_new(json,
                               json_pack("{sf,sf,sf,si,sb}", "measured_us", measured->median_us, "least_us",
                                         measured->least_us, "most_us", measured->most_us, "runs",
                                         (int)measured->timed_runs, "cold_caches", result->has_cold_caches));
    if (measured->register_cap)
        json_object_set_new(json, "max_registers", json_integer(measured->register_cap));
    double share = 0;
    if (comparison_time_error(comparison, index, &share))
        json_object_update_new(json,
                               json_pack("{sf,sf}", "predicted_us", step->outcome.timing.counters.time_us,
                                         "error_percent", 100 * share));
    return json;
}

json_t *compare_json(const Comparison *comparison) {
    const Plan *plan = comparison->plan;
    const Tolerance *tolerance = &comparison->tolerance;
    json_t *buffers = json_array(), *launches = json_array(), *notes = json_array();
    for (uint32_t i = 0; comparison->differences && i < plan->buffers.count; i++)
        json_array_append_new(buffers, buffer_json(plan->buffers.items[i], comparison->run.buffers[i].output,
                                                   &comparison->differences[i]));
    for (uint32_t i = 0; comparison->has_results && i < plan->steps.count; i++)
        json_array_append_new(launches, launch_json(comparison, i));
    LIST_EACH (note, comparison->notes)
        json_array_append_new(notes, report_json_text(*note));
    return json_pack(
        "{ss,so,so,so,s{sf,sf,so},so,so,so}", "verdict", comparison_verdict_names[comparison->verdict],
        "problem", report_json_text(comparison->problem), "device",
        comparison->has_device ? recording_device_json(&comparison->run.result->device) : json_null(),
        "replay", report_json_text(comparison->options->replay.text), "tolerance", "absolute",
        tolerance->absolute, "relative", tolerance->relative, "ulps", count_json(tolerance->ulps), "buffers",
        buffers, "launches", launches, "notes", notes);
}
