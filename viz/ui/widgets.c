#include "viz/ui/widgets.h"

#include <string.h>

#include "base/bits.h"

enum { BUTTON_PADDING = 10, SCROLL_BAR = 10, ROWS_PER_NOTCH = 3, SHORTEST_THUMB = 24 };

Box ui_panel(Ui *ui, Box box) {
    canvas_round(&ui->canvas, box, 8, ui->theme->panel);
    return box_inset(box, UI_PADDING, UI_GAP);
}

Box ui_heading(Ui *ui, Box *box, const char *text) {
    Box row = box_cut_top(box, UI_CONTROL);
    box_cut_top(box, 4);
    ui_text_run(ui, &row, pen_left(FONT_STRONG, ui->theme->text), text, UI_GAP);
    return row;
}

void ui_placeholder(Ui *ui, Box box, const char *text) {
    float width = fminf(box.w, 520);
    Box middle = box_around(box_centre(box), width, ui_paragraph_height(ui, width, FONT_BODY, text) + 1);
    ui_paragraph(ui, &middle, pen_centre(FONT_BODY, ui->theme->muted), text);
}

void ui_badge(Ui *ui, Box *row, Color color, const char *text, const char *tip) {
    Box box = box_cut_right(row, ui_text_width(ui, FONT_SMALL, text) + 18);
    box = box_around(box_centre(box), box.w, fminf(box.h - 2, 20));
    box_cut_right(row, 6);
    canvas_round(&ui->canvas, box, 10, color_faded(color, 0.15));
    ui_text(ui, box, pen_centre(FONT_SMALL, color), text);
    if (tip)
        ui_tip(ui, box, tip);
}

void ui_figure(Ui *ui, Box *row, Color color, const char *figure, const char *caption) {
    float width = fmaxf(ui_text_width(ui, FONT_FIGURE, figure), ui_text_width(ui, FONT_SMALL, caption));
    Box box = box_cut_left(row, width + 32);
    ui_text(ui, box_cut_top(&box, 30), pen_left(FONT_FIGURE, color), figure);
    ui_text(ui, box_cut_top(&box, 16), pen_left(FONT_SMALL, ui->theme->muted), caption);
}

void ui_bar(Ui *ui, Box box, double share, Color color) {
    canvas_round(&ui->canvas, box, 2, ui->theme->raised);
    canvas_round(&ui->canvas, box_share(box, share), 2, color);
}

void ui_legend(Ui *ui, Box *row, Icon icon, Color color, const char *text) {
    Point centre = box_centre(box_cut_left(row, 11));
    ui_icon(ui, centre, 10, icon, color);
    if (icon == ICON_SQUARE) // outlined, or a swatch in the panel's colour would be invisible
        canvas_outline(&ui->canvas, box_around(centre, 10, 10), 2, 1, color_faded(ui->theme->text, 0.25));
    box_cut_left(row, 5);
    ui_text_run(ui, row, pen_left(FONT_SMALL, ui->theme->muted), text, 14);
}

void ui_heat_legend(Ui *ui, Box *row, const char *low, const char *high) {
    enum { STEPS = 60 };
    Pen pen = pen_left(FONT_SMALL, ui->theme->muted);
    ui_text_run(ui, row, pen, low, 6);
    Box ramp = box_cut_left(row, 120);
    ramp = box_around(box_centre(ramp), ramp.w, 10);
    for (int i = 0; i < STEPS; i++)
        canvas_fill(&ui->canvas, box_column(ramp, i, STEPS), theme_heat(i / (STEPS - 1.0)));
    box_cut_left(row, 6);
    ui_text_run(ui, row, pen, high, 18);
}

float ui_button_width(Ui *ui, const char *text) {
    return ui_text_width(ui, FONT_BODY, text) + 2 * BUTTON_PADDING;
}

bool ui_button(Ui *ui, Box *row, const char *text, bool is_on, const char *tip) {
    const Theme *theme = ui->theme;
    Box box = box_cut_left(row, ui_button_width(ui, text));
    box = box_around(box_centre(box), box.w, UI_CONTROL);
    box_cut_left(row, 2);
    if (is_on || ui_hovers(ui, box))
        canvas_round(&ui->canvas, box, 6, is_on ? theme->selection : theme->raised);
    ui_text(ui, box_inset(box, 2, 0), pen_centre(FONT_BODY, is_on ? theme->text : theme->muted), text);
    if (tip)
        ui_tip(ui, box, tip);
    return ui_clicked(ui, box);
}

bool ui_icon_button(Ui *ui, Box box, Icon icon, const char *tip) {
    box = box_around(box_centre(box), box.w, UI_CONTROL);
    if (ui_hovers(ui, box))
        canvas_round(&ui->canvas, box, 6, ui->theme->raised);
    ui_icon(ui, box_centre(box), 12, icon, ui->theme->text);
    ui_transcribe(ui, box, UI_FORMAT(ui, "[%.*s]", (int)strcspn(tip, "\n"), tip));
    ui_tip(ui, box, tip);
    return ui_clicked(ui, box);
}

static void bring_into_view(Scroll *scroll, uint64_t row, double visible) {
    double margin = fmin(2, floor(visible / 4));
    if ((row + 1 != scroll->followed || visible != scroll->visible_rows) &&
        ((double)row < scroll->first_row + margin || (double)row >= scroll->first_row + visible - margin))
        scroll->first_row = (double)row - floor(visible / 2);
    scroll->followed = row + 1;
    scroll->visible_rows = visible;
}

Rows ui_scroll(Ui *ui, Box box, Scroll *scroll, uint64_t count, float row_height, uint64_t follow) {
    double visible = fmax(floorf(box.h / row_height + 0.01F), 1), hidden = fmax((double)count - visible, 0);
    if (follow != UI_NO_ROW)
        bring_into_view(scroll, follow, visible);
    if (ui_hovers(ui, box))
        scroll->first_row -= ui->pointer.wheel.y * ROWS_PER_NOTCH;
    Box bar = box_cut_right(&box, hidden > 0 ? SCROLL_BAR : 0);
    float thumb = fmaxf(bar.h * (float)(visible / (visible + hidden)), SHORTEST_THUMB);
    if (ui_holds(ui, bar))
        scroll->first_row = hidden * (ui->pointer.at.y - bar.y - thumb / 2) / fmaxf(bar.h - thumb, 1);
    scroll->first_row = fmax(fmin(scroll->first_row, hidden), 0);
    if (hidden > 0) {
        float y = bar.y + (bar.h - thumb) * (float)(scroll->first_row / hidden);
        canvas_round(&ui->canvas, (Box){bar.x + 5, y, 5, thumb}, 3,
                     ui_hovers(ui, bar) ? ui->theme->faint : ui->theme->rule);
    }
    uint64_t first = (uint64_t)round(scroll->first_row);
    return (Rows){box, first, MIN(first + (uint64_t)visible, count), row_height};
}
