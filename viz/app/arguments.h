// The command line: simt-run's options for the launch, and the viewer's own for what to show.
#pragma once

#include "host/report/options.h"
#include "viz/app/app.h"

typedef struct {
    OptionValue screenshot, transcript, size, theme, show, group, warp, item, at, capture;
    uint64_t launch, zoom;
    bool help, version;
} ViewOptions;

typedef struct {
    Arena arena;
    LaunchOptions launch;
    ReportOptions report;
    ViewOptions options;
    OptionRest rest;
    bool is_program; // see program.h
    SubjectRequest request;
    int width, height; // 0 where not given
    const Theme *theme;
    ViewId view;
    const char *choice_names[SCENE_MAX_CHOICES];
} Arguments;

// argv starts after the program's name. Release the arena even on an error. The arguments must not move.
bool arguments_parse(Arguments *arguments, char *const *argv, Error *error);
void arguments_format_help(Text *text);
// Whether they ask for something that only simt-run prints or writes.
bool arguments_ask_for_report(const Arguments *arguments);
// Selects the warp that they name, if any. The session must have a subject.
bool arguments_go_to_warp(const Arguments *arguments, Session *session, Error *error);
// Whether they name a moment, a choice or a zoom, which need a session that has settled.
bool arguments_name_details(const Arguments *arguments);
// Applies those, by drawing a frame of this size.
bool arguments_apply_details(const Arguments *arguments, App *app, int width, int height, Error *error);
