#include "viz/views/code.h"

#include <ctype.h>
#include <string.h>

#include "base/path.h"

enum { LONGEST_KEYWORD = 15, MARGINS_WIDTH = 66 };

static const char keywords[] =
    " if else for while do switch case default break continue return goto const void bool char short "
    "int long float double half uchar ushort uint ulong size_t unsigned struct typedef static inline "
    "volatile restrict kernel global local constant private shared device layout uniform buffer template ";

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

// CUDA and OpenCL put underscores around theirs.
static bool is_keyword(Ui *ui, const char *word, size_t length) {
    for (; length && *word == '_'; word++)
        length--;
    while (length && word[length - 1] == '_')
        length--;
    return length && length <= LONGEST_KEYWORD &&
           strstr(keywords, UI_FORMAT(ui, " %.*s ", (int)length, word));
}

// The length of the token that the text starts with.
static size_t scan_token(Scene *scene, const char *text, bool is_in_comment, Color *color) {
    *color = scene->theme->comment;
    if (is_in_comment || strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + (is_in_comment ? 0 : 2), "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    if (strncmp(text, "//", 2) == 0)
        return strlen(text);
    bool is_number = isdigit((unsigned char)*text), is_word = is_word_character(*text);
    size_t length = 1;
    while (text[length] && text[length] != '/' &&
           (is_word_character(text[length]) == is_word || (is_number && text[length] == '.')))
        length++;
    *color = is_number                                        ? scene->theme->number
             : is_word && is_keyword(scene->ui, text, length) ? scene->theme->keyword
                                                              : scene->theme->text;
    return length;
}

static void draw_highlighted(Scene *scene, Box box, Font font, const ListingRow *row) {
    Ui *ui = scene->ui;
    bool transcribes = ui->transcribes;
    ui_transcribe(ui, box, row->text + strspn(row->text, " "));
    ui->transcribes = false;
    const char *shown = ui_fit(ui, font, row->text, box.w);
    box.w += 1; // against rounding, now that all of it fits
    for (const char *text = shown; *text;) {
        Pen pen = pen_left(font, 0);
        size_t length = scan_token(scene, text, text == shown && row->starts_in_comment, &pen.color);
        ui_text_run(ui, &box, pen, UI_FORMAT(ui, "%.*s", (int)length, text), 0);
        text += length;
    }
    ui->transcribes = transcribes;
}

static void draw_gutter(Scene *scene, Box *box, uint32_t index) {
    Ui *ui = scene->ui;
    const Listing *listing = &scene->subject->listing;
    const ListingRow *row = &listing->rows.items[index];
    bool *breakpoint = &scene->session->breakpoints[index];
    Box gutter = box_cut_left(
        box, 22 + ui_text_width(ui, FONT_CODE_SMALL, UI_FORMAT(ui, "%02u", listing->rows.count)));
    box_cut_left(box, 8);
    if (row->has_code) {
        *breakpoint ^= ui_clicked(ui, gutter);
        ui_tip(ui, gutter, *breakpoint ? "Click to remove the breakpoint" : "Click to set a breakpoint");
    }
    bool is_offered = row->has_code && ui_hovers(ui, gutter);
    Box dot = box_cut_left(&gutter, 14);
    if (*breakpoint || is_offered)
        ui_icon(ui, box_centre(dot), 9, ICON_DOT, color_faded(scene->theme->bad, *breakpoint ? 1 : 0.4));
    if (*breakpoint)
        ui_transcribe(ui, dot,
                      UI_FORMAT(ui, "[breakpoint on %s %u]",
                                scene->subject->listing.is_machine_code ? "instruction" : "line",
                                row->number));
    if (row->has_code)
        canvas_round(&ui->canvas, box_inset(gutter, 0, 2), 3, scene_row_color(scene, index));
    ui_text(ui, box_inset(gutter, 3, 0),
            pen_right(FONT_CODE_SMALL, row->has_code ? THEME_INK : scene->theme->faint),
            UI_FORMAT(ui, "%u", row->number));
}

static const Finding *finding_on(const Scene *scene, uint32_t row) {
    const Findings *findings = session_findings(scene->session);
    const uint32_t *row_of_pc = scene->subject->written.row_of_pc;
    for (uint32_t i = 0; findings && i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        if (row_of_pc[finding->site.pc] == row ||
            (finding->kind == FINDING_RACE && finding->other.file && row_of_pc[finding->other.pc] == row))
            return finding;
    }
    return NULL;
}

static float width_in(const Scene *scene, Font font) {
    return MARGINS_WIDTH + ui_text_width(scene->ui, font, " ") * (float)scene->subject->listing.code_columns;
}

Font code_font(const Scene *scene, float panel_width) {
    return width_in(scene, FONT_CODE) <= panel_width + 1 ? FONT_CODE : FONT_CODE_SMALL;
}

void code_draw_row(Scene *scene, Box box, Font font, uint32_t index) {
    Ui *ui = scene->ui;
    const ListingRow *row = &scene->subject->listing.rows.items[index];
    if (row->is_heading) {
        ui_text(ui, box, pen_left(FONT_STRONG, scene->theme->muted), row->text);
        return;
    }
    if (scene->now.instr && scene->now.row == index)
        canvas_round(&ui->canvas, box, 4, scene->theme->selection);
    else if (row->has_code && ui_hovers(ui, box))
        canvas_round(&ui->canvas, box, 4, scene->theme->raised);
    draw_gutter(scene, &box, index);
    const Finding *finding = row->has_code ? finding_on(scene, index) : NULL;
    if (finding) {
        ui_tip(ui, box,
               UI_WORDS(ui, "%s\n%s", scene_capitalized(scene, finding_kind_names[finding->kind]),
                        finding->message));
        ui_badge(ui, &box, scene_finding_color(scene, finding), finding_kind_names[finding->kind], NULL);
    }
    draw_highlighted(scene, box, font, row);
    if (ui_text_width(ui, font, row->text) > box.w)
        ui_tip(ui, box,
               UI_FORMAT(ui, "%s\n%.400s", scene_capitalized(scene, scene_line_name(scene, index)),
                         row->text + strspn(row->text, " ")));
    if (row->has_code && ui_clicked(ui, box))
        scene_go_to_row(scene, scene->session->warp, index);
}

void code_draw_panel(Scene *scene, Box box) {
    Ui *ui = scene->ui;
    const Listing *listing = &scene->subject->listing;
    Font font = code_font(scene, box.w);
    box = ui_panel(ui, box);
    ui_heading(ui, &box, path_base_name(listing->rows.items[scene->now.row].file));
    box = box_inset(box, -8, 0);
    Rows rows = scene_scroll(scene, box, &scene->source_scroll, listing->rows.count, UI_ROW,
                             scene->now.instr ? scene->now.row : UI_NO_ROW);
    for (uint64_t row = rows.first; row < rows.end; row++)
        code_draw_row(scene, rows_box(&rows, row), font, (uint32_t)row);
}

Box code_cut_side(Scene *scene, Box *box) {
    return scene_cut_side(scene, box, width_in(scene, FONT_CODE));
}
