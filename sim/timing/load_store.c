// L1 writes through, and keeps the whole sectors of what is written.
#include "sim/timing/load_store.h"

#include <stdlib.h>

#define NO_LOAD UINT32_MAX

// One instruction on its way through the pipeline.
typedef struct {
    const Accessor *accessor;
    uint64_t cycle; // in which its current line is handled
    uint64_t ready_cycle;
    uint32_t load; // its place in `loads`, once it has one
} MemoryInstruction;

LoadStore load_store_make(const L2 *l2, Cache l1, uint32_t queue_count) {
    const Gpu *gpu = l2->gpu;
    return (LoadStore){.gpu = gpu,
                       .l2 = l2,
                       .l1 = l1,
                       .pass_ticks = ticks_of(gpu->pass_cycles),
                       .local_atomic_ticks = ticks_of(gpu->local_atomic_cycles),
                       .constant_ticks = ticks_of(gpu->constant_cycles),
                       .line_ticks = ticks_of(gpu->l1_line_cycles),
                       .texture_ticks = ticks_of(gpu->texture_pass_cycles / 2),
                       .l1_request_ticks = ticks_of(gpu->l1_request_cycles),
                       .port_request_ticks = ticks_of(gpu->port_request_cycles),
                       .port_read_ticks = ticks_of(gpu->sector_bytes / gpu->port_read_bytes_per_cycle),
                       .port_write_ticks = ticks_of(gpu->sector_bytes / gpu->port_write_bytes_per_cycle),
                       .queue_count = queue_count};
}

void load_store_release(LoadStore *unit) {
    free(unit->loads.items);
    free(unit->merged.items);
    for (uint32_t i = 0; i < unit->queue_count; i++)
        free(unit->queues[i].items);
}

static uint32_t pending_load(LoadStore *unit, MemoryInstruction *instruction) {
    if (instruction->load == NO_LOAD) {
        instruction->load = unit->loads.count;
        LIST_PUSH(NULL, unit->loads,
                  (PendingLoad){.warp = instruction->accessor->warp, .pc = instruction->accessor->pc});
    }
    return instruction->load;
}

// Warps that all set one flag do not each reach L2: a write joins one to the same sectors that is on its way.
static bool merges_with_last_write(LoadStore *unit, TimingLine line) {
    TimingLine last = unit->last_written;
    unit->last_written = line;
    return line.line == last.line && line.sectors == last.sectors;
}

// The way back is booked at once too, which limits its rate without an order among the answers.
static void send(LoadStore *unit, MemoryInstruction *instruction, L2Operation operation, TimingLine line) {
    uint64_t sectors = timing_count_sectors(line.sectors);
    uint64_t sent_sectors =
        operation == L2_READ ? 0 : sectors + (operation == L2_PARTIAL_WRITE); // one for the masks
    bool is_awaited = operation == L2_READ || instruction->accessor->has_result;
    uint64_t cycle = server_take(&unit->to_l2, instruction->cycle,
                                 MAX(unit->port_request_ticks, sent_sectors * unit->port_write_ticks));
    if (is_awaited)
        cycle = server_take(&unit->from_l2, cycle, sectors * unit->port_read_ticks);
    if (!is_awaited && operation != L2_ATOMIC && merges_with_last_write(unit, line))
        return;
    L2Request request = {.cycle = cycle,
                         .line = line.line,
                         .owner = is_awaited ? pending_load(unit, instruction) : NO_LOAD,
                         .operation = (uint8_t)operation,
                         .sectors = line.sectors,
                         .updates = line.updates};
    l2_route(unit->l2, &request);
    LIST_PUSH(NULL, unit->queues[request.slice & (unit->queue_count - 1)], request);
    unit->request_count++;
}

static void load_line(LoadStore *unit, MemoryInstruction *instruction, TimingLine wanted) {
    CacheLine evicted;
    CacheLine *line = cache_use(&unit->l1, cache_set_of(&unit->l1, wanted.line), wanted.line, &evicted);
    unsigned present = wanted.sectors & line->valid;
    uint64_t ready_cycle = cache_ready_cycle(line, present);
    instruction->accessor->stats->l1_hits += timing_count_sectors(present);
    if (ready_cycle == CACHE_UNKNOWN_CYCLE) {
        MergedLoad merged = {wanted.line, pending_load(unit, instruction)};
        LIST_PUSH(NULL, unit->merged, merged);
    } else {
        instruction->ready_cycle = MAX(instruction->ready_cycle, ready_cycle);
    }
    wanted.sectors &= ~present;
    if (wanted.sectors) {
        cache_expect(line, wanted.sectors, instruction->cycle, CACHE_UNKNOWN_CYCLE);
        send(unit, instruction, L2_READ, wanted);
    }
}

static void store_line(LoadStore *unit, MemoryInstruction *instruction, TimingLine line, bool is_private) {
    CacheLine evicted;
    bool is_whole = line.bytes >= timing_count_sectors(line.sectors) * unit->gpu->sector_bytes;
    if (unit->l1.set_count && (is_whole || is_private))
        cache_use(&unit->l1, cache_set_of(&unit->l1, line.line), line.line, &evicted)->valid |= line.sectors;
    send(unit, instruction, is_whole ? L2_WRITE : L2_PARTIAL_WRITE, line);
}

static void access_line(LoadStore *unit, MemoryInstruction *instruction, TraceKind kind, TimingLine line) {
    if (kind == TRACE_ATOMIC)
        send(unit, instruction, L2_ATOMIC, line);
    else if (kind == TRACE_STORE || kind == TRACE_TEXEL_STORE || kind == TRACE_PRIVATE_STORE)
        store_line(unit, instruction, line, kind == TRACE_PRIVATE_STORE);
    else if (unit->l1.set_count && kind != TRACE_UNCACHED_LOAD)
        load_line(unit, instruction, line);
    else if (kind != TRACE_CONSTANT_LOAD) // a GPU without L1 still has a cache for constants
        send(unit, instruction, L2_READ, line);
}

static uint64_t pipeline_ticks(const LoadStore *unit, TraceAccess access) {
    switch ((TraceKind)access.kind) {
    case TRACE_LOCAL_ATOMIC: return access.passes * unit->local_atomic_ticks;
    case TRACE_CONSTANT_LOAD: return access.passes * unit->constant_ticks;
    case TRACE_TEXTURE_LOAD:
    case TRACE_TEXEL_LOAD:
    case TRACE_TEXEL_STORE: return access.passes * unit->texture_ticks;
    case TRACE_LOCAL: return access.passes * unit->pass_ticks;
    default: break;
    }
    uint64_t tag_ticks = MAX(unit->l1_request_ticks, access.line_count * unit->line_ticks);
    return access.line_count ? MAX(access.passes * unit->pass_ticks, tag_ticks) : 0;
}

static bool uses_texture_unit(TraceKind kind) {
    return kind == TRACE_TEXTURE_LOAD || kind == TRACE_TEXEL_LOAD || kind == TRACE_TEXEL_STORE;
}

// It comes on top of that of the cache, even after a miss.
static uint32_t texture_latency(const Gpu *gpu, TraceKind kind) {
    return kind == TRACE_TEXTURE_LOAD ? gpu->texture_latency
           : kind == TRACE_TEXEL_LOAD ? gpu->texel_fetch_latency
                                      : 0;
}

static uint32_t hit_latency(const Gpu *gpu, TraceKind kind) {
    return kind < TRACE_CONSTANT_LOAD    ? gpu->local_latency
           : kind == TRACE_CONSTANT_LOAD ? gpu->constant_latency
                                         : gpu->l1_latency;
}

// The pipeline works in order, so it stands still while the port is far behind.
static uint64_t entry_cycle(const LoadStore *unit, uint64_t cycle) {
    uint64_t port_cycle = MAX(server_free_cycle(&unit->to_l2), server_free_cycle(&unit->from_l2));
    return MAX(cycle + unit->gpu->l2_latency, port_cycle) - unit->gpu->l2_latency;
}

void load_store_prefetch(const LoadStore *unit, const WarpTrace *trace) {
    const TraceEntry *entries = &trace->entries.items[trace->next_entry];
    for (uint32_t i = 1; unit->l1.set_count && i <= entries[0].access.line_count; i++)
        cache_prefetch(cache_set_of(&unit->l1, entries[i].line.line));
}

AccessOutcome load_store_access(LoadStore *unit, WarpTrace *trace, const Accessor *accessor, uint64_t cycle) {
    MemoryInstruction instruction = {.accessor = accessor, .load = NO_LOAD};
    TraceAccess access;
    do {
        const TraceEntry *entries = &trace->entries.items[trace->next_entry];
        access = entries[0].access;
        trace->next_entry += 1 + access.line_count;
        uint64_t ticks = pipeline_ticks(unit, access);
        instruction.cycle =
            server_take(uses_texture_unit(access.kind) ? &unit->texture_unit : &unit->pipeline,
                        entry_cycle(unit, cycle), ticks);
        uint64_t further_cycles = (ticks - MIN(ticks, unit->pass_ticks)) / TICKS_PER_CYCLE;
        instruction.ready_cycle = MAX(instruction.ready_cycle, instruction.cycle + further_cycles +
                                                                   hit_latency(unit->gpu, access.kind));
        for (uint32_t i = 1; i <= access.line_count; i++)
            access_line(unit, &instruction, access.kind, entries[i].line);
    } while (access.continues);
    uint32_t later_cycles = texture_latency(unit->gpu, access.kind);
    if (instruction.load != NO_LOAD) {
        unit->loads.items[instruction.load].ready_cycle = instruction.ready_cycle;
        unit->loads.items[instruction.load].later_cycles = later_cycles;
    }
    return (AccessOutcome){instruction.cycle,
                           instruction.load == NO_LOAD ? instruction.ready_cycle + later_cycles
                                                       : TIMING_NEVER + instruction.load,
                           uses_texture_unit(access.kind)      ? TIMING_TEXTURE
                           : access.kind < TRACE_CONSTANT_LOAD ? TIMING_LOCAL_MEMORY
                                                               : TIMING_GLOBAL_MEMORY};
}

static void fill_line(LoadStore *unit, const L2Request *answer) {
    CacheLine *line =
        unit->l1.set_count ? cache_find(cache_set_of(&unit->l1, answer->line), answer->line) : NULL;
    if (line && (line->ready_cycle == CACHE_UNKNOWN_CYCLE || line->ready_cycle < answer->cycle))
        line->ready_cycle = answer->cycle;
}

// Nothing here depends on the order of the answers, which depends on the number of queues.
static void take_answer(LoadStore *unit, const L2Request *answer, TimingStats *stats) {
    if (answer->owner == NO_LOAD) {
        unit->last_write_cycle = MAX(unit->last_write_cycle, answer->cycle);
        return;
    }
    PendingLoad *load = &unit->loads.items[answer->owner];
    load->ready_cycle = MAX(load->ready_cycle, answer->cycle);
    if (answer->operation == L2_READ) {
        stats[load->pc].l2_hits += answer->hits;
        fill_line(unit, answer);
    }
}

void load_store_collect(LoadStore *unit, TimingStats *stats) {
    for (RequestQueue *queue = unit->queues; queue < unit->queues + unit->queue_count; queue++) {
        LIST_EACH (answer, *queue)
            take_answer(unit, answer, stats);
        queue->count = 0;
    }
    LIST_EACH (merged, unit->merged) {
        PendingLoad *load = &unit->loads.items[merged->load];
        const CacheLine *line = cache_find(cache_set_of(&unit->l1, merged->line), merged->line);
        load->ready_cycle =
            MAX(load->ready_cycle, line ? line->ready_cycle : load->ready_cycle + unit->gpu->l2_latency);
    }
    LIST_EACH (load, unit->loads)
        load->ready_cycle += load->later_cycles;
    unit->merged.count = unit->request_count = 0;
    unit->last_written = (TimingLine){0};
    // Nobody waits for a write, but only so many can be on their way.
    uint32_t window_cycles = 2 * unit->gpu->dram_latency;
    if (unit->last_write_cycle > window_cycles)
        server_take(&unit->pipeline, unit->last_write_cycle - window_cycles, 0);
}
