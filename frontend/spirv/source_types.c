#include "frontend/spirv/source_types.h"

#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/shader_types.h"
#include "frontend/spirv/types.h"
#include "frontend/target.h"

enum { MAX_FOLLOWED_CASTS = 8 };

typedef struct {
    Arena *arena;
    LIST(IsaField) fields;
    uint32_t steps_left; // which bounds the work as well as the fields
} Listing;

static void list_fields(Listing *listing, const IsaSourceType *type, uint32_t offset_bytes);

static void add_field(Listing *listing, uint32_t offset_bytes, uint32_t size_bytes, unsigned kind) {
    if (listing->steps_left)
        LIST_PUSH(listing->arena, listing->fields,
                  (IsaField){offset_bytes, (uint8_t)size_bytes, (uint8_t)kind});
    listing->steps_left -= listing->steps_left > 0;
}

static void add_bytes(Listing *listing, uint32_t offset_bytes, uint32_t end_bytes) {
    for (; offset_bytes < end_bytes && listing->steps_left; offset_bytes++)
        add_field(listing, offset_bytes, 1, ISA_INTEGER);
}

// Lists the run of bit-fields that starts with a member, and returns the member after it.
static uint32_t list_bit_fields(Listing *listing, const IsaSourceType *type, uint32_t index,
                                uint32_t offset_bytes) {
    uint32_t start = (uint32_t)(type->members[index].offset_bits / 8), end = start;
    for (; index < type->length && type->members[index].is_bit_field; index++)
        end = MAX(end,
                  (uint32_t)divide_up(type->members[index].offset_bits + type->members[index].size_bits, 8));
    uint32_t limit =
        index < type->length ? (uint32_t)(type->members[index].offset_bits / 8) : type->size_bytes;
    for (uint32_t size; start < end && listing->steps_left; start += size) {
        for (size = 1; size < 8 && start + size < end && start + 2 * size <= limit;)
            size *= 2;
        add_field(listing, offset_bytes + start, size, ISA_UNSIGNED);
    }
    return index;
}

static uint32_t widest_scalar_bytes(const IsaSourceType *type) {
    type = isa_source_innermost(type);
    uint32_t widest = type->members ? 0 : type->size_bytes;
    for (uint32_t i = 0; type->members && i < type->length; i++) {
        uint32_t size_bytes = widest_scalar_bytes(type->members[i].type);
        widest = MAX(widest, size_bytes);
    }
    return widest;
}

// As clang lays a union out: its most aligned member, the largest of those, and then bytes.
static void list_union(Listing *listing, const IsaSourceType *type, uint32_t offset_bytes) {
    const IsaSourceType *chosen = &isa_void_type;
    uint64_t best = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        const IsaSourceType *member = type->members[i].type;
        uint64_t rank = (uint64_t)widest_scalar_bytes(member) << 32 | member->size_bytes;
        if (rank > best && member->size_bytes <= type->size_bytes) {
            best = rank;
            chosen = member;
        }
    }
    list_fields(listing, chosen, offset_bytes);
    add_bytes(listing, offset_bytes + chosen->size_bytes, offset_bytes + type->size_bytes);
}

static void list_struct(Listing *listing, const IsaSourceType *type, uint32_t offset_bytes) {
    for (uint32_t i = 0; i < type->length;) {
        const IsaSourceMember *member = &type->members[i];
        uint32_t start = offset_bytes + (uint32_t)(member->offset_bits / 8);
        if (member->is_bit_field) {
            i = list_bit_fields(listing, type, i, offset_bytes);
            continue;
        }
        if (member->type->size_bytes)
            list_fields(listing, member->type, start);
        else
            add_bytes(listing, start, start + (uint32_t)(member->size_bits / 8));
        i++;
    }
}

static void list_elements(Listing *listing, const IsaSourceType *type, uint32_t offset_bytes) {
    for (uint32_t i = 0; i < type->length && listing->steps_left; i++) {
        uint32_t count_before = listing->fields.count;
        list_fields(listing, type->target, offset_bytes + i * type->target->size_bytes);
        if (listing->fields.count == count_before)
            return;
    }
}

static void list_fields(Listing *listing, const IsaSourceType *type, uint32_t offset_bytes) {
    switch (type->kind) {
    case ISA_SOURCE_OPAQUE: break;
    case ISA_SOURCE_ALIAS: list_fields(listing, type->target, offset_bytes); break;
    case ISA_SOURCE_ARRAY:
    case ISA_SOURCE_VECTOR: list_elements(listing, type, offset_bytes); break;
    case ISA_SOURCE_STRUCT: list_struct(listing, type, offset_bytes); break;
    case ISA_SOURCE_UNION: list_union(listing, type, offset_bytes); break;
    default: add_field(listing, offset_bytes, type->size_bytes, type->scalar_kind);
    }
}

static int by_offset(const void *left, const void *right) {
    const IsaField *a = left, *b = right;
    return (a->offset_bytes > b->offset_bytes) - (a->offset_bytes < b->offset_bytes);
}

// A virtual base class has no fixed place, so its description overlaps other members. Such a type gets no
// fields, like one that is too large.
IsaLayout spirv_source_layout(SpirvModule *module, const IsaSourceType *type) {
    IsaLayout layout = {.size_bytes = type->size_bytes, .type = type};
    Listing listing = {.arena = &module->arena, .steps_left = FRONTEND_MAX_VALUE_SCALARS + 1};
    list_fields(&listing, type, 0);
    if (!listing.steps_left || !listing.fields.count)
        return layout;
    IsaField *fields = listing.fields.items;
    qsort(fields, listing.fields.count, sizeof *fields, by_offset);
    for (uint32_t i = 1; i < listing.fields.count; i++) {
        if (fields[i].offset_bytes < fields[i - 1].offset_bytes + fields[i - 1].size_bytes)
            return layout;
    }
    layout.fields = fields;
    layout.field_count = listing.fields.count;
    return layout;
}

const char *spirv_source_type_name(SpirvModule *module, const IsaSourceType *type) {
    const IsaSourceType *element = isa_source_innermost(type);
    const char *name = element->name;
    if (!*name)
        name = element->kind == ISA_SOURCE_POINTER  ? "pointer"
               : element->kind == ISA_SOURCE_VECTOR ? "vector"
               : element->members                   ? "struct"
               : element->size_bytes                ? "enum"
                                                    : "void";
    for (type = isa_source_bare(type); type != element; type = isa_source_bare(type->target))
        name = arena_format(&module->arena, "%s[%.0u]", name, type->length);
    return name;
}

// LLVM calls a struct "struct.space::Box.3" where debug information says "Box<int>". NULL unless just one
// type of the right size has the name.
static const IsaSourceType *find_namesake(const SpirvModule *module, const SpirvType *type) {
    const char *name = module->ids[type->id].name;
    if (!name || !strchr(name, '.'))
        return NULL;
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : strchr(name, '.') + 1;
    size_t length = strcspn(name, ".");
    const IsaSourceType *found = NULL;
    LIST_EACH (composite, module->source->composites) {
        const char *other = (*composite)->name;
        if ((*composite)->size_bytes != type->size_bytes || strncmp(other, name, length) != 0 ||
            strcspn(other, "<") != length)
            continue;
        if (found)
            return NULL;
        found = *composite;
    }
    return found;
}

static const IsaSourceType *describe(SpirvModule *module, const SpirvType *type);

// clang spells padding as arrays of bytes, so without debug information any such member may be padding.
static void guess_members(SpirvModule *module, const SpirvType *type, IsaSourceType *guess) {
    const char *name = module->ids[type->id].name;
    IsaSourceMember *members = ARENA_NEW(&module->arena, IsaSourceMember, type->length);
    for (uint32_t i = 0; i < type->length; i++) {
        const SpirvType *member = type->members[i];
        members[i] =
            (IsaSourceMember){.name = "",
                              .type = describe(module, member),
                              .offset_bits = 8 * type->member_offsets[i],
                              .size_bits = 8 * member->size_bytes,
                              .is_filler = member->op == SpvOpTypeArray && member->stride_bytes == 1};
    }
    guess->kind =
        name && strncmp(name, "union.", strlen("union.")) == 0 ? ISA_SOURCE_UNION : ISA_SOURCE_STRUCT;
    guess->members = members;
}

// The best that is known of a type: its namesake, or else its own shape. It must be smaller than 4 GiB.
static const IsaSourceType *describe(SpirvModule *module, const SpirvType *type) {
    SpirvSourceId *known = &spirv_source(module)->ids[type->id];
    if (known->type && known->type->size_bytes == type->size_bytes)
        return known->type;
    known->type = type->op == SpvOpTypeStruct ? find_namesake(module, type) : NULL;
    known->is_guessed = !known->type;
    if (known->type)
        return known->type;
    IsaSourceType *guess = ARENA_NEW(&module->arena, IsaSourceType, 1);
    *guess = (IsaSourceType){.kind = ISA_SOURCE_SCALAR,
                             .name = "",
                             .size_bytes = (uint32_t)type->size_bytes,
                             .length = (uint32_t)type->length};
    if (type->op == SpvOpTypeStruct) {
        guess_members(module, type, guess);
    } else if (type->size_bytes && type->element && type->stride_bytes == type->element->size_bytes) {
        guess->kind = ISA_SOURCE_ARRAY;
        guess->target = describe(module, type->element);
    } else {
        guess->is_solid = true;
    }
    return known->type = guess;
}

static bool can_describe(const SpirvModule *module, const SpirvType *type) {
    return !module->is_shader && type->op == SpvOpTypeStruct && type->size_bytes &&
           type->size_bytes <= UINT32_MAX;
}

IsaLayout spirv_undeclared_layout(SpirvModule *module, const SpirvType *type) {
    IsaLayout layout = spirv_layout(module, type);
    if (!can_describe(module, type))
        return layout;
    layout.type = describe(module, type);
    return module->source->ids[type->id].is_guessed ? layout : spirv_source_layout(module, layout.type);
}

// A function's variable is declared again wherever the function is inlined, so its layout is kept.
IsaLayout spirv_variable_element(SpirvModule *module, uint32_t variable_id, const SpirvType *contents) {
    const SpirvType *element = spirv_innermost(contents);
    if (element->op == SpvOpTypePointer)
        return spirv_layout(module, element);
    SpirvSourceId *known = &spirv_source(module)->ids[variable_id];
    if (known->laid_out_for == contents)
        return known->element;
    const IsaSourceType *declared = known->type ? isa_source_innermost(known->type) : &isa_void_type;
    bool fits = known->type && declared->size_bytes && known->type->size_bytes == contents->size_bytes;
    known->element = module->is_shader ? spirv_shader_layout(module, element, element->size_bytes)
                     : fits            ? spirv_source_layout(module, declared)
                                       : spirv_undeclared_layout(module, element);
    known->laid_out_for = contents;
    return known->element;
}

static const IsaSourceType *if_copied(const IsaSourceType *type, uint64_t size_bytes) {
    type = type ? isa_source_innermost(type) : &isa_void_type;
    bool is_composite = type->members || type->kind == ISA_SOURCE_VECTOR;
    return is_composite && type->size_bytes && size_bytes % type->size_bytes == 0 ? type : NULL;
}

// The pointer that this one is a cast of, or NULL.
static const SpirvInstr *cast_operand(const SpirvModule *module, const SpirvInstr *pointer) {
    bool is_cast = pointer->op == SpvOpBitcast || pointer->op == SpvOpPtrCastToGeneric ||
                   pointer->op == SpvOpGenericCastToPtr;
    return is_cast ? spirv_def(module, spirv_word(module, pointer, 3)) : NULL;
}

// What the source says a pointer points to, if it has just been read from a variable.
static const IsaSourceType *loaded_pointee(const SpirvModule *module, const SpirvInstr *load) {
    const SpirvInstr *variable = spirv_def(module, spirv_word(module, load, 3));
    for (unsigned i = 0; i < MAX_FOLLOWED_CASTS && cast_operand(module, variable); i++)
        variable = cast_operand(module, variable);
    const IsaSourceType *type = spirv_declared_type(module, variable->result);
    return type && isa_source_bare(type)->kind == ISA_SOURCE_POINTER ? isa_source_bare(type)->target : NULL;
}

// A copy takes pointers to bytes, so its type shows only in what they were cast from.
const IsaSourceType *spirv_copied_type(SpirvModule *module, uint32_t pointer_id, uint64_t size_bytes) {
    const SpirvInstr *pointer = spirv_def(module, pointer_id);
    const IsaSourceType *type = NULL;
    for (unsigned i = 0; i < MAX_FOLLOWED_CASTS && pointer && !type; i++) {
        const SpirvType *own = pointer->type ? spirv_type(module, pointer->type) : NULL;
        if (!own || own->op != SpvOpTypePointer)
            break;
        const SpirvType *pointee = spirv_innermost(spirv_pointee(module, own));
        type = if_copied(spirv_declared_type(module, pointer->result), size_bytes);
        if (!type && can_describe(module, pointee))
            type = if_copied(describe(module, pointee), size_bytes);
        if (!type && pointer->op == SpvOpLoad)
            type = if_copied(loaded_pointee(module, pointer), size_bytes);
        pointer = cast_operand(module, pointer);
    }
    return type;
}
