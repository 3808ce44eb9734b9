#include "viz/views/lane_chart.h"

#include "viz/views/stack.h"

enum { GRIDDED_STEP_POINTS = 7 };

static TrackTotals difference(const TrackTotals *end, const TrackTotals *start) {
    TrackTotals totals = {.splits = end->splits - start->splits,
                          .reconvergences = end->reconvergences - start->reconvergences,
                          .barriers = end->barriers - start->barriers};
    for (int lane = 0; lane < ISA_MAX_LANES; lane++)
        totals.active[lane] = end->active[lane] - start->active[lane];
    for (int hue = 0; hue <= LISTING_HUES; hue++)
        totals.hues[hue] = end->hues[hue] - start->hues[hue];
    return totals;
}

// A column takes the hue of the line with the most steps. Between lines with nearly equal shares that would
// flicker from column to column, so the previous column's hue gets a bonus.
static uint32_t leading_hue(const TrackTotals *totals, uint32_t previous) {
    uint32_t leader = 0;
    for (uint32_t hue = 1; hue <= LISTING_HUES; hue++)
        leader = totals->hues[hue] > totals->hues[leader] ? hue : leader;
    return totals->hues[previous] >= 4 && totals->hues[previous] >= totals->hues[leader] * 0.75 ? previous
                                                                                                : leader;
}

LaneColumns lane_chart_columns(Scene *scene, const Axis *axis, Box plot, Arena *arena) {
    const Track *track = scene->session->track;
    PixelBox pixels = canvas_pixels(&scene->ui->canvas, plot);
    LaneColumns columns = {.width = MAX(pixels.right - pixels.left, 0)};
    columns.items = ARENA_NEW(arena, LaneColumn, (size_t)MIN(columns.width, axis->span + 2));
    double steps_per_pixel = axis->span / MAX(columns.width, 1);
    TrackCursor cursor = {0};
    uint32_t hue = 0;
    track_count_to(track, &cursor, (uint32_t)axis->first);
    for (int x = 0; x < columns.width && cursor.step < track->step_count;) {
        LaneColumn *column = &columns.items[columns.count++];
        TrackCursor before = cursor;
        double end = fmax(floor(axis->first + (x + 1) * steps_per_pixel + 1e-6), before.step + 1);
        track_count_roughly_to(track, &cursor, (uint32_t)fmin(end, track->step_count));
        int right = (int)fmin(fmax(round((end - axis->first) / steps_per_pixel), x + 1), columns.width);
        *column =
            (LaneColumn){before.step, cursor.step, x, right, difference(&cursor.totals, &before.totals), 0};
        hue = leading_hue(&column->totals, hue);
        column->color = hue == LISTING_HUES ? STACK_JOIN_COLOR : theme_category(hue);
        x = right;
    }
    return columns;
}

// A lane that works at all stays visible among thousands of steps.
static Color lane_color(const Scene *scene, const LaneColumn *column, uint64_t lane) {
    uint32_t active = column->totals.active[lane], steps = column->end_step - column->first_step;
    if (active == steps || !active)
        return active ? column->color : scene->theme->masked;
    return color_mix(scene->theme->masked, column->color, 0.2 + 0.8 * active / steps);
}

void lane_chart_draw(Scene *scene, const LaneColumns *columns, Box plot) {
    Canvas *canvas = &scene->ui->canvas;
    uint64_t lanes = scene->session->track->lanes;
    Color *stripes = ARENA_NEW(&scene->ui->frame, Color, (size_t)columns->width + 1);
    bool is_gridded = (float)columns->count * GRIDDED_STEP_POINTS < plot.w;
    EACH_LANE (lane, lanes) {
        for (const LaneColumn *column = columns->items; column < columns->items + columns->count; column++) {
            Color color = lane_color(scene, column, lane);
            for (int x = column->left; x < column->right; x++)
                stripes[x] = color;
            if (is_gridded)
                stripes[column->right - 1] = color_mix(color, scene->theme->chart, 0.35);
        }
        Box row = box_row(plot, (double)lane, count_bits(lanes));
        box_cut_bottom(&row, row.h > 24 ? 3 : row.h > 5 ? 1 : 0);
        canvas_stripes(canvas, row, stripes);
    }
}

void lane_chart_draw_profile(Scene *scene, const LaneColumns *columns, Box plot) {
    Canvas *canvas = &scene->ui->canvas;
    uint32_t lane_count = count_bits(scene->session->track->lanes);
    float left = (float)canvas_pixels(canvas, plot).left;
    for (const LaneColumn *column = columns->items; column < columns->items + columns->count; column++) {
        uint64_t active = 0;
        for (uint32_t lane = 0; lane < lane_count; lane++)
            active += column->totals.active[lane];
        float height =
            fmaxf(plot.h * (float)active / (float)lane_count / (float)(column->end_step - column->first_step),
                  1.5F);
        canvas_fill(canvas,
                    (Box){(left + (float)column->left) / canvas->scale, box_bottom(plot) - height,
                          (float)(column->right - column->left) / canvas->scale, height},
                    column->color);
    }
}
