// Barriers, fences, atomics and asynchronous copies. A scope or ordering that is not a constant counts as the
// strongest that it could be.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

IsaScope lower_scope(Lowering *lowering, uint32_t index) {
    const IrValue *scope = lower_scalar(lowering, index);
    return ir_equals(scope, SpvScopeInvocation)  ? ISA_SCOPE_ITEM
           : ir_equals(scope, SpvScopeSubgroup)  ? ISA_SCOPE_WARP
           : ir_equals(scope, SpvScopeWorkgroup) ? ISA_SCOPE_GROUP
                                                 : ISA_SCOPE_DEVICE;
}

// The memory scope at the word, and the semantics after it.
static IsaSync read_sync(Lowering *lowering, uint32_t word) {
    enum { BOTH_WAYS = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask };
    const IrValue *operand = lower_scalar(lowering, word + 1);
    uint64_t mask = ir_is_constant(operand) ? operand->bits : UINT64_MAX;
    unsigned semantics = (mask & (SpvMemorySemanticsAcquireMask | BOTH_WAYS) ? ISA_ACQUIRE : 0) |
                         (mask & (SpvMemorySemanticsReleaseMask | BOTH_WAYS) ? ISA_RELEASE : 0) |
                         (mask & SpvMemorySemanticsWorkgroupMemoryMask ? ISA_ORDERS_LOCAL : 0) |
                         (mask & (SpvMemorySemanticsCrossWorkgroupMemoryMask |
                                  SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask)
                              ? ISA_ORDERS_GLOBAL
                              : 0);
    return (IsaSync){.memory_scope = (uint8_t)lower_scope(lowering, word),
                     .semantics = (uint8_t)semantics,
                     .includes_host = ir_equals(lower_scalar(lowering, word), SpvScopeCrossDevice)};
}

static IrValue *append_atomic(Lowering *lowering, IsaAtomic kind, IrValue *operand, IrValue *expected) {
    uint32_t word = lowering->instr->result ? 3 : 1;
    Place place = lower_place(lowering, lower_operand(lowering, word));
    uint64_t size_bytes = place.type->size_bytes;
    IrWidth width = ir_width_of_bytes((uint32_t)size_bytes);
    if (!build_has_atomic(kind, size_bytes))
        lower_unsupported(lowering, "Op%s on %llu bits", spirv_op_name(lowering->instr->op),
                          8ULL * size_bytes);
    if (ir_is_constant(operand))
        operand = ir_constant(lowering->function, width, operand->bits);
    IsaSync sync = read_sync(lowering, word + 1);
    return build_atomic(&lowering->builder, kind, lower_pointer(place), (uint32_t)size_bytes, sync, operand,
                        expected);
}

static IrValue *update(Lowering *lowering, IsaAtomic kind) {
    return append_atomic(lowering, kind, lower_scalar(lowering, 6), NULL);
}

static IrValue *atomic_with_result(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    switch (lowering->instr->op) {
    case SpvOpAtomicLoad: return append_atomic(lowering, ISA_ATOMIC_LOAD, NULL, NULL);
    case SpvOpAtomicIIncrement: return append_atomic(lowering, ISA_ATOMIC_ADD, ir_wide(b, 1), NULL);
    case SpvOpAtomicIDecrement: return append_atomic(lowering, ISA_ATOMIC_ADD, ir_wide(b, UINT64_MAX), NULL);
    case SpvOpAtomicFlagTestAndSet:
        return ir_with(b, OP_NE32, append_atomic(lowering, ISA_ATOMIC_EXCHANGE, ir_word(b, 1), NULL), 0);
    case SpvOpAtomicExchange: return update(lowering, ISA_ATOMIC_EXCHANGE);
    case SpvOpAtomicIAdd: return update(lowering, ISA_ATOMIC_ADD);
    case SpvOpAtomicSMin: return update(lowering, ISA_ATOMIC_SMIN);
    case SpvOpAtomicUMin: return update(lowering, ISA_ATOMIC_UMIN);
    case SpvOpAtomicSMax: return update(lowering, ISA_ATOMIC_SMAX);
    case SpvOpAtomicUMax: return update(lowering, ISA_ATOMIC_UMAX);
    case SpvOpAtomicAnd: return update(lowering, ISA_ATOMIC_AND);
    case SpvOpAtomicOr: return update(lowering, ISA_ATOMIC_OR);
    case SpvOpAtomicXor: return update(lowering, ISA_ATOMIC_XOR);
    case SpvOpAtomicFAddEXT: return update(lowering, ISA_ATOMIC_FADD);
    case SpvOpAtomicFMinEXT: return update(lowering, ISA_ATOMIC_FMIN);
    case SpvOpAtomicFMaxEXT: return update(lowering, ISA_ATOMIC_FMAX);
    case SpvOpAtomicISub: {
        IrValue *amount = lower_scalar(lowering, 6);
        return append_atomic(lowering, ISA_ATOMIC_ADD, IR2(b, SUB, build_integer_like(b, amount, 0), amount),
                             NULL);
    }
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak: {
        IrValue *desired = lower_scalar(lowering, 7);
        return append_atomic(lowering, ISA_ATOMIC_COMPARE_EXCHANGE, desired, lower_scalar(lowering, 8));
    }
    default: return NULL;
    }
}

// A shader's sub-group barrier waits only for the lanes that are active, so it names them as its members.
static void lower_barrier(Lowering *lowering) {
    IsaSync sync = read_sync(lowering, 2);
    sync.execution_scope = lower_scope(lowering, 1) <= ISA_SCOPE_WARP ? ISA_SCOPE_WARP : ISA_SCOPE_GROUP;
    if (lowering->module->is_shader && sync.execution_scope == ISA_SCOPE_WARP)
        build_barrier_sync(&lowering->builder, build_active_lanes(&lowering->builder), sync);
    else
        build_barrier(&lowering->builder, sync);
}

bool lower_synchronization(Lowering *lowering) {
    lowering->last_vector.address = NULL;
    switch (lowering->instr->op) {
    case SpvOpAtomicStore:
        append_atomic(lowering, ISA_ATOMIC_STORE, lower_scalar(lowering, 4), NULL);
        return true;
    case SpvOpAtomicFlagClear:
        append_atomic(lowering, ISA_ATOMIC_STORE, ir_word(&lowering->builder, 0), NULL);
        return true;
    case SpvOpGroupAsyncCopy: lower_group_copy(lowering); return true;
    case SpvOpGroupWaitEvents: lower_event_wait(lowering); return true;
    case SpvOpMemoryBarrier: build_fence(&lowering->builder, read_sync(lowering, 1)); return true;
    case SpvOpControlBarrier: lower_barrier(lowering); return true;
    default: {
        IrValue *old_value = atomic_with_result(lowering);
        if (old_value)
            lower_set_result(lowering, old_value);
        return old_value != NULL;
    }
    }
}
