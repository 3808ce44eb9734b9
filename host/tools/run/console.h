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

// What a run shows if it takes long: a progress bar on a terminal, and a line for each finding so far.
enum { CONSOLE_PROGRESS = 1, CONSOLE_FINDINGS = 2 };
// Runs the steps as plan_run does. Ctrl-C makes it return false.
bool console_run_steps(Plan *plan, unsigned shown, Error *error);
// Between these two, Ctrl-C waits, for half a second of work at most, so that no temporary file is left
// behind; a second one does not. The latter returns false if one came.
void console_defer_interrupts(void);
bool console_resume_interrupts(Error *error);
// Ends the process by the signal that was deferred, if any, as its parent expects.
void console_deliver_interrupt(void);
