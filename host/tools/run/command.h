// simt-run's command line, and the parts of the program that act on it.
#pragma once

#include "host/compare/compare.h"
#include "host/report/options.h"
#include "host/report/report.h"
#include "host/tools/run/program/program.h"

typedef enum { STATUS_WELL, STATUS_KERNEL_AT_FAULT, STATUS_NOT_RUN } Status;

// What can be asked without running anything.
typedef struct {
    bool kernels, gpus, settings, counters, doctor, help, version;
    OptionValue dump_ir;
} Questions;

typedef struct {
    Arena arena;
    char *const *words; // argv, without the program's name
    LaunchOptions launch;
    ReportOptions report;
    CompareOptions compare;
    ProgramOptions program;
    Questions asks;
    OptionRest rest;
    const char *path; // the file to run, or NULL
    bool is_program;  // a program is to be run, which the operands may be the sources of
    Error error;      // says why, after STATUS_NOT_RUN
} Command;

bool command_parse(Command *command, char *const *words);
void command_format_help(Command *command, Text *text);

// Whether the command only asks a question, and its answer.
bool command_is_question(const Command *command);
Status command_answer(Command *command);

void command_doctor(Command *command, Report *report);

Status command_run(Command *command);
Status command_sweep(Command *command);
// Returns a Status, or the program's own.
int command_run_program(Command *command);
// NULL where there is none.
const char *command_viewer_path(Command *command);
// Becomes simt-view, so it returns only on an error.
Status command_view(Command *command);
