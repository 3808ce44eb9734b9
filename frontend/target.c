#include "frontend/target.h"

#include <stddef.h>
#include <string.h>

#include "base/bits.h"

_Static_assert(sizeof(FrontendHabits) == 44 && sizeof(FrontendTarget) == 80,
               "frontend_same_target must compare every member");

bool frontend_same_target(const FrontendTarget *a, const FrontendTarget *b) {
    size_t unpadded_bytes = offsetof(FrontendHabits, shuffle_finds_lane) + sizeof(bool);
    return memcmp(&a->open, &b->open, sizeof a->open) == 0 &&
           memcmp(&a->habits, &b->habits, unpadded_bytes) == 0 && a->optimize == b->optimize &&
           a->ignores_restrict == b->ignores_restrict &&
           a->indexed_global_access == b->indexed_global_access && a->warp_size == b->warp_size &&
           a->max_registers == b->max_registers && a->uniform_registers == b->uniform_registers &&
           a->max_warps_per_group == b->max_warps_per_group && a->cheap_registers == b->cheap_registers &&
           a->register_step == b->register_step && a->lacks_matrix_units == b->lacks_matrix_units;
}

uint32_t frontend_registers_at_no_cost(const FrontendTarget *target, uint32_t needed) {
    uint32_t extra = needed - MIN(needed, target->cheap_registers);
    return MIN(target->cheap_registers + (uint32_t)round_up(extra, MAX(target->register_step, 1)),
               target->max_registers);
}
