// Divergence and reconvergence.
//
// A path is some lanes of a warp with one program counter. When a branch sends a path's lanes both ways, it
// becomes two paths, and a join is opened at the instruction where the compiler says that they meet again,
// the branch's post-dominator. The join expects those lanes. A path that reaches it ends, and its lanes count
// as arrived; when all have arrived or returned, they go on as one path.
//
//     if (a) {            paths: {a, b} {a, !b} {!a}
//         if (b) ...      joins: inner expects {a}, and its parent, outer, expects all
//     }
//
// Branches nest, so the joins form a tree, and each path knows the innermost join that it is heading for.
// Every live lane is either in one path or has arrived at one join. A join in a routine belongs to one call
// of it, so lanes that pass the same instruction in a deeper call do not stop there.
//
// Paths lie on a stack, and the top one runs. Leaving a path only when it must wait gives the classic
// reconvergence stack. Independent scheduling adds two moves for lanes that spin on memory: exec_yield_path
// lets the other paths go first, and exec_abandon_join sends on the lanes that wait at a join, since they may
// hold the lock that the spinning ones want.
#include <assert.h>
#include <string.h>

#include "sim/exec/meeting.h"
#include "sim/exec/ops.h"

static ExecPath *top(ExecFrame *frame) {
    assert(frame->path_count && frame->path_count <= ISA_MAX_LANES); // each path has a lane of its own
    return &frame->paths[frame->path_count - 1];
}

static ExecPath take_path(ExecFrame *frame, uint32_t index) {
    ExecPath path = frame->paths[index];
    frame->path_count--;
    memmove(&frame->paths[index], &frame->paths[index + 1], (frame->path_count - index) * sizeof path);
    return path;
}

// The lanes that have arrived go on as a path, and the join no longer expects them.
static void release_arrived(ExecFrame *frame, uint64_t index) {
    ExecJoin *join = &frame->joins[index];
    if (join->arrived)
        frame->paths[frame->path_count++] =
            (ExecPath){.mask = join->arrived, .pc = join->pc + 1, .depth = join->depth, .join = join->parent};
    join->expected &= ~join->arrived;
    join->arrived = 0;
    if (!join->expected)
        frame->joins_in_use &= ~(UINT64_C(1) << index);
}

static void stop_expecting(ExecFrame *frame, uint64_t index, uint64_t lanes) {
    ExecJoin *join = &frame->joins[index];
    join->expected &= ~lanes;
    if (join->arrived == join->expected)
        release_arrived(frame, index);
}

static uint8_t join_at(const ExecFrame *frame, const ExecPath *path, uint32_t pc) {
    uint8_t join = path->join;
    while (join != EXEC_NO_JOIN && (frame->joins[join].pc != pc || frame->joins[join].depth != path->depth))
        join = frame->joins[join].parent;
    return join;
}

// Where the joins run out, the lanes meet at one further out.
static void head_for(ExecFrame *frame, ExecPath *path, uint32_t pc) {
    if (pc == ISA_NOWHERE || join_at(frame, path, pc) != EXEC_NO_JOIN || !~frame->joins_in_use)
        return;
    unsigned index = lowest_bit(~frame->joins_in_use);
    frame->joins_in_use |= UINT64_C(1) << index;
    frame->joins[index] =
        (ExecJoin){.expected = path->mask, .pc = pc, .depth = path->depth, .parent = path->join};
    path->join = (uint8_t)index;
}

void exec_split(ExecWarp *warp, const ExecOp *branch, uint64_t taken) {
    ExecFrame *frame = warp->frame;
    ExecPath *path = top(frame);
    assert(taken && taken != path->mask && !(taken & ~path->mask));
    head_for(frame, path, branch->instr->reconverge);
    head_for(frame, path, branch->instr->rejoin);
    ExecPath jumping = {.mask = taken, .pc = branch->target, .depth = path->depth, .join = path->join};
    ExecPath staying = {
        .mask = path->mask & ~taken, .pc = branch->pc + 1, .depth = path->depth, .join = path->join};
    // Lanes that are already at the join go first, so that the stack holds only paths with work to do.
    bool jumps_first = jumping.pc == branch->instr->reconverge || jumping.pc == branch->instr->rejoin;
    jumps_first |= warp->machine->launch.is_reversed && staying.pc != branch->instr->reconverge &&
                   staying.pc != branch->instr->rejoin;
    *path = jumps_first ? staying : jumping;
    frame->paths[frame->path_count++] = jumps_first ? jumping : staying;
}

bool exec_arrive(ExecWarp *warp, uint32_t pc) {
    ExecFrame *frame = warp->frame;
    ExecPath path = *top(frame);
    uint8_t reached = join_at(frame, &path, pc);
    if (reached == EXEC_NO_JOIN)
        return false;
    frame->path_count--;
    // Lanes that broke out of a loop will not come to the joins inside it.
    for (uint8_t join = path.join; join != reached; join = frame->joins[join].parent)
        stop_expecting(frame, join, path.mask);
    frame->joins[reached].arrived |= path.mask;
    stop_expecting(frame, reached, 0);
    return true;
}

void exec_exit(ExecWarp *warp) {
    ExecFrame *frame = warp->frame;
    ExecPath path = frame->paths[--frame->path_count];
    warp->alive &= ~path.mask;
    warp->exit_pc = path.pc;
    for (uint8_t join = path.join; join != EXEC_NO_JOIN; join = frame->joins[join].parent)
        stop_expecting(frame, join, path.mask);
}

// What is left of the path stays on top.
void exec_leave_routine(ExecWarp *warp, uint64_t lanes, uint32_t pc) {
    ExecFrame *frame = warp->frame;
    ExecPath rest = frame->paths[--frame->path_count];
    uint8_t join = rest.join;
    for (; join != EXEC_NO_JOIN && frame->joins[join].depth == rest.depth; join = frame->joins[join].parent)
        stop_expecting(frame, join, lanes);
    frame->paths[frame->path_count++] =
        (ExecPath){.mask = lanes, .pc = pc, .depth = rest.depth - 1, .join = join};
    rest.mask &= ~lanes;
    if (rest.mask)
        frame->paths[frame->path_count++] = rest;
}

// Both go on as one path, towards the innermost join that expects them all.
static void merge_paths(ExecFrame *frame, ExecPath *kept, ExecPath other) {
    uint64_t both = kept->mask | other.mask;
    uint8_t common = kept->join;
    while (common != EXEC_NO_JOIN && (frame->joins[common].expected & both) != both)
        common = frame->joins[common].parent;
    for (uint8_t join = kept->join; join != common; join = frame->joins[join].parent)
        stop_expecting(frame, join, both);
    for (uint8_t join = other.join; join != common; join = frame->joins[join].parent)
        stop_expecting(frame, join, both);
    kept->mask = both;
    kept->join = common;
}

// A barrier has been executed by the time that its lanes wait. The other instructions are yet to be.
void exec_leave_barrier(ExecWarp *warp, uint64_t lanes) {
    ExecFrame *frame = warp->frame;
    for (uint32_t i = 0; i < frame->path_count; i++) {
        ExecPath *path = &frame->paths[i];
        if (path->state == EXEC_PATH_READY || !(path->mask & lanes))
            continue;
        for (uint32_t later = frame->path_count; --later > i;) {
            const ExecPath *other = &frame->paths[later];
            if (other->state == path->state && other->mask & lanes && other->pc == path->pc &&
                other->depth == path->depth)
                merge_paths(frame, path, take_path(frame, later));
        }
        path->state = EXEC_PATH_READY;
        path->pc += exec_instr_of(warp, path)->op == OP_BARRIER;
    }
}

bool exec_abandon_join(ExecWarp *warp) {
    ExecFrame *frame = warp->frame;
    uint64_t innermost = EXEC_NO_JOIN;
    EACH_LANE (index, frame->joins_in_use) {
        const ExecJoin *join = &frame->joins[index];
        if (join->arrived && (innermost == EXEC_NO_JOIN ||
                              count_bits(join->expected) < count_bits(frame->joins[innermost].expected)))
            innermost = index;
    }
    if (innermost != EXEC_NO_JOIN)
        release_arrived(frame, innermost);
    return innermost != EXEC_NO_JOIN;
}

void exec_yield_path(ExecWarp *warp) {
    ExecFrame *frame = warp->frame;
    ExecPath path = *top(frame);
    memmove(&frame->paths[1], &frame->paths[0], (frame->path_count - 1) * sizeof path);
    frame->paths[0] = path;
}

static bool raise_path(ExecFrame *frame, ExecPathState state) {
    for (uint32_t i = frame->path_count; i--;) {
        if (frame->paths[i].state != state)
            continue;
        if (i + 1 < frame->path_count) {
            ExecPath path = take_path(frame, i);
            frame->paths[frame->path_count++] = path;
        }
        return true;
    }
    return false;
}

// Whether the masks of waiting lanes name any that wait at a join.
static bool awaits_joining_lanes(const ExecWarp *warp) {
    uint64_t named = 0, joining = warp->alive;
    EXEC_EACH_PATH(path, warp) {
        joining &= ~path->mask;
        named |= exec_named_lanes(warp, path, path->mask);
    }
    return named & joining;
}

static void open_meeting(ExecWarp *warp, uint64_t lanes, bool is_forced) {
    const ExecObserver *observer = warp->machine->observer;
    warp->frame->meeting = lanes;
    warp->frame->is_forced = is_forced;
    if (observer->barrier)
        observer->barrier(observer->context, warp->group, warp);
    exec_exchange(warp);
    exec_leave_barrier(warp, lanes);
}

static bool splits_a_path(const ExecWarp *warp, uint64_t lanes) {
    EXEC_EACH_PATH(path, warp) {
        if (path->mask & lanes && path->mask & ~lanes)
            return true;
    }
    return false;
}

// Nothing else in the warp can run. The satisfied lanes part from those in their paths that still wait, since
// what they go on to do may free those. That is no help to lanes that have come to one instruction with masks
// that overlap and differ, so these are forced, like any for which no lane is left to come.
static void settle_meetings(ExecWarp *warp, uint64_t satisfied) {
    ExecFrame *frame = warp->frame;
    uint64_t waiting = 0;
    EXEC_EACH_PATH(path, warp) {
        waiting |= path->state == EXEC_PATH_AT_WARP_BARRIER ? path->mask : 0;
        if (exec_named_lanes(warp, path, path->mask & ~satisfied) & path->mask & satisfied)
            satisfied = 0;
    }
    for (uint32_t i = frame->path_count; i--;) {
        ExecPath part = frame->paths[i];
        part.mask &= satisfied;
        if (part.mask && part.mask != frame->paths[i].mask) {
            frame->paths[i].mask &= ~satisfied;
            frame->paths[frame->path_count++] = part;
        }
    }
    open_meeting(warp, satisfied ? satisfied : waiting, !satisfied);
}

bool exec_pick_path(ExecWarp *warp) {
    for (;;) {
        uint64_t satisfied = exec_satisfied_lanes(warp);
        if (satisfied && !splits_a_path(warp, satisfied))
            open_meeting(warp, satisfied, false);
        if (raise_path(warp->frame, EXEC_PATH_READY))
            return true;
        if (raise_path(warp->frame, EXEC_PATH_AT_WARP_BARRIER)) {
            if (!warp->machine->launch.is_independent || !awaits_joining_lanes(warp) ||
                !exec_abandon_join(warp))
                settle_meetings(warp, satisfied);
        } else if (!exec_abandon_join(warp)) { // lanes at a join would wait for ever for those at the barrier
            return false;
        }
    }
}
