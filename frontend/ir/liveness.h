// Which values are live where. A lane writes only its own part of a register, so liveness along one
// work-item's paths is enough however the warp diverges.
#pragma once

#include "frontend/ir/ir.h"

// Fills each block's live_in (without its own phis) and live_out (with what its successors' phis take).
void ir_find_liveness(IrFunction *function);

// A set of values with constant-time changes, for walking liveness through a block.
typedef struct {
    IrValue **members;
    uint32_t *slots; // by value id: its place among the members, plus one
    uint32_t count;
    uint32_t words[ISA_FILE_COUNT];
} LiveSet;

LiveSet live_set_create(IrFunction *function);
void live_set_reset(LiveSet *set, const IrValueList *values);
// Both ignore what is not a result, and return whether the set changed.
bool live_set_add(LiveSet *set, IrValue *value);
bool live_set_remove(LiveSet *set, const IrValue *value);
