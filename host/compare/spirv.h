// A launch's SPIR-V, for a device to take.
#pragma once

#include <spirv/unified1/spirv.h>

#include "frontend/spirv/validate.h"
#include "host/launch/plan/plan.h"

typedef struct {
    uint32_t *words;
    size_t word_count;
} Spirv;

// The optimised build, with the launch's specialisation constants in place of their defaults.
bool spirv_of_step(const PlanStep *step, Arena *arena, Spirv *spirv, Error *error);
// Corrects the faults of the stock compilers, and validates. Only what this accepts may go to a driver.
bool spirv_make_valid(Spirv *spirv, SpirvRules rules, Arena *arena, Error *error);
// The first instruction with the opcode, or the next after `after`. NULL if there is none.
const uint32_t *spirv_find(Spirv spirv, SpvOp opcode, const uint32_t *after);
// Changes only the version that the header states.
void spirv_limit_version(Spirv spirv, uint32_t newest);
bool spirv_has_capability(Spirv spirv, SpvCapability capability);
bool spirv_uses_sub_groups(Spirv spirv);
