// Which bits of registers and memory hold no defined value, and where each came from.
//
// Every value has a shadow: a mask of its unset bits, and the origin of those, which a finding names. An
// unset value is no fault in itself, since structs with padding and half-filled vectors are copied all the
// time. So shadows move with their values, and a finding comes only when unset bits decide a branch, form an
// address, are printed, or are left in global memory.
//
//     registers            an UnsetRow for each register row of a warp      propagate.c, meeting.c, matrix.c
//     private and local    a bit for each bit, and an origin for each word  memory.c
//     global               a bit for each byte that was ever written        sim/memory/marks.h
//                          and a table of the unset bits copied there       copies.c
//
// Nearly all values are set, so shadows cost little until one is not: a warp gets its UnsetWarp when it first
// needs it, and unset.c works out before the run which instructions an unset value can reach at all.
#pragma once

#include "sim/check/watch.h"

// What made a value unset: OP_UNDEFINED, a read of memory that was never written, or a shuffle.
typedef struct {
    uint32_t pc;
    uint16_t item;   // that executed it, within the group
    uint32_t region; // that was read; 0 for the other kinds
    uint32_t detail; // the offset that was read, or the lane that a shuffle asked for
} UnsetOrigin;

typedef struct {
    uint64_t bits;
    UnsetOrigin origin; // where bits is not 0
} Unset;

typedef struct {
    UnsetOrigin origin;
    bool is_known; // otherwise the word counts as never written
} UnsetStored;

// Once a variable is wholly set, accesses to it need no look at their bytes.
typedef struct {
    uint32_t bytes_looked_at; // since it was last tested for that; a test is due when these would pay for it
    bool is_whole;
} UnsetRegion;

// The shadow of local memory, or of all the private memory of a warp.
typedef struct {
    uint8_t *set_bits;
    UnsetStored *origins; // by word; allocated when an unset value is first stored
    size_t size_bytes;
    UnsetRegion *regions; // by fixed region
    bool has_origins;     // since it was last cleared
} UnsetMemory;

typedef struct {
    uint32_t bits;
    UnsetOrigin origin;
} UnsetWord;

// Mostly all lanes are unset alike, each by its own work-item's doing; they then share one word.
typedef struct {
    uint64_t lanes;        // with any unset bit
    uint64_t common_lanes; // those of them whose word is `common`
    UnsetWord common;
} UnsetRow;

// A warp's observer_state, from when it first needs one until it ends.
typedef struct UnsetWarp {
    struct UnsetWarp *next_spare;
    UnsetRow *rows;
    UnsetWord *words;              // by row, then by lane; valid only in unset lanes that are not common
    bool has_unset;                // any register ever had
    Unset received[ISA_MAX_LANES]; // the shadows of the frame's `received`
    UnsetMemory private_memory, stack;
} UnsetWarp;

typedef struct UnsetCopies UnsetCopies; // see copies.h

typedef struct {
    Arena *arena;
    UnsetWarp *spare_warps;
    UnsetMemory local_memory;
    UnsetCopies *copies; // NULL unless the kernel may copy unset bits to global memory
} UnsetGroup;

static inline uint64_t unset_lanes(const ExecWarp *warp, IsaOperand operand) {
    const UnsetWarp *shadow = warp->observer_state;
    if (!shadow || !isa_is_register(operand.low))
        return 0;
    return shadow->rows[operand.low].lanes |
           (operand.high == ISA_NO_ROW ? 0 : shadow->rows[operand.high].lanes);
}

// Of a store or an atomic.
static inline uint64_t unset_data_lanes(const ExecWarp *warp, const IsaInstr *instr) {
    uint64_t lanes = 0;
    for (uint32_t i = ISA_SRC_DATA; i < instr->src_count; i++)
        lanes |= unset_lanes(warp, instr->src[i]);
    return lanes;
}

static inline bool unset_any(const ExecWarp *warp) {
    const UnsetWarp *shadow = warp->observer_state;
    return shadow && shadow->has_unset;
}

// shadow.c
UnsetGroup *unset_create_group(const ExecMachine *machine, Arena *arena);
UnsetWarp *unset_warp(UnsetGroup *group, ExecWarp *warp);
// Before a call, whose frames start unset.
void unset_begin_frames(UnsetGroup *group, ExecWarp *warp, uint64_t mask);
void unset_end_warp(UnsetGroup *group, ExecWarp *warp);
void unset_end_group(UnsetGroup *group, ExecGroup *ended);
Unset unset_read(const ExecWarp *warp, IsaOperand operand, uint64_t lane);
void unset_write(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lane, Unset value);
// The same for several lanes, each with its own value.
void unset_write_lanes(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lanes,
                       const Unset *values);
// The same where all have one value, whose origin is in each lane's own work-item.
void unset_write_common(UnsetGroup *group, ExecWarp *warp, IsaOperand operand, uint64_t lanes, Unset value);
// Whether the operand is either set in all these lanes, or has one such common value in them.
bool unset_is_common(const ExecWarp *warp, IsaOperand operand, uint64_t lanes);
// Marks the instruction's results as set in these lanes.
void unset_clear_results(const ExecWarp *warp, const IsaInstr *instr, uint64_t lanes);

// propagate.c: for an instruction that is about to compute a result from registers.
void unset_propagate(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask);

// matrix.c: the same for a matrix instruction.
void unset_propagate_matrix(UnsetGroup *group, ExecWarp *warp, const IsaInstr *instr, uint64_t mask);

// meeting.c: as lanes that waited for each other meet, and in place of unset_propagate for ISA_SYNC.
void unset_open_meeting(UnsetGroup *group, ExecWarp *warp);
void unset_receive(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask);

// memory.c
void unset_access(UnsetGroup *group, ExecWarp *warp, const ExecAccess *access);
// The bits of up to eight bytes that neither the host nor any launch, this one included, has written.
uint64_t unset_unwritten_bits(const ExecRegion *region, uint32_t offset_bytes, uint32_t size_bytes);
void unset_check_print(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask);

// texture.c: before a texture instruction, and for each access of a read.
void unset_begin_texture(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask);
void unset_read_texels(UnsetGroup *group, ExecWarp *warp, const ExecAccess *access);

// element.c. A shader's buffer may have a header before its elements, which counts as one more. Where the
// type is unknown, the layout is empty.
typedef struct {
    const IsaLayout *layout;
    uint32_t start_bytes;
    bool is_header;
} UnsetElement;

UnsetElement unset_element_at(const ExecMachine *machine, uint32_t region, uint32_t offset_bytes);
// The bits of up to eight bytes that are no padding.
uint64_t unset_value_bits(const ExecMachine *machine, uint32_t region, uint32_t offset_bytes,
                          uint32_t size_bytes);
// Whether it is a struct, union, array or vector.
bool unset_has_parts(const IsaLayout *layout);
// Such as "tile[3]" or "hits[3].normal.y".
const char *unset_name_at(Arena *arena, const ExecMachine *machine, uint32_t region, uint64_t offset_bits);

// report.c: an unset value is put to a use that matters.
typedef enum { UNSET_BRANCH, UNSET_ADDRESS, UNSET_STORED, UNSET_PRINTED } UnsetUse;

typedef struct {
    const ExecGroup *group;
    Findings *findings; // where it goes
    FindingSite site;   // of the use
    uint64_t count;
    UnsetOrigin origin;
    UnsetUse use;
    bool is_warning;
    // For UNSET_STORED: where it was put, and whether as one member of a copy.
    uint32_t region;
    uint64_t offset_bits;
    bool is_partial_copy;
} UnsetReport;

void unset_note(const UnsetReport *report);
// The operand is unset in these lanes. `access` is that of UNSET_STORED, and otherwise NULL.
void unset_report(const ExecWarp *warp, uint32_t pc, IsaOperand operand, uint64_t lanes, UnsetUse use,
                  const ExecAccess *access);
// The same where all the lanes' values have one origin.
void unset_report_origin(const ExecWarp *warp, uint32_t pc, uint64_t lanes, UnsetOrigin origin, UnsetUse use,
                         const ExecAccess *access);
