// Forward progress. A poll is an atomic or volatile read. A warp that polls the same places and sees the same
// values again is spinning and makes way; if its registers are unchanged too, it is stuck until memory
// changes.
#include <inttypes.h>

#include "sim/exec/ops.h"

// Spins, waiting on a plain read, after which lanes at a join go on alone in case they are what it waits for.
// Leaving sooner would split warps that wait only for another warp.
enum { SPINS_BEFORE_ABANDONING = 64 };

static uint64_t hash_operand(uint64_t hash, const ExecWarp *warp, IsaOperand operand, uint64_t mask) {
    EACH_LANE (lane, operand.low == ISA_NO_ROW ? 0 : mask)
        hash = (hash ^ exec_read(warp, operand, lane)) * UINT64_C(0x9e3779b97f4a7c15) + (hash >> 32);
    return hash;
}

static uint64_t hash_registers(const ExecWarp *warp, uint64_t hash, uint64_t mask) {
    for (uint32_t row = 0; row < warp->machine->launch.program->first_row[ISA_FILE_COUNT]; row++)
        hash = hash_operand(hash, warp, (IsaOperand){(IsaRow)row, ISA_NO_ROW}, mask);
    return hash;
}

// Whether the hash is among the recent ones; if not, it replaces one.
static bool recall(uint64_t *recent, uint32_t *count, uint64_t hash) {
    for (uint32_t i = 0; i < MIN(*count, EXEC_REMEMBERED_POLLS); i++) {
        if (recent[i] == hash)
            return true;
    }
    recent[(*count)++ % EXEC_REMEMBERED_POLLS] = hash;
    return false;
}

WarpStatus exec_judge_poll(ExecWarp *warp, const ExecOp *poll, uint64_t mask) {
    ExecFrame *frame = warp->frame;
    const IsaInstr *instr = poll->instr;
    uint64_t seen = hash_mix(poll->pc, mask);
    seen = hash_operand(seen, warp, instr->src[ISA_SRC_BASE], mask);
    seen = hash_operand(seen, warp, instr->src[ISA_SRC_INDEX], mask);
    seen = hash_operand(seen, warp, instr->dst[0], mask);
    if (!recall(frame->polls, &frame->poll_count, seen)) {
        frame->spin_count = 0;
        return WARP_YIELDED;
    }
    frame->spin_count++;
    bool is_unchanged =
        recall(frame->spin_states, &frame->spin_state_count, hash_registers(warp, seen, mask));
    if (warp->machine->launch.is_independent) {
        exec_yield_path(warp);
        bool wants_lock = isa_writes_memory(instr);
        if ((wants_lock || frame->is_loose || frame->spin_count > SPINS_BEFORE_ABANDONING) &&
            exec_abandon_join(warp)) {
            frame->is_loose = true;
            return WARP_YIELDED;
        }
    }
    return is_unchanged ? WARP_STUCK : WARP_SPINNING;
}

static bool host_may_signal(ExecGroup *group, bool is_stuck) {
    const ExecHost *host = group->machine->launch.host;
    if (!host || !host->may_signal(host->context, group, is_stuck))
        return false;
    group->effort_at_renewal = group->effort;
    return true;
}

void exec_meet_host(ExecGroup *group) {
    const ExecLaunch *launch = &group->machine->launch;
    if (exec_effort_used(group) > launch->instruction_budget / 2)
        host_may_signal(group, false);
    launch->host->before_poll(launch->host->context, group->machine);
}

bool exec_is_stopped(const ExecMachine *machine, uint64_t group) {
    const ExecProgress *progress = machine->launch.progress;
    return group >= atomic_load_explicit(&machine->first_stopped_group, memory_order_relaxed) ||
           (progress && atomic_load_explicit(&progress->is_cancelled, memory_order_relaxed));
}

// Earlier groups go on, so that the same hang is reported however threads shared the groups.
static void stop_from(ExecMachine *machine, uint64_t group) {
    uint_fast64_t first = machine->first_stopped_group;
    while (group < first && !atomic_compare_exchange_weak(&machine->first_stopped_group, &first, group))
        continue;
}

// A branch that leaves an inner loop for the next pass of the outer one has the inner loop's line.
static bool ends_inner_loop(const IsaProgram *program, uint32_t back_edge) {
    for (uint32_t pc = back_edge + 1; pc < program->instr_count; pc++) {
        uint32_t target = program->instrs[pc].target;
        if (target > program->instrs[back_edge].target && target <= back_edge)
            return true;
    }
    return false;
}

// The backward jump or branch of the innermost loop around a range of instructions, or else the range's
// start.
static uint32_t loop_around(const IsaProgram *program, uint32_t first_pc, uint32_t last_pc) {
    for (uint32_t pc = last_pc; pc < program->instr_count; pc++) {
        if (program->instrs[pc].target <= first_pc)
            return ends_inner_loop(program, pc) ? program->instrs[pc].target : pc;
    }
    return first_pc;
}

// Blames the warp that has run longest among those that are not waiting at the barrier.
static Finding *note_hang(ExecGroup *group, bool is_deadlock) {
    const ExecWarp *culprit = NULL;
    for (const ExecWarp *warp = group->warps; warp < group->warps + group->machine->warps_per_group; warp++) {
        if (warp->frame && (!culprit || warp->is_at_barrier < culprit->is_at_barrier ||
                            (warp->is_at_barrier == culprit->is_at_barrier && warp->steps > culprit->steps)))
            culprit = warp;
    }
    if (!culprit)
        return NULL;
    const ExecPath *path = &culprit->frame->paths[culprit->frame->path_count - 1];
    while (path->state != EXEC_PATH_READY && path > culprit->frame->paths)
        path--;
    uint32_t first_pc = is_deadlock ? culprit->segment_pc : MIN(culprit->lowest_pc, culprit->segment_pc);
    uint32_t pc = loop_around(group->machine->launch.program, first_pc, culprit->segment_pc);
    FindingSite site = exec_site_of(group->machine, group->index, culprit->index, lowest_bit(path->mask), pc);
    site.step = culprit->steps;
    Finding *finding =
        findings_note(&group->worker->findings, (Finding){.kind = FINDING_HANG, .site = site, .count = 1});
    if (finding && !group->machine->launch.is_independent && path->mask != culprit->alive &&
        culprit->frame->spin_count)
        finding->advice =
            "With a reconvergence stack, lanes that spin keep the rest of their warp from running: finish "
            "the critical section inside the loop, or set reconvergence=independent.";
    return finding;
}

void exec_report_overrun(ExecGroup *group) {
    Finding *finding = note_hang(group, false);
    stop_from(group->machine, group->index);
    if (!finding)
        return;
    finding->message =
        arena_format(&group->worker->findings.arena,
                     "this loop was still running when its work-group had used its budget of %" PRIu64
                     " warp instructions",
                     group->machine->launch.instruction_budget);
    if (!finding->advice)
        finding->advice =
            "Check that the loop's condition can become false; if it is only long, raise the budget.";
}

static void report_deadlock(ExecGroup *group, unsigned worker, uint64_t groups_not_begun) {
    ExecMachine *machine = group->machine;
    group->worker = &machine->workers[worker];
    Finding *finding = note_hang(group, true);
    stop_from(machine, machine->has_ordered_ops ? 0 : group->index);
    if (!finding)
        return;
    finding->message = "deadlock: this loop waits for memory that no running work-item will change";
    if (finding->advice)
        return;
    finding->advice = "Check that the work-item it waits for can reach its write without waiting in turn.";
    if (groups_not_begun) {
        finding->message =
            arena_format(&group->worker->findings.arena,
                         "deadlock: every resident work-group waits in a loop like this one, and %" PRIu64
                         " more cannot start, since the GPU holds %" PRIu64 " at once",
                         groups_not_begun, machine->launch.resident_groups);
        finding->advice =
            "Launch no more work-groups than can be resident, or split the kernel where they wait.";
    }
}

bool exec_report_deadlock(ExecGroup *group, unsigned worker, uint64_t groups_not_begun) {
    if (group->machine->has_ordered_ops && host_may_signal(group, true))
        return false;
    report_deadlock(group, worker, groups_not_begun);
    return true;
}
