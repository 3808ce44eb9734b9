// Unset bits through the texture instructions. A component is unset if it is so in any texel that is blended.
#include "sim/check/unset/shadow.h"

static uint32_t field_mask(const IsaTexelLayout *layout, unsigned component) {
    return (uint32_t)low_bits(layout->bit_count[component]) << layout->first_bit[component] % 32;
}

// Only the components that the format stores matter. A result may share its register with one of them.
static void propagate_encoding(UnsetGroup *group, ExecWarp *warp, const IsaInstr *instr, uint64_t mask) {
    EACH_LANE (lane, mask) {
        const struct ExecTexture *texture = exec_texture(warp, instr, lane);
        const IsaTexelLayout *layout = texture ? exec_texel_layout(texture) : &(IsaTexelLayout){0};
        Unset words[ISA_TEXEL_COMPONENTS] = {0};
        EACH_LANE (i, layout->stored) {
            Unset component = unset_read(warp, instr->src[ISA_TEX_POINT + i], lane),
                  *word = &words[layout->first_bit[i] / 32];
            if (component.bits)
                *word = (Unset){word->bits | field_mask(layout, (unsigned)i), component.origin};
        }
        for (unsigned i = 0; i < instr->dst_count; i++)
            unset_write(group, warp, instr->dst[i], lane, words[i]);
    }
}

void unset_begin_texture(UnsetGroup *group, ExecWarp *warp, uint32_t pc, uint64_t mask) {
    const IsaInstr *instr = watch_instr(warp->machine, pc);
    if (instr->op == OP_TEXEL_ENCODE) {
        propagate_encoding(group, warp, instr, mask);
        return;
    }
    uint64_t unreported = mask;
    for (uint32_t i = 0; i < instr->src_count; i++) {
        uint64_t lanes = unset_lanes(warp, instr->src[i]) & unreported;
        unset_report(warp, pc, instr->src[i], lanes, UNSET_ADDRESS, NULL);
        unreported &= ~lanes;
    }
    unset_clear_results(warp, instr, mask);
}

void unset_read_texels(UnsetGroup *group, ExecWarp *warp, const ExecAccess *access) {
    const IsaInstr *instr = watch_instr(warp->machine, access->pc);
    const IsaTexelLayout *layout = &access->texels.layout;
    const ExecRegion *region = exec_region(warp->machine, access->region);
    for (unsigned i = 0; region->has_unset_bytes && i < instr->dst_count; i++) {
        unsigned component = instr->texture.mode == ISA_TEX_GATHER ? instr->texture.component : i;
        unsigned size_bytes = (unsigned)divide_up(layout->bit_count[component], 8);
        EACH_LANE (lane, size_bytes ? access->mask : 0) {
            uint32_t offset_bytes = access->offsets[lane] + layout->first_bit[component] / 8;
            UnsetOrigin origin = {access->pc, (uint16_t)watch_item(warp, lane), access->region, offset_bytes};
            if (unset_unwritten_bits(region, offset_bytes, size_bytes))
                unset_write(group, warp, instr->dst[i], lane, (Unset){UINT32_MAX, origin});
        }
    }
}
