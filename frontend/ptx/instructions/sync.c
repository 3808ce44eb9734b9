// Atomics, fences and barriers.
#include "frontend/ptx/lower.h"

enum {
    ORDERS_ALL = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL,
    BOTH_WAYS = ISA_ACQUIRE | ISA_RELEASE | ORDERS_ALL,
    ATOMIC_TYPES = PTX_BIT_TYPES | PTX_LARGE_INT_TYPES | PTX_FLOAT_TYPES | PTX_HALF_TYPES,
    MAX_ELEMENTS = 8,
};

// Without clusters, a block is its own.
IsaSync ptx_take_sync(PtxLowering *l, bool *is_strong) {
    static const uint8_t semantics[] = {
        0, 0, ISA_ACQUIRE | ORDERS_ALL, ISA_RELEASE | ORDERS_ALL, BOTH_WAYS, BOTH_WAYS};
    int order = ptx_take_any(l, "relaxed acquire release acq_rel sc"),
        scope = ptx_take_any(l, "cta cluster gpu sys gl");
    *is_strong = order >= 0;
    if (order < 0)
        ptx_take(l, "weak");
    return (IsaSync){.memory_scope = scope == 0 || scope == 1 ? ISA_SCOPE_GROUP : ISA_SCOPE_DEVICE,
                     .semantics = semantics[1 + order],
                     .includes_host = scope == 3};
}

static IsaAtomic take_atomic(PtxLowering *l) {
    static const IsaAtomic kinds[] = {ISA_ATOMIC_ADD,
                                      ISA_ATOMIC_AND,
                                      ISA_ATOMIC_OR,
                                      ISA_ATOMIC_XOR,
                                      ISA_ATOMIC_COMPARE_EXCHANGE,
                                      ISA_ATOMIC_EXCHANGE,
                                      ISA_ATOMIC_INCREMENT,
                                      ISA_ATOMIC_DECREMENT,
                                      ISA_ATOMIC_UMIN,
                                      ISA_ATOMIC_UMAX};
    IsaAtomic kind = kinds[ptx_take_one(l, "add and or xor cas exch inc dec min max")];
    if (ptx_is_signed(l->type))
        return kind == ISA_ATOMIC_UMIN ? ISA_ATOMIC_SMIN : kind == ISA_ATOMIC_UMAX ? ISA_ATOMIC_SMAX : kind;
    if (!ptx_is_float(l->type))
        return kind;
    if (kind != ISA_ATOMIC_ADD)
        ptx_refuse(l);
    if (PTX_FLOAT_TYPES >> l->type & 1)
        return ISA_ATOMIC_FADD;
    ptx_take(l, "noftz");
    return ptx_types[l->type].kind == ISA_BFLOAT ? ISA_ATOMIC_ADD_BF16X2 : ISA_ATOMIC_ADD_F16X2;
}

// `variant` tells whether it has a result. Each element of a vector is atomic on its own.
static void lower_atomic(PtxLowering *l) {
    IrBuilder *b = l->b;
    uint32_t first = (uint32_t)l->row->variant, count = ptx_take_vector(l),
             size_bytes = ptx_bits(l->type) / 8;
    IsaSync sync = ptx_take_sync(l, &(bool){false});
    IsaSpace space = ptx_take_space(l);
    IsaAtomic kind = take_atomic(l);
    bool compares = kind == ISA_ATOMIC_COMPARE_EXCHANGE;
    if (!build_has_atomic(kind, size_bytes) || space == ISA_CONSTANT || space == ISA_PRIVATE)
        ptx_refuse(l);
    ptx_require_operands(l, first + 2 + compares + ptx_take_cache_hints(l));
    IrValue *values[MAX_ELEMENTS], *expected = compares ? ptx_source(l, first + 1, l->type) : NULL;
    BuildPointer at = ptx_pointer(l, ptx_operand(l, first), space, size_bytes);
    ptx_read_vector(l, ptx_operand(l, first + 1 + compares), l->type, count, values);
    const IrInstr *mark = b->block->last;
    for (uint32_t i = 0; i < count; i++) {
        BuildPointer element = at;
        element.address = ir_with(b, OP_ADD64, at.address, (uint64_t)i * size_bytes);
        values[i] = build_atomic(b, kind, element, size_bytes, sync, values[i], expected);
    }
    ptx_guard_accesses(l, mark);
    if (first)
        ptx_write_vector(l, ptx_operand(l, 0), l->type, count, values);
}

static void lower_fence(PtxLowering *l) {
    IsaSync sync = ptx_take_sync(l, &(bool){false});
    sync.semantics = sync.semantics ? sync.semantics : BOTH_WAYS;
    build_fence(l->b, sync);
}

// A barrier that all of a block reach. Threads may come to it at different instructions, except that an
// aligned barrier 0 is what __syncthreads becomes, which they may not.
static void build_block_barrier(PtxLowering *l, uint32_t number_index) {
    bool is_aligned = ptx_take(l, "aligned") || l->row->variant;
    IrValue *number = ptx_source(l, number_index, PTX_U32);
    build_barrier(l->b, (IsaSync){ISA_SCOPE_GROUP, ISA_SCOPE_GROUP, .semantics = BOTH_WAYS});
    if (ir_is_constant(number) && (number->bits || !is_aligned)) {
        l->b->block->last->flags |= ISA_NAMED;
        l->b->block->last->sync_function = (uint32_t)number->bits;
    }
}

static IrValue *count_in_block(PtxLowering *l, IrValue *vote) {
    ptx_require_operands(l, 3);
    build_block_barrier(l, 1);
    return build_sum_warps(l->b, IR1(l->b, POPCOUNT, build_ballot(l->b, vote)));
}

static void lower_reducing_barrier(PtxLowering *l) {
    enum { COUNT, ALL, ANY };
    IrBuilder *b = l->b;
    int operation = ptx_take_one(l, "popc and or");
    PtxType type = ptx_take_type(l, operation == COUNT ? PTX_SET(U32) : PTX_SET(PRED));
    IrValue *vote = ptx_source(l, l->statement->operand_count - 1, PTX_PRED);
    IrValue *count = (l->statement->operand_count == 4 ? ptx_count_at_barrier : count_in_block)(
        l, operation == ALL ? ir_not(b, vote) : vote);
    ptx_result(l, type,
               operation == COUNT ? count : ir_with(b, operation == ALL ? OP_EQ32 : OP_NE32, count, 0));
}

// `variant` tells whether it is aligned without saying so.
static void lower_barrier(PtxLowering *l) {
    enum { REDUCE, SYNC, ARRIVE };
    ptx_take(l, "cta");
    int kind = ptx_take_one(l, "red sync arrive");
    if (kind == REDUCE) {
        lower_reducing_barrier(l);
    } else if (kind == SYNC && l->statement->operand_count == 1) {
        build_block_barrier(l, 0);
    } else {
        ptx_require_operands(l, 2);
        ptx_build_counted_barrier(l, 0, kind == SYNC);
    }
}

static void lower_warp_barrier(PtxLowering *l) {
    build_sync_lanes(l->b, ptx_source(l, 0, PTX_B32), true);
}

const PtxRow ptx_sync_rows[] = {
    {"atom", lower_atomic, ATOMIC_TYPES, 3, 5, PTX_GUARDED, 1},
    {"red", lower_atomic, ATOMIC_TYPES, 2, 3, PTX_GUARDED, 0},
    {"red.async", NULL, 0, 0, 0, 0, 0},
    {"fence", lower_fence, 0, 0, 0, 0, 0},
    {"membar", lower_fence, 0, 0, 0, 0, 0},
    // There is one view of memory, so nothing lies between proxies.
    {"fence.proxy", ptx_lower_nothing, 0, 0, 2, PTX_PURE, 0},
    {"fence.mbarrier_init", ptx_lower_nothing, 0, 0, 0, PTX_PURE, 0}, // for the other blocks of a cluster
    {"membar.proxy", ptx_lower_nothing, 0, 0, 0, PTX_PURE, 0},
    {"bar", lower_barrier, 0, 1, 4, 0, 1},
    {"barrier", lower_barrier, 0, 1, 4, 0, 0},
    {"barrier.cluster", NULL, 0, 0, 0, 0, 0},
    {"bar.warp.sync", lower_warp_barrier, 0, 1, 1, PTX_NEEDS_WARP, 0},
    {0},
};
