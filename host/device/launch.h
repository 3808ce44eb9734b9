// One launch of a kernel on a simulated GPU: what it is, and what comes of it. A device runs it (device.h).
#pragma once

#include "host/device/module.h"
#include "sim/exec/exec.h"
#include "sim/gpus/gpu.h"
#include "sim/timing/timing.h"

typedef struct Device Device;

// What a timed launch finds in L2.
typedef enum {
    LAUNCH_L2_COLD,   // nothing; and it leaves the device's L2 alone
    LAUNCH_L2_WARM,   // what the same launch would have left; likewise
    LAUNCH_L2_DEVICE, // what the device's earlier commands left. The launch's GPU must be the device's
} LaunchL2;

// A zeroed LaunchSettings gives the defaults.
typedef struct {
    bool no_check, no_timing;
    bool covers_reads; // as in ExecLaunch: it finds more races with other commands, at some cost
    uint32_t max_registers;
    bool fits_registers;         // the compiler of any language but CUDA knows the size of the work-group
    uint64_t instruction_budget; // as in ExecLaunch
    uint64_t seed;               // likewise. Timing has none, so a seeded run gives the results
    ExecSimd simd;
    LaunchL2 l2;
} LaunchSettings;

typedef struct {
    LaunchModule *module;
    uint32_t kernel_index;
    const Gpu *gpu; // NULL for the device's
    ExecGrid grid;
    const ExecArgument *arguments; // one for each parameter
    MemoryVariables *variables;    // the module's on this device; NULL for some that last for this launch
    MemorySnapshot *snapshot;      // optional: the launch reads and writes memory through it
    LaunchSettings settings;
    const TimingListener *listener; // optional; it hears the run that gives the times
    ExecProgress *progress; // optional; each group counts launch_pass_count times, or more in a live launch

    // A device fills these in. A caller of launch_prepare does so itself, and gives the GPU and the
    // variables.
    MemorySpace *memory;
    Pool *pool;
    uint32_t number; // counted from 1 on each device
} Launch;

typedef struct {
    ExecResult result;         // the findings of both runs; the rest is of the run that gave the buffers
    const IsaProgram *program; // the timed one, or else the one that ran; the module owns it
    bool is_checked, is_timed; // timing is skipped after a hang
    TimingResult timing;       // where is_timed
    double compile_seconds, simulate_seconds;
} LaunchOutcome;

static inline bool launch_param_takes_buffer(const IsaParam *param) {
    return param->kind == ISA_PARAM_BUFFER || param->kind == ISA_PARAM_IMAGE;
}

// The builds that launches with these settings use.
LaunchBuilds launch_builds(const LaunchSettings *settings);
unsigned launch_pass_count(const LaunchSettings *settings);

// For a grid whose dimensions and global size are set: the kernel's required local size, or else one that
// divides the global size and fills warps well.
void launch_choose_local_size(ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu);
// Whether the grid is sound, suits the kernel, and has groups that the GPU allows. Running checks this too.
bool launch_check_grid(const ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu, Error *error);
// The parts of that which are about the global size.
bool launch_check_global_size(const ExecGrid *grid, Error *error);
bool launch_check_group_counts(const ExecGrid *grid, const IsaSignature *signature, const Gpu *gpu,
                               Error *error);
// The most work-items that a group of this kernel can have.
uint32_t launch_max_group_size(const IsaSignature *signature, const Gpu *gpu);
// What the settings and the kernel's __launch_bounds__ allow a work-item; 0 if that is all the GPU allows.
uint32_t launch_register_cap(const Launch *launch);

// Before the device is destroyed.
void launch_outcome_release(LaunchOutcome *outcome);

// For callers that drive the executor or the timing model themselves.
typedef struct {
    ExecLaunch exec;
    GpuOccupancy occupancy;
    uint32_t
        excessive_registers; // what the kernel takes unless it spills, if that is far more than its group has
} LaunchPass;

// The program that one build's run executes. The module owns it. NULL on an error.
const IsaProgram *launch_program(const Launch *launch, LaunchBuild build, Error *error);
// Appends that program's IR as it is after a pass; see frontend_dump_ir.
bool launch_dump_ir(const Launch *launch, LaunchBuild build, const char *after, Text *text, Error *error);
// Compiles what one build's run needs under the launch's settings, and checks that the GPU can hold it.
bool launch_prepare(const Launch *launch, LaunchBuild build, LaunchPass *pass, Error *error);
// The same for each of launch_builds, side by side.
bool launch_prepare_all(const Launch *launch, LaunchPass passes[LAUNCH_BUILD_COUNT], Error *error);
