// The launch as a heat map of its work-groups, and the warps of the selected one.
#include "viz/ui/map.h"
#include "viz/views/code.h"
#include "viz/views/view.h"

enum { FEWEST_WARPS_ACROSS = 8, MOST_WARPS_ACROSS = 16, FACT_HEIGHT = 22, MOST_OBLONG = 16 };

// Divergence and instructions are counted in the build as written; the other measures come from timing.
typedef enum {
    MEASURE_IDLE_LANES,
    MEASURE_INSTRUCTIONS,
    MEASURE_CYCLES,
    MEASURE_START,
    MEASURE_UNIT,
    MEASURE_COUNT
} Measure;

static const char *const measure_names[MEASURE_COUNT] = {"Divergence", "Instructions", "Cycles", "Start",
                                                         "Unit"};
static const char *const measure_meanings[MEASURE_COUNT] = {"lanes masked off", "warp instructions",
                                                            "cycles resident", "first cycle", "compute unit"};

typedef struct {
    uint32_t measure;
    bool has_measure; // the user's, or the first that tells groups apart
    Map map;
    // The measure's range is found again only when these change.
    uint64_t ranged_version;
    Measure ranged_measure;
    double low, high;
} State;

typedef struct {
    const Session *session;
    const State *state;
    Color none;
} Shading;

static inline double measure_of(const Session *session, Measure measure, uint64_t group) {
    switch (measure) {
    case MEASURE_IDLE_LANES:
        return session->survey->groups[group].steps ? 1 - session->survey->groups[group].lane_use : 0;
    case MEASURE_INSTRUCTIONS: return session->survey->groups[group].steps;
    case MEASURE_CYCLES: return session->profile->places[group].cycles;
    case MEASURE_START: return (double)session->profile->places[group].start_cycle;
    default: return session->profile->places[group].unit;
    }
}

static const char *meaning_of(Scene *scene, Measure measure) {
    return scene_capitalized(scene, UI_WORDS(scene->ui, "%s", measure_meanings[measure]));
}

static const char *format_measure(Ui *ui, Measure measure, double value) {
    return measure == MEASURE_IDLE_LANES ? ui_percent(ui, value) : ui_count(ui, (uint64_t)value);
}

static void find_range(State *state, const Session *session) {
    if (state->ranged_version == session->version && state->ranged_measure == state->measure)
        return;
    state->ranged_version = session->version;
    state->ranged_measure = state->measure;
    state->low = state->high = measure_of(session, state->measure, 0);
    for (uint32_t group = 1; group < session->survey->group_count; group++) {
        double value = measure_of(session, state->measure, group);
        state->low = MIN(state->low, value);
        state->high = MAX(state->high, value);
    }
}

// A map of one colour says nothing, so the view opens on a measure in which the groups differ.
static void find_telling_measure(State *state, const Session *session) {
    uint32_t known_count = session->profile ? MEASURE_COUNT : MEASURE_CYCLES;
    for (uint32_t measure = 0; measure < known_count && !state->has_measure; measure++) {
        state->measure = measure;
        find_range(state, session);
        state->has_measure = state->high > state->low;
    }
    if (!state->has_measure)
        state->measure = MEASURE_IDLE_LANES;
}

// A block stands for its hottest group, so that a single slow one among millions can be found.
static bool find_hottest(const Shading *shading, MapBlock block, uint64_t *hottest, double *heat) {
    *heat = -1;
    for (uint64_t row = block.first.row; row < block.end.row; row++) {
        uint64_t start = row * shading->state->map.columns,
                 end = MIN(start + block.end.column, shading->session->survey->group_count);
        for (uint64_t group = start + block.first.column; group < end; group++) {
            double value = measure_of(shading->session, shading->state->measure, group);
            *hottest = value > *heat ? group : *hottest;
            *heat = MAX(*heat, value);
        }
    }
    return *heat >= 0;
}

static Color shade(void *context, MapBlock block) {
    const Shading *shading = context;
    const State *state = shading->state;
    uint64_t group = 0;
    double heat;
    if (!find_hottest(shading, block, &group, &heat))
        return shading->none;
    return theme_heat(state->high > state->low ? (heat - state->low) / (state->high - state->low) : 0.4);
}

static void follow_pointer(Scene *scene, const Shading *shading) {
    Ui *ui = scene->ui;
    const State *state = shading->state;
    MapBlock block;
    uint64_t group = 0;
    double heat;
    if (!map_pointed_block(ui, &state->map, &block) || !find_hottest(shading, block, &group, &heat))
        return;
    ui->tip = UI_FORMAT(ui, "%s\n%s: %s\nClick to select its most divergent warp.",
                        scene_capitalized(scene, scene_group_name(scene, group)),
                        meaning_of(scene, state->measure), format_measure(ui, state->measure, heat));
    if (ui_clicked(ui, state->map.plot))
        session_go(scene->session, (WarpId){group, scene->session->survey->groups[group].most_divergent_warp},
                   (Destination){0});
}

static bool is_oblong(MapShape shape) {
    double ratio = (double)shape.columns * shape.aspect / (double)shape.rows;
    return ratio > MOST_OBLONG || ratio * MOST_OBLONG < 1;
}

// Where square cells would make a sliver, each takes the shape of its work-group.
static MapShape natural_shape(const Subject *subject, uint64_t count) {
    const ExecGrid *grid = &subject->launch->grid;
    MapShape shape = {subject->groups_along[0], divide_up(count, subject->groups_along[0]), 1};
    if (is_oblong(shape) && grid->dimensions > 1)
        shape.aspect = (double)grid->local[0] / grid->local[1];
    return shape;
}

static void draw_map(Scene *scene, State *state, Box box) {
    Ui *ui = scene->ui;
    const Session *session = scene->session;
    uint64_t count = session->survey->group_count;
    MapShape shape = natural_shape(scene->subject, count);
    bool is_wrapped = is_oblong(shape);
    uint64_t columns = is_wrapped ? map_wrapping_columns(box, count) : shape.columns;
    if (is_wrapped)
        shape = (MapShape){columns, divide_up(count, columns), 1};
    Box legend = box_cut_bottom(&box, 20);
    find_range(state, session);
    ui_text_run(ui, &legend, pen_left(FONT_SMALL, scene->theme->text), meaning_of(scene, state->measure), 12);
    if (state->high > state->low)
        ui_heat_legend(ui, &legend, format_measure(ui, state->measure, state->low),
                       format_measure(ui, state->measure, state->high));
    else
        ui_legend(ui, &legend, ICON_SQUARE, theme_heat(0.4),
                  UI_WORDS(ui, "%s in every work-group", format_measure(ui, state->measure, state->low)));
    ui_legend(ui, &legend, ICON_FRAME, scene->theme->text, "selected");
    if (count < scene->subject->group_count)
        ui_text(ui, legend, pen_right(FONT_SMALL, scene->theme->bad),
                UI_FORMAT(ui, "Only the first %s are drawn; j goes to any.", ui_count(ui, count)));
    Shading shading = {session, state, scene->theme->panel};
    map_place(ui, &state->map, box_inset(box, 6, 6), shape, scene_zoom_factor(scene));
    MapCell selected = {session->warp.group % columns, session->warp.group / columns};
    if (scene_zoom_factor(scene) > 1)
        map_centre_on(&state->map, selected);
    map_draw(ui, &state->map, shade, &shading);
    ui_transcribe(ui, state->map.plot, "[work-groups]");
    map_draw_labels(ui, &state->map, is_wrapped,
                    is_wrapped ? UI_WORDS(ui, "work-groups in order, %s to a row", ui_count(ui, columns))
                    : scene->subject->groups_along[2] > 1 ? "x across, y down, and one z below another"
                    : scene->subject->groups_along[1] > 1 ? "x across, y down"
                                                          : UI_WORDS(ui, "work-groups in order"));
    map_mark(ui, &state->map, &selected, 1);
    follow_pointer(scene, &shading);
}

static void draw_warp_buttons(Scene *scene, Box box) {
    Ui *ui = scene->ui;
    Session *session = scene->session;
    uint32_t count = scene->subject->warps_per_group,
             across = MIN(MAX((count + 1) / 2, FEWEST_WARPS_ACROSS), MOST_WARPS_ACROSS);
    uint32_t first = session->warp.index / (2 * across) * 2 * across;
    for (uint32_t warp = first; warp < MIN(count, first + 2 * across); warp++) {
        Box button =
            box_inset(box_column(box_row(box, warp - first >= across, 2), warp % across, across), 1, 2);
        bool is_selected = warp == session->warp.index;
        canvas_round(&ui->canvas, button, 5,
                     is_selected             ? scene->theme->accent
                     : ui_hovers(ui, button) ? scene->theme->selection
                                             : scene->theme->raised);
        ui_text(ui, button, pen_centre(FONT_CODE, is_selected ? scene->theme->on_accent : scene->theme->text),
                ui_count(ui, warp));
        if (ui_clicked(ui, button))
            session_go(session, (WarpId){session->warp.group, warp}, (Destination){0});
    }
}

static void draw_group(Scene *scene, Box box) {
    Ui *ui = scene->ui;
    const Session *session = scene->session;
    uint64_t group = session->warp.group;
    ui_heading(ui, &box, scene_capitalized(scene, scene_group_name(scene, group)));
    draw_warp_buttons(scene, box_inset(box_cut_bottom(&box, 56), -2, 0));
    ui_text(ui, box_cut_bottom(&box, FACT_HEIGHT), pen_left(FONT_BODY, scene->theme->muted),
            UI_FORMAT(ui, "Its %s", ui_counted(ui, scene->subject->warps_per_group, "warp")));
    for (Measure measure = 0; session->survey && group < session->survey->group_count &&
                              measure < (session->profile ? MEASURE_COUNT : MEASURE_CYCLES);
         measure++) {
        Box row = box_cut_top(&box, FACT_HEIGHT);
        ui_text(ui, box_cut_left(&row, 130), pen_left(FONT_BODY, scene->theme->muted),
                meaning_of(scene, measure));
        ui_text(ui, box_cut_left(&row, 90), pen_right(FONT_STRONG, scene->theme->text),
                format_measure(ui, measure, measure_of(session, measure, group)));
        ui_text(ui, row, pen_right(FONT_SMALL, scene->theme->faint),
                measure < MEASURE_CYCLES ? "build as written" : "optimised build");
    }
}

static void draw(Scene *scene, void *own_state, Box box) {
    Ui *ui = scene->ui;
    State *state = own_state;
    Box side = code_cut_side(scene, &box);
    draw_group(scene, ui_panel(ui, box_cut_top(&side, 110 + FACT_HEIGHT * (MEASURE_COUNT + 1))));
    box_cut_top(&side, UI_GAP);
    code_draw_panel(scene, side);
    box = ui_panel(ui, box);
    Box heading = ui_heading(ui, &box, ui_counted(ui, scene->subject->group_count, "work-group"));
    if (!state->has_measure && scene->session->survey && state->ranged_version != scene->session->version)
        find_telling_measure(state, scene->session);
    uint32_t offered = state->measure;
    state->has_measure |=
        scene_choose(scene, &heading, measure_names, MEASURE_COUNT, &state->measure) != offered;
    bool is_timed = state->measure >= MEASURE_CYCLES;
    scene_build_badge(scene, &heading, is_timed ? &scene->subject->timed : &scene->subject->written);
    if (scene_has(scene, box, is_timed ? JOB_PROFILE : JOB_SURVEY))
        draw_map(scene, state, box);
}

const View grid_view = {"Grid", "A heat map of all work-groups. A click goes there.", sizeof(State), draw};
