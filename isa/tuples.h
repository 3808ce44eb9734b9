// The rule that IsaTuples states, as a check.
#pragma once

#include "isa/program.h"

bool isa_has_aligned_tuples(const IsaProgram *program, const IsaInstr *instr);
