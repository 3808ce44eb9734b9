// Catches a host that uses host-visible memory before it has waited for the commands that use it. The pages
// of such memory are closed, so the client handles SIGSEGV and asks here what the host has run into.
#pragma once

#include "host/device/device.h"

typedef struct {
    // Whether a fault would reach the client at present. Nothing is guarded while it would not.
    bool (*is_handled)(void);
    // The client brackets the host's system calls with device_guard_lift, so that a page may be closed though
    // the host is free to use part of it. A system call would fail there, and not fault.
    bool sees_system_calls;
} DeviceGuardOptions;

// For a device that checks commands and serves CUDA, before any command.
void device_guard_start(Device *device, DeviceGuardOptions options);

// A command that the host had to wait for.
typedef struct {
    MemoryAllocation *allocation; // the caller drops it
    uint64_t offset_bytes;        // of a byte that both use
    bool is_written;              // by the command
    char command_name[64];
    const HostSite *site;
} DeviceClash;

// Whether the host's use of these bytes clashes with a command, which is then forgotten.
bool device_guard_find_clash(Device *device, uint64_t address, uint64_t size_bytes, bool is_write,
                             DeviceClash *clash);
// After a fault: opens the page, until the next command. False if the guard cannot have closed it.
bool device_guard_open(Device *device, uint64_t address);
// Opens all pages, until the other call. They nest.
void device_guard_lift(Device *device);
void device_guard_resume(Device *device);
// Whether there is nothing to guard. It takes no lock.
bool device_guard_is_idle(const Device *device);
