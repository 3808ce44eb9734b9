#include "host/launch/data/record.h"

#include <string.h>

#include "base/bits.h"
#include "base/list.h"
#include "frontend/target.h"

// The scalars of a union, or of a member whose inside is not described, all have that member's name. An index
// tells them apart.
static void number_repeats(const char **names, uint32_t count, Arena *arena) {
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && strcmp(names[end], names[first]) == 0;)
            end++;
        for (uint32_t i = first; end - first > 1 && i < end && *names[i]; i++)
            names[i] = arena_format(arena, "%s[%u]", names[i], i - first);
    }
}

static Record named(IsaLayout layout, const char **names, Arena *arena) {
    bool has_member = false;
    for (uint32_t i = 0; i < layout.field_count; i++)
        has_member |= names[i][0] == '.';
    number_repeats(names, layout.field_count, arena);
    return (Record){layout, has_member ? names : NULL};
}

Record record_of_layout(IsaLayout layout, Arena *arena) {
    if (!layout.type)
        return (Record){.layout = layout};
    const char **names = ARENA_NEW(arena, const char *, layout.field_count);
    for (uint32_t i = 0; i < layout.field_count; i++) {
        Text path = {0};
        uint64_t offset_bits = UINT64_C(8) * layout.fields[i].offset_bytes;
        bool is_bit_field = isa_source_place(layout.type, offset_bits, &path).is_bit_field;
        names[i] = is_bit_field ? "" : arena_string(arena, text_string(&path));
        text_release(&path);
    }
    return named(layout, names, arena);
}

Record record_of_param(const IsaParam *param, Arena *arena) {
    return param->header.size_bytes ? (Record){0} : record_of_layout(param->layout, arena);
}

Record record_of_type(const IsaSourceType *type, Arena *arena) {
    LIST(IsaField) fields = {0};
    for (uint32_t offset_bytes = 0; offset_bytes < type->size_bytes;) {
        IsaSourcePlace place = isa_source_place(type, UINT64_C(8) * offset_bytes, NULL);
        IsaField field = {offset_bytes, 1, ISA_INTEGER};
        if (place.leaf && place.leaf->size_bytes <= sizeof(uint64_t) && place.leaf->size_bytes &&
            place.leaf->kind != ISA_SOURCE_OPAQUE && !place.is_bit_field && !place.union_size_bytes)
            field = (IsaField){offset_bytes, (uint8_t)place.leaf->size_bytes, place.leaf->scalar_kind};
        if (place.leaf)
            LIST_PUSH(arena, fields, field);
        if (fields.count > FRONTEND_MAX_VALUE_SCALARS)
            return (Record){.layout = {.size_bytes = type->size_bytes}};
        offset_bytes += field.size_bytes;
    }
    return record_of_layout((IsaLayout){type->size_bytes, fields.count, fields.items, type}, arena);
}

bool record_has_pointers(Record record) {
    for (uint32_t i = 0; i < record.layout.field_count; i++) {
        if (record.layout.fields[i].kind == ISA_POINTER)
            return true;
    }
    return false;
}

uint32_t record_field_at(Record record, uint64_t offset_bytes) {
    uint32_t index = 0;
    while (index < record.layout.field_count &&
           record.layout.fields[index].offset_bytes != offset_bytes % record.layout.size_bytes)
        index++;
    return index;
}
