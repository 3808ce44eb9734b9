// What the system tells of the host's own faults.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Whether the process has a page there, whatever its protection.
bool os_is_mapped(uintptr_t address);
// From the third argument of a handler of SIGSEGV. False also where the processor does not tell.
bool os_fault_is_write(const void *context);
