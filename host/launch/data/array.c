#include "host/launch/data/array.h"

#include <inttypes.h>

#include "base/alloc.h"
#include "host/launch/data/scalar.h"

static const IsaField plain_byte = {.size_bytes = 1, .kind = ISA_UNSIGNED};

double array_size_of_shape(const Array *array) {
    double size_bytes = array->element.size_bytes;
    for (uint32_t axis = 0; axis < array->rank; axis++)
        size_bytes *= (double)array->shape[axis];
    return size_bytes;
}

bool array_allocate(Array *array, ArrayStore *store, Error *error) {
    double size_bytes = array_size_of_shape(array);
    if (size_bytes > (double)(store->limit_bytes - store->used_bytes))
        return error_set_as(error, ERROR_LIMIT,
                            "the buffers come to %.0f bytes, past the limit of %" PRIu64
                            " MiB; --max-memory changes it",
                            (double)store->used_bytes + size_bytes, store->limit_bytes >> 20);
    array->size_bytes = (uint64_t)size_bytes;
    array->bytes = alloc_pages(array->size_bytes);
    if (!array->bytes)
        return error_set_as(error, ERROR_OUT_OF_MEMORY,
                            "there is no memory for a buffer of %" PRIu64 " bytes", array->size_bytes);
    store->used_bytes += array->size_bytes;
    array->addresses = store->addresses;
    return true;
}

IsaLayout layout_of_components(IsaField type, uint32_t component_count, Arena *arena) {
    IsaField *fields = ARENA_NEW(arena, IsaField, component_count);
    for (uint32_t i = 0; i < component_count; i++)
        fields[i] = (IsaField){i * type.size_bytes, type.size_bytes, type.kind};
    return (IsaLayout){
        .size_bytes = type.size_bytes * component_count, .field_count = component_count, .fields = fields};
}

IsaLayout layout_of_vector(IsaField type, uint32_t component_count, Arena *arena) {
    IsaLayout layout = layout_of_components(type, component_count, arena);
    layout.size_bytes += component_count == 3 ? type.size_bytes : 0;
    return layout;
}

Array array_of_scalars(IsaField type, uint64_t count, Arena *arena) {
    return (Array){.element = layout_of_vector(type, 1, arena), .rank = 1, .shape = {count}};
}

Array array_of_bytes(uint64_t size_bytes) {
    return (Array){.element = {.size_bytes = 1}, .rank = 1, .shape = {size_bytes}};
}

bool layout_is_uniform(IsaLayout layout) {
    for (uint32_t i = 0; i < layout.field_count; i++) {
        if (layout.fields[i].kind != layout.fields->kind ||
            layout.fields[i].size_bytes != layout.fields->size_bytes)
            return false;
    }
    return layout.field_count && layout.size_bytes % layout.fields->size_bytes == 0;
}

bool layout_is_packed_vector(IsaLayout layout) {
    return layout_is_uniform(layout) && layout.field_count * layout.fields->size_bytes == layout.size_bytes;
}

Array array_view(void *bytes, uint64_t size_bytes, IsaLayout element, Arena *arena) {
    Array array = array_of_bytes(size_bytes);
    if (element.field_count && element.size_bytes && size_bytes % element.size_bytes == 0) {
        array = (Array){.element = element, .rank = 1, .shape = {size_bytes / element.size_bytes}};
        if (layout_is_packed_vector(element))
            array = array_of_scalars(*element.fields, size_bytes / element.fields->size_bytes, arena);
    }
    array.bytes = bytes;
    array.size_bytes = size_bytes;
    return array;
}

void array_adopt_bfloat(Array *array, IsaLayout wanted, Arena *arena) {
    if (!layout_is_uniform(wanted) || wanted.fields->kind != ISA_BFLOAT)
        return;
    IsaLayout given = array->element;
    bool has_integers = array->descr && given.field_count == 1 && given.size_bytes == 2 &&
                        given.fields->size_bytes == 2 && !scalar_is_float(*given.fields);
    bool has_byte_pairs = !given.field_count && array->rank > 1 && array->shape[array->rank - 1] == 2;
    if (has_integers || has_byte_pairs)
        array->element = layout_of_vector(*wanted.fields, 1, arena);
    array->rank -= has_byte_pairs;
}

void array_release(Array *array) {
    free_pages(array->bytes, array->size_bytes);
    *array = (Array){0};
}

uint64_t array_scalar_count(const Array *array) {
    const IsaLayout *element = &array->element;
    return element->field_count ? array->size_bytes / element->size_bytes * element->field_count
                                : array->size_bytes;
}

uint8_t *array_scalar(const Array *array, uint64_t index, IsaField *type) {
    const IsaLayout *element = &array->element;
    if (element->field_count <= 1) {
        *type = element->field_count ? *element->fields : plain_byte;
        return array->bytes + index * (element->field_count ? element->size_bytes : 1) + type->offset_bytes;
    }
    *type = element->fields[index % element->field_count];
    return array->bytes + index / element->field_count * element->size_bytes + type->offset_bytes;
}

void array_format_type(Text *text, const Array *array) {
    const IsaLayout *element = &array->element;
    const char *declared = array->record.layout.type ? array->record.layout.type->name : "";
    text_format(text, "%s[",
                array_holds_records(array)             ? (*declared ? declared : "record")
                : !element->field_count                ? "byte"
                : element->fields->kind == ISA_POINTER ? "pointer"
                                                       : scalar_type_name(*element->fields));
    for (uint32_t axis = 0; axis < array->rank; axis++)
        text_format(text, "%s%" PRIu64, axis ? "," : "", array->shape[axis]);
    text_format(text, "%s]", array->rank ? "" : "1");
}

uint64_t array_element_bytes(const Array *array) {
    return (uint64_t)array->element.size_bytes * (array->component_count ? array->component_count : 1);
}

bool array_holds_records(const Array *array) {
    const IsaLayout *element = &array->element;
    return element->field_count > 1 ||
           (element->field_count && element->fields->size_bytes != element->size_bytes);
}
