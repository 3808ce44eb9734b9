#include "frontend/frontend.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "frontend/passes/passes.h"
#include "frontend/regalloc/regalloc.h"
#include "frontend/spirv/lower/lower.h"

struct FrontendModule {
    SpirvModule spirv;
    SpirvKernel *kernels;
    uint32_t kernel_count;
    ArenaBudget memory;
};

// One kernel on its way to a program.
typedef struct {
    FrontendModule *module;
    uint32_t kernel_index;
    IrFunction function;
    IsaProgram *program;
} KernelWork;

typedef struct {
    FrontendModule *module;
    const FrontendSpirv *spirv;
} Loading;

static const char *stage_name(SpvExecutionModel model) {
    switch (model) {
    case SpvExecutionModelVertex: return "vertex";
    case SpvExecutionModelTessellationControl: return "tessellation control";
    case SpvExecutionModelTessellationEvaluation: return "tessellation evaluation";
    case SpvExecutionModelGeometry: return "geometry";
    case SpvExecutionModelFragment: return "fragment";
    case SpvExecutionModelTaskNV:
    case SpvExecutionModelTaskEXT: return "task";
    case SpvExecutionModelMeshNV:
    case SpvExecutionModelMeshEXT: return "mesh";
    default: return "ray tracing";
    }
}

static void require_addressing(const SpirvModule *module) {
    LIST_EACH (instr, module->instrs) {
        if (instr->op == SpvOpMemoryModel && instr->words[1] == SpvAddressingModelPhysical32)
            FAIL(module->failure, "Physical32 addressing is not supported; compile for spir64");
    }
}

// A module may also hold graphics stages, as long as it has something to run.
static void read_kernels(void *context) {
    FrontendModule *module = context;
    SpirvModule *spirv = &module->spirv;
    SpirvKernel *kernels = ARENA_NEW(&spirv->arena, SpirvKernel, spirv->entry_points.count);
    uint32_t count = 0;
    spirv_read_types(spirv);
    LIST_EACH (entry_point, spirv->entry_points) {
        SpvExecutionModel model = spirv_word(spirv, *entry_point, 1);
        if (model == SpvExecutionModelKernel || model == SpvExecutionModelGLCompute)
            kernels[count++] = spirv_read_kernel(spirv, *entry_point);
    }
    if (!count && spirv->entry_points.count) {
        const SpirvInstr *first = spirv->entry_points.items[0];
        FAIL(spirv->failure, "'%s' is a %s shader; only compute shaders and kernels can run",
             spirv_string(spirv, first, 3), stage_name(first->words[1]));
    }
    spirv_name_overloads(spirv, kernels, count);
    module->kernels = kernels;
    module->kernel_count = count;
}

static void refuse_memory(void *context) {
    const FrontendModule *module = context;
    FAIL(module->spirv.failure, "compiling takes more than the limit of %d MiB of memory",
         FRONTEND_MAX_MEMORY_MIB);
}

static bool attempt(FrontendModule *module, void (*work)(void *context), void *context, Error *error) {
    Failure failure = {.error = error};
    module->spirv.failure = &failure;
    bool succeeded = failure_catch(&failure, work, context);
    module->spirv.failure = NULL;
    return succeeded;
}

static void read_module(void *context) {
    const Loading *loading = context;
    const FrontendSpirv *from = loading->spirv;
    SpirvModule *spirv = &loading->module->spirv;
    spirv_read(spirv, from->bytes, from->size_bytes, from->path, from->notes, from->note_count);
    spirv_check_type_limits(spirv);
    spirv_validate(spirv);
    spirv_count_namesakes(spirv);
    require_addressing(spirv);
    read_kernels(loading->module);
}

FrontendModule *frontend_load(const FrontendSpirv *spirv, Error *error) {
    FrontendModule *module = alloc_zeroed(1, sizeof *module);
    module->memory = (ArenaBudget){
        .max_bytes = (size_t)FRONTEND_MAX_MEMORY_MIB << 20, .on_excess = refuse_memory, .context = module};
    module->spirv.arena.budget = &module->memory;
    if (attempt(module, read_module, &(Loading){module, spirv}, error))
        return module;
    error_reword(error, "%s: %s", spirv->path, error->message);
    frontend_module_destroy(module);
    return NULL;
}

void frontend_module_destroy(FrontendModule *module) {
    if (!module)
        return;
    arena_release(&module->spirv.arena);
    free(module);
}

uint32_t frontend_kernel_count(const FrontendModule *module) {
    return module->kernel_count;
}

const IsaSignature *frontend_kernel(const FrontendModule *module, uint32_t index) {
    return &module->kernels[index].signature;
}

void frontend_warnings(const FrontendModule *module, Text *log) {
    spirv_list_warnings(&module->spirv, log);
}

bool frontend_specialize(FrontendModule *module, uint32_t id, uint64_t bits, Error *error) {
    SpirvModule *spirv = &module->spirv;
    const IsaSpecConstant *before =
        module->kernel_count ? isa_spec_constant(&module->kernels[0].signature, id) : NULL;
    if (!before)
        return error_set(error, "%s has no specialisation constant with the id %u", spirv->files.items[0],
                         id);
    spirv_specialize(spirv, id, bits);
    bool is_accepted = attempt(module, read_kernels, module, error);
    if (!is_accepted) {
        spirv_specialize(spirv, id, before->bits);
        attempt(module, read_kernels, module, &(Error){0});
    }
    return is_accepted;
}

static void lower(void *context) {
    KernelWork *work = context;
    work->function.failure = work->module->spirv.failure;
    spirv_require_known(&work->module->spirv, work->module->kernels[work->kernel_index].entry_point);
    spirv_lower(&work->module->spirv, &work->module->kernels[work->kernel_index], &work->function);
}

static void compile(void *context) {
    KernelWork *work = context;
    IrFunction *function = &work->function;
    uint32_t file_sizes[ISA_FILE_COUNT] = {0};
    lower(work);
    passes_run(function);
    regalloc_spill(function);
    regalloc_assign(function, file_sizes);
    regalloc_resolve_phis(function, file_sizes);
    regalloc_emit(function, file_sizes, work->program);
}

static bool attempt_kernel(KernelWork *work, void (*step)(void *context), Error *error) {
    IrFunction *function = &work->function;
    function->signature = frontend_kernel(work->module, work->kernel_index);
    function->arena.budget = function->scratch.budget = &work->module->memory;
    bool succeeded = attempt(work->module, step, work, error);
    arena_release(&function->arena);
    arena_release(&function->scratch);
    return succeeded;
}

bool frontend_check_kernels(FrontendModule *module, Error *error) {
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        if (!attempt_kernel(&(KernelWork){module, i, .function.target.optimize = true}, lower, error))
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
    IsaProgram *program = alloc_zeroed(1, sizeof *program);
    program->signature = isa_signature_copy(&program->arena, frontend_kernel(module, kernel_index));
    if (attempt_kernel(&(KernelWork){module, kernel_index, {.target = *target}, program}, compile, error))
        return program;
    isa_program_destroy(program);
    return NULL;
}
