// The texture unit's arithmetic for one lane, in two steps: which texels a read needs and how much each
// counts, and then their blend. Between the two, the executor checks and announces the accesses.
//
// There are two sets of rules. CUDA's objects get those of NVIDIA's hardware, in fixed point (footprint.c,
// cube.c, detail.c, filter.c). Image parameters get the formulas of the OpenCL specification (portable.c).
#pragma once

#include <string.h>

#include "base/bits.h"
#include "isa/texture.h"

enum { WEIGHT_BITS = 8, WHOLE_WEIGHT = 1 << WEIGHT_BITS }; // also the fraction of a level of detail
enum { QUAD_TAPS = 4, MAX_TAPS = 4 * QUAD_TAPS };

// The layers of an array lie along z here, whatever its dimensions.
typedef struct {
    uint32_t size[3];
    uint64_t row_bytes, slice_bytes;
} TextureLevel;

// A descriptor, with what follows from it.
typedef struct {
    IsaTexture described;
    IsaTexelLayout layout;
    IsaTexel border;          // as a texel's bytes
    uint32_t srgb_components; // a bit for each
    TextureLevel levels[ISA_MAX_TEXTURE_LEVELS];
} Texture;

// One lane's operands, with zeros for those that are absent.
typedef struct {
    IsaTextureOp op;
    bool has_level, has_gradients;
    uint32_t words[ISA_TEX_OPERAND_COUNT]; // that of the handle is its high word
} TextureRequest;

typedef enum {
    TAP_UNUSED, // the point lies exactly in line with the other taps
    TAP_INSIDE,
    TAP_BORDER,
    TAP_NOTHING, // it gives zeros
    TAP_STRAY,   // likewise, but the program is at fault
} TapPlace;

typedef struct {
    int32_t at[3];
    uint16_t weight; // in fixed point, so it may have been rounded to nothing
    uint8_t level;
    uint8_t place; // TapPlace
} Tap;

// One tap, or several quads: each has the four texels of a square, with x fastest.
typedef struct {
    uint32_t tap_count;
    bool is_blended;
    float fractions[3]; // for portable.c, in place of the taps' weights
    Tap taps[MAX_TAPS];
} Footprint;

static inline float request_float(const TextureRequest *request, unsigned operand) {
    float value;
    memcpy(&value, &request->words[operand], sizeof value);
    return value;
}

static inline int32_t clamp_index(int64_t index, uint32_t size) {
    return (int32_t)MAX(MIN(index, (int64_t)size - 1), 0);
}

// Layers count without a sign, so one before the first is the last.
static inline int32_t texture_layer(uint32_t given, uint32_t layer_count) {
    return (int32_t)MIN(given, layer_count - 1);
}

static inline bool level_contains(const TextureLevel *level, const int32_t at[3]) {
    return (uint32_t)at[0] < level->size[0] && (uint32_t)at[1] < level->size[1] &&
           (uint32_t)at[2] < level->size[2];
}

// Brings an index inside, unless the mode is ISA_BORDER.
static inline int32_t address_index(int64_t index, uint32_t size, IsaAddressMode mode) {
    if ((uint64_t)index < size || mode == ISA_BORDER)
        return (int32_t)MAX(MIN(index, size), -1);
    if (mode == ISA_CLAMP_TO_EDGE)
        return clamp_index(index, size);
    int64_t period = mode == ISA_MIRROR ? 2 * (int64_t)size : size,
            phase = (index % period + period) % period;
    return (int32_t)(phase < size ? phase : period - 1 - phase);
}

// A gather gives the texels of its quad anticlockwise, from the lower left.
static inline unsigned gathered_tap(unsigned result) {
    return result < 2 ? 2 + result : 3 - result;
}

// footprint.c
// False if the descriptor makes no sense.
bool texture_prepare(Texture *texture, const IsaTexture *described);
void texture_footprint(const Texture *texture, const TextureRequest *request, Footprint *footprint);

// The shortcut for a texture of one level that is no cube map, read without offsets: each lane's index along
// an axis, from its coordinate. False if a filter would blend two texels in any lane of the mask.
bool texture_sole_indices(const Texture *texture, unsigned axis, const uint32_t *coordinates, uint64_t mask,
                          int32_t *indices);

// filter.c. `texels` has the bytes for each tap that counts.
IsaTexel texture_border(const Texture *texture);
IsaTexel texture_filter(const Texture *texture, const TextureRequest *request, const Footprint *footprint,
                        const IsaTexel *texels);

// The result of a read that needs one texel, which may go through the filter with all the weight.
IsaTexel texture_filter_one(const Texture *texture, const IsaTexel *bytes, bool is_filtered);

// cube.c
// The face that a direction points at. `point` gets the normalised coordinates there.
uint32_t cube_face(const float direction[3], float point[2]);
// How a change of the direction moves that point.
void cube_gradient(const float direction[3], const float change[3], float gradient[3]);
// Moves the taps of a quad that lie over an edge of their face to the next face.
void cube_join_faces(Tap quad[QUAD_TAPS], uint32_t size);

// detail.c: the level of detail, with WEIGHT_BITS of fraction.
uint32_t texture_detail(const Texture *texture, const TextureRequest *request);

// portable.c
void portable_footprint(const Texture *texture, const TextureRequest *request, Footprint *footprint);
IsaTexel portable_filter(const Texture *texture, const TextureRequest *request, const Footprint *footprint,
                         const IsaTexel *texels);
