// OP_TEXTURE. Observers get one access for each tap: first every lane's first texel, then every lane's
// second, and so on. An empty access ends them.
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

void exec_read_texture(ExecWarp *warp, const ExecOp *op, uint64_t mask) {
    const ExecObserver *observer = warp->machine->observer;
    while (mask) {
        const ExecTexture *bound;
        uint64_t lanes = texture_take_lanes(warp, op, &mask, &bound);
        if (bound)
            sample_lanes(warp, op, bound, lanes);
        else
            exec_zero_results(warp, op, lanes);
    }
    if (observer->access)
        observer->access(observer->context, warp, &(ExecAccess){.pc = op->pc, .space = ISA_GLOBAL});
}
