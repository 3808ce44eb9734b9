// Tells a long loop from an endless one, so that the default budget need not stop it.
//
// Once a group has run for a while, it goes on with a copy of the instructions in which every ISA_LOOP_TEST
// is followed. For one lane of each warp, this keeps the distance that the test's operands must still travel
// for its outcome to change. The loop is getting on when that distance keeps falling below its least so far,
// at a rate that will bring it to zero without stepping past the bound, and within a time that anyone would
// wait. Each such step renews the group's budget. The values are taken as they come, so it does not
// matter what the counter's type is, or whether it or its bound lives in memory.
//
// The least distances of an inner loop are forgotten only when the loop around it gets on. So the distances
// of a nest, read from the outside in, only ever fall, and no endless loop can renew its budget for ever.
#include <math.h>
#include <stdlib.h>

#include "isa/loops.h"
#include "isa/semantics.h"
#include "sim/exec/ops.h"

enum {
    STEADY_PASSES = 3,     // in a row at a new least distance, before a loop that fell back counts again
    RENEWAL_DIVISOR = 256, // an innermost loop that does not spin is judged once in this share of the budget
    FAULTLESS_DIVISOR = 16 // a loop that runs off its buffer is not getting on: this share must have no fault
};
// A bound further off than this is a mistake, such as an unsigned `n - 1` where n is 0.
#define MAX_PASSES_LEFT 0x1p31L
#define MAX_INSTRUCTIONS_LEFT 0x1p36L

typedef long double Number; // holds every 64-bit integer, and every float, exactly

typedef struct {
    uint32_t header;
    uint32_t inner_count; // the tests of the loops within its own
    const uint32_t *inner;
} Test;

struct ExecLoopTests {
    Arena arena;
    ExecOp *ops;
    uint32_t *numbers; // by instruction
    LIST(Test) tests;
};

// One lane at one test: its operands when the distance was least.
typedef struct {
    Number a, b, distance;
    uint64_t step;
    uint32_t steady_passes;
} Sample;

struct ExecSamples {
    uint64_t lanes; // that have a sample
    Sample of_lane[];
};

static Number operand(const ExecWarp *warp, const ExecOp *op, uint32_t index, unsigned lane) {
    uint32_t low = exec_slot(warp, op->src[index][0])[lane], high = exec_slot(warp, op->src[index][1])[lane];
    switch (isa_ops[op->instr->op].operands[index]) {
    case ISA_F32: return isa_unpack_F32(low, high);
    case ISA_F64: return isa_unpack_F64(low, high);
    case ISA_S32: return (int32_t)low;
    case ISA_S64: return isa_unpack_S64(low, high);
    case ISA_U32: return low;
    default: return isa_unpack_U64(low, high);
    }
}

static bool tests_equality(IsaOp op) {
    return op == OP_EQ32 || op == OP_NE32 || op == OP_EQ64 || op == OP_NE64;
}

// How many values an integer type has; 0 for a float.
static Number range_of(IsaType type) {
    return type == ISA_F32 || type == ISA_F64 ? 0 : isa_is_wide(type) ? 0x1p64L : 0x1p32L;
}

// As in `for (size_t i = n - 1; i < n; i--)`, which ends when the counter wraps.
static bool counts_down_to_wrap(IsaOp op, const Sample *last, Number a, Number b) {
    return (op == OP_ULT32 || op == OP_ULT64) && a < b && a < last->a && b == last->b;
}

static Number distance_of(IsaOp op, const Sample *last, Number a, Number b) {
    Number apart = fabsl(a - b), range = range_of(isa_ops[op].operands[0]);
    if (tests_equality(op))
        return MIN(apart, range - apart);
    if (counts_down_to_wrap(op, last, a, b))
        return a + 1;
    bool is_strict = op == OP_ULT32 || op == OP_SLT32 || op == OP_ULT64 || op == OP_SLT64;
    bool must_cross = range && (is_strict ? a >= b : a <= b);
    return apart + must_cross;
}

// An integer may wrap on the way, and a float grow too coarse for its step.
static bool can_travel(IsaType type, Number from, Number step, Number passes) {
    Number end = from + passes * step, range = range_of(type);
    if (type == ISA_F32)
        return step == 0 || (float)(end - step) + (float)step != (float)(end - step);
    Number least = type == ISA_S32 || type == ISA_S64 ? -range / 2 : 0;
    return !range || (end >= least && end < least + range);
}

// Whether the test's outcome will change if the loop goes on as it did from one sample to the next.
static bool will_arrive(IsaOp op, const Sample *last, const Sample *now) {
    Number stride = last->distance - now->distance, passes = ceill(now->distance / stride);
    if (passes >= MAX_PASSES_LEFT || passes * (Number)(now->step - last->step) >= MAX_INSTRUCTIONS_LEFT)
        return false;
    if (tests_equality(op))
        return passes * stride == now->distance;
    IsaType type = isa_ops[op].operands[0];
    return counts_down_to_wrap(op, last, now->a, now->b) ||
           (can_travel(type, now->a, now->a - last->a, passes) &&
            can_travel(type, now->b, now->b - last->b, passes));
}

static void forget_inner_loops(const Test *test, ExecSamples *const *samples) {
    for (uint32_t i = 0; i < test->inner_count; i++) {
        if (samples[test->inner[i]])
            samples[test->inner[i]]->lanes = 0;
    }
}

static void follow_test(ExecWarp *warp, const ExecOp *op, unsigned lane) {
    ExecGroup *group = warp->group;
    const ExecLoopTests *all = warp->machine->loop_tests;
    uint32_t number = all->numbers[op->pc];
    const Test *test = &all->tests.items[number];
    ExecSamples **samples = group->samples + (size_t)warp->index * all->tests.count;
    if (!samples[number])
        samples[number] =
            alloc_zeroed(1, sizeof(ExecSamples) + warp->machine->launch.warp_size * sizeof(Sample));
    Sample *last = &samples[number]->of_lane[lane];
    Sample now = {operand(warp, op, 0, lane), operand(warp, op, 1, lane), INFINITY, warp->steps,
                  STEADY_PASSES};
    if (!(samples[number]->lanes >> lane & 1)) {
        samples[number]->lanes |= UINT64_C(1) << lane;
        *last = now;
        forget_inner_loops(test, samples);
        return;
    }
    now.distance = distance_of(op->instr->op, last, now.a, now.b);
    if (!(now.distance < last->distance)) {
        last->steady_passes = now.distance == last->distance ? last->steady_passes : 0;
        return;
    }
    now.steady_passes = MIN(last->steady_passes + 1, STEADY_PASSES);
    uint64_t budget = warp->machine->launch.instruction_budget;
    bool is_due =
        test->inner_count || warp->frame->spin_count || exec_effort_used(group) > budget / RENEWAL_DIVISOR;
    if (isinf(last->distance)) {
        forget_inner_loops(test, samples);
    } else if (is_due && now.steady_passes == STEADY_PASSES && will_arrive(op->instr->op, last, &now)) {
        forget_inner_loops(test, samples);
        if (!group->effort_at_fault || group->effort - group->effort_at_fault > budget / FAULTLESS_DIVISOR)
            group->effort_at_renewal = group->effort;
    }
    *last = now;
}

static void run_test(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    follow_test(warp, op, lowest_bit(mask));
    const ExecOp *original = &warp->machine->ops[op->pc];
    original->run(warp, original, mask);
}

static void find_inner_tests(ExecLoopTests *all, const LoopPlace *loops, Test *test) {
    LIST(uint32_t) inner = {0};
    for (uint32_t i = 0; i < all->tests.count; i++) {
        uint32_t header = all->tests.items[i].header;
        if (header != test->header && loops_contain(loops, test->header, header))
            LIST_PUSH(&all->arena, inner, i);
    }
    test->inner = inner.items;
    test->inner_count = inner.count;
}

static ExecLoopTests *find_tests(const ExecMachine *machine) {
    const IsaProgram *program = machine->launch.program;
    ExecLoopTests *all = alloc_zeroed(1, sizeof *all);
    const LoopPlace *loops = loops_find(program, &all->arena);
    all->ops = arena_copy(&all->arena, machine->ops, program->instr_count, sizeof(ExecOp));
    all->numbers = ARENA_NEW(&all->arena, uint32_t, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        if (!(program->instrs[pc].flags & ISA_LOOP_TEST) || loops[pc].header == ISA_NOWHERE)
            continue;
        all->ops[pc].run = run_test;
        all->numbers[pc] = all->tests.count;
        LIST_PUSH(&all->arena, all->tests, (Test){.header = loops[pc].header});
    }
    LIST_EACH (test, all->tests)
        find_inner_tests(all, loops, test);
    return all;
}

void exec_release_loop_tests(ExecLoopTests *tests) {
    if (tests)
        arena_release(&tests->arena);
    free(tests);
}

static size_t samples_count(const ExecMachine *machine) {
    return (size_t)machine->warps_per_group * machine->loop_tests->tests.count;
}

// Few launches get this far, so the first group that does finds the tests. Another may be doing so too.
void exec_follow_loops(ExecGroup *group) {
    ExecMachine *machine = group->machine;
    if (group->samples || !machine->launch.renews_budget)
        return;
    if (!machine->loop_tests) {
        ExecLoopTests *none = NULL, *found = find_tests(machine);
        if (!atomic_compare_exchange_strong(&machine->loop_tests, &none, found))
            exec_release_loop_tests(found);
    }
    group->samples = alloc_zeroed(samples_count(machine) + 1, sizeof(ExecSamples *));
    group->ops = machine->loop_tests->ops;
    group->effort_at_renewal = group->effort; // its loops have had no chance to show progress
}

void exec_release_samples(ExecGroup *group) {
    for (size_t i = 0; group->samples && i < samples_count(group->machine); i++)
        free(group->samples[i]);
    free(group->samples);
    group->samples = NULL;
}
