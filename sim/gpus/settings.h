// Every setting of a GPU. The Gpu struct, the profile reader, --set and the help all derive from this table.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// clang-format off

// Each scheduler has one of each, but for the memory pipeline, which a compute unit's schedulers share.
#define GPU_PIPELINES(X) \
    X(INT, "int") X(MULTIPLY, "multiply") X(FLOAT, "float") X(DOUBLE, "double") X(FUNCTION, "function") \
    X(UNIFORM, "uniform") X(BRANCH, "branch") X(MEMORY, "memory") X(MATRIX, "matrix")

typedef enum {
#define X(name, text) GPU_PIPELINE_##name,
    GPU_PIPELINES(X)
#undef X
    GPU_PIPELINE_COUNT
} GpuPipeline;

typedef struct {
    GpuPipeline pipeline;
    uint32_t instructions;  // of the real machine, each taking an issue slot
    double lanes_per_cycle; // that the pipeline completes
    uint32_t latency_cycles;
} GpuCost;

#define GPU_LEAST_COST 0.001 // bounds on the numbers of a cost
#define GPU_MOST_COST 1e5

enum { GPU_TEXT_BYTES = 128 };
typedef char GpuText[GPU_TEXT_BYTES];
typedef bool GpuFlag;
typedef uint32_t GpuCount;
typedef uint32_t GpuPower; // of two
typedef double GpuReal;
typedef enum { GPU_STACK, GPU_INDEPENDENT } GpuReconvergence;
typedef enum { GPU_ROUND_ROBIN, GPU_GREEDY_THEN_OLDEST } GpuScheduler;

// X(kind, key, least, most, help)
#define GPU_SETTINGS(X) \
    X(Text,  name,                     0, 0,        "what reports call this GPU") \
    X(Text,  description,              0, 0,        "one line about it") \
    X(Text,  device,                   0, 0,        "the OpenCL name of the real device that it models, if any") \
    X(Flag,  calibrated,               0, 0,        "whether its timings were measured on that device") \
    \
    X(Power, warp_size,                1, 64,       "lanes in a warp") \
    X(Reconvergence, reconvergence,    0, 0,        "stack, or independent: lanes of a warp can wait for each other") \
    X(Count, compute_units,            1, 1024,     "compute units (SMs, CUs, Xe cores)") \
    X(Real,  clock_mhz,                1, 1e5,      "the clock that cycles are counted in") \
    X(Count, schedulers,               1, 32,       "warp schedulers in a compute unit; each issues one instruction a cycle") \
    X(Scheduler, scheduler,            0, 0,        "which ready warp issues: round-robin or greedy-then-oldest") \
    \
    X(Count, max_group_size,           1, 4096,     "work-items in a work-group") \
    X(Count, unit_work_items,          1, 8192,     "work-items that a compute unit has warp slots for") \
    X(Count, unit_groups,              1, 256,      "work-groups that a compute unit has slots for") \
    X(Count, unit_registers,           8, 1 << 24,  "32-bit registers in a compute unit, over all lanes") \
    X(Count, max_registers,            8, 4096,     "registers of a work-item; the rest spills") \
    X(Count, min_registers,            0, 4096,     "the fewest registers that a work-item is given") \
    X(Count, reserved_registers,       0, 64,       "registers of a work-item that the kernel cannot use") \
    X(Count, register_step,            1, 4096,     "a work-item's registers are allotted in multiples of this") \
    X(Count, uniform_registers,        0, 1024,     "registers that hold one value for a whole warp") \
    X(Count, unit_local_bytes,         0, 1 << 28,  "local memory in a compute unit") \
    X(Count, max_local_bytes,          0, 1 << 28,  "local memory of a work-group") \
    X(Count, reserved_local_bytes,     0, 1 << 20,  "local memory that the system takes for each work-group") \
    X(Count, local_step_bytes,         1, 1 << 20,  "local memory is allotted in multiples of this") \
    X(Flag,  indexed_global_access,    0, 0,        "whether a global load or store can add a scaled index itself") \
    \
    X(Real,  launch_us,                0, 1e6,      "what a launch costs beyond its cycles") \
    X(Real,  dispatch_cycles,          0, 1e6,      "between the starts of two work-groups, anywhere on the GPU") \
    X(Real,  warp_start_cycles,        0, 1e6,      "between the starts of two warps on one compute unit") \
    X(Count, dispatch_latency,         0, 1000000,  "cycles from a work-group's end to the start of the next in its slot") \
    X(Count, startup_instructions,     0, 10000,    "that each warp issues before the kernel's own") \
    X(Real,  argument_instructions,    0, 100,      "and for each argument or size of the grid that the kernel reads") \
    X(Count, taken_branch_latency,     0, 1000000,  "further cycles to fetch the target of a branch that is taken") \
    X(Count, predicate_latency,        0, 1000000,  "further cycles before a comparison can steer a branch or guard an access") \
    X(Flag,  multiplier_adds,          0, 0,        "whether the multiply pipeline also takes moves, additions and left shifts") \
    X(Cost,  uniform_cost, GPU_LEAST_COST, GPU_MOST_COST, "integer arithmetic on uniform registers") \
    X(Cost,  int_to_float_cost, GPU_LEAST_COST, GPU_MOST_COST, "conversions from 32-bit integers to float") \
    X(Cost,  int_divide_again_cost, GPU_LEAST_COST, GPU_MOST_COST, "a division by an argument whose reciprocal is at hand") \
    X(Cost,  float_divide_again_cost, GPU_LEAST_COST, GPU_MOST_COST, "the same for float") \
    \
    X(Power, local_banks,              1, 64,       "4-byte banks of local memory") \
    X(Real,  pass_cycles,              0.01, 1e6,   "cycles of the memory pipeline for one pass through the banks or L1") \
    X(Count, local_latency,            1, 1000000,  "cycles of a local load without conflicts") \
    X(Real,  local_atomic_cycles,      0, 1e6,      "cycles of the memory pipeline for each pass of a local atomic") \
    X(Count, constant_latency,         1, 1000000,  "cycles of a constant load that hits") \
    X(Real,  constant_cycles,          0.01, 1e6,   "cycles for each different address in a constant load") \
    X(Count, memory_queue_cycles,      0, 1000000,  "work that may wait for the memory pipeline before warps stall") \
    \
    X(Power, sector_bytes,             16, 256,     "the unit that accesses are coalesced into") \
    X(Power, line_sectors,             1, 8,        "sectors in a cache line") \
    X(Count, l1_bytes,                 0, 1 << 24,  "a compute unit's data cache; 0 for none") \
    X(Flag,  l1_holds_local,           0, 0,        "whether the local memory in use is taken out of L1") \
    X(Count, l1_latency,               1, 1000000,  "cycles of a load that hits L1") \
    X(Real,  l1_request_cycles,        0, 1e6,      "the least that a global or private access takes of the memory pipeline") \
    X(Real,  l1_line_cycles,           0, 1e6,      "and the least for each line that it touches") \
    X(Real,  port_read_bytes_per_cycle, 0.01, 1e6,  "from L2 to one compute unit") \
    X(Real,  port_write_bytes_per_cycle, 0.01, 1e6, "from one compute unit to L2") \
    X(Real,  port_request_cycles,      0, 1e6,      "between two lines that one compute unit asks of L2") \
    X(Count, l2_bytes,                 0, 1 << 30,  "the cache that all compute units share; 0 for none") \
    X(Count, l2_slices,                1, 1024,     "parts of L2 that work at once, each with its share of DRAM") \
    X(Power, l2_stripe_bytes,          16, 1 << 20, "adjacent bytes that lie in one slice") \
    X(Count, l2_latency,               2, 1000000,  "cycles of a load that hits L2") \
    X(Real,  l2_read_bytes_per_cycle,  0.01, 1e6,   "read from L2, over all slices") \
    X(Real,  l2_write_bytes_per_cycle, 0.01, 1e6,   "written to L2, over all slices") \
    X(Real,  l2_read_cycles,           0, 1e6,      "the least that a read takes of its slice") \
    X(Real,  l2_write_cycles,          0, 1e6,      "the least that a write does") \
    X(Real,  l2_atomic_cycles,         0, 1e6,      "the least that an atomic does, unless the one before was on its line") \
    X(Real,  l2_partial_write_cycles,  0, 1e6,      "the least that a write to part of a sector does") \
    X(Real,  l2_fill_cycles,           0, 1e6,      "cycles for which a sector from DRAM keeps writes out of its slice") \
    X(Real,  atomic_cycles,            0, 1e6,      "cycles of a slice to update different words of one sector") \
    X(Flag,  merges_atomics,           0, 0,        "whether a warp's integer atomics on a uniform address, and its local increments, count once") \
    X(Count, dram_latency,             2, 1000000,  "mean cycles of a load that misses every cache") \
    X(Count, dram_latency_spread,      0, 1000000,  "by how many cycles that varies either way, with the address") \
    X(Real,  dram_read_gb_per_s,       0.001, 1e6,  "DRAM's sustained bandwidth for reads") \
    X(Real,  dram_write_gb_per_s,      0.001, 1e6,  "and for writes") \
    X(Real,  dram_read_cycles,         0, 1e6,      "the least that a read takes of a slice's share of DRAM") \
    X(Real,  dram_write_cycles,        0, 1e6,      "the least that a write does") \
    X(Power, dram_burst_sectors,       1, 8,        "sectors that DRAM reads at once")

// A profile may leave these out, and then has the last value: X(kind, key, least, most, help, default)
#define GPU_OPTIONAL_SETTINGS(X) \
    X(Count, max_group_x,              0, 4096,     "work-items of a work-group along x; 0 leaves it to max_group_size", "0") \
    X(Count, max_group_y,              0, 4096,     "along y", "0") \
    X(Count, max_group_z,              0, 4096,     "along z", "0") \
    X(Count, max_grid_x,               1, UINT32_MAX, "work-groups of a CUDA, HIP or Vulkan launch along x", "4294967295") \
    X(Count, max_grid_y,               1, UINT32_MAX, "along y", "4294967295") \
    X(Count, max_grid_z,               1, UINT32_MAX, "along z", "4294967295") \
    X(Count, heap_bytes,               0, INT32_MAX, "the heap from which malloc and new in kernels take", "8388608") \
    X(Count, stack_bytes,              0, 524288, "the stack of each work-item, for recursive calls", "1024") \
    X(Flag,  flushes_global_sums,      0, 0,        "whether atomic sums of floats in global memory flush subnormal numbers to zero", "no") \
    X(Count, max_constant_bytes,       0, UINT32_MAX, "all the constant variables of a source", "4294967295") \
    X(Count, max_opt_in_local_bytes,   0, 1 << 28,  "shared memory of a CUDA block whose program asks for more than max_local_bytes", "0") \
    X(Flag,  barrier_skips_exited,     0, 0,        "whether CUDA's barrier waits only for the threads that have not returned", "no") \
    X(Flag,  matrix_units,             0, 0,        "whether it has tensor cores; without them, a kernel with matrix instructions is refused", "no") \
    X(Cost,  matrix_float8_cost, GPU_LEAST_COST, GPU_MOST_COST, "a product of 16 x 32 by 32 x 8 floats of 8 bits", "matrix 1 8 24") \
    X(Cost,  matrix_double_cost, GPU_LEAST_COST, GPU_MOST_COST, "a product of 16 x 4 by 4 x 8 doubles", "matrix 1 2 34") \
    X(Real,  texture_pass_cycles,      0.01, 1e6,   "cycles of a compute unit's texture unit to filter for four lanes", "1") \
    X(Count, texture_latency,          0, 1000000,  "cycles that a filtered read takes beyond a load that hits L1", "80") \
    X(Count, texel_fetch_latency,      0, 1000000,  "the same for a read with no sampler, or of a surface", "50") \
    \
    X(Count, compute_capability,       10, 999,     "what CUDA programs are told, times ten", "75") \
    X(Count, stated_l2_bytes,          0, 1 << 30,  "the size of L2 that they are told; 0 for l2_bytes", "0") \
    X(Count, dram_bus_bits,            8, 1 << 16,  "the width of DRAM's bus that they are told", "256") \
    X(Count, dram_clock_mhz,           0, 1000000,  "and its clock; 0 for the one that gives dram_read_gb_per_s", "0") \
    X(Real,  pinned_gb_per_s,          0.001, 1e6,  "CUDA's copies between the device and pinned memory", "12") \
    X(Real,  pageable_gb_per_s,        0.001, 1e6,  "and pageable memory", "6") \
    \
    X(Flag,  clamps_shift_counts,      0, 0,        "whether a shift by the width or more moves every bit out; otherwise the count wraps", "no") \
    X(Flag,  wraps_narrow_conversions, 0, 0,        "whether a float cast to 8 or 16 bits is converted to a wider integer and cut; otherwise it saturates", "no") \
    X(Flag,  nan_converts_to_sign_bit, 0, 0,        "whether NaN becomes an integer with only its top bit set, if either type has 64 bits; otherwise 0", "no") \
    X(Flag,  zero_remainder_is_ones,   0, 0,        "whether x % 0 has every bit set; otherwise it is x", "no") \
    X(Flag,  ilogb_of_nan_is_least,    0, 0,        "whether CUDA's ilogb of NaN is INT_MIN; otherwise INT_MAX", "no") \
    X(Flag,  fast_pow_takes_logarithm, 0, 0,        "whether the fast pow is NaN wherever exp2(y * log2(x)) is, as for a negative x", "no") \
    X(Flag,  fast_divide_flushes,      0, 0,        "whether the fast division by a float above 2^126 multiplies by zero", "no") \
    \
    X(Power, unroll_factor,            1, 64,      "iterations of a counted loop that run without a test between them, so that their loads overlap; 1 for none", "4") \
    X(Power, simple_unroll_factor,     1, 64,      "the same for a loop with a constant step and no guarded access, which costs least to copy", "16") \
    X(Count, unroll_instructions,      0, 4096,    "the most that an unrolled loop may have, since it must fit the instruction cache", "256") \
    X(Flag,  unrolls_unknown_counts,   0, 0,       "whether a loop is worth a second copy for its last iterations when their number is not a constant", "yes") \
    X(Flag,  unrolls_local_loops,      0, 0,       "whether it is at least when it uses local memory, whose neighbouring accesses then merge", "yes") \
    X(Flag,  scaled_counter_hides_count, 0, 0,       "whether a loop stops being simple when an index scales its counter by anything but a signed argument", "yes") \
    X(Count, guarded_instructions,     0, 1000,    "the most in an arm of an if that costs less to run in all lanes than to branch around", "9") \
    X(Flag,  guards_accesses,          0, 0,       "whether such an arm may load and store, each under a predicate of its own", "yes") \
    X(Count, speculated_instructions,  0, 1000,    "the most in an arm of arithmetic alone, with no else, since no lane waits for another arm", "20") \
    X(Count, condition_instructions,   0, 1000,    "the most in an operand of && or || that costs less to evaluate than to skip", "5") \
    X(Flag,  fuses_multiply_add,       0, 0,       "whether an integer product or left shift and the one sum that uses it are one instruction", "yes") \
    X(Flag,  fuses_additions,          0, 0,       "whether a sum of three integers is", "yes") \
    X(Flag,  fuses_logic,              0, 0,       "whether any bitwise function of three operands is", "yes") \
    X(Flag,  fuses_comparisons,        0, 0,       "whether a comparison can also combine its result with a predicate, and logic also test for zero", "yes") \
    X(Flag,  shuffle_finds_lane,       0, 0,       "whether a shuffle works out its source from its own lane number, an offset and a width", "yes") \
    X(Count, schedule_window,          0, 1000,    "how many instructions a load may move up past, to hide its latency; 0 keeps the order", "160") \
    X(Count, register_growth_permille, 0, 1000,    "by how much early loads may raise the registers that a kernel needs, even at a cost in occupancy", "125")

// clang-format on
