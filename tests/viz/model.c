// Recording and replaying, without any drawing.
#include "host/debug/contents.h"
#include "host/debug/footprint.h"
#include "tests/viz/settled.h"

// Tests name these lines by number.
static const char kernels[] = "kernel void count(global long *out, int rounds) {\n"
                              "    int id = get_global_id(0);\n"
                              "    long sum = (long)id << 32;\n"
                              "    for (int i = 0; i < rounds + id % 3 * (id / 32 == 5); i++) {\n"
                              "        sum += i;\n" // 5
                              "        out[id] = sum;\n"
                              "    }\n"
                              "    out[id] += 0; }\n"
                              "kernel void share(global int *values, int slot) {\n"
                              "    local int shared[64];\n" // 10
                              "    int own[8], me = get_local_id(0);\n"
                              "    shared[me] = values[get_global_id(0)];\n"
                              "    own[slot] = 2 * me;\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                              "    shared[me] += own[slot];\n" // 15
                              "    values[get_global_id(0)] = -1;\n"
                              "}\n"
                              "kernel void ticket(global int *next, global int *out) {\n"
                              "    int mine = atomic_inc(next);\n"
                              "    out[get_global_id(0)] = mine;\n" // 20
                              "}\n"
                              "kernel void stride(global int *data, int step) {\n"
                              "    local int words[2048];\n"
                              "    int me = get_local_id(0);\n"
                              "    words[me * step] = data[me * step];\n" // 25
                              "}\n"
                              "kernel void spin(volatile global int *flag) {\n"
                              "    while (!*flag) {}\n"
                              "}\n"
                              "kernel void flood(global int *out, int rounds) {\n" // 30
                              "    int id = get_global_id(0);\n"
                              "    for (int i = 0; i < rounds; i++)\n"
                              "        out[id] = i + 1;\n"
                              "}\n"
                              "kernel void cast(global const int *in, global int *out, int writes) {\n" // 35
                              "    if (writes) ((global int *)in)[0] = 7;\n"
                              "    out[0] = in[0];\n"
                              "}\n";

static double element(const Session *session, const char *region, ContentsTime time, uint64_t index) {
    Contents contents = contents_of(session, settled_region(session, region), time, test_arena());
    return contents_number(&contents, index, 0);
}

TEST_TIMES(a_cast_writes_to_a_const_buffer_only_in_a_view, 2) {
    Session *session = settled_session(
        kernels, test_format("--kernel cast --global 1 --arg int[1]=3 --arg int[1] --arg %d", _i));
    ck_assert_double_eq(element(session, "in", CONTENTS_BEFORE, 0), 3);
    ck_assert_double_eq(element(session, "out", CONTENTS_AFTER, 0), _i ? 7 : 3);
    ck_assert(!findings_have_error(session_findings(session)));
}

TEST(memory_that_a_stored_pointer_leads_to_is_shown) {
    Session *session =
        settled_session("kernel void k(global ulong *table) { ((global int *)table[0])[1] += 5; }",
                        "--global 1 --buffer far=int[3]=iota --buffer apart=int[1] --arg pointer[1]=far+1");
    ck_assert_double_eq(element(session, "far", CONTENTS_NOW, 2), 2);
    ck_assert_double_eq(element(session, "far", CONTENTS_AFTER, 2), 7);
    session_go_to_step(session, session->track->step_count - 1);
    ck_assert_double_eq(element(session, "far", CONTENTS_NOW, 2), 7);
    ck_assert_double_eq(element(session, "far", CONTENTS_BEFORE, 2), 2);
    const Replay *replay = &session_state(session)->replay;
    for (uint32_t i = 0; i < replay->region_count; i++)
        ck_assert_str_ne(replay->regions[i].name, "apart");
}

TEST(warm_caches_shorten_the_timeline) {
    const char *options = "--kernel flood --global 64 --arg int[64] --arg 1";
    const char *text = "kernel void flood(global int *out, int n) { out[get_global_id(0)] += n; }";
    double cold = settled_session(text, options)->profile->timing.counters.active_cycles;
    ck_assert_double_lt(
        settled_session(text, test_format("%s --warm", options))->profile->timing.counters.active_cycles,
        cold);
}

TEST(it_opens_on_the_most_divergent_warp) {
    Session *session =
        settled_session(kernels, "--kernel count --global 256 --local 64 --arg long[256] --arg 4");
    ck_assert_uint_eq(session->warp.group, 2);
    ck_assert_uint_eq(session->warp.index, 1);
    ck_assert_uint_eq(track_step(session->track, session->step).mask, 0x92492492); // where id % 3 is 2
    ck_assert_uint_eq(session_state(session)->stack.path_count, 1);
    ck_assert_uint_eq(session_state(session)->stack.joins[0].arrived, 0x6db6db6d);
    SurveyCount total = {0};
    for (uint32_t pc = 0; pc < session->subject->written.program->instr_count; pc++)
        survey_count_add(&total, session->survey->instrs[pc]);
    ck_assert_uint_eq(total.steps, session->survey->result.warp_instructions);
    ck_assert_uint_eq(total.active_lanes, session->survey->result.lane_instructions);
    ck_assert_float_eq(session->survey->groups[1].lane_use, 1);
    ck_assert_float_lt(session->survey->groups[2].lane_use, 1);
}

static const char *const warp_sizes[] = {"8", "32", "64"};

TEST_EACH(tallies_equal_a_count_of_the_steps, warp_sizes) {
    Session *session = settled_session(
        kernels,
        test_format(
            "--kernel count --global 192 --local 64 --arg long[192] --arg 200 --no-timing --set warp_size=%s",
            warp_sizes[_i]));
    const Track *track = session->track;
    TrackTotals counted = {0};
    TrackCursor onward = {0};
    uint32_t mismatches = 0;
    for (uint32_t step = 0; step < track->step_count; step++) {
        TrackStep here = track_step(track, step);
        EACH_LANE (lane, here.mask)
            counted.active[lane]++;
        counted
            .hues[here.instr->op == OP_JOIN ? LISTING_HUES : subject_row(session->subject, here.pc)->hue]++;
        counted.splits += here.splits;
        counted.reconvergences += here.reconverges;
        TrackCursor afresh = {0};
        track_count_to(track, &afresh, step + 1);
        track_count_to(track, &onward, step + 1);
        mismatches += memcmp(&afresh.totals, &counted, sizeof counted) != 0 ||
                      memcmp(&onward.totals, &counted, sizeof counted) != 0;
    }
    ck_assert_uint_eq(mismatches, 0);
    ck_assert_uint_eq(counted.splits, 2);
    ck_assert_uint_eq(counted.reconvergences, 1);
}

TEST(any_moment_of_a_long_warp_has_its_values_in_any_order) {
    static const uint64_t rounds[] = {20000, 19999, 2, 9000, 9001, 8999, 3};
    Session *session = settled_session(
        kernels, "--kernel count --global 64 --arg long[64] --arg 20000 --no-timing --no-check");
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        const Excerpt *excerpt = settled_at(session, test_format("line:5:%u", (unsigned)rounds[i]));
        uint64_t done = rounds[i] - 1, sum = (UINT64_C(7) << 32) + done * (done - 1) / 2;
        ck_assert_uint_eq(settled_variable(session, "i", 7), done);
        ck_assert_uint_eq(settled_variable(session, "sum", 7), sum);
        ck_assert_double_eq(element(session, "out", CONTENTS_NOW, 7), (double)sum);
        ck_assert_uint_le(excerpt->end_step - excerpt->first_step, 2 * EXCERPT_REACH_STEPS + 1);
    }
}

TEST(memory_goes_back_with_the_step) {
    Session *session =
        settled_session(kernels, "--kernel share --global 4096 --local 64 --arg int[4096]=iota --arg 3");
    session_go(session, (WarpId){40, 0}, (Destination){0});
    session->lane = 5;
    settled_at(session, "end");
    ck_assert_double_eq(element(session, "shared", CONTENTS_NOW, 5), 2565 + 10);
    ck_assert_double_eq(element(session, "own", CONTENTS_NOW, 3), 10);
    ck_assert_double_eq(element(session, "values", CONTENTS_NOW, 2565), -1);
    ck_assert_double_eq(element(session, "values", CONTENTS_NOW, 7), 7);
    settled_at(session, "line:15");
    ck_assert_double_eq(element(session, "shared", CONTENTS_NOW, 5), 2565);
    ck_assert_double_eq(element(session, "shared", CONTENTS_NOW, 63),
                        2623); // the other warp's, before the barrier
    ck_assert_double_eq(element(session, "values", CONTENTS_NOW, 2565), 2565);
    settled_at(session, "0");
    ck_assert_double_eq(element(session, "shared", CONTENTS_NOW, 5), 0);
    ck_assert_double_eq(element(session, "own", CONTENTS_NOW, 3), 0);
    ck_assert_double_eq(element(session, "values", CONTENTS_BEFORE, 7), 7);
    ck_assert_double_eq(element(session, "values", CONTENTS_AFTER, 7), -1);
}

TEST(a_group_that_depends_on_others_is_replayed_with_them) {
    Session *session =
        settled_session(kernels, "--kernel ticket --global 8192 --local 64 --arg int[1] --arg int[8192]");
    session_go(session, (WarpId){100, 1}, (Destination){0});
    settled_at(session, "end");
    ck_assert_uint_eq(settled_variable(session, "mine", 2), 6434);
    ck_assert_double_eq(element(session, "out", CONTENTS_AFTER, 6434), 6434);
    settled_at(session, "0");
    ck_assert_double_eq(element(session, "out", CONTENTS_NOW, 6434), 0);
}

TEST(the_undo_log_stays_small_when_other_warps_write_much) {
    Session *session = settled_session(
        kernels,
        "--kernel flood --global 1024 --local 1024 --arg int[1024] --arg 6000 --no-timing --no-check");
    for (uint32_t round = 2000; round <= 6000; round += 2000) {
        const Excerpt *excerpt = settled_at(session, test_format("line:33:%u", round));
        ck_assert_double_eq(element(session, "out", CONTENTS_NOW, 0), round - 1);
        ck_assert_uint_lt(undo_log_size_bytes(&excerpt->undo_log), 64 << 20);
    }
}

static const struct {
    uint32_t step, sectors, passes;
} strides[] = {{0, 1, 1}, {1, 4, 1}, {2, 8, 2}, {32, 32, 32}, {33, 32, 1}};

static uint32_t cost_at(Session *session, const char *moment) {
    const Excerpt *excerpt = settled_at(session, moment);
    const ExcerptAccess *access = excerpt_access_near(excerpt, session->step);
    Footprint footprint;
    footprint_measure(&footprint, session->subject->launch->gpu,
                      &session->subject->written.program->instrs[access->pc],
                      &excerpt->replay.regions[access->region], access);
    return footprint.cost;
}

TEST_EACH(an_access_costs_its_sectors_and_passes, strides) {
    Session *session = settled_session(
        kernels, test_format("--kernel stride --global 32 --arg int[2048] --arg %u", strides[_i].step));
    ck_assert_uint_eq(cost_at(session, "access:1"), strides[_i].sectors);
    ck_assert_uint_eq(cost_at(session, "access:2"), strides[_i].passes);
}

TEST(a_program_without_lines_is_listed_by_its_instructions) {
    IsaInstr instrs[] = {{.op = OP_JUMP, .target = 1}, {.op = OP_EXIT}};
    IsaProgram program = {
        .instrs = instrs, .instr_count = 2, .files = (const char *[]){"k.spv"}, .file_count = 1};
    Listing listing = listing_make(test_arena(), &program, NULL, 0);
    const ListingRow *target = &listing.rows.items[listing_map(test_arena(), &listing, &program)[1]];
    ck_assert_str_eq(target->text, "exit");
    ck_assert_uint_eq(target->number, instrs[0].target);
}

TEST(a_hang_can_be_visited) {
    Session *session = settled_session(kernels, "--kernel spin --global 64 --local 32 --arg int[1]");
    ck_assert_int_eq(session_findings(session)->list.items[0].kind, FINDING_HANG);
    ck_assert_contains(session->failures[JOB_PROFILE], "hangs");
    settled_at(session, "finding");
    ck_assert(!session->track->is_finished);
    ck_assert_uint_eq(subject_row(session->subject, track_step(session->track, session->step).pc)->number,
                      28);
}

TEST(the_timeline_follows_the_warp_to_its_unit) {
    Session *session =
        settled_session(kernels, "--kernel share --global 4096 --local 64 --arg int[4096] --arg 3");
    session->wants_timeline = true;
    session_go(session, (WarpId){40, 1}, (Destination){0});
    session_settle(session);
    const Timeline *timeline = &session->profile->timeline;
    const TimingGroupSpan *group = timeline_find_group(timeline, 40);
    ck_assert_ptr_nonnull(group);
    ck_assert_uint_ne(timeline->unit, 0);
    const TimelineRow *row = &timeline->rows[group->slot * 2 + 1];
    ck_assert_uint_gt(row->spans.count, 4);
    for (uint32_t i = 0; i < row->spans.count; i++) {
        ck_assert_uint_eq(timeline_seek(row, 0, row->spans.items[i].start_cycle), i);
        ck_assert_uint_eq(timeline_seek(row, i, row->spans.items[i].end_cycle), i + 1);
    }
}
