// A call through a pointer tests for each function of its type whose address is taken, and calls that.
#include <string.h>
#include <xxhash.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { CALLEE_WORD = 3, FIRST_ARGUMENT = 4 };

// It comes from the name, since the two builds number their ids differently, and it points into no region.
// It is even, because in a pointer to a member function the lowest bit marks a virtual one.
static IrValue *address_of(Lowering *lowering, uint32_t function_id) {
    const char *name = spirv_id(lowering->module, function_id)->name;
    uint64_t hash = name ? XXH3_64bits(name, strlen(name)) : hash_mix(function_id, 0);
    return ir_wide(&lowering->builder, (hash >> 20 | 1) << 1);
}

// An override's `this` points at another class than the call's.
static bool can_pass_for(const SpirvModule *module, uint32_t given_id, uint32_t wanted_id) {
    const SpirvType *given = spirv_type(module, given_id), *wanted = spirv_type(module, wanted_id);
    return given == wanted || (given->op == SpvOpTypePointer && wanted->op == SpvOpTypePointer &&
                               given->storage == wanted->storage);
}

static bool may_be_called(Lowering *lowering, const SpirvFunction *function) {
    const SpirvModule *module = lowering->module;
    const SpirvInstr *call = lowering->instr;
    bool fits = function->blocks.count && FIRST_ARGUMENT + function->params.count == call->word_count &&
                can_pass_for(module, function->header->type, call->type);
    for (uint32_t i = 0; fits && i < function->params.count; i++)
        fits = can_pass_for(module, lower_operand(lowering, FIRST_ARGUMENT + i).type->id,
                            function->params.items[i]->type);
    return fits;
}

static void lower_pointer_call(Lowering *lowering) {
    IrBuilder *b = &lowering->builder;
    const SpirvInstr *call = lowering->instr;
    IrValue *pointer = lower_scalar(lowering, CALLEE_WORD);
    if (lowering->module->is_shader || pointer->width != IR_WIDE)
        lower_invalid(lowering, "what is called is no pointer to a function");
    IrVariable **returned = lower_temporaries(lowering, call->type);
    IrBlock *after = ir_add_block(lowering->function);
    LIST_EACH (callee, lowering->module->addressed_functions) {
        if (!may_be_called(lowering, *callee))
            continue;
        IrBlock *body = ir_add_block(lowering->function), *next_test = ir_add_block(lowering->function);
        ir_branch(b, IR2(b, EQ, pointer, address_of(lowering, (*callee)->header->result)), body, next_test);
        ir_enter_block(b, body);
        lower_call(lowering, *callee);
        lower_write_temporaries(lowering, returned, call->type, lowering->values[call->result]);
        ir_jump(b, after);
        ir_enter_block(b, next_test);
    }
    build_trap(
        &lowering->builder,
        build_string(&lowering->builder, "a call through a pointer must reach a function of its type"));
    ir_enter_block(b, after);
    lower_read_temporaries(lowering, returned);
}

static void lower_address(Lowering *lowering) {
    if (spirv_type(lowering->module, lowering->instr->type)->bits != 64)
        lower_unsupported(lowering, "a function's address in other than 64 bits");
    lower_set_result(lowering, address_of(lowering, lower_word(lowering, CALLEE_WORD)));
}

bool lower_function_pointer(Lowering *lowering) {
    if (spirv_takes_function_address(lowering->module, lowering->instr))
        lower_address(lowering);
    else if (lowering->instr->op == SpvOpFunctionPointerCallINTEL)
        lower_pointer_call(lowering);
    else
        return false;
    return true;
}
