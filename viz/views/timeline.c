// One compute unit: every resident warp against cycles, coloured by what it is doing or waiting for.
#include "viz/views/code.h"
#include "viz/views/view.h"

enum {
    LABEL_WIDTH = 62,
    ISSUE_HEIGHT = 34,
    TALLEST_ROW = 44,
    LEAST_ROW = 3,
    REASON_HEIGHT = 20,
    MARK_HEIGHT = 12
};

typedef struct {
    Axis axis;
    Scroll scroll;
} State;

typedef struct {
    Scene *scene;
    const Timeline *timeline;
    const Axis *axis;
    Box plot;
    Rows rows;
    int width;      // in pixels
    Color *stripes; // for one row
    float *issuing; // by column: the mean number of warps that issue
    const TimingGroupSpan *selected;
} Chart;

static uint64_t cycle_at(const Chart *chart, int x) {
    return (uint64_t)(chart->axis->first + chart->axis->span * x / chart->width);
}

static uint64_t issued_until(const TimelineRow *row, uint32_t index, uint64_t cycle) {
    const TimelineSpan *span = &row->spans.items[MIN(index, row->spans.count - 1)];
    bool counts = span->reason == TIMING_ISSUED && cycle > span->start_cycle;
    return span->issued_before + (counts ? MIN(cycle, span->end_cycle) - span->start_cycle : 0);
}

// A column takes the colour of its first cycle, brightened by all the issuing within it: a single issue among
// long stalls is what one looks for.
static void trace_row(const Chart *chart, const TimelineRow *row) {
    uint64_t start = cycle_at(chart, 0), end = 0;
    uint32_t index = timeline_seek(row, 0, start);
    for (int x = 0; x < chart->width; x++, start = end) {
        end = cycle_at(chart, x + 1);
        const TimelineSpan *span = index < row->spans.count && row->spans.items[index].start_cycle <= start
                                       ? &row->spans.items[index]
                                       : NULL;
        Color color = span ? scene_stall_color(span->reason) : chart->scene->theme->chart;
        float share = span && span->reason == TIMING_ISSUED;
        if (index < row->spans.count && row->spans.items[index].end_cycle <= end) {
            uint64_t before = issued_until(row, index, start);
            index = timeline_seek(row, index, end);
            share = (float)(issued_until(row, index, end) - before) / (float)MAX(end - start, 1);
            color = color_mix(color, scene_stall_color(TIMING_ISSUED), sqrtf(share));
        }
        chart->stripes[x] = color;
        chart->issuing[x] += share;
    }
}

static void draw_rows(const Chart *chart, uint32_t row_count) {
    for (uint32_t index = 0; index < row_count; index++) {
        if (!chart->timeline->rows[index].spans.count)
            continue;
        trace_row(chart, &chart->timeline->rows[index]);
        if (index < chart->rows.first || index >= chart->rows.end)
            continue;
        Box box = rows_box(&chart->rows, index);
        box_cut_bottom(&box, box.h > 20 ? 3 : 1 / chart->scene->ui->canvas.scale);
        canvas_stripes(&chart->scene->ui->canvas, box, chart->stripes);
    }
}

// Returns the share of the issue slots in view that are used.
static double draw_issue_rate(const Chart *chart, Box box) {
    Ui *ui = chart->scene->ui;
    float schedulers = (float)chart->scene->subject->launch->gpu->schedulers;
    double sum = 0;
    canvas_fill(&ui->canvas, box, ui->theme->masked);
    for (int x = 0; x < chart->width; x++) {
        Box column = box_column(box, x, chart->width);
        canvas_fill(&ui->canvas, box_cut_bottom(&column, box.h * chart->issuing[x] / schedulers),
                    scene_stall_color(TIMING_ISSUED));
        sum += chart->issuing[x] / schedulers;
    }
    Box label = {box.x - LABEL_WIDTH, box.y, LABEL_WIDTH - 10, box.h};
    ui_paragraph(ui, &label, pen_right(FONT_SMALL, ui->theme->muted), "issue\nrate");
    ui_tip(ui, box,
           "The issue rate\nEach scheduler can issue one instruction a cycle. Where this is full, the "
           "warps hide each other's waiting.");
    return sum / MAX(chart->width, 1);
}

static void draw_row_labels(const Chart *chart, uint32_t row_count) {
    Ui *ui = chart->scene->ui;
    uint32_t per_group = chart->timeline->warps_per_group;
    float free_from = 0;
    for (uint32_t index = (uint32_t)chart->rows.first; index < chart->rows.end; index++) {
        Box row = rows_box(&chart->rows, index),
            label = {row.x - LABEL_WIDTH, row.y, LABEL_WIDTH - 10, fmaxf(row.h, 12)};
        bool has_slots = row_count > per_group, starts_slot = has_slots && index % per_group == 0;
        bool fits_both = row.h >= 26;
        if ((has_slots && !starts_slot && row.h < 12) || label.y < free_from - 0.01F)
            continue;
        free_from = box_bottom(label);
        if (starts_slot)
            ui_text(ui, fits_both ? box_cut_top(&label, label.h / 2) : label,
                    pen_right(FONT_SMALL, ui->theme->muted), UI_FORMAT(ui, "slot %u", index / per_group));
        if (!starts_slot || fits_both)
            ui_text(ui, label, pen_right(FONT_SMALL, ui->theme->faint),
                    UI_FORMAT(ui, "warp %u", index % per_group));
    }
}

// A small launch leaves most of the chart dark.
static void draw_vacancy(const Chart *chart, uint32_t row_count) {
    Ui *ui = chart->scene->ui;
    Box box = chart->plot;
    box_cut_top(&box, (float)row_count * chart->rows.row_height);
    uint32_t most = chart->scene->subject->timed.pass.occupancy.max_warps;
    if (box.h >= TALLEST_ROW && row_count < most)
        ui_text(
            ui, box, pen_centre(FONT_BODY, ui->theme->chart_muted),
            UI_FORMAT(ui, "The unit can hold %u warps, but this launch gives it only %u.", most, row_count));
}

// A warp may end long before its work-group.
static uint64_t exit_cycle(const TimelineRow *row, const TimingGroupSpan *group) {
    uint32_t later = timeline_seek(row, 0, group->end_cycle);
    return later ? row->spans.items[later - 1].end_cycle : group->end_cycle;
}

// The selected warp gets a frame, and a mark above the chart wherever it issues on the current line.
static void draw_selection(const Chart *chart, Box marks) {
    Scene *scene = chart->scene;
    Canvas *canvas = &scene->ui->canvas;
    const TimingGroupSpan *group = chart->selected;
    uint32_t index = group->slot * chart->timeline->warps_per_group + scene->session->warp.index;
    const TimelineRow *row = &chart->timeline->rows[index];
    float left = fmaxf(axis_x(chart->axis, chart->plot, (double)group->start_cycle), chart->plot.x - 9);
    float right =
        fminf(axis_x(chart->axis, chart->plot, (double)exit_cycle(row, group)), box_right(chart->plot) + 9);
    float free_from = marks.x;
    Box clip = canvas_clip(canvas, box_inset(chart->plot, -2, -2));
    if (index >= chart->rows.first && index < chart->rows.end && right > left)
        canvas_outline(canvas,
                       box_inset((Box){left, rows_box(&chart->rows, index).y - 0.5F, right - left,
                                       chart->rows.row_height},
                                 -1.5F, -1),
                       2, 1.5F, scene->theme->on_chart);
    canvas->clip = clip;
    uint64_t end_cycle = MIN(group->end_cycle, cycle_at(chart, chart->width));
    for (uint32_t i = timeline_seek(row, 0, MAX(group->start_cycle, cycle_at(chart, 0)));
         scene->now.instr && i < row->spans.count && row->spans.items[i].start_cycle < end_cycle; i++) {
        const TimelineSpan *span = &row->spans.items[i];
        if (span->reason != TIMING_ISSUED || scene->subject->timed.row_of_pc[span->pc] != scene->now.row)
            continue;
        float x = axis_x(chart->axis, chart->plot, (double)span->start_cycle + 0.5);
        if (x >= free_from) {
            ui_icon(scene->ui, (Point){x, box_centre(marks).y}, 8, ICON_SPLIT, scene->theme->text);
            free_from = x + 8;
        }
    }
}

// The timeline shows the optimised build, and stepping the build as written. They share no instructions, so a
// click on the nth time that a warp reaches a line goes to the nth time in the other build.
static void go_to_span(const Chart *chart, const TimelineRow *row, uint32_t index, WarpId warp,
                       uint64_t start_cycle) {
    const uint32_t *row_of_pc = chart->scene->subject->timed.row_of_pc;
    uint32_t pc = row->spans.items[index].pc, visits = 0;
    for (uint32_t i = timeline_seek(row, 0, start_cycle); i <= index; i++)
        visits += row->spans.items[i].pc == pc && row->spans.items[i].reason == TIMING_ISSUED;
    session_go(
        chart->scene->session, warp,
        (Destination){AT_MATCH, 0, {.kind = SEARCH_ROW, .place = row_of_pc[pc]}, visits - (visits > 0)});
}

static void follow_pointer(const Chart *chart) {
    Scene *scene = chart->scene;
    Ui *ui = scene->ui;
    if (!ui_hovers(ui, chart->plot))
        return;
    uint32_t index =
        (uint32_t)chart->rows.first + (uint32_t)((ui->pointer.at.y - chart->plot.y) / chart->rows.row_height);
    uint64_t cycle = (uint64_t)axis_value(chart->axis, chart->plot, ui->pointer.at.x);
    const TimingGroupSpan *group =
        index < chart->rows.end ? timeline_group_at(chart->timeline, index, cycle) : NULL;
    if (!group)
        return;
    const TimelineRow *row = &chart->timeline->rows[index];
    uint32_t found = timeline_seek(row, 0, cycle);
    if (found == row->spans.count || row->spans.items[found].start_cycle > cycle)
        return;
    const TimelineSpan *span = &row->spans.items[found];
    WarpId warp = {group->group, index % chart->timeline->warps_per_group};
    ui_tip(ui, chart->plot,
           UI_FORMAT(ui, "%s, on scheduler %u\n%s from cycle %s: %s\n%s",
                     scene_capitalized(scene, scene_warp_name(scene, warp)), row->scheduler,
                     ui_counted(ui, span->end_cycle - span->start_cycle, "cycle"),
                     ui_count(ui, span->start_cycle),
                     UI_WORDS(ui, "%s", timing_stalls[span->reason].explanation),
                     scene_line_text(scene, scene->subject->timed.row_of_pc[span->pc])));
    if (ui_clicked(ui, chart->plot))
        go_to_span(chart, row, found, warp, group->start_cycle);
}

static uint32_t rows_in_use(const Timeline *timeline) {
    uint32_t count = timeline->row_count;
    while (count > 1 && !timeline->rows[count - 1].spans.count)
        count--;
    return count;
}

static void draw_title(const Chart *chart, Box box, double issue_share) {
    Scene *scene = chart->scene;
    Ui *ui = scene->ui;
    Box row = box_cut_top(&box, 28);
    scene_build_badge(scene, &row, &scene->subject->timed);
    if (chart->timeline->is_cut || chart->timeline->first_cycle)
        ui_badge(
            ui, &row, scene->theme->bad, "part of the run",
            UI_WORDS(ui, "Part of the run\nSelect a later work-group to see the cycles from its start."));
    ui_text_run(ui, &row, pen_left(FONT_TITLE, scene->theme->text),
                scene_capitalized(scene, UI_WORDS(ui, "compute unit %u", chart->timeline->unit)), 12);
    if (!chart->selected)
        ui_text(ui, row, pen_left(FONT_BODY, scene->theme->muted), "timing the selected warp's unit…");
    ui_text(ui, box, pen_left(FONT_BODY, scene->theme->muted),
            UI_FORMAT(
                ui,
                "Its schedulers issue in %s of the cycles in view. In the rest, no warp of theirs is ready.",
                ui_percent(ui, issue_share)));
}

static void draw_legend(Scene *scene, Box row) {
    ui_legend(scene->ui, &row, ICON_FRAME, scene->theme->text, scene_warp_name(scene, scene->session->warp));
    if (scene->now.instr)
        ui_legend(scene->ui, &row, ICON_SPLIT, scene->theme->text,
                  UI_FORMAT(scene->ui, "it issues on %s", scene_line_name(scene, scene->now.row)));
    ui_text(scene->ui, row, pen_right(FONT_SMALL, scene->theme->muted),
            UI_WORDS(scene->ui, "A row is a warp. A slot holds one work-group after another."));
}

static void draw_chart(Scene *scene, State *state, Box box) {
    Ui *ui = scene->ui;
    const Timeline *timeline = &scene->session->profile->timeline;
    Chart chart = {.scene = scene,
                   .timeline = timeline,
                   .axis = &state->axis,
                   .selected = timeline_find_group(timeline, scene->session->warp.group)};
    uint32_t row_count = rows_in_use(timeline);
    Box title = box_cut_top(&box, 50);
    box_cut_top(&box, 6);
    draw_legend(scene, box_cut_bottom(&box, 20));
    box_cut_bottom(&box, AXIS_HEIGHT + 4);
    box_cut_left(&box, LABEL_WIDTH);
    Box issue = box_cut_top(&box, ISSUE_HEIGHT), marks = box_cut_top(&box, MARK_HEIGHT + 2);
    canvas_round(&ui->canvas, box_inset(box, -3, 0), 4, scene->theme->chart);
    Box frame = box;
    box = box_inset(box, 0, 3);
    Point wheel = ui->pointer.wheel; // over the chart it zooms, and does not scroll
    ui->pointer.wheel.y = 0;
    chart.rows = scene_scroll(
        scene, box, &state->scroll, row_count, fminf(fmaxf(box.h / (float)row_count, LEAST_ROW), TALLEST_ROW),
        chart.selected ? chart.selected->slot * timeline->warps_per_group + scene->session->warp.index
                       : UI_NO_ROW);
    ui->pointer.wheel = wheel;
    chart.plot = chart.rows.box;
    issue.w = frame.w = chart.plot.w;
    axis_set_range(&state->axis, (double)timeline->first_cycle, (double)timeline->end_cycle);
    scene_steer(scene, &state->axis,
                chart.selected && !state->axis.is_zoomed ? (double)chart.selected->start_cycle
                                                         : state->axis.first + state->axis.span / 2);
    axis_follow_pointer(ui, &state->axis, chart.plot);
    PixelBox pixels = canvas_pixels(&ui->canvas, chart.plot);
    chart.width = MAX(pixels.right - pixels.left, 1);
    chart.stripes = ARENA_NEW(&ui->frame, Color, (size_t)chart.width);
    chart.issuing = ARENA_NEW(&ui->frame, float, (size_t)chart.width);
    draw_rows(&chart, row_count);
    ui_transcribe(ui, chart.plot, "[warps against cycles]");
    draw_title(&chart, title, draw_issue_rate(&chart, issue));
    draw_row_labels(&chart, row_count);
    draw_vacancy(&chart, row_count);
    if (chart.selected)
        draw_selection(&chart, marks);
    axis_draw(ui, &state->axis, frame, "cycles");
    follow_pointer(&chart);
}

static void draw_reasons(Scene *scene, Box box) {
    Ui *ui = scene->ui;
    const TimingResult *timing = &scene->session->profile->timing;
    double all = fmax((double)timing_stats_cycles(&timing->total), 1);
    Box heading = ui_heading(ui, &box, "What warps do");
    ui_text(ui, heading, pen_right(FONT_SMALL, scene->theme->muted),
            UI_FORMAT(ui, "on all units, over %s",
                      ui_counted(ui, (uint64_t)timing->counters.active_cycles, "cycle")));
    for (TimingStall reason = 0; reason < TIMING_STALL_COUNT; reason++) {
        Box row = box_cut_top(&box, REASON_HEIGHT);
        double share = (double)timing->total.cycles[reason] / all;
        ui_tip(ui, row,
               UI_WORDS(ui, "%s\n%s.", scene_capitalized(scene, timing_stalls[reason].label),
                        scene_capitalized(scene, timing_stalls[reason].explanation)));
        ui_icon(ui, box_centre(box_cut_left(&row, 13)), 13, ICON_SQUARE, scene_stall_color(reason));
        ui_text(ui, box_inset(box_cut_left(&row, 122), 8, 0), pen_left(FONT_BODY, scene->theme->text),
                UI_WORDS(ui, "%s", timing_stalls[reason].label));
        ui_text(ui, box_cut_right(&row, 44), pen_right(FONT_BODY, scene->theme->muted),
                ui_percent(ui, share));
        ui_bar(ui, box_inset(row, 0, 6), share, scene_stall_color(reason));
    }
}

static void draw(Scene *scene, void *state, Box box) {
    Box side = code_cut_side(scene, &box), chart = ui_panel(scene->ui, box);
    if (scene_has(scene, chart, JOB_PROFILE)) {
        draw_chart(scene, state, chart);
        draw_reasons(scene, ui_panel(scene->ui, box_cut_top(&side, 52 + REASON_HEIGHT * TIMING_STALL_COUNT)));
        box_cut_top(&side, UI_GAP);
    }
    code_draw_panel(scene, side);
}

const View timeline_view = {"Timeline", "Every warp of a compute unit against cycles: issuing, or why not.",
                            sizeof(State), draw};
