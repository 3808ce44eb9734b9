// Settles, once a launch, all about an instruction that no warp can change.
#include "sim/exec/ops.h"

// With a base in a register, each term of an offset stays below this, so no sum wraps unnoticed.
enum { TERM_LIMIT = 1 << 30 };
#define FARTHEST_BASE_BYTES (UINT64_C(1) << ISA_OFFSET_BITS) // of a constant base from its region

static ExecSlot slot_of(const ExecMachine *machine, IsaRow row) {
    uint32_t row_bytes = machine->row_lanes * (uint32_t)sizeof(uint32_t);
    if (row == ISA_NO_ROW)
        return machine->launch.program->constant_count * row_bytes + 1;
    return row % ISA_FIRST_CONSTANT * row_bytes + !isa_is_register(row);
}

static uint32_t constant_value(const ExecMachine *machine, IsaRow row) {
    return machine->constants[(size_t)(row - ISA_FIRST_CONSTANT) * machine->row_lanes];
}

static int64_t floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

// An empty range of indices sends every access down the slow path.
static ExecAddress decode_address(ExecMachine *machine, const IsaInstr *instr) {
    IsaOperand base = instr->src[ISA_SRC_BASE];
    int64_t scale = MAX(instr->access.scale_bytes, 1), addend = instr->access.offset_bytes;
    int64_t first = -(TERM_LIMIT - 1) / scale, last = -first;
    const ExecRegion *region = exec_param_region(machine, instr);
    bool has_base = isa_is_register(base.low);
    if (!has_base) {
        uint64_t pointer =
            (uint64_t)constant_value(machine, base.high) << 32 | constant_value(machine, base.low);
        if (!region->index)
            region = exec_find_region(machine, machine->workers, pointer);
        uint64_t offset_bytes = pointer - region->address;
        if (!region->index || offset_bytes + FARTHEST_BASE_BYTES > 2 * FARTHEST_BASE_BYTES)
            return (ExecAddress){.region = machine->regions};
        region = exec_find_part(machine, machine->workers, region, offset_bytes);
        addend += (int64_t)(offset_bytes - region->start_bytes);
        first = -floor_divide(addend, scale);
        last = floor_divide((int64_t)region->size_bytes - isa_access_bytes(instr) - addend, scale);
    } else if (addend <= -TERM_LIMIT / 2 || addend >= TERM_LIMIT) {
        return (ExecAddress){.region = machine->regions};
    }
    first = MAX(first, instr->access.index_is_unsigned ? 0 : INT32_MIN + 1);
    last = MIN(last, INT32_MAX);
    return (ExecAddress){.region = region,
                         .has_base = has_base,
                         .addend = (uint32_t)addend,
                         .scale = instr->access.scale_bytes,
                         .first_index = (uint32_t)first,
                         .index_count = (uint32_t)MAX(last - first + 1, 0)};
}

static void decode_access(ExecMachine *machine, ExecOp *op) {
    const IsaInstr *instr = op->instr;
    op->address = decode_address(machine, instr);
    op->is_guarded = instr->src[ISA_SRC_GUARD].low != ISA_NO_ROW;
    if (instr->op == OP_ATOMIC || instr->access.element_bytes < 4)
        return;
    const IsaOperand *data = instr->op == OP_LOAD ? instr->dst : instr->src + ISA_SRC_DATA;
    for (uint32_t i = 0; i < instr->access.element_count; i++) {
        op->words[op->word_count++] = slot_of(machine, data[i].low);
        if (instr->access.element_bytes == 8)
            op->words[op->word_count++] = slot_of(machine, data[i].high);
    }
    const ExecRegion *region = op->address.region;
    bool is_plain_write = !region->is_read_only && (region->space != ISA_LOCAL || !machine->tracks_writes);
    op->is_direct = region->index && !region->is_tracked && region->space != ISA_PRIVATE &&
                    (instr->op == OP_LOAD || is_plain_write);
}

static ExecEnding ending_of(const IsaInstr *instr) {
    switch (instr->op) {
    case OP_JUMP: return END_JUMP;
    case OP_BRANCH: return END_BRANCH;
    case OP_JOIN: return END_JOIN;
    case OP_BARRIER: return END_BARRIER;
    case OP_CALL: return END_CALL;
    case OP_RETURN: return END_RETURN;
    case OP_EXIT: return END_EXIT;
    case OP_ATOMIC: return instr->dst_count ? END_POLL : END_NEXT;
    case OP_LOAD:
        return instr->flags & ISA_VOLATILE && instr->access.space != ISA_PRIVATE ? END_POLL : END_NEXT;
    default: return END_NEXT;
    }
}

static ExecEffort effort_of(const ExecMachine *machine, const ExecOp *op) {
#define CASES(name, ...) \
    case OP_##name##32:  \
    case OP_##name##64:
    switch (op->instr->op) {
    case OP_RULE: return EXEC_EFFORT_PLAIN;
    case OP_XORWOW_JUMP:
    case OP_MALLOC:
    case OP_FREE:
    case OP_PRINT: return EXEC_EFFORT_PRINT; ISA_MATH_OPS(CASES)
    case OP_MMA:
    case OP_MATRIX_MOVE:
    case OP_ATOMIC: return EXEC_EFFORT_BY_LANE;
    default: break;
    }
    bool is_scalar = op->run && !machine->lanes->handler(op->instr->op);
    return is_scalar || op->ending == END_POLL ? EXEC_EFFORT_BY_LANE : EXEC_EFFORT_PLAIN;
}

static ExecOp decode(ExecMachine *machine, uint32_t pc) {
    const IsaInstr *instr = &machine->launch.program->instrs[pc];
    bool meets = instr->flags & ISA_SYNC && instr->op != OP_BARRIER;
    ExecOp op = {.run = machine->lanes->handler(instr->op),
                 .pc = pc,
                 .target = instr->target,
                 .dst = {slot_of(machine, instr->dst[0].low), slot_of(machine, instr->dst[0].high)},
                 .ending = (uint8_t)ending_of(instr),
                 .is_negated = instr->flags & ISA_NEGATED,
                 .needs_turn = instr->flags & ISA_ORDERED,
                 .instr = instr};
    if (!op.run)
        op.run = meets ? exec_run_sync : exec_scalar_handler(instr->op);
    for (uint32_t i = 0; i < COUNT_OF(op.src); i++) {
        op.src[i][0] = slot_of(machine, instr->src[i].low);
        op.src[i][1] = slot_of(machine, instr->src[i].high);
    }
    if (isa_has_address(instr))
        decode_access(machine, &op);
    op.may_wait = op.needs_turn || meets;
    return op;
}

void exec_decode(ExecMachine *machine) {
    uint32_t count = machine->launch.program->instr_count;
    ExecOp *ops = machine->ops = ARENA_NEW(&machine->arena, ExecOp, count);
    for (uint32_t pc = count; pc--;) {
        ops[pc] = decode(machine, pc);
        machine->has_ordered_ops |= ops[pc].needs_turn;
        // A seeded schedule may switch warps between any two accesses.
        bool ends = ops[pc].ending != END_NEXT || pc + 1 == count || ops[pc + 1].may_wait ||
                    (machine->launch.seed && isa_has(ops[pc].instr->op, ISA_ACCESSES));
        ops[pc].last_pc = ends ? pc : ops[pc + 1].last_pc;
        ops[pc].effort = effort_of(machine, &ops[pc]) + (ends ? 0 : ops[pc + 1].effort);
    }
}

static void run_watched(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecObserver *observer = warp->machine->observer;
    if (observer->before)
        observer->before(observer->context, warp, op->pc, mask);
    if (op->watched)
        op->watched(warp, op, mask);
    if (observer->after)
        observer->after(observer->context, warp, op->pc, mask);
}

void exec_observe(ExecMachine *machine, const ExecObserver *observer) {
    machine->observer = arena_copy(&machine->arena, observer, 1, sizeof *observer);
    for (uint32_t pc = 0; pc < machine->launch.program->instr_count; pc++) {
        ExecOp *op = &machine->ops[pc];
        op->is_direct &= !observer->access;
        if (observer->watches && observer->watches(observer->context, pc)) {
            op->watched = op->run;
            op->run = run_watched;
        }
    }
}
