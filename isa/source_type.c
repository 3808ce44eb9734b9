#include "isa/source_type.h"

#include <inttypes.h>

#include "base/bits.h"

const IsaSourceType isa_void_type = {.kind = ISA_SOURCE_OPAQUE, .name = "void", .is_solid = true};

const IsaSourceType *isa_source_bare(const IsaSourceType *type) {
    while (type->kind == ISA_SOURCE_ALIAS)
        type = type->target;
    return type;
}

unsigned isa_source_qualifiers(const IsaSourceType *type) {
    unsigned qualifiers = 0;
    for (; type->kind == ISA_SOURCE_ALIAS || type->kind == ISA_SOURCE_ARRAY; type = type->target)
        qualifiers |= type->qualifiers;
    return qualifiers;
}

const IsaSourceType *isa_source_innermost(const IsaSourceType *type) {
    while (type->kind == ISA_SOURCE_ALIAS || type->kind == ISA_SOURCE_ARRAY)
        type = type->target;
    return type;
}

static bool has_members(const IsaSourceType *type) {
    return type->kind == ISA_SOURCE_STRUCT || type->kind == ISA_SOURCE_UNION;
}

static bool has_elements(const IsaSourceType *type) {
    return type->kind == ISA_SOURCE_ARRAY || type->kind == ISA_SOURCE_VECTOR;
}

// Which of the 64 bits from an offset lie between 0 and the size.
static uint64_t bits_within(uint64_t size_bits, int64_t offset_bits) {
    int64_t first = MAX(-offset_bits, 0), end = MIN((int64_t)size_bits - offset_bits, 64);
    return first < end ? low_bits((unsigned)end) & ~low_bits((unsigned)first) : 0;
}

static bool is_undivided(const IsaSourceMember *member) {
    return member->is_bit_field || isa_source_bare(member->type)->kind == ISA_SOURCE_OPAQUE;
}

static uint64_t bits_of_member(const IsaSourceMember *member, int64_t offset_bits) {
    offset_bits -= (int64_t)member->offset_bits;
    uint64_t within = bits_within(member->size_bits, offset_bits);
    return within && !is_undivided(member) ? isa_source_member_bits(member->type, offset_bits) : within;
}

uint64_t isa_source_member_bits(const IsaSourceType *type, int64_t offset_bits) {
    type = isa_source_bare(type);
    uint64_t within = bits_within(UINT64_C(8) * type->size_bytes, offset_bits), bits = 0;
    if (!within || type->is_solid)
        return within;
    if (has_members(type)) {
        for (uint32_t i = 0; i < type->length; i++)
            bits |= bits_of_member(&type->members[i], offset_bits);
        return bits;
    }
    int64_t stride_bits = INT64_C(8) * type->target->size_bytes;
    for (int64_t i = MAX(offset_bits, 0) / stride_bits;
         i < type->length && i * stride_bits < offset_bits + 64; i++)
        bits |= isa_source_member_bits(type->target, offset_bits - i * stride_bits);
    return bits;
}

// A later member may lie in the padding of a base class, so extents alone do not decide.
static const IsaSourceMember *member_at(const IsaSourceType *type, uint64_t offset_bits) {
    for (uint32_t i = 0; i < type->length; i++) {
        if (bits_of_member(&type->members[i], (int64_t)offset_bits) & 1)
            return &type->members[i];
    }
    return NULL;
}

static void format_index(Text *path, const IsaSourceType *type, uint64_t index) {
    if (type->kind == ISA_SOURCE_ARRAY)
        text_format(path, "[%" PRIu64 "]", index);
    else if (type->length <= 4)
        text_format(path, ".%c", "xyzw"[index]);
    else
        text_format(path, ".s%" PRIx64, index);
}

IsaSourcePlace isa_source_place(const IsaSourceType *type, uint64_t offset_bits, Text *path) {
    IsaSourcePlace place = {0};
    if (!(isa_source_member_bits(type, (int64_t)offset_bits) & 1))
        return place;
    bool is_in_struct = false;
    for (uint64_t left_bits = offset_bits; !place.leaf;) {
        type = isa_source_bare(type);
        if (type->kind == ISA_SOURCE_UNION && !place.union_size_bytes) {
            place.union_offset_bytes = (uint32_t)((offset_bits - left_bits) / 8);
            place.union_size_bytes = type->size_bytes;
            path = NULL;
        }
        if (has_elements(type)) {
            uint64_t stride_bits = UINT64_C(8) * type->target->size_bytes;
            if (path)
                format_index(path, type, left_bits / stride_bits);
            place.is_in_array |= is_in_struct && type->kind == ISA_SOURCE_ARRAY;
            left_bits %= stride_bits;
            type = type->target;
        } else if (has_members(type)) {
            const IsaSourceMember *member = member_at(type, left_bits);
            if (path && *member->name)
                text_format(path, ".%s", member->name);
            is_in_struct = true;
            place.is_bit_field = member->is_bit_field;
            place.is_filler |= member->is_filler;
            place.leaf = is_undivided(member) ? isa_source_bare(member->type) : NULL;
            left_bits -= member->offset_bits;
            place.size_bits = member->size_bits;
            type = member->type;
        } else {
            place.leaf = type;
            place.size_bits = UINT64_C(8) * type->size_bytes;
        }
        place.offset_bits = offset_bits - left_bits;
    }
    return place;
}

void isa_source_adopt(Arena *arena, IsaSourceType *type, IsaTypeCopier *copy, void *context) {
    type->name = arena_string(arena, type->name);
    type->target = type->target ? copy(context, type->target) : NULL;
    if (type->members) {
        IsaSourceMember *members = arena_copy(arena, type->members, type->length, sizeof *members);
        for (uint32_t i = 0; i < type->length; i++) {
            members[i].name = arena_string(arena, members[i].name);
            members[i].type = copy(context, members[i].type);
        }
        type->members = members;
    }
    if (type->enumerators) {
        IsaEnumerator *enumerators = arena_copy(arena, type->enumerators, type->length, sizeof *enumerators);
        for (uint32_t i = 0; i < type->length; i++)
            enumerators[i].name = arena_string(arena, enumerators[i].name);
        type->enumerators = enumerators;
    }
}

static const IsaSourceType *copy_as_tree(void *arena, const IsaSourceType *type) {
    return type == &isa_void_type ? type : isa_source_copy(arena, type);
}

const IsaSourceType *isa_source_copy(Arena *arena, const IsaSourceType *type) {
    IsaSourceType *copy = arena_copy(arena, type, 1, sizeof *type);
    if (type->kind == ISA_SOURCE_POINTER && type->target)
        copy->target = &isa_void_type;
    isa_source_adopt(arena, copy, copy_as_tree, arena);
    return copy;
}
