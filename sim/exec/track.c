// What happens around an access to global memory in a launch that has a snapshot or reports its touches.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "sim/exec/ops.h"
#include "sim/memory/layer.h"

// Of one region, by one worker.
typedef struct {
    MemorySpan read, written;
    MemorySpan prepared_pages; // a run of them around the first read, where the snapshot is private
    bool has_atomics, has_volatile_stores;
} Touched;

// Lanes take their turns in rising order, so each finds what the last to succeed at its address has left.
uint64_t exec_writing_lanes(const ExecWarp *warp, const ExecAccess *access) {
    const IsaInstr *instr = &warp->machine->launch.program->instrs[access->pc];
    if (!isa_is_compare_exchange(instr))
        return isa_writes_memory(instr) ? access->mask : 0;
    uint64_t writing = 0;
    EACH_LANE (lane, access->mask) {
        uint64_t found = 0;
        memcpy(&found,
               exec_memory(warp, exec_region(warp->machine, access->region), lane) + access->offsets[lane],
               instr->access.element_bytes);
        EACH_LANE (earlier, access->space == ISA_PRIVATE ? 0 : writing) {
            if (access->offsets[earlier] == access->offsets[lane])
                found = exec_read(warp, instr->src[ISA_SRC_DATA], earlier) &
                        low_bits(8U * instr->access.element_bytes);
        }
        writing |= (uint64_t)(found == exec_read(warp, instr->src[ISA_SRC_DATA + 1], lane)) << lane;
    }
    return writing;
}

static MemorySpan in_layer(const ExecRegion *region, MemorySpan span) {
    return (MemorySpan){region->layer_offset_bytes + span.begin, region->layer_offset_bytes + span.end};
}

static MemorySpan lane_span(const ExecAccess *access, uint64_t lane, uint32_t size_bytes) {
    return (MemorySpan){access->offsets[lane], (uint64_t)access->offsets[lane] + size_bytes};
}

void exec_prepare_read(const ExecRegion *region, MemorySpan span) {
    if (region->layer && region->layer->is_private && !memory_span_is_empty(span))
        layer_prepare(region->layer, in_layer(region, span), LAYER_PAGE_READABLE);
}

static void prepare(const ExecRegion *region, const ExecAccess *access, MemorySpan span, uint32_t size_bytes,
                    LayerPageState wanted) {
    // Lanes that lie this close cannot have left a page between them untouched.
    if (span.end - span.begin <= LAYER_PAGE_BYTES) {
        layer_prepare(region->layer, in_layer(region, span), wanted);
        return;
    }
    EACH_LANE (lane, access->mask)
        layer_prepare(region->layer, in_layer(region, lane_span(access, lane, size_bytes)), wanted);
}

static void note_written(const ExecRegion *region, const ExecAccess *access, uint64_t lanes, MemorySpan span,
                         uint32_t size_bytes) {
    if (access->is_contiguous && span.end - span.begin == (uint64_t)count_bits(lanes) * size_bytes) {
        layer_note_written(region->layer, in_layer(region, span));
        return;
    }
    EACH_LANE (lane, lanes)
        layer_note_written(region->layer, in_layer(region, lane_span(access, lane, size_bytes)));
}

static void note_read(const ExecRegion *region, const ExecAccess *access, MemorySpan span,
                      uint32_t size_bytes) {
    uint64_t start = region->start_bytes, span_bytes = span.end - span.begin;
    if (span_bytes == size_bytes ||
        (access->is_contiguous && span_bytes == (uint64_t)count_bits(access->mask) * size_bytes)) {
        bitmap_set(region->read_bits, start + span.begin, start + span.end);
        return;
    }
    EACH_LANE (lane, access->mask)
        bitmap_set(region->read_bits, start + access->offsets[lane],
                   start + access->offsets[lane] + size_bytes);
}

static Touched *touched_by(ExecWorker *worker, uint32_t region) {
    Touched *touched = stable_array_at(&worker->touched, region, sizeof *touched);
    return touched ? touched : stable_array_reach(&worker->touched, &worker->arena, region, sizeof *touched);
}

void exec_track_own_read(ExecWorker *worker, const ExecRegion *region, MemorySpan span) {
    exec_prepare_read(region, span);
    Touched *touched = touched_by(worker, region->index);
    touched->read = memory_span_join(touched->read, span);
}

static bool is_readable(const MemoryLayer *layer, uint64_t page) {
    return page < divide_up(layer->extent.size_bytes, LAYER_PAGE_BYTES) &&
           atomic_load_explicit(&layer->pages[page], memory_order_acquire) >= LAYER_PAGE_READABLE;
}

// Returns the region's bytes in that run.
static MemorySpan extend_prepared_pages(const ExecRegion *region, Touched *touched) {
    MemorySpan *pages = &touched->prepared_pages;
    uint64_t start = region->layer_offset_bytes;
    if (memory_span_is_empty(*pages))
        pages->begin = pages->end = (start + touched->read.begin) / LAYER_PAGE_BYTES;
    while (is_readable(region->layer, pages->begin - 1))
        pages->begin--;
    while (is_readable(region->layer, pages->end))
        pages->end++;
    return (MemorySpan){MAX(pages->begin * LAYER_PAGE_BYTES, start) - start,
                        MAX(pages->end * LAYER_PAGE_BYTES, start) - start};
}

static ExecKnownReads known_reads(const ExecRegion *region, Touched *touched) {
    MemorySpan known = touched->read;
    if (region->layer && region->layer->is_private) {
        MemorySpan prepared = extend_prepared_pages(region, touched);
        known = (MemorySpan){MAX(known.begin, prepared.begin), MIN(known.end, prepared.end)};
    }
    return memory_span_is_empty(known)
               ? (ExecKnownReads){0}
               : (ExecKnownReads){(uint32_t)known.begin, (uint32_t)(known.end - known.begin)};
}

// The observer comes in between: it can read the bytes, and does not yet find them marked as written.
void exec_track(ExecWarp *warp, const ExecOp *op, const ExecRegion *region, const ExecAccess *access,
                MemorySpan span) {
    const ExecMachine *machine = warp->machine;
    const IsaInstr *instr = op->instr;
    uint32_t size_bytes = exec_access_bytes(instr, access);
    bool may_write = instr->op != OP_LOAD && isa_writes_memory(instr) && !region->is_read_only;
    if (region->layer && (may_write || region->layer->is_private))
        prepare(region, access, span, size_bytes, may_write ? LAYER_PAGE_WRITABLE : LAYER_PAGE_READABLE);
    if (machine->observer->access)
        machine->observer->access(machine->observer->context, warp, access);
    uint64_t writing = !may_write              ? 0
                       : instr->op == OP_STORE ? access->mask
                                               : exec_writing_lanes(warp, access);
    if (writing && region->layer)
        note_written(region, access, writing, span, size_bytes);
    ExecWorker *worker = warp->group->worker;
    Touched *touched = touched_by(worker, region->index);
    touched->has_atomics |= instr->op == OP_ATOMIC || instr->flags & ISA_VOLATILE;
    touched->has_volatile_stores |= writing && instr->op == OP_STORE && instr->flags & ISA_VOLATILE;
    if (instr->op != OP_STORE)
        touched->read = memory_span_join(touched->read, span);
    if (instr->op != OP_STORE && region->read_bits)
        note_read(region, access, span, size_bytes);
    else if (instr->op == OP_LOAD && region->index < machine->region_count)
        worker->known_reads[region->index] = known_reads(region, touched);
    if (writing)
        touched->written = memory_span_join(
            touched->written, writing == access->mask ? span : exec_span_of(access, writing, size_bytes));
}

static MemorySpan in_whole(const ExecRegion *region, MemorySpan span) {
    return memory_span_is_empty(span)
               ? (MemorySpan){0}
               : (MemorySpan){region->start_bytes + span.begin, region->start_bytes + span.end};
}

static int by_address(const void *first, const void *second) {
    uint64_t a = ((const ExecTouch *)first)->allocation->address,
             b = ((const ExecTouch *)second)->allocation->address;
    return (a > b) - (a < b);
}

ExecCoverage exec_coverage(const MemoryAllocation *allocation, MemorySpan span, const BitmapWord *bitmap,
                           uint64_t origin) {
    if (!bitmap || memory_span_is_empty(span))
        return (ExecCoverage){0};
    uint64_t begin = origin + span.begin, count = span.end - span.begin;
    ExecCoverage coverage = {.is_dense = bitmap_find(bitmap, begin, begin + count, false) == begin + count};
    if (coverage.is_dense || !allocation->traits.is_host_visible)
        return coverage;
    coverage.bits = alloc_zeroed(1, bitmap_bytes(count));
    for (uint64_t at = 0; at < count; at += 64)
        bitmap_set_word(coverage.bits, at / 64,
                        bitmap_read(bitmap, begin + at, (unsigned)MIN(count - at, 64)));
    return coverage;
}

void exec_gather_touches(ExecMachine *machine, ExecResult *result) {
    uint32_t region_count = exec_region_count(machine), fixed_count = 0;
    Touched *all = ARENA_NEW(&machine->arena, Touched, region_count);
    for (uint32_t index = 1; index < region_count; index++) {
        const ExecRegion *region = exec_region(machine, index);
        Touched *whole = &all[region->first_part];
        for (unsigned i = 0; i < machine->worker_count; i++) {
            const Touched *own = stable_array_at(&machine->workers[i].touched, index, sizeof *own);
            if (own)
                *whole =
                    (Touched){.read = memory_span_join(whole->read, in_whole(region, own->read)),
                              .written = memory_span_join(whole->written, in_whole(region, own->written)),
                              .has_atomics = whole->has_atomics || own->has_atomics,
                              .has_volatile_stores = whole->has_volatile_stores || own->has_volatile_stores};
        }
    }
    for (uint32_t index = 1; index < region_count; index++) {
        const ExecRegion *region = exec_region(machine, index);
        if (memory_span_is_empty(all[index].read) && memory_span_is_empty(all[index].written))
            continue;
        LIST_PUSH(NULL, result->touches,
                  (ExecTouch){region->allocation, region->param ? region->param->name : NULL, all[index].read,
                              all[index].written, .has_atomics = all[index].has_atomics,
                              .has_volatile_stores = all[index].has_volatile_stores});
        memory_hold(region->allocation);
        LIST_LAST(result->touches).read_coverage =
            exec_coverage(region->allocation, all[index].read, region->read_bits, 0);
        fixed_count += index < machine->region_count;
    }
    if (result->touches.count)
        qsort(result->touches.items + fixed_count, result->touches.count - fixed_count, sizeof(ExecTouch),
              by_address);
}
