// What the compiler must know of the machine, and the limits on what it takes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FRONTEND_MIN_REGISTERS = 8, // enough for any instruction but those on matrices
    FRONTEND_MAX_MODULE_BYTES = 64 << 20,
    FRONTEND_MAX_MEMORY_MIB = 2048,      // for a module and the kernel that is being compiled
    FRONTEND_MAX_INSTRUCTIONS = 4 << 20, // after inlining and splitting vectors
    FRONTEND_MAX_CALL_DEPTH = 256,
    FRONTEND_MAX_CONSTANT_DEPTH = 512,
    FRONTEND_MAX_LOOP_DEPTH = 256,
    FRONTEND_MAX_TYPE_DEPTH = 256,
    FRONTEND_MAX_TYPE_PARTS = 1 << 16,    // with its members' members; an array has one
    FRONTEND_MAX_VALUE_SCALARS = 1 << 16, // in one struct or array that is handled as a value
    FRONTEND_MAX_VARIABLE_BYTES = 256 << 20,
    FRONTEND_MAX_PRIVATE_BYTES = 512 << 10,
    FRONTEND_MAX_ARGUMENT_BYTES = 32 << 10,
};

// What the machine gives where a language leaves a result open. The GPU's settings of the same names say
// more.
typedef struct {
    bool clamps_shift_counts;
    bool wraps_narrow_conversions;
    bool nan_converts_to_sign_bit;
    bool zero_remainder_is_ones;
    bool ilogb_of_nan_is_least;
    bool fast_pow_takes_logarithm;
    bool fast_divide_flushes;
} FrontendOpenResults;

// How the GPU's own compiler shapes code. The optimised build follows it, since time depends on it. These are
// the [compiler] settings of a profile, and sim/gpus/settings.h gives the reason for each. Zeros do none of
// it.
typedef struct {
    uint32_t unroll_factor, simple_unroll_factor, unroll_instructions;
    uint32_t guarded_instructions, speculated_instructions, condition_instructions;
    uint32_t schedule_window, register_growth_permille;
    bool unrolls_unknown_counts, unrolls_local_loops, scaled_counter_hides_count;
    bool guards_accesses;
    bool fuses_multiply_add, fuses_additions, fuses_logic, fuses_comparisons, shuffle_finds_lane;
} FrontendHabits;

typedef struct {
    FrontendOpenResults open;
    FrontendHabits habits;
    bool optimize;                // false keeps every access and branch as the source wrote it
    bool ignores_restrict;        // for a launch whose buffers overlap though the source says otherwise
    bool indexed_global_access;   // global loads and stores can add a scaled index themselves
    bool lacks_matrix_units;      // so a kernel with matrix instructions is refused
    uint32_t max_registers;       // a work-item's; at least FRONTEND_MIN_REGISTERS
    uint32_t uniform_registers;   // a warp's; 0 where the machine has none
    uint32_t max_warps_per_group; // sizes the local memory that work-group functions use
    // The most that leave occupancy full. They cost nothing, so they are spent on issuing loads early. With
    // 0, instructions keep their order.
    uint32_t cheap_registers;
    uint32_t register_step; // past those, the GPU hands out this many at a time; 0 is as 1
    uint32_t warp_size;     // 0 for a program that may run at any
} FrontendTarget;

bool frontend_same_target(const FrontendTarget *a, const FrontendTarget *b);
// The most registers that cost no more occupancy than `needed` do, within the cap.
uint32_t frontend_registers_at_no_cost(const FrontendTarget *target, uint32_t needed);
