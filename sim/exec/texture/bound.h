// Textures as one launch sees them.
#pragma once

#include "sim/exec/ops.h"
#include "sim/exec/texture/sampler.h"

// Where a level's texels are. Its region may be the null one, a freed one, or too small.
typedef struct {
    const ExecRegion *region;
    uint64_t offset_bytes;
    bool is_whole; // it has all the texels, in a region of one part
} BoundLevel;

typedef struct ExecTexture {
    Texture texture;
    const char *name; // for findings: "the image 'in'"
    uint32_t variant; // likewise
    BoundLevel levels[ISA_MAX_TEXTURE_LEVELS];
} ExecTexture;

// Takes from `lanes` the first, and those with the same handle. Returns them, and their texture. If that is
// NULL, the handle is no use to the instruction, which has been reported.
uint64_t texture_take_lanes(ExecWarp *warp, const ExecOp *op, uint64_t *lanes, const ExecTexture **bound);

// Counts a fault in these lanes, and gives the message to the finding if it needs one.
__attribute__((format(printf, 5, 6))) void texture_report(const ExecWarp *warp, const ExecOp *op,
                                                          uint64_t lanes, Finding fault, const char *format,
                                                          ...);
// Reports a position outside a level. `verb` is "read of" or "access to".
void texture_report_outside(const ExecWarp *warp, const ExecOp *op, uint64_t lane, const ExecTexture *bound,
                            const int32_t at[3], const char *verb);

static inline uint64_t texel_offset(const ExecTexture *bound, unsigned level, const int32_t at[3],
                                    uint32_t x_bytes) {
    const TextureLevel *sizes = &bound->texture.levels[level];
    return bound->levels[level].offset_bytes + (uint64_t)at[0] * x_bytes +
           (uint64_t)at[1] * sizes->row_bytes + (uint64_t)at[2] * sizes->slice_bytes;
}
