// Which bits of a result are unset. Moves, masks and shifts are followed to the bit, so that padding and
// half-filled words do not spoil their neighbours; other arithmetic spoils its whole result.
#include "sim/check/unset/shadow.h"

typedef struct {
    uint64_t value, unset;
} Bits;

static bool is_zero(Bits x) {
    return !x.value && !x.unset;
}

// A carry can reach every higher bit.
static uint64_t carried(uint64_t unset) {
    return unset | -unset;
}

// An operation on a pair of 16-bit floats keeps the two apart.
static uint64_t whole_halves(uint64_t unset) {
    return (unset & 0xffff ? 0xffff : 0) | (unset & 0xffff0000 ? 0xffff0000 : 0);
}

static uint64_t unset_in_product(Bits a, Bits b) {
    return is_zero(a) || is_zero(b) ? 0 : carried(a.unset | b.unset);
}

// How unset bits spread. The rules from RULE_SHIFT on also look at the operands' values.
typedef enum {
    RULE_SPOIL,
    RULE_KEEP,
    RULE_REARRANGE,
    RULE_CARRY,
    RULE_HALVES,
    RULE_SHIFT,
    RULE_AND,
    RULE_OR,
    RULE_PRODUCT,
    RULE_EQUALITY,
    RULE_SELECT,
    RULE_PERMUTE
} Rule;

// clang-format off
#define BOTH(name, rule) [OP_##name##32] = (rule), [OP_##name##64] = (rule)
static const uint8_t rules[OP_COUNT] = {
    [OP_MOVE] = RULE_KEEP,         [OP_SPILL] = RULE_KEEP,        [OP_FILL] = RULE_KEEP,
    BOTH(FNEG, RULE_KEEP),         BOTH(XOR, RULE_KEEP),
    [OP_LOW] = RULE_REARRANGE,     [OP_HIGH] = RULE_REARRANGE,    [OP_PACK] = RULE_REARRANGE,
    [OP_SEXT] = RULE_REARRANGE,    BOTH(FABS, RULE_REARRANGE),    BOTH(REVERSE, RULE_REARRANGE),
    BOTH(ADD, RULE_CARRY),         BOTH(SUB, RULE_CARRY),
    BOTH(SHL, RULE_SHIFT),         BOTH(USHR, RULE_SHIFT),        BOTH(SSHR, RULE_SHIFT),
    BOTH(ROTL, RULE_SHIFT),        [OP_SEXT_BITS] = RULE_SHIFT,
    BOTH(AND, RULE_AND),           BOTH(OR, RULE_OR),
    BOTH(MUL, RULE_PRODUCT),       [OP_MAD32] = RULE_PRODUCT,
    [OP_UMAD_WIDE] = RULE_PRODUCT, [OP_SMAD_WIDE] = RULE_PRODUCT,
    BOTH(EQ, RULE_EQUALITY),       BOTH(NE, RULE_EQUALITY),       BOTH(SELECT, RULE_SELECT),
    [OP_PERMUTE] = RULE_PERMUTE,
    [OP_ADD_F16X2] = RULE_HALVES,  [OP_ADD_BF16X2] = RULE_HALVES,
    [OP_FMA_F16X2] = RULE_HALVES,  [OP_FMA_BF16X2] = RULE_HALVES,
    [OP_MAX_F16X2] = RULE_HALVES,  [OP_MAX_BF16X2] = RULE_HALVES,
    [OP_MIN_F16X2] = RULE_HALVES,  [OP_MIN_BF16X2] = RULE_HALVES,
};
// clang-format on

static uint64_t unset_in_result(IsaOp op, Bits a, Bits b, Bits c) {
    uint64_t either = a.unset | b.unset;
    switch ((Rule)rules[op]) {
    case RULE_KEEP: return either;
    case RULE_REARRANGE: return isa_evaluate(op, a.unset, b.unset, 0);
    case RULE_CARRY: return carried(either);
    case RULE_HALVES: return whole_halves(either | c.unset);
    case RULE_SHIFT: return b.unset ? UINT64_MAX : isa_evaluate(op, a.unset, b.value, 0);
    case RULE_AND: return either & (a.value | a.unset) & (b.value | b.unset);
    case RULE_OR: return either & (~a.value | a.unset) & (~b.value | b.unset);
    case RULE_PRODUCT: return unset_in_product(a, b) | carried(c.unset);
    case RULE_EQUALITY: return !((a.value ^ b.value) & ~either);
    case RULE_SELECT: return a.unset ? (b.value ^ c.value) | b.unset | c.unset : a.value ? b.unset : c.unset;
    case RULE_PERMUTE: return c.unset ? UINT64_MAX : isa_evaluate(op, a.unset, b.unset, c.value);
    default: return isa_ops[op].result == ISA_PRED ? 1 : UINT64_MAX;
    }
}

static Unset compute(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane) {
    Unset sources[3] = {0};
    Bits bits[3] = {0};
    for (uint32_t i = 0; i < MIN(instr->src_count, 3); i++) {
        sources[i] = unset_read(warp, instr->src[i], lane);
        bits[i] = (Bits){exec_read(warp, instr->src[i], lane), sources[i].bits};
    }
    bool is_select = rules[instr->op] == RULE_SELECT;
    uint32_t blamed = sources[0].bits ? 0 : (is_select ? bits[0].value : sources[1].bits) ? 1 : 2;
    return (Unset){unset_in_result(instr->op, bits[0], bits[1], bits[2]), sources[blamed].origin};
}

static UnsetOrigin origin_here(const ExecWarp *warp, uint32_t pc, uint64_t lane, uint32_t detail) {
    return (UnsetOrigin){.pc = pc, .item = (uint16_t)watch_item(warp, lane), .detail = detail};
}

static bool can_send(uint64_t mask, uint64_t from) {
    return from < ISA_MAX_LANES && mask >> from & 1;
}

static Unset shuffled(const ExecWarp *warp, uint32_t pc, uint64_t mask, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    Unset choice = unset_read(warp, instr->src[1], lane);
    uint64_t from = exec_read(warp, instr->src[1], lane);
    if (choice.bits)
        return (Unset){UINT64_MAX, choice.origin};
    if (!can_send(mask, from))
        return (Unset){UINT64_MAX, origin_here(warp, pc, lane, (uint32_t)from)};
    return unset_read(warp, instr->src[0], from);
}

// For a ballot, reduction or scan.
static Unset combined(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask, uint64_t lane) {
    uint64_t spoiling = unset_lanes(warp, instr->src[0]) & mask;
    if (instr->op != OP_BALLOT) {
        uint64_t cluster_lanes = MIN(MAX(exec_read(warp, instr->src[2], lane), 1), ISA_MAX_LANES);
        spoiling &= low_bits((unsigned)cluster_lanes) << (lane - lane % cluster_lanes);
        spoiling &= instr->op == OP_SCAN ? low_bits((unsigned)lane) : UINT64_MAX;
    }
    if (!spoiling)
        return (Unset){0};
    return (Unset){instr->op == OP_BALLOT ? spoiling : UINT64_MAX,
                   unset_read(warp, instr->src[0], lowest_bit(spoiling)).origin};
}

// The lanes whose result may be unset.
static uint64_t doubtful_lanes(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    uint64_t lanes = instr->op == OP_UNDEFINED ? mask : 0;
    for (uint32_t i = 0; i < instr->src_count; i++)
        lanes |= unset_lanes(warp, instr->src[i]) & mask;
    EACH_LANE (lane, instr->op == OP_SHUFFLE ? mask : 0) {
        uint64_t from = exec_read(warp, instr->src[1], lane);
        lanes |= (uint64_t)!can_send(mask, from) << lane;
    }
    return lanes && isa_has(instr->op, ISA_CROSS_LANE) ? mask : lanes;
}

// Whether one lane's result is that of all: a set operand's value can decide which bits stay unset.
static bool is_alike_in_lanes(const ExecWarp *warp, const IsaInstr *instr, uint64_t lanes) {
    if (isa_has(instr->op, ISA_CROSS_LANE))
        return false;
    for (uint32_t i = 0; i < instr->src_count; i++) {
        if (!unset_is_common(warp, instr->src[i], lanes))
            return false;
        if (rules[instr->op] < RULE_SHIFT || instr->flags & ISA_UNIFORM ||
            !isa_is_register(instr->src[i].low))
            continue;
        uint64_t first = exec_read(warp, instr->src[i], lowest_bit(lanes));
        EACH_LANE (lane, lanes) {
            if (exec_read(warp, instr->src[i], lane) != first)
                return false;
        }
    }
    return true;
}

static Unset result_in_lane(const ExecWarp *warp, uint32_t pc, uint64_t mask, uint64_t lane) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_UNDEFINED)
        return (Unset){~(uint64_t)instr->zero_bits, origin_here(warp, pc, lane, 0)};
    if (instr->op == OP_SHUFFLE)
        return shuffled(warp, pc, mask, lane);
    return isa_has(instr->op, ISA_CROSS_LANE) ? combined(warp, instr, mask, lane)
                                              : compute(warp, instr, lane);
}

void unset_propagate(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    uint64_t lanes = doubtful_lanes(warp, instr, mask);
    if (lanes && is_alike_in_lanes(warp, instr, lanes)) {
        Unset result = result_in_lane(warp, pc, mask, lowest_bit(lanes));
        for (uint32_t i = 0; i < instr->dst_count; i++)
            unset_write_common(group, warp, instr->dst[i], lanes, result);
    } else if (lanes) {
        Unset results[ISA_MAX_LANES];
        EACH_LANE (lane, lanes)
            results[lane] = result_in_lane(warp, pc, mask, lane);
        for (uint32_t i = 0; i < instr->dst_count; i++)
            unset_write_lanes(group, warp, instr->dst[i], lanes, results);
    }
    unset_clear_results(warp, instr, mask & ~lanes);
}
