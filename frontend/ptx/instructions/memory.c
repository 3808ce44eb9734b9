// Moves, loads, stores and conversions of addresses.
#include "frontend/ptx/lower.h"
#include "isa/library_files.h"

enum { MAX_ELEMENTS = 8, MEMORY_TYPES = PTX_VALUE_TYPES | PTX_BYTE_TYPES | PTX_SET(B128) };

uint32_t ptx_take_vector(PtxLowering *l) {
    return 1U << (1 + ptx_take_any(l, "v2 v4 v8"));
}

uint32_t ptx_take_cache_hints(PtxLowering *l) {
    while (ptx_take_any(
               l,
               "ca cg cs lu wb wt nc L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
               "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B") >=
           0)
        continue;
    return ptx_take(l, "L2::cache_hint");
}

// The machine has no 128-bit values, so a .b128 is two of 64.
static uint32_t take_shape(PtxLowering *l, PtxType *type) {
    uint32_t count = ptx_take_vector(l);
    if (l->type == PTX_B128 && count > 1)
        ptx_refuse(l);
    *type = l->type == PTX_B128 ? PTX_B64 : l->type;
    return l->type == PTX_B128 ? 2 : count;
}

static PtxType bit_type(const PtxLowering *l, unsigned bits) {
    if (bits < 8 || !is_power_of_two(bits))
        ptx_fail(l, "'%s' cannot be cut into so many parts", l->statement->opcode);
    return PTX_B8 + lowest_bit(bits / 8);
}

// Also packs and unpacks, as in mov.b64 {low, high}, x.
static void lower_move(PtxLowering *l) {
    const PtxOperand *to = ptx_operand(l, 0), *from = ptx_operand(l, 1);
    IrValue *given[MAX_ELEMENTS], *made[MAX_ELEMENTS];
    uint32_t count = ptx_take_vector(l), from_count = ptx_vector_length(from),
             to_count = ptx_vector_length(to);
    if (count > 1 || (l->type != PTX_B128 && from_count == 1 && to_count == 1)) {
        if (l->type == PTX_B128)
            ptx_refuse(l);
        ptx_read_vector(l, from, l->type, count, given);
        ptx_write_vector(l, to, l->type, count, given);
        return;
    }
    if (MAX(from_count, to_count) > 4 || from_count == 3 || to_count == 3 ||
        ptx_bits(l->type) / MIN(from_count, to_count) > 64)
        ptx_fail(l, "'%s' cannot be cut into so many parts", l->statement->opcode);
    PtxType from_type = bit_type(l, ptx_bits(l->type) / from_count),
            to_type = bit_type(l, ptx_bits(l->type) / to_count);
    ptx_read_vector(l, from, from_type, from_count, given);
    build_repack(l->b, given, ptx_bits(from_type) / 8, made, ptx_bits(to_type) / 8, to_count);
    ptx_write_vector(l, to, to_type, to_count, made);
}

typedef struct {
    IsaSpace space;
    PtxType type;
    uint32_t count, element_bytes;
    IsaField fields[MAX_ELEMENTS];
    IsaSync sync;
    bool is_strong, is_volatile, skips_l1;
} Access;

// Elsewhere a library's code lies at the user's call.
static bool is_in_library_kernel(const IrBuilder *b) {
    return b->location.file && isa_is_library_file(b->function->files.items[b->location.file]);
}

// `direction` is ISA_ACQUIRE or ISA_RELEASE.
static Access take_access(PtxLowering *l, unsigned direction) {
    Access access = {.space = ptx_take_space(l), .is_volatile = ptx_take_any(l, "volatile mmio cv") >= 0};
    access.sync = ptx_take_sync(l, &access.is_strong);
    access.skips_l1 = ptx_take(l, "cg");
    // Before PTX had orders, this was how to write a relaxed atomic, and CUB 1 does. Code that only means to
    // spare L1 names the global space.
    if (access.skips_l1 && access.space == ISA_GENERIC && !access.is_strong) {
        access.is_strong = true;
        access.sync = (IsaSync){.memory_scope = ISA_SCOPE_DEVICE};
    }
    // CUB's blocks take turns at an array through relaxed accesses, and count on the hardware for the order.
    // For the checks its kernels therefore get the order that they mean.
    if (access.is_strong && !l->b->function->target.optimize && is_in_library_kernel(l->b))
        access.sync.semantics |= direction | ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL;
    access.count = take_shape(l, &access.type);
    access.element_bytes = ptx_bits(access.type) / 8;
    ptx_require_operands(l, 2 + ptx_take_cache_hints(l));
    for (uint32_t i = 0; i < access.count; i++)
        access.fields[i] = (IsaField){i * access.element_bytes, (uint8_t)access.element_bytes, ISA_INTEGER};
    return access;
}

static BuildPointer pointer_for(PtxLowering *l, uint32_t index, const Access *access) {
    BuildPointer pointer = ptx_pointer(l, ptx_operand(l, index), access->space,
                                       MIN(access->count * access->element_bytes, ISA_MAX_ACCESS_BYTES));
    pointer.flags = access->is_volatile || access->is_strong ? ISA_VOLATILE : 0;
    return pointer;
}

// A strong access is an atomic one for each element, or where the machine has none so small, a volatile one
// with a fence.
static void transfer(PtxLowering *l, const Access *access, BuildPointer at, IsaAtomic kind,
                     IrValue **values) {
    IrBuilder *b = l->b;
    bool is_store = kind == ISA_ATOMIC_STORE;
    if (access->is_strong && build_has_atomic(kind, access->element_bytes)) {
        for (uint32_t i = 0; i < access->count; i++) {
            BuildPointer element = at;
            element.address = ir_with(b, OP_ADD64, at.address, access->fields[i].offset_bytes);
            values[i] = build_atomic(b, kind, element, access->element_bytes, access->sync,
                                     is_store ? values[i] : NULL, NULL);
        }
        return;
    }
    if (is_store && access->sync.semantics)
        build_fence(b, access->sync);
    if (is_store)
        build_store(b, at, access->fields, access->count, values);
    else
        build_load(b, at, access->fields, access->count, values);
    if (!is_store && access->sync.semantics)
        build_fence(b, access->sync);
}

// A private variable may become registers, and those know no guards; nor do fences. So these get a branch.
static IrBlock *begin_guard(PtxLowering *l, const Access *access) {
    IrValue *guard = l->guard;
    if (!guard || (access->space < ISA_PRIVATE && !access->sync.semantics))
        return NULL;
    l->guard = NULL;
    return build_begin_if(l->b, guard);
}

static void lower_load(PtxLowering *l) {
    Access access = take_access(l, ISA_ACQUIRE);
    IrValue *values[MAX_ELEMENTS];
    const PtxOperand *address = ptx_operand(l, 1);
    int param = address->kind == PTX_ADDRESS ? ptx_kernel_param_index(l, address->parts->symbol) : -1;
    IrBlock *after = begin_guard(l, &access);
    if (param >= 0) {
        for (uint32_t i = 0; i < access.count; i++)
            values[i] =
                ptx_read_argument(l, (uint32_t)param, address->parts->bits + access.fields[i].offset_bytes,
                                  access.element_bytes);
    } else {
        BuildPointer from = pointer_for(l, 1, &access);
        const IrInstr *mark = l->b->block->last;
        transfer(l, &access, from, ISA_ATOMIC_LOAD, values);
        for (IrInstr *instr = l->b->block->last; instr != mark; instr = instr->prev)
            instr->access.skips_l1 = access.skips_l1 && instr->op == OP_LOAD;
        ptx_guard_accesses(l, mark);
    }
    ptx_write_vector(l, ptx_operand(l, 0), access.type, access.count, values);
    if (after)
        build_end_if(l->b, after);
}

static bool is_computed(const IrValue *value) {
    static const bool only_moves_bits[OP_COUNT] = {
        [OP_AND32] = true, [OP_OR32] = true,  [OP_SHL32] = true,    [OP_USHR32] = true,  [OP_AND64] = true,
        [OP_OR64] = true,  [OP_SHL64] = true, [OP_USHR64] = true,   [OP_PERMUTE] = true, [OP_PACK] = true,
        [OP_LOW] = true,   [OP_HIGH] = true,  [OP_SELECT32] = true, [OP_SELECT64] = true};
    return ir_is_result(value) && isa_has(value->def->op, ISA_ARITHMETIC) && !only_moves_bits[value->def->op];
}

// Compilers copy structs as integers, padding and all, and PTX does not say which stores do. So one that may
// is allowed unset bytes, which are then reported only where they are used.
static bool may_copy_padding(const PtxLowering *l, const Access *access, IrValue *const *values) {
    const IsaSignature *signature = l->b->function->signature;
    bool may_reach_structs = l->uses_untyped_global;
    for (uint32_t i = 0; i < signature->param_count; i++)
        may_reach_structs |=
            signature->params[i].kind == ISA_PARAM_BUFFER && !signature->params[i].layout.field_count;
    bool moves_any = false;
    for (uint32_t i = 0; i < access->count; i++)
        moves_any |= !is_computed(values[i]);
    return l->path && !ptx_is_float(access->type) && moves_any && may_reach_structs;
}

static void lower_store(PtxLowering *l) {
    Access access = take_access(l, ISA_RELEASE);
    IrValue *values[MAX_ELEMENTS];
    IrBlock *after = begin_guard(l, &access);
    BuildPointer to = pointer_for(l, 0, &access);
    if (access.space == ISA_CONSTANT || ptx_kernel_param_index(l, ptx_operand(l, 0)->parts->symbol) >= 0)
        ptx_fail(l, "constant memory and a kernel's parameters cannot be written");
    ptx_read_vector(l, ptx_operand(l, 1), access.type, access.count, values);
    const IrInstr *mark = l->b->block->last;
    bool is_copy =
        access.space != ISA_LOCAL && access.space != ISA_PRIVATE && may_copy_padding(l, &access, values);
    to.flags |= is_copy ? build_copy_flag(l->b) : 0;
    transfer(l, &access, to, ISA_ATOMIC_STORE, values);
    for (IrInstr *instr = l->b->block->last; instr != mark; instr = instr->prev)
        instr->spare_bytes = instr->flags & ISA_COPY ? (uint32_t)low_bits(ISA_MAX_ACCESS_BYTES) : 0;
    ptx_guard_accesses(l, mark);
    if (after)
        build_end_if(l->b, after);
}

static IsaSpace take_named_space(PtxLowering *l) {
    IsaSpace space = ptx_take_space(l);
    if (space == ISA_GENERIC)
        ptx_refuse(l);
    return space;
}

static void lower_convert_address(PtxLowering *l) {
    bool to_space = ptx_take(l, "to");
    IsaSpace space = take_named_space(l);
    IrValue *address = ptx_source(l, 1, PTX_U64);
    const IrInstr *pack = ir_made_by(address, OP_PACK);
    bool is_short = space == ISA_LOCAL || (space == ISA_PRIVATE && pack && ir_equals(pack->src[1], 0));
    if (to_space && space == ISA_LOCAL)
        address = ir_resize(l->b, build_to_window(l->b, address), IR_WIDE);
    else if (!to_space && is_short)
        address = build_from_window(l->b, ir_unary(l->b, OP_LOW, address), space);
    ptx_result(l, PTX_U64, address);
}

static void lower_is_space(PtxLowering *l) {
    IsaSpace space = take_named_space(l);
    ptx_result(l, PTX_PRED,
               ir_with(l->b, OP_EQ32, build_pointer_space(l->b, ptx_source(l, 1, PTX_U64)), space));
}

// In a cluster of one block, every address is the block's own, and its rank is 0. `variant` tells mapa.
static void lower_cluster_address(PtxLowering *l) {
    ptx_take(l, "shared::cluster");
    if (l->row->variant)
        ptx_result(l, l->type, ptx_source(l, 1, l->type));
    else
        ptx_result(l, PTX_U32, ir_word(l->b, 0));
}

const PtxRow ptx_memory_rows[] = {
    {"mov", lower_move, PTX_VALUE_TYPES | PTX_SET(PRED) | PTX_SET(B128), 2, 2, PTX_SIMPLE, 0},
    {"ld", lower_load, MEMORY_TYPES, 2, 3, PTX_GUARDED, 0},
    {"ldu", lower_load, MEMORY_TYPES, 2, 2, PTX_GUARDED, 0},
    {"st", lower_store, MEMORY_TYPES, 2, 3, PTX_GUARDED, 0},
    {"st.async", NULL, 0, 0, 0, 0, 0},
    {"cvta", lower_convert_address, PTX_SET(U64), 2, 2, PTX_PURE, 0},
    {"isspacep", lower_is_space, 0, 2, 2, PTX_PURE, 0},
    {"mapa", lower_cluster_address, PTX_SET(U32) | PTX_SET(U64), 3, 3, PTX_PURE, 1},
    {"getctarank", lower_cluster_address, PTX_SET(U32) | PTX_SET(U64), 2, 2, PTX_PURE, 0},
    {0},
};
