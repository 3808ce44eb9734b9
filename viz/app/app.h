// The viewer, apart from any window: keys and the pointer go in, and frames come out.
#pragma once

#include "viz/views/lane_chart.h"
#include "viz/views/view.h"

enum { APP_WIDTH = 1280, APP_HEIGHT = 720, APP_PROMPT_BYTES = 64 };

typedef enum { DIALOG_NONE, DIALOG_HELP, DIALOG_GO_TO } Dialog;

// The scrubber is in every frame and covers the whole track, so its columns are kept.
typedef struct {
    Arena arena;
    LaneColumns columns;
    uint64_t version; // of the session that they show
} Scrubber;

typedef struct {
    Ui ui;
    Session session;
    Scene scene;
    Scrubber scrubber;
    ViewId view;
    void *view_states[VIEW_COUNT];
    int size_steps; // by which the user has made the text larger or smaller

    bool is_playing;
    int speed;         // playing advances 2^speed instructions a second
    double owed_steps; // the fraction of a step that playing has accumulated

    Dialog dialog;
    char prompt[APP_PROMPT_BYTES];
    Error notice; // in the status line, until the next key or click
    bool wants_picture, wants_fullscreen, wants_to_quit;
} App;

// The app must not move. On an error there is nothing to close.
bool app_open(App *app, SubjectRequest request, Error *error);
void app_close(App *app);

void app_show(App *app, ViewId view);
// Plays on. Returns whether the step changed.
bool app_advance(App *app, double seconds);
// Updates the session. A replay gets a moment to finish, so that a small kernel never flickers.
void app_catch_up(App *app);
// Draws a frame of this many pixels into ui.canvas, acting on ui.pointer.
void app_draw(App *app, int width, int height);
// Draws without the pointer's marks, and writes that.
bool app_save_picture(App *app, int width, int height, const char *path, Error *error);
// Of the last frame, which ui.transcribes must have been set for.
bool app_save_transcript(const App *app, const char *path, Error *error);
