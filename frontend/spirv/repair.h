// Writes a valid instruction in place of each invalid one that a stock compiler is known to make.
#pragma once

#include "frontend/spirv/conform.h"
#include "frontend/spirv/writer.h"

typedef struct {
    SpirvModule *module;
    SpirvWriter writer;
    SpirvConsumer consumer;
    uint32_t version;              // of the copy
    bool *is_appended;             // by id
    bool *is_specialized;          // by id: a constant that the copy makes with an OpSpecConstant...
    const uint32_t **last_arrival; // by label: the value and label in a phi that last named it
    LIST(const SpirvInstr *) held_back;
} ConformingCopy;

// Appends the instruction, its repair, or nothing.
void repair_append(ConformingCopy *copy, const SpirvInstr *instr);
// Appends the extensions that the repairs need, and the former names of those that the module has.
void repair_append_extensions(ConformingCopy *copy);
bool repair_is_buffer_block(const SpirvInstr *instr);
