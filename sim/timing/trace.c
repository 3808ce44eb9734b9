#include "sim/timing/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/bits.h"

void trace_add_access(WarpTrace *trace, TraceAccess access, const TimingLine *lines, uint32_t first_line) {
    enum { FIRST_CAPACITY = 16 };
    uint32_t count = trace->entries.count + 1 + access.line_count;
    if (count > trace->entries.capacity) {
        trace->entries.capacity = MAX(count + count / 2, FIRST_CAPACITY);
        trace->entries.items =
            alloc_resize(trace->entries.items, trace->entries.capacity, sizeof(TraceEntry));
    }
    TraceEntry *entries = trace->entries.items + trace->entries.count;
    entries[0].access = access;
    for (uint32_t i = 0; i < access.line_count; i++) {
        entries[1 + i].line = lines[i];
        entries[1 + i].line.line += first_line;
    }
    trace->entries.count = count;
}

static void drop_front(void *items, uint32_t *count, uint32_t *dropped, size_t item_bytes) {
    *count -= *dropped;
    if (*count && *dropped)
        memmove(items, (char *)items + *dropped * item_bytes, *count * item_bytes);
    *dropped = 0;
}

void trace_compact(WarpTrace *trace) {
    drop_front(trace->segments.items, &trace->segments.count, &trace->next_segment, sizeof(TraceSegment));
    drop_front(trace->entries.items, &trace->entries.count, &trace->next_entry, sizeof(TraceEntry));
}

void trace_release(WarpTrace *trace) {
    free(trace->segments.items);
    free(trace->entries.items);
}
