// The texture unit, after measurements of an H100 (docs/textures.md).
//
// In one pass it serves a quad of lanes: it reads a window of the cache, 32 bytes or four texels wide and
// eight rows high, and filters 32 bits from each of four texels for each lane. Wider texels, further slices
// and levels, and lanes outside the window take further passes. A read with no sampler takes half a pass.
//
// An array lies in tiles: a sector holds 16 bytes of two rows, and a line two by two sectors.
#include "sim/timing/texture.h"

#include <stdlib.h>

enum {
    WINDOW_BYTES = 32,
    WINDOW_TEXELS = 4,
    WINDOW_ROWS = 8,
    LINEAR_WINDOW_ROWS = 4,
    LEAST_TILED_ROW_BYTES = 128
};

void timing_tile(const TimingAccess *access, uint32_t row_bytes, uint32_t *tiled_offsets) {
    uint32_t band_bytes = 4 * (uint32_t)round_up(row_bytes, 32);
    EACH_LANE (lane, access->mask) {
        uint32_t offset = access->offsets[lane], x = offset % row_bytes, y = offset / row_bytes;
        uint32_t within_line = (y & 2) << 5 | (x & 16) << 1 | (y & 1) << 4 | (x & 15);
        // Padding would take a narrow image far beyond its own lines.
        tiled_offsets[lane] =
            row_bytes < LEAST_TILED_ROW_BYTES ? offset : y / 4 * band_bytes + x / 32 * 128 + within_line;
    }
}

TimingPasses timing_texture_passes(const TimingAccess *access, uint32_t row_bytes, bool is_tiled,
                                   uint32_t half_passes) {
    int64_t width = MAX(WINDOW_BYTES, WINDOW_TEXELS * access->size_bytes),
            height = is_tiled ? WINDOW_ROWS : LINEAR_WINDOW_ROWS;
    int64_t x[ISA_MAX_LANES], y[ISA_MAX_LANES];
    EACH_LANE (lane, access->mask) {
        y[lane] = row_bytes ? access->offsets[lane] / row_bytes : 0;
        x[lane] = access->offsets[lane] - y[lane] * row_bytes;
    }
    TimingPasses total = {0};
    for (unsigned first = 0; first < ISA_MAX_LANES && access->mask >> first; first += TIMING_QUAD_LANES) {
        uint32_t windows = 0;
        for (uint64_t left = access->mask & low_bits(TIMING_QUAD_LANES) << first; left; windows++) {
            unsigned leader = lowest_bit(left);
            EACH_LANE (lane, left)
                left &=
                    ~((uint64_t)(llabs(x[lane] - x[leader]) < width && llabs(y[lane] - y[leader]) < height)
                      << lane);
        }
        total.passes += windows > 1 ? MAX(2 * windows, half_passes * windows / 2) : windows * half_passes;
        total.ideal_passes += windows ? half_passes : 0;
    }
    return total;
}

uint32_t timing_filter_half_passes(const IsaInstr *instr, const ExecTexels *texels) {
    enum { FILTERED_BYTES = 4, RETURNED_BYTES = 8 };
    if (instr->texture.mode == ISA_TEX_GATHER)
        return 4;
    uint32_t used_bits = 0;
    for (unsigned i = 0; i < instr->dst_count; i++)
        used_bits += texels->layout.bit_count[i];
    uint32_t returned = (uint32_t)divide_up(MAX(used_bits / 8, 1), RETURNED_BYTES);
    uint32_t filtered = MAX(used_bits / 8 / FILTERED_BYTES, texels->layout.size_bytes / RETURNED_BYTES);
    if (instr->texture.mode == ISA_TEX_FETCH)
        return returned == 1 ? 1 : 2 * returned;
    return 2 * texels->quad_count * MAX(texels->is_blended ? filtered : returned, 1);
}
