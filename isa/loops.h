// The loops of a program. Each is known by its header: the instruction that its back edges lead to.
#pragma once

#include "isa/program.h"

typedef struct {
    uint32_t header;       // of the innermost loop around the instruction, or ISA_NOWHERE
    uint32_t outer_header; // for a header: that of the loop around its own, or ISA_NOWHERE
    uint32_t back_edge_count;
    bool holds_barrier; // for a header: a work-group barrier lies in its loop
} LoopPlace;

// One for each instruction.
const LoopPlace *loops_find(const IsaProgram *program, Arena *arena);
bool loops_contain(const LoopPlace *places, uint32_t header, uint32_t pc);

// Visits the headers of the loops around an instruction, innermost first.
#define EACH_LOOP(header_pc, places, pc)                                       \
    for (uint32_t header_pc = (places)[pc].header; (header_pc) != ISA_NOWHERE; \
         (header_pc) = (places)[header_pc].outer_header)
