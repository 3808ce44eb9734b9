#include "viz/app/commands.h"

#include <string.h>

#include "host/debug/places.h"

enum { SLOWEST = 0, FASTEST = 20, SMALLEST_SIZE = -5, LARGEST_SIZE = 1 };

static void play(App *app, int direction) {
    (void)direction;
    app->is_playing = !app->is_playing;
    if (app->is_playing && app->session.step + 1 == app->session.track->step_count)
        session_go_to_step(&app->session, 0);
}

static void change_speed(App *app, int direction) {
    app->speed = MIN(MAX(app->speed + direction, SLOWEST), FASTEST);
}

static void stop_at(App *app, int64_t step) {
    app->is_playing = false;
    session_go_to_step(&app->session, step);
}

static void step_instruction(App *app, int direction) {
    stop_at(app, (int64_t)app->session.step + direction);
}

static void go_to_end(App *app, int direction) {
    stop_at(app, direction > 0 ? INT64_MAX : 0);
}

// Goes to the next match. If there is none, it says so by the name given, or without one goes to the end.
static void seek(App *app, SearchKind kind, int direction, const char *name) {
    Session *session = &app->session;
    uint32_t step = search_next(session->track, (Search){.kind = kind, .breakpoints = session->breakpoints},
                                session->step, direction);
    if (step != SEARCH_NOTHING)
        stop_at(app, step);
    else if (name)
        error_set(&app->notice, "This warp has no %s %s.", direction > 0 ? "later" : "earlier", name);
    else
        go_to_end(app, direction);
}

static void step_line(App *app, int direction) {
    seek(app, SEARCH_LINE, direction, NULL);
}

static void seek_split(App *app, int direction) {
    seek(app, SEARCH_SPLIT, direction, "split");
}

static void seek_reconvergence(App *app, int direction) {
    seek(app, SEARCH_RECONVERGENCE, direction, "reconvergence");
}

static void seek_barrier(App *app, int direction) {
    seek(app, SEARCH_BARRIER, direction, "barrier");
}

static void seek_access(App *app, int direction) {
    seek(app, SEARCH_ACCESS, direction, "memory access");
}

static void seek_breakpoint(App *app, int direction) {
    seek(app, SEARCH_BREAKPOINT, direction, NULL);
}

static void toggle_breakpoint(App *app, int direction) {
    (void)direction;
    app->session.breakpoints[track_step(app->session.track, app->session.step).row] ^= true;
}

static uint64_t wrap(uint64_t index, int direction, uint64_t count) {
    return (index + count + (uint64_t)direction) % count;
}

// The step stays, so that one moment can be compared across warps.
static void select_warp(App *app, WarpId warp) {
    session_go(&app->session, warp, (Destination){.kind = AT_STEP, .step = app->session.step});
}

static void change_warp(App *app, int direction) {
    const Session *session = &app->session;
    if (!session->subject)
        return;
    uint64_t per_group = session->subject->warps_per_group;
    uint64_t index = wrap(session->warp.group * per_group + session->warp.index, direction,
                          session->subject->group_count * per_group);
    select_warp(app, (WarpId){index / per_group, (uint32_t)(index % per_group)});
}

static void change_group(App *app, int direction) {
    const Session *session = &app->session;
    if (session->subject)
        select_warp(app, (WarpId){wrap(session->warp.group, direction, session->subject->group_count),
                                  session->warp.index});
}

// Past the last lane comes none, which is SESSION_NO_LANE.
static void change_lane(App *app, int direction) {
    Session *session = &app->session;
    uint32_t count = count_bits(session->track->lanes);
    session->lane = (uint32_t)wrap(MIN(session->lane + 1, count), direction, count + 1) - 1;
}

static void select_most_divergent(App *app, int direction) {
    (void)direction;
    if (app->session.survey)
        session_go(&app->session, app->session.survey->most_divergent, (Destination){0});
}

static void change_finding(App *app, int direction) {
    Session *session = &app->session;
    const Findings *findings = session_findings(session);
    if (findings && findings->list.count)
        session_go_to_finding(
            session,
            session->finding ? (uint32_t)wrap(session->finding - 1, direction, findings->list.count) : 0,
            false);
    else
        error_set(&app->notice, "There are no findings%s.", findings ? "" : " yet");
}

static void change_side(App *app, int direction) {
    Session *session = &app->session;
    if (!session->finding)
        change_finding(app, direction);
    if (session->finding)
        session_go_to_finding(session, session->finding - 1, !session->is_at_other_side);
}

static void change_launch(App *app, int direction) {
    Session *session = &app->session;
    if (session->subject && session->subject->launch_count > 1)
        session_reload(session, (uint32_t)wrap(session->request.launch_index, direction,
                                               session->subject->launch_count));
}

static void ask_for_item(App *app, int direction) {
    (void)direction;
    app->dialog = app->session.subject ? DIALOG_GO_TO : DIALOG_NONE;
    app->prompt[0] = '\0';
}

static void reload(App *app, int direction) {
    (void)direction;
    session_reload(&app->session, app->session.request.launch_index);
}

static void change_choice(App *app, int direction) {
    app->scene.wishes.choice_step += direction;
}

static void zoom(App *app, int direction) {
    app->scene.wishes.zoom_steps += direction;
}

static void fit(App *app, int direction) {
    (void)direction;
    app->scene.wishes.fits = true;
}

static void pan(App *app, int direction) {
    app->scene.wishes.pan_screens += 0.25 * direction;
}

static void scroll(App *app, int direction) {
    app->scene.wishes.scroll_pages += direction;
}

static void change_size(App *app, int direction) {
    app->size_steps = MIN(MAX(app->size_steps + direction, SMALLEST_SIZE), LARGEST_SIZE);
}

static void change_theme(App *app, int direction) {
    (void)direction;
    app->ui.theme = app->ui.theme == &theme_dark ? &theme_light : &theme_dark;
}

static void toggle_fullscreen(App *app, int direction) {
    (void)direction;
    app->wants_fullscreen = !app->wants_fullscreen;
}

static void save_picture(App *app, int direction) {
    (void)direction;
    app->wants_picture = true;
}

static void show_help(App *app, int direction) {
    (void)direction;
    app->dialog = DIALOG_HELP;
}

static void quit(App *app, int direction) {
    (void)direction;
    app->wants_to_quit = true;
}

const char *const command_section_names[COMMAND_SECTION_COUNT] = {"Time", "Place", "View"};

const Command commands[] = {
    {{"Space"}, "Play or pause", play, COMMAND_MOMENT, true},
    {{"]", "["}, "Faster, slower", change_speed, COMMAND_MOMENT, false},
    {{"Right", "Left"}, "Step by instruction", step_instruction, COMMAND_MOMENT, true},
    {{"Down", "Up"}, "Step by source line", step_line, COMMAND_MOMENT, true},
    {{"End", "Home"}, "Last or first step", go_to_end, COMMAND_MOMENT, true},
    {{"d", "D"}, "Next or previous divergence", seek_split, COMMAND_MOMENT, true},
    {{"r", "R"}, "Next or previous reconvergence", seek_reconvergence, COMMAND_MOMENT, true},
    {{"b", "B"}, "Next or previous barrier", seek_barrier, COMMAND_MOMENT, true},
    {{"m", "M"}, "Next or previous access", seek_access, COMMAND_MOMENT, true},
    {{"c", "C"}, "Run on or back to a breakpoint", seek_breakpoint, COMMAND_MOMENT, true},
    {{"x"}, "Breakpoint on the current line", toggle_breakpoint, COMMAND_MOMENT, true},

    {{"w", "W"}, "Next or previous warp", change_warp, COMMAND_PLACE, false},
    {{"g", "G"}, "Next or previous work-group", change_group, COMMAND_PLACE, false},
    {{"l", "L"}, "Mark a lane", change_lane, COMMAND_PLACE, true},
    {{"j"}, "Jump to a work-item by its id", ask_for_item, COMMAND_PLACE, false},
    {{"v"}, "The most divergent warp", select_most_divergent, COMMAND_PLACE, false},
    {{"f", "F"}, "Next or previous finding", change_finding, COMMAND_PLACE, false},
    {{"o"}, "The other side of a race", change_side, COMMAND_PLACE, false},
    {{"n", "N"}, "Next or previous launch of a file", change_launch, COMMAND_PLACE, false},
    {{"F5"}, "Run again, as saving the file does", reload, COMMAND_PLACE, false},
    {{"?"}, "This help", show_help, COMMAND_PLACE, false},
    {{"q"}, "Quit", quit, COMMAND_PLACE, false},

    {{"Tab", "Shift+Tab"}, "The view's own choice", change_choice, COMMAND_VIEW, false},
    {{"+", "-"}, "Zoom", zoom, COMMAND_VIEW, false},
    {{"0"}, "Zoom out fully", fit, COMMAND_VIEW, false},
    {{"Shift+Right", "Shift+Left"}, "Pan", pan, COMMAND_VIEW, false},
    {{"PageDown", "PageUp"}, "Scroll", scroll, COMMAND_VIEW, false},
    {{"Ctrl++", "Ctrl+-"}, "Size of the text", change_size, COMMAND_VIEW, false},
    {{"t"}, "Light or dark", change_theme, COMMAND_VIEW, false},
    {{"F11"}, "Full screen", toggle_fullscreen, COMMAND_VIEW, false},
    {{"s"}, "Save a PNG picture", save_picture, COMMAND_VIEW, false},
};
const size_t command_count = COUNT_OF(commands);

static void go_to_typed_item(App *app) {
    Session *session = &app->session;
    WarpId warp;
    if (!places_parse_item(session->subject, app->prompt, &warp, &session->lane, &app->notice))
        return;
    session_go(session, warp, (Destination){0});
    app->dialog = DIALOG_NONE;
}

static void press_in_dialog(App *app, const char *key) {
    size_t length = strlen(app->prompt);
    if (app->dialog == DIALOG_HELP || strcmp(key, "Escape") == 0)
        app->dialog = DIALOG_NONE;
    else if (strcmp(key, "Return") == 0)
        go_to_typed_item(app);
    else if (strcmp(key, "Backspace") == 0 && length)
        app->prompt[length - 1] = '\0';
    else if (strlen(key) == 1 && length + 1 < sizeof app->prompt)
        memcpy(app->prompt + length, key, 2);
}

void command_press(App *app, const char *key) {
    app->notice.message[0] = '\0';
    if (app->dialog != DIALOG_NONE) {
        press_in_dialog(app, key);
        return;
    }
    if (key[0] >= '1' && key[0] < '1' + COMMAND_VIEW_KEYS)
        app_show(app, (ViewId)(key[0] - '1'));
    for (const Command *command = commands; command < commands + command_count; command++) {
        for (int way = 0; way < 2; way++) {
            if (command->keys[way] && strcmp(command->keys[way], key) == 0 &&
                (app->session.track || !command->needs_track))
                command->run(app, way ? -1 : 1);
        }
    }
}
