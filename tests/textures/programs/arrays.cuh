// What the test programs share: arrays of random texels, and a digest. Each program is plain CUDA, and the
// file beside it holds what it printed on a real GPU.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call)                                                      \
    do {                                                                 \
        cudaError_t status = (call);                                     \
        if (status != cudaSuccess) {                                     \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
            exit(1);                                                     \
        }                                                                \
    } while (0)

static unsigned digest(const void *bytes, size_t size) {
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619u;
    return hash;
}

static unsigned random_state = 1;

static unsigned random_bits() {
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    return random_state ^= random_state << 5;
}

// Exact in every step, so that it does not matter how the host's compiler contracts.
static float random_between(int low, int high) {
    return (float)(low + (high - low) * ((random_bits() >> 8) / 16777216.0));
}

static cudaChannelFormatDesc channels(int count, int bits, cudaChannelFormatKind kind) {
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
                                 kind);
}

static size_t texel_bytes(cudaChannelFormatDesc format) {
    return (format.x + format.y + format.z + format.w) / 8;
}

// Floats and halves have either sign, and exponents that lie a few powers of two apart.
static void *random_texels(cudaChannelFormatDesc format, size_t count) {
    size_t words = (count * texel_bytes(format) + 3) / 4;
    unsigned *texels = (unsigned *)malloc(4 * words);
    for (size_t i = 0; i < words; i++) {
        texels[i] = random_bits();
        if (format.f == cudaChannelFormatKindFloat)
            texels[i] = format.x == 32 ? (texels[i] & 0x83ffffff) | 0x3c000000 : texels[i] & 0xbfffbfff;
    }
    return texels;
}

static void fill_array(cudaArray_t array) {
    cudaChannelFormatDesc format;
    cudaMemcpy3DParms copy = {};
    CHECK(cudaArrayGetInfo(&format, &copy.extent, NULL, array));
    copy.extent.height += !copy.extent.height;
    copy.extent.depth += !copy.extent.depth;
    void *texels = random_texels(format, copy.extent.width * copy.extent.height * copy.extent.depth);
    copy.srcPtr = make_cudaPitchedPtr(texels, copy.extent.width * texel_bytes(format), copy.extent.width,
                                      copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    free(texels);
}

static cudaResourceDesc array_resource(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

static cudaArray_t random_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags) {
    cudaArray_t array;
    CHECK(cudaMalloc3DArray(&array, &format, extent, flags));
    fill_array(array);
    return array;
}

static unsigned digest_of_array(cudaArray_t array) {
    static char bytes[1 << 16];
    cudaChannelFormatDesc format;
    cudaMemcpy3DParms copy = {};
    CHECK(cudaArrayGetInfo(&format, &copy.extent, NULL, array));
    copy.extent.height += !copy.extent.height;
    copy.extent.depth += !copy.extent.depth;
    size_t pitch = copy.extent.width * texel_bytes(format);
    copy.srcArray = array;
    copy.dstPtr = make_cudaPitchedPtr(bytes, pitch, copy.extent.width, copy.extent.height);
    copy.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&copy));
    return digest(bytes, pitch * copy.extent.height * copy.extent.depth);
}
