// A session on a kernel's text, with all of its background work done.
#pragma once

#include "host/debug/session.h"
#include "tests/support/test.h"

// `options` are words with spaces between them. The session ends with the test.
Session *settled_session(const char *source, const char *options);
// Goes to a moment as --at names it, and waits for the state there.
const Excerpt *settled_at(Session *session, const char *moment);
// NULL unless it is in scope at the current step.
const Symbol *settled_symbol(const Session *session, const char *name);
// The bits of a source variable in one lane.
uint64_t settled_variable(const Session *session, const char *name, uint32_t lane);
const ExecRegion *settled_region(const Session *session, const char *name);
