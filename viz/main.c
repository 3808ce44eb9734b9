// simt-view. It exits with 0, or with 2 where it could not show what was asked for.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/version.h"
#include "viz/app/program.h"
#include "viz/app/window.h"

enum { EXIT_CANNOT_RUN = 2 };

static bool is_loaded(const App *app) {
    return app->session.subject;
}

static bool is_settled(const App *app) {
    double share;
    return !session_activity(&app->session, &share);
}

// The window answers from the start, and goes to what the options name as soon as that is known.
static bool run_window(Window *window, App *app, const Arguments *arguments, Error *error) {
    const Canvas *canvas = &app->ui.canvas;
    if (!window_run(window, app, is_loaded, error) ||
        (!app->wants_to_quit && !arguments_go_to_warp(arguments, &app->session, error)))
        return false;
    session_update(&app->session);
    if (arguments_name_details(arguments) &&
        (!window_run(window, app, is_settled, error) ||
         (!app->wants_to_quit &&
          !arguments_apply_details(arguments, app, canvas->width, canvas->height, error))))
        return false;
    return window_run(window, app, NULL, error);
}

static bool show_in_window(App *app, const Arguments *arguments, Error *error) {
    Window *window = window_open(arguments, error);
    if (!window)
        return false;
    bool is_shown = run_window(window, app, arguments, error);
    window_close(window);
    return is_shown;
}

static bool take_screenshot(App *app, const Arguments *arguments, Error *error) {
    const ViewOptions *options = &arguments->options;
    Session *session = &app->session;
    int width = arguments->width ? arguments->width : APP_WIDTH,
        height = arguments->height ? arguments->height : APP_HEIGHT;
    session_settle(session);
    if (!session->subject)
        return error_set(error, "%s", session->failures[JOB_SUBJECT]);
    if (!arguments_go_to_warp(arguments, session, error))
        return false;
    session_settle(session);
    return arguments_apply_details(arguments, app, width, height, error) &&
           app_save_picture(app, width, height, options->screenshot.text, error) &&
           (!options->transcript.text || app_save_transcript(app, options->transcript.text, error));
}

static bool show(const Arguments *arguments, Error *error) {
    if (!arguments->is_program && access(arguments->request.path, R_OK))
        return error_set_as(error, ERROR_SYSTEM, "cannot read %s: %m", arguments->request.path);
    if (arguments_ask_for_report(arguments))
        fputs("simt-view: note: reports, sweeps and saved files come from simt-run; their options do nothing "
              "here\n",
              stderr);
    App app;
    if (!app_open(&app, arguments->request, error))
        return false;
    app.ui.theme = arguments->theme;
    app.ui.transcribes = arguments->options.transcript.text;
    app_show(&app, arguments->view);
    bool is_done = arguments->options.screenshot.text ? take_screenshot(&app, arguments, error)
                                                      : show_in_window(&app, arguments, error);
    app_close(&app);
    return is_done;
}

static bool run(Arguments *arguments, Error *error) {
    Program program = {0};
    bool is_done =
        (!arguments->is_program || program_open(&program, arguments, error)) && show(arguments, error);
    program_close(&program);
    return is_done;
}

static bool answer(const ViewOptions *options, Error *error) {
    Text text = {0};
    if (options->help)
        arguments_format_help(&text);
    else
        text_format(&text, "simt-view %s\n", SIMT_VERSION);
    bool is_written = fputs(text_string(&text), stdout) != EOF && fflush(stdout) != EOF;
    text_release(&text);
    return is_written || error_set_as(error, ERROR_SYSTEM, "cannot write to standard output: %m");
}

int main(int argc, char **argv) {
    Arguments arguments;
    Error error;
    bool is_done = arguments_parse(&arguments, argv + (argc > 0), &error) &&
                   (arguments.options.help || arguments.options.version ? answer(&arguments.options, &error)
                                                                        : run(&arguments, &error));
    if (!is_done)
        fprintf(stderr, "simt-view: %s\n", error.message);
    arena_release(&arguments.arena);
    return is_done ? EXIT_SUCCESS : EXIT_CANNOT_RUN;
}
