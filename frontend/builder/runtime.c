// The clock and the heap.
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
