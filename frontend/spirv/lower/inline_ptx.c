// Hands the calls that stand for asm statements to the PTX reader.
#include "frontend/spirv/inline_ptx.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { FIRST_ARGUMENT = 4 };

static PtxInlineOperand read_input(Lowering *lowering, uint32_t word) {
    Value value = lower_operand(lowering, word);
    if (value.type->scalar_count != 1)
        lower_unsupported(lowering, "an operand of inline PTX that is no number or pointer");
    IsaField field = spirv_layout(lowering->module, value.type).fields[0];
    return (PtxInlineOperand){
        ir_resize(&lowering->builder, value.parts[0], ir_width_of_bytes(field.size_bytes)),
        8U * field.size_bytes};
}

void lower_inline_ptx(Lowering *lowering, const char *symbol) {
    Arena *scratch = &lowering->function->scratch;
    char *rest = arena_string(scratch, symbol + strlen(SPIRV_INLINE_PTX));
    strsep(&rest, ":");
    PtxInlineStatement statement = {.constraints = strsep(&rest, ":"),
                                    .input_count = lowering->instr->word_count - FIRST_ARGUMENT};
    statement.text = rest;
    if (!rest)
        lower_invalid(lowering, "the name of an import for inline PTX has no text");
    Value result = lower_result(lowering);
    IsaLayout layout = spirv_layout(lowering->module, result.type);
    statement.output_count = layout.field_count;
    statement.outputs = ARENA_NEW(scratch, PtxInlineOperand, statement.output_count);
    statement.inputs = ARENA_NEW(scratch, PtxInlineOperand, statement.input_count);
    for (uint32_t i = 0; i < statement.output_count; i++)
        statement.outputs[i].bits = 8U * layout.fields[i].size_bytes;
    for (uint32_t i = 0; i < statement.input_count; i++)
        statement.inputs[i] = read_input(lowering, FIRST_ARGUMENT + i);
    bool flushes = lowering->builder.flushes_subnormals;
    lowering->builder.flushes_subnormals = false; // each instruction says so itself
    ptx_build_inline(&lowering->inline_ptx, &lowering->builder, &statement);
    lowering->builder.flushes_subnormals = flushes;
    for (uint32_t i = 0; i < statement.output_count; i++) {
        IrValue *value = statement.outputs[i].value;
        result.parts[i] =
            layout.fields[i].kind == ISA_BOOL ? ir_with(&lowering->builder, OP_NE32, value, 0) : value;
    }
}
