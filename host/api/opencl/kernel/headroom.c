#include "host/api/opencl/kernel/headroom.h"

#include "base/alloc.h"
#include "base/bits.h"

enum {
    SMALL_BYTES = 4 << 20,
    CHECKED_COPIES = 3, // the checks keep two shadows of private memory, and run on a copy of the variables
};

// Private memory counts for all the work-items that the GPU holds at once.
static size_t needed_bytes(const ExecLaunch *exec) {
    const IsaProgram *program = exec->program;
    if (!program)
        return 0;
    size_t size_bytes = MIN(exec_group_count(&exec->grid), exec->resident_groups) *
                        exec_group_size(&exec->grid) * program->private_bytes;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const IsaVariable *variable = &program->variables[i];
        if (variable->space == ISA_GLOBAL || variable->space == ISA_CONSTANT)
            size_bytes += variable->size_bytes;
    }
    return size_bytes;
}

bool headroom_check(Call *call, const LaunchPass passes[LAUNCH_BUILD_COUNT]) {
    size_t size_bytes = MAX(needed_bytes(&passes[LAUNCH_AS_WRITTEN].exec) * CHECKED_COPIES,
                            needed_bytes(&passes[LAUNCH_OPTIMIZED].exec));
    if (size_bytes < SMALL_BYTES)
        return true;
    void *room = alloc_sparse_pages(size_bytes);
    bool has_room = room != NULL;
    free_pages(room, size_bytes);
    return REQUIRE(call, has_room, CL_OUT_OF_HOST_MEMORY,
                   "the host has no room for the %zu MiB that the kernel's private memory and variables need",
                   size_bytes >> 20);
}
