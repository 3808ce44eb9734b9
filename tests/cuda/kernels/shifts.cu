// Shifts of constants by counts that C++ leaves undefined. An H100 shifts all bits out.
#include <cassert>

#define LOW_BITS(count) ((1u << (count)) - 1)

const unsigned whole_warp = (1u << 32) - 1;
__device__ unsigned stored = (1u << 32) + 5;

template <int count> __device__ unsigned low_bits() {
    return (1u << count) - 1;
}
template <int count> struct Mask { static const unsigned value = (1u << count) - 1; };

__global__ void shifts(unsigned *out, unsigned one) {
    const unsigned local = (1u << 32) - 1;
    out[0] = (1u << 32) - 1;
    out[1] = 0xffu >> 33;
    out[2] = -8 >> 40;
    out[3] = 1u << -1;
    out[4] = 1u << 30 + 3 - 1;
    out[5] = (1ull << 64) + 7;
    out[6] = LOW_BITS(32) ^ LOW_BITS(4);
    out[7] = low_bits<32>() - low_bits<3>();
    out[8] = local;
    out[9] = whole_warp;
    out[10] = stored;
    out[11] = Mask<32>::value - Mask<2>::value;
    out[12] = (1 << 32) ? 3 : 4;
    one <<= 32;
    out[13] = one;
}
