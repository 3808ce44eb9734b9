// Instructions as text.
#pragma once

#include "base/text.h"
#include "isa/program.h"

// Appends "r4", "u2:u3", a literal, or the name of the argument that a constant holds.
void isa_format_operand(Text *text, const IsaProgram *program, IsaOperand operand, IsaType type);

// The parts that the compiler's own listings share.
extern const char *const isa_special_names[];
void isa_format_mnemonic(Text *text, const IsaInstr *instr);
void isa_format_number(Text *text, uint64_t bits, bool is_wide, IsaType type);
void isa_format_launch_word(Text *text, const IsaSignature *signature, uint32_t word);

// Appends one instruction, without its index or a line end.
void isa_format_instr(Text *text, const IsaProgram *program, const IsaInstr *instr);
