// Random kernels whose instructions have the operands of matrix products keep their meaning through every
// pass, spilling and assignment. No opcode has such operands yet, so a scan with tuples stands for a function
// of them all, and one lane's worth of the program is interpreted here.
#include "isa/tuples.h"
#include "isa/disassemble.h"
#include "tests/builder/reader.h"

enum { WORDS = 20, VARIABLES = WORDS + 6, STEPS = 24, TRIPS = 3, LANE = 5 };

typedef struct {
    IsaOp op;
    IrWidth width;         // of a product's operands
    uint32_t fragments[3]; // their lengths
    uint32_t dst_count, src_count, dst[ISA_MAX_RESULTS], src[ISA_MAX_SOURCES];
} Step;

static const Step shapes[] = {{OP_SCAN, IR_WORD, {4, 2, 4}, .dst_count = 4, 10},
                              {OP_SCAN, IR_WORD, {3, 1, 2}, .dst_count = 2, 6},
                              {OP_SCAN, IR_WIDE, {2, 1, 2}, .dst_count = 2, 5},
                              {OP_ADD32, .dst_count = 1, 2},
                              {OP_UMAD_WIDE, .dst_count = 1, 3},
                              {OP_PACK, .dst_count = 1, 2},
                              {OP_HIGH, .dst_count = 1, 1},
                              {OP_ADD64, .dst_count = 1, 2}};

static Step steps[STEPS];

static uint32_t variable_for(const Step *step, IsaType type, uint64_t random) {
    bool is_wide = step->op == OP_SCAN ? step->width == IR_WIDE : isa_is_wide(type);
    return (uint32_t)(is_wide ? WORDS + random % (VARIABLES - WORDS) : random % WORDS);
}

static void choose_steps(uint64_t random) {
    for (Step *step = steps; step < steps + STEPS; step++) {
        *step = shapes[(random = hash_mix(random, 1)) % COUNT_OF(shapes)];
        for (uint32_t i = 0; i < step->src_count; i++)
            step->src[i] =
                variable_for(step, isa_ops[step->op].operands[i % 3], random = hash_mix(random, 2));
        for (uint32_t i = 0; i < step->dst_count; i++)
            step->dst[i] = variable_for(step, isa_ops[step->op].result, random = hash_mix(random, 3));
    }
}

static uint64_t result_of(IsaOp op, const uint64_t *sources, uint32_t count, uint32_t index) {
    uint64_t hash = index;
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, sources[i]);
    return op == OP_SCAN ? hash : isa_evaluate(op, sources[0], sources[1], sources[2]);
}

// The middle third of the steps is skipped in the second trip. Every fourth variable starts as a constant.
static bool is_conditional(uint32_t step) {
    return step >= STEPS / 3 && step < 2 * STEPS / 3;
}

static void compute(uint64_t values[VARIABLES]) {
    for (uint32_t i = 0; i < VARIABLES; i++)
        values[i] = i + (i % 4 ? LANE : 0);
    for (uint32_t at = 0; at < TRIPS * STEPS; at++) {
        const Step *step = &steps[at % STEPS];
        uint64_t sources[ISA_MAX_SOURCES] = {0};
        for (uint32_t i = 0; i < step->src_count; i++)
            sources[i] = values[step->src[i]];
        for (uint32_t i = 0; i < step->dst_count && !(at / STEPS == 1 && is_conditional(at % STEPS)); i++)
            values[step->dst[i]] =
                result_of(step->op, sources, step->src_count, i) & low_bits(step->dst[i] < WORDS ? 32 : 64);
    }
}

static void build_step(IrBuilder *b, const Step *step, IrVariable *const *variables) {
    IrValue *sources[ISA_MAX_SOURCES] = {0};
    for (uint32_t i = 0; i < step->src_count; i++)
        sources[i] = ir_read_temporary(b, variables[step->src[i]]);
    if (step->op != OP_SCAN) {
        ir_write_temporary(b, variables[step->dst[0]],
                           ir_ternary(b, step->op, sources[0], sources[1], sources[2]));
        return;
    }
    const uint32_t *lengths = step->fragments;
    IrTuple tuples[] = {{sources, lengths[0]},
                        {sources + lengths[0], lengths[1]},
                        {sources + lengths[0] + lengths[1], lengths[2]}};
    const IrInstr *product =
        ir_append_tuples(b, OP_SCAN, tuples, COUNT_OF(tuples), step->dst_count, step->width);
    for (uint32_t i = 0; i < step->dst_count; i++)
        ir_write_temporary(b, variables[step->dst[i]], product->dst[i]);
}

static void build_steps(IrBuilder *b) {
    IrVariable *variables[VARIABLES];
    for (uint32_t i = 0; i < VARIABLES; i++) {
        IrWidth width = i < WORDS ? IR_WORD : IR_WIDE;
        IrValue *first = i % 4 ? ir_with(b, OP_ADD32, ir_special(b, ISA_SPECIAL_LANE), i) : ir_word(b, i);
        ir_write_temporary(b, variables[i] = ir_temporary(b->function, width), ir_resize(b, first, width));
    }
    IrLoop loop = ir_begin_loop(b, ir_word(b, 0), ir_word(b, TRIPS));
    IrBlock *after = NULL;
    for (uint32_t i = 0; i < STEPS; i++) {
        if (is_conditional(i) && !after)
            after = build_begin_if(b, ir_with(b, OP_NE32, loop.index, 1));
        build_step(b, &steps[i], variables);
        if (is_conditional(i) && !is_conditional(i + 1))
            build_end_if(b, after);
    }
    ir_end_loop(b, &loop, ir_word(b, 1));
    BuildPointer out = {build_argument(b, b->function->signature->params, 0, 8), ISA_GLOBAL, 8, ISA_VOLATILE};
    for (uint32_t i = 0; i < VARIABLES; i++)
        build_store_bits(b, out, i < WORDS ? 4 : 8, ir_read_temporary(b, variables[i]));
}

static uint64_t read_row(const IsaProgram *program, const uint32_t *rows, IsaRow row) {
    return row == ISA_NO_ROW      ? 0
           : isa_is_register(row) ? rows[row]
                                  : program->constants[row - ISA_FIRST_CONSTANT].value;
}

static void interpret(const IsaProgram *program, uint64_t *stored) {
    uint32_t *rows = ARENA_NEW(test_arena(), uint32_t, program->first_row[ISA_FILE_COUNT]);
    for (const IsaInstr *instr = program->instrs, *next; instr->op != OP_EXIT; instr = next) {
        uint64_t sources[ISA_MAX_SOURCES] = {0};
        for (uint32_t i = 0; i < instr->src_count; i++)
            sources[i] = read_row(program, rows, instr->src[i].high) << 32 |
                         read_row(program, rows, instr->src[i].low);
        bool jumps =
            instr->op == OP_JUMP || (instr->op == OP_BRANCH && !sources[0] == !!(instr->flags & ISA_NEGATED));
        next = jumps ? program->instrs + instr->target : instr + 1;
        if (instr->op == OP_STORE)
            *stored++ = sources[ISA_SRC_DATA];
        for (uint32_t i = 0; i < instr->dst_count; i++) {
            uint64_t bits = instr->op == OP_SPECIAL ? LANE
                            : isa_has(instr->op, ISA_ACCESSES)
                                ? sources[0]
                                : result_of(instr->op, sources, instr->src_count, i);
            rows[instr->dst[i].low] = (uint32_t)bits;
            if (instr->dst[i].high != ISA_NO_ROW)
                rows[instr->dst[i].high] = (uint32_t)(bits >> 32);
        }
    }
}

TEST(tuples_keep_their_values_under_any_cap) {
    static const uint32_t caps[] = {16, 19, 24, 33, 255};
    FrontendModule *module = reader_load(build_steps);
    for (uint32_t seed = 0; seed < 200; seed++) {
        uint64_t wanted[VARIABLES], found[VARIABLES] = {0};
        uint32_t cap = caps[seed / 2 % COUNT_OF(caps)];
        FrontendTarget target = {.optimize = seed % 2,
                                 .max_registers = cap,
                                 .cheap_registers = seed % 3 * 12,
                                 .uniform_registers = 8};
        choose_steps(seed);
        compute(wanted);
        const IsaProgram *program = test_compile_for(module, "k", &target);
        ck_assert_uint_le(isa_file_size(program, ISA_FILE_VECTOR), cap);
        for (uint32_t pc = 0; pc < program->instr_count; pc++)
            ck_assert(isa_has_aligned_tuples(program, &program->instrs[pc]));
        interpret(program, found);
        ck_assert_msg(memcmp(found, wanted, sizeof found) == 0, "seed %u", seed);
    }
}

// The inner loop of a matrix product: two loads of fragments, and an accumulator.
static void build_product_loop(IrBuilder *b) {
    static const IsaField fields[] = {{0, 4, 0}, {4, 4, 0}, {8, 4, 0}, {12, 4, 0}};
    IrValue *lane = ir_resize(b, ir_special(b, ISA_SPECIAL_LANE), IR_WIDE), *left[4], *right[2], *sums[4];
    BuildPointer own = {build_advance(b, build_argument(b, b->function->signature->params, 0, 8), lane, 16),
                        ISA_GLOBAL, 16, 0};
    IrVariable *accumulator[4];
    for (uint32_t i = 0; i < 4; i++)
        ir_write_temporary(b, accumulator[i] = ir_temporary(b->function, IR_WORD), ir_word(b, 0));
    IrLoop loop =
        ir_begin_loop(b, ir_word(b, 0), build_argument(b, b->function->signature->params + 1, 0, 4));
    build_load(b, own, fields, 4, left);
    build_load(b, own, fields, 2, right);
    for (uint32_t i = 0; i < 4; i++)
        sums[i] = ir_read_temporary(b, accumulator[i]);
    const IrInstr *product =
        ir_append_tuples(b, OP_SCAN, (IrTuple[]){{left, 4}, {right, 2}, {sums, 4}}, 3, 4, IR_WORD);
    for (uint32_t i = 0; i < 4; i++)
        ir_write_temporary(b, accumulator[i], product->dst[i]);
    ir_end_loop(b, &loop, ir_word(b, 1));
    for (uint32_t i = 0; i < 4; i++)
        sums[i] = ir_read_temporary(b, accumulator[i]);
    build_store(b, own, fields, 4, sums);
}

TEST(an_accumulator_stays_in_its_registers) {
    FrontendTarget target = {
        .optimize = true, .max_registers = 255, .uniform_registers = 63, .cheap_registers = 28};
    const IsaProgram *program = test_compile_for(reader_load(build_product_loop), "k", &target);
    Text text = {0};
    for (const IsaInstr *instr = program->instrs; instr < program->instrs + program->instr_count; instr++) {
        ck_assert(instr->op != OP_MOVE || !isa_is_register(instr->src[0].low));
        if (instr->op == OP_SCAN)
            isa_format_instr(&text, program, instr);
    }
    ck_assert_contains(text_string(&text), "r4:r7, r8:r11, r2:r3, r4:r7");
    text_release(&text);
}

TEST(a_cap_below_one_instructions_operands_is_an_error) {
    Error error;
    ck_assert(
        !frontend_compile(reader_load(build_product_loop), 0, &(FrontendTarget){.max_registers = 8}, &error));
    ck_assert_contains(error.message, "one instruction needs 10 registers, and the limit is 8");
}
