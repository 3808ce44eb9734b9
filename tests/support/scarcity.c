#include "tests/support/scarcity.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/test.h"

static void set_limit(rlim_t size_bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = MIN(size_bytes, limit.rlim_max);
    setrlimit(RLIMIT_AS, &limit);
}

void test_limit_memory(size_t spare_bytes) {
    rlim_t page_count = strtoull(test_read("/proc/self/statm", NULL), NULL, 10);
    set_limit(page_count * (rlim_t)sysconf(_SC_PAGESIZE) + spare_bytes);
}

void test_lift_memory_limit(void) {
    set_limit(RLIM_INFINITY);
}
