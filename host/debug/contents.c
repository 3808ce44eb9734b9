#include "host/debug/contents.h"

#include <string.h>

#include "host/launch/data/scalar.h"

static const PlanBuffer *buffer_of(const Excerpt *excerpt, const ExecRegion *region) {
    const PlanStep *step = excerpt->replay.subject->step;
    uint32_t param = replay_param_of(&excerpt->replay, region);
    return param < step->signature->param_count ? step->buffers[param] : NULL;
}

bool contents_has_times(const Excerpt *excerpt, const ExecRegion *region) {
    return buffer_of(excerpt, region);
}

static IsaLayout declared_element(const Excerpt *excerpt, const ExecRegion *region) {
    const IsaProgram *program = excerpt->replay.subject->written.program;
    size_t index = (size_t)(region - excerpt->replay.regions);
    if (index <= program->variable_count)
        return program->variables[index - 1].element;
    uint32_t param = replay_param_of(&excerpt->replay, region);
    return param < program->signature.param_count ? program->signature.params[param].layout : (IsaLayout){0};
}

// An array of shape (rows, columns, channels) has an element for each pixel.
static void take_shape(Contents *contents, const Array *array, Arena *arena) {
    uint64_t last = array->rank ? array->shape[array->rank - 1] : 0;
    if (array->rank >= 3 && last <= 4 && array->element.field_count == 1) {
        IsaField *fields = ARENA_NEW(arena, IsaField, last);
        for (uint32_t i = 0; i < last; i++)
            fields[i] = (IsaField){i * array->element.size_bytes, array->element.fields->size_bytes,
                                   array->element.fields->kind};
        contents->element = (IsaLayout){.size_bytes = (uint32_t)last * array->element.size_bytes,
                                        .field_count = (uint32_t)last,
                                        .fields = fields};
        contents->row_length = array->shape[array->rank - 2];
        return;
    }
    if (!contents->element.field_count ||
        (contents->element.field_count == 1 && array->element.size_bytes == contents->element.size_bytes &&
         array->element.field_count))
        contents->element = array->element;
    if (array->rank >= 2 && contents->element.size_bytes &&
        last * array->element.size_bytes > contents->element.size_bytes)
        contents->row_length = last * array->element.size_bytes / contents->element.size_bytes;
}

// The last dimension of a variable that has more than one; otherwise 0.
static uint64_t declared_row_length(const ExecRegion *region) {
    uint64_t length = 0;
    const IsaSourceType *type = isa_source_bare(region->source_type ? region->source_type : &isa_void_type);
    for (uint32_t depth = 0; type->kind == ISA_SOURCE_ARRAY; type = isa_source_bare(type->target))
        length = depth++ ? type->length : 0;
    return length;
}

// A launch in two dimensions mostly has an element for each work-item, or in local memory a row for each y.
static uint64_t guess_row_length(const Contents *contents, const ExecGrid *grid) {
    if (declared_row_length(contents->region))
        return declared_row_length(contents->region);
    if (grid->dimensions < 2)
        return 0;
    if (contents->region->space == ISA_LOCAL)
        return contents->count % grid->local[0] == 0         ? grid->local[0]
               : contents->count % (grid->local[0] + 1) == 0 ? grid->local[0] + 1
                                                             : 0;
    return contents->count > grid->global[0] && contents->count % grid->global[0] == 0 ? grid->global[0] : 0;
}

Contents contents_of(const Session *session, const ExecRegion *region, ContentsTime time, Arena *arena) {
    static const IsaField byte = {0, 1, ISA_UNSIGNED};
    const Excerpt *excerpt = session_state(session);
    const Launch *launch = session->subject->launch;
    const PlanBuffer *buffer = buffer_of(excerpt, region);
    Contents contents = {.excerpt = excerpt,
                         .region = region,
                         .lane = session->lane == SESSION_NO_LANE ? 0 : session->lane,
                         .element = declared_element(excerpt, region)};
    if (buffer) {
        uint32_t param = replay_param_of(&excerpt->replay, region);
        const uint8_t *after = time == CONTENTS_AFTER ? session->survey->final_bytes[param] : NULL;
        contents.bytes = after ? after : time == CONTENTS_NOW ? NULL : launch->arguments[param].bytes;
        take_shape(&contents, &buffer->array, arena);
    }
    if (!contents.element.field_count || contents.element.size_bytes > region->size_bytes)
        contents.element = (IsaLayout){.size_bytes = 1, .field_count = 1, .fields = &byte};
    contents.count = region->size_bytes / contents.element.size_bytes;
    contents.row_length =
        contents.row_length ? contents.row_length : guess_row_length(&contents, &launch->grid);
    contents.is_color =
        contents.row_length && (contents.element.field_count == 3 || contents.element.field_count == 4);
    return contents;
}

static uint64_t read_bits(const Contents *contents, uint64_t element, IsaField field) {
    uint64_t offset_bytes = element * contents->element.size_bytes + field.offset_bytes, bits = 0;
    if (contents->bytes)
        memcpy(&bits, contents->bytes + offset_bytes, field.size_bytes);
    else
        excerpt_read(contents->excerpt, contents->region, contents->lane, offset_bytes, &bits,
                     field.size_bytes);
    return bits;
}

double contents_number(const Contents *contents, uint64_t element, uint32_t field) {
    uint64_t bits = read_bits(contents, element, contents->element.fields[field]);
    return (double)scalar_load(contents->element.fields[field], &bits);
}

void contents_format(Text *text, const Contents *contents, uint64_t element, uint32_t field, int digits) {
    uint64_t bits = read_bits(contents, element, contents->element.fields[field]);
    scalar_format(text, contents->element.fields[field], &bits, digits);
}
