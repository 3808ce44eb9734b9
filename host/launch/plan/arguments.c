// Gives a step's parameters their values.
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "host/device/signature_text.h"
#include "host/launch/data/members.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/fill.h"
#include "host/launch/options/image.h"
#include "host/launch/plan/matching.h"

void plan_bind_buffer(StepDraft *draft, uint32_t param_index, PlanBuffer *buffer, uint64_t offset_bytes) {
    draft->step->buffers[param_index] = buffer;
    draft->arguments[param_index].address = buffer->address + offset_bytes;
}

uint64_t plan_argument_offset(const PlanStep *step, uint32_t param_index) {
    const PlanBuffer *buffer = step->buffers[param_index];
    return buffer ? step->launch.arguments[param_index].address - buffer->address : 0;
}

// `random` draws by this name, which does not depend on debug information.
static const char *seed_name(const IsaParam *param) {
    return param->numbered_name ? param->numbered_name : param->name;
}

static ValueSpelling spelling_of(StepDraft *draft, Binding binding, const IsaParam *param) {
    return plan_spelling(draft, binding.text, binding.origin, seed_name(param), param);
}

// One element, from a value for each of its scalars or for some members. One number serves all of a vector's.
static bool fill_element(StepDraft *draft, const IsaParam *param, const char *text, const Array *element) {
    Arena *arena = &draft->plan->arena;
    uint32_t given = option_split(text, ",", arena).count, wanted = param->layout.field_count;
    if (!wanted)
        return error_set(draft->error, "it is too large to spell out; give its %u bytes as an array",
                         param->layout.size_bytes);
    if (given != wanted && (given > 1 || !layout_is_uniform(param->layout)) &&
        !fill_names_members(text, arena))
        return error_set(draft->error, "%s takes %u number%s, not %u", param->type_name, wanted,
                         wanted > 1 ? "s" : "", given);
    return fill_array(element, text, seed_name(param), &draft->plan->store, draft->error);
}

// An array may leave out the padding at the end.
static bool copy_element(StepDraft *draft, Binding binding, const IsaParam *param, Array *element) {
    IsaLayout layout = param->layout;
    const IsaField *last = layout.field_count ? &layout.fields[layout.field_count - 1] : NULL;
    ValueSpelling spelling = spelling_of(draft, binding, param);
    Array given;
    if (!value_read_array(&spelling, &draft->plan->store, &given, draft->error))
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

static Array value_view(StepDraft *draft, uint32_t index) {
    const IsaParam *param = &draft->step->signature->params[index];
    return (Array){.bytes = draft->arguments[index].bytes,
                   .size_bytes = draft->arguments[index].size_bytes,
                   .element = param->layout,
                   .record = record_of_param(param, &draft->plan->arena),
                   .addresses = draft->plan->store.addresses};
}

static bool bind_value(StepDraft *draft, Binding binding, const IsaParam *param) {
    uint32_t size_bytes = param->kind == ISA_PARAM_SAMPLER ? sizeof(uint32_t) : param->layout.size_bytes;
    draft->arguments[binding.index] =
        (ExecArgument){.bytes = arena_alloc(&draft->plan->arena, size_bytes, 1), .size_bytes = size_bytes};
    Array element = value_view(draft, binding.index);
    if (binding.is_zero)
        return true;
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

// A uniform block is spelled like a struct.
static PlanBuffer *make_uniform_block(StepDraft *draft, Binding binding, const IsaParam *param) {
    Array array = {.element = param->layout, .record = record_of_param(param, &draft->plan->arena)};
    if (!array_allocate(&array, &draft->plan->store, draft->error))
        return NULL;
    PlanBuffer *block = plan_add_buffer(draft, param->name, NULL, array);
    return plan_place_buffer(draft, block, (MemoryTraits){0}) &&
                   (binding.is_zero || fill_element(draft, param, binding.text, &block->array))
               ? block
               : NULL;
}

static bool is_uniform_block(const IsaParam *param) {
    return param->kind == ISA_PARAM_BUFFER && param->binding.kind == ISA_BOUND_UNIFORM;
}

// The buffer has its name before its values, so that they can point into it.
PlanBuffer *plan_make_buffer(StepDraft *draft, Binding binding, const IsaParam *param) {
    Plan *plan = draft->plan;
    PlanBuffer *named = plan_buffer(plan, binding.text);
    if (named)
        return named;
    const char *name = plan_pointer_name(binding.text, &plan->arena);
    if (plan_is_identifier(name)) {
        error_set(draft->error,
                  plan_buffer(plan, name) ? "an image takes all of '%s'" : "there is no buffer named '%s'",
                  name);
        return NULL;
    }
    if (is_uniform_block(param) && !value_spells_array(binding.text))
        return make_uniform_block(draft, binding, param);
    ValueSpelling spelling = spelling_of(draft, binding, param);
    Array array;
    if (!value_make_array(&spelling, &plan->store, &array, draft->error))
        return NULL;
    PlanBuffer *buffer = draft->step->buffers[binding.index] =
        plan_add_buffer(draft, param->name, param->numbered_name, array);
    return plan_place_buffer(draft, buffer, (MemoryTraits){0}) &&
                   value_fill_array(&spelling, &plan->store, &buffer->array, draft->error)
               ? buffer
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
    Plan *plan = draft->plan;
    if (strcasecmp(binding.text, "null") == 0 || (binding.is_zero && !is_uniform_block(param)))
        return true;
    if (param->may_be_number && strchr("+-0123456789", *binding.text))
        return scalar_parse(binding.text, (IsaField){.size_bytes = sizeof(uint64_t), .kind = ISA_INTEGER},
                            &draft->arguments[binding.index].address, draft->error);
    if (strncasecmp(binding.text, "0x", 2) == 0 && !is_uniform_block(param) &&
        scalar_parse_count(binding.text, &draft->arguments[binding.index].address))
        return true;
    uint64_t offset_bytes = 0;
    PlanBuffer *buffer = plan_buffer(plan, plan_pointer_name(binding.text, &plan->arena));
    if (buffer && !plan_pointer_offset(binding.text, plan_buffer_target(buffer), &offset_bytes, &plan->arena,
                                       draft->error))
        return false;
    buffer = buffer ? buffer : plan_make_buffer(draft, binding, param);
    if (!buffer ||
        !value_check_type(&buffer->array, param->header, param->layout, param->type_name, draft->error))
        return false;
    array_adopt_bfloat(&buffer->array, param->layout, &plan->arena);
    if (!offset_bytes)
        warn_of_size(plan, param, &buffer->array);
    if (param->layout.size_bytes && offset_bytes % param->layout.size_bytes == 0 &&
        !buffer->array.record.names)
        array_adopt_record(&buffer->array, record_of_param(param, &plan->arena));
    plan_bind_buffer(draft, binding.index, buffer, offset_bytes);
    return true;
}

// "--arg params.scale=2" for a struct that is passed by value, or for a uniform block.
static bool bind_members(StepDraft *draft, Binding binding, const IsaParam *param) {
    const PlanBuffer *buffer = draft->step->buffers[binding.index];
    if (param->kind != ISA_PARAM_VALUE &&
        !(is_uniform_block(param) && buffer && !buffer->declaration && buffer->first_step == draft->step))
        return error_set(draft->error, "the members of a buffer are set with --buffer NAME%s=VALUE",
                         binding.path);
    Array value = buffer ? buffer->array : value_view(draft, binding.index);
    ValueSpelling spelling = spelling_of(draft, binding, param);
    Array members;
    return array_select(&value, binding.path, &draft->plan->arena, &members, draft->error) &&
           value_fill_view(&spelling, &draft->plan->store, &members, draft->error);
}

static bool bind_image(StepDraft *draft, Binding binding, const IsaParam *param) {
    ImageFormatChoice choice;
    IsaImage *image = ARENA_NEW(&draft->plan->arena, IsaImage, 1);
    binding.text = image_take_format(binding.text, &choice, &draft->plan->arena);
    PlanBuffer *buffer = plan_make_buffer(draft, binding, param);
    if (!buffer || !image_describe(&buffer->array, param->image, choice, image, draft->error))
        return false;
    plan_bind_buffer(draft, binding.index, buffer, 0);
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
    bool is_bound = binding.path                                 ? bind_members(draft, binding, param)
                    : plan_spells_texture(draft, binding, param) ? plan_bind_texture(draft, binding, param)
                    : param->kind == ISA_PARAM_BUFFER            ? bind_buffer(draft, binding, param)
                    : param->kind == ISA_PARAM_IMAGE             ? bind_image(draft, binding, param)
                    : param->kind == ISA_PARAM_LOCAL             ? bind_local(draft, binding)
                                                                 : bind_value(draft, binding, param);
    if (is_bound)
        return true;
    error_reword(draft->error, "for '%s', %s", param->name, draft->error->message);
    return option_blame(binding.origin, draft->error);
}

bool plan_bind_arguments(StepDraft *draft) {
    const IsaSignature *signature = draft->step->signature;
    uint32_t count = signature_argument_count(signature);
    Bindings bindings = {0};
    if (!plan_match_arguments(draft, &bindings))
        return plan_show_signature(draft);
    LIST_EACH (binding, bindings) {
        if (!bind(draft, *binding))
            return plan_show_signature(draft);
    }
    if (count < signature->param_count)
        draft->arguments[count].size_bytes = draft->options->shared_bytes;
    if (count < signature->param_count && !draft->options->shared_bytes)
        plan_warn(draft->plan, "'%s' is extern __shared__ and has no size; give one with --shared BYTES",
                  signature->params[count].name);
    return true;
}

bool plan_mark_read_only(StepDraft *draft) {
    LIST_EACH (option, draft->options->read_only) {
        const PlanBuffer *buffer = plan_find_buffer(draft, option->text);
        if (!buffer) {
            error_set(draft->error, "there is no buffer named '%s'", option->text);
            return option_blame(option, draft->error);
        }
        LIST_PUSH(&draft->plan->arena, draft->step->read_only, buffer);
    }
    return true;
}
