// Where values can flow in a program, as far as can be known before it runs.
#pragma once

#include "sim/exec/state.h"

// Up to 64 properties that a value may have.
typedef uint64_t FlowMarks;

// Returns the marks of an instruction's results, given those of each register row before it. It is called
// again whenever the rows have gained marks, so it may collect what it sees.
typedef FlowMarks FlowRule(void *context, uint32_t pc, const FlowMarks *rows);

// Spreads marks along every path of the program until nothing changes.
void flow_spread(const IsaProgram *program, FlowRule *rule, void *context);
FlowMarks flow_operand(const FlowMarks *rows, IsaOperand operand);
FlowMarks flow_operands(const FlowMarks *rows, const IsaOperand *operands, uint32_t count);

// For each instruction with an address, the regions that it seems to reach, as flow_region_mark gives them.
// One whose pointer comes from memory gets all the regions of its space. This is a guide and no proof: a
// kernel can make a pointer out of pieces.
FlowMarks *flow_find_targets(const ExecMachine *machine, Arena *arena);

// All allocations without a fixed region share this mark.
enum { FLOW_REACHED = 1 };

// Regions of one allocation share a mark, and so do some others where there are many.
static inline FlowMarks flow_region_mark(const ExecMachine *machine, const ExecRegion *region) {
    return region->leader < machine->region_count ? UINT64_C(2) << region->leader % 63 : FLOW_REACHED;
}
