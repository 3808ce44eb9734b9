// SARIF is made from the JSON report, not from a run, so that a launch, a sweep and a whole OpenCL program
// all take one path. Equal results are merged, and each gets a fingerprint that survives edits elsewhere in
// its file.
#include "host/report/sarif.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/version.h"
#include "host/report/json.h"
#include "host/report/sarif_location.h"
#include "host/report/sarif_rules.h"

enum { MAX_RESULTS = 25000 }; // GitHub refuses a run that has more

typedef struct {
    Arena arena;
    const char *subject;
    json_t *results;
    json_t *results_by_text; // a result that several launches or rows repeat is listed once
    json_t *line_hash_counts;
} Writer;

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static json_int_t integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

// Braces mark a placeholder in SARIF, unless they are doubled.
static json_t *message(const char *words) {
    Text text = {0};
    for (const char *next = words; *next; next++)
        text_format(&text, strchr("{}", *next) ? "%c%c" : "%c", *next, *next);
    json_t *object = json_pack("{ss}", "text", text_string(&text));
    text_release(&text);
    return object;
}

// `site` may be NULL.
static SarifPlace place_of(const Writer *writer, const json_t *site) {
    const char *file = string_at(site, "file");
    if (!file || !*file)
        return (SarifPlace){.path = writer->subject};
    return (SarifPlace){file, integer_at(site, "line"), integer_at(site, "column"),
                        string_at(site, "source")};
}

// Tells that a result is the same as in the last commit, although its line may have moved. GitHub's upload
// action adds a hash under a key of its own, and warns of any other value there.
static json_t *fingerprints(Writer *writer, const char *rule, SarifPlace place) {
    const char *source = place.source ? place.source + strspn(place.source, " \t") : "";
    const char *line =
        arena_format(&writer->arena, "%s\n%s\n%s", rule, sarif_path(&writer->arena, place.path), source);
    const char *hash = arena_format(&writer->arena, "%" PRIx64, (uint64_t)XXH3_64bits(line, strlen(line)));
    json_int_t count = integer_at(writer->line_hash_counts, hash) + 1;
    json_object_set_new(writer->line_hash_counts, hash, json_integer(count));
    return json_pack("{so}", "lineHash/v1", json_sprintf("%s:%" JSON_INTEGER_FORMAT, hash, count));
}

static json_t *stack_frame(Writer *writer, const json_t *site) {
    json_t *location = json_pack("{so}", "physicalLocation",
                                 sarif_physical_location(&writer->arena, place_of(writer, site)));
    if (string_at(site, "function"))
        json_object_set_new(location, "logicalLocations",
                            json_pack("[{ss ss}]", "name", string_at(site, "function"), "kind", "function"));
    return json_pack("{so}", "location", location);
}

// Adds nothing for a site in the kernel itself.
static void add_stack(Writer *writer, json_t *stacks, const json_t *site, const char *title) {
    const json_t *calls = json_object_get(site, "stack");
    if (!json_array_size(calls))
        return;
    json_t *frames = json_pack("[o]", stack_frame(writer, site));
    for (size_t i = 0; i < json_array_size(calls); i++)
        json_array_append_new(frames, stack_frame(writer, json_array_get(calls, i)));
    json_array_append_new(stacks, json_pack("{so so}", "message", message(title), "frames", frames));
}

static void add_related(Writer *writer, json_t *result, const json_t *site) {
    if (!string_at(site, "file"))
        return;
    if (!json_object_get(result, "relatedLocations"))
        json_object_set_new(result, "relatedLocations", json_array());
    json_t *related = json_object_get(result, "relatedLocations");
    json_array_append_new(related,
                          json_pack("{si so so}", "id", (int)json_array_size(related) + 1, "physicalLocation",
                                    sarif_physical_location(&writer->arena, place_of(writer, site)),
                                    "message", message(string_at(site, "message"))));
}

static void add_result(Writer *writer, const char *rule, const char *level, const char *text,
                       const json_t *site) {
    SarifPlace place = place_of(writer, site);
    json_t *result =
        json_pack("{ss ss so s[{so}]}", "ruleId", rule, "level", level, "message", message(text), "locations",
                  "physicalLocation", sarif_physical_location(&writer->arena, place));
    const json_t *other = json_object_get(site, "other");
    const json_t *notes = json_object_get(site, "notes");
    add_related(writer, result, other);
    for (size_t i = 0; i < json_array_size(notes); i++)
        add_related(writer, result, json_array_get(notes, i));
    json_t *stacks = json_array();
    add_stack(writer, stacks, site, "The calls that lead here");
    add_stack(writer, stacks, other, "The calls that lead to the related location");
    if (json_array_size(stacks))
        json_object_set(result, "stacks", stacks);
    json_decref(stacks);
    char *key = json_dumps(result, JSON_COMPACT);
    json_t *listed = json_object_get(writer->results_by_text, key);
    if (!listed && json_array_size(writer->results) < MAX_RESULTS) {
        listed = result;
        json_object_set_new(result, "partialFingerprints", fingerprints(writer, rule, place));
        json_object_set(writer->results_by_text, key, result);
        json_array_append(writer->results, result);
    }
    json_int_t count = integer_at(site, "count");
    json_object_set_new(listed, "occurrenceCount",
                        json_integer(integer_at(listed, "occurrenceCount") + (count ? count : 1)));
    free(key);
    json_decref(result);
}

static void add_findings(Writer *writer, const json_t *findings, const char *severity) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *text = string_at(finding, "message"), *advice = string_at(finding, "advice");
        if (strcmp(string_at(finding, "severity"), severity) == 0)
            add_result(writer, string_at(finding, "kind"), severity,
                       advice ? arena_format(&writer->arena, "%s. %s", text, advice) : text, finding);
    }
}

// `context` is put before each message; a sweep names its row there.
static void add_expectations(Writer *writer, const json_t *report, const char *context) {
    const json_t *expectations = json_object_get(report, "expectations");
    for (size_t i = 0; i < json_array_size(expectations); i++) {
        const json_t *expectation = json_array_get(expectations, i);
        if (json_is_true(json_object_get(expectation, "holds")))
            continue;
        const json_t *launch =
            json_array_get(json_object_get(report, "launches"), (size_t)integer_at(expectation, "launch"));
        const char *key = string_at(expectation, "key");
        bool is_bound = key && strcmp(key, "bound") == 0;
        add_result(writer, is_bound ? SARIF_FAILED_BOUND : SARIF_FAILED_EXPECTATION, "error",
                   arena_format(&writer->arena, "%s%s: %s", context, string_at(launch, "name"),
                                string_at(expectation, "message")),
                   expectation);
    }
}

static void add_row(Writer *writer, const json_t *row) {
    Arena *arena = &writer->arena;
    const char *context = "With", *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(row, "values"), key, value) context =
        arena_format(arena, "%s %s=%s", context, key, json_string_value(value));
    context = arena_format(arena, "%s, ", context);
    add_expectations(writer, row, context);
    if (string_at(row, "difference"))
        add_result(writer, SARIF_SWEEP_DIFFERS, "error",
                   arena_format(arena, "%sagainst the reference: %s", context, string_at(row, "difference")),
                   NULL);
    if (string_at(row, "error"))
        add_result(writer, SARIF_NOT_RUN, "error",
                   arena_format(arena, "%s%s", context, string_at(row, "error")), NULL);
}

static void add_comparison(Writer *writer, const json_t *comparison) {
    const json_t *buffers = json_object_get(comparison, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        const json_t *buffer = json_array_get(buffers, i),
                     *first = json_array_get(json_object_get(buffer, "first"), 0);
        if (first)
            add_result(writer, SARIF_DEVICE_DIFFERS, "error",
                       arena_format(&writer->arena,
                                    "%s[%" JSON_INTEGER_FORMAT
                                    "] is %s in the simulator and %s on %s; %" JSON_INTEGER_FORMAT
                                    " of %" JSON_INTEGER_FORMAT " values differ",
                                    string_at(buffer, "name"), integer_at(first, "index"),
                                    string_at(first, "simulator"), string_at(first, "device"),
                                    string_at(json_object_get(comparison, "device"), "name"),
                                    integer_at(buffer, "differences"), integer_at(buffer, "values")),
                       NULL);
    }
    if (string_at(comparison, "problem"))
        add_result(
            writer,
            strcmp(string_at(comparison, "verdict"), "differ") == 0 ? SARIF_DEVICE_DIFFERS : SARIF_NOT_RUN,
            "error",
            arena_format(&writer->arena, "The comparison failed: %s", string_at(comparison, "problem")),
            NULL);
}

// Warnings come last, so that they are the first to be left out.
static void add_results(Writer *writer, const json_t *report) {
    const json_t *findings = json_object_get(report, "findings"), *rows = json_object_get(report, "sweep");
    add_findings(writer, findings, "error");
    add_expectations(writer, report, "");
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_row(writer, json_array_get(rows, i));
    add_comparison(writer, json_object_get(report, "compare"));
    add_findings(writer, findings, "warning");
}

json_t *report_sarif(const json_t *report, const char *subject, const char *category) {
    Writer writer = {.subject = subject,
                     .results = json_array(),
                     .results_by_text = json_object(),
                     .line_hash_counts = json_object()};
    add_results(&writer, report);
    // GitHub takes what comes before the last slash as the category.
    json_t *id = report_json_text(arena_format(&writer.arena, "%s/", category));
    json_t *run = json_pack("{s{s{ss ss so}} s{so} ss so}", "tool", "driver", "name", "simt", "version",
                            SIMT_VERSION, "rules", sarif_rules(), "automationDetails", "id", id, "columnKind",
                            "unicodeCodePoints", "results", writer.results);
    json_decref(writer.results_by_text);
    json_decref(writer.line_hash_counts);
    arena_release(&writer.arena);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json", "version",
                     "2.1.0", "runs", run);
}
