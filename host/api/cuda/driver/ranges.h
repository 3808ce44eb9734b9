// Ranges of device addresses that are set aside before they have memory, for graphs and for virtual memory.
// They lie outside the zones of sim/memory/addresses.h. For use within a call.
#pragma once

#include "sim/memory/addresses.h"

// Just below the device's zone, and above AddressSanitizer's shadow.
#define RANGES_ZONE ((MemorySpan){MEMORY_DEVICE_ZONE.begin - (UINT64_C(1) << 43), MEMORY_DEVICE_ZONE.begin})

// The alignment and the hint may be 0. A result of 0 has failed the call.
uint64_t ranges_reserve(uint64_t size_bytes, uint64_t alignment, uint64_t hint);
void ranges_release(uint64_t address);
