// printf, whose arguments are scalars and vectors.
#include "frontend/spirv/lower/lower.h"

enum { MAX_COMPONENTS = 16 };

static BuildPrintArgument print_argument(Lowering *lowering, Value value) {
    const SpirvType *scalar = spirv_scalar(value.type);
    if (scalar->length || !scalar->scalar_count || value.type->scalar_count > MAX_COMPONENTS)
        lower_unsupported(lowering, "printf of a struct or an array");
    IsaField field = spirv_layout(lowering->module, scalar).fields[0];
    return (BuildPrintArgument){{field.kind, field.size_bytes, (uint8_t)value.type->scalar_count},
                                value.parts};
}

void lower_printf(Lowering *lowering, IrValue *format, uint32_t first_word) {
    uint32_t count = lowering->instr->word_count - first_word;
    BuildPrintArgument *arguments = ARENA_NEW(&lowering->function->scratch, BuildPrintArgument, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = print_argument(lowering, lower_operand(lowering, first_word + i));
    build_printf(&lowering->builder, format, arguments, count);
    if (spirv_type(lowering->module, lowering->instr->type)->scalar_count)
        lower_set_result(lowering, ir_word(&lowering->builder, 0));
}
