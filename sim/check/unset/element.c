// The elements of buffers and variables: where one starts, which of its bits hold values, and their names.
#include "isa/padding.h"
#include "sim/check/unset/shadow.h"
#include "sim/check/wording.h"

UnsetElement unset_element_at(const ExecMachine *machine, uint32_t region, uint32_t offset_bytes) {
    const IsaParam *param = watch_param(machine, region);
    const IsaLayout *layout =
        param ? &param->layout : &machine->launch.program->variables[region - 1].element;
    uint32_t header_bytes = param ? param->header.size_bytes : 0;
    if (offset_bytes < header_bytes)
        return (UnsetElement){.layout = &param->header, .is_header = true};
    return (UnsetElement){.layout = layout,
                          .start_bytes =
                              offset_bytes - (offset_bytes - header_bytes) % MAX(layout->size_bytes, 1)};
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
    const char *whole =
        wording_element(arena, &machine->regions[region], path.length ? element.start_bytes : offset_bytes);
    const char *name = arena_format(arena, "%s%s", whole, text_string(&path));
    text_release(&path);
    return name;
}
