// The handlers that work a lane at a time: rare arithmetic, and work across lanes.
#include "sim/exec/ops.h"

static uint64_t source(const ExecWarp *warp, const ExecOp *op, uint32_t index, uint64_t lane) {
    return (uint64_t)exec_slot(warp, op->src[index][1])[lane] << 32 |
           exec_slot(warp, op->src[index][0])[lane];
}

static void run_evaluable(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    EACH_LANE (lane, mask) {
        uint64_t result = isa_evaluate(op->instr->op, source(warp, op, 0, lane), source(warp, op, 1, lane),
                                       source(warp, op, 2, lane));
        exec_write(warp, op->instr->dst[0], lane, result);
    }
}

static void run_space(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    EACH_LANE (lane, mask) {
        const ExecRegion *region =
            exec_find_region(warp->group->machine, warp->group->worker, source(warp, op, 0, lane));
        exec_write(warp, op->instr->dst[0], lane, region->index ? region->space : ISA_GENERIC);
    }
}

static void run_ballot(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    uint64_t votes = 0;
    EACH_LANE (lane, mask)
        votes |= (uint64_t)(source(warp, op, 0, lane) != 0) << lane;
    EACH_LANE (lane, mask)
        exec_write(warp, op->instr->dst[0], lane, votes);
}

// The result may take the register of either operand, so no word is written until all have been read.
static void run_shuffle(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const uint32_t *sources = exec_slot(warp, op->src[1][0]);
    uint32_t word_count = op->instr->dst[0].high == ISA_NO_ROW ? 1 : 2, results[2][ISA_MAX_LANES];
    for (uint32_t word = 0; word < word_count; word++) {
        const uint32_t *values = exec_slot(warp, op->src[0][word]);
        EACH_LANE (lane, mask) {
            uint32_t from = sources[lane];
            results[word][lane] = from < ISA_MAX_LANES && mask >> from & 1 ? values[from] : 0;
        }
    }
    for (uint32_t word = 0; word < word_count; word++) {
        uint32_t *row = exec_slot(warp, op->dst[word]);
        EACH_LANE (lane, mask)
            row[lane] = results[word][lane];
    }
}

// Lanes combine in rising order, so that a sum of floats is the same everywhere.
static void run_reduce_or_scan(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    uint64_t identity = source(warp, op, 1, lowest_bit(mask));
    uint64_t cluster_lanes = MIN(MAX(source(warp, op, 2, lowest_bit(mask)), 1), ISA_MAX_LANES);
    for (uint64_t first = 0; first < ISA_MAX_LANES; first += cluster_lanes) {
        uint64_t cluster = mask & low_bits((unsigned)cluster_lanes) << first, total = identity;
        EACH_LANE (lane, cluster) {
            uint64_t value = source(warp, op, 0, lane);
            exec_write(warp, op->instr->dst[0], lane, total);
            total = lane == lowest_bit(cluster) ? value : isa_evaluate(op->instr->combine, total, value, 0);
        }
        EACH_LANE (lane, op->instr->op == OP_REDUCE ? cluster : 0)
            exec_write(warp, op->instr->dst[0], lane, total);
    }
}

// Every access takes effect at once, so a fence or a wait for copies matters only to observers.
static void run_fence(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    (void)warp, (void)op, (void)mask;
}

ExecHandler *exec_scalar_handler(IsaOp op) {
    static ExecHandler *const handlers[OP_COUNT] = {[OP_UNDEFINED] = exec_zero_results,
                                                    [OP_CLOCK] = exec_read_clock,
                                                    [OP_MALLOC] = exec_malloc,
                                                    [OP_FREE] = exec_free,
                                                    [OP_SPACE] = run_space,
                                                    [OP_FRAME] = exec_tie_to_frame,
                                                    [OP_TEXTURE] = exec_read_texture,
                                                    [OP_TEXTURE_QUERY] = exec_inspect_texture,
                                                    [OP_TEXEL_ADDRESS] = exec_inspect_texture,
                                                    [OP_TEXEL_ENCODE] = exec_inspect_texture,
                                                    [OP_BALLOT] = run_ballot,
                                                    [OP_SHUFFLE] = run_shuffle,
                                                    [OP_REDUCE] = run_reduce_or_scan,
                                                    [OP_SCAN] = run_reduce_or_scan,
                                                    [OP_FENCE] = run_fence,
                                                    [OP_COPY_COMMIT] = run_fence,
                                                    [OP_COPY_WAIT] = run_fence,
                                                    [OP_GROUP_COPY] = run_fence,
                                                    [OP_EVENT_WAIT] = run_fence,
                                                    [OP_RULE] = run_fence,
                                                    [OP_PRINT] = exec_print,
                                                    [OP_TRAP] = exec_trap};
    return isa_has(op, ISA_EVALUABLE) ? run_evaluable : handlers[op];
}
