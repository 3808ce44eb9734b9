// Runs a program over a grid. The executor computes values and nothing else: checks, timing and the viewer
// watch it through an observer (observer.h).
//
// A race-free kernel gives the same results on any host and any number of threads. An access outside its
// buffer or variable never happens: it becomes a finding, a load gives zero, and the run goes on.
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "base/pool.h"
#include "base/text.h"
#include "isa/program.h"
#include "sim/findings.h"
#include "sim/memory/snapshot.h"
#include "sim/memory/variables.h"

// The limit for an image or a shader's buffer, whose size the program knows in 32 bits. Others may be larger.
#define EXEC_MAX_BUFFER_BYTES UINT64_C(0xffffff00)
#define EXEC_DEFAULT_BUDGET UINT64_C(100000000)
enum { EXEC_MAX_PRINT_BYTES = 64 << 20 };

typedef struct ExecMachine ExecMachine;
typedef struct ExecGroup ExecGroup;
typedef struct ExecObserver ExecObserver;

// Axes past `dimensions` have size 1 and offset 0. Each local size divides its global size.
typedef struct {
    uint32_t dimensions;
    uint64_t global[3], offset[3];
    uint32_t local[3];
} ExecGrid;

// A value has its bytes, as the parameter's layout has them; local memory has a size; and a buffer or an
// image has an address, which may be null or lie anywhere in an allocation. The bounds are those of the
// allocation.
typedef struct {
    void *bytes;
    uint64_t size_bytes;
    bool is_read_only;
    const IsaImage *image; // for an image: how its texels lie in the bytes
    uint64_t address;
} ExecArgument;

// The host's vector instructions. All give the same bits.
typedef enum {
    EXEC_SIMD_BEST,
    EXEC_SIMD_PORTABLE,
    EXEC_SIMD_AVX2,
    EXEC_SIMD_AVX512,
    EXEC_SIMD_COUNT
} ExecSimd;

// Shared with another thread, or a signal handler, while a launch runs.
typedef struct {
    atomic_uint_fast64_t groups_done; // only ever added to, a few groups at a time
    atomic_bool is_cancelled;
    // Optional. The checks of a long launch call it with findings as they come upon them, from any of their
    // threads and perhaps more than once with the same. The launch's result has the final list and counts.
    void (*on_finding)(void *context, const Finding *finding);
    void *context;
} ExecProgress;

// The program that made the launch, where a kernel may be waiting for it to change memory. No other group is
// running during any of these calls, so they may change memory. The first is optional.
typedef struct {
    void *context;
    void (*begin)(void *context, const ExecMachine *machine);       // for each machine, before any group
    void (*before_poll)(void *context, const ExecMachine *machine); // before each ISA_ORDERED access
    // Whether the kernel is to go on waiting, with a new budget: either no group can go on, or this one polls
    // and has used half of its budget.
    bool (*may_signal)(void *context, const ExecGroup *group, bool is_stuck);
} ExecHost;

typedef struct {
    const IsaProgram *program;
    ExecGrid grid;
    const ExecArgument *arguments; // one for each parameter
    MemorySpace *memory;
    MemoryVariables *variables;  // of the program's module, in that space
    MemorySnapshot *snapshot;    // optional: global memory is read and written through it
    bool reports_touches;        // see ExecResult
    bool covers_reads;           // with that: gives their coverage, as is always done for host-visible memory
    bool is_rehearsal;           // what a checked run writes is not to count as set afterwards
    uint32_t warp_size;          // a power of two, up to ISA_MAX_LANES
    bool is_independent;         // the lanes of a warp can wait for each other; otherwise, a stack
    bool barrier_skips_exited;   // work-items may return while others go on to a work-group barrier
    bool flushes_global_sums;    // atomic sums of floats in global memory take subnormal numbers as zero
    uint64_t heap_bytes;         // that the blocks from malloc may take together
    uint32_t compute_units;      // of the GPU; 0 is as 1
    uint32_t number;             // among the launches of its device
    uint32_t stack_bytes;        // that the recursive calls of a work-item may take together
    uint64_t resident_groups;    // how many groups the GPU holds at once
    uint64_t instruction_budget; // a group that executes more warp instructions has hung; 0 for the default
    bool renews_budget;    // a counted loop that is getting on renews it, as is always so with the default
    bool is_known_to_hang; // so groups need not advance in step
    uint64_t seed;         // other than 0: interleave warps and groups at random, on one thread
    // Groups, warps, the sides of a branch and the lanes of an atomic go last to first. A group still begins
    // only when all before it have ended or can be resident with it, so it may wait for those.
    bool is_reversed;
    // Nothing will observe the run or read its counts of instructions, so warps may be as wide as is fastest
    // wherever the kernel cannot tell.
    bool may_widen;
    ExecSimd simd;
    Pool *pool;
    ExecProgress *progress; // optional
    const ExecHost *host;   // optional
} ExecLaunch;

// What is known of the bytes within a span that was touched. Zeroed, it tells nothing.
typedef struct {
    bool is_dense; // all were touched
    // Otherwise, for host-visible memory, a bit for each (sim/memory/bitmap.h). It belongs to the result.
    _Atomic uint64_t *bits;
} ExecCoverage;

// What a launch did to one allocation. The first and the last byte of each span were touched.
typedef struct {
    MemoryAllocation *allocation; // held until the result is released
    const char *param_name;       // the program's string; NULL if the allocation came by no parameter
    MemorySpan read, written;
    bool has_atomics, has_volatile_stores;        // a volatile load counts as an atomic
    ExecCoverage read_coverage, written_coverage; // the second only from a checked run
} ExecTouch;

typedef struct {
    Findings findings;
    // Where the launch reports them: variables and parameters in their order, then the rest by address. An
    // allocation has one for each place in it that a parameter points at.
    LIST(ExecTouch) touches;
    Text printed; // by printf, in the order of the groups
    bool is_print_cut;
    bool has_global_race; // so what it does may depend on how host threads interleave
    bool is_complete;     // false after a hang or a cancellation
    uint64_t warp_instructions, lane_instructions; // of the program as it stands
} ExecResult;

static inline uint32_t exec_group_size(const ExecGrid *grid) {
    return grid->local[0] * grid->local[1] * grid->local[2];
}

static inline uint64_t exec_group_count(const ExecGrid *grid) {
    return grid->global[0] / grid->local[0] * (grid->global[1] / grid->local[1]) *
           (grid->global[2] / grid->local[2]);
}

// For a span of an allocation whose first byte has bit `origin` of the bitmap.
ExecCoverage exec_coverage(const MemoryAllocation *allocation, MemorySpan span,
                           const _Atomic uint64_t *bitmap, uint64_t origin);
bool exec_simd_is_available(ExecSimd simd);
// A work-group's local memory: the program's variables and the local arguments.
uint64_t exec_local_bytes(const IsaProgram *program, const ExecArgument *arguments);

// All that the launch points at must outlive the machine. NULL on an error.
ExecMachine *exec_create(const ExecLaunch *launch, Error *error);
// At most once, before any group begins.
void exec_observe(ExecMachine *machine, const ExecObserver *observer);
// Runs every group.
void exec_run_all(ExecMachine *machine);
// Groups that are under way in another machine of the same launch, oldest first.
typedef struct {
    const ExecGroup *const *groups;
    uint32_t count, watched;
    uint64_t next_group; // the first that has not begun there
} ExecHeadStart;
// In place of exec_run_all: runs a copy of the watched group until it ends or the launch hangs. Where groups
// can wait for each other, the rest of the launch runs with it.
void exec_run_ahead(ExecMachine *machine, const ExecHeadStart *start);
// Destroys the machine, even if it unwinds. The caller releases the result, before the memory space goes.
ExecResult exec_finish(ExecMachine *machine);
// Destroys a machine without a result, even with groups under way. It suits a Cleanup; see base/unwind.h.
void exec_abandon(void *abandoned);
void exec_result_release(ExecResult *result);

// In place of exec_run_all, a caller may decide itself when groups run. `worker` is the pool's number for the
// calling thread. Different groups may run at once, unless one has the turn.
typedef enum {
    EXEC_FINISHED,
    EXEC_RUNNING,    // its time slice ended
    EXEC_PAUSED,     // the warps that could go on are paused by the observer
    EXEC_NEEDS_TURN, // at an ISA_ORDERED access; give turns one at a time, in an order that the host cannot
                     // change
    EXEC_SPINNING,   // it only polled memory that has not changed
    EXEC_STUCK,      // likewise, for so long and so unchanged that only another group can free it
    EXEC_STOPPED,    // the launch hung or was cancelled
} ExecStatus;

ExecGroup *exec_group_begin(ExecMachine *machine, uint64_t index, unsigned worker);
// Gives each warp a time slice, and further ones as barriers open.
ExecStatus exec_group_run(ExecGroup *group, unsigned worker, bool has_turn);
// For every group that began, finished or not.
void exec_group_end(ExecGroup *group, unsigned worker);
// Reports a hang and stops the launch. Call it once every resident group has returned EXEC_STUCK since any
// last returned something else but EXEC_PAUSED or EXEC_NEEDS_TURN, and no further group can begin.
// False, with no report, if the host may yet end the wait.
bool exec_report_deadlock(ExecGroup *group, unsigned worker, uint64_t groups_not_begun);
