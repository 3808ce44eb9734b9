// Builds a changed copy of a module, one instruction after another. All memory is the module's.
#pragma once

#include "base/bits.h"
#include "base/text.h"
#include "frontend/spirv/module.h"

typedef struct {
    SpirvModule *module;
    SpirvCode code;
    SpirvTextNote note;          // what is written gets the place in the text of the instruction in hand
    uint32_t last_start;         // the first word of the last instruction
    LIST(uint32_t) declarations; // new types and constants, which go before the first function
} SpirvWriter;

// The copy starts with the module's header.
SpirvWriter spirv_writer(SpirvModule *module);
SpirvCode spirv_writer_finish(SpirvWriter *writer);
uint32_t spirv_new_id(SpirvWriter *writer);

// What is written from now on stands for this instruction of the module.
void spirv_writer_follow(SpirvWriter *writer, const SpirvInstr *instr);
// Follows the instruction and copies it. The copy's words may be changed until something else is written.
uint32_t *spirv_write_copy(SpirvWriter *writer, const SpirvInstr *instr);
void spirv_write(SpirvWriter *writer, SpvOp op, const uint32_t *operands, size_t count);
// Adds operands to the last instruction.
void spirv_write_more(SpirvWriter *writer, const uint32_t *operands, size_t count);
void spirv_write_string(SpirvWriter *writer, const char *text);
// Makes the function that is being written one that cannot run: "`what` is not supported".
void spirv_write_refusal(SpirvWriter *writer, const char *what);
// These write an instruction with a new result id, and return that. A type has no type of its own: give 0.
uint32_t spirv_write_value(SpirvWriter *writer, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count);
uint32_t spirv_declare(SpirvWriter *writer, SpvOp op, uint32_t type, const uint32_t *operands, size_t count);

// Makes a changed copy of the module; see spirv_rewrite.
typedef SpirvCode SpirvPass(SpirvModule *module);

#define SPIRV_OPERANDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
#define SPIRV_WRITE(writer, op, ...) spirv_write(writer, op, SPIRV_OPERANDS(__VA_ARGS__))
#define SPIRV_VALUE(writer, op, type, ...) spirv_write_value(writer, op, type, SPIRV_OPERANDS(__VA_ARGS__))
