// Unset values on their way through the ISA_SYNC instructions. A lane receives only from the lanes that it
// both named and met. Lanes that met in different arms of a branch execute their instructions one after
// another, so their shadows are worked out when the executor works out their values: as the meeting opens.
#include "sim/check/unset/shadow.h"

static void give(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask, Unset *given) {
    EACH_LANE (lane, unset_lanes(warp, instr->src[0]) & mask)
        given[lane] = unset_read(warp, instr->src[0], lane);
}

static Unset shuffled(const ExecWarp *warp, uint32_t pc, uint64_t lane, uint64_t senders,
                      const Unset *given) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    Unset choice = unset_read(warp, instr->src[1], lane);
    uint64_t from = exec_read(warp, instr->src[1], lane);
    if (choice.bits)
        return (Unset){UINT64_MAX, choice.origin};
    if (from < ISA_MAX_LANES && senders >> from & 1)
        return given[from];
    return (Unset){UINT64_MAX,
                   {.pc = pc, .item = (uint16_t)watch_item(warp, lane), .detail = (uint32_t)from}};
}

static Unset combined(const IsaInstr *instr, uint64_t lane, uint64_t spoiling, const Unset *given) {
    if (!spoiling)
        return (Unset){0};
    uint64_t votes = spoiling >> (instr->dst[0].high == ISA_NO_ROW ? lane & 32 : 0);
    return (Unset){instr->op == OP_BALLOT ? votes : UINT64_MAX, given[lowest_bit(spoiling)].origin};
}

static void receive(UnsetWarp *shadow, const ExecWarp *warp, ExecPath path, uint64_t peers,
                    const Unset *given) {
    const IsaInstr *instr = exec_instr_of(warp, &path);
    uint64_t spoiling = 0;
    EACH_LANE (lane, peers)
        spoiling |= (uint64_t)(given[lane].bits != 0) << lane;
    EACH_LANE (lane, path.mask) {
        uint64_t senders = peers & exec_members(warp, instr, lane);
        shadow->received[lane] = instr->op == OP_SHUFFLE ? shuffled(warp, path.pc, lane, senders, given)
                                                         : combined(instr, lane, spoiling & senders, given);
    }
}

void unset_open_meeting(UnsetGroup *group, ExecWarp *warp) {
    uint64_t lanes = 0;
    EXEC_EACH_PATH(path, warp)
    lanes |= exec_instr_of(warp, path)->dst_count ? path->mask & warp->frame->meeting : 0;
    if (!lanes)
        return;
    Unset given[ISA_MAX_LANES] = {0};
    EXEC_EACH_PATH(path, warp)
    give(warp, exec_instr_of(warp, path), path->mask & lanes, given);
    EXEC_EACH_PATH(path, warp) {
        if (path->mask & lanes)
            receive(unset_warp(group, warp), warp, *path, exec_peers(warp, path) & lanes, given);
    }
}

// The common case: nothing unset goes in, and every lane reads from one that it may.
static bool is_plainly_set(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    if ((unset_lanes(warp, instr->src[0]) | unset_lanes(warp, instr->src[1])) & mask)
        return false;
    EACH_LANE (lane, instr->op == OP_SHUFFLE ? mask : 0) {
        uint64_t from = exec_read(warp, instr->src[1], lane);
        if (from >= ISA_MAX_LANES || !((mask & exec_members(warp, instr, lane)) >> from & 1))
            return false;
    }
    return true;
}

void unset_receive(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    UnsetWarp *shadow = unset_warp(group, warp);
    bool has_received = warp->frame->receivers & mask;
    if (!has_received && !is_plainly_set(warp, instr, mask)) {
        Unset given[ISA_MAX_LANES] = {0};
        give(warp, instr, mask, given);
        receive(shadow, warp, (ExecPath){.mask = mask, .pc = pc}, mask, given);
        has_received = true;
    }
    uint64_t lanes = 0;
    EACH_LANE (lane, has_received ? mask : 0)
        lanes |= (uint64_t)(shadow->received[lane].bits != 0) << lane;
    if (lanes)
        unset_write_lanes(group, warp, instr->dst[0], lanes, shadow->received);
    unset_clear_results(warp, instr, mask & ~lanes);
}
