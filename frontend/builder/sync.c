// Atomics, barriers and fences.
#include <assert.h>

#include "frontend/builder/builder.h"

bool build_has_atomic(IsaAtomic kind, uint64_t size_bytes) {
    bool takes_bytes = kind == ISA_ATOMIC_LOAD || kind == ISA_ATOMIC_STORE;
    bool takes_shorts = takes_bytes || kind == ISA_ATOMIC_COMPARE_EXCHANGE || kind >= ISA_ATOMIC_ADD_F16X2;
    return size_bytes == 4 || (size_bytes == 8 && kind < ISA_ATOMIC_INCREMENT) ||
           (size_bytes == 2 && takes_shorts) || (size_bytes == 1 && takes_bytes);
}

IrValue *build_atomic(IrBuilder *b, IsaAtomic kind, BuildPointer at, uint32_t size_bytes, IsaSync sync,
                      IrValue *operand, IrValue *expected) {
    IrWidth width = ir_width_of_bytes(size_bytes);
    assert(build_has_atomic(kind, size_bytes));
    assert(!operand == (kind == ISA_ATOMIC_LOAD) && !expected == (kind != ISA_ATOMIC_COMPARE_EXCHANGE));
    if (at.address->width != IR_WIDE || (operand && operand->width != width) ||
        (expected && expected->width != width))
        build_fail(b, "invalid atomic operation: the value does not fit the pointer");
    IrInstr *atomic = ir_append(b, OP_ATOMIC, ISA_SRC_DATA + (operand != NULL) + (expected != NULL));
    atomic->src[ISA_SRC_BASE] = at.address;
    if (operand)
        atomic->src[ISA_SRC_DATA] = operand;
    if (expected)
        atomic->src[ISA_SRC_DATA + 1] = expected;
    atomic->atomic = kind;
    atomic->sync = sync;
    atomic->access = (IsaAccess){.space = (uint8_t)at.space,
                                 .element_bytes = (uint8_t)size_bytes,
                                 .element_count = 1,
                                 .alignment_bytes = (uint8_t)size_bytes};
    return kind == ISA_ATOMIC_STORE ? NULL : ir_add_result(b->function, atomic, width);
}

void build_fence(IrBuilder *b, IsaSync sync) {
    ir_append(b, OP_FENCE, 0)->sync = sync;
}

void build_barrier(IrBuilder *b, IsaSync sync) {
    ir_append(b, OP_BARRIER, 0)->sync = sync;
}

void build_inner_barrier(IrBuilder *b, unsigned flag) {
    IrInstr *barrier = ir_append(b, OP_BARRIER, 0);
    barrier->flags = flag;
    barrier->sync = (IsaSync){.execution_scope = ISA_SCOPE_GROUP, .memory_scope = ISA_SCOPE_GROUP};
}
