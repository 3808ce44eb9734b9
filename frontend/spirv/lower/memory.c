// Loads, stores and copies.
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/source_types.h"

uint32_t lower_memory_operands(const Lowering *lowering, uint32_t word, Place *place) {
    if (word >= lowering->instr->word_count)
        return word;
    uint32_t mask = lower_word(lowering, word++);
    // Under Vulkan's own memory model, this is what `coherent` compiles to.
    bool is_coherent = mask & SpvMemoryAccessNonPrivatePointerMask && place->space == ISA_GLOBAL;
    place->flags |= mask & SpvMemoryAccessVolatileMask || is_coherent ? ISA_VOLATILE : 0;
    if (mask & SpvMemoryAccessAlignedMask)
        place->alignment_bytes = lower_word(lowering, word++);
    return word + count_bits(mask & (SpvMemoryAccessMakePointerAvailableMask |
                                     SpvMemoryAccessMakePointerVisibleMask));
}

// Where the source casts an array to a vector, clang still states the alignment that the array was declared
// with. A GPU's compiler makes one wide access, so the checks must know what that needs.
static bool is_cast_array(const Lowering *lowering, Place place, uint64_t size_bytes) {
    const IrVariable *variable =
        lowering->paths && !lowering->module->is_shader ? ir_variable_behind(place.address) : NULL;
    return variable && variable->declared.element.size_bytes < size_bytes &&
           size_bytes <= ISA_MAX_ACCESS_BYTES && is_power_of_two(size_bytes);
}

static void require_alignment_of_vector(const Lowering *lowering, Place *place) {
    if (place->type->op == SpvOpTypeVector && is_cast_array(lowering, *place, place->type->size_bytes))
        place->alignment_bytes = (uint32_t)place->type->size_bytes;
}

Value lower_load(Lowering *lowering, Place place) {
    Value value = lower_new_value(lowering, spirv_type(lowering->module, place.type->id));
    IsaLayout layout = spirv_layout(lowering->module, place.type);
    build_load(&lowering->builder, lower_pointer(place), layout.fields, layout.field_count, value.parts);
    return value;
}

static void store_fields(Lowering *lowering, Place place, Value value, uint32_t first, uint32_t end) {
    const IsaField *fields = spirv_layout(lowering->module, place.type).fields;
    if (place.type->scalar_count != value.type->scalar_count)
        lower_invalid(lowering, "the value does not fit the pointer");
    build_store(&lowering->builder, lower_pointer(place), fields + first, end - first, value.parts + first);
    lowering->last_vector.address = NULL;
}

void lower_store(Lowering *lowering, Place place, Value value) {
    store_fields(lowering, place, value, 0, (uint32_t)value.type->scalar_count);
}

void lower_store_bits(Lowering *lowering, Place place, uint32_t size_bytes, IrValue *bits) {
    build_store_bits(&lowering->builder, lower_pointer(place), size_bytes, bits);
}

// clang writes `v[i].x = a` as a load, an insertion and a store of the whole vector. Storing the other
// components back would overwrite what other work-items put there meanwhile.
static bool store_changed_components(Lowering *lowering, Place place, Value value) {
    Value before = lowering->last_vector.value;
    if (lowering->last_vector.address != place.address || before.type != value.type ||
        before.parts == value.parts)
        return false;
    for (uint32_t first = 0, end; first < value.type->scalar_count; first = end + 1) {
        for (end = first; end < value.type->scalar_count && value.parts[end] != before.parts[end];)
            end++;
        store_fields(lowering, place, value, first, end);
    }
    return true;
}

static void remember_vector(Lowering *lowering, Place place, Value value) {
    if (value.type->op == SpvOpTypeVector && !lowering->module->is_shader && !(place.flags & ISA_VOLATILE)) {
        lowering->last_vector.address = place.address;
        lowering->last_vector.value = value;
    }
}

static void lower_op_load(Lowering *lowering) {
    Value value = lower_builtin(lowering, lower_word(lowering, 3));
    if (value.parts) {
        lower_copy_to_result(lowering, value);
        return;
    }
    Place place = lower_place(lowering, lower_operand(lowering, 3));
    lower_memory_operands(lowering, 4, &place);
    require_alignment_of_vector(lowering, &place);
    value = lower_load(lowering, place);
    lowering->values[lowering->instr->result] = value;
    remember_vector(lowering, place, value);
}

// Whether the function in hand is a C++ copy or move constructor or assignment, which copies member by
// member. Its symbol has the code for its kind, and then that for a reference to a class that was named
// before.
static bool is_copying_members(const Lowering *lowering) {
    static const char *const codes[] = {"aSERKS", "aSEOS", "C1ERKS", "C2ERKS", "C1EOS", "C2EOS"};
    const char *symbol = lowering->callers.count
                             ? lowering->module->ids[LIST_LAST(lowering->callers)->header->result].name
                             : NULL;
    for (size_t i = 0; symbol && cxx_is_mangled(symbol) && i < COUNT_OF(codes); i++) {
        if (strstr(symbol, codes[i]))
            return true;
    }
    return false;
}

// glslang copies a struct into a buffer by loading it whole and storing each member.
static bool is_part_of_loaded_struct(const SpirvModule *module, const SpirvInstr *maker) {
    const SpirvInstr *whole = maker;
    for (unsigned depth = 0; depth < FRONTEND_MAX_TYPE_DEPTH && whole->op == SpvOpCompositeExtract; depth++)
        whole = spirv_def(module, spirv_word(module, whole, 3));
    return whole != maker && whole->op == SpvOpLoad && spirv_type(module, whole->type)->op != SpvOpTypeVector;
}

// A vector that was computed is a use of its operands.
static bool stores_copy(const Lowering *lowering, Value value, const SpirvInstr *maker) {
    if (value.type->op == SpvOpTypeVector && (maker->op == SpvOpLoad || maker->op == SpvOpFunctionCall))
        return true;
    return (value.type->length && value.type->op != SpvOpTypeVector) || is_copying_members(lowering) ||
           is_part_of_loaded_struct(lowering->module, maker);
}

// Since LLVM 21, clang stores a three-component vector as four, through a shuffle that it calls "extractVec".
// The fourth is undefined, and lands in padding.
static bool is_widened_triple(Lowering *lowering, Value value, const SpirvInstr *maker) {
    const char *name = lowering->module->ids[maker->result].name;
    return maker->op == SpvOpVectorShuffle && value.type->scalar_count == 4 && name &&
           strncmp(name, "extractVec", strlen("extractVec")) == 0 &&
           lower_value(lowering, spirv_word(lowering->module, maker, 3)).type->scalar_count == 3;
}

static void lower_op_store(Lowering *lowering) {
    Place place = lower_place(lowering, lower_operand(lowering, 1));
    Value value = lower_operand(lowering, 2);
    lower_memory_operands(lowering, 3, &place);
    require_alignment_of_vector(lowering, &place);
    const SpirvInstr *maker = spirv_def(lowering->module, lower_word(lowering, 2));
    if (is_widened_triple(lowering, value, maker)) {
        store_fields(lowering, place, value, 0, 3);
        return;
    }
    if (!store_changed_components(lowering, place, value)) {
        place.flags |= stores_copy(lowering, value, maker) ? build_copy_flag(&lowering->builder) : 0;
        lower_store(lowering, place, value);
    }
    remember_vector(lowering, place, value);
}

static void copy_object(Lowering *lowering, Place to, Place from, IrValue *size_bytes,
                        const IsaSourceType *type) {
    lowering->last_vector.address = NULL;
    build_copy(&lowering->builder, lower_pointer(to), lower_pointer(from), size_bytes, type);
}

void lower_copy_bytes(Lowering *lowering, Place to, Place from, IrValue *size_bytes) {
    copy_object(lowering, to, from, size_bytes, NULL);
}

// That of the source, or else of the target. It matters only for a copy that may go to global memory.
static const IsaSourceType *copied_type(Lowering *lowering, Place to, const IrValue *size_bytes) {
    if (!build_copy_flag(&lowering->builder) || (to.space != ISA_GLOBAL && to.space != ISA_GENERIC))
        return NULL;
    uint64_t known_bytes = ir_is_constant(size_bytes) ? size_bytes->bits : 0;
    const IsaSourceType *type = spirv_copied_type(lowering->module, lower_word(lowering, 2), known_bytes);
    return type ? type : spirv_copied_type(lowering->module, lower_word(lowering, 1), known_bytes);
}

static void lower_copy(Lowering *lowering) {
    Place to = lower_place(lowering, lower_operand(lowering, 1));
    Place from = lower_place(lowering, lower_operand(lowering, 2));
    bool is_sized = lowering->instr->op == SpvOpCopyMemorySized;
    uint32_t first = 3 + is_sized, second = lower_memory_operands(lowering, first, &to);
    lower_memory_operands(lowering, second < lowering->instr->word_count ? second : first, &from);
    if (lowering->module->is_shader && !is_sized) { // the two may differ in layout
        to.flags |= to.type->length ? build_copy_flag(&lowering->builder) : 0;
        lower_store(lowering, to, lower_load(lowering, from));
        return;
    }
    IrValue *size_bytes = is_sized ? lower_index(lowering, 3, IR_WIDE, false)
                                   : ir_wide(&lowering->builder, to.type->size_bytes);
    copy_object(lowering, to, from, size_bytes, copied_type(lowering, to, size_bytes));
}

bool lower_memory(Lowering *lowering) {
    switch (lowering->instr->op) {
    case SpvOpVariable: lower_function_variable(lowering); break;
    case SpvOpLoad: lower_op_load(lowering); break;
    case SpvOpStore: lower_op_store(lowering); break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized: lower_copy(lowering); break;
    default: return false;
    }
    return true;
}
