// Which bits of a type hold no value.
#pragma once

#include "isa/signature.h"

// The bits of one access, of up to eight bytes, that belong to no member: padding, and the spare bits beside
// bit-fields. The layout repeats.
uint64_t isa_padding_bits(const IsaLayout *layout, uint32_t offset_bytes, uint32_t size_bytes);

// The `spare_bytes` of a store with ISA_COPY have a bit for each of its bytes that the copied type lets stay
// unset: in padding, in a filler or in a union. Shifted by this much, they have one for each byte that
// bit-fields only partly fill.
enum { ISA_PARTLY_SPARE_SHIFT = 16 };
