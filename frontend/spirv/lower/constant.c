// Scalar constants, specialised or not, and operations on them.
#include "base/bits.h"
#include "base/unwind.h"
#include "frontend/spirv/lower/lower.h"

static void lower_null(Lowering *lowering) {
    Value result = lower_result(lowering);
    IsaLayout layout = spirv_layout(lowering->module, result.type);
    for (uint32_t i = 0; i < layout.field_count; i++)
        result.parts[i] = ir_constant(lowering->function, lower_field_width(layout.fields[i]), 0);
}

static void lower_sampler(Lowering *lowering) {
    static const uint32_t modes[] = {[SpvSamplerAddressingModeNone] = ISA_ADDRESS_NONE,
                                     [SpvSamplerAddressingModeClampToEdge] = ISA_ADDRESS_CLAMP_TO_EDGE,
                                     [SpvSamplerAddressingModeClamp] = ISA_ADDRESS_CLAMP,
                                     [SpvSamplerAddressingModeRepeat] = ISA_ADDRESS_REPEAT,
                                     [SpvSamplerAddressingModeRepeatMirrored] = ISA_ADDRESS_MIRRORED_REPEAT};
    uint64_t sampler = modes[lower_word(lowering, 3) % COUNT_OF(modes)] |
                       (lower_word(lowering, 4) ? ISA_SAMPLER_NORMALIZED : 0) |
                       (lower_word(lowering, 5) == SpvSamplerFilterModeLinear ? ISA_SAMPLER_LINEAR : 0);
    lower_set_result(lowering, ir_wide(&lowering->builder, sampler << 32));
}

// The operation's own operands follow its opcode, one word later than usual.
static void lower_operation(Lowering *lowering) {
    const SpirvInstr *wrapper = lowering->instr;
    SpirvInstr inner = *wrapper;
    inner.op = lower_word(lowering, 3);
    inner.words++;
    inner.word_count--;
    if (inner.op == SpvOpSpecConstantOp || inner.op == SpvOpFunctionCall ||
        inner.op == SpvOpFunctionPointerCallINTEL || inner.op == SpvOpPhi)
        lower_invalid(lowering, "the operation is not a constant one");
    lower_instruction(lowering, &inner);
    lowering->instr = wrapper;
}

bool lower_constant(Lowering *lowering) {
    const SpirvInstr *instr = lowering->instr;
    uint64_t bits = 0;
    if (spirv_stated_bits(lowering->module, instr, &bits)) {
        lower_null(lowering);
        lower_set_result(
            lowering, build_integer_like(&lowering->builder, lowering->values[instr->result].parts[0], bits));
        return true;
    }
    switch (instr->op) {
    case SpvOpConstantNull: lower_null(lowering); break;
    case SpvOpConstantSampler: lower_sampler(lowering); break;
    case SpvOpSpecConstantOp: lower_operation(lowering); break;
    case SpvOpUndef:
        lower_copy_to_result(lowering,
                             lower_undefined(lowering, spirv_type(lowering->module, instr->type), NULL));
        break;
    default: return false;
    }
    return true;
}

static bool evaluate(Lowering *lowering, uint32_t id, uint64_t *bits) {
    if (setjmp(lowering->function->failure->exit))
        return false;
    lowering->builder = build_begin(lowering->function);
    build_add_file(lowering->function, lowering->module->files.items[0]);
    lowering->values = ARENA_NEW(&lowering->function->arena, Value, lowering->module->id_bound);
    Value value = lower_value(lowering, id);
    if (value.type->scalar_count != 1 || !ir_is_constant(value.parts[0]))
        FAIL(lowering->function->failure,
             "a size has no fixed value: it divides by zero, or uses an address");
    *bits = value.parts[0]->bits;
    return true;
}

static void release_arena(void *arena) {
    arena_release(arena);
}

// An operation is lowered into a function of its own, where the builder folds it.
uint64_t spirv_fold_constant(SpirvModule *module, uint32_t id) {
    const SpirvInstr *def = spirv_def(module, id);
    Failure *outer = module->failure, failure = {.error = outer->error};
    IrFunction function = {.failure = &failure, .arena.budget = module->arena.budget};
    Lowering lowering = {.module = module, .kernel = &(SpirvKernel){0}, .function = &function, .instr = def};
    uint64_t bits = 0;
    Cleanup cleanup;
    cleanup_push(&cleanup, release_arena, &function.arena);
    module->failure = &failure;
    bool is_known = evaluate(&lowering, id, &bits);
    module->failure = outer;
    cleanup_run(&cleanup);
    if (!is_known)
        longjmp(outer->exit, 1);
    return bits;
}
