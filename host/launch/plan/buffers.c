// A plan's buffers: declaring them, finding them by name, and setting single members of their elements.
#include <ctype.h>
#include <string.h>

#include "base/prefix.h"
#include "host/launch/data/members.h"
#include "host/launch/plan/draft.h"
#include "sim/memory/marks.h"

static bool is_called(const char *own, const char *alias, const char *name) {
    return strcmp(own, name) == 0 || (alias && strcmp(alias, name) == 0);
}

bool plan_param_is_called(const IsaParam *param, const char *name) {
    return is_called(param->name, param->numbered_name, name);
}

bool plan_is_identifier(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !*end && !isdigit((unsigned char)*text);
}

PlanBuffer *plan_buffer(const Plan *plan, const char *name) {
    LIST_EACH (buffer, plan->buffers) {
        if (is_called((*buffer)->name, (*buffer)->numbered_name, name))
            return *buffer;
    }
    return NULL;
}

PlanBuffer *plan_find_buffer(const StepDraft *draft, const char *name) {
    PlanBuffer *named = plan_buffer(draft->plan, name);
    for (uint32_t i = 0; i < draft->step->signature->param_count && !(named && named->declaration); i++) {
        if (draft->step->buffers[i] && plan_param_is_called(&draft->step->signature->params[i], name))
            return draft->step->buffers[i];
    }
    return named;
}

// A name may itself hold a dot or an index, as "scene.pixels" and "banks[1]" do, so the longest one counts.
PlanBuffer *plan_find_subject(const StepDraft *draft, const char *subject, const char **path) {
    for (size_t length = strlen(subject); length; length--) {
        if (!strchr(".[", subject[length]))
            continue;
        PlanBuffer *buffer = plan_find_buffer(draft, option_trim(subject, length, &draft->plan->arena));
        *path = subject + length;
        if (buffer)
            return buffer;
    }
    error_set(draft->error, "there is no buffer named '%s'",
              option_trim(subject, strcspn(subject, ".["), &draft->plan->arena));
    return NULL;
}

static const char *free_name(Plan *plan, const char *name) {
    return name && plan_buffer(plan, name) ? arena_format(&plan->arena, "%s.%u", name, plan->steps.count)
                                           : name;
}

PlanBuffer *plan_add_buffer(StepDraft *draft, const char *name, const char *numbered_name, Array array) {
    Plan *plan = draft->plan;
    PlanBuffer *buffer = ARENA_NEW(&plan->arena, PlanBuffer, 1);
    *buffer = (PlanBuffer){.name = free_name(plan, name),
                           .numbered_name = free_name(plan, numbered_name),
                           .array = array,
                           .first_step = draft->step};
    LIST_PUSH(&plan->arena, plan->buffers, buffer);
    return buffer;
}

static bool declares(const OptionValue *option, const char *name) {
    const char *text = option->text + strspn(option->text, " \t");
    return starts_with(text, name) && text[strlen(name) + strspn(text + strlen(name), " \t")] == '=';
}

// Options before the first heading come again with every step.
static void note_member_setting(StepDraft *draft, const OptionValue *option) {
    LIST_EACH (setting, draft->plan->member_settings) {
        if (setting->option->text == option->text)
            return;
    }
    LIST_PUSH(&draft->plan->arena, draft->plan->member_settings, (PlanMemberSetting){option, draft->step});
}

typedef LIST(ValueSpelling) Spellings;

// The caller's declaration of a name replaces the file's.
static bool declare_buffer(StepDraft *draft, const OptionValue *option, Spellings *unfilled) {
    Plan *plan = draft->plan;
    const char *name = "", *value = NULL;
    bool is_split = option_split_assignment(option->text, &name, &value, &plan->arena);
    if (is_split && strpbrk(name, ".[") &&
        plan_is_identifier(option_split(name, ".[", &plan->arena).items[0])) {
        note_member_setting(draft, option);
        return true;
    }
    if (!is_split || !plan_is_identifier(name))
        return error_set(draft->error, "expected a name, '=' and a value, such as x = float[1024]");
    const OptionList *all = &draft->options->buffers;
    for (const OptionValue *later = option + 1; later < all->items + all->count; later++) {
        if (declares(later, name))
            return later->file != option->file || error_set(draft->error, "'%s' is declared twice", name);
    }
    const PlanBuffer *known = plan_buffer(plan, name);
    if (known)
        return known->declaration == option->text ||
               error_set(draft->error, "'%s' is already a buffer", name);
    ValueSpelling spelling = plan_spelling(draft, value, option, name, NULL);
    Array array;
    if (!value_make_array(&spelling, &plan->store, &array, draft->error))
        return false;
    plan_add_buffer(draft, name, NULL, array)->declaration = option->text;
    LIST_PUSH(&plan->arena, *unfilled, spelling);
    return true;
}

// A fill may point at a buffer that is declared after it, so all are made before any is filled.
bool plan_declare_buffers(StepDraft *draft) {
    Plan *plan = draft->plan;
    Spellings unfilled = {0};
    LIST_EACH (option, draft->options->buffers) {
        if (!declare_buffer(draft, option, &unfilled))
            return option_blame(option, draft->error);
    }
    if (!plan_place_declared(draft))
        return false;
    LIST_EACH (spelling, unfilled) {
        const PlanBuffer *buffer = plan_buffer(plan, spelling->name);
        if (!buffer->whole && !value_fill_array(spelling, &plan->store, &buffer->array, draft->error))
            return option_blame(spelling->origin, draft->error);
    }
    return true;
}

static void mark_set(const PlanBuffer *buffer, const Array *part) {
    for (uint64_t index = 0; index < array_scalar_count(part); index++) {
        IsaField type;
        uint64_t begin = (uint64_t)(array_scalar(part, index, &type) - buffer->array.bytes);
        memory_mark_set(buffer->allocation, (MemorySpan){begin, begin + type.size_bytes});
    }
}

bool plan_apply_member_setting(StepDraft *draft, const OptionValue *option) {
    const char *subject = NULL, *text = NULL, *path = NULL;
    option_split_assignment(option->text, &subject, &text, &draft->plan->arena);
    const PlanBuffer *buffer = plan_find_subject(draft, subject, &path);
    if (!buffer)
        return false;
    if (!*path)
        return error_set(draft->error, "'%s' is already a buffer", subject);
    bool is_made = false;
    for (PlanStep **step = draft->plan->steps.items; *step != draft->step; step++)
        is_made |= *step == buffer->first_step;
    if (is_made)
        return error_set(draft->error,
                         "this sets what '%s' holds at the start, so it must stand where "
                         "the buffer is declared, or before the first heading",
                         buffer->name);
    ValueSpelling value = plan_spelling(draft, text, option, subject, NULL);
    Array part;
    if (!array_select(&buffer->array, path, &draft->plan->arena, &part, draft->error) ||
        !value_fill_view(&value, &draft->plan->store, &part, draft->error))
        return false;
    if (buffer->allocation && !memory_is_all_set(buffer->allocation))
        mark_set(buffer, &part);
    return true;
}
