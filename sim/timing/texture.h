// What an access through the texture unit asks of it and of the caches.
#pragma once

#include "sim/exec/observer.h"
#include "sim/timing/access.h"

// The unit takes four adjacent lanes at a time.
enum { TIMING_QUAD_LANES = 4 };

// Where an image's bytes would lie if it were kept in tiles, so that neighbours in any direction share
// sectors. `row_bytes` is ExecRegion.tiled_row_bytes.
void timing_tile(const TimingAccess *access, uint32_t row_bytes, uint32_t *tiled_offsets);

// Half passes through the texture unit. The ideal is what the lanes would take if they read neighbouring
// texels. `half_passes` is what one quad of lanes takes then.
TimingPasses timing_texture_passes(const TimingAccess *access, uint32_t row_bytes, bool is_tiled,
                                   uint32_t half_passes);
// That figure for the first tap of a read.
uint32_t timing_filter_half_passes(const IsaInstr *instr, const ExecTexels *texels);
