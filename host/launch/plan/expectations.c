// Reads what a step expects of its buffers, counters and findings.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/options/value.h"
#include "host/launch/plan/draft.h"

// "y", or "y[5]" for the scalars from the sixth on. A name may itself end in an index, as "banks[1]" does.
static bool read_subject(StepDraft *draft, const char *subject, PlanExpectedBuffer *expected, bool *is_part) {
    Arena *arena = &draft->plan->arena;
    const char *open = strrchr(subject, '['), *name = subject;
    expected->buffer = plan_find_buffer(draft, subject);
    *is_part = !expected->buffer && open;
    if (*is_part) {
        name = option_trim(subject, (size_t)(open - subject), arena);
        expected->buffer = plan_find_buffer(draft, name);
    }
    if (!expected->buffer)
        return error_set(draft->error, "there is no buffer named '%s'", name);
    if (!*is_part)
        return true;
    OptionWords words = option_split(open + 1, "]", arena);
    if (words.count != 2 || *words.items[1] || !scalar_parse_count(words.items[0], &expected->first_scalar))
        return error_set(draft->error, "expected a buffer's name, or a name and an index such as y[5]");
    return !array_holds_records(&expected->buffer->array) ||
           error_set(draft->error, "'%s' holds records, so it is compared as a whole", name);
}

// NULL where the step does not take the buffer.
static const IsaParam *param_taking(const PlanStep *step, const PlanBuffer *buffer) {
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        if (step->buffers[i] == buffer)
            return &step->signature->params[i];
    }
    return NULL;
}

static bool read_values(StepDraft *draft, const char *text, bool is_part, PlanExpectedBuffer *expected) {
    const Array *actual = &expected->buffer->array;
    ArrayStore *store = &draft->plan->store;
    expected->other = plan_find_buffer(draft, text);
    if (expected->other)
        return true;
    if (value_spells_array(text)) {
        ValueSpelling spelling = {text, &expected->origin, expected->buffer->name,
                                  param_taking(draft->step, expected->buffer)};
        return value_read_array(&spelling, store, &expected->expected, draft->error);
    }
    uint64_t count = actual->size_bytes / actual->element.size_bytes;
    if (is_part && (fill_is_list(text, store->arena) || expected->first_scalar >= count))
        count = option_split(text, ",", store->arena).count;
    else
        count -= expected->first_scalar;
    expected->expected = (Array){.element = actual->element, .rank = 1, .shape = {count}};
    return array_allocate(&expected->expected, store, draft->error) &&
           fill_array(&expected->expected, text, expected->buffer->name, store, draft->error);
}

static bool check_fit(const PlanExpectedBuffer *expected, bool is_part, Error *error) {
    const Array *actual = &expected->buffer->array;
    const Array *wanted = expected->other ? &expected->other->array : &expected->expected;
    if (!value_check_type(wanted, (IsaLayout){0}, actual->element, "the buffer's type", error))
        return false;
    uint64_t first = MIN(expected->first_scalar, actual->size_bytes + 1);
    uint64_t end_bytes = first * actual->element.size_bytes + wanted->size_bytes;
    if (is_part ? end_bytes <= actual->size_bytes : end_bytes == actual->size_bytes)
        return true;
    return error_set(error, "'%s' has %" PRIu64 " bytes, and the expected values end after %" PRIu64,
                     expected->buffer->name, actual->size_bytes, end_bytes);
}

static bool read_expected_buffer(StepDraft *draft, const OptionValue *option) {
    Arena *arena = &draft->plan->arena;
    const char *subject = NULL, *text = NULL;
    if (!option_split_assignment(option->text, &subject, &text, arena))
        return error_set(draft->error, "expected a buffer's name, '=' and its values");
    LIST_PUSH(arena, draft->step->expected_buffers, (PlanExpectedBuffer){.origin = *option});
    PlanExpectedBuffer *expected = &LIST_LAST(draft->step->expected_buffers);
    bool is_part = false;
    return read_subject(draft, subject, expected, &is_part) && read_values(draft, text, is_part, expected) &&
           check_fit(expected, is_part, draft->error);
}

static bool find_counter(const char *name, size_t *index, Error *error) {
    for (*index = 0; *index < TIMING_COUNTER_COUNT; (*index)++) {
        if (strcasecmp(name, timing_counters[*index].name) == 0)
            return true;
    }
    error_set(error, "'%s' is no counter; the counters are", name);
    for (size_t i = 0; i < TIMING_COUNTER_COUNT; i++)
        error_reword(error, "%s%s %s", error->message, i ? "," : "", timing_counters[i].name);
    return false;
}

static bool read_bound(StepDraft *draft, const OptionValue *option) {
    Arena *arena = &draft->plan->arena;
    const char *relation = option->text + strcspn(option->text, "<=>");
    size_t relation_length = *relation ? 1 + (relation[1] == '=') : 0;
    OptionWords names =
        option_split(option_trim(option->text, (size_t)(relation - option->text), arena), "/", arena);
    char *end = NULL;
    PlanBound bound = {.divisor = TIMING_COUNTER_COUNT,
                       .relation = option_trim(relation, relation_length, arena),
                       .limit = strtod(relation + relation_length, &end),
                       .origin = *option};
    if (end == relation + relation_length || *end || names.count > 2)
        return error_set(draft->error, "expected a counter or a ratio of two, a relation and a number, "
                                       "such as 'cycles <= 5000'");
    if (!find_counter(names.items[0], &bound.counter, draft->error) ||
        (names.count == 2 && !find_counter(names.items[1], &bound.divisor, draft->error)))
        return false;
    if (draft->options->no_timing)
        plan_warn(draft->plan, "bounds on counters are not judged without timing");
    else
        LIST_PUSH(arena, draft->step->bounds, bound);
    return true;
}

static bool read_expected_finding(StepDraft *draft, const OptionValue *option) {
    FindingPattern pattern;
    bool is_none = strcasecmp(option->text, "none") == 0;
    if (!is_none && !finding_pattern_parse(option->text, &pattern, &draft->plan->arena, draft->error))
        return false;
    if (draft->options->no_check) {
        plan_warn(draft->plan, "expected findings are not judged without checks");
        return true;
    }
    if (!is_none)
        LIST_PUSH(&draft->plan->arena, draft->step->expected_findings, pattern);
    if (!draft->step->findings_origin.text)
        draft->step->findings_origin = *option;
    return true;
}

bool plan_read_expectations(StepDraft *draft) {
    const LaunchOptions *options = draft->options;
    if (options->tolerance.text &&
        !tolerance_parse(options->tolerance.text, &draft->step->tolerance, draft->error))
        return option_blame(&options->tolerance, draft->error);
    LIST_EACH (option, options->expected_buffers) {
        if (!read_expected_buffer(draft, option))
            return option_blame(option, draft->error);
    }
    LIST_EACH (option, options->bounds) {
        if (!read_bound(draft, option))
            return option_blame(option, draft->error);
    }
    LIST_EACH (option, options->expected_findings) {
        if (!read_expected_finding(draft, option))
            return option_blame(option, draft->error);
    }
    return launch_options_suppressions(options, &draft->step->suppressions, &draft->plan->arena,
                                       draft->error);
}
