// What a kernel knows of its launch: its arguments, and its place in the grid.
#include <assert.h>

#include "base/bits.h"
#include "frontend/builder/builder.h"

enum { MAX_LAUNCH_WORDS = ISA_WORD_FIRST_ARGUMENT + FRONTEND_MAX_ARGUMENT_BYTES / 4 };

IsaSignature build_signature(const char *name, const char *symbol) {
    return (IsaSignature){
        .name = name, .symbol = symbol, .attributes = "", .launch_word_count = ISA_WORD_FIRST_ARGUMENT};
}

void build_add_param(Arena *arena, Failure *failure, IsaSignature *signature, BuildParams *params,
                     IsaParam param) {
    param.first_word = signature->launch_word_count;
    if (isa_param_word_count(&param) > MAX_LAUNCH_WORDS - param.first_word)
        FAIL(failure, "the parameters of %s take more than the limit of %d bytes", signature->name,
             FRONTEND_MAX_ARGUMENT_BYTES);
    signature->launch_word_count += isa_param_word_count(&param);
    LIST_PUSH(arena, *params, param);
    signature->params = params->items;
    signature->param_count = params->count;
}

// A packed struct's member may straddle launch words.
IrValue *build_argument(IrBuilder *b, const IsaParam *param, uint32_t offset_bytes, uint32_t size_bytes) {
    IrWidth width = ir_width_of_bytes(size_bytes);
    if (offset_bytes % MIN(size_bytes, 4) == 0)
        return ir_extract_bytes(b, ir_launch_word(b->function, width, param->first_word + offset_bytes / 4),
                                offset_bytes % 4, size_bytes);
    IrValue *whole = NULL;
    for (uint32_t at = 0; at < size_bytes; at++)
        whole = ir_deposit_bytes(b, whole, width, at, build_argument(b, param, offset_bytes + at, 1));
    return whole;
}

void build_copy_argument(IrBuilder *b, const IsaParam *param, IrValue *address) {
    uint32_t total_bytes = isa_param_is_memory(param) ? sizeof(uint64_t) : param->layout.size_bytes;
    for (uint32_t at = 0, size; at < total_bytes; at += size) {
        size = isa_param_is_memory(param) ? total_bytes : total_bytes - at >= 4 ? 4 : 1;
        BuildPointer to = {ir_with(b, OP_ADD64, address, at), ISA_PRIVATE, .alignment_bytes = 1};
        build_store_bits(b, to, size, build_argument(b, param, at, size));
    }
}

static IrValue *launch_word(IrBuilder *b, uint32_t word) {
    return ir_launch_word(b->function, IR_WORD, word);
}

static IrValue *launch_long(IrBuilder *b, uint32_t first_word, uint32_t axis) {
    return ir_launch_word(b->function, IR_WIDE, first_word + 2 * axis);
}

static IrValue *global_id(IrBuilder *b, uint32_t axis, IrValue *offset) {
    IrValue *group = ir_special(b, ISA_SPECIAL_GROUP_X + axis);
    IrValue *first = ir_ternary(b, OP_UMAD_WIDE, group, launch_word(b, ISA_WORD_LOCAL_SIZE + axis), offset);
    return IR2(b, ADD, first, ir_resize(b, ir_special(b, ISA_SPECIAL_LOCAL_X + axis), IR_WIDE));
}

IrValue *build_grid_value(IrBuilder *b, BuildGridValue which, uint32_t axis) {
    assert(axis < 3);
    switch (which) {
    case BUILD_LOCAL_ID: return ir_special(b, ISA_SPECIAL_LOCAL_X + axis);
    case BUILD_LOCAL_SIZE: return launch_word(b, ISA_WORD_LOCAL_SIZE + axis);
    case BUILD_GROUP_ID: return ir_special(b, ISA_SPECIAL_GROUP_X + axis);
    case BUILD_GROUP_COUNT: return launch_word(b, ISA_WORD_GROUP_COUNT + axis);
    case BUILD_GLOBAL_ID: return global_id(b, axis, launch_long(b, ISA_WORD_GLOBAL_OFFSET, axis));
    case BUILD_GLOBAL_SIZE: return launch_long(b, ISA_WORD_GLOBAL_SIZE, axis);
    default: return launch_long(b, ISA_WORD_GLOBAL_OFFSET, axis);
    }
}

IrValue *build_global_linear_id(IrBuilder *b) {
    IrValue *id = ir_wide(b, 0);
    for (uint32_t axis = 3; axis--;)
        id = IR2(b, ADD, IR2(b, MUL, id, launch_long(b, ISA_WORD_GLOBAL_SIZE, axis)),
                 global_id(b, axis, ir_wide(b, 0)));
    return id;
}

IrValue *build_group_size(IrBuilder *builder) {
    IrValue *plane = IR2(builder, MUL, launch_word(builder, ISA_WORD_LOCAL_SIZE),
                         launch_word(builder, ISA_WORD_LOCAL_SIZE + 1));
    return IR2(builder, MUL, plane, launch_word(builder, ISA_WORD_LOCAL_SIZE + 2));
}

IrValue *build_warp_size(IrBuilder *b) {
    return launch_word(b, ISA_WORD_WARP_SIZE);
}

IrValue *build_warp_count(IrBuilder *b) {
    return launch_word(b, ISA_WORD_WARP_COUNT);
}
