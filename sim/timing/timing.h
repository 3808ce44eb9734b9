// The timing model: runs a launch, and counts the cycles that a GPU would take over it.
// The figures are the same on any host and any number of threads.
#pragma once

#include "sim/exec/exec.h"
#include "sim/gpus/gpu.h"
#include "sim/memory/space.h"

// clang-format off

// What a resident warp does in a cycle: X(name, key, label, explanation). A wait for a load is charged to that
// load; every other cycle to the instruction that the warp is issuing or held at.
#define TIMING_STALLS(X) \
    X(ISSUED,        "issued",        "issuing",       "the warp issued an instruction") \
    X(NOT_SELECTED,  "not_selected",  "not selected",  "ready, but the scheduler issued another warp") \
    X(DEPENDENCY,    "dependency",    "dependency",    "waiting for the result of earlier arithmetic") \
    X(PIPELINE,      "pipeline",      "pipeline busy", "the arithmetic pipeline that it needs is busy") \
    X(GLOBAL_MEMORY, "global_memory", "global memory", "waiting for global, constant or private memory") \
    X(LOCAL_MEMORY,  "local_memory",  "local memory",  "waiting for local memory or a shuffle") \
    X(MEMORY_QUEUE,  "memory_queue",  "memory queue",  "the memory pipeline is full of earlier accesses") \
    X(TEXTURE,       "texture",       "texture",       "waiting for the texture unit, or for texels in its cache") \
    X(BARRIER,       "barrier",       "barrier",       "waiting for other warps at a barrier") \
    X(BRANCH,        "branch",        "branch",        "fetching the instruction after a branch")

// X(name, whether it is a whole number, meaning)
#define TIMING_COUNTERS(X) \
    X(time_us,                 false, "what an OpenCL event would report") \
    X(cycles,                  true,  "the same in cycles") \
    X(active_cycles,           true,  "from the first warp's start to the last write, without the launch's cost") \
    X(registers,               true,  "32-bit registers of a work-item") \
    X(occupancy_limit_percent, false, "resident warps that the resources allow") \
    X(occupancy_percent,       false, "resident warps, while a compute unit had any") \
    X(warp_instructions,       true,  "machine instructions issued") \
    X(lanes_per_instruction,   false, "their mean active lanes") \
    X(global_load_requests,    true,  "warp-wide loads from global memory") \
    X(global_load_sectors,     true,  "the sectors that they touch") \
    X(global_store_requests,   true,  "warp-wide stores to global memory") \
    X(global_store_sectors,    true,  "the sectors that they touch") \
    X(global_atomic_requests,  true,  "warp-wide atomics on global memory") \
    X(local_loads,             true,  "warp-wide loads from local memory") \
    X(local_load_passes,       true,  "their passes through the banks") \
    X(local_stores,            true,  "warp-wide stores to local memory") \
    X(local_store_passes,      true,  "their passes through the banks") \
    X(private_load_sectors,    true,  "sectors loaded from spills and private arrays") \
    X(private_store_sectors,   true,  "sectors stored to them") \
    X(texture_requests,        true,  "warp-wide accesses to textures, surfaces and images") \
    X(texture_sectors,         true,  "the sectors that they touch") \
    X(texture_cycles,          true,  "that they keep the texture units busy, over all compute units") \
    X(l1_hit_percent,          false, "of the sectors that were loaded") \
    X(l2_hit_percent,          false, "of the sectors that L1 asked for") \
    X(dram_read_bytes,         true,  "read from DRAM") \
    X(dram_write_bytes,        true,  "written to DRAM before the launch ended")

typedef enum {
#define X(name, ...) TIMING_##name,
    TIMING_STALLS(X)
#undef X
    TIMING_STALL_COUNT
} TimingStall;

typedef struct {
#define X(name, ...) double name;
    TIMING_COUNTERS(X)
#undef X
} TimingCounters;

// clang-format on

enum { TIMING_COUNTER_COUNT = sizeof(TimingCounters) / sizeof(double) };

typedef struct {
    const char *key, *label, *explanation;
} TimingStallInfo;

typedef struct {
    const char *name, *meaning;
    bool is_whole;
} TimingCounterInfo;

extern const TimingStallInfo timing_stalls[TIMING_STALL_COUNT];
extern const TimingCounterInfo timing_counters[TIMING_COUNTER_COUNT];

// The value of timing_counters[index].
double timing_counter(const TimingCounters *counters, size_t index);

// Sums over all warps, for one instruction or several. "Ideal" is the least that the same bytes could take.
typedef struct {
    uint64_t executions, active_lanes;
    uint64_t cycles[TIMING_STALL_COUNT];
    uint64_t requests, sectors, ideal_sectors;     // global, constant and private memory
    uint64_t loaded_sectors, l1_hits, l2_hits;     // of those sectors; the rest of the loaded came from DRAM
    uint64_t local_requests, passes, ideal_passes; // local memory
    uint64_t texture_requests, texture_passes, ideal_texture_passes; // in half passes; see texture.h
} TimingStats;

void timing_stats_add(TimingStats *sum, const TimingStats *stats);
// Over all reasons.
uint64_t timing_stats_cycles(const TimingStats *stats);

typedef struct {
    TimingCounters counters;
    GpuOccupancy occupancy;
    TimingStats total;
    TimingStats *instrs; // one for each instruction of the program
    uint32_t instr_count;
} TimingResult;

// Where and when a work-group was resident. Cycles count as active_cycles does; ends are exclusive.
typedef struct {
    uint64_t group;
    uint32_t unit, slot; // slot is below GpuOccupancy.groups
    uint64_t start_cycle, end_cycle;
} TimingGroupSpan;

// Cycles that a warp spent in one way. A warp's spans come in order, and cover its life without gaps.
typedef struct {
    uint64_t group;
    uint32_t slot, warp; // the group's slot, and the warp's number in the group
    uint32_t scheduler;
    uint32_t pc; // that the cycles are charged to
    TimingStall reason;
    uint64_t mask;
    uint64_t start_cycle, end_cycle;
} TimingWarpSpan;

// Either callback may be NULL. Calls never overlap, but may come from any thread of the pool.
typedef struct {
    void *context;
    void (*group)(void *context, const TimingGroupSpan *span); // for every group, after it ends
    uint32_t unit;
    void (*warp)(void *context, const TimingWarpSpan *span); // for the warps of `unit`
} TimingListener;

// What a GPU's L2 holds between launches. Use it from one thread at a time, and with one MemorySpace.
typedef struct TimingL2 TimingL2;

// It is empty.
TimingL2 *timing_l2_create(const Gpu *gpu);
// Accepts NULL.
void timing_l2_destroy(TimingL2 *contents);
// Leaves there what a copy that reads or writes these bytes would.
void timing_l2_touch(TimingL2 *contents, const MemoryAllocation *allocation, MemorySpan span, bool is_write);

// Runs the launch, from cold caches, in place of exec_run_all. The GPU decides the launch's warp_size,
// is_independent and resident_groups, and its seed is ignored. `listener` may be NULL. On success the caller
// releases both results; unless executed->is_complete, the figures cover only what ran.
bool timing_run(const ExecLaunch *launch, const Gpu *gpu, const TimingListener *listener,
                TimingResult *timing, ExecResult *executed, Error *error);
// The same on the GPU of an L2, which the launch finds as it was left. L1 is always cold.
bool timing_run_with_l2(const ExecLaunch *launch, TimingL2 *l2, const TimingListener *listener,
                        TimingResult *timing, ExecResult *executed, Error *error);
void timing_result_release(TimingResult *result);
