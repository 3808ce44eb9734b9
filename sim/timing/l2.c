// L2 keeps what is written until it needs the room. A sector that is dirty but not valid was written in part,
// and DRAM must supply the rest. There are no byte masks here: a second write is taken to complete it.
#include "sim/timing/l2.h"

#include <stdlib.h>

static uint32_t line_bytes_of(const Gpu *gpu) {
    return gpu->sector_bytes * gpu->line_sectors;
}

static uint32_t sets_per_slice(const Gpu *gpu) {
    return cache_set_count(divide_up(gpu->l2_bytes / line_bytes_of(gpu), gpu->l2_slices));
}

size_t l2_tag_bytes(const Gpu *gpu) {
    return (size_t)gpu->l2_slices * sets_per_slice(gpu) * sizeof(CacheSet);
}

L2 l2_make(const Gpu *gpu, void *tags) {
    double sector_on_each = (double)gpu->sector_bytes * gpu->l2_slices, cycles_per_ns = gpu->clock_mhz / 1e3;
    uint64_t write_ticks = ticks_of(sector_on_each / gpu->l2_write_bytes_per_cycle);
    uint32_t dram_latency = MAX(gpu->dram_latency, gpu->l2_latency),
             spread = MIN(gpu->dram_latency_spread, dram_latency - gpu->l2_latency);
    L2 l2 = {.gpu = gpu,
             .slices = alloc_aligned(gpu->l2_slices, sizeof(L2Slice)),
             .sets = tags,
             .set_count = sets_per_slice(gpu),
             .stripe_shift = lowest_bit(MAX(gpu->l2_stripe_bytes / line_bytes_of(gpu), 1)),
             .sector_ticks = {[L2_READ] = ticks_of(sector_on_each / gpu->l2_read_bytes_per_cycle),
                              [L2_WRITE] = write_ticks,
                              [L2_PARTIAL_WRITE] = write_ticks,
                              [L2_ATOMIC] = ticks_of(gpu->atomic_cycles)},
             .least_ticks = {[L2_READ] = ticks_of(gpu->l2_read_cycles),
                             [L2_WRITE] = ticks_of(gpu->l2_write_cycles),
                             [L2_PARTIAL_WRITE] = ticks_of(gpu->l2_partial_write_cycles),
                             [L2_ATOMIC] = ticks_of(gpu->l2_atomic_cycles)},
             .fill_ticks = ticks_of(gpu->l2_fill_cycles),
             .dram_read_ticks = ticks_of(sector_on_each / gpu->dram_read_gb_per_s * cycles_per_ns),
             .dram_write_ticks = ticks_of(sector_on_each / gpu->dram_write_gb_per_s * cycles_per_ns),
             .dram_least_read_ticks = ticks_of(gpu->dram_read_cycles),
             .dram_least_write_ticks = ticks_of(gpu->dram_write_cycles),
             .dram_least_latency = dram_latency - spread,
             .dram_latency_range = 2 * spread};
    for (size_t i = 0; i < gpu->l2_slices; i++)
        l2.slices[i].cache = (Cache){.sets = l2.sets + i * l2.set_count, .set_count = l2.set_count};
    return l2;
}

void l2_release(L2 *l2) {
    free(l2->slices);
}

static void forget_arrivals(L2 *l2) {
    for (CacheSet *set = l2->sets; set < l2->sets + (size_t)l2->gpu->l2_slices * l2->set_count; set++) {
        for (unsigned way = 0; way < CACHE_WAYS; way++)
            set->lines[way].ready_cycle = 0;
    }
    l2->launch_cycle = 0;
}

void l2_begin_launch(L2 *l2) {
    for (L2Slice *slice = l2->slices; slice < l2->slices + l2->gpu->l2_slices; slice++) {
        l2->launch_cycle = MAX(l2->launch_cycle, slice->last_ready_cycle);
        *slice = (L2Slice){.cache = slice->cache};
    }
    if (l2->launch_cycle > CACHE_UNKNOWN_CYCLE / 2) // the tags' count would soon overflow
        forget_arrivals(l2);
}

void l2_install(const L2 *l2, uint32_t line, unsigned sectors, bool is_dirty) {
    L2Request request = {.line = line};
    l2_route(l2, &request);
    if (!request.set)
        return;
    CacheLine evicted,
        *cached = cache_use(&l2->slices[request.slice].cache, request.set, request.tag, &evicted);
    cached->valid |= sectors;
    cached->dirty |= is_dirty ? sectors : 0;
}

static unsigned whole_bursts(const Gpu *gpu, unsigned sectors) {
    unsigned burst_sectors = MIN(gpu->dram_burst_sectors, gpu->line_sectors), bursts = 0;
    for (unsigned first = 0; first < gpu->line_sectors; first += burst_sectors) {
        unsigned burst = (unsigned)low_bits(burst_sectors) << first;
        bursts |= sectors & burst ? burst : 0;
    }
    return bursts;
}

// One request on its way through its slice.
typedef struct {
    const L2 *l2;
    L2Slice *slice;
    uint64_t epoch_cycle, cycle;
} SliceAccess;

// Returns the cycle in which the transfer starts.
static uint64_t use_dram(const SliceAccess *access, uint64_t ticks, uint64_t least_ticks) {
    return server_take_unordered(&access->slice->dram, access->epoch_cycle, access->cycle,
                                 MAX(ticks, least_ticks));
}

static uint64_t read_dram(const SliceAccess *access, unsigned sectors) {
    server_take(&access->slice->writer, access->epoch_cycle,
                timing_count_sectors(sectors) * access->l2->fill_ticks);
    access->slice->dram_read_sectors += timing_count_sectors(sectors);
    return use_dram(access, timing_count_sectors(sectors) * access->l2->dram_read_ticks,
                    access->l2->dram_least_read_ticks);
}

// Returns the cycle from which the line's place is free.
static uint64_t write_back(const SliceAccess *access, CacheLine line) {
    if (!line.dirty)
        return access->cycle;
    if (line.dirty & ~line.valid)
        read_dram(access, line.dirty & ~line.valid);
    access->slice->dram_write_sectors += timing_count_sectors(line.dirty);
    return use_dram(access, timing_count_sectors(line.dirty) * access->l2->dram_write_ticks,
                    access->l2->dram_least_write_ticks);
}

// Returns the cycle in which the sectors reach the compute unit.
static uint64_t read_line(const SliceAccess *access, CacheLine *line, const L2Request *request) {
    const L2 *l2 = access->l2;
    if (request->sectors & ~line->valid) {
        unsigned fetched = whole_bursts(l2->gpu, request->sectors & ~line->valid) & ~line->valid;
        uint64_t latency =
            l2->dram_least_latency + ((hash_mix(1, request->line) >> 32) * l2->dram_latency_range >> 32);
        uint64_t ready_cycle = l2->launch_cycle + read_dram(access, fetched) + latency;
        cache_expect(line, fetched, l2->launch_cycle + access->cycle, ready_cycle);
        access->slice->last_ready_cycle = MAX(access->slice->last_ready_cycle, ready_cycle);
    }
    uint64_t hit_cycle = l2->launch_cycle + access->cycle + l2->gpu->l2_latency;
    return MAX(hit_cycle, cache_ready_cycle(line, request->sectors)) - l2->launch_cycle;
}

void l2_route(const L2 *l2, L2Request *request) {
    uint32_t stripe = request->line >> l2->stripe_shift, round = stripe / l2->gpu->l2_slices;
    request->slice = (uint16_t)cache_spread(stripe, round, l2->gpu->l2_slices);
    request->tag = round << l2->stripe_shift | (request->line & (uint32_t)low_bits(l2->stripe_shift));
    Cache cache = {.sets = l2->sets + (size_t)request->slice * l2->set_count, .set_count = l2->set_count};
    request->set = cache.set_count ? cache_set_of(&cache, request->tag) : NULL;
}

// A run of atomics on one line looks it up only once.
static SliceAccess arrive(const L2 *l2, const L2Request *request, uint64_t epoch_cycle) {
    L2Slice *slice = &l2->slices[request->slice];
    bool is_atomic = request->operation == L2_ATOMIC;
    uint64_t ticks = (is_atomic ? request->updates : timing_count_sectors(request->sectors)) *
                     l2->sector_ticks[request->operation];
    if (!is_atomic || request->tag != slice->last_tag)
        ticks = MAX(ticks, l2->least_ticks[request->operation]);
    slice->last_tag = request->tag;
    uint64_t cycle = server_take_unordered(&slice->port, epoch_cycle, request->cycle, ticks);
    if (request->operation != L2_READ)
        cycle = server_take_unordered(&slice->writer, epoch_cycle, cycle, ticks);
    return (SliceAccess){l2, slice, epoch_cycle, cycle};
}

static void serve(const L2 *l2, L2Request *request, uint64_t epoch_cycle) {
    SliceAccess access = arrive(l2, request, epoch_cycle);
    L2Slice *slice = access.slice;
    bool reads = request->operation == L2_READ || request->operation == L2_ATOMIC;
    unsigned written = request->operation == L2_READ ? 0 : request->sectors;
    CacheLine uncached = {0}, *line = &uncached, evicted = {.valid = written, .dirty = written};
    if (request->set)
        line = cache_use(&slice->cache, request->set, request->tag, &evicted);
    uint64_t room_cycle = write_back(&access, evicted);
    request->hits = (uint8_t)timing_count_sectors(request->sectors &
                                                  (reads || line == &uncached ? line->valid : written));
    request->cycle = reads ? read_line(&access, line, request) : room_cycle;
    line->valid |= request->operation == L2_PARTIAL_WRITE ? written & line->dirty : written;
    line->dirty |= written;
    slice->sectors += timing_count_sectors(request->sectors);
    slice->hits += request->hits;
}

void l2_serve(const L2 *l2, L2Request *requests, uint32_t count, uint64_t epoch_cycle) {
    enum { LOOKAHEAD = 12 };
    for (uint32_t i = 0; i < count + LOOKAHEAD; i++) {
        if (i < count && requests[i].set)
            cache_prefetch(requests[i].set);
        if (i >= LOOKAHEAD)
            serve(l2, &requests[i - LOOKAHEAD], epoch_cycle);
    }
}
