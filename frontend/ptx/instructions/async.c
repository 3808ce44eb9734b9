// Asynchronous copies and mbarrier objects. An mbarrier is a word of shared memory (isa/arrival.h): an
// arrival is an atomic that releases, and a test one that acquires.
#include "frontend/ptx/lower.h"
#include "isa/arrival.h"

enum {
    BARRIER_BYTES = 8,
    WORD_BYTES = 4,
    BULK_BYTES = 16,
    ORDERS_ALL = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL,
};

static const IsaField words[] = {{0, WORD_BYTES, ISA_INTEGER},
                                 {4, WORD_BYTES, ISA_INTEGER},
                                 {8, WORD_BYTES, ISA_INTEGER},
                                 {12, WORD_BYTES, ISA_INTEGER}};

typedef struct {
    BuildPointer to, from;
    uint32_t word_count;
    bool skips_l1;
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
    b->block->last->access.skips_l1 = copy->skips_l1;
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
                 .word_count = size_bytes / WORD_BYTES,
                 .skips_l1 = skips_l1};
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

// `direction` is ISA_ACQUIRE, ISA_RELEASE or neither, which it has unless it is .relaxed.
static IsaSync take_order(PtxLowering *l, unsigned direction) {
    bool is_relaxed =
        ptx_take_any(l, direction == ISA_ACQUIRE ? "acquire relaxed" : "release relaxed") == 1 || !direction;
    bool is_wide = ptx_take_any(l, "cta cluster gpu") == 2;
    return (IsaSync){.memory_scope = is_wide ? ISA_SCOPE_DEVICE : ISA_SCOPE_GROUP,
                     .semantics = (uint8_t)(is_relaxed ? 0 : direction | ORDERS_ALL)};
}

IrValue *ptx_arrival_field(IrBuilder *b, IrValue *count, unsigned shift) {
    IrValue *wide = ir_resize(b, ir_with(b, OP_AND32, count, ISA_ARRIVAL_MASK), IR_WIDE);
    return ir_binary(b, OP_SHL64, wide, ir_word(b, shift));
}

IrValue *ptx_barrier_phase(IrBuilder *b, IrValue *state) {
    return ir_with(b, OP_USHR32, ir_unary(b, OP_HIGH, state), ISA_PHASE_SHIFT - 32);
}

static IrValue *arrive(IrBuilder *b, BuildPointer barrier, IsaSync sync, IrValue *arrival) {
    return build_atomic(b, ISA_ATOMIC_ARRIVE, barrier, BARRIER_BYTES, sync, arrival, NULL);
}

static void lower_init(PtxLowering *l) {
    BuildPointer barrier = take_barrier(l, 0);
    build_store_bits(l->b, barrier, BARRIER_BYTES,
                     ptx_arrival_field(l->b, ptx_source(l, 1, PTX_U32), ISA_EXPECTED_SHIFT));
}

// This is atomic, since libcu++ lets one lane do it with nothing but a vote after the others' arrivals.
static void lower_invalidate(PtxLowering *l) {
    build_atomic(l->b, ISA_ATOMIC_STORE, take_barrier(l, 0), BARRIER_BYTES,
                 (IsaSync){.memory_scope = ISA_SCOPE_GROUP}, ir_undefined(l->b, IR_WIDE, NULL), NULL);
}

// PTX calls a token opaque, but libcu++ makes up its own, with the phase's parity in the top bit.
static IrValue *token_of(IrBuilder *b, IrValue *state) {
    IrValue *parity = ir_binary(b, OP_SHL64, state, ir_word(b, 63 - ISA_PHASE_SHIFT));
    return ir_binary(b, OP_OR64, ir_with(b, OP_AND64, parity, UINT64_C(1) << 63),
                     ir_with(b, OP_AND64, state, INT64_MAX));
}

static IrValue *change_of_due(IrBuilder *b, IrValue *bytes, bool have_come) {
    IrValue *change = have_come ? IR2(b, SUB, ir_word(b, 0), bytes) : bytes;
    IrValue *wide = ir_resize(b, ir_with(b, OP_AND32, change, ISA_DUE_MASK), IR_WIDE);
    return ir_with(b, OP_OR64, ir_binary(b, OP_SHL64, wide, ir_word(b, ISA_DUE_SHIFT)), ISA_CHANGES_DUE);
}

// `variant` tells complete_tx from expect_tx.
static void lower_change_of_due(PtxLowering *l) {
    IsaSync sync = take_order(l, 0);
    arrive(l->b, take_barrier(l, 0), sync, change_of_due(l->b, ptx_source(l, 1, PTX_U32), l->row->variant));
}

// `variant` is the place of the count in the arrival.
static void lower_arrive(PtxLowering *l) {
    IrBuilder *b = l->b;
    IsaSync sync = take_order(l, ISA_RELEASE);
    ptx_take(l, "noComplete");
    BuildPointer barrier = take_barrier(l, 1);
    IrValue *count = l->statement->operand_count > 2 ? ptx_source(l, 2, PTX_U32) : ir_word(b, 1);
    if (ptx_take(l, "expect_tx")) {
        ptx_require_operands(l, 3);
        arrive(b, barrier, (IsaSync){.memory_scope = sync.memory_scope}, change_of_due(b, count, false));
        count = ir_word(b, 1);
    }
    ptx_result(l, PTX_B64,
               token_of(b, arrive(b, barrier, sync, ptx_arrival_field(b, count, (unsigned)l->row->variant))));
}

// How many arrivals were missing before the one that gave this state.
static void lower_pending_count(PtxLowering *l) {
    IrBuilder *b = l->b;
    IrValue *state = ptx_source(l, 1, PTX_B64);
    IrValue *missing = IR2(b, SUB, ir_binary(b, OP_USHR64, state, ir_word(b, ISA_EXPECTED_SHIFT)), state);
    ptx_result(l, PTX_U32, ir_with(b, OP_AND32, ir_unary(b, OP_LOW, missing), ISA_ARRIVAL_MASK));
}

// The copies have happened by now.
static void arrive_after_copies(IrBuilder *b, BuildPointer barrier, IrValue *arrival) {
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_RELEASE | ORDERS_ALL};
    arrive(b, barrier, sync, arrival)->def->flags |= ISA_DEFERRED;
}

// Without .noinc the arrival makes up for itself, and so counts for nothing.
static void lower_arrive_after_copies(PtxLowering *l) {
    IrValue *count = ir_wide(l->b, ptx_take(l, "noinc"));
    arrive_after_copies(l->b, take_barrier(l, 0), count);
}

// One thread's copy of any number of 16 bytes, from global to shared memory. Its barrier is told when they
// have come.
static void lower_bulk_copy(PtxLowering *l) {
    IrBuilder *b = l->b;
    IsaSpace to_space = ptx_take_space(l);
    if (to_space != ISA_LOCAL || ptx_take_space(l) != ISA_GLOBAL ||
        !ptx_take(l, "mbarrier::complete_tx::bytes") || ptx_take(l, "multicast::cluster"))
        ptx_refuse(l);
    ptx_require_operands(l, 4 + ptx_take_cache_hints(l));
    IrValue *size_bytes = ptx_source(l, 2, PTX_U32);
    Copy copy = {.to = ptx_pointer(l, ptx_operand(l, 0), ISA_LOCAL, BULK_BYTES),
                 .word_count = BULK_BYTES / WORD_BYTES,
                 .skips_l1 = true};
    copy.from = ptx_pointer(l, ptx_operand(l, 1), ISA_GLOBAL, BULK_BYTES);
    copy.to.flags = copy.from.flags = ISA_DEFERRED;
    IrBlock *after =
        build_begin_if(b, ir_with(b, OP_NE32, ir_with(b, OP_AND32, size_bytes, BULK_BYTES - 1), 0));
    build_trap(b, build_string(b, "the size of cp.async.bulk is a multiple of 16"));
    ptx_begin_unreachable(l);
    build_end_if(b, after);
    IrLoop loop = ir_begin_loop(b, ir_word(b, 0), size_bytes);
    copy.to.address = build_advance(b, copy.to.address, ir_resize(b, loop.index, IR_WIDE), 1);
    copy.from.address = build_advance(b, copy.from.address, ir_resize(b, loop.index, IR_WIDE), 1);
    copy_whole(b, &copy, NULL, NULL);
    ir_end_loop(b, &loop, ir_word(b, BULK_BYTES));
    arrive_after_copies(b, ptx_pointer(l, ptx_operand(l, 3), ISA_LOCAL, BARRIER_BYTES),
                        change_of_due(b, size_bytes, true));
}

// try_wait may give up at any time, so it too only tests.
static void lower_test(PtxLowering *l) {
    IrBuilder *b = l->b;
    bool has_parity = ptx_take(l, "parity");
    IsaSync sync = take_order(l, ISA_ACQUIRE);
    BuildPointer barrier = take_barrier(l, 1);
    IrValue *awaited = has_parity
                           ? ptx_source(l, 2, PTX_U32)
                           : ir_with(b, OP_USHR32, ir_unary(b, OP_HIGH, ptx_source(l, 2, PTX_B64)), 31);
    IrValue *state = build_atomic(b, ISA_ATOMIC_LOAD, barrier, BARRIER_BYTES, sync, NULL, NULL);
    state->def->flags |= ISA_DEFERRED;
    IrValue *change = ir_binary(b, OP_XOR32, ptx_barrier_phase(b, state), awaited);
    ptx_result(l, PTX_PRED, ir_with(b, OP_NE32, ir_with(b, OP_AND32, change, 1), 0));
}

const PtxRow ptx_async_rows[] = {
    {"cp.async", lower_copy, 0, 3, 5, PTX_GUARDED, 0},
    {"cp.async.commit_group", lower_commit, 0, 0, 0, 0, 0},
    {"cp.async.wait_group", lower_wait, 0, 1, 1, 0, 0},
    {"cp.async.wait_all", lower_wait, 0, 0, 0, 0, 1},
    {"cp.async.mbarrier.arrive", lower_arrive_after_copies, PTX_SET(B64), 1, 1, 0, 0},
    {"cp.async.bulk", lower_bulk_copy, 0, 0, 6, 0, 0},
    {"mbarrier.expect_tx", lower_change_of_due, PTX_SET(B64), 2, 2, 0, 0},
    {"mbarrier.complete_tx", lower_change_of_due, PTX_SET(B64), 2, 2, 0, 1},
    {"mbarrier.pending_count", lower_pending_count, PTX_SET(B64), 2, 2, PTX_PURE, 0},
    {"mbarrier.init", lower_init, PTX_SET(B64), 2, 2, 0, 0},
    {"mbarrier.inval", lower_invalidate, PTX_SET(B64), 1, 1, 0, 0},
    {"mbarrier.arrive", lower_arrive, PTX_SET(B64), 2, 3, 0, 0},
    {"mbarrier.arrive_drop", lower_arrive, PTX_SET(B64), 2, 3, 0, ISA_DROPPED_SHIFT},
    {"mbarrier.test_wait", lower_test, PTX_SET(B64), 3, 3, 0, 0},
    {"mbarrier.try_wait", lower_test, PTX_SET(B64), 3, 4, 0, 0},
    {0},
};
