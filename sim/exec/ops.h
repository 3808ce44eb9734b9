// Instructions as the executor runs them: decoded once a launch into a handler and the places of its
// operands.
#pragma once

#include "sim/exec/observer.h"

typedef void ExecHandler(ExecWarp *warp, const ExecOp *op, uint64_t mask);

// A row's place: its offset in bytes, plus one for a constant. The low bit picks one of the warp's banks.
typedef uint32_t ExecSlot;

// What the warp does after the last instruction of a segment.
typedef enum {
    END_NEXT,
    END_POLL,
    END_JUMP,
    END_BRANCH,
    END_JOIN,
    END_BARRIER,
    END_CALL,
    END_RETURN,
    END_EXIT
} ExecEnding;

// The common case of an access, in 32-bit arithmetic: offset = base + index * scale + addend, for an index
// with index - first_index < index_count. With a constant base, those are the indices within the region.
typedef struct {
    // Of a constant base, or of the parameter that the base comes from; otherwise the null region.
    const ExecRegion *region;
    bool has_base; // in a register
    uint32_t addend, scale, first_index, index_count;
} ExecAddress;

// What an instruction takes from its group's budget. These follow the host's time, so that a hang shows about
// as soon whatever its loop does.
typedef enum {
    EXEC_EFFORT_PLAIN = 1,
    EXEC_EFFORT_BY_LANE = 16, // math functions, atomics, polls, faults, and all else done a lane at a time
    EXEC_EFFORT_PRINT = 512,
} ExecEffort;

struct ExecOp {
    ExecHandler *run; // NULL for control instructions that nobody watches
    ExecSlot dst[2], src[3][2];
    uint32_t last_pc; // of the segment that goes through here
    uint32_t effort;  // from here to last_pc
    uint32_t pc, target;
    uint8_t ending; // ExecEnding
    bool is_negated, is_guarded, needs_turn;
    bool may_wait;  // for the turn or for other lanes, before it runs; it begins a segment
    bool is_direct; // a load or store of words, in a known region that lanes share, which nobody observes
    const IsaInstr *instr;
    ExecHandler *watched; // the real handler, where `run` calls the observer around it
    ExecAddress address;
    uint32_t word_count;
    ExecSlot words[ISA_MAX_ACCESS_BYTES / 4]; // the data of a load or store of 32- or 64-bit elements
};

typedef enum {
    WARP_EXITED,
    WARP_AT_BARRIER,
    WARP_YIELDED,
    WARP_PAUSED,
    WARP_NEEDS_TURN,
    WARP_SPINNING,
    WARP_STUCK
} WarpStatus;

// The part of the executor that lanes/ builds once for each kind of host vector.
struct ExecLanes {
    ExecHandler *(*handler)(IsaOp op); // NULL where there is no vector form
    // Runs the warp's top path, and the next ones, for about this many instructions.
    WarpStatus (*run_warp)(ExecWarp *warp, uint64_t fuel);
};

extern const ExecLanes exec_lanes_portable, exec_lanes_avx2, exec_lanes_avx512;

static inline uint32_t *exec_slot(const ExecWarp *warp, ExecSlot slot) {
    return (uint32_t *)(warp->banks[slot & 1] + slot);
}

// decode.c
void exec_decode(ExecMachine *machine);

// scalar.c: the handlers that work a lane at a time.
ExecHandler *exec_scalar_handler(IsaOp op);

// print.c
void exec_print(ExecWarp *warp, const ExecOp *op, uint64_t mask);
void exec_trap(ExecWarp *warp, const ExecOp *op, uint64_t mask);

// texture/
void exec_read_texture(ExecWarp *warp, const ExecOp *op, uint64_t mask);
void exec_inspect_texture(ExecWarp *warp, const ExecOp *op, uint64_t mask); // the other texture instructions

// clock.c
void exec_read_clock(ExecWarp *warp, const ExecOp *op, uint64_t mask);

// calls.c. A call and a return change the warp's paths, whose top one must be up to date.
void exec_call(ExecWarp *warp, const ExecOp *op);
void exec_return(ExecWarp *warp);
void exec_tie_to_frame(ExecWarp *warp, const ExecOp *op, uint64_t mask);
// Takes the depth out of an offset from a routine's variable. Gives 0 if that call is not under way.
uint32_t exec_take_depth(const ExecWarp *warp, int64_t *offset_bytes);
// Gives a warp the stack of another.
void exec_copy_stack(ExecWarp *warp, const ExecWarp *original);

// heap.c
void exec_malloc(ExecWarp *warp, const ExecOp *op, uint64_t mask);
void exec_free(ExecWarp *warp, const ExecOp *op, uint64_t mask);
// At the start and the end of a launch.
void exec_open_ledger(ExecMachine *machine);
void exec_close_ledger(const ExecMachine *machine);
// Appends " at FILE:LINE", where that is known of a freed allocation.
void exec_format_free_site(Text *text, const ExecMachine *machine, const MemoryAllocation *allocation);

// region.c
enum { EXEC_LOCAL_ALIGNMENT = 16 };
bool exec_add_fixed_regions(ExecMachine *machine, Error *error);
// The region that a pointer lies in or near, or else the null region. Of several parts, it is the first.
const ExecRegion *exec_find_region(ExecMachine *machine, ExecWorker *worker, uint64_t pointer);
// The part that holds an offset in the whole; the first if none does.
const ExecRegion *exec_find_part(ExecMachine *machine, ExecWorker *worker, const ExecRegion *first,
                                 uint64_t offset_bytes);
// Makes all regions of an allocation freed ones. No other group may be running.
void exec_free_regions(ExecMachine *machine, const MemoryAllocation *allocation);
void exec_release_regions(ExecMachine *machine);

// The region of the parameter that an access's address is known to come from, or else the null region.
static inline const ExecRegion *exec_param_region(const ExecMachine *machine, const IsaInstr *instr) {
    return &machine->regions[instr->access.param ? machine->param_regions[instr->access.param - 1] : 0];
}

// track.c
// Tells the observer of an access to a tracked region, whose lanes lie within `span`.
void exec_track(ExecWarp *warp, const ExecOp *op, const ExecRegion *region, const ExecAccess *access,
                MemorySpan span);
// Before the executor reads a region's bytes for a purpose of its own.
void exec_prepare_read(const ExecRegion *region, MemorySpan span);
// The same where the launch depends on those bytes, so that it counts as touching them.
void exec_track_own_read(ExecWorker *worker, const ExecRegion *region, MemorySpan span);
void exec_gather_touches(ExecMachine *machine, ExecResult *result);

// From the lowest byte that these lanes of an access touch to the highest. There must be a lane.
static inline __attribute__((always_inline)) MemorySpan exec_span_of(const ExecAccess *access, uint64_t lanes,
                                                                     uint32_t size_bytes) {
    size_t first = lowest_bit(lanes), last = 63 - (size_t)__builtin_clzll(lanes);
    uint32_t lowest = access->offsets[first], highest = access->offsets[last];
    if (access->is_contiguous)
        return (MemorySpan){lowest, (uint64_t)highest + size_bytes};
    if (lanes == low_bits((unsigned)last + 1)) {
#pragma omp simd reduction(min : lowest) reduction(max : highest)
        for (size_t lane = 0; lane <= last; lane++) {
            lowest = MIN(lowest, access->offsets[lane]);
            highest = MAX(highest, access->offsets[lane]);
        }
    } else {
        EACH_LANE (lane, lanes) {
            lowest = MIN(lowest, access->offsets[lane]);
            highest = MAX(highest, access->offsets[lane]);
        }
    }
    return (MemorySpan){lowest, (uint64_t)highest + size_bytes};
}

// access.c
// Any access, exactly: reports the lanes at fault, and moves the data of the others a region at a time.
void exec_access_slowly(ExecWarp *warp, const ExecOp *op, uint64_t mask);
void exec_zero_results(ExecWarp *warp, const ExecOp *op, uint64_t mask);

// move.c
// Loads, stores or updates, a lane at a time.
void exec_move_lanes(ExecWarp *warp, const ExecOp *op, const ExecAccess *access);

// Local and private memory start as zeros. Beyond this size they are cleared only as far as written.
enum { EXEC_CLEARED_WHOLE_BYTES = 16384 };
void exec_note_written(ExecWarp *warp, const ExecOp *op, const ExecAccess *access);

// replica.c
void exec_choose_replicas(ExecMachine *machine);
uint8_t *exec_replica(const ExecMachine *machine, ExecWorker *worker, uint32_t region);
void exec_merge_replicas(const ExecMachine *machine, ExecWorker *worker);

// diverge.c: each changes the warp's paths, whose top one must be up to date.
void exec_split(ExecWarp *warp, const ExecOp *branch, uint64_t taken);
// False, with nothing changed, if the top path is not heading for a join there.
bool exec_arrive(ExecWarp *warp, uint32_t pc);
void exec_exit(ExecWarp *warp);
// These lanes of the top path go on at `pc` in their caller, as a path of their own unless they are all.
void exec_leave_routine(ExecWarp *warp, uint64_t lanes, uint32_t pc);
// Brings a path that can run to the top. False if every lane has returned or waits at the group's barrier.
bool exec_pick_path(ExecWarp *warp);
// Lets the waiting paths that hold these lanes go on.
void exec_leave_barrier(ExecWarp *warp, uint64_t lanes);
// Lets the warp's other paths go first.
void exec_yield_path(ExecWarp *warp);
// Sends on the lanes that wait at the innermost join that has any. False if none do.
bool exec_abandon_join(ExecWarp *warp);

// meeting.c
// Whether the lanes of the mask, at one ISA_SYNC instruction, need wait for no other.
bool exec_members_are_active(const ExecWarp *warp, const IsaInstr *instr, uint64_t mask);
// The waiting lanes whose members have all come.
uint64_t exec_satisfied_lanes(const ExecWarp *warp);
// All that these lanes of a waiting path name.
uint64_t exec_named_lanes(const ExecWarp *warp, const ExecPath *path, uint64_t lanes);
// Works out the results of the lanes in frame->meeting.
void exec_exchange(ExecWarp *warp);
// The handler of a ballot, shuffle or reduction with ISA_SYNC.
void exec_run_sync(ExecWarp *warp, const ExecOp *op, uint64_t mask);

// counting.c
// From now on, the group's counted loops renew its budget, if the launch allows that.
void exec_follow_loops(ExecGroup *group);
void exec_release_samples(ExecGroup *group);
void exec_release_loop_tests(ExecLoopTests *tests);

static inline uint64_t exec_effort_used(const ExecGroup *group) {
    return group->effort - group->effort_at_renewal;
}

// group.c
// Begins a group in the state that it has in another machine of the same launch.
ExecGroup *exec_group_copy(ExecMachine *machine, const ExecGroup *original);
// Frees what a worker keeps for reuse, down to these numbers.
void exec_trim_spares(ExecWorker *worker, uint64_t frame_count, uint64_t group_count);
// Frees the groups that never ended. No worker may have spares left.
void exec_release_groups(ExecMachine *machine);

// progress.c
// After a poll: WARP_SPINNING or WARP_STUCK if the warp should make way, otherwise WARP_YIELDED.
WarpStatus exec_judge_poll(ExecWarp *warp, const ExecOp *poll, uint64_t mask);
// Before an access that needs the turn, in a launch that has a host.
void exec_meet_host(ExecGroup *group);
void exec_report_overrun(ExecGroup *group);
bool exec_is_stopped(const ExecMachine *machine, uint64_t group);
