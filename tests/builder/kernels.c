// Kernels that are made with the builder alone, and run.
#include "tests/builder/reader.h"

static const IsaField word = {.size_bytes = 4, .kind = ISA_UNSIGNED};

enum { ITEMS = 64 };

// One work-group of two warps.
static const ExecResult *run(void (*body)(IrBuilder *b), bool optimize, uint32_t (*out)[ITEMS], uint32_t n) {
    FrontendTarget target = {.optimize = optimize, .max_registers = 32, .max_warps_per_group = 2};
    ExecLaunch launch = test_launch(test_compile_for(reader_load(body), "k", &target), ITEMS, ITEMS,
                                    TEST_ARGS(TEST_BUFFER(*out), TEST_VALUE(uint32_t, n)));
    return test_run(&launch);
}

static IrValue *local_id(IrBuilder *b) {
    return build_grid_value(b, BUILD_LOCAL_ID, 0);
}

static IrValue *argument_n(IrBuilder *b) {
    return build_argument(b, &b->function->signature->params[1], 0, 4);
}

static BuildPointer word_at(IrBuilder *b, IrValue *base, IsaSpace space, IrValue *index) {
    return (BuildPointer){build_advance(b, base, ir_resize(b, index, IR_WIDE), 4), space,
                          .alignment_bytes = 4};
}

static BuildPointer out_at(IrBuilder *b, IrValue *index) {
    return word_at(b, build_argument(b, &b->function->signature->params[0], 0, 8), ISA_GLOBAL, index);
}

static IrValue *load_word(IrBuilder *b, BuildPointer from) {
    IrValue *value;
    build_load(b, from, &word, 1, &value);
    return value;
}

// tile[id] = the sum of the odd numbers below id + n; barrier; out[id] = tile[63 - id]
static void reverse_odd_sums(IrBuilder *b) {
    IrVariable *sum = ir_temporary(b->function, IR_WORD);
    ir_write_temporary(b, sum, ir_word(b, 0));
    IrLoop loop = ir_begin_loop(b, ir_word(b, 0), IR2(b, ADD, local_id(b), argument_n(b)));
    IrBlock *after = build_begin_if(b, ir_with(b, OP_NE32, ir_with(b, OP_AND32, loop.index, 1), 0));
    ir_write_temporary(b, sum, IR2(b, ADD, ir_read_temporary(b, sum), loop.index));
    build_end_if(b, after);
    ir_end_loop(b, &loop, ir_word(b, 1));
    IsaVariable declared = {.name = "tile", .space = ISA_LOCAL, .element = {.size_bytes = 4}};
    IrValue *tile =
        ir_address(b->function, build_variable(b->function, declared, sizeof(uint32_t[ITEMS])), 0);
    BuildPointer own = word_at(b, tile, ISA_LOCAL, local_id(b));
    build_store_bits(b, own, 4, ir_read_temporary(b, sum));
    build_barrier(b, (IsaSync){ISA_SCOPE_GROUP, ISA_SCOPE_GROUP,
                               .semantics = ISA_ACQUIRE | ISA_RELEASE | ISA_ORDERS_LOCAL});
    IrValue *mirrored =
        load_word(b, word_at(b, tile, ISA_LOCAL, IR2(b, SUB, ir_word(b, ITEMS - 1), local_id(b))));
    build_store_bits(b, out_at(b, local_id(b)), 4, mirrored);
}

TEST_TIMES(mutable_registers_loops_and_local_memory, 2) {
    uint32_t out[ITEMS] = {0};
    run(reverse_odd_sums, _i, &out, 5);
    for (uint32_t i = 0; i < ITEMS; i++) {
        uint32_t odd_count = (ITEMS - 1 - i + 5) / 2;
        ck_assert_uint_eq(out[i], (uintmax_t)odd_count * odd_count);
    }
}

static void exchange_across_lanes(IrBuilder *b) {
    IrValue *all = ir_word(b, UINT32_MAX), *id = local_id(b);
    IrValue *neighbour =
        build_shuffle_sync(b, all, id, ir_with(b, OP_XOR32, ir_special(b, ISA_SPECIAL_LANE), 1), 0);
    IrValue *total = build_sum_warps(b, build_reduce_sync(b, all, OP_ADD32, id));
    IsaSync relaxed = {.memory_scope = ISA_SCOPE_DEVICE};
    build_atomic(b, ISA_ATOMIC_ADD, out_at(b, neighbour), 4, relaxed, IR2(b, ADD, total, id), NULL);
}

TEST_TIMES(warp_operations_and_atomics, 2) {
    uint32_t out[ITEMS] = {1000};
    run(exchange_across_lanes, _i, &out, 0);
    for (uint32_t i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], ITEMS * (ITEMS - 1) / 2 + (i ^ 1) + (i ? 0 : 1000));
}

// n is 2051, which lies between the halves 2050 (0x6801) and 2052 (0x6802).
static void convert_numbers(IrBuilder *b) {
    BuildInteger s8 = {8, true}, u32 = {32, false};
    IrValue *n = argument_n(b), *number = build_integer_to_float(b, n, u32, 32, ISA_TO_NEAREST);
    IrValue *results[] = {
        build_integer_to_float(b, n, u32, 16, ISA_TO_NEAREST),
        build_integer_to_float(b, n, u32, 16, ISA_TO_ZERO),
        build_float_to_integer(b, IR1(b, FNEG, number), 32, s8, ISA_TO_ZERO, BUILD_SATURATE),
        build_float_to_integer(b, IR2(b, FMUL, number, build_float_like(b, number, 0.5)), 32, u32,
                               ISA_TO_POSITIVE, BUILD_OPEN),
        build_convert_integer(b, n, u32, s8, false),
        build_saturating_sum(b, build_wrapped(b, n, 8), ir_word(b, 126), 8, true, false),
        build_extract_field(b, n, ir_word(b, 8), ir_word(b, 4), true),
        build_insert_field(b, n, ir_word(b, 0xff), ir_word(b, 4), ir_word(b, 4))};
    IrValue *picked = build_pick(b, results, COUNT_OF(results), local_id(b));
    build_store_bits(b, out_at(b, local_id(b)), 4, picked);
}

TEST_TIMES(narrow_numbers_and_rounding, 2) {
    uint32_t out[ITEMS] = {0}, wanted[ITEMS] = {0x6802, 0x6801, 0x80, 1026, 3, 127, 0xfffffff8, 0x8f3};
    run(convert_numbers, _i, &out, 2051);
    ck_assert_mem_eq(out, wanted, sizeof out);
}

static void print_then_trap(IrBuilder *b) {
    IsaVariable declared = {.name = "table", .space = ISA_CONSTANT, .element = {.size_bytes = 4}};
    IrVariable *table = build_variable(b->function, declared, 8);
    build_set_initial(b, table, 4, 4, ir_word(b, 42));
    IrBlock *after = build_begin_if(b, ir_with(b, OP_EQ32, local_id(b), 3));
    IrValue *entry = load_word(b, word_at(b, ir_address(b->function, table, 0), ISA_CONSTANT, argument_n(b)));
    IrValue *half = ir_word(b, 0x3e00);
    BuildPrintArgument arguments[] = {{{ISA_UNSIGNED, 4, 1}, &entry}, {{ISA_FLOAT, 2, 1}, &half}};
    build_printf(b, build_string(b, "%u %.1f\n"), arguments, COUNT_OF(arguments));
    build_trap(b, build_string(b, "the end"));
    ir_enter_block(b, after);
    build_store_bits(b, out_at(b, local_id(b)), 4, ir_word(b, 1));
}

TEST_TIMES(initial_values_printf_and_traps, 2) {
    uint32_t out[ITEMS] = {0};
    const ExecResult *result = run(print_then_trap, _i, &out, 1);
    ck_assert_str_eq(text_string(&result->printed), "42 1.5\n");
    ck_assert_uint_eq(out[3], 0);
}

static void refuse(IrBuilder *b) {
    build_unsupported(b, "the instruction '%s'", "wgmma");
}

TEST(a_refusal_names_its_line) {
    Error error;
    ck_assert(!frontend_compile(reader_load(refuse), 0, &(FrontendTarget){.max_registers = 32}, &error));
    ck_assert_str_eq(error.message, "k.toy:7: the instruction 'wgmma' is not supported");
    ck_assert_int_eq(error.code, ERROR_COMPILE);
}
