// The level of detail, as NVIDIA's hardware finds it.
//
// From gradients it is the logarithm of the longest step in texels. The hardware measures the two gradients
// and the two diagonals between them, takes no square root for a length, and looks the logarithm up by eight
// bits.
#include <math.h>

#include "sim/exec/texture/sampler.h"

enum { MOST_DETAIL = 64 };

// What an H100 takes for 256 log2(1 + i / 256).
static const uint8_t logarithms[WHOLE_WEIGHT] = {
    0,   2,   4,   5,   6,   8,   9,   11,  12,  13,  15,  16,  18,  19,  20,  22,  23,  24,  26,  27,
    28,  30,  31,  32,  34,  35,  36,  38,  39,  40,  42,  43,  44,  45,  47,  48,  49,  50,  52,  53,
    54,  55,  57,  58,  59,  60,  62,  63,  64,  65,  66,  68,  69,  70,  71,  72,  74,  75,  76,  77,
    78,  79,  81,  82,  83,  84,  85,  86,  88,  89,  90,  91,  92,  93,  94,  95,  97,  98,  99,  100,
    101, 102, 103, 104, 105, 106, 107, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121,
    122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 133, 135, 136, 137, 137, 138, 139, 140, 141,
    142, 143, 144, 145, 146, 147, 148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161,
    162, 162, 163, 164, 165, 166, 167, 168, 169, 170, 171, 172, 173, 173, 174, 175, 176, 177, 178, 179,
    180, 181, 181, 182, 183, 184, 185, 186, 187, 188, 188, 189, 190, 191, 192, 193, 194, 195, 195, 196,
    197, 198, 199, 200, 200, 201, 202, 203, 204, 205, 205, 206, 207, 208, 209, 210, 210, 211, 212, 213,
    214, 214, 215, 216, 217, 218, 218, 219, 220, 221, 222, 222, 223, 224, 225, 226, 226, 227, 228, 229,
    229, 230, 231, 232, 233, 233, 234, 235, 236, 236, 237, 238, 239, 239, 240, 241, 242, 242, 243, 244,
    245, 245, 246, 247, 248, 248, 249, 250, 251, 251, 252, 253, 253, 254, 255, 255};

static int32_t to_fixed(float level) {
    return isnan(level) ? 0 : (int32_t)(fmaxf(fminf(level, MOST_DETAIL), -MOST_DETAIL) * WHOLE_WEIGHT);
}

static float rough_length(float x, float y, float z) {
    float a = fabsf(x), b = fabsf(y), c = fabsf(z);
    float longest = fmaxf(fmaxf(a, b), c), shortest = fminf(fminf(a, b), c);
    float middle = fmaxf(fminf(a, b), fminf(fmaxf(a, b), c));
    return longest + middle * (11.0F / 32) + shortest / 4;
}

static int32_t rough_logarithm(float length) {
    if (!(length > 0) || isinf(length))
        return to_fixed(length > 0 ? MOST_DETAIL : -MOST_DETAIL);
    int exponent;
    int mantissa = (int)(frexpf(length, &exponent) * 2 * WHOLE_WEIGHT);
    return (exponent - 1) * WHOLE_WEIGHT + logarithms[mantissa - WHOLE_WEIGHT];
}

static void read_gradient(const Texture *texture, const TextureRequest *request, unsigned first_operand,
                          float in_texels[3]) {
    float direction[3], change[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        direction[axis] = request_float(request, ISA_TEX_POINT + axis);
        in_texels[axis] = change[axis] = request_float(request, first_operand + axis);
    }
    if (texture->described.is_cube)
        cube_gradient(direction, change, in_texels);
    for (unsigned axis = 0; axis < 3; axis++)
        in_texels[axis] *= (float)texture->levels[0].size[texture->described.is_cube ? 0 : axis];
}

static int32_t detail_of_gradients(const Texture *texture, const TextureRequest *request) {
    float dx[3], dy[3];
    read_gradient(texture, request, ISA_TEX_DX, dx);
    read_gradient(texture, request, ISA_TEX_DY, dy);
    float side = fmaxf(rough_length(dx[0], dx[1], dx[2]), rough_length(dy[0], dy[1], dy[2]));
    float diagonal = fmaxf(rough_length(dx[0] + dy[0], dx[1] + dy[1], dx[2] + dy[2]),
                           rough_length(dx[0] - dy[0], dx[1] - dy[1], dx[2] - dy[2]));
    return rough_logarithm(fmaxf(side, diagonal * (11.0F / 16)));
}

// A read that gives no level takes the lowest that is allowed, whatever the bias.
uint32_t texture_detail(const Texture *texture, const TextureRequest *request) {
    const IsaTexture *described = &texture->described;
    int32_t detail = 0;
    if (request->has_gradients)
        detail = detail_of_gradients(texture, request) + to_fixed(described->level_bias);
    else if (request->has_level)
        detail = to_fixed(request_float(request, ISA_TEX_LEVEL)) + to_fixed(described->level_bias);
    detail = MAX(MIN(detail, to_fixed(described->greatest_level)), to_fixed(described->least_level));
    return (uint32_t)MAX(MIN(detail, (described->level_count - 1) * WHOLE_WEIGHT), 0);
}
