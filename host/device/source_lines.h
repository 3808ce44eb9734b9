// Puts an optimised build's findings on the lines that the source has them on. An optimiser drops the line of
// an instruction that it moves or merges.
#pragma once

#include "sim/findings.h"

// Where the build as written met the very same fault on another line, that line is the right one.
void source_lines_adopt(Findings *findings, const Findings *as_written);
