// Operations that treat all components of a vector alike.
#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"

enum { MAX_OPERANDS = 3 };

// The type of a vector's or a matrix's components, or the type itself.
static const SpirvType *component_type(const SpirvType *type) {
    return spirv_scalar(type->op == SpvOpTypeMatrix ? type->element : type);
}

static IrValue *component_of(Lowering *lowering, Value operand, uint64_t index, HalfHandling halves) {
    if (!operand.type)
        return NULL;
    IrValue *part = operand.parts[operand.type->scalar_count == 1 ? 0 : index];
    return halves == HALVES_AS_FLOATS
               ? lower_widen_half(&lowering->builder, component_type(operand.type), part)
               : part;
}

// Fills in the results, and the second results if they have a type.
static bool apply_rule(Component shared, const Value *operands, Value results, Value seconds,
                       HalfHandling halves, ComponentRule *rule) {
    for (uint32_t i = 0; i < MAX_OPERANDS && operands[i].type; i++) {
        if (operands[i].type->scalar_count != 1 &&
            operands[i].type->scalar_count != results.type->scalar_count)
            return false;
    }
    for (uint64_t i = 0; i < results.type->scalar_count; i++) {
        Component component = shared;
        component.x = component_of(shared.lowering, operands[0], i, halves);
        component.y = component_of(shared.lowering, operands[1], i, halves);
        component.z = component_of(shared.lowering, operands[2], i, halves);
        IrValue *part = rule(&component);
        if (!part)
            return false;
        if (shared.lowering->paths)
            lower_note_domain(&component, part);
        results.parts[i] = halves == HALVES_AS_FLOATS
                               ? lower_narrow_half(shared.builder, component_type(results.type), part)
                               : part;
        if (!seconds.type)
            continue;
        if (!component.second || seconds.type->scalar_count != results.type->scalar_count)
            lower_invalid(shared.lowering, "its second result does not fit");
        seconds.parts[i] = lower_narrow_half(shared.builder, spirv_scalar(seconds.type), component.second);
    }
    return true;
}

bool lower_components(Lowering *lowering, uint32_t opcode, uint32_t first_word, HalfHandling halves,
                      ComponentRule *rule) {
    Value operands[MAX_OPERANDS] = {0}, pointer = {0}, seconds = {0};
    uint32_t count = lowering->instr->word_count - first_word;
    bool is_extended = lowering->instr->op == SpvOpExtInst;
    if (!lowering->instr->type || !count || count > MAX_OPERANDS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = lower_operand(lowering, first_word + i);
    Value results = lower_result(lowering);
    if (is_extended && count > 1 && operands[count - 1].type->op == SpvOpTypePointer) {
        pointer = operands[count - 1];
        operands[count - 1].type = NULL;
        seconds = lower_new_value(lowering, spirv_pointee(lowering->module, pointer.type));
    } else if (is_extended && results.type->op == SpvOpTypeStruct && results.type->length == 2) {
        seconds = (Value){.type = results.type->members[1],
                          .parts = results.parts + results.type->members[0]->scalar_count};
        results.type = results.type->members[0];
    }
    Component shared = {.lowering = lowering,
                        .builder = &lowering->builder,
                        .opcode = opcode,
                        .bits = lower_operand(lowering, first_word).type->bits,
                        .result_bits = results.type->bits};
    if (!apply_rule(shared, operands, results, seconds, halves, rule))
        return false;
    if (pointer.type)
        lower_store(lowering, lower_place(lowering, pointer), seconds);
    return true;
}
