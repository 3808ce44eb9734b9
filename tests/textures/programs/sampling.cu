// Every way to read a texture, at random points, in every format and mode. A line has a digest of all
// results.
#include "arrays.cuh"

enum { POINTS = 256 };

// clang-format off
#define READS(X) \
    X(FETCH, tex1Dfetch<float4>(t, p.layer)) \
    X(PLAIN_1D, tex1D<float4>(t, p.x)) \
    X(PLAIN_2D, tex2D<float4>(t, p.x, p.y)) \
    X(PLAIN_3D, tex3D<float4>(t, p.x, p.y, p.z)) \
    X(LAYERED_1D, tex1DLayered<float4>(t, p.x, p.layer)) \
    X(LAYERED_2D, tex2DLayered<float4>(t, p.x, p.y, p.layer)) \
    X(CUBE, texCubemap<float4>(t, p.x, p.y, p.z)) \
    X(LAYERED_CUBE, texCubemapLayered<float4>(t, p.x, p.y, p.z, p.layer)) \
    X(LOD_1D, tex1DLod<float4>(t, p.x, p.level)) \
    X(LOD_2D, tex2DLod<float4>(t, p.x, p.y, p.level)) \
    X(LOD_3D, tex3DLod<float4>(t, p.x, p.y, p.z, p.level)) \
    X(LOD_LAYERED_1D, tex1DLayeredLod<float4>(t, p.x, p.layer, p.level)) \
    X(LOD_LAYERED_2D, tex2DLayeredLod<float4>(t, p.x, p.y, p.layer, p.level)) \
    X(LOD_CUBE, texCubemapLod<float4>(t, p.x, p.y, p.z, p.level)) \
    X(LOD_LAYERED_CUBE, texCubemapLayeredLod<float4>(t, p.x, p.y, p.z, p.layer, p.level)) \
    X(GRAD_1D, tex1DGrad<float4>(t, p.x, p.dx.x, p.dy.x)) \
    X(GRAD_2D, tex2DGrad<float4>(t, p.x, p.y, p.dx, p.dy)) \
    X(GRAD_LAYERED_1D, tex1DLayeredGrad<float4>(t, p.x, p.layer, p.dx.x, p.dy.x)) \
    X(GRAD_LAYERED_2D, tex2DLayeredGrad<float4>(t, p.x, p.y, p.layer, p.dx, p.dy)) \
    X(GATHER_RED, tex2Dgather<float4>(t, p.x, p.y)) \
    X(GATHER_BLUE, tex2Dgather<float4>(t, p.x, p.y, 2)) \
    X(NARROW, make_float4(tex2D<char>(t, p.x, p.y), tex2D<uchar4>(t, p.x, p.y).w, tex2D<short2>(t, p.x, p.y).y, \
                          tex2D<unsigned>(t, p.x, p.y)))
// clang-format on

enum Read {
#define X(name, call) name,
    READS(X)
#undef X
};

struct Point {
    float x, y, z, level;
    float2 dx, dy;
    int layer;
    cudaTextureObject_t texture; // odd and even lanes have objects of their own
};

__global__ void sample(Read read, const Point *points, float4 *results) {
    Point p = points[threadIdx.x];
    cudaTextureObject_t t = p.texture;
    switch (read) {
#define X(name, call) \
    case name: results[threadIdx.x] = call; break;
        READS(X)
#undef X
    }
}

struct Format {
    const char *name;
    int count, bits;
    cudaChannelFormatKind kind;
    bool is_normalized, is_srgb;
};

static const cudaChannelFormatKind F = cudaChannelFormatKindFloat, U = cudaChannelFormatKindUnsigned,
                                   S = cudaChannelFormatKindSigned;
static const Format formats[] = {{"float4", 4, 32, F},
                                 {"float", 1, 32, F},
                                 {"half4", 4, 16, F},
                                 {"half2", 2, 16, F},
                                 {"unorm8x4", 4, 8, U, true},
                                 {"unorm8", 1, 8, U, true},
                                 {"snorm8x4", 4, 8, S, true},
                                 {"unorm16x2", 2, 16, U, true},
                                 {"snorm16x4", 4, 16, S, true},
                                 {"srgb", 4, 8, U, true, true},
                                 {"char4", 4, 8, S},
                                 {"uchar4", 4, 8, U},
                                 {"short2", 2, 16, S},
                                 {"ushort", 1, 16, U},
                                 {"int4", 4, 32, S}};
enum { FILTERED_FORMATS = 10 };

struct Shape {
    const char *name;
    Read read;
    cudaResourceType type;
    size_t width, height, depth;
    unsigned flags;
};

static const cudaResourceType ARRAY = cudaResourceTypeArray, MIPMAP = cudaResourceTypeMipmappedArray;
static const Shape shapes[] = {
    {"2d", PLAIN_2D, ARRAY, 13, 7},
    {"3d", PLAIN_3D, ARRAY, 5, 6, 7},
    {"lod 2d", LOD_2D, MIPMAP, 21, 13},
    {"gather blue", GATHER_BLUE, ARRAY, 9, 5, 0, cudaArrayTextureGather},
    {"fetch", FETCH, cudaResourceTypeLinear, 3},
    {"1d", PLAIN_1D, ARRAY, 1000},
    {"pitched", PLAIN_2D, cudaResourceTypePitch2D, 13, 7},
    {"layered 1d", LAYERED_1D, ARRAY, 9, 0, 3, cudaArrayLayered},
    {"layered 2d", LAYERED_2D, ARRAY, 9, 4, 3, cudaArrayLayered},
    {"cube", CUBE, ARRAY, 5, 5, 6, cudaArrayCubemap},
    {"layered cube", LAYERED_CUBE, ARRAY, 4, 4, 18, cudaArrayCubemap | cudaArrayLayered},
    {"gather red", GATHER_RED, ARRAY, 9, 5, 0, cudaArrayTextureGather},
    {"lod 1d", LOD_1D, MIPMAP, 16},
    {"lod 3d", LOD_3D, MIPMAP, 8, 8, 4},
    {"lod layered 1d", LOD_LAYERED_1D, MIPMAP, 16, 0, 2, cudaArrayLayered},
    {"lod layered 2d", LOD_LAYERED_2D, MIPMAP, 8, 8, 3, cudaArrayLayered},
    {"lod cube", LOD_CUBE, MIPMAP, 8, 8, 6, cudaArrayCubemap},
    {"lod layered cube", LOD_LAYERED_CUBE, MIPMAP, 8, 8, 12, cudaArrayCubemap | cudaArrayLayered},
    {"grad 1d", GRAD_1D, MIPMAP, 16},
    {"grad 2d", GRAD_2D, MIPMAP, 16, 16},
    {"grad layered 1d", GRAD_LAYERED_1D, MIPMAP, 16, 0, 2, cudaArrayLayered},
    {"grad layered 2d", GRAD_LAYERED_2D, MIPMAP, 16, 16, 2, cudaArrayLayered},
    {"narrow", NARROW, ARRAY, 4, 4}};
enum { SHAPES_IN_EVERY_FORMAT = 5, LEVELS = 4 };

static cudaResourceDesc make_resource(const Shape &shape, cudaChannelFormatDesc format) {
    cudaExtent extent = make_cudaExtent(shape.width, shape.height, shape.depth);
    if (shape.type == ARRAY)
        return array_resource(random_array(format, extent, shape.flags));
    cudaResourceDesc resource = {};
    resource.resType = shape.type;
    if (shape.type == MIPMAP) {
        CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, LEVELS, shape.flags));
        for (int i = 0; i < LEVELS; i++) {
            cudaArray_t level;
            CHECK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
            fill_array(level);
        }
        return resource;
    }
    size_t row_bytes = shape.width * texel_bytes(format), rows = shape.height ? shape.height : 1, pitch;
    void *memory, *texels = random_texels(format, shape.width * rows);
    CHECK(cudaMallocPitch(&memory, &pitch, row_bytes, rows));
    CHECK(cudaMemcpy2D(memory, pitch, texels, row_bytes, row_bytes, rows, cudaMemcpyHostToDevice));
    free(texels);
    if (shape.type == cudaResourceTypeLinear)
        resource.res.linear = {memory, format, row_bytes};
    else
        resource.res.pitch2D = {memory, format, shape.width, rows, pitch};
    return resource;
}

static void free_resource(const cudaResourceDesc &resource) {
    CHECK(resource.resType == ARRAY    ? cudaFreeArray(resource.res.array.array)
          : resource.resType == MIPMAP ? cudaFreeMipmappedArray(resource.res.mipmap.mipmap)
                                       : cudaFree(resource.res.linear.devPtr));
}

static Point random_point(const Shape &shape, bool is_normalized) {
    int low = is_normalized ? -2 : -4, high = is_normalized ? 2 : (int)shape.width + 4;
    Point point = {random_between(low, high), random_between(low, high), random_between(low, high),
                   random_between(-1, LEVELS)};
    point.dx = make_float2(random_between(-1, 1) / 4, 0);
    point.dy = make_float2(0, 0);
    point.layer = (int)(random_bits() % 6) - 1;
    return point;
}

static Point *device_points;
static float4 *device_results;

// Lanes take turns between two address modes, and a second launch has the other two.
static void run(const Shape &shape, const Format &format, const char *mode_name, cudaTextureDesc mode) {
    char name[100];
    snprintf(name, sizeof name, "%s, %s, %s", shape.name, format.name, mode_name);
    random_state = digest(name, strlen(name));
    cudaResourceDesc resource = make_resource(shape, channels(format.count, format.bits, format.kind));
    mode.readMode = format.is_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    mode.sRGB = format.is_srgb;
    mode.normalizedCoords |= shape.type == MIPMAP || (shape.flags & cudaArrayCubemap);
    for (int i = 0; i < 4; i++)
        mode.borderColor[i] = 0.25f * i;
    printf("%s:", name);
    for (int first = 0; first < 4; first += 2) {
        cudaTextureObject_t textures[2];
        for (int i = 0; i < 2; i++) {
            for (int axis = 0; axis < 3; axis++)
                mode.addressMode[axis] = (cudaTextureAddressMode)(first + i);
            CHECK(cudaCreateTextureObject(&textures[i], &resource, &mode, NULL));
        }
        Point points[POINTS] = {};
        float4 results[POINTS];
        for (int i = 0; i < POINTS; i++) {
            points[i] = random_point(shape, mode.normalizedCoords);
            points[i].texture = textures[i % 2];
        }
        CHECK(cudaMemcpy(device_points, points, sizeof points, cudaMemcpyHostToDevice));
        sample<<<1, POINTS>>>(shape.read, device_points, device_results);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost));
        printf(" %08x", digest(results, sizeof results));
#ifdef DUMP
        fwrite(results, 1, sizeof results, stderr);
#endif
        for (cudaTextureObject_t texture : textures)
            CHECK(cudaDestroyTextureObject(texture));
    }
    printf("\n");
    free_resource(resource);
}

int main() {
    CHECK(cudaMalloc(&device_points, POINTS * sizeof(Point)));
    CHECK(cudaMalloc(&device_results, POINTS * sizeof(float4)));
    cudaTextureDesc point = {};
    point.maxMipmapLevelClamp = LEVELS;
    cudaTextureDesc linear = point;
    linear.filterMode = linear.mipmapFilterMode = cudaFilterModeLinear;
    linear.normalizedCoords = 1;
    cudaTextureDesc in_texels = linear, biased = linear, seamless = linear;
    in_texels.normalizedCoords = 0;
    biased.mipmapLevelBias = 0.4f;
    biased.minMipmapLevelClamp = 0.7f;
    biased.maxMipmapLevelClamp = 2.2f;
    biased.disableTrilinearOptimization = 1;
    seamless.seamlessCubemap = 1;
    for (const Shape &shape : shapes) {
        for (const Format &format : formats) {
            bool is_filtered = &format < formats + FILTERED_FORMATS;
            if (shape.read == NARROW ? is_filtered
                                     : &format > formats && &shape >= shapes + SHAPES_IN_EVERY_FORMAT)
                continue;
            run(shape, format, "point", point);
            if (is_filtered && shape.read != FETCH)
                run(shape, format, "linear", linear);
        }
        if (shape.type == MIPMAP)
            run(shape, formats[0], "biased", biased);
        else if (shape.flags & cudaArrayCubemap)
            run(shape, formats[0], "seamless", seamless);
        else
            run(shape, formats[0], "linear in texels", in_texels);
    }
    CHECK(cudaFree(device_points));
    CHECK(cudaFree(device_results));
}
