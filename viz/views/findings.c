// What is wrong with the kernel, and what it and its compiler printed. A click goes to the fault.
#include <string.h>

#include "viz/views/code.h"
#include "viz/views/view.h"

enum {
    CARD_HEIGHT = 52,
    SIDE_HEIGHT = 82,
    DETAILS_HEIGHT = 248,
    LIST_MARGINS = 52,
    OUTPUT_HEIGHT = 150,
    MOST_OUTPUT_LINES = 10000
};

typedef struct {
    Scroll scroll, output_scroll;
} State;

static uint32_t row_of_site(const Scene *scene, const FindingSite *site) {
    return scene->subject->written.row_of_pc[site->pc];
}

static void draw_card(Scene *scene, Box box, const Finding *finding, uint32_t index) {
    Ui *ui = scene->ui;
    bool is_selected = index + 1 == MAX(scene->session->finding, 1);
    box = box_inset(box, 0, 2);
    if (is_selected || ui_hovers(ui, box))
        canvas_round(&ui->canvas, box, 6, is_selected ? scene->theme->selection : scene->theme->raised);
    if (ui_clicked(ui, box))
        session_go_to_finding(scene->session, index, false);
    box = box_inset(box, 8, 4);
    Box title = box_cut_top(&box, 21);
    ui_text_run(
        ui, &title, pen_left(FONT_STRONG, scene_finding_color(scene, finding)),
        UI_FORMAT(ui, "%s: %s", finding->is_warning ? "Warning" : "Error", finding_kind_names[finding->kind]),
        10);
    ui_text_run(ui, &title, pen_left(FONT_BODY, scene->theme->text),
                scene_line_name(scene, row_of_site(scene, &finding->site)), 10);
    const char *times = ui_counted(ui, finding->count, "time");
    ui_text(ui, box_cut_right(&title, ui_text_width(ui, FONT_SMALL, times) + 8),
            pen_right(FONT_SMALL, scene->theme->muted), times);
    ui_text(ui, title, pen_left(FONT_BODY, scene->theme->muted), scene_call_stack(scene, finding->site.call));
    ui_text(ui, box, pen_left(FONT_BODY, scene->theme->muted), UI_WORDS(ui, "%s", finding->message));
}

static void draw_side(Scene *scene, Box box, const Finding *finding, uint32_t index, bool is_other) {
    Ui *ui = scene->ui;
    Session *session = scene->session;
    const FindingSite *site = is_other ? &finding->other : &finding->site;
    WarpId warp = {site->group, site->warp};
    bool is_here = scene->now.instr && scene->now.pc == site->pc && warp_equals(session->warp, warp) &&
                   session->lane == site->lane;
    canvas_round(&ui->canvas, box, 6, is_here ? scene->theme->selection : scene->theme->raised);
    if (is_here || ui_hovers(ui, box))
        canvas_outline(&ui->canvas, box, 6, 1, scene->theme->accent);
    if (ui_clicked(ui, box))
        session_go_to_finding(session, index, is_other);
    box = box_inset(box, 10, 4);
    Box title = box_cut_top(&box, 20);
    ui_text(ui, box_cut_right(&title, 80), pen_right(FONT_SMALL, scene->theme->accent),
            is_here ? "you are here" : "go there");
    ui_text(ui, title, pen_left(FONT_STRONG, scene->theme->text),
            UI_FORMAT(ui, "%s: %s",
                      !is_other                       ? "Where"
                      : finding->kind == FINDING_RACE ? "The other side"
                                                      : "Related",
                      scene_item_name(scene, warp, site->lane)));
    ui_text(ui, box_cut_top(&box, 18), pen_left(FONT_BODY, scene->theme->muted),
            UI_FORMAT(ui, "%s, lane %u", scene_warp_name(scene, warp), site->lane));
    ui_text(ui, box_cut_top(&box, 18), pen_left(FONT_CODE, scene->theme->text),
            scene_line_text(scene, row_of_site(scene, site)));
    const char *stack = scene_call_stack(scene, site->call);
    ui_text(ui, box, pen_left(FONT_BODY, scene->theme->muted), stack);
    if (*stack)
        ui_tip(ui, box, stack);
}

static void draw_details(Scene *scene, Box box, const Finding *finding, uint32_t index) {
    Ui *ui = scene->ui;
    box_cut_bottom(&box, SIDE_HEIGHT + UI_GAP);
    ui_text(ui, box_cut_top(&box, 30), pen_left(FONT_TITLE, scene_finding_color(scene, finding)),
            UI_FORMAT(ui, "%s on %s", scene_capitalized(scene, finding_kind_names[finding->kind]),
                      scene_line_name(scene, row_of_site(scene, &finding->site))));
    ui_paragraph(ui, &box, pen_left(FONT_BODY, scene->theme->text),
                 scene_capitalized(scene, UI_WORDS(ui, "%s.", finding->message)));
    if (finding->other.file && finding->other_note)
        ui_paragraph(ui, &box, pen_left(FONT_BODY, scene->theme->text),
                     scene_capitalized(scene, UI_WORDS(ui, "%s.", finding->other_note)));
    box_cut_top(&box, 8);
    ui_paragraph(ui, &box, pen_left(FONT_BODY, scene->theme->muted),
                 UI_WORDS(ui, "%s", finding->advice ? finding->advice : ""));
    Box sides = {box.x, box.y + UI_GAP, box.w, SIDE_HEIGHT};
    if (finding->other.file) {
        draw_side(scene, box_cut_right(&sides, (sides.w - UI_GAP) / 2), finding, index, true);
        box_cut_right(&sides, UI_GAP);
    }
    draw_side(scene, sides, finding, index, false);
}

static void draw_findings(Scene *scene, State *state, Box box) {
    Ui *ui = scene->ui;
    const Findings *findings = session_findings(scene->session);
    uint32_t count = findings ? findings->list.count : 0, selected = MAX(scene->session->finding, 1) - 1;
    if (count) {
        float height = fmaxf(box.h - LIST_MARGINS - UI_GAP - (float)count * CARD_HEIGHT,
                             fminf(DETAILS_HEIGHT, box.h / 2));
        draw_details(scene, ui_panel(ui, box_cut_bottom(&box, height)), &findings->list.items[selected],
                     selected);
        box_cut_bottom(&box, UI_GAP);
    }
    box = ui_panel(ui, box);
    Box heading = ui_heading(ui, &box, count ? ui_counted(ui, count, "finding") : "Findings");
    scene_build_badge(scene, &heading, &scene->subject->written);
    if (!scene_has(scene, box, JOB_FINDINGS) || !findings)
        return;
    if (!count)
        ui_placeholder(ui, box,
                       scene->subject->launch->settings.no_check
                           ? "No access was out of bounds. The other checks are off."
                           : "The checks found nothing wrong in this launch.");
    Rows rows = scene_scroll(scene, box_inset(box, -8, 0), &state->scroll, count, CARD_HEIGHT, selected);
    for (uint32_t i = (uint32_t)rows.first; i < rows.end; i++)
        draw_card(scene, rows_box(&rows, i), &findings->list.items[i], i);
}

typedef LIST(const char *) Lines;

static void add_lines(Ui *ui, Lines *lines, const char *text) {
    for (const char *end; text && *text && lines->count < MOST_OUTPUT_LINES; text = end + (*end != '\0')) {
        end = strchrnul(text, '\n');
        LIST_PUSH(&ui->frame, *lines, text);
    }
}

// Takes room from the bottom only if there is any.
static void draw_output(Scene *scene, State *state, Box *box) {
    Ui *ui = scene->ui;
    Lines lines = {0};
    add_lines(ui, &lines, scene->subject->step->source->log);
    LIST_EACH (warning, scene->subject->plan->warnings)
        add_lines(ui, &lines, *warning);
    if (scene->session->survey)
        add_lines(ui, &lines, text_string(&scene->session->survey->result.printed));
    if (!lines.count)
        return;
    Box inside = ui_panel(ui, box_cut_bottom(box, OUTPUT_HEIGHT));
    box_cut_bottom(box, UI_GAP);
    ui_heading(ui, &inside,
               lines.count < MOST_OUTPUT_LINES ? "Warnings and printf"
                                               : "The first lines of warnings and printf");
    Rows rows = ui_scroll(ui, inside, &state->output_scroll, lines.count, UI_ROW, UI_NO_ROW);
    for (uint64_t i = rows.first; i < rows.end; i++)
        ui_text(ui, rows_box(&rows, i), pen_left(FONT_CODE, scene->theme->text),
                UI_FORMAT(ui, "%.*s", (int)strcspn(lines.items[i], "\n"), lines.items[i]));
}

static void draw(Scene *scene, void *state, Box box) {
    Box side = code_cut_side(scene, &box);
    draw_output(scene, state, &box);
    draw_findings(scene, state, box);
    code_draw_panel(scene, side);
}

const View findings_view = {"Findings",
                            "Races and other faults. A click goes to the warp, lane and instruction.",
                            sizeof(State), draw};
