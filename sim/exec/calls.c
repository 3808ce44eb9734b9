// Calls of routines, which only recursion needs.
//
// All lanes of a path are at one depth. A warp's stack has a row of frames for each depth, and grows as calls
// need it, so the host's memory follows the depth that a kernel reaches and not the limit:
//
//     depth 1: | lane 0 | lane 1 | ... |      frame: | header | variables and saved registers |
//     depth 2: | lane 0 | lane 1 | ... |
//
// The limit is the GPU's, and our frames say little about the GPU's. So each call counts the bytes that the
// compiler gave it, which for a tail call are none, and a second, far higher limit protects the host.
#include <stdlib.h>
#include <string.h>

#include "sim/exec/ops.h"

enum {
    FIRST_DEPTHS = 4,
    LEAST_HOST_BYTES = 512 << 10, // of a lane's frames
    LONE_HOST_BYTES = 4 << 20,    // where its group has one warp
    HOST_BYTES_PER_STACK_BYTE = 32,
    LOOKS_PER_BUDGET = 32,
};
#define MAX_RENEWED_EFFORT (UINT64_C(1) << 34)

typedef struct {
    uint32_t return_pc;
    uint32_t stack_bytes; // of this call and all around it
} Header;
_Static_assert(sizeof(Header) == ISA_FRAME_HEADER_BYTES, "the compiler leaves this much room");

static Header *header_of(const ExecWarp *warp, uint32_t depth, uint64_t lane) {
    const ExecMachine *machine = warp->machine;
    return (Header *)(warp->frame->stack + exec_stack_offset(machine, depth) +
                      lane * machine->launch.program->frame_bytes);
}

static uint32_t max_depth(const ExecMachine *machine) {
    const ExecLaunch *launch = &machine->launch;
    uint64_t warps = divide_up(exec_group_size(&launch->grid), machine->stated_warp_size);
    uint64_t host_bytes = MAX(LEAST_HOST_BYTES, LONE_HOST_BYTES / warps) +
                          (uint64_t)HOST_BYTES_PER_STACK_BYTE * launch->stack_bytes;
    return (uint32_t)MIN(host_bytes / launch->program->frame_bytes, ISA_MAX_DEPTH);
}

static void make_room(ExecWarp *warp, uint32_t depth) {
    ExecFrame *frame = warp->frame;
    if (depth <= frame->stack_depth)
        return;
    depth = MIN(MAX(depth + depth / 2, FIRST_DEPTHS), max_depth(warp->machine));
    uint8_t *grown = alloc_zeroed(exec_stack_offset(warp->machine, depth + 1), 1);
    if (frame->stack)
        memcpy(grown, frame->stack, exec_stack_offset(warp->machine, frame->stack_depth + 1));
    free(frame->stack);
    frame->stack = grown;
    frame->stack_depth = depth;
}

void exec_copy_stack(ExecWarp *warp, const ExecWarp *original) {
    uint32_t depth = original->frame->stack_depth;
    make_room(warp, depth);
    if (depth)
        memcpy(warp->frame->stack, original->frame->stack, exec_stack_offset(warp->machine, depth + 1));
}

static void report_overflow(ExecWarp *warp, const ExecOp *op, uint64_t mask, uint32_t stack_bytes) {
    const ExecLaunch *launch = &warp->machine->launch;
    Findings *findings = &warp->group->worker->findings;
    Finding instance = {.kind = FINDING_STACK_OVERFLOW,
                        .site = exec_site(warp, op->pc, lowest_bit(mask)),
                        .count = count_bits(mask)};
    Finding *finding = findings_note(findings, instance);
    if (!finding)
        return;
    uint32_t depth = exec_depth(warp) + 1;
    finding->message =
        stack_bytes > launch->stack_bytes
            ? arena_format(
                  &findings->arena,
                  "this call overflows the stack: %u recursive calls take at least %u bytes, and the "
                  "limit is %u",
                  depth, stack_bytes, launch->stack_bytes)
            : arena_format(
                  &findings->arena,
                  "this call overflows the stack: with a limit of %u bytes the simulator has room for "
                  "%u recursive calls",
                  launch->stack_bytes, depth - 1);
    finding->advice = "Check that the recursion ends. If it must go so deep, raise the limit with "
                      "cudaDeviceSetLimit(cudaLimitStackSize, N) or --set stack_bytes=N.";
}

void exec_call(ExecWarp *warp, const ExecOp *op) {
    const ExecLaunch *launch = &warp->machine->launch;
    ExecPath *path = &warp->frame->paths[warp->frame->path_count - 1];
    Header header = {.return_pc = op->pc + 1, .stack_bytes = op->instr->stack_bytes};
    if (path->depth)
        header.stack_bytes += header_of(warp, path->depth, lowest_bit(path->mask))->stack_bytes;
    if (header.stack_bytes > launch->stack_bytes ||
        (path->depth == warp->frame->stack_depth && path->depth == max_depth(warp->machine))) {
        report_overflow(warp, op, path->mask, header.stack_bytes);
        path->pc = op->pc;
        exec_exit(warp);
        return;
    }
    make_room(warp, path->depth + 1);
    path->depth++;
    path->pc = op->instr->callee;
    EACH_LANE (lane, path->mask) {
        Header *own = memset(header_of(warp, path->depth, lane), 0, launch->program->frame_bytes);
        *own = header;
    }
}

// A long recursion has no counter to follow, as a loop does (counting.c). But as it works through its tree of
// calls, it now and then returns further than it has lately. An endless loop of short calls never does.
static void follow_returns(ExecGroup *group, uint32_t depth) {
    const ExecLaunch *launch = &group->machine->launch;
    group->least_depth = MIN(group->least_depth, depth);
    if (group->effort < group->returns_due)
        return;
    bool is_getting_on = group->least_depth < group->earlier_least_depth;
    if (is_getting_on && launch->renews_budget && group->effort < MAX_RENEWED_EFFORT)
        group->effort_at_renewal = group->effort;
    group->earlier_least_depth = group->least_depth;
    group->least_depth = UINT32_MAX;
    group->returns_due = group->effort + launch->instruction_budget / LOOKS_PER_BUDGET;
}

// Lanes that met at a barrier may have come by different calls.
void exec_return(ExecWarp *warp) {
    uint32_t top = warp->frame->path_count - 1, depth = exec_depth(warp);
    uint64_t left = warp->frame->paths[top].mask;
    follow_returns(warp->group, depth);
    while (left) {
        uint32_t pc = header_of(warp, depth, lowest_bit(left))->return_pc;
        uint64_t alike = 0;
        EACH_LANE (lane, left)
            alike |= (uint64_t)(header_of(warp, depth, lane)->return_pc == pc) << lane;
        left &= ~alike;
        exec_leave_routine(warp, alike, pc);
    }
}

void exec_tie_to_frame(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    uint64_t pointer =
        exec_read(warp, op->instr->src[0], 0) + ((uint64_t)exec_depth(warp) << ISA_DEPTH_SHIFT);
    EACH_LANE (lane, mask)
        exec_write(warp, op->instr->dst[0], lane, pointer);
}

uint32_t exec_take_depth(const ExecWarp *warp, int64_t *offset_bytes) {
    uint64_t depth = ((uint64_t)*offset_bytes + (UINT64_C(1) << (ISA_DEPTH_SHIFT - 1))) >> ISA_DEPTH_SHIFT;
    if (depth > ISA_MAX_DEPTH) // far out of bounds
        return exec_depth(warp);
    *offset_bytes -= (int64_t)(depth << ISA_DEPTH_SHIFT);
    return !depth ? exec_depth(warp) : depth <= exec_depth(warp) ? (uint32_t)depth : 0;
}

void exec_stack_offsets(const ExecMachine *machine, const ExecAccess *access,
                        uint32_t offsets[ISA_MAX_LANES]) {
    EACH_LANE (lane, access->mask)
        offsets[lane] = exec_stack_offset(machine, access->depths[lane]) + access->offsets[lane];
}
