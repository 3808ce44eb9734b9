#include "host/launch/data/members.h"

#include <inttypes.h>
#include <string.h>

#include "base/bits.h"
#include "base/prefix.h"
#include "host/launch/data/scalar.h"

enum { MAX_LISTED_MEMBERS = 16 };

void array_adopt_record(Array *array, Record record) {
    bool tells_more = record.names || record_has_pointers(record);
    if (tells_more && !array->record.names && array->size_bytes % record.layout.size_bytes == 0)
        array->record = record;
}

// The whole array in the elements that an index counts.
static Array as_elements(const Array *whole, Arena *arena) {
    Array view = *whole;
    if (whole->record.layout.field_count)
        view.element = whole->record.layout;
    else if (whole->component_count)
        view.element = layout_of_components(*whole->element.fields, whole->component_count, arena);
    view.is_view = true;
    view.descr = NULL;
    return view;
}

static bool select_element(Array *part, const char **path, Arena *arena, Error *error) {
    uint64_t index = 0, count = part->size_bytes / part->element.size_bytes;
    size_t length = strcspn(*path, "]");
    if (!(*path)[length] ||
        !scalar_parse_count(arena_format(arena, "%.*s", (int)length - 1, *path + 1), &index))
        return error_set(error, "expected an index such as [5]");
    if (index >= count)
        return error_set(error, "there is no element %" PRIu64 ": it has %" PRIu64, index, count);
    part->bytes += index * part->element.size_bytes;
    part->origin_bytes += index * part->element.size_bytes;
    part->size_bytes = part->element.size_bytes;
    *path += length + 1;
    return true;
}

static bool refuse_member(Record record, const char *path, Error *error) {
    if (!record.names)
        return error_set(error, "it has no member '%s': no kernel takes it as a struct whose names are known",
                         path + (*path == '.'));
    error_set(error, "there is no member '%s'; there is", path + (*path == '.'));
    for (uint32_t i = 0, shown = 0; i < record.layout.field_count && shown < MAX_LISTED_MEMBERS; i++) {
        if (*record.names[i])
            error_reword(error, "%s%s %s", error->message, shown++ ? "," : "", record.names[i] + 1);
    }
    return false;
}

static bool select_member(Array *part, const char *path, Arena *arena, Error *error) {
    Record record = part->record;
    LIST(IsaField) fields = {0};
    part->member_path = path = arena_format(arena, "%s%s", part->member_path ? part->member_path : "", path);
    for (uint32_t i = 0; record.names && i < record.layout.field_count; i++) {
        if (starts_with(record.names[i], path) && strchr(".[", record.names[i][strlen(path)]))
            LIST_PUSH(arena, fields, record.layout.fields[i]);
    }
    part->element.fields = fields.items;
    part->element.field_count = fields.count;
    return fields.count || refuse_member(record, path, error);
}

bool array_select(const Array *whole, const char *path, Arena *arena, Array *part, Error *error) {
    *part = as_elements(whole, arena);
    if ((*path == '[' && !select_element(part, &path, arena, error)) ||
        (*path && !select_member(part, path, arena, error)))
        return false;
    part->rank = 1;
    part->shape[0] = part->size_bytes / part->element.size_bytes;
    part->component_count = 0;
    return true;
}

bool array_copy_scalars(const Array *to, const Array *from, Error *error) {
    uint64_t count = array_scalar_count(to);
    if (array_scalar_count(from) != count)
        return error_set(error, "it takes %" PRIu64 " values, not %" PRIu64, count, array_scalar_count(from));
    for (uint64_t index = 0; index < count; index++) {
        IsaField wanted, given;
        uint8_t *place = array_scalar(to, index, &wanted);
        const uint8_t *value = array_scalar(from, index, &given);
        if (!scalar_types_are_alike(wanted, given))
            return error_set(error, "it takes %s, not %s", scalar_type_name(wanted), scalar_type_name(given));
        memcpy(place, value, wanted.size_bytes);
    }
    return true;
}

// The record's field that a scalar is, or NULL where the array cuts its bytes in another way.
static const IsaField *field_of(const Array *array, uint64_t index, uint64_t *offset_bytes) {
    IsaField type;
    const IsaLayout *layout = &array->record.layout;
    *offset_bytes = array->origin_bytes + (uint64_t)(array_scalar(array, index, &type) - array->bytes);
    uint32_t field = record_field_at(array->record, *offset_bytes);
    return field < layout->field_count && layout->fields[field].size_bytes == type.size_bytes
               ? &layout->fields[field]
               : NULL;
}

bool array_scalar_is_pointer(const Array *array, uint64_t index) {
    IsaField type;
    uint64_t offset_bytes;
    const IsaField *field = field_of(array, index, &offset_bytes);
    array_scalar(array, index, &type);
    return type.kind == ISA_POINTER || (field && field->kind == ISA_POINTER);
}

void array_format_place(Text *text, const char *name, const Array *array, uint64_t index) {
    uint64_t offset_bytes;
    const IsaField *field = field_of(array, index, &offset_bytes);
    const Record *record = &array->record;
    const char *member = field && record->names ? record->names[field - record->layout.fields] : "";
    if (*member && (array_has_structs(array) || array->is_view)) {
        text_format(text, "%s[%" PRIu64 "]%s", name, offset_bytes / record->layout.size_bytes, member);
        return;
    }
    uint64_t earlier = array->origin_bytes / array->element.size_bytes * MAX(array->element.field_count, 1);
    text_format(text, "%s[%" PRIu64 "]", name, earlier + index);
}

static void format_value(Text *text, const Array *array, IsaField type, const uint8_t *bytes, int digits) {
    uint64_t address = 0;
    if (type.kind != ISA_POINTER || !array->addresses) {
        scalar_format(text, type, bytes, digits);
        return;
    }
    memcpy(&address, bytes, type.size_bytes);
    array->addresses->format(array->addresses->context, address, text);
}

void array_format_scalar(Text *text, const Array *array, const uint8_t *bytes, uint64_t index, int digits) {
    IsaField type;
    bytes += array_scalar(array, index, &type) - array->bytes;
    if (array_scalar_is_pointer(array, index))
        type.kind = ISA_POINTER;
    format_value(text, array, type, bytes, digits);
}

bool array_has_structs(const Array *array) {
    const IsaSourceType *type = array->record.layout.type;
    if (!array->record.names || !type)
        return array->record.names;
    type = isa_source_innermost(type);
    return type->kind != ISA_SOURCE_VECTOR && !scalar_parse_type(type->name, &(IsaField){0}, &(uint32_t){0});
}

uint64_t array_struct_count(const Array *array) {
    return array->size_bytes / array->record.layout.size_bytes;
}

void array_format_struct(Text *text, const Array *array, uint64_t index, int digits, size_t room) {
    const Record *record = &array->record;
    const uint8_t *element = array->bytes + index * record->layout.size_bytes;
    size_t start = text->length;
    text_format(text, "{");
    for (uint32_t i = 0; i < record->layout.field_count; i++) {
        const char *name = record->names[i];
        text_format(text, "%s", i ? ", " : "");
        if (i && text->length - start > room) {
            text_format(text, "...");
            break;
        }
        text_format(text, "%s%s", name + (*name == '.'), *name ? "=" : "");
        format_value(text, array, record->layout.fields[i], element + record->layout.fields[i].offset_bytes,
                     digits);
    }
    text_format(text, "}");
}
