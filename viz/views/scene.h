// What every view draws with, and the pieces that several of them share.
#pragma once

#include "host/debug/session.h"
#include "viz/ui/axis.h"
#include "viz/ui/widgets.h"

enum { SCENE_MAX_CHOICES = 2 };

// What keys and options ask of the view that is drawn next.
typedef struct {
    double zoom_steps, pan_screens, scroll_pages;
    bool fits;
    int choice_step;
    const char *choice_names[SCENE_MAX_CHOICES]; // the view clears each that it has a choice for
} SceneWishes;

typedef struct {
    Ui *ui;
    Session *session;
    const Subject *subject;
    const Theme *theme;
    TrackStep now; // where session->track is not NULL; otherwise `instr` is NULL
    SceneWishes wishes;
    Scroll source_scroll;
    float side_share; // of the width, once the user has dragged the divider
    bool drags_divider;
} Scene;

// Cuts a side panel off the right: as wide as wanted within reason, or as the user has dragged it.
Box scene_cut_side(Scene *scene, Box *box, float wanted_width);
// A row of buttons of which one is on; Tab goes through them. Returns that one.
uint32_t scene_choose(Scene *scene, Box *row, const char *const *names, uint32_t count, uint32_t *chosen);
// The same choice by key and by option, without drawing any buttons.
void scene_apply_choice(Scene *scene, const char *const *names, uint32_t count, uint32_t *chosen);
// Applies the zoom and pan keys. Zooming keeps the anchor in view.
void scene_steer(const Scene *scene, Axis *axis, double anchor);
// What the zoom keys ask of a map.
double scene_zoom_factor(const Scene *scene);
// ui_scroll for a view's main list, which also takes the page keys.
Rows scene_scroll(Scene *scene, Box box, Scroll *scroll, uint64_t count, float row_height, uint64_t follow);

// Returns whether a job's result has come. If not, fills the box with its progress or its error.
bool scene_has(Scene *scene, Box box, JobKind kind);
// Says which build the figures beside it come from.
void scene_build_badge(Scene *scene, Box *row, const SubjectBuild *build);

Color scene_row_color(const Scene *scene, uint32_t row);
Color scene_finding_color(const Scene *scene, const Finding *finding);
Color scene_stall_color(TimingStall reason);
// "line 12", "line 12: x += y;", "work-group (3, 1)", "work-group 3, warp 0", "work-item 97", "0–3, 8"
const char *scene_line_name(Scene *scene, uint32_t row);
const char *scene_line_text(Scene *scene, uint32_t row);
// "in at from line 4, in sum from line 11"; empty for the kernel itself.
const char *scene_call_stack(Scene *scene, const IsaCall *call);
const char *scene_group_name(Scene *scene, uint64_t group);
const char *scene_warp_name(Scene *scene, WarpId warp);
const char *scene_item_name(Scene *scene, WarpId warp, uint32_t lane);
const char *scene_lane_list(Scene *scene, uint64_t mask);
const char *scene_instr_text(Scene *scene, const SubjectBuild *build, uint32_t pc);
const char *scene_capitalized(Scene *scene, const char *text);
// Goes to the next visit of a row in a warp, or else to the last.
void scene_go_to_row(Scene *scene, WarpId warp, uint32_t row);
