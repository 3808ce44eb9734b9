#include "frontend/frontend.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "frontend/builder/builder.h"
#include "frontend/pipeline.h"
#include "frontend/reader.h"
#include "frontend/regalloc/regalloc.h"

struct FrontendModule {
    const FrontendReader *reader;
    ReaderModule contents;
    ArenaBudget memory;
};

// One kernel on its way to a program.
typedef struct {
    FrontendModule *module;
    uint32_t kernel_index;
    IrFunction function;
    IsaProgram *program;
    PipelineDump dump;
} KernelWork;

typedef struct {
    FrontendModule *module;
    const char *path;
    const void *input;
} ReadWork;

typedef struct {
    FrontendModule *module;
    uint32_t id;
    uint64_t bits;
} SpecializeWork;

static void refuse_memory(void *context) {
    const FrontendModule *module = context;
    FAIL(module->contents.failure, "compiling takes more than the limit of %d MiB of memory",
         FRONTEND_MAX_MEMORY_MIB);
}

static bool attempt(FrontendModule *module, void (*work)(void *context), void *context, Error *error) {
    Failure failure = {.error = error};
    module->contents.failure = &failure;
    bool succeeded = failure_catch(&failure, work, context);
    module->contents.failure = NULL;
    return succeeded;
}

static void read_module(void *context) {
    const ReadWork *work = context;
    ReaderModule *contents = &work->module->contents;
    contents->path = arena_string(&contents->arena, work->path);
    work->module->reader->read(contents, work->input);
}

FrontendModule *frontend_read(const FrontendReader *reader, const char *path, const void *input,
                              Error *error) {
    FrontendModule *module = calloc(1, sizeof *module);
    if (!module) {
        error_set_as(error, ERROR_OUT_OF_MEMORY, "%s: out of memory", path);
        return NULL;
    }
    module->reader = reader;
    module->memory = (ArenaBudget){
        .max_bytes = (size_t)FRONTEND_MAX_MEMORY_MIB << 20, .on_excess = refuse_memory, .context = module};
    module->contents.arena.budget = &module->memory;
    if (attempt(module, read_module, &(ReadWork){module, path, input}, error))
        return module;
    error_reword(error, "%s: %s", path, error->message);
    frontend_module_destroy(module);
    return NULL;
}

void frontend_module_destroy(FrontendModule *module) {
    if (!module)
        return;
    if (module->reader->release)
        module->reader->release(&module->contents);
    arena_release(&module->contents.arena);
    free(module);
}

uint32_t frontend_kernel_count(const FrontendModule *module) {
    return module->contents.kernel_count;
}

const IsaSignature *frontend_kernel(const FrontendModule *module, uint32_t index) {
    return &module->contents.kernels[index];
}

void frontend_warnings(const FrontendModule *module, Text *log) {
    if (module->reader->list_warnings)
        module->reader->list_warnings(&module->contents, log);
}

static void specialize(void *context) {
    const SpecializeWork *work = context;
    work->module->reader->specialize(&work->module->contents, work->id, work->bits);
}

bool frontend_specialize(FrontendModule *module, uint32_t id, uint64_t bits, Error *error) {
    const IsaSpecConstant *before =
        frontend_kernel_count(module) ? isa_spec_constant(frontend_kernel(module, 0), id) : NULL;
    if (!before)
        return error_set(error, "%s has no specialisation constant with the id %u", module->contents.path,
                         id);
    if (attempt(module, specialize, &(SpecializeWork){module, id, bits}, error))
        return true;
    attempt(module, specialize, &(SpecializeWork){module, id, before->bits}, &(Error){0});
    return false;
}

static void build(void *context) {
    KernelWork *work = context;
    work->function.failure = work->module->contents.failure;
    IrBuilder builder = build_begin(&work->function);
    work->module->reader->build(&work->module->contents, work->kernel_index, &builder);
    build_finish(&work->function);
}

static void compile(void *context) {
    KernelWork *work = context;
    IrFunction *function = &work->function;
    uint32_t file_sizes[ISA_FILE_COUNT] = {0};
    build(work);
    pipeline_run(function, NULL);
    regalloc_assign(function, file_sizes);
    regalloc_save_registers(function);
    regalloc_resolve_phis(function, file_sizes);
    work->program = alloc_zeroed(1, sizeof *work->program);
    work->program->signature = isa_signature_copy(&work->program->arena, function->signature);
    regalloc_emit(function, file_sizes, work->program);
}

static void dump(void *context) {
    KernelWork *work = context;
    build(work);
    pipeline_run(&work->function, &work->dump);
}

static bool attempt_kernel(KernelWork *work, void (*step)(void *context), Error *error) {
    IrFunction *function = &work->function;
    function->signature = frontend_kernel(work->module, work->kernel_index);
    function->source.arena = &function->arena;
    function->arena.budget = function->scratch.budget = &work->module->memory;
    bool succeeded = attempt(work->module, step, work, error);
    arena_release(&function->arena);
    arena_release(&function->scratch);
    return succeeded;
}

bool frontend_check_kernels(FrontendModule *module, Error *error) {
    for (uint32_t i = 0; i < module->contents.kernel_count; i++) {
        if (!attempt_kernel(&(KernelWork){module, i, .function.target.optimize = true}, build, error))
            return false;
    }
    return true;
}

IsaProgram *frontend_compile(FrontendModule *module, uint32_t kernel_index, const FrontendTarget *target,
                             Error *error) {
    if (target->max_registers < FRONTEND_MIN_REGISTERS) {
        error_set(error, "a work-item needs at least %d registers, not %u", FRONTEND_MIN_REGISTERS,
                  target->max_registers);
        return NULL;
    }
    KernelWork work = {module, kernel_index, .function.target = *target};
    if (attempt_kernel(&work, compile, error))
        return work.program;
    isa_program_destroy(work.program);
    return NULL;
}

bool frontend_dump_ir(FrontendModule *module, uint32_t kernel_index, const FrontendTarget *target,
                      const char *after, Text *text, Error *error) {
    KernelWork work = {module, kernel_index, .function.target = *target, .dump = {after, text}};
    return pipeline_check_name(after, target->optimize, error) && attempt_kernel(&work, dump, error);
}
