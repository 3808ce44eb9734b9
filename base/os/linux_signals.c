#include <ucontext.h>

#include "base/os/signals.h"

bool os_fault_is_write(const void *context) {
#ifdef __x86_64__
    enum { PAGE_FAULT_WRITE = 2 };
    return ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE;
#else
    (void)context;
    return false;
#endif
}
