// What a handler of SIGSEGV can learn from its third argument.
#pragma once

#include <stdbool.h>

// False also where the processor does not tell.
bool os_fault_is_write(const void *context);
