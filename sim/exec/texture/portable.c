// Address and filter modes for image parameters, as section 8 of the OpenCL 1.2 specification defines them.
// Vulkan's agree. An image has one level, so a level of detail changes nothing.
#include <math.h>

#include "isa/semantics.h"
#include "sim/exec/texture/sampler.h"

static uint32_t mode_of(const TextureRequest *request) {
    return request->op.mode == ISA_TEX_FETCH ? ISA_ADDRESS_NONE
                                             : request->words[ISA_TEX_HANDLE] & ISA_ADDRESS_MASK;
}

static bool is_normalized(const TextureRequest *request) {
    return request->words[ISA_TEX_HANDLE] & ISA_SAMPLER_NORMALIZED;
}

// A coordinate in units of texels. The repeating modes take only normalised coordinates.
static float unnormalize(const TextureRequest *request, unsigned axis, float size) {
    float s = request_float(request, ISA_TEX_POINT + axis),
          offset = (float)(int32_t)request->words[ISA_TEX_OFFSET + axis];
    if (!is_normalized(request))
        return s + offset;
    s += offset / size;
    if (mode_of(request) == ISA_ADDRESS_REPEAT)
        s -= floorf(s);
    if (mode_of(request) == ISA_ADDRESS_MIRRORED_REPEAT)
        s = fabsf(s - 2 * rintf(s / 2));
    return s * size;
}

// Without an address mode, an index outside the image stays there and is reported; but a filter may reach one
// texel over the edge, with a weight of nothing.
static int32_t bring_inside(const TextureRequest *request, int64_t index, uint32_t size, bool is_filtered) {
    uint32_t mode = mode_of(request);
    if (mode == ISA_ADDRESS_CLAMP || (mode == ISA_ADDRESS_NONE && !is_filtered))
        return (int32_t)MAX(MIN(index, INT32_MAX), INT32_MIN);
    if (mode == ISA_ADDRESS_REPEAT)
        index += index < 0 ? size : index >= size ? -(int64_t)size : 0;
    return clamp_index(index, size);
}

// Mirroring the point, as filters do, would also mirror the order of the texels around it.
static int32_t gathered_index(const TextureRequest *request, unsigned axis, uint32_t size, unsigned side) {
    float s = request_float(request, ISA_TEX_POINT + axis) * (is_normalized(request) ? (float)size : 1);
    int64_t index =
        (int64_t)isa_saturate_s32(floorf(s - 0.5F)) + (int32_t)request->words[ISA_TEX_OFFSET + axis] + side;
    uint32_t mode = mode_of(request);
    if (mode == ISA_ADDRESS_REPEAT || mode == ISA_ADDRESS_MIRRORED_REPEAT)
        return address_index(index, size, mode == ISA_ADDRESS_REPEAT ? ISA_WRAP : ISA_MIRROR);
    return bring_inside(request, index, size, true);
}

// The one or two indices along an axis.
static void find_indices(const TextureRequest *request, unsigned axis, uint32_t size, Footprint *footprint,
                         int32_t indices[2]) {
    if (request->op.mode == ISA_TEX_GATHER) {
        for (unsigned side = 0; side < 2; side++)
            indices[side] = gathered_index(request, axis, size, side);
    } else if (request->op.mode != ISA_TEX_SAMPLE) {
        uint32_t index = request->words[ISA_TEX_POINT + axis] + request->words[ISA_TEX_OFFSET + axis];
        indices[0] = bring_inside(request, (int32_t)index, size, false);
    } else {
        float u = unnormalize(request, axis, (float)size) - (footprint->is_blended ? 0.5F : 0),
              first = floorf(u);
        footprint->fractions[axis] = u - first;
        for (unsigned side = 0; side < 2; side++)
            indices[side] =
                bring_inside(request, (int64_t)isa_saturate_s32(first) + side, size, footprint->is_blended);
    }
}

void portable_footprint(const Texture *texture, const TextureRequest *request, Footprint *footprint) {
    const TextureLevel *level = texture->levels;
    unsigned dimensions = request->op.dimensions;
    int32_t layer = (int32_t)request->words[ISA_TEX_LAYER], indices[3][2] = {{0}};
    indices[2][0] = request->op.mode == ISA_TEX_FETCH ? layer : clamp_index(layer, level->size[2]);
    footprint->is_blended = request->op.mode == ISA_TEX_SAMPLE &&
                            request->words[ISA_TEX_HANDLE] & ISA_SAMPLER_LINEAR &&
                            texture->layout.encoding < ISA_ENCODING_UINT;
    for (unsigned axis = 0; axis < dimensions; axis++)
        find_indices(request, axis, level->size[axis], footprint, indices[axis]);
    footprint->tap_count = footprint->is_blended || request->op.mode == ISA_TEX_GATHER ? 1U << dimensions : 1;
    for (unsigned i = 0; i < footprint->tap_count; i++) {
        Tap *tap = &footprint->taps[i];
        *tap =
            (Tap){{indices[0][i & 1], indices[1][i >> 1 & 1], indices[2][i >> 2 & 1]}, .place = TAP_INSIDE};
        if (!level_contains(level, tap->at))
            tap->place = mode_of(request) == ISA_ADDRESS_CLAMP ? TAP_BORDER : TAP_STRAY;
    }
}

static IsaTexel decode(const Texture *texture, const Tap *tap, const IsaTexel *bytes) {
    const IsaTexelLayout *layout = &texture->layout;
    IsaTexel components = isa_texel_decode(layout, bytes);
    if (!layout->bit_count[ISA_ALPHA] && (tap->place != TAP_BORDER || layout->border_is_opaque))
        components.at[ISA_ALPHA] = layout->encoding < ISA_ENCODING_UINT ? isa_bits_F32(1) : 1;
    return components;
}

static IsaTexel blend(const Texture *texture, unsigned dimensions, const Footprint *footprint,
                      const IsaTexel *texels) {
    IsaTexel sum = {0};
    for (unsigned i = 0; i < footprint->tap_count; i++) {
        IsaTexel corner = decode(texture, &footprint->taps[i], &texels[i]);
        float weight = 1;
        for (unsigned axis = 0; axis < dimensions; axis++)
            weight *= i >> axis & 1 ? footprint->fractions[axis] : 1 - footprint->fractions[axis];
        for (unsigned c = 0; c < ISA_TEXEL_COMPONENTS; c++)
            sum.at[c] =
                isa_bits_F32(fmaf(weight, isa_unpack_F32(corner.at[c], 0), isa_unpack_F32(sum.at[c], 0)));
    }
    return sum;
}

IsaTexel portable_filter(const Texture *texture, const TextureRequest *request, const Footprint *footprint,
                         const IsaTexel *texels) {
    if (footprint->is_blended)
        return blend(texture, request->op.dimensions, footprint, texels);
    if (request->op.mode != ISA_TEX_GATHER)
        return decode(texture, footprint->taps, texels);
    IsaTexel result;
    for (unsigned i = 0; i < ISA_TEXEL_COMPONENTS; i++) {
        unsigned tap = gathered_tap(i);
        result.at[i] = decode(texture, &footprint->taps[tap], &texels[tap]).at[request->op.component];
    }
    return result;
}
