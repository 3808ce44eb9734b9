// A buffer or a variable as a table of numbers, at some time.
#pragma once

#include "host/debug/session.h"

typedef enum { CONTENTS_NOW, CONTENTS_BEFORE, CONTENTS_AFTER, CONTENTS_TIME_COUNT } ContentsTime;

// Valid until the session is next updated.
typedef struct {
    const Excerpt *excerpt;
    const ExecRegion *region;
    ContentsTime time;
    MemorySnapshot *snapshot; // for CONTENTS_AFTER
    uint32_t lane;            // whose private memory it is
    IsaLayout element;        // it has at least one field
    uint64_t count;           // of elements
    uint64_t row_length;      // where its shape or the launch's suggests one; otherwise 0
    bool is_color;            // an element is red, green, blue and maybe alpha
} Contents;

// Only global and constant memory has a before and an after.
bool contents_has_times(const ExecRegion *region);
// The session must have a state, and for CONTENTS_AFTER a survey.
Contents contents_of(const Session *session, const ExecRegion *region, ContentsTime time, Arena *arena);
double contents_number(const Contents *contents, uint64_t element, uint32_t field);
// Appends one field.
void contents_format(Text *text, const Contents *contents, uint64_t element, uint32_t field, int digits);
