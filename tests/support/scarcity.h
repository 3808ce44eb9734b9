// Makes the host run out of memory.
#pragma once

#include <stddef.h>

// A sanitizer's own allocator ends the process when the system refuses it.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define TEST_CAN_LIMIT_MEMORY 0
#else
#define TEST_CAN_LIMIT_MEMORY 1
#endif

// Lets this process map only so much more than it has now.
void test_limit_memory(size_t spare_bytes);
void test_lift_memory_limit(void);
