// Inline assembly, for the reader of a module that was compiled from CUDA.
#pragma once

#include "frontend/builder/builder.h"

// What one kernel's statements share: the carry flag, and the registers and blocks that they leave open.
typedef struct PtxInline PtxInline;

typedef struct {
    IrValue *value; // given for an input; set for an output
    unsigned bits;  // of its type in the source
} PtxInlineOperand;

typedef struct {
    const char *text, *constraints; // as LLVM spells them: "add.s32 $0, $1, 1;" and "=r,r"
    PtxInlineOperand *outputs, *inputs;
    uint32_t output_count, input_count;
} PtxInlineStatement;

// Builds the statement at the builder. `*state` is NULL at first, and lasts as long as the function.
void ptx_build_inline(PtxInline **state, IrBuilder *b, const PtxInlineStatement *statement);
