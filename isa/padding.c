#include "isa/padding.h"

#include "base/bits.h"

// The last field that starts at or before the offset, or else the first.
static uint32_t field_near(const IsaLayout *layout, uint32_t offset_bytes) {
    uint32_t low = 0;
    for (uint32_t high = layout->field_count; high - low > 1;)
        *(layout->fields[(low + high) / 2].offset_bytes <= offset_bytes ? &low : &high) = (low + high) / 2;
    return low;
}

static bool is_between_fields(const IsaLayout *layout, uint32_t offset_bytes) {
    const IsaField *field = &layout->fields[field_near(layout, offset_bytes)];
    return offset_bytes - field->offset_bytes >= field->size_bytes;
}

uint64_t isa_padding_bits(const IsaLayout *layout, uint32_t offset_bytes, uint32_t size_bytes) {
    bool is_solid = layout->type ? layout->type->is_solid
                                 : !layout->field_count || layout->fields->size_bytes == layout->size_bytes;
    if (is_solid || !layout->size_bytes)
        return 0;
    uint64_t bits = 0;
    for (uint32_t done = 0, step; done < size_bytes; done += step) {
        uint32_t within = (offset_bytes + done) % layout->size_bytes;
        step = layout->type ? MIN(size_bytes - done, layout->size_bytes - within) : 1;
        uint64_t padding = layout->type ? ~isa_source_member_bits(layout->type, INT64_C(8) * within)
                           : is_between_fields(layout, within) ? UINT64_MAX
                                                               : 0;
        bits |= (padding & low_bits(8 * step)) << 8 * done;
    }
    return bits;
}
