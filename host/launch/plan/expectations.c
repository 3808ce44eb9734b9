// Reads what a step expects of its buffers, counters and findings.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"
#include "host/launch/data/members.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/options/value.h"
#include "host/launch/plan/draft.h"

// "y"; "y[5]" for the scalars from the sixth on; or some members, as "p[2].x" and "p.x" are.
static bool read_subject(StepDraft *draft, const char *subject, PlanExpectedBuffer *expected, bool *is_tail) {
    Arena *arena = &draft->plan->arena;
    const char *path = "";
    expected->buffer = plan_find_subject(draft, subject, &path);
    if (!expected->buffer)
        return false;
    const Array *whole = &expected->buffer->array;
    expected->part = *whole;
    if (strchr(path, '.') || (*path && array_holds_records(whole)))
        return array_select(whole, path, arena, &expected->part, draft->error);
    *is_tail = *path;
    if (!*is_tail)
        return true;
    OptionWords words = option_split(path + 1, "]", arena);
    uint64_t first = 0;
    if (words.count != 2 || *words.items[1] || !scalar_parse_count(words.items[0], &first))
        return error_set(draft->error, "expected a buffer's name, or a name and an index such as y[5]");
    expected->part.origin_bytes = MIN(first, whole->size_bytes + 1) * whole->element.size_bytes;
    return true;
}

// NULL where the step does not take the buffer.
static const IsaParam *param_taking(const PlanStep *step, const PlanBuffer *buffer) {
    for (uint32_t i = 0; i < step->signature->param_count; i++) {
        if (step->buffers[i] == buffer)
            return &step->signature->params[i];
    }
    return NULL;
}

// A buffer's name stands for its contents. Where the subject is a pointer and those contents could not be the
// subject's, it stands for its address.
static const PlanBuffer *find_other(const StepDraft *draft, const char *text, const Array *part) {
    const PlanBuffer *other = part->is_view ? NULL : plan_find_buffer(draft, text);
    if (!other || !part->size_bytes || !array_scalar_is_pointer(part, 0))
        return other;
    const Array *contents = &other->array;
    bool could_be = contents->size_bytes == part->size_bytes && !part->origin_bytes &&
                    contents->element.size_bytes == part->element.size_bytes;
    return could_be ? other : NULL;
}

// Values for some members are laid out like the buffer, with gaps for the others.
static bool read_members(StepDraft *draft, const ValueSpelling *spelling, PlanExpectedBuffer *expected) {
    expected->expected = expected->part;
    expected->expected.bytes = NULL;
    return array_allocate(&expected->expected, &draft->plan->store, draft->error) &&
           value_fill_view(spelling, &draft->plan->store, &expected->expected, draft->error);
}

static bool read_values(StepDraft *draft, const char *text, bool is_tail, PlanExpectedBuffer *expected) {
    const Array *actual = &expected->part;
    ArrayStore *store = &draft->plan->store;
    const PlanBuffer *buffer = expected->buffer;
    ValueSpelling spelling = plan_spelling(draft, text, &expected->origin,
                                           buffer->numbered_name ? buffer->numbered_name : buffer->name,
                                           param_taking(draft->step, buffer));
    expected->other = find_other(draft, text, actual);
    if (expected->other)
        return true;
    if (actual->is_view)
        return read_members(draft, &spelling, expected);
    if (value_spells_array(text))
        return value_read_array(&spelling, store, &expected->expected, draft->error);
    uint64_t count = actual->size_bytes / actual->element.size_bytes;
    if (is_tail && (fill_is_list(text, store->arena) || actual->origin_bytes >= actual->size_bytes))
        count = option_split(text, ",", store->arena).count;
    else
        count -= actual->origin_bytes / actual->element.size_bytes;
    expected->expected = (Array){.element = actual->element, .rank = 1, .shape = {count}};
    return array_allocate(&expected->expected, store, draft->error) &&
           fill_array(&expected->expected, text, spelling.name, store, draft->error);
}

// Narrows the part to what the values cover.
static bool fit_part(PlanExpectedBuffer *expected, bool is_tail, Error *error) {
    Array *part = &expected->part;
    const Array *wanted = expected->other ? &expected->other->array : &expected->expected;
    if (part->is_view)
        return true;
    if (!value_check_type(wanted, (IsaLayout){0}, part->element, "the buffer's type", error))
        return false;
    uint64_t end_bytes = part->origin_bytes + wanted->size_bytes;
    if (is_tail ? end_bytes > part->size_bytes : end_bytes != part->size_bytes)
        return error_set(error, "'%s' has %" PRIu64 " bytes, and the expected values end after %" PRIu64,
                         expected->buffer->name, part->size_bytes, end_bytes);
    part->bytes += part->origin_bytes;
    part->size_bytes = wanted->size_bytes;
    if (!part->element.field_count)
        part->element = wanted->element;
    return true;
}

static bool expect_values(StepDraft *draft, const char *subject, const char *text,
                          const OptionValue *option) {
    LIST_PUSH(&draft->plan->arena, draft->step->expected_buffers, (PlanExpectedBuffer){.origin = *option});
    PlanExpectedBuffer *expected = &LIST_LAST(draft->step->expected_buffers);
    bool is_tail = false;
    return read_subject(draft, subject, expected, &is_tail) && read_values(draft, text, is_tail, expected) &&
           fit_part(expected, is_tail, draft->error);
}

// "p = {x=1, y=2}" says nothing of the other members.
static bool read_expected_buffer(StepDraft *draft, const OptionValue *option) {
    Arena *arena = &draft->plan->arena;
    const char *subject = NULL, *text = NULL;
    if (!option_split_assignment(option->text, &subject, &text, arena))
        return error_set(draft->error, "expected a buffer's name, '=' and its values");
    if (!fill_names_members(text, arena))
        return expect_values(draft, subject, text, option);
    MemberFills members = fill_split_members(text, arena);
    LIST_EACH (member, members) {
        if (!expect_values(draft, arena_format(arena, "%s%s", subject, member->path), member->text, option))
            return false;
    }
    return true;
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
