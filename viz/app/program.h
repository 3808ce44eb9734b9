// A whole program as the viewer's subject. simt-run runs it and captures its launches, which the viewer then
// opens as launch files.
#pragma once

#include "viz/app/arguments.h"

typedef struct {
    SubjectProgram subject;
    Arena arena;
    char *folder;
    StringList command; // simt-run's, up to a NULL
} Program;

// Runs it on the viewer's own terminal, and points the arguments' request at its launches. Close it whether
// or not this succeeds. It must not move.
bool program_open(Program *program, Arguments *arguments, Error *error);
void program_close(Program *program);
