// malloc and free. Both need the turn, so the heap sees one call at a time, in an order that no host changes.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "sim/exec/ops.h"
#include "sim/memory/heap.h"

// So that an endless loop of calls uses up its budget long before the host's memory.
enum { EFFORT_PER_BLOCK = 512 };

typedef struct {
    char text[512];
} SiteText;

void exec_open_ledger(ExecMachine *machine) {
    const IsaProgram *program = machine->launch.program;
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        if (instr->op != OP_CLOCK && instr->op != OP_MALLOC && instr->op != OP_FREE)
            continue;
        machine->heap = memory_heap(machine->launch.memory);
        MemoryHeapTime time = memory_heap_time(machine->heap, machine->launch.snapshot);
        machine->launch_number = time.launch_count;
        machine->start_clock = time.clock;
        return;
    }
}

void exec_close_ledger(const ExecMachine *machine) {
    if (!machine->heap)
        return;
    uint64_t elapsed = 0;
    for (unsigned i = 0; i < machine->worker_count; i++)
        elapsed = MAX(elapsed, machine->workers[i].latest_clock);
    memory_heap_set_time(machine->heap, machine->launch.snapshot,
                         (MemoryHeapTime){machine->launch_number + 1, machine->start_clock + elapsed});
}

static SiteText site_of(const ExecMachine *machine, const IsaInstr *instr) {
    SiteText site;
    (void)snprintf(site.text, sizeof site.text, "%s:%u", machine->launch.program->files[instr->location.file],
                   instr->location.line);
    return site;
}

// The two builds may reach their calls in different orders, but each work-item makes the same calls in both.
// The kernel's name counts since a launch that is only rehearsed leaves its number to the next.
static uint64_t next_key(ExecWarp *warp, uint64_t lane, uint64_t size_bytes) {
    const char *kernel = warp->machine->launch.program->signature.name;
    uint64_t parts[] = {warp->machine->launch_number, warp->group->index,
                        (uint64_t)warp->index * warp->machine->launch.warp_size + lane,
                        warp->frame->malloc_counts[lane]++, size_bytes};
    return XXH3_64bits_withSeed(parts, sizeof parts, XXH3_64bits(kernel, strlen(kernel)));
}

static Finding *note(ExecWarp *warp, const ExecOp *op, uint64_t lane, FindingKind kind, uint64_t variant) {
    Finding instance = {kind, .variant = variant, .site = exec_site(warp, op->pc, (uint32_t)lane),
                        .count = 1};
    return findings_note(&warp->group->worker->findings, instance);
}

static void report_limit(ExecWarp *warp, const ExecOp *op, uint64_t lane) {
    Finding *finding = note(warp, op, lane, FINDING_ASSERTION, 0);
    if (!finding)
        return;
    finding->message = arena_format(&warp->group->worker->findings.arena,
                                    "malloc gives NULL past the simulator's limit of %d blocks, which counts "
                                    "those freed in this launch",
                                    MEMORY_HEAP_MAX_BLOCKS);
    finding->advice = "Use a block more than once, or split the launch.";
}

void exec_malloc(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecMachine *machine = warp->machine;
    const ExecLaunch *launch = &machine->launch;
    SiteText site = site_of(machine, op->instr);
    EACH_LANE (lane, mask) {
        uint64_t size_bytes = exec_read(warp, op->instr->src[0], lane);
        // Only a checked run, which reports its touches, marks what it writes.
        MemoryHeapRequest request = {next_key(warp, lane, size_bytes), size_bytes, site.text,
                                     .starts_unset = launch->reports_touches};
        const MemoryAllocation *block = NULL;
        if (memory_heap_has_room(machine->heap, launch->snapshot, size_bytes, launch->heap_bytes)) {
            block = memory_heap_take(machine->heap, launch->snapshot, &request);
            warp->group->effort += EFFORT_PER_BLOCK;
            if (!block)
                report_limit(warp, op, lane);
        }
        exec_write(warp, op->instr->dst[0], lane, block ? block->address : 0);
    }
}

void exec_format_free_site(Text *text, const ExecMachine *machine, const MemoryAllocation *allocation) {
    const char *site = memory_free_site_in(machine->launch.snapshot, allocation);
    if (site)
        text_format(text, " at %s", site);
}

typedef enum { FREE_VALID, FREE_NO_BLOCK, FREE_WITHIN, FREE_TWICE } FreeFault;

static FreeFault fault_of(const ExecRegion *region, uint64_t pointer) {
    if (!region->allocation || !region->allocation->traits.heap_entry)
        return FREE_NO_BLOCK;
    return pointer != region->address ? FREE_WITHIN : region->is_freed ? FREE_TWICE : FREE_VALID;
}

static void report_free(ExecWarp *warp, const ExecOp *op, uint64_t lane, const ExecRegion *region,
                        uint64_t pointer) {
    FreeFault fault = fault_of(region, pointer);
    Finding *finding = note(warp, op, lane, FINDING_INVALID_FREE, fault);
    if (!finding)
        return;
    Text text = {0};
    finding->advice = "Free only the very pointer that malloc or new gave in a kernel.";
    if (fault == FREE_TWICE) {
        text_format(&text, "double free of the block from %s (%" PRIu64 " bytes), which was freed",
                    region->allocation->traits.origin, region->whole_bytes);
        exec_format_free_site(&text, warp->machine, region->allocation);
        finding->advice = "Let one work-item free each block, once.";
    } else if (fault == FREE_WITHIN) {
        text_format(&text, "free of a pointer to byte %" PRId64 " of the block from %s, and not to its start",
                    (int64_t)(pointer - region->address), region->allocation->traits.origin);
    } else if (region->index) {
        text_format(&text, "free of ");
        exec_format_region(&text, region);
        text_format(&text, ", which did not come from malloc or new in a kernel");
    } else {
        text_format(&text, "free of a pointer to no block");
    }
    finding->message = arena_string(&warp->group->worker->findings.arena, text_string(&text));
    text_release(&text);
}

void exec_free(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    ExecMachine *machine = warp->group->machine;
    SiteText site = site_of(machine, op->instr);
    EACH_LANE (lane, mask) {
        uint64_t pointer = exec_read(warp, op->instr->src[0], lane);
        if (!pointer)
            continue;
        const ExecRegion *region = exec_find_region(machine, warp->group->worker, pointer);
        if (fault_of(region, pointer) != FREE_VALID) {
            report_free(warp, op, lane, region, pointer);
            continue;
        }
        memory_heap_give_back(machine->heap, machine->launch.snapshot, region->allocation, site.text);
        exec_free_regions(machine, region->allocation);
    }
}
