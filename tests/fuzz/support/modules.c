#include "tests/fuzz/support/modules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "sim/exec/exec.h"

enum { ITEMS = 6, BUFFER_BYTES = 256, BUDGET = 2000, MAX_RUN_BYTES = 64 << 10 };

static const FrontendTarget targets[] = {
    {.indexed_global_access = true, .max_registers = FRONTEND_MIN_REGISTERS, .max_warps_per_group = 32},
    {.optimize = true,
     .habits = {.unroll_factor = 2,
                .simple_unroll_factor = 8,
                .unroll_instructions = 400,
                .guarded_instructions = 30,
                .condition_instructions = 10,
                .schedule_window = 20,
                .unrolls_unknown_counts = true,
                .guards_accesses = true,
                .fuses_multiply_add = true,
                .shuffle_finds_lane = true},
     .max_registers = 24,
     .uniform_registers = FRONTEND_MIN_REGISTERS,
     .cheap_registers = 16,
     .max_warps_per_group = 32,
     .warp_size = 4},
};

static Pool *pool;
static unsigned long inputs, valid, compiled;

static void report(void) {
    printf("%lu inputs, %lu valid, %lu programs compiled\n", inputs, valid, compiled);
    pool_destroy(pool);
}

static void start(void) {
    pool = pool_create(1);
    if (atexit(report))
        abort();
}

static void require_refusal(const Error *error) {
    if (error->message[0] && !strstr(error->message, "internal error"))
        return;
    (void)fprintf(stderr, "refused with '%s'\n", error->message);
    abort();
}

static bool is_cheap_to_run(const IsaProgram *program) {
    uint64_t size_bytes = 0;
    for (uint32_t i = 0; i < program->variable_count; i++)
        size_bytes += program->variables[i].size_bytes;
    return size_bytes <= MAX_RUN_BYTES;
}

static ExecArgument argument_for(Arena *arena, MemorySpace *space, const IsaParam *param) {
    static const IsaImage image = {{ISA_ORDER_RGBA, ISA_CHANNEL_UNORM8}, {4, 1, 1}, {16, 16}};
    uint32_t size_bytes = isa_param_is_memory(param) ? BUFFER_BYTES : param->layout.size_bytes;
    uint8_t *bytes = arena_alloc(arena, size_bytes, 1);
    for (uint32_t i = 0; i < size_bytes; i += 4)
        bytes[i] = (uint8_t)(5 + i / 4 % 3);
    MemoryRequest request = {.size_bytes = size_bytes, .host_bytes = bytes};
    uint64_t address =
        isa_param_is_memory(param) ? memory_allocate(space, &request, &(Error){0})->address : 0;
    return (ExecArgument){.bytes = bytes, .size_bytes = size_bytes, .image = &image, .address = address};
}

static void run(const IsaProgram *program) {
    Arena arena = {0};
    MemorySpace *space = memory_space_create();
    ExecArgument *arguments = ARENA_NEW(&arena, ExecArgument, program->signature.param_count);
    for (uint32_t i = 0; i < program->signature.param_count; i++)
        arguments[i] = argument_for(&arena, space, &program->signature.params[i]);
    ExecLaunch launch = {.program = program,
                         .grid = {.dimensions = 1, .global = {ITEMS, 1, 1}, .local = {ITEMS, 1, 1}},
                         .arguments = arguments,
                         .memory = space,
                         .variables = memory_variables_create(space),
                         .warp_size = 4,
                         .is_independent = program->instr_count % 2,
                         .resident_groups = 1,
                         .instruction_budget = BUDGET,
                         .pool = pool};
    ExecMachine *machine = exec_create(&launch, &(Error){0});
    if (machine) {
        exec_run_all(machine);
        ExecResult result = exec_finish(machine);
        exec_result_release(&result);
    }
    memory_variables_destroy(launch.variables);
    memory_space_destroy(space);
    arena_release(&arena);
}

static void compile_and_run(FrontendModule *module, uint32_t kernel, const FrontendTarget *target) {
    Error error = {0};
    IsaProgram *program = frontend_compile(module, kernel, target, &error);
    compiled += program != NULL;
    if (!program)
        require_refusal(&error);
    else if (is_cheap_to_run(program))
        run(program);
    isa_program_destroy(program);
}

bool fuzz_try_module(FrontendModule *module, const Error *error) {
    if (!inputs++)
        start();
    if (!module) {
        require_refusal(error);
        return false;
    }
    valid++;
    for (uint32_t kernel = 0; kernel < frontend_kernel_count(module); kernel++) {
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            compile_and_run(module, kernel, &targets[i]);
    }
    frontend_module_destroy(module);
    return true;
}
