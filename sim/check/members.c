// CUDA's warp functions name their members in a mask. Each caller must be a member, and each member that has
// not returned must call the same function with the same mask. Only a meeting that the executor had to force
// can break these rules; see sim/exec/meeting.c.
#include <inttypes.h>

#include "sim/check/checks.h"

static bool only_exits(const IsaProgram *program, uint32_t pc) {
    const IsaInstr *instrs = program->instrs;
    while (instrs[pc].op == OP_JOIN || (instrs[pc].op == OP_JUMP && instrs[pc].target > pc))
        pc = instrs[pc].op == OP_JUMP ? instrs[pc].target : pc + 1;
    return instrs[pc].op == OP_EXIT;
}

// Lanes that returned early wait at a join just before the kernel's end.
static uint64_t lanes_with_work_left(const ExecWarp *warp) {
    uint64_t lanes = warp->alive;
    EACH_LANE (index, warp->frame->joins_in_use) {
        const ExecJoin *join = &warp->frame->joins[index];
        lanes &= only_exits(warp->machine->launch.program, join->pc) ? ~join->arrived : UINT64_MAX;
    }
    return lanes;
}

// The mask as the source wrote it.
static uint64_t mask_of(const ExecWarp *warp, uint32_t pc, unsigned lane) {
    return exec_read(warp, isa_member_mask(watch_instr(warp->machine, pc)), lane);
}

static void describe_absence(Finding *finding, const ExecWarp *warp, const ExecPath *path, unsigned missing) {
    Arena *strings = watch_strings(warp->group);
    uint32_t other_pc = watch_lane_pc(warp, missing);
    const IsaInstr *own = exec_instr_of(warp, path), *other = watch_instr(warp->machine, other_pc);
    const char *fault = "does not make this call";
    finding->other_note = "has gone on to here";
    if (exec_peers(warp, path) >> missing & 1) {
        fault =
            arena_format(strings, "calls with another mask, 0x%08" PRIx64, mask_of(warp, other_pc, missing));
        finding->other_note = "makes its call here";
    } else if (warp->frame->meeting >> missing & 1 && isa_can_meet(other, own)) {
        finding->other_note = "makes its call here";
        finding->advice =
            "On this GPU the lanes of a mask cannot meet across a branch: make one call for all of "
            "them, after the branch.";
    } else if (warp->frame->meeting >> missing & 1) {
        finding->other_note = "waits in a different function here";
    }
    finding->message = arena_format(strings, "the mask 0x%08" PRIx64 " names lane %u, which %s",
                                    mask_of(warp, path->pc, finding->site.lane), missing, fault);
    finding->other = exec_site(warp, other_pc, missing);
}

// `absent` are the lanes that the first of the faulty ones waits for in vain.
static void report(const ExecWarp *warp, const ExecPath *path, uint64_t faulty, uint64_t absent) {
    const IsaInstr *instr = exec_instr_of(warp, path);
    Finding *finding = watch_note(
        warp, path->pc, faulty,
        (Finding){.kind = instr->sync.semantics ? FINDING_BARRIER_DIVERGENCE : FINDING_INACTIVE_LANE});
    if (!finding)
        return;
    unsigned lane = lowest_bit(faulty);
    finding->advice =
        "Let the mask name exactly the lanes that make the call, for example with a ballot taken "
        "before the branch.";
    if (exec_members(warp, instr, lane) >> lane & 1)
        describe_absence(finding, warp, path, lowest_bit(absent));
    else
        finding->message = arena_format(watch_strings(warp->group),
                                        "lane %u makes this call but is not in its mask, 0x%08" PRIx64, lane,
                                        mask_of(warp, path->pc, lane));
}

static void check_path(const ExecWarp *warp, const ExecPath *path) {
    uint64_t peers = exec_peers(warp, path), due = lanes_with_work_left(warp), faulty = 0, first_absent = 0;
    EACH_LANE (lane, path->mask) {
        uint64_t members = exec_members(warp, exec_instr_of(warp, path), lane);
        uint64_t absent = members & due & ~exec_lanes_naming(warp, peers, members);
        first_absent = faulty ? first_absent : absent;
        faulty |= (uint64_t)(absent || !(members >> lane & 1)) << lane;
    }
    if (faulty)
        report(warp, path, faulty, first_absent);
}

static void on_barrier(void *self, void *state, ExecGroup *group, ExecWarp *warp) {
    (void)self, (void)state, (void)group;
    if (!warp || !warp->frame->is_forced)
        return;
    EXEC_EACH_PATH(path, warp) {
        if (path->mask & warp->frame->meeting && exec_instr_of(warp, path)->flags & ISA_SYNC)
            check_path(warp, path);
    }
}

Check check_members(void) {
    return (Check){.barrier = on_barrier};
}
