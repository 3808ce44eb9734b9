// Which texels NVIDIA's hardware reads at a point, and their weights. The rules were found by experiment on
// an H100.
//
// A normalised coordinate is cut to 21 to 23 binary places before it is scaled. A filter then rounds its
// place among the texels to 1/256, and shares out a weight of 256 in whole numbers: between two levels, then
// along z, along x, and along y. So the weights always add up, and each product of fractions is rounded.
#include <math.h>

#include "isa/semantics.h"
#include "sim/exec/texture/sampler.h"

enum { HALF_WEIGHT = WHOLE_WEIGHT / 2, OFFSET_BITS = 4, GATHER_OFFSET_BITS = 6 };

static bool makes_sense(const IsaTexture *described) {
    const uint32_t *size = described->image.size;
    bool is_sound = described->signature == ISA_TEXTURE_SIGNATURE &&
                    isa_texel_bytes(described->image.format) && described->level_count &&
                    described->level_count <= ISA_MAX_TEXTURE_LEVELS && described->dimensions &&
                    described->dimensions + !!described->is_layered <= 3;
    for (unsigned axis = 0; axis < 3; axis++)
        is_sound &= (size[axis] || described->is_buffer) && size[axis] <= INT32_MAX &&
                    described->address_modes[axis] <= ISA_BORDER;
    return is_sound && (!described->is_cube || (size[0] == size[1] && size[2] % ISA_CUBE_FACES == 0));
}

bool texture_prepare(Texture *texture, const IsaTexture *described) {
    if (!makes_sense(described))
        return false;
    const IsaImage *image = &described->image;
    *texture = (Texture){.described = *described, .layout = isa_texel_layout(image->format)};
    TextureLevel first = {
        {image->size[0], image->size[1], image->size[2]}, image->pitch_bytes[0], image->pitch_bytes[1]};
    if (described->dimensions == 1 && described->is_layered)
        first = (TextureLevel){{image->size[0], 1, image->size[1]}, first.row_bytes, first.row_bytes};
    texture->levels[0] = first;
    for (unsigned i = 1; i < described->level_count; i++) {
        TextureLevel *level = &texture->levels[i];
        for (unsigned axis = 0; axis < 3; axis++)
            level->size[axis] =
                axis < described->dimensions ? MAX(first.size[axis] >> i, 1) : first.size[axis];
        level->row_bytes = (uint64_t)level->size[0] * texture->layout.size_bytes;
        level->slice_bytes = level->row_bytes * level->size[1];
    }
    // The last channel of two or four is taken for alpha, which is linear.
    if (described->is_srgb && image->format.type == ISA_CHANNEL_UNORM8)
        texture->srgb_components = image->format.order == ISA_ORDER_RGBA ? 7 : 1;
    texture->border = texture_border(texture);
    return true;
}

// A read in units that no level has shrunk yet.
typedef struct {
    const Texture *texture;
    const TextureRequest *request;
    float point[3];
    int32_t offsets[3];
    IsaAddressMode modes[3];
    int32_t layer;
    bool is_normalized, is_volume, is_seamless;
} Sampling;

static inline int64_t floor_within(double value, double limit) {
    double bounded = MAX(MIN(value, limit), -limit);
    int64_t whole = (int64_t)bounded;
    return whole - ((double)whole > bounded);
}

// From the edge of the level, in 1/512 of a texel. Only the first level can be read in units of texels.
static inline int64_t fine_position(const Sampling *sampling, const TextureLevel *level, unsigned axis) {
    enum { PLACES = WEIGHT_BITS + 1 };
    double u = isnan(sampling->point[axis]) ? 0 : isa_flush(sampling->point[axis]);
    int64_t offset = (int64_t)sampling->offsets[axis] * (1 << PLACES);
    uint32_t size = level->size[axis];
    if (!sampling->is_normalized && level == sampling->texture->levels)
        return floor_within(u * (1 << PLACES), 0x1p48) + offset;
    unsigned places = size <= 1 << 13 ? 21 : size <= 1 << 16 ? 22 : 23;
    bool repeats = sampling->modes[axis] == ISA_WRAP || sampling->modes[axis] == ISA_MIRROR;
    int64_t fixed = floor_within(u * (1 << places), repeats ? 0x1p60 : 0x1p30);
    return ((repeats ? fixed & (int64_t)low_bits(places + 1) : fixed) * size >> (places - PLACES)) + offset;
}

// The two texels around a point along one axis, and the second one's share.
typedef struct {
    int32_t at[2];
    uint32_t fraction;
} Span;

static inline Span span_along(const Sampling *sampling, const TextureLevel *level, unsigned axis) {
    uint32_t size = level->size[axis];
    IsaAddressMode mode = sampling->modes[axis];
    int64_t position = ((fine_position(sampling, level, axis) + 1) >> 1) - HALF_WEIGHT;
    if (mode == ISA_CLAMP_TO_EDGE && sampling->request->op.mode != ISA_TEX_GATHER)
        position = MAX(MIN(position, ((int64_t)size - 1) * WHOLE_WEIGHT), 0);
    int64_t first = position >> WEIGHT_BITS;
    return (Span){{address_index(first, size, mode), address_index(first + 1, size, mode)},
                  (uint32_t)position % WHOLE_WEIGHT};
}

static uint32_t share(uint32_t weight, uint32_t fraction) {
    return (weight * fraction + HALF_WEIGHT) >> WEIGHT_BITS;
}

static void add_quad(const Sampling *sampling, unsigned level, const Span spans[2], int32_t z,
                     uint32_t weight, Footprint *footprint) {
    const TextureLevel *sizes = &sampling->texture->levels[level];
    uint32_t right = share(weight, spans[0].fraction), left = weight - right;
    uint32_t upper_left = share(left, WHOLE_WEIGHT - spans[1].fraction),
             lower_right = share(right, spans[1].fraction);
    uint32_t weights[QUAD_TAPS] = {upper_left, right - lower_right, left - upper_left, lower_right};
    Tap *quad = footprint->taps + footprint->tap_count;
    footprint->tap_count += QUAD_TAPS;
    for (unsigned i = 0; i < QUAD_TAPS; i++)
        quad[i] = (Tap){
            {spans[0].at[i % 2], spans[1].at[i / 2], z}, (uint16_t)weights[i], (uint8_t)level, TAP_UNUSED};
    if (sampling->is_seamless)
        cube_join_faces(quad, sizes->size[0]);
    for (unsigned i = 0; i < QUAD_TAPS; i++) {
        bool is_near = (i % 2 == 0 || spans[0].fraction) && (i / 2 == 0 || spans[1].fraction);
        if (is_near || quad[i].weight || sampling->request->op.mode == ISA_TEX_GATHER)
            quad[i].place = level_contains(sizes, quad[i].at) ? TAP_INSIDE : TAP_BORDER;
    }
}

static void add_linear(const Sampling *sampling, unsigned level, uint32_t weight, Footprint *footprint) {
    const TextureLevel *sizes = &sampling->texture->levels[level];
    Span spans[2] = {span_along(sampling, sizes, 0), span_along(sampling, sizes, 1)};
    Span depth = sampling->is_volume ? span_along(sampling, sizes, 2) : (Span){{sampling->layer}, 0};
    uint32_t near = share(weight, WHOLE_WEIGHT - depth.fraction);
    add_quad(sampling, level, spans, depth.at[0], near, footprint);
    if (depth.fraction)
        add_quad(sampling, level, spans, depth.at[1], weight - near, footprint);
}

static inline int32_t nearest_along(const Sampling *sampling, const TextureLevel *level, unsigned axis) {
    return address_index(fine_position(sampling, level, axis) >> (WEIGHT_BITS + 1), level->size[axis],
                         sampling->is_seamless ? ISA_CLAMP_TO_EDGE : sampling->modes[axis]);
}

// Where two levels are blended, each one's texel stands for a quad.
static void add_nearest(const Sampling *sampling, unsigned level, uint32_t weight, Footprint *footprint) {
    const TextureLevel *sizes = &sampling->texture->levels[level];
    Tap tap = {{0, 0, sampling->layer}, (uint16_t)weight, (uint8_t)level, TAP_INSIDE};
    for (unsigned axis = 0; axis < 2U + sampling->is_volume; axis++)
        tap.at[axis] = nearest_along(sampling, sizes, axis);
    tap.place = level_contains(sizes, tap.at) ? TAP_INSIDE : TAP_BORDER;
    footprint->taps[footprint->tap_count++] = tap;
    while (footprint->is_blended && footprint->tap_count % QUAD_TAPS)
        footprint->taps[footprint->tap_count++] = (Tap){0};
}

// Only normalised coordinates wrap or mirror.
static IsaAddressMode mode_along(const IsaTexture *described, unsigned axis) {
    IsaAddressMode mode = described->address_modes[axis];
    return described->is_normalized || described->is_cube || mode == ISA_BORDER ? mode : ISA_CLAMP_TO_EDGE;
}

// A texture of one dimension is one of two with a single row. Unless it has layers, it is read at that row's
// edge, so half of a border shows.
static Sampling begin_sampling(const Texture *texture, const TextureRequest *request) {
    const IsaTexture *described = &texture->described;
    Sampling sampling = {.texture = texture,
                         .request = request,
                         .is_normalized = described->is_normalized || described->is_cube,
                         .is_volume = described->dimensions == 3,
                         .is_seamless = described->is_cube && described->is_seamless};
    for (unsigned axis = 0; axis < 3; axis++) {
        sampling.point[axis] = request_float(request, ISA_TEX_POINT + axis);
        sampling.offsets[axis] =
            (int32_t)sign_extend(request->words[ISA_TEX_OFFSET + axis],
                                 request->op.mode == ISA_TEX_GATHER ? GATHER_OFFSET_BITS : OFFSET_BITS);
        sampling.modes[axis] = sampling.is_seamless ? ISA_BORDER : mode_along(described, axis);
    }
    if (described->dimensions == 1 && described->is_layered)
        sampling.point[1] = 0.5F;
    uint32_t faces = described->is_cube ? ISA_CUBE_FACES : 1;
    sampling.layer =
        texture_layer(request->words[ISA_TEX_LAYER], texture->levels[0].size[2] / faces) * (int32_t)faces;
    if (described->is_cube) {
        float direction[3] = {sampling.point[0], sampling.point[1], sampling.point[2]};
        sampling.layer += (int32_t)cube_face(direction, sampling.point);
    }
    return sampling;
}

// Outside the texture a fetch gives zeros, but one with a level of detail is clamped within that level.
static Tap fetched_tap(const Texture *texture, const TextureRequest *request) {
    uint32_t level = request->words[ISA_TEX_LEVEL];
    Tap tap = {.weight = WHOLE_WEIGHT, .place = TAP_NOTHING};
    if (level >= texture->described.level_count)
        return tap;
    tap.level = (uint8_t)level;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t operand = axis == 2 && request->op.dimensions < 3 ? ISA_TEX_LAYER : ISA_TEX_POINT + axis;
        tap.at[axis] = (int32_t)(request->words[operand] +
                                 sign_extend(request->words[ISA_TEX_OFFSET + axis], OFFSET_BITS));
        if (request->has_level)
            tap.at[axis] = clamp_index(tap.at[axis], texture->levels[level].size[axis]);
    }
    tap.place = level_contains(&texture->levels[level], tap.at) ? TAP_INSIDE : TAP_NOTHING;
    return tap;
}

void texture_footprint(const Texture *texture, const TextureRequest *request, Footprint *footprint) {
    const IsaTexture *described = &texture->described;
    footprint->tap_count = 0;
    footprint->is_blended = false;
    if (request->op.mode == ISA_TEX_FETCH) {
        footprint->taps[footprint->tap_count++] = fetched_tap(texture, request);
        return;
    }
    Sampling sampling = begin_sampling(texture, request);
    if (request->op.mode == ISA_TEX_GATHER) {
        add_linear(&sampling, 0, WHOLE_WEIGHT, footprint);
        return;
    }
    uint32_t detail = described->level_count > 1 ? texture_detail(texture, request) : 0;
    uint32_t fraction = described->blends_levels ? detail % WHOLE_WEIGHT : 0;
    unsigned level = (detail + (described->blends_levels ? 0 : HALF_WEIGHT)) >> WEIGHT_BITS;
    footprint->is_blended = described->is_linear || fraction;
    (described->is_linear ? add_linear : add_nearest)(&sampling, level, WHOLE_WEIGHT - fraction, footprint);
    if (fraction)
        (described->is_linear ? add_linear : add_nearest)(&sampling, level + 1, fraction, footprint);
}

// The commonest case, in a loop that the host runs on vectors. It also works on the lanes that are not
// active.
static bool sole_indices_in_texels(const Texture *texture, unsigned axis, const uint32_t *coordinates,
                                   uint64_t mask, int32_t *indices) {
    int32_t size = (int32_t)texture->levels[0].size[axis], is_linear = !!texture->described.is_linear,
            off_centre = 0;
    int32_t has_border = mode_along(&texture->described, axis) == ISA_BORDER, least = -has_border,
            most = size - 1 + has_border;
    int lane_count = 64 - __builtin_clzll(mask);
#pragma omp simd reduction(| : off_centre)
    for (int lane = 0; lane < lane_count; lane++) {
        uint32_t bits = coordinates[lane];
        float u = isa_unpack_F32(bits & 0x7f800000 && (bits & 0x7fffffff) <= 0x7f800000 ? bits : 0, 0);
        float bounded = MAX(MIN(u, 0x1p30F), -0x1p30F);
        int32_t index = (int32_t)bounded - ((float)(int32_t)bounded > bounded);
        off_centre |= bounded - (float)index != 0.5F;
        indices[lane] = MAX(MIN(index, most), least);
    }
    return !(is_linear & off_centre);
}

bool texture_sole_indices(const Texture *texture, unsigned axis, const uint32_t *coordinates, uint64_t mask,
                          int32_t *indices) {
    static const TextureRequest request = {.op.mode = ISA_TEX_SAMPLE};
    const TextureLevel *level = texture->levels;
    if (!texture->described.is_normalized)
        return sole_indices_in_texels(texture, axis, coordinates, mask, indices);
    Sampling sampling = {.texture = texture, .request = &request, .is_normalized = true};
    sampling.modes[axis] = mode_along(&texture->described, axis);
    EACH_LANE (lane, mask) {
        sampling.point[axis] = isa_unpack_F32(coordinates[lane], 0);
        Span span = texture->described.is_linear ? span_along(&sampling, level, axis)
                                                 : (Span){{nearest_along(&sampling, level, axis)}, 0};
        if (span.fraction)
            return false;
        indices[lane] = span.at[0];
    }
    return true;
}
