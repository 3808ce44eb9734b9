// The clock, the heap and random numbers.
#include "frontend/builder/builder.h"

IrValue *build_clock(IrBuilder *b) {
    return ir_add_result(b->function, ir_append(b, OP_CLOCK, 0), IR_WIDE);
}

IrValue *build_malloc(IrBuilder *b, IrValue *size_bytes) {
    IrInstr *call = ir_append(b, OP_MALLOC, 1);
    call->src[0] = size_bytes;
    return ir_add_result(b->function, call, IR_WIDE);
}

void build_free(IrBuilder *b, IrValue *pointer) {
    ir_append(b, OP_FREE, 1)->src[0] = pointer;
}

void build_xorwow_jump(IrBuilder *b, IrValue *state[BUILD_XORWOW_PARTS], IrValue *const *polynomial) {
    IrInstr *jump = ir_append(b, OP_XORWOW_JUMP, 2 * BUILD_XORWOW_PARTS);
    for (uint32_t i = 0; i < BUILD_XORWOW_PARTS; i++) {
        jump->src[i] = state[i];
        jump->src[BUILD_XORWOW_PARTS + i] = polynomial[i];
        state[i] = ir_add_result(b->function, jump, state[i]->width);
    }
}
