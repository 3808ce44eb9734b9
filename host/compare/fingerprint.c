#include "host/compare/fingerprint.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/bits.h"
#include "host/compare/source_text.h"

static const struct {
    const char *key, *difference;
} launch_parts[] = {
    {"kernel", "another kernel"},
    {"source", "another source, other headers or other build options"},
    {"constants", "other specialisation constants"},
    {"variables", "other values of the program's variables"},
    {"grid", "another grid"},
};

json_t *fingerprint_digest(const void *bytes, size_t size_bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size_bytes);
    return json_sprintf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static json_t *source_digest(const PlanSource *source, Error *error) {
    Text text = {0};
    bool is_read = source_text_whole(source->path, source->build_options, &text, error);
    json_t *digest = is_read ? fingerprint_digest(text_string(&text), text.length) : NULL;
    text_release(&text);
    return digest;
}

static json_t *constants_of(const IsaSignature *signature) {
    json_t *constants = json_array();
    for (uint32_t i = 0; i < signature->spec_constant_count; i++) {
        const IsaSpecConstant *constant = &signature->spec_constants[i];
        json_array_append_new(constants, json_sprintf("%u=0x%" PRIx64, constant->id, constant->bits));
    }
    return constants;
}

static json_t *variables_of(const PlanStep *step) {
    json_t *variables = json_object();
    LIST_EACH (assignment, step->assignments)
        json_object_set_new(variables, assignment->subject,
                            fingerprint_digest(assignment->value.bytes, assignment->value.size_bytes));
    return variables;
}

static json_t *grid_of(const ExecGrid *grid) {
    json_t *axes = json_array();
    for (uint32_t axis = 0; axis < grid->dimensions; axis++)
        json_array_append_new(axes, json_pack("{sI,sI,sI}", "global", (json_int_t)grid->global[axis], "local",
                                              (json_int_t)grid->local[axis], "offset",
                                              (json_int_t)grid->offset[axis]));
    return axes;
}

// In a program's launch, a struct's padding holds whatever the host's stack did.
static json_t *value_digest(const PlanStep *step, uint32_t index) {
    const ExecArgument *argument = &step->launch.arguments[index];
    IsaLayout layout = step->signature->params[index].layout;
    if (!step->source->file_count || !layout.field_count || argument->size_bytes != layout.size_bytes)
        return fingerprint_digest(argument->bytes, argument->size_bytes);
    Text members = {0};
    for (const IsaField *field = layout.fields; field < layout.fields + layout.field_count; field++) {
        if (!layout.type || isa_source_member_bits(layout.type, 8 * (int64_t)field->offset_bytes) & 0xff)
            text_append(&members, (const char *)argument->bytes + field->offset_bytes, field->size_bytes);
    }
    json_t *digest = fingerprint_digest(text_string(&members), members.length);
    text_release(&members);
    return digest;
}

static json_t *argument_of(const Plan *plan, const PlanStep *step, uint32_t index) {
    const ExecArgument *argument = &step->launch.arguments[index];
    const IsaImage *image = argument->image;
    int buffer = run_buffer_index(plan, step, index);
    uint64_t offset_bytes = plan_argument_offset(step, index);
    switch (step->signature->params[index].kind) {
    case ISA_PARAM_BUFFER:
        return json_pack(offset_bytes ? "{si,sI}" : "{si}", "buffer", buffer, "offset_bytes",
                         (json_int_t)offset_bytes);
    case ISA_PARAM_LOCAL: return json_pack("{sI}", "local_bytes", (json_int_t)argument->size_bytes);
    case ISA_PARAM_IMAGE:
        return json_pack("{si,ss,ss,s[iii]}", "buffer", buffer, "order",
                         isa_channel_order_name(image->format.order), "type",
                         isa_channel_type_name(image->format.type), "size", (int)image->size[0],
                         (int)image->size[1], (int)image->size[2]);
    default: return json_pack("{so}", "value", value_digest(step, index));
    }
}

static json_t *launch_of(const Plan *plan, const PlanStep *step, Error *error) {
    json_t *source = source_digest(step->source, error);
    if (!source)
        return NULL;
    json_t *arguments = json_array();
    for (uint32_t i = 0; i < step->signature->param_count; i++)
        json_array_append_new(arguments, argument_of(plan, step, i));
    json_t *launch = json_pack("{ss,so,so,so,so,so}", "kernel", step->signature->symbol, "source", source,
                               "constants", constants_of(step->signature), "variables", variables_of(step),
                               "grid", grid_of(&step->launch.grid), "arguments", arguments);
    if (!launch)
        error_set(error, "the name of the kernel %s is not UTF-8", step->signature->symbol);
    return launch;
}

json_t *fingerprint_of(const Run *run, Error *error) {
    json_t *launches = json_array(), *buffers = json_array();
    json_t *fingerprint = json_pack("{so,so}", "launches", launches, "buffers", buffers);
    for (uint32_t i = 0; i < run->plan->buffers.count; i++)
        json_array_append_new(buffers, fingerprint_digest(run->buffers[i].input, run->buffers[i].size_bytes));
    LIST_EACH (step, run->plan->steps) {
        if (json_array_append_new(launches, launch_of(run->plan, *step, error)) != 0) {
            json_decref(fingerprint);
            return NULL;
        }
    }
    return fingerprint;
}

// The length of `ours` where all its items are matched.
static size_t first_difference(const json_t *ours, const json_t *theirs) {
    size_t index = 0;
    while (index < json_array_size(ours) &&
           json_equal(json_array_get(ours, index), json_array_get(theirs, index)))
        index++;
    return index;
}

static bool report_launch(const PlanStep *step, const json_t *ours, const json_t *theirs, Error *error) {
    for (size_t i = 0; i < COUNT_OF(launch_parts); i++) {
        if (!json_equal(json_object_get(ours, launch_parts[i].key),
                        json_object_get(theirs, launch_parts[i].key)))
            return error_set(error, "for %s, it was made with %s", step->name, launch_parts[i].difference);
    }
    size_t index = first_difference(json_object_get(ours, "arguments"), json_object_get(theirs, "arguments"));
    return error_set(error, "for %s, it was made with another value of %s", step->name,
                     index < step->signature->param_count ? step->signature->params[index].name
                                                          : "an argument");
}

bool fingerprint_check(const Plan *plan, const json_t *fingerprint, const json_t *recorded, Error *error) {
    const json_t *ours = json_object_get(fingerprint, "launches"),
                 *theirs = json_object_get(recorded, "launches");
    if (json_array_size(theirs) != plan->steps.count)
        return error_set(error, "its number of launches is %zu, not %u", json_array_size(theirs),
                         plan->steps.count);
    size_t index = first_difference(ours, theirs);
    if (index < plan->steps.count)
        return report_launch(plan->steps.items[index], json_array_get(ours, index),
                             json_array_get(theirs, index), error);
    theirs = json_object_get(recorded, "buffers");
    if (json_array_size(theirs) != plan->buffers.count)
        return error_set(error, "its number of buffers is %zu, not %u", json_array_size(theirs),
                         plan->buffers.count);
    index = first_difference(json_object_get(fingerprint, "buffers"), theirs);
    return index == plan->buffers.count ||
           error_set(error, "it was made with other contents of the buffer %s",
                     plan->buffers.items[index]->name);
}
