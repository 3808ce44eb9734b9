// The interpreter's loop. A segment is a straight run of instructions under one mask.
#include "sim/exec/lanes/vector.h"

LANES_INLINE const ExecOp *run_segment(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecObserver *observer = warp->machine->observer;
    uint32_t first_pc = warp->segment_pc = op->pc, last_pc = op->last_pc;
    warp->lowest_pc = MIN(warp->lowest_pc, first_pc);
    warp->group->effort += op->effort;
    const ExecOp *last = op + (last_pc - first_pc);
    for (; op < last; op++)
        op->run(warp, op, mask);
    if (last->run)
        last->run(warp, last, mask);
    if (observer->segment)
        observer->segment(observer->context, warp, first_pc, last_pc, mask);
    warp->steps += last_pc - first_pc + 1;
    warp->group->worker->lane_instructions += (uint64_t)(last_pc - first_pc + 1) * count_bits(mask);
    return last;
}

// In a reversed launch, all that wait at a barrier made of atomics see it open before any reaches the next.
// The holder of a lock goes on, since the others could only spin.
LANES_INLINE bool lets_others_look(const ExecWarp *warp, const IsaInstr *poll) {
    return warp->machine->launch.is_reversed && !isa_is_compare_exchange(poll) &&
           !(poll->op == OP_ATOMIC && poll->atomic == ISA_ATOMIC_EXCHANGE);
}

// Runs the top path until it changes the warp's paths, which is WARP_YIELDED, or the warp must stop.
LANES_INLINE WarpStatus run_path(ExecWarp *warp, uint64_t last_step) {
    const ExecOp *ops = warp->group->ops;
    ExecFrame *frame = warp->frame;
    ExecPath *path = &frame->paths[frame->path_count - 1];
    for (uint64_t mask = path->mask; warp->steps < last_step && !warp->is_paused;) {
        const ExecOp *first = &ops[path->pc];
        if (first->may_wait) {
            if (first->needs_turn && !warp->group->has_turn)
                return WARP_NEEDS_TURN;
            if (first->needs_turn && warp->machine->launch.host)
                exec_meet_host(warp->group);
            if (!first->needs_turn && !(frame->receivers & mask) &&
                !exec_members_are_active(warp, first->instr, mask)) {
                path->state = EXEC_PATH_AT_WARP_BARRIER;
                return WARP_YIELDED;
            }
        }
        const ExecOp *last = run_segment(warp, first, mask);
        path->pc = last->pc + 1;
        switch ((ExecEnding)last->ending) {
        case END_NEXT: break;
        case END_POLL: {
            WarpStatus status = exec_judge_poll(warp, last, mask);
            return status == WARP_YIELDED && lets_others_look(warp, last->instr) ? WARP_NEEDS_TURN : status;
        }
        case END_JUMP: path->pc = last->target; break;
        case END_BRANCH: {
            uint64_t taken = lanes_passing(warp, last, last->src[0][0], mask);
            if (taken && taken != mask) {
                exec_split(warp, last, taken);
                return WARP_YIELDED;
            }
            if (taken)
                path->pc = last->target;
            break;
        }
        case END_JOIN:
            if (path->join != EXEC_NO_JOIN && exec_arrive(warp, last->pc))
                return WARP_YIELDED;
            break;
        case END_BARRIER:
            path->pc = last->pc;
            path->state = last->instr->sync.execution_scope > ISA_SCOPE_WARP ? EXEC_PATH_AT_BARRIER
                                                                             : EXEC_PATH_AT_WARP_BARRIER;
            return WARP_YIELDED;
        case END_CALL: exec_call(warp, last); return WARP_YIELDED;
        case END_RETURN: exec_return(warp); return WARP_YIELDED;
        case END_EXIT:
            path->pc = last->pc;
            exec_exit(warp);
            return WARP_YIELDED;
        }
    }
    return WARP_YIELDED;
}

static WarpStatus run_warp(ExecWarp *warp, uint64_t fuel) {
    ExecFrame *frame = warp->frame;
    uint64_t last_step = warp->steps + fuel;
    for (;;) {
        bool is_ready = frame->path_count && frame->paths[frame->path_count - 1].state == EXEC_PATH_READY;
        if (!warp->alive)
            return WARP_EXITED;
        if (!is_ready && !exec_pick_path(warp))
            return WARP_AT_BARRIER;
        if (warp->is_paused)
            return WARP_PAUSED;
        if (warp->steps >= last_step)
            break;
        WarpStatus status = run_path(warp, last_step);
        if (status != WARP_YIELDED)
            return status;
    }
    if (warp->machine->launch.is_independent)
        exec_yield_path(warp);
    return WARP_YIELDED;
}

static ExecHandler *handler(IsaOp op) {
    if (isa_has(op, ISA_ACCESSES))
        return LANES_NAME(lanes_memory_handler)(op);
    if (op == OP_XORWOW_JUMP)
        return LANES_NAME(lanes_xorwow_jump);
    if (isa_is_matrix_op(op))
        return LANES_NAME(lanes_matrix_handler)(op);
    ExecHandler *arithmetic = LANES_NAME(lanes_arithmetic_handler)(op);
    return arithmetic ? arithmetic : LANES_NAME(lanes_math_handler)(op);
}

const ExecLanes LANES_NAME(exec_lanes) = {handler, run_warp};
