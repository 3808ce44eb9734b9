// Gives a step's parameters their values.
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/prefix.h"
#include "host/device/signature_text.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/options/image.h"
#include "host/launch/options/value.h"
#include "host/launch/plan/draft.h"

// One --arg, with its parameter.
typedef struct {
    uint32_t index;
    const char *text;
    const OptionValue *origin;
} Binding;

static bool is_name(const char *text) {
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end > text && !*end && !isdigit((unsigned char)*text);
}

static bool split_named(const char *text, const char **name, const char **value, Arena *arena) {
    return option_split_assignment(text, name, value, arena) && is_name(*name);
}

static bool declares(const OptionValue *option, const char *name) {
    const char *text = option->text + strspn(option->text, " \t");
    return starts_with(text, name) && text[strlen(name) + strspn(text + strlen(name), " \t")] == '=';
}

// The caller's declaration of a name replaces the file's.
static bool declare_buffer(StepDraft *draft, const OptionValue *option) {
    Plan *plan = draft->plan;
    const char *name = NULL, *value = NULL;
    if (!split_named(option->text, &name, &value, &plan->arena))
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
    Array array;
    if (!value_read_array(&(ValueSpelling){value, option, name, NULL}, &plan->store, &array, draft->error))
        return false;
    plan_add_buffer(plan, name, array)->declaration = option->text;
    return true;
}

bool plan_declare_buffers(StepDraft *draft) {
    LIST_EACH (option, draft->options->buffers) {
        if (!declare_buffer(draft, option))
            return option_blame(option, draft->error);
    }
    return true;
}

void plan_bind_buffer(StepDraft *draft, uint32_t param_index, PlanBuffer *buffer) {
    draft->step->buffers[param_index] = buffer;
    draft->arguments[param_index].bytes = buffer->array.bytes;
    draft->arguments[param_index].size_bytes = buffer->array.size_bytes;
}

// One element, from a number for each of its scalars. One number serves all of a vector's.
static bool fill_element(StepDraft *draft, const IsaParam *param, const char *text, Array *element) {
    uint32_t given = option_split(text, ",", &draft->plan->arena).count, wanted = param->layout.field_count;
    if (!wanted)
        return error_set(draft->error, "it is too large to spell out; give its %u bytes as an array",
                         param->layout.size_bytes);
    if (given != wanted && (given > 1 || !layout_is_uniform(param->layout)))
        return error_set(draft->error, "%s takes %u number%s, not %u", param->type_name, wanted,
                         wanted > 1 ? "s" : "", given);
    return fill_array(element, text, param->name, &draft->plan->store, draft->error);
}

// An array may leave out the padding at the end.
static bool copy_element(StepDraft *draft, Binding binding, const IsaParam *param, Array *element) {
    IsaLayout layout = param->layout;
    const IsaField *last = layout.field_count ? &layout.fields[layout.field_count - 1] : NULL;
    Array given;
    if (!value_read_array(&(ValueSpelling){binding.text, binding.origin, param->name, param},
                          &draft->plan->store, &given, draft->error))
        return false;
    bool fits = given.size_bytes == layout.size_bytes ||
                (last && given.size_bytes == last->offset_bytes + last->size_bytes);
    fits = fits ? value_check_type(&given, (IsaLayout){0}, layout, param->type_name, draft->error)
                : error_set(draft->error, "it takes one %s of %u bytes, not a buffer of %" PRIu64,
                            param->type_name, layout.size_bytes, given.size_bytes);
    if (fits)
        memcpy(element->bytes, given.bytes, given.size_bytes);
    array_release(&given);
    return fits;
}

static bool bind_value(StepDraft *draft, Binding binding, const IsaParam *param) {
    uint32_t size_bytes = param->kind == ISA_PARAM_SAMPLER ? sizeof(uint32_t) : param->layout.size_bytes;
    Array element = {.bytes = arena_alloc(&draft->plan->arena, size_bytes, 1),
                     .size_bytes = size_bytes,
                     .element = param->layout};
    draft->arguments[binding.index] = (ExecArgument){.bytes = element.bytes, .size_bytes = size_bytes};
    if (param->kind == ISA_PARAM_SAMPLER)
        return sampler_parse(binding.text, (uint32_t *)element.bytes, &draft->plan->arena, draft->error);
    return value_spells_array(binding.text) ? copy_element(draft, binding, param, &element)
                                            : fill_element(draft, param, binding.text, &element);
}

static bool bind_local(StepDraft *draft, Binding binding) {
    static const char prefix[] = "local:";
    const char *size = binding.text + strlen(prefix);
    uint64_t *size_bytes = &draft->arguments[binding.index].size_bytes;
    if (strncasecmp(binding.text, prefix, strlen(prefix)) == 0 &&
        scalar_parse_count(size + strspn(size, " "), size_bytes) && *size_bytes && *size_bytes <= INT32_MAX)
        return true;
    return error_set(draft->error, "it takes from 1 to %d bytes of local memory, such as local:4096",
                     INT32_MAX);
}

static PlanBuffer *make_buffer(StepDraft *draft, Binding binding, const IsaParam *param) {
    Plan *plan = draft->plan;
    Array array = {.element = param->layout};
    PlanBuffer *named = plan_buffer(plan, binding.text);
    if (named)
        return named;
    if (is_name(binding.text)) {
        error_set(draft->error, "there is no buffer named '%s'", binding.text);
        return NULL;
    }
    // A uniform block is spelled like a struct.
    if (param->kind == ISA_PARAM_BUFFER && param->binding.kind == ISA_BOUND_UNIFORM &&
        !value_spells_array(binding.text)) {
        if (!array_allocate(&array, &plan->store, draft->error))
            return NULL;
        PlanBuffer *block = plan_add_buffer(plan, param->name, array);
        return fill_element(draft, param, binding.text, &block->array) ? block : NULL;
    }
    ValueSpelling spelling = {binding.text, binding.origin, param->name, param};
    return value_read_array(&spelling, &plan->store, &array, draft->error)
               ? plan_add_buffer(plan, param->name, array)
               : NULL;
}

static void warn_of_size(Plan *plan, const IsaParam *param, const Array *array) {
    IsaLayout element = param->layout;
    if (!element.field_count || !element.size_bytes)
        return;
    uint32_t used_bytes = element.field_count * element.fields->size_bytes;
    bool is_padded = layout_is_uniform(element) && used_bytes < element.size_bytes;
    const char *cause =
        is_padded ? arena_format(&plan->arena, "; each holds %u numbers in %u bytes, and then %u of padding",
                                 element.field_count, used_bytes, element.size_bytes - used_bytes)
                  : "";
    if (array->size_bytes < param->header.size_bytes ||
        (array->size_bytes - param->header.size_bytes) % element.size_bytes)
        plan_warn(plan, "the %" PRIu64 " bytes for '%s' are no whole number of its %u-byte elements%s",
                  array->size_bytes, param->name, element.size_bytes, cause);
    else if (is_padded && !array_holds_records(array) && array->rank > 1 &&
             array->shape[array->rank - 1] == element.field_count)
        plan_warn(plan, "the array for '%s' has rows of %u, but its elements are %u bytes apart%s",
                  param->name, element.field_count, element.size_bytes, cause);
}

static bool bind_buffer(StepDraft *draft, Binding binding, const IsaParam *param) {
    if (strcasecmp(binding.text, "null") == 0)
        return true;
    PlanBuffer *buffer = make_buffer(draft, binding, param);
    if (!buffer ||
        !value_check_type(&buffer->array, param->header, param->layout, param->type_name, draft->error))
        return false;
    array_adopt_bfloat(&buffer->array, param->layout, &draft->plan->arena);
    warn_of_size(draft->plan, param, &buffer->array);
    plan_bind_buffer(draft, binding.index, buffer);
    return true;
}

static bool bind_image(StepDraft *draft, Binding binding, const IsaParam *param) {
    ImageFormatChoice choice;
    IsaImage *image = ARENA_NEW(&draft->plan->arena, IsaImage, 1);
    binding.text = image_take_format(binding.text, &choice, &draft->plan->arena);
    PlanBuffer *buffer = make_buffer(draft, binding, param);
    if (!buffer || !image_describe(&buffer->array, param->image, choice, image, draft->error))
        return false;
    plan_bind_buffer(draft, binding.index, buffer);
    draft->arguments[binding.index].image = image;
    return true;
}

bool plan_show_signature(StepDraft *draft) {
    Text signature = {0};
    signature_format(&signature, draft->step->signature, draft->step->source->language->has_cuda_terms);
    error_reword(draft->error, "%s\n  the kernel is %s", draft->error->message, signature.bytes);
    text_release(&signature);
    return false;
}

static bool bind(StepDraft *draft, Binding binding) {
    const IsaParam *param = &draft->step->signature->params[binding.index];
    bool is_bound = param->kind == ISA_PARAM_BUFFER  ? bind_buffer(draft, binding, param)
                    : param->kind == ISA_PARAM_IMAGE ? bind_image(draft, binding, param)
                    : param->kind == ISA_PARAM_LOCAL ? bind_local(draft, binding)
                                                     : bind_value(draft, binding, param);
    if (is_bound)
        return true;
    error_reword(draft->error, "for '%s', %s", param->name, draft->error->message);
    return option_blame(binding.origin, draft->error);
}

// `count` where none has the name.
static uint32_t find_param(const IsaSignature *signature, uint32_t count, const char *name) {
    uint32_t index = 0;
    while (index < count && strcmp(signature->params[index].name, name) != 0)
        index++;
    return index;
}

// A later value for a name replaces an earlier one. Values without a name then fill the open places in order.
static bool match_named(StepDraft *draft, Binding *bindings, uint32_t count, OptionList *unnamed) {
    LIST_EACH (option, draft->options->arguments) {
        const char *name = NULL, *value = NULL;
        bool is_split = option_split_assignment(option->text, &name, &value, &draft->plan->arena);
        uint32_t index = is_split ? find_param(draft->step->signature, count, name) : count;
        // A parameter may be called banks[1], which otherwise reads like the float[4] of float[4]=7.
        if (index == count && !(is_split && is_name(name))) {
            LIST_PUSH(&draft->plan->arena, *unnamed, *option);
            continue;
        }
        if (index == count) {
            error_set(draft->error, "there is no parameter '%s'", name);
            return option_blame(option, draft->error);
        }
        bindings[index] = (Binding){index, value, option};
    }
    return true;
}

// With a value in order for every parameter, those by name replace theirs.
static bool match_arguments(StepDraft *draft, Binding *bindings, uint32_t count) {
    OptionList unnamed = {0};
    if (!match_named(draft, bindings, count, &unnamed))
        return false;
    uint32_t open = 0, used = 0;
    for (uint32_t index = 0; index < count; index++)
        open += !bindings[index].text;
    if (unnamed.count != open && unnamed.count != count)
        return error_set(draft->error, "%s takes %u argument%s, and got %u", draft->step->signature->name,
                         count, count == 1 ? "" : "s", count - open + unnamed.count);
    for (uint32_t index = 0; index < count; index++) {
        if (bindings[index].text)
            continue;
        const OptionValue *option = &unnamed.items[unnamed.count == count ? index : used++];
        bindings[index] =
            (Binding){index, option_trim(option->text, strlen(option->text), &draft->plan->arena), option};
    }
    return true;
}

bool plan_bind_arguments(StepDraft *draft) {
    const IsaSignature *signature = draft->step->signature;
    uint32_t count = signature_argument_count(signature);
    Binding *bindings = ARENA_NEW(&draft->plan->arena, Binding, count);
    if (!match_arguments(draft, bindings, count))
        return plan_show_signature(draft);
    for (uint32_t index = 0; index < count; index++) {
        if (!bind(draft, bindings[index]))
            return plan_show_signature(draft);
    }
    if (count < signature->param_count)
        draft->arguments[count].size_bytes = draft->options->shared_bytes;
    if (count < signature->param_count && !draft->options->shared_bytes)
        plan_warn(draft->plan, "'%s' is extern __shared__ and has no size; give one with --shared BYTES",
                  signature->params[count].name);
    return true;
}

const PlanBuffer *plan_find_buffer(const StepDraft *draft, const char *name) {
    const PlanBuffer *named = plan_buffer(draft->plan, name);
    for (uint32_t i = 0; i < draft->step->signature->param_count && !(named && named->declaration); i++) {
        if (draft->step->buffers[i] && strcmp(draft->step->signature->params[i].name, name) == 0)
            return draft->step->buffers[i];
    }
    return named;
}

bool plan_mark_read_only(StepDraft *draft) {
    LIST_EACH (option, draft->options->read_only) {
        const PlanBuffer *buffer = plan_find_buffer(draft, option->text);
        if (!buffer) {
            error_set(draft->error, "there is no buffer named '%s'", option->text);
            return option_blame(option, draft->error);
        }
        for (uint32_t i = 0; i < draft->step->signature->param_count; i++)
            draft->arguments[i].is_read_only |= draft->step->buffers[i] == buffer;
    }
    return true;
}
