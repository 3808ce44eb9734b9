// Phrases that the findings of several checks share. Each string lives in the arena.
#pragma once

#include "sim/exec/state.h"

// As exec_format_element has it.
const char *wording_element(Arena *arena, const ExecRegion *region, uint32_t offset_bytes,
                            uint32_t size_bytes);
// "local 'tile' (256 elements)"
const char *wording_region(Arena *arena, const ExecRegion *region);
// "on line 5", or "at instruction 12" where the module has no lines.
const char *wording_place(Arena *arena, const IsaProgram *program, uint32_t pc);
// "read", "write" or "atomic access"
const char *wording_access(const IsaInstr *instr);
