// Makes regions, and finds the one that a pointer leads to.
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "base/thread.h"
#include "sim/exec/ops.h"
#include "sim/memory/heap.h"
#include "sim/memory/layer.h"
#include "sim/memory/marks.h"

enum { CACHE_KEY_SHIFT = 16, REACHED_VARIANTS = 1024 };

static const IsaLayout unknown_layout;

// Takes over the caller's hold. Returns the allocation's leader, or NULL if it has no region yet.
static ExecRegion *adopt(ExecReached *reached, MemoryAllocation *allocation) {
    ExecRegion *leader = key_map_find(&reached->leaders, (uintptr_t)allocation);
    if (leader)
        memory_drop(allocation);
    else
        LIST_LAST(reached->held) = allocation;
    return leader;
}

// Holds the allocation that an address belongs to, until the machine ends. NULL if there is none.
static MemoryAllocation *find_allocation(ExecMachine *machine, uint64_t address, ExecRegion **leader) {
    ExecReached *reached = &machine->reached;
    if (!reached->held.count || LIST_LAST(reached->held))
        LIST_PUSH(&reached->arena, reached->held, NULL); // room first, so that no hold is lost to unwinding
    MemoryAllocation *allocation = memory_find(machine->launch.memory, address);
    *leader = allocation ? adopt(reached, allocation) : NULL;
    return allocation;
}

// Fills in where the region's bytes are.
static void place_on(ExecMachine *machine, ExecRegion *region, MemoryAllocation *allocation) {
    const ExecLaunch *launch = &machine->launch;
    region->allocation = allocation;
    region->address = allocation->address;
    region->is_read_only |= allocation->traits.is_read_only;
    region->whole_bytes = allocation->size_bytes;
    region->is_freed = memory_is_freed_in(launch->snapshot, allocation);
    if (region->is_freed)
        return;
    region->size_bytes =
        allocation->size_bytes > EXEC_MAX_BUFFER_BYTES ? EXEC_PART_BYTES : (uint32_t)allocation->size_bytes;
    region->bytes = allocation->bytes;
    region->has_unset_bytes = !memory_is_all_set(allocation);
    region->is_tracked = launch->snapshot || launch->reports_touches;
    if (launch->reports_touches && allocation->traits.belongs_to_program &&
        (launch->covers_reads || allocation->traits.is_host_visible))
        region->read_bits = shadow_alloc(&machine->reached.shadows, 1, bitmap_bytes(allocation->size_bytes));
    if (launch->snapshot) {
        region->layer = memory_layer(launch->snapshot, allocation);
        region->layer_offset_bytes = (uint64_t)(allocation->bytes - region->layer->extent.bytes);
        region->bytes = region->layer->bytes + region->layer_offset_bytes;
    }
}

static ExecRegion *add_fixed(ExecMachine *machine, ExecRegion described) {
    uint32_t index = machine->region_count++;
    ExecRegion *region = &machine->regions[index];
    *region = described;
    region->index = region->leader = region->first_part = region->variant = index;
    region->address = isa_pointer(index, 0);
    region->whole_bytes = region->size_bytes;
    return region;
}

static void join_allocation(ExecMachine *machine, ExecRegion *region, MemoryAllocation *allocation,
                            ExecRegion *leader) {
    place_on(machine, region, allocation);
    if (!leader) {
        key_map_set(&machine->reached.leaders, &machine->reached.arena, (uintptr_t)allocation, region);
        return;
    }
    region->leader = leader->index;
    while (leader->next_alias)
        leader = leader->next_alias;
    leader->next_alias = region;
}

static bool add_variables(ExecMachine *machine, Error *error) {
    const IsaProgram *program = machine->launch.program;
    MemoryAllocation **allocations = ARENA_NEW(&machine->arena, MemoryAllocation *, program->variable_count);
    if (!memory_variables_bind(machine->launch.variables, program, allocations, error))
        return false;
    for (uint32_t i = 0; i < program->variable_count; i++) {
        const IsaVariable *variable = &program->variables[i];
        ExecRegion *leader,
            *region = add_fixed(machine, (ExecRegion){.name = variable->name,
                                                      .variable = variable,
                                                      .space = variable->space,
                                                      .is_in_frame = variable->is_in_frame,
                                                      .offset_bytes = variable->offset_bytes,
                                                      .size_bytes = variable->size_bytes,
                                                      .element = &variable->element,
                                                      .element_bytes = variable->element.size_bytes,
                                                      .is_read_only = variable->space == ISA_CONSTANT});
        if (variable->source_variable)
            region->source_type = program->source.variables[variable->source_variable - 1].type;
        if (allocations[i] && find_allocation(machine, allocations[i]->address, &leader))
            join_allocation(machine, region, allocations[i], leader);
    }
    return true;
}

// A pointer does not say which parameter it came from, so memory is read-only only if all of them make it so.
static void share_access(ExecRegion *leader, bool is_read_only) {
    is_read_only = (is_read_only && leader->is_read_only) || leader->allocation->traits.is_read_only;
    for (ExecRegion *alias = leader; alias; alias = alias->next_alias)
        alias->is_read_only = is_read_only;
}

// Parameters with the same address share a region. One that points at no allocation has the null region.
static uint32_t add_argument(ExecMachine *machine, const IsaParam *param, const ExecArgument *argument) {
    ExecRegion described = {.name = param->name,
                            .param = param,
                            .space = param->space,
                            .element = &param->layout,
                            .element_bytes = argument->image ? isa_texel_bytes(argument->image->format)
                                                             : param->layout.size_bytes,
                            .is_read_only = argument->is_read_only || param->space == ISA_CONSTANT};
    if (argument->image && param->image.dimensions > 1)
        described.tiled_row_bytes = argument->image->pitch_bytes[0];
    if (param->kind == ISA_PARAM_LOCAL) {
        described.size_bytes = (uint32_t)argument->size_bytes;
        described.offset_bytes = (uint32_t)round_up(machine->local_bytes, EXEC_LOCAL_ALIGNMENT);
        machine->local_bytes = described.offset_bytes + described.size_bytes;
        return add_fixed(machine, described)->index;
    }
    ExecRegion *leader;
    MemoryAllocation *allocation = find_allocation(machine, argument->address, &leader);
    if (!allocation)
        return 0;
    described.pointed_bytes = argument->address - allocation->address;
    ExecRegion *region = leader;
    while (region && !(region->param && region->pointed_bytes == described.pointed_bytes))
        region = region->next_alias;
    if (region)
        region->space = MIN(region->space, described.space);
    else
        join_allocation(machine, region = add_fixed(machine, described), allocation, leader);
    if (leader)
        share_access(leader, described.is_read_only);
    return region->index;
}

bool exec_add_fixed_regions(ExecMachine *machine, Error *error) {
    const IsaProgram *program = machine->launch.program;
    const IsaSignature *signature = &program->signature;
    machine->regions =
        ARENA_NEW(&machine->arena, ExecRegion, 1 + program->variable_count + signature->param_count);
    machine->param_regions = ARENA_NEW(&machine->arena, uint32_t, signature->param_count);
    add_fixed(machine, (ExecRegion){.name = "NULL", .element = &unknown_layout});
    if (!add_variables(machine, error))
        return false;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        if (isa_param_is_memory(param))
            machine->param_regions[i] = add_argument(machine, param, &machine->launch.arguments[i]);
        // These ask for their sizes, which have 32 bits.
        if ((signature->is_shader || param->kind == ISA_PARAM_IMAGE) &&
            machine->regions[machine->param_regions[i]].whole_bytes > EXEC_MAX_BUFFER_BYTES)
            return error_set_as(error, ERROR_LIMIT,
                                "the %s for '%s' is larger than the limit of %" PRIu64 " bytes",
                                param->kind == ISA_PARAM_IMAGE ? "image" : "shader's buffer", param->name,
                                EXEC_MAX_BUFFER_BYTES);
    }
    return true;
}

static ExecRegion *add_reached(ExecMachine *machine, const ExecRegion *described) {
    ExecReached *reached = &machine->reached;
    ExecRegion *region =
        stable_array_reach(&reached->regions, &reached->arena, reached->count, sizeof *region);
    *region = *described;
    region->index = machine->region_count + reached->count;
    reached->count++;
    return region;
}

// Allocations from one place in the host's code count as one, so a fault in every node of a list is one
// finding.
static uint32_t variant_of(const MemoryTraits *traits) {
    const char *text = traits->origin ? traits->origin : traits->name ? traits->name : "";
    return 2 * ISA_MAX_REGIONS + (uint32_t)(XXH64(text, strlen(text), 0) % REACHED_VARIANTS);
}

static ExecRegion *add_allocation(ExecMachine *machine, MemoryAllocation *allocation) {
    ExecReached *reached = &machine->reached;
    const MemoryTraits *traits = &allocation->traits;
    ExecRegion described = {.name = traits->name
                                        ? traits->name
                                        : arena_format(&reached->arena, "0x%" PRIx64, allocation->address),
                            .origin = traits->origin,
                            .space = traits->is_constant ? ISA_CONSTANT : ISA_GLOBAL,
                            .element = &unknown_layout,
                            .element_bytes = traits->element_bytes,
                            .variant = variant_of(traits)};
    place_on(machine, &described, allocation);
    ExecRegion *region = add_reached(machine, &described);
    region->leader = region->first_part = region->index;
    key_map_set(&reached->leaders, &reached->arena, (uintptr_t)allocation, region);
    return region;
}

static bool holds(const ExecRegion *region, uint64_t address) {
    return region && address - region->address < region->whole_bytes;
}

static const ExecRegion *find_leader(ExecMachine *machine, ExecWorker *worker, uint64_t address) {
    ExecRegionCache *cache = &worker->region_cache;
    if (holds(cache->latest, address))
        return cache->latest;
    ExecRegion *leader = key_map_find(&cache->leaders, address >> CACHE_KEY_SHIFT);
    if (holds(leader, address))
        return cache->latest = leader;
    Cleanup locked;
    thread_lock(&machine->reached.lock, &locked);
    MemoryAllocation *allocation = find_allocation(machine, address, &leader);
    if (allocation && !leader)
        leader = add_allocation(machine, allocation);
    cleanup_run(&locked);
    if (holds(leader, address))
        key_map_set(&cache->leaders, &worker->arena, address >> CACHE_KEY_SHIFT, leader);
    return leader;
}

// The parameter that points nearest below the address, or else nearest above it.
static const ExecRegion *choose_alias(const ExecRegion *leader, uint64_t address) {
    const ExecRegion *best = leader;
    uint64_t offset_bytes = address - leader->address;
    for (const ExecRegion *alias = leader->next_alias; alias; alias = alias->next_alias) {
        int64_t past_alias = (int64_t)(offset_bytes - alias->pointed_bytes),
                past_best = (int64_t)(offset_bytes - best->pointed_bytes);
        if (past_best < 0 ? past_alias > past_best : past_alias >= 0 && past_alias < past_best)
            best = alias;
    }
    return best;
}

const ExecRegion *exec_find_region(ExecMachine *machine, ExecWorker *worker, uint64_t pointer) {
    bool is_flat = pointer && !(pointer >> ISA_OFFSET_BITS);
    const ExecRegion *leader = is_flat ? find_leader(machine, worker, pointer) : NULL;
    if (leader)
        return choose_alias(leader, pointer);
    uint32_t tag = isa_pointer_region(pointer);
    return &machine->regions[tag < machine->region_count && !machine->regions[tag].allocation ? tag : 0];
}

const ExecRegion *exec_find_part(ExecMachine *machine, ExecWorker *worker, const ExecRegion *first,
                                 uint64_t offset_bytes) {
    if (first->whole_bytes <= EXEC_MAX_BUFFER_BYTES || offset_bytes < EXEC_PART_BYTES ||
        offset_bytes >= first->whole_bytes || first->is_freed)
        return first;
    uint64_t start_bytes = offset_bytes / EXEC_PART_BYTES * EXEC_PART_BYTES;
    // No key of an address has so many bits, so the parts can share the worker's cache.
    uint64_t key = (uint64_t)first->index << 32 | start_bytes / EXEC_PART_BYTES;
    ExecRegion *part = key_map_find(&worker->region_cache.leaders, key);
    if (part)
        return part;
    ExecReached *reached = &machine->reached;
    Cleanup locked;
    thread_lock(&reached->lock, &locked);
    if (!(part = key_map_find(&reached->parts, key))) {
        part = add_reached(machine, first);
        part->address += start_bytes;
        part->bytes += start_bytes;
        part->layer_offset_bytes += start_bytes;
        part->start_bytes = start_bytes;
        part->size_bytes = (uint32_t)MIN(first->whole_bytes - start_bytes, EXEC_PART_BYTES);
        key_map_set(&reached->parts, &reached->arena, key, part);
    }
    cleanup_run(&locked);
    key_map_set(&worker->region_cache.leaders, &worker->arena, key, part);
    return part;
}

void exec_free_regions(ExecMachine *machine, const MemoryAllocation *allocation) {
    for (ExecRegion *region = key_map_find(&machine->reached.leaders, (uintptr_t)allocation); region;
         region = region->next_alias) {
        region->is_freed = true;
        region->size_bytes = 0;
    }
}

void exec_release_regions(ExecMachine *machine) {
    LIST_EACH (allocation, machine->reached.held)
        memory_drop(*allocation);
    arena_release(&machine->reached.arena);
    shadow_release(&machine->reached.shadows);
    pthread_mutex_destroy(&machine->reached.lock);
}
