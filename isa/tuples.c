#include "isa/tuples.h"

static bool is_aligned(const IsaProgram *program, const IsaOperand *elements, uint32_t count) {
    IsaRow first = elements[0].low;
    if (!isa_is_register(first)) {
        for (uint32_t i = 1; i < count; i++) {
            if (isa_is_register(elements[i].low))
                return false;
        }
        return true;
    }
    IsaFile file = isa_row_file(program, first);
    uint32_t words = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (elements[i].low != first + words++ ||
            (elements[i].high != ISA_NO_ROW && elements[i].high != first + words++))
            return file == ISA_FILE_SPILL;
    }
    return file == ISA_FILE_SPILL || !((first - program->first_row[file]) & (isa_tuple_alignment(words) - 1));
}

static bool are_aligned(const IsaProgram *program, const IsaOperand *operands, uint32_t count,
                        uint32_t continues) {
    for (uint32_t first = 0; first < count; first += isa_tuple_length(continues, first)) {
        if (!is_aligned(program, operands + first, isa_tuple_length(continues, first)))
            return false;
    }
    return true;
}

bool isa_has_aligned_tuples(const IsaProgram *program, const IsaInstr *instr) {
    return are_aligned(program, instr->dst, instr->dst_count, instr->tuples.dst) &&
           are_aligned(program, instr->src, instr->src_count, instr->tuples.src);
}
