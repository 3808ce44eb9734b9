// Functions that a module imports and the simulator supplies: what the CUDA headers cannot say in SPIR-V.
#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/inline_ptx.h"
#include "frontend/spirv/lower/lower.h"

enum { FIRST_ARGUMENT = 4 };
#define REFUSAL "__simt_unsupported:" // an import that stands for what the rest of its name describes
#define COMPILE_ERROR \
    "__simt_error:" // one that stands for code with the error that the rest of its name gives

static IrValue *argument(Lowering *lowering, uint32_t index, IrWidth width) {
    IrValue *value = lower_scalar(lowering, FIRST_ARGUMENT + index);
    if (value->width != width)
        lower_invalid(lowering, "an argument of a built-in function has the wrong type");
    return value;
}

static uint32_t constant_argument(Lowering *lowering, uint32_t index, uint32_t limit) {
    const IrValue *value = argument(lowering, index, IR_WORD);
    if (!ir_is_constant(value) || value->bits >= limit)
        lower_invalid(lowering, "an argument of a built-in function is not one of its constants");
    return (uint32_t)value->bits;
}

// __simt_sync_lanes(mask, orders_memory)
static void lower_sync_lanes(Lowering *lowering) {
    bool orders_memory = !ir_equals(argument(lowering, 1, IR_WORD), 0);
    build_sync_lanes(&lowering->builder, lower_scalar(lowering, FIRST_ARGUMENT), orders_memory);
}

// __simt_shuffle_sync(mask, value, lane, function)
static void lower_shuffle_sync(Lowering *lowering) {
    IrValue *value = argument(lowering, 1, IR_WORD), *lane = argument(lowering, 2, IR_WORD);
    uint32_t function = constant_argument(lowering, 3, UINT32_MAX);
    IrValue *members = lower_scalar(lowering, FIRST_ARGUMENT);
    lower_set_result(lowering, build_shuffle_sync(&lowering->builder, members, value, lane, function));
}

// __simt_ballot_sync(mask, predicate, function)
static void lower_ballot_sync(Lowering *lowering) {
    IrValue *predicate = ir_with(&lowering->builder, OP_NE32, argument(lowering, 1, IR_WORD), 0);
    uint32_t function = constant_argument(lowering, 2, UINT32_MAX);
    IrValue *members = lower_scalar(lowering, FIRST_ARGUMENT);
    lower_set_result(lowering, build_ballot_sync(&lowering->builder, members, predicate, function));
}

// __simt_reduce_sync(mask, value, operation)
static void lower_reduce_sync(Lowering *lowering) {
    static const IsaOp operations[] = {OP_ADD32,  OP_SMIN32, OP_SMAX32, OP_UMIN32,
                                       OP_UMAX32, OP_AND32,  OP_OR32,   OP_XOR32};
    IrValue *value = argument(lowering, 1, IR_WORD);
    IsaOp operation = operations[constant_argument(lowering, 2, COUNT_OF(operations))];
    IrValue *members = lower_scalar(lowering, FIRST_ARGUMENT);
    lower_set_result(lowering, build_reduce_sync(&lowering->builder, members, operation, value));
}

static void lower_clock(Lowering *lowering) {
    lower_set_result(lowering, build_clock(&lowering->builder));
}

static void lower_malloc(Lowering *lowering) {
    lower_set_result(lowering, build_malloc(&lowering->builder, argument(lowering, 0, IR_WIDE)));
}

static void lower_free(Lowering *lowering) {
    build_free(&lowering->builder, argument(lowering, 0, IR_WIDE));
}

// __simt_xorwow_polynomial(five words of state, five of the polynomial), which gives a vector of eight words.
static void lower_xorwow_jump(Lowering *lowering) {
    enum { WORDS = 5 };
    IrBuilder *b = &lowering->builder;
    IrValue *operands[2][BUILD_XORWOW_PARTS];
    for (uint32_t i = 0; i < 2 * WORDS; i++) {
        IrValue **part = &operands[i / WORDS][i % WORDS / 2], *word = argument(lowering, i, IR_WORD);
        *part = i % WORDS % 2 ? ir_binary(b, OP_PACK, *part, word) : word;
    }
    build_xorwow_jump(b, operands[0], operands[1]);
    Value result = lower_result(lowering);
    if (result.type->op != SpvOpTypeVector || result.type->size_bytes != 4 * result.type->scalar_count)
        lower_invalid(lowering, "the result of a built-in function has the wrong type");
    for (uint32_t i = 0; i < result.type->scalar_count; i++)
        result.parts[i] = i < WORDS ? ir_extract_bytes(b, operands[0][i / 2], 4 * (i % 2), 4) : ir_word(b, 0);
}

static void lower_assert_fail(Lowering *lowering) {
    build_trap(&lowering->builder, argument(lowering, 0, IR_WIDE));
    ir_enter_block(&lowering->builder, ir_add_block(lowering->function));
}

static void lower_printf_call(Lowering *lowering) {
    lower_printf(lowering, argument(lowering, 0, IR_WIDE), FIRST_ARGUMENT + 1);
}

static void lower_builtin_call(Lowering *lowering, SpvBuiltIn builtin) {
    IrBuilder *b = &lowering->builder;
    IrWidth width = ir_width_of_bytes(spirv_type(lowering->module, lowering->instr->type)->bits / 8);
    IrValue *axes[3];
    for (uint32_t axis = 0; axis < COUNT_OF(axes); axis++)
        axes[axis] = ir_resize(b, lower_builtin_part(lowering, builtin, axis), width);
    lower_set_result(lowering, build_pick(b, axes, COUNT_OF(axes), argument(lowering, 0, IR_WORD)));
}

typedef struct {
    const char *name; // or its start: a function that takes any arguments has a copy for each list of types
    void (*lower)(Lowering *lowering);
    SpvBuiltIn builtin; // otherwise; the translator leaves these as calls in unoptimised code
} Intrinsic;

#define BUILTIN(which) \
    { .name = "__spirv_BuiltIn" #which, .builtin = SpvBuiltIn##which }
static const Intrinsic intrinsics[] = {
    {.name = "__simt_sync_lanes", .lower = lower_sync_lanes},
    {.name = "__simt_shuffle_sync", .lower = lower_shuffle_sync},
    {.name = "__simt_ballot_sync", .lower = lower_ballot_sync},
    {.name = "__simt_reduce_sync", .lower = lower_reduce_sync},
    {.name = "__simt_clock", .lower = lower_clock},
    {.name = "__simt_malloc", .lower = lower_malloc},
    {.name = "__simt_free", .lower = lower_free},
    {.name = "__simt_xorwow_polynomial", .lower = lower_xorwow_jump},
    {.name = "__simt_assert_fail", .lower = lower_assert_fail},
    {.name = "__simt_printf", .lower = lower_printf_call},
    BUILTIN(LocalInvocationId),
    BUILTIN(WorkgroupId),
    BUILTIN(WorkgroupSize),
    BUILTIN(NumWorkgroups),
    BUILTIN(GlobalInvocationId),
    BUILTIN(GlobalSize),
    BUILTIN(GlobalOffset),
};

static const Intrinsic *find_intrinsic(const char *name) {
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (strncmp(name, intrinsics[i].name, strlen(intrinsics[i].name)) == 0)
            return &intrinsics[i];
    }
    return NULL;
}

void lower_intrinsic(Lowering *lowering, const char *symbol) {
    if (strncmp(symbol, SPIRV_INLINE_PTX, strlen(SPIRV_INLINE_PTX)) == 0) {
        lower_inline_ptx(lowering, symbol);
        return;
    }
    if (strncmp(symbol, COMPILE_ERROR, strlen(COMPILE_ERROR)) == 0)
        FAIL(lowering->function->failure, "%s", symbol + strlen(COMPILE_ERROR));
    const char *name = cxx_function_name(&lowering->module->arena, symbol, &(StringList){0});
    const Intrinsic *intrinsic = find_intrinsic(name);
    if (strncmp(symbol, REFUSAL, strlen(REFUSAL)) == 0)
        lower_unsupported(lowering, "%s", symbol + strlen(REFUSAL));
    if (!intrinsic)
        lower_unsupported(lowering, "a call to '%s', which is declared but not defined,", name);
    if (intrinsic->lower)
        intrinsic->lower(lowering);
    else
        lower_builtin_call(lowering, intrinsic->builtin);
}
