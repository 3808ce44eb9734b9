// Host threads that update the same counters spend their time passing cache lines about. Where a small buffer
// meets nothing but atomics whose order cannot show, each thread updates a replica, and these are merged
// last.
#include <string.h>

#include "sim/exec/ops.h"

enum { MAX_REPLICA_BYTES = 256 << 10 };

static bool is_free_update(const ExecOp *op) {
    return op->instr->op == OP_ATOMIC && !op->needs_turn;
}

static bool may_reach(const ExecOp *op, const ExecRegion *region) {
    const IsaInstr *instr = op->instr;
    if (instr->op == OP_TEXTURE)
        return true;
    if (!isa_has_address(instr) || instr->access.space == ISA_LOCAL || instr->access.space == ISA_PRIVATE)
        return false;
    const ExecRegion *own = op->address.region;
    if (!own->allocation)
        return !own->index;
    return !memory_span_is_empty(memory_overlap(own->allocation, (MemorySpan){0, own->whole_bytes},
                                                region->allocation, (MemorySpan){0, region->whole_bytes}));
}

// One of the region's updates, or NULL if anything else might touch it.
static const IsaInstr *sole_update(const ExecMachine *machine, uint32_t region) {
    const IsaInstr *update = NULL;
    for (const ExecOp *op = machine->ops; op < machine->ops + machine->launch.program->instr_count; op++) {
        if (!may_reach(op, &machine->regions[region]))
            continue;
        if (!is_free_update(op) || op->address.region->index != region)
            return NULL;
        update = op->instr;
    }
    return update;
}

void exec_choose_replicas(ExecMachine *machine) {
    if (pool_worker_count(machine->launch.pool) == 1 || machine->group_count == 1 || machine->launch.host)
        return;
    for (uint32_t i = 1; i < machine->region_count; i++) {
        ExecRegion *region = &machine->regions[i];
        if (region->space == ISA_GLOBAL && region->size_bytes <= MAX_REPLICA_BYTES &&
            !region->allocation->traits.is_host_visible && (uintptr_t)region->bytes % sizeof(uint64_t) == 0)
            region->replicated_update = sole_update(machine, i);
    }
}

// A sum's replica starts at zero. The other updates come to the same if the first value takes part twice.
static bool starts_at_zero(const IsaInstr *update) {
    return update->atomic == ISA_ATOMIC_ADD || update->atomic == ISA_ATOMIC_XOR;
}

uint8_t *exec_replica(const ExecMachine *machine, ExecWorker *worker, uint32_t region_index) {
    const ExecRegion *region = &machine->regions[region_index];
    if (!worker->replicas)
        worker->replicas = ARENA_NEW(&worker->arena, uint8_t *, machine->region_count);
    uint8_t **replica = &worker->replicas[region_index];
    if (!*replica) {
        *replica = arena_alloc(&worker->arena, region->size_bytes, 1);
        exec_prepare_read(region, (MemorySpan){0, region->size_bytes});
        if (!starts_at_zero(region->replicated_update))
            memcpy(*replica, region->bytes, region->size_bytes);
    }
    return *replica;
}

static void merge(const ExecRegion *region, const uint8_t *replica) {
    size_t size_bytes = region->replicated_update->access.element_bytes;
    IsaOp arithmetic = isa_atomic_arithmetic(region->replicated_update->atomic, size_bytes == 8);
    for (size_t at = 0; at + size_bytes <= region->size_bytes; at += size_bytes) {
        uint64_t old = 0, part = 0;
        memcpy(&old, region->bytes + at, size_bytes);
        memcpy(&part, replica + at, size_bytes);
        uint64_t merged = isa_evaluate(arithmetic, old, part, 0);
        if (merged != old)
            memcpy(region->bytes + at, &merged, size_bytes);
    }
}

void exec_merge_replicas(const ExecMachine *machine, ExecWorker *worker) {
    for (uint32_t i = 0; worker->replicas && i < machine->region_count; i++) {
        if (worker->replicas[i])
            merge(&machine->regions[i], worker->replicas[i]);
    }
}
