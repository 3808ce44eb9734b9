// OP_TEXTURE. Observers get one access for each tap: first every lane's first texel, then every lane's
// second, and so on. An empty access ends them.
#include "isa/semantics.h"
#include "sim/exec/texture/bound.h"

// The texels that a warp's lanes need from memory, without borders and those that do not count.
typedef struct {
    uint64_t lanes[MAX_TAPS];
    uint64_t offsets[MAX_TAPS][ISA_MAX_LANES];
    uint8_t levels[MAX_TAPS][ISA_MAX_LANES];
    uint32_t quad_count; // the most that any lane blends
} Reads;

static void report_memory(const ExecWarp *warp, const ExecOp *op, uint64_t lane, const ExecTexture *bound,
                          const ExecRegion *region) {
    Finding fault = {
        .kind = region->is_freed ? FINDING_USE_AFTER_FREE : FINDING_OUT_OF_BOUNDS,
        .is_fatal = region->is_freed || !region->index,
        .variant = bound->variant,
        .variable = region->index ? region->name : NULL,
        .advice = region->is_freed
                      ? "Free an array or a buffer only after the last launch that reads a texture over it."
                      : "Check the sizes and the pitch of the texture against those of its memory."};
    const char *freed_at = region->is_freed ? region->allocation->freed_at : NULL;
    Text memory = {0};
    exec_format_region(&memory, region);
    texture_report(warp, op, UINT64_C(1) << lane, fault, "read through %s %s %s%s%s%s", bound->name,
                   region->is_freed ? "of"
                   : region->index  ? "is past the end of"
                                    : "of",
                   region->index ? text_string(&memory) : "memory that is not the device's",
                   region->is_freed ? ", which was freed" : "", freed_at ? " at " : "",
                   freed_at ? freed_at : "");
    text_release(&memory);
}

// A tap at fault then gives zeros.
static void note_reads(const ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lane,
                       Footprint *footprint, Reads *reads) {
    uint32_t texel_bytes = bound->texture.layout.size_bytes, count = 0;
    for (Tap *tap = footprint->taps; tap < footprint->taps + footprint->tap_count; tap++) {
        if (tap->place == TAP_STRAY)
            texture_report_outside(warp, op, lane, bound, tap->at, "read of");
        if (tap->place != TAP_INSIDE)
            continue;
        const BoundLevel *level = &bound->levels[tap->level];
        uint64_t offset_bytes = texel_offset(bound, tap->level, tap->at, texel_bytes);
        if (!level->is_whole && (!level->region->allocation || level->region->is_freed ||
                                 !memory_contains(level->region->allocation,
                                                  level->region->address + offset_bytes, texel_bytes))) {
            report_memory(warp, op, lane, bound, level->region);
            tap->place = TAP_NOTHING;
            continue;
        }
        reads->lanes[count] |= UINT64_C(1) << lane;
        reads->offsets[count][lane] = offset_bytes;
        reads->levels[count++][lane] = tap->level;
    }
    reads->quad_count = MAX(reads->quad_count, (footprint->tap_count + QUAD_TAPS - 1) / QUAD_TAPS);
}

static const ExecRegion *part_of(ExecWarp *warp, const ExecTexture *bound, unsigned level,
                                 uint64_t offset_bytes) {
    const ExecRegion *first = bound->levels[level].region;
    return bound->levels[level].is_whole
               ? first
               : exec_find_part(warp->group->machine, warp->group->worker, first, offset_bytes);
}

static void announce(ExecWarp *warp, const ExecOp *op, const ExecRegion *region, ExecAccess *access) {
    const ExecObserver *observer = warp->machine->observer;
    access->region = region->index;
    if (region->is_tracked)
        exec_track(warp, op, region, access,
                   exec_span_of(access, access->mask, access->texels.layout.size_bytes));
    else if (observer->access)
        observer->access(observer->context, warp, access);
}

static void begin_access(ExecAccess *access, const ExecOp *op, const ExecTexture *bound) {
    access->pc = op->pc;
    access->space = ISA_GLOBAL;
    access->is_contiguous = false;
    access->continues = true;
    access->depths = NULL;
    access->texels = (ExecTexels){.layout = bound->texture.layout,
                                  .row_bytes = (uint32_t)bound->texture.levels[0].row_bytes};
}

static void announce_reads(ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, const Reads *reads,
                           bool is_blended) {
    ExecAccess access;
    begin_access(&access, op, bound);
    access.texels.is_blended = is_blended;
    for (unsigned tap = 0; tap < MAX_TAPS && reads->lanes[tap]; tap++) {
        access.texels.quad_count = (uint8_t)(tap ? 0 : reads->quad_count);
        for (uint64_t left = reads->lanes[tap]; left; left &= ~access.mask) {
            unsigned first = lowest_bit(left), level = reads->levels[tap][first];
            const ExecRegion *region = part_of(warp, bound, level, reads->offsets[tap][first]);
            access.mask = 0;
            access.texels.row_bytes = (uint32_t)bound->texture.levels[level].row_bytes;
            EACH_LANE (lane, left) {
                uint64_t offset_bytes = reads->offsets[tap][lane];
                access.mask |=
                    (uint64_t)(part_of(warp, bound, reads->levels[tap][lane], offset_bytes) == region)
                    << lane;
                access.offsets[lane] = (uint32_t)(offset_bytes - region->start_bytes);
            }
            announce(warp, op, region, &access);
        }
    }
}

static inline IsaTexel load_texel(const uint8_t *at, uint32_t size_bytes) {
    IsaTexel bytes = {0};
    switch (size_bytes) {
    case 1: bytes.at[0] = *at; break;
    case 2: memcpy(&bytes, at, 2); break;
    case 4: memcpy(&bytes, at, 4); break;
    case 8: memcpy(&bytes, at, 8); break;
    default: memcpy(&bytes, at, sizeof bytes);
    }
    return bytes;
}

static void load_taps(const ExecTexture *bound, const Footprint *footprint, const Reads *reads, uint64_t lane,
                      IsaTexel *texels) {
    for (unsigned i = 0, count = 0; i < footprint->tap_count; i++) {
        const Tap *tap = &footprint->taps[i];
        if (tap->place == TAP_INSIDE)
            texels[i] = load_texel(bound->levels[tap->level].region->bytes + reads->offsets[count++][lane],
                                   bound->texture.layout.size_bytes);
        else
            texels[i] = tap->place == TAP_BORDER ? bound->texture.border : (IsaTexel){0};
    }
}

static bool has_operand(const IsaInstr *instr, unsigned operand) {
    return operand < instr->src_count && instr->src[operand].low != ISA_NO_ROW;
}

static void sample_lanes(ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lanes) {
    const IsaInstr *instr = op->instr;
    bool is_portable = instr->texture.is_parameter, is_blended = false;
    TextureRequest request = {
        instr->texture, has_operand(instr, ISA_TEX_LEVEL), has_operand(instr, ISA_TEX_DX), {0}};
    const uint32_t *rows[ISA_TEX_OPERAND_COUNT];
    uint32_t operands = 0;
    for (unsigned i = 0; i < instr->src_count; i++) {
        operands |= (uint32_t)has_operand(instr, i) << i;
        if (has_operand(instr, i))
            rows[i] = exec_row(warp, i == ISA_TEX_HANDLE ? instr->src[i].high : instr->src[i].low);
    }
    Footprint footprints[ISA_MAX_LANES];
    Reads reads;
    memset(reads.lanes, 0, sizeof reads.lanes);
    reads.quad_count = 0;
    EACH_LANE (lane, lanes) {
        EACH_LANE (i, operands)
            request.words[i] = rows[i][lane];
        (is_portable ? portable_footprint : texture_footprint)(&bound->texture, &request, &footprints[lane]);
        note_reads(warp, op, bound, lane, &footprints[lane], &reads);
        is_blended |= footprints[lane].is_blended;
    }
    announce_reads(warp, op, bound, &reads, is_blended);
    EACH_LANE (lane, lanes) {
        IsaTexel texels[MAX_TAPS];
        load_taps(bound, &footprints[lane], &reads, lane, texels);
        IsaTexel result = (is_portable ? portable_filter : texture_filter)(&bound->texture, &request,
                                                                           &footprints[lane], texels);
        for (unsigned i = 0; i < instr->dst_count; i++)
            exec_row(warp, instr->dst[i].low)[lane] = result.at[i];
    }
}

// Most reads take one texel for each lane, from a plain texture. Those go a step at a time for the whole
// warp.
static bool find_sole_texels(const ExecWarp *warp, const IsaInstr *instr, const ExecTexture *bound,
                             uint64_t lanes, int32_t indices[3][ISA_MAX_LANES]) {
    const IsaTexture *described = &bound->texture.described;
    IsaTextureOp how = instr->texture;
    bool is_fetch = how.mode == ISA_TEX_FETCH && described->is_buffer;
    bool is_plain = how.mode == ISA_TEX_SAMPLE && described->level_count == 1 && !described->is_cube &&
                    how.dimensions > 1 && described->dimensions > 1;
    if (how.is_parameter || !bound->levels[0].is_whole || instr->src_count > ISA_TEX_LEVEL ||
        !(is_fetch || is_plain))
        return false;
    memset(indices, 0, sizeof(int32_t[3][ISA_MAX_LANES]));
    for (unsigned axis = 0; axis < how.dimensions; axis++) {
        const uint32_t *coordinates = exec_row(warp, instr->src[ISA_TEX_POINT + axis].low);
        if (is_fetch)
            memcpy(indices[axis], coordinates, warp->machine->row_lanes * sizeof *coordinates);
        else if (!texture_sole_indices(&bound->texture, axis, coordinates, lanes, indices[axis]))
            return false;
    }
    EACH_LANE (lane, has_operand(instr, ISA_TEX_LAYER) ? lanes : 0)
        indices[2][lane] = texture_layer(exec_row(warp, instr->src[ISA_TEX_LAYER].low)[lane],
                                         bound->texture.levels[0].size[2]);
    return true;
}

static void read_sole_texels(ExecWarp *warp, const ExecOp *op, const ExecTexture *bound, uint64_t lanes,
                             int32_t indices[3][ISA_MAX_LANES]) {
    const Texture *texture = &bound->texture;
    const ExecRegion *region = bound->levels[0].region;
    const IsaInstr *instr = op->instr;
    bool is_sample = instr->texture.mode == ISA_TEX_SAMPLE,
         is_filtered = is_sample && texture->described.is_linear;
    uint32_t texel_bytes = texture->layout.size_bytes;
    ExecAccess access;
    begin_access(&access, op, bound);
    access.texels.is_blended = is_filtered;
    access.texels.quad_count = 1;
    access.mask = 0;
    EACH_LANE (lane, lanes) {
        int32_t at[3] = {indices[0][lane], indices[1][lane], indices[2][lane]};
        access.mask |= (uint64_t)level_contains(texture->levels, at) << lane;
        access.offsets[lane] = (uint32_t)texel_offset(bound, 0, at, texel_bytes);
    }
    if (access.mask)
        announce(warp, op, region, &access);
    bool has_words = texture->layout.bit_count[0] == 32;
    uint32_t *results[ISA_MAX_RESULTS];
    for (unsigned i = 0; i < instr->dst_count; i++)
        results[i] = exec_row(warp, instr->dst[i].low);
    EACH_LANE (lane, lanes) {
        IsaTexel texel = access.mask >> lane & 1
                             ? load_texel(region->bytes + access.offsets[lane], texel_bytes)
                         : is_sample ? texture->border
                                     : (IsaTexel){0};
        if (!has_words)
            texel = texture_filter_one(texture, &texel, is_filtered);
        // All that the filter does to one float is to flush it, and to make every NaN alike.
        for (unsigned i = 0; i < instr->dst_count; i++)
            results[i][lane] = has_words && is_filtered
                                   ? isa_bits_F32(isa_flush(isa_unpack_F32(texel.at[i], 0)))
                                   : texel.at[i];
    }
}

void exec_read_texture(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecObserver *observer = warp->machine->observer;
    while (mask) {
        const ExecTexture *bound;
        uint64_t lanes = texture_take_lanes(warp, op, &mask, &bound);
        int32_t indices[3][ISA_MAX_LANES];
        if (!bound)
            exec_zero_results(warp, op, lanes);
        else if (find_sole_texels(warp, op->instr, bound, lanes, indices))
            read_sole_texels(warp, op, bound, lanes, indices);
        else
            sample_lanes(warp, op, bound, lanes);
    }
    if (observer->access)
        observer->access(observer->context, warp, &(ExecAccess){.pc = op->pc, .space = ISA_GLOBAL});
}
