// Places in a launch, as the user writes them.
#pragma once

#include "host/debug/session.h"

extern const char places_moment_help[];

// "X[,Y[,Z]]": a work-item's global id.
bool places_parse_item(const Subject *subject, const char *text, WarpId *warp, uint32_t *lane, Error *error);
// "X[,Y[,Z]]": a work-group's id.
bool places_parse_group(const Subject *subject, const char *text, uint64_t *group, Error *error);
// Goes where places_moment_help describes. The session must have settled.
bool places_go_to_moment(Session *session, const char *text, Error *error);
