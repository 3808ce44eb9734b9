// A region is a buffer or a variable as one launch sees it. An access is a region and an offset for each
// lane.
//
// The fixed regions come first: the null region, the program's variables, then the memory arguments. Further
// ones are made when a pointer first leads to another allocation. Their numbers depend on how host threads
// interleave, so no result may: findings tell regions apart by `variant`.
//
// One allocation has several regions if parameters point at different places in it, so that each keeps its
// name and type; all have the bounds of the whole. And since offsets have 32 bits, an allocation of more than
// EXEC_MAX_BUFFER_BYTES is cut into parts, each a region. An access belongs to the part where it starts.
#pragma once

#include <pthread.h>

#include "base/list.h"
#include "sim/exec/exec.h"
#include "sim/memory/shadow.h"
#include "sim/memory/table.h"

enum { EXEC_PART_BYTES = 1 << 30 };

typedef struct ExecRegion {
    uint64_t address; // of its first byte, as a kernel has it
    uint8_t *bytes;   // of global and constant regions, within the launch's snapshot if it has one
    uint32_t size_bytes;
    uint32_t offset_bytes; // of local and private ones, within the group's or the work-item's memory
    uint32_t index;
    IsaSpace space;
    bool is_read_only;
    bool is_tracked;  // accesses go through track.c
    bool is_in_frame; // a routine's variable, whose offset is within a frame
    bool is_freed;    // and so it has no bytes

    const char *name;
    const char *origin;    // where its allocation was made, if no parameter or variable names it; or NULL
    const IsaParam *param; // the first that was given it, or NULL
    const IsaVariable *variable;      // or NULL
    const IsaLayout *element;         // never NULL; empty where the type is unknown
    const IsaSourceType *source_type; // of a whole variable, with its dimensions; or NULL
    uint32_t element_bytes;
    uint32_t variant;
    uint64_t whole_bytes;   // of the allocation or variable
    uint64_t start_bytes;   // of this part within the whole
    uint64_t pointed_bytes; // where its parameter points within the whole; elements count from there

    MemoryAllocation *allocation; // NULL for local and private regions
    bool has_unset_bytes;         // as the launch began
    uint32_t leader;              // the first region of the same allocation
    uint32_t first_part;
    struct ExecRegion *next_alias; // from the leader on, the fixed regions of the allocation
    struct MemoryLayer *layer;     // NULL without a snapshot
    uint64_t layer_offset_bytes;
    _Atomic uint64_t *read_bits; // for each byte of the whole, where the launch covers its reads; or NULL
    _Atomic uint32_t tiled_row_bytes;  // of an image that a GPU would keep in tiles; otherwise 0
    const IsaInstr *replicated_update; // NULL unless workers update replicas of it, until the launch ends
} ExecRegion;

// The regions beyond the fixed ones.
typedef struct {
    pthread_mutex_t lock;
    Arena arena;
    ShadowArena shadows; // for `read_bits`
    StableArray regions;
    _Atomic uint32_t count;
    KeyMap leaders; // of all regions, by allocation
    KeyMap parts;
    LIST(MemoryAllocation *) held;
} ExecReached;

// The allocations that one worker has met, which spares it the locks.
typedef struct {
    const ExecRegion *latest;
    KeyMap leaders; // by the upper bits of an address
} ExecRegionCache;
