#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/os/faults.h"

bool os_is_mapped(uintptr_t address) {
    uintptr_t page = address & -(uintptr_t)sysconf(_SC_PAGESIZE);
    return msync((void *)page, 1, MS_ASYNC) == 0; // NOLINT(performance-no-int-to-ptr)
}

bool os_fault_is_write(const void *context) {
#ifdef __x86_64__
    enum { PAGE_FAULT_WRITE = 2 };
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE;
#else
    (void)context;
    return false;
#endif
}
