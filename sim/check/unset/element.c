// The elements of buffers and variables: where one starts, which of its bits hold values, and their names.
#include "isa/padding.h"
#include "sim/check/unset/shadow.h"
#include "sim/check/wording.h"

UnsetElement unset_element_at(const ExecMachine *machine, uint32_t region, uint32_t offset_bytes) {
    static const IsaLayout unknown;
    const ExecRegion *own = exec_region(machine, region);
    const IsaLayout *header = own->param ? &own->param->header : &unknown;
    int64_t from_pointer = (int64_t)(own->start_bytes + offset_bytes - own->pointed_bytes);
    if (from_pointer >= 0 && from_pointer < header->size_bytes && own->pointed_bytes <= UINT32_MAX)
        return (UnsetElement){
            .layout = header, .start_bytes = (uint32_t)own->pointed_bytes, .is_header = true};
    int64_t size_bytes = MAX(own->element->size_bytes, 1),
            inner = (from_pointer - header->size_bytes) % size_bytes;
    inner += inner < 0 ? size_bytes : 0;
    if (inner > offset_bytes) // the element begins before the region does
        return (UnsetElement){.layout = &unknown, .start_bytes = offset_bytes};
    return (UnsetElement){.layout = own->element, .start_bytes = offset_bytes - (uint32_t)inner};
}

uint64_t unset_value_bits(const ExecMachine *machine, uint32_t region, uint32_t offset_bytes,
                          uint32_t size_bytes) {
    UnsetElement element = unset_element_at(machine, region, offset_bytes);
    return low_bits(8 * size_bytes) &
           ~isa_padding_bits(element.layout, offset_bytes - element.start_bytes, size_bytes);
}

bool unset_has_parts(const IsaLayout *layout) {
    if (!layout->type)
        return layout->field_count > 1;
    const IsaSourceType *type = isa_source_bare(layout->type);
    return layout->size_bytes &&
           (type->members || type->kind == ISA_SOURCE_ARRAY || type->kind == ISA_SOURCE_VECTOR);
}

const char *unset_name_at(Arena *arena, const ExecMachine *machine, uint32_t region, uint64_t offset_bits) {
    uint32_t offset_bytes = (uint32_t)(offset_bits / 8);
    UnsetElement element = unset_element_at(machine, region, offset_bytes);
    Text path = {0};
    if (element.layout->type)
        isa_source_place(element.layout->type, offset_bits - UINT64_C(8) * element.start_bytes, &path);
    const ExecRegion *own = exec_region(machine, region);
    const char *whole =
        element.is_header && path.length
            ? own->name
            : wording_element(arena, own, path.length ? element.start_bytes : offset_bytes, UINT32_MAX);
    const char *name = arena_format(arena, "%s%s", whole, text_string(&path));
    text_release(&path);
    return name;
}
