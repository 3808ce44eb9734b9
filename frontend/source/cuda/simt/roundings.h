// CUDA's four ways to round.
#pragma once

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

// `form` is a macro of a rounding's suffix in CUDA, its name in PTX, and whatever else it needs.
#define __SIMT_DIRECTED_ROUNDINGS(form, ...) \
    form(_rz, "rz", __VA_ARGS__)             \
    form(_ru, "rp", __VA_ARGS__)             \
    form(_rd, "rm", __VA_ARGS__)
#define __SIMT_ROUNDINGS(form, ...) \
    form(_rn, "rn", __VA_ARGS__)    \
    __SIMT_DIRECTED_ROUNDINGS(form, __VA_ARGS__)
