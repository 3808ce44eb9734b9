// A step of XORWOW or of MRG32k3a is a linear map of its state, so n steps are that map's n-th power, which
// repeated squaring finds.
#include "host/api/cuda/libraries/rand/sequences.h"

#include <string.h>

enum { XORWOW_BITS = 160, XORWOW_INCREMENT = 362437 };

uint32_t xorwow_next(Xorwow *state) {
    uint32_t *v = state->v, t = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
    return (state->d += XORWOW_INCREMENT) + v[4];
}

// What becomes of each bit.
typedef struct {
    Xorwow images[XORWOW_BITS];
} XorwowMap;

static Xorwow xorwow_apply(const XorwowMap *map, Xorwow state) {
    Xorwow sum = {.d = state.d};
    for (int bit = 0; bit < XORWOW_BITS; bit++)
        for (int i = 0; state.v[bit / 32] >> bit % 32 & 1 && i < 5; i++)
            sum.v[i] ^= map->images[bit].v[i];
    return sum;
}

void xorwow_start(Xorwow *states, uint32_t count, uint64_t seed, uint64_t steps) {
    uint32_t low = ((uint32_t)seed ^ 0xaad26b49) * 1099087573U,
             high = ((uint32_t)(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
    states[0] = (Xorwow){{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                         6615241 + low + high + XORWOW_INCREMENT * (uint32_t)steps};
    XorwowMap map = {0};
    for (int bit = 0; bit < XORWOW_BITS; bit++) {
        map.images[bit].v[bit / 32] = UINT32_C(1) << bit % 32;
        xorwow_next(&map.images[bit]);
    }
    for (int power = 0; power < 67; power++, steps >>= 1) {
        if (steps & 1)
            states[0] = xorwow_apply(&map, states[0]);
        XorwowMap root = map;
        for (int bit = 0; bit < XORWOW_BITS; bit++)
            map.images[bit] = xorwow_apply(&root, root.images[bit]);
    }
    for (uint32_t i = 1; i < count; i++)
        states[i] = xorwow_apply(&map, states[i - 1]);
}

static const uint32_t mrg_moduli[2] = {MRG_MODULUS, 4294944443};
static const uint32_t mrg_factors[2][3] = {{MRG_MODULUS - 810728, 1403580, 0},
                                           {4294944443 - 1370589, 0, 527612}};

static uint32_t mrg_sum(const uint32_t *factors, const uint32_t *values, int component) {
    uint64_t sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (uint64_t)factors[i] * values[i] % mrg_moduli[component];
    return (uint32_t)(sum % mrg_moduli[component]);
}

uint32_t mrg_next(Mrg *state) {
    for (int component = 0; component < 2; component++) {
        uint32_t *last = state->last[component], next = mrg_sum(mrg_factors[component], last, component);
        last[0] = last[1], last[1] = last[2], last[2] = next;
    }
    uint32_t first = state->last[0][2], second = state->last[1][2];
    return first - second + (first > second ? 0 : MRG_MODULUS);
}

// What becomes of each of the three places, in both components at once.
typedef struct {
    Mrg images[3];
} MrgMap;

static Mrg mrg_apply(const MrgMap *map, Mrg state) {
    Mrg result;
    for (int c = 0; c < 2; c++)
        for (int i = 0; i < 3; i++) {
            uint32_t row[] = {map->images[0].last[c][i], map->images[1].last[c][i],
                              map->images[2].last[c][i]};
            result.last[c][i] = mrg_sum(row, state.last[c], c);
        }
    return result;
}

void mrg_start(Mrg *states, uint32_t count, uint64_t seed, uint64_t steps) {
    uint64_t halves[] = {seed ? (uint32_t)seed ^ 0x55555555 : 1, seed ? seed >> 32 ^ 0xaaaaaaaa : 1};
    MrgMap map = {0};
    for (int i = 0; i < 3; i++) {
        for (int c = 0; c < 2; c++) {
            states[0].last[c][i] = (uint32_t)(12345 * halves[(c + i) % 2] % mrg_moduli[c]);
            map.images[i].last[c][i] = 1;
        }
        mrg_next(&map.images[i]);
    }
    for (int power = 0; power < 76; power++, steps >>= 1) {
        if (steps & 1)
            states[0] = mrg_apply(&map, states[0]);
        MrgMap root = map;
        for (int i = 0; i < 3; i++)
            map.images[i] = mrg_apply(&root, root.images[i]);
    }
    for (uint32_t i = 1; i < count; i++)
        states[i] = mrg_apply(&map, states[i - 1]);
}

void philox_block(uint64_t seed, uint64_t subsequence, uint64_t counter, uint32_t words[4]) {
    uint32_t x = (uint32_t)counter, y = counter >> 32, z = (uint32_t)subsequence, w = subsequence >> 32;
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = x * UINT64_C(0xd2511f53), second = z * UINT64_C(0xcd9e8d57);
        x = (uint32_t)(second >> 32) ^ y ^ ((uint32_t)seed + round * 0x9e3779b9), y = (uint32_t)second;
        z = (uint32_t)(first >> 32) ^ w ^ ((uint32_t)(seed >> 32) + round * 0xbb67ae85), w = (uint32_t)first;
    }
    memcpy(words, (uint32_t[]){x, y, z, w}, 4 * sizeof *words);
}
