// How checks, timing and the viewer watch a run. Every callback is optional, and one that is absent costs
// nothing. Calls for one group never overlap; calls for different groups do, each on its `group->worker`.
#pragma once

#include <stdalign.h>

#include "sim/exec/state.h"

// What is known of an access by OP_TEXTURE only as it runs.
typedef struct {
    IsaTexelLayout layout;
    uint32_t row_bytes;
    uint8_t quad_count; // with the lanes' first texels, the most squares of four that one lane blends;
                        // otherwise 0
    bool is_blended;
} ExecTexels;

// One warp's access to one region. Lanes that are guarded off or at fault are left out, so the mask may be
// empty.
typedef struct {
    uint32_t pc;
    uint32_t region; // for exec_region; 0 for a spill or fill, whose offsets lie past the private variables
    IsaSpace space;  // of the region, so never generic
    uint64_t mask;
    bool is_contiguous; // each active lane's offset is that of lane 0 plus the access's size times its number
    bool continues;     // the same instruction has further lanes in another region, which come next
    const uint32_t *depths; // for a routine's variable, whose copy each lane accesses; otherwise NULL
    ExecTexels texels;      // only for OP_TEXTURE, which has an access for each texel that a lane reads
    alignas(64) uint32_t offsets[ISA_MAX_LANES]; // in bytes, within the region; only for active lanes
} ExecAccess;

struct ExecObserver {
    void *context;
    void (*group_begin)(void *context, ExecGroup *group);
    void (*group_end)(void *context, ExecGroup *group);
    // The lanes have executed the instructions from first_pc to last_pc; a jump, branch or barrier at the end
    // has yet to take effect. The observer may set warp->is_paused, and clear it between runs of the group.
    void (*segment)(void *context, ExecWarp *warp, uint32_t first_pc, uint32_t last_pc, uint64_t mask);
    // Comes at least once for each executed ISA_ACCESSES instruction, before any data move.
    void (*access)(void *context, ExecWarp *warp, const ExecAccess *access);
    // A barrier is about to open: with a NULL warp that of the group, and otherwise that of the lanes in the
    // warp's frame->meeting. The warps' paths still show who waits where. Lanes that did not have to wait at
    // a ballot, shuffle or reduction do not count.
    void (*barrier)(void *context, ExecGroup *group, ExecWarp *warp);
    // Asked once for each instruction: whether `before` and `after` are called around it.
    bool (*watches)(void *context, uint32_t pc);
    void (*before)(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask);
    void (*after)(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask);
};

// The offsets of an access that has depths, from where exec_memory has its region.
void exec_stack_offsets(const ExecMachine *machine, const ExecAccess *access,
                        uint32_t offsets[ISA_MAX_LANES]);
// Of each lane's part.
static inline uint32_t exec_access_bytes(const IsaInstr *instr, const ExecAccess *access) {
    return instr->op == OP_TEXTURE ? access->texels.layout.size_bytes : isa_access_bytes(instr);
}

// What a lane's handle stands for, in a texture instruction; NULL if nothing.
const struct ExecTexture *exec_texture(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane);
const IsaTexelLayout *exec_texel_layout(const struct ExecTexture *bound);
// The lanes of an access that are about to write. A compare-exchange that fails only reads.
uint64_t exec_writing_lanes(const ExecWarp *warp, const ExecAccess *access);
// Does one lane's atomic on other bytes, with the host's own atomics. Returns the old value.
uint64_t exec_update_atomically(const ExecWarp *warp, const IsaInstr *instr, uint64_t lane, void *at);
// A lane of a warp that is executing instruction `pc`.
FindingSite exec_site(const ExecWarp *warp, uint32_t pc, uint32_t lane);
// The same from numbers alone, with step 0.
FindingSite exec_site_of(const ExecMachine *machine, uint64_t group, uint32_t warp, uint32_t lane,
                         uint32_t pc);
// Appends what the source calls the bytes at an offset: "tile[3][15]", "cells[2].x" or "total"; or "byte 2 of
// tile[17]" where no named part starts there.
void exec_format_element(Text *text, const ExecRegion *region, int64_t offset_bytes, uint32_t size_bytes);
// Its innermost elements, without the members that a shader's block has before its array.
uint64_t exec_element_count(const ExecRegion *region);
// Appends "global 'a'", with whatever more it takes to tell which memory that is.
void exec_format_region(Text *text, const ExecRegion *region);
