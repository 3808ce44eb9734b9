// Notices that a result is undefined, that arithmetic which can reach an address or a loop's test overflows,
// or that a NaN is stored.
#include "sim/check/values/cause.h"

// The marks that flow from an instruction that computes floats. Each that may overflow has one of the rest.
enum { FROM_FLOATS = 1, FROM_NARROW_FLOATS = 2, FLOAT_MARKS = 3, OVERFLOW_MARK_COUNT = 62 };

typedef struct {
    const ExecMachine *machine;
    ValueSuspects *suspects;
    FlowMarks *own_marks;   // by instruction: of one that may overflow, or of the floats that one stores
    FlowMarks used, floats; // those that reach an address or a loop's test, and all kinds of float computed
} Screen;

uint64_t cause_overflowing_lanes(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    const int32_t *a = (const int32_t *)exec_row(warp, instr->src[0].low),
                  *b = (const int32_t *)exec_row(warp, instr->src[1].low);
    uint32_t a_size = 0, b_size = 0, end = watch_last_lane(mask) + 1;
#pragma omp simd reduction(| : a_size, b_size)
    for (size_t lane = lowest_bit(mask); lane < end; lane++) {
        a_size |= (uint32_t)(a[lane] ^ a[lane] >> 31);
        b_size |= (uint32_t)(b[lane] ^ b[lane] >> 31);
    }
    if (instr->op == OP_MUL32 ? (a_size + UINT64_C(1)) * (b_size + UINT64_C(1)) <= INT32_MAX
                              : a_size + b_size < INT32_MAX)
        return 0;
    uint64_t lanes = 0;
    EACH_LANE (lane, mask) {
        int64_t exact = cause_exact_result(instr->op, a[lane], b[lane]);
        lanes |= (uint64_t)(exact != (int32_t)exact) << lane;
    }
    return lanes;
}

bool cause_keeps_overflow(const ExecMachine *machine, const IsaInstr *instr) {
    enum { LONGEST_SCALING_SHIFT = 7 };
    switch (instr->op) {
#define BOTH(name) OP_##name##32 : case OP_##name##64
    case BOTH(ADD):
    case BOTH(SUB):
    case BOTH(MUL):
    case BOTH(SHL):
    case BOTH(SDIV):
    case BOTH(SELECT):
    case OP_MAD32:
    case OP_UMAD_WIDE:
    case OP_SMAD_WIDE:
    case OP_SEXT:
    case OP_PACK:
    case OP_LOW:
    case OP_MOVE:
    case OP_SPILL:
    case OP_FILL: return true;
    case BOTH(SSHR):
        return !isa_is_register(instr->src[1].low) &&
               watch_constant(machine, instr->src[1].low) <= LONGEST_SCALING_SHIFT;
    default: return false;
    }
}

static bool is_on_pairs(IsaOp op) {
    return op == OP_ADD_F16X2 || op == OP_FMA_F16X2 || op == OP_ADD_BF16X2 || op == OP_FMA_BF16X2;
}

bool cause_computes_floats(IsaOp op) {
    return isa_has(op, ISA_ARITHMETIC) &&
           (isa_ops[op].result == ISA_F32 || isa_ops[op].result == ISA_F64 || is_on_pairs(op));
}

static FlowMarks float_marks(IsaOp op) {
    bool narrows = op == OP_F32_ROUND_F16 || op == OP_F64_ROUND_F16 || op == OP_F32_ROUND_BF16 ||
                   op == OP_F64_ROUND_BF16;
    return narrows || is_on_pairs(op) ? FROM_NARROW_FLOATS : cause_computes_floats(op) ? FROM_FLOATS : 0;
}

// Any float that was computed may come back from private or local memory.
static FlowMarks follow(void *context, uint32_t pc, const FlowMarks *rows) {
    Screen *screen = context;
    const IsaInstr *instr = watch_instr(screen->machine, pc);
    FlowMarks marks = flow_operands(rows, instr->src, instr->src_count);
    if (isa_has_address(instr)) {
        bool may_be_global = instr->access.space == ISA_GLOBAL || instr->access.space == ISA_GENERIC;
        screen->used |= flow_operands(rows, instr->src, ISA_SRC_GUARD);
        if (may_be_global)
            screen->own_marks[pc] |=
                flow_operands(rows, instr->src + ISA_SRC_DATA, instr->src_count - ISA_SRC_DATA) & FLOAT_MARKS;
        return instr->access.space == ISA_GLOBAL ? 0 : screen->floats;
    }
    screen->used |= instr->flags & ISA_LOOP_TEST ? marks : 0;
    if (float_marks(instr->op))
        return float_marks(instr->op);
    if (isa_ops[instr->op].result == ISA_PRED)
        return 0;
    return cause_keeps_overflow(screen->machine, instr) ? marks | screen->own_marks[pc] : marks & FLOAT_MARKS;
}

static unsigned interest(void *self, uint32_t pc) {
    const Screen *screen = self;
    const IsaInstr *instr = watch_instr(screen->machine, pc);
    if (isa_has_address(instr))
        return screen->own_marks[pc] ? WATCH_ACCESS : 0;
    return cause_is_domain_rule(screen->machine, instr) || screen->own_marks[pc] & screen->used ? WATCH_BEFORE
                                                                                                : 0;
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)state;
    ValueSuspects *suspects = ((const Screen *)self)->suspects;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op != OP_RULE) {
        if (!suspects->has_overflow && cause_overflowing_lanes(warp, instr, mask))
            suspects->has_overflow = true;
    } else if (!suspects->has_undefined && watch_any_nonzero(warp, instr->src[ISA_RULE_BROKEN].low, mask)) {
        suspects->has_undefined = true;
    }
}

// Inactive lanes are looked at too. They can only cost a further run.
static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)state;
    const Screen *screen = self;
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    bool may_be_narrow = screen->own_marks[access->pc] & FROM_NARROW_FLOATS;
    uint32_t found = 0, end = watch_last_lane(access->mask) + 1;
    for (const IsaOperand *data = instr->src + ISA_SRC_DATA; data < instr->src + instr->src_count; data++) {
        const uint32_t *low = exec_row(warp, data->low),
                       *high = data->high == ISA_NO_ROW ? low : exec_row(warp, data->high);
#pragma omp simd reduction(| : found)
        for (size_t lane = lowest_bit(access->mask); lane < end; lane++)
            found |= (uint32_t)cause_looks_like_nan(low[lane], may_be_narrow) |
                     cause_looks_like_nan(high[lane], may_be_narrow);
    }
    if (found && !screen->suspects->has_nan && access->space == ISA_GLOBAL)
        screen->suspects->has_nan = true;
}

Check values_screen(const CheckSetting *setting, ValueSuspects *suspects) {
    const IsaProgram *program = setting->machine->launch.program;
    Screen *screen = ARENA_NEW(setting->arena, Screen, 1);
    *screen = (Screen){
        .machine = setting->machine, suspects, ARENA_NEW(setting->arena, FlowMarks, program->instr_count)};
    for (uint32_t pc = 0, count = 0; pc < program->instr_count; pc++) {
        screen->floats |= float_marks(program->instrs[pc].op);
        if (cause_may_overflow(&program->instrs[pc]))
            screen->own_marks[pc] = (FlowMarks)(FLOAT_MARKS + 1) << count++ % OVERFLOW_MARK_COUNT;
    }
    flow_spread(program, follow, screen);
    return (Check){.self = screen, .interest = interest, .before = before, .access = on_access};
}
