// A simulated GPU: the numbers of one profile. A Gpu owns nothing, so copy it freely.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/text.h"
#include "isa/program.h"
#include "sim/gpus/settings.h"

#define GPU_DEFAULT "h100"
enum { GPU_FORMAT = 1 };

typedef struct {
#define X(kind, key, ...) Gpu##kind key;
    GPU_SETTINGS(X)
    GPU_OPTIONAL_SETTINGS(X)
#undef X
    GpuCost costs[ISA_CLASS_COUNT]; // the settings CLASS_cost
} Gpu;

// A built-in profile's name, or the path of a profile file.
bool gpu_load(Gpu *gpu, const char *name_or_path, Error *error);
// Appends the text that gpu_load would read.
bool gpu_read_text(const char *name_or_path, Text *text, Error *error);
// A profile's text; `origin` names it in messages.
bool gpu_parse(Gpu *gpu, const char *text, const char *origin, Error *error);
// Applies "key=value". On an error the GPU is unchanged. Changing a value clears `calibrated` and `device`.
bool gpu_set(Gpu *gpu, const char *assignment, Error *error);

// NULL past the last.
const char *gpu_builtin_name(size_t index);
const char *gpu_builtin_text(size_t index);

size_t gpu_setting_count(void);
const char *gpu_setting_key(size_t index);
const char *gpu_setting_help(size_t index);
// Appends the value as a profile would spell it.
void gpu_format_setting(Text *text, const Gpu *gpu, size_t index);

// The registers that the compiler may allocate so that the GPU reports at most `cap`; 0 is for no cap.
// The caller raises it to the compiler's own minimum.
uint32_t gpu_register_budget(const Gpu *gpu, uint32_t cap);
// The same for the most that still let every warp slot be filled.
uint32_t gpu_cheap_registers(const Gpu *gpu);
uint32_t gpu_max_warps_per_group(const Gpu *gpu);
// The most registers that a work-item can have if a compute unit is to hold this many groups of this size.
uint32_t gpu_fitting_registers(const Gpu *gpu, uint64_t group_size, uint32_t group_count);

// The most that one work-group can have, which is also no more than a compute unit has.
uint32_t gpu_max_group_size(const Gpu *gpu);
uint32_t gpu_max_group_axis(const Gpu *gpu, unsigned axis);
// A CUDA program may opt in to more, for dynamic shared memory.
uint32_t gpu_max_local_bytes(const Gpu *gpu, bool opts_in);

// clang-format off
#define GPU_LIMITS(X) \
    X(WARPS, "warp slots") X(GROUPS, "work-group slots") X(REGISTERS, "registers") X(LOCAL_MEMORY, "local memory")

typedef enum {
#define X(name, text) GPU_LIMIT_##name,
    GPU_LIMITS(X)
#undef X
    GPU_LIMIT_COUNT
} GpuLimit;
// clang-format on

extern const char *const gpu_limit_names[GPU_LIMIT_COUNT];

// How the work-groups of one launch share a compute unit.
typedef struct {
    uint32_t registers;                       // a work-item's, as the hardware's tools report them
    uint32_t warps_per_group;                 // the last may be partly filled
    uint32_t groups, warps;                   // resident on one compute unit
    uint32_t max_warps;                       // that a compute unit has slots for
    GpuLimit limit;                           // what keeps a further group out
    uint32_t groups_allowed[GPU_LIMIT_COUNT]; // by each resource alone; UINT32_MAX where none of it is used
    uint32_t group_registers, group_local_bytes; // what a group is allotted, after rounding
    uint64_t resident_groups;                    // on the whole GPU
} GpuOccupancy;

// `local_bytes` is exec_local_bytes. Fails, with the sum and the limit, where not even one group fits.
bool gpu_occupancy(const Gpu *gpu, const IsaProgram *program, uint64_t group_size, uint64_t local_bytes,
                   GpuOccupancy *occupancy, Error *error);
