// For its SPIR-V target clang rejects two things in asm statements that nvcc takes: an output with any of
// PTX's letters but "r", and a lone % before a register's name. An operand spelled "r" keeps its type, so
// nothing is lost by spelling all outputs so.
#pragma once

#include <stdbool.h>

#include "base/text.h"

// Appends the preprocessed text with those corrected. False when there were none.
bool asm_statements_correct(const char *text, Text *out);
