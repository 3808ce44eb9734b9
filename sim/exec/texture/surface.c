// The texture instructions that touch no texel: a texel's address, its encoding, and queries.
#include "sim/exec/texture/bound.h"

static int32_t read_operand(const ExecWarp *warp, const IsaInstr *instr, unsigned operand, uint64_t lane) {
    bool is_present = operand < instr->src_count && instr->src[operand].low != ISA_NO_ROW;
    return is_present ? (int32_t)exec_read(warp, instr->src[operand], lane) : 0;
}

static void report_misaligned(const ExecWarp *warp, const ExecOp *op, uint64_t lane, const ExecTexture *bound,
                              int32_t x) {
    Finding fault = {.kind = FINDING_MISALIGNED,
                     .variant = bound->variant,
                     .advice = "A surface's x counts bytes: multiply the column by the size of a texel."};
    unsigned size_bytes = op->instr->texture.size_bytes;
    texture_report(warp, op, UINT64_C(1) << lane, fault,
                   "%u-byte access to %s at x = %d is not aligned to %u bytes", size_bytes, bound->name, x,
                   size_bytes);
}

// 0 for no access. A surface is a row of as many whole accesses as fit, whatever its texels are. As on the
// hardware, a 3D access finds nothing in layers, and a layered one only the first slice of a 3D array.
static uint64_t address_of(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane) {
    const Texture *texture = &bound->texture;
    IsaTextureOp how = op->instr->texture;
    uint32_t unit_bytes = how.size_bytes ? how.size_bytes : texture->layout.size_bytes;
    bool is_volume = texture->described.dimensions == 3;
    TextureLevel sizes = texture->levels[0];
    int32_t given[3] = {
        read_operand(warp, op->instr, ISA_TEX_POINT, lane),
        read_operand(warp, op->instr, ISA_TEX_POINT + 1, lane),
        read_operand(warp, op->instr, how.dimensions == 3 ? ISA_TEX_POINT + 2 : ISA_TEX_LAYER, lane)};
    int32_t at[3] = {given[0], given[1], given[2]};
    if (how.size_bytes) {
        if (at[0] % how.size_bytes) {
            report_misaligned(warp, op, lane, bound, at[0]);
            return 0;
        }
        at[0] /= how.size_bytes;
        sizes.size[0] = (uint32_t)((uint64_t)sizes.size[0] * texture->layout.size_bytes / unit_bytes);
    }
    if (is_volume != (how.dimensions == 3))
        sizes.size[2] = is_volume;
    if (how.mode == ISA_TEX_CLAMP) {
        for (unsigned axis = 0; axis < 3; axis++)
            at[axis] = axis == 2 && !is_volume ? texture_layer((uint32_t)at[axis], sizes.size[axis])
                                               : clamp_index(at[axis], sizes.size[axis]);
    }
    if (level_contains(&sizes, at))
        return bound->levels[0].region->address + texel_offset(bound, 0, at, unit_bytes);
    if (how.mode == ISA_TEX_TRAP)
        texture_report_outside(warp, op, lane, bound, given, "access to");
    return 0;
}

static IsaTexel locate(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane) {
    uint64_t address = address_of(warp, op, bound, lane);
    return (IsaTexel){{(uint32_t)address, (uint32_t)(address >> 32), address != 0}};
}

static IsaTexel encode(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane) {
    IsaTexel components;
    for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS; i++)
        components.at[i] = (uint32_t)read_operand(warp, op->instr, ISA_TEX_POINT + i, lane);
    return isa_texel_encode(&bound->texture.layout, &components,
                            warp->machine->launch.program->signature.is_shader);
}

// Layers are an array's last axis. A cube's faces do not count as layers.
static uint32_t size_along(const Texture *texture, unsigned axis, uint32_t level) {
    const IsaTexture *described = &texture->described;
    if (level >= described->level_count)
        return 0;
    const uint32_t *size = texture->levels[level].size;
    if (axis < described->dimensions)
        return size[axis];
    if (axis == described->dimensions && described->is_layered)
        return size[2] / (described->is_cube ? ISA_CUBE_FACES : 1);
    return axis == 1 && !described->is_buffer;
}

static uint32_t answer(const Texture *texture, IsaTextureMode question, uint32_t level) {
    const IsaTexture *described = &texture->described;
    switch (question) {
    case ISA_TEX_LAYERS: return described->is_layered ? size_along(texture, described->dimensions, 0) : 0;
    case ISA_TEX_LEVELS: return described->level_count;
    case ISA_TEX_ORDER: return described->image.format.order;
    case ISA_TEX_CHANNEL_TYPE: return described->image.format.type;
    case ISA_TEX_TEXEL_BYTES: return texture->layout.size_bytes;
    default: return size_along(texture, question - ISA_TEX_WIDTH, level);
    }
}

static IsaTexel query(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane) {
    uint32_t level = (uint32_t)read_operand(warp, op->instr, ISA_TEX_LEVEL, lane);
    return (IsaTexel){{answer(&bound->texture, op->instr->texture.mode, level)}};
}

// Gives the words of a lane's results, one after another.
typedef IsaTexel LaneRule(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane);

void exec_inspect_texture(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const IsaInstr *instr = op->instr;
    LaneRule *rule = instr->op == OP_TEXEL_ADDRESS ? locate : instr->op == OP_TEXEL_ENCODE ? encode : query;
    while (mask) {
        const ExecTexture *bound;
        EACH_LANE (lane, texture_take_lanes(warp, op, &mask, &bound)) {
            IsaTexel words = bound ? rule(warp, op, bound, lane) : (IsaTexel){0};
            for (unsigned i = 0, next = 0; i < instr->dst_count; i++) {
                exec_row(warp, instr->dst[i].low)[lane] = words.at[next++];
                if (instr->dst[i].high != ISA_NO_ROW)
                    exec_row(warp, instr->dst[i].high)[lane] = words.at[next++];
            }
        }
    }
}
