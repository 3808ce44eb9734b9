// Lanes against time, with the source as its legend and the reconvergence stack beside it.
#include "viz/views/code.h"
#include "viz/views/lane_chart.h"
#include "viz/views/stack.h"
#include "viz/views/view.h"

enum {
    LANE_LABEL_WIDTH = 40,
    SHARE_WIDTH = 46,
    MARKS_HEIGHT = 16,
    LINES_HEIGHT = 16,
    MARK_SIZE = 9,
    STACK_HEIGHT = 202
};

typedef struct {
    Axis axis;
    Scroll stack_scroll;
    uint32_t followed_step;
} State;

static void draw_summary(Scene *scene, Box *box, const TrackTotals *totals) {
    Ui *ui = scene->ui;
    const Session *session = scene->session;
    const Track *track = session->track;
    uint32_t lane_count = count_bits(track->lanes);
    double active = 0;
    for (uint32_t lane = 0; lane < lane_count; lane++)
        active += totals->active[lane];
    Box row = box_cut_top(box, 28);
    scene_build_badge(scene, &row, &scene->subject->written);
    if (!track->is_finished)
        ui_badge(ui, &row, scene->theme->bad, track->is_cut ? "only the start is shown" : "never finishes",
                 NULL);
    ui_text_run(ui, &row, pen_left(FONT_TITLE, scene->theme->text),
                scene_capitalized(scene, scene_warp_name(scene, track->warp)), 12);
    if (totals->splits && session->survey && warp_equals(session->survey->most_divergent, track->warp))
        ui_text(ui, row, pen_left(FONT_BODY, scene->theme->muted), "the most divergent of the launch");
    const char *splits = totals->splits
                             ? UI_FORMAT(ui, "It splits %s", ui_counted(ui, totals->splits, "time"))
                             : "It never splits";
    ui_text(ui, box_cut_top(box, 22), pen_left(FONT_BODY, scene->theme->muted),
            UI_FORMAT(ui, "%s in %s, and uses %s of its lanes. Active now: %u of %u.", splits,
                      ui_counted(ui, track->step_count, "instruction"),
                      ui_percent(ui, active / lane_count / track->step_count), count_bits(scene->now.mask),
                      lane_count));
}

static void draw_legend(Scene *scene, Box row) {
    Ui *ui = scene->ui;
    for (Hue hue = 0; hue < 3; hue++)
        ui_icon(ui, box_centre(box_cut_left(&row, 11)), 10, ICON_SQUARE, theme_category(hue));
    ui_legend(ui, &row, ICON_SQUARE, theme_category(3), "active, in the colour of its source line");
    ui_legend(ui, &row, ICON_SQUARE, scene->theme->masked, "masked off");
    ui_legend(ui, &row, ICON_SQUARE, STACK_JOIN_COLOR, "arriving at a join");
    ui_legend(ui, &row, ICON_SPLIT, scene->theme->bad, "split");
    ui_legend(ui, &row, ICON_JOIN, scene->theme->good, "reconvergence");
    ui_legend(ui, &row, ICON_BARRIER, scene->theme->text, "barrier");
}

// Marks that would hide each other are left out. In a crowd the kinds take turns, so that each is seen.
static void draw_marks(Scene *scene, const LaneColumns *columns, Box strip) {
    static const Icon icons[] = {ICON_BARRIER, ICON_SPLIT, ICON_JOIN};
    const Color colors[] = {scene->theme->text, scene->theme->bad, scene->theme->good};
    size_t last_kind = 0;
    float last_x = -INFINITY;
    for (const LaneColumn *column = columns->items; column < columns->items + columns->count; column++) {
        uint32_t counts[] = {column->totals.barriers, column->totals.splits, column->totals.reconvergences};
        float x = strip.x + (float)column->right / scene->ui->canvas.scale;
        bool is_crowded = counts[0] + counts[1] + counts[2] > 1;
        for (size_t turn = 1; turn <= COUNT_OF(icons); turn++) {
            size_t kind = (last_kind + turn) % COUNT_OF(icons);
            if (!counts[kind] ||
                x - last_x < (is_crowded || kind == last_kind ? MARK_SIZE : MARK_SIZE / 2.0F))
                continue;
            ui_icon(scene->ui, (Point){x, box_centre(strip).y}, MARK_SIZE, icons[kind], colors[kind]);
            last_kind = kind;
            last_x = x;
        }
    }
}

// The number of the line over each run of steps that is wide enough for it.
static void draw_line_numbers(Scene *scene, const Axis *axis, Box strip) {
    Ui *ui = scene->ui;
    const Track *track = scene->session->track;
    if (axis->span > strip.w) {
        ui_text(ui, strip, pen_centre(FONT_SMALL, ui->theme->chart_muted),
                "Each column sums several instructions, and is dimmer where a lane sat some out. Zoom in to "
                "see each.");
        return;
    }
    uint32_t end = (uint32_t)fmin(ceil(axis->first + axis->span), track->step_count);
    for (uint32_t step = (uint32_t)axis->first, next; step < end; step = next) {
        uint32_t row = track_step(track, step).row;
        for (next = step + 1; next < end && track_step(track, next).row == row;)
            next++;
        float left = axis_x(axis, strip, step);
        Box run = box_overlap(strip, (Box){left, strip.y, axis_x(axis, strip, next) - left, strip.h});
        const char *number = UI_FORMAT(ui, "%u", scene->subject->listing.rows.items[row].number);
        if (run.w >= ui_text_width(ui, FONT_CODE_SMALL, number) + 1)
            ui_text(ui, run, pen_centre(FONT_CODE_SMALL, scene_row_color(scene, row)), number);
    }
}

static void draw_lane_labels(Scene *scene, const TrackTotals *totals, Box labels, Box shares) {
    Ui *ui = scene->ui;
    Session *session = scene->session;
    uint32_t count = count_bits(session->track->lanes),
             stride = (uint32_t)ceilf(10.5F * (float)count / fmaxf(labels.h, 1));
    for (uint32_t lane = 0; lane < count; lane++) {
        Box label = box_row(labels, lane, count);
        bool is_chosen = lane == session->lane;
        if (ui_clicked(ui, label))
            session->lane = is_chosen ? SESSION_NO_LANE : lane;
        if (lane % stride && !is_chosen)
            continue;
        if (is_chosen)
            canvas_round(&ui->canvas, box_around(box_centre(label), label.w - 6, 13), 3,
                         scene->theme->accent);
        Color color = is_chosen                     ? scene->theme->on_accent
                      : scene->now.mask >> lane & 1 ? scene->theme->text
                                                    : scene->theme->faint;
        ui_text(ui, box_inset(label, 9, 0), pen_right(FONT_CODE_SMALL, color), ui_count(ui, lane));
        ui_text(ui, box_row(shares, lane, count), pen_right(FONT_CODE_SMALL, scene->theme->muted),
                ui_percent(ui, (double)totals->active[lane] / session->track->step_count));
    }
}

static void draw_cursor(Scene *scene, const Axis *axis, Box plot) {
    Canvas *canvas = &scene->ui->canvas;
    const Session *session = scene->session;
    Box clip = canvas_clip(canvas, box_inset(plot, -3, -3));
    float left = axis_x(axis, plot, session->step), width = axis_x(axis, plot, session->step + 1.0) - left;
    Box cursor = box_around((Point){left + width / 2, box_centre(plot).y}, fmaxf(width, 3) + 3, plot.h + 4);
    canvas_outline(canvas, box_inset(cursor, -1, -1), 3, 1, scene->theme->chart);
    canvas_outline(canvas, cursor, 2, 1.5F, scene->theme->on_chart);
    if (session->lane < count_bits(session->track->lanes))
        canvas_outline(canvas,
                       box_inset(box_row(plot, session->lane, count_bits(session->track->lanes)), -2, -1), 2,
                       1, scene->theme->on_chart);
    canvas->clip = clip;
}

static void follow_pointer(Scene *scene, const Axis *axis, Box plot) {
    Ui *ui = scene->ui;
    const Track *track = scene->session->track;
    if (!ui_hovers(ui, plot))
        return;
    uint32_t step = (uint32_t)fmin(axis_value(axis, plot, ui->pointer.at.x), track->step_count - 1);
    uint32_t lane = MIN((uint32_t)((ui->pointer.at.y - plot.y) / plot.h * (float)count_bits(track->lanes)),
                        count_bits(track->lanes) - 1);
    TrackStep there = track_step(track, step);
    const char *state = there.mask >> lane & 1    ? "active"
                        : there.alive >> lane & 1 ? "masked off"
                                                  : "has returned";
    ui_tip(ui, plot,
           UI_FORMAT(ui, "Lane %u, %s: %s\n%s\nStep %s, with %s active%s", lane,
                     scene_item_name(scene, track->warp, lane), state, scene_line_text(scene, there.row),
                     ui_count(ui, step), ui_counted(ui, count_bits(there.mask), "lane"),
                     there.splits        ? ". The warp splits here."
                     : there.reconverges ? ". Lanes reconverge here."
                                         : ""));
    if (ui_clicked(ui, plot))
        session_go_to_step(scene->session, step);
}

static void steer(Scene *scene, State *state, Box plot) {
    const Session *session = scene->session;
    axis_set_range(&state->axis, 0, session->track->step_count);
    if (state->followed_step != session->step)
        axis_reveal(&state->axis, session->step + 0.5);
    state->followed_step = session->step;
    scene_steer(scene, &state->axis, session->step + 0.5);
    axis_follow_pointer(scene->ui, &state->axis, plot);
}

static void draw_chart(Scene *scene, State *state, Box box) {
    Ui *ui = scene->ui;
    const Track *track = scene->session->track;
    TrackCursor whole = {0};
    track_count_to(track, &whole, track->step_count);
    draw_summary(scene, &box, &whole.totals);
    draw_legend(scene, box_cut_bottom(&box, 20));
    box_cut_bottom(&box, AXIS_HEIGHT + 4);
    Box labels = box_cut_left(&box, LANE_LABEL_WIDTH), shares = box_cut_right(&box, SHARE_WIDTH);
    Box marks = box_cut_top(&box, MARKS_HEIGHT);
    canvas_round(&ui->canvas, box_inset(box, -4, 0), 4, scene->theme->chart);
    Box frame = box, lines = box_cut_top(&box, LINES_HEIGHT);
    box_cut_bottom(&box, 3);
    steer(scene, state, box);
    Pen caption = pen_right(FONT_SMALL, scene->theme->muted);
    if (state->axis.span <= box.w)
        ui_text(ui, (Box){labels.x, lines.y, labels.w - 9, lines.h}, caption, "line");
    ui_text(ui, (Box){labels.x, box_bottom(frame) + 2, labels.w - 9, lines.h}, caption, "lane");
    ui_text(ui, (Box){shares.x, lines.y, shares.w, lines.h}, caption, "active");
    LaneColumns columns = lane_chart_columns(scene, &state->axis, box, &ui->frame);
    lane_chart_draw(scene, &columns, box);
    ui_transcribe(ui, box, "[lanes against time]");
    draw_marks(scene, &columns, marks);
    draw_line_numbers(scene, &state->axis, lines);
    draw_lane_labels(scene, &whole.totals, (Box){labels.x, box.y, labels.w, box.h},
                     (Box){shares.x, box.y, shares.w, box.h});
    draw_cursor(scene, &state->axis, box);
    axis_draw(ui, &state->axis, frame, "time, in instructions executed by the warp");
    follow_pointer(scene, &state->axis, box);
}

static void draw(Scene *scene, void *own_state, Box box) {
    State *state = own_state;
    Box side = code_cut_side(scene, &box);
    stack_draw_panel(scene, box_cut_bottom(&side, fminf(STACK_HEIGHT, 0.4F * side.h)), &state->stack_scroll);
    box_cut_bottom(&side, UI_GAP);
    code_draw_panel(scene, side);
    box = ui_panel(scene->ui, box);
    if (scene_has(scene, box, JOB_TRACK))
        draw_chart(scene, state, box);
}

const View divergence_view = {"Divergence", "The warp's lanes against time, and its reconvergence stack.",
                              sizeof(State), draw};
