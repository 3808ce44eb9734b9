// The host writes its data and then its flag. So a poll first reads its own bytes from the host's memory, and
// only then are the rest compared and brought in. That pass may pick up a later flag, whose data it had
// already gone by. The view therefore counts as unsettled until a pass finds nothing, and each poll makes one
// till then.
#include "host/device/live/mirror.h"

#include <string.h>

#include "base/thread.h"
#include "host/device/state.h"
#include "sim/memory/layer.h"

enum { MAX_ACCESS_BYTES = 128, SPINS_ON_HOST = 8 };

typedef struct MirrorRoot {
    MemoryAllocation *allocation;
    MemoryLayer *layer;   // of the view
    uint64_t start_bytes; // of the allocation in the layer
    bool is_shared, is_polled;
    BitmapWord
        *sent; // if it is shared: the bytes that volatile stores and atomics wrote since the last exchange
} MirrorRoot;

void mirror_open(Mirror *mirror, Device *device) {
    mirror->device = device;
    mirror->polls_since_shared = UINT32_MAX;
    pthread_mutex_init(&mirror->lock, NULL);
    mirror->inputs = memory_snapshot_create(MEMORY_FROZEN_VIEW, NULL);
    mirror->view = memory_snapshot_create(MEMORY_VIEW, mirror->inputs);
}

void mirror_release(Mirror *mirror) {
    memory_snapshot_destroy(mirror->view);
    memory_snapshot_destroy(mirror->inputs);
    shadow_release(&mirror->shadows);
    pthread_mutex_destroy(&mirror->lock);
}

static MirrorRoot *add_root(Mirror *mirror, MemoryAllocation *allocation) {
    Arena *arena = &mirror->shadows.arena;
    MirrorRoot *root = ARENA_NEW(arena, MirrorRoot, 1);
    root->allocation = allocation;
    root->layer = memory_layer(mirror->view, allocation);
    root->start_bytes = (uint64_t)(allocation->bytes - root->layer->extent.bytes);
    pthread_mutex_lock(&mirror->device->queue.mutex);
    root->is_shared = allocation_is_shared(allocation);
    pthread_mutex_unlock(&mirror->device->queue.mutex);
    if (root->is_shared)
        root->sent = shadow_alloc(&mirror->shadows, bitmap_bytes(allocation->size_bytes), 1);
    LIST_PUSH(arena, mirror->roots, root);
    key_map_set(&mirror->by_root, arena, (uintptr_t)allocation, root);
    return root;
}

static MirrorRoot *root_of(Mirror *mirror, const MemoryAllocation *allocation) {
    Cleanup locked;
    thread_lock(&mirror->lock, &locked);
    MirrorRoot *root = key_map_find(&mirror->by_root, (uintptr_t)allocation->root);
    root = root ? root : add_root(mirror, allocation->root);
    cleanup_run(&locked);
    return root;
}

static uint8_t *in_view(const MirrorRoot *root, uint64_t offset_bytes) {
    return root->layer->bytes + root->start_bytes + offset_bytes;
}

// Logs bytes as the view has them now.
static void log_bytes(Mirror *mirror, SignalList *list, const MirrorRoot *root, MemorySpan span) {
    Arena *arena = &mirror->shadows.arena;
    uint32_t size_bytes = (uint32_t)(span.end - span.begin);
    SignalBytes logged = {root->allocation, span.begin, size_bytes,
                          arena_copy(arena, in_view(root, span.begin), size_bytes, 1)};
    LIST_PUSH(arena, *list, logged);
}

// Changes with nothing written between them make one exchange, however the host's timing happened to split
// them.
static void begin_exchange(Mirror *mirror) {
    SignalExchange exchange = {0};
    LIST_EACH (item, mirror->roots) {
        MirrorRoot *root = *item;
        uint64_t end = root->is_shared ? root->allocation->size_bytes : 0;
        for (uint64_t at = 0; at < end && (at = bitmap_find(root->sent, at, end, true)) < end;) {
            MemorySpan run = {at, bitmap_find(root->sent, at, MIN(end, at + LAYER_PAGE_BYTES), false)};
            log_bytes(mirror, &exchange.sent, root, run);
            bitmap_clear(root->sent, run.begin, run.end);
            at = run.end;
        }
    }
    if (exchange.sent.count || !mirror->log.count || mirror->has_written_plainly)
        LIST_PUSH(&mirror->shadows.arena, mirror->log, exchange);
    mirror->has_written_plainly = false;
}

// Gives the view these bytes, and logs those that differ. `has_changed` tells whether this look at memory has
// found any so far.
static void receive(Mirror *mirror, const MirrorRoot *root, MemorySpan span, const uint8_t *bytes,
                    bool *has_changed) {
    uint8_t *known = in_view(root, span.begin);
    size_t size_bytes = span.end - span.begin;
    if (memcmp(known, bytes, size_bytes) == 0)
        return;
    if (!*has_changed) {
        begin_exchange(mirror);
        mirror->change_count++;
    }
    *has_changed = true;
    for (size_t begin = 0, end; begin < size_bytes; begin = end + 1) {
        for (end = begin; end < size_bytes && known[end] != bytes[end]; end++)
            known[end] = bytes[end];
        if (end > begin)
            log_bytes(mirror, &LIST_LAST(mirror->log).received, root,
                      (MemorySpan){span.begin + begin, span.begin + end});
    }
}

// The part of the allocation that lies in a page of its layer.
static MemorySpan page_in(const MirrorRoot *root, uint64_t page) {
    uint64_t begin = MAX(page * LAYER_PAGE_BYTES, root->start_bytes) - root->start_bytes;
    return (MemorySpan){begin,
                        MIN((page + 1) * LAYER_PAGE_BYTES - root->start_bytes, root->allocation->size_bytes)};
}

#define EACH_PAGE(page, root)                                    \
    for (uint64_t page = (root)->start_bytes / LAYER_PAGE_BYTES; \
         (page)*LAYER_PAGE_BYTES < (root)->start_bytes + (root)->allocation->size_bytes; (page)++)

// A page that the kernel has not touched yet will be fresh when it does.
static void pull_all(Mirror *mirror, bool looks_everywhere, bool *has_changed) {
    MemoryAllocation *allocation;
    for (uint32_t i = 0; (allocation = memory_snapshot_allocation(mirror->view, i)); i++) {
        const MirrorRoot *root = root_of(mirror, allocation);
        if (!root->is_shared && !looks_everywhere)
            continue;
        EACH_PAGE(page, root) {
            if (root->layer->pages[page] == LAYER_PAGE_ABSENT)
                continue;
            MemorySpan span = page_in(root, page);
            uint8_t bytes[LAYER_PAGE_BYTES];
            memcpy(bytes, allocation->bytes + span.begin, span.end - span.begin);
            receive(mirror, root, span, bytes, has_changed);
        }
    }
    mirror->is_unsettled = *has_changed;
}

bool mirror_pull(Mirror *mirror, bool looks_everywhere) {
    bool has_changed = false;
    pull_all(mirror, looks_everywhere, &has_changed);
    return has_changed;
}

// One warp's access to global memory.
typedef struct {
    ExecWarp *warp;
    const IsaInstr *instr;
    const ExecAccess *lanes;
    MemoryAllocation *root;
    uint64_t start_bytes; // of the region in the root
} Access;

static MemorySpan lane_span(const Access *access, uint64_t lane) {
    uint64_t begin = access->start_bytes + access->lanes->offsets[lane];
    return (MemorySpan){begin, begin + isa_access_bytes(access->instr)};
}

// Every page of a polled allocation is brought in at once. One that came in later could bring a new flag, and
// so would each need a pass of its own.
static void pull_for_poll(Mirror *mirror, MirrorRoot *root, const Access *access) {
    if (!root->is_polled)
        memory_snapshot_bytes(mirror->view, root->allocation);
    bool needs_pass = mirror->is_unsettled || !root->is_polled, has_changed = false;
    root->is_polled = true;
    uint8_t polled[ISA_MAX_LANES][MAX_ACCESS_BYTES];
    EACH_LANE (lane, access->lanes->mask) {
        MemorySpan span = lane_span(access, lane);
        memcpy(polled[lane], root->allocation->bytes + span.begin, span.end - span.begin);
        needs_pass |= memcmp(polled[lane], in_view(root, span.begin), span.end - span.begin) != 0;
    }
    if (!needs_pass)
        return;
    atomic_thread_fence(memory_order_acquire);
    pull_all(mirror, false, &has_changed);
    EACH_LANE (lane, access->lanes->mask)
        receive(mirror, root, lane_span(access, lane), polled[lane], &has_changed);
}

// Each is one store of the host's, which a memcpy of unknown size need not be.
static void store_element(uint8_t *at, uint64_t bits, unsigned size_bytes) {
    switch (size_bytes) {
    case 1: memcpy(at, &bits, 1); break;
    case 2: memcpy(at, &bits, 2); break;
    case 4: memcpy(at, &bits, 4); break;
    default: memcpy(at, &bits, 8);
    }
}

static void push_store(const Access *access) {
    const IsaInstr *instr = access->instr;
    atomic_thread_fence(memory_order_release);
    EACH_LANE (lane, access->lanes->mask) {
        uint8_t *at = access->root->bytes + lane_span(access, lane).begin;
        for (unsigned i = 0; i < instr->access.element_count; i++, at += instr->access.element_bytes)
            store_element(at, exec_read(access->warp, instr->src[ISA_SRC_DATA + i], lane),
                          instr->access.element_bytes);
    }
}

// The host may be using atomics on the same word, so the results that count are those from its memory.
static void push_atomic(Mirror *mirror, const Access *access) {
    bool has_result = access->instr->dst_count;
    EACH_LANE (lane, access->lanes->mask) {
        uint64_t old = exec_update_atomically(access->warp, access->instr, lane,
                                              access->root->bytes + lane_span(access, lane).begin);
        if (has_result)
            mirror->atomic_results[lane] = old;
    }
    if (has_result)
        mirror->atomic_lanes |= access->lanes->mask;
}

static void synchronize(Mirror *mirror, const Access *access, bool writes) {
    MirrorRoot *root = root_of(mirror, access->root);
    if (access->instr->flags & ISA_ORDERED) {
        mirror->polls_since_shared = root->is_shared ? 0 : mirror->polls_since_shared + 1;
        mirror->is_spinning_on_host |= root->is_shared && access->warp->frame->spin_count > SPINS_ON_HOST;
        if (root->is_shared)
            pull_for_poll(mirror, root, access);
    }
    EACH_LANE (lane, root->is_shared && writes ? exec_writing_lanes(access->warp, access->lanes) : 0)
        bitmap_set(root->sent, lane_span(access, lane).begin, lane_span(access, lane).end);
}

static void on_access(void *context, ExecWarp *warp, const ExecAccess *lanes) {
    Mirror *mirror = context;
    const ExecRegion *region = exec_region(warp->machine, lanes->region);
    if (!lanes->mask || !region->allocation)
        return;
    const IsaInstr *instr = &warp->machine->launch.program->instrs[lanes->pc];
    Access access = {warp, instr, lanes, region->allocation->root,
                     region->allocation->offset_bytes + region->start_bytes};
    bool writes = isa_writes_memory(instr) && !region->is_read_only;
    if (instr->op == OP_ATOMIC || instr->flags & ISA_VOLATILE)
        synchronize(mirror, &access, writes);
    else if (writes && !mirror->has_written_plainly)
        mirror->has_written_plainly = true;
    if (writes && instr->op == OP_STORE)
        push_store(&access);
    else if (writes)
        push_atomic(mirror, &access);
}

static bool watches(void *context, uint32_t pc) {
    const IsaInstr *instr = &((const Mirror *)context)->program->instrs[pc];
    return instr->op == OP_ATOMIC && instr->dst_count && instr->flags & ISA_ORDERED;
}

static void after_atomic(void *context, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    (void)mask;
    Mirror *mirror = context;
    EACH_LANE (lane, mirror->atomic_lanes)
        exec_write(warp, mirror->program->instrs[pc].dst[0], lane, mirror->atomic_results[lane]);
    mirror->atomic_lanes = 0;
}

void mirror_observe(Mirror *mirror, ExecMachine *machine) {
    mirror->program = machine->launch.program;
    exec_observe(
        machine,
        &(ExecObserver){.context = mirror, .access = on_access, .watches = watches, .after = after_atomic});
}

bool mirror_matches(Mirror *mirror, MemorySnapshot *later) {
    MemoryAllocation *allocation;
    for (uint32_t i = 0; (allocation = memory_snapshot_allocation(mirror->view, i)); i++) {
        const MirrorRoot *root = root_of(mirror, allocation);
        EACH_PAGE(page, root) {
            if (root->layer->pages[page] == LAYER_PAGE_ABSENT)
                continue;
            MemorySpan span = page_in(root, page);
            uint8_t bytes[LAYER_PAGE_BYTES];
            memory_snapshot_read(later, allocation, span.begin, bytes, span.end - span.begin);
            if (memcmp(bytes, in_view(root, span.begin), span.end - span.begin) != 0)
                return false;
        }
    }
    return true;
}
