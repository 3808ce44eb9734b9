// A read through the texture cache of what the same launch has written. That cache is not kept coherent, so
// no barrier or fence makes such a read safe. Nor may one image be given both to read and to write.
#include "sim/check/checks.h"
#include "sim/check/wording.h"
#include "sim/memory/layer.h"

static unsigned interest(void *self, uint32_t pc) {
    const IsaInstr *instr = watch_instr(self, pc);
    return instr->op == OP_TEXTURE && !instr->texture.is_coherent ? WATCH_ACCESS : 0;
}

// The parameter that has the region's image for writing, or NULL.
static const IsaParam *writer_of(const ExecMachine *machine, const ExecRegion *region) {
    const IsaSignature *signature = &machine->launch.program->signature;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const IsaParam *param = &signature->params[i];
        if (param->kind == ISA_PARAM_IMAGE && !param->image.is_readable &&
            machine->regions[machine->param_regions[i]].allocation == region->allocation)
            return param;
    }
    return NULL;
}

static void on_access(void *self, void *state, ExecWarp *warp, const ExecAccess *access) {
    (void)self, (void)state;
    const ExecRegion *region = exec_region(warp->machine, access->region);
    uint32_t size_bytes = access->texels.layout.size_bytes;
    const IsaParam *writer = writer_of(warp->machine, region);
    uint64_t stale = writer ? access->mask : 0;
    EACH_LANE (lane, access->mask)
        stale |= (uint64_t)(bitmap_read(region->layer->written,
                                        region->layer_offset_bytes + access->offsets[lane], size_bytes) != 0)
                 << lane;
    Finding instance = {.kind = FINDING_ALIAS, .is_warning = true, .variant = region->variant};
    Finding *finding = stale ? watch_note(warp, access->pc, stale, instance) : NULL;
    if (!finding)
        return;
    Arena *strings = watch_strings(warp->group);
    finding->variable = arena_string(strings, region->name);
    finding->message = arena_format(
        strings, "texture read of %s, in %s, which this launch %s: a GPU may give an old value",
        wording_element(strings, region, access->offsets[lowest_bit(stale)], size_bytes),
        wording_region(strings, region),
        writer ? arena_format(strings, "also has to write, as '%s'", writer->name) : "has written");
    finding->advice = "Write to other memory than the texture's, or read it in a later launch.";
}

Check check_stale_texels(const CheckSetting *setting) {
    return (Check){.self = (void *)setting->machine, .interest = interest, .access = on_access};
}
