// The kernel's name, and the tabs.
#include <inttypes.h>

#include "base/path.h"
#include "viz/app/chrome.h"
#include "viz/app/commands.h"

enum { NAME_WIDTH = 330, COUNT_WIDTH = 24 };

static void draw_finding_count(App *app, Box *row) {
    Ui *ui = &app->ui;
    const Findings *findings = session_findings(&app->session);
    if (!findings || !findings->list.count)
        return;
    const char *count = ui_count(ui, findings->list.count);
    Box box = box_cut_left(row, ui_text_width(ui, FONT_SMALL, count) + 13);
    box = box_around(box_centre(box), box.w, 18);
    canvas_round(&ui->canvas, box, 9, findings_have_error(findings) ? ui->theme->bad : ui->theme->warning);
    ui_text(ui, box, pen_centre(FONT_SMALL, ui->theme->on_accent), count);
    if (ui_clicked(ui, box))
        app_show(app, VIEW_FINDINGS);
}

static void draw_name(App *app, Box box) {
    Ui *ui = &app->ui;
    const Session *session = &app->session;
    const Subject *subject = session->subject;
    ui_text_run(ui, &box, pen_left(FONT_TITLE, ui->theme->text),
                subject ? subject->step->signature->name : path_base_name(session->request.path), 10);
    if (!subject)
        return;
    uint64_t item_count = subject->group_count * exec_group_size(&subject->launch->grid);
    uint32_t launch_count = subject->launch_count;
    Box rest = box;
    if (launch_count > 1)
        ui_text_run(
            ui, &rest, pen_left(FONT_BODY, ui->theme->muted),
            UI_FORMAT(ui, "launch %" PRIu64 " of %" PRIu64, subject->launch_number, subject->last_number), 2);
    else
        ui_text(ui, rest, pen_left(FONT_BODY, ui->theme->muted), ui_counted(ui, item_count, "work-item"));
    ui_tip(ui, box,
           UI_FORMAT(ui, "%s\n%s of %s, in warps of %u, on %s%s", session->request.path,
                     ui_counted(ui, subject->group_count, "work-group"),
                     ui_counted(ui, exec_group_size(&subject->launch->grid), "work-item"), subject->warp_size,
                     subject->launch->gpu->name,
                     subject->launch->settings.l2 == LAUNCH_L2_WARM ? ", with warm caches" : ""));
    if (launch_count > 1 &&
        ui_icon_button(ui, box_cut_left(&rest, UI_CONTROL), ICON_FORWARD, "Next launch\nKey: n"))
        command_press(app, "n");
}

void chrome_draw_header(App *app, Box box) {
    Ui *ui = &app->ui;
    box = box_inset(box, UI_GAP + 4, 0);
    Box help = box_cut_right(&box, ui_button_width(ui, "? Keys"));
    if (ui_button(ui, &help, "? Keys", false, NULL))
        command_press(app, "?");
    if (ui_icon_button(ui, box_cut_right(&box, 30), ICON_THEME, "Light or dark\nKey: t"))
        command_press(app, "t");
    float tabs_width = COUNT_WIDTH;
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        tabs_width += ui_button_width(ui, views[view]->name) + 2;
    draw_name(app,
              box_cut_left(&box, fmaxf(fminf(NAME_WIDTH, box.w - tabs_width), (box.w - tabs_width) / 2)));
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        const char *key = (int)view < COMMAND_VIEW_KEYS ? UI_FORMAT(ui, "\nKey: %u", view + 1) : "";
        if (ui_button(ui, &box, views[view]->name, view == app->view,
                      UI_WORDS(ui, "%s\n%s%s", views[view]->name, views[view]->summary, key)))
            app_show(app, view);
    }
    draw_finding_count(app, &box);
}
