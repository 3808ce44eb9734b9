// Asynchronous copies, mbarrier objects, and barriers with a count of threads. Both kinds of barrier are
// words of shared memory (isa/arrival.h): an arrival is an atomic that releases, and a test one that
// acquires.
#include "frontend/ptx/lower.h"
#include "isa/arrival.h"

enum {
    WARP_LANES = 32,
    BARRIER_BYTES = 8,
    NAMED_BARRIERS = 16,
    WORD_BYTES = 4,
    ELECTION = 1 << 16, // a sync_function that no vote has
    ORDERS_ALL = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL,
};

static const IsaField words[] = {{0, WORD_BYTES, ISA_INTEGER},
                                 {4, WORD_BYTES, ISA_INTEGER},
                                 {8, WORD_BYTES, ISA_INTEGER},
                                 {12, WORD_BYTES, ISA_INTEGER}};

typedef struct {
    BuildPointer to, from;
    uint32_t word_count;
} Copy;

// Either guard may be NULL.
static IrValue *both(IrBuilder *b, IrValue *guard, IrValue *other) {
    return guard && other ? ir_binary(b, OP_AND32, guard, other) : guard ? guard : other;
}

static void guard_last(IrBuilder *b, IrValue *guard) {
    b->block->last->src[ISA_SRC_GUARD] = guard;
}

// Lanes that store but do not load write zeros.
static void copy_whole(IrBuilder *b, const Copy *copy, IrValue *loads, IrValue *stores) {
    IrValue *values[COUNT_OF(words)];
    build_load(b, copy->from, words, copy->word_count, values);
    guard_last(b, loads);
    build_store(b, copy->to, words, copy->word_count, values);
    guard_last(b, stores);
}

// The source may end right after its bytes, so they are read one by one.
static void copy_part(IrBuilder *b, const Copy *copy, IrValue *source_bytes) {
    IrValue *values[COUNT_OF(words)] = {0};
    for (uint32_t at = 0; at + 1 < copy->word_count * WORD_BYTES; at++) {
        IrValue *byte, *is_given = ir_binary(b, OP_ULT32, ir_word(b, at), source_bytes);
        build_load(b, copy->from, &(IsaField){at, 1, ISA_INTEGER}, 1, &byte);
        guard_last(b, is_given);
        values[at / WORD_BYTES] =
            ir_deposit_bytes(b, values[at / WORD_BYTES], IR_WORD, at % WORD_BYTES, byte);
    }
    build_store(b, copy->to, words, copy->word_count, values);
}

static void copy_with_size(IrBuilder *b, const Copy *copy, IrValue *guard, IrValue *source_bytes) {
    uint32_t size_bytes = copy->word_count * WORD_BYTES;
    IrValue *is_whole = ir_binary(b, OP_ULE32, ir_word(b, size_bytes), source_bytes);
    IrValue *is_part = ir_with(b, OP_ULT32, ir_with(b, OP_SUB32, source_bytes, 1), size_bytes - 1);
    IrValue *loads = both(b, guard, is_whole);
    copy_whole(b, copy, loads, both(b, guard, ir_not(b, is_part)));
    IrBlock *after = build_begin_if(b, both(b, guard, is_part));
    copy_part(b, copy, source_bytes);
    build_end_if(b, after);
}

static bool is_predicate(const PtxOperand *operand) {
    return operand->symbol && operand->symbol->kind == PTX_REGISTER && operand->symbol->type == PTX_PRED;
}

static void lower_copy(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool skips_l1 = ptx_take_one(l, "ca cg") == 1;
    IsaSpace to_space = ptx_take_space(l);
    if (to_space != ISA_LOCAL || ptx_take_space(l) != ISA_GLOBAL)
        ptx_refuse(l);
    uint32_t hint_count = ptx_take_cache_hints(l);
    bool has_source_size = l->statement->operand_count > 3 + hint_count;
    ptx_require_operands(l, 3 + has_source_size + hint_count);
    uint32_t size_bytes = (uint32_t)ptx_constant(l, 2, UINT32_MAX);
    if (size_bytes != 16 && (skips_l1 || (size_bytes != 4 && size_bytes != 8)))
        ptx_fail(l, "'%s' copies %s bytes, not %u", l->statement->opcode, skips_l1 ? "16" : "4, 8 or 16",
                 size_bytes);
    Copy copy = {.to = ptx_pointer(l, ptx_operand(l, 0), ISA_LOCAL, size_bytes),
                 .word_count = size_bytes / WORD_BYTES};
    copy.from = ptx_pointer(l, ptx_operand(l, 1), ISA_GLOBAL, size_bytes);
    copy.to.flags = copy.from.flags = ISA_DEFERRED;
    if (!has_source_size)
        copy_whole(b, &copy, l->guard, l->guard);
    else if (is_predicate(ptx_operand(l, 3)))
        copy_whole(b, &copy, both(b, l->guard, ir_not(b, ptx_source(l, 3, PTX_PRED))), l->guard);
    else
        copy_with_size(b, &copy, l->guard, ptx_source(l, 3, PTX_U32));
}

static void lower_commit(PtxLowering *l) {
    ir_append(l->b, OP_COPY_COMMIT, 0);
}

// `variant` tells wait_all, which commits first, from wait_group.
static void lower_wait(PtxLowering *l) {
    if (l->row->variant)
        lower_commit(l);
    IrValue *spared = ir_word(l->b, l->row->variant ? 0 : (uint32_t)ptx_constant(l, 0, UINT32_MAX));
    ir_append(l->b, OP_COPY_WAIT, 1)->src[0] = spared;
}

// ---- mbarrier

static BuildPointer take_barrier(PtxLowering *l, uint32_t index) {
    IsaSpace space = ptx_take_space(l);
    if (space != ISA_LOCAL && space != ISA_GENERIC)
        ptx_refuse(l);
    return ptx_pointer(l, ptx_operand(l, index), space, BARRIER_BYTES);
}

// `direction` is ISA_ACQUIRE or ISA_RELEASE, which it has unless it is .relaxed.
static IsaSync take_order(PtxLowering *l, unsigned direction) {
    bool is_relaxed = ptx_take_any(l, direction == ISA_ACQUIRE ? "acquire relaxed" : "release relaxed") == 1;
    bool is_wide = ptx_take_any(l, "cta cluster gpu") == 2;
    return (IsaSync){.memory_scope = is_wide ? ISA_SCOPE_DEVICE : ISA_SCOPE_GROUP,
                     .semantics = (uint8_t)(is_relaxed ? 0 : direction | ORDERS_ALL)};
}

static IrValue *field(IrBuilder *b, IrValue *count, unsigned shift) {
    IrValue *wide = ir_resize(b, ir_with(b, OP_AND32, count, ISA_ARRIVAL_MASK), IR_WIDE);
    return ir_binary(b, OP_SHL64, wide, ir_word(b, shift));
}

static IrValue *phase_of(IrBuilder *b, IrValue *state) {
    return ir_with(b, OP_USHR32, ir_unary(b, OP_HIGH, state), ISA_PHASE_SHIFT - 32);
}

static IrValue *arrive(IrBuilder *b, BuildPointer barrier, IsaSync sync, IrValue *arrival) {
    return build_atomic(b, ISA_ATOMIC_ARRIVE, barrier, BARRIER_BYTES, sync, arrival, NULL);
}

static void lower_init(PtxLowering *l) {
    BuildPointer barrier = take_barrier(l, 0);
    build_store_bits(l->b, barrier, BARRIER_BYTES,
                     field(l->b, ptx_source(l, 1, PTX_U32), ISA_EXPECTED_SHIFT));
}

static void lower_invalidate(PtxLowering *l) {
    BuildPointer barrier = take_barrier(l, 0);
    build_store_bits(l->b, barrier, BARRIER_BYTES, ir_undefined(l->b, IR_WIDE, NULL));
}

// `variant` is the place of the count in the arrival.
static void lower_arrive(PtxLowering *l) {
    IrBuilder *b = l->b;
    IsaSync sync = take_order(l, ISA_RELEASE);
    ptx_take(l, "noComplete");
    BuildPointer barrier = take_barrier(l, 1);
    IrValue *count = l->statement->operand_count > 2 ? ptx_source(l, 2, PTX_U32) : ir_word(b, 1);
    ptx_result(l, PTX_B64, arrive(b, barrier, sync, field(b, count, (unsigned)l->row->variant)));
}

// The copies have happened by now. Without .noinc the arrival makes up for itself, and so counts for nothing.
static void lower_arrive_after_copies(PtxLowering *l) {
    IrValue *count = ir_wide(l->b, ptx_take(l, "noinc"));
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_RELEASE | ORDERS_ALL};
    arrive(l->b, take_barrier(l, 0), sync, count)->def->flags |= ISA_DEFERRED;
}

// try_wait may give up at any time, so it too only tests.
static void lower_test(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool has_parity = ptx_take(l, "parity");
    IsaSync sync = take_order(l, ISA_ACQUIRE);
    BuildPointer barrier = take_barrier(l, 1);
    IrValue *awaited = has_parity ? ptx_source(l, 2, PTX_U32) : phase_of(b, ptx_source(l, 2, PTX_B64));
    IrValue *state = build_atomic(b, ISA_ATOMIC_LOAD, barrier, BARRIER_BYTES, sync, NULL, NULL);
    state->def->flags |= ISA_DEFERRED;
    IrValue *change = ir_binary(b, OP_XOR32, phase_of(b, state), awaited);
    ptx_result(l, PTX_PRED, ir_with(b, OP_NE32, ir_with(b, OP_AND32, change, 1), 0));
}

// ---- bar.sync and bar.arrive with a count

static BuildPointer named_barrier(IrBuilder *b, IrValue *number) {
    if (!b->function->named_barriers)
        b->function->named_barriers =
            ir_add_variable(b->function, (IsaVariable){.name = "named barriers",
                                                       .space = ISA_LOCAL,
                                                       .element = {.size_bytes = BARRIER_BYTES},
                                                       .size_bytes = NAMED_BARRIERS * BARRIER_BYTES,
                                                       .starts_zeroed = true});
    IrValue *first = ir_address(b->function, b->function->named_barriers, 0);
    return (BuildPointer){build_advance(b, first, ir_resize(b, number, IR_WIDE), BARRIER_BYTES), ISA_LOCAL,
                          BARRIER_BYTES, 0};
}

static void wait_for_next_phase(IrBuilder *b, BuildPointer barrier, IrValue *phase) {
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_ACQUIRE | ORDERS_ALL};
    IrBlock *poll = ir_add_block(b->function), *after = ir_add_block(b->function);
    ir_jump(b, poll);
    ir_enter_block(b, poll);
    IrValue *state = build_atomic(b, ISA_ATOMIC_LOAD, barrier, BARRIER_BYTES, sync, NULL, NULL);
    ir_branch(b, ir_binary(b, OP_EQ32, phase_of(b, state), phase), poll, after);
    ir_enter_block(b, after);
}

// A warp counts as 32 threads however many it has left. Its lanes meet, and the first acts for them all.
void ptx_build_counted_barrier(PtxLowering *l, bool waits) {
    IrBuilder *b = l->b;
    uint32_t warp_size = b->function->target.warp_size;
    IrValue *number = ptx_source(l, 0, PTX_U32), *count = ptx_source(l, 1, PTX_U32),
            *all = ir_word(b, UINT32_MAX);
    if (warp_size && warp_size < WARP_LANES)
        ptx_fail(l, "'%s' with a count needs warps of %d lanes, and this GPU's have %u", l->statement->opcode,
                 WARP_LANES, warp_size);
    if (ir_is_constant(number) && number->bits >= NAMED_BARRIERS)
        ptx_fail(l, "a block has the barriers 0 to %d", NAMED_BARRIERS - 1);
    if (ir_is_constant(count) && (!count->bits || count->bits % WARP_LANES))
        ptx_fail(l, "the count of threads of '%s' must be a multiple of %d", l->statement->opcode,
                 WARP_LANES);
    build_sync_lanes(b, all, true);
    IrValue *lanes = build_ballot_sync(b, all, ir_constant(b->function, IR_BOOL, 1), ELECTION);
    IrValue *first = build_lowest_lane(b, ir_resize(b, lanes, IR_WIDE));
    IrBlock *after = build_begin_if(b, ir_binary(b, OP_EQ32, ptx_lane(b), first));
    BuildPointer barrier = named_barrier(b, number);
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_RELEASE | ORDERS_ALL};
    IrValue *state =
        arrive(b, barrier, sync, ir_with(b, OP_OR64, field(b, count, ISA_EXPECTED_SHIFT), WARP_LANES));
    if (waits)
        wait_for_next_phase(b, barrier, phase_of(b, state));
    build_end_if(b, after);
    if (waits)
        build_sync_lanes(b, all, true);
}

const PtxRow ptx_async_rows[] = {
    {"cp.async", lower_copy, 0, 3, 5, PTX_GUARDED, 0},
    {"cp.async.commit_group", lower_commit, 0, 0, 0, 0, 0},
    {"cp.async.wait_group", lower_wait, 0, 1, 1, 0, 0},
    {"cp.async.wait_all", lower_wait, 0, 0, 0, 0, 1},
    {"cp.async.mbarrier.arrive", lower_arrive_after_copies, PTX_SET(B64), 1, 1, 0, 0},
    {"cp.async.bulk", NULL, 0, 0, 0, 0, 0},
    {"mbarrier.init", lower_init, PTX_SET(B64), 2, 2, 0, 0},
    {"mbarrier.inval", lower_invalidate, PTX_SET(B64), 1, 1, 0, 0},
    {"mbarrier.arrive", lower_arrive, PTX_SET(B64), 2, 3, 0, 0},
    {"mbarrier.arrive_drop", lower_arrive, PTX_SET(B64), 2, 3, 0, ISA_DROPPED_SHIFT},
    {"mbarrier.test_wait", lower_test, PTX_SET(B64), 3, 3, 0, 0},
    {"mbarrier.try_wait", lower_test, PTX_SET(B64), 3, 4, 0, 0},
    {0},
};
