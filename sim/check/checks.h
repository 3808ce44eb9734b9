// The checks that need only one run. Each lives in the arena, and serves one machine.
#pragma once

#include "isa/loops.h"
#include "sim/check/flow.h"
#include "sim/check/watch.h"

// What all checks may know of a launch before it runs.
typedef struct {
    const ExecMachine *machine;
    Arena *arena;
    const FlowMarks *targets; // see flow_find_targets
    const LoopPlace *loops;
} CheckSetting;

Check check_alignment(const CheckSetting *setting);
Check check_barriers(const CheckSetting *setting);
Check check_bypasses(const CheckSetting *setting);
Check check_const_writes(const CheckSetting *setting);
Check check_early_accesses(const CheckSetting *setting);
Check check_group_copies(const CheckSetting *setting);
Check check_write_only(const CheckSetting *setting);
Check check_stale_texels(const CheckSetting *setting);
Check check_matrices(const CheckSetting *setting);
Check check_members(void);
Check check_rules(const CheckSetting *setting);
// Must come before check_unset, which it asks about divisors.
Check check_division(const CheckSetting *setting);
// Uninitialised values, and those shuffled from inactive lanes.
Check check_unset(const CheckSetting *setting);
