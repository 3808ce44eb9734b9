// The files that simt-run writes.
#pragma once

#include <jansson.h>

#include "host/tools/run/command.h"

// Before a run: refuses outputs that could not be written, or that would replace an input or each other.
// `plan` may be NULL.
bool outputs_check(Command *command, const Plan *plan);
// The stream for text: standard error where a JSON file has taken standard output.
FILE *outputs_text_stream(const Command *command);

// To a file, or for "-" to standard output.
bool outputs_write_text(Command *command, const char *path, const Text *text);
bool outputs_save_buffers(Command *command, const Plan *plan);
// --json and --sarif. Takes the report over.
bool outputs_write_report(Command *command, json_t *report);
