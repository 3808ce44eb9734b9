#include "frontend/spirv/signature.h"

#include <string.h>

#include "base/bits.h"
#include "frontend/spirv/types.h"

enum { HEADER_GENERATOR = 2, GENERATOR_LLVM_TRANSLATOR = 6 };

static void add_attribute(SpirvModule *module, IsaSignature *signature, const char *attribute) {
    signature->attributes = arena_format(&module->arena, "%s%s%s", signature->attributes,
                                         *signature->attributes ? " " : "", attribute);
}

static void add_size_attribute(SpirvModule *module, IsaSignature *signature, const char *name,
                               const SpirvInstr *mode) {
    uint32_t z = spirv_word(module, mode, 5);
    add_attribute(module, signature,
                  arena_format(&module->arena, "%s(%u,%u,%u)", name, mode->words[3], mode->words[4], z));
}

// The hint has the component's type in its low half, and their number in its high half.
static void add_vector_hint(SpirvModule *module, IsaSignature *signature, uint32_t hint) {
    static const char *const components[] = {"char", "short", "int", "long", "half", "float", "double"};
    uint32_t count = hint >> 16, component = hint & 0xffff;
    if (component < COUNT_OF(components))
        add_attribute(module, signature,
                      arena_format(&module->arena, "vec_type_hint(%s%.0u)", components[component],
                                   count > 1 ? count : 0));
}

// SPIR-V has no mode for __launch_bounds__, so CUDA's arrive in this one. No size may be 0, which is why the
// second holds one more than the number of groups, and the third one more than __maxnreg__, which stands
// alone.
static void read_launch_bounds(SpirvModule *module, IsaSignature *signature, const SpirvInstr *mode) {
    signature->min_unit_groups = MAX(spirv_word(module, mode, 4), 1) - 1;
    signature->max_registers = MAX(spirv_word(module, mode, 5), 1) - 1;
    signature->max_group_size = signature->max_registers ? 0 : mode->words[3];
}

// Returns the ids of the constants that give the local size, if constants give it.
static const uint32_t *read_execution_mode(SpirvModule *module, IsaSignature *signature,
                                           const SpirvInstr *mode) {
    switch (spirv_word(module, mode, 2)) {
    case SpvExecutionModeLocalSize:
        add_size_attribute(module, signature, "reqd_work_group_size", mode);
        memcpy(signature->required_local_size, mode->words + 3, sizeof signature->required_local_size);
        return NULL;
    case SpvExecutionModeLocalSizeHint:
        add_size_attribute(module, signature, "work_group_size_hint", mode);
        return NULL;
    case SpvExecutionModeVecTypeHint:
        add_vector_hint(module, signature, spirv_word(module, mode, 3));
        return NULL;
    case SpvExecutionModeMaxWorkgroupSizeINTEL:
        if (signature->is_cuda)
            read_launch_bounds(module, signature, mode);
        return NULL;
    case SpvExecutionModeLocalSizeId: return spirv_word(module, mode, 5) ? mode->words + 3 : NULL;
    default: return NULL;
    }
}

// A constant that is the built-in WorkgroupSize outranks the execution modes, which come before it.
static const uint32_t *read_local_size(SpirvModule *module, SpirvKernel *kernel) {
    const uint32_t *size_ids = NULL;
    for (const SpirvInstr *instr = module->instrs.items; instr->op != SpvOpFunction; instr++) {
        bool is_mode = instr->op == SpvOpExecutionMode || instr->op == SpvOpExecutionModeId;
        bool is_composite = instr->op == SpvOpConstantComposite || instr->op == SpvOpSpecConstantComposite;
        if (is_mode && instr->words[1] == kernel->function->header->result) {
            const uint32_t *ids = read_execution_mode(module, &kernel->signature, instr);
            size_ids = ids ? ids : size_ids;
        } else if (is_composite && instr->word_count == 6 &&
                   spirv_decoration_value(module, instr->result, SpvDecorationBuiltIn, 0) ==
                       SpvBuiltInWorkgroupSize) {
            size_ids = instr->words + 3;
        }
    }
    for (uint32_t axis = 0; size_ids && axis < 3; axis++) {
        kernel->signature.required_local_size[axis] = (uint32_t)spirv_constant_bits(module, size_ids[axis]);
        if (!kernel->signature.required_local_size[axis])
            FAIL(module->failure, "the specialisation constants give %s a local size of 0",
                 kernel->signature.name);
    }
    return size_ids;
}

// Several instructions may share one constant's id.
static void read_spec_constants(SpirvModule *module, IsaSignature *signature, const uint32_t *size_ids) {
    LIST(IsaSpecConstant) constants = {0};
    for (const SpirvInstr *instr = module->instrs.items; instr->op != SpvOpFunction; instr++) {
        if (!instr->type || !spirv_decoration(module, instr->result, SpvDecorationSpecId))
            continue;
        uint32_t id = spirv_decoration_value(module, instr->result, SpvDecorationSpecId, 0), index = 0;
        while (index < constants.count && constants.items[index].id != id)
            index++;
        if (index == constants.count)
            LIST_PUSH(
                &module->arena, constants,
                (IsaSpecConstant){.name = arena_format(&module->arena, "constant%u", id),
                                  .id = id,
                                  .bits = spirv_constant_bits(module, instr->result),
                                  .type = spirv_layout(module, spirv_type(module, instr->type)).fields[0]});
        const char *name = spirv_variable_name(module, instr->result, ISA_PRIVATE);
        constants.items[index].name = name ? name : constants.items[index].name;
        for (unsigned axis = 0; size_ids && axis < 3; axis++)
            constants.items[index].local_axes |= size_ids[axis] == instr->result ? 1U << axis : 0;
    }
    signature->spec_constants = constants.items;
    signature->spec_constant_count = constants.count;
}

// The translator names the language of every OpenCL source, and has no name for CUDA or HIP.
static bool is_from_cuda(const SpirvModule *module) {
    bool is_translated = module->header[HEADER_GENERATOR] >> 16 == GENERATOR_LLVM_TRANSLATOR;
    for (const SpirvInstr *instr = module->instrs.items; instr->op != SpvOpFunction; instr++) {
        if (instr->op == SpvOpSource)
            return is_translated && spirv_word(module, instr, 1) == SpvSourceLanguageUnknown;
    }
    return false;
}

// A GPU's compiler counts the whole file, used or not, but neither its own strings and initialisers nor
// CUDA's
// `__device__ const`.
static uint64_t count_constant_bytes(const SpirvModule *module, bool is_cuda) {
    uint64_t total_bytes = 0;
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result;
        bool is_constant = spirv_word(module, *variable, 3) == SpvStorageClassUniformConstant ||
                           spirv_decoration(module, id, SpvDecorationConstant);
        bool is_users = spirv_decoration(module, id, SpvDecorationLinkageAttributes) ||
                        (!is_cuda && module->ids[id].is_declared);
        if (is_constant && is_users && spirv_is_program_variable(module, *variable))
            total_bytes += spirv_contents(module, *variable)->size_bytes;
    }
    return total_bytes;
}

SpirvKernel spirv_read_kernel(SpirvModule *module, const SpirvInstr *entry_point) {
    const char *symbol = spirv_string(module, entry_point, 3);
    StringList declared_types = {0};
    SpirvKernel kernel = {
        .entry_point = entry_point,
        .function = spirv_function(module, entry_point->words[2]),
        .signature = build_signature(cxx_function_name(&module->arena, symbol, &declared_types), symbol)};
    kernel.signature.is_shader = module->is_shader;
    kernel.signature.is_cuda = is_from_cuda(module);
    kernel.signature.constant_bytes = count_constant_bytes(module, kernel.signature.is_cuda);
    read_spec_constants(module, &kernel.signature, read_local_size(module, &kernel));
    if (module->is_shader)
        spirv_read_shader_params(module, &kernel);
    else
        spirv_read_kernel_params(module, &kernel, declared_types);
    return kernel;
}

void spirv_name_overloads(SpirvModule *module, SpirvKernel *kernels, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *name = kernels[i].signature.name;
        for (uint32_t later = i + 1; later < count; later++) {
            if (strcmp(kernels[later].signature.name, name) != 0)
                continue;
            kernels[i].signature.name = cxx_declaration(&module->arena, kernels[i].signature.symbol);
            kernels[later].signature.name = cxx_declaration(&module->arena, kernels[later].signature.symbol);
        }
    }
}
