#include "host/device/habits.h"

FrontendHabits device_compiler_habits(const Gpu *gpu) {
    return (FrontendHabits){.unroll_factor = gpu->unroll_factor,
                            .simple_unroll_factor = gpu->simple_unroll_factor,
                            .unroll_instructions = gpu->unroll_instructions,
                            .unrolls_unknown_counts = gpu->unrolls_unknown_counts,
                            .unrolls_local_loops = gpu->unrolls_local_loops,
                            .scaled_counter_hides_count = gpu->scaled_counter_hides_count,
                            .guarded_instructions = gpu->guarded_instructions,
                            .guards_accesses = gpu->guards_accesses,
                            .speculated_instructions = gpu->speculated_instructions,
                            .condition_instructions = gpu->condition_instructions,
                            .fuses_multiply_add = gpu->fuses_multiply_add,
                            .fuses_additions = gpu->fuses_additions,
                            .fuses_logic = gpu->fuses_logic,
                            .fuses_comparisons = gpu->fuses_comparisons,
                            .shuffle_finds_lane = gpu->shuffle_finds_lane,
                            .schedule_window = gpu->schedule_window,
                            .register_growth_permille = gpu->register_growth_permille};
}
