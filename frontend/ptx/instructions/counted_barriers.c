// bar.sync, bar.arrive and bar.red with a count of threads. Each of a block's 16 barriers is a word of shared
// memory, as an mbarrier is. A warp counts as 32 threads however many it has left. Its lanes meet, and the
// first acts for them all.
#include "frontend/ptx/lower.h"
#include "isa/arrival.h"

enum {
    WARP_LANES = 32,
    BARRIER_BYTES = 8,
    SUM_BYTES = 4,
    NAMED_BARRIERS = 16,
    ELECTION = 1 << 16, // a sync_function that no vote has
    ORDERS_ALL = ISA_ORDERS_LOCAL | ISA_ORDERS_GLOBAL,
};

typedef struct {
    IrValue *number, *count;
    IrBlock *after;
} Meeting;

// The barrier's element of an array, which is made at its first use.
static BuildPointer element_of(IrBuilder *b, IrVariable **array, const char *name, uint32_t size_bytes,
                               IrValue *number) {
    if (!*array)
        *array = ir_add_variable(b->function, (IsaVariable){.name = name,
                                                            .space = ISA_LOCAL,
                                                            .element = {.size_bytes = size_bytes},
                                                            .size_bytes = NAMED_BARRIERS * size_bytes,
                                                            .starts_zeroed = true,
                                                            .is_reserved = true});
    IrValue *first = ir_address(b->function, *array, 0);
    return (BuildPointer){build_advance(b, first, ir_resize(b, number, IR_WIDE), size_bytes), ISA_LOCAL,
                          size_bytes, 0};
}

static IrValue *all_lanes(IrBuilder *b) {
    return ir_word(b, UINT32_MAX);
}

// What is built next runs in the warp's first lane, up to `after`.
static Meeting begin_meeting(PtxLowering *l, uint32_t first) {
    IrBuilder *b = l->b;
    uint32_t warp_size = b->function->target.warp_size;
    Meeting meeting = {.number = ptx_source(l, first, PTX_U32)};
    meeting.count = ptx_source(l, first + 1, PTX_U32);
    ptx_take(l, "aligned");
    if (warp_size && warp_size < WARP_LANES)
        ptx_fail(l, "'%s' with a count needs warps of %d lanes, and this GPU's have %u", l->statement->opcode,
                 WARP_LANES, warp_size);
    if (ir_is_constant(meeting.number) && meeting.number->bits >= NAMED_BARRIERS)
        ptx_fail(l, "a block has the barriers 0 to %d", NAMED_BARRIERS - 1);
    if (ir_is_constant(meeting.count) && (!meeting.count->bits || meeting.count->bits % WARP_LANES))
        ptx_fail(l, "the count of threads of '%s' must be a multiple of %d", l->statement->opcode,
                 WARP_LANES);
    build_sync_lanes(b, all_lanes(b), true);
    IrValue *lanes = build_ballot_sync(b, all_lanes(b), ir_constant(b->function, IR_BOOL, 1), ELECTION);
    IrValue *first_lane = build_lowest_lane(b, ir_resize(b, lanes, IR_WIDE));
    meeting.after = build_begin_if(b, ir_binary(b, OP_EQ32, ptx_lane(b), first_lane));
    return meeting;
}

static void wait_for_next_phase(IrBuilder *b, BuildPointer barrier, IrValue *phase) {
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_ACQUIRE | ORDERS_ALL};
    IrBlock *poll = ir_add_block(b->function), *after = ir_add_block(b->function);
    ir_jump(b, poll);
    ir_enter_block(b, poll);
    IrValue *state = build_atomic(b, ISA_ATOMIC_LOAD, barrier, BARRIER_BYTES, sync, NULL, NULL);
    ir_branch(b, ir_binary(b, OP_EQ32, ptx_barrier_phase(b, state), phase), poll, after);
    ir_enter_block(b, after);
}

static void arrive(IrBuilder *b, const Meeting *meeting, bool waits) {
    BuildPointer barrier =
        element_of(b, &b->function->named_barriers, "named barriers", BARRIER_BYTES, meeting->number);
    IsaSync sync = {.memory_scope = ISA_SCOPE_GROUP, .semantics = ISA_RELEASE | ORDERS_ALL};
    IrValue *arrival =
        ir_with(b, OP_OR64, ptx_arrival_field(b, meeting->count, ISA_EXPECTED_SHIFT), WARP_LANES);
    IrValue *state = build_atomic(b, ISA_ATOMIC_ARRIVE, barrier, BARRIER_BYTES, sync, arrival, NULL);
    if (waits)
        wait_for_next_phase(b, barrier, ptx_barrier_phase(b, state));
}

void ptx_build_counted_barrier(PtxLowering *l, uint32_t first, bool waits) {
    Meeting meeting = begin_meeting(l, first);
    arrive(l->b, &meeting, waits);
    build_end_if(l->b, meeting.after);
    if (waits)
        build_sync_lanes(l->b, all_lanes(l->b), true);
}

// The warps add their votes, read the sum, and take their votes back, with a phase of the barrier after each
// step. So the sum is zero again for whichever warps come next.
IrValue *ptx_count_at_barrier(PtxLowering *l, IrValue *vote) {
    IrBuilder *b = l->b;
    IsaSync relaxed = {.memory_scope = ISA_SCOPE_GROUP};
    IrValue *votes = IR1(b, POPCOUNT, build_ballot_sync(b, all_lanes(b), vote, ELECTION));
    IrVariable *total = ir_temporary(b->function, IR_WORD);
    ir_write_temporary(b, total, ir_word(b, 0));
    Meeting meeting = begin_meeting(l, 1);
    BuildPointer sum = element_of(b, &l->barrier_sums, "sums of named barriers", SUM_BYTES, meeting.number);
    build_atomic(b, ISA_ATOMIC_ADD, sum, SUM_BYTES, relaxed, votes, NULL);
    arrive(b, &meeting, true);
    ir_write_temporary(b, total, build_atomic(b, ISA_ATOMIC_LOAD, sum, SUM_BYTES, relaxed, NULL, NULL));
    arrive(b, &meeting, true);
    build_atomic(b, ISA_ATOMIC_ADD, sum, SUM_BYTES, relaxed, IR2(b, SUB, ir_word(b, 0), votes), NULL);
    arrive(b, &meeting, true);
    build_end_if(b, meeting.after);
    build_sync_lanes(b, all_lanes(b), true);
    return build_reduce_sync(b, all_lanes(b), OP_ADD32, ir_read_temporary(b, total));
}
