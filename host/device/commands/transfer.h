// What copies, fills and mappings cost.
#pragma once

#include "host/device/commands/command.h"

// Passes a box through L2, and adds to the command's duration its bytes at DRAM's rate. No bus is modelled.
void transfer_charge(Command *command, const MemoryAllocation *allocation, const Box *box, bool is_write);
// False, with the error set, unless the place's box lies in its allocation.
bool transfer_check_place(const DevicePlace *place, Error *error);
