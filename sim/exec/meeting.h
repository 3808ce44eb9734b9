// The lanes of a warp meet at an ISA_SYNC instruction: each waits for those that its mask names.
#pragma once

#include "sim/exec/state.h"

// The lanes that one lane names at an instruction; all of them where it has no mask. A mask of 32 bits names
// lanes of its caller's half of the warp.
static inline uint64_t exec_members(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane) {
    if (!(instr->flags & ISA_SYNC))
        return UINT64_MAX;
    IsaOperand mask = isa_member_mask(instr);
    return exec_read(warp, mask, lane) << (mask.high == ISA_NO_ROW ? lane & 32 : 0);
}

// The instruction at which a path waits, or that it executes next.
static inline const IsaInstr *exec_instr_of(const ExecWarp *warp, const ExecPath *path) {
    return &warp->machine->launch.program->instrs[path->pc];
}

// The waiting lanes that those of a waiting path can meet, its own among them: those at the same kind of
// instruction, or under a reconvergence stack at the very same one.
uint64_t exec_peers(const ExecWarp *warp, const ExecPath *path);
// Those of the waiting `lanes` whose masks name the same live lanes as `members`.
uint64_t exec_lanes_naming(const ExecWarp *warp, uint64_t lanes, uint64_t members);

#define EXEC_EACH_PATH(path, warp)                                                                         \
    for (ExecPath *path = (warp)->frame->paths; (path) < (warp)->frame->paths + (warp)->frame->path_count; \
         (path)++)
