// L1, L2 and DRAM of `tiny`: sectors of 16 bytes, two to a line; latencies of 8, 20 and 50; 8 bytes a cycle.
#include "sim/timing/load_store.h"
#include "tests/timing/support.h"

static void release_l2(void *l2) {
    l2_release(l2);
}

static L2 *make_l2(const char *assignments) {
    const Gpu *gpu = gpu_with("tiny", assignments);
    L2 *l2 = ARENA_NEW(test_arena(), L2, 1);
    *l2 = l2_make(gpu, arena_alloc(test_arena(), 1, l2_tag_bytes(gpu)));
    test_defer(release_l2, l2);
    return l2;
}

static uint64_t ask(const L2 *l2, L2Operation operation, uint32_t line, uint8_t sectors, uint64_t cycle) {
    L2Request request = {
        .cycle = cycle, .line = line, .operation = (uint8_t)operation, .sectors = sectors, .updates = 5};
    l2_route(l2, &request);
    l2_serve(l2, &request, 1, cycle);
    return request.cycle;
}

TEST(l2_misses_once_and_then_hits) {
    const L2 *l2 = make_l2("");
    ck_assert_uint_eq(ask(l2, L2_READ, 7, 1, 100), 150);
    ck_assert_uint_eq(ask(l2, L2_READ, 7, 1, 110), 150);
    ck_assert_uint_eq(ask(l2, L2_READ, 7, 1, 200), 220);
    ck_assert_uint_eq(ask(l2, L2_READ, 7, 2, 300), 350);
    ck_assert_uint_eq(l2->slices[0].dram_read_sectors, 2);
}

TEST(a_burst_brings_the_next_sector) {
    const L2 *l2 = make_l2("dram_burst_sectors=2");
    ask(l2, L2_READ, 7, 1, 100);
    ck_assert_uint_eq(ask(l2, L2_READ, 7, 2, 300), 320);
}

TEST(misses_queue_for_dram) {
    const L2 *l2 = make_l2("");
    for (uint32_t line = 0; line < 100; line++)
        ask(l2, L2_READ, line, 3, 0);
    ck_assert_uint_eq(ask(l2, L2_READ, 100, 3, 0), 100 * 32 / 8 + 50);
}

TEST(atomics_queue_for_their_slice) {
    const L2 *l2 = make_l2("");
    for (int i = 0; i < 10; i++)
        ask(l2, L2_ATOMIC, 0, 1, 0);
    ck_assert_uint_eq(ask(l2, L2_ATOMIC, 0, 1, 0), 10 * 5 * 2 + 20);
}

static const struct {
    const char *assignments;
    L2Operation operation;
    uint64_t read_sectors, write_sectors;
} writes[] = {{"", L2_WRITE, 0, 72}, {"", L2_PARTIAL_WRITE, 72, 72}, {"l2_bytes=0", L2_WRITE, 0, 200}};

TEST_EACH(writes_reach_dram_when_the_128_lines_of_l2_are_full, writes) {
    const L2 *l2 = make_l2(writes[_i].assignments);
    for (uint32_t line = 0; line < 200; line++)
        ask(l2, writes[_i].operation, line, 1, 0);
    ck_assert_uint_eq(l2->slices[0].dram_read_sectors, writes[_i].read_sectors);
    ck_assert_uint_eq(l2->slices[0].dram_write_sectors, writes[_i].write_sectors);
}

static AccessOutcome access_line(LoadStore *unit, TraceKind kind, uint16_t passes, uint64_t cycle,
                                 TimingStats *stats) {
    WarpTrace trace = {0};
    trace_add_access(
        &trace, (TraceAccess){.kind = (uint8_t)kind, .passes = passes, .line_count = kind != TRACE_LOCAL},
        &(TimingLine){.line = 3, .bytes = 16, .sectors = 1}, 0);
    AccessOutcome outcome = load_store_access(
        unit, &trace, &(Accessor){.has_result = kind != TRACE_STORE, .stats = stats}, cycle);
    trace_release(&trace);
    return outcome;
}

TEST(loads_of_one_sector_share_a_request_and_later_ones_hit_l1) {
    const L2 *l2 = make_l2("");
    LoadStore unit = load_store_make(l2, (Cache){ARENA_NEW(test_arena(), CacheSet, 1), 1, 0}, 1);
    TimingStats stats = {0};
    ck_assert_uint_ge(access_line(&unit, TRACE_LOAD, 1, 0, &stats).ready_cycle, TIMING_NEVER);
    ck_assert_uint_ge(access_line(&unit, TRACE_LOAD, 1, 5, &stats).ready_cycle, TIMING_NEVER);
    ck_assert_uint_eq(unit.request_count, 1);
    l2_serve(l2, unit.queues[0].items, 1, 0);
    load_store_collect(&unit, &stats);
    ck_assert(unit.loads.items[0].ready_cycle == 50 && unit.loads.items[1].ready_cycle == 50);
    ck_assert_uint_eq(access_line(&unit, TRACE_LOAD, 1, 30, &stats).ready_cycle, 50);
    ck_assert_uint_eq(access_line(&unit, TRACE_LOAD, 1, 100, &stats).ready_cycle, 108);
    ck_assert_uint_ge(access_line(&unit, TRACE_UNCACHED_LOAD, 1, 110, &stats).ready_cycle, TIMING_NEVER);
    ck_assert_uint_eq(stats.l1_hits, 3);
    load_store_release(&unit);
}

TEST(bank_conflicts_delay_the_access_and_the_next) {
    LoadStore unit = load_store_make(make_l2(""), (Cache){0}, 1);
    TimingStats stats = {0};
    ck_assert_uint_eq(access_line(&unit, TRACE_LOCAL, 8, 0, &stats).ready_cycle, 7 + 8);
    ck_assert_uint_eq(access_line(&unit, TRACE_LOCAL, 1, 1, &stats).ready_cycle, 8 + 8);
    load_store_release(&unit);
}
