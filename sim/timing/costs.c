#include "sim/timing/costs.h"

#include "sim/timing/server.h"
#include "sim/timing/timing.h"

enum { SIGN_INSTRUCTIONS = 3 }; // a signed division takes a magnitude, tests the sign and negates
// Each of 160 steps shifts three times, combines twice, tests a bit and adds five words.
enum { XORWOW_JUMP_INSTRUCTIONS = 160 * 11 };

typedef struct {
    IsaRow rows[2 * (ISA_MAX_SOURCES + ISA_MAX_RESULTS) + TIMED_ROW_CHUNK];
    uint8_t count;
} Rows;

typedef struct {
    Arena *arena;
    const Gpu *gpu;
    const IsaProgram *program;
    IsaRow idle_row; // pads lists of rows: the first spill slot, which is memory and so never waited for

    int32_t loop_depth; // of the instruction being decoded
    bool *is_divisor;   // by constant: an earlier instruction divides by it
} Decoder;

uint32_t costs_row_count(const IsaProgram *program) {
    return program->first_row[ISA_FILE_SPILL] + 1;
}

static void add_row(const Decoder *decoder, Rows *rows, IsaRow row) {
    bool is_new = row < decoder->idle_row;
    for (uint32_t i = 0; i < rows->count; i++)
        is_new &= rows->rows[i] != row;
    if (is_new)
        rows->rows[rows->count++] = row;
}

static void add_operands(const Decoder *decoder, Rows *rows, const IsaOperand *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        add_row(decoder, rows, operands[i].low);
        add_row(decoder, rows, operands[i].high);
    }
}

// An instruction also waits for the registers that it overwrites, since a load may still be on its way to
// them.
static void decode_rows(const Decoder *decoder, const IsaInstr *instr, TimedOp *op) {
    Rows rows = {0};
    add_operands(decoder, &rows, instr->dst, instr->dst_count);
    op->result_count = rows.count;
    op->results = arena_copy(decoder->arena, rows.rows, rows.count, sizeof(IsaRow));
    if (op->kind == TIMED_FOLDED)
        rows.count = 0;
    add_operands(decoder, &rows, instr->src, instr->src_count);
    while (!rows.count || rows.count % TIMED_ROW_CHUNK)
        rows.rows[rows.count++] = decoder->idle_row;
    op->awaited_count = rows.count;
    op->awaited = arena_copy(decoder->arena, rows.rows, rows.count, sizeof(IsaRow));
}

static bool is_uniform_integer(const IsaProgram *program, const IsaInstr *instr) {
    IsaClass class = isa_instr_class(instr);
    return instr->dst_count && isa_row_file(program, instr->dst[0].low) == ISA_FILE_UNIFORM &&
           (class == ISA_CLASS_MOVE || class == ISA_CLASS_INT || class == ISA_CLASS_INT_MULTIPLY ||
            class == ISA_CLASS_LONG);
}

static bool suits_multiplier(IsaOp op) {
    return op == OP_ADD32 || op == OP_SUB32 || op == OP_SHL32 || op == OP_ADD64 || op == OP_SUB64 ||
           isa_ops[op].cost_class == ISA_CLASS_MOVE;
}

// A division starts from the divisor's reciprocal. That of an argument is worked out once, and outside any
// loop.
static bool has_reciprocal(const Decoder *decoder, const IsaInstr *instr) {
    uint32_t constant = (uint32_t)instr->src[1].low - ISA_FIRST_CONSTANT;
    if (constant >= decoder->program->constant_count)
        return false;
    bool has_one = decoder->is_divisor[constant] || decoder->loop_depth ||
                   !decoder->program->constants[constant].is_launch_word;
    decoder->is_divisor[constant] = true;
    return has_one;
}

static GpuCost with_integer_steps(const Gpu *gpu, GpuCost cost, uint32_t count) {
    GpuCost step = gpu->costs[ISA_CLASS_INT];
    cost.instructions += count * step.instructions;
    cost.latency_cycles += count * step.latency_cycles;
    cost.lanes_per_cycle = 1 / (1 / cost.lanes_per_cycle + count / step.lanes_per_cycle);
    return cost;
}

// A profile gives the cost of 16 rows by two blocks of depth, or by one of doubles. Others hold the pipeline
// in proportion to their size, and their results come so much earlier or later.
static GpuCost product_cost(const Gpu *gpu, const IsaMatrix *matrix) {
    bool is_double = matrix->a_type == ISA_MATRIX_F64;
    bool is_float8 = matrix->a_type == ISA_MATRIX_E4M3 || matrix->a_type == ISA_MATRIX_E5M2;
    GpuCost cost = is_double   ? gpu->matrix_double_cost
                   : is_float8 ? gpu->matrix_float8_cost
                               : gpu->costs[ISA_CLASS_MATRIX];
    double size = isa_matrix_a_count(matrix) / (is_double ? 2.0 : 4.0);
    double latency_cycles = cost.latency_cycles + (size - 1) * gpu->warp_size / cost.lanes_per_cycle;
    cost.latency_cycles = (uint32_t)MIN(MAX(latency_cycles, 1), GPU_MOST_COST);
    cost.lanes_per_cycle /= size;
    return cost;
}

static GpuCost cost_of(const Decoder *decoder, const IsaInstr *instr) {
    const Gpu *gpu = decoder->gpu;
    IsaClass class = isa_instr_class(instr);
    GpuCost cost = gpu->costs[class];
    if ((class == ISA_CLASS_INT_DIVIDE || class == ISA_CLASS_FLOAT_DIVIDE) && has_reciprocal(decoder, instr))
        cost = class == ISA_CLASS_INT_DIVIDE ? gpu->int_divide_again_cost : gpu->float_divide_again_cost;
    if (instr->op == OP_SDIV32 || instr->op == OP_SREM32)
        cost = with_integer_steps(gpu, cost, SIGN_INSTRUCTIONS);
    if (is_uniform_integer(decoder->program, instr)) {
        uint32_t instructions = cost.instructions;
        cost = gpu->uniform_cost;
        cost.instructions *= instructions;
        cost.lanes_per_cycle /= instructions;
    }
    if (instr->op == OP_S32_TO_F32 || instr->op == OP_U32_TO_F32)
        cost = gpu->int_to_float_cost;
    if (instr->op == OP_XORWOW_JUMP) {
        cost = with_integer_steps(gpu, gpu->costs[ISA_CLASS_INT], XORWOW_JUMP_INSTRUCTIONS - 1);
        cost.latency_cycles = 2 * cost.instructions; // few of them wait for the one before
    }
    if (instr->op == OP_MMA)
        cost = product_cost(gpu, &instr->matrix);
    if (instr->op == OP_FENCE && instr->sync.memory_scope < ISA_SCOPE_DEVICE)
        cost.latency_cycles = gpu->local_latency;
    return cost;
}

static TimedKind kind_of(const IsaInstr *instr, GpuPipeline pipeline) {
    if (instr->flags & ISA_FOLDED)
        return TIMED_FOLDED;
    if (isa_has(instr->op, ISA_ACCESSES))
        return TIMED_ACCESS;
    if (isa_has(instr->op, ISA_CONTROL) || instr->op == OP_FENCE)
        return TIMED_CONTROL;
    return pipeline == GPU_PIPELINE_MEMORY ? TIMED_EXCHANGE : TIMED_ARITHMETIC;
}

static bool is_uniform(const IsaProgram *program, IsaOperand operand) {
    return !isa_is_register(operand.low) || isa_row_file(program, operand.low) == ISA_FILE_UNIFORM;
}

static bool is_one(const IsaProgram *program, IsaOperand operand) {
    uint32_t constant = (uint32_t)operand.low - ISA_FIRST_CONSTANT;
    return constant < program->constant_count && !program->constants[constant].is_launch_word &&
           program->constants[constant].value == 1;
}

// A compiler can sum up a warp's operands first if it knows that they go to one address; and local memory can
// count the lanes on each.
static bool can_merge(const IsaProgram *program, const IsaInstr *instr) {
    if (instr->op != OP_ATOMIC || instr->atomic < ISA_ATOMIC_ADD || instr->atomic >= ISA_ATOMIC_FADD)
        return false;
    bool counts_locally = instr->access.space == ISA_LOCAL && instr->atomic == ISA_ATOMIC_ADD &&
                          !instr->dst_count && is_one(program, instr->src[ISA_SRC_DATA]);
    return counts_locally ||
           (is_uniform(program, instr->src[ISA_SRC_BASE]) && is_uniform(program, instr->src[ISA_SRC_INDEX]));
}

static IsaRow guard_of(const IsaInstr *instr) {
    if (instr->op == OP_LOAD || instr->op == OP_STORE || instr->op == OP_ATOMIC)
        return instr->src[ISA_SRC_GUARD].low;
    return instr->op == OP_BRANCH ? instr->src[0].low : ISA_NO_ROW;
}

// A deferred copy is one instruction, whose data pass through no register. The model does not know which
// barrier a copy is tied to, so a test of any waits for all the warp's copies.
static void decode_copy(const Decoder *decoder, IsaInstr *instr, TimedOp *op) {
    if (isa_is_deferred(instr, OP_LOAD)) {
        op->copy_role = COPY_LOAD;
        instr->dst_count = 0;
    } else if (isa_is_deferred(instr, OP_STORE)) {
        op->issue_cycles = 0;
        instr->src_count = ISA_SRC_DATA;
    } else if (instr->op == OP_COPY_COMMIT) {
        op->copy_role = COPY_COMMIT;
    } else if (instr->op == OP_COPY_WAIT) {
        IsaRow row = instr->src[0].low;
        uint32_t spared =
            isa_is_register(row) ? 0 : decoder->program->constants[row - ISA_FIRST_CONSTANT].value;
        op->copy_role = COPY_WAIT;
        op->copy_age = (uint8_t)(MIN(spared, TIMED_COPY_AGES - 2) + 1);
    } else if (isa_is_deferred(instr, OP_ATOMIC) && instr->atomic == ISA_ATOMIC_LOAD) {
        op->copy_role = COPY_WAIT;
    }
}

static TimedOp decode(const Decoder *decoder, uint32_t pc) {
    const IsaInstr *instr = &decoder->program->instrs[pc];
    GpuCost cost = cost_of(decoder, instr);
    uint64_t ticks = ticks_of(decoder->gpu->warp_size / cost.lanes_per_cycle);
    TimedOp op = {.pc = pc,
                  .latency_cycles = cost.latency_cycles,
                  .issue_cycles = cost.instructions,
                  .pipeline_ticks = (uint32_t)MIN(ticks, UINT32_MAX),
                  .pipeline = (uint8_t)cost.pipeline,
                  .kind = (uint8_t)kind_of(instr, cost.pipeline),
                  .hold = instr->op == OP_BARRIER ? TIMING_BARRIER
                          : instr->op == OP_FENCE ? TIMING_GLOBAL_MEMORY
                                                  : TIMING_BRANCH};
    if (op.kind == TIMED_FOLDED)
        op.issue_cycles = 0;
    if (op.kind == TIMED_ACCESS)
        op.pipeline = GPU_PIPELINE_MEMORY;
    if (op.pipeline == GPU_PIPELINE_INT && decoder->gpu->multiplier_adds && suits_multiplier(instr->op))
        op.pipeline = PIPELINE_EITHER;
    // A pipeline that keeps up with the scheduler is never what a warp waits for.
    bool keeps_up = ticks <= (uint64_t)op.issue_cycles * TICKS_PER_CYCLE;
    op.pipeline_wait = instr->op == OP_TEXTURE              ? TIMING_TEXTURE
                       : op.pipeline == GPU_PIPELINE_MEMORY ? TIMING_MEMORY_QUEUE
                       : keeps_up                           ? TIMING_NOT_SELECTED
                                                            : TIMING_PIPELINE;
    IsaInstr in_registers = *instr;
    decode_copy(decoder, &in_registers, &op);
    decode_rows(decoder, &in_registers, &op);
    bool uses_barrier =
        isa_is_deferred(instr, OP_ATOMIC) || (instr->op == OP_ATOMIC && instr->atomic == ISA_ATOMIC_ARRIVE);
    op.is_merged = uses_barrier || (decoder->gpu->merges_atomics && can_merge(decoder->program, instr));
    op.guard = guard_of(instr);
    op.guard_latency = op.guard < decoder->idle_row ? decoder->gpu->predicate_latency : 0;
    return op;
}

static uint32_t arguments_read(const Decoder *decoder) {
    const IsaProgram *program = decoder->program;
    bool *is_read = ARENA_NEW(decoder->arena, bool, program->constant_count);
    uint32_t count = 0;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        for (uint32_t i = 0; i < instr->src_count; i++) {
            uint32_t constant = (uint32_t)instr->src[i].low - ISA_FIRST_CONSTANT;
            if (constant < program->constant_count && program->constants[constant].is_launch_word) {
                count += !is_read[constant];
                is_read[constant] = true;
            }
        }
    }
    return count;
}

// The program reads its arguments in place; a real machine first sets itself up and loads them.
static TimedOp decode_startup(const Decoder *decoder) {
    const Gpu *gpu = decoder->gpu;
    uint32_t instructions =
        gpu->startup_instructions + (uint32_t)(gpu->argument_instructions * arguments_read(decoder));
    TimedOp op = {.issue_cycles = instructions,
                  .pipeline = GPU_PIPELINE_UNIFORM,
                  .kind = instructions ? TIMED_ARITHMETIC : TIMED_FOLDED,
                  .pipeline_wait = TIMING_PIPELINE};
    decode_rows(decoder, &(IsaInstr){0}, &op);
    return op;
}

// By pc: the loops that begin there, less those that ended just before.
static const int32_t *find_loops(Arena *arena, const IsaProgram *program) {
    int32_t *entered = ARENA_NEW(arena, int32_t, program->instr_count + 1);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        const IsaInstr *instr = &program->instrs[pc];
        if ((instr->op == OP_BRANCH || instr->op == OP_JUMP) && instr->target <= pc) {
            entered[instr->target]++;
            entered[pc + 1]--;
        }
    }
    return entered;
}

const TimedOp *costs_decode(Arena *arena, const Gpu *gpu, const IsaProgram *program) {
    Decoder decoder = {.arena = arena,
                       .gpu = gpu,
                       .program = program,
                       .idle_row = (IsaRow)program->first_row[ISA_FILE_SPILL],
                       .is_divisor = ARENA_NEW(arena, bool, program->constant_count)};
    const int32_t *loops_entered = find_loops(arena, program);
    TimedOp *ops = ARENA_NEW(arena, TimedOp, program->instr_count + 1);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        decoder.loop_depth += loops_entered[pc];
        ops[pc] = decode(&decoder, pc);
    }
    ops[program->instr_count] = decode_startup(&decoder);
    return ops;
}
