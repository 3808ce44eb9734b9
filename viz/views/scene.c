#include "viz/views/scene.h"

#include <string.h>
#include <strings.h>

enum { USUAL_SIDE_WIDTH = 410, LEAST_SIDE_WIDTH = 300, USUAL_MAIN_WIDTH = 750, LEAST_MAIN_WIDTH = 600 };

Box scene_cut_side(Scene *scene, Box *box, float wanted_width) {
    Ui *ui = scene->ui;
    if (scene->drags_divider && ui->pointer.has_dragged)
        scene->side_share = fmaxf((box_right(*box) - ui->pointer.at.x - UI_GAP / 2.0F) / box->w, 0.01F);
    float width = scene->side_share > 0
                      ? fminf(scene->side_share * box->w, box->w - LEAST_MAIN_WIDTH)
                      : fminf(fmaxf(wanted_width, USUAL_SIDE_WIDTH), box->w - USUAL_MAIN_WIDTH - UI_GAP);
    Box side = box_cut_right(box, fmaxf(width, LEAST_SIDE_WIDTH)), divider = box_cut_right(box, UI_GAP);
    scene->drags_divider = ui->pointer.is_down && (scene->drags_divider || ui_holds(ui, divider));
    bool is_lit = scene->drags_divider || ui_hovers(ui, divider);
    canvas_round(&ui->canvas, box_around(box_centre(divider), 4, 36), 2,
                 is_lit ? scene->theme->accent : scene->theme->rule);
    ui_transcribe(ui, divider, "[divider]");
    ui_tip(ui, divider, "Drag to share out the width");
    return side;
}

void scene_apply_choice(Scene *scene, const char *const *names, uint32_t count, uint32_t *chosen) {
    SceneWishes *wishes = &scene->wishes;
    *chosen = (MIN(*chosen, count - 1) + count + (uint32_t)wishes->choice_step) % count;
    wishes->choice_step = 0;
    for (const char **wanted = wishes->choice_names; wanted < wishes->choice_names + SCENE_MAX_CHOICES;
         wanted++) {
        for (uint32_t i = 0; i < count && *wanted; i++) {
            if (strcasecmp(names[i], *wanted) == 0) {
                *chosen = i;
                *wanted = NULL;
            }
        }
    }
}

uint32_t scene_choose(Scene *scene, Box *row, const char *const *names, uint32_t count, uint32_t *chosen) {
    scene_apply_choice(scene, names, count, chosen);
    for (uint32_t i = 0; i < count; i++) {
        if (ui_button(scene->ui, row, names[i], i == *chosen, NULL))
            *chosen = i;
    }
    return *chosen;
}

double scene_zoom_factor(const Scene *scene) {
    return scene->wishes.fits ? 1e-30 : exp2(scene->wishes.zoom_steps);
}

void scene_steer(const Scene *scene, Axis *axis, double anchor) {
    const SceneWishes *wishes = &scene->wishes;
    if (scene_zoom_factor(scene) != 1) {
        axis_reveal(axis, anchor);
        axis_zoom(axis, scene_zoom_factor(scene), anchor);
    }
    axis_pan(axis, wishes->pan_screens * axis->span);
}

Rows scene_scroll(Scene *scene, Box box, Scroll *scroll, uint64_t count, float row_height, uint64_t follow) {
    scroll->first_row += scene->wishes.scroll_pages * floorf(box.h / row_height - 1);
    scene->wishes.scroll_pages = 0;
    return ui_scroll(scene->ui, box, scroll, count, row_height, follow);
}

bool scene_has(Scene *scene, Box box, JobKind kind) {
    const Session *session = scene->session;
    const void *results[JOB_COUNT] = {
        [JOB_SUBJECT] = session->subject,
        [JOB_SURVEY] = session->survey,
        [JOB_FINDINGS] = session_findings(session),
        [JOB_PROFILE] = session->profile,
        [JOB_TRACK] = session->track,
        [JOB_EXCERPT] = session->track ? session_state(session) : NULL,
    };
    if (results[kind])
        return true;
    const char *failure = session->failures[kind]
                              ? session->failures[kind]
                              : session->failures[kind >= JOB_TRACK ? JOB_TRACK : JOB_SURVEY];
    ui_placeholder(scene->ui, box, failure ? failure : UI_FORMAT(scene->ui, "%s…", job_activity(kind)));
    return false;
}

void scene_build_badge(Scene *scene, Box *row, const SubjectBuild *build) {
    const Gpu *gpu = scene->subject->launch->gpu;
    if (build->program == scene->subject->written.program)
        ui_badge(scene->ui, row, scene->theme->accent, "build as written",
                 "The build as written\nEvery branch and access of the source is there, unoptimised. "
                 "Stepping, lane use and checks come from it.");
    else
        ui_badge(scene->ui, row, scene->theme->warning,
                 UI_FORMAT(scene->ui, "optimised build on %s%s", gpu->name,
                           gpu->calibrated ? "" : ", uncalibrated"),
                 "The optimised build\nThe code as a GPU's compiler would leave it. Cycles, stalls, memory "
                 "traffic and occupancy come from it.");
}

Color scene_row_color(const Scene *scene, uint32_t row) {
    return theme_category(scene->subject->listing.rows.items[row].hue);
}

Color scene_finding_color(const Scene *scene, const Finding *finding) {
    return finding->is_warning ? scene->theme->warning : scene->theme->bad;
}

// Issuing is the brightest, and the waits for memory are the warm colours.
Color scene_stall_color(TimingStall reason) {
    switch (reason) {
    case TIMING_ISSUED: return 0xff8ff0c8;
    case TIMING_NOT_SELECTED: return 0xff5a6578;
    case TIMING_DEPENDENCY: return 0xff4477aa;
    case TIMING_PIPELINE: return 0xff66b8dd;
    case TIMING_GLOBAL_MEMORY: return 0xffb8583c;
    case TIMING_LOCAL_MEMORY: return 0xffd9b23f;
    case TIMING_TEXTURE: return 0xff999933;
    case TIMING_MEMORY_QUEUE: return 0xffee99aa;
    case TIMING_BARRIER: return 0xff7a5cb0;
    default: return 0xff9aa3b2;
    }
}

void scene_go_to_row(Scene *scene, WarpId warp, uint32_t row) {
    Session *session = scene->session;
    uint32_t from = warp_equals(warp, session->warp) ? session->step + 1 : 0;
    session_go(session, warp, (Destination){AT_MATCH, from, {.kind = SEARCH_ROW, .place = row}, 0});
}
