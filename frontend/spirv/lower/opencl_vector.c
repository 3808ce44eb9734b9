// The functions of OpenCL.std that work on a vector as a whole: shuffles, and vload and vstore.
#include <spirv/unified1/OpenCL.std.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { FIRST = EXT_INST_FIRST_OPERAND, MAX_COMPONENTS = 16 };

static void lower_shuffle(Lowering *lowering, uint32_t source_count) {
    IrValue *choices[2 * MAX_COMPONENTS];
    uint64_t count = 0;
    for (uint32_t source = 0; source < source_count; source++) {
        Value vector = lower_operand(lowering, FIRST + source);
        for (uint64_t i = 0; i < MIN(vector.type->scalar_count, MAX_COMPONENTS); i++)
            choices[count++] = vector.parts[i];
    }
    Value mask = lower_operand(lowering, FIRST + source_count), result = lower_result(lowering);
    if (!count || mask.type->scalar_count != result.type->scalar_count)
        lower_invalid(lowering, "the mask has the wrong size");
    for (uint64_t i = 0; i < result.type->scalar_count; i++) {
        IrValue *index = ir_with(&lowering->builder, IR_LIKE(AND, mask.parts[i]), mask.parts[i], count - 1);
        result.parts[i] = build_pick(&lowering->builder, choices, count, index);
    }
}

// Where vector number `offset` starts, from the operands at the word. It is aligned as an element is.
static Place vector_place(Lowering *lowering, uint32_t word, uint64_t count, bool is_padded) {
    Place place = lower_place(lowering, lower_operand(lowering, word + 1));
    if (place.type->scalar_count != 1)
        lower_invalid(lowering, "the pointer must be to a scalar");
    uint64_t stride_bytes = place.type->size_bytes * (is_padded && count == 3 ? 4 : count);
    place.address = build_advance(&lowering->builder, place.address,
                                  lower_index(lowering, word, IR_WIDE, false), stride_bytes);
    return place;
}

static void lower_vector_load(Lowering *lowering, bool is_padded) {
    Value result = lower_result(lowering);
    Place place = vector_place(lowering, FIRST, result.type->scalar_count, is_padded);
    for (uint64_t i = 0; i < result.type->scalar_count; i++) {
        IrValue *loaded = lower_load(lowering, place).parts[0];
        result.parts[i] = build_convert_float(&lowering->builder, loaded, place.type->bits, result.type->bits,
                                              ISA_TO_NEAREST);
        place.address = ir_with(&lowering->builder, OP_ADD64, place.address, place.type->size_bytes);
    }
}

static void lower_vector_store(Lowering *lowering, bool is_padded) {
    Value data = lower_operand(lowering, FIRST);
    Place place = vector_place(lowering, FIRST + 1, data.type->scalar_count, is_padded);
    IsaRounding rounding = lowering->instr->word_count > FIRST + 3
                               ? lower_rounding(lower_word(lowering, FIRST + 3))
                               : ISA_TO_NEAREST;
    for (uint64_t i = 0; i < data.type->scalar_count; i++) {
        IrValue *part = build_convert_float(&lowering->builder, data.parts[i], data.type->bits,
                                            place.type->bits, rounding);
        lower_store(lowering, place, (Value){.type = place.type, .parts = &part});
        place.address = ir_with(&lowering->builder, OP_ADD64, place.address, place.type->size_bytes);
    }
}

bool lower_opencl_vector(Lowering *lowering, uint32_t opcode) {
    switch (opcode) {
    case OpenCLstd_Prefetch: break;
    case OpenCLstd_Shuffle: lower_shuffle(lowering, 1); break;
    case OpenCLstd_Shuffle2: lower_shuffle(lowering, 2); break;
    case OpenCLstd_Vloadn:
    case OpenCLstd_Vload_half:
    case OpenCLstd_Vload_halfn: lower_vector_load(lowering, false); break;
    case OpenCLstd_Vloada_halfn: lower_vector_load(lowering, true); break;
    case OpenCLstd_Vstoren:
    case OpenCLstd_Vstore_half:
    case OpenCLstd_Vstore_half_r:
    case OpenCLstd_Vstore_halfn:
    case OpenCLstd_Vstore_halfn_r: lower_vector_store(lowering, false); break;
    case OpenCLstd_Vstorea_halfn:
    case OpenCLstd_Vstorea_halfn_r: lower_vector_store(lowering, true); break;
    default: return false;
    }
    return true;
}
