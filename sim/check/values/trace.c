// Follows suspect values from the instruction that made them to a use that matters.
//
// Each register lane, and each word of private and local memory, may have a Cause. An instruction gives its
// result the cause of its first operand that has one, unless it does away with that kind:
//
//     undefined   ends where the value is not chosen, or meets a zero; matters in an address, a branch, a
//                 buffer and printf
//     overflow    lasts only through the arithmetic of indices; matters in an address and a loop's test
//     NaN         lasts while the result is still a NaN; matters in a buffer
//
// Results are worked out before an instruction runs, since they may take the registers of its operands, and
// are written after it.
#include <math.h>
#include <string.h>

#include "isa/semantics.h"
#include "sim/check/values/cause.h"

typedef struct {
    uint64_t *lanes; // by row: those that have a cause
    Cause **causes;  // by row, then by lane; made when first needed
} WarpCauses;

typedef struct {
    bool is_suspect;
    Cause cause;
} WordCause;

typedef struct {
    Arena *arena;
    WarpCauses *warps;
    bool has_causes; // since the group began
    KeyMap words;
    // Of the instruction that is running.
    uint64_t result_lanes[ISA_MAX_RESULTS];
    Cause results[ISA_MAX_RESULTS][ISA_MAX_LANES];
    uint32_t operands[3][2][ISA_MAX_LANES];
} Trace;

typedef struct {
    const ExecMachine *machine;
    bool follows[CAUSE_NAN + 1];
} Tracer;

static uint64_t row_lanes(const Trace *trace, const ExecWarp *warp, IsaRow row) {
    return isa_is_register(row) ? trace->warps[warp->index].lanes[row] : 0;
}

static uint64_t lanes_of(const Trace *trace, const ExecWarp *warp, IsaOperand operand) {
    return row_lanes(trace, warp, operand.low) | row_lanes(trace, warp, operand.high);
}

// NULL if it has none.
static const Cause *cause_of(const Trace *trace, const ExecWarp *warp, IsaOperand operand, uint64_t lane) {
    IsaRow row = row_lanes(trace, warp, operand.high) >> lane & 1 ? operand.high : operand.low;
    return row_lanes(trace, warp, row) >> lane & 1 ? &trace->warps[warp->index].causes[row][lane] : NULL;
}

// Of the lanes in the mask, those in `lanes` get a cause and the rest lose theirs.
static void write_row(Trace *trace, const ExecWarp *warp, IsaRow row, uint64_t mask, uint64_t lanes,
                      const Cause *causes) {
    WarpCauses *own = &trace->warps[warp->index];
    if (!isa_is_register(row))
        return;
    if (lanes && !own->causes[row])
        own->causes[row] = ARENA_NEW(trace->arena, Cause, warp->machine->launch.warp_size);
    own->lanes[row] = (own->lanes[row] & ~mask) | lanes;
    trace->has_causes |= lanes != 0;
    EACH_LANE (lane, lanes)
        own->causes[row][lane] = causes[lane];
}

static void give(Trace *trace, uint32_t result, uint64_t lane, const Cause *cause) {
    trace->result_lanes[result] |= UINT64_C(1) << lane;
    trace->results[result][lane] = *cause;
}

static Cause new_cause(const ExecWarp *warp, uint32_t pc, uint64_t lane, CauseKind kind) {
    return (Cause){
        .pc = pc, (uint16_t)watch_item(warp, lane), (uint8_t)kind, exec_site(warp, pc, (uint32_t)lane).step};
}

static Cause cause_from(const ExecWarp *warp, uint32_t pc, uint64_t lane, CauseKind kind,
                        uint32_t first_operand) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    Cause cause = new_cause(warp, pc, lane, kind);
    for (uint32_t i = first_operand; i < instr->src_count; i++)
        cause.operands[i - first_operand] = exec_read(warp, instr->src[i], lane);
    return cause;
}

// `kinds` has a bit for each CauseKind that matters in this use.
static void use(const Trace *trace, const ExecWarp *warp, uint32_t pc, IsaOperand operand, uint64_t mask,
                unsigned kinds, CauseUse how, const ExecAccess *access) {
    for (uint64_t left = lanes_of(trace, warp, operand) & mask, alike; left; left &= ~alike) {
        const Cause *first = cause_of(trace, warp, operand, lowest_bit(left));
        alike = 0;
        EACH_LANE (lane, left)
            alike |= (uint64_t)(cause_of(trace, warp, operand, lane)->pc == first->pc) << lane;
        if (kinds >> first->kind & 1)
            cause_report(warp, pc, lowest_bit(alike), count_bits(alike), first, how, access);
    }
}

// `x << n | x >> 32 - n` is x for an n of 0, whether a GPU wraps the count or clamps it.
static bool completes_rotation(const ExecMachine *machine, const Cause *cause, uint64_t other) {
    const IsaRule *rule = cause_rule(machine, watch_instr(machine, cause->pc));
    return rule->kind == ISA_RULE_SHIFT && cause->operands[1] == rule->bits && cause->operands[0] == other;
}

static bool survives(const Trace *trace, const ExecWarp *warp, const IsaInstr *instr, uint32_t operand,
                     uint64_t lane, const Cause *cause) {
    if ((instr->op == OP_SELECT32 || instr->op == OP_SELECT64) && operand)
        return (operand == 1) == (exec_read(warp, instr->src[0], lane) != 0);
    if (cause->kind != CAUSE_UNDEFINED)
        return cause->kind == CAUSE_NAN ? isa_ops[instr->op].result != ISA_PRED
                                        : cause_keeps_overflow(warp->machine, instr);
    if (instr->src_count != 2 || cause_of(trace, warp, instr->src[!operand], lane))
        return true;
    uint64_t other = exec_read(warp, instr->src[!operand], lane);
    switch (instr->op) {
    case OP_AND32:
    case OP_AND64:
    case OP_MUL32:
    case OP_MUL64: return other;
    case OP_OR32:
    case OP_OR64: {
        bool is_predicate =
            isa_row_file(warp->machine->launch.program, instr->dst[0].low) == ISA_FILE_PREDICATE;
        return is_predicate ? !other : !completes_rotation(warp->machine, cause, other);
    }
    default: return true;
    }
}

static void propagate(Trace *trace, const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    for (uint32_t i = 0; i < instr->src_count; i++) {
        EACH_LANE (lane, lanes_of(trace, warp, instr->src[i]) & mask & ~trace->result_lanes[0]) {
            const Cause *cause = cause_of(trace, warp, instr->src[i], lane);
            if (survives(trace, warp, instr, i, lane, cause))
                give(trace, 0, lane, cause);
        }
    }
}

// A shuffle takes from one lane. Any other operation across lanes is taken to mix them all.
static void propagate_across(Trace *trace, const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    uint32_t warp_size = warp->machine->launch.warp_size;
    for (uint32_t i = 0; i < (instr->op == OP_SHUFFLE ? 1 : instr->src_count); i++) {
        uint64_t lanes = lanes_of(trace, warp, instr->src[i]) & mask;
        EACH_LANE (lane, lanes ? mask : 0) {
            uint64_t from = instr->op == OP_SHUFFLE ? exec_read(warp, instr->src[1], lane) % warp_size
                                                    : lowest_bit(lanes);
            for (uint32_t result = 0; lanes >> from & 1 && result < instr->dst_count; result++)
                give(trace, result, lane, cause_of(trace, warp, instr->src[i], from));
        }
    }
}

// The rule follows the instruction whose result it judges.
static void apply_rule(Trace *trace, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    IsaOperand result = instr->src[ISA_RULE_RESULT];
    uint64_t lanes = watch_nonzero_lanes(warp, instr->src[ISA_RULE_BROKEN], mask);
    EACH_LANE (lane, lanes) {
        const Cause *earlier = cause_of(trace, warp, result, lane);
        trace->results[0][lane] =
            earlier ? *earlier : cause_from(warp, pc, lane, CAUSE_UNDEFINED, ISA_RULE_OPERANDS);
        if (earlier && earlier->kind != CAUSE_UNDEFINED)
            trace->results[0][lane] = cause_from(warp, pc, lane, CAUSE_UNDEFINED, ISA_RULE_OPERANDS);
    }
    // A constant has no register to follow, and no other lane's case to serve.
    if (lanes && !isa_is_register(result.low))
        cause_report(warp, pc, lowest_bit(lanes), count_bits(lanes), &trace->results[0][lowest_bit(lanes)],
                     CAUSE_UNFOLLOWED, NULL);
    write_row(trace, warp, result.low, lanes, lanes, trace->results[0]);
    write_row(trace, warp, result.high, lanes, lanes, trace->results[0]);
}

static uint64_t word_key(const ExecWarp *warp, const ExecRegion *region, uint64_t lane,
                         uint32_t offset_bytes) {
    uint64_t item = region->space == ISA_PRIVATE ? watch_item(warp, lane) : 0;
    return (uint64_t)region->index << 48 | item << 32 | offset_bytes / 4;
}

// printf's arguments wait in a private variable, which the kernel has just written.
static void use_in_print(const Trace *trace, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    EACH_LANE (lane, mask) {
        uint32_t index = isa_pointer_region(exec_read(warp, watch_instr(warp->machine, pc)->src[1], lane));
        const ExecRegion *slots = &warp->machine->regions[index < warp->machine->region_count ? index : 0];
        for (uint32_t at = 0; slots->space == ISA_PRIVATE && at < slots->size_bytes; at += sizeof(uint64_t)) {
            const WordCause *word = key_map_find(&trace->words, word_key(warp, slots, lane, at));
            if (word && word->is_suspect && word->cause.kind == CAUSE_UNDEFINED)
                cause_report(warp, pc, (uint32_t)lane, 1, &word->cause, CAUSE_PRINTED, NULL);
        }
    }
}

static void follow_operands(Trace *trace, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    for (uint32_t i = 0; isa_has_address(instr) && i < ISA_SRC_GUARD; i++)
        use(trace, warp, pc, instr->src[i], mask, 1 << CAUSE_UNDEFINED | 1 << CAUSE_OVERFLOW,
            CAUSE_IN_ADDRESS, NULL);
    for (uint32_t i = 0; instr->flags & ISA_LOOP_TEST && i < instr->src_count; i++)
        use(trace, warp, pc, instr->src[i], mask, 1 << CAUSE_OVERFLOW, CAUSE_IN_LOOP_TEST, NULL);
    if (instr->op == OP_BRANCH)
        use(trace, warp, pc, instr->src[0], mask, 1 << CAUSE_UNDEFINED, CAUSE_IN_BRANCH, NULL);
    else if (instr->op == OP_PRINT)
        use_in_print(trace, warp, pc, mask);
    else if (isa_has(instr->op, ISA_CROSS_LANE))
        propagate_across(trace, warp, instr, mask);
    else if (instr->dst_count && !isa_has_address(instr))
        propagate(trace, warp, instr, mask);
}

static void before(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const Tracer *tracer = self;
    Trace *trace = state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    memset(trace->result_lanes, 0, sizeof trace->result_lanes);
    if (cause_is_domain_rule(warp->machine, instr))
        apply_rule(trace, warp, pc, mask);
    else if (trace->has_causes)
        follow_operands(trace, warp, pc, mask);
    if (tracer->follows[CAUSE_OVERFLOW] && cause_may_overflow(instr)) {
        EACH_LANE (lane, cause_overflowing_lanes(warp, instr, mask) & ~trace->result_lanes[0]) {
            Cause cause = cause_from(warp, pc, lane, CAUSE_OVERFLOW, 0);
            give(trace, 0, lane, &cause);
        }
    }
    for (uint32_t i = 0;
         tracer->follows[CAUSE_NAN] && cause_computes_floats(instr->op) && i < instr->src_count; i++) {
        size_t row_bytes = warp->machine->launch.warp_size * sizeof(uint32_t);
        memcpy(trace->operands[i][0], exec_row(warp, instr->src[i].low), row_bytes);
        if (instr->src[i].high != ISA_NO_ROW)
            memcpy(trace->operands[i][1], exec_row(warp, instr->src[i].high), row_bytes);
    }
}

// A word that holds no one float is the operand or the result of arithmetic on narrow ones.
static bool is_nan(IsaOp op, IsaType type, uint64_t bits) {
    if (type == ISA_F32 || type == ISA_F64)
        return type == ISA_F32 ? isnan(isa_unpack_F32((uint32_t)bits, 0))
                               : isnan(isa_unpack_F64((uint32_t)bits, bits >> 32));
    uint64_t infinity = op == OP_ADD_BF16X2 || op == OP_FMA_BF16X2 ? 0x7f80 : 0x7c00;
    bool is_narrow = isa_ops[op].result == ISA_U32 || op == OP_F16_TO_F32;
    return is_narrow && ((bits & 0x7fff) > infinity || (bits >> 16 & 0x7fff) > infinity);
}

static void judge_floats(Trace *trace, const ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    const IsaOpInfo *info = &isa_ops[instr->op];
    EACH_LANE (lane, mask) {
        bool has_cause = trace->result_lanes[0] >> lane & 1;
        if (!is_nan(instr->op, info->result, exec_read(warp, instr->dst[0], lane))) {
            trace->result_lanes[0] &=
                ~((uint64_t)(has_cause && trace->results[0][lane].kind == CAUSE_NAN) << lane);
            continue;
        }
        Cause cause = new_cause(warp, pc, lane, CAUSE_NAN);
        for (uint32_t i = 0; !has_cause && i < instr->src_count; i++) {
            uint64_t high = instr->src[i].high == ISA_NO_ROW ? 0 : trace->operands[i][1][lane];
            cause.operands[i] = high << 32 | trace->operands[i][0][lane];
            has_cause = is_nan(instr->op, info->operands[i], cause.operands[i]); // it came with the input
        }
        if (!has_cause)
            give(trace, 0, lane, &cause);
    }
}

static void after(void *self, void *state, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    Trace *trace = state;
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (((const Tracer *)self)->follows[CAUSE_NAN] && cause_computes_floats(instr->op))
        judge_floats(trace, warp, pc, mask);
    for (uint32_t i = 0; i < instr->dst_count; i++) {
        write_row(trace, warp, instr->dst[i].low, mask, trace->result_lanes[i], trace->results[i]);
        write_row(trace, warp, instr->dst[i].high, mask, trace->result_lanes[i], trace->results[i]);
    }
}

static void store_to_buffer(const Trace *trace, const ExecWarp *warp, const ExecAccess *access) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    for (const IsaOperand *data = instr->src + ISA_SRC_DATA; data < instr->src + instr->src_count; data++) {
        uint64_t nans = 0;
        EACH_LANE (lane, lanes_of(trace, warp, *data) & access->mask) {
            uint64_t bits = exec_read(warp, *data, lane);
            nans |= (uint64_t)(cause_looks_like_nan((uint32_t)bits, true) ||
                               cause_looks_like_nan(bits >> 32, true))
                    << lane;
        }
        use(trace, warp, access->pc, *data, nans, 1 << CAUSE_NAN, CAUSE_STORED, access);
        use(trace, warp, access->pc, *data, access->mask, 1 << CAUSE_UNDEFINED, CAUSE_STORED, access);
    }
}

static void store_word(Trace *trace, uint64_t key, const Cause *cause) {
    WordCause *word = key_map_find(&trace->words, key);
    if (cause && !word)
        key_map_set(&trace->words, trace->arena, key, word = ARENA_NEW(trace->arena, WordCause, 1));
    if (word)
        *word = cause ? (WordCause){true, *cause} : (WordCause){0};
}

static void access_lane(Trace *trace, const ExecWarp *warp, const ExecAccess *access, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const ExecRegion *region = exec_region(warp->machine, access->region);
    for (uint32_t at = 0, size_bytes = instr->access.element_bytes; at < isa_access_bytes(instr);
         at += MIN(size_bytes, 4)) {
        uint64_t key = word_key(warp, region, lane, access->offsets[lane] + at);
        const WordCause *word = key_map_find(&trace->words, key);
        if (instr->dst_count && word && word->is_suspect)
            give(trace, at / size_bytes, lane, &word->cause);
        if (!isa_writes_memory(instr))
            continue;
        // An update, or a store of a part, leaves the word as suspect as it was.
        const Cause *cause = cause_of(trace, warp, instr->src[ISA_SRC_DATA + at / size_bytes], lane);
        bool keeps = instr->op == OP_ATOMIC || (size_bytes < 4 && word && word->cause.kind == CAUSE_NAN);
        if (cause || !keeps)
            store_word(trace, key, cause);
    }
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self;
    Trace *trace = state;
    if (!trace->has_causes)
        return;
    if (access->space == ISA_GLOBAL)
        store_to_buffer(trace, warp, access);
    EACH_LANE (lane, access->space == ISA_LOCAL || access->space == ISA_PRIVATE ? access->mask : 0)
        access_lane(trace, warp, access, lane);
}

static unsigned interest(void *self, uint32_t pc) {
    const IsaInstr *instr = watch_instr(((const Tracer *)self)->machine, pc);
    bool matters = instr->dst_count || instr->src_count;
    return (matters ? WATCH_BEFORE : 0) | (instr->dst_count ? WATCH_AFTER : 0) |
           (isa_has_address(instr) ? WATCH_ACCESS : 0);
}

static void *create_state(void *self, Arena *arena) {
    const ExecMachine *machine = ((const Tracer *)self)->machine;
    uint32_t row_count = machine->launch.program->first_row[ISA_FILE_COUNT];
    Trace *trace = ARENA_NEW(arena, Trace, 1);
    trace->arena = arena;
    trace->warps = ARENA_NEW(arena, WarpCauses, machine->warps_per_group);
    for (uint32_t i = 0; i < machine->warps_per_group; i++)
        trace->warps[i] =
            (WarpCauses){ARENA_NEW(arena, uint64_t, row_count), ARENA_NEW(arena, Cause *, row_count)};
    return trace;
}

static void end_group(void *self, void *state, ExecGroup *group) {
    (void)self;
    Trace *trace = state;
    for (uint32_t i = 0; trace->has_causes && i < group->machine->warps_per_group; i++)
        memset(trace->warps[i].lanes, 0,
               group->machine->launch.program->first_row[ISA_FILE_COUNT] * sizeof(uint64_t));
    for (uint64_t i = 0; trace->has_causes && i < trace->words.capacity; i++) {
        if (trace->words.entries[i].value)
            ((WordCause *)trace->words.entries[i].value)->is_suspect = false;
    }
    trace->has_causes = false;
}

Check values_trace(const CheckSetting *setting, const ValueSuspects *suspects) {
    if (!suspects->has_undefined && !suspects->has_overflow && !suspects->has_nan)
        return (Check){0};
    Tracer tracer = {setting->machine,
                     {[CAUSE_OVERFLOW] = suspects->has_overflow, [CAUSE_NAN] = suspects->has_nan}};
    return (Check){.self = arena_copy(setting->arena, &tracer, 1, sizeof tracer),
                   .interest = interest,
                   .create_state = create_state,
                   .end_group = end_group,
                   .before = before,
                   .after = after,
                   .access = on_access};
}
