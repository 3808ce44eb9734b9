// Cube maps: from a direction to a point on a face, and from one face to the next.
#include <math.h>

#include "sim/exec/texture/sampler.h"

// The axes of space along which a face's x and y run, and whether they run against them. The faces lie in the
// order +x, -x, +y, -y, +z, -z.
static const struct {
    uint8_t axes[2];
    int8_t signs[2];
} faces[ISA_CUBE_FACES] = {{{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}},
                           {{0, 2}, {1, -1}},  {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}}};

static uint32_t face_towards(const float direction[3]) {
    float x = fabsf(direction[0]), y = fabsf(direction[1]), z = fabsf(direction[2]);
    uint32_t major = z >= x && z >= y ? 2 : y >= x;
    return 2 * major + (direction[major] < 0);
}

uint32_t cube_face(const float direction[3], float point[2]) {
    uint32_t face = face_towards(direction);
    float scale = 1 / fabsf(direction[face / 2]);
    for (unsigned i = 0; i < 2; i++) {
        float from_centre = (float)faces[face].signs[i] * direction[faces[face].axes[i]] * scale;
        point[i] = isnan(from_centre) ? 0.5F : (from_centre + 1) / 2;
    }
    return face;
}

// The straight way between the two places on the cube. Over an edge the hardware's differs somewhat.
void cube_gradient(const float direction[3], const float change[3], float gradient[3]) {
    float moved[3] = {direction[0] + change[0], direction[1] + change[1], direction[2] + change[2]};
    float from = fabsf(direction[face_towards(direction) / 2]), to = fabsf(moved[face_towards(moved) / 2]);
    for (unsigned axis = 0; axis < 3; axis++)
        gradient[axis] = (moved[axis] / to - direction[axis] / from) / 2;
}

// The centre of a texel just over the edge is a direction like any other.
static void cross_edge(Tap *tap, uint32_t size) {
    uint32_t face = (uint32_t)tap->at[2] % ISA_CUBE_FACES;
    float direction[3], point[2];
    direction[face / 2] = face % 2 ? -(float)size : (float)size;
    for (unsigned i = 0; i < 2; i++)
        direction[faces[face].axes[i]] = (float)(faces[face].signs[i] * (2 * (int64_t)tap->at[i] + 1 - size));
    tap->at[2] += (int32_t)(cube_face(direction, point) - face);
    for (unsigned i = 0; i < 2; i++)
        tap->at[i] = clamp_index((int64_t)(point[i] * (float)size), size);
}

// Only three texels meet at a corner of the cube, and they share the fourth one's weight.
void cube_join_faces(Tap quad[QUAD_TAPS], uint32_t size) {
    for (unsigned i = 0; i < QUAD_TAPS; i++) {
        unsigned edges_crossed = ((uint32_t)quad[i].at[0] >= size) + ((uint32_t)quad[i].at[1] >= size);
        if (edges_crossed)
            cross_edge(&quad[i], size);
        if (edges_crossed < 2)
            continue;
        uint16_t third = (uint16_t)((quad[i].weight + 1) / 3);
        quad[i ^ 1].weight += third;
        quad[i ^ 2].weight += third;
        quad[i ^ 3].weight += quad[i].weight - 2 * third;
        quad[i].weight = 0;
    }
}
