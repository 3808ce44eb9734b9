// A handler for each row of ISA_VECTOR_OPS. The compiler vectorises the row's expression over a chunk.
#include "isa/semantics.h"
#include "sim/exec/lanes/vector.h"

#define OPERAND(T, name) isa_unpack_##T(name##_low[at + i], name##_high[at + i])
#define ROWS(name, slots) \
    *name##_low = exec_slot(warp, (slots)[0]), *name##_high = exec_slot(warp, (slots)[1])

#define HANDLER(name, mnemonic, class, R, A, B, C, value)                             \
    static void run_##name(ExecWarp *warp, const ExecOp *op, uint64_t mask) {         \
        const uint32_t ROWS(a, op->src[0]), ROWS(b, op->src[1]), ROWS(c, op->src[2]); \
        uint32_t ROWS(result, op->dst);                                               \
        EACH_CHUNK (at, bits, mask) {                                                 \
            alignas(Lanes) uint32_t low[CHUNK], high[CHUNK];                          \
            _Pragma("omp simd") for (size_t i = 0; i < CHUNK; i++) {                  \
                IsaLane##A a = OPERAND(A, a);                                         \
                __attribute__((unused)) IsaLane##B b = OPERAND(B, b);                 \
                __attribute__((unused)) IsaLane##C c = OPERAND(C, c);                 \
                uint64_t result = isa_bits_##R((IsaLane##R)(value));                  \
                low[i] = (uint32_t)result;                                            \
                high[i] = (uint32_t)(result >> 32);                                   \
            }                                                                         \
            lanes_put(result_low, at, bits, lanes_at(low, 0));                        \
            if (isa_is_wide(ISA_##R))                                                 \
                lanes_put(result_high, at, bits, lanes_at(high, 0));                  \
        }                                                                             \
    }
ISA_VECTOR_OPS(HANDLER)

// Results may not depend on where the timing model puts a group, so the units seem to take them in turn.
static uint32_t uniform_special(const ExecWarp *warp, IsaSpecial special) {
    const ExecLaunch *launch = &warp->machine->launch;
    switch (special) {
    case ISA_SPECIAL_WARP: return warp->index;
    case ISA_SPECIAL_WARP_LANES: return count_bits(warp->lanes);
    case ISA_SPECIAL_UNIT: return (uint32_t)(warp->group->index % MAX(launch->compute_units, 1));
    case ISA_SPECIAL_UNIT_COUNT: return MAX(launch->compute_units, 1);
    case ISA_SPECIAL_LAUNCH: return launch->number;
    case ISA_SPECIAL_LOCAL_BYTES: return warp->machine->local_bytes - launch->program->reserved_local_bytes;
    default: return warp->group->id[special - ISA_SPECIAL_GROUP_X];
    }
}

static void run_special(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    uint32_t special = op->instr->special, *result = exec_slot(warp, op->dst[0]);
    if (special < ISA_SPECIAL_GROUP_X) {
        const uint32_t *row =
            machine->lane_values + ((size_t)warp->index * ISA_SPECIAL_GROUP_X + special) * machine->row_lanes;
        EACH_CHUNK (at, bits, mask)
            lanes_put(result, at, bits, lanes_at(row, at));
        return;
    }
    uint32_t value = uniform_special(warp, special);
    EACH_CHUNK (at, bits, mask)
        lanes_put(result, at, bits, lanes_splat(value));
}

ExecHandler *LANES_NAME(lanes_arithmetic_handler)(IsaOp op) {
#define ENTRY(name, ...) [OP_##name] = run_##name,
    static ExecHandler *const handlers[OP_COUNT] = {[OP_SPECIAL] = run_special, ISA_VECTOR_OPS(ENTRY)};
    return handlers[op];
}
