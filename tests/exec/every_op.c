// Walks the opcode table: each arithmetic instruction gives the same bits on every kind of host vector as one
// lane at a time, and leaves inactive lanes alone.
#include <math.h>

#include "isa/semantics.h"
#include "tests/support/kernel.h"

enum { ITEMS = 4096, OPERAND_COUNT = 3, MASK_ROW = 9, RESULT_ROW = 7, IDLE_PERIOD = 5 };
#define UNTOUCHED UINT64_C(0x5555555555555555)

static uint64_t sample(IsaType type, uint64_t random) {
    static const double floats[] = {0,     -0.0,   1,        -1,        0.5,    2.5,    -3.5,
                                    1e-40, 1e-310, 0x1p31,   -0x1p31,   0x1p32, 0x1p63, 0x1p64,
                                    1e38,  1e308,  INFINITY, -INFINITY, NAN};
    static const int64_t integers[] = {0,  1,  -1,        2,         3,          31,        32,
                                       63, 64, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
    uint64_t choice = random % 3, rest = hash_mix(random, 1);
    double number = choice ? floats[rest % COUNT_OF(floats)] : (double)(int16_t)rest / 1000;
    if (type == ISA_PRED)
        return rest & 1;
    if (choice == 2)
        return rest;
    return type == ISA_F32   ? isa_bits_F32((float)number)
           : type == ISA_F64 ? isa_bits_F64(number)
           : choice          ? (uint64_t)integers[rest % COUNT_OF(integers)]
                             : rest % 100;
}

static IsaOperand rows(uint32_t first, IsaType type) {
    return (IsaOperand){type == ISA_NONE ? ISA_NO_ROW : (IsaRow)first,
                        isa_is_wide(type) ? (IsaRow)(first + 1) : ISA_NO_ROW};
}

static IsaInstr blank(IsaOp op) {
    IsaInstr instr = {
        .op = (uint16_t)op, .target = ISA_NOWHERE, .reconverge = ISA_NOWHERE, .rejoin = ISA_NOWHERE};
    memset(instr.dst, 0xff, sizeof instr.dst);
    memset(instr.src, 0xff, sizeof instr.src);
    return instr;
}

// Between column `column` of the table and the rows from `first` on. Row 0 is the work-item.
static IsaInstr move_column(IsaOp op, uint32_t column, uint32_t first) {
    IsaInstr instr = blank(op);
    instr.access = (IsaAccess){.offset_bytes = (int32_t)(8 * column * ITEMS),
                               .scale_bytes = 8,
                               .element_bytes = 8,
                               .element_count = 1};
    instr.src[ISA_SRC_BASE] = rows(ISA_FIRST_CONSTANT, ISA_U64);
    instr.src[ISA_SRC_INDEX] = rows(0, ISA_U32);
    instr.dst_count = op == OP_LOAD;
    *(op == OP_LOAD ? instr.dst : instr.src + ISA_SRC_DATA) = rows(first, ISA_U64);
    return instr;
}

// Columns: three operands, the result, and whether the lane sits the instruction out.
static void run_op(IsaOp op, ExecSimd simd, uint64_t (*table)[ITEMS]) {
    enum { COLUMNS = 5, BRANCH = COLUMNS + 1, JOIN = BRANCH + 2 };
    IsaInstr instrs[] = {[0] = blank(OP_SPECIAL),
                         [BRANCH] = blank(OP_BRANCH),
                         blank(op),
                         blank(OP_JOIN),
                         move_column(OP_STORE, OPERAND_COUNT, RESULT_ROW),
                         blank(OP_EXIT)};
    instrs[0].dst[0] = rows(0, ISA_U32);
    for (uint32_t column = 0; column < COLUMNS; column++)
        instrs[1 + column] = move_column(OP_LOAD, column, 1 + 2 * column);
    instrs[BRANCH].src[0] = rows(MASK_ROW, ISA_PRED);
    instrs[BRANCH].target = instrs[BRANCH].reconverge = JOIN;
    instrs[BRANCH + 1].dst[0] = rows(RESULT_ROW, isa_ops[op].result);
    for (uint32_t i = 0; i < OPERAND_COUNT; i++)
        instrs[BRANCH + 1].src[i] = rows(1 + 2 * i, isa_ops[op].operands[i]);
    IsaParam param = {.name = "table", .kind = ISA_PARAM_BUFFER, .first_word = ISA_WORD_FIRST_ARGUMENT};
    IsaProgram program = {.signature = {.params = &param,
                                        .param_count = 1,
                                        .launch_word_count = param.first_word + isa_param_word_count(&param)},
                          .instrs = instrs,
                          .instr_count = COUNT_OF(instrs),
                          .constants =
                              (IsaConstant[]){{.is_launch_word = true, .value = param.first_word},
                                              {.is_launch_word = true, .value = param.first_word + 1}},
                          .constant_count = 2,
                          .first_row = {[ISA_FILE_COUNT] = MASK_ROW + 2}};
    for (uint64_t item = 0; item < ITEMS; item++) {
        for (uint32_t i = 0; i < OPERAND_COUNT; i++)
            table[i][item] = sample(isa_ops[op].operands[i], hash_mix(item, i));
        table[OPERAND_COUNT][item] = UNTOUCHED;
        table[OPERAND_COUNT + 1][item] = item % IDLE_PERIOD == 0;
    }
    ExecLaunch launch = test_launch(&program, ITEMS, ITEMS,
                                    TEST_ARGS({.bytes = table, .size_bytes = COLUMNS * sizeof *table}));
    launch.simd = simd;
    test_run_clean(&launch);
}

static uint64_t operand_bits(IsaOp op, uint32_t index, uint64_t bits) {
    return isa_is_wide(isa_ops[op].operands[index]) ? bits : (uint32_t)bits;
}

TEST_TIMES(every_instruction_gives_equal_bits, EXEC_SIMD_COUNT) {
    static uint64_t table[5][ITEMS], portable[5][ITEMS];
    if (!exec_simd_is_available(_i))
        return;
    for (IsaOp op = 0; op < OP_COUNT; op++) {
        if (!isa_has(op, ISA_ARITHMETIC))
            continue;
        run_op(op, _i, table);
        if (!isa_has(op, ISA_EVALUABLE))
            run_op(op, EXEC_SIMD_PORTABLE, portable);
        for (uint64_t item = 0; item < ITEMS; item++) {
            uint64_t wanted = portable[OPERAND_COUNT][item];
            if (isa_has(op, ISA_EVALUABLE)) {
                wanted =
                    isa_evaluate(op, operand_bits(op, 0, table[0][item]), operand_bits(op, 1, table[1][item]),
                                 operand_bits(op, 2, table[2][item]));
                wanted |= isa_is_wide(isa_ops[op].result) ? 0 : UNTOUCHED << 32;
            }
            if (table[OPERAND_COUNT][item] != (item % IDLE_PERIOD ? wanted : UNTOUCHED))
                ck_abort_msg("%s of %lx, %lx, %lx in lane %lu gives %lx, not %lx", isa_ops[op].mnemonic,
                             table[0][item], table[1][item], table[2][item], item, table[OPERAND_COUNT][item],
                             wanted);
        }
    }
}
