// Buffers, local memory and private arrays: each as an image, and as numbers.
#include "host/debug/contents.h"
#include "viz/ui/map.h"
#include "viz/views/view.h"

enum {
    LIST_WIDTH = 190,
    REGION_HEIGHT = 42,
    INDEX_WIDTH = 70,
    NUMBER_WIDTH = 76,
    DIGITS = 5,
    RANGE_SAMPLES = 1 << 14,
    TIP_FIELDS = 16
};

#define NOT_FINITE_COLOR theme_category(HUE_PINK)

typedef struct {
    uint32_t region, time;
    bool has_region;
    Map map;
    Scroll region_scroll, number_scroll;
    uint64_t pointed_element; // the last that was clicked in the image, counted from 1
} State;

typedef struct {
    Scene *scene;
    Contents contents;
    uint64_t columns;
    double low, high;
    bool has_non_finite;         // among the cells drawn
    const ExcerptAccess *access; // the warp's latest, if it is to this region
} Picture;

// From samples, for a large buffer; values beyond it take the end of the ramp.
static void find_range(Picture *picture) {
    const Contents *contents = &picture->contents;
    uint64_t samples = MIN(contents->count, RANGE_SAMPLES), stride = contents->count / samples;
    picture->low = INFINITY;
    picture->high = -INFINITY;
    for (uint64_t i = 0; i < samples; i++) {
        uint64_t element = i + 1 == samples
                               ? contents->count - 1
                               : i * contents->count / samples + (i ? hash_mix(i, 0) % stride : 0);
        for (uint32_t field = 0; field < (contents->is_color ? 3 : 1); field++) {
            double value = contents_number(contents, element, field);
            picture->low = isfinite(value) ? MIN(picture->low, value) : picture->low;
            picture->high = isfinite(value) ? MAX(picture->high, value) : picture->high;
        }
    }
    if (picture->low > picture->high)
        picture->low = picture->high = 0;
}

static double share_of_range(const Picture *picture, uint64_t element, uint32_t field) {
    double value = contents_number(&picture->contents, element, field);
    return (value - picture->low) / (picture->high > picture->low ? picture->high - picture->low : 1);
}

static Color shade(void *context, MapBlock block) {
    Picture *picture = context;
    uint64_t element = block.first.row * picture->columns + block.first.column;
    if (element >= picture->contents.count)
        return picture->scene->theme->panel;
    double share = share_of_range(picture, element, 0);
    picture->has_non_finite |= !picture->contents.is_color && !isfinite(share);
    if (!picture->contents.is_color)
        return isfinite(share) ? theme_heat(share) : NOT_FINITE_COLOR;
    return color_mix(0, 0xff0000, share) | color_mix(0, 0xff00, share_of_range(picture, element, 1)) |
           color_mix(0, 0xff, share_of_range(picture, element, 2));
}

static const char *describe_element(const Picture *picture, uint64_t element) {
    const Contents *contents = &picture->contents;
    Text text = {0};
    const IsaSourceType *type = contents->element.type;
    if (contents->region->source_type)
        exec_format_element(&text, contents->region, (int64_t)(element * contents->element.size_bytes),
                            UINT32_MAX);
    else
        text_format(&text, "%s[%s]", contents->region->name, ui_count(picture->scene->ui, element));
    for (uint32_t field = 0; field < MIN(contents->element.field_count, TIP_FIELDS); field++) {
        text_format(&text, "%s", field ? ", " : "\n");
        size_t unnamed_length = text.length;
        uint64_t offset_bits = UINT64_C(8) * contents->element.fields[field].offset_bytes;
        if (type && !isa_source_place(type, offset_bits, NULL).is_bit_field)
            isa_source_place(type, offset_bits, &text);
        text_format(&text, "%s", text.length > unnamed_length ? " = " : "");
        contents_format(&text, contents, element, field, 0);
    }
    return ui_take_text(picture->scene->ui, &text);
}

static void draw_image_legend(const Picture *picture, Box row) {
    Ui *ui = picture->scene->ui;
    const char *low = UI_FORMAT(ui, "%.6g", picture->low), *high = UI_FORMAT(ui, "%.6g", picture->high);
    if (picture->contents.is_color)
        ui_text_run(ui, &row, pen_left(FONT_SMALL, ui->theme->muted),
                    UI_FORMAT(ui, "red, green and blue, from %s to %s", low, high), 18);
    else if (picture->high > picture->low)
        ui_heat_legend(ui, &row, low, high);
    else
        ui_legend(ui, &row, ICON_SQUARE, theme_heat(0), low);
    if (picture->has_non_finite)
        ui_legend(ui, &row, ICON_SQUARE, NOT_FINITE_COLOR, "NaN or infinite");
    if (picture->access)
        ui_legend(ui, &row, ICON_FRAME, ui->theme->text, "the warp's latest access");
}

static void draw_image(Picture *picture, State *state, Box box) {
    Ui *ui = picture->scene->ui;
    const Contents *contents = &picture->contents;
    uint64_t columns = picture->columns =
        contents->row_length ? contents->row_length : map_wrapping_columns(box, contents->count);
    find_range(picture);
    Box legend = box_cut_bottom(&box, 20);
    map_place(ui, &state->map, box_inset(box, 4, 10),
              (MapShape){columns, divide_up(contents->count, columns), 1}, scene_zoom_factor(picture->scene));
    MapCell cells[ISA_MAX_LANES];
    unsigned count = 0;
    EACH_LANE (lane, picture->access ? picture->access->mask : 0) {
        uint64_t element = picture->access->offsets[lane] / contents->element.size_bytes;
        cells[count++] = (MapCell){element % columns, element / columns};
    }
    if (count && scene_zoom_factor(picture->scene) > 1)
        map_centre_on(&state->map, cells[0]);
    map_draw(ui, &state->map, shade, picture);
    draw_image_legend(picture, legend);
    map_draw_labels(ui, &state->map, !contents->row_length,
                    UI_FORMAT(ui, "%s to a row", ui_counted(ui, columns, "element")));
    ui_transcribe(ui, state->map.plot, "[image]");
    map_mark(ui, &state->map, cells, count);
    MapBlock block;
    uint64_t element = map_pointed_block(ui, &state->map, &block)
                           ? block.first.row * columns + block.first.column
                           : UINT64_MAX;
    if (element >= contents->count)
        return;
    ui->tip = describe_element(picture, element);
    if (ui_clicked(ui, state->map.plot))
        state->pointed_element = element + 1;
}

static bool is_accessed(const Picture *picture, uint64_t offset_bytes) {
    const ExcerptAccess *access = picture->access;
    EACH_LANE (lane, access ? access->mask : 0) {
        bool is_own = access->space != ISA_PRIVATE || lane == picture->contents.lane;
        if (is_own && offset_bytes - access->offsets[lane] < access->size_bytes)
            return true;
    }
    return false;
}

static void draw_number(const Picture *picture, const State *state, Box cell, uint64_t scalar) {
    Ui *ui = picture->scene->ui;
    const Contents *contents = &picture->contents;
    uint64_t element = scalar / contents->element.field_count;
    uint32_t field = (uint32_t)(scalar % contents->element.field_count);
    if (is_accessed(picture,
                    element * contents->element.size_bytes + contents->element.fields[field].offset_bytes))
        canvas_round(&ui->canvas, box_inset(cell, 1, 1), 3, ui->theme->selection);
    if (element + 1 == state->pointed_element)
        canvas_outline(&ui->canvas, cell, 3, 1, ui->theme->accent);
    Text text = {0};
    contents_format(&text, contents, element, field, DIGITS);
    ui_text(ui, box_inset(cell, 3, 0), pen_right(FONT_CODE, ui->theme->text), ui_take_text(ui, &text));
    if (ui_hovers(ui, cell))
        ui->tip = describe_element(picture, element);
}

static void draw_numbers(const Picture *picture, State *state, Box box) {
    Ui *ui = picture->scene->ui;
    const Contents *contents = &picture->contents;
    uint64_t fields = contents->element.field_count, count = contents->count * fields, across = 1,
             follow = state->pointed_element - 1;
    while (INDEX_WIDTH + 2 * (float)across * NUMBER_WIDTH <= box.w)
        across *= 2;
    across = fields <= across ? across / fields * fields : across;
    if (!state->pointed_element && picture->access && picture->access->mask)
        follow = picture->access->offsets[lowest_bit(picture->access->mask)] / contents->element.size_bytes;
    ui_heading(ui, &box, "Numbers");
    Rows rows = scene_scroll(picture->scene, box, &state->number_scroll, divide_up(count, across), UI_ROW,
                             follow == UI_NO_ROW ? follow : follow * fields / across);
    for (uint64_t row = rows.first; row < rows.end; row++) {
        Box line = rows_box(&rows, row);
        ui_text(ui, box_cut_left(&line, INDEX_WIDTH - 8), pen_right(FONT_CODE_SMALL, ui->theme->faint),
                UI_FORMAT(ui, "[%llu]", (unsigned long long)(row * across / fields)));
        box_cut_left(&line, 4);
        for (uint64_t scalar = row * across; scalar < MIN(count, (row + 1) * across); scalar++)
            draw_number(picture, state, box_column(line, (double)(scalar % across), (double)across), scalar);
    }
}

// Opens on the region that the warp is using. Returns NULL where the kernel has none.
static const ExecRegion *choose_region(Scene *scene, State *state, Box box, const ExcerptAccess *access) {
    Ui *ui = scene->ui;
    const Replay *replay = &session_state(scene->session)->replay;
    const ExecRegion *regions = replay->regions + 1;
    uint32_t count = replay->region_count - 1, before = state->region;
    ui_heading(ui, &box, "Memory");
    if (!count)
        return NULL;
    if (!state->has_region && access && access->region)
        state->region = access->region - 1;
    state->has_region = true;
    state->region = MIN(state->region, count - 1);
    const char **names = ARENA_NEW(&ui->frame, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = regions[i].name;
    scene_apply_choice(scene, names, count, &state->region);
    Rows rows =
        ui_scroll(ui, box_inset(box, -8, 0), &state->region_scroll, count, REGION_HEIGHT, state->region);
    for (uint32_t i = (uint32_t)rows.first; i < rows.end; i++) {
        Box row = box_inset(rows_box(&rows, i), 0, 1);
        state->region = ui_clicked(ui, row) ? i : state->region;
        if (i == state->region || ui_hovers(ui, row))
            canvas_round(&ui->canvas, row, 6,
                         i == state->region ? scene->theme->selection : scene->theme->raised);
        row = box_inset(row, 8, 3);
        ui_text(ui, box_cut_top(&row, 19), pen_left(FONT_STRONG, scene->theme->text), names[i]);
        ui_text(ui, row, pen_left(FONT_SMALL, scene->theme->muted),
                UI_WORDS(ui, "%s memory, %s", isa_space_name(regions[i].space),
                         ui_bytes(ui, regions[i].size_bytes)));
    }
    state->pointed_element = state->region == before ? state->pointed_element : 0;
    return &regions[state->region];
}

static const char *caption(const Picture *picture, ContentsTime time) {
    Scene *scene = picture->scene;
    if (time != CONTENTS_NOW)
        return time == CONTENTS_BEFORE ? "As the launch finds it." : "As the whole launch leaves it.";
    if (picture->contents.region->space == ISA_PRIVATE)
        return UI_FORMAT(scene->ui, "Lane %u's own. Press l for another lane.", picture->contents.lane);
    if (picture->contents.region->space == ISA_LOCAL || picture->contents.excerpt->replay.is_whole_launch)
        return "Before the current instruction. Warps take turns, so others may be further on.";
    return UI_FORMAT(scene->ui, "With what %s has written so far, and no other group's writes.",
                     scene_group_name(scene, scene->session->warp.group));
}

static void draw(Scene *scene, void *own_state, Box box) {
    static const char *const times[CONTENTS_TIME_COUNT] = {"Now", "Before", "After"};
    Ui *ui = scene->ui;
    State *state = own_state;
    Box numbers = ui_panel(ui, scene_cut_side(scene, &box, 0)),
        list = ui_panel(ui, box_cut_left(&box, LIST_WIDTH));
    box_cut_left(&box, UI_GAP);
    box = ui_panel(ui, box);
    if (!scene_has(scene, box, JOB_EXCERPT))
        return;
    const Excerpt *excerpt = session_state(scene->session);
    const ExcerptAccess *access = excerpt_access_near(excerpt, scene->session->step);
    const ExecRegion *region = choose_region(scene, state, list, access);
    if (!region || !region->size_bytes) {
        ui_placeholder(ui, box, region ? "This buffer is empty." : "The kernel uses no memory.");
        return;
    }
    Box heading = box_cut_top(&box, 28);
    ui_text_run(ui, &heading, pen_left(FONT_TITLE, scene->theme->text), region->name, 16);
    ContentsTime time = contents_has_times(region)
                            ? scene_choose(scene, &heading, times, CONTENTS_TIME_COUNT, &state->time)
                            : CONTENTS_NOW;
    if (time == CONTENTS_AFTER && !scene_has(scene, box, JOB_SURVEY))
        return;
    bool is_marked = time == CONTENTS_NOW && access && access->step <= scene->session->step &&
                     &excerpt->replay.regions[access->region] == region;
    Picture picture = {.scene = scene,
                       .contents = contents_of(scene->session, region, time, &ui->frame),
                       .access = is_marked ? access : NULL};
    ui_text(ui, box_cut_top(&box, 22), pen_left(FONT_BODY, scene->theme->muted), caption(&picture, time));
    draw_image(&picture, state, box);
    draw_numbers(&picture, state, numbers);
}

const View memory_view = {"Memory", "Buffers and local memory, as images and as numbers.", sizeof(State),
                          draw};
