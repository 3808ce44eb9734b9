// One compute unit's timeline as a trace in Chrome's JSON format, which ui.perfetto.dev opens.
#pragma once

#include "host/report/trace/timeline.h"

enum { PERFETTO_FORMAT = 1 };

// `program` is the one that was timed.
void perfetto_format(Text *json, const Timeline *timeline, const IsaProgram *program, const Gpu *gpu);
