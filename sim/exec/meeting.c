// A lane that reaches an ISA_SYNC instruction waits until every live lane that its mask names has reached one
// of the same kind, with the same mask. Nearly always they are all in its own path, and the instruction runs
// like any other. Otherwise the path stops before it and others run. Once the lanes are all there, perhaps at
// several instructions in different arms of a branch, the meeting opens: every lane's result is worked out at
// once, while all the operands are still in their registers, and is kept until the lane's own path runs again
// and executes its instruction. Where a mask can never be satisfied, the meeting is opened by force with the
// lanes that came, and it is for the checks to say what was wrong.
#include "sim/exec/meeting.h"

#include "sim/exec/ops.h"

static bool is_waiting(const ExecPath *path) {
    return path->state == EXEC_PATH_AT_WARP_BARRIER;
}

bool exec_members_are_active(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    IsaOperand operand = isa_member_mask(instr);
    const uint32_t *low = exec_row(warp, operand.low);
    const uint32_t *high = operand.high == ISA_NO_ROW ? low : exec_row(warp, operand.high);
    for (uint64_t left = mask, members; left; left &= ~members) {
        members = exec_members(warp, instr, lowest_bit(left)) & warp->alive;
        if (!(members & left & -left) || members & ~mask)
            return false;
        uint32_t first = lowest_bit(left), differences = 0;
        EACH_LANE (lane, isa_is_register(operand.low) ? members : 0)
            differences |= (low[lane] ^ low[first]) | (high[lane] ^ high[first]);
        // Masks may differ in the lanes that have returned.
        EACH_LANE (lane, differences ? members : 0) {
            if ((exec_members(warp, instr, lane) & warp->alive) != members)
                return false;
        }
    }
    return true;
}

uint64_t exec_peers(const ExecWarp *warp, const ExecPath *path) {
    const IsaInstr *own = exec_instr_of(warp, path);
    uint64_t peers = 0;
    EXEC_EACH_PATH(other, warp) {
        const IsaInstr *instr = exec_instr_of(warp, other);
        bool is_alike = isa_can_meet(instr, own);
        if (is_waiting(other) && (warp->machine->launch.is_independent ? is_alike : instr == own))
            peers |= other->mask;
    }
    return peers;
}

uint64_t exec_lanes_naming(const ExecWarp *warp, uint64_t lanes, uint64_t members) {
    uint64_t naming = 0;
    EXEC_EACH_PATH(path, warp) {
        const IsaInstr *instr = exec_instr_of(warp, path);
        EACH_LANE (lane, lanes & path->mask)
            naming |= (uint64_t) !((exec_members(warp, instr, lane) ^ members) & warp->alive) << lane;
    }
    return naming;
}

uint64_t exec_satisfied_lanes(const ExecWarp *warp) {
    uint64_t satisfied = 0;
    EXEC_EACH_PATH(path, warp) {
        const IsaInstr *instr = exec_instr_of(warp, path);
        if (!is_waiting(path) || !(instr->flags & ISA_SYNC))
            continue;
        if (exec_members_are_active(warp, instr, path->mask)) {
            satisfied |= path->mask;
            continue;
        }
        uint64_t peers = exec_peers(warp, path);
        for (uint64_t left = path->mask & ~satisfied, agreeing; left; left &= ~agreeing) {
            uint64_t members = exec_members(warp, instr, lowest_bit(left)) & warp->alive;
            agreeing = exec_lanes_naming(warp, peers, members);
            satisfied |= agreeing == members ? members : 0;
        }
    }
    return satisfied;
}

uint64_t exec_named_lanes(const ExecWarp *warp, const ExecPath *path, uint64_t lanes) {
    uint64_t named = 0;
    EACH_LANE (lane, exec_instr_of(warp, path)->flags & ISA_SYNC ? lanes : 0)
        named |= exec_members(warp, exec_instr_of(warp, path), lane);
    return named;
}

// A ballot or a reduction over the lanes, each of which has given its first operand.
static uint64_t combine(const IsaInstr *instr, const uint64_t *values, uint64_t lanes) {
    uint64_t total = 0;
    EACH_LANE (lane, lanes) {
        if (instr->op == OP_BALLOT)
            total |= (uint64_t)(values[lane] != 0) << lane;
        else
            total = lane == lowest_bit(lanes) ? values[lane]
                                              : isa_evaluate(instr->combine, total, values[lane], 0);
    }
    bool has_narrow_ballot = instr->op == OP_BALLOT && instr->dst[0].high == ISA_NO_ROW;
    return has_narrow_ballot && lanes ? total >> (lowest_bit(lanes) & 32) : total;
}

// Works out the results of the lanes of `mask`, which are at one instruction and have met the `peers`.
static void receive(ExecWarp *warp, const IsaInstr *instr, uint64_t mask, uint64_t peers,
                    const uint64_t *values) {
    uint64_t last_partners = 0, total = 0;
    EACH_LANE (lane, mask) {
        if (instr->op == OP_SHUFFLE) {
            uint64_t from = exec_read(warp, instr->src[1], lane);
            total = from < ISA_MAX_LANES && peers >> from & 1 ? values[from] : 0;
        } else {
            uint64_t partners = exec_members(warp, instr, lane) & peers;
            total = partners == last_partners ? total : combine(instr, values, partners);
            last_partners = partners;
        }
        warp->frame->received[lane] = total;
    }
}

static void give(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask, uint64_t *values) {
    EACH_LANE (lane, mask)
        values[lane] = exec_read(warp, instr->src[0], lane);
}

void exec_exchange(ExecWarp *warp) {
    ExecFrame *frame = warp->frame;
    uint64_t values[ISA_MAX_LANES] = {0};
    EXEC_EACH_PATH(path, warp) {
        if (path->mask & frame->meeting && exec_instr_of(warp, path)->dst_count)
            give(warp, exec_instr_of(warp, path), path->mask, values);
    }
    EXEC_EACH_PATH(path, warp) {
        if (!(path->mask & frame->meeting) || !exec_instr_of(warp, path)->dst_count)
            continue;
        receive(warp, exec_instr_of(warp, path), path->mask, exec_peers(warp, path) & frame->meeting, values);
        frame->receivers |= path->mask;
    }
}

void exec_run_sync(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    ExecFrame *frame = warp->frame;
    if (!(frame->receivers & mask)) {
        if (op->instr->op == OP_SHUFFLE) {
            exec_scalar_handler(OP_SHUFFLE)(warp, op, mask);
            return;
        }
        uint64_t values[ISA_MAX_LANES] = {0};
        give(warp, op->instr, mask, values);
        receive(warp, op->instr, mask, mask, values);
    }
    frame->receivers &= ~mask;
    EACH_LANE (lane, mask)
        exec_write(warp, op->instr->dst[0], lane, frame->received[lane]);
}
