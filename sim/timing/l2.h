// L2 and DRAM. Memory is spread over slices, each with its own part of the cache and its own DRAM channel.
// Slices share nothing, so threads may serve different ones at once.
#pragma once

#include <stdalign.h>

#include "base/alloc.h"
#include "sim/timing/access.h"
#include "sim/timing/cache.h"
#include "sim/timing/server.h"

typedef enum { L2_READ, L2_WRITE, L2_PARTIAL_WRITE, L2_ATOMIC, L2_OPERATION_COUNT } L2Operation;

// For sectors of one line.
typedef struct {
    uint64_t
        cycle; // when it leaves the compute unit. The answer: when its data are back, or a write is accepted
    CacheSet *set; // NULL where there is no L2
    uint32_t line, tag;
    uint32_t owner; // the sender's to use
    uint16_t slice;
    uint8_t operation; // L2Operation
    uint8_t sectors;
    uint8_t updates; // of an atomic, as in TimingLine
    uint8_t hits;    // the answer: how many sectors were there
} L2Request;

typedef struct {
    alignas(CACHE_LINE_BYTES) Cache cache;
    Server port, writer, dram; // the writer takes what is written and what DRAM delivers
    uint32_t last_tag;
    uint64_t last_ready_cycle; // of any of its lines
    uint64_t sectors, hits, dram_read_sectors, dram_write_sectors;
} L2Slice;

typedef struct {
    const Gpu *gpu;
    L2Slice *slices;
    CacheSet *sets;        // of all slices, so that routing reads nothing that serving writes
    uint32_t set_count;    // of each
    unsigned stripe_shift; // lines that lie together in a slice, as a power of two
    uint64_t sector_ticks[L2_OPERATION_COUNT]; // of a slice; for an atomic, those of an update
    uint64_t least_ticks[L2_OPERATION_COUNT];
    uint64_t fill_ticks, dram_read_ticks, dram_write_ticks; // for a sector
    uint64_t dram_least_read_ticks, dram_least_write_ticks;
    uint32_t dram_least_latency, dram_latency_range;
    // Each launch counts its cycles from 0, but the tags count on, so that none has to be cleared in between.
    uint64_t launch_cycle; // by the tags' count
} L2;

// `tags` is zeroed memory of l2_tag_bytes, which must outlive the L2.
size_t l2_tag_bytes(const Gpu *gpu);
L2 l2_make(const Gpu *gpu, void *tags);
void l2_release(L2 *l2);

// Makes the slices idle and their counts zero. The lines stay, and those on their way have arrived.
void l2_begin_launch(L2 *l2);
// Puts sectors there between launches, at no cost.
void l2_install(const L2 *l2, uint32_t line, unsigned sectors, bool is_dirty);

// Fills in the slice, the set and the tag from the line.
void l2_route(const L2 *l2, L2Request *request);
// Answers requests that were made in the epoch from `epoch_cycle`.
void l2_serve(const L2 *l2, L2Request *requests, uint32_t count, uint64_t epoch_cycle);
