// One memory access: the lanes along the top, and below them the sectors or the banks that they reach.
#include "host/debug/footprint.h"
#include "viz/views/code.h"
#include "viz/views/view.h"

enum {
    LABEL_WIDTH = 52,
    LANE_HEIGHT = 20,
    BIN_LABEL_HEIGHT = 16,
    WIDEST_BIN = 120,
    TALLEST_CELL = 30,
    LEAST_WIRE_HEIGHT = 44,
    MOST_WIRE_HEIGHT = 220
};

#define USED_COLOR theme_category(HUE_BLUE)
#define WASTE_COLOR theme_category(HUE_ORANGE)

typedef struct {
    Scene *scene;
    const ExcerptAccess *access;
    const ExecRegion *region;
    const IsaInstr *instr;
    Footprint footprint;
    Box lanes, bins;
    uint64_t pointed_lanes; // drawn brighter
} Diagram;

static const char *element_name(const Diagram *diagram, uint64_t lane) {
    Text text = {0};
    if (diagram->access->region)
        exec_format_element(&text, diagram->region, diagram->access->offsets[lane],
                            diagram->access->size_bytes);
    return text.length ? ui_take_text(diagram->scene->ui, &text) : "a spill slot";
}

static void draw_title(const Diagram *diagram, Box *box) {
    Scene *scene = diagram->scene;
    Ui *ui = scene->ui;
    const ExcerptAccess *access = diagram->access;
    uint32_t step = scene->session->step;
    const char *verb = diagram->instr->op == OP_ATOMIC     ? "Atomic on"
                       : isa_writes_memory(diagram->instr) ? "Store to"
                                                           : "Load from";
    Box row = box_cut_top(box, 28);
    scene_build_badge(scene, &row, &scene->subject->written);
    ui_text_run(ui, &row, pen_left(FONT_TITLE, scene->theme->text),
                access->region
                    ? UI_WORDS(ui, "%s %s '%s'", verb, isa_space_name(access->space), diagram->region->name)
                    : UI_WORDS(ui, "%s %s memory", verb, isa_space_name(access->space)),
                12);
    const char *when = access->step == step ? "the current instruction"
                       : access->step < step
                           ? UI_FORMAT(ui, "%s ago", ui_counted(ui, step - access->step, "step"))
                           : UI_FORMAT(ui, "%s from now", ui_counted(ui, access->step - step, "step"));
    ui_text(
        ui, row, pen_left(FONT_BODY, scene->theme->muted),
        UI_FORMAT(ui, "%s, %s", scene_line_name(scene, scene->subject->written.row_of_pc[access->pc]), when));
    box_cut_top(box, 4);
}

// The access as written that stands for the optimised build's most wasteful one, or SEARCH_NOTHING.
static uint32_t most_wasteful_pc(const Subject *subject, const TimingResult *timing) {
    uint32_t worst = 0;
    for (uint32_t pc = 1; pc < timing->instr_count; pc++)
        worst = profile_waste(&timing->instrs[pc]) > profile_waste(&timing->instrs[worst]) ? pc : worst;
    const IsaInstr *timed = &subject->timed.program->instrs[worst];
    for (uint32_t pc = 0; profile_waste(&timing->instrs[worst]) && pc < subject->written.program->instr_count;
         pc++) {
        const IsaInstr *written = &subject->written.program->instrs[pc];
        if (subject->written.row_of_pc[pc] == subject->timed.row_of_pc[worst] && written->op == timed->op &&
            written->access.space == timed->access.space)
            return pc;
    }
    return SEARCH_NOTHING;
}

// The access in view may be cheap while another one is not, so this points to the most wasteful.
static void offer_most_wasteful(const Diagram *diagram, Box row) {
    Scene *scene = diagram->scene;
    Session *session = scene->session;
    uint32_t pc =
        session->profile ? most_wasteful_pc(scene->subject, &session->profile->timing) : SEARCH_NOTHING;
    if (pc == SEARCH_NOTHING || diagram->footprint.cost > diagram->footprint.ideal_cost ||
        pc == diagram->access->pc)
        return;
    const char *text =
        UI_FORMAT(scene->ui, "Most waste: %s", scene_line_name(scene, scene->subject->written.row_of_pc[pc]));
    Box box = box_cut_right(&row, ui_button_width(scene->ui, text));
    if (ui_button(scene->ui, &box, text, true,
                  "Go to the access that wastes most sectors or passes in the whole launch"))
        session_go(session, session->warp, (Destination){AT_MATCH, 0, {.kind = SEARCH_PC, .place = pc}, 0});
}

static void draw_figures(const Diagram *diagram, Box row) {
    Ui *ui = diagram->scene->ui;
    const Theme *theme = ui->theme;
    const Footprint *footprint = &diagram->footprint;
    bool is_wasteful = footprint->cost > footprint->ideal_cost;
    Color verdict = is_wasteful ? theme->bad : theme->good;
    ui_figure(ui, &row, theme->text, ui_counted(ui, count_bits(diagram->access->mask), "lane"),
              UI_FORMAT(ui, "%s each", ui_counted(ui, diagram->access->size_bytes, "byte")));
    ui_figure(ui, &row, verdict, ui_counted(ui, footprint->cost, footprint->is_banked ? "pass" : "sector"),
              is_wasteful ? UI_FORMAT(ui, "%u would do", footprint->ideal_cost) : "the fewest possible");
    if (footprint->is_banked) {
        ui_figure(ui, &row, verdict,
                  is_wasteful ? UI_FORMAT(ui, "%u-way conflict",
                                          (unsigned)divide_up(footprint->cost, footprint->ideal_cost))
                              : "No conflict",
                  "a bank serves one word in each pass");
    } else {
        uint32_t moved_bytes = footprint->cost * footprint->level_count * FOOTPRINT_WORD_BYTES;
        ui_figure(ui, &row, verdict,
                  UI_FORMAT(ui, "%s wasted", ui_percent(ui, 1 - (double)footprint->used_bytes / moved_bytes)),
                  UI_FORMAT(ui, "%u of the %s bytes moved are used", footprint->used_bytes,
                            ui_count(ui, moved_bytes)));
    }
    offer_most_wasteful(diagram, row);
}

static void draw_legend(const Diagram *diagram, Box row) {
    Ui *ui = diagram->scene->ui;
    bool is_banked = diagram->footprint.is_banked;
    ui_legend(ui, &row, ICON_SQUARE, USED_COLOR,
              "a 4-byte word, with the lane that wants it (×n: shared by n lanes)");
    ui_legend(ui, &row, ICON_SQUARE, WASTE_COLOR,
              is_banked ? "held up by a conflict" : "moved, but not used");
    ui_legend(ui, &row, ICON_SQUARE, ui->theme->masked,
              is_banked ? "idle bank or lane" : "lane without an access");
}

static Box cell_box(const Diagram *diagram, uint32_t bin, uint32_t level) {
    Box cell = box_row(box_column(diagram->bins, bin, diagram->footprint.bin_count), level,
                       diagram->footprint.level_count);
    return (Box){cell.x + fminf(cell.w / 16, 4), cell.y, cell.w - fminf(cell.w / 8, 8),
                 cell.h - (cell.h > 4 ? 1 : 0)};
}

static Box lane_box(const Diagram *diagram, uint64_t lane) {
    Box box = box_column(diagram->lanes, (double)lane, count_bits(diagram->scene->session->track->lanes));
    return box_inset(box, box.w > 16 ? 1.5F : 0.5F, 0);
}

static void follow_pointer(Diagram *diagram) {
    Scene *scene = diagram->scene;
    Ui *ui = scene->ui;
    const Footprint *footprint = &diagram->footprint;
    const FootprintWord *pointed = NULL;
    for (const FootprintWord *word = footprint->words; word < footprint->words + footprint->word_count;
         word++) {
        uint64_t lanes = ui_hovers(ui, cell_box(diagram, word->bin, word->level)) ? word->lanes : 0;
        EACH_LANE (lane, word->lanes)
            lanes |= (uint64_t)ui_hovers(ui, lane_box(diagram, lane)) << lane;
        if (lanes && !pointed) {
            pointed = word;
            diagram->pointed_lanes = lanes;
        }
    }
    if (!pointed) {
        diagram->pointed_lanes =
            scene->session->lane == SESSION_NO_LANE ? 0 : UINT64_C(1) << scene->session->lane;
        return;
    }
    const char *place =
        footprint->is_banked
            ? UI_FORMAT(ui, "Bank %u, pass %u", pointed->bin, pointed->level + 1)
            : UI_FORMAT(ui, "Sector %s",
                        ui_count(ui, pointed->address / FOOTPRINT_WORD_BYTES / footprint->level_count));
    ui->tip = UI_FORMAT(ui, "%s\nLanes: %s\n%s", element_name(diagram, lowest_bit(diagram->pointed_lanes)),
                        scene_lane_list(scene, diagram->pointed_lanes), place);
}

static Color word_color(const Diagram *diagram, const FootprintWord *word) {
    if (word->lanes & diagram->pointed_lanes)
        return diagram->scene->theme->on_chart;
    return diagram->footprint.is_banked && word->level >= diagram->footprint.ideal_cost ? WASTE_COLOR
                                                                                        : USED_COLOR;
}

static void draw_label(Ui *ui, Box box, Color color, const char *text) {
    if (box.h >= 8 && ui_text_width(ui, FONT_CODE_SMALL, text) <= box.w)
        ui_text(ui, box, pen_centre(FONT_CODE_SMALL, color), text);
}

static void draw_lanes(const Diagram *diagram) {
    Ui *ui = diagram->scene->ui;
    const Footprint *footprint = &diagram->footprint;
    EACH_LANE (lane, diagram->scene->session->track->lanes) {
        Box box = lane_box(diagram, lane);
        Color color = ui->theme->masked;
        uint32_t wired_bin = UINT32_MAX;
        for (const FootprintWord *word = footprint->words; word < footprint->words + footprint->word_count;
             word++) {
            if (!(word->lanes >> lane & 1) || word->bin == wired_bin)
                continue;
            bool is_pointed = diagram->pointed_lanes >> lane & 1;
            color = is_pointed ? ui->theme->on_chart
                               : word_color(diagram, &(FootprintWord){.level = word->level});
            Point end = {box_centre(cell_box(diagram, word->bin, 0)).x, diagram->bins.y - BIN_LABEL_HEIGHT};
            canvas_line(&ui->canvas, (Point){box_centre(box).x, box_bottom(box)}, end, is_pointed ? 2 : 1,
                        color_faded(color, is_pointed ? 1 : 0.6));
            wired_bin = word->bin;
        }
        canvas_round(&ui->canvas, box, 3, color);
        draw_label(ui, box, wired_bin == UINT32_MAX ? ui->theme->chart_muted : THEME_INK, ui_count(ui, lane));
    }
}

static void draw_words(const Diagram *diagram) {
    Ui *ui = diagram->scene->ui;
    const Footprint *footprint = &diagram->footprint;
    for (uint32_t bin = 0; bin < footprint->bin_count; bin++) {
        for (uint32_t level = 0; level < footprint->level_count; level++)
            canvas_fill(&ui->canvas, cell_box(diagram, bin, level),
                        footprint->is_banked ? ui->theme->masked
                                             : color_mix(ui->theme->chart, WASTE_COLOR, 0.8));
    }
    for (const FootprintWord *word = footprint->words; word < footprint->words + footprint->word_count;
         word++) {
        Box cell = cell_box(diagram, word->bin, word->level);
        EACH_LANE (byte, footprint->is_banked ? low_bits(FOOTPRINT_WORD_BYTES) : word->byte_mask)
            canvas_fill(&ui->canvas, box_column(cell, (double)byte, FOOTPRINT_WORD_BYTES),
                        word_color(diagram, word));
        draw_label(ui, cell, THEME_INK,
                   is_power_of_two(word->lanes) ? ui_count(ui, lowest_bit(word->lanes))
                                                : UI_FORMAT(ui, "×%u", count_bits(word->lanes)));
    }
}

// Sector numbers can be long, so only as many are written as have room.
static void draw_bin_labels(const Diagram *diagram) {
    Ui *ui = diagram->scene->ui;
    const Footprint *footprint = &diagram->footprint;
    const FootprintWord *word = footprint->words;
    float free_from = 0;
    for (uint32_t bin = 0; bin < footprint->bin_count; bin++) {
        while (!footprint->is_banked && word->bin < bin)
            word++;
        const char *text = UI_FORMAT(
            ui, "%u",
            footprint->is_banked ? bin
                                 : (uint32_t)(word->address / FOOTPRINT_WORD_BYTES / footprint->level_count));
        Point centre = {box_centre(cell_box(diagram, bin, 0)).x, diagram->bins.y - BIN_LABEL_HEIGHT / 2.0F};
        Box box = box_around(centre, ui_text_width(ui, FONT_CODE_SMALL, text) + 5, BIN_LABEL_HEIGHT);
        if (box.x < free_from)
            continue;
        draw_label(ui, box, ui->theme->on_chart, text);
        free_from = box_right(box);
    }
}

static void draw_row_labels(const Diagram *diagram) {
    Ui *ui = diagram->scene->ui;
    const Footprint *footprint = &diagram->footprint;
    Pen pen = pen_right(FONT_SMALL, ui->theme->chart_muted);
    float x = diagram->bins.x - LABEL_WIDTH - 4;
    ui_text(ui, (Box){diagram->lanes.x - LABEL_WIDTH - 4, diagram->lanes.y, LABEL_WIDTH, LANE_HEIGHT}, pen,
            "lane");
    ui_text(ui, (Box){x, diagram->bins.y - BIN_LABEL_HEIGHT, LABEL_WIDTH, BIN_LABEL_HEIGHT}, pen,
            footprint->is_banked ? "bank" : "sector");
    uint32_t stride = (uint32_t)axis_round_step(14.0 * footprint->level_count / fmaxf(diagram->bins.h, 1));
    for (uint32_t level = 0; level < footprint->level_count; level += stride) {
        Box row = box_row(diagram->bins, level, footprint->level_count);
        ui_text(ui, (Box){x, row.y, LABEL_WIDTH, row.h}, pen,
                footprint->is_banked ? UI_FORMAT(ui, "pass %u", level + 1)
                                     : UI_FORMAT(ui, "byte %u", level * FOOTPRINT_WORD_BYTES));
    }
}

static void draw_diagram(Diagram *diagram, Box box) {
    Ui *ui = diagram->scene->ui;
    const Footprint *footprint = &diagram->footprint;
    draw_figures(diagram, box_cut_top(&box, 54));
    draw_legend(diagram, box_cut_bottom(&box, 20));
    box_cut_bottom(&box, 6);
    canvas_round(&ui->canvas, box, 6, ui->theme->chart);
    box = box_inset(box, 10, 10);
    box_cut_left(&box, LABEL_WIDTH);
    float height = fminf((float)footprint->level_count * TALLEST_CELL,
                         box.h - LANE_HEIGHT - LEAST_WIRE_HEIGHT - BIN_LABEL_HEIGHT);
    box = box_around(box_centre(box), box.w, fminf(box.h, LANE_HEIGHT + MOST_WIRE_HEIGHT + height));
    diagram->lanes = box_cut_top(&box, LANE_HEIGHT);
    diagram->bins = box_around(box_centre(box_cut_bottom(&box, height)),
                               fminf(box.w, (float)footprint->bin_count * WIDEST_BIN), height);
    follow_pointer(diagram);
    draw_lanes(diagram);
    draw_words(diagram);
    draw_bin_labels(diagram);
    draw_row_labels(diagram);
}

// Lanes of one instruction may reach several regions; Tab goes through them.
static const ExcerptAccess *choose_region(Scene *scene, Box *box, const ExcerptAccess *first,
                                          uint32_t *chosen) {
    const Excerpt *excerpt = session_state(scene->session);
    bool is_texture = scene->subject->written.program->instrs[first->pc].op == OP_TEXTURE;
    const char *names[ISA_MAX_LANES];
    uint32_t count = 0;
    for (; count < ISA_MAX_LANES && first + count <= &LIST_LAST(excerpt->accesses) &&
           first[count].step == first->step;
         count++)
        names[count] = is_texture ? UI_FORMAT(scene->ui, "tap %u", count + 1)
                                  : excerpt->replay.regions[first[count].region].name;
    if (count < 2)
        return first;
    Box row = ui_heading(scene->ui, box, "The lanes reach");
    return first + scene_choose(scene, &row, names, count, chosen);
}

static void draw(Scene *scene, void *state, Box box) {
    code_draw_panel(scene, code_cut_side(scene, &box));
    box = ui_panel(scene->ui, box);
    if (!scene_has(scene, box, JOB_EXCERPT))
        return;
    const Excerpt *excerpt = session_state(scene->session);
    const ExcerptAccess *access = excerpt_access_near(excerpt, scene->session->step);
    if (!access) {
        ui_placeholder(scene->ui, box,
                       "The warp makes no memory access near this step. Press m to look for the next.");
        return;
    }
    access = choose_region(scene, &box, access, state);
    Diagram diagram = {.scene = scene,
                       .access = access,
                       .region = &excerpt->replay.regions[access->region],
                       .instr = &scene->subject->written.program->instrs[access->pc]};
    footprint_measure(&diagram.footprint, scene->subject->launch->gpu, diagram.instr, diagram.region, access);
    draw_title(&diagram, &box);
    if (access->mask)
        draw_diagram(&diagram, box);
    else
        ui_placeholder(scene->ui, box,
                       "No lane takes part: each is guarded off, or at fault. See the findings.");
}

const View access_view = {"Access", "Which lane touches which sector or bank, with waste and conflicts.",
                          sizeof(uint32_t), draw};
