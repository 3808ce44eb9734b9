#include "tests/support/kernel.h"

#include "tests/support/habits.h"

static void release_module(void *module) {
    frontend_module_destroy(module);
}

static void release_program(void *program) {
    isa_program_destroy(program);
}

static void release_pool(void *pool) {
    pool_destroy(pool);
}

static void release_result(void *result) {
    exec_result_release(result);
}

static FrontendModule *try_load(const TestKernel *kernel, Error *error) {
    SourceRequest request = {.path = kernel->path ? kernel->path : "kernel.cl",
                             .text = kernel->text,
                             .text_bytes = kernel->text ? strlen(kernel->text) : 0,
                             .options = kernel->options,
                             .entry = kernel->kernel,
                             .optimize = kernel->optimize};
    FrontendModule *module = source_load(&request, NULL, error);
    test_defer(release_module, module);
    return module;
}

static const IsaProgram *try_compile(FrontendModule *module, const char *name, const FrontendTarget *target,
                                     Error *error) {
    for (uint32_t i = 0; i < frontend_kernel_count(module); i++) {
        if (name && strcmp(frontend_kernel(module, i)->name, name) != 0)
            continue;
        FrontendTarget with_habits = *target;
        if (!target->habits.unroll_factor)
            with_habits.habits = test_habits("h100");
        IsaProgram *program = frontend_compile(module, i, &with_habits, error);
        if (program)
            test_defer(release_program, program);
        return program;
    }
    ck_abort_msg("the module has no kernel %s", name ? name : "at all");
    return NULL;
}

static FrontendTarget target_of(const TestKernel *kernel) {
    return (FrontendTarget){.optimize = kernel->optimize,
                            .indexed_global_access = true,
                            .max_registers = kernel->max_registers ? kernel->max_registers : 255,
                            .uniform_registers = 63,
                            .max_warps_per_group = 1024};
}

FrontendModule *test_load(TestKernel kernel) {
    Error error;
    FrontendModule *module = try_load(&kernel, &error);
    if (!module)
        ck_abort_msg("%s", error.message);
    return module;
}

const IsaProgram *test_compile_for(FrontendModule *module, const char *kernel_name,
                                   const FrontendTarget *target) {
    Error error;
    const IsaProgram *program = try_compile(module, kernel_name, target, &error);
    if (!program)
        ck_abort_msg("%s", error.message);
    return program;
}

const IsaProgram *test_compile(TestKernel kernel) {
    FrontendTarget target = target_of(&kernel);
    return test_compile_for(test_load(kernel), kernel.kernel, &target);
}

const char *test_compile_error(TestKernel kernel) {
    Error error;
    FrontendTarget target = target_of(&kernel);
    FrontendModule *module = try_load(&kernel, &error);
    if (module && try_compile(module, kernel.kernel, &target, &error))
        ck_abort_msg("this should have been refused:\n%s", kernel.text ? kernel.text : kernel.path);
    return arena_string(test_arena(), error.message);
}

Pool *test_pool(unsigned worker_count) {
    Pool *pool = pool_create(worker_count);
    test_defer(release_pool, pool);
    return pool;
}

static void release_space(void *space) {
    memory_space_destroy(space);
}

static void release_variables(void *variables) {
    memory_variables_destroy(variables);
}

MemorySpace *test_space(void) {
    MemorySpace *space = memory_space_create();
    test_defer(release_space, space);
    return space;
}

MemoryAllocation *test_allocate(MemorySpace *space, MemoryRequest request) {
    Error error;
    MemoryAllocation *allocation = memory_allocate(space, &request, &error);
    if (!allocation)
        ck_abort_msg("%s", error.message);
    return allocation;
}

void test_set_arguments(ExecLaunch *launch, const ExecArgument *arguments) {
    const IsaSignature *signature = &launch->program->signature;
    ExecArgument *bound = arena_copy(test_arena(), arguments, signature->param_count, sizeof *arguments);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (!isa_param_is_memory(&signature->params[i]) || !bound[i].bytes)
            continue;
        for (uint32_t j = 0; j < i; j++) {
            if (bound[j].bytes == bound[i].bytes && bound[j].size_bytes == bound[i].size_bytes)
                bound[i].address = bound[j].address;
        }
        MemoryRequest request = {.size_bytes = bound[i].size_bytes, .host_bytes = bound[i].bytes};
        if (!bound[i].address)
            bound[i].address = test_allocate(launch->memory, request)->address;
    }
    launch->arguments = bound;
}

ExecLaunch test_launch_in(MemorySpace *space, const IsaProgram *program, uint64_t global, uint32_t local,
                          const ExecArgument *arguments) {
    ExecLaunch launch = {.program = program,
                         .grid = {.dimensions = 1, .global = {global, 1, 1}, .local = {local, 1, 1}},
                         .memory = space,
                         .variables = memory_variables_create(space),
                         .warp_size = 32,
                         .is_independent = true,
                         .resident_groups = 64,
                         .pool = test_pool(1)};
    test_defer(release_variables, launch.variables);
    if (arguments)
        test_set_arguments(&launch, arguments);
    return launch;
}

ExecLaunch test_launch(const IsaProgram *program, uint64_t global, uint32_t local,
                       const ExecArgument *arguments) {
    return test_launch_in(test_space(), program, global, local, arguments);
}

void *test_variable(const ExecLaunch *launch, uint32_t index) {
    Error error;
    MemoryAllocation *allocation =
        memory_variable(launch->variables, launch->program, &launch->program->variables[index], &error);
    if (!allocation)
        ck_abort_msg("%s", error.message);
    return allocation->bytes;
}

const ExecResult *test_keep(ExecResult result) {
    ExecResult *kept = arena_copy(test_arena(), &result, 1, sizeof result);
    test_defer(release_result, kept);
    return kept;
}

const ExecResult *test_run(const ExecLaunch *launch) {
    Error error;
    ExecMachine *machine = exec_create(launch, &error);
    if (!machine)
        ck_abort_msg("%s", error.message);
    exec_run_all(machine);
    return test_keep(exec_finish(machine));
}

const ExecResult *test_run_clean(const ExecLaunch *launch) {
    const ExecResult *result = test_run(launch);
    LIST_EACH (finding, result->findings.list)
        ck_abort_msg("line %u: %s: %s", finding->site.location.line, finding_kind_names[finding->kind],
                     finding->message);
    return result;
}
