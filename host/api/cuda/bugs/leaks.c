// What a program has not freed by its end, as one warning for each line that allocated some.
#include <inttypes.h>
#include <string.h>

#include "host/api/cuda/bugs/bugs.h"

typedef struct {
    const CudaAllocation *first;
    uint64_t count, size_bytes;
} Leak;

typedef struct {
    Arena arena;
    LIST(Leak) list;
} Leaks;

static bool are_same_line(const HostSite *a, const HostSite *b) {
    return a == b || (a->line == b->line && strcmp(a->text, b->text) == 0);
}

static void add(CudaAllocation *allocation, void *context) {
    Leaks *leaks = context;
    if (allocation->is_kept_by_owner || allocation->kind == CUDA_REGISTERED_MEMORY)
        return;
    uint32_t index = 0;
    while (index < leaks->list.count &&
           !are_same_line(leaks->list.items[index].first->site, allocation->site))
        index++;
    if (index == leaks->list.count)
        LIST_PUSH(&leaks->arena, leaks->list, (Leak){.first = allocation});
    leaks->list.items[index].count++;
    leaks->list.items[index].size_bytes += allocation->memory->size_bytes;
}

static void report_all(void *context) {
    Leaks *leaks = context;
    cuda_each_allocation(add, leaks);
    LIST_EACH (leak, leaks->list) {
        const CudaAllocation *first = leak->first;
        const char *how = first->kind == CUDA_PINNED_MEMORY  ? "cudaFreeHost"
                          : first->kind == CUDA_ARRAY_MEMORY ? "cudaFreeArray"
                                                             : "cudaFree";
        CudaBug bug = {FINDING_LEAK,
                       .is_warning = true,
                       .call_name = first->call_name,
                       .site = first->site,
                       .count = leak->count,
                       .advice = arena_format(&leaks->arena, "Call %s after the last use.", how)};
        const char *in_all =
            leak->count > 1 ? arena_format(&leaks->arena, ", in %" PRIu64 " allocations,", leak->count) : "";
        cuda_report(&bug, "%" PRIu64 " bytes from %s%s are never freed", leak->size_bytes, first->call_name,
                    in_all);
    }
}

void cuda_report_leaks(void) {
    Leaks leaks = {0};
    if (!cuda_context.monitor.setup.settings.no_check)
        unwind_catch(report_all, &leaks, NULL);
    arena_release(&leaks.arena);
}
