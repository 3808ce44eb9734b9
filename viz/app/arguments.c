#include "viz/app/arguments.h"

#include <string.h>
#include <strings.h>

#include "host/debug/places.h"
#include "host/launch/data/scalar.h"
#include "host/launch/options/whole_program.h"

enum { LEAST_WIDTH = APP_WIDTH / 2, LEAST_HEIGHT = APP_HEIGHT / 2, MOST_PIXELS_ACROSS = 8192 };

#define TEXT_OPTION(field, ...) \
    { .name = #field, .kind = OPTION_TEXT, .offset = offsetof(ViewOptions, field), __VA_ARGS__ }
#define NUMBER_OPTION(field, ...)                                                                         \
    {                                                                                                     \
        .name = #field, .kind = OPTION_NUMBER, .offset = offsetof(ViewOptions, field), .value_name = "N", \
        .least = 1, .most = UINT32_MAX, __VA_ARGS__                                                       \
    }

static const Option view_options[] = {
    TEXT_OPTION(screenshot, .value_name = "FILE.png",
                .help = "draw with no display, write the picture, and exit", .heading = "The picture"),
    TEXT_OPTION(size, .value_name = "WxH",
                .help = "of the picture or the window, in pixels; default 1280x720"),
    TEXT_OPTION(theme, .value_name = "NAME", .help = "dark, the default, or light"),
    TEXT_OPTION(transcript, .value_name = "FILE",
                .help = "keep the text on the screen, with its places, in a file"),
    TEXT_OPTION(
        show, .value_name = "VIEW[:CHOICE]", .heading = "What it opens on",
        .help =
            "one of the views below. A choice is a button's label, as in\ngrid:cycles or memory:out:after"),
    NUMBER_OPTION(launch, .help = "the Nth launch of a launch file or a program; default the first"),
    TEXT_OPTION(capture, .value_name = "LAUNCHES",
                .help =
                    "those of a program that can be shown, as for simt-run; default " PROGRAM_USUAL_CAPTURE),
    TEXT_OPTION(group, .value_name = "X[,Y[,Z]]",
                .help = "a work-group, in place of that of the most divergent warp"),
    TEXT_OPTION(warp, .value_name = "N", .help = "a warp of that group, or of the first; they count from 0"),
    TEXT_OPTION(item, .value_name = "X[,Y[,Z]]",
                .help = "the warp and the lane of the work-item with this global id"),
    TEXT_OPTION(at, .value_name = "MOMENT", .help = places_moment_help),
    NUMBER_OPTION(zoom, .help = "magnify the view's chart N times"),
    {"help", OPTION_FLAG, offsetof(ViewOptions, help), NULL, .help = "print this", .heading = "Information"},
    {"version", OPTION_FLAG, offsetof(ViewOptions, version), NULL, .help = "print the version"},
};

static OptionTable view_option_table(ViewOptions *options) {
    return (OptionTable){view_options, COUNT_OF(view_options), options};
}

void arguments_format_help(Text *text) {
    text_format(text, "usage: simt-view FILE [--kernel NAME] --global X[,Y[,Z]] --arg VALUE... [OPTION...]\n"
                      "       simt-view LAUNCH_FILE [OPTION...]\n"
                      "       simt-view [OPTION...] MAIN.cu [SOURCE...] [-- ARG...]\n"
                      "       simt-view [OPTION...] -- PROGRAM [ARG...]\n\n"
                      "Shows a kernel's warps diverge, wait and collide, and steps through them.\n"
                      "It takes what simt-run takes. In the window, ? lists the keys.\n\n"
                      "  simt-view saxpy.cl --global 1024 --arg 2.5 --arg 'float[1024]=iota' --arg @y.npy\n");
    option_format_help(text, (OptionTable[]){view_option_table(NULL), launch_option_table(NULL)}, 2);
    text_format(text, "\nViews\n");
    for (ViewId view = 0; view < VIEW_COUNT; view++)
        text_format(text, "  %-12s%s\n", views[view]->name, views[view]->summary);
    text_format(text, "%s\nExit status: 0 it was shown, 2 it could not be.\n", launch_value_help);
}

static bool parse_size(Arguments *arguments, const char *text, Error *error) {
    char *width = arena_string(&arguments->arena, text), *height = strpbrk(width, "xX");
    uint64_t sizes[2];
    if (height)
        *height++ = '\0';
    if (!height || !scalar_parse_count(width, &sizes[0]) || !scalar_parse_count(height, &sizes[1]))
        return error_set(error, "expected a width and a height, such as 1920x1080");
    if (sizes[0] < LEAST_WIDTH || sizes[1] < LEAST_HEIGHT || MAX(sizes[0], sizes[1]) > MOST_PIXELS_ACROSS)
        return error_set(error, "the size must be from %dx%d to %dx%d", LEAST_WIDTH, LEAST_HEIGHT,
                         MOST_PIXELS_ACROSS, MOST_PIXELS_ACROSS);
    arguments->width = (int)sizes[0];
    arguments->height = (int)sizes[1];
    return true;
}

static bool parse_theme(Arguments *arguments, const char *text, Error *error) {
    arguments->theme = strcasecmp(text, theme_light.name) == 0 ? &theme_light : &theme_dark;
    return strcasecmp(text, arguments->theme->name) == 0 || error_set(error, "the themes are dark and light");
}

static bool parse_show(Arguments *arguments, const char *text, Error *error) {
    char *rest = arena_string(&arguments->arena, text);
    const char *name = strsep(&rest, ":");
    for (int i = 0; i < SCENE_MAX_CHOICES; i++)
        arguments->choice_names[i] = strsep(&rest, i + 1 < SCENE_MAX_CHOICES ? ":" : "");
    error_set(error, "the views are");
    for (ViewId view = 0; view < VIEW_COUNT; view++) {
        arguments->view = view;
        if (strcasecmp(name, views[view]->name) == 0)
            return true;
        error_reword(error, "%s%s %s", error->message, view ? "," : "", views[view]->name);
    }
    return false;
}

static bool parse_value(Arguments *arguments, const OptionValue *value,
                        bool (*parse)(Arguments *, const char *, Error *), Error *error) {
    return !value->text || parse(arguments, value->text, error) || option_blame(value, error);
}

bool arguments_parse(Arguments *arguments, char *const *argv, Error *error) {
    *arguments = (Arguments){.theme = &theme_dark};
    const ViewOptions *options = &arguments->options;
    OptionTable tables[] = {view_option_table(&arguments->options), launch_option_table(&arguments->launch),
                            report_option_table(&arguments->report)};
    const OptionRest *rest = &arguments->rest;
    if (!option_parse(tables, COUNT_OF(tables), argv, &arguments->arena, &arguments->rest, error))
        return false;
    if (options->help || options->version)
        return true;
    arguments->is_program = rest->operands.count ? whole_program_is_named(&rest->operands, &arguments->launch)
                                                 : rest->program && *rest->program;
    if (!arguments->is_program && (rest->operands.count != 1 || rest->program))
        return error_set(error,
                         "name one kernel file or launch file, or a program; simt-view --help says how");
    if (!arguments->is_program && options->capture.text)
        return error_set(error, "--capture chooses among a program's launches, so it needs a program");
    if (options->item.text && (options->group.text || options->warp.text))
        return error_set(error,
                         "--item chooses the work-group and the warp, so leave out --group and --warp");
    arguments->request =
        (SubjectRequest){.path = rest->operands.count ? rest->operands.items[0].text : *rest->program,
                         .options = &arguments->launch,
                         .launch_index = (uint32_t)MAX(options->launch, 1) - 1};
    return parse_value(arguments, &options->size, parse_size, error) &&
           parse_value(arguments, &options->theme, parse_theme, error) &&
           parse_value(arguments, &options->show, parse_show, error);
}

bool arguments_ask_for_report(const Arguments *arguments) {
    const ReportOptions *report = &arguments->report;
    return report->save.text || report->json.text || report->sarif.text || report->trace.text ||
           report->sweeps.count || report->wants_annotation || report->wants_disassembly;
}

static bool parse_warp(const ViewOptions *options, const Subject *subject, WarpId *warp, uint32_t *lane,
                       Error *error) {
    if (options->item.text)
        return places_parse_item(subject, options->item.text, warp, lane, error) ||
               option_blame(&options->item, error);
    if (options->group.text && !places_parse_group(subject, options->group.text, &warp->group, error))
        return option_blame(&options->group, error);
    uint64_t index = 0;
    if (options->warp.text &&
        (!scalar_parse_count(options->warp.text, &index) || index >= subject->warps_per_group)) {
        error_set(error, "a work-group has the warps 0 to %u", subject->warps_per_group - 1);
        return option_blame(&options->warp, error);
    }
    warp->index = (uint32_t)index;
    return true;
}

bool arguments_go_to_warp(const Arguments *arguments, Session *session, Error *error) {
    const ViewOptions *options = &arguments->options;
    WarpId warp = {0};
    if (!parse_warp(options, session->subject, &warp, &session->lane, error))
        return false;
    if (options->item.text || options->group.text || options->warp.text)
        session_go(session, warp, (Destination){0});
    return true;
}

bool arguments_name_details(const Arguments *arguments) {
    return arguments->options.at.text || arguments->options.zoom || arguments->choice_names[0];
}

bool arguments_apply_details(const Arguments *arguments, App *app, int width, int height, Error *error) {
    const ViewOptions *options = &arguments->options;
    if (options->at.text && !places_go_to_moment(&app->session, options->at.text, error))
        return option_blame(&options->at, error);
    session_settle(&app->session);
    SceneWishes *wishes = &app->scene.wishes;
    wishes->zoom_steps = log2((double)MAX(options->zoom, 1));
    memcpy(wishes->choice_names, arguments->choice_names, sizeof wishes->choice_names);
    app_draw(app, width, height);
    for (int i = 0; i < SCENE_MAX_CHOICES; i++) {
        if (wishes->choice_names[i]) {
            error_set(error, "this view has no choice '%s'", wishes->choice_names[i]);
            return option_blame(&options->show, error);
        }
    }
    return true;
}
