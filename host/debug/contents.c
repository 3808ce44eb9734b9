#include "host/debug/contents.h"

#include "host/launch/data/scalar.h"

static const PlanBuffer *buffer_of(const Plan *plan, const ExecRegion *region) {
    LIST_EACH (buffer, plan->buffers) {
        if (region->allocation && (*buffer)->allocation == region->allocation)
            return *buffer;
    }
    return NULL;
}

bool contents_has_times(const ExecRegion *region) {
    return region->allocation;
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
    const PlanBuffer *buffer = buffer_of(session->subject->plan, region);
    Contents contents = {.excerpt = excerpt,
                         .region = region,
                         .lane = session->lane == SESSION_NO_LANE ? 0 : session->lane,
                         .element = *region->element,
                         .time = time};
    contents.snapshot = time == CONTENTS_AFTER ? session->survey->final_memory : NULL;
    // No parameter gives a type to memory that a stored pointer leads to.
    if (buffer && !contents.element.field_count)
        contents.element = buffer->array.record.layout;
    if (buffer)
        take_shape(&contents, &buffer->array, arena);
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
    if (contents->time != CONTENTS_NOW)
        memory_snapshot_read(contents->snapshot, contents->region->allocation,
                             contents->region->start_bytes + offset_bytes, &bits, field.size_bytes);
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
    if (contents->element.fields[field].kind == ISA_POINTER)
        plan_format_pointer(text, contents->excerpt->replay.subject->plan, bits);
    else
        scalar_format(text, contents->element.fields[field], &bits, digits);
}
