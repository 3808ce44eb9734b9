// The SPIR-V reader, as frontend.c sees it.
#include "frontend/reader.h"
#include "frontend/frontend.h"
#include "frontend/spirv/limits.h"
#include "frontend/spirv/lower/lower.h"
#include "frontend/spirv/prune.h"
#include "frontend/spirv/read.h"
#include "frontend/spirv/validate.h"

typedef struct {
    SpirvModule spirv;
    SpirvKernel *kernels;
} SpirvReader;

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
static void read_kernels(ReaderModule *module) {
    SpirvReader *reader = module->state;
    SpirvModule *spirv = &reader->spirv;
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
    IsaSignature *signatures = ARENA_NEW(&module->arena, IsaSignature, count);
    for (uint32_t i = 0; i < count; i++)
        signatures[i] = kernels[i].signature;
    reader->kernels = kernels;
    module->kernels = signatures;
    module->kernel_count = count;
}

static void read_module(ReaderModule *module, const void *input) {
    const FrontendSpirv *from = input;
    SpirvReader *reader = module->state = ARENA_NEW(&module->arena, SpirvReader, 1);
    SpirvModule *spirv = &reader->spirv;
    spirv->arena.budget = module->arena.budget;
    spirv->failure = module->failure;
    spirv->fold_constant = spirv_fold_constant;
    spirv_read(spirv, from->bytes, from->size_bytes, from->path, from->notes, from->note_count);
    spirv_check_type_limits(spirv);
    spirv_validate(spirv);
    spirv_count_namesakes(spirv);
    require_addressing(spirv);
    read_kernels(module);
}

static void build_kernel(ReaderModule *module, uint32_t kernel_index, IrBuilder *builder) {
    SpirvReader *reader = module->state;
    reader->spirv.failure = module->failure;
    if (reader->spirv.length_error)
        FAIL(module->failure, "%s", reader->spirv.length_error);
    spirv_require_known(&reader->spirv, reader->kernels[kernel_index].entry_point);
    spirv_lower(&reader->spirv, &reader->kernels[kernel_index], builder);
}

static void specialize(ReaderModule *module, uint32_t id, uint64_t bits) {
    SpirvReader *reader = module->state;
    reader->spirv.failure = module->failure;
    spirv_specialize(&reader->spirv, id, bits);
    read_kernels(module);
}

static void list_warnings(const ReaderModule *module, Text *log) {
    const SpirvReader *reader = module->state;
    spirv_list_warnings(&reader->spirv, log);
}

static void release(ReaderModule *module) {
    SpirvReader *reader = module->state;
    if (reader)
        arena_release(&reader->spirv.arena);
}

FrontendModule *frontend_load(const FrontendSpirv *spirv, Error *error) {
    static const FrontendReader reader = {read_module, build_kernel, specialize, list_warnings, release};
    return frontend_read(&reader, spirv->path, spirv, error);
}
