// Turns conflicts into findings, one for each bug: a conflict that only follows from another is left out.
#pragma once

#include "sim/check/race/conflicts.h"

// Also drops the findings that the races explain.
void causes_report(const ConflictSet *conflicts, const RaceKernel *kernel, const ExecMachine *machine,
                   Findings *findings);

// What describe.c puts into words.
typedef struct {
    const ConflictLine *line;
    uint32_t narrow_pc;         // of an atomic on a flag whose scope is too narrow, or ISA_NOWHERE
    const ExecRegion *likewise; // another variable that races on the line for the same reason, or NULL
} Cause;

void cause_describe(const Cause *cause, const RaceKernel *kernel, const ExecMachine *machine,
                    Findings *findings);
// Whether it is no more than a barrier that is missing within a group.
bool cause_is_missing_barrier(const ConflictLine *line, const RaceKernel *kernel);
