#include "host/launch/plan/matching.h"

#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/device/signature_text.h"
#include "host/launch/options/fill.h"

typedef struct {
    StepDraft *draft;
    Arena *arena;
    const IsaParam *params;
    uint32_t count;
    Bindings *bindings;
    OptionList unnamed;
} Matcher;

// `count` where none has the name.
static uint32_t find_param(const Matcher *matcher, const char *name) {
    uint32_t index = 0;
    while (index < matcher->count && !plan_param_is_called(&matcher->params[index], name))
        index++;
    return index;
}

static bool lies_within(const char *inner, const char *outer) {
    return starts_with(inner, outer) && inner[strlen(outer)] && strchr(".[", inner[strlen(outer)]);
}

// One past the last parameter that is part of the same one in the source. Offsets start again with each
// struct.
static uint32_t end_of_declared(const Matcher *matcher, uint32_t first) {
    const IsaParam *params = matcher->params;
    uint32_t end = first + 1;
    while (end < matcher->count && params[end - 1].is_member && params[end].is_member &&
           params[end].binding.offset_bytes > params[end - 1].binding.offset_bytes)
        end++;
    return end;
}

static void bind_whole(Matcher *matcher, uint32_t index, const char *text, const OptionValue *origin) {
    matcher->bindings->items[index] = (Binding){.index = index, .text = text, .origin = origin};
}

static void bind_zero(Matcher *matcher, uint32_t index, const OptionValue *origin) {
    matcher->bindings->items[index] =
        (Binding){.index = index, .text = "", .origin = origin, .is_zero = true};
}

static bool bind_by_name(Matcher *matcher, const char *name, const char *text, const OptionValue *origin);

// A list gives a pointer one word, and any other member a word for each of its scalars.
static bool spread_list(Matcher *matcher, uint32_t first, uint32_t end, const char *text,
                        const OptionValue *origin) {
    OptionWords words = option_split(fill_unwrap(text, matcher->arena), ",", matcher->arena);
    uint32_t used = 0;
    for (uint32_t index = first; index < end; index++) {
        const IsaParam *param = &matcher->params[index];
        uint32_t stop = used + (param->kind == ISA_PARAM_VALUE ? MAX(param->layout.field_count, 1) : 1);
        const char *own = "";
        for (; used < stop; used++)
            own = arena_format(matcher->arena, "%s%s%s", own, *own ? "," : "",
                               used < words.count ? words.items[used] : "");
        bind_whole(matcher, index, own, origin);
    }
    return used == words.count ||
           error_set(matcher->draft->error, "the struct takes %u values, not %u", used, words.count);
}

// As in C, members that an initialiser leaves out are zero.
static bool spread(Matcher *matcher, const char *name, uint32_t first, uint32_t end, const char *text,
                   const OptionValue *origin) {
    if (!fill_names_members(text, matcher->arena))
        return spread_list(matcher, first, end, text, origin);
    for (uint32_t index = first; index < end; index++)
        bind_zero(matcher, index, origin);
    MemberFills members = fill_split_members(text, matcher->arena);
    LIST_EACH (member, members) {
        if (!bind_by_name(matcher, arena_format(matcher->arena, "%s%s", name, member->path), member->text,
                          origin))
            return false;
    }
    return true;
}

// The parameter of whose value the name is a member, or `count`.
static uint32_t find_holder(const Matcher *matcher, const char *name) {
    uint32_t index = 0;
    while (index < matcher->count && !lies_within(name, matcher->params[index].name))
        index++;
    return index;
}

static bool bind_by_name(Matcher *matcher, const char *name, const char *text, const OptionValue *origin) {
    uint32_t index = find_param(matcher, name), first = 0;
    if (index < matcher->count) {
        bind_whole(matcher, index, text, origin);
        return true;
    }
    while (first < matcher->count &&
           !(matcher->params[first].is_member && lies_within(matcher->params[first].name, name)))
        first++;
    uint32_t end = first;
    while (end < matcher->count && lies_within(matcher->params[end].name, name))
        end++;
    if (first < end)
        return spread(matcher, name, first, end, text, origin);
    index = find_holder(matcher, name);
    if (index == matcher->count)
        return error_set(matcher->draft->error, "there is no parameter '%s'", name);
    LIST_PUSH(matcher->arena, *matcher->bindings,
              (Binding){index, name + strlen(matcher->params[index].name), text, origin, false});
    return true;
}

// A parameter may be called banks[1], which otherwise reads like the float[4] of float[4]=7.
static bool looks_like_name(const Matcher *matcher, const char *text) {
    return find_param(matcher, text) < matcher->count ||
           plan_is_identifier(option_split(text, ".", matcher->arena).items[0]) ||
           (strchr(text, '.') && find_holder(matcher, text) < matcher->count);
}

// A later value for a name replaces an earlier one.
static bool match_named(Matcher *matcher) {
    LIST_EACH (option, matcher->draft->options->arguments) {
        const char *name = NULL, *value = NULL;
        if (!option_split_assignment(option->text, &name, &value, matcher->arena) ||
            !looks_like_name(matcher, name))
            LIST_PUSH(matcher->arena, matcher->unnamed, *option);
        else if (!bind_by_name(matcher, name, value, option))
            return option_blame(option, matcher->draft->error);
    }
    return true;
}

static const Binding *find_member_binding(const Matcher *matcher, uint32_t index) {
    for (uint32_t i = matcher->count; i < matcher->bindings->count; i++) {
        if (matcher->bindings->items[i].index == index)
            return &matcher->bindings->items[i];
    }
    return NULL;
}

// How values without names are counted off against the parameters.
typedef struct {
    enum {
        SKIPS_NAMED,  // there is none for a parameter that was given by name, even in part
        SKIPS_WHOLES, // there is one for a parameter of which only some members were
        SKIPS_NONE,   // there is one for every parameter, and those by name replace theirs
    } skips;
    bool joins_members; // a struct takes one, not one for each member
} Counting;

static bool is_skipped(const Matcher *matcher, Counting counting, uint32_t first, uint32_t end) {
    bool are_all = counting.skips != SKIPS_NONE;
    for (uint32_t index = first; index < end; index++)
        are_all &= matcher->bindings->items[index].text ||
                   (counting.skips == SKIPS_NAMED && find_member_binding(matcher, index));
    return are_all;
}

static uint32_t count_places(const Matcher *matcher, Counting counting) {
    uint32_t places = 0;
    for (uint32_t first = 0, end; first < matcher->count; first = end) {
        end = counting.joins_members ? end_of_declared(matcher, first) : first + 1;
        places += !is_skipped(matcher, counting, first, end);
    }
    return places;
}

// What was given by name holds over what is given in order.
static bool take_in_order(Matcher *matcher, Counting counting) {
    Binding *named = arena_copy(matcher->arena, matcher->bindings->items, matcher->count, sizeof *named);
    const OptionValue *next = matcher->unnamed.items;
    for (uint32_t first = 0, end; first < matcher->count; first = end) {
        end = counting.joins_members ? end_of_declared(matcher, first) : first + 1;
        if (is_skipped(matcher, counting, first, end))
            continue;
        const IsaParam *param = &matcher->params[first];
        const char *text = option_trim(next->text, strlen(next->text), matcher->arena);
        const char *name = option_split(param->name, ".", matcher->arena).items[0];
        if (end == first + 1 && !(param->is_member && *text == '{'))
            bind_whole(matcher, first, text, next);
        else if (!spread(matcher, name, first, end, text, next))
            return option_blame(next, matcher->draft->error);
        next++;
    }
    for (uint32_t index = 0; index < matcher->count; index++) {
        if (named[index].text)
            matcher->bindings->items[index] = named[index];
        else if (!matcher->bindings->items[index].text)
            bind_zero(matcher, index, find_member_binding(matcher, index)->origin);
    }
    return true;
}

bool plan_match_arguments(StepDraft *draft, Bindings *bindings) {
    static const Counting countings[] = {{SKIPS_NAMED, false}, {SKIPS_NONE, false}, {SKIPS_WHOLES, false},
                                         {SKIPS_NAMED, true},  {SKIPS_NONE, true},  {SKIPS_WHOLES, true}};
    const IsaSignature *signature = draft->step->signature;
    Matcher matcher = {.draft = draft,
                       .arena = &draft->plan->arena,
                       .params = signature->params,
                       .count = signature_argument_count(signature),
                       .bindings = bindings};
    for (uint32_t index = 0; index < matcher.count; index++)
        LIST_PUSH(matcher.arena, *bindings, (Binding){.index = index});
    if (!match_named(&matcher))
        return false;
    for (size_t i = 0; i < COUNT_OF(countings); i++) {
        if (count_places(&matcher, countings[i]) == matcher.unnamed.count)
            return take_in_order(&matcher, countings[i]);
    }
    return error_set(draft->error, "%s takes %u argument%s, and got %u", signature->name, matcher.count,
                     matcher.count == 1 ? "" : "s",
                     matcher.count - count_places(&matcher, countings[0]) + matcher.unnamed.count);
}
