// A device's memory. An allocation is one of sim/memory's, whose `traits.owner` the device keeps for itself.
//
//   device-only:           the default
//   over the host's bytes: request.host_bytes
//   host-visible:          traits.is_host_visible, so that its address is a pointer for the host too
//
// The host may talk with a running kernel through host-visible allocations, through mapped ones, and through
// those over the bytes of a host program (traits.belongs_to_program).
#pragma once

#include "host/device/device.h"
#include "sim/memory/variables.h"

// NULL on an error. Only a device that checks commands heeds traits.starts_unset.
MemoryAllocation *device_allocate(Device *device, const MemoryRequest *request, Error *error);
// As memory_allocate_window.
MemoryAllocation *device_allocate_window(Device *device, MemoryAllocation *parent, MemorySpan span,
                                         uint64_t address, const MemoryTraits *traits, Error *error);
// It takes effect after the commands that are queued by now, and does not wait for them. `freed_at` may be
// NULL.
void device_free(Device *device, MemoryAllocation *allocation, const char *freed_at);
uint64_t device_used_bytes(Device *device);
// For looking addresses up, for snapshots and for variables. Allocate and free only through the device.
MemorySpace *device_space(const Device *device);
