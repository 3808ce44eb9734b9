// The terminal: printing, Ctrl-C, and the progress bar. The process has one, so this is simt-run's only
// global state.
#pragma once

#include "host/launch/plan/plan.h"
#include "host/report/report.h"

void console_start(void);
// Prints the report and releases it. A failed write stops nothing, so that the files are still written.
void console_print(FILE *stream, Report *report);
void console_print_text(FILE *stream, const Text *text);
// False if standard output could not be written.
bool console_finish(Error *error);

// Runs steps as plan_run_range does, with a progress bar on a terminal if it takes long. Ctrl-C makes it
// return false.
bool console_run_steps(Plan *plan, uint32_t first, uint32_t end, bool shows_progress, Error *error);
// Between these two, Ctrl-C waits, so that no temporary file is left behind; a second one does not. The
// latter returns false if one came.
void console_defer_interrupts(void);
bool console_resume_interrupts(Error *error);
// Ends the process by the signal that was deferred, if any, as its parent expects.
void console_deliver_interrupt(void);
