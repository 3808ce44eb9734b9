// Blocks are laid out in reverse postorder, so every back edge leads backward, and inner headers come later.
#include "isa/loops.h"

#include "base/list.h"

typedef LIST(uint32_t) PcList;

typedef struct {
    const IsaProgram *program;
    LoopPlace *places;
    Arena scratch;
    PcList *jumpers;       // by target
    uint32_t *visited_for; // the last header, plus one, whose loop was found to hold the instruction
    PcList pending;
} Search;

static void reach(Search *search, uint32_t header, uint32_t pc) {
    if (pc < header || search->visited_for[pc] == header + 1)
        return;
    search->visited_for[pc] = header + 1;
    LoopPlace *place = &search->places[pc];
    if (place->header == ISA_NOWHERE)
        place->header = header;
    else if (place->header == pc && place->outer_header == ISA_NOWHERE)
        place->outer_header = header;
    const IsaInstr *instr = &search->program->instrs[pc];
    search->places[header].holds_barrier |=
        instr->op == OP_BARRIER && instr->sync.execution_scope > ISA_SCOPE_WARP;
    if (pc != header)
        LIST_PUSH(&search->scratch, search->pending, pc);
}

// Walks backward from the back edges, as far as the header.
static void mark_loop(Search *search, uint32_t header) {
    LIST_EACH (jumper, search->jumpers[header])
        reach(search, header, *jumper);
    while (search->pending.count) {
        uint32_t pc = LIST_POP(search->pending);
        if (isa_falls_through(&search->program->instrs[pc - 1]))
            reach(search, header, pc - 1);
        LIST_EACH (jumper, search->jumpers[pc])
            reach(search, header, *jumper);
    }
}

const LoopPlace *loops_find(const IsaProgram *program, Arena *arena) {
    Search search = {.program = program, .places = ARENA_NEW(arena, LoopPlace, program->instr_count)};
    search.jumpers = ARENA_NEW(&search.scratch, PcList, program->instr_count);
    search.visited_for = ARENA_NEW(&search.scratch, uint32_t, program->instr_count);
    for (uint32_t pc = 0; pc < program->instr_count; pc++) {
        search.places[pc] = (LoopPlace){.header = ISA_NOWHERE, .outer_header = ISA_NOWHERE};
        uint32_t target = program->instrs[pc].target;
        if (target != ISA_NOWHERE)
            LIST_PUSH(&search.scratch, search.jumpers[target], pc);
        if (target <= pc)
            search.places[target].back_edge_count++;
    }
    for (uint32_t pc = program->instr_count; pc--;) {
        if (search.places[pc].back_edge_count)
            mark_loop(&search, pc);
    }
    arena_release(&search.scratch);
    return search.places;
}

bool loops_contain(const LoopPlace *places, uint32_t header, uint32_t pc) {
    EACH_LOOP (around, places, pc) {
        if (around == header)
            return true;
    }
    return false;
}
