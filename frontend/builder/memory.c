// Variables, loads, stores and copies.
#include <assert.h>
#include <string.h>

#include "base/bits.h"
#include "frontend/builder/builder.h"
#include "isa/padding.h"

enum { MAX_UNROLLED_COPY_BYTES = 1024, MAX_INSPECTED_BYTES = 4096 };

IrVariable *build_variable(IrFunction *function, IsaVariable declared, uint64_t size_bytes) {
    if (size_bytes > FRONTEND_MAX_VARIABLE_BYTES)
        FAIL(function->failure, "the %s variable '%s' has %llu bytes; the limit is %d",
             isa_space_name(declared.space), declared.name, (unsigned long long)size_bytes,
             FRONTEND_MAX_VARIABLE_BYTES);
    declared.size_bytes = (uint32_t)size_bytes;
    return ir_add_variable(function, declared);
}

void build_set_initial(IrBuilder *b, IrVariable *variable, uint32_t offset_bytes, uint32_t size_bytes,
                       IrValue *constant_or_address) {
    IrValue *value = constant_or_address;
    assert(size_bytes <= sizeof value->bits);
    if ((uint64_t)offset_bytes + size_bytes > variable->declared.size_bytes)
        build_fail(b, "an initial value lies past the end of '%s'", variable->declared.name);
    if (!variable->declared.initial)
        variable->declared.initial = arena_alloc(&b->function->arena, variable->declared.size_bytes, 1);
    if (value->kind == IR_ADDRESS && size_bytes == sizeof(uint64_t))
        LIST_PUSH(&b->function->arena, variable->initial_pointers, (IrInitialPointer){offset_bytes, value});
    else if (ir_is_constant(value))
        memcpy((uint8_t *)variable->declared.initial + offset_bytes, &value->bits, size_bytes);
    else
        build_unsupported(b, "an initial value that is computed from an address");
}

IrValue *build_string(IrBuilder *b, const char *text) {
    IsaVariable declared = {.name = "string",
                            .space = ISA_CONSTANT,
                            .element = {.size_bytes = 1},
                            .initial = (const uint8_t *)text};
    return ir_address(b->function, build_variable(b->function, declared, strlen(text) + 1), 0);
}

IrValue *build_advance(IrBuilder *builder, IrValue *address, IrValue *wide_index, uint64_t size_bytes) {
    return ir_binary(builder, OP_ADD64, address, ir_with(builder, OP_MUL64, wide_index, size_bytes));
}

static IrValue *append_unary(IrBuilder *b, IsaOp op, IrValue *operand, IrWidth width) {
    IrInstr *instr = ir_append(b, op, 1);
    instr->src[0] = operand;
    return ir_add_result(b->function, instr, width);
}

IrValue *build_pointer_space(IrBuilder *b, IrValue *pointer) {
    return append_unary(b, OP_SPACE, pointer, IR_WORD);
}

IrValue *build_to_window(IrBuilder *b, IrValue *pointer) {
    assert(pointer->width == IR_WIDE);
    return append_unary(b, OP_TO_WINDOW, pointer, IR_WORD);
}

IrValue *build_from_window(IrBuilder *b, IrValue *address, IsaSpace space) {
    assert(address->width == IR_WORD && (space == ISA_LOCAL || space == ISA_PRIVATE));
    IrValue *pointer = append_unary(b, OP_FROM_WINDOW, address, IR_WIDE);
    pointer->def->access.space = (uint8_t)space;
    return pointer;
}

static uint8_t alignment_of(BuildPointer place, const IsaField *field) {
    return (uint8_t)(1U << lowest_bit(field->offset_bytes | place.alignment_bytes | ISA_MAX_ACCESS_BYTES));
}

// One access for as many adjacent fields as the alignment lets hardware move at once.
static IsaAccess next_access(BuildPointer place, const IsaField *fields, uint32_t count) {
    uint32_t size = fields->size_bytes, taken = 1, alignment = alignment_of(place, fields);
    while (taken < MIN(count, ISA_MAX_RESULTS) && (taken + 1) * size <= alignment &&
           fields[taken].size_bytes == size &&
           fields[taken].offset_bytes == fields->offset_bytes + taken * size)
        taken++;
    return (IsaAccess){.offset_bytes = (int32_t)fields->offset_bytes,
                       .space = (uint8_t)place.space,
                       .element_bytes = (uint8_t)size,
                       .element_count = (uint8_t)taken,
                       .alignment_bytes = (uint8_t)MIN(alignment, size * (taken == 3 ? 4 : taken))};
}

void build_load(IrBuilder *b, BuildPointer from, const IsaField *fields, uint32_t count, IrValue **values) {
    for (uint32_t at = 0; at < count;) {
        IrInstr *load = ir_load(b, from.address, next_access(from, fields + at, count - at));
        load->flags = from.flags;
        load->address_alignment_bytes = alignment_of(from, fields + at);
        for (uint32_t i = 0; i < load->dst_count; i++, at++)
            values[at] = fields[at].kind == ISA_BOOL ? ir_with(b, OP_NE32, load->dst[i], 0) : load->dst[i];
    }
}

void build_store(IrBuilder *b, BuildPointer to, const IsaField *fields, uint32_t count,
                 IrValue *const *values) {
    for (uint32_t at = 0; at < count;) {
        IsaAccess access = next_access(to, fields + at, count - at);
        uint8_t alignment = alignment_of(to, fields + at);
        IrValue *data[ISA_MAX_RESULTS];
        for (uint32_t i = 0; i < access.element_count; i++, at++)
            data[i] = fields[at].kind == ISA_BOOL ? ir_resize(b, values[at], IR_WORD) : values[at];
        IrInstr *store = ir_store(b, to.address, access, data);
        store->flags = to.flags;
        store->address_alignment_bytes = alignment;
    }
}

void build_store_bits(IrBuilder *b, BuildPointer to, uint32_t size_bytes, IrValue *bits) {
    build_store(b, to, &(IsaField){.size_bytes = (uint8_t)size_bytes}, 1, &bits);
}

// Only the checks tell a copy from any other store, and they run the build as written.
unsigned build_copy_flag(const IrBuilder *b) {
    return b->function->target.optimize ? 0 : ISA_COPY;
}

// The `spare_bytes` of a store that is part of a copy of one or more of the type; see padding.h.
static uint32_t exempt_bytes(const IsaSourceType *type, uint32_t offset_bytes, uint32_t size_bytes) {
    uint32_t exempt = 0;
    for (uint32_t i = 0; type && !type->is_solid && i < size_bytes; i++) {
        uint64_t offset_bits = UINT64_C(8) * ((offset_bytes + i) % type->size_bytes);
        IsaSourcePlace place = isa_source_place(type, offset_bits, NULL);
        uint8_t member_bits = (uint8_t)isa_source_member_bits(type, (int64_t)offset_bits);
        if (!member_bits || place.is_filler || place.union_size_bytes)
            exempt |= 1U << i;
        else if (member_bits != UINT8_MAX)
            exempt |= 1U << (ISA_PARTLY_SPARE_SHIFT + i);
    }
    return exempt;
}

static IrInstr *copy_chunk(IrBuilder *b, BuildPointer to, BuildPointer from, uint32_t offset_bytes,
                           uint32_t size_bytes) {
    uint32_t element_bytes = MIN(size_bytes, 4);
    IsaAccess access = {.offset_bytes = (int32_t)offset_bytes,
                        .space = (uint8_t)from.space,
                        .element_bytes = (uint8_t)element_bytes,
                        .element_count = (uint8_t)(size_bytes / element_bytes),
                        .alignment_bytes = (uint8_t)size_bytes};
    IrInstr *load = ir_load(b, from.address, access);
    load->flags = from.flags;
    access.space = (uint8_t)to.space;
    IrInstr *store = ir_store(b, to.address, access, load->dst);
    store->flags = to.flags | build_copy_flag(b);
    return store;
}

void build_copy(IrBuilder *b, BuildPointer to, BuildPointer from, IrValue *size_bytes,
                const IsaSourceType *type) {
    uint64_t alignments = to.alignment_bytes | from.alignment_bytes | ISA_MAX_ACCESS_BYTES;
    if (ir_is_constant(size_bytes) && size_bytes->bits <= MAX_UNROLLED_COPY_BYTES) {
        for (uint32_t at = 0, chunk = 1U << lowest_bit(alignments); at < size_bytes->bits; at += chunk) {
            while (at + chunk > size_bytes->bits)
                chunk /= 2;
            copy_chunk(b, to, from, at, chunk)->spare_bytes = exempt_bytes(type, at, chunk);
        }
        return;
    }
    uint32_t chunk = ir_is_constant(size_bytes) ? 1U << lowest_bit(alignments | size_bytes->bits) : 1;
    IrLoop loop = ir_begin_loop(b, ir_wide(b, 0), size_bytes);
    to.address = IR2(b, ADD, to.address, loop.index);
    from.address = IR2(b, ADD, from.address, loop.index);
    IrInstr *store = copy_chunk(b, to, from, 0, chunk);
    // One store serves every chunk, so it exempts the bytes that any of them would.
    for (uint32_t at = 0; type && at < MIN(type->size_bytes, MAX_INSPECTED_BYTES); at += chunk)
        store->spare_bytes |= exempt_bytes(type, at, chunk);
    ir_end_loop(b, &loop, ir_wide(b, chunk));
}
