// Arrays, and the texture and surface objects over them. All of this is for use within a call.
#pragma once

#include "host/api/cuda/context.h"
#include "isa/texture.h"

typedef struct cudaArray CudaArray;
typedef struct cudaMipmappedArray CudaMipmap;

// Its texels lie in rows and slices without gaps; only the timing model knows of tiles.
struct cudaArray {
    struct cudaChannelFormatDesc format;
    IsaImageFormat texels;    // as they are read without cudaReadModeNormalizedFloat
    struct cudaExtent extent; // as the program gave it, with 0 along the axes that it lacks
    unsigned flags;
    CudaAllocation *allocation; // NULL once it is freed
    bool is_level;              // of a mipmapped array, which frees it
    const HostSite *site, *freed_at;
};

struct cudaMipmappedArray {
    uint32_t level_count;
    CudaArray *levels[ISA_MAX_TEXTURE_LEVELS];
};

// arrays.c
bool cuda_read_format(const struct cudaChannelFormatDesc *format, IsaImageFormat *texels);
// Each fails the call unless the handle is live.
bool cuda_check_array(const CudaArray *array);
bool cuda_check_mipmap(const CudaMipmap *mipmap);
// The bytes of a row, the rows of a slice, and the slices or layers.
void cuda_array_size(const CudaArray *array, size_t size[3]);

// array_copies.c
// For a side of cudaMemcpy3D that is an array. The position and the size are in bytes, rows and slices.
bool cuda_array_region(const CudaArray *array, struct cudaPos position, const size_t size[3],
                       CudaRegion *region);
// The unit of that copy's width, and of x on both sides: a texel if either is an array, or else a byte. 0 on
// a failure.
size_t cuda_copy_unit_bytes(const struct cudaMemcpy3DParms *parameters);
