// One compute unit's timeline as a trace in Chrome's JSON format, which ui.perfetto.dev opens.
#pragma once

#include "host/device/launch.h"

enum { PERFETTO_FORMAT = 1 };

// Times the optimised build, which writes to the launch's buffers, and appends the trace of a unit that the
// GPU has. `is_cut` says that the trace ends early, at TIMELINE_MAX_SPANS.
bool perfetto_format(Text *json, const Launch *launch, uint32_t unit, bool *is_cut, Error *error);
