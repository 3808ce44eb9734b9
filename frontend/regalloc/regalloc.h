// From SSA to a finished program, in the order of these functions. Spilling brings the pressure under the cap
// everywhere, so that assignment always finds a register.
#pragma once

#include "frontend/ir/ir.h"

// Makes each element of a tuple a value of its own. Needs pass_choose_files.
void regalloc_copy_elements(IrFunction *function);
// Inserts the spills and fills that the cap calls for.
void regalloc_spill(IrFunction *function);
// Gives each value its registers, and reports how many each file needs. A value that is moved on the way is
// several IrValues with one id from here on.
void regalloc_assign(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT]);
// Keeps what is live across each call of a routine in memory.
void regalloc_save_registers(IrFunction *function);
// Turns phis into moves on their edges. The function is no longer SSA afterwards.
void regalloc_resolve_phis(IrFunction *function, uint32_t file_sizes[ISA_FILE_COUNT]);
// Lays the function out in `program`, whose signature is already set.
void regalloc_emit(IrFunction *function, const uint32_t file_sizes[ISA_FILE_COUNT], IsaProgram *program);
