// Each of HLSL's resources needs a binding of its own. But an unused one without a register gets 0, and a
// high register runs into the range of the next kind. The later ones move up, so the order of parameters
// stays.
#include "frontend/source/hlsl_passes.h"

#include <stdlib.h>

typedef struct {
    uint32_t set, binding;
    const SpirvInstr *variable;
} Resource;

static int by_binding(const void *left, const void *right) {
    const Resource *a = left, *b = right;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

SpirvCode hlsl_separate_bindings(SpirvModule *module) {
    LIST(Resource) resources = {0};
    LIST_EACH (variable, module->variables) {
        uint32_t id = (*variable)->result,
                 set = spirv_decoration_value(module, id, SpvDecorationDescriptorSet, 0);
        const SpirvInstr *binding = spirv_decoration(module, id, SpvDecorationBinding);
        if (binding)
            LIST_PUSH(&module->arena, resources, (Resource){set, spirv_word(module, binding, 3), *variable});
    }
    if (resources.count)
        qsort(resources.items, resources.count, sizeof(Resource), by_binding);
    uint32_t *bindings = ARENA_NEW(&module->arena, uint32_t, module->id_bound);
    LIST_EACH (resource, resources) {
        if (resource > resources.items && resource[-1].set == resource->set)
            resource->binding = MAX(resource->binding, resource[-1].binding + 1);
        bindings[resource->variable->result] = resource->binding;
    }
    SpirvWriter writer = spirv_writer(module);
    LIST_EACH (instr, module->instrs) {
        uint32_t *words = spirv_write_copy(&writer, instr);
        if (instr->op == SpvOpDecorate && instr->word_count == 4 && words[2] == SpvDecorationBinding)
            words[3] = bindings[words[1]];
    }
    return spirv_writer_finish(&writer);
}
