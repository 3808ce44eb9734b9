#include "host/compare/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/prefix.h"
#include "host/compare/fingerprint.h"
#include "host/report/json.h"

#define MAGIC "simt recording "

json_t *recording_device_json(const RealDevice *device) {
    return json_pack("{ss,ss,ss,ss,ss,si}", "name", device->name, "kind", device_kind_names[device->kind],
                     "api", device_api_names[device->api], "platform", device->platform, "driver",
                     device->driver, "sub_group_size", (int)device->sub_group_size);
}

static bool is_changed(const RunBuffer *buffer) {
    return memcmp(buffer->input, buffer->output, buffer->size_bytes) != 0;
}

static json_t *header_of(const Run *run, json_t *fingerprint) {
    const RunResult *result = run->result;
    json_t *launches = json_array(), *outputs = json_array();
    for (const RunStep *step = result->steps; step < result->steps + run->plan->steps.count; step++)
        json_array_append_new(launches, json_pack("{ss,si,si,sf,sf,sf}", "route", route_names[step->route],
                                                  "max_registers", (int)step->register_cap, "runs",
                                                  (int)step->timed_runs, "median_us", step->median_us,
                                                  "least_us", step->least_us, "most_us", step->most_us));
    for (const RunBuffer *buffer = run->buffers; buffer < run->buffers + run->plan->buffers.count; buffer++)
        json_array_append_new(outputs, is_changed(buffer)
                                           ? fingerprint_digest(buffer->output, buffer->size_bytes)
                                           : json_null());
    return json_pack("{so,sO,sb,so,so}", "device", recording_device_json(&result->device), "inputs",
                     fingerprint, "cold_caches", result->has_cold_caches, "launches", launches, "outputs",
                     outputs);
}

bool recording_write(const char *path, const Run *run, json_t *fingerprint, Error *error) {
    json_t *header = header_of(run, fingerprint);
    Text start = {0};
    text_format(&start, MAGIC "%d\n", RECORDING_FORMAT);
    report_json_append(&start, header, JSON_COMPACT | JSON_REAL_PRECISION(10));
    text_format(&start, "\n");
    LIST(FilePart) parts = {0};
    LIST_PUSH(NULL, parts, (FilePart){start.bytes, start.length});
    for (const RunBuffer *buffer = run->buffers; buffer < run->buffers + run->plan->buffers.count; buffer++) {
        if (is_changed(buffer))
            LIST_PUSH(NULL, parts, (FilePart){buffer->output, buffer->size_bytes});
    }
    bool is_written = file_write_parts(path, parts.items, parts.count, error);
    free(parts.items);
    text_release(&start);
    json_decref(header);
    return is_written;
}

static bool find_name(const char *const *names, unsigned count, const char *name, unsigned *index) {
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(names[*index], name) == 0)
            return true;
    }
    return false;
}

static bool read_device(json_t *json, RealDevice *device) {
    const char *name = NULL, *kind = NULL, *api = NULL, *platform = NULL, *driver = NULL;
    int sub_group_size = 0;
    if (json_unpack(json, "{ss,ss,ss,ss,ss,si}", "name", &name, "kind", &kind, "api", &api, "platform",
                    &platform, "driver", &driver, "sub_group_size", &sub_group_size) != 0)
        return false;
    device_set_name(device->name, name);
    device_set_name(device->platform, platform);
    device_set_name(device->driver, driver);
    device->sub_group_size = (uint32_t)sub_group_size;
    return sub_group_size >= 0 && find_name(device_kind_names, DEVICE_KIND_COUNT, kind, &device->kind) &&
           find_name(device_api_names, DEVICE_API_COUNT, api, &device->api);
}

static bool read_step(json_t *json, RunStep *step) {
    const char *route = NULL;
    int runs = 0, cap = 0;
    if (json_unpack(json, "{ss,s?i,si,sF,sF,sF}", "route", &route, "max_registers", &cap, "runs", &runs,
                    "median_us", &step->median_us, "least_us", &step->least_us, "most_us",
                    &step->most_us) != 0)
        return false;
    step->timed_runs = (uint32_t)runs;
    step->register_cap = (uint32_t)cap;
    return runs >= 0 && step->median_us >= 0 && find_name(route_names, ROUTE_COUNT, route, &step->route);
}

static bool read_result(const json_t *header, const Run *run) {
    run->result->has_cold_caches = json_is_true(json_object_get(header, "cold_caches"));
    for (uint32_t i = 0; i < run->plan->steps.count; i++) {
        if (!read_step(json_array_get(json_object_get(header, "launches"), i), &run->result->steps[i]))
            return false;
    }
    return read_device(json_object_get(header, "device"), &run->result->device);
}

static bool read_output(FILE *file, const json_t *digest, const RunBuffer *buffer) {
    if (json_is_null(digest)) {
        memcpy(buffer->output, buffer->input, buffer->size_bytes);
        return true;
    }
    if (fread(buffer->output, 1, buffer->size_bytes, file) != buffer->size_bytes)
        return false;
    json_t *actual = fingerprint_digest(buffer->output, buffer->size_bytes);
    bool is_whole = json_equal(actual, digest);
    json_decref(actual);
    return is_whole;
}

static bool read_body(FILE *file, const json_t *header, Run *run, const json_t *fingerprint, Error *error) {
    const json_t *inputs = json_object_get(header, "inputs");
    if (!json_is_object(inputs) || fgetc(file) != '\n')
        return error_set(error, "is damaged: its header cannot be read");
    if (!fingerprint_check(run->plan, fingerprint, inputs, error))
        return error_reword(error, "is not a recording of this launch: %s", error->message);
    if (!read_result(header, run))
        return error_set(error, "is damaged: its device or its times cannot be read");
    for (uint32_t i = 0; i < run->plan->buffers.count; i++) {
        if (!read_output(file, json_array_get(json_object_get(header, "outputs"), i), &run->buffers[i]))
            return error_set(error, "is damaged: the bytes of %s are cut short or changed",
                             run->plan->buffers.items[i]->name);
    }
    return true;
}

static bool read_format(FILE *file, Error *error) {
    char line[32] = "", *end = NULL;
    if (!fgets(line, sizeof line, file) || !starts_with(line, MAGIC))
        return error_set(error, "is not a recording; make one with --record");
    long format = strtol(line + strlen(MAGIC), &end, 10);
    if (format != RECORDING_FORMAT)
        return error_set(error, "is a recording of format %ld, and this release reads format %d", format,
                         RECORDING_FORMAT);
    return *end == '\n' ||
           error_set(error, "is damaged: it is a binary file, and its line ends were converted");
}

bool recording_read(const char *path, Run *run, const json_t *fingerprint, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", path);
    bool is_read = read_format(file, error);
    if (is_read) {
        json_t *header = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
        is_read = read_body(file, header, run, fingerprint, error);
        json_decref(header);
    }
    (void)fclose(file);
    return is_read || error_reword(error, "%s %s", path, error->message);
}
