// Kernels whose results a real GPU vouches for. Each runs as BLOCKS warps on operands that it makes itself,
// and writes LANE_WORDS words for each lane. ../record.cu prints their digests for ../digests.txt.
#pragma once

enum { BLOCKS = 48, LANE_WORDS = 64 };

#define FORM(name) extern "C" __global__ void name(unsigned *out)

// How the numbers in a word are laid out. Integers have no exponent.
struct Format {
    unsigned bits, exponent_bits;
};

#define F16   \
    Format {  \
        16, 5 \
    }
#define BF16  \
    Format {  \
        16, 8 \
    }
#define F32   \
    Format {  \
        32, 8 \
    }
#define E4M3 \
    Format { \
        8, 4 \
    }
#define E5M2 \
    Format { \
        8, 5 \
    }
#define F64    \
    Format {   \
        32, 11 \
    } // for either word of a double
#define INT   \
    Format {  \
        32, 0 \
    }

static __device__ unsigned scrambled(unsigned x) {
    x = (x ^ x >> 15) * 0x9e3779b1u;
    x = (x ^ x >> 13) * 0x85ebca6bu;
    return x ^ x >> 16;
}

// Blocks take turns: numbers near one, a wider range, tiny ones, mostly zeros, any bits, and huge ones.
static __device__ __noinline__ unsigned random_word(Format format, unsigned seed) {
    unsigned word = 0, kind = blockIdx.x % 6, fraction_bits = format.bits - 1 - format.exponent_bits;
    for (unsigned at = 0; at < 32; at += format.bits) {
        unsigned bits = scrambled(((seed * 32 + at) * BLOCKS + blockIdx.x) + 1), dice = scrambled(bits);
        if (!format.exponent_bits)
            return kind == 5 ? 0x7fffffff - dice % 4096 + (bits >> 31 << 12) : bits;
        unsigned top = (1u << format.exponent_bits) - 1, bias = top / 2;
        unsigned exponent = kind == 0   ? bias - 1 + dice % 3
                            : kind == 2 ? (blockIdx.x / 6 % 2 ? bias * 7 / 16 : 0) + dice % 4
                            : kind == 5 ? bias + bias / 2 - dice % 4
                                        : bias - 7 + dice % 13;
        bits >>= 32 - format.bits;
        if (kind != 4)
            bits = (bits & ~(top << fraction_bits)) | exponent << fraction_bits;
        if (kind == 3 && dice >> 24 > 48)
            bits &= 1u << (format.bits - 1);
        word |= bits << at;
    }
    return word;
}

static __device__ unsigned *lane_words(unsigned *out) {
    return out + (blockIdx.x * 32 + threadIdx.x) * LANE_WORDS;
}
